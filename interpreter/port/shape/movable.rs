//! Which code can be moved into a function of its own.

use std::collections::HashSet;

use crate::code::{self, Op, Program, Scope, Stmt};
use crate::graph::{Exit, Node, groups};
use crate::value::{Value, Var};

/// The variables that tie code to its routine.
pub struct Pinned(HashSet<Var>);

impl Pinned {
    pub fn new(program: &mut Program) -> Self {
        free_locals(program);
        let locals = (0..program.variables.len()).filter(|&v| program.is_local(v));
        // Moving a use of an array that is passed to a routine would make it shared as well.
        let calls = program.values().filter(|value| value.callee().is_some());
        let lent = calls.flat_map(|call| program.lent_arrays(call));
        Self(locals.chain(lent).collect())
    }

    pub fn hold(&self, body: &[Stmt]) -> bool {
        code::ops(body).any(|op| matches!(op, Op::Return(_)))
            || code::variables(body).any(|variable| self.0.contains(&variable))
    }

    pub fn hold_node(&self, node: &Node) -> bool {
        let values = node.exit_values().into_iter().flat_map(Value::all);
        let counter = node.count().map(|count| count.variable);
        let mut variables = values.filter_map(Value::variable).chain(counter);
        self.hold(&node.steps)
            || variables.any(|variable| self.0.contains(&variable))
            || matches!(node.exit, Exit::Leave(Op::Return(_)))
    }
}

/// Where a subroutine cannot call itself and come back, nothing shows if its locals are global,
/// and so can move.
fn free_locals(program: &mut Program) {
    let mut callers = program.callers();
    for (callers, never_returns) in callers.iter_mut().zip(program.never_return()) {
        if never_returns {
            callers.clear();
        }
    }
    let groups = groups(&callers);
    for (index, routine) in program.routines.iter().enumerate() {
        let recurses = callers[index].iter().any(|&by| groups[by] == groups[index]);
        if !recurses && !routine.is_declared() {
            for variable in code::variables(&routine.body) {
                if program.is_local(variable) {
                    program.variables[variable].scope = Scope::Global;
                }
            }
        }
    }
}
