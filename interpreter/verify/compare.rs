//! Whether two texts say the same, apart from what is to be ignored.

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

/// A set of aspects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ignore(u8);

impl Ignore {
    /// All but wording.
    pub const FORM: Self = Self((1 << Aspect::Wording as u8) - 1);
    pub const LOOSE: Self = Self::FORM.without(Aspect::Punctuation);

    pub fn has(self, aspect: Aspect) -> bool {
        self.0 & (1 << aspect as u8) != 0
    }

    /// Other words bring their own case, spacing and so on.
    pub fn with(self, aspect: Aspect) -> Self {
        let implied = if aspect == Aspect::Wording {
            Self::FORM.0
        } else {
            0
        };
        Self(self.0 | implied | (1 << aspect as u8))
    }

    pub const fn without(self, aspect: Aspect) -> Self {
        Self(self.0 & !(1 << aspect as u8))
    }

    pub fn aspects(self) -> impl Iterator<Item = Aspect> {
        Aspect::ALL.into_iter().filter(move |&a| self.has(a))
    }

    /// The least that must be ignored as well for `passes` to hold, if anything will do.
    pub fn least_for(self, passes: impl Fn(Self) -> bool) -> Option<Self> {
        let mut least = Self::FORM;
        if !passes(least) {
            return None;
        }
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

/// A part of a text. What stands before it can change how it is read.
pub type Part<'a> = (&'a str, Range<usize>);

pub fn whole(text: &str) -> Part<'_> {
    (text, 0..text.len())
}

pub fn mismatch(expected: Part, actual: Part, ignore: Ignore) -> Option<Mismatch> {
    if expected.0[expected.1.clone()] == actual.0[actual.1.clone()] {
        return None;
    }
    let ends = (expected.1.end, actual.1.end);
    let (mut listing, mut port) = (symbols(expected, ignore), symbols(actual, ignore));
    loop {
        match (listing.next(), port.next()) {
            (None, None) => return None,
            (Some((_, a)), Some((_, b))) if a.matches(b, ignore) => {}
            (a, b) => {
                return Some(Mismatch {
                    expected: a.map_or(ends.0, |symbol| symbol.0),
                    actual: b.map_or(ends.1, |symbol| symbol.0),
                });
            }
        }
    }
}

/// A number with its sign, or another character that is no space or punctuation, in lower case.
pub struct Token {
    pub symbol: Symbol,
    pub span: Range<usize>,
}

impl Token {
    pub fn is_number(&self) -> bool {
        matches!(self.symbol, Symbol::Number(_))
    }
}

/// What is left of a text when all of its form is ignored.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for (at, symbol) in symbols(whole(text), Ignore::FORM) {
        let (symbol, span) = match symbol {
            Symbol::Other(c) => (
                Symbol::Other(c.to_lowercase().next().unwrap_or(c)),
                at..at + c.len_utf8(),
            ),
            Symbol::Number(size) => {
                let end = at + number_at(text, at).len();
                match tokens.pop_if(|last| last.symbol == Symbol::Other('-')) {
                    Some(sign) => (Symbol::Number(-size), sign.span.start..end),
                    None => (symbol, at..end),
                }
            }
        };
        tokens.push(Token { symbol, span });
    }
    tokens
}

/// From the first token to the last.
pub fn text_of<'a>(text: &'a str, tokens: &[Token]) -> &'a str {
    let ends = tokens.first().zip(tokens.last());
    ends.map_or("", |(first, last)| &text[first.span.start..last.span.end])
}

/// The same for any two texts that differ only in their form and their numbers.
pub fn shape(tokens: &[Token]) -> String {
    let character = |token: &Token| match token.symbol {
        Symbol::Number(_) => '0',
        Symbol::Other(c) => c,
    };
    tokens.iter().map(character).collect()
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

/// What counts in a part of a text, with offsets.
fn symbols((text, part): Part, ignore: Ignore) -> impl Iterator<Item = (usize, Symbol)> {
    let (text, mut next) = (&text[..part.end], part.start);
    std::iter::from_fn(move || {
        loop {
            let (at, c) = (next, text[next..].chars().next()?);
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
fn is_in_number(text: &str, at: usize) -> bool {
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
fn number_at(text: &str, at: usize) -> &str {
    let is_start = match text.as_bytes().get(at) {
        // The point in `NO.5` or `...5` ends a word.
        Some(b'.') => !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '.'),
        first => first.is_some_and(u8::is_ascii_digit),
    };
    let length = if is_start {
        number_length(&text[at..])
    } else {
        0
    };
    &text[at..at + length]
}

/// The length of the number without a sign that starts `text`, or 0.
pub fn number_length(text: &str) -> usize {
    let digits_from = |at: usize| text.bytes().skip(at).take_while(u8::is_ascii_digit).count();
    let mut length = digits_from(0);
    let marks: [&[&str]; 2] = [&["."], &["E+", "E-", "e+", "e-"]];
    for (is_exponent, marks) in [false, true].into_iter().zip(marks) {
        if let Some(mark) = marks.iter().find(|&mark| text[length..].starts_with(mark))
            && let digits @ 1.. = digits_from(length + mark.len())
            && (length > 0 || !is_exponent)
        {
            length += mark.len() + digits;
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(listing: &str, port: &str, ignore: Ignore) -> bool {
        mismatch(whole(listing), whole(port), ignore).is_none()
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
