//! Evidence that a port behaves as its listing does. Running the port is left to `cli`.
//!
//! 1. `search` makes each `play`.
//! 2. The listing gives a `transcript` of it, and the two make a `case` of the test `suite`.
//! 3. A port passes a case if `compare` finds its output the same.
//! 4. If it fails any, `wording` learns the port's words for each message, and with those
//!    `differences` follows each run. `findings` gathers them, and has `shrink` shorten the plays.
//! 5. `grading` does all that for one port, and `report` puts its `verdict` in words.

pub mod case;
mod clues;
pub mod compare;
mod coverage;
mod differences;
mod files;
mod findings;
mod grading;
pub mod play;
mod random;
mod randomness;
pub mod report;
mod screens;
mod search;
mod session;
mod shrink;
pub mod suite;
#[cfg(test)]
mod tests;
mod tokens;
mod trace;
mod transcript;
pub mod verdict;
mod wording;
