//! Where an array's elements are kept.

use std::mem::{replace, swap};

use language::resolve::program::SymbolId;

use super::memory::{Memory, Text};
use super::real::Real;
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

/// The values that one subscript can take.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Dimension {
    pub lowest: i64,
    pub extent: usize,
}

impl Dimension {
    pub fn highest(self) -> i64 {
        self.lowest + self.extent as i64 - 1
    }

    /// How many subscripts come before this one, if it is within the bounds.
    pub fn offset(self, subscript: i64) -> Option<usize> {
        let offset = usize::try_from(subscript.checked_sub(self.lowest)?).ok()?;
        (offset < self.extent).then_some(offset)
    }
}

/// Its size is a power of two, so that finding one takes no multiplication.
#[derive(Default)]
#[repr(align(128))]
pub struct Array<N> {
    /// Empty until the array is made.
    pub dimensions: Vec<Dimension>,
    /// One of these two holds the cells, with the last subscript changing fastest.
    pub numbers: Vec<N>,
    pub texts: Vec<Text>,
    pub origin: Origin,
    /// The bits of the lowest subscript, once biased, if this is a list. Then the same for the rows
    /// and the columns of a table, with their extents.
    list: u64,
    table: [(u64, u64); 2],
}

impl<N: Real> Array<N> {
    pub fn new(dimensions: &[Dimension], is_text: bool, memory: &mut Memory) -> Step<Self> {
        let mut array = Self::default();
        array.resize(dimensions, is_text, memory)?;
        Ok(array)
    }

    /// Gives it these dimensions, and as many more cells as they need.
    pub fn resize(&mut self, dimensions: &[Dimension], is_text: bool, memory: &mut Memory) -> Step {
        /// No subscript has the bits of this NaN, or of those that follow it.
        const NO_LIST: u64 = f64::INFINITY.to_bits() + 1;
        let extents = dimensions.iter().map(|dimension| dimension.extent);
        let count = extents.fold(1, usize::saturating_mul);
        if is_text {
            lengthen(&mut self.texts, count, memory)?;
        } else {
            lengthen(&mut self.numbers, count, memory)?;
        }
        let biased = |it: Dimension| {
            let [lowest, highest] = [it.lowest, it.highest()].map(|end| N::from_f64(end as f64));
            let is_small = lowest.is_small() && highest.is_small();
            is_small.then(|| ((lowest + N::BIAS).bits(), it.extent as u64))
        };
        let biased: Option<Vec<_>> = dimensions.iter().copied().map(biased).collect();
        (self.list, self.table) = match biased.as_deref() {
            Some(&[(lowest, _)]) => (lowest, Default::default()),
            Some(&[rows, columns]) => (NO_LIST, [rows, columns]),
            _ => (NO_LIST, Default::default()),
        };
        self.dimensions = dimensions.to_vec();
        Ok(())
    }

    /// The quick way to a cell of a list, from the bits of a whole subscript plus [`Real::BIAS`]. The index is
    /// past the last cell if the subscript is out of range, or if this is no such list.
    #[inline(always)]
    pub fn in_list(&self, i: u64) -> Option<usize> {
        i.wrapping_sub(self.list).try_into().ok()
    }

    #[inline(always)]
    pub fn in_table(&self, i: u64, j: u64) -> Option<usize> {
        let [(top, rows), (left, columns)] = self.table;
        let row = Some(i.wrapping_sub(top)).filter(|&row| row < rows)?;
        let column = Some(j.wrapping_sub(left)).filter(|&column| column < columns)?;
        Some((row * columns + column) as usize)
    }

    pub fn count(&self) -> usize {
        self.numbers.len() + self.texts.len()
    }

    /// Takes the elements of `old` whose subscripts are within this array's bounds.
    pub fn take_from(&mut self, old: &mut Self) {
        for from in 0..old.count() {
            let (mut rest, mut to, mut stride) = (from, Some(0), 1);
            for (was, is) in old.dimensions.iter().zip(&self.dimensions).rev() {
                let offset = is.offset(was.lowest + (rest % was.extent) as i64);
                to = to.zip(offset).map(|(to, offset)| to + offset * stride);
                (rest, stride) = (rest / was.extent, stride * is.extent);
            }
            match to {
                Some(to) if self.texts.is_empty() => self.numbers[to] = old.numbers[from],
                Some(to) => swap(&mut self.texts[to], &mut old.texts[from]),
                None => {}
            }
        }
    }

    pub fn release(mut self, memory: &mut Memory) {
        self.texts.drain(..).for_each(|text| memory.release(text));
        memory.release(self.texts);
        memory.release(self.numbers);
    }
}

/// Room is doubled, so a list can grow by one at little cost.
fn lengthen<T: Default>(cells: &mut Vec<T>, count: usize, memory: &mut Memory) -> Step {
    if cells.capacity() < count {
        let mut longer = memory.allocate(count.max(2 * cells.len()))?;
        longer.append(cells);
        memory.release(replace(cells, longer));
    }
    cells.resize_with(count, T::default);
    Ok(())
}

/// All the arrays, and the one that each symbol stands for now.
#[derive(Default)]
pub struct Arrays<N> {
    /// One for each symbol, and then those of the open calls.
    pub all: Vec<Array<N>>,
    /// For each symbol, an index into `all`. Passing an array copies this.
    pub bindings: Vec<usize>,
}

impl<N> std::ops::Index<SymbolId> for Arrays<N> {
    type Output = Array<N>;

    fn index(&self, symbol: SymbolId) -> &Array<N> {
        &self.all[self.bindings[usize::from(symbol.0)]]
    }
}

impl<N> std::ops::IndexMut<SymbolId> for Arrays<N> {
    fn index_mut(&mut self, symbol: SymbolId) -> &mut Array<N> {
        &mut self.all[self.bindings[usize::from(symbol.0)]]
    }
}
