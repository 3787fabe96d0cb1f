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
        let saved = if op.b == 0 { run.variables.saved_numbers.len() } else { run.variables.saved.texts.len() };
        run.refer(Reference::Saved(saved + usize::from(op.a)), x)
    },
    refer_again => { let reference = run.variables.reference(op.a)?; run.refer(reference, x) },
    drop_references => {
        let references = &mut run.variables.saved.references;
        references.truncate(references.len() - usize::from(op.a));
        x
    },
}

impl<N: Real> Run<'_, N> {
    #[inline(always)]
    fn refer(&mut self, reference: Reference, x: N) -> N {
        self.variables.saved.references.push(reference);
        x
    }

    #[inline(always)]
    fn element(&self, op: &Operands<N>) -> Option<Reference> {
        let binding = self.variables.binding(op.a)?;
        let (array, subscript) = (self.variables.arrays.get(binding)?, self.r(op.b));
        let index = array.in_list((subscript + N::BIAS).bits())?;
        (index < array.count() && !subscript.has_fraction())
            .then_some(Reference::Element(binding, index))
    }

    #[inline(always)]
    fn referent(&mut self, depth: u16) -> Option<&mut N> {
        let variables = &mut self.variables;
        match variables.reference(depth)? {
            Reference::Register(register) => variables.numbers.get_mut(register),
            Reference::Saved(index) => variables.saved_numbers.get_mut(index),
            Reference::Element(binding, index) => {
                variables.arrays.get_mut(binding)?.numbers.get_mut(index)
            }
        }
    }
}
