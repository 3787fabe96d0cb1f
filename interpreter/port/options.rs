//! What the user asks of the translator, and what it gives back.

use language::diagnostic::Diagnostic;

use super::code::Program;
use super::emit::{self, page::Page, page::Row};
use super::job::{Backend, Job};
use super::names::file::Names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    Rust,
}

type Emitter = fn(Job, &Program) -> Result<Page, Vec<Diagnostic>>;

impl Language {
    pub(super) fn parts(self) -> (&'static Backend, Emitter) {
        match self {
            Self::Python => (&emit::python::BACKEND, emit::python::write),
            Self::Rust => (&emit::rust::BACKEND, emit::rust::write),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub language: Language,
    /// Gives up byte-for-byte output and BASIC's run-time errors, for the language's own ways.
    pub idiomatic: bool,
    /// Puts each BASIC line beside the code that it became.
    pub annotate: bool,
    pub names: Names,
    /// The name of the folder in which the interpreter keeps the listing's files.
    pub data_folder: String,
}

impl Options {
    pub fn new(language: Language) -> Self {
        Self {
            language,
            idiomatic: false,
            annotate: false,
            names: Names::default(),
            data_folder: String::new(),
        }
    }
}

pub struct Port {
    /// Each line, with the index of the statement that it came from.
    pub lines: Vec<Row>,
    /// The text of a names file with the names that were chosen, and the evidence for each.
    pub names: String,
    /// A warning for each row of the user's names that could not be followed.
    pub unused_names: Vec<String>,
    /// The listing's errors, which the port has too, and where a draft will not do as the listing does.
    pub findings: Vec<Diagnostic>,
}

impl Port {
    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [&line.0, "\n"]).collect()
    }
}

#[derive(Debug)]
pub enum Refusal {
    /// All that keeps the listing from being translated.
    Listing(Vec<Diagnostic>),
    /// What is wrong with the user's names.
    Names(String),
    /// What is wrong with the options.
    Options(String),
}
