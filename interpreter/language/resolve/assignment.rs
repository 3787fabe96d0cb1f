//! Resolves the statements that set variables.

use super::program::*;
use super::{Resolved, Resolver, fault};
use crate::diagnostic::Cause;
use crate::dialects::builtin::Builtin;
use crate::syntax::ast;

impl Resolver<'_> {
    /// A variable or an element that is to be set. For a slice, it is the whole string.
    pub fn place(&mut self, written: &ast::Place) -> Resolved<Place> {
        let (name, list, span) = (written.name, written.subscripts.as_deref(), written.span);
        let place = match self.function_named(name).map(|id| self.own_result(id)) {
            Some(Some(result)) if list.is_none() || self.is_slice(name) => {
                Place::whole(result, span)
            }
            Some(_) => return self.wrong(Cause::Syntax, span, "is a function"),
            None => self.element(name, list, span)?,
        };
        if self.symbols.get(place.symbol).scope == Scope::Constant {
            return self.wrong(Cause::Constant, span, "is a CONST");
        }
        self.symbols.usage(place.symbol).is_set = true;
        Ok(place)
    }

    /// The value that is in a place.
    pub fn read_of(&self, place: &Place) -> Expr {
        let kind = match &place.subscripts[..] {
            [] => ExprKind::Variable(place.symbol),
            subscripts => ExprKind::Element(place.symbol, subscripts.to_vec()),
        };
        Expr::new(kind, self.ty(place.symbol), place.span)
    }

    pub fn in_temporary(&mut self, value: Expr) -> Assignment {
        let symbol = self.symbols.temporary(value.ty, value.span);
        Place::whole(symbol, value.span).set_to(value)
    }

    /// Evaluates `value` now, and leaves it reading the result.
    pub fn pin(&mut self, value: &mut Expr, steps: &mut Vec<Assignment>) {
        if !value.is_literal() {
            let step = self.in_temporary(value.clone());
            *value = self.read_of(&step.place);
            steps.push(step);
        }
    }

    /// Whether it could show that `value` is evaluated before the `others`, or after them.
    pub fn order_shows<'e>(
        &self,
        others: impl IntoIterator<Item = &'e Expr>,
        value: &Expr,
    ) -> bool {
        let writes = |expr: &Expr| self.ahead.calls_can_write && expr.has_call();
        others.into_iter().any(|other| {
            writes(value)
                || (other.acts() && value.acts())
                || (writes(other) && !value.is_literal())
        })
    }

    /// Pins the subscripts, if they would give another result after `value`.
    fn order(&mut self, place: &mut Place, value: &Expr, steps: &mut Vec<Assignment>) {
        if self.order_shows(&place.subscripts, value) {
            for subscript in &mut place.subscripts {
                self.pin(subscript, steps);
            }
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
        if let Some(&length) = self.ahead.lengths.get(&place.symbol)
            && !matches!(&value.kind, ExprKind::Text(text) if text.chars().count() <= length)
        {
            let span = value.span;
            let length = Expr::number(length as f64, self.real(), span);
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
            .map(|number| Expr::number(number.into(), self.real(), span));
        Expr::text_builtin(Builtin::Fit, vec![value, length, filler], span)
    }

    /// The value of a variable or an element, as an expression sees it.
    pub fn value_of(&self, place: &Place) -> Expr {
        let filler = self.rules.resolving.unset_character;
        self.fitted_to(place.symbol, self.read_of(place), filler)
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
        let mut value = self.stored(value, self.ty(place.symbol))?;
        if !self.rules.resolving.value_comes_first {
            self.order(&mut place, &value, &mut steps);
        } else if self.order_shows(&place.subscripts, &value) {
            self.pin(&mut value, &mut steps);
        }
        self.store(only, place, value, &mut steps)?;
        Ok(steps)
    }

    /// `A=B=0`
    fn chain(&mut self, written: &[ast::Place], value: &ast::Expr) -> Resolved<Vec<Assignment>> {
        if !self.rules.syntax.chained_assignment {
            let message = "expected `=` after this, but found `,`";
            return fault(Cause::Syntax, written[0].span, message);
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

    fn one_type<'p>(&self, mut places: impl Iterator<Item = &'p Place>) -> Resolved<Type> {
        let ty = places.next().map_or(self.real(), |it| self.ty(it.symbol));
        match places.find(|other| self.ty(other.symbol) != ty) {
            Some(other) => fault(
                Cause::TypeMismatch,
                other.span,
                "these variables differ in type",
            ),
            None => Ok(ty),
        }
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
        steps.extend([first.set_to(old_second), second.set_to(old_first)]);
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
            let message = "a function cannot be set, apart from MID$ of a string variable";
            return fault(Cause::Syntax, self.span, message);
        };
        let (mut place, mut steps) = (self.place(&written)?, Vec::new());
        let mut arguments = self.builtin_arguments(builtin, arguments, self.span)?;
        let value = self.typed(value, true)?;
        // LSET names the place twice, so its subscripts must be safe to evaluate twice.
        let may_be_field = self.ahead.has_field
            && self.could_be_field(&place)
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
        let place = self.reference_to(place);
        Ok(Kind::Command(Builtin::Lset, vec![value, place]))
    }

    /// A `STRING * n` or a parameter that is passed by reference is no field of a file's buffer.
    fn could_be_field(&self, place: &Place) -> bool {
        let symbol = self.symbols.get(place.symbol);
        !symbol.by_reference && symbol.length.is_none()
    }

    /// LSET, RSET and FIELD. The first two simply assign a string that could not be a field.
    pub fn justify(&mut self, builtin: Builtin, written: &[ast::Expr]) -> Resolved<()> {
        use Builtin::{Field, Left, Len, Lset, Right, Spaces};
        let (span, mut steps) = (self.span, Vec::new());
        let mut arguments = self.builtin_arguments(builtin, written, span)?;
        let mut place = match &arguments[arguments.len() - 1].kind {
            ExprKind::Reference(place) if !self.could_be_field(place) => (**place).clone(),
            _ => {
                self.push(Kind::Command(builtin, arguments));
                return Ok(());
            }
        };
        if builtin == Field {
            let message = "FIELD needs a string of any length, and not a parameter";
            return fault(Cause::TypeMismatch, place.span, message);
        }
        self.pin_unsteady(&mut place, &mut steps);
        let length = Expr::builtin(Len, vec![self.value_of(&place)], self.real(), span);
        let cut = |side, text| Expr::text_builtin(side, vec![text, length.clone()], span);
        let text = cut(Left, arguments.remove(0));
        let spaces = Expr::text_builtin(Spaces, vec![length.clone()], span);
        steps.push(place.set_to(match builtin {
            Lset => cut(Left, Expr::joined(Operator::Add, text, spaces)),
            _ => cut(Right, Expr::joined(Operator::Add, spaces, text)),
        }));
        self.push(Kind::Assign(steps));
        Ok(())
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
            let ty = self.ty(place.symbol);
            let fetched = match ty {
                Type::Integer => self.real(),
                Type::Long => Type::Double,
                _ => ty,
            };
            let value = self.converted(Expr::new(next.clone(), fetched, each.span), ty);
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
                return self.wrong(Cause::Constant, span, "is a CONST already");
            }
            let value = self.stored(value, self.ty(symbol));
            let mut reads = Vec::new();
            value
                .iter()
                .for_each(|it| it.walk(&mut |part| reads.push(part)));
            let varies = reads.iter().any(|part| match part.kind {
                ExprKind::Variable(other) => {
                    self.symbols.get(other).scope != Scope::Constant
                        || !self.symbols.usage(other).is_set
                }
                ExprKind::Element(..) | ExprKind::Call(..) => true,
                _ => false,
            });
            self.symbols.usage(symbol).is_set = true;
            let value = value?;
            if varies {
                let message = "a CONST can only use literals and earlier CONSTs";
                return fault(Cause::Constant, value.span, message);
            }
            self.declare(Kind::Assign(vec![Place::whole(symbol, span).set_to(value)]));
        }
        Ok(Kind::Nothing)
    }
}
