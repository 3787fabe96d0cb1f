//! Shortens a play, by leaving out turns, for as long as it still shows a fault.
//!
//! This is delta debugging, with the listing as a cheap filter. A stretch of turns that begins and
//! ends at the same question is left out, with the random numbers that it drew. If the replies that
//! are left still go to their own questions, the port is run on the result. So the guesses 7, 7, 7
//! and 500 become 500 alone.

use std::ops::Range;
use std::rc::Rc;

use vm::compile::code::Code;

use super::play::Play;
use super::random::spare_numbers;
use super::transcript::{End, Transcript};

/// The most work that may go into finding plays that are worth giving to the port.
const MOST_WORK: u64 = 100_000_000;
/// What it costs to start the listing.
const START_COST: u64 = 5_000;

/// The play up to the end of the turn that follows `replies` replies.
pub fn shortened(code: &Rc<Code>, play: &Play, replies: usize) -> Play {
    let mut short = play.clone();
    short.replies.truncate(replies);
    let drawn = Transcript::of(code, &short).drawn;
    short.numbers.extend(spare_numbers().take(drawn));
    short.numbers.truncate(drawn);
    short
}

pub struct Shrinker<'a> {
    pub code: &'a Rc<Code>,
    /// The statement at fault, which a shorter play must still reach.
    pub statement: usize,
    pub work: u64,
}

/// Replies and random numbers to be left out.
struct Cut {
    replies: Range<usize>,
    numbers: Range<usize>,
}

impl Shrinker<'_> {
    /// `play` must hold every number that it draws. `shows_fault` runs the port, and gives such a
    /// play, cut off at the fault, if that shows. It is called at most `runs` times.
    pub fn shrink(
        &mut self,
        mut play: Play,
        runs: usize,
        shows_fault: &mut dyn FnMut(Play) -> Result<Option<Play>, String>,
    ) -> Result<(), String> {
        let mut tried: Vec<Play> = Vec::new();
        loop {
            let candidates = self.candidates(&play, &tried);
            if candidates.is_empty() {
                return Ok(());
            }
            for candidate in candidates {
                if tried.len() == runs {
                    return Ok(());
                }
                tried.push(candidate.clone());
                if let Some(shorter) = shows_fault(candidate)? {
                    play = shorter;
                    break;
                }
            }
        }
    }

    /// Shorter plays to try. One whose last turns print just what they did is so likely to show the
    /// fault that it is given alone.
    fn candidates(&mut self, play: &Play, tried: &[Play]) -> Vec<Play> {
        let old = Transcript::of(self.code, play);
        let mut candidates = Vec::new();
        // Keys can run together in a pipe, as Escape and `[` do.
        if old.questions.len() != play.replies.len() {
            return candidates;
        }
        for cut in cuts(&old) {
            if self.work > MOST_WORK {
                break;
            }
            let mut short = play.clone();
            short.replies.drain(cut.replies.clone());
            short.numbers.drain(
                cut.numbers.start.min(play.numbers.len())..cut.numbers.end.min(play.numbers.len()),
            );
            if tried.contains(&short) || candidates.contains(&short) {
                continue;
            }
            let new = Transcript::of(self.code, &short);
            self.work += START_COST + new.work;
            if !self.is_in_step(&old, &new, cut.replies) {
                continue;
            } else if last_turns(&new) == last_turns(&old) {
                return vec![short];
            }
            candidates.push(short);
        }
        candidates
    }

    /// Whether each reply that is left still goes to its own question, and the statement still runs.
    fn is_in_step(&self, old: &Transcript, new: &Transcript, cut: Range<usize>) -> bool {
        let kept = old.questions[..cut.start]
            .iter()
            .chain(&old.questions[cut.end..]);
        let reached = if new.is_screen {
            &new.reached
        } else {
            &new.reached_last
        };
        kept.map(|q| q.statement)
            .eq(new.questions.iter().map(|q| q.statement))
            && reached.get(self.statement) == Some(&true)
            && !matches!(new.end, End::Failed(_))
    }
}

fn last_turns(transcript: &Transcript) -> &str {
    let question = transcript.questions.iter().rev().nth(1);
    &transcript.output[question.map_or(0, |question| question.echo.end)..]
}

/// Stretches of turns that might be left out, the longest first.
fn cuts(transcript: &Transcript) -> Vec<Cut> {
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
            cuts.push(Cut {
                replies: 0..first,
                numbers,
            });
        }
    }
    let mut most = count;
    while most > 0 {
        // A screen shows only the end of a play, so its fault may lie long before.
        if transcript.is_screen {
            cuts.push(Cut {
                replies: count - most..count,
                numbers: 0..0,
            });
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
                cuts.push(Cut {
                    replies: start..end,
                    numbers,
                });
            }
        }
        most /= 2;
    }
    cuts
}
