//! Parameters that are passed by reference.
//!
//! A call pushes a reference for each, so those of the routine that is running are the top of a
//! stack. A local has no lasting register to refer to, as each call of its routine uses the same
//! one. So the call saves it, the reference is to the saved value, and leaving puts that back.

use language::resolve::program::SymbolId;

use crate::compile::code::{CallSite, Code, Operand, Referent};
use crate::frame::Reference;
use crate::memory::{Text, copy};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, fault};

impl<N: Real> Vm<N> {
    /// Pushes the references of a call that has saved nothing yet.
    pub fn refer(&mut self, site: &CallSite, code: &Code) -> Step {
        let reference = |referent: &Referent| match *referent {
            Referent::Global(symbol) => Ok(Reference::Register(symbol.0.into())),
            Referent::Passed(depth) => self.reference(depth.into()).map_or_else(gone, Ok),
            Referent::Lent(at) => Ok(Reference::Saved(match code.saved_before(site, at) {
                (true, before) => self.saved.texts.len() + before,
                (false, before) => self.saved.numbers.len() + before,
            })),
            Referent::Element(array, subscripts) => self.element(array, code.list(subscripts)),
        };
        let references = site
            .referents
            .iter()
            .map(reference)
            .collect::<Step<Vec<_>>>()?;
        self.saved.references.extend(references);
        Ok(())
    }

    pub fn element(&mut self, array: SymbolId, subscripts: &[Operand]) -> Step<Reference> {
        let index = self.locate(array, subscripts)?;
        Ok(Reference::Element(
            self.arrays.bindings[usize::from(array.0)],
            index,
        ))
    }

    pub fn reference(&self, depth: usize) -> Option<Reference> {
        let references = &self.saved.references;
        references
            .get(references.len().checked_sub(depth)?)
            .copied()
    }

    pub fn number_at(&self, reference: Reference) -> Option<&N> {
        match reference {
            Reference::Register(register) => self.numbers.get(register),
            Reference::Saved(index) => self.saved.numbers.get(index),
            Reference::Element(binding, index) => self.arrays.all.get(binding)?.numbers.get(index),
        }
    }

    pub fn text_at(&self, reference: Reference) -> Option<&Text> {
        match reference {
            Reference::Register(slot) => self.texts.get(slot),
            Reference::Saved(index) => self.saved.texts.get(index),
            Reference::Element(binding, index) => self.arrays.all.get(binding)?.texts.get(index),
        }
    }

    pub fn set_text_at(&mut self, reference: Reference, text: &[char]) -> Step {
        let kept = match reference {
            Reference::Register(slot) => self.texts.get_mut(slot),
            Reference::Saved(index) => self.saved.texts.get_mut(index),
            Reference::Element(binding, index) => self.arrays.all[binding].texts.get_mut(index),
        };
        self.fuel -= 1 + copy(text, kept.map_or_else(gone, Ok)?, &mut self.memory)?;
        Ok(())
    }

    pub fn fetch(&mut self, to: Operand, depth: u16) -> Step {
        let reference = self.reference(depth.into()).map_or_else(gone, Ok)?;
        if let Operand::Text(slot) = to {
            return self.set_text(
                slot,
                &self.text_at(reference).map_or_else(gone, Ok)?.clone(),
            );
        }
        self.numbers[usize::from(to.reg())] = *self.number_at(reference).map_or_else(gone, Ok)?;
        Ok(())
    }

    pub fn store_through(&mut self, from: Operand, depth: u16) -> Step {
        let reference = self.reference(depth.into()).map_or_else(gone, Ok)?;
        if let Operand::Text(slot) = from {
            return self.set_text_at(reference, &self.texts[slot as usize].clone());
        }
        let number = self.real(from.reg());
        let kept = match reference {
            Reference::Register(register) => self.numbers.get_mut(register),
            Reference::Saved(index) => self.saved.numbers.get_mut(index),
            Reference::Element(binding, index) => self.arrays.all[binding].numbers.get_mut(index),
        };
        *kept.map_or_else(gone, Ok)? = number;
        Ok(())
    }
}

fn gone<T>() -> Step<T> {
    let message = "this was passed as an element, and its array has since been made smaller";
    fault(Cause::Subscript, message)
}
