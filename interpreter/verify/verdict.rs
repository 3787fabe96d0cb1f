//! All that was found about one port.

use std::sync::Arc;

use play::recording::Recording;

use crate::compare::Ignore;
use crate::play::{Play, Reply};

#[derive(Default)]
pub struct Verdict {
    /// The port's file or command.
    pub name: String,
    /// Why it could not be run.
    pub error: Option<String>,
    pub plays_run: usize,
    pub plays_passed: usize,
    pub randomness: Option<Randomness>,
    /// With this line's random numbers mirrored, it would pass.
    pub mirrored: Option<u32>,
    /// Causes first, then their effects, then wording.
    pub findings: Vec<Finding>,
    /// With these ignored, it would pass.
    pub remedy: Option<Ignore>,
    /// Out of 100, which only a port that agrees gets.
    pub score: usize,
    /// Where wording is ignored, what was taken for what: a line, its words and the port's.
    pub rewordings: Vec<(u32, String, String)>,
    pub mark: Option<Mark>,
}

/// A sign that a port is not its author's work.
#[derive(Clone, Copy)]
pub enum Mark {
    Copy,
    Draft,
}

/// A reason that a port cannot follow the listing, whatever its logic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Randomness {
    /// It printed different things in two runs of one play.
    Varies,
    /// It printed the same with other random numbers.
    Unused,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    /// The port does something else.
    #[default]
    Flow,
    Numbers,
    /// The port says the same in another way.
    Wording,
}

impl Category {
    pub const ALL: [Self; 3] = [Self::Flow, Self::Numbers, Self::Wording];

    pub fn name(self) -> &'static str {
        ["flow", "numbers", "wording"][self as usize]
    }
}

/// One distinct difference, in the shortest play that was found to show it.
#[derive(Clone, Default)]
pub struct Finding {
    pub category: Category,
    /// The BASIC line that printed the listing's side, and its text.
    pub line: u32,
    pub source: String,
    /// A sentence that says what is different.
    pub summary: String,
    pub listing: Excerpt,
    pub port: Excerpt,
    pub replies: Vec<Reply>,
    /// In how many plays it showed.
    pub plays: usize,
    /// If it showed only after a difference of flow or numbers, the line of that one.
    pub follows: Option<u32>,
    /// The port's stderr, if it ended here.
    pub errors: String,
    /// If their totals differ, how many random numbers the listing and the port drew at each place.
    pub draws: Option<[Vec<(String, usize)>; 2]>,
    /// The line at which 64-bit floats would make the listing differ in the same way.
    pub rounding_line: Option<u32>,
    /// The first few findings have their plays, for the front end to save.
    pub recording: Option<Recording>,
    pub saved_as: Option<String>,
    /// The play that it was seen in, the place in its transcript, and the statement there.
    pub(crate) play: Arc<Play>,
    pub(crate) offset: usize,
    pub(crate) statement: usize,
    /// The port printed nothing more.
    pub(crate) is_last: bool,
    /// That may be only because it had no replies left.
    pub(crate) is_unclear: bool,
}

/// The rows of an output around a difference.
#[derive(Clone, Default)]
pub struct Excerpt {
    pub before: Vec<String>,
    pub row: String,
    /// In characters.
    pub column: usize,
    pub after: Vec<String>,
    pub is_at_end: bool,
}

impl Excerpt {
    pub const ROWS_BEFORE: usize = 4;
    pub const ROWS_AFTER: usize = 2;

    pub fn new(text: &str, offset: usize) -> Self {
        /// Of a very long row, this much is kept on each side of the difference.
        const MOST: usize = 200;
        let clip = |row: &str| row.chars().take(MOST).collect::<String>();
        let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let before = text[..start].split_terminator('\n').rev();
        let mut before: Vec<_> = before.take(Self::ROWS_BEFORE).map(clip).collect();
        before.reverse();
        let left = &text[start..offset];
        let hidden = left.chars().count().saturating_sub(MOST);
        let left: String = left.chars().skip(hidden).collect();
        let mut after = text[offset..].split_terminator('\n').map(clip);
        Self {
            before,
            column: left.chars().count(),
            row: left + &after.next().unwrap_or_default(),
            after: after.take(Self::ROWS_AFTER).collect(),
            is_at_end: offset == text.len(),
        }
    }
}

impl Verdict {
    pub fn agrees(&self) -> bool {
        self.error.is_none() && self.plays_passed == self.plays_run
    }

    pub fn count(&self, category: Category) -> usize {
        let all = self.findings.iter();
        all.filter(|found| found.category == category).count()
    }
}

impl Finding {
    pub(crate) fn key(&self) -> (Category, u32) {
        (self.category, self.line)
    }

    /// Whether it is of flow or of numbers.
    pub(crate) fn is_logic(&self) -> bool {
        self.category != Category::Wording
    }
}
