//! What every form of the report says.

use crate::suite::TestSuite;
use crate::verdict::Verdict;

pub struct Results<'a> {
    pub suite: &'a TestSuite,
    pub verdicts: Vec<Verdict>,
    /// The least share of the listing that the plays must cover, in percent.
    pub min_coverage: usize,
}

impl Results<'_> {
    pub fn listing(&self) -> &str {
        &self.suite.program().listing.source.name
    }

    pub fn reached_enough(&self) -> bool {
        self.suite.coverage.percent() >= self.min_coverage
    }

    pub fn all_pass(&self) -> bool {
        self.reached_enough() && self.verdicts.iter().all(Verdict::agrees)
    }

    pub fn replies(&self) -> usize {
        self.suite
            .cases
            .iter()
            .map(|case| case.play.replies.len())
            .sum()
    }

    /// One word for how a port did.
    pub fn outcome(&self, verdict: &Verdict) -> &'static str {
        if verdict.error.is_some() {
            "error"
        } else if !verdict.agrees() {
            "fail"
        } else if self.reached_enough() {
            "pass"
        } else {
            "unproven"
        }
    }
}
