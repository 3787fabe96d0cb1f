//! Gives each expression its type, and makes its conversions explicit.

use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use super::typed_arithmetic::{literal_type, unrounded, whole_type, widest};
use super::unset::Meaning;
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
            ast::ExprKind::Compare(relation, left, right) => self.compare(*relation, left, right),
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
        if value.is_text() == is_text {
            return Ok(value);
        }
        let (is, due) = if is_text {
            ("number", "string")
        } else {
            ("string", "number")
        };
        let message = format!(
            "`{}` is a {is}, but a {due} is expected",
            self.written(value.span)
        );
        fault(Cause::TypeMismatch, value.span, message)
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
        Expr {
            span: value.span,
            ty,
            kind: ExprKind::Convert(Box::new(value)),
        }
    }

    pub fn subscripts(&mut self, written: &[ast::Expr], span: Span) -> Resolved<Vec<Expr>> {
        if written.is_empty() {
            return fault(
                Cause::Syntax,
                span,
                "a single value is expected here, so the array needs a subscript",
            );
        }
        let mut subscripts = Vec::with_capacity(written.len());
        for subscript in written {
            subscripts.push(self.number(subscript)?);
        }
        self.protect(&mut subscripts);
        Ok(subscripts)
    }

    /// Copies each variable among `operands` that a call in a later one could change.
    pub fn protect<'e, I>(&self, operands: I)
    where
        I: IntoIterator<Item = &'e mut Expr, IntoIter: DoubleEndedIterator>,
    {
        if !self.calls_can_write {
            return;
        }
        let (mut call_follows, mut reference_follows) = (false, false);
        for operand in operands.into_iter().rev() {
            match operand.unconverted().kind {
                ExprKind::Variable(symbol)
                    if call_follows
                        && (reference_follows
                            || self.symbols.get(symbol).scope == Scope::Global) =>
                {
                    operand.kind = ExprKind::Copy(Box::new(operand.clone()));
                }
                _ => {
                    call_follows |= operand.has_call();
                    reference_follows |=
                        operand.contains(|part| matches!(part.kind, ExprKind::Reference(_)));
                }
            }
        }
    }

    fn numeral(&self, value: f64, suffix: Option<Type>, span: Span) -> Expr {
        let typed = || {
            literal_type(self.listing.source.slice(span), value)
                .filter(|_| self.rules.resolving.typed_arithmetic)
        };
        let ty = match suffix.or_else(typed) {
            Some(ty) => ty,
            None if has_many_digits(self.listing.source.slice(span))
                && (self.rules.syntax.long_numerals_are_double || self.names_a_double()) =>
            {
                Type::Double
            }
            None => self.rules.resolving.real,
        };
        match ty {
            Type::Integer => {
                self.converted(Expr::number(value, self.rules.resolving.real, span), ty)
            }
            Type::Long if f64::from(value as i32) == value => Expr::number(value, ty, span),
            Type::Long => self.converted(Expr::number(value, Type::Double, span), ty),
            Type::Single if (value as f32).is_finite() => Expr::number(value, ty, span),
            Type::Double if value.is_finite() => Expr::number(value, ty, span),
            _ => Expr {
                span,
                ty,
                kind: ExprKind::Builtin(Builtin::Overflow, Vec::new()),
            },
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
        if let Some(routine) = self.function_named(name) {
            return self.call(routine, list, span);
        }
        if list.is_some() && self.routine_named(name).is_some() {
            let word = leading_word(self.listing.source.slice(span));
            return fault(
                Cause::TypeMismatch,
                span,
                format!("`{word}` is a SUB, and gives no value"),
            );
        }
        match self
            .unset_words
            .get((name, list.is_some()), self.procedure())
        {
            Some(Meaning::Builtin(builtin)) => {
                return self.builtin(builtin, list.unwrap_or_default(), span);
            }
            Some(Meaning::Foreign) => {
                let word = leading_word(self.listing.source.slice(span)).to_uppercase();
                return fault(
                    Cause::Syntax,
                    span,
                    format!("`{word}` is not part of {}", self.rules.name),
                );
            }
            None => {}
        }
        let is_array = list.is_some() && !self.is_slice(name);
        let symbol = self.variable(name, is_array, span)?;
        let subscripts = match list {
            Some(list) if is_array => self.subscripts(list, span)?,
            _ => Vec::new(),
        };
        let value = self.value_of(&Place {
            span,
            symbol,
            subscripts,
        });
        let Some(positions) = list.filter(|_| !is_array) else {
            return Ok(value);
        };
        let mut arguments = self.slice_positions(positions, span)?;
        arguments.insert(0, value);
        Ok(Expr::text_builtin(Builtin::Slice, arguments, span))
    }

    /// A value on its way to being shown. Where plain numbers show more digits than a single has, one is rounded.
    pub fn shown(&self, value: Expr) -> Expr {
        if value.ty != Type::Single || self.rules.printing.digits < 10 {
            return value;
        }
        Expr {
            span: value.span,
            ty: self.rules.resolving.real,
            kind: ExprKind::Builtin(Builtin::SevenDigits, vec![value]),
        }
    }

    /// Whether brackets after this name take a part of a string.
    pub fn is_slice(&self, name: Name) -> bool {
        self.rules.resolving.slices && self.symbols.key(name, false).ty == Type::Text
    }

    pub fn slice_positions(&mut self, written: &[ast::Expr], span: Span) -> Resolved<Vec<Expr>> {
        if written.len() > 2 {
            return fault(
                Cause::Subscripts,
                span,
                "a part of a string has one or two positions",
            );
        }
        self.subscripts(written, span)
    }

    fn negative(&mut self, written: &ast::Expr, span: Span) -> Resolved<Expr> {
        let inner = self.number(written)?;
        if let Some(value) = inner.constant() {
            return Ok(Expr::number(-value, inner.ty, span));
        }
        let ty = self.arithmetic_type(inner.ty);
        Ok(Expr {
            span,
            ty,
            kind: ExprKind::Negate(Box::new(self.converted(inner, ty))),
        })
    }

    fn not(&mut self, written: &ast::Expr, span: Span) -> Resolved<Expr> {
        let inner = self.number(written)?;
        let ty = if self.rules.resolving.typed_arithmetic {
            whole_type(inner.ty)
        } else {
            self.rules.resolving.real
        };
        Ok(Expr {
            span,
            ty,
            kind: ExprKind::Not(Box::new(inner)),
        })
    }

    /// The type of a result that is always a small whole number, such as a comparison's.
    pub fn count_type(&self) -> Type {
        if self.rules.resolving.typed_arithmetic {
            Type::Integer
        } else {
            self.rules.resolving.real
        }
    }

    /// For UNTIL and UNLESS. NOT alone would not do, because `NOT 1` is true too.
    pub fn is_false(&self, condition: Expr) -> Expr {
        let span = condition.span;
        if condition.is_truth() {
            return Expr {
                span,
                ty: self.rules.resolving.real,
                kind: ExprKind::Not(Box::new(condition)),
            };
        }
        self.comparison(
            Relation::Equal,
            condition,
            Expr::number(0.0, self.rules.resolving.real, span),
        )
    }

    fn compare(
        &mut self,
        relation: Relation,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Resolved<Expr> {
        let left = self.value(left)?;
        let right = self.typed(right, left.is_text())?;
        Ok(self.comparison(relation, left, right))
    }

    pub fn comparison(&self, relation: Relation, left: Expr, right: Expr) -> Expr {
        let [left, right] = [left, right].map(|side| {
            if self.rules.resolving.typed_arithmetic {
                unrounded(side)
            } else {
                side
            }
        });
        let (span, ty) = (left.span.to(right.span), widest(left.ty, right.ty));
        let (mut left, mut right) = (self.converted(left, ty), self.converted(right, ty));
        self.protect([&mut left, &mut right]);
        Expr {
            span,
            ty: self.count_type(),
            kind: ExprKind::Compare(relation, Box::new(left), Box::new(right)),
        }
    }

    /// The type in which arithmetic on `ty` is done. Most dialects leave integers for floats.
    pub fn arithmetic_type(&self, ty: Type) -> Type {
        let rules = &self.rules.resolving;
        if ty <= Type::Long && !rules.integer_arithmetic && !rules.typed_arithmetic {
            self.rules.resolving.real
        } else {
            ty
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Resolved<Expr> {
        let left = if operator == Operator::Add {
            self.value(left)?
        } else {
            self.number(left)?
        };
        let right = self.typed(right, left.is_text())?;
        Ok(match self.rules.resolving.typed_arithmetic {
            true => self.typed_operation(operator, left, right),
            false => self.operation(operator, left, right),
        })
    }

    fn operation(&self, operator: Operator, mut left: Expr, mut right: Expr) -> Expr {
        use Operator::*;
        let real = self.rules.resolving.real;
        // In `I%/2` the 2 is an integer too, and in `I%/2.` it is not.
        if self.rules.resolving.integer_arithmetic
            && left.ty == Type::Integer
            && right.constant().is_some()
            && !self
                .listing
                .source
                .slice(right.span)
                .contains(['.', 'E', 'e'])
        {
            right.ty = Type::Integer;
        }
        let ty = self.arithmetic_type(widest(left.ty, right.ty));
        let (operand_type, result_type) = match operator {
            And | Or | Xor | Eqv | Imp | AndAlso | OrElse => (None, real),
            IntegerDivide | Remainder if self.rules.resolving.divides_integers => {
                (Some(Type::Integer), real)
            }
            IntegerDivide | Remainder => {
                [left, right] = [left, right].map(rounded);
                (None, real)
            }
            Divide | Power if ty == Type::Integer => (Some(real), real),
            Add | Subtract | Multiply | Divide | Power | Mod | Min | Max => (Some(ty), ty),
        };
        if let Some(ty) = operand_type {
            (left, right) = (self.converted(left, ty), self.converted(right, ty));
        }
        self.protect([&mut left, &mut right]);
        let result = Expr {
            ty: result_type,
            ..Expr::joined(operator, left, right)
        };
        if matches!(operator, Divide | Power) {
            self.converted(result, ty)
        } else {
            result
        }
    }
}

/// The nearest whole number, in a dialect that has no integers to convert to.
fn rounded(value: Expr) -> Expr {
    if value.constant().is_some_and(|number| number.fract() == 0.0) {
        return value;
    }
    Expr {
        span: value.span,
        ty: value.ty,
        kind: ExprKind::Builtin(Builtin::Round, vec![value]),
    }
}

/// Whether a numeral has more digits than a single holds, and no exponent to say that it is one.
pub fn has_many_digits(numeral: &str) -> bool {
    let digits = numeral.chars().filter(char::is_ascii_digit);
    digits.skip_while(|&digit| digit == '0').count() > 7 && !numeral.contains(['E', 'e'])
}
