//! The first pass, which finds what a statement may need from the statements below it.

use std::ops::Range;

use super::program::*;
use super::symbols::{Declared, Key, Owner};
use super::{Resolved, Resolver};
use crate::diagnostic::Cause;
use crate::syntax::ast::{self, DimWord, Kind as Written, RoutineWord};

impl Resolver<'_> {
    /// CONSTs come first, as a TYPE may use them, then TYPEs, and SHARED last.
    pub fn declare_all(&mut self, lines: Range<usize>) {
        let (tree, mut in_procedure) = (self.tree, false);
        let all = tree.start_of(lines.start)..tree.start_of(lines.end);
        for at in all.clone() {
            match &tree.statements[at].kind {
                Written::Routine(routine) => in_procedure |= routine.word != RoutineWord::Def,
                Written::EndRoutine(_) => in_procedure = false,
                Written::Const(constants) if !in_procedure => {
                    self.turn_to(at);
                    self.declare_constants(None, constants);
                }
                _ => {}
            }
        }
        self.declare_types(all.clone());

        let (outer, mut shared) = (self.symbols.routine, Vec::new());
        for at in all {
            let ast::Statement { line, kind, .. } = &tree.statements[at];
            self.turn_to(at);
            let declared = self.declare_statement(kind);
            self.note_fault(declared);
            match (kind, self.listing.lines[*line].number, self.procedure()) {
                (Written::Image(format), Some(line), _) => {
                    _ = self.ahead.images.insert(line, format)
                }
                (Written::Shared(places), _, Some(id)) => shared.push((at, id, places)),
                _ => {}
            }
        }
        self.symbols.routine = outer;
        for (at, id, places) in shared {
            self.turn_to(at);
            places
                .iter()
                .for_each(|it| self.symbols.share(it, Some(id)));
        }
    }

    fn declare_statement(&mut self, kind: &Written) -> Resolved<()> {
        let procedure = self.procedure();
        match kind {
            Written::Routine(routine) => {
                let id = self.declare_routine(routine);
                let kind = self.routine(id).kind;
                if routine.value.is_none()
                    && (procedure.is_none() || kind == RoutineKind::Procedure)
                {
                    self.symbols.routine = Some((id, kind));
                }
            }
            Written::EndRoutine(_) => self.symbols.routine = None,

            Written::Const(constants) if procedure.is_some() => {
                self.declare_constants(procedure, constants)
            }
            Written::Shared(places) => {
                for place in places {
                    self.declare_name(None, Scope::Global, place)?;
                }
            }
            Written::Dim {
                word,
                places,
                shared,
            } => {
                for place in places {
                    self.declare_variable(*word, place, *shared)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Keeps a fault for when the second pass comes to its statement.
    pub fn note_fault(&mut self, result: Resolved<()>) {
        if let Err(fault) = result {
            self.ahead.faults.entry(self.index).or_insert(fault);
        }
    }

    pub fn early_fault(&mut self) -> Resolved<()> {
        self.ahead.faults.remove(&self.index).map_or(Ok(()), Err)
    }

    /// A CONST with no suffix has the type of its value.
    fn declare_constants(&mut self, owner: Owner, constants: &[(ast::Place, ast::Expr)]) {
        for (place, value) in constants {
            let mut key = self.symbols.undeclared_key(place.name, false);
            let value = self.value(value).ok();
            let has_suffix = self.symbols.has_suffix(place.name);
            if let Some(value) = value.as_ref().filter(|_| !has_suffix) {
                key.ty = value.ty;
            }
            if !(has_suffix && key.ty == Type::Text) || self.rules.resolving.strings_own_names {
                self.symbols.declare(owner, key, Declared::Plain(key.ty));
            }
            let symbol = self.symbol(owner, Scope::Constant, place, key.ty);
            if self.symbols.get(symbol).scope.owner().is_some() {
                let why = "is a variable here already";
                self.note_fault(self.wrong(Cause::Constant, place.span, why));
                continue;
            }
            self.symbols.get_mut(symbol).scope = Scope::Constant;
            self.symbols.usage(symbol).is_declared = true;
            if let Some(number) = value.and_then(|value| self.folded(&value)) {
                self.ahead.constants.insert(symbol, number);
            }
            if owner.is_none() {
                self.symbols.share(place, None);
            }
        }
    }

    /// The value of a sum or a product of numbers and CONSTs.
    pub fn folded(&self, expr: &Expr) -> Option<f64> {
        match &expr.kind {
            ExprKind::Number(value) => Some(*value),
            ExprKind::Variable(symbol) => self.ahead.constants.get(symbol).copied(),
            ExprKind::Convert(inner) => self.folded(inner),
            ExprKind::Negate(inner) => Some(-self.folded(inner)?),
            ExprKind::Binary(Operator::Add, a, b) => Some(self.folded(a)? + self.folded(b)?),
            ExprKind::Binary(Operator::Subtract, a, b) => Some(self.folded(a)? - self.folded(b)?),
            ExprKind::Binary(Operator::Multiply, a, b) => Some(self.folded(a)? * self.folded(b)?),
            _ => None,
        }
    }

    fn declare_variable(
        &mut self,
        word: DimWord,
        place: &ast::Place,
        is_shared: bool,
    ) -> Resolved<()> {
        let owner = match word {
            DimWord::Static => self.symbols.routine.map(|(id, _)| id),
            _ => self.procedure(),
        };
        let is_redim = matches!(word, DimWord::Redim | DimWord::RedimPreserve);
        if is_redim && owner.is_some() && !self.is_command {
            // It may be for a shared array, and not every SHARED has been seen.
            return Ok(());
        }
        let scope = owner
            .filter(|_| word != DimWord::Static)
            .map_or(Scope::Global, |id| self.symbols.local_scope(id));
        self.declare_name(owner, scope, place)?;
        if word == DimWord::Static && place.ty.is_none() {
            self.symbol(owner, scope, place, self.spelt_key(place).ty);
        }
        if is_shared && owner.is_none() {
            self.symbols.share(place, None);
        }
        // HP's `DIM A$(20)` gives the greatest length of a string.
        let first = place.subscripts.iter().flatten().next();
        if let Some(&ast::ExprKind::Number(length, _)) = first.map(|bound| &bound.kind)
            && self.is_slice(place.name)
        {
            let symbol = self.symbols.find(place.name, false, place.span);
            let length = (length as usize).min(self.rules.running.longest_string);
            self.ahead.lengths.insert(symbol, length);
        }
        Ok(())
    }

    /// The key that the spelling of a declared name gives it.
    pub fn spelt_key(&self, place: &ast::Place) -> Key {
        self.symbols.undeclared_key(place.name, place.is_array())
    }

    /// The symbol of a name that `owner` declares.
    pub fn symbol(&mut self, owner: Owner, scope: Scope, place: &ast::Place, ty: Type) -> SymbolId {
        let key = Key {
            ty,
            ..self.spelt_key(place)
        };
        self.symbols.of(owner, scope, place.name, key, place.span)
    }

    /// Gives a name the type that its AS says, if it has one.
    pub fn declare_name(&mut self, owner: Owner, scope: Scope, place: &ast::Place) -> Resolved<()> {
        let Some(written) = &place.ty else {
            return Ok(());
        };
        let ty = self.field_type(place.name, written)?;
        let key = self.spelt_key(place);
        match (self.symbols.declaration(owner, key), ty) {
            (None, FieldType::Record(ty)) => self.add_record(owner, scope, place, ty)?,
            (None, FieldType::Plain(ty, length)) => {
                self.symbols.declare(owner, key, Declared::Plain(ty));
                let symbol = self.symbol(owner, scope, place, ty);
                self.symbols.get_mut(symbol).length = length;
            }
            (Some(Declared::Plain(old)), FieldType::Plain(new, _)) if old == new => {}
            (Some(Declared::Record(old)), FieldType::Record(new))
                if self.symbols.records[old.0 as usize].ty == new => {}
            _ => return self.wrong(Cause::TypeMismatch, place.span, "has another type already"),
        }
        Ok(())
    }
}
