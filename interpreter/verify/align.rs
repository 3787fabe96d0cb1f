//! Lines up the words of two outputs, finding the place again after each difference.
//!
//! Case, spacing and punctuation play no part here, and all numbers are alike, so that a port can
//! be followed however it is laid out and whatever it has miscounted.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices, get_diff_ratio};

use super::compare::{escape_length, is_punctuation, number_at};

/// This many words in a row that agree show that the place has been found again.
const ANCHOR: usize = 3;
/// It is looked for among this many words of the two outputs together.
const REACH: usize = 600;

/// The key of every number.
pub const NUMBER: u64 = 0;

/// An output, as words. A number is a word, and so is a mark such as `*`.
pub struct Words<'a> {
    pub text: &'a str,
    pub keys: Vec<u64>,
    pub spans: Vec<Range<usize>>,
    /// For each word, which row it is in. Blank rows are not counted.
    rows: Vec<usize>,
}

impl<'a> Words<'a> {
    /// A row ends at a line end, and wherever `turn_at` an offset changes.
    pub fn new(text: &'a str, turn_at: impl Fn(usize) -> usize) -> Self {
        let mut words = Self {
            text,
            keys: Vec::new(),
            spans: Vec::new(),
            rows: Vec::new(),
        };
        let (mut at, mut row, mut turn, mut is_new_row) = (0, 0, 0, false);
        while let Some(c) = text[at..].chars().next() {
            let (rest, number) = (&text[at..], number_at(text, at));
            let length = if let length @ 1.. = escape_length(rest) {
                at += length;
                continue;
            } else if !number.is_empty() {
                number.len()
            } else if c.is_alphabetic() {
                rest.find(|c: char| !c.is_alphabetic())
                    .unwrap_or(rest.len())
            } else if c.is_whitespace() || c.is_control() || is_punctuation(c) {
                is_new_row |= c == '\n';
                at += c.len_utf8();
                continue;
            } else {
                c.len_utf8()
            };
            row += usize::from(is_new_row || turn != turn_at(at));
            (turn, is_new_row) = (turn_at(at), false);
            words.keys.push(match number {
                "" => key_of(&rest[..length]),
                _ => NUMBER,
            });
            words.spans.push(at..at + length);
            words.rows.push(row);
            at += length;
        }
        words
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// The offset of a word, or of the end of the text.
    pub fn start_of(&self, word: usize) -> usize {
        self.spans.get(word).map_or(self.text.len(), |s| s.start)
    }

    /// The offset just after the word before this one.
    pub fn end_before(&self, word: usize) -> usize {
        word.checked_sub(1).map_or(0, |last| self.spans[last].end)
    }

    /// The span of a word, with the minus sign before it if it is a number.
    pub fn signed(&self, word: usize) -> Range<usize> {
        let Range { start, end } = self.spans[word];
        let has_sign = self.keys[word] == NUMBER && self.text[..start].ends_with('-');
        start - usize::from(has_sign)..end
    }

    /// The words in the same row as this one.
    pub fn row_of(&self, word: usize) -> Range<usize> {
        let Some(&row) = self.rows.get(word) else {
            return word..word;
        };
        self.rows.partition_point(|&r| r < row)..self.rows.partition_point(|&r| r <= row)
    }

    /// `words`, cut where rows end.
    pub fn rows_in(&self, words: Range<usize>) -> Vec<Range<usize>> {
        let (mut rows, mut start) = (Vec::new(), words.start);
        while start < words.end {
            let end = self.row_of(start).end.min(words.end);
            rows.push(start..end);
            start = end;
        }
        rows
    }
}

fn key_of(word: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    word.to_lowercase().hash(&mut hasher);
    hasher.finish()
}

/// Words of the listing, and those that the port has in their place.
#[derive(Clone, Debug, PartialEq)]
pub struct Hunk {
    pub listing: Range<usize>,
    pub port: Range<usize>,
    pub fit: Fit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Same,
    Changed,
    /// The place was not found again. It is the last hunk.
    Lost,
}

/// If `is_open`, the port may go on after the listing's last word.
pub fn align(listing: &Words, port: &Words, is_open: bool) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    let mut add = |listing: Range<usize>, port: Range<usize>, fit| {
        if !listing.is_empty() || !port.is_empty() {
            hunks.push(Hunk { listing, port, fit });
        }
    };
    let (mut i, mut j) = (0, 0);
    loop {
        let same = common_length(&listing.keys[i..], &port.keys[j..]);
        let (left, right) = (i + same, j + same);
        if left == listing.len() && (is_open || right == port.len()) {
            add(i..left, j..right, Fit::Same);
            return hunks;
        }
        let Some((next_i, next_j)) = find_anchor(listing, port, (left, right), is_open) else {
            add(i..left, j..right, Fit::Same);
            add(left..listing.len(), right..port.len(), Fit::Lost);
            return hunks;
        };

        // `YOU WIN` against `YOU ARE GREAT / YOU WIN` is one more row, and not a change inside one.
        let back = same.min(left - listing.row_of(left).start);
        let can_slide = (next_i == left || next_j == right)
            && listing.keys[next_i - back..next_i] == port.keys[next_j - back..next_j];
        let back = if can_slide { back } else { 0 };
        let (left, right) = (left - back, right - back);
        add(i..left, j..right, Fit::Same);
        (i, j) = (next_i - back, next_j - back);

        for hunk in split(listing, port, left..i, right..j) {
            add(hunk.listing, hunk.port, hunk.fit);
        }
    }
}

/// Cuts the words between two anchors into those that have changed and those that have not.
fn split(listing: &Words, port: &Words, old: Range<usize>, new: Range<usize>) -> Vec<Hunk> {
    let (old_keys, new_keys) = (&listing.keys[old.clone()], &port.keys[new.clone()]);
    let changes = capture_diff_slices(Algorithm::Myers, old_keys, new_keys);
    // Two different sentences have a word or two in common by chance.
    if get_diff_ratio(&changes, old.len(), new.len()) < 0.5 {
        return by_rows(listing, port, old, new);
    }
    let mut hunks = Vec::new();
    for change in changes {
        let (tag, a, b) = change.as_tag_tuple();
        let a = old.start + a.start..old.start + a.end;
        let b = new.start + b.start..new.start + b.end;
        if tag == DiffTag::Equal {
            hunks.push(Hunk {
                listing: a,
                port: b,
                fit: Fit::Same,
            });
        } else {
            hunks.extend(by_rows(listing, port, a, b));
        }
    }
    hunks
}

/// A change for each row, if both sides have as many rows, or else one for all.
fn by_rows(listing: &Words, port: &Words, old: Range<usize>, new: Range<usize>) -> Vec<Hunk> {
    let changed = |(listing, port)| Hunk {
        listing,
        port,
        fit: Fit::Changed,
    };
    let (old_rows, new_rows) = (listing.rows_in(old.clone()), port.rows_in(new.clone()));
    if old_rows.len() == new_rows.len() {
        old_rows.into_iter().zip(new_rows).map(changed).collect()
    } else {
        vec![changed((old, new))]
    }
}

fn common_length(a: &[u64], b: &[u64]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// The nearest pair of words from which the outputs agree again. A diff of all the rest would not
/// do: games repeat themselves, and it would match one turn of the listing with another of the port.
fn find_anchor(
    listing: &Words,
    port: &Words,
    (left, right): (usize, usize),
    is_open: bool,
) -> Option<(usize, usize)> {
    let is_anchor = |i: usize, j: usize| {
        if i == listing.len() {
            // The last row or two may be in other words, with nothing after them to agree.
            let has_ended = j == port.len() || (is_open && port.row_of(j).start == j);
            let rows = || (listing.rows_in(left..i).len(), port.rows_in(right..j).len());
            return has_ended && j > right && matches!(rows(), (1, 1) | (2, 2));
        }
        let same = common_length(
            &listing.keys[i..listing.len().min(i + ANCHOR)],
            &port.keys[j..],
        );
        if same == 0 {
            return false;
        }
        let is_last = i + same == listing.len() && (is_open || j + same == port.len());
        let row = listing.row_of(i);
        let is_whole_row =
            row.start == i && row.len() <= same && port.row_of(j).end == j + row.len();
        same == ANCHOR || is_last || is_whole_row
    };
    let (most_i, most_j) = (listing.len() - left, port.len() - right);
    (1..=REACH.min(most_i + most_j)).find_map(|distance| {
        let skips = distance.saturating_sub(most_j)..=distance.min(most_i);
        let mut places = skips.map(|skip| (left + skip, right + distance - skip));
        places.find(|&(i, j)| is_anchor(i, j))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each hunk that is not the same, as `listing's words>port's words`.
    fn changes(listing: &str, port: &str) -> Vec<String> {
        let (listing, port) = (Words::new(listing, |_| 0), Words::new(port, |_| 0));
        let text = |words: &Words, range: Range<usize>| {
            let texts = range.map(|word| &words.text[words.spans[word].clone()]);
            texts.collect::<Vec<_>>().join(" ")
        };
        let hunks = align(&listing, &port, false).into_iter();
        hunks
            .filter(|hunk| hunk.fit != Fit::Same)
            .map(|hunk| {
                format!(
                    "{}>{}",
                    text(&listing, hunk.listing),
                    text(&port, hunk.port)
                )
            })
            .collect()
    }

    #[test]
    fn the_place_is_found_again_in_the_same_turn() {
        let (listing, port) = ("NO\nGUESS\n".repeat(50), "not at all\nguess\n".repeat(50));
        assert_eq!(changes(&listing, &port), vec!["NO>not at all"; 50]);
    }

    #[test]
    fn an_added_row_is_kept_whole() {
        let changes = changes(
            "A\nYOU WIN THE GAME\n",
            "A\nYou are great\nYou win the game\n",
        );
        assert_eq!(changes, [">You are great"]);
    }

    #[test]
    fn rows_in_other_words_are_paired() {
        let changes = changes(
            "HI THERE\nREADY\nONE TWO THREE\nBYE",
            "Hello\nGo\none two three\nCiao",
        );
        assert_eq!(changes, ["HI THERE>Hello", "READY>Go", "BYE>Ciao"]);
    }
}
