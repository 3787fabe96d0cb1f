//! The first pass, which finds what a statement may need from the statements below it.

use std::ops::Range;

use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use super::symbols::{Declared, Key};
use crate::diagnostic::Cause;
use crate::syntax::ast::{self, DimWord, Kind as Written, RoutineWord};

impl Resolver<'_> {
    /// CONSTs come first, as a TYPE may use them, then TYPEs, and SHARED last.
    pub fn declare_all(&mut self, lines: Range<usize>) {
        let tree = self.tree;
        let index = |line: usize| tree.statements.partition_point(|one| one.line < line);
        let all = index(lines.start)..index(lines.end);
        let (mut in_procedure, are_global) = (false, self.rules.resolving.constants_are_global);
        for at in all.clone() {
            match &tree.statements[at].kind {
                Written::Routine(routine) => in_procedure |= routine.word != RoutineWord::Def,
                Written::EndRoutine(_) => in_procedure = false,
                Written::Const(constants) if !in_procedure || are_global => {
                    self.turn_to(at);
                    self.declare_constants(None, constants);
                }
                _ => {}
            }
        }
        self.declare_types(all.clone());

        let (outer, mut shared) = (self.symbols.routine, Vec::new());
        for at in all {
            let kind = &tree.statements[at].kind;
            self.turn_to(at);
            let declared = self.declare_statement(kind);
            self.note_fault(declared);
            if let (Written::Image(format), Some(number)) =
                (kind, self.listing.lines[tree.statements[at].line].number)
            {
                self.images.insert(number, format);
            }
            if let (Written::Shared(places), Some(procedure)) = (kind, self.procedure()) {
                shared.push((at, procedure, places));
            }
        }
        self.symbols.routine = outer;
        for (at, procedure, places) in shared {
            self.turn_to(at);
            for place in places {
                self.symbols
                    .share(place.name, place.subscripts.is_some(), Some(procedure));
            }
        }
    }

    fn declare_statement(&mut self, kind: &Written) -> Resolved<()> {
        let procedure = self.procedure();
        match kind {
            Written::Routine(routine) => {
                let id = self.declare_routine(routine);
                let kind = self.routines[id.0 as usize].kind;
                if routine.value.is_none()
                    && (procedure.is_none() || kind == RoutineKind::Procedure)
                {
                    self.symbols.routine = Some((id, kind));
                }
            }
            Written::EndRoutine(_) => self.symbols.routine = None,
            Written::Const(_) if self.rules.resolving.constants_are_global => {}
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
                return places
                    .iter()
                    .try_for_each(|place| self.declare_variable(*word, place, *shared));
            }
            _ => {}
        }
        Ok(())
    }

    /// Keeps a fault for when the second pass comes to its statement.
    pub fn note_fault(&mut self, result: Resolved<()>) {
        if let Err(fault) = result {
            self.early_faults.entry(self.index).or_insert(fault);
        }
    }

    pub fn early_fault(&mut self) -> Resolved<()> {
        self.early_faults.remove(&self.index).map_or(Ok(()), Err)
    }

    /// A CONST with no suffix has the type of its value.
    fn declare_constants(
        &mut self,
        owner: Option<RoutineId>,
        constants: &[(ast::Place, ast::Expr)],
    ) {
        for (place, value) in constants {
            let (mut key, value) = (
                self.symbols.undeclared_key(place.name, false),
                self.value(value).ok(),
            );
            let has_suffix = self.symbols.has_suffix(place.name);
            if let Some(value) = value.as_ref().filter(|_| !has_suffix) {
                key.ty = value.ty;
            }
            if !(has_suffix && key.ty == Type::Text) {
                self.symbols.declare(owner, key, Declared::Plain(key.ty));
            }
            let symbol = self
                .symbols
                .owned(owner, Scope::Constant, place.name, key, place.span);
            if self.symbols.get(symbol).scope.owner().is_some() {
                let message = format!("`{}` is a variable here already", self.written(place.span));
                self.note_fault(fault(Cause::Constant, place.span, message));
                continue;
            }
            self.symbols.get_mut(symbol).scope = Scope::Constant;
            self.symbols.usage(symbol).is_declared = true;
            if let Some(number) = value.and_then(|value| self.folded(&value)) {
                self.constants.insert(symbol, number);
            }
            if owner.is_none() {
                self.symbols.share(place.name, false, None);
            }
        }
    }

    /// The value of a sum or a product of numbers and CONSTs.
    pub fn folded(&self, expr: &Expr) -> Option<f64> {
        match &expr.kind {
            ExprKind::Number(value) => Some(*value),
            ExprKind::Variable(symbol) => self.constants.get(symbol).copied(),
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
        let is_array = place.subscripts.is_some();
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
            let key = self.symbols.undeclared_key(place.name, is_array);
            self.symbols
                .owned(owner, scope, place.name, key, place.span);
        }
        if is_shared && owner.is_none() {
            self.symbols.share(place.name, is_array, None);
        }
        if self.rules.resolving.slices {
            self.note_length(place);
        }
        Ok(())
    }

    /// Gives a name the type that its AS says, if it has one.
    pub fn declare_name(
        &mut self,
        owner: Option<RoutineId>,
        scope: Scope,
        place: &ast::Place,
    ) -> Resolved<()> {
        let Some(written) = &place.ty else {
            return Ok(());
        };
        let ty = self.field_type(place.name, written)?;
        let key = self
            .symbols
            .undeclared_key(place.name, place.subscripts.is_some());
        match (self.symbols.declaration(owner, key), ty) {
            (None, FieldType::Record(ty)) => self.add_record(owner, scope, place, ty)?,
            (None, FieldType::Plain(ty, length)) => {
                self.symbols.declare(owner, key, Declared::Plain(ty));
                let symbol =
                    self.symbols
                        .owned(owner, scope, place.name, Key { ty, ..key }, place.span);
                self.symbols.get_mut(symbol).length = length;
            }
            (Some(Declared::Plain(old)), FieldType::Plain(new, _)) if old == new => {}
            (Some(Declared::Record(old)), FieldType::Record(new))
                if self.symbols.records[old.0 as usize].ty == new => {}
            (Some(_), _) => {
                let message = format!("`{}` has another type already", self.written(place.span));
                return fault(Cause::TypeMismatch, place.span, message);
            }
        }
        Ok(())
    }

    /// HP's `DIM A$(20)` gives the greatest length of a string.
    fn note_length(&mut self, place: &ast::Place) {
        let first = place.subscripts.iter().flatten().next();
        if let Some(&ast::ExprKind::Number(length, _)) = first.map(|bound| &bound.kind)
            && self.is_slice(place.name)
        {
            let symbol = self.symbols.find(place.name, false, place.span);
            self.lengths.insert(
                symbol,
                (length as usize).min(self.rules.running.longest_string),
            );
        }
    }
}
