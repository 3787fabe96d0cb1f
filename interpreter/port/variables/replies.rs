//! Finds the questions to which only a whole number is a sensible reply.

use std::collections::HashSet;

use crate::code::{Op, Program, Stmt};
use crate::value::{Operator, Value, Var};

/// How many assignments a reply may pass through before it is used.
const FARTHEST: usize = 3;

/// A reply is whole if it picks an element, a case or a number of passes, and the program
/// shows no sign of expecting a fraction.
pub fn ask_for_integers(program: &mut Program) {
    let (mut whole, mut fractional) = (HashSet::new(), HashSet::new());
    for _ in 0..FARTHEST {
        for (index, Stmt { op, .. }) in program.statements() {
            for (to, value) in program.flows(index, op) {
                for set in [&mut whole, &mut fractional] {
                    if set.contains(&to) {
                        set.extend(terms(value));
                    }
                }
            }
            if let Some(count) = op.count()
                && count.step.constant().is_some_and(is_whole)
            {
                whole.extend([&count.from, &count.to].into_iter().flat_map(terms));
            }
            for value in op.all_values() {
                note(value, &mut whole, &mut fractional);
            }
        }
    }
    program.walk_mut(|_, op| {
        let places = Vec::from_iter(op.places().into_iter().filter_map(Value::variable));
        if let Op::Store(_, Value::Helper(helper, given), _)
        | Op::Unpack(_, Value::Helper(helper, given)) = op
            && places.iter().any(|place| whole.contains(place))
            && !places.iter().any(|place| fractional.contains(place))
        {
            helper.name = match helper.name {
                "ask_number" => "ask_int",
                "ask_number_or" if given[1].constant().is_some_and(is_whole) => "ask_int_or",
                "ask_numbers" => "ask_ints",
                other => other,
            };
        }
    });
}

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0
}

fn note(value: &Value, whole: &mut HashSet<Var>, fractional: &mut HashSet<Var>) {
    match (value, value.as_helper()) {
        (_, Some(("whole", [inner]))) => whole.extend(terms(inner)),
        (_, Some(("floor" | "fix", [inner]))) => fractional.extend(terms(inner)),
        (_, Some(("divide", [_, divisor]))) => fractional.extend(divisor.variable()),
        (
            Value::Compare(_, left, right) | Value::Arithmetic(Operator::Multiply, left, right),
            _,
        ) if right.constant().is_some_and(|number| number.fract() != 0.0) => {
            fractional.extend(terms(left))
        }
        _ => {}
    }
}

/// The variables that a value adds up.
fn terms(value: &Value) -> Vec<Var> {
    match value {
        Value::Arithmetic(Operator::Add | Operator::Subtract, left, right) => {
            [terms(left), terms(right)].concat()
        }
        Value::Helper(helper, parts) if helper.name == "abs" => terms(&parts[0]),
        _ => Vec::from_iter(value.variable()),
    }
}
