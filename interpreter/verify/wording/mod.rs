//! Follows a port that says things in its own words.
//!
//! The listing's output is cut into `messages`. The `solver` then looks for a `template` in the port's
//! words for each, such that the same `glossary` turns every play of the listing into the port's.
//! Where none does, the port differs in its flow. So it does if the glossary has one of the `faults`
//! that are more than a rewording.
//!
//! ```text
//! listing   GUESS?  TOO LOW  GUESS?  RIGHT IN 2
//! port      Try:    Higher!  Try:    2 tries. Bye!
//! glossary  GUESS -> Try    TOO LOW -> Higher    RIGHT IN # -> # tries Bye
//! ```

mod candidates;
mod faults;
mod glossary;
mod literals;
mod messages;
mod rows;
mod solver;
mod spelling;
mod template;

pub use faults::{Fault, LEFT_OUT, MISPLACED, WRONG_NUMBER};
pub use glossary::Glossary;
pub use literals::Literals;
pub use messages::Catalogue;
pub use rows::changed_rows;
pub use template::{Match, Pair};
