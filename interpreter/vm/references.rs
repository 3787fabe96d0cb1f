//! Parameters that are passed by reference.
//!
//! A call pushes a reference for each, so those of the routine that is running are the top of a
//! stack. A local has no lasting register to refer to, as each call of its routine uses the same
//! one. So the call saves it, the reference is to the saved value, and leaving puts that back.

use crate::compile::code::{CallSite, Code, Operand, Referent};
use crate::memory::{Text, copy};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, fault};

#[derive(Clone, Copy)]
pub enum Reference {
    Register(usize),
    /// An index among the saved numbers, or among the saved strings.
    Saved(usize),
    /// An entry of `Arrays::bindings`, and the index of a cell.
    Element(usize, usize),
    /// An index among the copies.
    Copy(usize),
}

/// An element that a call works on in its own copy, as QBasic's did.
pub struct ElementCopy<N> {
    pub number: N,
    text: Text,
    binding: usize,
    index: usize,
}

impl<N: Real> Vm<N> {
    /// Pushes the references of a call that has saved nothing yet.
    pub fn refer(&mut self, site: &CallSite, code: &Code) -> Step {
        let (first, live) = (self.saved.references.len(), code.list(site.live));
        let copies = self.saved.copies.len();
        for &referent in &site.referents {
            let reference = match referent {
                Referent::Global(symbol) => Reference::Register(symbol.0.into()),
                Referent::Passed(depth) => self.saved.references[first - usize::from(depth)],
                Referent::Lent(at) => {
                    let saved = if let Operand::Text(_) = live[at] {
                        self.saved.texts.len()
                    } else {
                        self.saved.numbers.len()
                    };
                    Reference::Saved(saved + saved_before(live, at))
                }
                Referent::Element(array, subscripts) => {
                    let index = self.locate(array, code.list(subscripts));
                    let index = index.inspect_err(|_| {
                        self.saved.references.truncate(first);
                        self.saved.copies.truncate(copies);
                    })?;
                    self.refer_to_element(self.arrays.bindings[usize::from(array.0)], index)
                }
            };
            self.saved.references.push(reference);
        }
        Ok(())
    }

    fn refer_to_element(&mut self, binding: usize, index: usize) -> Reference {
        let element = Reference::Element(binding, index);
        if !self.rules.running.copies_elements {
            return element;
        }
        let (number, text) = (
            self.number_at(element).unwrap_or_default(),
            self.text_at(element).cloned().unwrap_or_default(),
        );
        self.memory.adopt(&text);
        self.saved.copies.push(ElementCopy {
            number,
            text,
            binding,
            index,
        });
        Reference::Copy(self.saved.copies.len() - 1)
    }

    /// Pops the references of a call that has ended, and copies its elements back, the last first.
    pub fn drop_references(&mut self, site: &CallSite) {
        let references = &mut self.saved.references;
        references.truncate(references.len() - site.referents.len());
        for _ in site
            .referents
            .iter()
            .filter(|referent| matches!(referent, Referent::Element(..)))
        {
            let Some(mut copy) = self.saved.copies.pop() else {
                return;
            };
            let array = self.arrays.bound_mut(copy.binding);
            if let Some(text) = array.texts.get_mut(copy.index) {
                std::mem::swap(text, &mut copy.text);
            } else if let Some(number) = array.numbers().get_mut(copy.index) {
                *number = copy.number;
            }
            self.memory.release(copy.text);
        }
    }

    pub fn reference(&self, depth: usize) -> Option<Reference> {
        let references = &self.saved.references;
        references
            .get(references.len().checked_sub(depth)?)
            .copied()
    }

    pub fn number_at(&self, reference: Reference) -> Option<N> {
        match reference {
            Reference::Register(register) => self.numbers.get(register),
            Reference::Saved(index) => self.saved.numbers.get(index),
            Reference::Copy(index) => self.saved.copies.get(index).map(|copy| &copy.number),
            Reference::Element(binding, index) => {
                let array = self.arrays.bound(binding);
                array.list.get(index).or(array.table.get(index))
            }
        }
        .copied()
    }

    pub fn text_at(&self, reference: Reference) -> Option<&Text> {
        match reference {
            Reference::Register(slot) => self.texts.get(slot),
            Reference::Saved(index) => self.saved.texts.get(index),
            Reference::Copy(index) => self.saved.copies.get(index).map(|copy| &copy.text),
            Reference::Element(binding, index) => self.arrays.bound(binding).texts.get(index),
        }
    }

    pub fn fetch(&mut self, to: Operand, depth: u16) -> Step {
        let reference = self.reference(depth.into());
        if let Operand::Text(slot) = to {
            let text = reference
                .and_then(|at| self.text_at(at))
                .map_or_else(gone, Ok)?
                .clone();
            return self.set_text(slot, &text);
        }
        self.numbers[usize::from(to.reg())] = reference
            .and_then(|at| self.number_at(at))
            .map_or_else(gone, Ok)?;
        Ok(())
    }

    pub fn store_through(&mut self, from: Operand, depth: u16) -> Step {
        let reference = self.reference(depth.into()).map_or_else(gone, Ok)?;
        if let Operand::Text(_) = from {
            let text = self.text(from).to_vec();
            let kept = match reference {
                Reference::Register(slot) => self.texts.get_mut(slot),
                Reference::Saved(index) => self.saved.texts.get_mut(index),
                Reference::Copy(index) => {
                    self.saved.copies.get_mut(index).map(|copy| &mut copy.text)
                }
                Reference::Element(binding, index) => {
                    self.arrays.bound_mut(binding).texts.get_mut(index)
                }
            };
            self.fuel -= copy(&text, kept.map_or_else(gone, Ok)?, &mut self.memory)?;
            return Ok(());
        }
        let number = self.real(from.reg());
        let kept = match reference {
            Reference::Register(register) => self.numbers.get_mut(register),
            Reference::Saved(index) => self.saved.numbers.get_mut(index),
            Reference::Copy(index) => self
                .saved
                .copies
                .get_mut(index)
                .map(|copy| &mut copy.number),
            Reference::Element(binding, index) => {
                self.arrays.bound_mut(binding).numbers().get_mut(index)
            }
        };
        *kept.map_or_else(gone, Ok)? = number;
        Ok(())
    }
}

/// How many numbers a call saves before a number that it lends, or strings before a string.
pub fn saved_before(live: &[Operand], at: usize) -> usize {
    let is_text = |operand: &Operand| matches!(operand, Operand::Text(_));
    live[..at]
        .iter()
        .filter(|other| is_text(other) == is_text(&live[at]))
        .count()
}

fn gone<T>() -> Step<T> {
    fault(
        Cause::Subscript,
        "this was passed as an element, and its array has since been made smaller",
    )
}
