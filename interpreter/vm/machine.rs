//! The machine as its driver sees it, and the loop that runs instructions.

use std::mem::take;
use std::ops::Range;
use std::rc::Rc;

use language::diagnostic::{Cause, Diagnostic};
use language::resolve::program::SymbolId;
use language::source::Span;

use super::event::{Ending, Event};
use super::fast::{Run, Variables, translate};
use super::inspect::{OpenCall, Variable};
use super::library::devices::{Devices, Settings};
use super::real::Real;
use super::state::Vm;
use super::step::Pause;
use crate::compile::code::{Address, Code};

/// A running program, whatever the width of its registers.
pub trait Machine {
    /// Runs for about `budget` jumps.
    fn run(&mut self, budget: i64) -> Event;
    fn devices(&mut self) -> &mut Devices;
    fn code(&self) -> &Rc<Code>;
    /// The next instruction, which is the one that waits if any does.
    fn position(&self) -> Address;
    fn set_position(&mut self, position: Address);
    /// Keeps the variables, but changes to a longer version of the same program.
    fn reload(&mut self, code: Code);
    /// Starts another program of the same dialect. The random numbers and the step count go on.
    fn chain(&mut self, code: Code);
    /// A message about the next instruction, with the calls that led to it.
    fn report(&self, code: &'static str, message: &str) -> Diagnostic;
    /// The open GOSUBs and calls, innermost first.
    fn calls(&self) -> Vec<OpenCall>;
    /// The variables that one of those calls can see, its own first.
    fn variables(&self, call: usize) -> Vec<Variable>;
    /// Some elements of an array of that call, with the last subscript changing fastest.
    fn elements(&self, call: usize, array: SymbolId, cells: Range<usize>) -> Vec<String>;
    /// The value of a variable as plain text, or of an array's cell, counted round from the first.
    fn peek(&self, symbol: SymbolId, cell: usize) -> Option<String>;
}

pub fn new(code: Rc<Code>, settings: Settings) -> Box<dyn Machine> {
    if code.is_wide {
        Box::new(Vm::<f64>::new(code, settings))
    } else {
        Box::new(Vm::<f32>::new(code, settings))
    }
}

impl<N: Real> Vm<N> {
    #[inline(always)]
    fn run_fast(&mut self) {
        if self.fuel <= 0 || !self.fast.can_start_at(self.pc) {
            return;
        }
        let mut run = Run {
            cells: &self.fast.cells,
            entries: &self.fast.entries,
            parts: &self.fast.parts,
            rules: &self.rules,
            data: &self.code.program.data,
            data_numbers: &self.fast.data_numbers,
            next_datum: &mut self.next_datum,
            jumps_left: 0,
            paused: None,
            variables: Variables {
                numbers: &mut self.numbers,
                texts: &mut self.texts,
                arrays: &mut self.arrays.all,
                bindings: &mut self.arrays.bindings,
                saved_numbers: take(&mut self.saved.numbers),
                saved: &mut self.saved,
                longest_string: self.rules.running.longest_string.min(1 << 20),
            },
            scratch: &mut self.scratch,
            memory: &mut self.memory,
            frames: take(&mut self.frames),
            loops: &mut self.loops,
            calls: self.calls,
            random: &mut self.devices.random,
            meanings: &self.meanings,
        };
        run.start(&mut self.pc, &mut self.fuel);
        (self.frames, self.calls) = (run.frames, run.calls);
        self.saved.numbers = run.variables.saved_numbers;
    }

    fn run_until_event(&mut self) -> Event {
        let code = Rc::clone(&self.code);
        loop {
            self.run_fast();
            if self.fuel <= 0 {
                return self
                    .warnings
                    .pop_front()
                    .map_or(Event::Busy, Event::Warning);
            }
            self.warm_up -= 1;
            if self.warm_up == 0 {
                self.fast = translate(&code, self.has_inherited);
                // Each string register gets a twin, for calls.
                self.texts.resize_with(2 * code.text_count(), Vec::new);
            }
            let at = self.pc;
            self.pc += 1;
            self.fuel -= 1;
            if let Err(pause) = self.execute(&code.ops[at], &code)
                && let Some(event) = self.handle(*pause, at)
            {
                return event;
            }
        }
    }

    /// The event for the driver, unless the program traps the fault.
    fn handle(&mut self, pause: Pause, at: usize) -> Option<Event> {
        let mut fault = match pause {
            Pause::Tell(event) => return Some(event),
            Pause::Ask(request) => {
                self.pc = at;
                return Some(Event::Ask(request));
            }
            Pause::Fault(fault) => fault,
        };
        self.pc = at;
        self.devices.abandon_statement();
        if fault.span == Span::default() {
            fault.span = self.code.spans[at];
        }
        let mut fault = self.trap(fault)?;
        fault.notes.extend(self.traceback());
        Some(Event::Ended(Ending::Failed(fault)))
    }
}

impl<N: Real> Machine for Vm<N> {
    fn run(&mut self, budget: i64) -> Event {
        if let Some(warning) = self.warnings.pop_front() {
            return Event::Warning(warning);
        }
        self.fuel = budget;
        let event = self.run_until_event();
        self.devices.work += (budget - self.fuel) as u64;
        self.devices.print_to_screen();
        event
    }

    fn devices(&mut self) -> &mut Devices {
        &mut self.devices
    }

    fn code(&self) -> &Rc<Code> {
        &self.code
    }

    fn position(&self) -> Address {
        self.pc as Address
    }

    fn set_position(&mut self, position: Address) {
        self.pc = position as usize;
    }

    fn reload(&mut self, code: Code) {
        self.switch_to(code, |_| true);
    }

    fn chain(&mut self, code: Code) {
        self.chain_to(code);
    }

    fn report(&self, code: &'static str, message: &str) -> Diagnostic {
        let span = self.code.spans[self.pc.min(self.code.spans.len() - 1)];
        Diagnostic {
            notes: self.traceback(),
            ..Diagnostic::error(Cause::Other(code), span, message)
        }
    }

    fn calls(&self) -> Vec<OpenCall> {
        self.open_calls()
    }

    fn variables(&self, call: usize) -> Vec<Variable> {
        self.visible_variables(call)
    }

    fn elements(&self, call: usize, array: SymbolId, cells: Range<usize>) -> Vec<String> {
        self.shown_elements(call, array, cells)
    }

    fn peek(&self, symbol: SymbolId, cell: usize) -> Option<String> {
        self.plain_value(symbol, cell)
    }
}
