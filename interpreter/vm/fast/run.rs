//! The translated code, and the state that its primitives work on.

use language::dialects::Rules;
use language::resolve::program::{Datum, RoutineId};

use crate::array::{Array, Arrays, LOCAL};
use crate::compile::code::{Address, Reg};
use crate::frame::{Frame, Progression, Saved};
use crate::library::random::Random;
use crate::memory::{Memory, Text};
use crate::real::Real;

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

/// One primitive. Its size is a power of two, as each jump waits for its target to be scaled.
#[repr(align(32))]
pub struct Cell<N> {
    /// It performs this primitive, and perhaps some of those that follow.
    pub handler: Handler<N>,
    pub operands: Operands,
}

#[derive(Clone, Copy, Default)]
pub struct Operands {
    pub a: u16,
    pub b: u16,
    pub c: u16,
    pub d: u16,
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

/// The accumulator for strings: a part of a register or of an element, which is not copied.
#[derive(Clone, Copy, Default)]
pub struct View {
    /// Among the global arrays.
    pub array: Option<usize>,
    /// Among the array's cells, or else among the registers.
    pub index: usize,
    pub start: usize,
    pub length: usize,
}

/// The parts of the machine, borrowed one by one so that each is a single load away.
pub struct Run<'a, N> {
    pub cells: &'a [Cell<N>],
    pub entries: &'a [u32],
    pub rules: &'a Rules,
    pub data: &'a [Datum],
    pub data_numbers: &'a [N],
    pub next_datum: &'a mut usize,

    /// Set when the handlers return.
    pub jumps_left: i64,
    /// The cell and the accumulator with which the next slice starts.
    pub paused: Option<(u32, N)>,

    pub numbers: &'a mut [N; 1 << 16],
    pub arrays: ArrayTable<'a, N>,
    pub texts: &'a mut [Text],
    pub scratch: &'a mut Text,
    pub view: View,
    /// The left side of a comparison, while the right is worked out.
    pub aside: View,
    pub memory: &'a mut Memory,

    /// These two stacks are moved here and back.
    pub frames: Vec<Frame<N>>,
    pub saved: Saved<N>,
    pub loops: &'a mut [Progression<N>],
    pub calls: usize,
    pub random: &'a mut Random,
    pub meanings: &'a [Option<RoutineId>],
}

pub struct ArrayTable<'a, N> {
    pub globals: &'a mut [Array<N>],
    locals: &'a mut [Array<N>],
    pub bindings: &'a mut [usize],
}

impl<'a, N> ArrayTable<'a, N> {
    #[inline(always)]
    pub fn new(arrays: &'a mut Arrays<N>) -> Self {
        Self {
            globals: &mut arrays.globals,
            locals: &mut arrays.locals,
            bindings: &mut arrays.bindings,
        }
    }

    /// The array that a symbol stands for now.
    #[inline(always)]
    pub fn bound(&mut self, symbol: u16) -> Option<&mut Array<N>> {
        self.at(*self.bindings.get(usize::from(symbol))?)
    }

    #[inline(always)]
    pub fn at(&mut self, binding: usize) -> Option<&mut Array<N>> {
        match binding {
            local @ LOCAL.. => self.locals.get_mut(local - LOCAL),
            global => self.globals.get_mut(global),
        }
    }
}

impl<N: Real> Run<'_, N> {
    #[inline(always)]
    pub fn r(&self, register: Reg) -> N {
        self.numbers[usize::from(register)]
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
        if jumps_left == 1 {
            self.paused = Some((target, x));
            return self.stop_at(&first.operands, 0);
        }
        (first.handler)(self, &self.cells[target as usize..], x, jumps_left - 1)
    }

    #[inline(always)]
    pub fn stop_at(&mut self, operands: &Operands, jumps_left: i64) -> Address {
        cold_path();
        self.jumps_left = jumps_left;
        operands.origin
    }
}

/// Tells the optimiser that a path is rare.
#[cold]
fn cold_path() {}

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
