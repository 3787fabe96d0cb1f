//! Chooses the regions of a routine that become functions, so that it needs no flags.
//!
//! It tries each likely cut, nests what is left, and keeps the cuts that cost a reader least.

use std::collections::BTreeSet;

use super::nest::TooDeep;
use super::parts::{LONGEST, is_heading, lines};
use super::region::{Cutter, Region, Way, reach};
use super::ties::Ties;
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
/// What is gained when a long routine loses a section of at least so many lines.
const SECTION: usize = 16;
const SHORTEST_SECTION: usize = 6;
/// A cut that gains less is not worth making.
const LEAST_GAIN: usize = 3;

/// Code of up to this many lines may be repeated at each jump to it.
const LONGEST_COPY: usize = 4;
/// The nodes that may be visited in all. A program that needs more keeps its flags.
const EFFORT: usize = 60_000_000;
/// Nesting a node takes about as long as visiting it this often.
const NESTING: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cut {
    entry: usize,
    goal: Way,
    form: Form,
    /// Shared code on the way to the goal may become functions too.
    may_spread: bool,
    /// A loop reads best from its hub, so a cut that leads to the middle of a round leaves that.
    pinned: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// A function, and one call that the jumps lead to.
    Function,
    /// The same, for one of the things that a long routine can choose to do.
    Section,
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
    lines: usize,
}

/// A graph after a cut.
struct Trial {
    rest: Graph,
    reading: Reading,
    functions: Vec<Graph>,
    /// That of the rest and of the functions.
    cost: usize,
}

struct Outliner<'a> {
    job: Job<'a>,
    ties: Ties,
    /// The listing has divided itself, so no routine of it is too long.
    has_own_routines: bool,
    effort: usize,
}

pub fn outline(job: Job, program: &mut Program, mut graphs: Vec<Graph>) {
    let mut outliner = Outliner {
        job,
        ties: Ties::new(program),
        has_own_routines: program.has_own_routines(),
        effort: EFFORT,
    };
    let (given, mut routine) = (graphs.len(), 0);
    while routine < graphs.len() {
        let mut graph = std::mem::take(&mut graphs[routine]);
        let mut is_new = routine >= given;
        while outliner.improve(&mut graph, &mut graphs) {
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

/// The line that a game keeps coming back to: the first without which only small cycles are left.
fn hub(graph: &Graph, joins: &[usize]) -> Option<usize> {
    let all = Vec::from_iter(0..graph.len());
    let largest_without = |hub: usize| {
        let targets = |node: usize| {
            if node == hub {
                Vec::new()
            } else {
                graph[node].targets()
            }
        };
        graph::components(&all, targets)
            .iter()
            .map(Vec::len)
            .max()
            .unwrap_or(0)
    };
    let whole = largest_without(0);
    let left = joins.iter().map(|&join| (largest_without(join), join));
    let best = left
        .filter(|&(size, _)| size < whole)
        .min_by_key(|&(size, join)| (size.max(whole / 4), graph[join].at));
    best.map(|(_, join)| join)
}

/// The other nodes of the loop that a hub is the top of.
fn round(graph: &Graph, hub: usize) -> BTreeSet<usize> {
    let outside = reach(graph, &[0], |node| node != hub);
    let inside = Vec::from_iter((0..graph.len()).filter(|node| !outside.contains(node)));
    let cycles = graph::components(&inside, |node| graph[node].targets()).into_iter();
    let own = cycles.filter(|cycle| cycle.contains(&hub)).flatten();
    own.filter(|&node| node != hub).collect()
}

impl Outliner<'_> {
    /// Makes the cuts that help, best first, and adds their functions to `graphs`.
    fn improve(&mut self, graph: &mut Graph, graphs: &mut Vec<Graph>) -> bool {
        let Some(mut now) = self.read(graph) else {
            return false;
        };
        let (mut promising, mut endings) = (Vec::new(), Vec::new());
        for cut in self.likely_cuts(graph, &now).into_iter().flatten() {
            if let Some(trial) = self.try_cut(graph, graphs.len(), cut)
                && trial.cost + LEAST_GAIN <= now.cost
            {
                let halts = matches!(trial.rest[cut.entry].exit, Exit::Leave(Op::Halt(_)));
                let is_ending = halts && cut.form == Form::Calls;
                if is_ending {
                    &mut endings
                } else {
                    &mut promising
                }
                .push((trial.cost, cut));
            }
        }
        // Endings are plainly functions, and once they have gone, less is left to mend.
        if !endings.is_empty() {
            promising = endings;
        }
        promising.sort();
        let (first_cost, mut has_cut) = (now.cost, false);
        for (at, &(_, cut)) in promising.iter().enumerate() {
            // A cut that has lost ground to the next waits for another round.
            let rival = promising
                .get(at + 1)
                .map_or(LEAST_GAIN, |next| first_cost - next.0);
            if let Some(trial) = self.try_cut(graph, graphs.len(), cut)
                && trial.cost + rival <= now.cost
            {
                (*graph, now, has_cut) = (trial.rest, trial.reading, true);
                graphs.extend(trial.functions);
            }
        }
        has_cut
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
        let lines = lines(&body);
        Some(Reading {
            cost: lines + of_flags + DISPATCH_LOOP * dispatch_loops,
            flagged: (flagged.map(|label| label.node))
                .filter(|&node| node < graph.len())
                .collect(),
            lines,
            is_tangled: dispatch_loops + repeats > 0,
        })
    }

    fn likely_cuts(&mut self, graph: &Graph, reading: &Reading) -> Option<BTreeSet<Cut>> {
        let is_long = reading.lines > LONGEST && !self.has_own_routines;
        if reading.flagged.is_empty() && !reading.is_tangled && !is_long {
            return None;
        }
        let before = graph::predecessors(graph);
        let joins = Vec::from_iter((0..graph.len()).filter(|&node| before[node].len() > 1));
        self.spend(4 * joins.len() * graph.len())?;
        let (hub, mut cuts) = (hub(graph, &joins), BTreeSet::new());
        let round = hub.map(|hub| round(graph, hub)).unwrap_or_default();
        for (entry, sources) in before.iter().enumerate() {
            let is_remark = |node: usize| graph[node].steps.iter().any(is_heading);
            let is_head = match sources[..] {
                [] => false,
                [from] => {
                    is_remark(entry) && !graph[from].is_remark()
                        || !matches!(graph[from].exit, Exit::Goto(_))
                }
                _ => true,
            };
            if !is_head {
                continue;
            }
            self.spend(2 * graph.len())?;
            let own = Region::new(graph, entry, None, &BTreeSet::new());
            let mut add = |goal: Way, form: Form, may_spread: bool| {
                let pinned = hub.filter(|_| goal.is_some_and(|goal| round.contains(&goal)));
                cuts.insert(Cut {
                    entry,
                    goal,
                    form,
                    may_spread,
                    pinned,
                });
            };
            let is_flagged = reading.flagged.contains(&entry);
            if sources.len() > 1 && (reading.is_tangled || is_flagged) {
                add(None, Form::Copies, false);
                for goal in own.ways_out.iter().copied().chain([hub, None]) {
                    add(goal, Form::Calls, is_flagged || goal == hub);
                }
            }
            let start = hub.filter(|_| round.contains(&entry)).unwrap_or(0);
            let is_chosen = || {
                own.ways_out
                    .iter()
                    .any(|&way| own.can_be_passed_by(graph, start, way))
            };
            if is_long
                && is_remark(entry)
                && is_chosen()
                && (SHORTEST_SECTION..reading.lines / 2).contains(&own.lines(graph))
            {
                for goal in own.ways_out.iter().copied().chain([hub, None]) {
                    add(goal, Form::Section, true);
                }
            }
            // Inside a function, the jumps to its goal are returns.
            for &goal in reading.flagged.iter().chain(&hub) {
                let is_section = is_remark(entry) || sources.len() > 1;
                if own.ways_out.contains(&Some(goal)) || own.nodes.contains(&goal) {
                    add(Some(goal), Form::Function, is_section && Some(goal) == hub);
                }
            }
        }
        Some(cuts)
    }

    fn try_cut(&mut self, graph: &Graph, first_routine: usize, cut: Cut) -> Option<Trial> {
        self.spend(graph.len())?;
        // An earlier cut may have taken the entry away.
        let sources = graph::predecessors(graph).swap_remove(cut.entry);
        sources.first()?;
        let end = self.job.basic.statements.len();
        let mut cutter = Cutter::new(graph, &self.ties, first_routine, end);
        (cutter.may_spread, cutter.pinned) = (cut.may_spread, cut.pinned);
        let is_cut = make(&mut cutter, cut);
        let (rest, functions, work) = (cutter.graph, cutter.functions, cutter.work);
        let rest = is_cut.map(|()| rest.into_owned());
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
        let runs_on = |&from: &usize| graph[from].at + 1 == graph[cut.entry].at;
        cost += usize::from(sources.iter().all(runs_on)) * NO_LANDING;
        cost = cost.saturating_sub(usize::from(cut.form == Form::Section) * SECTION);
        Some(Trial {
            rest,
            reading,
            functions,
            cost,
        })
    }
}

fn make(
    cutter: &mut Cutter,
    Cut {
        entry, goal, form, ..
    }: Cut,
) -> Option<()> {
    if form == Form::Copies {
        let region = Region::new(&cutter.graph, entry, None, &BTreeSet::new());
        let is_fit =
            region.lines(&cutter.graph) <= LONGEST_COPY && !region.splits_a_count(&cutter.graph);
        return is_fit.then(|| cutter.repeat(&region));
    }
    let region = cutter.grow(entry, goal, &[])?;
    cutter.make_function(&region)?;
    if form == Form::Calls {
        let nodes = BTreeSet::from([entry]);
        cutter.repeat(&Region { nodes, ..region });
    }
    Some(())
}
