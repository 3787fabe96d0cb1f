//! The dialects, by name.
//!
//! A variant is a dialect that has the words of its family, and rules of its own.

macro_rules! dialects {
    ($($dialect:ident $name:literal in $family:ident: $description:literal;)*) => {
        /// A variety of BASIC.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Dialect { $(#[doc = $description] $dialect,)* }

        impl Dialect {
            #[doc(hidden)]
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$dialect),*];

            /// What `--dialect` and `REM DIALECT` call it.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$dialect => $name,)* }
            }

            /// The dialect that this is a variant of, or else itself.
            pub const fn family(self) -> Self {
                match self { $(Self::$dialect => Self::$family,)* }
            }

            /// One line for a list of the dialects.
            pub const fn description(self) -> &'static str {
                match self { $(Self::$dialect => $description,)* }
            }
        }
    };
}

// The families come first, as each has a bit in a set of dialects.
dialects! {
    Ms "ms" in Ms: "Microsoft 8K and Extended BASIC, as on the Altair";
    Extended "extended" in Extended: "For new programs: long names, procedures, blocks and files";
    Hp "hp" in Hp: "HP 2000 Time-Shared BASIC";
    Dec "dec" in Dec: "DEC BASIC-PLUS and EduSystem, and Dartmouth-style programs";
    Ecma55 "ecma55" in Ecma55: "ECMA-55 Minimal BASIC, strictly";
    Basic80 "basic80" in Basic80: "CP/M MBASIC 5.21, or gwbasic if the listing has the PC's words";
    Trs80 "trs80" in Trs80: "TRS-80 Level II, or Level I if the listing has its forms";
    Apple "apple" in Apple: "Applesoft BASIC";
    Pet "pet" in Pet: "Commodore BASIC: c64, or vic20 or pet2001 if the listing has their addresses";
    Qbasic "qbasic" in Qbasic: "QBasic 1.1, on the text screen";

    MsRnd "ms-rnd" in Ms: "ms, where RND(0) and RND(-1) give new numbers";
    DecOs8 "dec-os8" in Dec: "OS/8 BASIC, where DIM A$(9,72) gives the strings' length";
    Basic80V4 "basic80-v4" in Basic80: "MBASIC version 4, whose keywords run together";
    Basic80V5 "basic80-v5" in Basic80: "MBASIC 5.21, whatever the listing has";
    Basic80Caps "basic80-caps" in Basic80: "MBASIC 5.21 at a terminal that types only capitals";
    Basic80Rnd "basic80-rnd" in Basic80: "basic80-caps, where RND(0) and RND(-1) give new numbers";
    GwBasic "gwbasic" in Basic80: "GW-BASIC and BASICA, without graphics";
    Trs80Level1 "trs80-level1" in Trs80: "TRS-80 Level I BASIC";
    Trs80Level2 "trs80-level2" in Trs80: "TRS-80 Level II and Disk BASIC, whatever the listing has";
    C64 "c64" in Pet: "The Commodore 64";
    Vic20 "vic20" in Pet: "The VIC-20, with its 22 columns";
    Pet2001 "pet2001" in Pet: "The PET, with its screen at 32768";
}

impl Dialect {
    /// The dialect with a name, in any case and with any punctuation, so `GW-BASIC` will do.
    pub fn named(name: &str) -> Option<Self> {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.chars()
                .filter(|c| c.is_alphanumeric())
                .map(|c| c.to_ascii_lowercase())
        }
        Self::ALL
            .into_iter()
            .find(|dialect| letters(dialect.name()).eq(letters(name)))
    }

    /// The variant in which every RND gives a new number.
    pub(crate) fn with_new_rnd(self) -> Option<Self> {
        match self {
            Self::Ms => Some(Self::MsRnd),
            Self::Basic80 | Self::Basic80Caps => Some(Self::Basic80Rnd),
            _ => None,
        }
    }
}
