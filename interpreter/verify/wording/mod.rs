//! Follows a port that says things in its own words.
//!
//! The listing's output is cut into `messages`. A `glossary` then gives the port's words for each,
//! which it picks from the `candidates`, so that the same glossary turns every play of the listing
//! into the port's. Where none does, the port differs in its flow or its numbers. So it does if the
//! glossary has one of the `faults` that are more than a rewording.
//!
//! ```text
//! listing   GUESS?  TOO LOW  GUESS?  RIGHT IN 2
//! port      Try:    Higher!  Try:    2 tries. Bye!
//! glossary  GUESS -> Try    TOO LOW -> Higher    RIGHT IN # -> # tries Bye
//! ```

mod candidates;
mod faults;
pub mod glossary;
mod literals;
pub mod messages;
pub mod pair;

pub use faults::{LEFT_OUT, MISPLACED, WRONG_NUMBER};
