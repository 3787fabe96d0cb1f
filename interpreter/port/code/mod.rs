//! The translated program, in a form that belongs to no target language.

mod body;
mod program;
mod statement;

pub use body::*;
pub use program::*;
pub use statement::*;
