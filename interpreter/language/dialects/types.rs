//! The types of values, and the suffixes that name them.

/// Of two numbers, the greater type has the greater range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Integer,
    /// A whole number of 32 bits.
    Long,
    #[default]
    Single,
    Double,
    Text,
}

impl Type {
    /// The type that AS calls by this word, which is in upper case.
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "INTEGER" => Self::Integer,
            "LONG" => Self::Long,
            "SINGLE" => Self::Single,
            "DOUBLE" => Self::Double,
            "STRING" => Self::Text,
            _ => return None,
        })
    }

    pub fn described(self) -> &'static str {
        ["an integer", "a long", "a single", "a double", "a string"][self as usize]
    }

    /// How many bytes a number takes in a record.
    pub fn bytes(self) -> Option<u16> {
        match self {
            Self::Integer => Some(2),
            Self::Long | Self::Single => Some(4),
            Self::Double => Some(8),
            Self::Text => None,
        }
    }

    pub fn of_suffix(suffix: char) -> Option<Self> {
        match suffix {
            '%' => Some(Self::Integer),
            '&' => Some(Self::Long),
            '!' => Some(Self::Single),
            '#' => Some(Self::Double),
            '$' => Some(Self::Text),
            _ => None,
        }
    }
}
