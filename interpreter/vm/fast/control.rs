//! The primitives that jump.

use std::mem::replace;
use std::num::NonZero;

use language::limits;
use language::resolve::program::{RoutineId, Type};

use super::numbers::{is_long, is_short};
use super::run::{Flow, Operands, Run, go_on, go_to};
use crate::frame::{Frame, Progression, open_loop};
use crate::real::Real;

macro_rules! branches {
    ($($name:ident $relation:tt,)*) => {$(
        #[inline(always)]
        pub fn $name(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
            if x $relation self.r(op.a) { go_to(op.target, x) } else { go_on(x) }
        }
    )*};
}

impl<N: Real> Run<'_, N> {
    branches! {
        if_less <,
        if_at_most <=,
        if_equal ==,
        if_unequal !=,
        if_at_least >=,
        if_greater >,
    }

    /// Stands for an instruction that has no primitives.
    #[inline(always)]
    pub fn give_up(&mut self, _: &Operands<N>, _: N) -> Flow<N> {
        None
    }

    #[inline(always)]
    pub fn jump(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        go_to(op.target, x)
    }

    /// `x` is whole. `target` is the first of `a` jumps, and `b` says whether to call the one chosen.
    #[inline(always)]
    pub fn on(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        let choice =
            Some(x.integer().wrapping_sub(1) as u64).filter(|&choice| choice < op.a.into())?;
        let target = self
            .cells
            .get(op.target as usize + choice as usize)?
            .operands
            .target;
        if op.b != 0 {
            self.push(Frame::Gosub {
                resume: op.origin + 1,
            })?;
        }
        go_to(target, x)
    }

    #[inline(always)]
    pub fn gosub(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        self.push(Frame::Gosub {
            resume: op.origin + 1,
        })?;
        go_to(op.target, x)
    }

    #[inline(always)]
    pub fn go_back(&mut self, _: &Operands<N>, x: N) -> Flow<N> {
        for (depth, frame) in self.frames.iter().enumerate().rev() {
            match *frame {
                Frame::For { .. } => {}
                Frame::Call { .. } => break,
                Frame::Gosub { resume } => {
                    let target = *self.entries.get(resume as usize)?;
                    self.frames.truncate(depth);
                    return go_to(target, x);
                }
            }
        }
        None
    }

    /// A FOR whose counter `a` is set already, with the limit `b` and the step `c`.
    #[inline(always)]
    pub fn open(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        let progression = Progression::new(self.r(op.b), self.r(op.c));
        self.has_room()?;
        open_loop(&mut self.frames, op.a, op.origin + 1, progression);
        go_on(x)
    }

    /// A FOR from `x` that tests first, and so jumps to its body or goes on. `d` is its id.
    #[inline(always)]
    pub fn test_and_open(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        let progression = Progression::new(self.r(op.b), self.r(op.c));
        if progression.step == N::ZERO {
            return None;
        }
        if !self.rules.resolving.stacks_loops {
            *self.loops.get_mut(usize::from(op.d))? = progression;
        } else if progression.holds(x) {
            self.has_room()?;
            open_loop(&mut self.frames, op.a, op.origin + 2, progression);
        }
        self.set_r(op.a, x);
        if progression.holds(x) {
            go_to(op.target, x)
        } else {
            go_on(x)
        }
    }

    /// `x` is the counter `a`, and the loop's frame must be the innermost. The body is `c`
    /// instructions back.
    #[inline(always)]
    pub fn next(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        match self.frames.last() {
            Some(&Frame::For {
                body, progression, ..
            }) if body + u32::from(op.c) == op.origin => {
                let flow = self.advance(op, x, progression)?;
                if flow.0.is_none() {
                    self.frames.pop();
                }
                Some(flow)
            }
            _ => None,
        }
    }

    /// The same where loops have no frames. `d` is the loop's id.
    #[inline(always)]
    pub fn next_paired(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        let progression = *self.loops.get(usize::from(op.d))?;
        self.advance(op, x, progression)
    }

    #[inline(always)]
    fn advance(&mut self, op: &Operands<N>, x: N, progression: Progression<N>) -> Flow<N> {
        let x = x + progression.step;
        // `b` is the counter's type. A wide register must round a single.
        let is_inexact =
            N::IS_WIDE && op.b == Type::Single as u16 && f64::from(x.to_f64() as f32) != x.to_f64();
        if is_inexact {
            return None;
        }
        if progression.holds(x) {
            self.set_r(op.a, x);
            return go_to(op.target, x);
        }
        // The last step of an integer can overflow.
        if progression.step == N::ZERO
            || (op.b == Type::Integer as u16 && !is_short(x))
            || !is_long(x)
        {
            return None;
        }
        self.set_r(op.a, x);
        go_on(x)
    }

    #[inline(always)]
    pub fn require(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        (*self.meanings.get(op.target as usize)?)?;
        go_on(x)
    }

    /// Opens a call of routine `a` that comes back to the cell `target`, and makes room to save `b`
    /// numbers. What follows cannot give up. It saves what `Vm::call` would, in the same order, so
    /// that `Vm::unwind` can undo it.
    #[inline(always)]
    pub fn enter(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        let saved = &self.variables.saved_numbers;
        if self.frames.len() >= limits::CALL_DEPTH || saved.capacity() - saved.len() < op.b.into() {
            return None;
        }
        self.push(Frame::Call {
            resume: op.origin + 1,
            routine: RoutineId(op.a.into()),
            cell: NonZero::new(op.target),
        })?;
        self.calls += 1;
        go_on(x)
    }

    /// Saves `R[a]`, and makes it `R[b]`.
    #[inline(always)]
    pub fn save(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        let (old, new, saved) = (
            self.r(op.a),
            self.r(op.b),
            &mut self.variables.saved_numbers,
        );
        // `enter` has made sure of this. Saying so again drops the code that grows the vector.
        (saved.len() != saved.capacity()).then(|| saved.push(old))?;
        self.set_r(op.a, new);
        go_on(x)
    }

    #[inline(always)]
    pub fn restore(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        let old = self.variables.saved_numbers.pop()?;
        self.set_r(op.a, old);
        go_on(x)
    }

    /// Passes the array `b` as the parameter `a`.
    #[inline(always)]
    pub fn bind(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        let binding = *self.variables.bindings.get(usize::from(op.b))?;
        let old = replace(self.variables.bindings.get_mut(usize::from(op.a))?, binding);
        self.variables.saved.bindings.push(old);
        go_on(x)
    }

    #[inline(always)]
    pub fn unbind(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        *self.variables.bindings.get_mut(usize::from(op.a))? =
            self.variables.saved.bindings.pop()?;
        go_on(x)
    }

    #[inline(always)]
    pub fn save_loop(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        self.variables
            .saved
            .loops
            .push(*self.loops.get(op.target as usize)?);
        go_on(x)
    }

    #[inline(always)]
    pub fn restore_loop(&mut self, op: &Operands<N>, x: N) -> Flow<N> {
        *self.loops.get_mut(op.target as usize)? = self.variables.saved.loops.pop()?;
        go_on(x)
    }

    /// Closes a call that `enter` opened, with the result `x`. The caller's cells restore what they
    /// saved.
    #[inline(always)]
    pub fn leave(&mut self, _: &Operands<N>, x: N) -> Flow<N> {
        let &Frame::Call { cell, .. } = self.frames.last()? else {
            return None;
        };
        let cell = cell?.get();
        self.frames.pop();
        self.calls -= 1;
        go_to(cell, x)
    }

    #[inline(always)]
    fn push(&mut self, frame: Frame<N>) -> Option<()> {
        self.has_room()?;
        self.frames.push(frame);
        Some(())
    }

    /// Leaving all growth to `execute` keeps calls, and the spills that they cause, out of handlers.
    #[inline(always)]
    fn has_room(&self) -> Option<()> {
        let depth = self.frames.len();
        (depth != self.frames.capacity() && depth < limits::CONTROL_DEPTH).then_some(())
    }
}
