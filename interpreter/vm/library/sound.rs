//! SOUND and PLAY. The VM only says what is to be heard, and a front end that can takes it.
//!
//! In `extended` each statement is a voice of its own, and never holds up the program. The PC has
//! one speaker, so there sounds queue, and the program waits for them unless PLAY has said `MB`.

use std::iter::Peekable;

use language::diagnostic::{Cause, excerpt};

use crate::compile::code::Operand;
use crate::event::{Effect, Event};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, fault, tell};

/// The PC's clock ticks this often in a second.
const TICKS: f64 = 1_193_182.0 / 65_536.0;

#[derive(Debug, PartialEq)]
pub struct Sound {
    /// Hertz, with 0 for a rest, and seconds.
    pub notes: Vec<(f64, f64)>,
    /// It follows the earlier sounds. With no notes, it stops them.
    pub is_queued: bool,
}

/// What lasts from one PLAY to the next.
#[derive(Clone, Copy)]
pub struct Player {
    octave: u32,
    /// 4 is a quarter note.
    length: u32,
    /// Quarter notes in a minute.
    tempo: u32,
    /// The part of each note that is heard.
    sustain: f64,
    is_in_background: bool,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            octave: 4,
            length: 4,
            tempo: 120,
            sustain: 0.875,
            is_in_background: false,
        }
    }
}

/// The digits that come next, if any do.
fn number(rest: &mut Peekable<impl Iterator<Item = char>>) -> Option<u32> {
    let digits = std::iter::from_fn(|| rest.next_if(char::is_ascii_digit)?.to_digit(10));
    digits.reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
}

fn ranged(number: Option<u32>, letter: char, lowest: u32, highest: u32) -> Result<u32, String> {
    let number = number.filter(|number| (lowest..=highest).contains(number));
    number.ok_or_else(|| format!("{letter} needs a number from {lowest} to {highest}"))
}

impl Player {
    /// Reads QBasic's notation: `T180 O3 L8 C E G > C4.`
    fn read(&mut self, text: &str) -> Result<Vec<(f64, f64)>, String> {
        let rest = text.chars().filter(|c| !c.is_whitespace());
        let (rest, mut notes) = (
            &mut rest.map(|c| c.to_ascii_uppercase()).peekable(),
            Vec::new(),
        );
        while let Some(letter) = rest.next() {
            match letter {
                'A'..='G' => {
                    let key = 12 * self.octave
                        + semitone(letter, rest.next_if(|&c| "#+-".contains(c)))?
                        + 1;
                    let given = number(rest).filter(|&length| length > 0);
                    let length = ranged(given.or(Some(self.length)), letter, 1, 64)?;
                    self.add(key, length, rest, &mut notes);
                }
                'N' => self.add(
                    ranged(number(rest), letter, 0, 84)?,
                    self.length,
                    rest,
                    &mut notes,
                ),
                'P' => match ranged(number(rest), letter, 0, 64)? {
                    0 => {}
                    length => self.add(0, length, rest, &mut notes),
                },
                'O' => self.octave = ranged(number(rest), letter, 0, 6)?,
                '>' => self.octave = (self.octave + 1).min(6),
                '<' => self.octave = self.octave.saturating_sub(1),
                'L' => self.length = ranged(number(rest), letter, 1, 64)?,
                'T' => self.tempo = ranged(number(rest), letter, 32, 255)?,
                'M' => match rest.next() {
                    Some('N') => self.sustain = 0.875,
                    Some('L') => self.sustain = 1.0,
                    Some('S') => self.sustain = 0.75,
                    Some(mode @ ('F' | 'B')) => self.is_in_background = mode == 'B',
                    _ => return Err("M needs N, L, S, F or B after it".into()),
                },
                ';' => {}
                _ => {
                    return Err(format!(
                        "{letter:?} is not a note from A to G, nor O, L, T, P, N, M, < or >"
                    ));
                }
            }
        }
        Ok(notes)
    }

    /// Keys count semitones from 1, and 0 is a rest.
    fn add(
        &self,
        key: u32,
        length: u32,
        rest: &mut Peekable<impl Iterator<Item = char>>,
        notes: &mut Vec<(f64, f64)>,
    ) {
        const A_440: f64 = 34.0;
        let mut seconds = 240.0 / f64::from(self.tempo * length);
        let mut dot = seconds;
        while rest.next_if_eq(&'.').is_some() {
            dot /= 2.0;
            seconds += dot;
        }
        let heard = if key == 0 {
            0.0
        } else {
            seconds * self.sustain
        };
        let hertz = 440.0 * libm::exp2((f64::from(key) - A_440) / 12.0);
        let parts = [(hertz, heard), (0.0, seconds - heard)];
        notes.extend(parts.into_iter().filter(|&(_, seconds)| seconds > 0.0));
    }
}

/// Only a black key has a sharp or a flat for its name.
fn semitone(letter: char, accidental: Option<char>) -> Result<u32, String> {
    const SCALE: &str = "C.D.EF.G.A.B";
    let white = SCALE.find(letter).unwrap_or_default();
    let Some(accidental) = accidental else {
        return Ok(white as u32);
    };
    let key = if accidental == '-' {
        white.wrapping_sub(1)
    } else {
        white + 1
    };
    match SCALE.as_bytes().get(key) {
        Some(b'.') => Ok(key as u32),
        _ => Err(format!("there is no note {letter}{accidental}")),
    }
}

impl<N: Real> Vm<N> {
    fn emit(&mut self, notes: Vec<(f64, f64)>, is_queued: bool) -> Step {
        let seconds: f64 = notes.iter().map(|(_, seconds)| seconds).sum();
        self.devices.sound = Some(Sound { notes, is_queued });
        // So that the front end takes it before the next.
        self.fuel = self.fuel.min(0);
        if is_queued && seconds > 0.0 && !self.devices.library.player.is_in_background {
            return tell(Event::Effect(Effect::Sleep(seconds)));
        }
        Ok(())
    }

    pub fn sound(&mut self, hertz: f64, seconds: f64) -> Step {
        if !(0.0..=20_000.0).contains(&hertz) {
            return self.bad_argument("SOUND needs a pitch from 0 to 20000 hertz", hertz);
        }
        if !(0.0..=60.0).contains(&seconds) {
            return self.bad_argument("SOUND needs a time from 0 to 60 seconds", seconds);
        }
        self.emit(vec![(hertz, seconds)], false)
    }

    pub fn pc_sound(&mut self, hertz: f64, ticks: f64) -> Step {
        let hertz = self.whole(hertz);
        if hertz != 0.0 && !(37.0..=32_767.0).contains(&hertz) {
            return self.bad_argument("SOUND needs a pitch from 37 to 32767 hertz", hertz);
        }
        if !(0.0..=65_535.0).contains(&ticks) {
            return self.bad_argument("SOUND needs a time from 0 to 65535 ticks", ticks);
        }
        self.emit(
            Vec::from_iter((ticks > 0.0).then_some((hertz, ticks / TICKS))),
            true,
        )
    }

    pub fn play(&mut self, tune: Operand, is_queued: bool) -> Step {
        let mut tune = self.string(tune);
        if is_queued {
            // The PC's `XA$;` and `L=N;` name variables, which cannot be found once a program runs.
            if tune.contains(['$', '=']) {
                return Ok(());
            }
            tune.retain(|c| !matches!(c, 'X' | 'x'));
        }
        match self.devices.library.player.read(&tune) {
            Ok(notes) if notes.is_empty() => Ok(()),
            Ok(notes) => self.emit(notes, is_queued),
            Err(why) => fault(
                Cause::Argument,
                format!("cannot play \"{}\": {why}", excerpt(&tune)),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_have_their_pitches_and_lengths() {
        let mut player = Player::default();
        let mut read = |tune: &str| {
            let notes = player.read(tune).unwrap().into_iter();
            notes
                .map(|(hertz, seconds)| (hertz.round(), seconds))
                .collect::<Vec<_>>()
        };
        assert_eq!(read("o2 a"), [(440.0, 0.4375), (0.0, 0.0625)]);
        assert_eq!(
            read("ML T60 L8 > c# d-2. P4"),
            [(554.0, 0.5), (554.0, 3.0), (0.0, 1.0)]
        );
        assert_eq!(
            read("N34;N0 O0 << A0"),
            [(440.0, 0.5), (0.0, 0.5), (110.0, 0.5)]
        );
    }

    /// QBasic 1.1 refuses each of these.
    #[test]
    fn wrong_notes_are_refused() {
        for tune in "H MX E# B# C- F- O7 L0 L65 T31 N85 C65 P L O".split(' ') {
            assert!(Player::default().read(tune).is_err(), "{tune}");
        }
    }
}
