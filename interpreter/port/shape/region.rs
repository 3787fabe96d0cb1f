//! Extracts a single-entry, single-exit region from a graph, and leaves a call in its place.
//!
//! A region often runs on into code that other jumps lead to as well, and so has a second exit. That
//! code becomes a function first, so that the region can have its own call of it. If FIRE and MOVE
//! both go on either to "the enemy shoots" or to the next command, then `fire()` ends with
//! `if ...: enemy_shoots()`, and its one exit is the next command.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::movable::Pinned;
use crate::code::{Op, Stmt};
use crate::graph::{self, Budget, Exit, Graph, Node, RETURN, Role, reach};
use crate::value::Value;

/// Shared code of up to this many lines is repeated, and not made a function.
const SHORT: usize = 2;
/// The most functions that one extraction may make.
const MOST_FUNCTIONS: usize = 24;

/// A node to go on at, or `None` for the routine's return.
pub type Successor = Option<usize>;

pub struct Region {
    pub entry: usize,
    pub nodes: BTreeSet<usize>,
    pub exits: BTreeSet<Successor>,
}

/// A routine's graph, with the functions that have been extracted from it.
pub struct Extractor<'a> {
    pub graph: Graph,
    pub functions: Vec<Graph>,
    pub pinned: &'a Pinned,
    pub budget: &'a mut Budget,
    /// The index that the first function will have in the program.
    pub first_routine: usize,
    /// The end of the listing, which stands for the statement of a made-up return.
    pub end: usize,
}

impl Region {
    /// What only `entry` leads to on the way to `goal`, and the `borrowed` nodes that follow that.
    pub fn new(graph: &Graph, entry: usize, goal: Successor, borrowed: &BTreeSet<usize>) -> Self {
        let outside = Vec::from_iter(goal.filter(|&goal| goal != entry).into_iter().chain([0]));
        let shared = reach(graph, &outside, |node| node != entry);
        let is_inside = |node: usize| {
            Some(node) != goal
                && (!shared.contains(node)
                    || borrowed.contains(&node)
                    || graph[node].is_bare_exit())
        };
        let nodes = BTreeSet::from_iter(reach(graph, &[entry], is_inside).ones());
        let mut exits = BTreeSet::new();
        for &node in &nodes {
            let targets = graph[node].targets().into_iter();
            exits.extend(targets.filter(|&to| !is_inside(to)).map(Some));
            if graph[node].returns() {
                exits.insert(None);
            }
        }
        Self {
            entry,
            nodes,
            exits,
        }
    }

    pub fn lines(&self, graph: &Graph) -> usize {
        self.nodes.iter().map(|&node| graph[node].lines()).sum()
    }

    /// A `for` statement must keep its start, and only its own body can ask for its next pass.
    pub fn splits_a_count(&self, graph: &Graph) -> bool {
        graph[self.entry].is_count()
            || self.nodes.iter().any(|&node| {
                matches!((&graph[node].role, &graph[node].exit), (Role::Start, &Exit::Goto(top))
                    if graph[top].is_count() && !self.nodes.contains(&top))
            })
    }
}

impl Extractor<'_> {
    /// The region from `entry`, grown towards `goal` until it has one exit or can grow no more.
    /// `waiting` has the entries of the regions that run on into this one.
    pub fn grow(&mut self, entry: usize, goal: Successor, waiting: &[usize]) -> Option<Region> {
        let (open, mut borrowed) = ([waiting, &[entry]].concat(), BTreeSet::new());
        loop {
            let region = Region::new(&self.graph, entry, goal, &borrowed);
            let work = self.graph.len() * (2 + region.exits.len());
            self.budget.spend(work)?;
            if region.splits_a_count(&self.graph) || open.len() > MOST_FUNCTIONS {
                return None;
            }
            let is_alone = region.exits.len() == 1;
            let must_arrive = !waiting.is_empty() || goal.is_none();
            let onward = (region.exits.iter().flatten().copied())
                .filter(|&way| Some(way) != goal && !open.contains(&way))
                .map(|way| (way, reach(&self.graph, &[way], |to| Some(to) != goal)))
                .filter(|(_, ahead)| !is_alone || must_arrive && !ahead.contains(entry));
            // The way that leads to the most may also lead to the others.
            let best = onward
                .min_by_key(|(way, ahead)| (Reverse(ahead.count_ones(..)), self.graph[*way].at));
            let Some((way, ahead)) = best else {
                return Some(region);
            };
            // A loop around the region cannot become a part of it.
            if ahead.contains(entry) && !reach(&self.graph, &[0], |to| to != way).contains(entry) {
                return None;
            }
            let shared = self.grow(way, goal, &open)?;
            let has_count = shared.nodes.iter().any(|&node| self.graph[node].is_count());
            if shared.lines(&self.graph) <= SHORT && !has_count {
                borrowed.extend(shared.nodes);
            } else {
                self.make_function(&shared)?;
                borrowed.insert(way);
            }
        }
    }

    /// Moves a region into a new function. Its entry becomes the call.
    pub fn make_function(&mut self, region: &Region) -> Option<()> {
        let is_movable = |&node: &usize| !self.pinned.hold_node(&self.graph[node]);
        if region.exits.len() > 1
            || region.lines(&self.graph) <= SHORT
            || self.functions.len() == MOST_FUNCTIONS
            || !region.nodes.iter().all(is_movable)
        {
            return None;
        }
        let (at, exit) = (self.graph[region.entry].at, region.exits.first().copied());
        let start = Node::new(at, self.take_heading(region), RETURN);
        let mut function = vec![start, Node::bare(self.end, RETURN)];
        let places = append(&mut function, &self.graph, region, |_| 1);
        function[0].exit = Exit::Goto(places[&region.entry]);

        let call = Value::Call(self.first_routine + self.functions.len(), Vec::new());
        self.functions.push(function);
        self.graph[region.entry] = match exit.map(|way| way.map_or(RETURN, Exit::Goto)) {
            Some(exit) => Node::new(at, vec![Op::Do(call).at(at)], exit),
            None => Node::bare(at, Exit::Leave(Op::Halt(call))),
        };
        Some(())
    }

    /// Takes away the remarks that run on into a region, since they speak of it.
    fn take_heading(&mut self, region: &Region) -> Vec<Stmt> {
        let (before, mut node) = (graph::predecessors(&self.graph), region.entry);
        let mut heading = Vec::new();
        while let Some(&above) = before[node].iter().find(|&&above| {
            self.graph[above].is_remark() && self.graph[above].at < self.graph[node].at
        }) {
            heading.splice(..0, self.graph[above].steps.drain(..));
            node = above;
        }
        heading
    }

    /// Gives each jump into a region a copy of its own.
    pub fn repeat(&mut self, region: &Region) {
        let (old, before) = (self.graph.clone(), graph::predecessors(&self.graph));
        for &source in &before[region.entry] {
            if !region.nodes.contains(&source) {
                let copy = append(&mut self.graph, &old, region, |way| way)[&region.entry];
                self.graph[source].retarget(|to| if to == region.entry { copy } else { to });
            }
        }
    }
}

/// Adds a copy of a region to a graph, and says where each node went.
fn append(
    to: &mut Graph,
    from: &Graph,
    region: &Region,
    leave_for: impl Fn(usize) -> usize,
) -> BTreeMap<usize, usize> {
    let places = BTreeMap::from_iter(region.nodes.iter().copied().zip(to.len()..));
    for &node in &region.nodes {
        let mut copy = from[node].clone();
        copy.retarget(|target| match places.get(&target) {
            Some(&place) if !region.exits.contains(&Some(target)) => place,
            _ => leave_for(target),
        });
        to.push(copy);
    }
    places
}
