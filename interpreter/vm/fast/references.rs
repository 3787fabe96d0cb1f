//! The primitives for parameters that are passed by reference. Those that push one cannot give up.

use super::numbers::values;
use super::run::{Flow, Operands, Run, go_on};
use crate::frame::Reference;
use crate::real::Real;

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
    fn element(&self, op: &Operands<N>) -> Option<Reference> {
        let array = self.variables.array(op.a)?;
        let subscript = Some(self.r(op.b)).filter(|subscript| !subscript.has_fraction())?;
        let index = array
            .in_list(subscript + N::BIAS)
            .filter(|&index| index < array.count())?;
        Some(Reference::Element(
            *self.variables.bindings.get(usize::from(op.a))?,
            index,
        ))
    }

    #[inline(always)]
    fn referent(&mut self, depth: u16) -> Option<&mut N> {
        match self.reference(depth)? {
            Reference::Register(register) => self.variables.numbers.get_mut(register),
            Reference::Saved(index) => self.saved.numbers.get_mut(index),
            Reference::Element(binding, index) => {
                self.variables.bound(binding)?.numbers.get_mut(index)
            }
        }
    }
}
