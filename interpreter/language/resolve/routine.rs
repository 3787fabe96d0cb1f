//! Routines, and the other declarations that hold above the place where they are written.

use std::collections::HashSet;
use std::ops::Range;

use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use crate::syntax::ast::{self, Kind as Written, RoutineWord};

impl Resolver<'_> {
    /// The first pass, which finds what a statement may need from statements below it.
    pub fn declare_all(&mut self, lines: Range<usize>) {
        let (tree, mut procedure) = (self.tree, None);
        let first = tree
            .statements
            .partition_point(|statement| statement.line < lines.start);
        let statements = tree.statements.iter().enumerate().skip(first);
        for (index, statement) in statements.take_while(|(_, statement)| statement.line < lines.end)
        {
            match &statement.kind {
                Written::Routine(routine) => {
                    self.turn_to(index);
                    let id = self.declare_routine(routine);
                    procedure = procedure.or((routine.word != RoutineWord::Def).then_some(id));
                }
                Written::EndRoutine(_) => procedure = None,
                Written::Const(constants) => {
                    for (place, _) in constants {
                        let key = self.symbols.key(place.name, false);
                        let symbol =
                            self.symbols
                                .within(Scope::Constant, place.name, key, place.span);
                        self.symbols.list[usize::from(symbol.0)].scope = Scope::Constant;
                        self.symbols.usage(symbol).is_declared = true;
                        self.symbols.share(key, None);
                    }
                }
                Written::Shared(places) if procedure.is_some() => self.share(places, procedure),
                Written::Dim {
                    places,
                    shared: true,
                } => self.share(places, None),
                Written::Dim { places, .. } if self.rules.resolving.slices => {
                    places.iter().for_each(|place| self.note_length(place))
                }
                Written::Image(format) => {
                    let number = self.listing.lines[statement.line].number;
                    self.images
                        .extend(number.map(|number| (number, format.as_str())));
                }
                _ => {}
            }
        }
    }

    fn share(&mut self, places: &[ast::Place], with: Option<RoutineId>) {
        for place in places {
            self.symbols.share(
                self.symbols.key(place.name, place.subscripts.is_some()),
                with,
            );
        }
    }

    fn note_length(&mut self, place: &ast::Place) {
        if let Some(
            [
                ast::Expr {
                    kind: ast::ExprKind::Number(length, _),
                    ..
                },
                ..,
            ],
        ) = place.subscripts.as_deref()
            && self.is_slice(place.name)
        {
            let symbol = self.symbols.find(place.name, false, place.span);
            self.lengths.insert(
                symbol,
                (*length as usize).min(self.rules.running.longest_string),
            );
        }
    }

    fn declare_routine(&mut self, written: &ast::Routine) -> RoutineId {
        let id = RoutineId(self.routines.len() as u32);
        let key = self.symbols.key(written.name, false);
        let kind = if written.word == RoutineWord::Def {
            RoutineKind::Def
        } else {
            RoutineKind::Procedure
        };
        let mut parameters = Vec::new();
        for place in &written.parameters {
            let key = self.symbols.key(place.name, place.subscripts.is_some());
            let symbol = self
                .symbols
                .within(Scope::Parameter(id), place.name, key, place.span);
            if kind == RoutineKind::Def && self.rules.resolving.def_has_dynamic_scope {
                let global = self
                    .symbols
                    .within(Scope::Global, place.name, key, place.span);
                self.symbols.list[usize::from(symbol.0)].hides = Some(global);
            }
            parameters.push(symbol);
        }
        let result = (written.word != RoutineWord::Sub).then(|| {
            self.symbols
                .within(Scope::Local(id), written.name, key, self.span)
        });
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
        let mut head = self.check_head(id, written);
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
                "arguments",
                self.span,
                "an earlier DEF gives this function other parameters",
            );
        }
        for (at, (place, symbol)) in written
            .parameters
            .iter()
            .zip(&routine.parameters)
            .enumerate()
        {
            let (code, complaint) = match &place.subscripts {
                Some(_) if routine.kind == RoutineKind::Def => {
                    ("syntax", "is an array, which a DEF cannot take")
                }
                Some(bounds) if !bounds.is_empty() => {
                    ("syntax", "should have nothing in its brackets")
                }
                None if self
                    .symbols
                    .is_constant(self.symbols.key(place.name, false)) =>
                {
                    ("constant", "is a CONST")
                }
                _ if routine.kind == RoutineKind::Def => continue,
                _ if routine.parameters[..at].contains(symbol) => {
                    ("syntax", "is a parameter already")
                }
                _ if self.function_named(place.name).is_some() => ("syntax", "is a function"),
                _ => continue,
            };
            return fault(
                code,
                place.span,
                format!("`{}` {complaint}", self.written(place.span)),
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
            return fault("syntax", written.span, "only a FUNCTION can RETURN a value");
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
