//! The functions of strings.

use language::dialects::rules::Characters;
use language::source::code_page;

use crate::compile::code::{Operand, Slot};
use crate::memory::cost;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, fault};

impl<N: Real> Vm<N> {
    pub fn character(&self, code: Operand) -> Step<char> {
        if self.rules.running.wraps_character_codes {
            return Ok(char::from(
                self.whole(self.number(code)).rem_euclid(256.0) as u8
            ));
        }
        let code = self.ranged(
            code,
            "a character code",
            0,
            self.rules.running.highest_character as usize,
        )?;
        if self.rules.display.characters == Characters::Pc {
            return Ok(code_page::glyph(code as u8));
        }
        char::from_u32(code as u32).map_or_else(
            || fault(Cause::Argument, format!("{code} is not a character")),
            Ok,
        )
    }

    #[inline]
    pub fn first_code(&self, text: Operand) -> Step<f64> {
        match self.text(text).first() {
            Some(&c) => Ok(u32::from(c).into()),
            None if self.rules.running.clamps_positions => Ok(0.0),
            None => fault(Cause::Argument, "ASC needs a string that is not empty"),
        }
    }

    #[inline]
    pub fn mid(&mut self, to: Slot, args: &[Operand]) -> Step {
        let length = args
            .get(2)
            .map_or(Ok(usize::MAX), |&n| self.count(n, "a length"))?;
        self.substring(to, args[0], self.start(args[1])?, length)
    }

    pub fn right(&mut self, to: Slot, from: Operand, length: usize) -> Step {
        self.substring(
            to,
            from,
            self.text(from).len().saturating_sub(length),
            length,
        )
    }

    pub fn segment(&mut self, to: Slot, args: &[Operand]) -> Step {
        let (start, end) = (self.start(args[1])?, self.count(args[2], "a position")?);
        self.substring(to, args[0], start, end.saturating_sub(start))
    }

    /// STRING$, or SPACE$ if there is no `part`.
    pub fn repeat(&mut self, to: Slot, count: Operand, part: Option<Operand>) -> Step {
        let mut part = match part {
            Some(text @ Operand::Text(_)) => self.text(text).to_vec(),
            Some(code) => vec![self.character(code)?],
            None => vec![' '],
        };
        if self.rules.running.repeats_one_character {
            part.truncate(1);
        }
        let count = self.count(count, "a count")?;
        self.check_length(count.saturating_mul(part.len()))?;
        self.set_text(to, &part.repeat(count))
    }

    /// MID$ as a statement, which never changes the length of the string.
    pub fn overwrite(&mut self, to: Slot, args: &[Operand]) -> Step {
        let (whole, mut new) = (self.text(args[0]).len(), self.text(args[1]).to_vec());
        let start = self.ranged(args[2], "the position in MID$", 1, whole)? - 1;
        let length = args
            .get(3)
            .map_or(Ok(usize::MAX), |&n| self.count(n, "a length"))?;
        new.truncate(length.min(whole - start));
        if args[0] != Operand::Text(to) {
            self.substring(to, args[0], 0, whole)?;
        }
        self.texts[to as usize][start..][..new.len()].copy_from_slice(&new);
        self.fuel -= cost(new.len());
        Ok(())
    }

    /// Where `part` first is in `text`, not before `start`, counting from 1; or 0.
    pub fn find(&mut self, text: Operand, part: Operand, start: usize) -> f64 {
        self.fuel -= cost(self.text(text).len());
        let Some(rest) = self.text(text).get(start..) else {
            return 0.0;
        };
        if rest.is_empty() && self.rules.running.instr_stops_at_end {
            return 0.0;
        }
        let found = if let &[wanted] = self.text(part) {
            rest.iter().position(|&c| c == wanted)
        } else {
            // The library's search takes linear time, whatever the strings.
            let rest: String = rest.iter().collect();
            rest.find(&self.string(part))
                .map(|at| rest[..at].chars().count())
        };
        found.map_or(0.0, |offset| (start + offset + 1) as f64)
    }

    /// The start and, if given, the length of `A$[I,J]`.
    fn slice_range(&self, positions: &[Operand]) -> Step<(usize, Option<usize>)> {
        let highest = self.rules.running.longest_string;
        let start = self.ranged(positions[0], "the start of a slice", 1, highest + 1)? - 1;
        let end = positions
            .get(1)
            .map(|&end| self.ranged(end, "the end of this slice", start, highest));
        Ok((start, end.transpose()?.map(|end| end - start)))
    }

    pub fn slice(&mut self, to: Slot, from: Operand, positions: &[Operand]) -> Step {
        let (start, length) = self.slice_range(positions)?;
        let mut part = self.text(from).get(start..).unwrap_or_default().to_vec();
        part.resize(length.unwrap_or(part.len()), ' ');
        self.set_text(to, &part)
    }

    /// With an end, the new part is padded or cut to fit. With none, the string ends with it.
    pub fn splice(&mut self, to: Slot, args: &[Operand]) -> Step {
        let (start, length) = self.slice_range(&args[2..])?;
        let (mut text, mut part) = (self.text(args[0]).to_vec(), self.text(args[1]).to_vec());
        part.resize(length.unwrap_or(part.len()), ' ');
        let end = start + part.len();
        text.resize(
            if length.is_some() {
                text.len().max(end)
            } else {
                end
            },
            ' ',
        );
        text.splice(start..end, part);
        self.set_text(to, &text)
    }
}
