//! PEEK and POKE, on plain memory that stands in for the machine.

use std::fmt::Display;

use language::syntax::keywords::{leading_word, strip_spelling};

use crate::compile::code::Operand;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, fault};

const BYTES: usize = 1 << 16;

impl<N: Real> Vm<N> {
    pub fn needs_hardware<T>(&self) -> Step<T> {
        let word = leading_word(self.code.program.text(self.code.spans[self.pc - 1]));
        let word = word.trim_end_matches(|c: char| !c.is_alphabetic());
        let is_code = ["USR", "CALL", "SYS"]
            .iter()
            .any(|name| strip_spelling(word, name, false).is_some());
        let why = if is_code {
            ": it runs machine code"
        } else {
            ""
        };
        fault(
            Cause::Hardware,
            format!("{word} needs the original hardware{why}"),
        )
    }

    fn plain_byte(&mut self, address: usize) -> Step<&mut u8> {
        if !self.rules.running.has_memory {
            return self.needs_hardware();
        }
        self.lacks(
            "the machine",
            "the machine is not there, so PEEK and POKE reach only plain memory",
        );
        self.devices.library.bytes.resize(BYTES, 0);
        Ok(&mut self.devices.library.bytes[address])
    }

    /// Warns once of each thing that the machine had and this one has not.
    pub fn lacks(&mut self, what: &'static str, message: impl Display) {
        if !self.devices.library.missed.contains(&what) {
            self.devices.library.missed.push(what);
            self.warn(Cause::Hardware, message.to_string());
        }
    }

    /// What INP reads where no device answers.
    pub fn empty_port(&mut self) -> u8 {
        let result = match self.devices.micro {
            Some(_) => "OUT does nothing, and INP gives 255",
            None => "OUT does nothing, INP gives 255, and PEEK and POKE reach only plain memory",
        };
        self.lacks(
            "the machine",
            format_args!("the machine is not there, so {result}"),
        );
        u8::MAX
    }

    pub fn peek_byte(&mut self, address: Operand) -> Step<u8> {
        let address = self.word(address)?;
        if self.devices.micro.is_some() {
            return self.peek_machine(address);
        }
        self.plain_byte(address.into()).copied()
    }

    pub fn poke_byte(&mut self, address: Operand, value: Operand) -> Step {
        let (address, byte) = (self.word(address)?, self.byte(value)?);
        if self.devices.micro.is_some() {
            return self.poke_machine(address, byte);
        }
        *self.plain_byte(address.into())? = byte;
        Ok(())
    }

    pub fn byte(&self, value: Operand) -> Step<u8> {
        Ok(self.ranged(value, "a byte", 0, 255)? as u8)
    }
}
