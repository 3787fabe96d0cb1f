//! How a program's text becomes the bytes of a file, and back.
//!
//! In the old dialects a character is a byte, and a line ends in CR and LF. That is what their
//! files hold, with three exceptions, so that they also suit today's tools:
//!
//! - Plain ASCII text is written with LF, and a file with such line ends is read by them.
//! - A file that is valid UTF-8 is read as that. Text with a character that has no byte is written
//!   so too.
//! - Bytes that those two rules would misread are followed by [`VERBATIM`]. `CHR$(195)+CHR$(169)`
//!   needs it, or it would come back as one `é`.

use language::dialects::Rules;
use language::dialects::rules::Characters;
use language::source::code_page;

pub const CTRL_Z: char = '\x1a';
/// Ends a file in which every byte is data. No UTF-8 or UTF-16 text ends so, and to CP/M and DOS
/// it is an ordinary end of file.
pub const VERBATIM: &[u8] = b"\x1a\xff\x1a";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Unicode,
    Latin1,
    CodePage437,
}

/// What a file's bytes are. The form of two parts together is the greater of theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// ASCII, with no control character but tab and LF.
    #[default]
    Plain,
    Ascii,
    Utf8,
    /// UTF-16, or bytes that more bytes could turn into that or into UTF-8.
    Unsettled,
    Bytes,
    Verbatim,
}

impl Form {
    pub fn of(bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            _ if bytes.ends_with(VERBATIM) => Self::Verbatim,
            Ok(text) if text.chars().all(|c| c == '\n' || is_plain(c)) => Self::Plain,
            Ok(text) if text.is_ascii() => Self::Ascii,
            Ok(_) => Self::Utf8,
            Err(error) if error.error_len().is_none() => Self::Unsettled,
            _ if matches!(bytes, [0xfe | 0xff] | [0xfe, 0xff, ..] | [0xff, 0xfe, ..]) => {
                Self::Unsettled
            }
            Err(_) => Self::Bytes,
        }
    }
}

fn is_plain(c: char) -> bool {
    matches!(c, '\t' | ' '..='~')
}

/// The text of a file that is UTF-8, or UTF-16 with a byte-order mark.
pub fn unicode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (!is_damaged && !bytes.ends_with(VERBATIM)).then(|| text.into_owned())
}

impl Encoding {
    pub fn of(rules: &Rules) -> Self {
        match rules.display.characters {
            Characters::Pc => Self::CodePage437,
            _ if rules.running.highest_character > 255 => Self::Unicode,
            _ => Self::Latin1,
        }
    }

    pub fn character(self, byte: u8) -> char {
        match self {
            Self::CodePage437 => code_page::glyph(byte),
            Self::Unicode | Self::Latin1 => byte.into(),
        }
    }

    pub fn characters<T: FromIterator<char>>(self, bytes: &[u8]) -> T {
        bytes.iter().map(|&byte| self.character(byte)).collect()
    }

    /// One byte for each character, or why there cannot be.
    pub fn bytes(self, text: impl IntoIterator<Item = char>) -> Result<Vec<u8>, String> {
        let byte = |character: char| {
            let code = match self {
                Self::CodePage437 if !character.is_ascii() => code_page::code(character),
                _ => character.into(),
            };
            let byte = u8::try_from(code).ok();
            byte.filter(|&byte| self.character(byte) == character)
                .ok_or_else(|| format!("{character:?} does not fit in a byte"))
        };
        text.into_iter().map(byte).collect()
    }

    /// The whole of a file that holds `text`.
    pub fn encode(self, text: &str) -> Result<Vec<u8>, String> {
        self.encode_as(text, Form::Plain)
    }

    /// The bytes that add `text` to a file, unless the file's form would have to change.
    pub fn addition(self, text: &str, old: Form) -> Option<Vec<u8>> {
        if self != Self::Unicode && old == Form::Verbatim {
            return self.bytes(text.chars()).ok();
        }
        let bytes = self.encode_as(text, old).ok()?;
        let suits = match (old, Form::of(&bytes)) {
            (_, Form::Verbatim) | (Form::Unsettled | Form::Verbatim, _) => false,
            (Form::Plain | Form::Ascii | Form::Utf8, _) => true,
            (Form::Bytes, new) => self != Self::Unicode && new != Form::Utf8,
        };
        suits.then_some(bytes)
    }

    fn encode_as(self, text: &str, old: Form) -> Result<Vec<u8>, String> {
        if self == Self::Unicode {
            return Ok(text.into());
        }
        let with_line_feeds = || Ok(text.replace("\r\n", "\n").into_bytes());
        // A program may end its own file, as CP/M would have.
        let lines = text.strip_suffix("\r\n\x1a").unwrap_or(text).split("\r\n");
        let mut data = lines.flat_map(str::chars);
        if old == Form::Plain && data.clone().all(is_plain) {
            return with_line_feeds();
        }
        let is_text = !data.any(|c| matches!(c, '\n' | CTRL_Z));
        match self.bytes(text.chars()) {
            bytes if is_text && (bytes.is_err() || old == Form::Utf8) => with_line_feeds(),
            Ok(bytes) if is_text && (bytes.is_ascii() || unicode(&bytes).is_none()) => Ok(bytes),
            bytes => Ok([&bytes?, VERBATIM].concat()),
        }
    }
}
