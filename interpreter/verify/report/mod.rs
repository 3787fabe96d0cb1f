//! Says what `verify` found, for a person or for a program.

pub mod json;
pub mod junit;
mod table;
pub mod text;

use crate::suite::TestSuite;
use crate::verdict::Verdict;

/// What every form of the report says.
pub struct Results<'a> {
    pub suite: &'a TestSuite,
    pub verdicts: Vec<Verdict>,
    /// The least share of the listing that the plays must cover, in percent.
    pub min_coverage: usize,
}

impl Results<'_> {
    fn listing(&self) -> &str {
        &self.suite.program().listing.source.name
    }

    fn reached_enough(&self) -> bool {
        self.suite.coverage.percent() >= self.min_coverage
    }

    fn replies(&self) -> usize {
        let cases = self.suite.cases.iter();
        cases.map(|case| case.play.replies.len()).sum()
    }

    /// One word for how a port did.
    fn outcome(&self, verdict: &Verdict) -> &'static str {
        match (&verdict.error, verdict.agrees(), self.reached_enough()) {
            (Some(_), ..) => "error",
            (_, false, _) => "fail",
            (_, true, false) => "unproven",
            (_, true, true) => "pass",
        }
    }

    /// How many ports have this outcome.
    fn count(&self, outcome: &str) -> usize {
        let all = self.verdicts.iter();
        all.filter(|it| self.outcome(it) == outcome).count()
    }

    pub fn all_pass(&self) -> bool {
        self.count("pass") == self.verdicts.len()
    }
}
