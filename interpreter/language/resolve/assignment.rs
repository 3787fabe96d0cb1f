//! Resolves the statements that set and declare variables.

use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use crate::dialects::builtin::{ACTS, Builtin};
use crate::syntax::ast;

impl Resolver<'_> {
    /// A variable or an element that is to be set. For a slice, it is the whole string.
    pub fn place(&mut self, written: &ast::Place) -> Resolved<Place> {
        let (name, span) = (written.name, written.span);
        let is_array = written.subscripts.is_some() && !self.is_slice(name);
        let symbol = match self.function_named(name) {
            Some(routine) => match self.own_result(routine) {
                Some(result) if !is_array => result,
                _ => {
                    return fault(
                        "syntax",
                        span,
                        format!("`{}` is a function", self.written(span)),
                    );
                }
            },
            None => self.symbols.find(name, is_array, span),
        };
        if self.symbols.get(symbol).scope == Scope::Constant {
            return fault(
                "constant",
                span,
                format!("`{}` is a CONST", self.written(span)),
            );
        }
        self.symbols.usage(symbol).is_set = true;
        let subscripts = match &written.subscripts {
            Some(list) if is_array => self.subscripts(list, span)?,
            _ => Vec::new(),
        };
        Ok(Place {
            span,
            symbol,
            subscripts,
        })
    }

    /// The value that is in a place.
    pub fn read_of(&self, place: &Place) -> Expr {
        let kind = match &place.subscripts[..] {
            [] => ExprKind::Variable(place.symbol),
            subscripts => ExprKind::Element(place.symbol, subscripts.to_vec()),
        };
        Expr {
            span: place.span,
            ty: self.symbols.get(place.symbol).ty,
            kind,
        }
    }

    pub fn in_temporary(&mut self, value: Expr) -> Assignment {
        let symbol = self.symbols.temporary(value.ty, value.span);
        Assignment {
            place: Place {
                span: value.span,
                symbol,
                subscripts: Vec::new(),
            },
            value,
        }
    }

    /// Works `value` out now, and leaves it reading the result.
    fn pin(&mut self, value: &mut Expr, steps: &mut Vec<Assignment>) {
        if !value.is_literal() {
            let step = self.in_temporary(value.clone());
            *value = self.read_of(&step.place);
            steps.push(step);
        }
    }

    /// Pins the subscripts that would give another result if `value` came before them.
    fn order(&mut self, place: &mut Place, value: &Expr, steps: &mut Vec<Assignment>) {
        let writes = |expr: &Expr| self.calls_can_write && expr.has_call();
        let clashes = |subscript: &Expr| {
            writes(value)
                || (subscript.acts() && value.acts())
                || (writes(subscript) && !value.is_literal())
        };
        if place.subscripts.iter().any(clashes) {
            place
                .subscripts
                .iter_mut()
                .for_each(|subscript| self.pin(subscript, steps));
        }
    }

    /// Adds the step that stores `value`, which has the type of the place.
    fn store(
        &mut self,
        written: &ast::Place,
        place: Place,
        mut value: Expr,
        steps: &mut Vec<Assignment>,
    ) -> Resolved<()> {
        if let Some(positions) = &written.subscripts
            && place.subscripts.is_empty()
        {
            let mut arguments = vec![self.read_of(&place), value];
            arguments.extend(self.slice_positions(positions, written.span)?);
            value = Expr::text_builtin(Builtin::Splice, arguments, written.span);
        }
        if let Some(&length) = self.lengths.get(&place.symbol)
            && !matches!(&value.kind, ExprKind::Text(text) if text.chars().count() <= length)
        {
            let (span, length) = (
                value.span,
                Expr::number(length as f64, self.rules.resolving.real, value.span),
            );
            value = Expr::text_builtin(Builtin::Left, vec![value, length], span);
        }
        steps.push(Assignment { place, value });
        Ok(())
    }

    pub fn assignment(
        &mut self,
        written: &[ast::Place],
        value: &ast::Expr,
    ) -> Resolved<Vec<Assignment>> {
        let mut steps = Vec::with_capacity(1);
        let [only] = written else {
            return self.chain(written, value);
        };
        let mut place = self.place(only)?;
        let value = self.stored(value, self.symbols.get(place.symbol).ty)?;
        self.order(&mut place, &value, &mut steps);
        self.store(only, place, value, &mut steps)?;
        Ok(steps)
    }

    /// `A=B=0`
    fn chain(&mut self, written: &[ast::Place], value: &ast::Expr) -> Resolved<Vec<Assignment>> {
        if !self.rules.syntax.chained_assignment {
            return fault(
                "syntax",
                written[0].span,
                "expected `=` after this, but found `,`",
            );
        }
        let mut places = Vec::new();
        for each in written {
            places.push((each, self.place(each)?));
        }
        let ty = self.one_type(places.iter().map(|(_, place)| place))?;
        let (mut value, mut steps) = (self.stored(value, ty)?, Vec::new());
        for (_, place) in &mut places {
            self.order(place, &value, &mut steps);
            self.pin_unsteady(place, &mut steps);
        }
        self.pin(&mut value, &mut steps);
        // `I=A(I)=0` must set the element before its subscript changes.
        places.sort_by_key(|(_, place)| place.subscripts.is_empty());
        for (each, place) in places {
            self.store(each, place, value.clone(), &mut steps)?;
        }
        Ok(steps)
    }

    /// Pins the subscripts that could differ if they were worked out again, or after a store in
    /// an array.
    fn pin_unsteady(&mut self, place: &mut Place, steps: &mut Vec<Assignment>) {
        for subscript in &mut place.subscripts {
            if subscript.acts()
                || subscript.contains(|part| matches!(part.kind, ExprKind::Element(..)))
            {
                self.pin(subscript, steps);
            }
        }
    }

    fn one_type<'p>(&self, places: impl Iterator<Item = &'p Place>) -> Resolved<Type> {
        let mut common = None;
        for place in places {
            let ty = self.symbols.get(place.symbol).ty;
            if *common.get_or_insert(ty) != ty {
                return fault(
                    "type-mismatch",
                    place.span,
                    "these variables differ in type",
                );
            }
        }
        Ok(common.unwrap_or(self.rules.resolving.real))
    }

    pub fn swap(&mut self, [a, b]: &[ast::Place; 2]) -> Resolved<Vec<Assignment>> {
        let (mut places, mut steps) = ([self.place(a)?, self.place(b)?], Vec::new());
        self.one_type(places.iter())?;
        places
            .iter_mut()
            .for_each(|place| self.pin_unsteady(place, &mut steps));
        // `SWAP I,A(I)` must set the element before its subscript changes.
        places.sort_by_key(|place| place.subscripts.is_empty());
        let [first, second] = places;
        let (mut old_first, old_second) = (self.read_of(&first), self.read_of(&second));
        self.pin(&mut old_first, &mut steps);
        steps.push(Assignment {
            place: first,
            value: old_second,
        });
        steps.push(Assignment {
            place: second,
            value: old_first,
        });
        Ok(steps)
    }

    /// `MID$(a$, start, length) = value$`
    pub fn overwrite(
        &mut self,
        builtin: Builtin,
        arguments: &[ast::Expr],
        value: &ast::Expr,
    ) -> Resolved<Kind> {
        let (Builtin::Mid, Some(written)) =
            (builtin, arguments.first().and_then(ast::Expr::to_place))
        else {
            return fault(
                "syntax",
                self.span,
                "a function cannot be set, apart from MID$ of a string variable",
            );
        };
        let (mut place, mut steps) = (self.place(&written)?, Vec::new());
        let mut arguments = self.builtin_arguments(builtin, arguments, self.span)?;
        let value = self.typed(value, true)?;
        // LSET names the place twice, so its subscripts must be safe to evaluate twice.
        let may_be_field = self.has_fields && !place.subscripts.iter().any(Expr::acts);
        if !may_be_field {
            self.order(&mut place, &value, &mut steps);
            self.pin_unsteady(&mut place, &mut steps);
        }
        arguments.splice(..1, [self.read_of(&place), value]);
        self.protect(&mut arguments);
        let value = Expr::text_builtin(Builtin::Overwrite, arguments, self.span);
        if !may_be_field {
            steps.push(Assignment { place, value });
            return Ok(Kind::Assign(steps));
        }
        // A string that FIELD has placed changes in the file's buffer, so it is set as LSET sets it.
        let kind = ExprKind::Reference(Box::new(place));
        let place = Expr {
            span: written.span,
            ty: Type::Text,
            kind,
        };
        Ok(Kind::Command(Builtin::Lset, vec![value, place]))
    }

    /// Sets each place to the next value from DATA or a reply.
    pub fn receive(
        &mut self,
        written: &[ast::Place],
        next: &ExprKind,
    ) -> Resolved<Vec<Assignment>> {
        let mut steps = Vec::new();
        for each in written {
            let mut place = self.place(each)?;
            let ty = self.symbols.get(place.symbol).ty;
            let fetched = if ty == Type::Integer {
                self.rules.resolving.real
            } else {
                ty
            };
            let value = self.converted(
                Expr {
                    span: each.span,
                    ty: fetched,
                    kind: next.clone(),
                },
                ty,
            );
            self.order(&mut place, &value, &mut steps);
            self.store(each, place, value, &mut steps)?;
        }
        Ok(steps)
    }

    pub fn constants(&mut self, constants: &[(ast::Place, ast::Expr)]) -> Resolved<Kind> {
        for (written, value) in constants {
            let span = written.span;
            let symbol = self.symbols.find(written.name, false, span);
            if self.symbols.usage(symbol).is_set {
                return fault(
                    "constant",
                    span,
                    format!(
                        "`{}` is a CONST already, and a CONST holds everywhere",
                        self.written(span)
                    ),
                );
            }
            let value = self.stored(value, self.symbols.get(symbol).ty);
            let mut varies = false;
            value.iter().for_each(|value| {
                value.walk(&mut |part| match part.kind {
                    ExprKind::Variable(other) => {
                        varies |= self.symbols.get(other).scope != Scope::Constant
                            || !self.symbols.usage(other).is_set;
                    }
                    ExprKind::Element(..) | ExprKind::Call(..) => varies = true,
                    _ => {}
                })
            });
            self.symbols.usage(symbol).is_set = true;
            let value = value?;
            if varies {
                return fault(
                    "constant",
                    value.span,
                    "a CONST can only use literals and earlier CONSTs",
                );
            }
            let place = Place {
                span,
                symbol,
                subscripts: Vec::new(),
            };
            self.declare(Kind::Assign(vec![Assignment { place, value }]));
        }
        Ok(Kind::Nothing)
    }

    pub fn dim(&mut self, written: &[ast::Place], is_shared: bool) -> Resolved<Kind> {
        if is_shared && self.procedure().is_some() {
            return fault(
                "structure",
                self.span,
                "DIM SHARED belongs in the main program; here, use SHARED",
            );
        }
        let (mut declared, mut made) = (Vec::new(), Vec::new());
        for &ast::Place {
            name,
            span,
            ref subscripts,
        } in written
        {
            let is_array = subscripts.is_some() && !self.is_slice(name);
            if self.function_named(name).is_some() {
                return fault(
                    "syntax",
                    span,
                    format!("`{}` is a function", self.written(span)),
                );
            }
            let symbol = self.symbols.find(name, is_array, span);
            if subscripts.is_none()
                && self.procedure().is_some()
                && self.symbols.get(symbol).scope == Scope::Global
            {
                return fault(
                    "structure",
                    span,
                    format!(
                        "`{}` is SHARED, so a local needs another name",
                        self.written(span)
                    ),
                );
            }
            self.symbols.usage(symbol).is_declared = true;
            let bounds = match subscripts {
                None if self.rules.syntax.standard_only => {
                    return fault("syntax", span, "DIM needs bounds in brackets");
                }
                // A plain variable needs no making, and `DIM a()` leaves that to REDIM.
                Some(bounds)
                    if bounds.len() == 2
                        && self.rules.resolving.dim_gives_lengths
                        && self.symbols.get(symbol).ty == Type::Text =>
                {
                    self.subscripts(&bounds[..1], span)?
                }
                Some(bounds) if is_array && !bounds.is_empty() => self.subscripts(bounds, span)?,
                _ => continue,
            };
            let is_fixed = bounds
                .iter()
                .all(|bound| bound.constant().is_some_and(f64::is_sign_positive));
            let list = if is_fixed && self.rules.resolving.dim_declares {
                &mut declared
            } else {
                &mut made
            };
            list.push(Dim {
                place: Place {
                    span,
                    symbol,
                    subscripts: bounds,
                },
                lowest: Vec::new(),
                keeps: false,
            });
        }
        if !declared.is_empty() {
            self.declare(Kind::Dim(declared));
        }
        Ok(if made.is_empty() {
            Kind::Nothing
        } else {
            Kind::Dim(made)
        })
    }

    pub fn common(&mut self, written: &[ast::Place]) -> Kind {
        for place in written {
            let symbol = self
                .symbols
                .find(place.name, place.subscripts.is_some(), place.span);
            self.symbols.list[usize::from(symbol.0)].is_common = true;
        }
        Kind::Nothing
    }
}

impl Expr {
    /// Whether working it out may change something.
    pub fn acts(&self) -> bool {
        self.contains(|part| match part.kind {
            ExprKind::Builtin(builtin, _) => builtin.has(ACTS),
            ExprKind::Call(..) | ExprKind::Datum | ExprKind::Reply => true,
            _ => false,
        })
    }
}
