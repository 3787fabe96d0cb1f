//! Lists the differences in one run of a port.
//!
//! The glossary says which of the port's words stand for each message, up to the first difference
//! of flow. Any difference within such a pair, other than a wrong value, is one of wording.

use std::ops::Range;

use crate::case::{Case, Exit, PortRun};
use crate::compare::{Aspect, Ignore, Mismatch};
use crate::screens;
use crate::suite::TestSuite;
use crate::transcript::Echo;
use crate::verdict::Category::{Flow, Wording};
use crate::verdict::{Category, Excerpt, Finding};
use crate::wording::{Glossary, LEFT_OUT, MISPLACED, Match, Pair, WRONG_NUMBER, changed_rows};

pub struct Comparison<'a> {
    suite: &'a TestSuite,
    pub case: &'a Case,
    pub run: &'a PortRun,
    /// The first difference of each category at each line. A run that passes has none.
    pub found: Vec<Finding>,
    /// Where in the transcript the port could no longer be followed.
    pub lost_at: Option<usize>,
    /// If the port does not echo, each reply, and the offset at which a terminal would show it.
    /// They are put into its side of a report, so that it is easier to read beside the listing's.
    replies: Vec<(usize, String)>,
}

impl<'a> Comparison<'a> {
    pub fn new(suite: &'a TestSuite, words: &Glossary, case: &'a Case, run: &'a PortRun) -> Self {
        let mut this = Self {
            suite,
            case,
            run,
            found: Vec::new(),
            lost_at: None,
            replies: Vec::new(),
        };
        // A message may not be reworded in one play, and left as it is in another.
        if case.ignore.has(Aspect::Wording) || !case.passes(run, case.ignore) {
            this.compare_output(words);
            this.compare_ending();
        }
        this
    }

    fn compare_output(&mut self, glossary: &Glossary) {
        let (case, output, own) = (self.case, &self.run.output, &self.case.transcript);
        let mut printers = own.trace.printers_of(&own.output);
        if output.trim().is_empty() && printers.any(|at| !self.suite.waived[at]) {
            self.lose(&case.ending(self.run.exit, false), Mismatch::default());
        } else if own.is_screen {
            for (difference, at) in screens::differences(&own.output, output, case.ignore) {
                self.add(difference, at);
            }
            self.lost_at = self.found.last().map(|last| last.offset);
        } else {
            self.follow(&Pair::new(glossary.catalogue, case, self.run), glossary);
        }
    }

    fn compare_ending(&mut self) {
        let (case, run, own) = (self.case, self.run, &self.case.transcript);
        let end = Mismatch::new(own.output.len(), run.output.len());
        let is_lenient = case.ignore.has(Aspect::Wording) || self.suite.waived.contains(&true);
        if run.left_children {
            let summary = "The port ended, and left other processes running. They were stopped.";
            self.add((Flow, summary), end);
        } else if self.lost_at.is_some() {
            // What it did after that means nothing.
        } else if !case.may_end_with(run.exit) {
            self.add((Flow, &case.ending(run.exit, true)), end);
        } else if let Some(file) = case.file_difference(run) {
            let statement = file.statement.unwrap_or(own.trace.running);
            let mut finding = self.finding((Flow, &file.summary), end, statement);
            ([finding.listing, finding.port], finding.errors) = (file.sides, String::new());
            let is_waived = self.suite.waived[statement];
            self.found.extend((!is_waived).then_some(finding));
        } else if self.found.is_empty() && !is_lenient {
            let at = own.furthest_mismatch(&run.output, case.ignore);
            self.add((Wording, "The output differs."), at.unwrap_or(end));
        }
    }

    fn follow(&mut self, pair: &Pair, glossary: &Glossary) {
        let (matches, ignore) = (Vec::from_iter(glossary.follow(pair)), self.case.ignore);
        let hidden = match glossary.echoes {
            true => Vec::new(),
            false => self.hide_echoes(pair, &matches),
        };
        let mut next = 0;
        for (index, occurrence) in pair.script.iter().enumerate() {
            let (fault, own) = (glossary.faults[occurrence.message], &occurrence.tokens);
            let (Some(found), None) = (matches.get(index), fault.filter(|it| it.0 == Flow)) else {
                return self.diverge(pair, glossary, index, next);
            };
            next = found.next;
            if pair.message(index).is_waived {
                continue;
            } else if let Some(fault) = fault {
                let wrong = pair.first_wrong_number(own.clone(), found.tokens.clone());
                let first = pair.place(own.start, found.tokens.start);
                self.add(fault, wrong.unwrap_or(first));
                continue;
            }
            for at in glossary.wrong_values(pair, occurrence, found) {
                self.add(WRONG_NUMBER, at);
            }
            if !ignore.has(Aspect::Wording) {
                for (summary, at) in changed_rows(pair, index, found, &hidden, ignore) {
                    self.add((Wording, &summary), at);
                }
            }
        }
    }

    /// Fills `replies` for a port that does not echo, and gives the bytes that it leaves out.
    fn hide_echoes(&mut self, pair: &Pair, matches: &[Match]) -> Vec<Range<usize>> {
        let (own, output) = (&self.case.transcript, &self.run.output);
        let asked = matches.iter().zip(&pair.script);
        for ((found, _), question) in asked.filter(|it| it.1.echo.is_some()).zip(&own.questions) {
            let (gap, echo) = (pair.port.gap(found.next), &question.echo);
            let marks = gap.lines().next().and_then(|row| row.find(['?', ':']));
            let rest = &gap[marks.map_or(0, |mark| mark + 1)..];
            let rest = rest.strip_prefix(' ').unwrap_or(rest);
            let at = pair.port.offset(found.next) - rest.len();
            if !self.case.ignore.has(Aspect::Echo) && !echo.is_empty() {
                let summary = "The listing echoes each reply, and the port does not.";
                self.add((Wording, summary), Mismatch::new(echo.start, at));
                break;
            }
            // A port that prints its question as a whole line has ended that line itself.
            self.replies.push(match rest.starts_with('\n') {
                true => (at, format!(" {}", own.output[echo.clone()].trim_end())),
                false => (at, own.output[echo.clone()].into()),
            });
        }
        let reach = |&echo: &Echo| {
            let at = own.mismatch(output, Ignore::FORM.without(Aspect::Spacing), echo);
            at.map_or(usize::MAX, |at| at.actual)
        };
        own.hidden(std::cmp::max_by_key(Echo::LineEnd, Echo::Hidden, reach))
    }

    /// The port does not say an occurrence at token `start`, or its words for it are at fault.
    fn diverge(&mut self, pair: &Pair, glossary: &Glossary, index: usize, start: usize) {
        // The blame passes over the rows that the port has word for word.
        let (own, rest) = (&pair.script[index].tokens, pair.port.shape(start..));
        let mut bounds = pair.own.row_bounds(own.clone()).into_iter();
        let at = bounds.rfind(|&end| rest.starts_with(&pair.own.shape(own.start..end)));
        let at = at.unwrap_or(own.start);
        let port = start + at - own.start;
        if let Some(wrong) = pair.first_wrong_number(own.start..at, start..port) {
            self.add(WRONG_NUMBER, wrong);
        }
        let says = |index| glossary.read(pair, index, start);
        let has_ended = pair.own.shape(own.clone()).starts_with(&rest) || port == pair.port.len();
        let summary = match glossary.faults[pair.script[index].message] {
            _ if has_ended => &self.case.ending(self.run.exit, false),
            Some(fault) if says(index).is_some() => fault.1,
            _ if pair.message(index).ends && at == own.end => {
                "The listing ends here, and the port goes on."
            }
            _ if says(index + 1).is_some_and(|next| next.next > start) => LEFT_OUT.1,
            _ if glossary.is_known(pair, port) => MISPLACED.1,
            _ => "The port goes another way.",
        };
        self.lose(summary, pair.place(at, port));
    }

    fn lose(&mut self, summary: &str, at: Mismatch) {
        let mut summary = String::from(summary);
        if self.run.exit == Exit::Flooded && !self.case.is_open() {
            summary += " It later printed without end.";
        }
        self.add((Flow, &summary), at);
        self.lost_at = Some(at.expected);
    }

    fn add(&mut self, (category, summary): (Category, &str), at: Mismatch) {
        let own = &self.case.transcript;
        let statement = own.trace.printer_at(at.expected).0;
        // A port that cannot be followed has failed, wherever that was.
        let is_excused = self.suite.waived[statement] && (category == Wording || own.is_screen);
        let key = (category, self.suite.line(statement).0);
        if !is_excused && self.found.iter().all(|old| old.key() != key) {
            let finding = self.finding((category, summary), at, statement);
            self.found.push(finding);
        }
    }

    fn finding(&self, (category, summary): (Category, &str), at: Mismatch, by: usize) -> Finding {
        let (case, run, own) = (self.case, self.run, &self.case.transcript);
        let ((line, source), all) = (self.suite.line(by), &case.play.replies);
        let replies = &all[..own.replies_before(at.expected).min(all.len())];
        let is_last_turn = replies.len() == all.len() && !own.is_screen;
        let is_last = category == Flow && run.output[at.actual..].trim().is_empty();
        let is_cause = |old: &&Finding| old.is_logic() && category != Wording && !own.is_screen;
        let miscounts = ![0, own.drawn].contains(&run.draws.len()) && run.exit != Exit::Flooded;
        let drawer = |&(_, at): &(_, _)| format!("line {}", self.suite.line(at).0);
        let (mut shown, mut offset) = (run.output.clone(), at.actual);
        for (place, reply) in self.replies.iter().rev() {
            shown.insert_str(*place, reply);
            offset += if *place <= at.actual { reply.len() } else { 0 };
        }
        Finding {
            category,
            line,
            source: source.into(),
            summary: summary.into(),
            listing: Excerpt::new(&own.output, at.expected),
            port: Excerpt::new(&shown, offset),
            replies: replies.into(),
            follows: self.found.iter().find(is_cause).map(|cause| cause.line),
            errors: if is_last { &run.errors } else { "" }.into(),
            draws: (category != Wording && is_last_turn && miscounts).then(|| {
                [
                    own.trace.draws.iter().map(drawer).collect(),
                    run.draws.clone(),
                ]
                .map(tally)
            }),
            play: case.play.clone(),
            offset: at.expected,
            statement: by,
            is_last,
            is_unclear: is_last && is_last_turn && case.is_open(),
            ..Finding::default()
        }
    }
}

/// How often each place comes, in the order that they first do.
fn tally(places: Vec<String>) -> Vec<(String, usize)> {
    let mut counts: Vec<(String, usize)> = Vec::new();
    for place in places {
        match counts.iter_mut().find(|known| known.0 == place) {
            Some(known) => known.1 += 1,
            None => counts.push((place, 1)),
        }
    }
    counts
}
