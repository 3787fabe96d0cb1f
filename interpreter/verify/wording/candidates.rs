//! The words that a port may have for a message, judged from one place where it prints them.
//!
//! The start is known. What is open is where they end, and which of them show the message's values:
//! if the listing prints `ROUND 1`, then `Round 1 of 10` may be `Round #`, `Round # of` or
//! `Round # of 10`. Each reading gets a cost for how unlikely it looks. The costs only order the
//! search: whether a reading is right is settled by the other places where the message comes.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::messages::{Catalogue, Message, Occurrence, Part, parts_with, rows_of, start};
use super::pair::Pair;
use crate::compare::{Token, shape, text_of};

/// A port may add this many tokens to a message, beyond making it three times as long.
const MOST_ADDED: usize = 4_000;
const MOST_READINGS: usize = 6;
const MOST_CANDIDATES: usize = 80;
/// The cost of a value that is wrong or missing.
const FAULT: u32 = 6;
/// The cost of having no run of three tokens in common with the listing's words.
const UNLIKE: usize = 12;

/// The port's words for a message.
#[derive(Default)]
pub struct Translation {
    pub parts: Vec<Part>,
    pub sample: String,
    pub cost: u32,
    /// It is empty and may not be, or it lacks one of the values.
    pub is_incomplete: bool,
    /// One of its rows is the listing's own words for another message.
    pub is_foreign: bool,
    pub ends_row: bool,
}

/// Which of the port's tokens so far are taken for values.
#[derive(Clone, Default)]
struct Reading {
    slots: Vec<(Range<usize>, Part)>,
    /// The values that it shows, in its order.
    shown: Vec<usize>,
    cost: u32,
}

/// The cheapest first. `start` is the port's first token for the occurrence.
pub fn candidates(
    pair: &Pair,
    catalogue: &Catalogue,
    occurrence: &Occurrence,
    start: usize,
) -> Vec<Rc<Translation>> {
    let message = &catalogue.messages[occurrence.message];
    let (own, port) = (
        &pair.script.tokens[occurrence.tokens.clone()],
        &pair.tokens[start..],
    );
    let needed = if message.is_waived {
        0
    } else {
        occurrence.values.len() - 1
    };
    let total = |reading: &Reading| {
        reading.cost + FAULT * needed.saturating_sub(reading.shown.len()) as u32
    };
    let most = port.len().min(3 * own.len() + MOST_ADDED);
    let (own_runs, mut shared) = (
        HashSet::<String>::from_iter(own.windows(3).map(shape)),
        vec![0; 3],
    );
    for run in port[..most].windows(3) {
        shared.push(shared[shared.len() - 1] + usize::from(own_runs.contains(&shape(run))));
    }
    // It falls as the share of their runs of three tokens that the two have in common rises.
    let unlikeness = |length: usize| match own.len().saturating_sub(2) {
        _ if message.is_waived => 0,
        0 => 0,
        runs => {
            (UNLIKE
                - UNLIKE * 2 * shared[length.min(most)].min(runs)
                    / (runs + length.saturating_sub(2))) as u32
        }
    };
    // A port that has the listing's own words here is unlikely to mean only a part of them.
    let is_verbatim = pair.shows(&occurrence.tokens, start);
    let cuts_short = |length| 15 * u32::from(is_verbatim && length < own.len());
    let mut found = Vec::new();
    let mut pending = BTreeMap::from([(0, vec![Reading::default()])]);
    while let Some((at, mut readings)) = pending.pop_first() {
        readings.sort_by_key(total);
        readings.truncate(MOST_READINGS);
        let end_cost = end_cost(pair, message, occurrence, start, at)
            .map(|cost| cost + unlikeness(at) + cuts_short(at));
        for mut reading in readings {
            found.extend(end_cost.map(|cost| (cost + total(&reading), at, reading.clone())));
            if at >= most {
                continue;
            }
            for (length, part, cost) in values_at(pair, message, occurrence, &reading, start + at) {
                let mut with = reading.clone();
                with.slots.push((at..at + length, part));
                if let Part::Value(value @ 1..) = part
                    && !with.shown.contains(&value)
                {
                    with.shown.push(value);
                }
                with.cost += cost;
                pending.entry(at + length).or_default().push(with);
            }
            let is_own =
                |part: &Part| matches!(part, Part::Fixed(symbol) if *symbol == port[at].symbol);
            if port[at].is_number() && !message.parts.iter().any(is_own) {
                reading.cost += 2;
            }
            pending.entry(at + 1).or_default().push(reading);
        }
        // A picture or a table has a great many ends.
        if found.len() > 20 * MOST_CANDIDATES {
            found.sort_by_key(|candidate| candidate.0);
            found.truncate(MOST_CANDIDATES);
        }
    }
    found.sort_by_key(|candidate| candidate.0);
    let best = found.into_iter().take(MOST_CANDIDATES);
    let own_rows = rows_of(&message.parts).concat();
    let translation = |(cost, length, reading): (u32, usize, Reading)| {
        let parts = parts_with(pair.text, &port[..length], &reading.slots);
        let is_foreign = |row: &String| catalogue.rows.contains(row) && !own_rows.contains(row);
        Translation {
            sample: text_of(pair.text, &port[..length]).into(),
            // A port that has ended leaves no choice.
            cost: if port.is_empty() { 0 } else { cost },
            is_incomplete: reading.shown.len() < needed || length == 0 && !message.is_optional,
            is_foreign: !message.is_waived && rows_of(&parts).iter().any(is_foreign),
            ends_row: gap(pair.text, &pair.tokens, start + length).contains('\n'),
            parts,
        }
    };
    best.map(translation).map(Rc::new).collect()
}

/// About what a right candidate costs, from how many of the listing's words the port never prints.
pub fn usual_cost(catalogue: &Catalogue, pairs: &[Pair]) -> u32 {
    let words = |text: &str| -> HashSet<String> {
        let words = start(text, 20_000).split(|c: char| !c.is_alphabetic());
        words.map(str::to_lowercase).collect()
    };
    let own: HashSet<_> = catalogue
        .messages
        .iter()
        .flat_map(|it| words(&it.sample))
        .collect();
    let ports: HashSet<_> = pairs.iter().flat_map(|pair| words(pair.text)).collect();
    (3 + (UNLIKE + 6) * own.difference(&ports).count() / own.len().max(1)) as u32
}

/// The values that the port's token `at` may begin, each with its length and a cost.
fn values_at(
    pair: &Pair,
    message: &Message,
    occurrence: &Occurrence,
    reading: &Reading,
    at: usize,
) -> Vec<(usize, Part, u32)> {
    /// A port may move a value past this many others.
    const REACH: usize = 8;
    if message.is_waived && pair.tokens[at].is_number() {
        return vec![(1, Part::AnyNumber, 0)];
    }
    let next = (1..)
        .find(|value| !reading.shown.contains(value))
        .unwrap_or(1);
    let near = next.saturating_sub(REACH).max(1)..occurrence.values.len().min(next + REACH);
    let mut found = Vec::new();
    for value in near.chain([0]) {
        let own = &occurrence.values[value];
        if !own.is_empty() && pair.shows(own, at) {
            let is_in_word = pair.is_in_word(at) || pair.is_in_word(at + own.len());
            let cost = 3 * u32::from(value != next) + u32::from(is_in_word);
            if value == next || !is_in_word {
                found.push((own.len(), Part::Value(value), cost));
            }
        } else if value == next && pair.are_numbers(own, at) {
            found.push((1, Part::Value(value), FAULT - 1));
        }
    }
    found
}

/// The cost of ending after `length` tokens, unless that is out of the question.
fn end_cost(
    pair: &Pair,
    message: &Message,
    occurrence: &Occurrence,
    start: usize,
    length: usize,
) -> Option<u32> {
    let (own, end) = (&occurrence.tokens, start + length);
    let is_same = length == own.len() && pair.shows(own, start);
    if length == 0 {
        return Some(if is_same || message.is_waived {
            0
        } else if message.is_optional {
            4
        } else {
            FAULT
        });
    }
    let own_gap = gap(pair.listing, &pair.script.tokens, own.end);
    let is_mid_row = message.asks || !own_gap.contains('\n');
    let gap = gap(pair.text, &pair.tokens, end);
    let is_prompt =
        gap.contains(['?', ':']) || pair.text[pair.tokens[end - 1].span.clone()].ends_with('>');
    let boundary = match (is_prompt, gap.contains('\n') || end == pair.tokens.len()) {
        (true, _) if message.asks => 0,
        (_, true) => 2 * u32::from(message.asks),
        (true, false) => 2,
        _ if !pair.is_in_word(end) => {
            if is_mid_row {
                3
            } else {
                5
            }
        }
        _ if is_mid_row && length < 3 * own.len() + 60 => 7,
        _ => return is_same.then_some(1),
    };
    let ratio = (length + 6) as f64 / (own.len() + 6) as f64;
    Some(match is_same {
        true => boundary.min(1),
        false => boundary + 1 + (2.0 * ratio.log2().abs()).min(6.0) as u32,
    })
}

/// The spaces and punctuation before a token.
fn gap<'a>(text: &'a str, tokens: &[Token], at: usize) -> &'a str {
    let start = at.checked_sub(1).map_or(0, |last| tokens[last].span.end);
    &text[start..tokens.get(at).map_or(text.len(), |token| token.span.start)]
}
