//! The translated code, and the state that its primitives work on.

use language::dialects::Rules;
use language::resolve::program::{Datum, RoutineId};

use crate::array::Array;
use crate::compile::code::{Address, Reg, Slot};
use crate::frame::{Frame, Progression, Reference, Saved};
use crate::library::random::Random;
use crate::memory::{Memory, Text};
use crate::real::{Real, cold_path};

/// So many jumps are taken before the handlers return. Where calls do not become jumps, each one
/// takes room on the stack until then.
pub const JUMPS_PER_SLICE: i64 = match (cfg!(trace_primitives), cfg!(tail_calls)) {
    (true, _) => 1,
    (_, true) => 512,
    _ => 6,
};

#[derive(Default)]
pub struct Fast<N> {
    pub cells: Vec<Cell<N>>,
    /// For each instruction, the cell at which a run can start, or [`NO_ENTRY`].
    pub entries: Vec<u32>,
    /// The strings that primitives name.
    pub parts: Vec<Part>,
    /// The value of each datum, which is infinite if READ could not simply take it as a number.
    pub data_numbers: Vec<N>,
}

impl<N> Fast<N> {
    #[inline(always)]
    pub fn can_start_at(&self, pc: usize) -> bool {
        self.entries.get(pc).is_some_and(|&entry| entry != NO_ENTRY)
    }
}

pub const NO_ENTRY: u32 = u32::MAX;
/// The origin of the cells that end a call. They are between two instructions, so no run stops there.
pub const RETURNING: Address = Address::MAX;

/// Runs the cells at the front of the slice and all that follow, given the accumulator and the jumps
/// that are left. It returns the instruction to go on from.
pub type Handler<N> = for<'a> fn(&mut Run<'a, N>, &'a [Cell<N>], N, i64) -> Address;

/// One primitive.
pub struct Cell<N> {
    /// It performs this primitive, and perhaps some of those that follow.
    pub handler: Handler<N>,
    pub operands: Operands<N>,
}

#[derive(Clone, Copy, Default)]
pub struct Operands<N> {
    pub a: u16,
    pub b: u16,
    pub c: u16,
    pub d: u16,
    /// For each subscript, [`Real::BIAS`] and what is added to it: the -1 of `A(I-1)`.
    pub biases: [N; 2],
    /// Mostly the cell to jump to.
    pub target: u32,
    /// The instruction that `execute` starts from if the primitive gives up.
    pub origin: Address,
}

/// Where to go, and the accumulator to go with. `None` gives up.
pub type Flow<N> = Option<(Option<u32>, N)>;

#[inline(always)]
pub fn go_on<N>(x: N) -> Flow<N> {
    Some((None, x))
}

#[inline(always)]
pub fn go_to<N>(target: u32, x: N) -> Flow<N> {
    Some((Some(target), x))
}

/// A whole number: the sum of two registers.
#[derive(Clone, Copy, PartialEq)]
pub struct Index(pub Reg, pub Reg);

/// Where a string is.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Register(Slot),
    List(u16, Index),
    Table(u16, Index, Index),
    /// A parameter, by the depth of its reference.
    Referent(u16),
    /// CHR$.
    Character(Index),
}

/// A string, or some of it, that is used where it is. So `MID$(A$(I),J,1)="X"` copies nothing.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(32))]
pub struct Part {
    pub place: Place,
    /// The position to start from, and then how many characters to keep.
    pub start: Option<Index>,
    pub keep: Option<Index>,
    /// It keeps the last of them.
    pub is_right: bool,
}

impl From<Place> for Part {
    fn from(place: Place) -> Self {
        Self {
            place,
            start: None,
            keep: None,
            is_right: false,
        }
    }
}

/// The parts of the machine, borrowed one by one so that each is a single load away.
pub struct Run<'a, N> {
    pub cells: &'a [Cell<N>],
    pub entries: &'a [u32],
    pub parts: &'a [Part],
    pub rules: &'a Rules,
    pub data: &'a [Datum],
    pub data_numbers: &'a [N],
    pub next_datum: &'a mut usize,

    /// Set when the handlers return.
    pub jumps_left: i64,
    /// The cell and the accumulator with which the next slice starts.
    pub paused: Option<(u32, N)>,

    pub variables: Variables<'a, N>,
    pub scratch: &'a mut Text,
    pub memory: &'a mut Memory,

    /// This stack and the saved numbers are moved here and back.
    pub frames: Vec<Frame<N>>,
    pub loops: &'a mut [Progression<N>],
    pub calls: usize,
    pub random: &'a mut Random,
    pub meanings: &'a [Option<RoutineId>],
}

pub struct Variables<'a, N> {
    pub numbers: &'a mut [N; 1 << 16],
    pub texts: &'a mut [Text],
    pub arrays: &'a mut [Array<N>],
    pub bindings: &'a mut [usize],
    pub saved: &'a mut Saved<N>,
    /// Moved out of that, to be one load nearer.
    pub saved_numbers: Vec<N>,
    /// The dialect's limit, or less, so that a count below it is small.
    pub longest_string: usize,
}

impl<N> Variables<'_, N> {
    /// The index of the array that a symbol stands for now.
    #[inline(always)]
    pub fn binding(&self, symbol: u16) -> Option<usize> {
        self.bindings.get(usize::from(symbol)).copied()
    }

    #[inline(always)]
    pub fn reference(&self, depth: u16) -> Option<Reference> {
        let references = &self.saved.references;
        references
            .get(references.len().wrapping_sub(depth.into()))
            .copied()
    }
}

impl<N: Real> Run<'_, N> {
    #[inline(always)]
    pub fn r(&self, register: Reg) -> N {
        self.variables.numbers[usize::from(register)]
    }

    #[inline(always)]
    pub fn set_r(&mut self, register: Reg, value: N) {
        self.variables.numbers[usize::from(register)] = value;
    }

    /// Runs from `pc` until a primitive gives up or the fuel runs out. Only jumps use fuel.
    #[inline(always)]
    pub fn start(&mut self, pc: &mut usize, fuel: &mut i64) {
        let mut next = Some((self.entries[*pc], N::ZERO));
        while let Some((cell, x)) = next {
            let (cells, slice) = (
                &self.cells[cell as usize..],
                JUMPS_PER_SLICE.min(*fuel).max(1),
            );
            let address = (cells[0].handler)(self, cells, x, slice);
            #[cfg(trace_primitives)]
            println!();
            (*pc, *fuel) = (address as usize, *fuel - (slice - self.jumps_left));
            next = self.paused.take_if(|_| *fuel > 0 || address == RETURNING);
        }
    }

    #[inline(always)]
    pub fn jump_to(&mut self, target: u32, x: N, jumps_left: i64) -> Address {
        let Some(first) = self.cells.get(target as usize) else {
            return lost();
        };
        match jumps_left - 1 {
            0 => {
                self.paused = Some((target, x));
                self.stop_at(&first.operands, 0)
            }
            jumps_left => (first.handler)(self, &self.cells[target as usize..], x, jumps_left),
        }
    }

    #[inline(always)]
    pub fn stop_at(&mut self, operands: &Operands<N>, jumps_left: i64) -> Address {
        cold_path();
        self.jumps_left = jumps_left;
        operands.origin
    }
}

/// It returns, as far as its callers can tell, so they need not align the stack to call it.
#[cold]
#[inline(never)]
pub fn lost() -> Address {
    assert!(
        std::hint::black_box(false),
        "every jump has a cell to go to"
    );
    std::hint::black_box(0)
}
