//! Numbers, strings and data items as people write them, in listings and in replies.

use crate::dialects::Rules;
use crate::dialects::rules::{Apostrophe, Unnumbered};
use crate::dialects::types::Type;
use crate::source::Span;

/// White space, with the invisible characters that come along from a web page or a paper tape.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}')
}

/// Undoes a word processor's changes to spaces and apostrophes.
fn plain(c: char) -> char {
    match c {
        '\u{a0}' | '\u{202f}' => ' ',
        '‘' | '’' => '\'',
        _ => c,
    }
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”')
}

/// Reads the number that starts `text`, skipping spaces as Microsoft's BASIC does. Returns it and
/// its length in bytes. Every part is optional, so "-" and "E" are zero.
pub fn number_prefix(text: &str, rules: &Rules) -> (f64, usize) {
    if rules.syntax.microsoft_numerals
        && let Some((value, _, length)) = radix_prefix(text, rules)
    {
        return (value, length);
    }
    const DIGITS: &str = "0123456789";
    let (mut clean, mut rest) = (String::new(), text);
    let mut take = |wanted: &str, clean: &mut String| {
        let mut chars = rest.trim_start_matches(is_space).chars();
        let Some(c) = chars.next().filter(|&c| wanted.contains(c)) else {
            return false;
        };
        clean.push(if c.is_alphabetic() { 'E' } else { c });
        rest = chars.as_str();
        true
    };
    take("+-", &mut clean);
    clean.push('0');
    while take(DIGITS, &mut clean) {}
    take(".", &mut clean);
    while take(DIGITS, &mut clean) {}
    // `VAL("2D6")` is 2 where the D can only be a letter.
    if take("Ee", &mut clean) || (rules.syntax.long_numerals_are_double && take("Dd", &mut clean)) {
        take("+-", &mut clean);
        clean.push('0');
        while take(DIGITS, &mut clean) {}
    }
    if rules.syntax.microsoft_numerals {
        take("!#%", &mut String::new());
    }
    (clean.parse().unwrap_or_default(), text.len() - rest.len())
}

/// `&HFF`, `&O17` or `&17`, which are the bits of an integer or a long, and the length.
pub fn radix_prefix(text: &str, rules: &Rules) -> Option<(f64, Type, usize)> {
    let rest = text.trim_start_matches(is_space).strip_prefix('&')?;
    let (radix, digits) = match rest.strip_prefix(['H', 'h']) {
        Some(digits) => (16, digits),
        None => (8, rest.strip_prefix(['O', 'o']).unwrap_or(rest)),
    };
    let after = digits.trim_start_matches(|c: char| c.is_digit(radix));
    let bits = u32::from_str_radix(&digits[..digits.len() - after.len()], radix).ok()?;
    let length = text.len() - after.len();
    let has_longs = rules.syntax.suffixes.contains(&'&');
    match u16::try_from(bits) {
        _ if has_longs && after.starts_with('&') => {
            Some(((bits as i32).into(), Type::Long, length + 1))
        }
        Ok(bits) => Some(((bits as i16).into(), Type::Integer, length)),
        Err(_) => has_longs.then_some(((bits as i32).into(), Type::Long, length)),
    }
}

/// The value of a number in a listing, and its type if its form gives one.
pub fn numeral(text: &str, rules: &Rules) -> (f64, Option<Type>) {
    if let Ok(value) = text.parse() {
        return (value, None);
    }
    if let Some((code, _)) = character_literal(text) {
        return (code.into(), None);
    }
    if let Some((value, ty, _)) = radix_prefix(text, rules) {
        return (value, Some(ty));
    }
    let has_d = text.contains(['D', 'd']);
    let (value, _) = number_prefix(&text.replace(['D', 'd'], "E"), rules);
    let suffix = text.chars().last().and_then(Type::of_suffix);
    (value, suffix.or(has_d.then_some(Type::Double)))
}

/// The value of `text` if all of it is a well-formed number.
pub fn whole_number(text: &str) -> Option<f64> {
    let text = text.trim_matches(is_space);
    // Rust would also accept "inf" and "nan".
    let is_plausible = |c: char| c.is_ascii_digit() || "+-.Ee".contains(c);
    text.parse().ok().filter(|_| text.chars().all(is_plausible))
}

/// Reads the string literal that starts `text`, passes each of its characters to `keep`, and
/// returns its length in bytes and whether it was closed. An open one ends with its row.
pub fn scan_string(text: &str, rules: &Rules, mut keep: impl FnMut(char)) -> (usize, bool) {
    let codes = rules.syntax.apostrophe == Apostrophe::CharacterCode;
    let mut rest = text;
    loop {
        let mut closed = true;
        if let Some((code, after)) = character_code(rest).filter(|_| codes) {
            keep(code);
            rest = after;
        } else {
            let (inside, after) = quoted(rest, rules);
            let kept = inside.chars().filter(|&c| c != '\r' && c != '\0');
            kept.map(plain).for_each(&mut keep);
            closed = after.is_some();
            rest = after
                .unwrap_or(&rest[inside.len() + rest.chars().next().map_or(0, char::len_utf8)..]);
            if rules.syntax.doubled_quotes && rest.starts_with(is_quote) {
                keep('"');
            }
        }
        let quote_joins = (rules.syntax.doubled_quotes || codes) && rest.starts_with(is_quote);
        if !(quote_joins || (codes && character_code(rest).is_some())) {
            return (text.len() - rest.len(), closed);
        }
    }
}

fn character_code(text: &str) -> Option<(char, &str)> {
    let digits = text.strip_prefix(['\'', '‘', '’'])?;
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let code: u8 = digits[..digits.len() - after.len()].parse().ok()?;
    Some((char::from(code), after))
}

/// Dartmouth's `ASC(*)` and `ASC(BEL)`, and EduSystem's `#"*"`: the code and the length.
pub fn character_literal(text: &str) -> Option<(u8, usize)> {
    const CONTROLS: &str = "NUL SOH STX ETX EOT ENQ ACK BEL BS HT LF VT FF CR SO SI DLE DC1 DC2 \
                            DC3 DC4 NAK SYN ETB CAN EM SUB ESC FS GS RS US SP";
    match text.as_bytes() {
        [b'#', b'"', code, b'"', ..] => Some((*code, 4)),
        [b'A', b'S', b'C', b'(', code, b')', ..] => Some((*code, 6)),
        _ => {
            let (name, _) = text.strip_prefix("ASC(")?.split_once(')')?;
            let code = CONTROLS.split(' ').position(|control| control == name)?;
            Some((code as u8, name.len() + 5))
        }
    }
}

/// Splits text that starts with a quote into what is quoted and, if it closes, what follows.
fn quoted<'a>(text: &'a str, rules: &Rules) -> (&'a str, Option<&'a str>) {
    let mut chars = text.chars();
    let opener = chars.next().unwrap_or('"');
    let rest = chars.as_str();
    let close = match opener {
        // Curly quotes inside straight ones are text.
        '"' => rest.find('"').or_else(|| rest.find('”')),
        '“' | '”' => rest.find(is_quote),
        _ => rest.find(|c| plain(c) == '\''),
    };
    let (inside, after) = rest.split_at(close.unwrap_or(rest.len()));
    // A line feed can continue a line in mid-string, but a row without a number cannot.
    if rules.syntax.unnumbered_lines == Unnumbered::Continuation
        && let Some(end) = inside.find(['\r', '\n'])
    {
        return (&inside[..end], None);
    }
    (inside, after.strip_prefix(|_| true))
}

pub fn string_value(text: &str, rules: &Rules) -> String {
    let mut value = String::with_capacity(text.len());
    scan_string(text, rules, |c| value.push(c));
    value
}

/// One item of a DATA statement or of a reply.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub text: String,
    pub quoted: bool,
    /// It has an opening quote only.
    pub unclosed: bool,
    /// Something follows the closing quote.
    pub malformed: bool,
    /// Where it is in the text that was split.
    pub range: std::ops::Range<usize>,
}

impl Item {
    pub fn number(&self, rules: &Rules) -> Option<f64> {
        if self.quoted {
            None
        } else if rules.syntax.lenient_numbers {
            let (value, length) = number_prefix(&self.text, rules);
            self.text[length..].chars().all(is_space).then_some(value)
        } else {
            whole_number(&self.text)
        }
    }
}

/// Splits at commas, up to the first of `stops` outside quotes. Also returns the length read.
pub fn split_items(text: &str, stops: &[char], rules: &Rules) -> (Vec<Item>, usize) {
    let mut items = vec![item_at(text, 0, stops, rules)];
    loop {
        let end = items[items.len() - 1].range.end;
        if !text[end..].starts_with(',') {
            return (items, end);
        }
        items.push(item_at(text, end + 1, stops, rules));
    }
}

/// The item from `position` up to a comma or one of `stops`.
pub fn item_at(text: &str, position: usize, stops: &[char], rules: &Rules) -> Item {
    let rest = text[position..].trim_start_matches(is_space);
    let rest = after_continuation(rest).unwrap_or(rest);
    let (start, quoted) = (text.len() - rest.len(), rest.starts_with(is_quote));
    let mut value = String::new();
    let (length, closed) = match quoted {
        true => scan_string(rest, rules, |c| value.push(c)),
        false => (0, true),
    };
    let rest = &rest[length..];
    let end = rest.find(|c| c == ',' || stops.contains(&c));
    let (bare, after) = rest.split_at(end.unwrap_or(rest.len()));
    let trimmed = bare.trim_end_matches(is_space);
    match (quoted, rules.syntax.items_keep_spaces) {
        (true, _) => {}
        (false, true) => value.extend(bare.chars().map(plain)),
        (false, false) => value.extend(trimmed.chars().map(plain)),
    }
    Item {
        text: value,
        quoted,
        unclosed: !closed,
        malformed: quoted && !trimmed.is_empty(),
        range: start..text.len() - after.len(),
    }
}

/// What follows a `_` that ends its row.
fn after_continuation(text: &str) -> Option<&str> {
    let after = text.strip_prefix('_')?.trim_start_matches([' ', '\t']);
    after
        .starts_with(['\r', '\n'])
        .then(|| after.trim_start_matches(is_space))
}

/// One item of a DATA statement.
#[derive(Clone, Debug)]
pub struct Datum {
    pub span: Span,
    pub item: Item,
}
