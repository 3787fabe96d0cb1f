//! Learns the port's words for each of the listing's messages, by a beam search.
//!
//! A state of the search has a glossary so far, and a cursor in each play. The cursors go on through
//! the messages that it knows, and wait at the first that it does not. Each step takes the message
//! at which most are waiting, tries each candidate for it, and keeps the cheapest states. A wrong
//! candidate soon fails to match in some play. The first search drops any state with a mismatch. If
//! that leaves none, the second only charges for it, so as to learn where the port goes wrong.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use language::resolve::Program;

use super::candidates::{Translation, candidates, usual_cost};
use super::faults::{Fault, LEFT_OUT, faults, hidden_omissions};
use super::messages::{Catalogue, Occurrence, Part, spelling};
use super::pair::{Match, Pair};
use crate::verdict::{Category, Rewording};

const BEAM_WIDTH: usize = 24;
/// A state that costs this much more than the best is dropped.
const MARGIN: u32 = 40;
/// A wrong candidate may be found out only when its rivals have left the beam. So a search that
/// fails is made again, this many times, with a penalty on the candidates that it failed at.
const RESTARTS: usize = 4;
const PENALTY: u32 = 3;

#[derive(Clone)]
pub struct Glossary<'a> {
    pub catalogue: &'a Catalogue,
    /// For each message, unless no play could be followed that far.
    pub translations: Vec<Option<Rc<Translation>>>,
    pub faults: Vec<Option<Fault>>,
    /// Whether the port prints each reply after its question.
    pub echoes: bool,
}

#[derive(Clone)]
struct State<'a> {
    glossary: Glossary<'a>,
    cursors: Vec<Cursor>,
    cost: u32,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    /// The next occurrence, or past the last if the port could not be followed.
    occurrence: usize,
    token: usize,
    differs: bool,
}

impl<'a> Glossary<'a> {
    pub fn learn(catalogue: &'a Catalogue, pairs: &[Pair]) -> Self {
        let mut glossary = Self::search(catalogue, pairs, &[]);
        let hidden = hidden_omissions(catalogue, &glossary.translations);
        if !hidden.is_empty() {
            glossary = Self::search(catalogue, pairs, &hidden);
        }
        for message in hidden {
            glossary.faults[message] = Some(LEFT_OUT);
        }
        glossary
    }

    fn search(catalogue: &'a Catalogue, pairs: &[Pair], omitted: &[usize]) -> Self {
        let known = |message| omitted.contains(&message).then(Rc::default);
        let first = |echoes| Self {
            catalogue,
            translations: (0..catalogue.messages.len()).map(known).collect(),
            faults: vec![None; catalogue.messages.len()],
            echoes,
        };
        // Unless the port's own words come first, it soon shows whether it echoes.
        let evidence: isize = pairs.iter().map(|pair| pair.echo_evidence).sum();
        let mut memory = Memory {
            idle_cost: usual_cost(catalogue, pairs),
            ..Memory::default()
        };
        let mut search = |echoes, is_strict| {
            let mut state = beam_search(first(echoes), pairs, is_strict, &mut memory)?;
            state.glossary.faults = faults(catalogue, &state.glossary.translations);
            Some(state)
        };
        let has_faults = |state: &State| state.glossary.faults.iter().any(Option::is_some);
        let ways = [true, false]
            .into_iter()
            .filter(|&echoes| evidence == 0 || echoes == (evidence > 0));
        let restarts = (0..RESTARTS).flat_map(|_| ways.clone());
        let strict = [true, false]
            .into_iter()
            .chain(restarts)
            .find_map(|echoes| search(echoes, true));
        let is_settled = |state: &&State| {
            state
                .glossary
                .faults
                .iter()
                .flatten()
                .all(|fault| fault.0 != Category::Flow)
        };
        if let Some(state) = strict.as_ref().filter(is_settled) {
            return state.glossary.clone();
        }
        let best = ways
            .filter_map(|echoes| search(echoes, false))
            .min_by_key(|state| state.cost);
        // It may explain a failure better, but may not turn one into a pass.
        let fails = |state: &State| has_faults(state) || state.cursors.iter().any(|it| it.differs);
        let best = best
            .filter(|best| strict.is_none() || fails(best))
            .or(strict);
        best.map_or(first(true), |state| state.glossary)
    }

    /// Whether the port's words for a message begin at its token `at`, as far as they are fixed.
    pub fn begins(&self, pair: &Pair, message: usize, at: usize) -> bool {
        let parts = self.translations[message]
            .iter()
            .flat_map(|translation| &translation.parts);
        let fixed: Vec<_> = parts
            .map_while(|part| {
                if let Part::Fixed(symbol) = part {
                    Some(*symbol)
                } else {
                    None
                }
            })
            .collect();
        !fixed.is_empty()
            && pair.tokens[at..]
                .iter()
                .map(|token| token.symbol)
                .take(fixed.len())
                .eq(fixed)
    }

    /// The messages that the port says in other words.
    pub fn rewordings(&self, program: &Program) -> Vec<Rewording> {
        let all = self.catalogue.messages.iter().zip(&self.translations);
        let reworded = all.filter_map(|(message, translation)| {
            let translation = translation
                .as_ref()
                .filter(|it| spelling(&it.parts) != spelling(&message.parts))?;
            Some(Rewording {
                line: program
                    .statements
                    .get(message.statement)
                    .map_or(0, |_| program.line_label(message.statement)),
                listing: message.sample.clone(),
                port: translation.sample.clone(),
            })
        });
        let mut reworded: Vec<_> = reworded.collect();
        reworded.sort_by_key(|rewording| rewording.line);
        reworded
    }

    /// `None` if the message has no translation. For the error, see [`Pair::match_parts`].
    pub fn match_at(
        &self,
        pair: &Pair,
        occurrence: &Occurrence,
        at: usize,
    ) -> Option<Result<Match, Option<(usize, usize)>>> {
        let parts = &self.translations[occurrence.message].as_ref()?.parts;
        let with_echo = |found: Match| match &occurrence.reply {
            Some((_, echo)) if self.echoes && pair.shows(echo, found.end) => Ok(Match {
                next: found.end + echo.len(),
                ..found
            }),
            Some(_) if self.echoes && !self.catalogue.messages[occurrence.message].is_waived => {
                Err(None)
            }
            _ => Ok(found),
        };
        Some(pair.match_parts(occurrence, parts, at).and_then(with_echo))
    }
}

/// What the searches for one glossary share.
#[derive(Default)]
struct Memory {
    /// What a step costs a state whose plays have all ended, so that it does not pay to give up.
    idle_cost: u32,
    /// For a play's occurrence at one of the port's tokens.
    candidates: HashMap<(usize, usize, usize), Vec<Rc<Translation>>>,
    /// For a message and the port's words.
    penalties: HashMap<(usize, String), u32>,
}

fn beam_search<'a>(
    glossary: Glossary<'a>,
    pairs: &[Pair],
    is_strict: bool,
    memory: &mut Memory,
) -> Option<State<'a>> {
    let catalogue = glossary.catalogue;
    let mut beam = vec![State {
        glossary,
        cursors: vec![Cursor::default(); pairs.len()],
        cost: 0,
    }];
    // Every search takes as many steps, so that their costs can be compared.
    for _ in &catalogue.messages {
        let mut moves = Vec::new();
        for state in &beam {
            let plays = state.waiting(pairs);
            if plays.is_empty() {
                moves.push((state.cost + memory.idle_cost, state, None));
            }
            // Where the port may be wrong, it may be so in any one play.
            let stride = plays.len().div_ceil(if is_strict { 1 } else { 4 });
            for &play in plays.iter().step_by(stride.max(1)) {
                let Cursor {
                    occurrence: at,
                    token,
                    ..
                } = state.cursors[play];
                let occurrence = &pairs[play].script.occurrences[at];
                let found = || candidates(&pairs[play], catalogue, occurrence, token);
                let found = memory
                    .candidates
                    .entry((play, at, token))
                    .or_insert_with(found);
                for translation in &*found {
                    let penalty = memory
                        .penalties
                        .get(&(occurrence.message, translation.sample.clone()));
                    let cost = translation.cost + penalty.filter(|_| is_strict).unwrap_or(&0);
                    moves.push((
                        state.cost + cost,
                        state,
                        Some((occurrence.message, Rc::clone(translation))),
                    ));
                }
            }
        }
        moves.sort_by_key(|(cost, ..)| *cost);

        let mut next: Vec<State> = Vec::new();
        let (mut tried, mut suspects) = (HashSet::new(), HashSet::new());
        for (cost, state, choice) in moves {
            let is_beaten = |place: usize, margin| {
                next.get(place)
                    .is_some_and(|kept| kept.cost + margin <= cost)
            };
            if is_beaten(BEAM_WIDTH - 1, 0) || is_beaten(0, MARGIN) {
                break;
            }
            let mut new = State {
                cost,
                ..state.clone()
            };
            if let Some((message, translation)) = choice {
                // Two plays often give the same candidate.
                if !tried.insert((
                    std::ptr::from_ref(state),
                    format!("{:?}", translation.parts),
                )) {
                    continue;
                }
                new.glossary.translations[message] = Some(translation);
            }
            match new.advance(pairs, is_strict) {
                Ok(()) => {
                    next.insert(next.partition_point(|kept| kept.cost <= new.cost), new);
                    next.truncate(BEAM_WIDTH);
                }
                Err(last_two) => {
                    let old = |it: &Occurrence| {
                        Some((
                            it.message,
                            state.glossary.translations[it.message]
                                .as_ref()?
                                .sample
                                .clone(),
                        ))
                    };
                    if last_two.last().and_then(old).is_some() {
                        suspects.extend(last_two.iter().filter_map(old));
                    }
                }
            }
        }
        for suspect in suspects.into_iter().filter(|_| next.is_empty()) {
            *memory.penalties.entry(suspect).or_default() += PENALTY;
        }
        beam = next;
    }
    beam.into_iter().next()
}

impl State<'_> {
    /// The plays that wait at the message at which most do.
    fn waiting(&self, pairs: &[Pair]) -> Vec<usize> {
        let message = |play: usize| {
            Some(
                pairs[play]
                    .script
                    .occurrences
                    .get(self.cursors[play].occurrence)?
                    .message,
            )
        };
        let mut plays: Vec<usize> = (0..pairs.len())
            .filter(|&play| message(play).is_some())
            .collect();
        plays.sort_by_key(|&play| message(play));
        let most = plays
            .chunk_by(|&a, &b| message(a) == message(b))
            .rev()
            .max_by_key(|same| same.len());
        most.unwrap_or_default().to_vec()
    }

    /// Moves each cursor on as far as the glossary goes. If `is_strict`, a mismatch is an error,
    /// which has that occurrence and the one before.
    fn advance<'p>(&mut self, pairs: &'p [Pair], is_strict: bool) -> Result<(), &'p [Occurrence]> {
        let glossary = &self.glossary;
        for (pair, cursor) in pairs.iter().zip(&mut self.cursors) {
            let first = cursor.occurrence;
            while let Some(occurrence) = pair.script.occurrences.get(cursor.occurrence)
                && let Some(translation) = &glossary.translations[occurrence.message]
            {
                let ends = glossary.catalogue.messages[occurrence.message].ends;
                let found = glossary
                    .match_at(pair, occurrence, cursor.token)
                    .and_then(Result::ok);
                let found = found.filter(|found| !ends || found.next == pair.tokens.len());
                let is_left_out = translation.is_incomplete && translation.parts.is_empty();
                let found =
                    found.filter(|_| !is_left_out && (is_strict || !translation.is_foreign));
                let is_wrong = translation.is_incomplete
                    || found.as_ref().is_none_or(|found| !found.wrong.is_empty());
                if is_wrong && is_strict {
                    return Err(&pair.script.occurrences
                        [cursor.occurrence.saturating_sub(1)..=cursor.occurrence]);
                }
                // Losing a play must not cost so much that nonsense is better.
                let cost =
                    (30 / pairs.len() as u32).clamp(4, 8) * if pair.is_exact { 5 } else { 1 };
                match found {
                    Some(found) => {
                        self.cost += u32::from(is_wrong && !cursor.differs) * cost / 2;
                        (cursor.occurrence, cursor.token) = (cursor.occurrence + 1, found.next);
                    }
                    None => {
                        // A mismatch at once is more likely the fault of the new candidate.
                        self.cost += cost + u32::from(cursor.occurrence <= first + 1) * cost / 2;
                        cursor.occurrence = usize::MAX;
                    }
                }
                cursor.differs |= is_wrong;
            }
        }
        Ok(())
    }
}
