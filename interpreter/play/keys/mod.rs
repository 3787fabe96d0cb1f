//! The keys that INKEY$ gives, from the bytes that a terminal sends or a script holds.

mod held;
pub mod kitty;
mod line;
pub mod script;

use std::io::{self, BufRead};

pub use held::HeldKeys;
pub use line::Line;

/// What a keyboard sends.
#[derive(Debug, PartialEq)]
pub enum Input {
    /// As INKEY$ names it. A key with no name is "".
    Typed(String),
    /// A press or a repeat, with the key as KEYDOWN names it and what it types.
    Down {
        key: String,
        typed: String,
    },
    Up(String),
    LostFocus,
    CanTellReleases,
}

impl Input {
    pub fn typed(self) -> String {
        match self {
            Self::Typed(typed) | Self::Down { typed, .. } => typed,
            Self::Up(_) | Self::LostFocus | Self::CanTellReleases => String::new(),
        }
    }
}

/// The keys that have names, and the sequences that xterm, rxvt and the Linux console send for
/// them after Escape. A modifier, as in `[1;5A`, is ignored.
pub const NAMED: [(&str, &[&str]); 22] = [
    ("UP", &["[A", "OA"]),
    ("DOWN", &["[B", "OB"]),
    ("RIGHT", &["[C", "OC"]),
    ("LEFT", &["[D", "OD"]),
    ("HOME", &["[H", "OH", "[1~", "[7~"]),
    ("END", &["[F", "OF", "[4~", "[8~"]),
    ("INSERT", &["[2~"]),
    ("DELETE", &["[3~"]),
    ("PAGEUP", &["[5~"]),
    ("PAGEDOWN", &["[6~"]),
    ("F1", &["OP", "[P", "[11~", "[[A"]),
    ("F2", &["OQ", "[Q", "[12~", "[[B"]),
    ("F3", &["OR", "[R", "[13~", "[[C"]),
    ("F4", &["OS", "[S", "[14~", "[[D"]),
    ("F5", &["[15~", "[[E"]),
    ("F6", &["[17~"]),
    ("F7", &["[18~"]),
    ("F8", &["[19~"]),
    ("F9", &["[20~"]),
    ("F10", &["[21~"]),
    ("F11", &["[23~"]),
    ("F12", &["[24~"]),
];

const ESCAPE: u8 = 0x1b;
/// No key sends more bytes than this.
const LONGEST_SEQUENCE: usize = 64;

/// Bytes that may arrive over time.
pub trait KeyBytes: BufRead {
    /// The next byte if it comes soon enough to be part of the same key. It is not consumed.
    fn following(&mut self) -> Option<u8>;
}

/// A keyboard, whose reads may wait.
pub trait KeySource: io::Read {
    /// Makes the next read give up unless its bytes come soon.
    fn expect_rest_of_key(&mut self);
}

impl<Source: KeySource> KeyBytes for io::BufReader<Source> {
    fn following(&mut self) -> Option<u8> {
        self.get_mut().expect_rest_of_key();
        self.fill_buf().ok()?.first().copied()
    }
}

impl KeyBytes for &[u8] {
    fn following(&mut self) -> Option<u8> {
        self.first().copied()
    }
}

/// The next key as INKEY$ names it, or `None` at the end of the input. A key with no name is "".
pub fn read_key(input: &mut impl KeyBytes) -> io::Result<Option<String>> {
    Ok(read_input(input)?.map(Input::typed))
}

pub fn read_input(input: &mut impl KeyBytes) -> io::Result<Option<Input>> {
    let (first, length) = match *input.fill_buf()? {
        [] => return Ok(None),
        [b'\r', b'\n', ..] => (b'\r', 2),
        [first, ..] => (first, 1),
    };
    input.consume(length);
    Ok(Some(Input::Typed(match first {
        ESCAPE => return Ok(Some(after_escape(input))),
        b'\n' => "\r".into(),
        0x7f => "\x08".into(),
        _ => {
            // Bytes that are not UTF-8 are one key, and do not swallow the next.
            let mut bytes = vec![first];
            while bytes.len() < first.leading_ones().min(4) as usize
                && let Some(next) = take_if(input, |byte| byte.leading_ones() == 1)
            {
                bytes.push(next);
            }
            String::from_utf8(bytes).unwrap_or(char::REPLACEMENT_CHARACTER.into())
        }
    })))
}

fn take_if(input: &mut impl KeyBytes, test: impl Fn(u8) -> bool) -> Option<u8> {
    let byte = input.following().filter(|&byte| test(byte))?;
    input.consume(1);
    Some(byte)
}

/// Reads all of a sequence, known or not, so that no part of it is taken for a letter.
fn after_escape(input: &mut impl KeyBytes) -> Input {
    let Some(opener) = take_if(input, |byte| matches!(byte, b'[' | b'O')) else {
        return Input::Typed("\x1b".into());
    };
    let mut opener = String::from(char::from(opener));
    if opener == "[" && take_if(input, |byte| byte == b'[').is_some() {
        opener.push('[');
    }
    let mut parameters = String::new();
    let last = loop {
        match take_if(input, |byte| (b' '..=b'~').contains(&byte)) {
            Some(last @ b'@'..) => break char::from(last),
            // rxvt ends a shifted key so, where the standard would have more to come.
            Some(b'$') if parameters.parse::<u8>().is_ok() => break '~',
            Some(byte) if parameters.len() < LONGEST_SEQUENCE => parameters.push(byte.into()),
            _ => return Input::Typed(String::new()),
        }
    };
    let number = parameters.split(';').next().unwrap_or_default();
    let sequence = match last {
        'u' if parameters.starts_with('?') => return Input::CanTellReleases,
        'u' => return kitty::input(&parameters, None),
        'O' if opener == "[" && parameters.is_empty() => return Input::LostFocus,
        '~' => format!("{opener}{number}~"),
        _ if number.bytes().all(|byte| byte.is_ascii_digit()) => format!("{opener}{last}"),
        _ => String::new(),
    };
    let key = NAMED.iter().find(|(_, sent)| sent.contains(&&*sequence));
    let name = key.map_or("", |(name, _)| name);
    if parameters.contains(':') {
        return kitty::input(&parameters, Some(name));
    }
    Input::Typed(name.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(mut bytes: &[u8]) -> Vec<String> {
        std::iter::from_fn(|| read_key(&mut bytes).unwrap()).collect()
    }

    #[test]
    fn terminals_spell_keys_differently() {
        assert_eq!(keys(b"\x1b[H\x1bOH\x1b[1~\x1b[7~\x1b[1;5H"), ["HOME"; 5]);
        assert_eq!(keys(b"\x1bOQ\x1b[12~\x1b[[B\x1b[1;2Q"), ["F2"; 4]);
        assert_eq!(keys(b"\x1b[3~\x1b[3;5~\x1b[3$"), ["DELETE"; 3]);
    }

    #[test]
    fn an_unknown_sequence_is_one_key_and_leaves_the_next() {
        let unknown: [&[u8]; 5] = [b"[Z", b"[99~", b"[?1;2$y", b"[>0;1c", b"[<0;5;5M"];
        for sequence in unknown {
            assert_eq!(keys(&[b"\x1b", sequence, b"a"].concat()), ["", "a"]);
        }
        assert_eq!(keys(b"\x1b[1\x1b[A"), ["", "UP"]);
    }

    #[test]
    fn the_kitty_protocol_types_what_the_older_one_does() {
        let sent = b"\x1b[97;;97u\x1b[97;1:3u\x1b[49:33;2;33u\x1b[57441;2u\x1b[13u\x1b[127u\
                     \x1b[1089::99;5u\x1b[1;1:2D\x1b[3;1:3~\x1b[57414u";
        assert_eq!(
            keys(sent),
            ["a", "", "!", "", "\r", "\x08", "\x03", "LEFT", "", "\r"]
        );
    }

    #[test]
    fn escape_and_stray_bytes_swallow_nothing() {
        assert_eq!(keys(b"\x1b\x1ba\x1b"), ["\x1b", "\x1b", "a", "\x1b"]);
        assert_eq!(keys(b"\xe9ab\xc3\xa9"), ["\u{fffd}", "a", "b", "é"]);
        assert_eq!(keys(b"\r\n\n\x7f"), ["\r", "\r", "\x08"]);
    }
}
