//! Where an array's elements are kept.

use language::resolve::program::SymbolId;

use super::memory::{Memory, Text};
use super::real::EXACT_INDEXES;
use super::step::Step;

/// The bound of an array that is used with no DIM.
pub const IMPLIED_BOUND: usize = 10;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Dim,
    /// It was used with no DIM.
    Implied,
    /// ERASE has emptied it, and DIM may run again.
    Erased,
}

/// One of the three vectors holds the cells, with the last subscript changing fastest.
/// Its size is a power of two, so that finding one takes no multiplication.
#[derive(Default)]
#[repr(align(128))]
pub struct Array<N> {
    /// How many values each subscript can take. Empty until the array is made.
    pub extents: Vec<usize>,
    /// Numbers with one subscript are kept apart, so that one comparison checks rank and bound.
    pub list: Vec<N>,
    pub table: Vec<N>,
    pub texts: Vec<Text>,
    /// The extents of `table` if there are two, and otherwise zeros.
    pub grid: (usize, usize),
    pub origin: Origin,
}

impl<N: Default> Array<N> {
    pub fn new(extents: &[usize], is_text: bool, memory: &mut Memory) -> Step<Self> {
        let count = extents
            .iter()
            .fold(1, |count: usize, &extent| count.saturating_mul(extent));
        let mut array = Self {
            extents: extents.to_vec(),
            ..Self::default()
        };
        match *extents {
            _ if is_text => array.texts = cells(count, memory)?,
            [_] if count < EXACT_INDEXES => array.list = cells(count, memory)?,
            [rows, columns] if rows.max(columns) < EXACT_INDEXES => {
                (array.table, array.grid) = (cells(count, memory)?, (rows, columns));
            }
            _ => array.table = cells(count, memory)?,
        }
        Ok(array)
    }

    pub fn numbers(&mut self) -> &mut [N] {
        if self.list.is_empty() {
            &mut self.table
        } else {
            &mut self.list
        }
    }

    pub fn release(mut self, memory: &mut Memory) {
        self.texts.drain(..).for_each(|text| memory.release(text));
        memory.release(self.texts);
        memory.release(self.list);
        memory.release(self.table);
    }
}

fn cells<T: Default>(count: usize, memory: &mut Memory) -> Step<Vec<T>> {
    let mut cells = memory.allocate(count)?;
    cells.resize_with(count, T::default);
    Ok(cells)
}

/// All the arrays, and the one that each symbol stands for now.
#[derive(Default)]
pub struct Arrays<N> {
    /// By symbol.
    pub globals: Vec<Array<N>>,
    /// Those of the open calls.
    pub locals: Vec<Array<N>>,
    /// For each symbol, an index into `globals`, or else [`LOCAL`] more than one into `locals`.
    /// Passing an array copies this.
    pub bindings: Vec<usize>,
}

pub const LOCAL: usize = 1 << 16;

impl<N> std::ops::Index<SymbolId> for Arrays<N> {
    type Output = Array<N>;

    #[inline]
    fn index(&self, symbol: SymbolId) -> &Array<N> {
        let binding = self.bindings[usize::from(symbol.0)];
        self.globals
            .get(binding)
            .unwrap_or_else(|| &self.locals[binding - LOCAL])
    }
}

impl<N> std::ops::IndexMut<SymbolId> for Arrays<N> {
    #[inline]
    fn index_mut(&mut self, symbol: SymbolId) -> &mut Array<N> {
        let binding = self.bindings[usize::from(symbol.0)];
        self.globals
            .get_mut(binding)
            .unwrap_or_else(|| &mut self.locals[binding - LOCAL])
    }
}
