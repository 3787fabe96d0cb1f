//! Outlining: chooses the regions of a routine that become functions, so that it needs no flags.
//!
//! Say that two nested loops can each `GOTO 900`, where the game ends. A `break` cannot get there from
//! the inner one. But once line 900 is a function, each jump is only a call.
//!
//! The search is greedy. It extracts each candidate on trial, nests what is left, and counts what
//! that would cost a reader. It keeps those that gain, best first, and starts again until none does.

use std::collections::BTreeSet;

use super::movable::Pinned;
use super::parts::lines;
use super::region::{Extractor, Region, Successor};
use super::{flags, structured, tidy};
use crate::code::{self, Op, Program, RoutineKind};
use crate::graph::{self, Budget, Graph};
use crate::job::Job;

/// What each of these costs the reader, in lines of copied code.
const DISPATCH_LOOP: usize = 60;
const FLAG: usize = 12;
const SETTING_A_FLAG: usize = 3;
/// A function that no remark heads has a worse name.
const FUNCTION: usize = 1;
const NO_REMARK: usize = 3;
/// A candidate that gains less is not worth making.
const LEAST_GAIN: usize = 3;

/// Code of up to this many lines may be repeated at each jump to it.
const LONGEST_COPY: usize = 3;
/// The nodes that may be visited in all. A program that needs more keeps its flags.
const EFFORT: usize = 60_000_000;
/// A larger graph would use up that effort before one round of the search had ended.
const MOST_NODES: usize = 4_000;
/// Nesting a node takes about as long as visiting it this often.
const NESTING: usize = 40;

/// What takes the place of each jump to a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// The code itself.
    Copies,
    /// A call of a function, which returns on the way to this goal.
    Calls(Successor),
}

/// How a graph would read.
struct Reading {
    cost: usize,
    /// The nodes that some jump needs a flag to reach.
    flagged: BTreeSet<usize>,
    /// Jumps enter its loops by the side.
    is_tangled: bool,
}

/// A graph after a candidate.
struct Trial {
    rest: Graph,
    reading: Reading,
    functions: Vec<Graph>,
    /// That of the rest and of the functions.
    cost: usize,
}

struct Outliner<'a> {
    job: Job<'a>,
    pinned: Pinned,
    budget: Budget,
    /// Those of all routines, with the functions that have been made.
    graphs: Vec<Graph>,
}

pub fn outline(job: Job, program: &mut Program, graphs: Vec<Graph>) {
    let (given, mut routine) = (graphs.len(), 0);
    let mut outliner = Outliner {
        job,
        pinned: Pinned::new(program),
        budget: Budget(EFFORT),
        graphs,
    };
    while let Some(mut graph) = outliner.graphs.get_mut(routine).map(std::mem::take) {
        let mut is_new = routine >= given;
        while graph.len() <= MOST_NODES && outliner.improve(&mut graph).is_some() {
            is_new = true;
        }
        for function in &outliner.graphs[program.routines.len()..] {
            program.add_routine(String::new(), RoutineKind::Lifted, Some(function[0].at));
        }
        if is_new {
            let body = structured(job, program, graph);
            program.routines[routine].body = body.expect("it was nested on trial");
        }
        routine += 1;
    }
}

impl Outliner<'_> {
    /// Makes the candidates that help, best first. `None` if there are none.
    fn improve(&mut self, graph: &mut Graph) -> Option<()> {
        let (mut now, mut promising) = (self.read(graph)?, BTreeSet::new());
        // A region starts where several jumps lead.
        for (entry, sources) in graph::predecessors(graph).iter().enumerate() {
            if sources.len() < 2 || !now.is_tangled && !now.flagged.contains(&entry) {
                continue;
            }
            self.budget.spend(2 * graph.len())?;
            let mut goals = Region::new(graph, entry, None, &BTreeSet::new()).exits;
            goals.insert(None);
            for form in goals.into_iter().map(Form::Calls).chain([Form::Copies]) {
                let cost = self.try_out(graph, entry, form).map(|trial| trial.cost);
                let cost = cost.filter(|cost| cost + LEAST_GAIN <= now.cost);
                promising.extend(cost.map(|cost| (cost, entry, form)));
            }
        }
        let (first_cost, mut progress) = (now.cost, None);
        while let Some((_, entry, form)) = promising.pop_first() {
            // A candidate that has lost ground to the next waits for another round.
            let rival = promising.first().map(|next| first_cost - next.0);
            if let Some(trial) = self.try_out(graph, entry, form)
                && trial.cost + rival.unwrap_or(LEAST_GAIN) <= now.cost
            {
                (*graph, now, progress) = (trial.rest, trial.reading, Some(()));
                self.graphs.extend(trial.functions);
            }
        }
        progress
    }

    fn read(&mut self, graph: &Graph) -> Option<Reading> {
        self.budget.spend(NESTING * graph.len())?;
        let mut scratch = Program::default();
        let nested = structured(self.job, &mut scratch, graph.clone())?;
        let body = tidy::tidy(nested.clone(), true);
        let (flags, dispatch_loops) = (flags::needed(&body), scratch.variables.len());
        let flagged = flags::suspects(&nested, &flags.keys().copied().collect());
        let mut seen = BTreeSet::new();
        let is_repeated = code::statements(&nested)
            .any(|stmt| matches!(stmt.op, Op::If(..) | Op::Match(..)) && !seen.insert(stmt.at));
        let of_flags = FLAG * flags.len() + SETTING_A_FLAG * flags.values().sum::<usize>();
        Some(Reading {
            cost: lines(&body) + of_flags + DISPATCH_LOOP * dispatch_loops,
            flagged: flagged.iter().map(|label| label.node).collect(),
            is_tangled: dispatch_loops > 0 || is_repeated,
        })
    }

    fn try_out(&mut self, graph: &Graph, entry: usize, form: Form) -> Option<Trial> {
        self.budget.spend(graph.len())?;
        // An earlier candidate may have taken the entry away.
        graph::predecessors(graph)[entry].first()?;
        let mut extractor = Extractor {
            graph: graph.clone(),
            functions: Vec::new(),
            pinned: &self.pinned,
            budget: &mut self.budget,
            first_routine: self.graphs.len(),
            end: self.job.basic.statements.len(),
        };
        let mut region = match form {
            Form::Copies => Region::new(graph, entry, None, &BTreeSet::new()),
            Form::Calls(goal) => extractor.grow(entry, goal, &[])?,
        };
        if form != Form::Copies {
            extractor.make_function(&region)?;
            region.nodes = BTreeSet::from([entry]);
        } else if region.lines(graph) > LONGEST_COPY || region.splits_a_count(graph) {
            return None;
        }
        extractor.repeat(&region);
        let (rest, functions) = (extractor.graph, extractor.functions);
        let reading = self.read(&rest)?;
        let mut cost = reading.cost;
        for function in &functions {
            let first = function[0].targets()[0];
            let mut heading = function[0].steps.iter().chain(&function[first].steps);
            let is_remarked = heading.next().is_some_and(|step| step.op.is_comment());
            cost += self.read(function)?.cost + FUNCTION + usize::from(!is_remarked) * NO_REMARK;
        }
        Some(Trial {
            rest,
            reading,
            functions,
            cost,
        })
    }
}
