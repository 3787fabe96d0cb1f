//! How much of the listing the plays ran: its statements, and each way out of its IFs and ONs.
//!
//! Remarks and DATA do not count, nor does what is waived, or what nothing leads to.

use std::collections::{BTreeSet, HashSet};

use analysis::flow::Flow;
use language::resolve::Program;
use language::resolve::program::{Expr, Kind, RoutineKind};

use crate::transcript::Transcript;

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
    fn count(&mut self, are_reached: Vec<bool>) -> usize {
        let missed = are_reached.iter().filter(|is| !**is).count();
        self.all += are_reached.len();
        self.reached += are_reached.len() - missed;
        missed
    }
}

impl Coverage {
    pub fn new(program: &Program, transcripts: &[&Transcript], waived: &[bool]) -> Self {
        let (statements, flow) = (&program.statements, Flow::new(program));
        let has_run = |at| {
            transcripts
                .iter()
                .any(|t| t.reached.get(at) != Some(&false))
        };
        let steps = transcripts.iter().flat_map(|t| t.trace.path.windows(2));
        let steps = steps.map(|step| (step[0] as usize, step[1] as usize));
        let is_test = |at: usize| matches!(statements[at].kind, Kind::If { .. } | Kind::On { .. });
        let taken: HashSet<_> = steps.filter(|step| is_test(step.0)).collect();
        let branches = |&at: &usize| {
            let (test, targets) = branches(&statements[at].kind, at)?;
            // The statements of a function come between a test that calls it and the branch.
            let is_hidden = test.has_call() && !program.bodies.is_empty() && has_run(at);
            let is_taken = |to| taken.contains(&(at, to)) || is_hidden && has_run(to);
            Some(Vec::from_iter(targets.into_iter().map(is_taken)))
        };
        let counts = |&at: &usize| match statements[at].kind {
            Kind::Nothing | Kind::Remark | Kind::Data(_) | Kind::Jump(_) => false,
            Kind::Define(id) if program.routine(id).kind != RoutineKind::Def => false,
            _ => !waived[at] && (flow.is_reachable(at) || has_run(at)),
        };
        let code: Vec<usize> = (0..statements.len()).filter(counts).collect();
        let mut this = Self::default();
        for line in code.chunk_by(|&a, &b| statements[a].line == statements[b].line) {
            let are_run = line.iter().map(|&at| has_run(at)).collect();
            let are_taken = line.iter().filter_map(branches).flatten().collect();
            let reach = match (
                this.statements.count(are_run),
                this.branches.count(are_taken),
            ) {
                (0, 0) => Reach::Fully,
                (0, _) => Reach::OneWay,
                (not_run, _) if not_run < line.len() => Reach::Partly,
                _ => Reach::Never,
            };
            this.lines.push((program.line_label(line[0]), reach));
        }
        this
    }

    /// Of the statements and the branches together. It is rounded down, so that 100 means all.
    pub fn percent(&self) -> usize {
        let reached = self.statements.reached + self.branches.reached;
        let all = self.statements.all + self.branches.all;
        (100 * reached).checked_div(all).unwrap_or(100)
    }
}

/// The test that statement `at` makes, and the statements that it chooses between.
fn branches(kind: &Kind, at: usize) -> Option<(&Expr, BTreeSet<usize>)> {
    match kind {
        Kind::If {
            condition,
            otherwise,
        } if !condition.unconverted().is_literal() => {
            Some((condition, [at + 1, *otherwise].into()))
        }
        Kind::On { selector, .. } => {
            let targets = kind.targets().iter().filter_map(|target| target.statement);
            Some((selector, targets.collect()))
        }
        _ => None,
    }
}
