//! QBasic's arithmetic, in which every literal and result has a type.
//!
//! It was done in the 8087's wide registers. So each operation here is on doubles, and then its
//! result is converted: that catches an integer's overflow, and rounds a single. But a single is
//! rounded only to be stored or shown, so `d# = 1 / 3` gets all sixteen digits.

use super::program::*;
use super::resolver::Resolver;
use crate::dialects::builtin::Builtin;
use crate::source::Span;

/// The type of a number that has no suffix, if it is written as a whole number.
pub fn literal_type(text: &str, value: f64) -> Option<Type> {
    let digits = text.trim_matches(['(', ')', ' ', '+']);
    digits
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        .then_some(match value {
            ..=32_767.0 => Type::Integer,
            ..=2_147_483_647.0 => Type::Long,
            _ => Type::Double,
        })
}

/// The type that holds both. A single has too few digits for a long.
pub fn widest(a: Type, b: Type) -> Type {
    if (a.min(b), a.max(b)) == (Type::Long, Type::Single) {
        Type::Double
    } else {
        a.max(b)
    }
}

/// The type in which AND and `\` work.
pub fn whole_type(widest: Type) -> Type {
    widest.min(Type::Long)
}

/// A single's value as it is before it is rounded.
pub fn unrounded(value: Expr) -> Expr {
    match value.kind {
        ExprKind::Convert(inner)
            if value.ty == Type::Single
                && matches!(inner.kind, ExprKind::Binary(..) | ExprKind::Builtin(..)) =>
        {
            Expr {
                span: value.span,
                ..*inner
            }
        }
        _ => value,
    }
}

impl Resolver<'_> {
    pub fn typed_operation(&self, operator: Operator, mut left: Expr, mut right: Expr) -> Expr {
        use Operator::*;
        let widest = widest(left.ty, right.ty);
        let (operands, result) = match operator {
            _ if widest == Type::Text => (None, widest),
            And | Or | Xor | Eqv | Imp => (None, whole_type(widest)),
            IntegerDivide | Remainder => (Some(whole_type(widest)), whole_type(widest)),
            Divide | Power => (Some(Type::Double), widest_float(widest)),
            _ => (Some(Type::Double), widest),
        };
        if let Some(ty) = operands {
            [left, right] = [left, right].map(|side| self.converted(side, ty));
        }
        self.protect([&mut left, &mut right]);
        let joined = Expr::joined(operator, left, right);
        self.converted(
            Expr {
                ty: operands.unwrap_or(result),
                ..joined
            },
            result,
        )
    }

    /// SQR, INT and the other functions of one number.
    pub fn typed_function(&self, builtin: Builtin, argument: Expr, span: Span) -> Expr {
        let result = match builtin {
            Builtin::Abs | Builtin::Fix | Builtin::Int => argument.ty,
            _ => widest_float(argument.ty),
        };
        let kind = ExprKind::Builtin(builtin, vec![self.converted(argument, Type::Double)]);
        self.converted(
            Expr {
                span,
                ty: Type::Double,
                kind,
            },
            result,
        )
    }
}

fn widest_float(ty: Type) -> Type {
    widest(ty, Type::Single)
}
