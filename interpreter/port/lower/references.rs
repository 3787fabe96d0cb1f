//! Arguments, and BYREF.
//!
//! A number or a string is passed by value-result: `hurt hp, 3` becomes `hp = hurt(hp, 3)`. That
//! is the same as a reference unless the routine can reach the argument by another name too, and
//! then the call is refused. A record is passed as itself, so QBasic's copy of an element that is a
//! record is refused in the same case.

use std::collections::HashSet;

use language::resolve::program::{Expr, ExprKind, Kind, RoutineId, Scope, SymbolId};
use language::source::Span;

use super::lowerer::{Lowered, Lowerer};
use super::uses::{place_in, root};
use crate::code::{self, Op};
use crate::graph::reachable;
use crate::plan::callees;
use crate::value::{Type, Value, Var};

/// The place that an argument gives the routine, if it gives more than a value.
fn lent(argument: &Expr) -> Option<(SymbolId, &[Expr])> {
    let is_lent = matches!(argument.kind, ExprKind::Reference(_) | ExprKind::Array(_));
    place_in(argument).filter(|_| is_lent)
}

impl Lowerer<'_> {
    /// A routine's own result, and the BYREF parameters that it may set and so hands back.
    pub fn results(&self, id: RoutineId) -> Vec<SymbolId> {
        let own = self.basic.routine(id);
        let is_handed_back = |one: &SymbolId| {
            let symbol = self.basic.symbol(*one);
            symbol.by_reference && symbol.record.is_none() && self.uses.set.contains_key(one)
        };
        let back = own.parameters.iter().copied().filter(is_handed_back);
        own.result.into_iter().chain(back).collect()
    }

    /// The globals that a call can name.
    fn globals_of(&self, id: RoutineId) -> HashSet<SymbolId> {
        let (basic, mut found) = (self.basic, HashSet::new());
        let inside = reachable([basic.routine(id).statements.start + 1], |at| {
            let Some(kind) = self.kind(at) else {
                return Vec::new();
            };
            found.extend(kind.places().map(|place| place.symbol));
            [self.plan.flow.successors(at), &callees(basic, at)].concat()
        });
        basic.walk(|at, expr| {
            let is_inside = inside.contains(at) || matches!(self.kind(at), Some(Kind::Define(_)));
            found.extend(place_in(expr).filter(|_| is_inside).map(|place| place.0));
        });
        found.retain(|&symbol| basic.symbol(symbol).scope == Scope::Global);
        found
    }

    /// An array or a record that is a parameter may be any other of its kind.
    fn may_alias(&self, one: SymbolId, other: SymbolId) -> bool {
        let [a, b] = [one, other].map(|id| self.basic.symbol(id));
        let (field, other_field) = (self.path(one).pop(), self.path(other).pop());
        let is_given = [a, b].map(|it| matches!(it.scope, Scope::Parameter(_)));
        let are_alike =
            field == other_field && (field.is_some() || a.is_array && b.is_array && a.ty == b.ty);
        one == other || is_given.contains(&true) && are_alike
    }

    fn check_aliases(&mut self, id: RoutineId, arguments: &[Expr]) -> Lowered<()> {
        for (at, argument) in arguments.iter().enumerate() {
            let ExprKind::Reference(place) = &argument.kind else {
                continue;
            };
            let is_copied =
                self.rules.running.copies_elements && self.basic.symbol(place.symbol).is_array;
            let parameter = self.basic.symbol(self.basic.routine(id).parameters[at]);
            if !parameter.by_reference || parameter.record.is_some() && !is_copied {
                continue;
            }
            if !self.found.globals.contains_key(&id) {
                self.found.globals.insert(id, self.globals_of(id));
            }
            let differ =
                |(a, b): (&Expr, &Expr)| Some((a.constant()? - b.constant()?).abs() >= 1.0);
            let is_apart = |subscripts: &[Expr]| {
                subscripts
                    .iter()
                    .zip(&place.subscripts)
                    .any(|pair| differ(pair) == Some(true))
            };
            let others = arguments[..at].iter().chain(&arguments[at + 1..]);
            let mut names = Vec::from_iter(self.found.globals[&id].iter().copied());
            for (other, subscripts) in others.filter_map(lent) {
                names.extend((other != place.symbol || !is_apart(subscripts)).then_some(other));
            }
            if names.iter().any(|&name| self.may_alias(place.symbol, name)) {
                let what = "BYREF for what the routine may also reach by another name";
                return self.lacks(argument.span, what);
            }
        }
        Ok(())
    }

    /// One value for each parameter, where a record is one parameter.
    pub fn arguments(
        &mut self,
        id: RoutineId,
        written: &[Expr],
        span: Span,
    ) -> Lowered<Vec<Value>> {
        if self.basic.routine(id).result.is_some() && self.results(id).len() > 1 {
            return self.lacks(span, "FUNCTION that sets a BYREF parameter");
        }
        self.check_aliases(id, written)?;
        let (basic, mut values) = (self.basic, Vec::new());
        for (&parameter, argument) in basic.routine(id).parameters.iter().zip(written) {
            match (self.path(parameter).len(), place_in(argument)) {
                _ if root(basic, parameter) != parameter => {}
                (up @ 1.., Some((leaf, subscripts))) => {
                    values.push(self.access(leaf, subscripts, up, argument.span)?)
                }
                _ => values.push(self.value(argument)?),
            }
        }
        Ok(values)
    }

    pub fn call_statement(
        &mut self,
        id: RoutineId,
        written: &[Expr],
        span: Span,
    ) -> Lowered<Vec<Op>> {
        let (basic, back) = (self.basic, self.results(id));
        let (mut ops, mut after, mut places) = (Vec::new(), Vec::new(), Vec::new());
        let mut arguments = self.arguments(id, written, span)?;
        let is_calm = !arguments.iter().any(Value::acts);
        let lent = written.iter().filter_map(lent);
        let lent = Vec::from_iter(lent.map(|place| self.variable(root(basic, place.0))));
        let pairs = basic.routine(id).parameters.iter().zip(written);
        let pairs = pairs.filter(|pair| root(basic, *pair.0) == *pair.0);
        for ((parameter, expr), argument) in
            pairs.zip(&mut arguments).filter(|it| back.contains(it.0.0))
        {
            let ty = self.type_of(basic.symbol(*parameter).ty);
            let mut place = self.temporary("result", ty);
            if matches!(expr.kind, ExprKind::Reference(_)) {
                // The result must go to the element that was passed, so a subscript that the call
                // could change is kept.
                let can_change = |v: Var| {
                    lent.contains(&v) || self.program.variables[v].scope == code::Scope::Global
                };
                let is_unsteady = |part: &Value| {
                    part.acts()
                        || matches!(part, Value::Element(..))
                        || part.variable().is_some_and(can_change)
                };
                let mut element = &mut *argument;
                while matches!(element, Value::Element(field, _) if self.program.is_field(*field)) {
                    element = element.parts_mut().remove(0);
                }
                let mut subscripts = element.parts_mut();
                subscripts.retain(|subscript| subscript.contains(is_unsteady));
                if !is_calm && !subscripts.is_empty() && written.len() > 1 {
                    return self.lacks(expr.span, "BYREF for an element beside a call");
                }
                for subscript in subscripts {
                    let kept = self.temporary("index", Type::Int);
                    ops.push(Op::store(kept.clone(), std::mem::replace(subscript, kept)));
                }
                if self.job.backend.mixes_numbers {
                    place = argument.clone();
                } else {
                    after.push(Op::store(argument.clone(), place.clone()));
                }
            }
            places.push(place);
        }
        ops.push(Op::receive(places, self.call(id, arguments, span)?));
        Ok([ops, after].concat())
    }
}
