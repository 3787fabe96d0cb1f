//! What all the runs of a port show about it, which helps in reading each one.

use std::collections::HashSet;
use std::ops::Range;

use super::align::{Fit, Words, align};
use super::case::{Case, Run};
use super::compare::{Aspect, Ignore, parting, whole};
use super::view::Echo;

pub struct Habits {
    pub echo: Echo,
    pub listing_says: Phrases,
    pub port_says: Phrases,
}

impl Habits {
    pub fn new(cases: &[Case], runs: &[Run]) -> Self {
        let mut habits = Self {
            echo: way_of_echoing(cases, runs),
            listing_says: Phrases::default(),
            port_says: Phrases::default(),
        };
        for (case, run) in cases.iter().zip(runs) {
            habits
                .listing_says
                .learn(&case.answers[0].view(habits.echo).words());
            habits.port_says.learn(&Words::new(&run.output, |_| 0));
        }
        habits
    }
}

fn way_of_echoing(cases: &[Case], runs: &[Run]) -> Echo {
    let plays = || cases.iter().zip(runs);
    // A port that does not echo may yet begin an answer with the reply, so a few are not enough.
    let echoes: Vec<bool> = plays().flat_map(|(case, run)| echoes(case, run)).collect();
    if 4 * echoes.iter().filter(|&&is_echoed| is_echoed).count() >= 3 * echoes.len() {
        return Echo::Shown;
    }
    let spaced_alike = |echo: Echo| -> usize {
        let lengths = plays().map(|(case, run)| {
            let (text, output) = (start(&case.answers[0].view(echo).text), start(&run.output));
            let spacing = Ignore::ALL.without(Aspect::Spacing);
            parting(whole(text), whole(output), spacing).map_or(output.len(), |at| at.actual)
        });
        lengths.sum()
    };
    if spaced_alike(Echo::LineEnd) > spaced_alike(Echo::Hidden) {
        Echo::LineEnd
    } else {
        Echo::Hidden
    }
}

/// For each of the first few replies that the port can be followed to, whether it printed it.
fn echoes(case: &Case, run: &Run) -> Vec<bool> {
    const MOST_REPLIES: usize = 5;
    let transcript = case.transcript();
    let (text, output) = (start(&transcript.output), start(&run.output));
    let (listing, port) = (Words::new(text, |_| 0), Words::new(output, |_| 0));
    let hunks = align(&listing, &port, true);
    let is_echoed = |echo: &Range<usize>| {
        let word = listing.spans.iter().position(|s| echo.contains(&s.start))?;
        let hunk = hunks.iter().find(|hunk| hunk.listing.contains(&word))?;
        let into = word - hunk.listing.start;
        match hunk.fit {
            Fit::Same => {
                let reply = (text, listing.spans[word].clone());
                let ports = (output, port.spans[hunk.port.start + into].clone());
                Some(parting(reply, ports, Ignore::ALL).is_none())
            }
            Fit::Changed => Some(false),
            Fit::Lost => (into == 0 && !hunk.port.is_empty()).then_some(false),
        }
    };
    let questions = transcript.questions.iter().take(MOST_REPLIES);
    questions.filter_map(|q| is_echoed(&q.echo)).collect()
}

/// As much of an output as shows a habit.
fn start(text: &str) -> &str {
    const SAMPLE_CHARACTERS: usize = 6_000;
    let end = text.char_indices().nth(SAMPLE_CHARACTERS);
    &text[..end.map_or(text.len(), |(end, _)| end)]
}

/// Phrases are known by no more than their first words.
pub const LONGEST_PHRASE: usize = 8;

/// What a program has printed in any play.
#[derive(Default)]
pub struct Phrases {
    rows: HashSet<Vec<u64>>,
    /// Every run of words in a row.
    runs: HashSet<Vec<u64>>,
}

impl Phrases {
    fn learn(&mut self, words: &Words) {
        const MOST_RUNS: usize = 200_000;
        for row in words.rows_in(0..words.len()) {
            let row = &words.keys[row];
            if self.runs.len() > MOST_RUNS || !self.rows.insert(row.to_vec()) {
                continue;
            }
            for length in 1..=LONGEST_PHRASE {
                self.runs.extend(row.windows(length).map(<[u64]>::to_vec));
            }
        }
    }

    pub fn has_row(&self, row: &[u64]) -> bool {
        self.rows.contains(row)
    }

    pub fn has(&self, phrase: &[u64]) -> bool {
        self.runs
            .contains(&phrase[..phrase.len().min(LONGEST_PHRASE)])
    }
}
