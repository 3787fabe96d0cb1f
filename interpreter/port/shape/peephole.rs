//! Peephole rewrites that a reviewer, or a linter, would ask for.

use std::collections::VecDeque;

use crate::code::{self, Op, Program, Stmt, Storing};
use crate::job::Job;
use crate::value::{Operator, Relation, Type, Value};

pub fn peephole(program: &mut Program) {
    program.rewrite_bodies(|program, _, body| rewrite(body, program));
}

/// Where true is -1, `A-(X=2)` is `a + int(x == 2)`: each minus sign moves out until it meets another.
pub fn plain_signs(job: Job, program: &mut Program) {
    program.rewrite_values(&mut |value| {
        if let Some(plain) = with_sign_outside(job.rules.resolving.truth, value) {
            *value = plain;
        }
    });
}

fn with_sign_outside(truth: f64, value: &Value) -> Option<Value> {
    let signed = |value: Value, is_negative| {
        if is_negative {
            Value::Negate(value.into())
        } else {
            value
        }
    };
    match value {
        Value::Helper(helper, test) if helper.name == "truth" => Some(signed(
            Value::pure("fix", Type::Int, test.clone()),
            truth < 0.0,
        )),
        Value::Negate(inner) => without_minus(inner),
        Value::Arithmetic(operator, left, right) => {
            let with = |operator| {
                Some(Value::arithmetic(
                    operator,
                    (**left).clone(),
                    without_minus(right)?,
                ))
            };
            match operator {
                Operator::Add => with(Operator::Subtract),
                Operator::Subtract => with(Operator::Add),
                Operator::Multiply => {
                    let (a, b) = (without_minus(left), without_minus(right));
                    let is_negative = a.is_some() != b.is_some();
                    let (a, b) = (a.unwrap_or(*left.clone()), b.unwrap_or(*right.clone()));
                    Some(signed(Value::arithmetic(*operator, a, b), is_negative))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

fn without_minus(value: &Value) -> Option<Value> {
    match value {
        Value::Negate(inner) => Some((**inner).clone()),
        Value::Convert(ty, inner) => Some(Value::Convert(*ty, Box::new(without_minus(inner)?))),
        Value::Number(number, ty) if *number < 0.0 => Some(Value::Number(-number, *ty)),
        _ => None,
    }
}

fn rewrite(body: &mut Vec<Stmt>, program: &Program) {
    code::rewrite_lists(body, &mut |list| {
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
            for stmt in [stmt].into_iter().chain(ending) {
                append(list, stmt, program);
            }
        }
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
            while let Some(last) = otherwise.pop() {
                pending.push_front(last);
            }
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
    while let Some(last) = branches[0].last()
        && branches.iter().all(|branch| branch.last() == Some(last))
        && branches.iter().map(|arm| arm.len().min(2)).sum::<usize>() >= least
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
    match (out.last_mut(), &stmt.op) {
        (_, Op::Do(value)) if value.is_harmless() => {}
        (Some(last), Op::Return(results)) if sets_result(&last.op, results) => {
            let arms = last.op.bodies_mut().into_iter();
            for arm in arms.filter(|arm| code::falls_through(arm)) {
                append(arm, stmt.clone(), program);
            }
        }
        (last, op) => match last.and_then(|last| merged(&last.op, op, program)) {
            Some(merged) => {
                let at = out.pop().and_then(|first| first.at).or(stmt.at);
                append(out, merged.at(at), program);
            }
            None => out.push(stmt),
        },
    }
}

fn merged(first: &Op, second: &Op, program: &Program) -> Option<Op> {
    match (first, second) {
        (Op::Store(Value::Variable(stored), ..), _) if !program.is_local(*stored) => None,
        // `a = 1; return a`
        (Op::Store(place @ Value::Variable(_), value, _), Op::Return(results))
            if results.contains(place) =>
        {
            let is_plain = |result: &Value| result.parts().is_empty();
            let can_move = results.len() == 1 || value.is_literal() && results.iter().all(is_plain);
            let given = |result: &Value| if result == place { value } else { result }.clone();
            can_move.then(|| Op::Return(results.iter().map(given).collect()))
        }
        // `a = false; if c { a = true }`
        (Op::Store(place @ Value::Variable(_), ..), Op::If(test, then, rest))
            if rest.is_empty() && !test.contains(|part| part == place) =>
        {
            says_whether(test, code::only(then)?, first)
        }
        // `if c { return true }; return false`
        (Op::If(test, then, rest), Op::Return(_)) if rest.is_empty() => {
            says_whether(test, code::only(then)?, second)
        }
        _ => None,
    }
}

/// One statement for two that store or return opposite truths, as the test holds or not.
fn says_whether(test: &Value, yes: &Op, no: &Op) -> Option<Op> {
    let (&[&Value::Flag(flag)], &[other]) = (&yes.values()[..], &no.values()[..]) else {
        return None;
    };
    match (yes, no) {
        _ if *other != Value::Flag(!flag) => None,
        (Op::Store(place, ..), Op::Store(same, ..)) if place == same => {
            Some(Op::store(place.clone(), test.is(flag)))
        }
        (Op::Return(_), Op::Return(_)) => Some(Op::Return(vec![test.is(flag)])),
        _ => None,
    }
}

/// Whether it is a choice whose branches each end by setting the one result, and so can return it.
fn sets_result(choice: &Op, results: &[Value]) -> bool {
    let sets = |arm: &Vec<Stmt>| match arm.last().map(|last| &last.op) {
        Some(Op::Store(place, ..)) => results == [place.clone()],
        Some(inner @ (Op::If(..) | Op::Match(..))) => sets_result(inner, results),
        _ => !code::falls_through(arm),
    };
    matches!(choice, Op::If(..) | Op::Match(..)) && choice.bodies().into_iter().all(sets)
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

/// An IF whose branches are empty, or only say whether its test holds.
fn plainer(op: &Op) -> Option<Op> {
    let Op::If(test, then, otherwise) = op else {
        return None;
    };
    match (&then[..], &otherwise[..]) {
        ([], []) => Some(Op::Do(test.clone())),
        ([], _) => Some(Op::If(test.negated(), otherwise.clone(), Vec::new())),
        ([yes], [no]) => says_whether(test, &yes.op, &no.op),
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
    let is_alone = otherwise.is_empty() && code::heading_length(below) == below.len();
    let (and, second, then, rest) = match (&head.op, code::only(otherwise)) {
        (Op::If(second, inner, rest), _) if is_alone && rest.is_empty() => {
            (true, second, [above, inner, below].concat(), rest)
        }
        (_, Some(Op::If(second, inner, rest))) if then == inner => {
            (false, second, then.clone(), rest)
        }
        _ => return None,
    };
    let test = Value::logic(and, first.clone(), second.clone());
    Some(Op::If(test, then, rest.clone()))
}

/// `IF A>B THEN A=B` is `min`, and likewise `max`.
fn clamp(op: &Op, program: &Program) -> Option<Op> {
    let Op::If(Value::Compare(relation, left, right), then, otherwise) = op else {
        return None;
    };
    let (Op::Store(place, value, Storing::Plain), []) = (code::only(then)?, &otherwise[..]) else {
        return None;
    };
    let (smaller, larger) = match relation {
        Relation::Less | Relation::LessOrEqual => (&**left, &**right),
        Relation::Greater | Relation::GreaterOrEqual => (&**right, &**left),
        Relation::Equal | Relation::NotEqual => return None,
    };
    let ty = program.type_of(place);
    let name = match (place, value) {
        _ if place.acts() || value.acts() || !ty.is_number() => return None,
        pair if pair == (larger, smaller) => "min",
        pair if pair == (smaller, larger) => "max",
        _ => return None,
    };
    let least_or_greatest = Value::pure(name, ty, [place.clone(), value.clone()]);
    Some(Op::store(place.clone(), least_or_greatest))
}
