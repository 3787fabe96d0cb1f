//! DIM, REDIM, STATIC and COMMON. The first pass has given their names their types.

use super::program::*;
use super::{Resolved, Resolver, fault};
use crate::diagnostic::Cause;
use crate::dialects::builtin::Builtin;
use crate::source::Span;
use crate::syntax::ast::{self, DimWord};
use crate::syntax::keywords::strip_spelling;

impl Resolver<'_> {
    pub fn dim(
        &mut self,
        word: DimWord,
        written: &[ast::Place],
        is_shared: bool,
    ) -> Resolved<Kind> {
        if is_shared && self.procedure().is_some() {
            return self.misplaced("DIM SHARED belongs in the main program; here, use SHARED");
        }
        if word == DimWord::Static && self.symbols.routine.is_none() {
            return self.misplaced("STATIC belongs in a SUB or a FUNCTION");
        }
        // HP's COM is a DIM whose variables CHAIN keeps.
        let is_com = strip_spelling(self.text(self.span), "COM", true).is_some();
        let (mut declared, mut made) = (Vec::new(), Vec::new());
        for place in written {
            let symbols = self.declared_symbols(word, place)?;
            for &symbol in &symbols {
                self.symbols.usage(symbol).is_declared = true;
                self.symbols.get_mut(symbol).is_common |= word == DimWord::Common || is_com;
            }
            let first = self.symbols.get(symbols[0]);
            let is_global = first.scope == Scope::Global;
            let bounds = match &place.subscripts {
                None if self.rules.syntax.standard_only => {
                    return fault(Cause::Syntax, place.span, "DIM needs bounds in brackets");
                }
                // A plain variable needs no making, and `DIM a()` leaves that to REDIM.
                Some(bounds) if first.is_array && !bounds.is_empty() && word != DimWord::Common => {
                    bounds
                }
                _ => continue,
            };
            let gives_length = self.rules.resolving.dim_gives_lengths
                && first.ty == Type::Text
                && bounds.len() == 2;
            let bounds = if gives_length { &bounds[..1] } else { bounds };
            let (lowest, subscripts) = self.bounds(bounds, place.span)?;
            let is_fixed = lowest.iter().all(|bound| self.folded(bound).is_some())
                && subscripts.iter().all(|bound| self.is_fixed(bound));
            let first = Dim {
                place: Place::new(symbols[0], subscripts, place.span),
                lowest,
                keeps: word == DimWord::RedimPreserve,
            };
            let dims = Vec::from_iter(
                symbols
                    .iter()
                    .map(|&leaf| self.like(&first, leaf, is_fixed)),
            );
            for &symbol in symbols.iter().filter(|_| word == DimWord::Redim) {
                let array = self.reference_to(Place::whole(symbol, self.span));
                self.push(Kind::Command(Builtin::Empty, vec![array]));
            }
            let declares = word == DimWord::Static
                || (word == DimWord::Dim && self.rules.resolving.dim_declares);
            let holds_from_start = declares && is_fixed && is_global;
            // After an ERASE, another DIM may have given the array other bounds.
            if !holds_from_start || (self.ahead.has_erase && word == DimWord::Dim) {
                made.extend(dims.clone());
            }
            if holds_from_start {
                declared.extend(dims);
            }
        }
        if !declared.is_empty() {
            self.declare(Kind::Dim(declared));
        }
        Ok(match made[..] {
            [] => Kind::Nothing,
            _ => Kind::Dim(made),
        })
    }

    /// The symbol that a name declares, or the leaves of its record.
    fn declared_symbols(&mut self, word: DimWord, place: &ast::Place) -> Resolved<Vec<SymbolId>> {
        let (name, span) = (place.name, place.span);
        let is_array = place.subscripts.is_some() && !self.is_slice(name);
        if self.function_named(name).is_some() {
            return self.wrong(Cause::Syntax, span, "is a function");
        }
        let key = self.symbols.key(name, is_array);
        let is_outer = self.symbols.is_outer(key) && !self.symbols.is_constant(key);
        if is_outer && !is_array {
            let why = "is SHARED, so a local needs another name";
            return self.wrong(Cause::Structure, span, why);
        }
        if let Some(id) = self.procedure()
            && matches!(word, DimWord::Redim | DimWord::RedimPreserve)
            && !is_outer
            && self.symbols.record_of(name, is_array).is_none()
        {
            self.declare_name(Some(id), self.symbols.local_scope(id), place)?;
        }
        match self.whole_record(name, is_array, span)? {
            Some((_, leaves)) => Ok(leaves),
            None => Ok(vec![self.variable(name, is_array, span)?]),
        }
    }

    /// The lower bounds, if any is written, and the upper ones.
    fn bounds(&mut self, written: &[ast::Expr], span: Span) -> Resolved<(Vec<Expr>, Vec<Expr>)> {
        let (mut lowest, mut highest) = (Vec::new(), Vec::new());
        let base = self.rules.resolving.lowest_subscript as f64;
        for bound in written {
            let (low, high) = match &bound.kind {
                ast::ExprKind::Range(ends) if self.rules.syntax.declarations => {
                    (self.number(&ends[0])?, &ends[1])
                }
                _ => (Expr::number(base, self.real(), span), bound),
            };
            lowest.push(low);
            highest.push(self.number(high)?);
        }
        if lowest.iter().all(|low| low.constant() == Some(base)) {
            lowest.clear();
        }
        self.protect(lowest.iter_mut().chain(&mut highest));
        Ok((lowest, highest))
    }

    /// Whether a bound is known before the run.
    fn is_fixed(&self, bound: &Expr) -> bool {
        let has_constant = bound.contains(|part| matches!(part.kind, ExprKind::Variable(_)));
        bound.constant().is_some_and(f64::is_sign_positive)
            || (has_constant && self.folded(bound).is_some())
    }

    /// Gives a leaf the bounds that the first leaf has, which are not evaluated twice.
    fn like(&self, first: &Dim, leaf: SymbolId, is_fixed: bool) -> Dim {
        let (mut dim, Place { symbol, span, .. }) = (first.clone(), &first.place);
        dim.place.symbol = leaf;
        let ask = |builtin: Builtin, bounds: &mut [Expr]| {
            for (bound, dimension) in bounds.iter_mut().zip(1..) {
                let dimension = Expr::number(dimension.into(), self.real(), *span);
                let arguments = vec![self.array(*symbol, *span), dimension];
                *bound = Expr::builtin(builtin, arguments, self.real(), *span);
            }
        };
        if !is_fixed && leaf != *symbol {
            ask(Builtin::LowerBound, &mut dim.lowest);
            ask(Builtin::UpperBound, &mut dim.place.subscripts);
        }
        dim
    }
}
