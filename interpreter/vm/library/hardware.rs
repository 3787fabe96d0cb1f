//! PEEK and POKE, on plain memory that stands in for the machine.

use language::syntax::keywords::{leading_word, strip_spelling};

use super::characters::{code_of_glyph, video_glyph};
use crate::compile::code::Operand;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, fault};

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
            "hardware",
            format!("{word} needs the original hardware{why}"),
        )
    }

    /// The bits of a 16-bit number, which may be given with a sign or without.
    pub fn word(&self, number: Operand) -> Step<u16> {
        match self.whole(self.number(number)) {
            value if (-32_768.0..=65_535.0).contains(&value) => Ok(value as i32 as u16),
            value => fault(
                "overflow",
                format!(
                    "overflow: this takes -32768 to 65535, not {}",
                    self.shown(value)
                ),
            ),
        }
    }

    /// The row and column that an address shows, if it is in the machine's video memory.
    fn video_cell(&self, address: usize) -> Option<(usize, usize)> {
        let (rows, columns) = self.rules.display.size?;
        let offset = address.checked_sub(self.rules.display.address?)?;
        (offset < rows * columns).then_some((offset / columns, offset % columns))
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
            self.warn("hardware", format!("the machine is not there, so {result}"));
        }
    }

    /// What INP reads where no device answers.
    pub fn empty_port(&mut self) -> u8 {
        self.stand_in_for_machine(
            "OUT does nothing, INP gives 255, and PEEK and POKE reach only plain memory",
        );
        u8::MAX
    }

    pub fn peek_byte(&mut self, address: Operand) -> Step<u8> {
        let address = usize::from(self.word(address)?);
        if self.rules.running.has_apple_addresses
            && let Some(byte) = self.peek_apple(address as u16)?
        {
            return Ok(byte);
        }
        match self.video_cell(address) {
            Some(place) => Ok(code_of_glyph(self.shown_at(place)?.character)),
            None => self.plain_byte(address).copied(),
        }
    }

    pub fn poke_byte(&mut self, address: Operand, value: Operand) -> Step {
        let (address, byte) = (
            usize::from(self.word(address)?),
            self.ranged(value, "a byte", 0, 255)? as u8,
        );
        if self.rules.running.has_apple_addresses && self.poke_apple(address as u16, byte)? {
            return Ok(());
        }
        match self.video_cell(address) {
            Some(place) => self.shown_at(place)?.character = video_glyph(byte),
            None => *self.plain_byte(address)? = byte,
        }
        Ok(())
    }
}
