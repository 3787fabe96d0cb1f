//! Keeps a listing to its machine's speed, by the delays that the compiler has put in it.

use crate::event::{Effect, Event};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, tell};

/// Sleeps are no shorter, so that a late wake-up matters little.
const SHORTEST_SLEEP: f64 = 0.02;
/// Work that nobody can see is slow for only this long, so a game that thinks does so at once.
const LONGEST_UNNOTICED: f64 = 2.0;
/// A pause this long is more likely a benchmark.
const LONGEST_PAUSE: f64 = 30.0;
/// About what a front end takes to look for a key.
const POLL_SECONDS: f64 = 0.001;

/// In the machine's seconds.
#[derive(Default)]
pub struct Pace {
    /// Yet to be slept.
    owed: f64,
    /// Since the last statement that could be noticed.
    unnoticed: f64,
    /// The instruction that last passed time, and for how long no other has.
    pause: (usize, f64),
}

impl Pace {
    /// Allows for a look at the keyboard, which has taken time of its own.
    pub fn note_poll(&mut self) {
        self.owed = (self.owed - POLL_SECONDS).max(-SHORTEST_SLEEP);
    }
}

impl<N: Real> Vm<N> {
    pub fn pass_time(&mut self, mut seconds: f64, is_noticed: bool) -> Step {
        let printing = self
            .devices
            .micro
            .as_mut()
            .map_or(0.0, |micro| micro.take_printing_cost());
        if self.devices.needs.polls {
            seconds += printing * self.rules.running.seconds_per_turn.unwrap_or(0.0);
        }
        let pace = &mut self.devices.library.pace;
        pace.unnoticed = if is_noticed {
            0.0
        } else {
            pace.unnoticed + seconds
        };
        if pace.unnoticed > LONGEST_UNNOTICED {
            return Ok(());
        }
        let paused = if pace.pause.0 == self.pc {
            pace.pause.1
        } else {
            0.0
        };
        (pace.owed, pace.pause) = (pace.owed + seconds, (self.pc, paused + seconds));
        let sleep = (pace.owed >= SHORTEST_SLEEP).then(|| std::mem::take(&mut pace.owed));
        if (paused..paused + seconds).contains(&LONGEST_PAUSE) {
            self.warn(
                Cause::Pace,
                "an empty loop takes as long as it did on its machine; --speed max skips it",
            );
        }
        sleep.map_or(Ok(()), |seconds| {
            tell(Event::Effect(Effect::Sleep(seconds)))
        })
    }
}
