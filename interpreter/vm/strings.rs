//! Operations on strings.

use std::cmp::Ordering;
use std::mem::swap;

use super::memory::{ROOM_TO_GROW, copy, cost};
use super::real::Real;
use super::state::Vm;
use super::step::{Cause, Step, fault};
use crate::compile::code::{Operand, Slot};

impl<N: Real> Vm<N> {
    #[inline]
    pub fn check_length(&self, length: usize) -> Step {
        let limit = self.rules.running.longest_string;
        if length <= limit {
            return Ok(());
        }
        fault(
            Cause::StringTooLong,
            format!("the string would have {length} characters, and the limit is {limit}"),
        )
    }

    pub fn set_text(&mut self, to: Slot, text: &[char]) -> Step {
        self.check_length(text.len())?;
        self.fuel -= copy(text, &mut self.texts[to as usize], &mut self.memory)?;
        Ok(())
    }

    pub fn set_string(&mut self, to: Slot, text: &str) -> Step {
        let (length, kept) = (text.chars().count(), to as usize);
        self.check_length(length)?;
        self.memory.prepare(&mut self.texts[kept], length)?;
        self.texts[kept].extend(text.chars());
        self.fuel -= cost(length);
        Ok(())
    }

    pub fn join(&mut self, to: Slot, a: Slot, b: Slot) -> Step {
        let [to, a, b] = [to, a, b].map(|slot| slot as usize);
        let length = self.texts[a].len() + self.texts[b].len();
        self.check_length(length)?;
        if to == a
            && let Ok([text, end]) = self.texts.get_disjoint_mut([a, b])
            && text.capacity() >= length
        {
            text.extend_from_slice(end);
            return Ok(());
        }
        self.memory
            .prepare(&mut self.scratch, length.max(ROOM_TO_GROW))?;
        self.scratch.extend_from_slice(&self.texts[a]);
        self.scratch.extend_from_slice(&self.texts[b]);
        swap(&mut self.scratch, &mut self.texts[to]);
        self.fuel -= cost(length);
        Ok(())
    }

    /// Up to `length` characters, after skipping `start` of them.
    pub fn substring(&mut self, to: Slot, from: Operand, start: usize, length: usize) -> Step {
        let rest = self.texts[from.slot() as usize]
            .get(start..)
            .unwrap_or_default();
        self.fuel -= copy(
            &rest[..length.min(rest.len())],
            &mut self.scratch,
            &mut self.memory,
        )?;
        swap(&mut self.scratch, &mut self.texts[to as usize]);
        Ok(())
    }

    /// Cuts or pads a string to a length. An empty one is filled with the last argument.
    pub fn fit(&mut self, to: Slot, args: &[Operand]) -> Step {
        let mut text = self.text(args[0]).to_vec();
        let filler = if text.is_empty() {
            char::from(self.number(args[2]) as u8)
        } else {
            ' '
        };
        text.resize(self.number(args[1]) as usize, filler);
        self.set_text(to, &text)
    }

    /// An argument that is a number of characters.
    #[inline]
    pub fn count(&self, operand: Operand, what: &str) -> Step<usize> {
        self.measure(operand, what, 0)
    }

    /// An argument that is a position, as the number of characters before it.
    #[inline]
    pub fn start(&self, operand: Operand) -> Step<usize> {
        Ok(self.measure(operand, "a position in a string", 1)? - 1)
    }

    #[inline]
    fn measure(&self, operand: Operand, what: &str, lowest: usize) -> Step<usize> {
        let highest = self.rules.running.longest_string;
        if self.rules.running.clamps_positions {
            return Ok((self.whole(self.number(operand)) as usize).clamp(lowest, highest));
        }
        self.ranged(operand, what, lowest, highest)
    }

    pub fn compare_texts(&mut self, a: Slot, b: Slot) -> Ordering {
        let (mut a, mut b) = (&self.texts[a as usize][..], &self.texts[b as usize][..]);
        self.fuel -= cost(a.len().min(b.len()));
        if self.rules.running.ignores_trailing_spaces {
            [a, b] = [a, b].map(|text| {
                &text[..text
                    .iter()
                    .rposition(|&c| c != ' ')
                    .map_or(0, |last| last + 1)]
            });
        }
        a.cmp(b)
    }
}
