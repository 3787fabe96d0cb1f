//! A place where the listing goes wrong by itself.

use language::diagnostic::{Diagnostic, printable};
use language::resolve::Program;

use super::play::Reply;

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub line: u32,
    pub message: String,
    /// Replies that lead there.
    pub replies: Vec<Reply>,
}

impl Failure {
    pub fn new(program: &Program, error: &Diagnostic, replies: Vec<Reply>) -> Self {
        let listing = &program.listing;
        let line = listing.line_at(error.span);
        Self {
            line: line.map_or(0, |line| listing.label(line)),
            message: printable(&error.message),
            replies,
        }
    }
}
