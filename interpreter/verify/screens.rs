//! Compares two screens row by row, because on a screen the place of a thing is its meaning.

use std::ops::Range;

use crate::compare::{Aspect, Ignore, Mismatch, Part, mismatch};
use crate::tokens::Tokens;
use crate::verdict::Category;
use crate::wording::Fault;

/// The first difference in each row.
pub fn differences(listing: &str, port: &str, ignore: Ignore) -> Vec<(Fault, Mismatch)> {
    let mut found = Vec::new();
    let (mut row, mut ports) = (row_from(listing, 0), row_from(port, 0));
    loop {
        let own = || Part(listing, row.clone(), &[]);
        let parts = |ignore| mismatch(own(), Part(port, ports.clone(), &[]), ignore);
        if let Some(at) = parts(ignore) {
            let keys = |row: &str| Tokens::new(row).shape(..);
            let has_same_words = keys(&listing[row.clone()]) == keys(&port[ports.clone()]);
            let fault = if parts(Ignore::FORM.without(Aspect::Spacing)).is_none() {
                (Category::Wording, "The last screen differs in form.")
            } else if has_same_words && parts(Ignore::FORM).is_some() {
                (Category::Numbers, "A number on the last screen differs.")
            } else if is_in_word(listing, at.expected) && is_in_word(port, at.actual) {
                (Category::Wording, "The words on the last screen differ.")
            } else {
                (Category::Flow, "The last screen differs.")
            };
            found.push((fault, at));
        }
        if row.is_empty() {
            return found;
        }
        (row, ports) = (row_from(listing, row.end), row_from(port, ports.end));
    }
}

fn row_from(text: &str, start: usize) -> Range<usize> {
    let length = text[start..]
        .split_inclusive('\n')
        .next()
        .map_or(0, str::len);
    start..start + length
}

/// A letter by itself is more likely a piece in the game.
fn is_in_word(text: &str, at: usize) -> bool {
    let letters = text[at..].chars().take(2).filter(|c| c.is_alphabetic());
    letters.count() + usize::from(text[..at].ends_with(char::is_alphabetic)) >= 2
}
