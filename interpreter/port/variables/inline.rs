//! Removes the variables that only carry an argument to a call, or a result from one.

use crate::code::{self, Op, Program, Routine, RoutineKind, Stmt, Storing};
use crate::value::{Value, Var};

/// How many statements an argument may be set ahead of its call.
const FARTHEST: usize = 6;

pub fn inline(program: &mut Program) {
    program.rewrite_bodies(|program, _, body| {
        code::rewrite_lists(body, &mut |list| {
            for mut stmt in std::mem::take(list) {
                while let Some(taken) = take_in(program, list, &mut stmt.op) {
                    list.remove(taken);
                }
                list.push(stmt);
            }
        });
        code::walk_mut(body, &mut |op| {
            for (_, storing) in op.stores_mut() {
                *storing = Storing::Plain;
            }
        });
    });
}

/// A DEF must have a parameter, even if it has no use for one.
pub fn drop_dummies(program: &mut Program) {
    let is_dummy = |routine: &Routine| {
        let is_first = |variable: Var| routine.parameters.first() == Some(&variable);
        routine.kind == RoutineKind::Formula && !code::variables(&routine.body).any(is_first)
    };
    let mut has_dummy = Vec::from_iter(program.routines.iter().map(is_dummy));
    for value in program.values() {
        if let Value::Call(callee, arguments) = value {
            has_dummy[*callee] &= arguments.first().is_some_and(Value::is_harmless);
        }
    }
    for (routine, &drops) in program.routines.iter_mut().zip(&has_dummy) {
        routine.parameters.drain(..usize::from(drops));
    }
    program.rewrite_values(&mut |value| {
        if let Value::Call(callee, arguments) = value {
            arguments.drain(..usize::from(has_dummy[*callee]));
        }
    });
}

/// Puts the value of an earlier store into `op`, and gives the position of that store.
fn take_in(program: &Program, earlier: &[Stmt], op: &mut Op) -> Option<usize> {
    for (at, stmt) in earlier.iter().enumerate().rev().take(FARTHEST) {
        let Op::Store(Value::Variable(variable), value, storing) = &stmt.op else {
            return None;
        };
        if *storing == Storing::ReadOnce
            && can_pass(program, value, &earlier[at + 1..])
            && is_wanted(program, *variable, value, op)
        {
            op.values_mut()[0].substitute(&Value::Variable(*variable), value);
            return Some(at);
        }
    }
    None
}

/// Whether a value is the same when it is evaluated after these stores.
fn can_pass(program: &Program, value: &Value, stores: &[Stmt]) -> bool {
    // Webs of one variable may get one name, so they count as the same.
    let origin = |variable: Var| program.variables[variable].origin;
    stores.iter().all(|stmt| {
        let is_stored = |read: Var| stmt.op.stored().any(|v| origin(v) == origin(read));
        !value.acts()
            && !stmt.op.values().iter().any(|other| other.acts())
            && !value.contains(|part| part.variable().is_some_and(is_stored))
    })
}

/// Whether `op` reads the variable once, in a place where its value is as clear as its name.
fn is_wanted(program: &Program, variable: Var, value: &Value, op: &Op) -> bool {
    let read = Value::Variable(variable);
    let reads = op.all_values().filter(|part| **part == read).count();
    let (1, [first]) = (reads, &op.values()[..]) else {
        return false;
    };
    let is_plain = |other: &Value| {
        *other == read
            || !value.acts() && !other.acts()
            || other.is_literal()
            || matches!(*other, Value::Variable(local) if program.is_local(local))
    };
    let is_made_up = program.variables[variable].basic.is_empty();
    let is_random = value.contains(|part| matches!(part.helper_name(), "rnd" | "rnd_of"))
        && !value.contains(|part| part.variable().is_some());
    let is_bare = |part: &Value| *part == read || matches!(part.helper_name(), "whole" | "on");
    match (op, first) {
        (Op::Loop(_), _) => false,
        (_, Value::Call(callee, arguments)) => {
            // The listing did not evaluate this for the sake of a call that it does not have.
            let is_lifted = program.routines[*callee].kind == RoutineKind::Lifted;
            (!is_lifted || value.variable().is_some())
                && arguments.contains(&read)
                && arguments.iter().all(is_plain)
        }
        // The old value that an INPUT keeps.
        (_, Value::Helper(helper, arguments)) if helper.name.ends_with("_or") => {
            value.is_literal() && arguments.contains(&read)
        }
        // A roll that only chooses what comes next.
        (Op::Match(..), _) if is_random => first.all().all(is_bare),
        (Op::If(..), Value::Compare(_, left, right)) if is_random => {
            left.all().all(is_bare) && right.is_literal()
        }
        _ if !is_made_up && !matches!(value, Value::Call(..)) => false,
        (_, Value::Not(inner)) => **inner == read,
        (_, Value::Compare(_, left, right)) => **left == read && is_plain(right),
        _ => **first == read,
    }
}
