//! Finds two strings changing places, as in every sort, so that they need not be copied.
//!
//! In `T$=A$(I): A$(I)=A$(J): A$(J)=T$`, the second assignment becomes an exchange of the two
//! buffers. The third then has nothing left to do, and gets no primitives. `execute` still runs all
//! three if the exchange gives up.

use language::resolve::program::{Operator, SymbolId};

use super::accumulator::{Builder, with};
use crate::compile::code::{FIRST_TEMPORARY, Op, Operand, Reg};
use crate::fast::superinstructions::Primitive::swap_text_at;

/// A read or a write of an element of a list of strings.
#[derive(Clone, Copy, PartialEq)]
struct Access {
    is_write: bool,
    array: SymbolId,
    /// A variable, with what is added to it or taken from it.
    subscript: (Reg, Option<(Operator, Reg)>),
    text: Operand,
}

impl Builder<'_> {
    /// If this instruction is the middle of a swap, translates it and gives the swap's last.
    pub fn swap(&mut self) -> Option<usize> {
        let at = self.at as usize;
        let Op::Set {
            from: from @ Operand::Text(_),
            array,
            subscripts,
        } = self.code.ops[at]
        else {
            return None;
        };
        let is_step = |&address: &usize| self.sum(address).is_none();
        let (first, last) = (
            (0..at.checked_sub(1)?).rfind(is_step)?,
            (at + 1..).find(is_step)?,
        );
        let [saved, read, written, restored] =
            [first, at - 1, at, last].map(|address| self.access(address));
        let (saved, read) = (saved?, read?);
        let is_swap = !saved.is_write
            && !read.is_write
            && (read.array, read.text) == (array, from)
            && saved.text != from
            && written?
                == Access {
                    is_write: true,
                    text: from,
                    ..saved
                }
            && restored?
                == Access {
                    is_write: true,
                    text: saved.text,
                    ..read
                }
            && self.holds(from)
            && self.code.is_read_once(from, self.at - 1)
            && !self.is_target[first + 1..=last].contains(&true);
        is_swap.then(|| {
            self.view_with(from.slot() as u16, self.code.list(subscripts)[0].reg());
            self.emit(swap_text_at, with([array.0]));
            last
        })
    }

    /// The temporary, the variable and the addend of an instruction such as `J+1`.
    fn sum(&self, address: usize) -> Option<(Reg, Reg, (Operator, Reg))> {
        match *self.code.ops.get(address)? {
            Op::Arithmetic {
                operator: operator @ (Operator::Add | Operator::Subtract),
                to,
                a,
                b,
            } if to >= FIRST_TEMPORARY && a.max(b) < FIRST_TEMPORARY => {
                Some((to, a, (operator, b)))
            }
            _ => None,
        }
    }

    fn access(&self, address: usize) -> Option<Access> {
        let (is_write, text, array, subscripts) = match *self.code.ops.get(address)? {
            Op::Get {
                to,
                array,
                subscripts,
            } => (false, to, array, subscripts),
            Op::Set {
                from,
                array,
                subscripts,
            } => (true, from, array, subscripts),
            _ => return None,
        };
        let subscript = match *self.code.list(subscripts) {
            [Operand::Number(variable @ ..FIRST_TEMPORARY)] => (variable, None),
            [Operand::Number(temporary)] => {
                // Only sums, and the read of the value, may stand between a subscript and its use.
                let is_passed = |&at: &usize| {
                    self.sum(at).is_some()
                        || (is_write
                            && matches!(self.code.ops[at], Op::Get { to, .. } if to == text))
                };
                let before = (0..address).rev().take_while(is_passed);
                let (_, variable, addend) = before
                    .filter_map(|at| self.sum(at))
                    .find(|sum| sum.0 == temporary)?;
                (variable, Some(addend))
            }
            _ => return None,
        };
        Some(Access {
            is_write,
            array,
            subscript,
            text,
        })
    }
}
