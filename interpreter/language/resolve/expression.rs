//! Gives each expression its type, and makes its conversions explicit.

use super::program::*;
use super::typed_arithmetic::{literal_type, unrounded, widest};
use super::unset::Meaning;
use super::{Resolved, Resolver, fault};
use crate::diagnostic::Cause;
use crate::dialects::builtin::Builtin;
use crate::source::Span;
use crate::syntax::ast;
use crate::syntax::keywords::leading_word;
use crate::syntax::names::Name;
use crate::syntax::token::Token;

impl Resolver<'_> {
    /// Any expression, even a movement such as TAB.
    pub fn expression(&mut self, written: &ast::Expr) -> Resolved<Expr> {
        let span = written.span;
        let resolved = match &written.kind {
            ast::ExprKind::Number(value, ty) => Ok(self.numeral(*value, *ty, span)),
            ast::ExprKind::Text(text) => Ok(self.string(&self.codes(text), span)),
            ast::ExprKind::Name(name, list) => self.name(*name, list.as_deref(), span),
            ast::ExprKind::Fn(name, arguments) => self.call_def(*name, arguments, span),
            ast::ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, span),
            ast::ExprKind::Negate(inner) => self.negative(inner, span),
            ast::ExprKind::Not(inner) => self.not(inner, span),
            ast::ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right),
            ast::ExprKind::Compare(relation, left, right) => {
                let left = self.value(left)?;
                let right = self.typed(right, left.is_text())?;
                Ok(self.comparison(*relation, left, right))
            }
            ast::ExprKind::Range(_) => {
                fault(Cause::Syntax, span, "only an upper bound is expected here")
            }
            ast::ExprKind::Missing => fault(Cause::Syntax, span, "a value is missing here"),
        };
        resolved.map(|expr| Expr { span, ..expr })
    }

    pub fn value(&mut self, written: &ast::Expr) -> Resolved<Expr> {
        let value = self.expression(written)?;
        if value.is_layout() {
            return fault(
                Cause::Syntax,
                value.span,
                "this can only be an item of PRINT",
            );
        }
        Ok(value)
    }

    /// A string if `is_text`, and otherwise a number of any type.
    pub fn typed(&mut self, written: &ast::Expr, is_text: bool) -> Resolved<Expr> {
        let value = self.value(written)?;
        let why = match (value.is_text(), is_text) {
            (false, true) => "is a number, but a string is expected",
            (true, false) => "is a string, but a number is expected",
            _ => return Ok(value),
        };
        self.wrong(Cause::TypeMismatch, value.span, why)
    }

    pub fn number(&mut self, written: &ast::Expr) -> Resolved<Expr> {
        self.typed(written, false)
    }

    /// A value on its way into a variable of type `ty`.
    pub fn stored(&mut self, written: &ast::Expr, ty: Type) -> Resolved<Expr> {
        let value = self.typed(written, ty == Type::Text)?;
        Ok(self.converted(value, ty))
    }

    pub fn converted(&self, mut value: Expr, ty: Type) -> Expr {
        if self.rules.resolving.typed_arithmetic && ty != Type::Single {
            value = unrounded(value);
        }
        // A whole number that every type holds needs no conversion at run time.
        let is_small = |number: f64| f64::from(number as i16) == number;
        if value.ty == ty || value.constant().is_some_and(is_small) {
            return Expr { ty, ..value };
        }
        let span = value.span;
        Expr::new(ExprKind::Convert(Box::new(value)), ty, span)
    }

    pub fn subscripts(&mut self, written: &[ast::Expr], span: Span) -> Resolved<Vec<Expr>> {
        if written.is_empty() {
            let message = "a single value is expected here, so the array needs a subscript";
            return fault(Cause::Syntax, span, message);
        }
        let subscripts = written.iter().map(|subscript| self.number(subscript));
        let mut subscripts = subscripts.collect::<Resolved<Vec<Expr>>>()?;
        self.protect(&mut subscripts);
        Ok(subscripts)
    }

    /// Copies each variable among `operands` that a call in a later one could change. The machine
    /// reads a variable only when it uses it, so `X+FNB(0)` would otherwise see what FNB does to X.
    pub fn protect<'e, I>(&self, operands: I)
    where
        I: IntoIterator<Item = &'e mut Expr, IntoIter: DoubleEndedIterator>,
    {
        if !self.ahead.calls_can_write {
            return;
        }
        let (mut call_follows, mut reference_follows) = (false, false);
        for operand in operands.into_iter().rev() {
            let is_exposed =
                |symbol| reference_follows || self.symbols.get(symbol).scope == Scope::Global;
            if call_follows
                && matches!(operand.unconverted().kind, ExprKind::Variable(it) if is_exposed(it))
            {
                operand.kind = ExprKind::Copy(Box::new(operand.clone()));
            }
            call_follows |= operand.has_call();
            reference_follows |= operand.contains(|it| matches!(it.kind, ExprKind::Reference(_)));
        }
    }

    fn numeral(&self, value: f64, suffix: Option<Type>, span: Span) -> Expr {
        let (rules, text) = (&self.rules, self.text(span));
        let ty = match suffix {
            Some(ty) => ty,
            None if rules.resolving.typed_arithmetic => literal_type(text, value),
            None if has_many_digits(text)
                && (rules.syntax.long_numerals_are_double || self.names_a_double()) =>
            {
                Type::Double
            }
            None => self.real(),
        };
        match ty {
            Type::Integer => self.converted(Expr::number(value, self.real(), span), ty),
            Type::Long if f64::from(value as i32) == value => Expr::number(value, ty, span),
            Type::Long => self.converted(Expr::number(value, Type::Double, span), ty),
            Type::Single if (value as f32).is_finite() => Expr::number(value, ty, span),
            Type::Double if value.is_finite() => Expr::number(value, ty, span),
            _ => Expr::builtin(Builtin::Overflow, Vec::new(), ty, span),
        }
    }

    /// Whether the statement has a variable that could hold all the digits of a long numeral.
    fn names_a_double(&self) -> bool {
        self.tree.tokens_in(self.span).iter().any(|lexeme| {
            matches!(lexeme.token, Token::Name(name) | Token::FnName(name) if self.symbols.key(name, false).ty == Type::Double)
        })
    }

    fn string(&self, text: &str, span: Span) -> Expr {
        let longest = self.rules.running.longest_string;
        if text.len() <= longest || text.chars().count() <= longest {
            return Expr::text(text, span);
        }
        // Joining it to nothing reports its length when it is reached.
        Expr::joined(Operator::Add, Expr::text(text, span), Expr::text("", span))
    }

    /// A name may turn out to be a call, a builtin, a slice, an element or a variable.
    fn name(&mut self, name: Name, list: Option<&[ast::Expr]>, span: Span) -> Resolved<Expr> {
        let word = || leading_word(self.text(span));
        if let Some(routine) = self.function_named(name) {
            return self.call(routine, list, span);
        }
        if list.is_some() && self.routine_named(name).is_some() {
            let message = format!("`{}` is a SUB, and gives no value", word());
            return fault(Cause::TypeMismatch, span, message);
        }
        match self.unset_words.get(name, list.is_some(), self.procedure()) {
            Some(Meaning::Builtin(builtin)) => {
                return self.builtin(builtin, list.unwrap_or_default(), span);
            }
            Some(Meaning::Foreign) => {
                let message = format!(
                    "`{}` is not part of {}",
                    word().to_uppercase(),
                    self.rules.name
                );
                return fault(Cause::Syntax, span, message);
            }
            None => {}
        }
        let value = self
            .element(name, list, span)
            .map(|it| self.value_of(&it))?;
        let Some(positions) = list.filter(|_| self.is_slice(name)) else {
            return Ok(value);
        };
        let mut arguments = self.slice_positions(positions, span)?;
        arguments.insert(0, value);
        Ok(Expr::text_builtin(Builtin::Slice, arguments, span))
    }

    /// A variable or an element. For a slice, it is the whole string.
    pub fn element(
        &mut self,
        name: Name,
        list: Option<&[ast::Expr]>,
        span: Span,
    ) -> Resolved<Place> {
        let list = list.filter(|_| !self.is_slice(name));
        let symbol = self.variable(name, list.is_some(), span)?;
        let subscripts = list.map_or(Ok(Vec::new()), |list| self.subscripts(list, span))?;
        Ok(Place::new(symbol, subscripts, span))
    }

    /// A value on its way to being shown. Where plain numbers show more digits than a single has, one is rounded.
    pub fn shown(&self, value: Expr) -> Expr {
        if value.ty != Type::Single || self.rules.printing.digits < 10 {
            return value;
        }
        let span = value.span;
        Expr::builtin(Builtin::SevenDigits, vec![value], self.real(), span)
    }

    /// Whether brackets after this name take a part of a string.
    pub fn is_slice(&self, name: Name) -> bool {
        self.rules.resolving.slices && self.symbols.key(name, false).ty == Type::Text
    }

    pub fn slice_positions(&mut self, written: &[ast::Expr], span: Span) -> Resolved<Vec<Expr>> {
        if written.len() > 2 {
            let message = "a part of a string has one or two positions";
            return fault(Cause::Subscripts, span, message);
        }
        self.subscripts(written, span)
    }

    fn negative(&mut self, written: &ast::Expr, span: Span) -> Resolved<Expr> {
        let inner = self.number(written)?;
        if let Some(value) = inner.constant() {
            return Ok(Expr::number(-value, inner.ty, span));
        }
        let ty = self.arithmetic_type(inner.ty);
        let inner = Box::new(self.converted(inner, ty));
        Ok(Expr::new(ExprKind::Negate(inner), ty, span))
    }

    fn not(&mut self, written: &ast::Expr, span: Span) -> Resolved<Expr> {
        let inner = self.number(written)?;
        let ty = self.whole_type(inner.ty);
        Ok(Expr::new(ExprKind::Not(Box::new(inner)), ty, span))
    }

    /// The type of a whole result whose operands are of type `ty`, as for AND or a comparison.
    pub fn whole_type(&self, ty: Type) -> Type {
        match self.rules.resolving.typed_arithmetic {
            true => ty.min(Type::Long),
            false => self.real(),
        }
    }

    pub fn comparison(&self, relation: Relation, mut left: Expr, mut right: Expr) -> Expr {
        if self.rules.resolving.typed_arithmetic {
            (left, right) = (unrounded(left), unrounded(right));
        }
        let (span, ty) = (left.span.to(right.span), widest(left.ty, right.ty));
        let (mut left, mut right) = (self.converted(left, ty), self.converted(right, ty));
        self.protect([&mut left, &mut right]);
        let kind = ExprKind::Compare(relation, Box::new(left), Box::new(right));
        Expr::new(kind, self.whole_type(Type::Integer), span)
    }

    /// The type in which arithmetic on `ty` is done. Most dialects leave integers for floats.
    pub fn arithmetic_type(&self, ty: Type) -> Type {
        let rules = &self.rules.resolving;
        if ty <= Type::Long && !rules.integer_arithmetic && !rules.typed_arithmetic {
            self.real()
        } else {
            ty
        }
    }

    fn binary(&mut self, operator: Operator, a: &ast::Expr, b: &ast::Expr) -> Resolved<Expr> {
        let left = match operator {
            Operator::Add => self.value(a)?,
            _ => self.number(a)?,
        };
        let right = self.typed(b, left.is_text())?;
        Ok(self.operation(operator, left, right))
    }

    fn operation(&self, operator: Operator, mut left: Expr, mut right: Expr) -> Expr {
        use Operator::*;
        let (rules, real) = (&self.rules.resolving, self.real());
        // In `I%/2` the 2 is an integer too, and in `I%/2.` it is not.
        if rules.integer_arithmetic
            && left.ty == Type::Integer
            && right.constant().is_some()
            && !self.text(right.span).contains(['.', 'E', 'e'])
        {
            right.ty = Type::Integer;
        }
        let ty = self.arithmetic_type(widest(left.ty, right.ty));
        let (whole, is_typed) = (
            self.whole_type(ty),
            rules.typed_arithmetic && ty != Type::Text,
        );
        // The type of the operands if they need one, that of the operation, and that of its result.
        let (operands, done_in, result) = match operator {
            And | Or | Xor | Eqv | Imp | AndAlso | OrElse => (None, whole, whole),
            IntegerDivide | Remainder if is_typed => (Some(whole), whole, whole),
            Divide | Power if is_typed => (Some(Type::Double), Type::Double, widest(ty, real)),
            _ if is_typed => (Some(Type::Double), Type::Double, ty),
            IntegerDivide | Remainder if rules.divides_integers => {
                (Some(Type::Integer), real, real)
            }
            IntegerDivide | Remainder => {
                [left, right] = [left, right].map(rounded);
                (None, real, real)
            }
            Divide | Power if ty == Type::Integer => (Some(real), real, ty),
            Add | Subtract | Multiply | Divide | Power | Mod | Min | Max => (Some(ty), ty, ty),
        };
        if let Some(ty) = operands {
            (left, right) = (self.converted(left, ty), self.converted(right, ty));
        }
        self.protect([&mut left, &mut right]);
        let mut joined = Expr::joined(operator, left, right);
        joined.ty = done_in;
        self.converted(joined, result)
    }
}

/// The nearest whole number, in a dialect that has no integers to convert to.
fn rounded(value: Expr) -> Expr {
    if value.constant().is_some_and(|number| number.fract() == 0.0) {
        return value;
    }
    let (ty, span) = (value.ty, value.span);
    Expr::builtin(Builtin::Round, vec![value], ty, span)
}

/// Whether a numeral has more digits than a single holds, and no exponent to say that it is one.
pub fn has_many_digits(numeral: &str) -> bool {
    let digits = numeral.chars().filter(char::is_ascii_digit);
    digits.skip_while(|&digit| digit == '0').count() > 7 && !numeral.contains(['E', 'e'])
}
