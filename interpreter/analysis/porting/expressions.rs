//! The traps in expressions.

use std::collections::HashSet;

use language::dialects::builtin::Builtin;
use language::resolve::program::{Expr, ExprKind, Kind, Operator, Relation, SymbolId};
use language::source::Span;

use super::values::State;
use super::{Traps, variable};
use crate::range::Range;

impl Traps<'_> {
    pub fn expression(&mut self, state: &State, expr: &Expr) {
        let (values, rules) = (self.values, &self.program.rules);
        let range = |inner: &Expr| values.range(state, inner);
        match &expr.kind {
            ExprKind::Builtin(Builtin::Int, list)
                if list
                    .iter()
                    .any(|it| range(it).low < 0.0 && !range(it).whole)
                    && !self.whole_tests.contains(&expr.span) =>
            {
                let message = "INT rounds down, and this may be negative: INT(-2.5) is -3".into();
                self.note(
                    "int-floors",
                    expr.span,
                    message,
                    "write floor(x); Python's int(x) and a cast give -2",
                );
            }
            ExprKind::Builtin(Builtin::Rnd, list)
                if rules.running.rnd_zero_repeats
                    && list.iter().any(|it| range(it) == Range::only(0.0)) =>
            {
                let message =
                    "RND(0) gives the last random number again, and draws no new one".into();
                self.note(
                    "rnd-zero",
                    expr.span,
                    message,
                    "keep the last number in a variable, and use that here",
                );
            }
            ExprKind::Binary(Operator::And | Operator::Or, left, right) => {
                let help = "put the right side in a variable before the test, or write & or |, as `and`, `or`, && and || may skip it";
                if self.draws(right) {
                    self.note(
                        "both-sides",
                        right.span,
                        "BASIC always evaluates this side, so it always draws a random number"
                            .into(),
                        help,
                    );
                } else if let Some(part) = self.unguarded(state, left, right) {
                    let message = format!(
                        "BASIC always evaluates this side, so the left does not keep `{}` from failing",
                        self.quote(part)
                    );
                    self.note("both-sides", right.span, message, "`and`, `or`, && and || skip it, so a port goes on where the listing stops; see that it should");
                }
            }
            ExprKind::Binary(
                Operator::Add
                | Operator::Subtract
                | Operator::Multiply
                | Operator::Divide
                | Operator::Power,
                left,
                right,
            ) => {
                [left, right].into_iter().for_each(|side| self.number(side));
            }
            ExprKind::Compare(_, left, right) if left.is_literal() || right.is_literal() => {
                let is_zero = |side: &Expr| side.constant() == Some(0.0);
                [left, right]
                    .into_iter()
                    .filter(|_| !is_zero(left) && !is_zero(right))
                    .for_each(|side| self.number(side));
            }
            // `N=INT(N)` comes out the same whichever way INT rounds.
            ExprKind::Compare(Relation::Equal | Relation::NotEqual, a, b) => {
                for (rounded, plain) in [(a, b), (b, a)] {
                    if matches!(&rounded.kind, ExprKind::Builtin(_, list) if list.iter().any(|it| self.quote(it.span) == self.quote(plain.span)))
                    {
                        self.whole_tests.insert(rounded.span);
                    }
                }
            }
            ExprKind::Negate(inner) => self.number(inner),
            ExprKind::Element(_, list) | ExprKind::Builtin(_, list) => {
                list.iter().for_each(|it| self.number(it))
            }
            _ => {
                if let Some((body, inner)) = values.inside(state, expr) {
                    body.walk(&mut |part| self.expression(&inner, part));
                }
            }
        }
    }

    fn draws(&self, expr: &Expr) -> bool {
        let repeats = |list: &[Expr]| {
            self.program.rules.running.rnd_zero_repeats
                && list
                    .iter()
                    .any(|it| it.unconverted().constant() == Some(0.0))
        };
        let is_draw = |part: &Expr| matches!(&part.kind, ExprKind::Builtin(Builtin::Rnd, list) if !repeats(list));
        expr.contains(|part| match part.kind {
            ExprKind::Call(id, _) => self
                .program
                .routine(id)
                .value
                .as_ref()
                .is_some_and(|body| body.contains(is_draw)),
            _ => is_draw(part),
        })
    }

    /// A part of `right` that may fail for some value of a variable that `left` seems to guard.
    fn unguarded(&self, state: &State, left: &Expr, right: &Expr) -> Option<Span> {
        let mut tested = HashSet::new();
        left.walk(&mut |part| {
            if let ExprKind::Compare(_, a, b) = &part.kind {
                // `A(I)=0` says nothing of I.
                for side in [a, b]
                    .into_iter()
                    .filter(|side| !side.contains(|it| matches!(it.kind, ExprKind::Element(..))))
                {
                    side.walk(&mut |it| tested.extend(variable(it)));
                }
            }
        });
        let is_tested = |operand: &Expr| {
            operand.contains(|it| variable(it).is_some_and(|it| tested.contains(&it)))
        };
        let is_bad = |operand: &Expr, test: &dyn Fn(Range) -> bool| {
            is_tested(operand) && test(self.values.range(state, operand))
        };
        let mut found = None;
        right.walk(&mut |part| {
            let may_fail = match &part.kind {
                ExprKind::Binary(
                    Operator::Divide
                    | Operator::IntegerDivide
                    | Operator::Mod
                    | Operator::Remainder,
                    _,
                    by,
                ) => is_bad(by, &Range::has_zero),
                ExprKind::Builtin(Builtin::Sqr, list) => is_bad(&list[0], &|range| range.low < 0.0),
                ExprKind::Builtin(Builtin::Log, list) => {
                    is_bad(&list[0], &|range| range.low <= 0.0)
                }
                ExprKind::Builtin(Builtin::Asc, list) => is_tested(&list[0]),
                ExprKind::Builtin(Builtin::Mid, list) => is_bad(&list[1], &|range| range.low < 1.0),
                ExprKind::Element(array, list) => (0..list.len()).any(|at| {
                    is_bad(&list[at], &|range| {
                        !range.is_within(0.0, self.bound(*array, at))
                    })
                }),
                _ => false,
            };
            found = found.or(may_fail.then_some(part.span));
        });
        found
    }

    /// The highest subscript that an array is sure to have.
    fn bound(&self, array: SymbolId, dimension: usize) -> f64 {
        let declared = self
            .program
            .declarations
            .iter()
            .map(|it| (it.statement, &it.kind));
        let mut all = declared.chain(
            self.program
                .statements
                .iter()
                .map(|it| &it.kind)
                .enumerate(),
        );
        let bound = all.find_map(|(at, kind)| {
            let Kind::Dim(arrays) = kind else { return None };
            let bound = arrays
                .iter()
                .find(|it| it.place.symbol == array)?
                .place
                .subscripts
                .get(dimension)?;
            Some(self.values.range(self.values.before(at)?, bound).low)
        });
        bound.unwrap_or(10.0)
    }

    /// A value that is used as a number.
    pub fn number(&mut self, expr: &Expr) {
        let (expr, truth) = (expr.unconverted(), self.program.rules.resolving.truth);
        if expr.is_truth() || variable(expr).is_some_and(|it| self.flags.contains(&it)) {
            let message = format!(
                "`{}` is a truth that is used as a number: true is {truth}, and false is 0",
                self.quote(expr.span)
            );
            self.note(
                "truth-as-number",
                expr.span,
                message,
                &format!("write `{truth} if test else 0`, or `test ? {truth} : 0`"),
            );
        }
    }

    /// A value that is used as a truth, perhaps by an operator that works on bits.
    pub fn condition(&mut self, state: &State, expr: &Expr, is_bitwise: bool) {
        let (expr, rules) = (expr.unconverted(), &self.program.rules);
        let on_bits = rules.running.logic_bits.is_some();
        let (range, truth) = (self.values.range(state, expr), rules.resolving.truth);
        let is_flag = |truth: f64| range.whole && range.is_within(truth.min(0.0), truth.max(0.0));
        match &expr.kind {
            ExprKind::Not(inner) => self.condition(state, inner, on_bits),
            ExprKind::Binary(
                operator @ (Operator::And | Operator::Or | Operator::AndAlso | Operator::OrElse),
                left,
                right,
            ) => {
                let on_bits = on_bits && matches!(operator, Operator::And | Operator::Or);
                [left, right]
                    .into_iter()
                    .for_each(|side| self.condition(state, side, on_bits));
            }
            _ if is_flag(truth) || !is_bitwise && is_flag(1.0) || expr.is_literal() => {}
            _ if is_bitwise => {
                let message = format!(
                    "`{}` is a number, and AND, OR and NOT work on its bits: NOT 1 is -2, which is true",
                    self.quote(expr.span)
                );
                self.note(
                    "number-as-truth",
                    expr.span,
                    message,
                    "write &, | or ~ on integers, and compare the result with 0",
                );
            }
            _ => {
                let message = format!(
                    "`{}` is a number that is used as a truth: all but 0 is true",
                    self.quote(expr.span)
                );
                self.note(
                    "number-as-truth",
                    expr.span,
                    message,
                    "compare it with 0: `x != 0`",
                );
            }
        }
    }
}
