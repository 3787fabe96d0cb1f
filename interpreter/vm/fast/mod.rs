//! A quicker way to run the common cases of the common instructions.
//!
//! The bytecode is translated into primitives for a machine with an accumulator, so that the parts
//! of an expression never go through memory. Frequent runs of primitives are superinstructions,
//! which take one dispatch. Each ends by calling the next, and the optimiser makes that a jump.
//!
//! A primitive that meets anything unusual changes nothing and gives up, and `execute` takes over
//! from the start of its expression. So errors are written once, and the machine works without
//! this folder.

mod control;
mod numbers;
mod references;
mod run;
mod strings;
mod superinstructions;
#[cfg(test)]
mod tests;
mod translate;

pub use run::{Fast, Run, Variables};
pub use translate::translate;
