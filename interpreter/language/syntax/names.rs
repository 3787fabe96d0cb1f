//! The names in a program as they are spelt, each stored once.

use foldhash::HashMap;

use crate::limits;

/// Counts from 0 in order of first appearance. What a name means is for the resolver to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub u16);

#[derive(Debug, Default)]
pub struct Names {
    /// In upper case and without spaces, with any `FN` before and suffix after.
    pub spellings: Vec<String>,
    known: HashMap<String, Name>,
}

impl Names {
    /// Returns `None` when there are too many names.
    pub fn intern(&mut self, spelling: &str) -> Option<Name> {
        if let Some(&name) = self.known.get(spelling) {
            return Some(name);
        }
        if self.spellings.len() == limits::NAMES {
            return None;
        }
        let name = Name(self.spellings.len() as u16);
        self.spellings.push(spelling.into());
        self.known.insert(spelling.into(), name);
        Some(name)
    }

    pub fn find(&self, spelling: &str) -> Option<Name> {
        self.known.get(spelling).copied()
    }

    pub fn spelling(&self, name: Name) -> &str {
        &self.spellings[usize::from(name.0)]
    }
}
