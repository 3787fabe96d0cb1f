//! Compares two screens row by row, because on a screen the place of a thing is its meaning.

use std::ops::Range;

use super::compare::{Aspect, Ignore, Mismatch, mismatch, shape, tokens};
use super::verdict::Category;

/// The first difference in each row.
pub fn differences(
    listing: &str,
    port: &str,
    ignore: Ignore,
) -> Vec<(Category, &'static str, Mismatch)> {
    let mut found = Vec::new();
    let (mut row, mut ports) = (row_from(listing, 0), row_from(port, 0));
    loop {
        let parts = |ignore| mismatch((listing, row.clone()), (port, ports.clone()), ignore);
        if let Some(at) = parts(ignore) {
            let keys = |row: &str| shape(&tokens(row));
            let has_same_words = keys(&listing[row.clone()]) == keys(&port[ports.clone()]);
            let (category, summary) = if parts(Ignore::FORM.without(Aspect::Spacing)).is_none() {
                (Category::Wording, "The last screen differs in form.")
            } else if has_same_words && parts(Ignore::FORM).is_some() {
                (Category::Numbers, "A number on the last screen differs.")
            } else if is_in_word(listing, at.expected) && is_in_word(port, at.actual) {
                (Category::Wording, "The words on the last screen differ.")
            } else {
                (Category::Flow, "The last screen differs.")
            };
            found.push((category, summary, at));
        }
        if row.is_empty() {
            return found;
        }
        (row, ports) = (row_from(listing, row.end), row_from(port, ports.end));
    }
}

fn row_from(text: &str, start: usize) -> Range<usize> {
    start
        ..text[start..]
            .find('\n')
            .map_or(text.len(), |end| start + end + 1)
}

/// A letter by itself is more likely a piece in the game.
fn is_in_word(text: &str, at: usize) -> bool {
    let letters = text[at..].chars().take(2).filter(|c| c.is_alphabetic());
    letters.count() + usize::from(text[..at].ends_with(char::is_alphabetic)) >= 2
}
