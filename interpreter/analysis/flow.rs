//! Where control can go from each statement.
//!
//! Conditions are not evaluated: every branch counts as possible. A GOSUB is a call that comes
//! back to the next statement, so following successors never leaves the routine it started in.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

pub use super::jumps::callees;
use super::jumps::{declared_entries, restart, written_successors};
use super::loops::{self, Closing};
use super::reach::Graph;
use language::dialects::builtin::Builtin;
use language::resolve::Program;
use language::resolve::program::Kind;

#[derive(Debug)]
pub struct Flow {
    successors: Vec<Vec<usize>>,
    closings: BTreeMap<usize, Closing>,
    /// Each statement as the main program reaches it, and then each as a call does.
    reached: FixedBitSet,
    /// In order of entry, with those that only unreachable statements call.
    pub subroutines: Vec<Subroutine>,
}

#[derive(Debug)]
pub struct Subroutine {
    pub entry: usize,
    /// The GOSUB and ON..GOSUB statements that name it, in order.
    pub callers: Vec<usize>,
}

impl Flow {
    pub fn new(program: &Program) -> Self {
        let count = program.statements.len();
        let mut flow = Self {
            successors: (0..count)
                .map(|at| written_successors(program, at))
                .collect(),
            closings: BTreeMap::new(),
            reached: FixedBitSet::new(),
            subroutines: subroutines(program),
        };
        flow.closings = loops::closings(program, &flow.successors);
        for (&next, closing) in &flow.closings {
            flow.successors[next].extend(closing.openers.iter().map(|opener| opener + 1));
        }
        flow.reached = flow.reach(program);
        flow
    }

    /// The statements that can run next in the same routine. The number of statements stands for
    /// the end of the program. A fault is taken to go on, so that one mistake hides nothing else.
    pub fn successors(&self, statement: usize) -> &[usize] {
        self.successors.get(statement).map_or(&[], Vec::as_slice)
    }

    pub fn is_reachable(&self, statement: usize) -> bool {
        self.reached[statement] || self.in_call(statement)
    }

    /// Whether it can run inside a subroutine, or inside a routine of several lines.
    pub fn in_call(&self, statement: usize) -> bool {
        self.reached[self.successors.len() + statement]
    }

    /// The statements and their successors.
    pub(super) fn graph(&self) -> Graph {
        Graph::new(self.successors.len(), |at| self.successors[at].clone())
    }

    /// What a NEXT can close. `None` for other statements, and for a NEXT that no run gets to.
    pub fn closing(&self, next: usize) -> Option<&Closing> {
        self.closings.get(&next)
    }

    fn reach(&self, program: &Program) -> FixedBitSet {
        let count = self.successors.len();
        let graph = Graph::new(2 * count, |node| {
            let (at, side) = (node % count, node - node % count);
            let inside = self.successors[at].iter().filter(|&&next| next < count);
            let mut onward: Vec<usize> = inside.map(|next| side + next).collect();
            onward.extend(callees(program, at).into_iter().map(|entry| count + entry));
            onward.extend(restart(program, at));
            // POP turns a subroutine into a part of its caller.
            if matches!(program.statements[at].kind, Kind::Command(Builtin::Pop, _))
                && at + 1 < count
            {
                onward.push(at + 1);
            }
            onward
        });
        graph.reach(
            declared_entries(program)
                .map(|entry| count + entry)
                .chain([0]),
        )
    }
}

fn subroutines(program: &Program) -> Vec<Subroutine> {
    let mut callers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (at, statement) in program.statements.iter().enumerate() {
        if !statement.kind.is_gosub() {
            continue;
        }
        for entry in callees(program, at) {
            let list = callers.entry(entry).or_default();
            if list.last() != Some(&at) {
                list.push(at);
            }
        }
    }
    callers
        .into_iter()
        .map(|(entry, callers)| Subroutine { entry, callers })
        .collect()
}
