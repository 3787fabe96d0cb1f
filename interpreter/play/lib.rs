//! All that a front end needs around the VM, with no I/O.
//!
//! A front end that cannot block steps a [`run::Run`] itself. One that can gives [`drive`] a
//! [`World`]: a terminal, a pipe or a script.

mod driver;
pub mod files;
pub mod games;
pub mod keys;
pub mod messages;
pub mod pipe;
pub mod prompt;
pub mod recording;
pub mod run;
pub mod script;
pub mod watch;
mod world;

pub use driver::{Log, drive};
pub use messages::epilogue;
pub use world::{Halt, Steps, World};
