//! Lists the differences in one run of a port.

use std::ops::Range;

use super::align::{Fit, Hunk, NUMBER, Words, align};
use super::blame::Evidence;
use super::case::{Case, Exit, Expected, Run};
use super::compare::{Aspect, Ignore, Parting, parting};
use super::habits::Habits;
use super::retyped::Retyped;
use super::screens;
use super::verdict::Kind;
use super::view::{Echo, View};

/// After this many differences of flow, the two programs are playing different games.
const MOST_OF_FLOW: usize = 3;
const MOST_DIFFERENCES: usize = 2_000;

#[derive(Clone)]
pub struct Difference {
    pub kind: Kind,
    pub summary: String,
    /// In the transcript, and in the port's output.
    pub at: Parting,
    /// The byte of the transcript whose statement is to be named.
    pub blamed: usize,
    /// The port printed nothing more.
    pub is_last: bool,
}

/// The answer that a failed run came nearest to, its output as it is to be shown, and how it
/// differs: in at least one way.
pub fn differences<'a>(
    case: &'a Case,
    run: &Run,
    habits: &Habits,
) -> (&'a Expected, Retyped, Vec<Difference>) {
    let reach = |answer: &&Expected| {
        answer
            .parting(&run.output, Ignore::ALL)
            .map_or(usize::MAX, |at| at.actual)
    };
    // Of equals, the last is taken, and the dialect's own arithmetic is first.
    let answer = case
        .answers
        .iter()
        .rev()
        .max_by_key(reach)
        .unwrap_or(&case.answers[0]);
    let port = Words::new(&run.output, |_| 0);
    let is_open = answer.is_open(case.ignore);

    let view = answer.view(habits.echo);
    let mut walk = Walk {
        view,
        answer,
        run,
        ignore: case.ignore,
        found: Vec::new(),
    };
    let mut retyped = Retyped::new(&run.output);
    if answer.transcript.is_screen && !run.output.is_empty() {
        for (kind, summary, at) in screens::differences(&view.text, &run.output, case.ignore) {
            walk.add(kind, summary.into(), at);
        }
    } else {
        let listing = view.words();
        let evidence = Evidence {
            listing: &listing,
            port: &port,
            habits,
        };
        let hunks = align(&listing, &port, is_open);
        walk.follow(&hunks, &evidence);
        if case.ignore.has(Aspect::Echo) {
            retyped.insert_replies(view, &answer.transcript, &listing, &port, &hunks);
        }
    }

    if walk.view.echo != Echo::Shown && !case.ignore.has(Aspect::Echo) {
        walk.note_missing_echo();
    }
    let strict = answer.parting(&run.output, case.ignore);
    if run.left_children {
        walk.add_at_end(
            "The port ended, and left other processes running. They were stopped.".into(),
        );
    } else if let (true, Some(at)) = (walk.found.is_empty(), strict) {
        walk.add_original(Kind::Wording, "The output differs.".into(), at, at.expected);
    } else if walk.found.is_empty() {
        walk.add_at_end(answer.ending(run.exit, true));
    }
    (answer, retyped, walk.found)
}

/// Goes through an output, against one view of the transcript.
struct Walk<'a> {
    view: &'a View,
    answer: &'a Expected,
    run: &'a Run,
    ignore: Ignore,
    found: Vec<Difference>,
}

impl Walk<'_> {
    fn follow(&mut self, hunks: &[Hunk], evidence: &Evidence) {
        let (listing, port) = (evidence.listing, evidence.port);
        let (mut flows, mut is_astray) = (0, false);
        for hunk in hunks {
            let at = Parting {
                expected: listing.start_of(hunk.listing.start),
                actual: port.start_of(hunk.port.start),
            };
            let part = |words: &Words, range: &Range<usize>| {
                words.end_before(range.start)..words.start_of(range.end)
            };
            match hunk.fit {
                // A word or two in common does not end a difference of flow.
                _ if is_astray && (hunk.fit == Fit::Changed || hunk.listing.len() < 2) => {}
                Fit::Same => {
                    is_astray = false;
                    self.compare_words(hunk, listing, port);
                }
                // One word may be written as two.
                Fit::Changed
                    if self.compare(part(listing, &hunk.listing), part(port, &hunk.port), true) => {
                }
                Fit::Changed => {
                    is_astray = self.note_change(hunk, evidence, at) == Kind::Flow;
                    flows += usize::from(is_astray);
                    // With a question left out, the replies are out of step from here on.
                    if is_astray && self.holds_question(hunk, listing) && hunk.port.is_empty() {
                        return;
                    }
                }
                Fit::Lost => {
                    let summary = match (hunk.listing.is_empty(), hunk.port.is_empty()) {
                        (_, true) => self.answer.ending(self.run.exit, false),
                        _ if self.run.exit == Exit::Flooded && hunk.listing.is_empty() => {
                            self.answer.ending(self.run.exit, true)
                        }
                        (true, false) => "The listing ends here, and the port goes on.".into(),
                        (false, false) if self.run.exit == Exit::Flooded => {
                            "The port goes another way. It later printed without end.".into()
                        }
                        (false, false) => "The port goes another way.".into(),
                    };
                    return self.add(Kind::Flow, summary, at);
                }
            }
            if flows == MOST_OF_FLOW || self.found.len() > MOST_DIFFERENCES {
                return;
            }
        }

        let last = hunks.last().map_or(0, |hunk| hunk.port.end);
        let rest = listing.end_before(listing.len())..listing.text.len();
        let ports = port.end_before(last)..port.start_of(last);
        let is_open = self.answer.is_open(self.ignore);
        let at = parting(
            (listing.text, rest.clone()),
            (port.text, ports.clone()),
            self.ignore,
        );
        if at.is_some_and(|at| !is_open || at.expected < rest.end) {
            self.compare(rest, ports, false);
        }
        if !is_open && flows == 0 && !self.answer.ends_like(self.run.exit) {
            self.add_at_end(self.answer.ending(self.run.exit, true));
        }
    }

    fn holds_question(&self, hunk: &Hunk, listing: &Words) -> bool {
        let turn_at = |word| self.view.replies_before(listing.start_of(word));
        turn_at(hunk.listing.end) > turn_at(hunk.listing.start)
    }

    fn note_change(&mut self, hunk: &Hunk, evidence: &Evidence, mut at: Parting) -> Kind {
        let (listing, port) = (evidence.listing, evidence.port);
        let last = listing.end_before(hunk.listing.end).max(at.expected);
        let [first_turn, last_turn] = [at.expected, last].map(|at| self.view.replies_before(at));
        let is_opening = last_turn == 0 && !self.holds_question(hunk, listing);
        let (kind, summary) = if last_turn > first_turn + 1 {
            (Kind::Flow, "The port goes another way.")
        } else {
            evidence.judge(hunk, is_opening)
        };

        // Words added to the end of a row belong to that row, and not to the next.
        let row_end = listing.end_before(hunk.listing.start);
        let is_appended = hunk.listing.is_empty()
            && row_end > 0
            && self.view.replies_before(row_end) == first_turn
            && port.row_of(hunk.port.start).start < hunk.port.start;
        if is_appended && kind == Kind::Wording {
            at.expected = self.view.original(row_end);
            self.add_original(kind, "The port adds words.".into(), at, at.expected - 1);
        } else {
            self.add(kind, summary.into(), at);
        }
        if kind == Kind::Wording {
            self.compare_numbers(hunk, listing, port);
        }
        kind
    }

    /// Compares words that line up, each with what stands before it.
    fn compare_words(&mut self, hunk: &Hunk, listing: &Words, port: &Words) {
        for (i, j) in hunk.listing.clone().zip(hunk.port.clone()) {
            let parts = [(listing, i), (port, j)]
                .map(|(words, at)| words.end_before(at)..words.spans[at].end);
            let [mut expected, mut actual] = parts;
            // What stands between a changed word and this one belongs to the change.
            if i == hunk.listing.start && i + j > 0 {
                (expected, actual) = (listing.signed(i), port.signed(j));
            }
            let parts = (
                (listing.text, expected.clone()),
                (port.text, actual.clone()),
            );
            if listing.keys[i] == NUMBER && parting(parts.0, parts.1, Ignore::ALL).is_some() {
                let (expected, actual) = (listing.start_of(i), port.start_of(j));
                self.add(
                    Kind::Numbers,
                    "A number differs.".into(),
                    Parting { expected, actual },
                );
            } else if self.found.len() < MOST_DIFFERENCES {
                self.compare(expected, actual, false);
            }
        }
    }

    /// Compares the numbers in two wordings of one thing, if they have as many.
    fn compare_numbers(&mut self, hunk: &Hunk, listing: &Words, port: &Words) {
        let numbers = |words: &Words, range: &Range<usize>| -> Vec<Range<usize>> {
            let numbers = range.clone().filter(|&at| words.keys[at] == NUMBER);
            numbers.map(|at| words.signed(at)).collect()
        };
        let (expected, actual) = (numbers(listing, &hunk.listing), numbers(port, &hunk.port));
        if expected.len() != actual.len() {
            return;
        }
        for (expected, actual) in expected.into_iter().zip(actual) {
            if let Some(at) = parting((listing.text, expected), (port.text, actual), Ignore::ALL) {
                self.add(Kind::Numbers, "A number differs.".into(), at);
            }
        }
    }

    /// Notes a difference of form between two parts. Says whether there is no other, and if
    /// `only_form`, notes nothing when there is.
    fn compare(&mut self, expected: Range<usize>, actual: Range<usize>, only_form: bool) -> bool {
        let (text, output) = (&*self.view.text, &*self.run.output);
        let parts = |ignore| parting((text, expected.clone()), (output, actual.clone()), ignore);
        let Some(at) = parts(self.ignore) else {
            return true;
        };
        let least = self.ignore.least_for(|ignore| parts(ignore).is_none());
        if least.is_none() && only_form {
            return false;
        }
        let aspects = least.into_iter().flat_map(Ignore::aspects);
        let names: Vec<_> = aspects
            .filter(|&a| !self.ignore.has(a))
            .map(Aspect::name)
            .collect();
        let summary = match &names[..] {
            [] => "The output differs.".into(),
            names => format!("It differs in {}.", names.join(" and ")),
        };
        self.add(Kind::Wording, summary, at);

        // What the port adds at the end of a row belongs to that row, and not to the next.
        let has_ended_row = text[expected.start..at.expected].contains('\n');
        if has_ended_row
            && expected.start > 0
            && !output[actual.start..at.actual].contains('\n')
            && let Some(last) = self.found.last_mut()
            && !output[at.actual..].starts_with(char::is_alphanumeric)
        {
            last.at.expected = self.view.original(expected.start);
            last.blamed = self.view.original(expected.start - 1);
        }
        true
    }

    fn note_missing_echo(&mut self) {
        let mut echoes = self.answer.transcript.questions.iter().map(|q| &q.echo);
        let Some(echo) = echoes.find(|echo| !echo.is_empty()) else {
            return;
        };
        let strict = self
            .answer
            .parting(&self.run.output, Ignore::ALL.without(Aspect::Echo));
        let at = Parting {
            expected: echo.start,
            actual: strict.map_or(0, |at| at.actual),
        };
        // It may not have got as far as the first question.
        if strict.is_some_and(|at| at.expected >= echo.start) {
            let summary = "The listing echoes each reply, and the port does not.";
            self.add_original(Kind::Wording, summary.into(), at, echo.start);
            self.found.rotate_right(1);
        }
    }

    fn add(&mut self, kind: Kind, summary: String, at: Parting) {
        let expected = self.view.original(at.expected);
        self.add_original(kind, summary, Parting { expected, ..at }, expected);
    }

    fn add_at_end(&mut self, summary: String) {
        let (expected, actual) = (self.view.text.len(), self.run.output.len());
        self.add(Kind::Flow, summary, Parting { expected, actual });
    }

    fn add_original(&mut self, kind: Kind, summary: String, at: Parting, blamed: usize) {
        self.found.push(Difference {
            kind,
            summary,
            at,
            blamed,
            is_last: kind == Kind::Flow && self.run.output[at.actual..].trim().is_empty(),
        });
    }
}
