//! The range of each variable before each statement, by abstract interpretation.
//!
//! The program is run on intervals until nothing changes. A test narrows them: after
//! `IF N<1 THEN 10`, N is at least 1. A bound that keeps growing round a loop is widened, so that
//! the runs come to an end. An array has one range for all its elements.

use std::ops::Index;

use language::dialects::builtin::Builtin;
use language::resolve::Program;
use language::resolve::program::{
    Assignment, Expr, ExprKind, For, Kind, Operator, Scope, SymbolId, Type,
};

use super::liveness::Uses;
use crate::flow::callees;
use crate::range::{Range, Relation};

/// Past these, nothing is known of any variable.
const MOST_CELLS: usize = 2_000_000;
const MOST_ROUNDS: usize = 60;

/// A range for each symbol.
#[derive(Clone, PartialEq)]
pub struct State(Vec<Range>);

impl Index<SymbolId> for State {
    type Output = Range;

    fn index(&self, symbol: SymbolId) -> &Range {
        &self.0[usize::from(symbol.0)]
    }
}

impl State {
    fn set(&mut self, symbol: SymbolId, range: Range) {
        self.0[usize::from(symbol.0)] = range;
    }

    fn join(&self, other: &Self, join: impl Fn(Range, Range) -> Range) -> Self {
        let both = self.0.iter().zip(&other.0);
        Self(both.map(|(&a, &b)| join(a, b)).collect())
    }
}

pub struct Values<'a> {
    program: &'a Program,
    uses: &'a Uses<'a>,
    /// `None` where no run gets to.
    states: Vec<Option<State>>,
    /// At the start of a run, and where only the constants are known.
    first: State,
    pub unknown: State,
}

impl<'a> Values<'a> {
    pub fn new(uses: &'a Uses<'a>) -> Self {
        let (program, symbols) = (uses.program, &uses.program.symbols);
        let zeros = symbols
            .iter()
            .map(|it| [Range::only(0.0), Range::ANY][usize::from(it.is_common)]);
        let mut this = Self {
            program,
            uses,
            states: Vec::new(),
            first: State(zeros.collect()),
            unknown: State(vec![Range::ANY; symbols.len()]),
        };
        let declared = program.declarations.iter().map(|it| &it.kind);
        for step in declared.flat_map(Kind::assignments) {
            let value = this.range(&this.first, &step.value);
            this.first.set(step.place.symbol, value);
            this.unknown.set(step.place.symbol, value);
        }
        if program.statements.len() * symbols.len() > MOST_CELLS || !this.settle() {
            this.states.clear();
        }
        this
    }

    /// Says whether the states stopped changing.
    fn settle(&mut self) -> bool {
        let (program, count) = (self.program, self.program.statements.len());
        // What a SUB or a FUNCTION does is not followed.
        let mut shared = self.uses.set_where(|at| program.routine_at(at).is_some());
        shared.retain(|&symbol| program.symbol(symbol).scope == Scope::Global);
        self.states = vec![None; count + 1];
        self.states[0] = Some(self.first.clone());
        for &id in &program.bodies {
            self.states[program.routine(id).statements.start + 1] = Some(self.unknown.clone());
        }
        (0..MOST_ROUNDS).any(|round| {
            let mut has_changed = false;
            for at in 0..count {
                for (to, state) in self.step(at, &shared).unwrap_or_default() {
                    let widens = round > 2 && (to <= at || program.statements[at].kind.is_gosub());
                    let join = |old: Range, new| match widens {
                        true => old.join(new).widened(old, f64::INFINITY),
                        false => old.join(new),
                    };
                    let new = Some(self.before(to).unwrap_or(&state).join(&state, join));
                    has_changed |= new != self.states[to];
                    self.states[to] = new;
                }
            }
            !has_changed
        })
    }

    pub fn before(&self, statement: usize) -> Option<&State> {
        let state = self.states.get(statement);
        state.map_or(Some(&self.unknown), Option::as_ref)
    }

    /// The state once a statement has made its calls and its assignments.
    fn assigned(&self, mut state: State, kind: &Kind, shared: &[SymbolId]) -> State {
        let mut calls = matches!(kind, Kind::Call(..));
        kind.walk(&mut |expr| match &expr.kind {
            ExprKind::Call(id, _) => calls |= self.program.routine(*id).value.is_none(),
            ExprKind::Array(symbol) => state.set(*symbol, Range::ANY),
            ExprKind::Reference(place) => state.set(place.symbol, Range::ANY),
            _ => {}
        });
        for &symbol in shared.iter().filter(|_| calls) {
            state.set(symbol, Range::ANY);
        }
        for Assignment { place, value, .. } in kind.assignments() {
            let mut range = self.range(&state, value);
            if let Kind::Read(_) = kind {
                let data = self.program.data.iter().map(|it| it.item.text.trim());
                let numbers = data.filter_map(|text| text.parse().ok()).map(Range::only);
                range = numbers.reduce(Range::join).unwrap_or(Range::ANY);
            }
            if !place.subscripts.is_empty() {
                range = range.join(state[place.symbol]);
            }
            state.set(place.symbol, range);
        }
        state
    }

    /// Each statement that can follow this one, and the state there.
    fn step(&self, at: usize, shared: &[SymbolId]) -> Option<Vec<(usize, State)>> {
        let (kind, next) = (
            &self.program.statements[at].kind,
            self.uses.flow.successors(at),
        );
        let mut state = self.assigned(self.before(at)?.clone(), kind, shared);
        let onward = |state: &State| Vec::from_iter(next.iter().map(|&to| (to, state.clone())));
        Some(match kind {
            Kind::If {
                condition,
                otherwise,
            } => {
                let way = |to, holds| Some((to, self.given(state.clone(), condition, holds)?));
                way(at + 1, true)
                    .into_iter()
                    .chain(way(*otherwise, false))
                    .collect()
            }
            Kind::For(header) => {
                let [from, to, step] = self.bounds(&state, header);
                let low = if step.low < 0.0 { to.low } else { from.low };
                let high = if step.high > 0.0 { to.high } else { from.high };
                let all = from.join(Range { low, high, ..step });
                state.set(header.counter.symbol, all.intersect(all.low, all.high));
                onward(&state)
            }
            // FOR has given the counter all its values, so only the way out changes it.
            Kind::Next { .. } => {
                let mut all = onward(&state);
                for (opener, header) in self.uses.openers(at) {
                    if let Some(before) = self.before(opener)
                        && let Some((_, after)) = all.iter_mut().find(|(to, _)| *to == at + 1)
                    {
                        let (counter, step) =
                            (header.counter.symbol, self.bounds(before, header)[2]);
                        after.set(counter, state[counter].combine(step, |a, b| a + b));
                    }
                }
                all
            }
            // After a GOSUB, only what the subroutine sets is as it was at a RETURN.
            _ if kind.is_gosub() => {
                let mut all = onward(&state);
                all.retain(|_| matches!(kind, Kind::On { .. }));
                for entry in callees(self.program, at) {
                    let (returns, sets) = self.uses.bodies.get(&entry)?;
                    all.push((entry, state.clone()));
                    for end in returns.iter().filter_map(|&at| self.before(at)) {
                        let mut after = state.clone();
                        sets.iter().for_each(|&it| after.set(it, end[it]));
                        all.push((at + 1, after));
                    }
                }
                all
            }
            Kind::Clear => onward(&self.first),
            Kind::Run(target) => vec![(
                target.map_or(Some(0), |it| it.statement)?,
                self.first.clone(),
            )],
            Kind::OnError(_) | Kind::Fault(_) => onward(&self.unknown),
            _ => onward(&state),
        })
    }

    /// The start, the limit and the step of a FOR.
    pub fn bounds(&self, state: &State, header: &For) -> [Range; 3] {
        [Some(&header.from), Some(&header.to), header.step.as_ref()]
            .map(|it| it.map_or(Range::only(1.0), |it| self.range(state, it)))
    }

    /// The state where a condition holds, or where it does not. `None` if that cannot be.
    fn given(&self, mut state: State, condition: &Expr, holds: bool) -> Option<State> {
        let condition = condition.unconverted();
        match &condition.kind {
            ExprKind::Not(inner) if inner.unconverted().is_truth() => {
                self.given(state, inner, !holds)
            }
            ExprKind::Binary(operator, left, right) if condition.is_truth() => {
                let both = self.given(state.clone(), left, holds);
                if matches!(operator, Operator::And | Operator::AndAlso) == holds {
                    return self.given(both?, right, holds);
                }
                let either = both.into_iter().chain(self.given(state, right, holds));
                either.reduce(|a, b| a.join(&b, Range::join))
            }
            ExprKind::Compare(relation, left, right) if !left.is_text() => {
                use language::resolve::program::Relation as Written;
                let relation = match relation {
                    Written::Less => Relation::Less,
                    Written::LessOrEqual => Relation::LessOrEqual,
                    Written::Equal => Relation::Equal,
                    Written::NotEqual => Relation::NotEqual,
                    Written::GreaterOrEqual => Relation::GreaterOrEqual,
                    Written::Greater => Relation::Greater,
                    Written::Always => return Some(state),
                };
                let relation = if holds { relation } else { relation.opposite() };
                for (side, relation, other) in
                    [(left, relation, right), (right, relation.mirrored(), left)]
                {
                    if let ExprKind::Variable(symbol) = side.unconverted().kind {
                        let narrowed = state[symbol].given(relation, self.range(&state, other));
                        state.set(symbol, Some(narrowed).filter(|range| !range.is_empty())?);
                    }
                }
                Some(state)
            }
            _ => Some(state),
        }
    }

    /// The body of a DEF of one line that `call` calls, and the state in it.
    pub fn inside(&self, state: &State, call: &Expr) -> Option<(&'a Expr, State)> {
        let ExprKind::Call(id, arguments) = &call.kind else {
            return None;
        };
        let routine = self.program.routine(*id);
        // One that calls another might call itself.
        let is_plain = |body: &&Expr| !routine.has_namesakes && !body.has_call();
        let body = routine.value.as_ref().filter(is_plain)?;
        let mut inner = state.clone();
        for (&parameter, argument) in routine.parameters.iter().zip(arguments) {
            inner.set(parameter, self.range(state, argument));
        }
        Some((body, inner))
    }

    pub fn range(&self, state: &State, expr: &Expr) -> Range {
        let of = |inner: &Expr| self.range(state, inner);
        let truths = Range::only(0.0).join(Range::only(self.program.rules.resolving.truth));
        let rolls_dice = self.program.rules.running.rnd_rolls_dice;
        let counts = Range::INTEGERS.intersect(0.0, f64::INFINITY);
        match &expr.kind {
            ExprKind::Number(number) => Range::only(*number),
            ExprKind::Variable(symbol) | ExprKind::Element(symbol, _) => state[*symbol],
            ExprKind::Convert(inner) if expr.ty == Type::Integer => {
                let inner = of(inner);
                inner.rounded(f64::floor).join(inner.rounded(f64::ceil))
            }
            ExprKind::Convert(inner) | ExprKind::Copy(inner) => of(inner),
            ExprKind::Negate(inner) => of(inner).map(|number| -number),
            _ if expr.is_truth() => truths,
            ExprKind::Binary(operator, left, right) => {
                let (a, b) = (of(left), of(right));
                let is_square = self.program.text(left.span) == self.program.text(right.span);
                match operator {
                    Operator::Add => a.combine(b, |a, b| a + b),
                    Operator::Subtract => a.combine(b, |a, b| a - b),
                    Operator::Multiply if is_square => a.abs().combine(b.abs(), |a, b| a * b),
                    Operator::Multiply => a.combine(b, |a, b| a * b),
                    Operator::Divide if !b.has_zero() => a.combine(b, |a, b| a / b).fractional(),
                    Operator::Divide if a.low >= 0.0 && b.low >= 0.0 => counts.fractional(),
                    Operator::Power if a.low >= 0.0 || b == Range::only(2.0) => Range {
                        whole: a.whole && b.whole && b.low >= 0.0,
                        ..counts
                    },
                    Operator::Min | Operator::Max => a.join(b),
                    Operator::Divide | Operator::Power => Range::ANY,
                    _ if a.join(b).fits(1.0) && a.join(b).join(truths) == truths => truths,
                    _ if a.low >= 0.0 && b.low >= 0.0 => counts,
                    _ => Range::INTEGERS,
                }
            }
            ExprKind::Not(inner) if of(inner).join(truths) == truths => truths,
            ExprKind::Builtin(builtin, arguments) => match (builtin, &arguments[..]) {
                (Builtin::Int, [inner]) => of(inner).rounded(f64::floor),
                (Builtin::Fix, [inner]) => of(inner).rounded(f64::trunc),
                (Builtin::Abs, [inner]) => of(inner).abs(),
                (Builtin::Sgn, [inner]) => of(inner)
                    .rounded(|number| f64::from(i8::from(number > 0.0) - i8::from(number < 0.0))),
                (Builtin::Rnd, [sides]) if rolls_dice && of(sides).low >= 1.0 => {
                    counts.intersect(1.0, of(sides).high)
                }
                (Builtin::Rnd, [sides]) if rolls_dice && of(sides).high >= 1.0 => {
                    counts.fractional()
                }
                (Builtin::Rnd, _) => Range::of_reals(0.0, f64::from(1f32.next_down())),
                (Builtin::Sin | Builtin::Cos, _) => Range::of_reals(-1.0, 1.0),
                (Builtin::Sqr | Builtin::Exp, _) => counts.fractional(),
                (Builtin::Len | Builtin::Asc | Builtin::Instr | Builtin::Pos, _) => counts,
                _ => Range::ANY,
            },
            _ => self
                .inside(state, expr)
                .map_or(Range::ANY, |(body, inner)| self.range(&inner, body)),
        }
    }
}
