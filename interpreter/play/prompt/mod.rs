//! The READY prompt: reads lines, and stores, obeys or runs each. A [`Host`] does its I/O.

mod arguments;
mod checking;
mod commands;
mod debugging;
mod editing;
mod filing;
mod host;
mod places;
mod state;
mod workspace;

pub use host::{Host, Typed};
pub use state::Prompt;
