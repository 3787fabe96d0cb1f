//! The dialects, by name.

/// A variety of BASIC. Each has a [`description`](Self::description).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    Ms,
    Extended,
    Hp,
    Dec,
    Ecma55,
    Basic80,
    Trs80,
    Apple,
    Pet,
}

impl Dialect {
    #[doc(hidden)]
    pub const ALL: [Self; 9] = [
        Self::Ms,
        Self::Extended,
        Self::Hp,
        Self::Dec,
        Self::Ecma55,
        Self::Basic80,
        Self::Trs80,
        Self::Apple,
        Self::Pet,
    ];

    /// One line for a list of the dialects.
    pub fn description(self) -> &'static str {
        match self {
            Self::Ms => "Microsoft 8K and Extended BASIC, as on the Altair",
            Self::Extended => "For new programs: long names, procedures, blocks and files",
            Self::Hp => "HP 2000 Time-Shared BASIC",
            Self::Dec => "DEC BASIC-PLUS and EduSystem, and Dartmouth-style programs",
            Self::Ecma55 => "ECMA-55 Minimal BASIC, strictly",
            Self::Basic80 => "CP/M MBASIC 5.21, and GW-BASIC without graphics",
            Self::Trs80 => "TRS-80 Level I and Level II BASIC",
            Self::Apple => "Applesoft BASIC, on the text screen",
            Self::Pet => "Commodore PET BASIC",
        }
    }
}
