//! Where an array's elements are kept.

use std::mem::{replace, swap};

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
    /// The lowest value of each subscript.
    pub lowest: Vec<i64>,
    /// The first two of those as `Real::index` takes them. If it could not, they suit no subscript.
    pub bases: [u64; 2],
    /// Numbers with one subscript are kept apart, so that one comparison checks rank and bound.
    pub list: Vec<N>,
    pub table: Vec<N>,
    pub texts: Vec<Text>,
    /// The extents of `table` if there are two, and otherwise zeros.
    pub grid: (usize, usize),
    pub origin: Origin,
}

impl<N: Default> Array<N> {
    pub fn new(
        lowest: &[i64],
        extents: &[usize],
        is_text: bool,
        memory: &mut Memory,
    ) -> Step<Self> {
        let count = extents
            .iter()
            .fold(1, |count: usize, &extent| count.saturating_mul(extent));
        let base = |at: usize| {
            let base = lowest.get(at).and_then(|&low| usize::try_from(low).ok());
            base.filter(|base| base.saturating_add(extents[at]) < EXACT_INDEXES)
                .map_or(1 << 62, |base| base as u64)
        };
        let mut array = Self {
            extents: extents.to_vec(),
            lowest: lowest.to_vec(),
            bases: [base(0), base(1)],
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

    /// The lowest and the highest value of a subscript.
    pub fn bounds(&self, dimension: usize) -> (i64, i64) {
        let lowest = self.lowest[dimension];
        (lowest, lowest + self.extents[dimension] as i64 - 1)
    }

    /// Takes the elements of `old` whose subscripts are within this array's bounds.
    pub fn take_from(&mut self, old: &mut Self) {
        for from in 0..old.extents.iter().product() {
            let (mut rest, mut to, mut stride) = (from, Some(0), 1);
            for at in (0..old.extents.len()).rev() {
                let offset = (rest % old.extents[at]) as i64 + old.lowest[at] - self.lowest[at];
                let offset = usize::try_from(offset)
                    .ok()
                    .filter(|&offset| offset < self.extents[at]);
                to = to.zip(offset).map(|(to, offset)| to + offset * stride);
                (rest, stride) = (rest / old.extents[at], stride * self.extents[at]);
            }
            match to {
                Some(to) if self.texts.is_empty() => {
                    swap(&mut self.numbers()[to], &mut old.numbers()[from])
                }
                Some(to) => swap(&mut self.texts[to], &mut old.texts[from]),
                None => {}
            }
        }
    }

    /// Lengthens a list where it is, if it can. Room is doubled, so a list can grow by one at little cost.
    pub fn lengthen(
        &mut self,
        lowest: &[i64],
        extents: &[usize],
        memory: &mut Memory,
    ) -> Step<bool> {
        let (&[old], &[new]) = (&self.extents[..], extents) else {
            return Ok(false);
        };
        if self.lowest != lowest
            || new < old
            || new.saturating_add(lowest[0].unsigned_abs() as usize) >= EXACT_INDEXES
        {
            return Ok(false);
        }
        if self.texts.is_empty() {
            lengthen(&mut self.list, new, memory)?
        } else {
            lengthen(&mut self.texts, new, memory)?
        }
        self.extents[0] = new;
        Ok(true)
    }

    pub fn release(mut self, memory: &mut Memory) {
        self.texts.drain(..).for_each(|text| memory.release(text));
        memory.release(self.texts);
        memory.release(self.list);
        memory.release(self.table);
    }
}

fn lengthen<T: Default>(cells: &mut Vec<T>, count: usize, memory: &mut Memory) -> Step {
    if cells.capacity() < count {
        let mut longer = memory.allocate(count.max(2 * cells.len()))?;
        longer.append(cells);
        memory.release(replace(cells, longer));
    }
    cells.resize_with(count, T::default);
    Ok(())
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

impl<N> Arrays<N> {
    #[inline]
    pub fn bound(&self, binding: usize) -> &Array<N> {
        self.globals
            .get(binding)
            .unwrap_or_else(|| &self.locals[binding - LOCAL])
    }

    #[inline]
    pub fn bound_mut(&mut self, binding: usize) -> &mut Array<N> {
        self.globals
            .get_mut(binding)
            .unwrap_or_else(|| &mut self.locals[binding - LOCAL])
    }
}

impl<N> std::ops::Index<SymbolId> for Arrays<N> {
    type Output = Array<N>;

    #[inline]
    fn index(&self, symbol: SymbolId) -> &Array<N> {
        self.bound(self.bindings[usize::from(symbol.0)])
    }
}

impl<N> std::ops::IndexMut<SymbolId> for Arrays<N> {
    #[inline]
    fn index_mut(&mut self, symbol: SymbolId) -> &mut Array<N> {
        self.bound_mut(self.bindings[usize::from(symbol.0)])
    }
}
