//! Writes the statements out as source text. A language is an emitter here and a runtime.

mod common;
pub mod page;
pub mod python;
pub mod rust;
mod writer;
