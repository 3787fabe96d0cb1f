//! The IBM PC's code page 437, in which GW-BASIC's listings draw their boxes.

const UPPER_HALF: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

pub fn glyph(code: u8) -> char {
    let upper = code
        .checked_sub(128)
        .and_then(|index| UPPER_HALF.chars().nth(index.into()));
    upper.unwrap_or(code.into())
}

pub fn code(glyph: char) -> u32 {
    let index = UPPER_HALF.chars().position(|known| known == glyph);
    index.map_or(glyph.into(), |index| 128 + index as u32)
}

/// Whether bytes that are not UTF-8 hold a run of lines or shades. In Latin-1 that would be
/// nothing but accented capitals and signs.
pub fn draws_boxes(bytes: &[u8]) -> bool {
    let is_box = |byte: &u8| (0xB0..=0xDF).contains(byte);
    bytes
        .windows(3)
        .any(|run| run.iter().all(is_box) && run[0] == run[1])
}
