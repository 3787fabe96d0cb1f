//! Shortens a play, by leaving out turns, for as long as it still shows a fault.
//!
//! This is delta debugging, with the listing as a cheap filter. A stretch of turns that begins and
//! ends at the same question is left out, with the random numbers that it drew. If the replies that
//! are left still go to their own questions, the port is run on the result. So the guesses 7, 7, 7
//! and 500 become 500 alone.

use std::ops::Range;
use std::rc::Rc;

use vm::compile::code::Code;

use crate::play::Play;
use crate::random::spare_numbers;
use crate::transcript::{End, Transcript};

/// The most work that may go into finding plays that are worth giving to the port.
const MOST_WORK: u64 = 20_000_000;
/// What it costs to start the listing.
const START_COST: u64 = 5_000;

/// The play up to the end of the turn that follows `replies` replies.
pub fn shortened(code: &Rc<Code>, play: &Play, replies: usize) -> Play {
    let mut short = play.clone();
    short.replies.truncate(replies);
    let drawn = Transcript::new(code, &short).drawn;
    short.numbers.extend(spare_numbers().take(drawn));
    short.numbers.truncate(drawn);
    short
}

/// `play` must hold every number that it draws, and a shorter one must still run `statement`.
/// `shows_fault` runs the port, and gives such a play, cut off at the fault, if that shows. It is
/// called at most `runs` times.
pub fn shrink(
    code: &Rc<Code>,
    statement: usize,
    mut play: Play,
    runs: usize,
    mut shows_fault: impl FnMut(Play) -> Result<Option<Play>, String>,
) -> Result<(), String> {
    let (mut tried, mut work) = (Vec::new(), 0);
    loop {
        let old = Transcript::new(code, &play);
        // Keys can run together in a pipe, as Escape and `[` do.
        if old.questions.len() != play.replies.len() {
            return Ok(());
        }
        let mut candidates = Vec::new();
        for (replies, numbers) in cuts(&old) {
            let (mut short, mut askers, held) = (play.clone(), askers(&old), play.numbers.len());
            short
                .numbers
                .drain(numbers.start.min(held)..numbers.end.min(held));
            short.replies.drain(replies.clone());
            askers.drain(replies);
            if work > MOST_WORK || tried.contains(&short) || candidates.contains(&short) {
                continue;
            }
            let new = Transcript::new(code, &short);
            work += START_COST + new.work;
            let is_in_step = askers == self::askers(&new) && !matches!(new.end, End::Failed(_));
            let last = new.questions.last().filter(|_| !new.is_screen);
            let last_turn = &new.trace.path[last.map_or(0, |question| question.step)..];
            if !is_in_step || !last_turn.contains(&(statement as u32)) {
                continue;
            } else if last_turns(&new) == last_turns(&old) {
                // This is so likely to show the fault that it is tried alone.
                candidates = vec![short];
                break;
            }
            candidates.push(short);
        }
        candidates.truncate(runs - tried.len());
        if candidates.is_empty() {
            return Ok(());
        }
        for candidate in candidates {
            tried.push(candidate.clone());
            if let Some(shorter) = shows_fault(candidate)? {
                play = shorter;
                break;
            }
        }
    }
}

fn askers(transcript: &Transcript) -> Vec<usize> {
    transcript.questions.iter().map(|it| it.statement).collect()
}

fn last_turns(transcript: &Transcript) -> &str {
    let question = transcript.questions.iter().rev().nth(1);
    &transcript.output[question.map_or(0, |question| question.echo.end)..]
}

/// Replies and random numbers that might be left out, the longest stretches first.
fn cuts(transcript: &Transcript) -> Vec<(Range<usize>, Range<usize>)> {
    /// So many of the last replies are tried as the first.
    const FRESH_STARTS: usize = 60;
    let questions = &transcript.questions;
    let drawn_before = |reply: usize| questions.get(reply).map_or(transcript.drawn, |q| q.drawn);
    let drawn_just_before =
        |reply: usize| drawn_before(reply) - reply.checked_sub(1).map_or(0, drawn_before);
    let (count, mut cuts) = (questions.len(), Vec::new());

    // The turn before a question may have begun a new round, with its last few numbers.
    for first in (1..count).rev().take(FRESH_STARTS) {
        for kept in [drawn_before(0), 1, 2, drawn_just_before(first)] {
            let numbers = 0..drawn_before(first) - kept.min(drawn_just_before(first));
            cuts.push((0..first, numbers));
        }
    }
    let mut most = count;
    while most > 0 {
        // A screen shows only the end of a play, so its fault may lie long before.
        if transcript.is_screen {
            cuts.push((count - most..count, 0..0));
        }
        for start in (0..count).step_by(most.div_ceil(4)) {
            let mut ends = (start + most / 2 + 1..count.min(start + most + 1)).rev();
            let Some(end) =
                ends.find(|&end| questions[end].statement == questions[start].statement)
            else {
                continue;
            };
            // Keep either the deal that came before the stretch, or the one at its end.
            for shift in [0, drawn_just_before(start).min(drawn_just_before(end))] {
                let numbers = drawn_before(start) - shift..drawn_before(end) - shift;
                cuts.push((start..end, numbers));
            }
        }
        most /= 2;
    }
    cuts
}
