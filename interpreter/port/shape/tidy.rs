//! Removes the jumps that ordinary nesting can express, and the blocks that they needed.
//!
//! Statements are taken from last to first. A "tail" is the set of jumps that mean the same as running
//! off the end of the statements in hand, and so can be dropped there. `break out` is in the tail of
//! this block, so the rest of the block becomes an `else`:
//!
//! ```text
//! out: { if a { x(); break out }  y(); break out }         if a { x() } else { y() }
//! ```

use std::collections::VecDeque;

use crate::code::{self, Head, Jump, Label, Loop, Op, Stmt, depth, size};
use crate::value::Value;

/// Past this, an `else` costs more than the jump that it saves.
const DEEPEST_ELSE: usize = 30;
/// Up to this many statements read better under an `if` than after a `continue`.
const SHORT_REST: usize = 6;
/// The `else` of a `for` is hard to follow when it has more statements than this.
const LONGEST_LOOP_ELSE: usize = 20;

pub fn tidy(body: Vec<Stmt>, loops_have_else: bool) -> Vec<Stmt> {
    let mut tidier = Tidier {
        loops_have_else,
        breaks: Vec::new(),
    };
    tidier.list(body, &[Jump::Return])
}

struct Tidier {
    loops_have_else: bool,
    /// For each open loop, the jumps that are the same as breaking out of it.
    breaks: Vec<(Label, Vec<Jump>)>,
}

/// The statements after the one in hand, already tidy.
#[derive(Default)]
struct Rest {
    stmts: VecDeque<Stmt>,
    size: usize,
    depth: usize,
}

impl Rest {
    fn prepend(&mut self, stmts: Vec<Stmt>) {
        self.size += size(&stmts);
        self.depth = self.depth.max(depth(&stmts));
        for stmt in stmts.into_iter().rev() {
            self.stmts.push_front(stmt);
        }
    }

    fn take(&mut self) -> Vec<Stmt> {
        std::mem::take(self).stmts.into()
    }

    /// Whether it should become an `else`, so that `body` can drop its jumps past it.
    fn suits_else(&self, body: &[Stmt], tail: &[Jump]) -> bool {
        let past = |op: &Op| matches!(op, Op::Jump(jump) if tail.contains(jump));
        let needs_label = |op: &Op| match op {
            Op::Jump(Jump::Break(_)) => past(op),
            Op::Loop(inner) => has_jump(&inner.body, tail),
            _ => false,
        };
        let is_short = self.size <= SHORT_REST * body.len().clamp(1, 2);
        self.depth < DEEPEST_ELSE
            && code::ops(body).any(|op| needs_label(op) || is_short && past(op))
    }
}

impl Tidier {
    fn list(&mut self, body: Vec<Stmt>, tail: &[Jump]) -> Vec<Stmt> {
        let mut rest = Rest::default();
        // The jumps that mean the same as going on to `rest`.
        let mut onward = tail.to_vec();
        for Stmt { at, op } in body.into_iter().rev() {
            let here = std::mem::take(&mut onward);
            let tidied = match op {
                Op::Jump(jump) if here.contains(&jump) => {
                    onward = here;
                    continue;
                }
                Op::Jump(jump) => {
                    onward = vec![jump];
                    let same = self.breaks.iter().rfind(|(_, same)| same.contains(&jump));
                    vec![Op::Jump(same.map_or(jump, |(label, _)| Jump::Break(*label))).at(at)]
                }
                Op::If(condition, then, _) if rest.suits_else(&then, tail) => {
                    let then = self.list(then, tail);
                    let otherwise = (!ends_in_jump(&then)).then(|| rest.take());
                    choice(at, condition, then, otherwise.unwrap_or_default())
                }
                Op::If(condition, then, _) => choice(at, condition, self.list(then, &here), vec![]),
                Op::Match(selector, mut arms) => {
                    let takes_rest = arms.iter().any(|arm| rest.suits_else(&arm.1, tail));
                    for (cases, body) in &mut arms {
                        *body = match takes_rest {
                            true if cases.is_empty() => rest.take(),
                            true => self.list(std::mem::take(body), tail),
                            false => self.list(std::mem::take(body), &here),
                        };
                    }
                    vec![Op::Match(selector, arms).at(at)]
                }
                Op::Block(label, body) => {
                    let tail = [&here[..], &[Jump::Break(label)]].concat();
                    block(label, self.list(body, &tail))
                }
                Op::Loop(looped) => vec![self.looped(at, *looped, &here, tail, &mut rest)],
                simple => vec![simple.at(at)],
            };
            rest.prepend(tidied);
        }
        rest.take()
    }

    fn looped(
        &mut self,
        mut at: Option<usize>,
        mut looped: Loop,
        here: &[Jump],
        tail: &[Jump],
        rest: &mut Rest,
    ) -> Stmt {
        // A loop that begins by testing whether to go on is a `while`.
        if let (Head::Forever, Some(first)) = (&looped.head, looped.body.first())
            && let Op::If(condition, then, _) = &first.op
            && let Some(Op::Jump(jump @ (Jump::Break(_) | Jump::Return))) = code::only(then)
            && here.contains(jump)
        {
            (at, looped.head) = (first.at, Head::While(condition.negated()));
            looped.body.remove(0);
        }
        let takes_rest = self.loops_have_else
            && looped.head != Head::Forever
            && rest.size <= LONGEST_LOOP_ELSE
            && has_jump(&looped.body, tail)
            && !has_jump(&looped.body, here);
        if takes_rest {
            looped.otherwise = rest.take();
        }
        let mut same = if takes_rest { tail } else { here }.to_vec();
        same.retain(|&jump| jump != Jump::Return);
        self.breaks.push((looped.label, same));
        looped.body = self.list(looped.body, &[Jump::Continue(looped.label)]);
        self.breaks.pop();
        Op::Loop(Box::new(looped)).at(at)
    }
}

/// An IF in its plainest form.
fn choice(at: Option<usize>, test: Value, then: Vec<Stmt>, otherwise: Vec<Stmt>) -> Vec<Stmt> {
    let is_chain = |body: &[Stmt]| matches!(body, [Stmt { op: Op::If(..), .. }]);
    let is_guard = ends_in_jump(&otherwise) && size(&otherwise) <= size(&then) + SHORT_REST;
    let op = match (then.is_empty(), otherwise.is_empty()) {
        (true, true) => Op::Do(test),
        (false, true) => Op::If(test, then, otherwise),
        _ if is_guard => {
            let guard = Op::If(test.negated(), otherwise, Vec::new()).at(at);
            return std::iter::once(guard).chain(then).collect();
        }
        (true, false) => Op::If(test.negated(), otherwise, then),
        _ if is_chain(&then) && !is_chain(&otherwise) => Op::If(test.negated(), otherwise, then),
        _ => Op::If(test, then, otherwise),
    };
    vec![op.at(at)]
}

/// Keeps in the block only what starts with its first `break`.
fn block(label: Label, mut body: Vec<Stmt>) -> Vec<Stmt> {
    let leaves = |stmt| has_jump(std::slice::from_ref(stmt), &[Jump::Break(label)]);
    if let Some(first) = body.iter().position(leaves) {
        let inside = body.split_off(first);
        body.push(Op::Block(label, inside).at(None));
    }
    body
}

/// Puts statements in place of a jump wherever it ends a list.
pub fn replace_jump(body: &mut Vec<Stmt>, jump: Jump, with: &[Stmt]) {
    code::rewrite_lists(body, &mut |list| {
        if list.pop_if(|last| last.op == Op::Jump(jump)).is_some() {
            list.extend_from_slice(with);
        }
    });
}

/// Whether it has a `break` or `continue` that is one of `jumps`.
fn has_jump(body: &[Stmt], jumps: &[Jump]) -> bool {
    let is_one = |jump: &Jump| *jump != Jump::Return && jumps.contains(jump);
    code::ops(body).any(|op| matches!(op, Op::Jump(jump) if is_one(jump)))
}

fn ends_in_jump(body: &[Stmt]) -> bool {
    let last = body.last().map(|last| &last.op);
    matches!(last, Some(Op::Jump(_) | Op::Return(_) | Op::Halt(_)))
}
