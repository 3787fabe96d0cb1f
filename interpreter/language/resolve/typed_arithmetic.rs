//! QBasic's arithmetic, in which every literal and result has a type.
//!
//! It was done in the 8087's wide registers. So each operation here is on doubles, and then its
//! result is converted: that catches an integer's overflow, and rounds a single. But a single is
//! rounded only to be stored or shown, so `d# = 1 / 3` gets all sixteen digits.

use super::program::{Expr, ExprKind, Type};

/// Whether a numeral is written as a whole number.
pub fn is_all_digits(numeral: &str) -> bool {
    let digits = numeral.trim_matches(['(', ')', ' ', '+']);
    digits.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn literal_type(whole_number: f64) -> Type {
    match whole_number {
        ..=32_767.0 => Type::Integer,
        ..=2_147_483_647.0 => Type::Long,
        _ => Type::Double,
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
