//! Peephole rewrites that a reviewer, or a linter, would ask for.

use std::collections::VecDeque;

use crate::code::{self, Op, Program, Stmt, Storing};
use crate::value::{Operator, Relation, Type, Value};

pub fn peephole(program: &mut Program) {
    program.rewrite_bodies(|program, _, body| rewrite(body, program));
}

/// Where true is -1, `A-(X=2)` is `a + int(x == 2)`: each minus sign moves out until it meets another.
pub fn plain_signs(truth: f64, value: &mut Value) {
    fn negated(value: &Value) -> Option<Value> {
        match value {
            Value::Negate(inner) => Some((**inner).clone()),
            Value::Convert(ty, inner) => Some(Value::Convert(*ty, Box::new(negated(inner)?))),
            Value::Number(number, ty) if *number < 0.0 => Some(Value::Number(-number, *ty)),
            _ => None,
        }
    }
    let minus = |value: Value| Value::Negate(Box::new(value));
    let plain = match &*value {
        Value::Helper(helper, test) if helper.name == "truth" => {
            let one = Value::pure("fix", Type::Int, test.clone());
            Some(if truth < 0.0 { minus(one) } else { one })
        }
        Value::Negate(inner) => negated(inner),
        Value::Arithmetic(operator, left, right) => {
            let with = |operator, right| Value::arithmetic(operator, (**left).clone(), right);
            match operator {
                Operator::Add => negated(right).map(|right| with(Operator::Subtract, right)),
                Operator::Subtract => negated(right).map(|right| with(Operator::Add, right)),
                Operator::Multiply => match (negated(left), negated(right)) {
                    (Some(left), Some(right)) => Some(Value::arithmetic(*operator, left, right)),
                    (Some(left), None) => {
                        Some(minus(Value::arithmetic(*operator, left, (**right).clone())))
                    }
                    (None, right) => right.map(|right| minus(with(*operator, right))),
                },
                _ => None,
            }
        }
        _ => None,
    };
    if let Some(plain) = plain {
        *value = plain;
    }
}

fn rewrite(body: &mut Vec<Stmt>, program: &Program) {
    code::rewrite_lists(body, &mut |list| {
        let mut out = Vec::new();
        for mut stmt in std::mem::take(list) {
            if let Op::If(_, _, otherwise) = &mut stmt.op {
                make_way_for_elif(otherwise);
            }
            let ending = take_common_ending(&mut stmt.op);
            while let Some(better) = plainer(&stmt.op)
                .or_else(|| single_case(&stmt.op))
                .or_else(|| joined(&stmt.op))
                .or_else(|| clamp(&stmt.op, program))
            {
                stmt.op = better;
            }
            std::iter::once(stmt)
                .chain(ending)
                .for_each(|stmt| append(&mut out, stmt, program));
        }

        *list = out;
    });
    unnest(body);
}

/// Drops each `else` whose IF never gets that far.
fn unnest(list: &mut Vec<Stmt>) {
    let mut pending = VecDeque::from(std::mem::take(list));
    while let Some(mut stmt) = pending.pop_front() {
        if let Op::If(_, then, otherwise) = &mut stmt.op
            && !code::falls_through(then)
        {
            otherwise
                .drain(..)
                .rev()
                .for_each(|next| pending.push_front(next));
        }
        branches(&mut stmt.op).into_iter().for_each(unnest);
        list.push(stmt);
    }
}

/// The bodies of a statement, with those of each `elif` in place of its `else`.
fn branches(op: &mut Op) -> Vec<&mut Vec<Stmt>> {
    let Op::If(_, then, otherwise) = op else {
        return op.bodies_mut();
    };
    let mut all = match otherwise[..] {
        [Stmt { op: Op::If(..), .. }] => branches(&mut otherwise[0].op),
        _ => vec![otherwise],
    };
    all.push(then);
    all
}

/// Takes from a choice the statements that all its branches end with.
fn take_common_ending(op: &mut Op) -> Vec<Stmt> {
    if !matches!(op, Op::If(..) | Op::Match(..)) {
        return Vec::new();
    }
    let (mut branches, mut ending) = (op.bodies_mut(), Vec::new());
    // One branch of an IF may be left empty.
    let least = 2 * branches.len() - usize::from(branches.len() == 2);
    while branches
        .iter()
        .map(|branch| branch.len().min(2))
        .sum::<usize>()
        >= least
        && branches
            .iter()
            .all(|branch| branch.last() == branches[0].last())
    {
        ending.extend(branches.iter_mut().filter_map(|branch| branch.pop()).last());
    }
    ending.reverse();
    ending
}

/// A `match` with one case is an IF.
fn single_case(op: &Op) -> Option<Op> {
    let Op::Match(selector, arms) = op else {
        return None;
    };
    let [(cases, then), (_, otherwise)] = &arms[..] else {
        return None;
    };
    let [case] = &cases[..] else { return None };
    let test = Value::compare(Relation::Equal, selector.clone(), case.clone());
    Some(Op::If(test, then.clone(), otherwise.clone()))
}

/// Adds a statement to a list, and merges it with the one before where the two say one thing.
fn append(out: &mut Vec<Stmt>, stmt: Stmt, program: &Program) {
    if matches!(&stmt.op, Op::Do(value) if value.is_harmless()) {
        return;
    }
    let merged = match (out.last().map(|last| &last.op), &stmt.op) {
        (Some(Op::Store(place @ Value::Variable(stored), value, _)), Op::Return(results))
            if program.is_local(*stored) && results[..] == [place.clone()] =>
        {
            Op::Return(vec![value.clone()])
        }
        (Some(Op::Store(place @ Value::Variable(stored), value, _)), Op::Return(results))
            if program.is_local(*stored)
                && value.is_literal()
                && results.contains(place)
                && results.iter().all(|result| result.parts().is_empty()) =>
        {
            let given = |result: &Value| if result == place { value } else { result }.clone();
            Op::Return(results.iter().map(given).collect())
        }
        (
            Some(Op::Store(place @ Value::Variable(stored), Value::Flag(first), _)),
            Op::If(test, then, rest),
        ) if rest.is_empty()
            && program.is_local(*stored)
            && !test.contains(|part| part == place)
            && is_only(then, &Op::store(place.clone(), Value::Flag(!first))) =>
        {
            Op::store(place.clone(), holds(test, !first))
        }
        (Some(Op::If(test, then, rest)), Op::Return(results)) if rest.is_empty() => {
            match results[..] {
                [Value::Flag(last)] if is_only(then, &Op::Return(vec![Value::Flag(!last)])) => {
                    Op::Return(vec![holds(test, !last)])
                }
                _ => return out.push(stmt),
            }
        }
        (Some(last @ (Op::If(..) | Op::Match(..))), Op::Return(results))
            if sets_result(last, results) =>
        {
            let arms = out
                .last_mut()
                .into_iter()
                .flat_map(|last| last.op.bodies_mut());
            for arm in arms.filter(|arm| code::falls_through(arm)) {
                append(arm, stmt.clone(), program);
            }
            return;
        }
        _ => return out.push(stmt),
    };
    let at = out.pop().and_then(|first| first.at).or(stmt.at);
    append(out, merged.at(at), program);
}

/// Whether each branch ends by setting the one result, so that each can return it.
fn sets_result(choice: &Op, results: &[Value]) -> bool {
    choice
        .bodies()
        .into_iter()
        .all(|arm| match arm.last().map(|last| &last.op) {
            Some(Op::Store(place, ..)) => results == [place.clone()],
            Some(inner @ (Op::If(..) | Op::Match(..))) => sets_result(inner, results),
            _ => !code::falls_through(arm),
        })
}

fn is_only(body: &[Stmt], op: &Op) -> bool {
    matches!(body, [only] if only.op == *op)
}

fn holds(test: &Value, wanted: bool) -> Value {
    if wanted {
        test.clone()
    } else {
        test.clone().negated()
    }
}

/// Moves the comments above a lone IF into it, so that it can follow `else` directly.
fn make_way_for_elif(otherwise: &mut Vec<Stmt>) {
    let above = code::heading_length(otherwise);
    if let (comments, [only]) = otherwise.split_at_mut(above)
        && let Op::If(_, then, _) = &mut only.op
    {
        then.splice(..0, comments.iter().cloned());
        otherwise.drain(..above);
    }
}

/// An IF whose branches are empty or alike, or only say whether its test holds.
fn plainer(op: &Op) -> Option<Op> {
    let Op::If(test, then, otherwise) = op else {
        return None;
    };
    match (&then[..], &otherwise[..]) {
        ([], []) => Some(Op::Do(test.clone())),
        ([], _) => Some(Op::If(
            test.clone().negated(),
            otherwise.clone(),
            Vec::new(),
        )),
        ([only], _) => match &only.op {
            Op::Store(place @ Value::Variable(_), Value::Flag(flag), _)
                if is_only(otherwise, &Op::store(place.clone(), Value::Flag(!flag))) =>
            {
                Some(Op::store(place.clone(), holds(test, *flag)))
            }
            Op::Return(results) => match results[..] {
                [Value::Flag(flag)]
                    if is_only(otherwise, &Op::Return(vec![Value::Flag(!flag)])) =>
                {
                    Some(Op::Return(vec![holds(test, flag)]))
                }
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

/// One IF for two that are nested, or that do the same.
fn joined(op: &Op) -> Option<Op> {
    let Op::If(first, then, otherwise) = op else {
        return None;
    };
    let (above, rest) = then.split_at(code::heading_length(then));
    let (head, below) = rest.split_first()?;
    match (&head.op, &otherwise[..]) {
        (Op::If(second, inner, rest), [])
            if rest.is_empty() && code::heading_length(below) == below.len() =>
        {
            let both = Value::logic(true, first.clone(), second.clone());
            Some(Op::If(both, [above, inner, below].concat(), Vec::new()))
        }
        (_, [only]) => match &only.op {
            Op::If(second, inner, rest) if then == inner => {
                let either = Value::logic(false, first.clone(), second.clone());
                Some(Op::If(either, then.clone(), rest.clone()))
            }
            _ => None,
        },
        _ => None,
    }
}

/// `IF A>B THEN A=B` is `min`, and likewise `max`.
fn clamp(op: &Op, program: &Program) -> Option<Op> {
    let Op::If(Value::Compare(relation, left, right), then, otherwise) = op else {
        return None;
    };
    let ([only], []) = (&then[..], &otherwise[..]) else {
        return None;
    };
    let Op::Store(place, value, Storing::Plain) = &only.op else {
        return None;
    };
    let (smaller, larger) = match relation {
        Relation::Less | Relation::LessOrEqual => (&**left, &**right),
        Relation::Greater | Relation::GreaterOrEqual => (&**right, &**left),
        Relation::Equal | Relation::NotEqual => return None,
    };
    let ty = program.type_of(place);
    let name = match (place, value) {
        _ if place.acts() || value.acts() || ty == Type::Flag => return None,
        pair if pair == (larger, smaller) => "min",
        pair if pair == (smaller, larger) => "max",
        _ => return None,
    };
    let least_or_greatest = Value::pure(name, ty, [place.clone(), value.clone()]);
    ty.is_number()
        .then(|| Op::store(place.clone(), least_or_greatest))
}
