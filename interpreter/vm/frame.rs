//! What the machine remembers of open loops, GOSUBs, calls and error handlers.

use std::num::NonZero;

use language::diagnostic::Diagnostic;
use language::resolve::program::RoutineId;

use super::memory::Text;
use super::real::Real;
use crate::compile::code::{Address, Reg};

#[derive(Clone, Copy)]
pub enum Frame<N> {
    For {
        counter: Reg,
        body: Address,
        progression: Progression<N>,
    },
    Gosub {
        resume: Address,
    },
    Call {
        resume: Address,
        routine: RoutineId,
        /// Where `fast` goes on, if it made the call.
        cell: Option<NonZero<u32>>,
    },
}

impl<N> Frame<N> {
    /// Leaves the end of a call to `execute`.
    pub fn forget_cell(&mut self) {
        if let Self::Call { cell, .. } = self {
            *cell = None;
        }
    }
}

/// Where a number or a string is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    Register(usize),
    /// An index among the saved numbers, or among the saved strings.
    Saved(usize),
    /// An entry of `Arrays::bindings`, and the index of a cell.
    Element(usize, usize),
}

/// What the open calls will put back.
#[derive(Default)]
pub struct Saved<N> {
    pub numbers: Vec<N>,
    pub texts: Vec<Text>,
    pub bindings: Vec<usize>,
    /// Those of the parameters that are passed by reference.
    pub references: Vec<Reference>,
    pub loops: Vec<Progression<N>>,
}

#[derive(Default)]
pub struct Traps {
    /// The last is in force. Each has the number of calls that are open where it runs.
    pub handlers: Vec<(Option<Address>, usize)>,
    /// The error that is being handled, and its statement.
    pub caught: Option<(Diagnostic, usize)>,
    /// What ERR, ERL and ERR$ give.
    pub number: u32,
    pub line: u32,
    pub message: String,
}

/// A loop's step and limit.
#[derive(Clone, Copy)]
pub struct Progression<N> {
    pub step: N,
    /// The loop goes on while its counter is between these, whichever way it counts.
    pub low: N,
    pub high: N,
}

impl<N: Real> Progression<N> {
    #[inline(always)]
    pub fn new(limit: N, step: N) -> Self {
        let (low, high) = match step {
            _ if step > N::ZERO => (-N::MAX, limit),
            _ if step < N::ZERO => (limit, N::MAX),
            // Nothing is between these, so NEXT gives it a second look.
            _ => (N::MAX + N::MAX, limit),
        };
        Self { step, low, high }
    }

    /// For a loop whose FOR has not run.
    pub fn finished() -> Self {
        Self {
            step: N::ONE,
            low: N::ONE,
            high: N::ZERO,
        }
    }

    #[inline(always)]
    pub fn holds(&self, value: N) -> bool {
        self.low <= value && value <= self.high
    }

    /// As `holds`, but with STEP 0 Microsoft's loop ends when the counter is exactly at the limit.
    pub fn goes_on(&self, value: N) -> bool {
        if self.step == N::ZERO {
            value != self.high
        } else {
            self.holds(value)
        }
    }
}

/// Opens a loop. An open loop on the same counter is dropped, with all the loops inside it.
#[inline(always)]
pub fn open_loop<N>(
    frames: &mut Vec<Frame<N>>,
    counter: Reg,
    body: Address,
    progression: Progression<N>,
) {
    if let Some(depth) = find_loop(frames, Some(counter)) {
        frames.truncate(depth);
    }
    frames.push(Frame::For {
        counter,
        body,
        progression,
    });
}

/// The innermost open loop on `wanted`, or on any counter. A GOSUB hides the loops outside it.
#[inline(always)]
pub fn find_loop<N>(frames: &[Frame<N>], wanted: Option<Reg>) -> Option<usize> {
    for (depth, frame) in frames.iter().enumerate().rev() {
        let Frame::For { counter, .. } = frame else {
            break;
        };
        if wanted.is_none_or(|wanted| wanted == *counter) {
            return Some(depth);
        }
    }
    None
}
