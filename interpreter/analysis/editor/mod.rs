//! What an editor asks about a listing. The page, the language server and HELP all ask here.

mod completion;
mod differences;
mod help;
mod highlight;
mod manual;
mod navigation;

pub use completion::{Completion, complete};
pub(crate) use help::point_to_own_words;
pub use help::{Reference, help_at};
pub use highlight::{Highlight, highlight};
pub use manual::{Entry, Topic, entries};
pub use navigation::{Mention, Section, Subject, mentions, outline};
