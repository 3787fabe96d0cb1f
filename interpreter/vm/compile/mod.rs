//! From the program to register bytecode.

pub mod code;
mod compiler;
mod condition;
pub mod disassemble;
mod expression;
mod registers;
mod statement;

pub use compiler::{Options, compile};
