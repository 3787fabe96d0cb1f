//! From text to the statements as they are written. Nothing here knows what a name means.

pub(crate) mod actions;
mod advice;
pub mod ast;
mod clauses;
mod continuation;
mod declarations;
pub mod foreign;
pub mod keywords;
mod labels;
pub mod lexer;
pub mod listing;
pub mod literal;
pub mod names;
mod parse_errors;
mod parser;
mod prefixes;
mod render;
pub mod reserved;
mod titles;
pub mod token;
pub mod typos;
pub mod vocabulary;
mod wrapped;

pub use parser::{Tree, parse};
