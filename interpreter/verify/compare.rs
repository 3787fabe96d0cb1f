//! Whether two texts say the same, apart from what is to be ignored.

use std::fmt;
use std::ops::Range;

/// A way in which two outputs can differ and still mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Case,
    Spacing,
    Punctuation,
    Echo,
    NumberForm,
    /// It is no matter for [`mismatch`], but for a glossary.
    Wording,
}

impl Aspect {
    pub const ALL: [Self; 6] = [
        Self::Case,
        Self::Spacing,
        Self::Punctuation,
        Self::Echo,
        Self::NumberForm,
        Self::Wording,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Case => "case",
            Self::Spacing => "spacing",
            Self::Punctuation => "punctuation",
            Self::Echo => "echo",
            Self::NumberForm => "number-form",
            Self::Wording => "wording",
        }
    }
}

/// Punctuation that may also be the walls of a maze, or the empty squares of a board.
pub const PICTURE_MARKS: [char; 3] = ['.', ':', '-'];

/// A set of aspects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ignore(u8);

impl Ignore {
    /// All but wording.
    pub const FORM: Self = Self((1 << Aspect::Wording as u8) - 1);
    pub const LOOSE: Self = Self::FORM.without(Aspect::Punctuation);

    /// No aspect, but an exception: the [`PICTURE_MARKS`] count, as the listing draws with them.
    pub const PICTURE: Self = Self(1 << Aspect::ALL.len());

    pub fn has(self, aspect: Aspect) -> bool {
        self.0 & (1 << aspect as u8) != 0
    }

    /// Other words bring their own case, spacing and so on.
    pub fn with(self, aspect: Aspect) -> Self {
        match aspect {
            Aspect::Wording => Self(self.0 | Self::FORM.0 | (1 << aspect as u8)),
            _ => Self(self.0 | (1 << aspect as u8)),
        }
    }

    pub const fn without(self, aspect: Aspect) -> Self {
        Self(self.0 & !(1 << aspect as u8))
    }

    pub fn aspects(self) -> impl Iterator<Item = Aspect> {
        Aspect::ALL.into_iter().filter(move |&a| self.has(a))
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Wording stands for all.
    pub fn names(self, separator: &str) -> String {
        match self.has(Aspect::Wording) {
            true => Aspect::Wording.name().into(),
            false => Vec::from_iter(self.aspects().map(Aspect::name)).join(separator),
        }
    }

    /// The least that must be ignored as well for `passes` to hold, if anything will do.
    pub fn least_for(self, passes: impl Fn(Self) -> bool) -> Option<Self> {
        let mut least = passes(Self::FORM).then_some(Self::FORM)?;
        for aspect in Aspect::ALL {
            if !self.has(aspect) && passes(least.without(aspect)) {
                least = least.without(aspect);
            }
        }
        Some(least)
    }
}

/// Where two outputs part, as an offset in each. An offset at the end means that one ran out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mismatch {
    pub expected: usize,
    pub actual: usize,
}

impl Mismatch {
    pub fn new(expected: usize, actual: usize) -> Self {
        Self { expected, actual }
    }
}

/// A text, the part of it that counts, and the stretches in that, in order, that do not. What stands
/// before a part can change how it is read.
pub struct Part<'a>(pub &'a str, pub Range<usize>, pub &'a [Range<usize>]);

impl<'a> From<&'a str> for Part<'a> {
    fn from(text: &'a str) -> Self {
        Self(text, 0..text.len(), &[])
    }
}

pub fn mismatch<'a>(
    expected: impl Into<Part<'a>>,
    actual: impl Into<Part<'a>>,
    ignore: Ignore,
) -> Option<Mismatch> {
    let (mut expected, mut actual) = (expected.into(), actual.into());
    // Rows that are the same, byte for byte, are passed over quickly.
    let [a, b] = [&expected, &actual].map(|it| &it.0.as_bytes()[it.1.clone()]);
    let same = a
        .chunks_exact(64)
        .zip(b.chunks(64))
        .take_while(|(a, b)| a == b);
    if let Some(skipped) = a[..64 * same.count()].iter().rposition(|&it| it == b'\n')
        && expected.2.is_empty()
    {
        (expected.1.start, actual.1.start) = (expected.1.start + skipped, actual.1.start + skipped);
    }
    let ends = (expected.1.end, actual.1.end);
    let (mut listing, mut port) = (symbols(expected, ignore), symbols(actual, ignore));
    loop {
        match (listing.next(), port.next()) {
            (None, None) => return None,
            (Some((_, a)), Some((_, b))) if a.matches(b, ignore) => {}
            (a, b) => {
                let [a, b] = [a, b].map(|symbol| symbol.map(|it| it.0));
                return Some(Mismatch::new(a.unwrap_or(ends.0), b.unwrap_or(ends.1)));
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symbol {
    Number(f64),
    Other(char),
}

impl Symbol {
    pub fn matches(self, other: Self, ignore: Ignore) -> bool {
        /// BASIC prints six digits, and 32-bit arithmetic can disturb the last.
        const TOLERANCE: f64 = 1e-5;
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => {
                // Whole numbers of six digits are printed exactly, so a difference is real.
                let exact = a.fract() == 0.0 && b.fract() == 0.0 && a.abs() < 1e6;
                a == b || (!exact && (a - b).abs() <= TOLERANCE * a.abs().min(b.abs()))
            }
            (Self::Other(a), Self::Other(b)) if ignore.has(Aspect::Case) => {
                a.eq_ignore_ascii_case(&b) || a.to_lowercase().eq(b.to_lowercase())
            }
            (Self::Other(a), Self::Other(b)) => a == b,
            _ => false,
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Other(c) => c.fmt(out),
        }
    }
}

/// What counts in a part of a text, with offsets.
pub fn symbols(
    Part(text, part, hidden): Part,
    ignore: Ignore,
) -> impl Iterator<Item = (usize, Symbol)> {
    let (text, mut next) = (&text[..part.end], part.start);
    let mut hidden = &hidden[hidden.partition_point(|skipped| skipped.end <= next)..];
    std::iter::from_fn(move || {
        loop {
            while let [skipped, rest @ ..] = hidden
                && skipped.start <= next
            {
                (next, hidden) = (next.max(skipped.end), rest);
            }
            let (at, c) = (next, text.get(next..)?.chars().next()?);
            if let length @ 1.. = escape_length(&text[at..])
                && ignore.has(Aspect::Spacing)
            {
                next += length;
                continue;
            }
            let number = number_at(text, at);
            if ignore.has(Aspect::NumberForm)
                && let Ok(value) = number.parse()
            {
                next += number.len();
                return Some((at, Symbol::Number(value)));
            }
            next += c.len_utf8();
            let is_ignored = if c.is_whitespace() || c.is_control() {
                ignore.has(Aspect::Spacing)
            } else if c == '-' && is_in_number(text, at) {
                // Most languages have a negative zero, and BASIC has not.
                ignore.has(Aspect::NumberForm) && number_at(text, next).parse() == Ok(0.0)
            } else if ignore.plus(Ignore::PICTURE) == ignore && PICTURE_MARKS.contains(&c) {
                false
            } else {
                ignore.has(Aspect::Punctuation) && is_punctuation(c) && !is_in_number(text, at)
            };
            if !is_ignored {
                return Some((at, Symbol::Other(c)));
            }
        }
    })
}

/// The length of the sequence that starts `text` and colours or clears a terminal, or 0.
fn escape_length(text: &str) -> usize {
    let Some(rest) = text.strip_prefix("\x1b[") else {
        return 0;
    };
    let rest = rest.trim_start_matches(|c| matches!(c, '0'..='?'));
    match rest.strip_prefix(|c: char| c.is_ascii_alphabetic()) {
        Some(after) => text.len() - after.len(),
        None => 0,
    }
}

/// Marks such as `*` and `#` are left out, because pictures and boards are made of them.
fn is_punctuation(c: char) -> bool {
    ".,;:!?'\"`()[]-\u{2013}\u{2014}\u{2018}\u{2019}\u{201c}\u{201d}\u{2026}".contains(c)
}

/// Whether the mark at `at` is a decimal point or a minus sign.
pub fn is_in_number(text: &str, at: usize) -> bool {
    let after_digit = text[..at].ends_with(|c: char| c.is_ascii_digit());
    match text.as_bytes()[at] {
        b'.' if after_digit => text[at + 1..].starts_with(|c: char| c.is_ascii_digit()),
        b'.' => !number_at(text, at).is_empty(),
        // Not the dash in `1-10` or `--5`.
        b'-' => !after_digit && !text[..at].ends_with('-') && !number_at(text, at + 1).is_empty(),
        _ => false,
    }
}

/// The number without a sign that starts at `at`, or "".
pub fn number_at(text: &str, at: usize) -> &str {
    let rest = &text[at..];
    // The point in `NO.5` or `...5` ends a word.
    if rest.starts_with('.') && text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '.') {
        return "";
    }
    let digits_from = |at: usize| rest.bytes().skip(at).take_while(u8::is_ascii_digit).count();
    let mut length = digits_from(0);
    for mark in [".", "E+", "E-", "e+", "e-"] {
        if (length > 0 || mark == ".")
            && rest[length..].starts_with(mark)
            && let digits @ 1.. = digits_from(length + mark.len())
        {
            length += mark.len() + digits;
        }
    }
    &rest[..length]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(listing: &str, port: &str, ignore: Ignore) -> bool {
        mismatch(listing, port, ignore).is_none()
    }

    #[test]
    fn loose_ignores_form() {
        for (listing, port) in [
            ("YOU HAVE 5 ARROWS\n\n", "You have 5 arrows"),
            (" .5  1E+06 -3 \n", "0.50 1000000 -3.0"),
            (" .333333 \n", "0.3333333333333333"),
            (" 1.23457E+06", "1234567"),
            ("Y= 0 ", "Y=-0.0"),
            ("ROOM 5 .\n", "Room 5."),
            ("WAIT... 5", "wait...5"),
            ("YOU WIN 5", "\x1b[2J\x1b[0;0HYou \x1b[1mwin\x1b[0m 5"),
        ] {
            assert!(agree(listing, port, Ignore::LOOSE), "{port}");
        }
    }

    #[test]
    fn meaning_is_never_ignored() {
        for (listing, port) in [
            (" 1  2 ", "12"),
            ("IS-3", "is 3"),
            ("-.5", ".5"),
            ("-0.5", "0.5"),
            ("1.5", "15"),
            (" 999998 ", "999999"),
            (" .333333 ", "0.33"),
            ("YOU WIN", "YOU WIN AGAIN"),
            (" 5 ", "1e+999"),
            ("* *", "*"),
        ] {
            assert!(!agree(listing, port, Ignore::FORM), "{port}");
        }
    }

    #[test]
    fn each_aspect_hides_only_its_own_differences() {
        for (aspect, listing, port) in [
            (Aspect::Case, "ROOM É", "room é"),
            (Aspect::Spacing, "A  B\n", "A B"),
            (Aspect::Punctuation, "IT'S (1-10)?", "ITS 1,10:"),
            (Aspect::NumberForm, ".5", "0.50"),
        ] {
            let only = Ignore::default().with(aspect);
            let least = Ignore::default().least_for(|ignore| agree(listing, port, ignore));
            assert_eq!(least, Some(only), "{port}");
        }
    }
}
