//! DEF, SUB and FUNCTION.

use std::collections::HashSet;

use super::program::*;
use super::symbols::Declared;
use super::{Resolved, Resolver, fault};
use crate::diagnostic::Cause;
use crate::syntax::ast::{self, RoutineWord};

impl Resolver<'_> {
    pub fn declare_routine(&mut self, written: &ast::Routine) -> RoutineId {
        let id = RoutineId(self.routines.len() as u32);
        let mut key = self.symbols.undeclared_key(written.name, false);
        let kind = match written.word {
            RoutineWord::Def => RoutineKind::Def,
            _ => RoutineKind::Procedure,
        };
        let name = self.symbols.shown(written.name).to_string();
        self.symbols
            .routines
            .push((name.clone(), written.is_static));
        let mut parameters = Vec::new();
        for (by_reference, place) in &written.parameters {
            parameters.extend(self.declare_parameter(id, kind, *by_reference, place));
        }
        if let Some(ty) = &written.ty {
            let declared = self.field_type(written.name, ty).and_then(|ty| match ty {
                FieldType::Plain(ty, None) => Ok(ty),
                _ => self.misplaced("a FUNCTION gives a number, or a string of any length"),
            });
            self.note_fault(declared.map(|ty| key.ty = ty));
        }
        let (scope, span) = (Scope::Local(id), self.span);
        let result = (written.word != RoutineWord::Sub)
            .then(|| self.symbols.of(Some(id), scope, written.name, key, span));
        // `name$` and `name` are two things, unless the dialect has one name for a procedure.
        let is_apart =
            key.ty == Type::Text && written.ty.is_none() && !self.rules.resolving.strings_own_names;
        if kind == RoutineKind::Procedure && !is_apart {
            self.ahead.procedure_stems.entry(key.stem).or_insert(id);
        }
        for &symbol in parameters.iter().chain(&result) {
            let usage = self.symbols.usage(symbol);
            (usage.is_declared, usage.is_set) = (true, true);
        }
        let first = *self.ahead.routines.entry(key).or_insert(id);
        let is_late_bound =
            kind == RoutineKind::Def && (first != id || !self.rules.resolving.def_declares);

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
        self.ahead.heads.insert(self.index, id);
        self.ahead.calls_can_write |= written.value.is_none();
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
        let (owner, scope, key) = (Some(id), Scope::Parameter(id), self.spelt_key(place));
        let declared = self.declare_name(owner, scope, place);
        self.note_fault(declared);
        let declared = place.ty.as_ref().and(self.symbols.declaration(owner, key));
        let symbols = match declared {
            Some(Declared::Record(id)) => self.symbols.records[id.0 as usize].leaves.clone(),
            Some(Declared::Plain(ty)) => vec![self.symbol(owner, scope, place, ty)],
            None => {
                // It hides a shared name that has a type.
                if !self.symbols.has_suffix(place.name) {
                    self.symbols.declare(owner, key, Declared::Plain(key.ty));
                }
                vec![self.symbol(owner, scope, place, key.ty)]
            }
        };
        let (is_def, rules) = (kind == RoutineKind::Def, self.rules.resolving);
        let by_reference = by_reference || matches!(declared, Some(Declared::Record(_)));
        if is_def && by_reference {
            let message = "a DEF takes only numbers and strings, by value";
            self.note_fault(fault(Cause::Syntax, place.span, message));
        }
        let by_reference = (by_reference || rules.passes_by_reference) && !is_def && !key.is_array;
        let hides = (is_def && rules.def_has_dynamic_scope)
            .then(|| self.symbol(None, Scope::Global, place, key.ty));
        for &id in &symbols {
            let symbol = self.symbols.get_mut(id);
            symbol.by_reference = by_reference && !self.ahead.by_value.contains(&id);
            symbol.hides = hides;
        }
        symbols
    }

    /// A routine's parameters as its head has them, so that a record's leaves are together.
    pub fn written_parameters(&self, id: RoutineId) -> Vec<Vec<SymbolId>> {
        let record = |&symbol: &SymbolId| self.symbols.get(symbol).record;
        let is_one = |a: &SymbolId, b: &SymbolId| record(a).is_some() && record(a) == record(b);
        let parameters = self.routine(id).parameters.chunk_by(is_one);
        parameters.map(Vec::from).collect()
    }

    /// The SUB or FUNCTION that the statement is in.
    pub fn procedure(&self) -> Option<RoutineId> {
        let (id, kind) = self.symbols.routine?;
        (kind == RoutineKind::Procedure).then_some(id)
    }

    pub fn begin_routine(&mut self, written: &ast::Routine) -> Resolved<()> {
        let Some(&id) = self.ahead.heads.get(&self.index) else {
            return self.misplaced("a DEF cannot have a modifier");
        };
        let head = self.layout.statements.len();
        self.routines[id.0 as usize].statements = head..head + 1;
        let (outer, kind) = (self.symbols.routine, self.routine(id).kind);
        match outer {
            Some((_, RoutineKind::Def)) if written.value.is_some() => {}
            Some((_, RoutineKind::Def)) => {
                return self.misplaced("the DEF before this one has no FNEND");
            }
            Some(_) if kind == RoutineKind::Def => {
                return self.misplaced("a DEF cannot be inside a SUB or a FUNCTION");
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
        if let (Some(value), Some(result)) = (&written.value, self.routine(id).result) {
            self.in_one_line_def = true;
            let value = head.and_then(|()| self.stored(value, self.ty(result)));
            head = value.map(|value| self.routines[id.0 as usize].value = Some(value));
            (self.symbols.routine, self.in_one_line_def) = (outer, false);
        }
        if head.is_ok()
            && self.routine(id).is_late_bound
            && self.rules.resolving.def_declares
            && !self.is_command
        {
            self.declare(Kind::Define(id));
        }
        self.push(head.map_or_else(Kind::Fault, |()| Kind::Define(id)));
        Ok(())
    }

    fn check_head(&self, id: RoutineId, written: &ast::Routine) -> Resolved<()> {
        let routine = self.routine(id);
        let types =
            |routine: &Routine| Vec::from_iter(routine.parameters.iter().map(|&p| self.ty(p)));
        if routine.first != id && routine.kind == RoutineKind::Procedure {
            return self.misplaced("an earlier SUB or FUNCTION has this name");
        }
        if types(routine) != types(self.routine(routine.first)) {
            let message = "an earlier DEF gives this function other parameters";
            return fault(Cause::Arguments, self.span, message);
        }
        let symbols = self.written_parameters(id);
        for (at, ((_, place), symbol)) in written.parameters.iter().zip(&symbols).enumerate() {
            let (is_def, key) = (
                routine.kind == RoutineKind::Def,
                self.symbols.key(place.name, false),
            );
            let why = match &place.subscripts {
                Some(_) if is_def => "is an array, which a DEF cannot take",
                // QuickBASIC gave the number of subscripts there.
                Some(bounds) if bounds.len() > self.rules.resolving.passes_by_reference.into() => {
                    "should have nothing in its brackets"
                }
                None if self.symbols.is_constant(key) => {
                    return self.wrong(Cause::Constant, place.span, "is a CONST");
                }
                _ if is_def => continue,
                _ if symbols[..at].contains(symbol) => "is a parameter already",
                _ if self.function_named(place.name).is_some() => "is a function",
                _ => continue,
            };
            return self.wrong(Cause::Syntax, place.span, why);
        }
        Ok(())
    }

    /// The routine that the statement is in, if `word` is what began it.
    fn routine_of(&self, word: RoutineWord) -> Option<RoutineId> {
        let (id, kind) = self.symbols.routine?;
        let began = match (kind, self.routine(id).result) {
            (RoutineKind::Def, _) => RoutineWord::Def,
            (RoutineKind::Procedure, None) => RoutineWord::Sub,
            (RoutineKind::Procedure, Some(_)) => RoutineWord::Function,
        };
        (began == word && !self.is_command).then_some(id)
    }

    pub fn end_routine(&mut self, word: RoutineWord) -> Resolved<()> {
        let Some(id) = self.routine_of(word) else {
            return self.misplaced(match word {
                RoutineWord::Def => "FNEND has no DEF to close",
                RoutineWord::Sub => "END SUB has no SUB to close",
                RoutineWord::Function => "END FUNCTION has no FUNCTION to close",
            });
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
            let returns = body.iter_mut().filter(|it| matches!(it.kind, Kind::Return));
            returns.for_each(|statement| statement.kind = Kind::Leave(id));
        }
        Ok(())
    }

    pub fn exit_routine(&mut self, word: RoutineWord) -> Resolved<Kind> {
        match self.routine_of(word) {
            Some(id) => Ok(Kind::Leave(id)),
            None => self.misplaced("this EXIT is not inside a routine of its kind"),
        }
    }

    /// `RETURN value` sets the result, and gives the statement that leaves.
    pub fn return_value(&mut self, written: &ast::Expr) -> Resolved<Kind> {
        let function = self.routine_of(RoutineWord::Function);
        let Some((id, symbol)) = function.and_then(|id| Some((id, self.routine(id).result?)))
        else {
            let message = "only a FUNCTION can RETURN a value";
            return fault(Cause::Syntax, written.span, message);
        };
        let value = self.stored(written, self.ty(symbol))?;
        let place = Place::whole(symbol, written.span);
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

    /// Leaves [`Symbol::hides`] only where code outside a DEF's own text could read the parameter:
    /// given `DEF FNA(X)=FNB(1)` and `DEF FNB(Y)=X`, that is for X and not for Y.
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
            let (body, value) = (
                &self.layout.statements[routine.statements.clone()],
                &routine.value,
            );
            let kinds = || body.iter().map(|statement| &statement.kind);
            value.iter().for_each(|value| value.walk(&mut visit));
            kinds().for_each(|kind| kind.walk(&mut visit));
            mentioned.extend(kinds().flat_map(Kind::places).map(|place| place.symbol));
            let line = |at: Option<&Statement>| self.listing.lines[at?.line].number;
            let own_lines = line(body.first())..=line(body.last());
            let is_own =
                |it: &Target| matches!(it.label, Label::Number(n) if own_lines.contains(&Some(n)));
            *jumps = !kinds().flat_map(Kind::targets).all(is_own);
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
