//! What differs between the BASICs. A dialect is a row of rules and a column of words.
//!
//! The other phases read a named property of [`Rules`], and never ask which dialect they serve.

pub mod builtin;
mod dialect;
pub mod errors;
pub mod machines;
pub mod rules;
pub mod spelling;
pub(crate) mod table;
pub mod types;

pub use dialect::Dialect;
pub use rules::Rules;
