//! Calls, as one primitive for each thing that is saved or restored.

use language::resolve::program::{Kind, RoutineId, RoutineKind};

use super::accumulator::{Builder, SPARE, ZERO, narrow, numbered, with};
use crate::compile::code::Operand::{Array, Number, Text};
use crate::compile::code::{CallSite, Operand, Referent, Reg, RoutineCode};
use crate::fast::run::Operands;
use crate::fast::superinstructions::Primitive::{self, *};
use crate::references::saved_before;

/// A call that saves more than this is left to `execute`, so that the code stays small.
const MOST_SAVED: usize = 24;

impl<'a> Builder<'a> {
    pub fn call(&mut self, site: &CallSite) -> Option<()> {
        let callee = self.simple_routine(site.routine)?;
        let routine = narrow(site.routine.0)?;
        let (live, arguments) = (self.code.list(site.live), self.code.list(site.arguments));
        // Each register or array that is saved, and its new value.
        let mut changes: Vec<(Operand, Operand)> = Vec::new();
        // An argument that is in one of those must be put aside first.
        let mut copies: Vec<(Reg, Reg)> = Vec::new();
        // A string argument is copied to its parameter's twin, which the call then swaps in.
        let mut texts: Vec<(u16, u16)> = Vec::new();
        let slots = narrow(2 * self.code.text_count() as u32).map(|all| all / 2);
        let twin = |text: Operand| Some(text.slot() as u16 + slots?);
        if live.len() > MOST_SAVED {
            return None;
        }
        for &local in live.iter().chain(&callee.locals) {
            let position = callee.parameters.iter().position(|&own| own == local);
            if let Text(_) = local {
                if let Some(at) = position {
                    texts.push((narrow(arguments.get(at)?.slot())?, twin(local)?));
                }
                changes.push((local, Text(twin(local)?.into())));
                continue;
            }
            let mut new = position.map_or(Some(Number(ZERO)), |at| arguments.get(at).copied())?;
            if changes.iter().any(|&(changed, _)| changed == new) {
                let Number(argument) = new else { return None };
                new = Number(SPARE - copies.len() as Reg);
                copies.push((argument, new.reg()));
            }
            changes.push((local, new));
        }

        let text_result = match callee.result {
            Some(Text(result)) => Some([narrow(result)?, narrow(site.to.slot())?]),
            _ => None,
        };

        let references = self.references(site)?;

        self.begin(&[]);
        for &(_, element) in references
            .iter()
            .filter(|found| found.0 == refer_to_element)
        {
            self.emit(find_element, element);
        }
        for (argument, twin) in texts {
            self.emit(view, with([argument]));
            self.emit(store_text, with([twin]));
        }
        for (argument, spare) in copies {
            self.load(argument);
            self.emit(store, with([spare]));
        }
        let head = self.next_cell();
        let numbers = changes
            .iter()
            .filter(|change| matches!(change.0, Number(_)));
        self.emit(enter, with([routine, numbers.count() as u16]));
        for &(primitive, operands) in &references {
            self.emit(primitive, operands);
        }
        for &change in &changes {
            match change {
                (Array(array), from) => self.emit(bind, with([array.0, from.array().0])),
                (Text(slot), twin) => {
                    let is_fresh = !callee.parameters.contains(&Text(slot));
                    self.emit(
                        save_text,
                        with([slot as u16, twin.slot() as u16, is_fresh.into()]),
                    );
                }
                (number, from) => self.emit(save, with([number.reg(), from.reg()])),
            }
        }
        for id in callee.loops.clone() {
            self.emit(save_loop, numbered(id as u32));
        }
        self.emit_jump(jump, Operands::default(), callee.entry);

        self.come_back_from(head);
        if !references.is_empty() {
            self.emit(drop_references, with([references.len() as u16]));
        }
        if let Some([result, _]) = text_result {
            self.emit(swap_scratch, with([result]));
        }
        for id in callee.loops.clone().rev() {
            self.emit(restore_loop, numbered(id as u32));
        }
        for &(local, twin) in changes.iter().rev() {
            match local {
                Text(slot) => self.emit(restore_text, with([slot as u16, twin.slot() as u16])),
                Array(array) => self.emit(unbind, with([array.0])),
                number => self.emit(restore, with([number.reg()])),
            }
        }
        if let Some([_, to]) = text_result {
            self.emit(swap_scratch, with([to]));
        } else if callee.result.is_some() {
            self.gives(site.to);
            self.flush();
        }
        Some(())
    }

    /// What pushes each reference of a call.
    fn references(&self, site: &CallSite) -> Option<Vec<(Primitive, Operands)>> {
        let live = self.code.list(site.live);
        let push = |(&referent, pushed): (&Referent, u16)| {
            Some(match referent {
                Referent::Global(symbol) => (refer_to_global, with([symbol.0])),
                Referent::Passed(depth) => (refer_again, with([depth + pushed])),
                Referent::Lent(at) => (
                    refer_to_saved,
                    with([
                        saved_before(live, at) as u16,
                        matches!(live[at], Text(_)).into(),
                    ]),
                ),
                Referent::Element(array, subscripts) => match self.code.list(subscripts) {
                    [subscript] if !self.code.program.rules.running.copies_elements => {
                        (refer_to_element, with([array.0, subscript.reg()]))
                    }
                    _ => return None,
                },
            })
        };
        site.referents.iter().zip(0..).map(push).collect()
    }

    pub fn leave(&mut self) -> Option<()> {
        let statement = self.code.statement_at(self.at as usize);
        let Kind::Leave(id) = self.code.program.statements.get(statement)?.kind else {
            return None;
        };
        match self.simple_routine(id)?.result {
            Some(Text(_)) | None => self.begin(&[]),
            Some(result) => self.take(result.reg()),
        }
        self.emit(leave, Operands::default());
        Some(())
    }

    /// A SUB or a FUNCTION with few locals, and no arrays but those that are passed to it.
    fn simple_routine(&self, id: RoutineId) -> Option<&'a RoutineCode> {
        let (routine, code) = (
            self.code.program.routine(id),
            &self.code.routines[id.0 as usize],
        );
        let is_simple = routine.kind == RoutineKind::Procedure
            && code.locals.len() + code.loops.len() + code.references.len() <= MOST_SAVED
            && code.locals.iter().all(|local| match local {
                Array(_) => code.parameters.contains(local),
                other => matches!(other, Number(_) | Text(_)),
            });
        is_simple.then_some(code)
    }
}
