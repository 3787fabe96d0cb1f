//! Resolves the statements that set variables.

use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use crate::diagnostic::Cause;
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
                        Cause::Syntax,
                        span,
                        format!("`{}` is a function", self.written(span)),
                    );
                }
            },
            None => self.variable(name, is_array, span)?,
        };
        if self.symbols.get(symbol).scope == Scope::Constant {
            return fault(
                Cause::Constant,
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
    pub fn pin(&mut self, value: &mut Expr, steps: &mut Vec<Assignment>) {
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
        let value = self.fitted_to(place.symbol, value, ' ');
        steps.push(Assignment { place, value });
        Ok(())
    }

    /// A string with the length of a `STRING * n`, if the symbol is one. `filler` fills an empty one.
    pub fn fitted_to(&self, symbol: SymbolId, value: Expr, filler: char) -> Expr {
        let Some(length) = self.symbols.get(symbol).length else {
            return value;
        };
        let span = value.span;
        let [length, filler] = [length.into(), u32::from(filler)]
            .map(|number| Expr::number(number.into(), self.rules.resolving.real, span));
        Expr::text_builtin(Builtin::Fit, vec![value, length, filler], span)
    }

    /// The value of a variable or an element, as an expression sees it.
    pub fn value_of(&self, place: &Place) -> Expr {
        self.fitted_to(
            place.symbol,
            self.read_of(place),
            self.rules.resolving.unset_character,
        )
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
        if let Some(steps) = self.move_record(only, value, false)? {
            return Ok(steps);
        }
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
                Cause::Syntax,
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

    /// Pins the subscripts that could differ if they were evaluated again, or after a store in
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
                    Cause::TypeMismatch,
                    place.span,
                    "these variables differ in type",
                );
            }
        }
        Ok(common.unwrap_or(self.rules.resolving.real))
    }

    pub fn swap(&mut self, [a, b]: &[ast::Place; 2]) -> Resolved<Vec<Assignment>> {
        if let Some(steps) = self.move_record(a, &b.to_expr(), true)? {
            return Ok(steps);
        }
        let mut steps = Vec::new();
        let mut places = [self.place(a)?, self.place(b)?];
        self.one_type(places.iter())?;
        places
            .iter_mut()
            .for_each(|place| self.pin_unsteady(place, &mut steps));
        // `SWAP I,A(I)` must set the element before its subscript changes.
        places.sort_by_key(|place| place.subscripts.is_empty());
        self.exchange(places, &mut steps);
        Ok(steps)
    }

    pub fn exchange(&mut self, [first, second]: [Place; 2], steps: &mut Vec<Assignment>) {
        let length = |place: &Place| self.symbols.get(place.symbol).length;
        let moved = |from: &Place, to: &Place| match length(from) == length(to) {
            true => self.read_of(from),
            false => self.fitted_to(to.symbol, self.value_of(from), ' '),
        };
        let (mut old_first, old_second) = (moved(&first, &second), moved(&second, &first));
        self.pin(&mut old_first, steps);
        steps.push(Assignment {
            place: first,
            value: old_second,
        });
        steps.push(Assignment {
            place: second,
            value: old_first,
        });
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
                Cause::Syntax,
                self.span,
                "a function cannot be set, apart from MID$ of a string variable",
            );
        };
        let (mut place, mut steps) = (self.place(&written)?, Vec::new());
        let mut arguments = self.builtin_arguments(builtin, arguments, self.span)?;
        let value = self.typed(value, true)?;
        // LSET names the place twice, so its subscripts must be safe to evaluate twice.
        let symbol = self.symbols.get(place.symbol);
        let may_be_field = self.has_fields
            && !symbol.by_reference
            && symbol.length.is_none()
            && !place.subscripts.iter().any(Expr::acts);
        if !may_be_field {
            self.order(&mut place, &value, &mut steps);
            self.pin_unsteady(&mut place, &mut steps);
        }
        arguments.splice(..1, [self.value_of(&place), value]);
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

    /// LSET, RSET and FIELD. A `STRING * n` or a parameter that is passed by reference is no field
    /// of a buffer, so LSET and RSET simply assign it.
    pub fn justify(&mut self, builtin: Builtin, written: &[ast::Expr]) -> Resolved<Kind> {
        let (span, mut arguments) = (
            self.span,
            self.builtin_arguments(builtin, written, self.span)?,
        );
        let is_plain = |place: &Place| {
            let symbol = self.symbols.get(place.symbol);
            symbol.by_reference || symbol.length.is_some()
        };
        let mut place = match arguments.last().map(|last| &last.kind) {
            Some(ExprKind::Reference(place)) if is_plain(place) => (**place).clone(),
            _ => return Ok(Kind::Command(builtin, arguments)),
        };
        if builtin == Builtin::Field {
            return fault(
                Cause::TypeMismatch,
                place.span,
                "FIELD needs a string of any length, and not a parameter",
            );
        }
        let mut steps = Vec::new();
        self.pin_unsteady(&mut place, &mut steps);
        let length = Expr {
            span,
            ty: self.rules.resolving.real,
            kind: ExprKind::Builtin(Builtin::Len, vec![self.value_of(&place)]),
        };
        let cut =
            |side: Builtin, text: Expr| Expr::text_builtin(side, vec![text, length.clone()], span);
        let (text, spaces) = (
            cut(Builtin::Left, arguments.remove(0)),
            Expr::text_builtin(Builtin::Spaces, vec![length.clone()], span),
        );
        let value = match builtin {
            Builtin::Lset => cut(Builtin::Left, Expr::joined(Operator::Add, text, spaces)),
            _ => cut(Builtin::Right, Expr::joined(Operator::Add, spaces, text)),
        };
        steps.push(Assignment { place, value });
        Ok(Kind::Assign(steps))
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
            let fetched = match ty {
                Type::Integer => self.rules.resolving.real,
                Type::Long => Type::Double,
                _ => ty,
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
                    Cause::Constant,
                    span,
                    format!("`{}` is a CONST already", self.written(span)),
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
                    Cause::Constant,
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
