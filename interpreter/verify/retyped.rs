//! The output of a port that does not echo, with the replies put in as a terminal would show them.
//! Beside the listing's, it is then easier to read. Nothing is judged by it.

use super::align::{Fit, Hunk, Words};
use super::transcript::Transcript;
use super::verdict::Excerpt;
use super::view::{Echo, View};

pub struct Retyped {
    text: String,
    /// Where the output goes on after each reply: in the port's own, and here.
    resumptions: Vec<(usize, usize)>,
}

impl Retyped {
    pub fn new(output: &str) -> Self {
        Self {
            text: output.into(),
            resumptions: Vec::new(),
        }
    }

    pub fn insert_replies(
        &mut self,
        view: &View,
        transcript: &Transcript,
        listing: &Words,
        port: &Words,
        hunks: &[Hunk],
    ) {
        if view.echo == Echo::Shown {
            return;
        }
        self.text.clear();
        let mut from = 0;
        for (&(offset, _), question) in view.resumptions.iter().zip(&transcript.questions) {
            let next = listing.spans.partition_point(|span| span.start < offset);
            let Some(next) = word_in_port(next, hunks) else {
                continue;
            };
            let start = port.end_before(next).max(from);
            let at = start + prompt_length(&port.text[start..port.start_of(next)]);
            let mut reply = &transcript.output[question.echo.clone()];
            // A port that prints its question as a whole line has ended that line itself.
            if port.text[at..].starts_with('\n') {
                reply = reply.trim_end_matches('\n');
            }
            self.text += &port.text[from..at];
            if self.text.ends_with(char::is_alphanumeric) {
                self.text.push(' ');
            }
            self.text += reply;
            self.resumptions.push((at, self.text.len()));
            from = at;
        }
        self.text += &port.text[from..];
    }

    /// The rows around an offset in the port's own output.
    pub fn excerpt(&self, offset: usize) -> Excerpt {
        let before = self.resumptions.partition_point(|&(at, _)| at <= offset);
        let (there, here) = before
            .checked_sub(1)
            .map_or((0, 0), |last| self.resumptions[last]);
        Excerpt::new(&self.text, here + (offset - there))
    }
}

/// The port's word that comes after its match for the listing's word before `next`.
fn word_in_port(next: usize, hunks: &[Hunk]) -> Option<usize> {
    if next == 0 {
        return Some(0);
    }
    let hunk = hunks.get(hunks.partition_point(|hunk| hunk.listing.end < next))?;
    match hunk.fit {
        Fit::Same => Some(hunk.port.start + (next - hunk.listing.start)),
        Fit::Changed if hunk.listing.end == next && !hunk.port.is_empty() => Some(hunk.port.end),
        Fit::Changed | Fit::Lost => None,
    }
}

/// How much of the spaces and punctuation after a question's last word belongs to the question.
fn prompt_length(gap: &str) -> usize {
    let marks = match gap.find(['?', ':']) {
        Some(mark) => mark + 1,
        None => gap.find(char::is_whitespace).unwrap_or(gap.len()),
    };
    marks + usize::from(gap[marks..].starts_with(' '))
}
