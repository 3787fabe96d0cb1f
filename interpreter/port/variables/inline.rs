//! Removes the variables that only carry an argument to a call, or a result from one.

use crate::code::{self, Op, Program, Routine, RoutineKind, Stmt, Storing};
use crate::value::{Value, Var};

/// How many statements an argument may be set ahead of its call.
const FARTHEST: usize = 6;

pub fn inline(program: &mut Program) {
    for routine in 0..program.routines.len() {
        let mut body = std::mem::take(&mut program.routines[routine].body);
        code::rewrite_lists(&mut body, &mut |list| {
            let mut out: Vec<Stmt> = Vec::new();
            for mut stmt in std::mem::take(list) {
                while let Some(taken) = take_in(program, &out, &mut stmt.op) {
                    out.remove(taken);
                }
                out.push(stmt);
            }
            *list = out;
        });
        code::walk_mut(&mut body, &mut |op| {
            for (_, storing) in op.stores_mut() {
                *storing = Storing::Plain;
            }
        });
        program.routines[routine].body = body;
    }
}

/// Moves into a lifted function the constants that its one call has just set up for it.
pub fn sink_first_values(program: &mut Program) {
    let calls = program.count_calls();
    for caller in 0..program.routines.len() {
        let mut body = std::mem::take(&mut program.routines[caller].body);
        code::rewrite_lists(&mut body, &mut |list| {
            let mut out: Vec<Stmt> = Vec::new();
            for mut stmt in std::mem::take(list) {
                if let Op::Do(Value::Call(callee, arguments))
                | Op::Halt(Value::Call(callee, arguments))
                | Op::Store(_, Value::Call(callee, arguments), _)
                | Op::Unpack(_, Value::Call(callee, arguments)) = &mut stmt.op
                    && calls[*callee] == 1
                    && *callee != caller
                    && program.routines[*callee].kind == RoutineKind::Lifted
                {
                    sink(&mut out, arguments, &mut program.routines[*callee]);
                }
                out.push(stmt);
            }
            *list = out;
        });
        program.routines[caller].body = body;
    }
}

fn sink(earlier: &mut Vec<Stmt>, arguments: &mut Vec<Value>, callee: &mut Routine) {
    let is_simple = |stmt: &&Stmt| matches!(stmt.op, Op::Store(..) | Op::Print { .. });
    let first = earlier.len()
        - earlier
            .iter()
            .rev()
            .take(4 * FARTHEST)
            .take_while(is_simple)
            .count();
    for at in (first..earlier.len()).rev() {
        if let Op::Store(place, value, Storing::ReadOnce) = &earlier[at].op
            && value.is_literal()
            && let Some(position) = arguments.iter().position(|argument| argument == place)
            && !earlier[at + 1..]
                .iter()
                .any(|later| later.op.places().contains(&place))
        {
            arguments.remove(position);
            let parameter = Value::Variable(callee.parameters.remove(position));
            let store = Op::store(parameter, value.clone()).at(earlier[at].at);
            callee
                .body
                .insert(code::heading_length(&callee.body), store);
            earlier.remove(at);
        }
    }
}

/// A DEF must have a parameter, even if it has no use for one.
pub fn drop_dummies(program: &mut Program) {
    fix_dummies_of_rnd(program);
    let is_dummy = |routine: &Routine| {
        let mut is_read = routine.kind != RoutineKind::Formula || routine.parameters.is_empty();
        code::walk_variables(&routine.body, &mut |variable| {
            is_read |= routine.parameters.first() == Some(&variable);
        });
        !is_read
    };
    let mut has_dummy = Vec::from_iter(program.routines.iter().map(is_dummy));
    program.walk_values(&mut |_, value| {
        if let Value::Call(callee, arguments) = value {
            has_dummy[*callee] &= arguments.first().is_some_and(Value::is_harmless);
        }
    });
    for (routine, &drops) in program.routines.iter_mut().zip(&has_dummy) {
        routine.parameters.drain(..usize::from(drops));
        code::walk_mut(&mut routine.body, &mut |op| {
            op.rewrite_values(&mut |value| {
                if let Value::Call(callee, arguments) = value {
                    arguments.drain(..usize::from(has_dummy[*callee]));
                }
            });
        });
    }
}

/// In `DEF FNR(R)=INT(RND(R)*8)`, R means nothing if every call gives it one constant.
fn fix_dummies_of_rnd(program: &mut Program) {
    let mut given: Vec<Vec<Value>> = vec![Vec::new(); program.routines.len()];
    program.walk_values(&mut |_, value| {
        if let Value::Call(callee, arguments) = value
            && given[*callee].last() != arguments.first()
        {
            given[*callee].extend(arguments.first().cloned());
        }
    });
    for (routine, given) in program.routines.iter_mut().zip(given) {
        if let (RoutineKind::Formula, &[dummy], [constant @ Value::Number(..)]) =
            (routine.kind, &routine.parameters[..], &given[..])
        {
            code::walk_mut(&mut routine.body, &mut |op| {
                op.rewrite_values(&mut |value| {
                    if let Value::Helper(helper, arguments) = value
                        && helper.name == "rnd_of"
                        && arguments[..] == [Value::Variable(dummy)]
                    {
                        arguments[0] = constant.clone();
                    }
                });
            });
        }
    }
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
            op.rewrite_values(&mut |part| {
                if *part == Value::Variable(*variable) {
                    *part = value.clone();
                }
            });
            return Some(at);
        }
    }
    None
}

/// Whether a value is the same when it is worked out after these stores.
fn can_pass(program: &Program, value: &Value, stores: &[Stmt]) -> bool {
    // Webs of one variable may get one name, so they count as the same.
    let origin = |variable: Var| program.variables[variable].origin;
    stores.iter().all(|stmt| {
        let is_stored = |read: Var| stmt.op.stores().iter().any(|s| origin(s.0) == origin(read));
        !value.acts()
            && !stmt.op.values().iter().any(|other| other.acts())
            && !value.contains(|part| part.variable().is_some_and(is_stored))
    })
}

/// Whether `op` reads the variable once, in a place where its value is as clear as its name.
fn is_wanted(program: &Program, variable: Var, value: &Value, op: &Op) -> bool {
    let read = Value::Variable(variable);
    let mut reads = 0;
    op.walk_values(&mut |part| reads += usize::from(*part == read));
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
    let is_roll = value.contains(|part| matches!(part.as_helper(), Some(("rnd" | "rnd_of", _))))
        && !value.contains(|part| part.variable().is_some());
    let is_all_of = |whole: &Value| {
        !whole.contains(|part| {
            *part != read && !matches!(part.as_helper(), Some(("whole" | "on", _)))
        })
    };
    match (op, first) {
        (Op::Loop(_), _) => false,
        (_, Value::Call(callee, arguments)) => {
            // The listing did not work this out for the sake of a call that it does not have.
            let is_lifted = program.routines[*callee].kind == RoutineKind::Lifted;
            (!is_lifted || value.is_literal() || value.variable().is_some())
                && arguments.contains(&read)
                && arguments.iter().all(is_plain)
        }
        // The old value that an INPUT keeps.
        (_, Value::Helper(helper, arguments)) if helper.name.ends_with("_or") => {
            value.is_literal() && arguments.contains(&read)
        }
        // A roll that only chooses what comes next.
        (Op::Match(..), _) if is_roll => is_all_of(first),
        (Op::If(..), Value::Compare(_, left, right)) if is_roll => {
            is_all_of(left) && right.is_literal()
        }
        _ if !is_made_up && !matches!(value, Value::Call(..)) => false,
        (_, Value::Not(inner)) => **inner == read,
        (_, Value::Compare(_, left, right)) => **left == read && is_plain(right),
        _ => **first == read,
    }
}
