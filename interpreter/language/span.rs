//! Positions in the text of a file.

use std::ops::Range;

/// A range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self::of(start as u32, end as u32)
    }

    pub fn of(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// The empty span at a position.
    pub fn at(position: u32) -> Self {
        Self::of(position, position)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `other`.
    pub fn to(self, other: Self) -> Self {
        Self::of(self.start, other.end)
    }

    /// Its first `length` bytes.
    pub fn first(self, length: usize) -> Self {
        Self::of(self.start, self.start + length as u32)
    }
}
