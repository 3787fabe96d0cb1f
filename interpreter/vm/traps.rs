//! ON ERROR and RESUME.

use std::rc::Rc;

use language::diagnostic::{Cause, Diagnostic};
use language::dialects::errors::{self, RESUME_WITHOUT_ERROR};
use language::resolve::program::RoutineKind;

use super::real::Real;
use super::state::Vm;
use super::step::{Step, numbered_fault, raise};
use crate::compile::code::{Address, Op};

impl<N: Real> Vm<N> {
    pub fn on_error(&mut self, handler: Option<Address>, is_local: bool) -> Step {
        let calls = if is_local { self.calls } else { 0 };
        self.traps.handlers.retain(|&(_, outer)| outer < calls);
        self.traps.handlers.push((handler, calls));
        // Only `leave` knows to drop a call's handler.
        if is_local && let Some((depth, ..)) = self.innermost_call() {
            self.frames[depth].forget_cell();
        }
        // A handler gives up on its error with ON ERROR GOTO 0.
        match self.traps.caught.take_if(|_| handler.is_none()) {
            Some((fault, _)) if self.rules.running.handler_must_resume => raise(fault),
            _ => Ok(()),
        }
    }

    /// The handler that an error would go to now, and the calls that are open where it runs.
    pub fn handler(&self) -> Option<(Address, usize)> {
        if self.rules.running.handler_must_resume && self.traps.caught.is_some() {
            return None;
        }
        let &(handler, calls) = self.traps.handlers.last()?;
        Some((handler?, calls))
    }

    /// Goes to the handler, or gives the fault back if it is fatal.
    pub fn trap(&mut self, fault: Diagnostic) -> Option<Diagnostic> {
        let code = Rc::clone(&self.code);
        let is_trappable = (self.rules.running.traps_all_errors || fault.code == Cause::File)
            && !matches!(code.ops[self.pc], Op::End(_) | Op::Stop)
            && code.statement_at(self.pc) < code.first_command;
        let (true, Some(number), Some((handler, calls))) = (
            is_trappable,
            errors::microsoft_number(&fault),
            self.handler(),
        ) else {
            return Some(fault);
        };
        // A handler that does not exist cannot handle that very error.
        if fault.code == Cause::MissingTarget && self.pc == handler as usize {
            return Some(fault);
        }
        // A call that RESUME can go back into stays open.
        while self.calls > calls
            && let Some((_, _, routine)) = self.innermost_call()
            && let routine = code.program.routine(routine)
            && (routine.value.is_some()
                || (routine.kind == RoutineKind::Procedure
                    && !self.rules.running.handler_must_resume))
            && self.unwind(&code).is_some()
        {
            self.pc -= 1;
        }
        let statement = code.statement_at(self.pc);
        self.traps.number = errors::number_in(self.rules.running.error_numbers, number);
        self.traps.line = code.program.error_line(statement);
        self.traps.message.clone_from(&fault.message);
        self.traps.caught = Some((fault, statement));
        self.pc = handler as usize;
        None
    }

    /// Ends the handling of an error, and gives the statement that failed.
    fn release(&mut self) -> Step<usize> {
        let Some((_, statement)) = self.traps.caught.take() else {
            return numbered_fault(
                Cause::ResumeWithoutError,
                RESUME_WITHOUT_ERROR,
                "RESUME without an error",
            );
        };
        if self.rules.running.handler_must_resume {
            self.traps.number = 0;
        }
        Ok(statement)
    }

    pub fn resume_at(&mut self, target: Address) -> Step {
        if self.rules.running.handler_must_resume || self.traps.caught.is_some() {
            self.release()?;
        }
        // The line is in the main program.
        let code = Rc::clone(&self.code);
        while self
            .innermost_call()
            .is_some_and(|(_, _, id)| code.program.routine(id).kind == RoutineKind::Procedure)
            && self.unwind(&code).is_some()
        {}
        self.pc = target as usize;
        Ok(())
    }

    pub fn resume(&mut self, next: bool) -> Step {
        let (failed, program) = (self.release()?, &self.code.program);
        let statement = if next {
            program.resume_next_at(failed)
        } else {
            program.retry_at(failed)
        };
        self.pc = self.code.starts[statement] as usize;
        Ok(())
    }
}
