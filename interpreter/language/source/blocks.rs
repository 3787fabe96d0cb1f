//! The TRS-80's graphic characters, from code 128: six pixels, two to a row from the top left.

pub const FIRST: u8 = 128;

/// Unicode's sextants are in the same order, but leave out the four that it already had.
pub fn glyph(code: u8) -> char {
    match code & 63 {
        0 => ' ',
        21 => '▌',
        42 => '▐',
        63 => '█',
        pixels => char::from_u32(0x1fb00 + u32::from(pixels - 1 - pixels / 21)).unwrap_or(' '),
    }
}

/// The character that a string holds for one that a listing shows.
pub fn code(shown: char) -> char {
    let mut codes = FIRST + 1..FIRST + 64;
    codes
        .find(|&code| !shown.is_ascii() && glyph(code) == shown)
        .map_or(shown, char::from)
}
