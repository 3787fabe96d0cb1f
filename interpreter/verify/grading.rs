//! Runs a port on a test suite, and gives its verdict.

use std::collections::BTreeSet;

use crate::case::{Case, Exit, Port};
use crate::compare::Aspect;
use crate::differences::Comparison;
use crate::findings::Grader;
use crate::randomness;
use crate::suite::TestSuite;
use crate::verdict::{Finding, Verdict};

impl TestSuite {
    /// The error says why the port could not be run.
    pub fn verify(&self, port: &mut Port) -> Result<Verdict, String> {
        let first = self.verdict(&self.cases, port)?;
        // A port need not ask a question that is waived.
        let cases = self.cases.iter().cloned();
        let cases = Vec::from_iter(cases.map(|case| self.without_waived_replies(case)));
        let has_same_input = |(a, b): (&Case, &Case)| a.input == b.input;
        if first.agrees() || cases.iter().zip(&self.cases).all(has_same_input) {
            return Ok(first);
        }
        let second = self.verdict(&cases, port)?;
        Ok(std::cmp::max_by_key(second, first, |verdict| verdict.score))
    }

    fn verdict(&self, cases: &[Case], port: &mut Port) -> Result<Verdict, String> {
        let runs = port(cases)?;
        let (all, ran_all) = (|| cases.iter().zip(&runs), runs.len() == cases.len());
        let mut verdict = Verdict {
            plays_run: runs.len(),
            plays_passed: runs.len(),
            score: 100,
            ..Verdict::default()
        };
        if ran_all && all().all(|(case, run)| case.passes(run, self.ignore)) {
            return Ok(verdict);
        }
        let grader = Grader::new(self, cases, &runs);
        let comparisons = Vec::from_iter(all().map(|(case, run)| grader.compare(case, run)));
        let failed = || comparisons.iter().filter(|one| !one.found.is_empty());
        verdict.plays_passed -= failed().count();
        if self.ignore.has(Aspect::Wording) {
            let rewordings = grader.glossary.rewordings();
            let row = |(at, own, port): (_, &str, &str)| (self.line(at).0, own.into(), port.into());
            verdict.rewordings = rewordings.map(row).collect();
            verdict.rewordings.sort_by_key(|row| row.0);
        }
        if verdict.agrees() {
            return Ok(verdict);
        }

        let passes = |ignore| failed().all(|one| one.case.passes(one.run, ignore));
        let is_reworded = |one: &Comparison| {
            !one.case.transcript.is_screen && !one.found.iter().any(Finding::is_logic)
        };
        let reworded = failed()
            .all(is_reworded)
            .then_some(self.ignore.with(Aspect::Wording));
        verdict.remedy = self
            .ignore
            .least_for(passes)
            .or(reworded)
            .filter(|_| ran_all);
        // Each further run of a port that hangs could cost the whole time limit.
        let may_hang = failed().any(|one| matches!(one.run.exit, Exit::Hung(_)));
        if verdict.remedy.is_none() && !may_hang {
            verdict.randomness = randomness::diagnose(&grader, &comparisons, port)?;
        }
        let may_rerun = !may_hang && verdict.randomness.is_none();
        if may_rerun && verdict.remedy.is_none() {
            verdict.mirrored = randomness::mirrored_line(self, &comparisons, port)?;
        }
        verdict.findings = grader.findings(&comparisons, may_rerun.then_some(port))?;
        verdict.score = self.score(&comparisons);
        Ok(verdict)
    }

    /// For a port that fails: the share of the lines that print which it got to, and never got wrong.
    fn score(&self, comparisons: &[Comparison]) -> usize {
        let lines = |Case {
                         transcript: own, ..
                     }: &Case,
                     end: Option<usize>| {
            let text = &own.output[..end.unwrap_or(own.output.len())];
            BTreeSet::from_iter(own.trace.printers_of(text).map(|at| self.line(at).0))
        };
        let all = BTreeSet::from_iter(self.cases.iter().flat_map(|case| lines(case, None)));
        let mut right =
            BTreeSet::from_iter(comparisons.iter().flat_map(|it| lines(it.case, it.lost_at)));
        for found in comparisons.iter().flat_map(|one| &one.found) {
            right.remove(&found.line);
        }
        (100 * right.len() / all.len().max(1)).min(99)
    }
}
