//! Changing to other code, and keeping some of the variables: CHAIN, and commands at the prompt.

use std::collections::HashMap;
use std::mem::{replace, take};
use std::rc::Rc;

use language::resolve::program::{Scope, Symbol, Type};

use crate::compile::code::{Code, Operand};
use crate::event::{Ending, Event};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, tell};

/// What makes a variable of one program the same as one of another.
fn identity(symbol: &Symbol) -> (&str, Type, bool, Scope) {
    let name = symbol.name.trim_end_matches(['%', '!', '#', '$']);
    (name, symbol.ty, symbol.is_array, symbol.scope)
}

impl<N: Real> Vm<N> {
    /// Asks the driver for the next listing.
    pub fn ask_to_chain(&mut self, args: &[Operand]) -> Step {
        self.close_all()?;
        let line = args
            .get(1)
            .map(|&line| self.number(line))
            .filter(|&line| line >= 0.0);
        self.devices.chaining = (
            line.map(|line| line as u32),
            args.get(2).map(|&all| self.number(all) != 0.0),
        );
        tell(Event::Ended(Ending::Chain(self.file_name(args[0]))))
    }

    pub fn chain_to(&mut self, code: Code) {
        let ((line, keeps_all), steps) = (take(&mut self.devices.chaining), self.devices.steps);
        self.forget_frames();
        self.meanings.clear();
        self.switch_to(code, |symbol| keeps_all.unwrap_or(symbol.is_common));
        let program = &self.code.program;
        (self.pc, self.next_datum, self.rules, self.devices.steps) = (0, 0, program.rules, steps);
        self.devices.folds_replies &= program.folds_replies();
        // The dialect that names a line has no declarations to run first.
        if let Some(number) = line {
            let from = program
                .listing
                .lines
                .partition_point(|line| line.number < Some(number));
            let statement = program
                .line_starts
                .get(from)
                .copied()
                .unwrap_or(program.statements.len());
            self.pc = self.code.starts[statement] as usize;
        }
    }

    /// Changes to `code`. The variables that are `kept` move to the registers that it has for them.
    pub fn switch_to(&mut self, code: Code, kept: impl Fn(&Symbol) -> bool) {
        let old = replace(&mut self.code, Rc::new(code));
        let (old_symbols, new) = (&old.program.symbols, Rc::clone(&self.code.program));
        let same = |(a, b): (&Symbol, &Symbol)| kept(a) && identity(a) == identity(b);
        let stay_put = old_symbols.len() <= new.symbols.len()
            && old_symbols.iter().zip(&new.symbols).all(same);
        self.has_inherited = true;
        self.texts.truncate(old_symbols.len());
        self.devices.restart(&new);
        if stay_put && self.code.extends(&old) {
            return self.fit_to_code();
        }
        let numbers = self.numbers[..old_symbols.len()].to_vec();
        self.numbers[..old_symbols.len()].fill(N::ZERO);
        let variables = numbers
            .into_iter()
            .zip(take(&mut self.texts))
            .zip(take(&mut self.arrays).all);
        self.fit_to_code();
        self.forget_frames();
        self.devices.files.forget_fields();
        let places: HashMap<_, usize> = new.symbols.iter().map(identity).zip(0..).collect();
        for (symbol, ((number, text), array)) in old_symbols.iter().zip(variables) {
            match places.get(&identity(symbol)) {
                Some(&at) if kept(symbol) => {
                    (self.numbers[at], self.texts[at], self.arrays.all[at]) = (number, text, array)
                }
                _ => {
                    self.memory.release(text);
                    array.release(&mut self.memory);
                }
            }
        }
    }
}
