//! Arguments, and BYREF.
//!
//! A number or a string is passed by value-result: `hurt hp, 3` becomes `hp = hurt(hp, 3)`. That
//! is the same as a reference unless the routine can reach the argument by another name too, and
//! then the call is refused.

use std::collections::HashSet;

use language::resolve::program::{Expr, ExprKind, Kind, RoutineId, Scope, SymbolId};
use language::source::Span;

use super::lowerer::{Lowered, Lowerer};
use super::records::{place_in, root};
use crate::code::{Op, Storing};
use crate::graph::reachable;
use crate::plan::callees;
use crate::value::{Type, Value};

impl Lowerer<'_> {
    fn is_reference(&self, parameter: SymbolId) -> bool {
        let symbol = self.basic.symbol(parameter);
        symbol.by_reference && symbol.record.is_none()
    }

    /// The BYREF parameters that a routine may set, and so hands back.
    pub fn handed_back(&self, id: RoutineId) -> Vec<SymbolId> {
        let mut parameters = self.basic.routine(id).parameters.clone();
        parameters.retain(|&one| self.is_reference(one) && self.uses.set.contains_key(&one));
        parameters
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
        let is_given = [a, b]
            .iter()
            .any(|it| matches!(it.scope, Scope::Parameter(_)));
        let are_alike =
            field == other_field && (field.is_some() || a.is_array && b.is_array && a.ty == b.ty);
        one == other || is_given && are_alike
    }

    fn check_aliases(&mut self, id: RoutineId, arguments: &[Expr]) -> Lowered<()> {
        let is_lent =
            |expr: &&Expr| matches!(expr.kind, ExprKind::Reference(_) | ExprKind::Array(_));
        for (&parameter, argument) in self.basic.routine(id).parameters.iter().zip(arguments) {
            let (true, ExprKind::Reference(place)) = (self.is_reference(parameter), &argument.kind)
            else {
                continue;
            };
            if !self.globals.contains_key(&id) {
                self.globals.insert(id, self.globals_of(id));
            }
            let is_apart = |subscripts: &[Expr]| {
                let mut pairs = subscripts.iter().zip(&place.subscripts);
                pairs.any(|(a, b)| {
                    a.constant()
                        .zip(b.constant())
                        .is_some_and(|(a, b)| (a - b).abs() >= 1.0)
                })
            };
            let others = arguments
                .iter()
                .filter(|other| !std::ptr::eq(*other, argument));
            let others = others.filter(is_lent).filter_map(place_in);
            let others = others.filter(|other| other.0 != place.symbol || !is_apart(other.1));
            let mut names = others
                .map(|other| other.0)
                .chain(self.globals[&id].iter().copied());
            if names.any(|other| self.may_alias(place.symbol, other)) {
                return self.lacks(
                    argument.span,
                    "BYREF for what the routine may also reach by another name",
                );
            }
        }
        Ok(())
    }

    /// One value for each parameter, where a record is one parameter.
    pub fn arguments(&mut self, id: RoutineId, written: &[Expr]) -> Lowered<Vec<Value>> {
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
        let (basic, back) = (self.basic, self.handed_back(id));
        let (mut ops, mut after, mut places) = (Vec::new(), Vec::new(), Vec::new());
        let mut arguments = self.arguments(id, written)?;
        let is_calm = !arguments.iter().any(Value::acts);
        let lent = Vec::from_iter(
            written
                .iter()
                .filter(|expr| matches!(expr.kind, ExprKind::Reference(_)))
                .filter_map(place_in),
        );
        let lent = Vec::from_iter(
            lent.into_iter()
                .map(|place| self.variable(root(basic, place.0))),
        );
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
                let is_unsteady = |part: &Value| {
                    part.acts()
                        || matches!(part, Value::Element(..))
                        || part.variable().is_some_and(|v| {
                            !self.program.is_local(v) && self.program.variables[v].initial.is_none()
                                || lent.contains(&v)
                        })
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
            places.push((place, Storing::Plain));
        }
        let call = self.call(id, arguments, span)?;
        ops.push(match places.len() {
            _ if basic.routine(id).result.is_some() && !places.is_empty() => {
                return self.lacks(span, "FUNCTION that sets a BYREF parameter");
            }
            0 => Op::Do(call),
            1 => Op::store(places.remove(0).0, call),
            _ => Op::Unpack(places, call),
        });
        Ok([ops, after].concat())
    }
}
