//! Finds a template for each message, by a greedy search and then hill climbing.
//!
//! Each play has a cursor, which goes on through the messages that have a template, and waits at
//! the first that has none. The message at which most are waiting gets its cheapest candidate,
//! with a charge for each play in which that soon fails to match. A play that is stuck is lost.
//!
//! A wrong guess may show only much later. Say that the port prints `Hit`, `Ouch` and `Again?` for
//! the listing's HIT and AGAIN, and that HIT is taken to be `Hit`. AGAIN is then `Ouch Again`, which
//! fails after a miss. So for each lost play, the messages that came just before are suspects, with
//! their predecessors where they were guessed. The search is made again with another candidate
//! pinned on one suspect, and the result is kept if it is better. Of the results that lose no play,
//! the cheapest is best, so that a fault is not explained away by a far-fetched reading.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::candidates::{Candidate, candidates};
use super::messages::Occurrence;
use super::spelling::has_words;
use super::template::{Pair, Template};

const MOST_ROUNDS: usize = 8;
/// A round stops once this many tokens have been matched, which takes under a second.
const ROUND_WORK: usize = 10_000_000;
/// How many messages are read to try a candidate.
const LOOKAHEAD: usize = 40;
/// The score of an attempt that follows every play to its end.
const WHOLE: isize = isize::MAX;
const FAULT_COST: usize = 10;
const TRIES_FOR_SUSPECT: usize = 12;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Cursor {
    play: usize,
    occurrence: usize,
    token: usize,
}

#[derive(Clone)]
struct Guess {
    candidate: Candidate,
    /// Where it was made, and how much more it costs than the cheapest there.
    place: Cursor,
    regret: usize,
}

/// For each message.
type Guesses = Vec<Option<Guess>>;

#[derive(Clone)]
struct Attempt {
    guesses: Guesses,
    /// The cursors that are stuck, and the places of the guesses that are faulty or far-fetched.
    doubts: Vec<Cursor>,
    /// For each message, whether its guess is borne out.
    trusted: Vec<bool>,
    /// [`WHOLE`] or else its merit, which grows with how much it follows, and then its cost.
    score: (isize, Reverse<usize>),
    merit: isize,
}

impl Attempt {
    fn is_right(&self) -> bool {
        self.score.0 == WHOLE
            && self
                .guesses
                .iter()
                .flatten()
                .all(|it| !it.candidate.is_faulty)
    }
}

struct Solver<'a> {
    pairs: &'a [Pair<'a>],
    echoes: bool,
    cache: HashMap<Cursor, Vec<Guess>>,
    work: usize,
}

/// Whether the port echoes, and the template for each of so many messages that could be found.
pub fn solve(pairs: &[Pair], messages: usize) -> (bool, Vec<Option<Rc<Template>>>) {
    let mut solver = Solver {
        pairs,
        echoes: 4 * pairs.iter().filter(|pair| pair.seems_to_echo()).count() > 3 * pairs.len(),
        cache: HashMap::new(),
        work: 0,
    };
    let mut best = solver.climb(messages);
    // It may only have printed the same numbers as the replies.
    if std::mem::take(&mut solver.echoes) {
        match solver.attempt(vec![None; messages]) {
            other if other.is_right() && other.score > best.score => best = other,
            _ => solver.echoes = true,
        }
    }
    let template = |(guess, is_trusted): (Option<Guess>, bool)| {
        Some(guess.filter(|_| is_trusted)?.candidate.template)
    };
    let all = best.guesses.into_iter().zip(best.trusted);
    (solver.echoes, all.map(template).collect())
}

impl Solver<'_> {
    /// Each round tries the moves from the best attempt, and keeps the pin of the best one.
    fn climb(&mut self, messages: usize) -> Attempt {
        let mut pins = vec![None; messages];
        let first = self.attempt(pins.clone());
        let mut best = first.clone();
        for _ in 0..MOST_ROUNDS {
            let (old_pins, old_score, start) = (pins.clone(), best.score, self.work);
            for guess in self.moves(&best) {
                if self.work > start + ROUND_WORK {
                    break;
                }
                let (pair, at) = (&self.pairs[guess.place.play], guess.place.occurrence);
                let mut more = old_pins.clone();
                more[pair.script[at].message] = Some(guess);
                // Its successors may have been pinned only to make up for it.
                let pinned = pair
                    .message(at)
                    .after
                    .iter()
                    .filter(|&&it| old_pins[it].is_some());
                for freed in [None].into_iter().chain(pinned.map(Some)) {
                    if let Some(&successor) = freed {
                        more[successor] = None;
                    }
                    let new = self.attempt(more.clone());
                    if new.score > best.score {
                        (best, pins) = (new, more.clone());
                    }
                }
            }
            if best.score == old_score {
                break;
            }
        }
        // If the port fails either way, the plainer reading explains it better.
        let is_plainer = first.score.0 != WHOLE && first.merit > best.merit;
        if is_plainer && !best.is_right() {
            first
        } else {
            best
        }
    }

    fn attempt(&mut self, mut guesses: Guesses) -> Attempt {
        let start = |play| Cursor {
            play,
            ..Cursor::default()
        };
        let mut moving = Vec::from_iter((0..self.pairs.len()).map(start));
        let (mut waiting, mut stopped) = (BTreeMap::<usize, Vec<Cursor>>::new(), Vec::new());
        loop {
            for cursor in moving {
                let cursor = self.advance(cursor, &guesses, usize::MAX);
                match self.message(cursor, 0).filter(|&it| guesses[it].is_none()) {
                    Some(message) => waiting.entry(message).or_default().push(cursor),
                    None => stopped.push(cursor),
                }
            }
            let Some((&message, _)) = waiting.iter().rev().max_by_key(|it| it.1.len()) else {
                return self.judge(guesses, stopped);
            };
            moving = waiting.remove(&message).unwrap_or_default();
            self.guess(message, &moving, &mut guesses);
        }
    }

    /// The message at a cursor, or so many before it.
    fn message(&self, cursor: Cursor, back: usize) -> Option<usize> {
        let script = &self.pairs[cursor.play].script;
        Some(script.get(cursor.occurrence.checked_sub(back)?)?.message)
    }

    fn advance(&mut self, mut cursor: Cursor, guesses: &Guesses, most: usize) -> Cursor {
        let (pair, start) = (&self.pairs[cursor.play], cursor);
        while cursor.occurrence - start.occurrence < most
            && let Some(guess) = self.message(cursor, 0).and_then(|it| guesses[it].as_ref())
            && let template = &guess.candidate.template
            && let Some(found) = pair.read(cursor.occurrence, template, cursor.token, self.echoes)
        {
            (cursor.occurrence, cursor.token) = (cursor.occurrence + 1, found.next);
        }
        self.work += cursor.token - start.token + 10 * (1 + cursor.occurrence - start.occurrence);
        cursor
    }

    fn guesses_at(&mut self, place: Cursor) -> Vec<Guess> {
        let all = self.cache.entry(place).or_insert_with(|| {
            self.work += 30_000;
            let all = candidates(&self.pairs[place.play], place.occurrence, place.token);
            let guess = |it: &Candidate| Guess {
                candidate: it.clone(),
                place,
                regret: it.cost - all[0].cost,
            };
            all.iter().map(guess).collect()
        });
        all.clone()
    }

    fn guess(&mut self, message: usize, waiting: &[Cursor], guesses: &mut Guesses) {
        // The port may be wrong in any one play.
        let places = waiting.iter().step_by(waiting.len().div_ceil(3));
        let mut all = Vec::from_iter(places.flat_map(|&place| self.guesses_at(place)));
        all.sort_by_key(|guess| guess.candidate.cost);
        let (mut best, mut least) = (None, usize::MAX);
        for guess in all {
            let mut cost = guess.candidate.cost;
            if cost >= least {
                break;
            }
            guesses[message] = Some(guess);
            let is_refuted = |&&cursor: &&Cursor| {
                let end = self.advance(cursor, guesses, LOOKAHEAD);
                end.occurrence - cursor.occurrence < LOOKAHEAD
                    && self.message(end, 0).is_some_and(|it| guesses[it].is_some())
                    && (0..2).any(|back| self.message(end, back) == Some(message))
            };
            if let refuted @ 1.. = waiting.iter().filter(is_refuted).count() {
                cost += 6 + 40 * refuted / waiting.len();
            }
            if cost < least {
                (best, least) = (guesses[message].take(), cost);
            }
        }
        guesses[message] = best;
    }

    /// Any text will do for a message that comes once, so a lost play may have taken in nonsense
    /// before it stuck. It counts only up to the last message that there is evidence for.
    fn judge(&self, guesses: Guesses, mut cursors: Vec<Cursor>) -> Attempt {
        let passed = |at: &Cursor| &self.pairs[at.play].script[..at.occurrence];
        let is_lost = |at: &Cursor| self.message(*at, 0).is_some();
        let mut has_evidence = vec![false; guesses.len()];
        for cursor in &cursors {
            let is_whole = !is_lost(cursor) || cursor.token == self.pairs[cursor.play].port.len();
            let mut seen = vec![false; guesses.len()];
            for &Occurrence { message, .. } in passed(cursor) {
                let is_repeated = std::mem::replace(&mut seen[message], true);
                has_evidence[message] |=
                    guesses[message].iter().any(|Guess { candidate: it, .. }| {
                        !it.template.sample.is_empty()
                            && (is_whole || is_repeated || it.is_plausible)
                    });
            }
        }
        let is_unsound = self.unsound(&guesses);
        let (mut trusted, mut merit) = (vec![false; guesses.len()], 0);
        for cursor in &cursors {
            let all = passed(cursor);
            let last = all
                .iter()
                .rposition(|it| !is_lost(cursor) || has_evidence[it.message]);
            let mut is_sound = true;
            for &Occurrence { message, .. } in &all[..last.map_or(0, |last| last + 1)] {
                // Nor is there any merit in getting past a fault.
                is_sound &= !is_unsound[message];
                merit += 2 * isize::from(is_sound && has_evidence[message]);
                trusted[message] = true;
            }
            merit += 20 * isize::from(is_sound && !is_lost(cursor));
        }
        cursors.retain(is_lost);
        let (is_whole, mut cost) = (cursors.is_empty(), 0);
        for (guess, is_unsound) in guesses.iter().zip(is_unsound) {
            let Some(guess) = guess else { continue };
            let fault = FAULT_COST * usize::from(is_unsound);
            cursors.extend((fault + guess.regret > 3).then_some(guess.place));
            merit -= guess.regret as isize;
            cost += fault + guess.candidate.cost;
        }
        Attempt {
            score: (if is_whole { WHOLE } else { merit }, Reverse(cost)),
            merit,
            doubts: cursors,
            guesses,
            trusted,
        }
    }

    /// For each message, whether its guess is faulty, or has the words of a different message's.
    fn unsound(&self, guesses: &Guesses) -> Vec<bool> {
        let (mut unsound, mut owners) = (vec![false; guesses.len()], HashMap::new());
        for (id, guess) in guesses.iter().enumerate() {
            let Some(guess) = guess else { continue };
            let (words, place) = (&guess.candidate.template.spelling, guess.place);
            let own = &self.pairs[place.play].message(place.occurrence).spelling;
            let (first, its_own) = *owners.entry(words).or_insert((id, own));
            let is_twin = its_own != own && has_words(words);
            unsound[first] |= is_twin;
            unsound[id] = is_twin || guess.candidate.is_faulty;
        }
        unsound
    }

    /// Other guesses for the suspects, with the likeliest first.
    fn moves(&mut self, attempt: &Attempt) -> Vec<Guess> {
        // Where each of the last few messages up to a cursor was guessed.
        let suspects = |cursor: Cursor| {
            let mut seen = HashSet::new();
            let last = (0..).map_while(|back| self.message(cursor, back));
            let last = last.filter(|&it| seen.insert(it)).take(3);
            Vec::from_iter(last.filter_map(|it| Some(attempt.guesses[it].as_ref()?.place)))
        };
        let near = attempt.doubts.iter().copied().flat_map(suspects);
        let places = [attempt.doubts.clone(), near.flat_map(suspects).collect()].concat();
        let (mut moves, mut seen) = (Vec::new(), HashSet::new());
        for place in places {
            let (message, all) = (self.message(place, 0), self.guesses_at(place));
            let is_new =
                |it: &Guess| seen.insert((message, it.candidate.template.spelling.clone()));
            moves.extend(all.into_iter().take(TRIES_FOR_SUSPECT).filter(is_new));
        }
        moves.sort_by_key(|guess| guess.regret);
        moves
    }
}
