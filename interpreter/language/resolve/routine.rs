//! DEF, SUB and FUNCTION.

use std::collections::HashSet;

use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use super::symbols::{Declared, Key};
use crate::diagnostic::Cause;
use crate::syntax::ast::{self, RoutineWord};

impl Resolver<'_> {
    pub fn declare_routine(&mut self, written: &ast::Routine) -> RoutineId {
        let id = RoutineId(self.routines.len() as u32);
        let mut key = self.symbols.undeclared_key(written.name, false);
        let kind = if written.word == RoutineWord::Def {
            RoutineKind::Def
        } else {
            RoutineKind::Procedure
        };
        self.symbols
            .routines
            .push((self.symbols.shown(written.name).into(), written.is_static));
        let mut parameters = Vec::new();
        for (by_reference, place) in &written.parameters {
            parameters.extend(self.declare_parameter(id, kind, *by_reference, place));
        }
        match written
            .ty
            .as_ref()
            .map(|ty| self.field_type(written.name, ty))
        {
            Some(Ok(FieldType::Plain(ty, None))) => key.ty = ty,
            Some(Ok(_)) => self.note_fault(
                self.fitted(Err("a FUNCTION gives a number, or a string of any length")),
            ),
            other => self.note_fault(other.transpose().map(drop)),
        }
        let result = (written.word != RoutineWord::Sub).then(|| {
            self.symbols
                .within(Scope::Local(id), written.name, key, self.span)
        });
        // `name$` and `name` are two things, unless the dialect has one name for a procedure.
        let is_apart = key.ty == Type::Text
            && written.ty.is_none()
            && !self.rules.resolving.procedures_own_names;
        if kind == RoutineKind::Procedure && !is_apart {
            self.procedure_stems.entry(key.stem).or_insert(id);
        }
        for &symbol in parameters.iter().chain(&result) {
            let usage = self.symbols.usage(symbol);
            (usage.is_declared, usage.is_set) = (true, true);
        }
        let first = *self.routine_names.entry(key).or_insert(id);
        let is_late_bound =
            kind == RoutineKind::Def && (first != id || !self.rules.resolving.def_declares);
        let name = self.symbols.shown(written.name).into();
        self.routines.push(Routine {
            name,
            kind,
            parameters,
            result,
            names_result: false,
            value_returns: Vec::new(),
            value: None,
            statements: 0..0,
            first,
            has_namesakes: first != id,
            is_late_bound,
        });
        let earliest = &mut self.routines[first.0 as usize];
        earliest.is_late_bound |= is_late_bound;
        earliest.has_namesakes |= first != id;
        self.routine_heads.insert(self.index, id);
        self.calls_can_write |= written.value.is_none();
        id
    }

    /// The symbol of a parameter, or those of a record's leaves.
    fn declare_parameter(
        &mut self,
        id: RoutineId,
        kind: RoutineKind,
        by_reference: bool,
        place: &ast::Place,
    ) -> Vec<SymbolId> {
        let (scope, is_array) = (Scope::Parameter(id), place.subscripts.is_some());
        let key = self.symbols.undeclared_key(place.name, is_array);
        let declared = self.declare_name(Some(id), scope, place);
        self.note_fault(declared);
        let is_record = matches!(
            self.symbols.declaration(Some(id), key),
            Some(Declared::Record(_))
        ) && place.ty.is_some();
        let symbols = match self
            .symbols
            .declaration(Some(id), key)
            .filter(|_| place.ty.is_some())
        {
            Some(Declared::Record(record)) => {
                self.symbols.records[record.0 as usize].leaves.clone()
            }
            Some(Declared::Plain(ty)) => {
                vec![
                    self.symbols
                        .within(scope, place.name, Key { ty, ..key }, place.span),
                ]
            }
            None => {
                // It hides a shared name that has a type.
                if !self.symbols.has_suffix(place.name) {
                    self.symbols.declare(Some(id), key, Declared::Plain(key.ty));
                }
                vec![self.symbols.within(scope, place.name, key, place.span)]
            }
        };
        let is_procedure = kind == RoutineKind::Procedure;
        if !is_procedure && (by_reference || is_record) {
            self.note_fault(fault(
                Cause::Syntax,
                place.span,
                "a DEF takes only numbers and strings, by value",
            ));
        }
        let by_reference = by_reference || is_record || self.rules.resolving.passes_by_reference;
        let hides = (!is_procedure && self.rules.resolving.def_has_dynamic_scope).then(|| {
            self.symbols
                .within(Scope::Global, place.name, key, place.span)
        });
        for &symbol in &symbols {
            let by_reference = by_reference && !self.by_value.contains(&symbol);
            let symbol = self.symbols.get_mut(symbol);
            (symbol.by_reference, symbol.hides) =
                (by_reference && is_procedure && !is_array, hides);
        }
        symbols
    }

    /// A routine's parameters as its head has them, so that a record's leaves are together.
    pub fn written_parameters(&self, id: RoutineId) -> Vec<Vec<SymbolId>> {
        let record = |&symbol: &SymbolId| self.symbols.get(symbol).record;
        let parameters = &self.routines[id.0 as usize].parameters;
        parameters
            .chunk_by(|a, b| record(a).is_some() && record(a) == record(b))
            .map(Vec::from)
            .collect()
    }

    /// The SUB or FUNCTION that the statement is in.
    pub fn procedure(&self) -> Option<RoutineId> {
        let (id, kind) = self.symbols.routine?;
        (kind == RoutineKind::Procedure).then_some(id)
    }

    pub fn begin_routine(&mut self, written: &ast::Routine) -> Resolved<()> {
        let Some(&id) = self.routine_heads.get(&self.index) else {
            return self.fitted(Err("a DEF cannot have a modifier"));
        };
        let head = self.layout.statements.len();
        self.routines[id.0 as usize].statements = head..head + 1;
        let (outer, kind) = (self.symbols.routine, self.routines[id.0 as usize].kind);
        match outer {
            Some((_, RoutineKind::Def)) if written.value.is_some() => {}
            Some((_, RoutineKind::Def)) => {
                return self.fitted(Err("the DEF before this one has no FNEND"));
            }
            Some(_) if kind == RoutineKind::Def => {
                return self.fitted(Err("a DEF cannot be inside a SUB or a FUNCTION"));
            }
            Some(_) => self.abandon_routine(),
            None => {}
        }
        if kind == RoutineKind::Procedure {
            self.layout.close_all();
        }
        self.symbols.routine = Some((id, kind));
        let mut head = self
            .early_fault()
            .and_then(|()| self.check_head(id, written));
        if let (Some(value), Some(result)) = (&written.value, self.routines[id.0 as usize].result) {
            self.in_one_line_def = true;
            let value = head.and_then(|()| self.stored(value, self.symbols.get(result).ty));
            head = value.map(|value| self.routines[id.0 as usize].value = Some(value));
            (self.symbols.routine, self.in_one_line_def) = (outer, false);
        }
        if head.is_ok()
            && self.routines[id.0 as usize].is_late_bound
            && self.rules.resolving.def_declares
            && !self.is_command
        {
            self.declare(Kind::Define(id));
        }
        self.push(head.map_or_else(Kind::Fault, |()| Kind::Define(id)));
        Ok(())
    }

    fn check_head(&self, id: RoutineId, written: &ast::Routine) -> Resolved<()> {
        let routine = &self.routines[id.0 as usize];
        let types = |routine: &Routine| {
            Vec::from_iter(routine.parameters.iter().map(|&p| self.symbols.get(p).ty))
        };
        if routine.first != id && routine.kind == RoutineKind::Procedure {
            return self.fitted(Err("an earlier SUB or FUNCTION has this name"));
        }
        if types(routine) != types(&self.routines[routine.first.0 as usize]) {
            return fault(
                Cause::Arguments,
                self.span,
                "an earlier DEF gives this function other parameters",
            );
        }
        let symbols = self.written_parameters(id);
        for (at, ((_, place), symbol)) in written.parameters.iter().zip(&symbols).enumerate() {
            let (code, why) = match &place.subscripts {
                Some(_) if routine.kind == RoutineKind::Def => {
                    (Cause::Syntax, "is an array, which a DEF cannot take")
                }
                // QuickBASIC gave the number of subscripts there.
                Some(bounds) if bounds.len() > self.rules.resolving.passes_by_reference.into() => {
                    (Cause::Syntax, "should have nothing in its brackets")
                }
                None if self
                    .symbols
                    .is_constant(self.symbols.key(place.name, false)) =>
                {
                    (Cause::Constant, "is a CONST")
                }
                _ if routine.kind == RoutineKind::Def => continue,
                _ if symbols[..at].contains(symbol) => (Cause::Syntax, "is a parameter already"),
                _ if self.function_named(place.name).is_some() => (Cause::Syntax, "is a function"),
                _ => continue,
            };
            return fault(
                code,
                place.span,
                format!("`{}` {why}", self.written(place.span)),
            );
        }
        Ok(())
    }

    /// The routine that the statement is in, if `word` is what began it.
    fn routine_of(&self, word: RoutineWord) -> Option<RoutineId> {
        let (id, kind) = self.symbols.routine?;
        let began = match (kind, self.routines[id.0 as usize].result) {
            (RoutineKind::Def, _) => RoutineWord::Def,
            (RoutineKind::Procedure, None) => RoutineWord::Sub,
            (RoutineKind::Procedure, Some(_)) => RoutineWord::Function,
        };
        (began == word && !self.is_command).then_some(id)
    }

    pub fn end_routine(&mut self, word: RoutineWord) -> Resolved<()> {
        let Some(id) = self.routine_of(word) else {
            return self.fitted(Err(match word {
                RoutineWord::Def => "FNEND has no DEF to close",
                RoutineWord::Sub => "END SUB has no SUB to close",
                RoutineWord::Function => "END FUNCTION has no FUNCTION to close",
            }));
        };
        if word != RoutineWord::Def {
            self.layout.close_all();
        }
        let end = self.push(Kind::Leave(id)) + 1;
        let statements = &mut self.routines[id.0 as usize].statements;
        statements.end = end;
        self.symbols.routine = None;
        // With no GOSUB to come back from, RETURN can only mean to leave the procedure.
        let body = &mut self.layout.statements[statements.clone()];
        if word != RoutineWord::Def && !body.iter().any(|statement| statement.kind.is_gosub()) {
            for statement in body
                .iter_mut()
                .filter(|statement| matches!(statement.kind, Kind::Return))
            {
                statement.kind = Kind::Leave(id);
            }
        }
        Ok(())
    }

    pub fn exit_routine(&mut self, word: RoutineWord) -> Resolved<()> {
        match self.routine_of(word) {
            Some(id) => _ = self.push(Kind::Leave(id)),
            None => self.fitted(Err("this EXIT is not inside a routine of its kind"))?,
        }
        Ok(())
    }

    /// `RETURN value` sets the result, and gives the statement that leaves.
    pub fn return_value(&mut self, written: &ast::Expr) -> Resolved<Kind> {
        let function = self.routine_of(RoutineWord::Function);
        let Some((id, symbol)) =
            function.and_then(|id| Some((id, self.routines[id.0 as usize].result?)))
        else {
            return fault(
                Cause::Syntax,
                written.span,
                "only a FUNCTION can RETURN a value",
            );
        };
        let value = self.stored(written, self.symbols.get(symbol).ty)?;
        let place = Place {
            span: written.span,
            symbol,
            subscripts: Vec::new(),
        };
        let set = self.push(Kind::Assign(vec![Assignment { place, value }]));
        self.routines[id.0 as usize].value_returns.push(set + 1);
        Ok(Kind::Leave(id))
    }

    /// Makes a fault of the routine that is open, if one is.
    pub fn abandon_routine(&mut self) {
        if !self.is_command
            && let Some((id, kind)) = self.symbols.routine.take()
        {
            let routine = &mut self.routines[id.0 as usize];
            routine.statements.end = self.layout.statements.len();
            let message = match (kind, routine.result) {
                (RoutineKind::Def, _) => "this DEF has neither `=` nor a FNEND",
                (RoutineKind::Procedure, None) => "this SUB has no END SUB",
                (RoutineKind::Procedure, Some(_)) => "this FUNCTION has no END FUNCTION",
            };
            self.layout.spoil(routine.statements.start, message, None);
        }
    }

    /// Leaves [`Symbol::hides`] only where code outside a DEF's own text could read the parameter.
    pub fn narrow_hiding(&mut self) {
        let mut mentioned: HashSet<SymbolId> = HashSet::new();
        // For each routine, whether it calls a function, and whether it jumps to other code.
        let mut reaches = vec![(false, false); self.routines.len()];
        for (routine, (calls, jumps)) in self.routines.iter().zip(&mut reaches) {
            let mut visit = |expr: &Expr| match expr.kind {
                ExprKind::Variable(symbol) => _ = mentioned.insert(symbol),
                ExprKind::Call(..) => *calls = true,
                _ => {}
            };
            routine
                .value
                .iter()
                .for_each(|value| value.walk(&mut visit));
            let body = &self.layout.statements[routine.statements.clone()];
            body.iter()
                .for_each(|statement| statement.kind.walk(&mut visit));
            mentioned.extend(
                body.iter()
                    .flat_map(|statement| statement.kind.places())
                    .map(|place| place.symbol),
            );
            let line = |statement: Option<&Statement>| {
                statement.and_then(|s| self.listing.lines[s.line].number)
            };
            let own_lines = line(body.first())..=line(body.last());
            let is_own = |target: &Target| matches!(target.label, Label::Number(n) if own_lines.contains(&Some(n)));
            *jumps = !body
                .iter()
                .flat_map(|statement| statement.kind.targets())
                .all(is_own);
        }
        let any_jumps = reaches.iter().any(|&(_, jumps)| jumps);
        for (routine, (calls, jumps)) in self.routines.iter().zip(reaches) {
            for parameter in &routine.parameters {
                let hides = &mut self.symbols.list[usize::from(parameter.0)].hides;
                *hides = hides
                    .filter(|global| jumps || (calls && (any_jumps || mentioned.contains(global))));
                if let Some(global) = *hides {
                    self.symbols.usage(global).is_set = true;
                }
            }
        }
    }
}
