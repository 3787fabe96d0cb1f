//! The register machine. It runs for a budget, and returns an [`event::Event`].
//!
//! `execute` gives every instruction its meaning. An instruction that needs something from outside
//! pauses with a request, and is run again with the answer. So it must change nothing before it asks.
//!
//! A first reading can skip two folders. `fast` only does sooner what `execute` would do, and
//! `library` holds the details of printing, replies, files, the screen and MAT.

mod arithmetic;
mod array;
mod arrays;
mod builtins;
mod calls;
pub mod compile;
mod control;
pub mod event;
mod execute;
mod fast;
mod frame;
mod inspect;
pub mod library;
mod machine;
mod memory;
mod real;
mod references;
mod state;
mod step;
mod strings;
mod traps;

pub use array::Dimension;
pub use inspect::Variable;
pub use library::devices::{Comparison, Settings};
pub use library::{encoding, random, screen};
pub use machine::{Machine, new};
pub use step::Value;
