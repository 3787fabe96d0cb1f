//! Which keys are down.
//!
//! Some terminals say when a key comes up. The others only repeat the last key that was pressed,
//! after a delay, so a key counts as down until its next repeat is overdue:
//!
//! ```text
//! sent   L                 L L L L L
//! down   |<--- delay --->|-----------|gap|
//! ```

use vm::library::held::key_called;

use super::Input;

/// Until it has been measured. Most systems wait half a second or less.
const USUAL_DELAY: f64 = 0.55;
const LONGEST_DELAY: f64 = 0.75;
/// More than the time between two repeats, which is up to 0.09 s.
const GAP: f64 = 0.11;
/// How late a first repeat may be.
const JITTER: f64 = 0.04;
/// A press that is over before the program looks is shown for this long, which is about one frame.
const GLIMPSE: f64 = 0.012;

/// Each pair is two opposite directions.
const STEERING: [[&str; 2]; 4] = [["LEFT", "RIGHT"], ["UP", "DOWN"], ["a", "d"], ["w", "s"]];

/// All times are in seconds.
#[derive(Default)]
pub struct HeldKeys {
    keys: Vec<Held>,
    /// The terminal says when a key comes up.
    is_exact: bool,
    delay: Option<f64>,
    /// The last key that was sent, and when it was sent the last few times in a row.
    run: (String, Vec<f64>),
}

struct Held {
    key: String,
    until: f64,
    is_repeating: bool,
    is_seen: bool,
}

impl HeldKeys {
    pub fn note(&mut self, input: &Input, now: f64) {
        self.keys.retain(|held| now < held.until + 1.0);
        match input {
            Input::Typed(typed) => match key_called(typed) {
                // An arrow goes down in its old form. A character in that form has been pasted.
                Ok(key) if self.is_exact && key.chars().count() == 1 => {}
                Ok(key) if self.is_exact => self.hold(key, f64::INFINITY, false),
                Ok(key) => self.infer(key, now),
                Err(_) => {}
            },
            Input::Down { key, .. } if self.is_exact => {
                self.hold(key.clone(), f64::INFINITY, false)
            }
            Input::Down { key, .. } => self.infer(key.clone(), now),
            Input::Up(key) => self.release(now, |held| held == key),
            Input::LostFocus => self.release(now, |_| true),
            Input::CanTellReleases => self.is_exact = true,
        }
    }

    /// Call this when releases may have been missed.
    pub fn start_again(&mut self) {
        self.keys.retain(|held| held.until.is_finite());
        self.is_exact = false;
    }

    /// The keys that are down, with the latest last.
    pub fn down(&mut self, now: f64) -> Vec<&str> {
        for held in &mut self.keys {
            if !std::mem::replace(&mut held.is_seen, true) && now < held.until + 1.0 {
                held.until = held.until.max(now + GLIMPSE);
            }
        }
        let down = self.keys.iter().filter(|held| now < held.until);
        down.map(|held| &held.key[..]).collect()
    }

    fn hold(&mut self, key: String, until: f64, is_repeating: bool) {
        self.keys.retain(|held| held.key != key);
        self.keys.push(Held {
            key,
            until,
            is_repeating,
            is_seen: false,
        });
    }

    fn release(&mut self, now: f64, which: impl Fn(&str) -> bool) {
        for held in self.keys.iter_mut().filter(|held| which(&held.key)) {
            held.until = held.until.min(now);
        }
    }

    fn infer(&mut self, key: String, now: f64) {
        let is_repeating = self.is_repeat(&key, now);
        let wait = if is_repeating {
            GAP
        } else {
            self.delay.unwrap_or(USUAL_DELAY)
        };
        let pair = |key: &str| STEERING.iter().position(|pair| pair.contains(&key));
        for other in self.keys.iter_mut().filter(|held| now < held.until) {
            match (pair(&key), pair(&other.key)) {
                (Some(new), Some(old)) if new == old => other.until = now,
                (Some(_), Some(_)) => {}
                // Firing ends the repeats of a key that steers, though that is still down.
                _ if other.is_repeating => other.until = now + wait,
                _ => {}
            }
        }
        self.hold(key, now + wait, is_repeating);
    }

    /// Also measures the delay, which is a pause with quick repeats after it.
    fn is_repeat(&mut self, key: &str, now: f64) -> bool {
        let (last_key, times) = &mut self.run;
        if last_key != key || times.last().is_none_or(|last| now - last > LONGEST_DELAY) {
            self.run = (key.into(), vec![now]);
            return false;
        }
        times.drain(..times.len().saturating_sub(3));
        times.push(now);
        if let [pressed, first, second, third] = times[..]
            && first - pressed > GAP
            && second - first < GAP
            && third - second < GAP
        {
            self.delay = Some(first - pressed + JITTER);
        }
        // A second press that comes well before the delay is over is a tap, and may be held too.
        let pause = now - times[times.len() - 2];
        pause < GAP || pause > 0.8 * self.delay.unwrap_or(USUAL_DELAY) - JITTER
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends each key at its time, and shows `wanted` every tenth of a second.
    fn timeline(held: &mut HeldKeys, start: f64, sent: &[(f64, &str)], wanted: &str) -> String {
        let mut sent = sent.iter().peekable();
        let mut look = |time: f64| {
            while let Some((at, key)) = sent.next_if(|(at, _)| *at <= time) {
                held.note(&Input::Typed(key.to_string()), start + at);
                held.down(start + at);
            }
            if held.down(start + time).contains(&wanted) {
                '#'
            } else {
                '.'
            }
        };
        (0..16)
            .map(|tenth| look(f64::from(tenth) / 10.0 + 0.03))
            .collect()
    }

    fn holding(key: &str, delay: f64) -> Vec<(f64, &str)> {
        let repeats = (0..8).map(|count| delay + 0.03 * f64::from(count));
        [0.0]
            .into_iter()
            .chain(repeats)
            .map(|at| (at, key))
            .collect()
    }

    #[test]
    fn a_key_stays_down_through_the_delay_which_is_then_known() {
        let held = &mut HeldKeys::default();
        assert_eq!(
            timeline(held, 0.0, &holding("LEFT", 0.5), "LEFT"),
            "########........"
        );
        assert_eq!(
            timeline(held, 5.0, &holding("LEFT", 0.25), "LEFT"),
            "######.........."
        );
        assert_eq!(timeline(held, 9.0, &[(0.0, "A")], "a"), "###.............");
    }

    #[test]
    fn firing_does_not_stop_a_key_that_steers_but_the_opposite_key_does() {
        for (other, expected) in [(" ", "#############..."), ("RIGHT", "#######.........")] {
            let sent = [holding("LEFT", 0.5), vec![(0.72, other)]].concat();
            assert_eq!(
                timeline(&mut HeldKeys::default(), 0.0, &sent, "LEFT"),
                expected
            );
        }
    }

    #[test]
    fn a_tap_between_two_looks_is_seen_once() {
        let (mut held, key) = (HeldKeys::default(), String::from("x"));
        held.note(&Input::CanTellReleases, 0.0);
        held.note(
            &Input::Down {
                key: key.clone(),
                typed: key.clone(),
            },
            0.0,
        );
        held.note(&Input::Up(key), 0.01);
        assert_eq!(
            [0.03, 0.031, 0.06].map(|now| held.down(now) == ["x"]),
            [true, true, false]
        );
    }
}
