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

/// Whether a text has rows of BASIC with no numbers, and is not written for the extended dialect.
pub fn looks_like_qbasic(text: &str) -> bool {
    let text = text.to_ascii_uppercase();
    let rows = || text.lines().map(str::trim_start);
    let is_statement = |row: &&str| {
        ["PRINT", "INPUT", "LOCATE", "IF ", "DATA"]
            .iter()
            .any(|word| row.starts_with(word))
    };
    let is_numbered = |row: &&str| row.starts_with(|c: char| c.is_ascii_digit());
    rows().filter(is_statement).count() > rows().filter(is_numbered).count()
        && !text.contains("OPTION EXTENDED")
}
