//! Calls of routines.
//!
//! A routine's locals have fixed registers, as globals do. A call saves what is in them, and
//! leaving puts that back, so each open call of a routine has its own. A procedure that can never be
//! open twice needs only to start them afresh.

use std::mem::{replace, take};

use language::limits;
use language::resolve::program::{RoutineId, Scope, SymbolId};

use super::array::Array;
use super::frame::Frame;
use super::real::Real;
use super::state::Vm;
use super::step::{Cause, Step, Value, fault};
use crate::compile::code::{Address, CallSite, Code, Op, Operand};

enum Argument {
    Value(Value),
    /// An entry of `Arrays::bindings`.
    Array(usize),
}

impl<N: Real> Vm<N> {
    /// The routine that a call of `name` runs now.
    pub fn meaning(&self, name: RoutineId) -> Step<RoutineId> {
        let routine = self.code.program.routine(name);
        match self.meanings[name.0 as usize] {
            _ if !routine.is_late_bound => Ok(name),
            Some(meaning) => Ok(meaning),
            None => fault(
                Cause::UndefinedFunction,
                format!("the DEF of {} has not run yet", routine.name),
            ),
        }
    }

    pub fn call(&mut self, site: &CallSite, code: &Code) -> Step {
        let routine = self.meaning(site.routine)?;
        self.check_room(routine)?;
        let callee = &code.routines[routine.0 as usize];
        // The arguments may be in the very registers that are about to be cleared.
        let argument = |&operand: &Operand| match operand {
            Operand::Array(array) => Argument::Array(self.arrays.bindings[usize::from(array.0)]),
            _ => Argument::Value(self.value(operand)),
        };
        let arguments: Vec<Argument> = code.list(site.arguments).iter().map(argument).collect();

        self.refer(site, code)?;
        code.list(site.live)
            .iter()
            .chain(&callee.locals)
            .for_each(|&operand| self.save(operand));
        callee
            .unsaved
            .iter()
            .for_each(|local| self.numbers[usize::from(local.reg())] = N::ZERO);
        self.saved.loops.extend(&self.loops[callee.loops.clone()]);
        self.fuel -= (callee.locals.len() + callee.unsaved.len()) as i64;
        self.frames.push(Frame::Call {
            resume: self.pc as Address,
            routine,
            cell: None,
        });
        self.calls += 1;

        for (&parameter, argument) in callee.parameters.iter().zip(&arguments) {
            match argument {
                Argument::Value(value) => self.set(parameter, value)?,
                Argument::Array(binding) => {
                    self.arrays.bindings[usize::from(parameter.array().0)] = *binding
                }
            }
        }
        self.pc = callee.entry as usize;
        Ok(())
    }

    fn check_room(&mut self, routine: RoutineId) -> Step {
        self.check_depth()?;
        let (routine, limit) = (self.code.program.routine(routine), limits::CALL_DEPTH);
        if self.calls == limit {
            return fault(
                Cause::Limit,
                format!(
                    "more than {limit} calls are open; does {} call itself for ever?",
                    routine.name
                ),
            );
        }
        // Functions of one line that call each other can do any amount of work in one statement.
        if self.calls > 0 && routine.value.is_some() {
            self.count_step()?;
        }
        let saved = &self.saved;
        let bytes = size_of_val(&saved.numbers[..])
            + size_of_val(&saved.texts[..])
            + size_of_val(&saved.references[..])
            + size_of_val(&saved.loops[..]);
        self.memory
            .check(bytes + size_of_val(&self.arrays.all[self.arrays.bindings.len()..]))
    }

    /// Keeps what a register holds, and leaves it fresh.
    fn save(&mut self, operand: Operand) {
        match operand {
            Operand::Number(register) | Operand::Double(register) => {
                self.saved
                    .numbers
                    .push(take(&mut self.numbers[usize::from(register)]));
            }
            Operand::Text(slot) => self.saved.texts.push(take(&mut self.texts[slot as usize])),
            Operand::Array(array) => {
                let fresh = self.arrays.all.len();
                if !self.is_parameter(array) {
                    self.arrays.all.push(Array::default());
                }
                self.saved.bindings.push(replace(
                    &mut self.arrays.bindings[usize::from(array.0)],
                    fresh,
                ));
            }
        }
    }

    fn restore(&mut self, operand: Operand) {
        match operand {
            Operand::Number(register) | Operand::Double(register) => {
                self.numbers[usize::from(register)] = self.saved.numbers.pop().unwrap_or_default();
            }
            Operand::Text(slot) => {
                let old = self.saved.texts.pop().unwrap_or_default();
                self.memory
                    .release(replace(&mut self.texts[slot as usize], old));
            }
            Operand::Array(array) => {
                if !self.is_parameter(array)
                    && let Some(own) = self.arrays.all.pop()
                {
                    own.release(&mut self.memory);
                }
                self.arrays.bindings[usize::from(array.0)] =
                    self.saved.bindings.pop().unwrap_or_default();
            }
        }
    }

    fn is_parameter(&self, array: SymbolId) -> bool {
        matches!(self.code.program.symbol(array).scope, Scope::Parameter(_))
    }

    /// The innermost call: its place among the frames, where it goes back to, and its routine.
    pub fn innermost_call(&self) -> Option<(usize, Address, RoutineId)> {
        self.frames
            .iter()
            .enumerate()
            .rev()
            .find_map(|(depth, frame)| match *frame {
                Frame::Call {
                    resume, routine, ..
                } => Some((depth, resume, routine)),
                Frame::For { .. } | Frame::Gosub { .. } => None,
            })
    }

    pub fn leave(&mut self, code: &Code) -> Step {
        let Some((_, _, routine)) = self.innermost_call() else {
            return fault(
                Cause::Structure,
                "the end of a routine is reached, but it was not called",
            );
        };
        let result = code.routines[routine.0 as usize]
            .result
            .map(|result| self.value(result));
        match (self.unwind(code), result) {
            (Some(site), Some(result)) => self.set(site.to, &result),
            _ => Ok(()),
        }
    }

    /// Closes the innermost call, and goes on after it.
    pub fn unwind<'c>(&mut self, code: &'c Code) -> Option<&'c CallSite> {
        let (depth, resume, routine) = self.innermost_call()?;
        let Op::Call(site) = code.ops[resume as usize - 1] else {
            return None;
        };
        let (site, callee) = (
            &code.calls[site as usize],
            &code.routines[routine.0 as usize],
        );
        for id in callee.loops.clone().rev() {
            self.loops[id] = self.saved.loops.pop()?;
        }
        code.list(site.live)
            .iter()
            .chain(&callee.locals)
            .rev()
            .for_each(|&operand| self.restore(operand));
        let references = &mut self.saved.references;
        references.truncate(references.len() - site.referents.len());
        self.frames.truncate(depth);
        self.calls -= 1;
        self.traps.handlers.pop_if(|(_, calls)| *calls > self.calls);
        self.pc = resume as usize;
        Some(site)
    }
}
