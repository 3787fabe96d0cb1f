//! PEEK and POKE, on plain memory that stands in for the machine.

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

    /// The bits of a 16-bit number, which may be given with a sign or without.
    pub fn word(&self, number: Operand) -> Step<u16> {
        match self.whole(self.number(number)) {
            value if (-32_768.0..=65_535.0).contains(&value) => Ok(value as i32 as u16),
            value => fault(
                Cause::Overflow,
                format!(
                    "overflow: this takes -32768 to 65535, not {}",
                    self.shown(value)
                ),
            ),
        }
    }

    fn plain_byte(&mut self, address: usize) -> Step<&mut u8> {
        if !self.rules.running.has_memory {
            return self.needs_hardware();
        }
        self.stand_in_for_machine("PEEK and POKE reach only plain memory");
        Ok(&mut self.devices.library.bytes[address])
    }

    /// Makes the memory, and warns, the first time that a program reaches for the machine.
    fn stand_in_for_machine(&mut self, result: &str) {
        if self.devices.library.bytes.is_empty() {
            self.devices.library.bytes.resize(BYTES, 0);
            self.warn(
                Cause::Hardware,
                format!("the machine is not there, so {result}"),
            );
        }
    }

    /// What INP reads where no device answers.
    pub fn empty_port(&mut self) -> u8 {
        self.stand_in_for_machine(match self.devices.micro {
            Some(_) => "OUT does nothing, and INP gives 255",
            None => "OUT does nothing, INP gives 255, and PEEK and POKE reach only plain memory",
        });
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
