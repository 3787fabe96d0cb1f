//! Which code can be moved into a function of its own.

use std::collections::HashSet;

use crate::code::{self, Op, Program, RoutineKind, Scope, Stmt};
use crate::graph::{Exit, Node, components};
use crate::value::{Value, Var};

/// The variables that tie code to its routine.
pub struct Pinned(HashSet<Var>);

impl Pinned {
    pub fn new(program: &mut Program) -> Self {
        free_locals(program);
        let mut tied =
            HashSet::from_iter((0..program.variables.len()).filter(|&v| program.is_local(v)));
        // Moving a use of an array that is passed to a routine would make it shared as well.
        program.walk_values(&mut |_, value| {
            if let Value::Call(_, arguments) = value {
                tied.extend(arguments.iter().filter_map(|one| program.whole_array(one)));
            }
        });
        Self(tied)
    }

    pub fn hold(&self, body: &[Stmt]) -> bool {
        let mut is_tied = code::any(body, |op| matches!(op, Op::Return(_)));
        code::walk_variables(body, &mut |variable| is_tied |= self.0.contains(&variable));
        is_tied
    }

    pub fn hold_node(&self, node: &Node) -> bool {
        let is_tied = |variable: Var| self.0.contains(&variable);
        let mut values = node.exit_values().into_iter();
        self.hold(&node.steps)
            || values.any(|value| value.contains(|part| part.variable().is_some_and(is_tied)))
            || matches!(&node.exit, Exit::Each(count, ..) if is_tied(count.variable))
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
    let all = Vec::from_iter(0..callers.len());
    for group in components(&all, |routine| callers[routine].clone()) {
        let routine = &program.routines[group[0]];
        if matches!(
            routine.kind,
            RoutineKind::Main | RoutineKind::Subroutine | RoutineKind::Lifted
        ) && group.len() == 1
            && !callers[group[0]].contains(&group[0])
        {
            code::walk_variables(&routine.body, &mut |variable| {
                let scope = &mut program.variables[variable].scope;
                if *scope == Scope::Local {
                    *scope = Scope::Global;
                }
            });
        }
    }
}
