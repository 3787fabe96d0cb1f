//! Finds the numbers that can outgrow a float's digits.
//!
//! A draft makes an integer of each whole number, but Python's integers are exact at any size, and
//! BASIC's floats are not. A sum takes too long to get that far. A variable that feeds back into
//! itself through a product, as in `F=F*I`, or twice, as in `C=A+B:A=B:B=C`, does not.

use std::collections::HashSet;

use language::diagnostic::Diagnostic;
use language::resolve::program::Type as BasicType;

use crate::code::Program;
use crate::graph::components;
use crate::job::Job;
use crate::value::{Operator, Value, Var};

/// A whole factor of at least this size scrambles its variable, as a random generator's does.
const LARGE_FACTOR: f64 = 100.0;

/// The variables that a value grows with.
fn sources(program: &Program, value: &Value) -> Vec<Var> {
    match value {
        Value::Variable(variable) | Value::Element(variable, _) => vec![*variable],
        Value::Call(routine, _) => program.routines[*routine].results.clone(),
        Value::Helper(helper, _) if helper.name == "divide" => Vec::new(),
        _ => Vec::from_iter(
            value
                .parts()
                .into_iter()
                .flat_map(|part| sources(program, part)),
        ),
    }
}

/// With a note where the listing's results would depend on its 32 bits.
pub fn exponential(job: Job, program: &Program) -> (HashSet<Var>, Vec<Diagnostic>) {
    let (mut flows, mut edges) = (Vec::new(), vec![Vec::new(); program.variables.len()]);
    program.walk(&mut |routine, stmt| {
        for (to, value) in program.flows(routine, &stmt.op) {
            edges[to].extend(sources(program, value));
            flows.push((stmt.at, to, value));
        }
    });
    let mut group = Vec::from_iter(0..edges.len());
    for members in components(&group.clone(), |variable| edges[variable].clone()) {
        members
            .iter()
            .for_each(|&member| group[member] = members[0]);
    }
    let (mut growing, mut notes) = (HashSet::new(), Vec::new());
    for (at, to, value) in flows {
        let feeds = |side: &Value| {
            sources(program, side)
                .iter()
                .any(|&from| group[from] == group[to])
        };
        let grows = |part: &Value| match (part, part.as_helper()) {
            (Value::Arithmetic(Operator::Add, left, right), _) => feeds(left) && feeds(right),
            (Value::Arithmetic(Operator::Multiply, ..), _) | (_, Some(("power", _))) => feeds(part),
            _ => false,
        };
        growing.extend(value.contains(grows).then_some(group[to]));
        let is_large = |side: &Value| {
            side.constant()
                .is_some_and(|n| n.abs() > LARGE_FACTOR && n.log10().fract() != 0.0)
        };
        let scrambles = |part: &Value| {
            matches!(part, Value::Arithmetic(Operator::Multiply, ..))
                && grows(part)
                && part.parts().into_iter().any(is_large)
        };
        if let Some(statement) = at.and_then(|at| job.basic.statements.get(at))
            && job.basic.rules.resolving.real == BasicType::Single
            && value.contains(scrambles)
        {
            let message = "the listing rounds this product to 24 bits and the draft does not, so their numbers may part";
            notes.push(
                Diagnostic::warning("draft", statement.span, message)
                    .with_help("port without --idiomatic to keep them"),
            );
        }
    }
    (
        (0..group.len())
            .filter(|&v| growing.contains(&group[v]))
            .collect(),
        notes,
    )
}
