//! What each routine borrows, and whether it changes that.

use std::collections::HashSet;

use language::diagnostic::{Cause, Diagnostic};

use crate::code::{self, Op, Program, Routine, Scope, Stmt, Storing};
use crate::job::Job;
use crate::value::{Value, Var};

/// The methods of an array that change nothing.
const READERS: [&str; 5] = [
    "to_chars",
    "print_zoned",
    "print_packed",
    "upper_bound",
    "bound_of",
];

/// For each routine, whether it takes the shared state, and whether it can change that.
#[derive(Default)]
pub struct Borrows {
    pub reads_state: Vec<bool>,
    pub writes_state: Vec<bool>,
}

/// The variables and arrays that the statements change.
pub fn changed(program: &Program, body: &[Stmt]) -> HashSet<Var> {
    let mut changed = HashSet::new();
    for op in code::ops(body) {
        let stores = op.stores().into_iter();
        changed.extend(stores.filter(|it| it.1 == Storing::Plain).map(|it| it.0));
        let elements = op.places().into_iter().filter_map(Value::variable);
        changed.extend(elements.filter(|&variable| program.is_array(variable)));
        for value in op.all_values() {
            let lent = program.lent_arrays(value).into_iter();
            match value {
                Value::Helper(it, _) if !READERS.contains(&it.name) => changed.extend(lent.take(1)),
                Value::Call(..) => changed.extend(lent),
                _ => {}
            }
        }
    }
    changed
}

impl Borrows {
    /// Refuses a call in which a routine could reach one array by two names.
    pub fn new(job: Job, program: &Program) -> Result<Self, Vec<Diagnostic>> {
        let is_shared = |variable: Var| program.variables[variable].scope == Scope::Shared;
        let writes = |routine: &Routine| changed(program, &routine.body).into_iter().any(is_shared);
        let reads_state = program.reaches(|routine| code::variables(&routine.body).any(is_shared));
        let aliases = |call: &Value| {
            let (lent, callee) = (program.lent_arrays(call), call.callee());
            let is_twice = HashSet::<_>::from_iter(&lent).len() < lent.len();
            callee.is_some_and(|it| is_twice || reads_state[it] && lent.into_iter().any(is_shared))
        };
        let mut faults = program
            .statements()
            .filter(|it| it.1.op.all_values().any(aliases));
        if let Some(at) = faults.find_map(|(_, stmt)| stmt.at) {
            let message = "a Rust port cannot pass one array twice, or a shared array to a routine that uses shared variables";
            let span = job.basic.statements[at].span;
            return Err(vec![Diagnostic::error(
                Cause::Other("untranslatable"),
                span,
                message,
            )]);
        }
        Ok(Self {
            reads_state,
            writes_state: program.reaches(writes),
        })
    }

    pub fn changes_state(&self, value: &Value) -> bool {
        value.callee().is_some_and(|it| self.writes_state[it])
    }

    /// Whether a call inside one of its values can change the state.
    pub fn has_inner_change(&self, op: &Op) -> bool {
        let mut parts = op.values().into_iter().flat_map(Value::parts);
        parts.any(|part| part.contains(|value| self.changes_state(value)))
    }
}
