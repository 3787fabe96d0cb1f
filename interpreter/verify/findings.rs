//! Gathers the differences from all of a port's runs, and finds a short play for the first few.

use std::collections::{BTreeMap, BTreeSet};

use crate::case::{Case, Port, PortRun};
use crate::compare::{Ignore, mismatch};
use crate::differences::Comparison;
use crate::play::{Play, stdin_of};
use crate::shrink::{shortened, shrink};
use crate::suite::TestSuite;
use crate::transcript::Transcript;
use crate::verdict::Finding;
use crate::wording::{Catalogue, Glossary, Pair};

/// The first findings get their plays shrunk, each in at most so many runs of the port.
const SHRINKING_RUNS: [usize; 3] = [40, 12, 12];

/// What is known of one port from all its runs.
pub struct Grader<'a> {
    pub suite: &'a TestSuite,
    pub glossary: Glossary<'a>,
    /// It is not given the replies to waived questions.
    omits_waived: bool,
}

impl<'a> Grader<'a> {
    pub fn new(suite: &'a TestSuite, cases: &[Case], runs: &[PortRun]) -> Self {
        let catalogue = || Catalogue::new(suite.program(), &suite.cases, &suite.waived);
        let catalogue = suite.catalogue.get_or_init(catalogue);
        let plays = cases
            .iter()
            .zip(runs)
            .filter(|it| !it.0.transcript.is_screen);
        let pairs = Vec::from_iter(plays.map(|(case, run)| Pair::new(catalogue, case, run)));
        Self {
            suite,
            glossary: Glossary::learn(catalogue, &pairs),
            omits_waived: cases
                .iter()
                .any(|it| it.input != stdin_of(&it.play.replies)),
        }
    }

    pub fn case(&self, play: Play) -> Case {
        let case = Case::new(&self.suite.codes, play, self.suite.ignore);
        match self.omits_waived {
            true => self.suite.without_waived_replies(case),
            false => case,
        }
    }

    pub fn compare<'b>(&'b self, case: &'b Case, run: &'b PortRun) -> Comparison<'b> {
        Comparison::new(self.suite, &self.glossary, case, run)
    }

    /// With no `port` to run again, plays are only cut off where the difference shows.
    pub fn findings(
        &self,
        all: &[Comparison],
        mut port: Option<&mut Port>,
    ) -> Result<Vec<Finding>, String> {
        let mut findings = distinct(all.iter().flat_map(|one| &one.found));
        let causes = findings.iter_mut().filter(|it| it.follows.is_none());
        for (index, (found, runs)) in causes.zip(SHRINKING_RUNS).enumerate() {
            if index > 0 && (!found.is_logic() || port.is_none()) {
                break;
            } else if let Some(port) = &mut port {
                self.shrink(found, runs, *port)?;
            }
            let own = Transcript::new(&self.suite.codes.own, &self.cut_short(found));
            found.rounding_line = self.rounding_line(found);
            found.recording = Some(own.recording);
        }
        Ok(findings)
    }

    /// If 64-bit floats would make the listing differ in the row that the port does, the line at which
    /// they first send it another way, or else the line of the difference.
    fn rounding_line(&self, found: &Finding) -> Option<u32> {
        let codes = &self.suite.codes;
        let [own, wide] =
            [&codes.own, codes.wide.as_ref()?].map(|it| Transcript::new(it, &found.play));
        let at = mismatch(&*own.output, &*wide.output, Ignore::FORM)?.expected;
        let mut steps = own.trace.path.windows(2).zip(wide.trace.path.windows(2));
        let fork = steps.find(|(a, b)| a != b);
        let line = fork.map_or(found.line, |(step, _)| self.suite.line(step[0] as usize).0);
        let between = &own.output[at.min(found.offset)..at.max(found.offset)];
        (!between.contains('\n')).then_some(line)
    }

    fn cut_short(&self, found: &Finding) -> Play {
        shortened(&self.suite.codes.own, &found.play, found.replies.len())
    }

    /// Replaces a finding with the same in as short a play as can be found.
    fn shrink(&self, best: &mut Finding, runs: usize, port: &mut Port) -> Result<(), String> {
        let (start, statement) = (self.cut_short(best), best.statement);
        let mut shows_fault = |play: Play| -> Result<Option<Play>, String> {
            let cases = [self.case(play)];
            let runs = port(&cases)?;
            let mut all = runs
                .iter()
                .flat_map(|run| self.compare(&cases[0], run).found);
            // A port that only ran out of replies is not to be called a crash.
            let same = all.find(|new| {
                let is_clear = !new.is_unclear || new.summary == best.summary;
                new.key() == best.key() && new.follows.is_none() && is_clear
            });
            Ok(same.map(|mut new| {
                // A shorter play may stop before the port floods.
                if best.summary.starts_with(&new.summary) {
                    new.summary = best.summary.clone();
                }
                new.plays = best.plays;
                *best = new;
                self.cut_short(best)
            }))
        };
        shows_fault(start.clone())?;
        shrink(&self.suite.codes.own, statement, start, runs, shows_fault)
    }
}

/// The clearest finding of each category at each line: causes, then their effects, and then wording.
fn distinct<'a>(all: impl Iterator<Item = &'a Finding>) -> Vec<Finding> {
    let rank = |it: &Finding| (it.follows.is_some(), it.is_unclear, it.replies.len());
    let (mut best, mut has_followed) = (BTreeMap::new(), BTreeSet::new());
    for new in all {
        has_followed.extend(new.follows.map(|_| new.key()));
        let (old, plays) = best.entry(new.key()).or_insert((new, 0));
        *plays += 1;
        if rank(new) < rank(old) {
            *old = new;
        }
    }
    let best = best.into_values().map(|(it, plays)| Finding {
        plays,
        ..it.clone()
    });
    let (mut logic, wording): (Vec<_>, Vec<_>) = best.partition(Finding::is_logic);
    logic.sort_by_key(|it| {
        (
            rank(it).0,
            has_followed.contains(&it.key()),
            it.category,
            rank(it).2,
        )
    });
    [logic, wording].concat()
}
