//! All that a listing and its port are both given.

use std::fmt;

use language::diagnostic::{Diagnostic, excerpt, printable};
use language::resolve::Program;
use play::keys::NAMED;
use play::recording::{Entry, Recording};
use vm::event::Answer;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Play {
    /// The program's name, and then its arguments.
    pub arguments: Vec<String>,
    pub keep_case: bool,
    pub replies: Vec<Reply>,
    pub numbers: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Line(String),
    /// As INKEY$ names it.
    Key(String),
}

/// Replies as they go to stdin.
pub fn stdin_of<'a>(replies: impl IntoIterator<Item = &'a Reply>) -> String {
    let mut input = String::new();
    for reply in replies {
        match reply {
            Reply::Line(line) => input.extend([line, "\n"]),
            // A carriage return would take an empty line after it for its own line feed.
            Reply::Key(key) if key == "\r" => input.push('\n'),
            Reply::Key(key) => match NAMED.iter().find(|(name, _)| name == key) {
                Some((_, sequences)) => input.extend(["\x1b", sequences[0]]),
                None => input += key,
            },
        }
    }
    input
}

impl From<Recording> for Play {
    fn from(recording: Recording) -> Self {
        let reply = |entry: &Entry| match entry {
            Entry::Answer(Answer::Line(line)) => Some(Reply::Line(line.clone())),
            Entry::Answer(Answer::Key(key)) if !key.is_empty() => Some(Reply::Key(key.clone())),
            _ => None,
        };
        Self {
            replies: recording.entries.iter().filter_map(reply).collect(),
            numbers: recording.numbers(),
            arguments: recording.arguments,
            keep_case: recording.keep_case,
        }
    }
}

impl Reply {
    pub fn text(&self) -> &str {
        let (Self::Line(text) | Self::Key(text)) = self;
        text
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\"{}\"", printable(&excerpt(self.text())))
    }
}

/// A place where the listing goes wrong by itself, and replies that lead there.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub line: u32,
    pub message: String,
    pub replies: Vec<Reply>,
}

impl Failure {
    pub fn new(program: &Program, error: &Diagnostic, replies: Vec<Reply>) -> Self {
        let line = program.listing.line_at(error.span);
        Self {
            line: line.map_or(0, |line| program.listing.label(line)),
            message: printable(&error.message),
            replies,
        }
    }
}
