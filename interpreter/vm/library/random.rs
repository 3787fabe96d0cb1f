//! RND. The numbers that a seed gives are a promise to users, and must never change.

use language::diagnostic::{Cause, counted};
use language::dialects::Rules;
use language::resolve::program::Type;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::step::{Step, fault};

#[derive(Clone, Copy, Debug)]
pub enum Seed {
    /// From `--seed`.
    Given(u64),
    /// From the system, for a run that is to differ from all others.
    Fresh(u64),
}

pub struct Random {
    generator: Xoshiro256PlusPlus,
    /// The seed for RANDOMIZE, in a dialect whose runs are all alike until then.
    held_back: Option<u64>,
    scripted: Option<Vec<f64>>,
    taken: usize,
    seed: u64,
    noise_given: u64,
    /// Since the last reseeding.
    has_given_noise: bool,
    last: f64,
    /// When it is `Some`, each new number is added to it.
    pub log: Option<Vec<f64>>,
}

impl Random {
    pub fn new(seed: Seed, scripted: Option<Vec<f64>>, rules: &Rules) -> Self {
        let (first, held_back) = match seed {
            Seed::Fresh(seed) if rules.running.rnd_needs_randomize => (0, Some(seed)),
            Seed::Fresh(seed) | Seed::Given(seed) => (seed, None),
        };
        let generator = Xoshiro256PlusPlus::seed_from_u64(first);
        // What RND(0) gives on an Altair before any number is drawn.
        const AT_POWER_ON: f64 = 0.811_635;
        Self {
            generator,
            held_back,
            scripted,
            taken: 0,
            seed: first,
            noise_given: 0,
            has_given_noise: false,
            last: AT_POWER_ON,
            log: None,
        }
    }

    /// How many numbers have been drawn.
    pub fn taken(&self) -> usize {
        self.taken
    }

    /// Adds to the scripted numbers. A machine that has run out of numbers can then go on.
    pub fn supply(&mut self, numbers: &[f64]) {
        self.scripted.get_or_insert_default().extend(numbers);
    }

    /// A byte that a machine got from the timing of keys, as a seed. Every run has new numbers
    /// already, so the seed that is made of it is ignored. A recording holds no seed, so there the
    /// byte follows from the numbers drawn.
    pub fn noise(&mut self) -> u8 {
        let is_recorded = self.scripted.is_some() || self.log.is_some();
        let base = if is_recorded {
            self.last.to_bits()
        } else {
            self.seed
        };
        (self.noise_given, self.has_given_noise) = (self.noise_given + 1, true);
        Xoshiro256PlusPlus::seed_from_u64(base ^ self.noise_given << 32).next_u64() as u8
    }

    pub fn randomize(&mut self, seed: Option<f64>) {
        if std::mem::take(&mut self.has_given_noise) {
            return;
        }
        if let Some(seed) = seed.map(f64::to_bits).or(self.held_back.take()) {
            self.generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        }
    }

    pub fn rnd(&mut self, argument: Option<f64>, rules: &Rules) -> Step<f64> {
        let sides = argument
            .map(f64::floor)
            .filter(|&sides| sides >= 1.0 && rules.running.rnd_rolls_dice);
        let argument = argument.unwrap_or(1.0);
        if argument == 0.0 && rules.running.rnd_zero_repeats {
            return Ok(self.last);
        }
        if argument < 0.0 && rules.running.rnd_negative_reseeds {
            self.randomize(Some(argument));
        }
        // As many bits as the dialect's floats hold, so that rounding never gives 1.
        let bits = if rules.resolving.real == Type::Double {
            f64::MANTISSA_DIGITS
        } else {
            f32::MANTISSA_DIGITS
        };
        let unit = 1.0 / (1u64 << bits) as f64;
        self.last = match &self.scripted {
            None => (self.generator.next_u64() >> (64 - bits)) as f64 * unit,
            Some(scripted) if self.taken < scripted.len() => scripted[self.taken].min(1.0 - unit),
            Some(scripted) => {
                let count = counted(scripted.len(), "random number");
                return fault(
                    Cause::OutOfNumbers,
                    format!("RND has used all of the {count} that it was given"),
                );
            }
        };
        self.taken += 1;
        if let Some(log) = &mut self.log {
            log.push(self.last);
        }
        Ok(sides.map_or(self.last, |sides| (self.last * sides).floor() + 1.0))
    }
}
