//! The templates that a port may have for a message, judged from one place where it says it.
//!
//! The start is known, and the end is open: if the listing prints `ROUND 1`, then `Round 1 of 10`
//! may be `round #`, `round # of` or `round # of #`. Each gets a cost for how unlikely it looks.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use super::spelling::{VALUE, rows};
use super::template::{Pair, Slot, Template};

/// A port may add this many tokens to a message, beyond making it three times as long.
const MOST_ADDED: usize = 4_000;
const MOST_CANDIDATES: usize = 40;
/// The cost of a value that is missing, and of another message's row.
const FAULT: usize = 6;
/// The cost of having no trigram in common with the listing's words.
const UNLIKE: usize = 12;

#[derive(Clone)]
pub struct Candidate {
    pub template: Rc<Template>,
    pub cost: usize,
    /// It has the message's values, or many of its words, so it is unlikely to be an accident.
    pub is_plausible: bool,
    /// It is empty and may not be, or lacks a value, or has a row of another message.
    pub is_faulty: bool,
}

/// The cheapest first. `start` is the port's first token for the occurrence.
pub fn candidates(pair: &Pair, index: usize, start: usize) -> Vec<Candidate> {
    let (message, port, occurrence) = (pair.message(index), &pair.port, &pair.script[index]);
    let own = &occurrence.tokens;
    let last = port.len().min(start + 3 * own.len() + MOST_ADDED);
    let slots = slots(pair, index, start..last);
    let within = |end: usize| &slots[..slots.partition_point(|slot| slot.tokens.end <= end)];
    // Where the port has shown all of the message's values.
    let mut values_end = 0;
    for value in &occurrence.values[..message.values] {
        let slot = slots.iter().find(|it| pair.shows(value, it.tokens.start));
        values_end = values_end.max(slot.map_or(usize::MAX, |it| it.tokens.end));
    }
    let own_rows = rows(&message.spelling);
    let own_text = own_rows.concat();
    let own_slots = own_text.matches(VALUE).count();
    let own_shape = Vec::from_iter(pair.own.shape(own.clone()).chars());
    let shape = Vec::from_iter(port.shape(start..last).chars());
    let trigrams: HashSet<_> = own_shape.windows(3).collect();
    let is_verbatim = shape.starts_with(&own_shape);
    // The listing's next few tokens, with the echo and without.
    let sequels = [own, occurrence.echo.as_ref().unwrap_or(own)]
        .map(|it| it.end..pair.own.len().min(it.end + 8));

    let (mut found, mut shared, mut row_count) = (Vec::new(), 0, 0);
    for (length, end) in (start..=last).enumerate() {
        shared += usize::from(length > 2 && trigrams.contains(&shape[length - 3..length]));
        row_count += usize::from(length == 1 || length > 1 && port.starts_row(end - 1));
        let is_same = is_verbatim && length == own.len();
        let Some(mut cost) = boundary_cost(pair, index, start..end).or(is_same.then_some(1)) else {
            continue;
        };
        // This is Dice's coefficient of the two sets of trigrams.
        let [a, b] = [own.len(), length].map(|length| length.saturating_sub(2));
        let likeness = 2 * UNLIKE * shared.min(a) / (a + b).max(1);
        if is_same {
            cost = cost.min(1);
        } else if length == 0 && message.is_optional && message.values == 0 {
            cost = if message.is_waived { 0 } else { UNLIKE + FAULT };
        } else if !message.is_waived {
            cost += 1 + UNLIKE - likeness + ratio_cost(length + 6, own.len() + 6);
            cost += ratio_cost(row_count + 2, own_rows.len() + 2);
            cost += 2 * within(end).len().abs_diff(own_slots).min(4);
            cost += FAULT * message.values.saturating_sub(within(end).len());
            // A port that has the listing's own words here is unlikely to mean only a part of them.
            cost += UNLIKE * usize::from(is_verbatim && length < own.len());
        }
        cost += 3 * usize::from(!sequels.iter().any(|it| pair.shows(it, end)));
        let is_plausible = is_same || 2 * likeness >= UNLIKE || (1..=end).contains(&values_end);
        found.push((cost, length.abs_diff(own.len()), end, is_plausible));
    }
    found.sort();
    let is_foreign = |row: &String| pair.catalogue.rows.contains(row) && !own_text.contains(row);
    let mut best = Vec::new();
    for &(cost, _, end, is_plausible) in found.iter().take(MOST_CANDIDATES) {
        let template = Rc::new(Template::new(port, start..end, within(end)));
        let has_foreign = rows(&template.spelling).iter().any(is_foreign);
        let is_short = end == start && !message.is_optional || end < values_end;
        best.push(Candidate {
            template,
            cost: cost + FAULT * usize::from(has_foreign),
            is_plausible,
            is_faulty: (has_foreign || is_short) && !message.is_waived,
        });
    }
    best.sort_by_key(|candidate| candidate.cost);
    best
}

fn ratio_cost(a: usize, b: usize) -> usize {
    (4.0 * (a as f64 / b as f64).log2().abs()).min(8.0) as usize
}

/// Among some of the port's tokens, the numbers, and the words that are a value of the occurrence.
fn slots(pair: &Pair, index: usize, some: Range<usize>) -> Vec<Slot> {
    let (own, port, mut slots, mut at) = (&pair.own, &pair.port, Vec::new(), some.start);
    let (values, count) = (&pair.script[index].values, pair.message(index).values);
    while at < some.end {
        let is_here = |&(index, it): &(usize, &Range<usize>)| {
            // The listing may print a word letter by letter.
            let is_glued = || own.is_in_word(it.start) || own.is_in_word(it.end);
            let is_word =
                || (at == some.start || !port.is_in_word(at)) && !port.is_in_word(at + it.len());
            pair.shows(it, at) && (is_word() || index.max(slots.len()) < count && is_glued())
        };
        let found = values.iter().enumerate().filter(is_here);
        let found = found.max_by_key(|&(index, value)| (index < count, value.len()));
        let tokens = at..at + found.map_or(1, |(_, value)| value.len());
        at = tokens.end;
        if found.is_some() || port.is_number(tokens.start) {
            let (value, sample) = (found.map(|it| it.0), port[tokens.clone()].to_vec());
            slots.push(Slot {
                tokens,
                value,
                sample,
            });
        }
    }
    slots
}

/// The cost of ending a message after these tokens, unless that is out of the question.
fn boundary_cost(pair: &Pair, occurrence: usize, tokens: Range<usize>) -> Option<usize> {
    let (message, port, end) = (pair.message(occurrence), &pair.port, tokens.end);
    let own = &pair.script[occurrence].tokens;
    if tokens.is_empty() {
        return Some(if message.is_optional { 0 } else { FAULT });
    } else if message.ends {
        return (end == port.len()).then_some(0);
    }
    let is_mid_row = message.asks || !pair.own.starts_row(own.end);
    let is_prompt =
        port.gap(end).contains(['?', ':']) || port.text_of(end - 1..end).ends_with(['>', ':']);
    match (is_prompt, port.starts_row(end)) {
        (true, _) if message.asks => Some(0),
        (_, true) => Some(2 * usize::from(is_mid_row)),
        (true, false) => Some(2),
        _ if !port.is_in_word(end) => Some(if is_mid_row {
            2 + usize::from(message.asks)
        } else {
            5
        }),
        _ => (is_mid_row && tokens.len() < 3 * own.len() + 60).then_some(7),
    }
}
