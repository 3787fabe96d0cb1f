//! The traps in loops: in a FOR, and in the jump back for a new game.

use std::collections::HashSet;

use language::resolve::program::{Expr, ExprKind, For, Kind, Operator};

use super::values::State;
use super::{Trap, Traps};
use crate::range::Range;
use crate::tokens::Tokens;

const FRACTIONAL_STEP: Trap = (
    "fractional-step",
    "add the step in floats of the listing's width; a count in whole numbers may run once more",
);
const RUNS_ONCE: Trap = (
    "for-runs-once",
    "test after the body, as do..while does; range() and for(;;) would skip it",
);
const COUNTER: Trap = (
    "counter-after-loop",
    "declare it outside the loop, and leave it past the limit; Python's for leaves it at the limit",
);
const CARRIES_OVER: Trap = (
    "carries-over",
    "keep it outside the function that plays one game, and do not reset it there",
);

/// How many statements before a jump are read for words such as PLAY AGAIN.
const NEARBY: usize = 8;

impl Traps<'_> {
    pub fn loop_header(&mut self, state: &State, at: usize, header: &For) {
        let [from, to, step] = self.values.bounds(state, header);
        // Halves, quarters and so on add up exactly.
        let is_exact = step.whole || step.low == step.high && (step.low * 1024.0).fract() == 0.0;
        if let (Some(step), false) = (&header.step, is_exact) {
            let message = "a fractional STEP is rounded each time that it is added, so the loop may miss its last value";
            self.note(FRACTIONAL_STEP, step.span, message);
        }
        let rises = from.high <= to.low || self.is_at_most(at, &header.from, &header.to);
        let falls = from.low >= to.high || self.is_at_most(at, &header.to, &header.from);
        if !header.tests_first && (step.high > 0.0 && !rises || step.low < 0.0 && !falls) {
            let (from, to) = (self.quote(header.from.span), self.quote(header.to.span));
            let message =
                format!("this FOR runs its body once even if `{from}` is already past `{to}`");
            self.note(RUNS_ONCE, self.program.statements[at].span, &message);
        }
    }

    /// Whether the text shows that `a` is at most `b`, as I+1 is at most N inside `FOR I=1 TO N-1`.
    fn is_at_most(&self, at: usize, a: &Expr, b: &Expr) -> bool {
        let ((base, offset), (limit, room)) = (self.split(a), self.split(b));
        let mut earlier = self.program.statements[..at].iter().rev();
        let outer = earlier.find_map(|statement| match &statement.kind {
            Kind::For(it) if it.step.is_none() && it.exit > Some(at) => {
                (self.quote(it.counter.span) == base).then(|| self.split(&it.to))
            }
            _ => None,
        });
        base == limit && offset <= room
            || outer.is_some_and(|(base, more)| base == limit && offset + more <= room)
    }

    /// `N-1` is the text `N`, and -1.
    fn split(&self, expr: &Expr) -> (String, f64) {
        if let ExprKind::Binary(operator, base, offset) = &expr.unconverted().kind {
            match (operator, offset.constant()) {
                (Operator::Add, Some(offset)) => return (self.quote(base.span), offset),
                (Operator::Subtract, Some(offset)) => return (self.quote(base.span), -offset),
                _ => {}
            }
        }
        (self.quote(expr.span), 0.0)
    }

    pub fn counter_after(&mut self, next: usize) {
        for (_, For { counter, .. }) in self.uses.openers(next) {
            if let Some(reader) = self.uses.first_read(counter.symbol, next + 1) {
                let (name, line) = (self.quote(counter.span), self.program.line_label(reader));
                let message = format!(
                    "line {line} may read `{name}` after this loop has ended, when it is one step past the limit"
                );
                self.note(COUNTER, counter.span, &message);
            }
        }
    }

    /// The variables that are not reset by a jump back that follows words such as PLAY AGAIN.
    pub fn new_games(&mut self) {
        let (program, uses, flow) = (self.program, self.uses, &self.uses.flow);
        let mut jumps = Vec::new();
        for (at, it) in program.statements.iter().enumerate() {
            if flow.is_reachable(at) && !flow.in_call(at) && !matches!(it.kind, Kind::Next { .. }) {
                let back = flow.successors(at).iter().filter(|&&to| to <= at);
                jumps.extend(back.map(|&to| (at, to)));
            }
        }
        let (tokens, mut noted) = (Tokens::new(program), HashSet::new());
        for &(at, start) in &jumps {
            let near = at.saturating_sub(NEARBY).max(start)..at;
            let encloses = |&(from, to): &(usize, usize)| {
                from > at && to < start && !near.contains(&from.saturating_sub(NEARBY))
            };
            let is_new_game = self.offers_new_game(near.clone()) && !jumps.iter().any(encloses);
            let Some(state) = self.values.before(at).filter(|_| is_new_game) else {
                continue;
            };
            for symbol in uses.set_from(start) {
                if state[symbol] != Range::only(0.0)
                    && let Some(reader) = uses.first_read(symbol, start)
                    && noted.insert(symbol)
                {
                    let own = uses.usage[&symbol].iter().find(|it| it.statement == reader);
                    let span = own.map_or(program.statements[reader].span, |it| {
                        tokens.name_in(it.span)
                    });
                    let name = self.quote(tokens.name_of(symbol));
                    let [from, to] = [at, start].map(|at| program.line_label(at));
                    let message = format!(
                        "`{name}` may carry over into the next game: line {from} goes back to {to}, and this can read it before it is set"
                    );
                    self.note(CARRIES_OVER, span, &message);
                }
            }
        }
    }

    /// TRY AGAIN after a wrong guess is no new game, but TRY AGAIN? may be.
    fn offers_new_game(&self, statements: std::ops::Range<usize>) -> bool {
        let (mut said, mut ends_with_question) = (String::new(), false);
        for statement in &self.program.statements[statements] {
            if let Kind::Input(_) | Kind::Print(_) = statement.kind {
                said += &self.program.text(statement.span).to_uppercase();
            }
            if let Kind::Input(_) | Kind::Print(_) | Kind::Assign(_) = statement.kind {
                ends_with_question = matches!(statement.kind, Kind::Input(_));
            }
        }
        let has = |words: &[&str]| words.iter().any(|word| said.contains(word));
        has(&["AGAIN", "ANOTHER", "NEW GAME", "REPLAY"])
            && (ends_with_question || has(&["PLAY", "GAME"]))
    }
}
