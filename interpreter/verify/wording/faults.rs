//! What makes a translation more than a rewording.
//!
//! A port that swaps `TOO HIGH` with `TOO LOW`, or prints a table's row once too often, follows the
//! listing under some glossary. These rules refuse such a glossary.

use std::collections::HashSet;
use std::rc::Rc;

use super::candidates::Translation;
use super::messages::{Catalogue, Message, Part, VALUE, has_words, rows_of, spelling};
use crate::compare::Symbol;
use crate::verdict::Category;

pub type Fault = (Category, &'static str);

pub const LEFT_OUT: Fault = (Category::Flow, "The port leaves this out.");
pub const MISPLACED: Fault = (
    Category::Flow,
    "The port prints what the listing prints at other times.",
);
pub const WRONG_NUMBER: Fault = (Category::Numbers, "A number differs.");

/// A message, in the listing's words and in the port's.
struct Entry<'a> {
    id: usize,
    message: &'a Message,
    translation: &'a Translation,
    own: Text,
    port: Text,
}

struct Text {
    exact: String,
    /// These take any number for a value.
    shape: String,
    rows: Vec<String>,
    /// In order, and once each.
    words: Vec<String>,
}

impl Text {
    fn new(parts: &[Part], sample: &str) -> Self {
        let mut seen = HashSet::new();
        let words = sample
            .split(|c: char| !c.is_alphabetic())
            .map(str::to_lowercase);
        Self {
            exact: spelling(parts),
            shape: rows_of(parts).concat(),
            rows: rows_of(parts),
            words: words
                .filter(|word| !word.is_empty() && seen.insert(word.clone()))
                .collect(),
        }
    }

    fn words_shared_with(&self, other: &Self) -> Vec<&String> {
        self.words
            .iter()
            .filter(|word| other.words.contains(word))
            .collect()
    }
}

/// For each message, what is wrong with its translation.
pub fn faults(
    catalogue: &Catalogue,
    translations: &[Option<Rc<Translation>>],
) -> Vec<Option<Fault>> {
    let mut entries = Vec::new();
    for (id, (message, translation)) in catalogue.messages.iter().zip(translations).enumerate() {
        let own = Text::new(&message.parts, &message.sample);
        if !message.is_waived {
            entries.extend(translation.as_deref().map(|translation| Entry {
                id,
                message,
                translation,
                own,
                port: Text::new(&translation.parts, &translation.sample),
            }));
        }
    }
    let mut faults = vec![None; translations.len()];
    for entry in &entries {
        let others = || {
            entries
                .iter()
                .filter(|other| other.id != entry.id && !other.own.exact.is_empty())
        };
        faults[entry.id] = if entry.port.exact.is_empty() {
            entry.translation.is_incomplete.then_some(LEFT_OUT)
        } else if entry.port.exact == entry.own.exact {
            is_reordered(entry).then_some(WRONG_NUMBER)
        } else if entry.translation.is_foreign
            || others().any(|other| takes_in(entry, other) || are_swapped(entry, other))
        {
            Some(MISPLACED)
        } else if others()
            .any(|other| other.port.exact == entry.port.exact && other.own.exact != entry.own.exact)
        {
            (!entry.own.exact.is_empty()).then_some((
                Category::Flow,
                "The port has the same words for this and for another message.",
            ))
        } else if entry.translation.is_incomplete {
            Some((
                Category::Numbers,
                "The port leaves out a value that the listing prints.",
            ))
        } else {
            (is_reordered(entry) || changes_number(entry)).then_some(WRONG_NUMBER)
        };
    }
    faults
}

/// The messages that the port leaves out, though the glossary has words for them. If it omits the
/// NO of `NO, GUESS` but has the YES of `YES, GUESS`, then NO can be taken for `Guess`, YES for
/// `Yes, guess` and GUESS for nothing. What shows this is that all the alternatives have those words too.
pub fn hidden_omissions(
    catalogue: &Catalogue,
    translations: &[Option<Rc<Translation>>],
) -> Vec<usize> {
    let messages = &catalogue.messages;
    let is_hidden = |&id: &usize| {
        let (message, Some(own)) = (&messages[id], &translations[id]) else {
            return false;
        };
        let words = spelling(&own.parts);
        let is_in_all = |rivals: Vec<usize>, has: fn(&str, &str) -> bool| {
            let has_too = |&rival: &usize| {
                translations[rival].as_ref().is_some_and(|other| {
                    // `Correct` is not left out for being a part of `Incorrect`.
                    let is_apart = !own.ends_row
                        || other
                            .parts
                            .split(|part| matches!(part, Part::Break))
                            .count()
                            > 1;
                    let (theirs, listings) =
                        (spelling(&other.parts), spelling(&messages[rival].parts));
                    is_apart
                        && has(&theirs, &words)
                        && (theirs != words || messages[rival].is_optional)
                        && !has(&listings, &spelling(&message.parts))
                })
            };
            let rivals: Vec<_> = rivals.into_iter().filter(|&rival| rival != id).collect();
            !rivals.is_empty() && rivals.iter().all(has_too)
        };
        let rejoin = message
            .after
            .iter()
            .flat_map(|&next| messages[next].before.iter().copied());
        let fork = message
            .before
            .iter()
            .flat_map(|&last| messages[last].after.iter().copied());
        !message.is_optional
            && !words.is_empty()
            && (is_in_all(rejoin.collect(), |a, b| a.ends_with(b))
                || is_in_all(fork.collect(), |a, b| a.starts_with(b)))
    };
    (0..messages.len()).filter(is_hidden).collect()
}

/// Whether the port prints the other message as a part of this one, and the listing does not.
fn takes_in(entry: &Entry, other: &Entry) -> bool {
    let (whole, part) = (&entry.port, &other.port.shape);
    if part.is_empty() {
        return false;
    }
    // A loop that runs too often prints its body once more, next to what comes before or after.
    let (own, loop_body) = (entry.message, other.message);
    let follows = own.before.contains(&other.id) || !own.before.is_disjoint(&loop_body.before);
    let runs_on =
        follows && whole.shape.starts_with(part) && !entry.own.shape.starts_with(&other.own.shape)
            || own.after.contains(&other.id)
                && whole.shape.ends_with(part)
                && !entry.own.shape.ends_with(&other.own.shape);
    let has_rows = whole.rows.len() > other.port.rows.len()
        && whole
            .rows
            .windows(other.port.rows.len())
            .any(|rows| rows == other.port.rows);
    let is_added = (has_rows || entry.own.shape.is_empty() && whole.shape == *part)
        && !entry.own.shape.contains(&other.own.shape);
    loop_body.repeats && runs_on
        || is_added && (has_words(part) || part.contains(VALUE)) && !(loop_body.asks && own.asks)
}

/// Whether two alternatives each have more of the other's words than of their own.
fn are_swapped(a: &Entry, b: &Entry) -> bool {
    let is_nearer = |a: &Entry, b: &Entry| {
        a.port.words_shared_with(&b.own).len() > a.port.words_shared_with(&a.own).len()
    };
    !a.message.before.is_disjoint(&b.message.before) && is_nearer(a, b) && is_nearer(b, a)
}

/// Whether the values have changed places, and the words have not.
fn is_reordered(entry: &Entry) -> bool {
    let mut seen = HashSet::new();
    let values = entry
        .translation
        .parts
        .iter()
        .filter_map(|part| match part {
            Part::Value(value @ 1..) if seen.insert(value) => Some(value),
            _ => None,
        });
    let (own, port) = (
        entry.own.words_shared_with(&entry.port),
        entry.port.words_shared_with(&entry.own),
    );
    !values.is_sorted() && own == port && own.len() >= entry.own.words.len().min(2)
}

/// Whether a number in the fixed words has become another. An opening may be replaced whole, so
/// there the two must also stand beside the same letters.
fn changes_number(entry: &Entry) -> bool {
    let only_in = |parts: &[Part], others: &[Part]| -> Vec<[String; 2]> {
        let is_lost = |&at: &usize| {
            number(&parts[at]).is_some()
                && others
                    .iter()
                    .all(|other| number(other) != number(&parts[at]))
        };
        let sides = |at: usize| {
            [at.saturating_sub(3)..at, at + 1..parts.len().min(at + 4)]
                .map(|side| spelling(&parts[side]))
        };
        (0..parts.len()).filter(is_lost).map(sides).collect()
    };
    let (own, port) = (&entry.message.parts, &entry.translation.parts);
    let (lost, gained) = (only_in(own, port), only_in(port, own));
    let is_alike = |a: &[String; 2], b: &[String; 2]| {
        a == b || a.iter().zip(b).any(|(a, b)| a == b && !a.is_empty())
    };
    lost.iter().any(|a| {
        gained
            .iter()
            .any(|b| !entry.message.opens || is_alike(a, b))
    })
}

fn number(part: &Part) -> Option<f64> {
    match part {
        Part::Fixed(Symbol::Number(number)) => Some(*number),
        _ => None,
    }
}
