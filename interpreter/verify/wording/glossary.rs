//! The port's words for each of the listing's messages, and which value it shows in each slot.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::faults::{Fault, faults};
use super::messages::{Catalogue, Occurrence};
use super::solver::solve;
use super::spelling::{VALUE, has_words, squeezed};
use super::template::{Match, Pair, Template};
use crate::compare::Mismatch;

pub struct Glossary<'a> {
    pub catalogue: &'a Catalogue,
    /// For each message, unless no play could be followed that far.
    pub entries: Vec<Option<Entry>>,
    pub faults: Vec<Option<Fault>>,
    /// Whether the port prints each reply after its question.
    pub echoes: bool,
}

pub struct Entry {
    pub template: Rc<Template>,
    /// For each slot, the value that it shows. One that shows none must never change.
    pub sources: Vec<Option<usize>>,
}

/// For a slot and a value of the listing, how often the one had the other. `None` stands for what
/// the slot had in its sample.
type Tally = BTreeMap<(usize, Option<usize>), usize>;

impl<'a> Glossary<'a> {
    pub fn learn(catalogue: &'a Catalogue, pairs: &[Pair]) -> Self {
        let (echoes, templates) = solve(pairs, catalogue.messages.len());
        let entry = |template| Entry {
            template,
            sources: Vec::new(),
        };
        let entries = templates.into_iter().map(|it| it.map(entry)).collect();
        let mut this = Self {
            catalogue,
            entries,
            faults: Vec::new(),
            echoes,
        };

        let mut tallies = vec![(0, Tally::new()); catalogue.messages.len()];
        for pair in pairs {
            for (occurrence, found) in pair.script.iter().zip(this.follow(pair)) {
                let (count, tally) = &mut tallies[occurrence.message];
                *count += 1;
                for slot in 0..found.slots.len() {
                    for source in (0..occurrence.values.len()).map(Some).chain([None]) {
                        let is_so = this.holds(pair, occurrence, &found, (slot, source));
                        *tally.entry((slot, source)).or_default() += usize::from(is_so);
                    }
                }
            }
        }
        for (id, (count, tally)) in tallies.iter().enumerate() {
            if let Some(entry) = &mut this.entries[id] {
                entry.choose_sources(catalogue.messages[id].values, *count, tally);
            }
        }
        this.faults = faults(catalogue, &this.entries);
        this
    }

    /// Whether the port says an occurrence from token `start`.
    pub fn read(&self, pair: &Pair, occurrence: usize, start: usize) -> Option<Match> {
        let entry = self.entries[pair.script.get(occurrence)?.message].as_ref()?;
        pair.read(occurrence, &entry.template, start, self.echoes)
    }

    /// Each occurrence in a play, for as long as the port says them.
    pub fn follow(&self, pair: &Pair) -> impl Iterator<Item = Match> {
        (0..).scan(0, |at, index| {
            self.read(pair, index, *at).inspect(|it| *at = it.next)
        })
    }

    /// Whether a slot holds a value of the occurrence, or with `None` its own sample.
    fn holds(
        &self,
        pair: &Pair,
        it: &Occurrence,
        found: &Match,
        (slot, source): (usize, Option<usize>),
    ) -> bool {
        let (start, length) = (found.slots[slot].start, found.slots[slot].len());
        match (
            source.map(|value| it.values.get(value)),
            &self.entries[it.message],
        ) {
            (Some(Some(own)), _) => own.len() == length && pair.shows(own, start),
            (None, Some(entry)) => pair.port.has(start, &entry.template.slots[slot].sample),
            _ => false,
        }
    }

    pub fn wrong_values(&self, pair: &Pair, it: &Occurrence, found: &Match) -> Vec<Mismatch> {
        let sources = self.entries[it.message].iter().flat_map(|it| &it.sources);
        let mut wrong = Vec::from_iter(sources.copied().enumerate());
        wrong.retain(|&slot| !self.holds(pair, it, found, slot));
        let place = |(slot, source): (usize, Option<usize>)| {
            // A reply that is quoted stands before the message.
            let own = source.and_then(|value| Some(it.values.get(value)?.start));
            pair.place(
                own.unwrap_or(0).max(it.tokens.start),
                found.slots[slot].start,
            )
        };
        wrong.into_iter().map(place).collect()
    }

    /// Whether the port's row from token `at` begins as one of its messages does.
    pub fn is_known(&self, pair: &Pair, at: usize) -> bool {
        let here = pair.port.shape(at..);
        self.entries.iter().flatten().any(|entry| {
            let start = entry.template.spelling.split([VALUE, '\n']).next();
            start.is_some_and(|start| has_words(start) && here.starts_with(&squeezed(start)))
        })
    }

    /// For each message that the port says in other words, its statement and the two samples.
    pub fn rewordings(&self) -> impl Iterator<Item = (usize, &str, &str)> {
        let all = self.catalogue.messages.iter().zip(&self.entries);
        all.filter_map(|(own, entry)| {
            let entry = entry.as_ref()?;
            let is_reworded = squeezed(&entry.spelling()) != squeezed(&own.spelling);
            is_reworded.then_some((own.statement, &*own.sample, &*entry.template.sample))
        })
    }
}

impl Entry {
    /// Each of the message's `values` takes the free slot that most often had it, and the next one
    /// if there is a tie. A slot that is left may quote the reply, or repeat a value, if it did so
    /// all `count` times.
    fn choose_sources(&mut self, values: usize, count: usize, tally: &Tally) {
        let (mut sources, mut next) = (vec![None; self.template.slots.len()], 0);
        for value in (0..values).map(Some) {
            let free = (0..sources.len()).rev().filter(|&it| sources[it].is_none());
            if let Some(slot) = free.max_by_key(|&it| (tally.get(&(it, value)), it >= next)) {
                (sources[slot], next) = (value, slot);
            }
        }
        for (&(slot, source), &times) in tally {
            if times == count && tally[&(slot, None)] < count {
                sources[slot] = sources[slot].or(source);
            }
        }
        self.sources = sources;
    }

    /// That of the template, with the slots that show no value filled in.
    pub fn spelling(&self) -> String {
        let mut parts = self.template.spelling.split(VALUE);
        let mut text = String::from(parts.next().unwrap_or_default());
        for ((part, slot), source) in parts.zip(&self.template.slots).zip(&self.sources) {
            match source {
                Some(_) => text.push(VALUE),
                None => text.extend(slot.sample.iter().map(|it| it.symbol.to_string())),
            }
            text += part;
        }
        text
    }
}
