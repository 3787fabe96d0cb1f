//! The home computers: the addresses and ROM routines that their text games use.
//!
//! Each machine has one table. The first row that holds an address counts, and an address that no
//! row holds is plain memory.

use std::ops::RangeInclusive;

use Address::*;

#[derive(Debug)]
pub struct Machine {
    pub make: Make,
    /// In parts, so that machines can share one.
    addresses: &'static [&'static [(RangeInclusive<u16>, Address)]],
    pub routines: &'static [(u16, Routine)],
    /// The bytes that are not 0 when it is switched on.
    pub initial: &'static [(u16, u8)],
    /// As `0xRRGGBB`.
    pub palette: &'static [u32],
    /// The colours of the text and of the background, at first.
    pub colours: (u8, u8),
    /// The keys in the order of their numbers in the keyboard's matrix, named as INKEY$ names
    /// them. `_` is one that a terminal lacks.
    pub keys: &'static str,
    /// How many turns of an empty loop it takes to scroll the screen.
    pub scrolling_cost: f64,
}

/// Whose control codes and screen codes a machine has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Make {
    Apple,
    Commodore,
    Tandy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    /// A byte for each cell.
    Screen,
    CellColours,
    TextColour,
    /// The colour is the byte, shifted right by this much.
    Background(u8),
    ReverseFlag,
    /// Bit 1 chooses lower case. The set is in ROM if the bits of the mask are one of these.
    CharacterSet(u8, [u8; 2]),
    CursorRow,
    CursorColumn,
    /// The address of the cursor's cell, low byte first.
    CursorCell,
    /// The left edge, the width, the top and the bottom.
    Window,
    /// Graphics, text, the whole screen, and four rows of text below. Touching one chooses it.
    ModeSwitches,

    /// The last key, with its top bit set until the strobe is touched.
    LastKey,
    Strobe,
    /// How many keys are waiting, and where a program puts keys that it types itself.
    KeysWaiting(u16),
    /// The number of the key that is held, or else this.
    HeldKey(u8),
    /// The low bits of the address choose rows of eight keys.
    KeyRows,
    /// The key for each bit from the lowest, and the byte when none is held.
    Joystick(&'static str, u8),

    /// Sixtieths of a second, high byte first.
    Clock,
    /// The line that the beam is on, in the bits of this mask.
    Raster(u8),
    /// A number that nobody could foresee.
    Noise,
    /// The line of the last error, low byte first.
    ErrorLine,
    ErrorNumber,
    OnErrorFlag,

    /// Plain memory here, as nothing that a player sees depends on it: sound, or the border.
    Harmless,
    /// It is named when a byte with one of these bits is written to it, or with none when it is
    /// touched at all.
    Lacks(&'static str, u8),
    /// The ROM, or its own variables. It is named if it is read before it is written.
    System,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// It does what printing this control code does.
    Print(u8),
    ClearScreen,
    ClearToBottom,
    ClearLine,
    Up,
    Right,
    Scroll,
    /// Moves the cursor to the row and column that SYS takes from 781 and 782.
    PlaceCursor,
    /// Clears the row that SYS takes from 781.
    ClearRow,
    ClearGraphics,
    WaitForKey,
    Reset,
    /// It has nothing left to do here.
    Done,
}

impl Machine {
    pub fn rows(&self) -> impl Iterator<Item = &(RangeInclusive<u16>, Address)> {
        self.addresses.iter().copied().flatten()
    }

    /// What an address is, and how far it is into its row of the table.
    pub fn address(&self, address: u16) -> Option<(Address, usize)> {
        let (range, kind) = self.rows().find(|(range, _)| range.contains(&address))?;
        Some((*kind, usize::from(address - range.start())))
    }

    pub fn routine(&self, address: u16) -> Option<Routine> {
        let found = self.routines.iter().find(|&&(known, _)| known == address);
        found.map(|&(_, routine)| routine)
    }
}

impl Address {
    /// Whether writing to it does what a transcript cannot show.
    pub fn draws(self) -> bool {
        matches!(
            self,
            Screen | CellColours | CursorRow | CursorCell | Window | ModeSwitches
        )
    }

    pub fn reads_keys(self) -> bool {
        matches!(
            self,
            LastKey | KeysWaiting(_) | HeldKey(_) | KeyRows | Joystick(..)
        )
    }
}

const fn at(address: u16) -> RangeInclusive<u16> {
    address..=address
}

/// An address as the Apple's manuals write it.
const fn minus(distance: u16) -> u16 {
    distance.wrapping_neg()
}

const HIGH_RESOLUTION: &str = "high-resolution pixels";
const INTERRUPT: &str = "a routine in machine code for each interrupt";

#[rustfmt::skip]
pub const APPLE_II: Machine = Machine {
    make: Make::Apple,
    addresses: &[&[
        (32..=35, Window),
        (at(36), CursorColumn),
        (at(37), CursorRow),
        (at(1403), CursorColumn),
        (at(50), ReverseFlag),
        (78..=79, Noise),
        (at(216), OnErrorFlag),
        (218..=219, ErrorLine),
        (at(222), ErrorNumber),
        (1024..=2047, Screen),
        (at(minus(16384)), LastKey),
        (at(minus(16368)), Strobe),
        (at(minus(16336)), Harmless),
        (minus(16304)..=minus(16301), ModeSwitches),
        (at(minus(16299)), Lacks("the second page of the screen", 0)),
        (at(minus(16297)), Lacks(HIGH_RESOLUTION, 0)),
        (minus(16300)..=minus(16298), Harmless),
        (minus(16287)..=minus(16286), Joystick("_ _ _ _ _ _ _ SPACE", 0)),
        (0..=255, System),
        (0xC000..=0xFFFF, System),
    ]],
    routines: &[
        (minus(936), Routine::ClearScreen),
        (minus(958), Routine::ClearToBottom),
        (minus(868), Routine::ClearLine),
        (minus(922), Routine::Print(10)),
        (minus(926), Routine::Print(13)),
        (minus(1008), Routine::Print(8)),
        (minus(198), Routine::Print(7)),
        (minus(1059), Routine::Print(7)),
        (minus(1052), Routine::Print(7)),
        (minus(998), Routine::Up),
        (minus(1036), Routine::Right),
        (minus(912), Routine::Scroll),
        (minus(1994), Routine::ClearGraphics),
        (minus(1998), Routine::ClearGraphics),
        (minus(756), Routine::WaitForKey),
        // These move to the row in 37, reconnect DOS, and mend the stack after ONERR.
        (minus(990), Routine::Done),
        (1002, Routine::Done),
        (minus(3288), Routine::Done),
    ],
    initial: &[(33, 40), (35, 24), (50, 255)],
    palette: &[
        0x000000, 0xdd0033, 0x000099, 0xdd22dd, 0x007722, 0x555555, 0x2222ff, 0x66aaff,
        0x885500, 0xff6600, 0xaaaaaa, 0xff9988, 0x11dd00, 0xffff00, 0x44ff99, 0xffffff,
    ],
    colours: (15, 0),
    keys: "",
    scrolling_cost: 14.0,
};

/// The variables that the C64's system took over from the VIC-20's.
const KERNAL: &[(RangeInclusive<u16>, Address)] = &[
    (160..=162, Clock),
    (at(197), HeldKey(64)),
    (at(203), HeldKey(64)),
    (at(198), KeysWaiting(631)),
    (at(199), ReverseFlag),
    (at(211), CursorColumn),
    (at(214), CursorRow),
    (at(646), TextColour),
    (at(653), Harmless),
    (788..=789, Lacks(INTERRUPT, 0)),
];

#[rustfmt::skip]
pub const C64: Machine = Machine {
    make: Make::Commodore,
    addresses: &[KERNAL, &[
        (at(648), Lacks("a screen at another address", !4)),
        (1024..=2023, Screen),
        (at(53265), Lacks(HIGH_RESOLUTION, 32)),
        (at(53266), Raster(255)),
        (at(53269), Lacks("sprites", 255)),
        (at(53272), CharacterSet(0xFC, [20, 20])),
        (at(53281), Background(0)),
        (at(54299), Noise),
        (53248..=55295, Harmless),
        (55296..=56295, CellColours),
        (at(56320), Joystick("UP DOWN LEFT RIGHT SPACE", 127)),
        (at(56321), Joystick("UP DOWN LEFT RIGHT SPACE", 255)),
        (56322..=56831, Harmless),
        (0..=827, System),
        (0xA000..=0xBFFF, System),
        (0xE000..=0xFFFF, System),
    ]],
    routines: &[
        (65520, Routine::PlaceCursor),
        (58634, Routine::PlaceCursor),
        (58636, Routine::PlaceCursor),
        (58692, Routine::ClearScreen),
        (58726, Routine::Print(19)),
        (59903, Routine::ClearRow),
        (59626, Routine::Scroll),
        // These two move to the row and column in 214 and 211.
        (58640, Routine::Done),
        (58732, Routine::Done),
        (64738, Routine::Reset),
    ],
    initial: &[(1, 55), (43, 1), (44, 8), (56, 160), (648, 4), (53265, 27), (53270, 200), (53272, 21), (53280, 254), (53281, 246), (56576, 151)],
    palette: &[
        0x000000, 0xffffff, 0x9f4e44, 0x6abfc6, 0xa057a3, 0x5cab5e, 0x40318d, 0xc9d487,
        0xa1683c, 0x6d5412, 0xcb7e75, 0x626262, 0x898989, 0x9ae29b, 0x9a8fe0, 0xadadad,
    ],
    colours: (14, 6),
    keys: "BACKSPACE ENTER RIGHT F7 F1 F3 F5 DOWN 3 w a 4 z s e _ 5 r d 6 c f t x 7 y g 8 b h u v \
        9 i j 0 m k o n + p l - . : @ , \\ * ; HOME _ = ^ / 1 _ _ 2 SPACE _ q ESCAPE",
    scrolling_cost: 23.0,
};

/// With more memory it has its screen at 4096, so both places reach it.
#[rustfmt::skip]
pub const VIC_20: Machine = Machine {
    addresses: &[KERNAL, &[
        (4096..=4601, Screen),
        (7680..=8185, Screen),
        (36866..=36867, Lacks("a screen of another size", 0)),
        (at(36868), Raster(255)),
        (at(36869), CharacterSet(0xFD, [240, 192])),
        (at(36879), Background(4)),
        (at(37137), Joystick("_ _ UP DOWN LEFT SPACE", 126)),
        (at(37151), Joystick("_ _ UP DOWN LEFT SPACE", 126)),
        (at(37152), Joystick("_ _ _ _ _ _ _ RIGHT", 247)),
        (36864..=37887, Harmless),
        (37888..=38393, CellColours),
        (38400..=38905, CellColours),
        (0..=827, System),
        (0x8000..=0xFFFF, System),
    ]],
    routines: &[(65520, Routine::PlaceCursor), (58719, Routine::ClearScreen), (64802, Routine::Reset)],
    initial: &[(43, 1), (44, 16), (56, 30), (648, 30), (36864, 5), (36865, 25), (36866, 150), (36867, 46), (36869, 240), (36879, 27)],
    palette: &[
        0x000000, 0xffffff, 0xb61f21, 0x4df0ff, 0xb43fff, 0x44e237, 0x1a34ff, 0xdcd71b,
        0xca5400, 0xe9b072, 0xe79293, 0x9af7fd, 0xe09fff, 0x8fe493, 0x8290ff, 0xe5de85,
    ],
    colours: (6, 1),
    keys: "1 3 5 7 9 + \\ BACKSPACE _ w r y i p * ENTER _ a d g j l ; RIGHT ESCAPE _ x v n , / DOWN \
        SPACE z c b m . _ F1 _ s f h k : = F3 q e t u o @ ^ F5 2 4 6 8 0 - HOME F7",
    scrolling_cost: 12.0,
    ..C64
};

/// With the second ROM, and the keyboard that has graphics on it.
#[rustfmt::skip]
pub const PET_2001: Machine = Machine {
    addresses: &[&[
        (141..=143, Clock),
        (at(151), HeldKey(255)),
        (at(152), Harmless),
        (at(158), KeysWaiting(623)),
        (at(159), ReverseFlag),
        (at(198), CursorColumn),
        (at(216), CursorRow),
        // The first ROM's.
        (at(515), HeldKey(255)),
        (at(525), KeysWaiting(527)),
        (32768..=33767, Screen),
        (at(59456), Raster(32)),
        (at(59468), CharacterSet(0, [0, 0])),
        (59408..=59471, Harmless),
        (0..=633, System),
        (0xB000..=0xFFFF, System),
    ]],
    routines: &[],
    initial: &[(59468, 12)],
    palette: &[],
    keys: "_ = . _ ESCAPE < SPACE [ _ - 0 _ > _ ] @ _ + 2 _ ? , n v x 3 1 ENTER ; m b c z * 5 _ : k h f s \
        6 4 _ l j g d a / 8 _ p i y r w 9 7 ^ o u t e q BACKSPACE DOWN _ ) \\ ' $ \" RIGHT HOME _ ( & % # !",
    ..C64
};

#[rustfmt::skip]
pub const TRS_80: Machine = Machine {
    make: Make::Tandy,
    addresses: &[&[
        (14336..=14591, KeyRows),
        (15360..=16383, Screen),
        (16416..=16417, CursorCell),
        (16554..=16556, Noise),
        (0..=14335, System),
        (16384..=17128, System),
    ]],
    routines: &[],
    initial: &[],
    palette: &[],
    colours: (0, 0),
    keys: "@ a b c d e f g h i j k l m n o p q r s t u v w x y z _ _ _ _ _ 0 1 2 3 4 5 6 7 8 9 : ; , - . / \
        ENTER HOME ESCAPE UP DOWN LEFT RIGHT SPACE",
    scrolling_cost: 6.0,
};
