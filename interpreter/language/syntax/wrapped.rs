//! Rows that begin with digits and yet may be the rest of the line above, as when a listing that
//! was wrapped on a page is pasted:
//!
//! ```text
//! 120 IF A=1 THEN
//! 400
//! 130 PRINT "MISS"
//! ```

use super::continuation::{ends_in_code, first_word, is_one_of, last_word};
use super::literal::is_space;
use super::titles::is_statement;
use crate::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrapped {
    No,
    /// It is read as a line, with a warning.
    Perhaps,
    Yes,
}

/// A row that begins with digits, and the numbers of the rows around it.
pub struct NumberedRow<'a> {
    pub number: u32,
    /// What follows the digits.
    pub rest: &'a str,
    pub previous: Option<u32>,
    pub next: Option<u32>,
}

impl NumberedRow<'_> {
    pub fn is_in_sequence(&self) -> bool {
        let next = self.next.filter(|&next| Some(next) > self.previous);
        Some(self.number) > self.previous && next.is_none_or(|next| self.number <= next)
    }

    /// Whether it is more of `line`, the text of the line above.
    pub fn is_wrapped_from(&self, line: &str) -> Wrapped {
        let line = line.trim_end_matches(is_space);
        let rest = self.rest.trim_matches(is_space);
        if line.len() > limits::LINE_BYTES {
            return Wrapped::No;
        }
        let (is_bare, is_in_sequence) = (rest.is_empty(), self.is_in_sequence());
        let is_fragment = rest
            .starts_with([',', ';', ')', '+', '-', '*', '/', '^', '=', '<', '>', '"'])
            || matches!(rest.as_bytes(), [b'.', b'0'..=b'9', ..])
            || is_one_of(first_word(rest), "THEN ELSE TO STEP AND OR");
        let is_odd = is_bare || is_fragment || rest.starts_with(':');
        let is_in_string = || line.matches('"').count() % 2 == 1;
        if is_in_sequence && !is_odd && !(rest.contains('"') && is_in_string()) {
            return Wrapped::No;
        }
        // A bare number also deletes the line that it repeats.
        if is_bare && Some(self.number) == self.previous {
            return Wrapped::No;
        }
        let needs_value = line.ends_with(['=', '<', '>', '+', '-', '*', '/', '^', '('])
            || is_one_of(last_word(line), "TO STEP AND OR")
            || ["THEN", "ELSE", "GOTO", "GOSUB"]
                .iter()
                .any(|word| ends_with(line, word));
        let is_unfinished = needs_value || line.ends_with([',', ';']);
        let is_line = !is_odd && is_statement(rest);
        if is_unfinished && ends_in_code(line) {
            if needs_value && (is_odd || !is_line || first_word(rest).eq_ignore_ascii_case("GOTO"))
            {
                return Wrapped::Yes;
            }
            if is_fragment
                || !(is_in_sequence || is_line || rest.starts_with(':') && line.ends_with(';'))
            {
                return Wrapped::Yes;
            }
        }
        let could_be_cut = line.ends_with(',')
            || (self.next.is_none() && line.ends_with(|c: char| c.is_ascii_digit()));
        let is_spacing = is_in_sequence && (rest.starts_with(':') || is_bare && !could_be_cut);
        if is_line || is_spacing {
            Wrapped::No
        } else {
            Wrapped::Perhaps
        }
    }
}

/// Keywords may run together, as in `IFA=1THEN`.
fn ends_with(line: &str, word: &str) -> bool {
    let end = line.get(line.len().saturating_sub(word.len())..);
    end.is_some_and(|end| end.eq_ignore_ascii_case(word))
}
