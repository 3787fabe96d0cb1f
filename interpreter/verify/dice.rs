//! The random numbers that plays are given.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub type Dice = Xoshiro256PlusPlus;

/// How many different numbers a play may be given.
pub const FACES: u32 = 8192;

/// How a game's random numbers fall. Runs of luck reach what fair dice seldom do.
#[derive(Clone, Copy)]
pub enum Luck {
    Fair,
    Low,
    High,
    Extreme,
    /// Often the same as a recent one.
    Repeating,
}

pub fn pick<'a, T>(dice: &mut Dice, items: &'a [T]) -> Option<&'a T> {
    items.get(below(dice, items.len()))
}

pub fn one_of<T: Copy, const N: usize>(dice: &mut Dice, choices: [T; N]) -> T {
    choices[below(dice, N)]
}

/// A number from 0 up to `limit`, or 0 if that is 0. It is the same on 32- and 64-bit machines.
pub fn below(dice: &mut Dice, limit: usize) -> usize {
    dice.random_range(0..limit.max(1) as u32) as usize
}

/// An odd number of 16,384ths. Floats of either width hold it and its small multiples exactly, and
/// none of those is a whole number, so `INT(RND(1)*20)` is the same in every language.
pub fn number_of(face: u32) -> f64 {
    f64::from(2 * face + 1) / f64::from(2 * FACES)
}

pub fn draw(luck: Luck, earlier: &[f64], dice: &mut Dice) -> f64 {
    let fair = dice.random_range(0..FACES);
    let low = fair >> dice.random_range(0..6);
    number_of(match luck {
        Luck::Low => low,
        Luck::Extreme if dice.random() => low,
        Luck::High | Luck::Extreme => FACES - 1 - low,
        Luck::Repeating if dice.random_bool(0.6) && !earlier.is_empty() => {
            return earlier[earlier.len().saturating_sub(1 + below(dice, 4))];
        }
        Luck::Fair | Luck::Repeating => fair,
    })
}

/// The numbers that follow those of a play, if a program draws more. They are always the same.
pub fn spare_numbers() -> impl Iterator<Item = f64> {
    let mut dice = Dice::seed_from_u64(0);
    std::iter::repeat_with(move || draw(Luck::Fair, &[], &mut dice))
}
