//! QBasic's arithmetic, in which every literal and result has a type.
//!
//! It was done in the 8087's wide registers. So each operation here is on doubles, and then its
//! result is converted: that catches an integer's overflow, and rounds a single. But a single is
//! rounded only to be stored or shown, so `d# = 1 / 3` gets all sixteen digits.

use super::program::{Expr, ExprKind, Type};

/// The type of a number that has no suffix. Even leading zeros count, so `0.1234567` is a double.
pub fn literal_type(text: &str, value: f64) -> Type {
    let mantissa = text.split(['E', 'e']).next().unwrap_or(text);
    let is_whole = !text.contains(['.', 'E', 'e']);
    match value {
        ..=32_767.0 if is_whole => Type::Integer,
        ..=2_147_483_647.0 if is_whole => Type::Long,
        _ if mantissa.bytes().filter(u8::is_ascii_digit).count() > 7 => Type::Double,
        _ => Type::Single,
    }
}

/// The type that holds both. A single has too few digits for a long.
pub fn widest(a: Type, b: Type) -> Type {
    match (a.min(b), a.max(b)) {
        (Type::Long, Type::Single) => Type::Double,
        (_, wider) => wider,
    }
}

/// A single's value as it is before it is rounded.
pub fn unrounded(value: Expr) -> Expr {
    match value.kind {
        ExprKind::Convert(inner)
            if value.ty == Type::Single
                && matches!(inner.kind, ExprKind::Binary(..) | ExprKind::Builtin(..)) =>
        {
            Expr::new(inner.kind, inner.ty, value.span)
        }
        _ => value,
    }
}
