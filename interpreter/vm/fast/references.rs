//! The primitives for parameters that are passed by reference. Those that push one cannot give up.

use super::numbers::values;
use super::run::{Flow, Operands, Run, go_on};
use crate::real::Real;
use crate::references::Reference;

values! { run, op, x;
    fetch => *run.referent(op.a)?,
    put => { *run.referent(op.a)? = x; x },

    // It comes before a call that passes the element `R[b]` of the list `a`.
    find_element => { run.element(op)?; x },
    refer_to_element => { let element = run.element(op)?; run.refer(element, x) },
    refer_to_global => run.refer(Reference::Register(op.a.into()), x),
    // The call is about to save it, after `a` others of its kind. `b` says that it is a string.
    refer_to_saved => {
        let saved = if op.b == 0 { run.saved.numbers.len() } else { run.saved.texts.len() };
        run.refer(Reference::Saved(saved + usize::from(op.a)), x)
    },
    refer_again => { let reference = run.reference(op.a)?; run.refer(reference, x) },
    drop_references => {
        let references = &mut run.saved.references;
        references.truncate(references.len() - usize::from(op.a));
        x
    },
}

impl<N: Real> Run<'_, N> {
    #[inline(always)]
    fn refer(&mut self, reference: Reference, x: N) -> N {
        self.saved.references.push(reference);
        x
    }

    #[inline(always)]
    fn reference(&self, depth: u16) -> Option<Reference> {
        let references = &self.saved.references;
        references
            .get(references.len().wrapping_sub(depth.into()))
            .copied()
    }

    #[inline(always)]
    fn element(&mut self, op: &Operands) -> Option<Reference> {
        let (subscript, binding) = (self.r(op.b), *self.arrays.bindings.get(usize::from(op.a))?);
        let array = self.arrays.at(binding)?;
        let index = subscript.index(array.bases[0])?;
        matches!(array.extents[..], [extent] if index < extent)
            .then_some(Reference::Element(binding, index))
    }

    #[inline(always)]
    fn referent(&mut self, depth: u16) -> Option<&mut N> {
        match self.reference(depth)? {
            Reference::Register(register) => self.numbers.get_mut(register),
            Reference::Saved(index) => self.saved.numbers.get_mut(index),
            Reference::Copy(index) => self
                .saved
                .copies
                .get_mut(index)
                .map(|copy| &mut copy.number),
            Reference::Element(binding, index) => self.arrays.at(binding)?.numbers().get_mut(index),
        }
    }
}
