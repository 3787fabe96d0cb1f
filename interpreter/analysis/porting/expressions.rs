//! The traps in expressions.

use std::collections::HashSet;

use language::dialects::builtin::Builtin;
use language::resolve::program::Operator::*;
use language::resolve::program::{Expr, ExprKind, Kind, Relation, SymbolId};
use language::source::Span;

use super::values::State;
use super::{Trap, Traps, reaches, variable};
use crate::range::Range;

const INT_FLOORS: Trap = (
    "int-floors",
    "write floor(x); Python's int(x) and a cast give -2",
);
const RND_ZERO: Trap = (
    "rnd-zero",
    "keep the last number in a variable, and use that here",
);
const DRAWS: Trap = (
    "both-sides",
    "put the right side in a variable before the test, or write & or |, as `and`, `or`, && and || may skip it",
);
const MAY_FAIL: Trap = (
    "both-sides",
    "`and`, `or`, && and || skip it, so a port goes on where the listing stops; see that it should",
);
const BITS: Trap = (
    "number-as-truth",
    "write &, | or ~ on integers, and compare the result with 0",
);
const NONZERO: Trap = ("number-as-truth", "compare it with 0: `x != 0`");

impl Traps<'_> {
    pub fn expression(&mut self, state: &State, expr: &Expr) {
        let (values, repeats) = (self.values, self.program.rules.running.rnd_zero_repeats);
        let any = |list: &[Expr], test: fn(Range) -> bool| {
            list.iter().any(|it| test(values.range(state, it)))
        };
        let is_zero = |side: &Expr| side.unconverted().constant() == Some(0.0);
        match &expr.kind {
            ExprKind::Builtin(Builtin::Int, list) if any(list, |it| it.low < 0.0 && !it.whole) => {
                let message = "INT rounds down, and this may be negative: INT(-2.5) is -3";
                if !self.harmless.contains(&expr.span) {
                    self.note(INT_FLOORS, expr.span, message);
                }
            }
            ExprKind::Builtin(Builtin::Rnd, list)
                if repeats && any(list, |it| it == Range::only(0.0)) =>
            {
                let message = "RND(0) gives the last random number again, and draws no new one";
                self.note(RND_ZERO, expr.span, message);
            }
            ExprKind::Binary(And | Or, left, right) => {
                let is_draw = |it: &Expr| matches!(&it.kind, ExprKind::Builtin(Builtin::Rnd, list) if !repeats || !list.iter().any(is_zero));
                let always = "BASIC always evaluates this side, so";
                if reaches(self.program, right, &is_draw) {
                    let message = format!("{always} it always draws a random number");
                    self.note(DRAWS, right.span, &message);
                } else if let Some(part) = self.unguarded(state, left, right) {
                    let part = self.quote(part);
                    let message = format!("{always} the left does not keep `{part}` from failing");
                    self.note(MAY_FAIL, right.span, &message);
                }
            }
            ExprKind::Binary(Add | Subtract | Multiply | Divide | Power, a, b) => {
                self.numbers([&**a, b])
            }
            ExprKind::Compare(_, a, b) if is_zero(a) || is_zero(b) => {}
            ExprKind::Compare(_, a, b) if a.is_literal() || b.is_literal() => {
                self.numbers([&**a, b])
            }
            // `N=INT(N)` comes out the same whichever way INT rounds.
            ExprKind::Compare(Relation::Equal | Relation::NotEqual, a, b) => {
                for (rounded, plain) in [(a, b), (b, a)] {
                    if let ExprKind::Builtin(Builtin::Int, list) = &rounded.kind
                        && self.quote(list[0].span) == self.quote(plain.span)
                    {
                        self.harmless.insert(rounded.span);
                    }
                }
            }
            ExprKind::Negate(inner) => self.numbers([&**inner]),
            ExprKind::Element(_, list) | ExprKind::Builtin(_, list) => self.numbers(list),
            _ => {
                if let Some((body, inner)) = values.inside(state, expr) {
                    body.walk(&mut |part| self.expression(&inner, part));
                }
            }
        }
    }

    /// A part of `right` that may fail for some value of a variable that `left` seems to guard.
    fn unguarded(&self, state: &State, left: &Expr, right: &Expr) -> Option<Span> {
        let (mut tested, mut found) = (HashSet::new(), None);
        // `A(I)=0` says nothing of I.
        let is_element = |it: &Expr| matches!(it.kind, ExprKind::Element(..));
        left.walk(&mut |part| {
            if let ExprKind::Compare(_, a, b) = &part.kind {
                for side in [a, b].iter().filter(|side| !side.contains(is_element)) {
                    side.walk(&mut |it| tested.extend(variable(it)));
                }
            }
        });
        let is_tested = |it: &Expr| variable(it).is_some_and(|it| tested.contains(&it));
        let range = |it: &Expr| it.contains(is_tested).then(|| self.values.range(state, it));
        let is_outside = |it, low, high| range(it).is_some_and(|it| !it.is_within(low, high));
        right.walk(&mut |part| {
            let may_fail = match &part.kind {
                ExprKind::Binary(Divide | IntegerDivide | Mod | Remainder, _, by) => {
                    range(by).is_some_and(Range::has_zero)
                }
                ExprKind::Builtin(builtin, list) => match builtin {
                    Builtin::Sqr => is_outside(&list[0], 0.0, f64::INFINITY),
                    Builtin::Log => is_outside(&list[0], 0f64.next_up(), f64::INFINITY),
                    Builtin::Mid => is_outside(&list[1], 1.0, f64::INFINITY),
                    _ => *builtin == Builtin::Asc && list[0].contains(is_tested),
                },
                ExprKind::Element(array, list) => {
                    (0..list.len()).any(|at| is_outside(&list[at], 0.0, self.bound(*array, at)))
                }
                _ => false,
            };
            found = found.or(may_fail.then_some(part.span));
        });
        found
    }

    /// The highest subscript that an array is sure to have.
    fn bound(&self, array: SymbolId, dimension: usize) -> f64 {
        let (program, values) = (self.program, self.values);
        let declared = program
            .declarations
            .iter()
            .map(|it| (it.statement, &it.kind));
        let mut all = declared.chain(program.statements.iter().map(|it| &it.kind).enumerate());
        let bound = all.find_map(|(at, kind)| {
            let Kind::Dim(arrays) = kind else { return None };
            let dim = arrays.iter().find(|it| it.place.symbol == array)?;
            Some(values.range(values.before(at)?, dim.place.subscripts.get(dimension)?))
        });
        bound.map_or(10.0, |bound| bound.low)
    }

    /// Values that are used as numbers.
    pub fn numbers<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) {
        for expr in all.into_iter().map(Expr::unconverted) {
            if expr.is_truth() || variable(expr).is_some_and(|it| self.flags.contains(&it)) {
                let (text, truth) = (self.quote(expr.span), self.program.rules.resolving.truth);
                let message = format!(
                    "`{text}` is a truth that is used as a number: true is {truth}, and false is 0"
                );
                let help = format!("write `{truth} if test else 0`, or `test ? {truth} : 0`");
                self.note(("truth-as-number", &help), expr.span, &message);
            }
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
            ExprKind::Binary(operator @ (And | Or | AndAlso | OrElse), left, right) => {
                for side in [left, right] {
                    self.condition(state, side, on_bits && matches!(operator, And | Or));
                }
            }
            _ if is_flag(truth) || !is_bitwise && is_flag(1.0) || expr.is_literal() => {}
            _ => {
                let (trap, rest) = match is_bitwise {
                    true => (
                        BITS,
                        ", and AND, OR and NOT work on its bits: NOT 1 is -2, which is true",
                    ),
                    false => (NONZERO, " that is used as a truth: all but 0 is true"),
                };
                let message = format!("`{}` is a number{rest}", self.quote(expr.span));
                self.note(trap, expr.span, &message);
            }
        }
    }
}
