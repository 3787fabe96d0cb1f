//! What makes the port's words for a message more than a rewording.
//!
//! A port that swaps `TOO HIGH` with `TOO LOW`, or prints a table's row once too often, follows the
//! listing under some glossary. These rules refuse such a glossary.

use std::collections::{BTreeSet, HashSet};

use super::glossary::Entry;
use super::messages::{Catalogue, Message};
use super::spelling::{VALUE, has_words, is_number, rows, squeezed};
use crate::verdict::Category;

pub type Fault = (Category, &'static str);

pub const LEFT_OUT: Fault = (Category::Flow, "The port leaves this out.");
pub const MISPLACED: Fault = (
    Category::Flow,
    "The port prints what the listing prints at other times.",
);
const AMBIGUOUS: Fault = (
    Category::Flow,
    "The port has the same words for this and for another message.",
);
const NO_VALUE: Fault = (
    Category::Numbers,
    "The port leaves out a value that the listing prints.",
);
pub const WRONG_NUMBER: Fault = (Category::Numbers, "A number differs.");

/// A message, in the listing's words and in the port's.
struct Translation<'a> {
    id: usize,
    message: &'a Message,
    /// The message's values, in the order that the port first shows them.
    shown: Vec<usize>,
    /// The port ends a row with it, or asks.
    is_closed: bool,
    own: Text,
    port: Text,
}

struct Text {
    spelling: String,
    exact: String,
    /// These take any number for a value.
    rows: Vec<String>,
    shape: String,
}

impl Text {
    fn new(spelling: String) -> Self {
        Self {
            exact: squeezed(&spelling),
            rows: rows(&spelling),
            shape: rows(&spelling).concat(),
            spelling,
        }
    }

    /// In order, and once each.
    fn words_shared_with(&self, other: &Self) -> Vec<&str> {
        let mut theirs: HashSet<&str> = other.spelling.split_whitespace().collect();
        let is_shared = |word: &&str| word.starts_with(char::is_alphabetic) && theirs.remove(*word);
        self.spelling.split_whitespace().filter(is_shared).collect()
    }

    /// The numbers that `other` lacks, each with the word before it and the word after.
    fn numbers_not_in(&self, other: &Self) -> Vec<[&str; 2]> {
        let words = [""].into_iter().chain(self.spelling.split_whitespace());
        let words: Vec<&str> = words.chain([""]).collect();
        let is_lost =
            |it| is_number(it) && other.spelling.split_whitespace().all(|word| word != it);
        let lost = words.windows(3).filter(|three| is_lost(three[1]));
        lost.map(|three| [three[0], three[2]]).collect()
    }
}

/// For each message, what is wrong with its entry.
pub fn faults(catalogue: &Catalogue, entries: &[Option<Entry>]) -> Vec<Option<Fault>> {
    let mut all = Vec::new();
    for (id, (message, entry)) in catalogue.messages.iter().zip(entries).enumerate() {
        if let Some(entry) = entry.as_ref().filter(|_| !message.is_waived) {
            let (mut shown, mut seen) = (
                Vec::from_iter(entry.sources.iter().flatten().copied()),
                HashSet::new(),
            );
            shown.retain(|&value| value < message.values && seen.insert(value));
            let [own, port] = [message.spelling.clone(), entry.spelling()].map(Text::new);
            all.push(Translation {
                id,
                message,
                shown,
                is_closed: entry.template.ends_row || message.asks,
                own,
                port,
            });
        }
    }
    let mut faults = vec![None; entries.len()];
    for it in &all {
        let (own, port) = (&it.own, &it.port);
        // Of two that have the same words, the blame goes to the one that they are less like.
        let kept = |it: &Translation| it.port.words_shared_with(&it.own).len();
        let is_rival = |other: &&Translation| {
            let yields = other.port.exact == port.exact && kept(other) < kept(it);
            other.id != it.id && !other.own.exact.is_empty() && !yields
        };
        let others = || all.iter().filter(is_rival);
        let is_foreign = |row: &String| catalogue.rows.contains(row) && !own.shape.contains(row);
        // Bare values are told apart by what comes before them.
        let is_twin = |other: &Translation| {
            let is_confusing = has_words(&port.exact) || it.is_alternative_to(other);
            other.port.exact == port.exact && other.own.exact != own.exact && is_confusing
        };
        faults[it.id] = if port.exact.is_empty() {
            (!it.message.is_optional || it.message.values > 0).then_some(LEFT_OUT)
        } else if port.exact == own.exact {
            it.is_reordered().then_some(WRONG_NUMBER)
        } else if port.rows.iter().any(is_foreign)
            || others().any(|other| it.takes_in(other) || it.is_swapped_with(other))
        {
            Some(MISPLACED)
        } else if !own.exact.is_empty() && others().any(is_twin) {
            Some(AMBIGUOUS)
        } else if it.shown.len() < it.message.values {
            Some(NO_VALUE)
        } else {
            (it.is_reordered() || it.changes_number()).then_some(WRONG_NUMBER)
        };
    }
    for id in hidden_omissions(&all) {
        faults[id] = Some(LEFT_OUT);
    }
    faults
}

/// If the port omits the NO of `NO, GUESS` but has the YES of `YES, GUESS`, then GUESS can be taken
/// for nothing, YES for `Yes, guess` and NO for `Guess`. What shows this is that all the neighbours on
/// one side of a message have one neighbour's words. A row such as `Hit` beside `Direct hit` is
/// allowed, unless that message seems to be omitted.
fn hidden_omissions(all: &[Translation]) -> Vec<usize> {
    let mut hidden = Vec::new();
    for middle in all {
        let is_omitted = middle.port.exact.is_empty() && !middle.own.exact.is_empty();
        let mut look = |side: &BTreeSet<usize>, has: fn(&str, &str) -> bool| {
            let rivals = Vec::from_iter(all.iter().filter(|it| side.contains(&it.id)));
            let may_hide =
                |it: &&&Translation| !it.message.is_optional && (is_omitted || !it.is_closed);
            for it in rivals.iter().filter(may_hide) {
                let is_in = |text: for<'t> fn(&'t Translation) -> &'t Text| {
                    let words = |it| text(it).spelling.replace('\n', " ") + " ";
                    rivals.iter().all(|rival| has(&words(rival), &words(it)))
                };
                hidden.extend((is_in(|it| &it.port) && !is_in(|it| &it.own)).then_some(it.id));
            }
        };
        look(&middle.message.before, |a, b| a.ends_with(b));
        look(&middle.message.after, |a, b| a.starts_with(b));
    }
    hidden
}

impl Translation<'_> {
    fn is_alternative_to(&self, other: &Self) -> bool {
        !self.message.before.is_disjoint(&other.message.before)
    }

    /// Whether the port prints the other message as a part of this one, and the listing does not.
    fn takes_in(&self, other: &Self) -> bool {
        let (whole, part) = (&self.port, &other.port);
        if part.shape.is_empty() {
            return false;
        }
        // A loop that runs too often prints its body once more, next to what comes before or after.
        let (own, body) = (self.message, other.message);
        let is_new = |has: fn(&str, &str) -> bool| {
            body.repeats
                && has(&whole.shape, &part.shape)
                && !has(&self.own.shape, &other.own.shape)
        };
        let follows = own.before.contains(&other.id) || self.is_alternative_to(other);
        let runs_on = follows && is_new(|a, b| a.starts_with(b))
            || own.after.contains(&other.id) && is_new(|a, b| a.ends_with(b));
        // With no other rows, it is only a twin.
        let is_longer = whole.rows.len() > part.rows.len() || self.own.shape.is_empty();
        let has_rows = is_longer
            && whole
                .rows
                .windows(part.rows.len())
                .any(|it| it == part.rows);
        let has_meaning = has_words(&part.shape) || part.shape.contains(VALUE);
        runs_on
            || has_rows
                && has_meaning
                && !self.own.shape.contains(&other.own.shape)
                && !(own.asks && body.asks)
    }

    /// Whether two alternatives each have more of the other's words than of their own.
    fn is_swapped_with(&self, other: &Self) -> bool {
        let is_nearer = |a: &Self, b: &Self| {
            a.port.words_shared_with(&b.own).len() > a.port.words_shared_with(&a.own).len()
        };
        self.is_alternative_to(other) && is_nearer(self, other) && is_nearer(other, self)
    }

    /// Whether the values have changed places, and the words have not.
    fn is_reordered(&self) -> bool {
        let (own, port) = (&self.own, &self.port);
        let (kept, all) = (own.words_shared_with(port), own.words_shared_with(own));
        !self.shown.is_sorted()
            && kept == port.words_shared_with(own)
            && kept.len() >= all.len().min(2)
    }

    /// Whether a number in the fixed words has become another. An opening may be replaced whole, so
    /// there the two must also stand beside the same word.
    fn changes_number(&self) -> bool {
        let (lost, gained) = (
            self.own.numbers_not_in(&self.port),
            self.port.numbers_not_in(&self.own),
        );
        let are_alike = |a: &[&str; 2], b: &[&str; 2]| {
            !self.message.before.is_empty()
                || a == b
                || (0..2).any(|at| a[at] == b[at] && !a[at].is_empty())
        };
        lost.iter().any(|a| gained.iter().any(|b| are_alike(a, b)))
    }
}
