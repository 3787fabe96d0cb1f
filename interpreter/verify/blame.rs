//! Tells a port that says the same in other words from one that says something else.

use std::ops::Range;

use super::align::{Hunk, NUMBER, Words};
use super::habits::{Habits, LONGEST_PHRASE};
use super::verdict::Kind;

/// The two outputs of one play, and what the two programs say in all plays.
pub struct Evidence<'a> {
    pub listing: &'a Words<'a>,
    pub port: &'a Words<'a>,
    pub habits: &'a Habits,
}

impl Evidence<'_> {
    /// The kind of a changed hunk, and a sentence about it. `is_opening` if it is all before the
    /// first question, where a port often has a title or instructions of its own.
    pub fn judge(&self, hunk: &Hunk, is_opening: bool) -> (Kind, &'static str) {
        let row = self.listing.row_of(hunk.listing.start);
        let into_row = hunk.listing.start - row.start;
        let flow = |summary| (Kind::Flow, summary);

        if hunk.listing.is_empty() && into_row == 0 {
            let mut rows = self.port.rows_in(hunk.port.clone()).into_iter();
            let is_known = |row| self.habits.listing_says.has_row(&self.port.keys[row]);
            if !is_opening && rows.any(is_known) {
                return flow("The port first prints what the listing prints at other times.");
            }
            return (Kind::Wording, "The port prints more before this.");
        }
        let covers_row = |part: &Range<usize>| self.listing.row_of(part.start) == *part;
        if hunk.port.is_empty()
            && self
                .listing
                .rows_in(hunk.listing.clone())
                .iter()
                .any(covers_row)
        {
            let kind = if is_opening {
                Kind::Wording
            } else {
                Kind::Flow
            };
            return (kind, "The port leaves this out.");
        }

        // Each side's words from a little before the change, within their rows.
        let around = |words: &Words, change: &Range<usize>, row: Range<usize>| {
            let start = change
                .start
                .saturating_sub(into_row.min(LONGEST_PHRASE / 2));
            words.keys[start.max(row.start)..row.end.max(start)].to_vec()
        };
        let listings = around(self.listing, &hunk.listing, row);
        let is_words = |phrase: &[u64]| phrase.iter().any(|&key| key != NUMBER);
        if !hunk.port.is_empty() {
            // With no echo, the port's row runs on past a question and into the next turn.
            let mut row = self.port.row_of(hunk.port.start);
            row.end = row.end.min(hunk.port.end + 2);
            let ports = around(self.port, &hunk.port, row);
            let says = &self.habits.listing_says;
            let is_known = if is_opening {
                says.has_row(&self.port.keys[self.port.row_of(hunk.port.start)])
            } else {
                says.has(&ports)
            };
            if is_known && is_words(&ports) {
                return flow("The port prints what the listing prints at other times.");
            }
        }
        if !hunk.listing.is_empty() && !is_opening && self.habits.port_says.has(&listings) {
            return flow("The port prints something else here, though it has these words too.");
        }
        (Kind::Wording, "The words differ.")
    }
}
