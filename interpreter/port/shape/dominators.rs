//! The dominator tree and the natural loops of a reducible graph.
//!
//! A node dominates another if every path from the entry to that passes it. An edge to a node's own
//! dominator is a back edge, and its target is a loop header. The loop is all that can reach the back
//! edge without passing the header. With the edges 1>2, 2>3, 3>2 and 2>4, node 2 dominates 3 and 4,
//! 3>2 is a back edge, and the loop is 2 and 3.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::algo::dominators;
use petgraph::graph::DiGraph;
use petgraph::visit::{DfsPostOrder, Walker};

use crate::graph::{self, Graph};

pub struct Dominators {
    /// The reachable nodes, so that only jumps to the header of a loop go backwards. Apart from
    /// that, they keep the order of the text.
    pub order: Vec<usize>,
    /// The immediate dominator: the nearest node that every path to this one passes.
    pub parent: Vec<usize>,
    /// How many nodes jump forward to each.
    pub in_degree: Vec<usize>,
    /// The sources of the back edges to each node.
    pub back_edges: Vec<Vec<usize>>,
    rank: Vec<usize>,
    /// The header of the innermost loop around each node, apart from one that it is the header of.
    around: Vec<Option<usize>>,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        let count = graph.len();
        let before = graph::predecessors(graph);
        let edges = (0..count).flat_map(|to| before[to].iter().map(move |&from| (from, to)));
        let mut flow = DiGraph::<(), (), usize>::from_edges(edges);
        let first = flow.node_indices().next();
        let entry = first.unwrap_or_else(|| flow.add_node(()));
        let tree = dominators::simple_fast(&flow, entry);
        let parent = |node: usize| tree.immediate_dominator(node.into()).unwrap_or(entry);
        // A back edge leads to a node that a depth-first search finishes later.
        let mut finished = vec![0; count];
        for (time, node) in DfsPostOrder::new(&flow, entry).iter(&flow).enumerate() {
            finished[node.index()] = time;
        }
        let mut back_edges = before.clone();
        for (to, sources) in back_edges.iter_mut().enumerate() {
            sources.retain(|&from| finished[from] <= finished[to]);
        }
        let in_degree = |node: usize| before[node].len() - back_edges[node].len();
        let mut this = Self {
            order: Vec::new(),
            parent: (0..count).map(|node| parent(node).index()).collect(),
            in_degree: (0..count).map(in_degree).collect(),
            back_edges,
            rank: vec![usize::MAX; count],
            around: vec![None; count],
        };
        this.sort(graph);
        this.find_loops(&before);
        this
    }

    pub fn is_header(&self, node: usize) -> bool {
        !self.back_edges[node].is_empty()
    }

    pub fn goes_back(&self, from: usize, to: usize) -> bool {
        self.rank[to] <= self.rank[from]
    }

    /// The headers of the loops that hold `node`, innermost first.
    pub fn loops(&self, node: usize) -> impl Iterator<Item = usize> {
        let innermost = self.is_header(node).then_some(node).or(self.around[node]);
        std::iter::successors(innermost, |&header| self.around[header])
    }

    /// The headers of the loops that hold `from` but not `to`, innermost first.
    pub fn loops_left(&self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        self.loops(from)
            .take_while(move |&header| self.loops(to).all(|other| other != header))
    }

    fn sort(&mut self, graph: &Graph) {
        let mut waiting = self.in_degree.clone();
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
        for &header in self.order.iter().rev() {
            graph::reachable(self.back_edges[header].clone(), |mut node| {
                while let Some(outer) = self.around[node] {
                    node = outer;
                }
                if node == header {
                    return Vec::new();
                }
                self.around[node] = Some(header);
                before[node].clone()
            });
        }
    }
}
