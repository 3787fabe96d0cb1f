//! Gathers the differences from all of a port's runs, and finds a short play for the first few.

use std::collections::BTreeMap;
use std::rc::Rc;

use vm::compile::code::Code;

use super::case::{Case, Exit, Port, Run};
use super::compare::Ignore;
use super::differences::differences;
use super::habits::Habits;
use super::play::Play;
use super::shrink::{Shrinker, shortened};
use super::transcript::Transcript;
use super::verdict::{Excerpt, Finding, Kind};

/// The first findings get their plays shrunk, each in at most so many runs of the port.
const SHRINKING_RUNS: [usize; 3] = [40, 12, 12];

pub struct Inquiry<'a> {
    pub codes: &'a [Rc<Code>],
    pub ignore: Ignore,
    pub habits: Habits,
}

/// A difference, and the play in which it was seen.
struct Sighting {
    finding: Finding,
    play: Play,
    statement: Option<usize>,
    /// The port stopped here, but perhaps only because it had no replies left.
    is_unclear: bool,
}

impl Sighting {
    /// The less, the better it shows the difference.
    fn rank(&self) -> (bool, bool, usize) {
        let finding = &self.finding;
        (
            finding.follows.is_some(),
            self.is_unclear,
            finding.replies.len(),
        )
    }
}

impl Inquiry<'_> {
    /// With no `port` to run again, plays are only cut off where the difference shows.
    pub fn findings(
        &self,
        failed: &[(&Case, &Run)],
        mut port: Option<&mut Port>,
    ) -> Result<Vec<Finding>, String> {
        let mut sightings = self.distinct(failed);
        let causes = sightings
            .iter_mut()
            .filter(|seen| seen.finding.follows.is_none());
        for (index, (seen, runs)) in causes.zip(SHRINKING_RUNS).enumerate() {
            if index > 0 && (seen.finding.kind == Kind::Wording || port.is_none()) {
                break;
            }
            seen.play = self.cut_short(seen);
            if let Some(port) = &mut port {
                self.shrink(seen, runs, *port)?;
            }
            seen.finding.recording = Some(Transcript::of(&self.codes[0], &seen.play).recording);
        }
        Ok(sightings.into_iter().map(|seen| seen.finding).collect())
    }

    /// The best sighting of each kind of difference at each line, in the order of the report.
    fn distinct(&self, failed: &[(&Case, &Run)]) -> Vec<Sighting> {
        let mut distinct: BTreeMap<(Kind, u32), Sighting> = BTreeMap::new();
        for (case, run) in failed {
            for mut new in self.sightings(case, run) {
                let key = (new.finding.kind, new.finding.line);
                if let Some(old) = distinct.get_mut(&key) {
                    old.finding.plays += 1;
                    new.finding.plays = old.finding.plays;
                    if old.rank() <= new.rank() {
                        continue;
                    }
                }
                distinct.insert(key, new);
            }
        }
        let mut sightings: Vec<_> = distinct.into_values().collect();
        sightings.sort_by_key(|seen| match seen.finding.kind {
            Kind::Wording => (Kind::Wording, false, 0),
            kind => (
                kind,
                seen.finding.follows.is_some(),
                seen.finding.replies.len(),
            ),
        });
        sightings
    }

    /// The first difference of each kind at each line in one run.
    fn sightings(&self, case: &Case, run: &Run) -> Vec<Sighting> {
        let (answer, retyped, differences) = differences(case, run, &self.habits);
        let (program, transcript) = (&self.codes[0].program, &answer.transcript);
        let mut sightings: Vec<Sighting> = Vec::new();
        // The lines of the first difference of flow, and of the first of flow or numbers.
        let (mut strayed, mut erred) = (None, None);
        for difference in differences {
            let (kind, at) = (difference.kind, difference.at);
            let statement = answer.printer_of(difference.blamed, self.codes, &case.play);
            let line = statement.map_or(0, |at| program.line_label(at));
            let is_known = |old: &Sighting| (old.finding.kind, old.finding.line) == (kind, line);
            if strayed == Some(line) || sightings.iter().any(is_known) {
                continue;
            }
            let source =
                statement.map(|at| program.listing.lines[program.statements[at].line].body);
            let replies = &case.play.replies;
            let given = transcript.replies_before(at.expected).min(replies.len());
            let is_last_turn = given == replies.len() && !transcript.is_screen;
            let mut finding = Finding {
                kind,
                line,
                source: source.map_or("", |body| program.text(body).trim()).into(),
                summary: difference.summary,
                listing: Excerpt::new(&transcript.output, at.expected),
                port: retyped.excerpt(at.actual),
                replies: replies[..given].to_vec(),
                plays: 1,
                follows: if kind == Kind::Wording {
                    strayed
                } else {
                    erred
                },
                errors: String::new(),
                draws: None,
                recording: None,
                saved_as: None,
            };
            if difference.is_last {
                finding.errors = run.errors.clone();
            }
            if is_last_turn
                && run.drawn > 0
                && run.drawn != transcript.drawn
                && run.exit != Exit::Flooded
            {
                finding.draws = Some((transcript.drawn, run.drawn));
            }
            if kind == Kind::Flow {
                strayed.get_or_insert(line);
            }
            if kind != Kind::Wording {
                erred.get_or_insert(line);
            }
            sightings.push(Sighting {
                finding,
                play: case.play.clone(),
                statement,
                is_unclear: difference.is_last && is_last_turn && answer.is_open(case.ignore),
            });
        }
        sightings
    }

    fn cut_short(&self, seen: &Sighting) -> Play {
        shortened(&self.codes[0], &seen.play, seen.finding.replies.len())
    }

    /// Replaces a sighting with the same in as short a play as can be found.
    fn shrink(&self, best: &mut Sighting, runs: usize, port: &mut Port) -> Result<(), String> {
        let Some(statement) = best.statement else {
            return Ok(());
        };
        let start = best.play.clone();
        let mut shows_fault = |play: Play| -> Result<Option<Play>, String> {
            let case = Case::new(self.codes, play, self.ignore);
            let run = port(std::slice::from_ref(&case))?.pop();
            let Some(run) = run.filter(|run| !case.passes(run, self.ignore)) else {
                return Ok(None);
            };
            // A port that only ran out of replies is not to be called a crash.
            let is_same = |new: &Sighting| {
                let (old, is_unclear, new) = (&best.finding, new.is_unclear, &new.finding);
                (new.kind, new.line, new.follows) == (old.kind, old.line, None)
                    && (!is_unclear || new.summary == old.summary)
            };
            let Some(mut seen) = self.sightings(&case, &run).into_iter().find(is_same) else {
                return Ok(None);
            };
            (seen.finding.plays, seen.play) = (best.finding.plays, self.cut_short(&seen));
            *best = seen;
            Ok(Some(best.play.clone()))
        };
        shows_fault(start.clone())?;
        let mut shrinker = Shrinker {
            code: &self.codes[0],
            statement,
            work: 0,
        };
        shrinker.shrink(start, runs, &mut shows_fault)
    }
}
