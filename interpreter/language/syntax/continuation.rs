//! The ways in which a line says that it goes on in the next row.

use super::keywords::{begins_with_any, is_name_part};
use super::literal::is_space;
use crate::dialects::Rules;
use crate::limits;
use crate::source::{Source, Span};

/// Whether some line ends with a carriage return that is not just the tail of a line feed.
pub fn ends_lines_with_cr(text: &str) -> bool {
    let mut returns = text.match_indices('\r');
    returns.any(|(at, _)| !text[..at].ends_with('\n'))
}

/// Whether `row` is more of the line whose text so far is `body`.
pub fn goes_on(source: &Source, body: Span, row: Span, ends_with_cr: bool, rules: &Rules) -> bool {
    if rules.syntax.underscore_continues {
        return ends_with_underscore(source.slice(source.rows[source.row_of(Span::at(body.end))]));
    }
    // Where a carriage return ends a line, Microsoft's line feed only breaks it. CP/M follows the
    // line feed with a return, and often a NUL.
    let gap = &source.text[body.end as usize..row.start as usize];
    let text = source.slice(row).trim_start_matches(is_space);
    let is_numbered = text.starts_with(|c: char| c.is_ascii_digit());
    if gap == "\n\r\0" || (ends_with_cr && gap.starts_with('\n') && gap.ends_with("\n\r")) {
        return true;
    }
    // A bare line feed before a number is taken for a mix of line ends.
    !is_numbered
        && (gap == "\n\r"
            || (ends_with_cr && gap.starts_with('\n'))
            || (!rules.syntax.standard_only
                && needs_joining(source.slice(body), source.slice(row))))
}

/// A change of line ends loses the line feed's meaning. Then it shows only in a line that cannot
/// end where it does, or in a row that no statement could begin.
fn needs_joining(line: &str, row: &str) -> bool {
    let is_remark = begins_with_any(line, &[" REM", " :REM"]);
    if is_remark || line.len() > limits::LINE_BYTES || !ends_in_code(line) {
        return false;
    }
    let line = line.trim_end_matches(is_space);
    let is_joint = |word: &str| is_one_of(word, "THEN ELSE AND OR");
    let next = row.trim_start_matches(is_space);
    line.ends_with([':', ',', '=', '+', '-', '*', '/', '('])
        || (line.ends_with(';') && row.starts_with(is_space))
        || next.starts_with(':')
        || is_joint(last_word(line))
        || is_joint(first_word(next))
}

pub fn first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_name_part).len()]
}

pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_name_part).len()..]
}

pub fn is_one_of(word: &str, words: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether the row ends in a `_` that is not in a name, a string or a remark.
fn ends_with_underscore(row: &str) -> bool {
    let Some(before) = row.trim_end_matches(is_space).strip_suffix('_') else {
        return false;
    };
    !before.ends_with(is_name_part) && ends_in_code(before)
}

/// Whether the text ends outside any string or remark.
pub fn ends_in_code(text: &str) -> bool {
    let pieces: Vec<&str> = text.split(['"', '“', '”']).collect();
    let is_rem = |word: &str| word.eq_ignore_ascii_case("REM");
    let has_remark = |code: &&str| {
        code.contains(['\'', '‘', '’']) || code.split(|c| !is_name_part(c)).any(is_rem)
    };
    let in_string = pieces.len().is_multiple_of(2);
    !in_string && !pieces.iter().step_by(2).any(has_remark)
}
