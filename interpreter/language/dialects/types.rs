//! The types of values, and the suffixes that name them.

/// Of two numbers, the greater type holds all that the lesser can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Integer,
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
