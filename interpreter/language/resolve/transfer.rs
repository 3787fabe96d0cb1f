//! `GET #1, n, hero` and `PUT #1, n, hero`, which move a variable to and from a file as bytes.

use super::program::*;
use super::{Resolved, Resolver, fault};
use crate::diagnostic::Cause;
use crate::dialects::builtin::Builtin::{self, *};
use crate::dialects::builtin::LEFT_OUT;
use crate::syntax::ast;

/// What turns a number of a type into bytes, and back.
fn codec(ty: Type) -> Option<(Builtin, Builtin)> {
    match ty {
        Type::Integer => Some((Mki, Cvi)),
        Type::Long => Some((Mkl, Cvl)),
        Type::Single => Some((MksIeee, CvsIeee)),
        Type::Double => Some((MkdIeee, CvdIeee)),
        Type::Text => None,
    }
}

impl Resolver<'_> {
    pub fn transfer(&mut self, builtin: Builtin, arguments: &[ast::Expr]) -> Resolved<()> {
        let (span, real, mut steps) = (self.span, self.real(), Vec::new());
        let number = |value: f64| Expr::number(value, real, span);
        let file = self.number(&arguments[0])?;
        let position = match arguments[1].kind {
            ast::ExprKind::Missing => number(LEFT_OUT),
            _ => self.number(&arguments[1])?,
        };
        let Some(written) = arguments[2].to_place() else {
            let message = "a variable is expected here";
            return fault(Cause::Syntax, arguments[2].span, message);
        };
        let mut leaves = match self.record_at(&written)? {
            Some((_, leaves)) => leaves,
            None => vec![self.place(&written)?],
        };
        self.pin_leaves(&mut leaves, &mut steps);
        let size = self.size_of(&Vec::from_iter(leaves.iter().map(|leaf| leaf.symbol)));
        if size.is_none() && leaves.len() > 1 {
            let message = "each string in this record needs a length, as in `STRING * 20`";
            return fault(Cause::TypeMismatch, written.span, message);
        }
        let with = |bytes: Expr| vec![file, position, bytes, number(size.is_none().into())];

        if builtin == PutRecord {
            let encoded = |leaf: &Place| match codec(self.ty(leaf.symbol)) {
                Some((encode, _)) => Expr::text_builtin(encode, vec![self.value_of(leaf)], span),
                None => self.value_of(leaf),
            };
            let join = |bytes, leaf| Expr::joined(Operator::Add, bytes, encoded(leaf));
            let bytes = leaves[1..].iter().fold(encoded(&leaves[0]), join);
            // It is a function, so that it can follow the steps that evaluate the subscripts.
            steps.push(self.in_temporary(Expr::builtin(PutBytes, with(bytes), real, span)));
        } else {
            let length = Expr::builtin(Len, vec![self.read_of(&leaves[0])], real, span);
            let count = size.map_or(length, |size| number(size.into()));
            let (mut bytes, mut start) = (Expr::text_builtin(GetBytes, with(count), span), 1);
            self.pin(&mut bytes, &mut steps);
            for place in leaves {
                let (ty, mut value) = (self.ty(place.symbol), bytes.clone());
                if let Some(size) = self.size_of(&[place.symbol]) {
                    let arguments = vec![value, number(start.into()), number(size.into())];
                    value = Expr::text_builtin(Mid, arguments, span);
                    start += size;
                }
                if let Some((_, decode)) = codec(ty) {
                    value = Expr::builtin(decode, vec![value], ty, span);
                }
                steps.push(place.set_to(value));
            }
        }
        self.push(Kind::Assign(steps));
        Ok(())
    }
}
