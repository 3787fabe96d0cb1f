//! Measures the parts of a long routine, and finds the one that stands best by itself.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::code::{self, Jump, Label, Op, Stmt};
use crate::names::english;
use crate::value::Value;

/// A routine of more lines than this is split.
pub const LONGEST: usize = 46;
/// Once it is being split, good parts are taken until it is this short.
pub const COMFORTABLE: usize = 24;
/// A longer one gives up a loop or a branch even if that will have no name.
const LONG: usize = 60;
/// A longer one gives up any part.
pub const BEARABLE: usize = 80;
const GOOD_SCORE: i64 = 125;
const SHORTEST_PART: usize = 6;

/// A good part is one topic: it has one exit, and the listing pauses at its ends more than
/// anywhere inside. The routines from `first_part` on are parts already.
pub fn best_part(
    list: &[Stmt],
    whole_length: usize,
    first_part: usize,
) -> Option<(i64, Range<usize>)> {
    // This is an `elif`, or could be.
    if let Some(Op::If(..)) = code::only(list) {
        return None;
    }
    let (mut starts, mut halves) = (vec![0], 0);
    for stmt in list {
        halves += half_lines(std::slice::from_ref(stmt));
        starts.push(halves / 2);
    }
    let seams = Vec::from_iter((0..=list.len()).map(|at| pause(list, at)));
    let mut best = None::<(i64, Range<usize>)>;
    for (start, opening) in seams.iter().enumerate() {
        let Some(opening) = *opening else { continue };
        let mut jumps = BTreeSet::new();
        for end in start + 1..=list.len() {
            let length = starts[end] - starts[start];
            jumps.extend(jumps_out(&list[end - 1]));
            // Parts read best side by side, and not each at the end of the one before.
            let is_part = match list[end - 1].op {
                Op::Do(Value::Call(callee, _)) => callee >= first_part,
                ref op => matches!(op, Op::Halt(Value::Call(..))),
            };
            if is_part
                || length + SHORTEST_PART > whole_length
                || jumps.len() > 1
                || starts[end - 1] - starts[start] > BEARABLE
            {
                break;
            }
            let has_two_ways = !jumps.is_empty() && code::falls_through(&list[end - 1..end]);
            let Some(closing) = seams[end].filter(|_| length >= SHORTEST_PART && !has_two_ways)
            else {
                continue;
            };
            let is_named = can_be_named(&list[start..end]);
            let is_one_thing = is_named || is_unit(list, start..end);
            if !is_named && whole_length <= if is_one_thing { LONG } else { BEARABLE } {
                continue;
            }
            let could_part = |&at: &usize| {
                (starts[at] - starts[start]).min(starts[end] - starts[at]) >= SHORTEST_PART
            };
            let inner = (start + 1..end).filter(could_part);
            let inner = inner.filter_map(|at| seams[at]).max();
            let is_most = length > LONGEST || 3 * length > 2 * whole_length;
            let score = opening + closing + opening.min(closing) - 2 * inner.unwrap_or(0).max(0)
                + length.min(20) as i64
                + 90 * i64::from(is_one_thing)
                + 10 * i64::from(is_named)
                - 110 * i64::from(is_most);
            let is_due = whole_length > LONGEST || score >= GOOD_SCORE;
            if is_due && best.as_ref().is_none_or(|best| score > best.0) {
                best = Some((score, start..end));
            }
        }
    }
    best
}

/// Whether it is a remark that could be a title.
fn is_heading(stmt: &Stmt) -> bool {
    matches!(&stmt.op, Op::Comment(text) if english::heading(text).is_some())
}

/// Whether a part is what a remark heads, a run of messages, a question and what is done with the
/// reply, or the loop in which a game is played.
fn can_be_named(part: &[Stmt]) -> bool {
    let (mut prints, mut questions, mut before_question) = (0, 0, 0);
    for op in code::ops(part) {
        prints += usize::from(op.is_print());
        questions += usize::from(op.asks());
        before_question += usize::from(questions == 0 && !op.is_print());
    }
    match questions {
        _ if part.iter().take(2).any(is_heading) => true,
        0 => 3 * prints >= 2 * lines(part),
        1 | 2 if before_question < SHORTEST_PART => true,
        _ => part.len() == 1 && is_loop(&part[0]),
    }
}

/// Whether a part is one loop, or the whole of a branch.
fn is_unit(list: &[Stmt], part: Range<usize>) -> bool {
    let is_loop_body = matches!(list[list.len() - 1].op, Op::Jump(Jump::Continue(_)));
    let is_code = |stmt: &&Stmt| !matches!(stmt.op, Op::Comment(_) | Op::Jump(_));
    let mut code = list[part.clone()].iter().filter(is_code);
    part.len() == list.len() && !is_loop_body
        || code.next().is_some_and(is_loop) && code.next().is_none()
}

/// Whether it is a loop, perhaps in the block that its `break` leaves.
fn is_loop(stmt: &Stmt) -> bool {
    match &stmt.op {
        Op::Block(_, inside) => inside.first().is_some_and(is_loop),
        op => matches!(op, Op::Loop(_)),
    }
}

/// How strongly the listing changes topic before this statement. `None` where it plainly does not.
fn pause(list: &[Stmt], at: usize) -> Option<i64> {
    let (Some(before), Some(next)) = (at.checked_sub(1).map(|at| &list[at]), list.get(at)) else {
        return Some(8);
    };
    let prints = [before, next].map(|stmt| stmt.op.is_print());
    let is_blank = |stmt: &Stmt| matches!(&stmt.op, Op::Print { items, .. } if items.is_empty());
    let is_compound = |stmt: &Stmt| !stmt.op.bodies().is_empty() || is_call(stmt);
    // A store that follows a GOSUB most likely takes its result.
    let gives_result = |at: usize| {
        let taker = list[at + 1..].iter().find(|stmt| !stmt.op.is_comment());
        is_call(&list[at]) && taker.is_some_and(|stmt| matches!(stmt.op, Op::Store(..)))
    };
    let asks_at_once = || code::ops(&list[at..=at]).take(5).any(Op::asks);
    match (&before.op, &next.op) {
        (Op::Comment(_), _) => None,
        (Op::Print { ends_line, .. }, _) if !ends_line => None,
        _ if gives_result(at - 1) => None,
        _ if is_heading(next) || gives_result(at) && is_heading(&list[at + 1]) => Some(12),
        // The result of a lifted function stays with its call, and a reply with its test.
        (Op::Do(Value::Call(..)), Op::If(Value::Variable(_), ..)) => None,
        (op, _) if op.bodies().is_empty() && op.asks() => None,
        (Op::Store(..), Op::Store(..)) => None,
        _ if prints[0] && prints[1] => None,
        _ if is_loop(next) && asks_at_once() => Some(9),
        _ if is_blank(before) || is_blank(next) || is_compound(before) => Some(6),
        _ if is_compound(next) || prints[0] != prints[1] => Some(3),
        _ => Some(0),
    }
}

fn is_call(stmt: &Stmt) -> bool {
    matches!(stmt.op, Op::Do(Value::Call(..)))
}

/// Roughly how many lines the statements make, once most of their jumps have gone.
pub fn lines(body: &[Stmt]) -> usize {
    half_lines(body) / 2
}

fn half_lines(body: &[Stmt]) -> usize {
    let of_one = |op: &Op| match op {
        Op::Block(..) | Op::Comment(_) => 0,
        Op::Jump(_) => 1,
        Op::Print { items, .. } if items.is_empty() => 1,
        Op::Match(_, arms) => 2 * arms.len(),
        _ => 2,
    };
    code::ops(body).map(of_one).sum()
}

pub fn label_of(op: &Op) -> Option<Label> {
    match op {
        Op::Block(label, _) => Some(*label),
        Op::Loop(looped) => Some(looped.label),
        _ => None,
    }
}

/// The jumps that leave a statement.
pub fn jumps_out(stmt: &Stmt) -> BTreeSet<Jump> {
    let (mut own, mut jumps) = (BTreeSet::new(), BTreeSet::new());
    for op in code::ops(std::slice::from_ref(stmt)) {
        match *op {
            Op::Jump(jump) if !own.contains(&jump.label()) => _ = jumps.insert(jump),
            _ => own.extend(label_of(op).map(Some)),
        }
    }
    jumps
}
