//! The loops and the dominator tree of a graph in which each loop has one way in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};

use crate::graph::{self, Graph};

pub struct Dominators {
    /// The reachable nodes, so that only jumps to the top of a loop go backwards. Apart from
    /// that, they keep the order of the text.
    pub order: Vec<usize>,
    /// The immediate dominator: the nearest node that every path to this one passes.
    pub parent: Vec<usize>,
    /// How many nodes jump forward to each.
    pub ways_in: Vec<usize>,
    /// The sources of the back edges to each node.
    pub back_edges: Vec<Vec<usize>>,
    rank: Vec<usize>,
    /// The top of the innermost loop around each node, apart from one that it is the top of.
    around: Vec<Option<usize>>,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        let count = graph.len();
        let before = graph::predecessors(graph);
        let edges = (0..count).flat_map(|to| before[to].iter().map(move |&from| (from, to)));
        let mut flow = DiGraph::<(), (), usize>::from_edges(edges);
        let entry = flow
            .node_indices()
            .next()
            .unwrap_or_else(|| flow.add_node(()));
        let tree = dominators::simple_fast(&flow, entry);
        let parent = (0..count)
            .map(|node| {
                tree.immediate_dominator(node.into())
                    .map_or(0, NodeIndex::index)
            })
            .collect();
        // A back edge leads to a node that a depth-first search finishes later.
        let mut finished = vec![0; count];
        for (time, node) in DfsPostOrder::new(&flow, entry).iter(&flow).enumerate() {
            finished[node.index()] = time;
        }
        let mut back_edges = before.clone();
        for (to, sources) in back_edges.iter_mut().enumerate() {
            sources.retain(|&from| finished[from] <= finished[to]);
        }
        let ways_in = (0..count)
            .map(|node| before[node].len() - back_edges[node].len())
            .collect();
        let (order, rank) = (Vec::new(), vec![usize::MAX; count]);
        let mut this = Self {
            order,
            parent,
            ways_in,
            back_edges,
            rank,
            around: vec![None; count],
        };
        this.sort(graph);
        this.find_loops(&before);
        this
    }

    pub fn is_top(&self, node: usize) -> bool {
        !self.back_edges[node].is_empty()
    }

    pub fn goes_back(&self, from: usize, to: usize) -> bool {
        self.rank[to] <= self.rank[from]
    }

    /// The tops of the loops that hold `node`, innermost first.
    pub fn loops(&self, node: usize) -> impl Iterator<Item = usize> {
        let innermost = if self.is_top(node) {
            Some(node)
        } else {
            self.around[node]
        };
        std::iter::successors(innermost, |&top| self.around[top])
    }

    /// The tops of the loops that hold `from` but not `to`, innermost first.
    pub fn loops_left(&self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        self.loops(from)
            .take_while(move |&top| self.loops(to).all(|other| other != top))
    }

    fn sort(&mut self, graph: &Graph) {
        let mut waiting = self.ways_in.clone();
        let mut ready = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, node))) = ready.pop() {
            self.rank[node] = self.order.len();
            self.order.push(node);
            for target in graph[node].targets() {
                if !self.goes_back(node, target) {
                    waiting[target] -= 1;
                    if waiting[target] == 0 {
                        ready.push(Reverse((graph[target].at, target)));
                    }
                }
            }
        }
    }

    fn find_loops(&mut self, before: &[Vec<usize>]) {
        for &top in self.order.iter().rev() {
            let mut pending = self.back_edges[top].clone();
            while let Some(mut node) = pending.pop() {
                while let Some(outer) = self.around[node] {
                    node = outer;
                }
                if node != top {
                    self.around[node] = Some(top);
                    pending.extend(&before[node]);
                }
            }
        }
    }
}
