//! Finds the numbers that can outgrow a float's digits.
//!
//! A draft makes an integer of each whole number, but Python's integers are exact at any size, and
//! BASIC's floats are not. A sum takes too long to get that far. A variable that feeds back into
//! itself through a product, as in `F=F*I`, or twice, as in `C=A+B:A=B:B=C`, does not.

use std::collections::HashSet;

use language::diagnostic::{Cause, Diagnostic};
use language::resolve::program::Type as BasicType;

use crate::code::Program;
use crate::graph::groups;
use crate::job::Job;
use crate::value::{Operator, Value, Var};

/// A whole factor of at least this size scrambles its variable, as a random generator's does.
const LARGE_FACTOR: f64 = 100.0;

/// The variables that a value grows with.
fn sources(program: &Program, value: &Value) -> Vec<Var> {
    let inner = value.parts().into_iter();
    match value {
        Value::Variable(variable) | Value::Element(variable, _) => vec![*variable],
        Value::Call(routine, _) => program.routines[*routine].results.clone(),
        Value::Helper(helper, _) if helper.name == "divide" => Vec::new(),
        _ => inner.flat_map(|part| sources(program, part)).collect(),
    }
}

/// With a note where the listing's results would depend on its 32 bits.
pub fn exponential(job: Job, program: &Program) -> (HashSet<Var>, Vec<Diagnostic>) {
    let (mut flows, mut edges) = (Vec::new(), vec![Vec::new(); program.variables.len()]);
    for (routine, stmt) in program.statements().filter(|_| job.idiomatic) {
        for (to, value) in program.flows(routine, &stmt.op) {
            edges[to].extend(sources(program, value));
            flows.push((stmt.at, to, value));
        }
    }
    let (group, mut growing, mut notes) = (groups(&edges), HashSet::new(), Vec::new());
    for (at, to, value) in flows {
        let feeds = |side: &Value| {
            sources(program, side)
                .iter()
                .any(|&v| group[v] == group[to])
        };
        let grows = |part: &Value| match part {
            Value::Arithmetic(Operator::Add, left, right) => feeds(left) && feeds(right),
            Value::Arithmetic(Operator::Multiply, ..) => feeds(part),
            _ => part.helper_name() == "power" && feeds(part),
        };
        growing.extend(value.contains(grows).then_some(group[to]));
        let is_large = |n: f64| n.abs() > LARGE_FACTOR && n.log10().fract() != 0.0;
        let scrambles = |part: &Value| {
            let mut factors = part.parts().into_iter().filter_map(Value::constant);
            matches!(part, Value::Arithmetic(Operator::Multiply, ..))
                && factors.any(is_large)
                && grows(part)
        };
        if let Some(statement) = at.and_then(|at| job.basic.statements.get(at))
            && job.rules.resolving.real == BasicType::Single
            && value.contains(scrambles)
        {
            let message = "the listing rounds this product to 24 bits and the draft does not, so their numbers may part";
            let note = Diagnostic::warning(Cause::Other("draft"), statement.span, message);
            notes.push(note.with_help("port without --idiomatic to keep them"));
        }
    }
    let variables = (0..group.len()).filter(|&v| growing.contains(&group[v]));
    (variables.collect(), notes)
}
