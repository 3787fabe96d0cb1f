//! Outlining: chooses the regions of a routine that become functions, so that it needs no flags.
//!
//! Say that two nested loops can each `GOTO 900`, where the game ends. A `break` cannot get there from
//! the inner one. But once line 900 is a function, each jump is only a call.
//!
//! The search is greedy. It extracts each candidate on trial, nests what is left, and counts what
//! that would cost a reader. It keeps those that gain, best first, and starts again until none does.

use std::collections::BTreeSet;

use super::movable::Pinned;
use super::nest::TooDeep;
use super::parts::{is_heading, lines};
use super::region::{Extractor, Region, Successor};
use super::{flags, structured, tidy};
use crate::code::{self, Op, Program, RoutineKind};
use crate::graph::{self, Exit, Graph};
use crate::job::Job;

/// What each of these costs the reader, in lines of copied code.
const DISPATCH_LOOP: usize = 60;
const FLAG: usize = 12;
const SETTING_A_FLAG: usize = 3;
/// A function that no remark heads has a worse name, and worse still where no jump lands.
const FUNCTION: usize = 1;
const NO_REMARK: usize = 3;
const NO_LANDING: usize = 2;
/// A candidate that gains less is not worth making.
const LEAST_GAIN: usize = 3;

/// Code of up to this many lines may be repeated at each jump to it.
const LONGEST_COPY: usize = 4;
/// The nodes that may be visited in all. A program that needs more keeps its flags.
const EFFORT: usize = 60_000_000;
/// A larger graph would use up that effort before one round of the search had ended.
const MOST_NODES: usize = 4_000;
/// Nesting a node takes about as long as visiting it this often.
const NESTING: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    entry: usize,
    goal: Successor,
    form: Form,
    /// Shared code on the way to the goal may become functions too.
    may_spread: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// A function, and one call that the jumps lead to.
    Function,
    /// A function, and a call in place of each jump.
    Calls,
    /// The code itself in place of each jump.
    Copies,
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
    effort: usize,
}

pub fn outline(job: Job, program: &mut Program, mut graphs: Vec<Graph>) {
    let mut outliner = Outliner {
        job,
        pinned: Pinned::new(program),

        effort: EFFORT,
    };
    let (given, mut routine) = (graphs.len(), 0);
    while routine < graphs.len() {
        let mut graph = std::mem::take(&mut graphs[routine]);
        let mut is_new = routine >= given;
        while graph.len() <= MOST_NODES && outliner.improve(&mut graph, &mut graphs) {
            is_new = true;
        }
        for function in &graphs[program.routines.len()..] {
            program.add_routine(String::new(), RoutineKind::Lifted, Some(function[0].at));
        }
        if is_new {
            let body = structured(job, program, graph);
            program.routines[routine].body =
                body.unwrap_or_else(|TooDeep| unreachable!("it was nested on trial"));
        }
        routine += 1;
    }
}

impl Outliner<'_> {
    /// Makes the candidates that help, best first, and adds their functions to `graphs`.
    fn improve(&mut self, graph: &mut Graph, graphs: &mut Vec<Graph>) -> bool {
        let Some(mut now) = self.read(graph) else {
            return false;
        };
        let (mut promising, mut endings) = (Vec::new(), Vec::new());
        for candidate in self.candidates(graph, &now).into_iter().flatten() {
            if let Some(trial) = self.try_candidate(graph, graphs.len(), candidate)
                && trial.cost + LEAST_GAIN <= now.cost
            {
                promising.push((trial.cost, candidate));
                let halts = matches!(trial.rest[candidate.entry].exit, Exit::Leave(Op::Halt(_)));
                endings.extend(
                    promising
                        .last()
                        .filter(|_| halts && candidate.form == Form::Calls),
                );
            }
        }
        // Endings are plainly functions, and once they have gone, less is left to mend.
        if !endings.is_empty() {
            promising = endings;
        }
        promising.sort();
        let (first_cost, mut has_changed) = (now.cost, false);
        for (at, &(_, candidate)) in promising.iter().enumerate() {
            // A candidate that has lost ground to the next waits for another round.
            let rival = promising
                .get(at + 1)
                .map_or(LEAST_GAIN, |next| first_cost - next.0);
            if let Some(trial) = self.try_candidate(graph, graphs.len(), candidate)
                && trial.cost + rival <= now.cost
            {
                (*graph, now, has_changed) = (trial.rest, trial.reading, true);
                graphs.extend(trial.functions);
            }
        }
        has_changed
    }

    fn spend(&mut self, amount: usize) -> Option<()> {
        self.effort = self.effort.saturating_sub(amount);
        (self.effort > 0).then_some(())
    }

    fn read(&mut self, graph: &Graph) -> Option<Reading> {
        self.spend(NESTING * graph.len())?;
        let mut scratch = Program::default();
        let nested = structured(self.job, &mut scratch, graph.clone()).ok()?;
        let body = tidy::tidy(nested.clone(), true);
        let (flags, dispatch_loops) = (flags::needed(&body), scratch.variables.len());
        let flagged = flags::suspects(&nested, &flags.keys().copied().collect()).into_iter();
        let (mut seen, mut repeats) = (BTreeSet::new(), 0);
        code::walk(&nested, &mut |stmt| {
            let is_choice = matches!(stmt.op, Op::If(..) | Op::Match(..));
            repeats += usize::from(is_choice && !seen.insert(stmt.at));
        });
        let of_flags: usize = flags
            .values()
            .map(|jumps| FLAG + SETTING_A_FLAG * jumps)
            .sum();

        Some(Reading {
            cost: lines(&body) + of_flags + DISPATCH_LOOP * dispatch_loops,
            flagged: (flagged.map(|label| label.node))
                .filter(|&node| node < graph.len())
                .collect(),
            is_tangled: dispatch_loops + repeats > 0,
        })
    }

    /// A region starts where several jumps lead, where a choice leads, or at a heading.
    fn candidates(&mut self, graph: &Graph, reading: &Reading) -> Option<BTreeSet<Candidate>> {
        if reading.flagged.is_empty() && !reading.is_tangled {
            return None;
        }
        let mut candidates = BTreeSet::new();
        for (entry, sources) in graph::predecessors(graph).iter().enumerate() {
            let is_head = |&from: &usize| {
                sources.len() > 1
                    || !matches!(graph[from].exit, Exit::Goto(_))
                    || graph[entry].steps.iter().any(is_heading) && !graph[from].is_remark()
            };
            if !sources.first().is_some_and(is_head) {
                continue;
            }
            self.spend(2 * graph.len())?;
            let own = Region::new(graph, entry, None, &BTreeSet::new());
            let mut add = |goal: Successor, form: Form, may_spread: bool| {
                candidates.insert(Candidate {
                    entry,
                    goal,
                    form,
                    may_spread,
                });
            };
            let is_flagged = reading.flagged.contains(&entry);
            if sources.len() > 1 && (reading.is_tangled || is_flagged) {
                add(None, Form::Copies, false);
                for goal in own.exits.iter().copied().chain([None]) {
                    add(goal, Form::Calls, is_flagged || goal.is_none());
                }
            }
            // Inside a function, the jumps to its goal are returns.
            for &goal in &reading.flagged {
                if own.exits.contains(&Some(goal)) || own.nodes.contains(&goal) {
                    add(Some(goal), Form::Function, false);
                }
            }
        }
        Some(candidates)
    }

    fn try_candidate(
        &mut self,
        graph: &Graph,
        first_routine: usize,
        candidate: Candidate,
    ) -> Option<Trial> {
        self.spend(graph.len())?;
        // An earlier candidate may have taken the entry away.
        let sources = graph::predecessors(graph).swap_remove(candidate.entry);
        sources.first()?;
        let end = self.job.basic.statements.len();
        let mut extractor = Extractor::new(graph, &self.pinned, first_routine, end);
        extractor.may_spread = candidate.may_spread;
        let is_made = make(&mut extractor, candidate);
        let (rest, functions, work) = (extractor.graph, extractor.functions, extractor.work);
        let rest = is_made.map(|()| rest.into_owned());
        self.spend(work)?;
        let rest = rest?;
        let reading = self.read(&rest)?;
        let mut cost = reading.cost;
        for function in &functions {
            let first = function[0].targets()[0];
            let mut heading = function[0].steps.iter().chain(&function[first].steps);
            let is_remarked = heading.next().is_some_and(|step| step.op.is_comment());
            cost += self.read(function)?.cost + FUNCTION + usize::from(!is_remarked) * NO_REMARK;
        }
        let runs_on = |&from: &usize| graph[from].at + 1 == graph[candidate.entry].at;
        cost += usize::from(sources.iter().all(runs_on)) * NO_LANDING;

        Some(Trial {
            rest,
            reading,
            functions,
            cost,
        })
    }
}

fn make(extractor: &mut Extractor, candidate: Candidate) -> Option<()> {
    let (entry, form) = (candidate.entry, candidate.form);
    if form == Form::Copies {
        let region = Region::new(&extractor.graph, entry, None, &BTreeSet::new());
        let is_fit = region.lines(&extractor.graph) <= LONGEST_COPY
            && !region.splits_a_count(&extractor.graph);
        return is_fit.then(|| extractor.repeat(&region));
    }
    let region = extractor.grow(entry, candidate.goal, &[])?;
    extractor.make_function(&region)?;
    if form == Form::Calls {
        let nodes = BTreeSet::from([entry]);
        extractor.repeat(&Region { nodes, ..region });
    }
    Some(())
}
