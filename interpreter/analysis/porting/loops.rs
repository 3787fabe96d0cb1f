//! The traps in loops: in a FOR, and in the jump back for a new game.

use std::collections::HashSet;

use language::resolve::program::{Expr, ExprKind, For, Kind, Operator, SymbolId};

use super::subroutines::{bodies, first_read};
use super::values::State;
use super::{Traps, variable};
use crate::range::Range;
use crate::tokens::Tokens;
use crate::usage::Access;

impl Traps<'_> {
    pub fn loop_header(&mut self, state: &State, at: usize, header: &For) {
        let [from, to, step] = self.values.bounds(state, at);
        // Halves, quarters and so on add up exactly.
        let is_exact = step.whole || step.low == step.high && (step.low * 1024.0).fract() == 0.0;
        if let (Some(step), false) = (&header.step, is_exact) {
            let message = "a fractional STEP is rounded each time that it is added, so the loop may miss its last value".into();
            self.note("fractional-step", step.span, message, "add the step in floats of the listing's width; a count in whole numbers may run once more");
        }
        let rises = from.high <= to.low || self.is_at_most(at, &header.from, &header.to);
        let falls = from.low >= to.high || self.is_at_most(at, &header.to, &header.from);
        if !self.program.rules.resolving.for_tests_first
            && (step.high > 0.0 && !rises || step.low < 0.0 && !falls)
        {
            let message = format!(
                "this FOR runs its body once even if `{}` is already past `{}`",
                self.quote(header.from.span),
                self.quote(header.to.span)
            );
            self.note(
                "for-runs-once",
                self.program.statements[at].span,
                message,
                "test after the body, as do..while does; range() and for(;;) would skip it",
            );
        }
    }

    /// Whether the text shows that `a` is at most `b`, as I+1 is at most N inside `FOR I=1 TO N-1`.
    fn is_at_most(&self, at: usize, a: &Expr, b: &Expr) -> bool {
        let split = |expr: &Expr| match &expr.unconverted().kind {
            ExprKind::Binary(operator @ (Operator::Add | Operator::Subtract), base, offset)
                if offset.is_literal() =>
            {
                (
                    self.quote(base.span),
                    offset.constant().unwrap_or(0.0)
                        * if *operator == Operator::Add {
                            1.0
                        } else {
                            -1.0
                        },
                )
            }
            _ => (self.quote(expr.span), 0.0),
        };
        let ((base, offset), (limit, room)) = (split(a), split(b));
        let outer = self.program.statements[..at]
            .iter()
            .rev()
            .find_map(|it| match &it.kind {
                Kind::For(outer)
                    if self.quote(outer.counter.span) == base
                        && outer.step.is_none()
                        && outer.exit > Some(at) =>
                {
                    Some(split(&outer.to))
                }
                _ => None,
            });
        base == limit && offset <= room
            || outer.is_some_and(|(base, more)| base == limit && offset + more <= room)
    }

    /// The first statement from `start` on that reads what a variable holds there.
    fn first_read(&self, symbol: SymbolId, start: usize) -> Option<usize> {
        let statements = &self.program.statements;
        let uses = self.usage.get(&symbol)?;
        let has = |at: usize, access| {
            uses[uses.partition_point(|it| it.statement < at)..]
                .iter()
                .take_while(|it| it.statement == at)
                .any(|it| it.access == access)
        };
        let reads = |at: usize| {
            let mut in_function = false;
            statements[at].kind.walk(&mut |expr| {
                if let ExprKind::Call(id, _) = expr.kind {
                    in_function |= self
                        .program
                        .routine(id)
                        .value
                        .as_ref()
                        .is_some_and(|body| body.contains(|it| variable(it) == Some(symbol)));
                }
            });
            in_function || has(at, Access::Read) && !matches!(statements[at].kind, Kind::Define(_))
        };
        // An array is taken to be filled by a loop that sets an element, or by MAT.
        let fills = |at: usize| {
            (at..statements.len())
                .take_while(
                    |&inner| matches!(&statements[at].kind, Kind::For(it) if it.exit > Some(inner)),
                )
                .find(|&inner| has(inner, Access::Set) || reads(inner))
                .is_some_and(|inner| !reads(inner))
        };
        let sets = |at: usize| match self.program.symbol(symbol).is_array {
            true => {
                fills(at)
                    || has(at, Access::Set)
                        && statements[at]
                            .kind
                            .places()
                            .all(|it| it.subscripts.is_empty())
            }
            false => has(at, Access::Set),
        };
        first_read(self.program, self.flow, self.bodies, start, reads, sets)
    }

    pub fn counter_after(&mut self, next: usize) {
        for &opener in self
            .flow
            .closing(next)
            .map_or(&[][..], |closing| &closing.openers)
        {
            if let Kind::For(header) = &self.program.statements[opener].kind
                && let Some(reader) = self.first_read(header.counter.symbol, next + 1)
            {
                let (name, line) = (
                    self.quote(header.counter.span),
                    self.program.line_label(reader),
                );
                let message = format!(
                    "line {line} may read `{name}` after this loop has ended, when it is one step past the limit"
                );
                self.note("counter-after-loop", header.counter.span, message, "declare it outside the loop, and leave it past the limit; Python's for leaves it at the limit");
            }
        }
    }

    /// The variables that are not reset by a jump back that follows words such as PLAY AGAIN.
    pub fn new_games(&mut self) {
        let (program, flow) = (self.program, self.flow);
        let is_jump = |at: &usize| {
            flow.is_reachable(*at)
                && !flow.in_call(*at)
                && !matches!(program.statements[*at].kind, Kind::Next { .. })
        };
        let back = |at: usize| {
            flow.successors(at)
                .iter()
                .filter(move |&&to| to <= at)
                .map(move |&to| (at, to))
        };
        let jumps: Vec<(usize, usize)> = (0..program.statements.len())
            .filter(is_jump)
            .flat_map(back)
            .collect();
        let (tokens, mut noted) = (Tokens::new(program), HashSet::new());
        let is_input = |at: &usize| matches!(program.statements[*at].kind, Kind::Input(_));
        for &(at, start) in &jumps {
            let near = at.saturating_sub(8).max(start)..at;
            let said = near.clone().filter(|at| {
                is_input(at) || matches!(program.statements[*at].kind, Kind::Print(_))
            });
            let said: String = said
                .map(|at| program.text(program.statements[at].span).to_uppercase())
                .collect();
            let has = |words: &[&str]| words.iter().any(|word| said.contains(word));
            // TRY AGAIN after a wrong guess is no new game, but TRY AGAIN? may be.
            let asks = near.clone().rfind(is_input).is_some_and(|question| {
                (question + 1..at).all(|at| {
                    !matches!(
                        program.statements[at].kind,
                        Kind::Print(_) | Kind::Assign(_)
                    )
                })
            });
            let is_outermost = !jumps.iter().any(|&(from, to)| {
                from > at && to < start && !near.contains(&from.saturating_sub(8))
            });
            let (true, Some(state)) = (
                has(&["AGAIN", "ANOTHER", "NEW GAME", "REPLAY"])
                    && (asks || has(&["PLAY", "GAME"]))
                    && is_outermost,
                self.values.before(at),
            ) else {
                continue;
            };
            for &symbol in &bodies(program, flow, self.usage, [start].into_iter())[0].sets {
                let is_reset = state.get(symbol) == Range::only(0.0);
                if let Some(reader) = self
                    .first_read(symbol, start)
                    .filter(|_| !is_reset && noted.insert(symbol))
                {
                    let own = self.usage[&symbol]
                        .iter()
                        .find(|it| it.statement == reader)
                        .map(|it| tokens.name_in(it.span));
                    let (name, from, to) = (
                        self.quote(tokens.name_of(symbol)),
                        program.line_label(at),
                        program.line_label(start),
                    );
                    let message = format!(
                        "`{name}` may carry over into the next game: line {from} goes back to {to}, and this can read it before it is set"
                    );
                    self.note("carries-over", own.unwrap_or(program.statements[reader].span), message, "keep it outside the function that plays one game, and do not reset it there");
                }
            }
        }
    }
}
