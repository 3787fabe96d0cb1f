//! Evidence that a port behaves as its listing does. Running the port is left to `cli`.
//!
//! 1. `search` makes each `play`, with the help of the listing's `clues`.
//! 2. The listing gives a `transcript` of it, and the two make a `case`.
//! 3. A port passes a case or fails it by `compare`.
//! 4. For one that fails, `align` finds the place again after each of the `differences`, and
//!    `blame` says of what kind it is. `findings` gathers them, and has `shrink` shorten the plays.
//! 5. `exam` does all that for one port, and `report` puts its `verdict` in words.

mod align;
mod blame;
pub mod case;
mod clues;
pub mod compare;
pub mod coverage;
mod dice;
mod differences;
pub mod exam;
pub mod failure;
mod findings;
mod habits;
mod outside;
pub mod play;
mod printers;
mod randomness;
pub mod report;
mod retyped;
mod screens;
pub mod search;
mod shrink;
#[cfg(test)]
mod tests;
mod transcript;
pub mod verdict;
mod view;
