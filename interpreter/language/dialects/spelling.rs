//! How a word is spelt, where it is recognised, and which dialects know it.

use super::dialect::Dialect;

#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    /// A space in it stands for any number of spaces, or none.
    pub text: &'static str,
    pub found: Found,
    pub dialects: Dialects,
}

impl Spelling {
    pub fn is_in(&self, dialect: Dialect) -> bool {
        self.dialects & bit(dialect) != 0
    }
}

/// Where a word is recognised. Only the first two kinds keep a program from using it as a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// Everywhere: no name can hold it.
    Reserved,
    /// Even at the start of a longer word, in a dialect of whole words.
    Prefix,
    /// At the start of a statement that is not an assignment, so `COLS=5` stays one.
    Head,
    /// As `Head`, but only as a whole word.
    WholeHead,
    /// At the start of a statement, with a quote, or a space and a value, after it.
    SpacedHead,
    BeforeBracket,
    /// Between two values.
    Infix,
    /// Between two values, with spaces around it.
    SpacedInfix,
    /// In a statement that begins with this word.
    Within(&'static str),

    /// As a name that the program never sets, so a program with its own `TIMER` keeps it.
    Unset,
}

/// A set of dialects, as bits.
pub type Dialects = u16;

pub const fn bit(dialect: Dialect) -> Dialects {
    1 << dialect.family() as u8
}

pub const MS: Dialects = bit(Dialect::Ms);
pub const EXT: Dialects = bit(Dialect::Extended);
pub const HP: Dialects = bit(Dialect::Hp);
pub const DEC: Dialects = bit(Dialect::Dec);
pub const ECMA: Dialects = bit(Dialect::Ecma55);
pub const B80: Dialects = bit(Dialect::Basic80);
pub const TRS: Dialects = bit(Dialect::Trs80);
pub const APPLE: Dialects = bit(Dialect::Apple);
pub const PET: Dialects = bit(Dialect::Pet);
pub const QB: Dialects = bit(Dialect::Qbasic);
/// Those with the words of Microsoft's Extended BASIC of 1977.
pub const LATER: Dialects = MS | B80 | TRS | QB;
pub const MICROSOFT: Dialects = LATER | APPLE | PET;
/// All but the standard.
pub const MOST: Dialects = MICROSOFT | EXT | HP | DEC;
pub const ALL: Dialects = MOST | ECMA;
