//! The table of what points to each dialect, and how much it weighs.

use crate::dialects::Dialect;
use crate::dialects::spelling::*;

use crate::source::Span;

/// The weight that changes the dialect. What one wrong character could make weighs less.
pub const STRONG: usize = 2;
pub const WEAK: usize = 1;

#[derive(Clone, Debug)]
pub struct Clue {
    pub span: Span,
    /// Finishes the sentence "line 10 uses ...".
    pub what: String,
    pub dialects: Dialects,
    pub weight: usize,
}

/// Why a dialect was chosen: a place, and the end of the sentence "line 10 uses ...".
pub type Reason = (Span, String);

/// What a clue is called, the dialects that it points to, and its weight.
pub type Sign = (&'static str, Dialects, usize);

impl Clue {
    pub fn is_for(&self, dialect: Dialect) -> bool {
        self.dialects & bit(dialect) != 0
    }

    pub fn new(span: Span, (what, dialects, weight): Sign) -> Self {
        Self {
            span,
            what: what.into(),
            dialects,
            weight,
        }
    }
}

/// Text that `ms` can read. Spaces do not matter. A word that the
/// program uses as a name of its own does not count.
#[rustfmt::skip]
pub const PHRASES: &[Sign] = &[
    // Microsoft's Extended BASIC and its heirs.
    ("CDBL", B80 | TRS, STRONG),
    ("CINT", B80 | TRS, STRONG),
    ("CSNG", B80 | TRS, STRONG),
    ("DEFDBL", B80 | TRS, STRONG),
    ("DEFINT", B80 | TRS, STRONG),
    ("DEFSNG", B80 | TRS, STRONG),
    ("DEFSTR", B80 | TRS, STRONG),
    ("LPRINT", B80 | TRS, STRONG),
    ("OPEN", B80 | TRS, STRONG),
    ("RUN \"", B80 | TRS, STRONG),
    ("TRON", B80 | TRS, STRONG),
    ("TIME$", B80 | TRS, STRONG),
    // What DEC had too.
    ("CLOSE", B80 | TRS | DEC, STRONG),
    ("FIX", B80 | TRS | DEC, STRONG),
    ("INSTR", B80 | TRS | DEC, STRONG),
    ("ON ERROR", B80 | TRS | DEC, STRONG),
    ("PRINT USING", B80 | TRS | DEC | HP, STRONG),
    ("SPACE$", B80 | DEC, STRONG),
    ("STRING$", B80 | TRS | DEC, STRONG),
    // BASIC-80 and GW-BASIC.
    ("&H", B80, STRONG),
    ("&O", B80, STRONG),
    ("CHR$(0)+", B80, STRONG),
    ("CSRLIN", B80, STRONG),
    ("DATE$", B80, STRONG),
    ("EQV", B80, STRONG),
    ("ERASE", B80, STRONG),
    ("HEX$", B80, STRONG),
    ("IMP", B80, STRONG),
    ("INPUT$", B80, STRONG),
    ("MOD", B80, STRONG),
    ("OCT$", B80, STRONG),
    ("SWAP", B80, STRONG),
    ("SYSTEM", B80, STRONG),
    ("WEND", B80, STRONG),
    ("WIDTH", B80, STRONG),
    ("XOR", B80, STRONG),
    // Applesoft's trap, which `ms` would take for ON..GOTO.
    ("ONERR GOTO", APPLE, STRONG),
    // The places in memory that each machine's listings use most.
    ("15360", TRS, WEAK),
    ("PEEK(14400)", TRS, STRONG),
    ("POKE 15360", TRS, STRONG),
    ("PEEK(-16384)", APPLE, STRONG),
    ("POKE -16368", APPLE, STRONG),
    ("PEEK(49152)", APPLE, STRONG),
    ("POKE 32768", PET, STRONG),
    ("POKE 198,", PET, STRONG),
    ("PEEK(197)", PET, STRONG),
    ("PEEK(151)", PET, STRONG),
    ("POKE 214,", PET, STRONG),
    // Commodore's clock, and its code that clears the screen.
    ("TI", PET, STRONG),
    ("TI$", PET, STRONG),
    ("CHR$(147)", PET, STRONG),
];

// Forms and habits, which the files beside this one find.
pub const PETCAT: Sign = ("the form that petcat writes", PET, STRONG);
pub const CODE_PAGE: Sign = ("the PC's characters", B80, STRONG);
pub const LONG_RECORD: Sign = ("a record of 256 bytes", TRS, STRONG);
pub const INTEGER_SUFFIX: Sign = ("% integers", B80 | TRS | DEC | APPLE | PET, WEAK);
pub const FLOAT_SUFFIX: Sign = ("a `!` or `#` type", B80 | TRS, WEAK);
pub const INTEGER_DIVISION: Sign = ("`\\` to divide", B80, STRONG);
pub const BACKSLASH_BETWEEN: Sign = ("`\\` between statements", DEC, WEAK);
pub const KEYWORD_IN_NAME: Sign = ("a name that holds a keyword", B80, WEAK);
pub const BRACKET_POWER: Sign = ("`[` for a power", TRS, STRONG);
pub const PRINT_AT: Sign = ("PRINT@", TRS, STRONG);
pub const DIE: Sign = ("RND(n) as a die", TRS, STRONG);
pub const RND_ZERO: Sign = ("RND(0) for a new number", TRS, WEAK);
pub const CLS_WITH_RND_ZERO: Sign = ("RND(0), with CLS", TRS, STRONG);
pub const CLS_WITH_CLEAR: Sign = ("CLEAR for its strings, with CLS", TRS, STRONG);
pub const POLLED_GET: Sign = ("a GET that does not wait", PET, STRONG);
pub const COMMODORE_CHIP: Sign = ("an address of Commodore's", PET, STRONG);
pub const DOS_COMMAND: Sign = ("CHR$(4) for a command to DOS", APPLE, STRONG);
pub const CURSOR_CODE: Sign = ("Commodore's cursor codes", PET, STRONG);
pub const SQUARE_SUBSCRIPTS: Sign = ("[ ] subscripts", HP, STRONG);
pub const GOTO_OF: Sign = ("GOTO..OF", HP, STRONG);
pub const SLICE: Sign = ("a slice of a string", HP, STRONG);
pub const CHAIN_WITH_RND_ZERO: Sign = ("RND(0) with chained assignment", HP, STRONG);
pub const CHAIN_WITH_RANDOMIZE: Sign = ("RANDOMIZE with chained assignment", DEC, STRONG);
pub const DUMMY_RND: Sign = ("RND as DEC did, with RANDOMIZE", DEC, STRONG);
pub const OLDER_STYLE: Sign = ("RND or RANDOMIZE, and no colons", DEC | HP, WEAK);
pub const ON_THEN: Sign = ("ON..THEN", DEC, STRONG);
pub const IF_WITHOUT_THEN: Sign = ("IF without THEN", DEC | TRS, STRONG);
pub const MODIFIER: Sign = ("a statement modifier", DEC, STRONG);
pub const QUOTED_BY_APOSTROPHE: Sign = ("a string with `'`", DEC | HP, WEAK);
