//! Lists the differences in one run of a port.
//!
//! The glossary says which of the port's words stand for each message, up to the first difference
//! of flow. Any difference within such a pair, other than a wrong value, is one of wording.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::case::{Case, Exit, PortRun};
use crate::compare::{Aspect, Ignore, Mismatch, Token, mismatch, shape, whole};
use crate::screens;
use crate::transcript::End;
use crate::verdict::{Category, Excerpt};
use crate::view::{Echo, View};
use crate::wording::glossary::Glossary;
use crate::wording::messages::Occurrence;
use crate::wording::pair::Pair;
use crate::wording::{LEFT_OUT, MISPLACED, WRONG_NUMBER};

const MOST_DIFFERENCES: usize = 2_000;

#[derive(Clone)]
pub struct Difference {
    pub category: Category,
    pub summary: String,
    /// In the transcript, and in the port's output.
    pub at: Mismatch,
    /// The statement that printed the listing's side.
    pub statement: usize,
    /// The port printed nothing more.
    pub is_last: bool,
    /// The two sides, if they are in a file and not in the output.
    pub in_file: Option<[Excerpt; 2]>,
}

/// Goes through the two outputs of a play.
pub struct Comparison<'a> {
    pub case: &'a Case,
    pub run: &'a PortRun,
    waived: &'a [bool],
    /// The listing's output, echoed as the port's is.
    view: &'a View,
    pub found: Vec<Difference>,
    /// How far into the transcript the port could be followed.
    pub followed_to: usize,
    /// Where each reply belongs in the output of a port that does not echo, and its question.
    replies: Vec<(usize, usize)>,
    /// Where the last tokens that agreed end, in the view and in the port's output.
    agreed: Option<(usize, usize)>,
}

impl<'a> Comparison<'a> {
    pub fn new(case: &'a Case, run: &'a PortRun, waived: &'a [bool]) -> Self {
        Self {
            case,
            run,
            waived,
            view: case.expected.view(Echo::Shown),
            found: Vec::new(),
            followed_to: usize::MAX,
            replies: Vec::new(),
            agreed: Some((0, 0)),
        }
    }

    /// It finds at least one in a run that fails, unless wording or lines are waived.
    pub fn find_differences(&mut self, glossary: &Glossary) {
        let (case, run, waived) = (self.case, self.run, self.waived);
        let (expected, transcript) = (&case.expected, case.transcript());
        let spacing = Ignore::FORM.without(Aspect::Spacing);
        let reach = |&echo: &Echo| {
            mismatch(
                whole(&expected.view(echo).text),
                whole(&run.output),
                spacing,
            )
            .map_or(usize::MAX, |at| at.actual)
        };
        if !glossary.echoes {
            let hidden = [Echo::LineEnd, Echo::Hidden].into_iter().max_by_key(reach);
            self.view = expected.view(hidden.unwrap_or(Echo::Hidden));
        }
        let is_followed = if run.output.trim().is_empty()
            && transcript
                .trace
                .printers_of(&transcript.output)
                .any(|at| !waived[at])
        {
            let at = Mismatch {
                expected: 0,
                actual: 0,
            };
            self.add(Category::Flow, &expected.ending(run.exit, false), at);
            false
        } else if transcript.is_screen {
            for (category, summary, at) in
                screens::differences(&transcript.output, &run.output, case.ignore)
            {
                self.add(category, summary, at);
            }
            self.found.is_empty()
        } else {
            self.follow(&Pair::new(glossary.catalogue, case, run), glossary)
        };

        if let Some(last) = self.found.last_mut().filter(|_| !is_followed) {
            self.followed_to = last.at.expected;
            let floods = run.exit == Exit::Flooded && !expected.is_open(case.ignore);
            if floods && !last.summary.contains("without end") {
                last.summary += " It later printed without end.";
            }
        }
        let end = Mismatch {
            expected: transcript.output.len(),
            actual: run.output.len(),
        };
        if run.left_children {
            self.add(
                Category::Flow,
                "The port ended, and left other processes running. They were stopped.",
                end,
            );
        } else if is_followed && !expected.is_open(case.ignore) && !expected.ends_like(run.exit) {
            self.add(Category::Flow, &expected.ending(run.exit, true), end);
        } else if is_followed {
            let files = case.file_difference(run).map(|file| Difference {
                category: Category::Flow,
                summary: file.summary,
                at: end,
                statement: file.statement.unwrap_or(transcript.last_statement),
                is_last: false,
                in_file: Some(file.sides),
            });
            self.found
                .extend(files.filter(|found| !waived[found.statement]));
        }
        let is_lenient =
            !transcript.is_screen && case.ignore.has(Aspect::Wording) || waived.contains(&true);
        if self.found.is_empty()
            && !is_lenient
            && let Some(at) = expected.mismatch(&run.output, case.ignore)
        {
            self.add(Category::Wording, "The output differs.", at);
        }
    }

    /// The rows around an offset in the port's output. If it does not echo, the replies are put in
    /// as a terminal would show them, so that it is easier to read beside the listing's.
    pub fn port_excerpt(&self, offset: usize) -> Excerpt {
        let (output, transcript) = (&self.run.output, self.case.transcript());
        let (mut text, mut from, mut added) = (String::new(), 0, 0);
        for &(end, question) in &self.replies {
            let at = (end + prompt_length(&output[end..])).max(from);
            let mut reply =
                transcript.output[transcript.questions[question].echo.clone()].to_string();
            // A port that prints its question as a whole line has ended that line itself.
            if output[at..].starts_with('\n') {
                reply = format!(" {}", reply.trim_end());
            }
            text.extend([&output[from..at], &reply]);
            added += if at <= offset { reply.len() } else { 0 };
            from = at;
        }
        Excerpt::new(&(text + &output[from..]), offset + added)
    }

    /// Says whether the port could be followed to the end of the play.
    fn follow(&mut self, pair: &Pair, glossary: &Glossary) -> bool {
        let place = |own: usize, port: usize| Mismatch {
            expected: pair
                .script
                .tokens
                .get(own)
                .map_or(pair.listing.len(), |token| token.span.start),
            actual: pair
                .tokens
                .get(port)
                .map_or(pair.text.len(), |token| token.span.start),
        };
        let (occurrences, mut at) = (&pair.script.occurrences, 0);
        for (index, occurrence) in occurrences.iter().enumerate() {
            let fault = glossary.faults[occurrence.message];
            // The rows at the start of the message that the port has as they are.
            let own = occurrence.tokens.clone();
            let is_alike = |&(own, at): &(usize, usize)| {
                pair.shows(&(own..own + 1), at) || pair.are_numbers(&(own..own + 1), at)
            };
            let same = own.clone().zip(at..).take_while(is_alike).count();
            let row_starts = rows(pair.listing, &pair.script.tokens, own.clone())
                .into_iter()
                .map(|row| row.start - own.start);
            let same_rows = row_starts
                .chain([own.len()])
                .filter(|&start| start <= same)
                .max()
                .unwrap_or(0);
            let found = match glossary.match_at(pair, occurrence, at) {
                Some(Ok(found)) if fault.is_none_or(|fault| fault.0 != Category::Flow) => found,
                Some(Err(Some((own, port)))) => {
                    self.add(Category::Numbers, "A value differs.", place(own, port));
                    return false;
                }
                outcome => {
                    let summary = match fault.filter(|_| matches!(outcome, Some(Ok(_)))) {
                        _ if at + same == pair.tokens.len() => {
                            self.case.expected.ending(self.run.exit, false)
                        }
                        Some(fault) => fault.1.into(),
                        None => self.other_way(pair, glossary, &occurrences[index + 1..], at),
                    };
                    for (own, port) in own
                        .clone()
                        .zip(at..at + same_rows)
                        .filter(|&(own, at)| !pair.shows(&(own..own + 1), at))
                    {
                        self.add(WRONG_NUMBER.0, WRONG_NUMBER.1, place(own, port));
                    }
                    self.add(
                        Category::Flow,
                        &summary,
                        place(own.start + same_rows, at + same_rows),
                    );
                    return false;
                }
            };
            for &(own, port) in &found.wrong {
                self.add(WRONG_NUMBER.0, WRONG_NUMBER.1, place(own, port));
            }
            if let Some((category, summary)) = fault {
                let own_numbers = own
                    .clone()
                    .filter(|&own| pair.script.tokens[own].is_number());
                let port_numbers = (at..found.end).filter(|&at| pair.tokens[at].is_number());
                let numbers = own_numbers
                    .zip(port_numbers)
                    .find(|&(own, at)| !pair.shows(&(own..own + 1), at));
                let (own, port) = numbers.unwrap_or((
                    own.start + same_rows.min(own.len().saturating_sub(1)),
                    at + same_rows,
                ));
                self.add(category, summary, place(own, port));
                if glossary.translations[occurrence.message]
                    .iter()
                    .any(|it| it.is_incomplete)
                {
                    return false;
                }
            }
            if glossary.catalogue.messages[occurrence.message].is_waived {
                self.agreed = None;
            } else if !self.case.ignore.has(Aspect::Wording) && self.found.len() < MOST_DIFFERENCES
            {
                self.compare_wording(pair, own, at..found.end, fault.is_some());
                self.compare_echo(pair, occurrence, found.end..found.next);
            }
            if let (Some((question, _)), false) = (&occurrence.reply, glossary.echoes) {
                let end = found
                    .end
                    .checked_sub(1)
                    .map_or(0, |last| pair.tokens[last].span.end);
                self.replies.extend(
                    self.case
                        .ignore
                        .has(Aspect::Echo)
                        .then_some((end, *question)),
                );
            }
            at = found.next;
        }

        let last = occurrences
            .last()
            .map(|last| &glossary.catalogue.messages[last.message]);
        if last.is_some_and(|last| last.ends) && at < pair.tokens.len() {
            let summary = match self.run.exit {
                Exit::Flooded => self.case.expected.ending(self.run.exit, true),
                _ => "The listing ends here, and the port goes on.".into(),
            };
            self.add(Category::Flow, &summary, place(usize::MAX, at));
            return false;
        }
        if let (Some((own, port)), End::Exited(_)) = (self.agreed, &self.case.transcript().end)
            && at == pair.tokens.len()
            && !self.case.ignore.has(Aspect::Wording)
        {
            self.compare_form(own..self.view.text.len(), port..pair.text.len());
        }
        true
    }

    /// What the port does at token `at`, in place of the message before `later`.
    fn other_way(
        &self,
        pair: &Pair,
        glossary: &Glossary,
        later: &[Occurrence],
        at: usize,
    ) -> String {
        let is_here = |other: &Occurrence| matches!(glossary.match_at(pair, other, at), Some(Ok(found)) if found.end > at);
        let is_known = |message| glossary.begins(pair, message, at);
        String::from(if later.first().is_some_and(is_here) {
            LEFT_OUT.1
        } else if (0..glossary.translations.len()).any(is_known) {
            MISPLACED.1
        } else {
            "The port goes another way."
        })
    }

    /// Compares a message with the port's words for it, row by row.
    fn compare_wording(
        &mut self,
        pair: &Pair,
        own: Range<usize>,
        port: Range<usize>,
        is_reported: bool,
    ) {
        let sides = [
            (pair.listing, &pair.script.tokens, own),
            (pair.text, &pair.tokens, port),
        ];
        let [(own_rows, own_shapes), (port_rows, port_shapes)] =
            sides.clone().map(|(text, tokens, range)| {
                let rows = rows(text, tokens, range);
                let shapes: Vec<_> = rows.iter().map(|row| shape(&tokens[row.clone()])).collect();
                (rows, shapes)
            });
        let span = |rows: &[Range<usize>], some: Range<usize>, all: &Range<usize>| {
            let start_of = |row: usize| rows.get(row).map_or(all.end, |row| row.start);
            start_of(some.start)..start_of(some.end)
        };
        for change in capture_diff_slices(Algorithm::Myers, &own_shapes, &port_shapes) {
            let (tag, old, new) = change.as_tag_tuple();
            let is_rewrapped =
                own_shapes[old.clone()].concat() == port_shapes[new.clone()].concat();
            let mut parts = vec![(old.clone(), new.clone())];
            if tag == DiffTag::Replace && old.len() == new.len() && !is_rewrapped {
                parts = old.zip(new).map(|(a, b)| (a..a + 1, b..b + 1)).collect();
            }
            for (old, new) in parts {
                let (own, port) = (
                    span(&own_rows, old, &sides[0].2),
                    span(&port_rows, new, &sides[1].2),
                );
                let same = self.compare_tokens(pair, own.clone(), port.clone());
                let summary = match (own.len() - same, port.len() - same) {
                    (0, 0) => continue,
                    (0, _) if same == 0 && own.end == pair.script.tokens.len() => {
                        "The port prints more at the end."
                    }
                    (0, _) if same == 0 => "The port prints more before this.",
                    (0, _) => "The port adds words.",
                    (_, 0) => LEFT_OUT.1,
                    _ => "The words differ.",
                };
                // The caret goes at the start of the word, and what is added belongs to its row.
                let into_word = (0..same)
                    .take_while(|back| pair.is_in_word(port.start + same - back))
                    .count();
                let (own_at, port_at) =
                    (own.start + same - into_word, port.start + same - into_word);
                let (tokens, actual) = (
                    &pair.script.tokens,
                    pair.tokens
                        .get(port_at)
                        .map_or(pair.text.len(), |t| t.span.start),
                );
                let expected = match tokens.get(own_at) {
                    _ if own_at == own.end && same > 0 => tokens[own_at - 1].span.end - 1,
                    token => token.map_or(pair.listing.len(), |token| token.span.start),
                };
                if !is_reported {
                    let expected = (0..=expected)
                        .rfind(|&at| pair.listing.is_char_boundary(at))
                        .unwrap_or(0);
                    self.add(Category::Wording, summary, Mismatch { expected, actual });
                }
                self.agreed = None;
            }
        }
    }

    fn compare_echo(&mut self, pair: &Pair, occurrence: &Occurrence, port: Range<usize>) {
        let Some((_, echo)) = occurrence
            .reply
            .as_ref()
            .filter(|reply| !reply.1.is_empty())
        else {
            return;
        };
        if !port.is_empty() {
            self.compare_tokens(pair, echo.clone(), port);
        } else if !self.case.ignore.has(Aspect::Echo) {
            let at = Mismatch {
                expected: pair.script.tokens[echo.start].span.start,
                actual: pair
                    .tokens
                    .get(port.start)
                    .map_or(pair.text.len(), |token| token.span.start),
            };
            const NO_ECHO: &str = "The listing echoes each reply, and the port does not.";
            if self.found.iter().all(|found| found.summary != NO_ECHO) {
                self.add(Category::Wording, NO_ECHO, at);
            }
        }
    }

    /// Compares the form of the tokens, and of what stands before each, for as long as they are
    /// alike. Says how many were.
    fn compare_tokens(&mut self, pair: &Pair, own: Range<usize>, port: Range<usize>) -> usize {
        let mut same = 0;
        for (own, port) in own.zip(port) {
            let (a, b) = (&pair.script.tokens[own], &pair.tokens[port]);
            if a.symbol != b.symbol && !(a.is_number() && b.is_number()) {
                break;
            }
            let start = self.view.offset_of(a.span.start);
            let ends = (start + a.span.len(), b.span.end);
            let from = self.agreed.replace(ends).unwrap_or((start, b.span.start));
            if a.symbol.matches(b.symbol, Ignore::default()) {
                self.compare_form(from.0..ends.0, from.1..ends.1);
            }
            same += 1;
        }
        same
    }

    fn compare_form(&mut self, expected: Range<usize>, actual: Range<usize>) {
        let (text, output, ignore) = (&*self.view.text, &*self.run.output, self.case.ignore);
        let parts = |ignore| mismatch((text, expected.clone()), (output, actual.clone()), ignore);
        let Some(mut at) = parts(ignore) else { return };
        let least = ignore.least_for(|ignore| parts(ignore).is_none());
        let aspects = least.into_iter().flat_map(Ignore::aspects);
        let names: Vec<_> = aspects
            .filter(|&aspect| !ignore.has(aspect))
            .map(Aspect::name)
            .collect();
        let summary = match &names[..] {
            [] => "The output differs.".into(),
            names => format!("It differs in {}.", names.join(" and ")),
        };
        // What the port adds at the end of a row belongs to that row, and not to the next.
        if let Some(row_end) = text[expected.start..at.expected].find('\n')
            && !output[actual.start..at.actual].contains('\n')
            && !output[at.actual..].starts_with(char::is_alphanumeric)
        {
            at.expected = expected.start + row_end;
        }
        at.expected = self.view.original(at.expected);
        self.add(Category::Wording, &summary, at);
    }

    fn add(&mut self, category: Category, summary: &str, at: Mismatch) {
        let transcript = self.case.transcript();
        let statement = transcript.trace.stretch_at(at.expected).0;
        // A port that cannot be followed has failed, wherever that was.
        let is_excused =
            self.waived[statement] && (category == Category::Wording || transcript.is_screen);
        if !is_excused && (self.found.len() < MOST_DIFFERENCES || category == Category::Flow) {
            self.found.push(Difference {
                category,
                summary: summary.into(),
                at,
                statement,
                is_last: category == Category::Flow
                    && self.run.output[at.actual..].trim().is_empty(),
                in_file: None,
            });
        }
    }
}

/// Some tokens, cut where rows end.
fn rows(text: &str, tokens: &[Token], some: Range<usize>) -> Vec<Range<usize>> {
    let rows = tokens[some.clone()].chunk_by(|a, b| !text[a.span.end..b.span.start].contains('\n'));
    let mut end = some.start;
    rows.map(|row| {
        end += row.len();
        end - row.len()..end
    })
    .collect()
}

/// How much of the punctuation after a question's last word belongs to the question.
fn prompt_length(rest: &str) -> usize {
    let marks = rest
        .find(|c: char| c.is_alphanumeric() || c == '\n')
        .unwrap_or(rest.len());
    let marks = rest[..marks].find(['?', ':']).map_or(0, |mark| mark + 1);
    marks + usize::from(rest[marks..].starts_with(' '))
}
