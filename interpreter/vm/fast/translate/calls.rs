//! Calls, as one primitive for each thing that is saved or restored.

use language::resolve::program::{Kind, RoutineId, RoutineKind};

use super::builder::{Action, Builder, act, aimed, narrow};
use crate::compile::code::Operand::{Array, Number, Text};
use crate::compile::code::{CallSite, Operand, Referent, RoutineCode, ZERO};
use crate::fast::run::{Place, RETURNING};
use crate::fast::superinstructions::Primitive::*;

/// A call that saves more than this is left to `execute`, so that the code stays small.
const MOST_SAVED: usize = 40;

impl<'a> Builder<'a> {
    pub fn call(&mut self, site: &CallSite) -> Option<()> {
        let callee = self.simple_routine(site.routine)?;
        let (live, arguments) = (self.code.list(site.live), self.code.list(site.arguments));
        let slots = narrow(2 * self.code.text_count() as u32).map(|all| all / 2);
        let references = self.references(site).filter(|_| live.len() <= MOST_SAVED)?;
        self.flush();

        // What may give up comes before `enter`, and all that follows it is undone after the call.
        let elements = references
            .iter()
            .filter(|action| action.0 == refer_to_element);
        let mut before = Vec::from_iter(elements.map(|action| (find_element, action.1)));
        let (mut saves, mut restores) = (references.clone(), Vec::new());
        let locals = Vec::from_iter(live.iter().chain(&callee.locals));
        for (at, &&local) in locals.iter().enumerate() {
            let position = callee.parameters.iter().position(|&own| own == local);
            let argument = position.map(|position| arguments[position]);
            let is_changed = argument.is_some_and(|argument| locals[..at].contains(&&argument));
            let (saving, restoring, operands) = match local {
                // A string argument is copied to its parameter's twin, which the call swaps in.
                Text(slot) => {
                    let twin = slot + u32::from(slots?);
                    if let Some(argument) = argument {
                        let parts =
                            [twin, argument.slot()].map(|slot| Place::Register(slot).into());
                        before.push(act(assign_plain, &[self.add_parts(&parts)?]));
                    }
                    (
                        save_text,
                        restore_text,
                        [slot as u16, twin as u16, argument.is_none().into()],
                    )
                }
                Array(_) if is_changed => return None,
                Array(array) => (bind, unbind, [array.0, argument?.array().0, 0]),
                _ => {
                    let mut from = argument.map_or(ZERO, Operand::reg);
                    if is_changed {
                        before.push(act(load, &[from]));
                        from = self.spare();
                        before.push(act(store, &[from]));
                    }
                    (save, restore, [local.reg(), from, 0])
                }
            };
            saves.push(act(saving, &operands));
            restores.push(act(restoring, &operands));
        }
        for local in &callee.unsaved {
            let position = callee.parameters.iter().position(|own| own == local);
            let from = position.map_or(ZERO, |position| arguments[position].reg());
            before.extend([act(load, &[from]), act(store, &[local.reg()])]);
        }
        for id in callee.loops.clone() {
            saves.push(aimed(id as u32, act(save_loop, &[])));
            restores.push(aimed(id as u32, act(restore_loop, &[])));
        }
        if !references.is_empty() {
            restores.push(act(drop_references, &[references.len() as u16]));
        }
        restores.reverse();
        match callee.result {
            Some(Text(result)) => {
                restores.insert(0, act(swap_scratch, &[narrow(result)?]));
                restores.push(act(swap_scratch, &[narrow(site.to.slot())?]));
            }
            Some(_) => restores.push(act(store, &[site.to.reg()])),
            None => {}
        }

        let numbers = saves.iter().filter(|action| action.0 == save).count();
        before.push(act(enter, &[narrow(site.routine.0)?, numbers as u16]));
        saves.push(aimed(callee.entry, act(jump, &[])));
        let count = saves.len();
        self.commit([before, saves].concat());
        let end = self.actions.len();
        self.actions[end - count - 1].1.target = end as u32;
        self.emit(restores, RETURNING);
        Some(())
    }

    /// What pushes each reference of a call.
    fn references(&self, site: &CallSite) -> Option<Vec<Action>> {
        let push = |(&referent, pushed): (&Referent, u16)| {
            Some(match referent {
                Referent::Global(symbol) => act(refer_to_global, &[symbol.0]),
                Referent::Passed(depth) => act(refer_again, &[depth + pushed]),
                Referent::Lent(at) => {
                    let (is_text, before) = self.code.saved_before(site, at);
                    act(refer_to_saved, &[before as u16, is_text.into()])
                }
                Referent::Element(array, subscripts) => match self.code.list(subscripts) {
                    [subscript] => act(refer_to_element, &[array.0, subscript.reg()]),
                    _ => return None,
                },
            })
        };
        site.referents.iter().zip(0..).map(push).collect()
    }

    pub fn leave(&mut self) -> Option<Vec<Action>> {
        let statement = self.code.statement_at(self.at as usize);
        let Kind::Leave(id) = self.code.program.statements.get(statement)?.kind else {
            return None;
        };
        Some(match self.simple_routine(id)?.result {
            Some(Number(result)) => vec![act(load, &[result]), act(leave, &[])],
            _ => vec![act(leave, &[])],
        })
    }

    /// A SUB or a FUNCTION with few locals, and no arrays but those that are passed to it.
    fn simple_routine(&self, id: RoutineId) -> Option<&'a RoutineCode> {
        let (routine, code) = (
            self.code.program.routine(id),
            &self.code.routines[id.0 as usize],
        );
        let is_simple = routine.kind == RoutineKind::Procedure
            && code.locals.len() + code.unsaved.len() + code.loops.len() + code.references.len()
                <= MOST_SAVED
            && code.locals.iter().all(|local| match local {
                Array(_) => code.parameters.contains(local),
                other => matches!(other, Number(_) | Text(_)),
            });
        is_simple.then_some(code)
    }
}
