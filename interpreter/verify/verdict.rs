//! All that was found about one port.

use play::recording::Recording;

use super::compare::Ignore;
use super::play::Reply;

pub struct Verdict {
    /// The port's file or command.
    pub name: String,
    /// Why it could not be run.
    pub error: Option<String>,
    pub plays_run: usize,
    pub plays_passed: usize,
    pub randomness: Option<Randomness>,
    /// Flow first, then numbers, then wording.
    pub findings: Vec<Finding>,
    /// With these ignored, it would pass.
    pub remedy: Option<Ignore>,
}

/// A reason that a port cannot follow the listing, whatever its logic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Randomness {
    /// It printed different things in two runs of one play.
    Varies,
    /// It printed the same with other random numbers.
    Unused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The port does something else.
    Flow,
    Numbers,
    /// The port says the same in another way.
    Wording,
}

impl Kind {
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
    pub kind: Kind,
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
    /// How many random numbers the listing and the port drew in this play, if not the same.
    pub draws: Option<(usize, usize)>,
    /// The first few findings have their plays, for the front end to save.
    pub recording: Option<Recording>,
    pub saved_as: Option<String>,
}

/// The rows of an output around a difference.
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
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            error: None,
            plays_run: 0,
            plays_passed: 0,
            randomness: None,
            findings: Vec::new(),
            remedy: None,
        }
    }

    pub fn agrees(&self) -> bool {
        self.error.is_none() && self.plays_passed == self.plays_run
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |f| f.kind == kind)
    }
}
