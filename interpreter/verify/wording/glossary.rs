//! Learns the port's words for each of the listing's messages, by a beam search.
//!
//! A state of the search has a glossary so far, and a cursor in each play. The cursors go on through
//! the messages that it knows, and wait at the first that it does not. Each step takes the message
//! at which most are waiting, tries each candidate for it, and keeps the cheapest states. A wrong
//! candidate soon fails to match in some play. The first search drops any state with a mismatch. If
//! that leaves none, the second only charges for it, so as to learn where the port goes wrong.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use language::resolve::Program;

use super::candidates::{Translation, candidates};
use super::faults::{Fault, LEFT_OUT, faults, hidden_omissions};
use super::messages::{Catalogue, MOST_BYTES, Occurrence, Part, Script, spelling, start};
use crate::case::{Case, PortRun};
use crate::compare::{Ignore, Token, mismatch, tokens, whole};
use crate::verdict::Rewording;
use crate::view::Echo;

const BEAM_WIDTH: usize = 24;
/// A state that costs this much more than the best is dropped.
const MARGIN: u32 = 40;
/// What a step costs a state whose plays have all ended: a little more than a fair candidate.
const IDLE_COST: u32 = 16;

/// The two outputs of one play.
pub struct Pair<'a> {
    pub listing: &'a str,
    pub script: Script,
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// The port passes it with no help from a glossary.
    is_exact: bool,
    /// 1 if it follows the listing further with the replies echoed, and -1 if without.
    echo_evidence: isize,
}

/// How the port's tokens match one message.
pub struct Match {
    /// Where the message ends, and where the echo of its reply does.
    pub end: usize,
    pub next: usize,
    /// The numbers that differ, each as the listing's token and the port's.
    pub wrong: Vec<(usize, usize)>,
}

impl<'a> Pair<'a> {
    pub fn new(catalogue: &Catalogue, case: &'a Case, run: &'a PortRun) -> Self {
        let text = start(&run.output, 5 * MOST_BYTES);
        let reach = |echo| {
            mismatch(
                whole(&case.expected.view(echo).text),
                whole(text),
                Ignore::FORM,
            )
            .map_or(text.len(), |at| at.actual)
        };
        Self {
            echo_evidence: reach(Echo::Shown).cmp(&reach(Echo::Hidden)) as isize,
            listing: &case.transcript().output,
            script: catalogue.script(case),
            text,
            tokens: tokens(text),
            is_exact: case.passes(run, Ignore::FORM),
        }
    }

    /// Whether the port has these tokens of the listing at `at`.
    pub fn shows(&self, own: &Range<usize>, at: usize) -> bool {
        own.clone().zip(at..).all(|(own, at)| {
            let expected = self
                .script
                .tokens
                .get(own)
                .into_iter()
                .chain(self.script.wide.get(own));
            let mut both = expected.zip(self.tokens.get(at).into_iter().cycle());
            both.any(|(a, b)| a.symbol.matches(b.symbol, Ignore::default()))
        })
    }

    pub fn are_numbers(&self, own: &Range<usize>, at: usize) -> bool {
        own.len() == 1
            && self.script.tokens[own.start].is_number()
            && self.tokens.get(at).is_some_and(Token::is_number)
    }

    /// Whether the port's token `at` goes on with a word.
    pub fn is_in_word(&self, at: usize) -> bool {
        let is_letter =
            |token: &Token| self.text[token.span.clone()].starts_with(char::is_alphabetic);
        matches!(self.tokens.get(at.wrapping_sub(1)..=at), Some([a, b])
            if a.span.end == b.span.start && is_letter(a) && is_letter(b))
    }

    /// The error has the listing's token and the port's, if what differs is a value that is text.
    fn match_parts(
        &self,
        occurrence: &Occurrence,
        parts: &[Part],
        start: usize,
    ) -> Result<Match, Option<(usize, usize)>> {
        let (mut at, mut wrong) = (start, Vec::new());
        for part in parts {
            let token = self.tokens.get(at);
            at += match *part {
                Part::Break => 0,
                Part::Fixed(symbol) if token.is_some_and(|token| token.symbol == symbol) => 1,
                Part::AnyNumber if token.is_some_and(Token::is_number) => 1,
                Part::Fixed(_) | Part::AnyNumber => return Err(None),
                Part::Value(value) => {
                    let own = occurrence.values.get(value).ok_or(None)?;
                    if self.are_numbers(own, at) && !self.shows(own, at) {
                        wrong.push((own.start, at));
                    } else if !self.shows(own, at) {
                        let is_value =
                            token.is_some() && !self.script.tokens[own.start].is_number();
                        return Err((is_value && (at > start || parts.len() == 1))
                            .then_some((own.start, at)));
                    }
                    own.len()
                }
            };
        }
        Ok(Match {
            end: at,
            next: at,
            wrong,
        })
    }
}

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
    wrong_numbers: u32,
    has_strayed: bool,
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
        let mut cache = HashMap::new();
        let mut search = |echoes, is_strict| {
            let mut state = beam_search(first(echoes), pairs, is_strict, &mut cache)?;
            state.glossary.faults = faults(catalogue, &state.glossary.translations);
            Some(state)
        };
        let has_faults = |state: &State| state.glossary.faults.iter().any(Option::is_some);
        let strict = search(true, true).or_else(|| search(false, true));
        if let Some(state) = strict.as_ref().filter(|state| !has_faults(state)) {
            return state.glossary.clone();
        }
        let ways = [true, false]
            .into_iter()
            .filter(|&echoes| evidence == 0 || echoes == (evidence > 0));
        let best = ways
            .filter_map(|echoes| search(echoes, false))
            .min_by_key(|state| state.cost);
        // It may explain a failure better, but may not turn one into a pass.
        let fails = |state: &State| {
            has_faults(state)
                || state
                    .cursors
                    .iter()
                    .any(|it| it.has_strayed || it.wrong_numbers > 0)
        };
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

/// The candidates for a play's occurrence at one of the port's tokens.
type Cache = HashMap<(usize, usize, usize), Vec<Rc<Translation>>>;

fn beam_search<'a>(
    glossary: Glossary<'a>,
    pairs: &[Pair],
    is_strict: bool,
    cache: &mut Cache,
) -> Option<State<'a>> {
    let catalogue = glossary.catalogue;
    let mut beam = vec![State {
        glossary,
        cursors: vec![Cursor::default(); pairs.len()],
        cost: 0,
    }];
    loop {
        let mut moves = Vec::new();
        for state in &beam {
            let plays = state.waiting(pairs);
            if plays.is_empty() {
                moves.push((state.cost + IDLE_COST, state, None));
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
                for translation in cache.entry((play, at, token)).or_insert_with(found) {
                    let choice = (occurrence.message, Rc::clone(translation));
                    moves.push((state.cost + translation.cost, state, Some(choice)));
                }
            }
        }
        if moves.iter().all(|(.., choice)| choice.is_none()) {
            return beam.into_iter().next();
        }
        moves.sort_by_key(|(cost, ..)| *cost);

        let mut next: Vec<State> = Vec::new();
        let mut tried = HashSet::new();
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
            if new.advance(pairs, is_strict) {
                next.insert(next.partition_point(|kept| kept.cost <= new.cost), new);
                next.truncate(BEAM_WIDTH);
            }
        }
        beam = next;
    }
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

    /// Moves each cursor on as far as the glossary goes. False at a mismatch, if `is_strict`.
    fn advance(&mut self, pairs: &[Pair], is_strict: bool) -> bool {
        let glossary = &self.glossary;
        for (pair, cursor) in pairs.iter().zip(&mut self.cursors) {
            while let Some(occurrence) = pair.script.occurrences.get(cursor.occurrence)
                && let Some(translation) = &glossary.translations[occurrence.message]
            {
                let ends = glossary.catalogue.messages[occurrence.message].ends;
                let found = glossary
                    .match_at(pair, occurrence, cursor.token)
                    .and_then(Result::ok);
                let found = found.filter(|found| !ends || found.next == pair.tokens.len());
                let strays = translation.is_incomplete
                    || translation.is_foreign && !is_strict
                    || found.is_none();
                if strays || found.as_ref().is_some_and(|found| !found.wrong.is_empty()) {
                    if is_strict {
                        return false;
                    }
                    // The later a play first goes astray, the better the glossary explains it.
                    let stray = (30 / pairs.len() as u32).max(4);
                    let cost = match (strays, cursor.has_strayed, cursor.wrong_numbers) {
                        (true, false, _) => stray + 2 - (cursor.occurrence + 1).ilog2().min(6) / 3,
                        (true, true, _) => 1,
                        (false, _, 0) => stray / 2,
                        (false, ..) => 0,
                    };
                    self.cost += if pair.is_exact { 5 * cost } else { cost };
                    cursor.has_strayed |= strays;
                    cursor.wrong_numbers += u32::from(!strays);
                }
                match found {
                    Some(found) => {
                        (cursor.occurrence, cursor.token) = (cursor.occurrence + 1, found.next)
                    }
                    None => cursor.occurrence = usize::MAX,
                }
            }
        }
        true
    }
}
