//! The range of each variable before each statement, by abstract interpretation.
//!
//! The program is run on intervals until nothing changes. A test narrows them: after
//! `IF N<1 THEN 10`, N is at least 1. A bound that keeps growing round a loop is widened, so that
//! the runs come to an end. An array has one range for all its elements.

use language::dialects::builtin::Builtin;
use language::resolve::Program;
use language::resolve::program::{Expr, ExprKind, Kind, Operator, Scope, SymbolId, Type};

use super::subroutines::Body;
use crate::flow::{Flow, callees};
use crate::range::{Range, Relation};
use crate::usage::{Access, Usage, Use};

/// Past these, nothing is known of any variable.
const MOST_CELLS: usize = 2_000_000;
const MOST_ROUNDS: usize = 60;

/// A range for each symbol.
#[derive(Clone, PartialEq)]
pub struct State(Vec<Range>);

pub struct Values<'a> {
    program: &'a Program,
    /// `None` where no run gets to.
    states: Vec<Option<State>>,
    pub unknown: State,
}

impl State {
    pub fn get(&self, symbol: SymbolId) -> Range {
        self.0[usize::from(symbol.0)]
    }

    fn set(&mut self, symbol: SymbolId, range: Range) {
        self.0[usize::from(symbol.0)] = range;
    }

    fn join(&self, other: &Self, join: impl Fn(Range, Range) -> Range) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(&a, &b)| join(a, b))
                .collect(),
        )
    }
}

impl<'a> Values<'a> {
    pub fn new(program: &'a Program, flow: &Flow, usage: &Usage, bodies: &[Body]) -> Self {
        let (count, symbols) = (program.statements.len(), &program.symbols);
        let mut this = Self {
            program,
            states: Vec::new(),
            unknown: State(vec![Range::ANY; symbols.len()]),
        };
        let zeros = symbols.iter().map(|symbol| {
            if symbol.is_common {
                Range::ANY
            } else {
                Range::only(0.0)
            }
        });
        let mut first = State(zeros.collect());
        for step in program
            .declarations
            .iter()
            .flat_map(|it| it.kind.assignments())
        {
            let value = this.range(&first, &step.value);
            first.set(step.place.symbol, value);
            this.unknown.set(step.place.symbol, value);
        }
        if count * symbols.len() > MOST_CELLS {
            return this;
        }
        // What a SUB or a FUNCTION does is not followed.
        let is_shared = |(&symbol, uses): (&SymbolId, &Vec<Use>)| {
            let is_set = uses
                .iter()
                .any(|it| it.access == Access::Set && program.routine_at(it.statement).is_some());
            (is_set && program.symbol(symbol).scope == Scope::Global).then_some(symbol)
        };
        let shared: Vec<SymbolId> = usage.iter().filter_map(is_shared).collect();
        this.states = vec![None; count + 1];
        this.states[0] = Some(first.clone());
        for &id in &program.bodies {
            this.states[program.routine(id).statements.start + 1] = Some(this.unknown.clone());
        }
        for round in 0..MOST_ROUNDS {
            let mut has_changed = false;
            for at in 0..count {
                for (to, state) in this.step(at, flow, bodies, &shared, &first) {
                    let widens = round > 2 && (to <= at || program.statements[at].kind.is_gosub());
                    let join = |old: Range, new| {
                        if widens {
                            old.join(new).widened(old, f64::INFINITY)
                        } else {
                            old.join(new)
                        }
                    };
                    let new = Some(
                        this.states[to]
                            .as_ref()
                            .map_or(state.clone(), |old| old.join(&state, join)),
                    );
                    has_changed |= new != this.states[to];
                    this.states[to] = new;
                }
            }
            if !has_changed {
                return this;
            }
        }
        this.states.clear();
        this
    }

    pub fn before(&self, statement: usize) -> Option<&State> {
        self.states
            .get(statement)
            .map_or(Some(&self.unknown), Option::as_ref)
    }

    /// Each statement that can follow this one, and the state there.
    fn step(
        &self,
        at: usize,
        flow: &Flow,
        bodies: &[Body],
        shared: &[SymbolId],
        first: &State,
    ) -> Vec<(usize, State)> {
        let (program, Some(mut state)) = (self.program, self.before(at).cloned()) else {
            return Vec::new();
        };
        let kind = &program.statements[at].kind;
        let mut calls = matches!(kind, Kind::Call(..));
        kind.walk(&mut |expr| match &expr.kind {
            ExprKind::Call(id, _) => calls |= program.routine(*id).value.is_none(),
            ExprKind::Array(symbol) => state.set(*symbol, Range::ANY),
            ExprKind::Reference(place) => state.set(place.symbol, Range::ANY),
            _ => {}
        });
        shared
            .iter()
            .filter(|_| calls)
            .for_each(|&symbol| state.set(symbol, Range::ANY));
        for step in kind.assignments() {
            let (symbol, mut value) = (step.place.symbol, self.range(&state, &step.value));
            if matches!(kind, Kind::Read(_)) {
                let numbers = program
                    .data
                    .iter()
                    .filter_map(|datum| datum.item.text.trim().parse().ok());
                value = numbers
                    .map(Range::only)
                    .reduce(Range::join)
                    .unwrap_or(Range::ANY);
            }
            state.set(
                symbol,
                if step.place.subscripts.is_empty() {
                    value
                } else {
                    value.join(state.get(symbol))
                },
            );
        }

        let onward = |state: &State| {
            Vec::from_iter(flow.successors(at).iter().map(|&to| (to, state.clone())))
        };
        match kind {
            Kind::If {
                condition,
                otherwise,
            } => {
                let ways = [(at + 1, true), (*otherwise, false)].into_iter();
                ways.filter_map(|(to, holds)| {
                    Some((to, self.given(state.clone(), condition, holds)?))
                })
                .collect()
            }
            Kind::For(header) => {
                let [from, to, step] = self.bounds(&state, at);
                let (low, high) = (
                    if step.low < 0.0 { to.low } else { from.low },
                    if step.high > 0.0 { to.high } else { from.high },
                );
                let inside = from.join(Range {
                    low,
                    high,
                    whole: step.whole,
                });
                state.set(
                    header.counter.symbol,
                    inside.intersect(inside.low, inside.high),
                );
                onward(&state)
            }
            Kind::Next { .. } => {
                // FOR has given the counter all its values, so only the way out changes it.
                let mut all = onward(&state);
                for &opener in flow.closing(at).map_or(&[][..], |closing| &closing.openers) {
                    if let (Kind::For(header), Some(before)) =
                        (&program.statements[opener].kind, self.before(opener))
                        && let Some((_, after)) = all.iter_mut().find(|(to, _)| *to == at + 1)
                    {
                        let (counter, step) =
                            (header.counter.symbol, self.bounds(before, opener)[2]);
                        after.set(counter, state.get(counter).combine(step, |a, b| a + b));
                    }
                }
                all
            }
            _ if kind.is_gosub() => {
                let mut all = if matches!(kind, Kind::On { .. }) {
                    onward(&state)
                } else {
                    Vec::new()
                };
                for entry in callees(program, at) {
                    all.push((entry, state.clone()));
                    let Ok(body) = bodies.binary_search_by_key(&entry, |body| body.entry) else {
                        continue;
                    };
                    for end in bodies[body]
                        .returns
                        .iter()
                        .filter_map(|&at| self.before(at))
                    {
                        let mut after = state.clone();
                        bodies[body]
                            .sets
                            .iter()
                            .for_each(|&symbol| after.set(symbol, end.get(symbol)));
                        all.push((at + 1, after));
                    }
                }
                all
            }
            Kind::Clear => onward(first),
            Kind::Run(target) => Vec::from_iter(
                target
                    .map_or(Some(0), |it| it.statement)
                    .map(|to| (to, first.clone())),
            ),
            Kind::OnError(_) | Kind::Fault(_) => onward(&self.unknown),
            _ => onward(&state),
        }
    }

    /// The start, the limit and the step of a FOR.
    pub fn bounds(&self, state: &State, at: usize) -> [Range; 3] {
        let Kind::For(header) = &self.program.statements[at].kind else {
            return [Range::ANY; 3];
        };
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
                [both, self.given(state, right, holds)]
                    .into_iter()
                    .flatten()
                    .reduce(|a, b| a.join(&b, Range::join))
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
                        let narrowed = state.get(symbol).given(relation, self.range(&state, other));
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
        let body = routine
            .value
            .as_ref()
            .filter(|body| !routine.has_namesakes && !body.has_call())?;
        let mut inner = state.clone();
        for (&parameter, argument) in routine.parameters.iter().zip(arguments) {
            inner.set(parameter, self.range(state, argument));
        }
        Some((body, inner))
    }

    pub fn range(&self, state: &State, expr: &Expr) -> Range {
        let of = |inner: &Expr| self.range(state, inner);
        let truths = Range::only(0.0).join(Range::only(self.program.rules.resolving.truth));
        let counts = Range::INTEGERS.intersect(0.0, f64::INFINITY);
        match &expr.kind {
            ExprKind::Number(number) => Range::only(*number),
            ExprKind::Variable(symbol) | ExprKind::Element(symbol, _) => state.get(*symbol),
            ExprKind::Convert(inner) if expr.ty == Type::Integer => of(inner)
                .rounded(f64::floor)
                .join(of(inner).rounded(f64::ceil)),
            ExprKind::Convert(inner) | ExprKind::Copy(inner) => of(inner),
            ExprKind::Negate(inner) => of(inner).map(|number| -number),
            _ if expr.is_truth() => truths,
            ExprKind::Binary(operator, left, right) => {
                let (a, b) = (of(left), of(right));
                match operator {
                    Operator::Add => a.combine(b, |a, b| a + b),
                    Operator::Subtract => a.combine(b, |a, b| a - b),
                    Operator::Multiply
                        if self.program.text(left.span) == self.program.text(right.span) =>
                    {
                        a.abs().combine(b.abs(), |a, b| a * b)
                    }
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
                (Builtin::Rnd, [sides])
                    if self.program.rules.running.rnd_rolls_dice && of(sides).high >= 1.0 =>
                {
                    match of(sides).low >= 1.0 {
                        true => counts.intersect(1.0, of(sides).high),
                        false => counts.fractional(),
                    }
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
