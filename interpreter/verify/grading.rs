//! Runs a port on a test suite, and gives its verdict.

use std::collections::BTreeSet;

use super::case::{Case, Exit, Port};
use super::compare::Aspect;
use super::differences::Comparison;
use super::findings::Grader;
use super::randomness;
use super::suite::TestSuite;
use super::transcript::Transcript;
use super::verdict::{Category, Verdict};

impl TestSuite {
    pub fn verify(&self, name: &str, port: &mut Port) -> Verdict {
        let verdict = self.verdict(&self.cases, port).and_then(|first| {
            // A port need not ask a question that is waived.
            let cases: Vec<Case> = self
                .cases
                .iter()
                .map(|case| self.without_waived_replies(case))
                .collect();
            if first.agrees()
                || cases
                    .iter()
                    .zip(&self.cases)
                    .all(|(a, b)| a.input == b.input)
            {
                return Ok(first);
            }
            let second = self.verdict(&cases, port)?;
            Ok(if second.score > first.score {
                second
            } else {
                first
            })
        });
        Verdict {
            name: name.into(),
            ..verdict.unwrap_or_else(Verdict::from_error)
        }
    }

    fn verdict(&self, cases: &[Case], port: &mut Port) -> Result<Verdict, String> {
        let runs = port(cases)?;
        let all = || cases.iter().zip(&runs);
        let mut verdict = Verdict {
            plays_run: runs.len(),
            plays_passed: runs.len(),
            score: 100,
            ..Verdict::default()
        };
        if runs.len() == cases.len() && all().all(|(case, run)| case.passes(run, self.ignore)) {
            return Ok(verdict);
        }
        let grader = Grader::new(self, cases, &runs);
        let comparisons: Vec<Comparison> =
            all().map(|(case, run)| grader.compare(case, run)).collect();
        let failed: Vec<_> = comparisons
            .iter()
            .filter(|one| !one.found.is_empty())
            .collect();
        verdict.plays_passed -= failed.len();
        if self.ignore.has(Aspect::Wording) {
            verdict.rewordings = grader.glossary.rewordings(self.program());
        }
        if failed.is_empty() {
            return Ok(verdict);
        }

        let is_wording = |one: &&Comparison| {
            one.found
                .iter()
                .all(|found| found.category == Category::Wording)
        };
        if runs.len() == cases.len() {
            let passes = |ignore| failed.iter().all(|one| one.case.passes(one.run, ignore));
            let can_reword = failed
                .iter()
                .all(|one| is_wording(one) && !one.case.transcript().is_screen);
            let reworded = can_reword.then_some(self.ignore.with(Aspect::Wording));
            verdict.remedy = self.ignore.least_for(passes).or(reworded);
        }
        // Each further run of a port that hangs could cost the whole time limit.
        let may_hang = failed
            .iter()
            .any(|one| matches!(one.run.exit, Exit::Hung(_)));
        if verdict.remedy.is_none() && !may_hang {
            verdict.randomness = randomness::diagnose(&grader, cases, &runs, port)?;
        }
        let may_rerun = !may_hang && verdict.randomness.is_none();
        if may_rerun && verdict.remedy.is_none() {
            verdict.mirrored = randomness::mirrored_line(self, cases, &failed, port)?;
        }
        verdict.findings = grader.findings(&failed, may_rerun.then_some(port))?;
        verdict.score = self.score(&comparisons);
        Ok(verdict)
    }

    /// For a port that fails: the share of the lines that print which it got to, and never got wrong.
    fn score(&self, comparisons: &[Comparison]) -> usize {
        let line = |statement: usize| self.program().statements.get(statement).map(|s| s.line);
        let lines_before = |case: &Case, end: usize| -> Vec<_> {
            let Transcript { trace, output, .. } = case.transcript();
            trace
                .printers_of(&output[..end.min(output.len())])
                .map(line)
                .collect()
        };
        let all: BTreeSet<_> = self
            .cases
            .iter()
            .flat_map(|case| lines_before(case, usize::MAX))
            .collect();
        let mut right: BTreeSet<_> = comparisons
            .iter()
            .flat_map(|one| lines_before(one.case, one.followed_to))
            .collect();
        for found in comparisons.iter().flat_map(|one| &one.found) {
            right.remove(&line(found.statement));
        }
        (100 * right.len() / all.len().max(1)).min(99)
    }
}
