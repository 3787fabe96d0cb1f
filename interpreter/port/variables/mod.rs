//! Finds what each variable is: its separate uses, who needs it, and its type.

pub mod facts;
mod growth;
pub mod inline;
mod narrow;
pub mod replies;
pub mod split;
pub mod truth;
pub mod types;
