//! Says what `verify` found, for a person or for a program.

pub mod json;
pub mod junit;
pub mod results;
mod table;
pub mod text;
