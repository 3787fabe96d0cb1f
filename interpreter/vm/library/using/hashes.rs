//! Microsoft's and DEC's formats, such as `TOTAL $$#,###.##` and `\   \`.

use super::number::{Exponent, Picture, Sign};
use super::part::{Format, Part};

/// What sets one maker's formats apart.
pub struct Marks {
    /// Stands at both ends of a string's field.
    text: char,
    /// Four of these ask for an exponent.
    power: &'static str,
    exponent: Exponent,
    /// `&` is a whole string, and `_` makes the next character literal.
    has_ampersand: bool,
    /// `+` may start or end a number's field. If not, `-` may start one.
    has_plus: bool,
    /// A comma after the last `#` belongs to the field, and is not printed.
    takes_last_comma: bool,
    overflows_as_print: bool,
    between_rounds: &'static str,
}

pub const MICROSOFT: Marks = Marks {
    text: '\\',
    power: "^^^^",
    exponent: Exponent::AfterSignColumn,
    has_ampersand: true,
    has_plus: true,
    takes_last_comma: true,
    overflows_as_print: false,
    between_rounds: "",
};

pub const TRS80: Marks = Marks {
    text: '%',
    power: "[[[[",
    has_ampersand: false,
    ..MICROSOFT
};

pub const DEC: Marks = Marks {
    exponent: Exponent::SpaceForPlus,
    has_ampersand: false,
    has_plus: false,
    takes_last_comma: false,
    overflows_as_print: true,
    between_rounds: "\n",
    ..MICROSOFT
};

pub fn parse(mut format: &str, marks: &Marks) -> Format {
    let mut parts = Vec::new();
    while let Some(first) = format.chars().next() {
        let after = &format[first.len_utf8()..];
        let field = match first {
            '!' => Some((Part::Text(Some(1)), after)),
            '&' if marks.has_ampersand => Some((Part::Text(None), after)),
            '_' if marks.has_ampersand => escaped(after),
            _ if first == marks.text => text(after, marks),
            _ => number(format, marks),
        };
        let (part, rest) = field.unwrap_or_else(|| (Part::Literal(first.into()), after));
        parts.push(part);
        format = rest;
    }
    Format {
        parts,
        between_rounds: marks.between_rounds,
        ends_line: true,
    }
}

fn escaped(after: &str) -> Option<(Part, &str)> {
    let mut chars = after.chars();
    Some((Part::Literal(chars.next()?.into()), chars.as_str()))
}

fn text<'a>(after: &'a str, marks: &Marks) -> Option<(Part, &'a str)> {
    let rest = after.trim_start_matches(' ').strip_prefix(marks.text)?;
    Some((Part::Text(Some(after.len() - rest.len() + 1)), rest))
}

fn number<'a>(format: &'a str, marks: &Marks) -> Option<(Part, &'a str)> {
    let mut picture = Picture {
        overflows_as_print: marks.overflows_as_print,
        ..Picture::default()
    };
    let mut rest = format;
    if marks.has_plus && rest.starts_with('+') {
        (picture.sign, rest) = (Sign::Leading, &rest[1..]);
    } else if !marks.has_plus && rest.starts_with("-#") {
        rest = &rest[1..];
    }
    let starts = ["**$", "**", "$$", "#", ".#"];
    let start = starts.iter().find(|start| rest.starts_with(**start))?;
    (picture.stars, picture.dollar) = (start.contains('*'), start.contains('$'));
    if picture.stars || picture.dollar {
        rest = &rest[start.len()..];
    }
    rest = rest.trim_start_matches(['#', ',']);
    let mut whole = &format[..format.len() - rest.len()];
    if !marks.takes_last_comma && !rest.starts_with('.') {
        whole = whole.trim_end_matches(',');
        rest = &format[whole.len()..];
    }
    (picture.whole, picture.commas) = (whole.len(), whole.contains(','));
    if let Some(digits) = rest.strip_prefix('.') {
        rest = digits.trim_start_matches('#');
        picture.fraction = Some(digits.len() - rest.len());
    }
    if let Some(after) = rest.strip_prefix(marks.power) {
        (picture.exponent, rest) = (Some(marks.exponent), after);
    }
    if picture.sign == Sign::LeadingMinus {
        if marks.has_plus && rest.starts_with('+') {
            (picture.sign, rest) = (Sign::Trailing, &rest[1..]);
        } else if rest.starts_with('-') && (marks.has_plus || !rest.starts_with("-#")) {
            (picture.sign, rest) = (Sign::TrailingMinus, &rest[1..]);
        }
    }
    Some((Part::Number(picture), rest))
}
