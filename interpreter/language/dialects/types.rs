//! The types of values, and the suffixes that name them.

/// Of two numbers, the greater type has the greater range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Integer,
    /// A whole number of 32 bits.
    Long,
    Single,
    Double,
    Text,
}

impl Type {
    pub fn of_suffix(suffix: char) -> Option<Self> {
        match suffix {
            '%' => Some(Self::Integer),
            '!' => Some(Self::Single),
            '#' => Some(Self::Double),
            '$' => Some(Self::Text),
            _ => None,
        }
    }
}
