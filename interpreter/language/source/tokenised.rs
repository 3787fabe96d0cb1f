//! Listings saved with a byte for each keyword. MBASIC's are read, and the others named.
//!
//! After a first byte of 255, each of MBASIC's lines is the address of the next, its number, its
//! tokens and a zero. An address of zero ends the program.

/// The first token of each run of words, and the words.
const WORDS: &[(u8, &str)] = &[
    (
        0x81,
        "END FOR NEXT DATA INPUT DIM READ LET GOTO RUN IF RESTORE GOSUB RETURN REM STOP",
    ),
    (0x91, "PRINT CLEAR LIST NEW ON NULL WAIT DEF POKE CONT"),
    (0x9D, "OUT LPRINT LLIST"),
    (
        0xA1,
        "WIDTH ELSE TRON TROFF SWAP ERASE EDIT ERROR RESUME DELETE AUTO RENUM",
    ),
    (0xAD, "DEFSTR DEFINT DEFSNG DEFDBL LINE"),
    (0xB4, "WHILE WEND CALL WRITE COMMON CHAIN OPTION RANDOMIZE"),
    (0xBD, "SYSTEM"),
    (
        0xBF,
        "OPEN FIELD GET PUT CLOSE LOAD MERGE FILES NAME KILL LSET RSET SAVE RESET",
    ),
    (
        0xCE,
        "TO THEN TAB( STEP USR FN SPC( NOT ERL ERR STRING$ USING INSTR ' VARPTR INKEY$",
    ),
    (0xEF, "> = < + - * / ^ AND OR XOR EQV IMP MOD \\"),
];

/// The same, for the tokens that follow a byte of 255.
const FUNCTIONS: &[(u8, &str)] = &[
    (
        0x81,
        "LEFT$ RIGHT$ MID$ SGN INT ABS SQR RND SIN LOG EXP COS TAN ATN FRE INP POS LEN STR$",
    ),
    (
        0x94,
        "VAL ASC CHR$ PEEK SPACE$ OCT$ HEX$ LPOS CINT CSNG CDBL FIX",
    ),
    (0xAB, "CVI CVS CVD"),
    (0xAF, "EOF LOC LOF MKI$ MKS$ MKD$"),
];

/// MBASIC itself lies below its program. GW-BASIC has a segment of its own, so it starts lower.
const LOWEST_ADDRESS: u16 = 0x4000;
const MEMORY_BYTES: usize = 1 << 16;

/// The text of a tokenised MBASIC file, or `None` if the file is not tokenised. The error for
/// another machine's file says how to get its text.
pub fn listing(bytes: &[u8]) -> Result<Option<String>, String> {
    if let [0xFF, lines @ ..] = bytes
        && let Some(text) = program(&lines[..lines.len().min(MEMORY_BYTES)])
    {
        return Ok(Some(text));
    }
    match other_form(bytes) {
        Some((what, cure)) => Err(format!("this is {what}; {cure}")),
        None => Ok(None),
    }
}

/// What a file is, and the way to get its text.
fn other_form(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    const SAVE: &str = "load it there or in an emulator, and get text with SAVE \"NAME\",A";
    const LIST: &str = "load it there or in an emulator, and LIST it to a file";
    const APPLE: (&str, &str) = (
        "a tokenised Applesoft program",
        "export it as text with AppleCommander or CiderPress",
    );
    let address = |low, high| u16::from_le_bytes([low, high]);
    Some(match *bytes {
        // The byte-order marks of UTF-16.
        [0xFE, 0xFF, ..] | [0xFF, 0xFE] | [0xFF, 0xFE, _, 0 | 0x20, ..] => return None,
        [0xFE, ..] => (
            "a protected MBASIC or GW-BASIC program, saved with ,P",
            "get text from an unprotected copy with SAVE \"NAME\",A",
        ),
        [0xFF, high, low, ..] if usize::from(address(low, high)) + 3 == bytes.len() => {
            ("a tokenised Color Computer program", SAVE)
        }
        [0xFF, low, high, ..] if address(low, high) < LOWEST_ADDRESS => (
            "a tokenised GW-BASIC or BASICA program",
            "load it there or in PC-BASIC, and get text with SAVE \"NAME\",A",
        ),
        [0xFF, ref lines @ ..] if has_plain_numbers(lines) => ("a tokenised TRS-80 program", SAVE),
        [0xFF, ..] => (
            "a damaged MBASIC program, or one tokenised by another Microsoft BASIC such as GW-BASIC",
            SAVE,
        ),
        [0xD3, 0xD3, 0xD3, ..] => ("a tokenised TRS-80 or Altair cassette", LIST),
        [0xFC, 0, ..] => (
            "a QuickBASIC program in its fast form",
            "save it there as text",
        ),
        [0, 0, 0, 1, ..] => ("a tokenised Atari BASIC program", LIST),
        [b'\r', .., b'\r', 0xFF] => ("a tokenised BBC BASIC program", LIST),
        [1, high, ref lines @ ..] if starts_at(address(1, high), lines) => (
            "a tokenised Commodore program",
            "get text with `petcat -o NAME.bas -- NAME.prg`, which comes with VICE",
        ),
        // DOS 3.3 puts the length first, and ProDOS does not.
        [_, _, ref lines @ ..] if starts_at(0x801, lines) || starts_at(0x801, bytes) => APPLE,
        _ => return None,
    })
}

/// Whether the first line, if it were loaded at `base`, would point to the second.
fn starts_at(base: u16, lines: &[u8]) -> bool {
    let [low, high, _, _, body @ ..] = lines else {
        return false;
    };
    let next = usize::from(u16::from_le_bytes([*low, *high]));
    let length = body.iter().take(256).position(|&byte| byte == 0);
    length.is_some_and(|length| next == usize::from(base) + length + 5)
}

/// Whether these are whole lines in which numbers are digits, not the low bytes of MBASIC's.
fn has_plain_numbers(mut lines: &[u8]) -> bool {
    while let [_, 1..=255, _, _, body @ ..] = lines {
        let is_end = |byte: &u8| *byte < b' ' && !byte.is_ascii_whitespace();
        match body.iter().position(is_end) {
            Some(end) if body[end] == 0 => lines = &body[end + 1..],
            _ => return false,
        }
    }
    lines.starts_with(&[0, 0])
}

fn program(mut bytes: &[u8]) -> Option<String> {
    let mut text = String::new();
    let mut last_address = LOWEST_ADDRESS;
    loop {
        let address = u16::from_le_bytes(take(&mut bytes)?);
        if address == 0 {
            return Some(text);
        }
        if address <= last_address {
            return None;
        }
        last_address = address;
        let number = u16::from_le_bytes(take(&mut bytes)?);
        // As in MBASIC's own text files, a line feed alone continues a line.
        text += &format!("{number} {}\r\n", line(&mut bytes)?);
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

fn line(bytes: &mut &[u8]) -> Option<String> {
    let is_wordy = |c: char| c.is_ascii_alphanumeric() || c == '.';
    let mut text = String::new();
    let (mut in_string, mut in_data, mut in_remark) = (false, false, false);
    let mut after_word = false;
    loop {
        let [byte] = take(bytes)?;
        let is_literal = in_string || in_data || in_remark;
        let (piece, is_word) = match (byte, *bytes) {
            (0, _) => return Some(text),
            _ if is_literal => (char::from(byte).to_string(), false),
            // `'` is stored as `:REM'`, ELSE as `:ELSE`, and WHILE as `WHILE+`.
            (b':', [0x8F, 0xDB, ..] | [0xA2, ..]) | (0x8F, [0xDB, ..]) => continue,
            (0xB4, [0xF2, ..]) => take::<1>(bytes).map(|_| ("WHILE".into(), true))?,
            (0xFF, _) => (word(FUNCTIONS, take::<1>(bytes)?[0])?.into(), true),
            (0x80.., _) => (word(WORDS, byte)?.into(), true),
            (0x0B..=0x0C | 0x0E..=0x1F, _) => (constant(byte, bytes)?, false),
            _ => (char::from(byte).to_string(), false),
        };
        // A space parts a keyword from a name or a number, even if the file has none.
        if (is_word || after_word) && text.ends_with(is_wordy) && piece.starts_with(is_wordy) {
            text.push(' ');
        }
        text += &piece;
        after_word = is_word && piece != "FN" && piece != "USR";
        match piece.as_str() {
            "\"" => in_string = !in_string,
            ":" if !in_string => in_data = false,
            "DATA" => in_data = true,
            "REM" | "'" if is_word => in_remark = true,
            _ => {}
        }
    }
}

fn word(runs: &[(u8, &'static str)], token: u8) -> Option<&'static str> {
    let (first, words) = runs.iter().rfind(|(first, _)| *first <= token)?;
    words.split(' ').nth(usize::from(token - first))
}

fn constant(token: u8, bytes: &mut &[u8]) -> Option<String> {
    Some(match token {
        0x0B => format!("&O{:o}", u16::from_le_bytes(take(bytes)?)),
        0x0C => format!("&H{:X}", u16::from_le_bytes(take(bytes)?)),
        0x0E => u16::from_le_bytes(take(bytes)?).to_string(),
        0x0F => take::<1>(bytes)?[0].to_string(),
        0x11..=0x1B => (token - 0x11).to_string(),
        0x1C => i16::from_le_bytes(take(bytes)?).to_string(),
        0x1D => single(float(&take::<4>(bytes)?)),
        0x1F => double(float(&take::<8>(bytes)?)),
        _ => return None,
    })
}

/// Microsoft's binary format: a fraction from its lowest byte up, whose top bit is understood,
/// and then a power of two. A constant is never negative.
fn float(bytes: &[u8]) -> f64 {
    let [lower @ .., top, exponent @ 1..=255] = bytes else {
        return 0.0;
    };
    let shift_in = |fraction: f64, &byte: &u8| (fraction + f64::from(byte)) / 256.0;
    let fraction = shift_in(lower.iter().fold(0.0, shift_in), &(top | 0x80));
    fraction * 2f64.powi(i32::from(*exponent) - 128)
}

/// LIST shows six digits. A seventh is kept here, so that the text runs as the file would.
fn single(value: f64) -> String {
    let error = (numeral(value, 6, 'E').parse().unwrap_or(value) - value).abs();
    // MBASIC reads a numeral a few bits wrong, unless it is a small whole number.
    let is_exact = value.fract() == 0.0 && value < 1e7;
    let slack = if is_exact { 0.0 } else { value * 3e-7 };
    let text = numeral(value, if error > slack { 7 } else { 6 }, 'E');
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    // With no mark, a whole number would be an integer and a long one a double.
    if text.contains('E') || (text.contains('.') && digits <= 7) {
        text
    } else {
        text + "!"
    }
}

fn double(value: f64) -> String {
    let short = numeral(value, 15, 'E').parse() == Ok(value);
    let text = numeral(value, if short && value < 1e15 { 15 } else { 16 }, 'D');
    if text.contains('D') { text } else { text + "#" }
}

fn numeral(value: f64, digits: usize, letter: char) -> String {
    let scientific = format!("{value:.0$e}", digits - 1);
    let (mantissa, power) = scientific.split_once('e').unwrap_or_default();
    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    let power: i32 = power.parse().unwrap_or(0);
    let places = mantissa.len().saturating_sub(2) as i32 - power;
    if power >= digits as i32 || places > digits as i32 + 1 {
        return format!("{mantissa}{letter}{power:+03}");
    }
    let plain = format!("{value:.0$}", places.max(0) as usize);
    match plain.strip_prefix("0.") {
        Some(fraction) => format!(".{fraction}"),
        None => plain,
    }
}

#[cfg(test)]
mod tests {
    use super::listing;

    fn file(body: &[u8]) -> Vec<u8> {
        [b"\xFF\x80\x61\x0A\0", body, b"\0\0\0\x1Aleft over"].concat()
    }

    #[test]
    fn mbasic_lines_read_as_they_list() {
        for (body, text) in [
            (&b"\x82I\xF0\x12\xCE\x0F\xC8"[..], "FOR I=1 TO 200"),
            (
                b"\x8BA$\xF7\xD3B(\x1C\0\x01)\xCF\x0E\x50\xC3",
                "IF A$AND FNB(256)THEN 50000",
            ),
            (
                b"\xB4\xF2 A :\xA2\xFF\x81(:\x8F\xDBhi",
                "WHILE A ELSE LEFT$('hi",
            ),
            (b"\x84 \xE9,\":\x91\":\x91", "DATA \u{e9},\":\u{91}\":PRINT"),
            (b"\x0B\x08\0,\x0C\xFF\xFF,\x1D\0\0\0\x81", "&O10,&HFFFF,1!"),
            (
                b"\x1D\x93\xBF\x56\x69,\x1D\x76\xCC\x2B\x66",
                ".0000001,1E-08",
            ),
            (
                b"\x1F\xCD\xCC\xCC\xCC\xCC\xCC\x4C\x7D,\x1D\0\0\x74\0",
                ".1#,0!",
            ),
            (
                b"\x1D\x38\xB4\x16\x95,\x1D\x5A\x20\x71\x91",
                "1234567!,123456.7",
            ),
        ] {
            assert_eq!(listing(&file(body)), Ok(Some(format!("10 {text}\r\n"))));
        }
    }

    #[test]
    fn other_forms_are_named() {
        for (bytes, name) in [
            (&b"\xFE\xCA\x1A\x2B"[..], "protected"),
            (b"\xFF\x76\x12\x0A\0\xC0\0\0\0", "tokenised GW-BASIC"),
            (b"\xFF\x4E\x6A\x0A\0\xB2 12\0\0\0", "TRS-80"),
            (b"\xFF\x80\x61\x0A\0\x91\x1C\x01", "damaged"),
            (b"\x01\x08\x08\x08\x0A\0\x991\0\0\0", "Commodore"),
            (b"\x08\x08\x0A\0\xBA1\0\0\0", "Applesoft"),
            (b"\x09\0\x08\x08\x0A\0\xBA1\0\0\0", "Applesoft"),
        ] {
            assert!(listing(bytes).unwrap_err().contains(name), "{name}");
        }
    }

    #[test]
    fn text_is_left_alone() {
        for text in [
            &b""[..],
            b"10 END",
            b"\xFF\xFER\0E\0M\0",
            b"\xFE\xFF\x001",
            b"\0\0\0\x0010",
        ] {
            assert_eq!(listing(text), Ok(None));
        }
    }

    #[test]
    fn a_file_cut_short_is_refused() {
        for token in 1..=255 {
            let whole = file(&[token, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF]);
            _ = listing(&whole);
            (1..14).for_each(|length| assert!(listing(&whole[..length]).is_err()));
        }
    }
}
