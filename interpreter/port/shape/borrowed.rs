//! Gives a loop back its body, where other code jumps in to borrow it.
//!
//! The borrower sets a flag, and `IF H=1 THEN line` lets it out just before the NEXT. The shared
//! code becomes a function, and then neither side needs to test the flag.

use std::collections::BTreeSet;

use super::region::{Cutter, Region, append};
use super::ties::Ties;
use crate::code::{Op, Program, RoutineKind};
use crate::graph::{self, Exit, Graph, Node, Role};
use crate::job::Job;
use crate::value::{Relation, Value, Var};

/// The most lines that are copied, besides the call.
const LONGEST_COPY: usize = 6;
/// The most tests that are looked into, in all.
const MOST_TESTS: usize = 20;

/// The ways in which the test can come out, as bits.
type Outcomes = u8;
const HOLDS: Outcomes = 1;
const FAILS: Outcomes = 2;
const UNKNOWN: Outcomes = 4;

/// `IF flag = set`, with the nodes that it leads to.
struct Test {
    node: usize,
    flag: Var,
    set: f64,
    yes: usize,
    no: usize,
}

pub fn give_back_bodies(job: Job, program: &mut Program, graphs: &mut Vec<Graph>) {
    if program.has_own_routines() {
        return;
    }
    let (ties, mut tests) = (Ties::new(program), Vec::new());
    for (routine, graph) in graphs.iter().enumerate() {
        tests.extend(
            (0..graph.len())
                .filter_map(|node| Test::at(graph, node))
                .map(|test| (routine, test)),
        );
    }
    for (routine, test) in tests.into_iter().take(MOST_TESTS) {
        let stores = |graph: &Graph| {
            graph
                .iter()
                .flat_map(|node| &node.steps)
                .any(|step| step.op.stores_in(test.flag))
        };
        if (graphs.iter().enumerate()).any(|(other, graph)| other != routine && stores(graph)) {
            continue;
        }
        let mut cutter = Cutter::new(
            &graphs[routine],
            &ties,
            graphs.len(),
            job.basic.statements.len(),
        );
        if test.settle(&mut cutter).is_some() {
            let (rest, functions) = (cutter.graph.into_owned(), cutter.functions);
            graphs[routine] = rest;
            for function in functions {
                program.add_routine(String::new(), RoutineKind::Lifted, Some(function[0].at));
                graphs.push(function);
            }
        }
    }
}

impl Test {
    fn at(graph: &Graph, node: usize) -> Option<Self> {
        let Exit::Branch(Value::Compare(Relation::Equal, left, right), yes, no) = &graph[node].exit
        else {
            return None;
        };
        let (&Value::Variable(flag), Role::Next(..), Role::Plain) =
            (&**left, &graph[*no].role, &graph[node].role)
        else {
            return None;
        };
        Some(Self {
            node,
            flag,
            set: right.constant()?,
            yes: *yes,
            no: *no,
        })
    }

    /// What a node's last store in the flag makes of the test.
    fn after_store(&self, node: &Node) -> Option<Outcomes> {
        let store = node
            .steps
            .iter()
            .rfind(|step| step.op.stores_in(self.flag))?;
        Some(match &store.op {
            Op::Store(_, Value::Number(number, _), _) if *number == self.set => HOLDS,
            Op::Store(_, Value::Number(..), _) => FAILS,
            _ => UNKNOWN,
        })
    }

    /// How the test could come out after each node.
    fn outcomes(&self, graph: &Graph) -> Vec<Outcomes> {
        let (mut after, mut pending) = (vec![0; graph.len()], vec![(0, UNKNOWN)]);
        while let Some((node, before)) = pending.pop() {
            let all = after[node] | self.after_store(&graph[node]).unwrap_or(before);
            if std::mem::replace(&mut after[node], all) != all {
                let on_way_to = |to: usize| match node == self.node {
                    true if to == self.yes => all & !FAILS,
                    true => all & !HOLDS,
                    false => all,
                };
                pending.extend(
                    graph[node]
                        .targets()
                        .into_iter()
                        .map(|to| (to, on_way_to(to))),
                );
            }
        }
        after
    }

    /// Gives those for whom the test holds a way of their own to it, and drops it.
    fn settle(&self, cutter: &mut Cutter) -> Option<()> {
        let (after, before) = (
            self.outcomes(&cutter.graph),
            graph::predecessors(&cutter.graph),
        );
        let (mut shared, mut pending) = (BTreeSet::new(), vec![self.node]);
        while let Some(node) = pending.pop() {
            if after[node] & UNKNOWN != 0 || shared.len() > 10 * LONGEST_COPY {
                return None;
            } else if after[node] == HOLDS | FAILS && shared.insert(node) {
                pending.extend(&before[node]);
            }
        }
        let graph = &cutter.graph;
        if shared.is_empty()
            || !shared
                .iter()
                .all(|&node| matches!(graph[node].role, Role::Plain))
            || shared.contains(&self.yes)
        {
            return None;
        }
        let regions = (shared.iter().filter(|&&node| node != self.node))
            .map(|&entry| Region::new(graph, entry, Some(self.node), &BTreeSet::new()))
            .filter(|region| {
                region.ways_out == BTreeSet::from([Some(self.node)])
                    && region.nodes.is_subset(&shared)
            });
        if let Some(body) = regions.max_by_key(|region| region.nodes.len())
            && cutter.make_function(&body).is_some()
        {
            shared.retain(|node| *node == body.entry || !body.nodes.contains(node));
        }
        let (old, graph) = (cutter.graph.to_vec(), cutter.graph.to_mut());
        let rest = Region {
            entry: self.node,
            nodes: shared,
            ways_out: BTreeSet::new(),
        };
        if rest.lines(&old) > LONGEST_COPY {
            return None;
        }
        let copies = append(graph, &old, &rest, |way| way);
        for source in (0..old.len()).filter(|&node| after[node] == HOLDS) {
            graph[source].retarget(|to| copies.get(&to).copied().unwrap_or(to));
        }
        graph[copies[&self.node]].exit = Exit::Goto(self.yes);
        graph[self.node].exit = Exit::Goto(self.no);
        Some(())
    }
}
