//! Listings saved with a byte for each keyword.
//!
//! Every BASIC of Microsoft's saves a line as the address of the next, its number, its tokens and a
//! zero. An address of zero ends the program. Only the header and the tokens differ.

mod formats;
mod numbers;
mod refused;

use crate::dialects::Dialect;
use formats::{APPLESOFT, COMMODORE, Format, GW_BASIC, MBASIC, TRS80};

const MEMORY_BYTES: usize = 1 << 16;

/// The text of a tokenised file and its machine's dialect, or `None` if the file is not tokenised.
/// The error for a file that cannot be read says how to get a program out of it.
pub fn listing(name: &str, bytes: &[u8]) -> Result<Option<(String, Dialect)>, String> {
    let read = || {
        let (lines, formats) = candidates(&bytes[..bytes.len().min(MEMORY_BYTES)])?;
        formats
            .iter()
            .find_map(|format| Some((program(lines, format)?, format.dialect)))
    };
    let image = refused::image(name, bytes);
    let listed = image.is_none().then(read).flatten();
    match image.or_else(|| refused::program(bytes)) {
        Some((what, cure)) if listed.is_none() => Err(format!("this is {what}; {cure}")),
        _ => Ok(listed),
    }
}

/// The lines of a file, and the formats that its header allows, the likeliest first.
fn candidates(bytes: &[u8]) -> Option<(&[u8], &'static [Format])> {
    /// MBASIC itself lies below its program. GW-BASIC has a segment of its own, so it starts lower.
    const PAGE_ABOVE_MBASIC: u8 = 0x40;
    /// PC64's header, in a .P00 file.
    const WRAPPER_BYTES: usize = 26;
    Some(match bytes {
        _ if bytes.starts_with(b"C64File\0") => (bytes.get(WRAPPER_BYTES + 2..)?, &[COMMODORE]),
        // UTF-16, with its byte-order mark.
        [0xFF, 0xFE, _, 0 | 0x20, ..] if bytes.get(5) == Some(&0) => return None,
        _ if refused::is_color_computer(bytes) => return None,
        [0xFF, _, ..PAGE_ABOVE_MBASIC, ..] => (&bytes[1..], &[GW_BASIC, MBASIC, TRS80]),
        [0xFF, lines @ ..] => (lines, &[MBASIC, GW_BASIC, TRS80]),
        // What CSAVE writes, with a name of one letter.
        [0xD3, 0xD3, 0xD3, _, lines @ ..] => (lines, &[TRS80]),
        // A PRG file starts with the address that it is loaded at.
        [1, 4 | 8 | 0x10 | 0x12, lines @ ..] if !is_applesoft(lines) || bytes[1] == 8 => {
            (lines, &[COMMODORE])
        }
        // DOS 3.3 puts the length first, and ProDOS does not.
        [_, _, lines @ ..] if is_applesoft(lines) => (lines, &[APPLESOFT]),
        _ if is_applesoft(bytes) => (bytes, &[APPLESOFT]),
        _ => return None,
    })
}

/// Whether the first line would point to the second, if it were loaded where Applesoft's programs
/// are: after the text screen, or after one of the graphics screens.
fn is_applesoft(lines: &[u8]) -> bool {
    let [low, high, _, _, body @ ..] = lines else {
        return false;
    };
    let next = usize::from(u16::from_le_bytes([*low, *high]));
    let length = body.iter().take(256).position(|&byte| byte == 0);
    let base = length.and_then(|length| next.checked_sub(length + 5));
    matches!(base, Some(0x801 | 0x4001 | 0x6001))
}

fn program(mut bytes: &[u8], format: &Format) -> Option<String> {
    let mut text = String::new();
    while take(&mut bytes)? != [0, 0] {
        let number = u16::from_le_bytes(take(&mut bytes)?);
        // As in MBASIC's own text files, a line feed alone continues a line.
        let line = line(&mut bytes, format)?;
        text += &format!("{number} {}\r\n", line.trim_start_matches(' '));
    }
    Some(text)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

fn line(bytes: &mut &[u8], format: &Format) -> Option<String> {
    let is_wordy = |c: char| c.is_ascii_alphanumeric() || c == '.';
    let mut text = String::new();
    let (mut in_string, mut in_data, mut in_remark) = (false, false, false);
    let mut after_word = false;
    loop {
        let [byte] = take(bytes)?;
        let ahead = |at: usize| format.word((*bytes.get(at)?).into());
        let (piece, is_word) = match byte {
            0 => return Some(text),
            _ if in_string || in_data || in_remark => match (format.text)(byte) {
                piece if piece != "\r" => (piece, false),
                _ if in_string && !in_data && !in_remark => ("\"+CHR$(13)+\"".into(), false),
                _ => (" ".into(), false),
            },
            // `'` is stored as `:REM'`, and ELSE as `:ELSE`.
            b':' if ahead(0) == Some("ELSE") => continue,
            b':' if (ahead(0), ahead(1)) == (Some("REM"), Some("'")) => continue,
            0x80.. => {
                let token = match format.is_prefix(byte) {
                    true => u16::from_be_bytes([byte, take::<1>(bytes)?[0]]),
                    false => byte.into(),
                };
                let word = format.word(token)?;
                match (word, bytes.first().and_then(|&it| format.word(it.into()))) {
                    ("REM", Some("'")) => continue,
                    ("WHILE", Some("+")) => _ = take::<1>(bytes),
                    // Digits after an operator show that constants are not in binary.
                    ("=" | "+" | "-" | "TAB(" | "SPC(", _)
                        if format.is_version_5 && bytes.first()?.is_ascii_digit() =>
                    {
                        return None;
                    }
                    _ => {}
                }
                (word.into(), true)
            }
            0x0B..=0x0C | 0x0E..=0x1F if format.is_version_5 => {
                (numbers::constant(byte, bytes)?, false)
            }
            ..b' ' if !byte.is_ascii_whitespace() && !format.is_version_5 => return None,
            _ => (char::from(byte).to_string(), false),
        };
        // A space parts a keyword from a name or a number, even if the file has none.
        let needs_space = format.is_version_5 || format.drops_spaces;
        if needs_space
            && (is_word || after_word)
            && text.ends_with(is_wordy)
            && piece.starts_with(is_wordy)
        {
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

#[cfg(test)]
mod tests {
    use crate::dialects::Dialect;

    fn listing(bytes: &[u8]) -> Result<Option<String>, String> {
        super::listing("", bytes).map(|listed| listed.map(|(text, _)| text))
    }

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
    fn each_machine_has_its_tokens() {
        for (bytes, text, dialect) in [
            (
                &b"\xFF\x76\x12\x0A\0\xC0:A\xE7\xFE\x94:\x91\"\xCD\":\x8F\xD9x\0\0\0\x1A"[..],
                "CLS:A=TIMER:PRINT\"═\"'x",
                Dialect::GwBasic,
            ),
            (
                b"\xFF\x4E\x6A\x0A\0A\xD52\xD13:\x95\xB2\"\xBF\":\x93\xFBx\0\0\0",
                "A=2[3ELSEPRINT\"█\"'x",
                Dialect::Trs80,
            ),
            (
                b"\xD3\xD3\xD3A\xF0\x42\x0A\0\x84\0\0\0",
                "CLS",
                Dialect::Trs80,
            ),
            (
                b"\x01\x08\x08\x08\x0A\0\x99\"\x93\xC8I\xB0\"\xFF\0\0\0",
                "PRINT\"{clr}{shift-h}I{cbm-a}\"π",
                Dialect::Pet,
            ),
            (
                b"\x0C\x08\x0A\0\x8E1,A\xC52\0\0\0",
                "HLIN 1,A AT 2",
                Dialect::Apple,
            ),
            (
                b"\x09\0\x08\x08\x0A\0\xBA1\0\0\0",
                "PRINT 1",
                Dialect::Apple,
            ),
        ] {
            assert_eq!(
                super::listing("", bytes),
                Ok(Some((format!("10 {text}\r\n"), dialect)))
            );
        }
    }

    #[test]
    fn other_files_are_named() {
        let tape = [&[0; 255][..], b"\xA5\xD3\xD3\xD3A"].concat();
        for (bytes, name) in [
            (&b"\xFE\xCA\x1A\x2B"[..], "protected"),
            (b"\xFF\x80\x61\x0A\0\x91\x1C\x01", "damaged"),
            (b"\x01\x1C\x08\x1C\x0A\0\xDE1\0\0\0", "after BASIC 2"),
            (&[0; 174_848], "Commodore disk image"),
            (&[0; 143_360], "Apple II disk image"),
            (&tape, "TRS-80 tape image"),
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
