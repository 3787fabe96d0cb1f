//! `GET #1, n, hero` and `PUT #1, n, hero`, which move a variable to and from a file as bytes.

use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use crate::diagnostic::Cause;
use crate::dialects::builtin::{Builtin, LEFT_OUT};
use crate::syntax::ast;

/// What turns a number of a type into bytes, and back.
fn codec(ty: Type) -> Option<[Builtin; 2]> {
    use Builtin::*;
    [
        Some([Mki, Cvi]),
        Some([Mkl, Cvl]),
        Some([MksIeee, CvsIeee]),
        Some([MkdIeee, CvdIeee]),
        None,
    ][ty as usize]
}

impl Resolver<'_> {
    pub fn transfer(&mut self, builtin: Builtin, arguments: &[ast::Expr]) -> Resolved<()> {
        let (span, real, mut steps) = (self.span, self.rules.resolving.real, Vec::new());
        let number = |value: f64| Expr::number(value, real, span);
        let file = self.number(&arguments[0])?;
        let position = match arguments[1].kind {
            ast::ExprKind::Missing => number(LEFT_OUT),
            _ => self.number(&arguments[1])?,
        };
        let Some(written) = arguments[2].to_place() else {
            return fault(
                Cause::Syntax,
                arguments[2].span,
                "a variable is expected here",
            );
        };
        let mut leaves = match self.record_at(&written)? {
            Some((_, leaves)) => leaves,
            None => vec![self.place(&written)?],
        };
        self.pin_leaves(&mut leaves, &mut steps);
        let size = self.size_of(&Vec::from_iter(leaves.iter().map(|leaf| leaf.symbol)));
        if size.is_none() && leaves.len() > 1 {
            return fault(
                Cause::TypeMismatch,
                written.span,
                "each string in this record needs a length, as in `STRING * 20`",
            );
        }
        let is_free_length = number(size.is_none().into());

        if builtin == Builtin::PutRecord {
            let parts = leaves.iter().map(|leaf| {
                let value = self.value_of(leaf);
                match codec(value.ty) {
                    Some([encode, _]) => Expr::text_builtin(encode, vec![value], span),
                    None => value,
                }
            });
            let bytes = parts
                .reduce(|a, b| Expr::joined(Operator::Add, a, b))
                .unwrap_or(Expr::text("", span));
            // It is a function, so that it can follow the steps that evaluate the subscripts.
            let put = Expr {
                span,
                ty: real,
                kind: ExprKind::Builtin(
                    Builtin::PutBytes,
                    vec![file, position, bytes, is_free_length],
                ),
            };
            steps.push(self.in_temporary(put));
            self.push(Kind::Assign(steps));
            return Ok(());
        }
        let count = size.map_or_else(
            || Expr {
                span,
                ty: real,
                kind: ExprKind::Builtin(Builtin::Len, vec![self.read_of(&leaves[0])]),
            },
            |size| number(size.into()),
        );
        let mut bytes = Expr::text_builtin(
            Builtin::GetBytes,
            vec![file, position, count, is_free_length],
            span,
        );
        self.pin(&mut bytes, &mut steps);
        let mut start = 1;
        for place in leaves {
            let (ty, mut value) = (self.symbols.get(place.symbol).ty, bytes.clone());
            if let Some(size) = self.size_of(&[place.symbol]) {
                value = Expr::text_builtin(
                    Builtin::Mid,
                    vec![value, number(start.into()), number(size.into())],
                    span,
                );
                start += size;
            }
            if let Some([_, decode]) = codec(ty) {
                value = Expr {
                    span,
                    ty,
                    kind: ExprKind::Builtin(decode, vec![value]),
                };
            }
            steps.push(Assignment { place, value });
        }
        self.push(Kind::Assign(steps));
        Ok(())
    }
}
