//! All that was found about one port.

use play::recording::Recording;

use super::compare::Ignore;
use super::play::Reply;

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
    /// Where wording is ignored, what was taken for what.
    pub rewordings: Vec<Rewording>,
    pub mark: Option<Mark>,
}

pub struct Rewording {
    pub line: u32,
    pub listing: String,
    pub port: String,
}

/// A sign that a port is not its author's work.
#[derive(Clone, Copy)]
pub enum Mark {
    Copy,
    Draft,
}

/// How many random numbers were drawn at each place, in the order of their first draws.
pub struct Draws(pub Vec<(String, usize)>);

impl Draws {
    pub fn new(places: impl Iterator<Item = String>) -> Self {
        let mut counts: Vec<(String, usize)> = Vec::new();
        for place in places {
            match counts.iter_mut().find(|known| known.0 == place) {
                Some(known) => known.1 += 1,
                None => counts.push((place, 1)),
            }
        }
        Self(counts)
    }
}

/// A reason that a port cannot follow the listing, whatever its logic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Randomness {
    /// It printed different things in two runs of one play.
    Varies,
    /// It printed the same with other random numbers.
    Unused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    /// The port does something else.
    Flow,
    Numbers,
    /// The port says the same in another way.
    Wording,
}

impl Category {
    pub const ALL: [Self; 3] = [Self::Flow, Self::Numbers, Self::Wording];

    pub fn name(self) -> &'static str {
        match self {
            Self::Flow => "flow",
            Self::Numbers => "numbers",
            Self::Wording => "wording",
        }
    }
}

/// One distinct difference, in the shortest play that was found to show it.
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
    /// The listing's draws in this play and the port's, if their totals differ.
    pub draws: Option<[Draws; 2]>,
    /// The line at which 64-bit floats would make the listing differ in the same way.
    pub rounding_line: Option<u32>,
    /// The first few findings have their plays, for the front end to save.
    pub recording: Option<Recording>,
    pub saved_as: Option<String>,
}

/// The rows of an output around a difference.
#[derive(Clone)]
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
    pub fn from_error(error: String) -> Self {
        Self {
            error: Some(error),
            ..Self::default()
        }
    }

    pub fn agrees(&self) -> bool {
        self.error.is_none() && self.plays_passed == self.plays_run
    }

    pub fn count(&self, category: Category) -> usize {
        self.findings
            .iter()
            .filter(|found| found.category == category)
            .count()
    }
}
