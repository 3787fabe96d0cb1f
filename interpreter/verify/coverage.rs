//! How much of the listing the plays ran: its statements, and each way out of its IFs and ONs.
//!
//! Remarks and DATA do not count, nor does what is waived, or what nothing leads to.

use std::collections::{BTreeSet, HashSet};

use analysis::flow::Flow;
use language::resolve::Program;
use language::resolve::program::Kind;

use super::clues;
use super::transcript::Transcript;

#[derive(Default)]
pub struct Coverage {
    /// Each line's number, and how much of it ran.
    pub lines: Vec<(u32, Reach)>,
    pub statements: Share,
    pub branches: Share,
}

#[derive(Clone, Copy, Default)]
pub struct Share {
    pub reached: usize,
    pub all: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Never,
    Partly,
    /// Every statement ran, but a test did not go every way.
    OneWay,
    Fully,
}

impl Share {
    /// Adds some items, and says how many of them were missed.
    fn count(&mut self, items: impl Iterator<Item = bool>) -> usize {
        let missed = self.all - self.reached;
        items.for_each(|is_reached| {
            (self.reached, self.all) = (self.reached + usize::from(is_reached), self.all + 1)
        });
        self.all - self.reached - missed
    }
}

impl Coverage {
    pub(crate) fn new(program: &Program, transcripts: &[&Transcript], waived: &[bool]) -> Self {
        let (statements, flow) = (&program.statements, Flow::new(program));
        let has_run = |at: usize| {
            transcripts
                .iter()
                .any(|t| t.reached.get(at) != Some(&false))
        };
        let steps = transcripts
            .iter()
            .flat_map(|transcript| transcript.trace.path.windows(2));
        let steps = steps.map(|step| (step[0] as usize, step[1] as usize));
        let taken: HashSet<_> = steps
            .filter(|step| matches!(statements[step.0].kind, Kind::If { .. } | Kind::On { .. }))
            .collect();
        let branches = |at: usize| {
            let (test, targets) = match &statements[at].kind {
                Kind::If {
                    condition,
                    otherwise,
                } if !condition.unconverted().is_literal() => {
                    (condition, BTreeSet::from([at + 1, *otherwise]))
                }
                Kind::On {
                    selector, targets, ..
                } => (
                    selector,
                    targets
                        .iter()
                        .filter_map(|target| target.statement)
                        .collect(),
                ),
                _ => return Vec::new(),
            };
            // The statements of a function come between a test that calls it and the branch.
            let is_taken = |to| {
                taken.contains(&(at, to))
                    || test.has_call() && !program.bodies.is_empty() && has_run(at) && has_run(to)
            };
            targets.into_iter().map(is_taken).collect()
        };

        let counts = |&at: &usize| {
            clues::is_code(program, at) && !waived[at] && (flow.is_reachable(at) || has_run(at))
        };
        let code: Vec<usize> = (0..statements.len()).filter(counts).collect();
        let mut this = Self::default();
        for line in code.chunk_by(|&a, &b| statements[a].line == statements[b].line) {
            let not_run = this.statements.count(line.iter().map(|&at| has_run(at)));
            let not_taken = this
                .branches
                .count(line.iter().flat_map(|&at| branches(at)));
            let reach = match (not_run, not_taken) {
                (0, 0) => Reach::Fully,
                (0, _) => Reach::OneWay,
                _ if not_run < line.len() => Reach::Partly,
                _ => Reach::Never,
            };
            this.lines.push((program.line_label(line[0]), reach));
        }
        this
    }

    pub fn lines_reached(&self) -> usize {
        self.lines
            .iter()
            .filter(|line| line.1 != Reach::Never)
            .count()
    }

    /// Of the statements and the branches together. It is rounded down, so that 100 means all.
    pub fn percent(&self) -> usize {
        let Self {
            statements,
            branches,
            ..
        } = self;
        (100 * (statements.reached + branches.reached))
            .checked_div(statements.all + branches.all)
            .unwrap_or(100)
    }
}
