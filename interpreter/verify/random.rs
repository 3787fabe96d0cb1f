//! The random numbers that plays are given.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub type Generator = Xoshiro256PlusPlus;

/// How many different numbers a play may be given.
pub const LEVELS: u32 = 8192;

/// How a game's random numbers fall. Runs of high or low ones reach what fair numbers seldom do.
#[derive(Clone, Copy)]
pub enum Bias {
    Fair,
    Low,
    High,
    Extreme,
    /// Often the same as a recent one.
    Repeating,
}

pub fn pick<'a, T>(rng: &mut Generator, items: &'a [T]) -> Option<&'a T> {
    items.get(below(rng, items.len()))
}

pub fn one_of<T: Copy, const N: usize>(rng: &mut Generator, choices: [T; N]) -> T {
    choices[below(rng, N)]
}

/// A number from 0 up to `limit`, or 0 if that is 0. It is the same on 32- and 64-bit machines.
pub fn below(rng: &mut Generator, limit: usize) -> usize {
    rng.random_range(0..limit.max(1) as u32) as usize
}

/// An odd number of 16,384ths. Floats of either width hold it and its small multiples exactly, and
/// none of those is a whole number, so `INT(RND(1)*20)` is the same in every language.
pub fn number_of(level: u32) -> f64 {
    f64::from(2 * level + 1) / f64::from(2 * LEVELS)
}

pub fn draw(bias: Bias, earlier: &[f64], rng: &mut Generator) -> f64 {
    let fair = rng.random_range(0..LEVELS);
    let low = fair >> rng.random_range(0..6);
    number_of(match bias {
        Bias::Low => low,
        Bias::Extreme if rng.random() => low,
        Bias::High | Bias::Extreme => LEVELS - 1 - low,
        Bias::Repeating if rng.random_bool(0.6) && !earlier.is_empty() => {
            return earlier[earlier.len().saturating_sub(1 + below(rng, 4))];
        }
        Bias::Fair | Bias::Repeating => fair,
    })
}

/// The numbers that follow those of a play, if a program draws more. They are always the same.
pub fn spare_numbers() -> impl Iterator<Item = f64> {
    let mut rng = Generator::seed_from_u64(0);
    std::iter::repeat_with(move || draw(Bias::Fair, &[], &mut rng))
}
