//! Nests a graph along its dominator tree, after Norman Ramsey's "Beyond Relooper" (2022).
//!
//! A node with one predecessor is written where it is jumped to. Any other follows a block, and is
//! reached by breaking out of that. A back edge is a `continue`.
//!
//! ```text
//! 10 IF A THEN 30          to_30: { if a { break to_30 }
//! 20 PRINT "B"                      print("B"); break to_30 }
//! 30 PRINT "C"             print("C")
//! ```
//!
//! Every list of statements made here ends in a jump, so the larger side of an IF can follow the
//! smaller, and long chains stay flat. `tidy` then removes most of the jumps.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::dominators::Dominators;
use crate::code::{Head, Jump, Label, Loop, Op, Stmt};
use crate::graph::{Exit, Graph};
use crate::job::Job;
use crate::value::Value;

/// Python allows 100 levels of indentation.
pub const DEEPEST: usize = 90;

/// Code of up to this many statements may sit inside a loop that it leaves.
const SHORT_EXIT: usize = 15;

/// The node to write next, unless the statements have ended in a jump.
type Onward = Option<usize>;

struct Nester<'a> {
    graph: &'a Graph,
    job: Job<'a>,
    tree: Dominators,
    /// The weight of each node with all that it dominates.
    size: Vec<usize>,
    follows_block: Vec<bool>,
    /// What follows each node, and what follows the loop that it is the header of.
    after_node: Vec<Vec<usize>>,
    after_loop: Vec<Vec<usize>>,
    is_too_deep: Cell<bool>,
}

/// `None` if the statements would be too deep.
pub fn nest(job: Job, graph: &Graph) -> Option<Vec<Stmt>> {
    let mut nester = Nester {
        graph,
        job,
        tree: Dominators::new(graph),
        size: graph.iter().map(|node| node.weight()).collect(),
        follows_block: vec![false; graph.len()],
        after_node: vec![Vec::new(); graph.len()],
        after_loop: vec![Vec::new(); graph.len()],
        is_too_deep: Cell::new(false),
    };
    nester.choose_followers();
    let mut body = Vec::new();
    nester.write(Some(0), &mut body, 0);
    (!nester.is_too_deep.get()).then_some(body)
}

impl Nester<'_> {
    fn choose_followers(&mut self) {
        let tree = &self.tree;
        for &node in tree.order[1..].iter().rev() {
            self.size[tree.parent[node]] += self.size[node];
        }
        // For each loop: its largest exit that could stay inside, and the largest that cannot.
        let mut optional: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
        let mut forced: BTreeMap<usize, usize> = BTreeMap::new();
        let is_join = |node: usize| tree.in_degree[node] > 1 && !self.graph[node].is_bare_exit();
        for &node in &tree.order {
            self.follows_block[node] = is_join(node);
            for target in self.graph[node].targets() {
                let (back, size) = (tree.goes_back(node, target), self.size[target]);
                let left = Vec::from_iter(tree.loops_left(node, target));
                // A short exit from two loops at once stays where it is, and needs no flag.
                let may_follow = size > 2 || left.len() == 1;
                if back || self.graph[node].is_count() || is_join(target) {
                    for header in left {
                        let largest = forced.entry(header).or_default();
                        *largest = if back { *largest } else { size.max(*largest) };
                    }
                } else if let Some(&header) = left.last().filter(|_| may_follow) {
                    let largest = optional.entry(header).or_default();
                    *largest = (size, target).max(*largest);
                }
            }
        }
        for (header, (size, node)) in optional {
            let is_larger = |&other: &usize| size > other.max(SHORT_EXIT);
            let is_best = forced.get(&header).is_none_or(is_larger);
            self.follows_block[node] |= is_best && tree.in_degree[node] == 1;
        }
        for &node in tree.order.iter().filter(|&&node| self.follows_block[node]) {
            match tree.loops_left(tree.parent[node], node).last() {
                Some(header) => self.after_loop[header].push(node),
                None => self.after_node[tree.parent[node]].push(node),
            }
        }
    }

    fn label(&self, node: usize, is_loop: bool) -> Label {
        Label {
            node,
            is_loop,
            line: self.job.line_of(self.graph[node].at),
        }
    }

    fn write(&self, mut next: Onward, out: &mut Vec<Stmt>, depth: usize) {
        while let Some(node) = next {
            let whole_loop = |out: &mut Vec<Stmt>, depth| self.whole_loop(node, out, depth);
            next = if self.tree.is_header(node) {
                self.blocks(&self.after_loop[node], out, depth, &whole_loop)
            } else if self.graph[node].is_count() {
                // This count has no way round to a second pass.
                self.blocks(&self.after_node[node], out, depth, &whole_loop)
            } else {
                self.node_with_followers(node, out, depth)
            };
        }
    }

    /// Wraps what `inner` writes in one block for each follower.
    fn blocks(
        &self,
        followers: &[usize],
        out: &mut Vec<Stmt>,
        depth: usize,
        inner: &dyn Fn(&mut Vec<Stmt>, usize) -> Onward,
    ) -> Onward {
        let (depth, start) = (depth + followers.len(), out.len());
        if depth > DEEPEST {
            self.is_too_deep.set(true);
            return None;
        }
        let mut next = inner(out, depth);
        for (closed, &follower) in followers.iter().enumerate() {
            self.write(next, out, depth - closed);
            let body = out.split_off(start);
            out.push(Op::Block(self.label(follower, false), body).at(None));
            next = Some(follower);
        }
        next
    }

    fn whole_loop(&self, header: usize, out: &mut Vec<Stmt>, depth: usize) -> Onward {
        let mut looped = Box::new(Loop {
            label: self.label(header, true),
            head: Head::Forever,
            body: Vec::new(),
            otherwise: Vec::new(),
        });
        if let Exit::Each(count, first, done) = &self.graph[header].exit {
            looped.head = Head::Each(count.clone());
            looped.body = self.branch(header, *first, depth);
            out.push(Op::Loop(looped).at(self.graph[header].at));
            return self.go(header, *done, out);
        }
        let next = self.node_with_followers(header, &mut looped.body, depth + 1);
        self.write(next, &mut looped.body, depth + 1);
        out.push(Op::Loop(looped).at(None));
        None
    }

    fn node_with_followers(&self, node: usize, out: &mut Vec<Stmt>, depth: usize) -> Onward {
        out.extend_from_slice(&self.graph[node].steps);
        let exit = |out: &mut Vec<Stmt>, depth| self.exit(node, out, depth);
        self.blocks(&self.after_node[node], out, depth, &exit)
    }

    fn exit(&self, node: usize, out: &mut Vec<Stmt>, depth: usize) -> Onward {
        let at = self.graph[node].at;
        let onward = match &self.graph[node].exit {
            Exit::Goto(target) => *target,
            Exit::Branch(test, yes, no) => {
                let size = |to| self.jump(node, to).map_or(self.size[to], |_| 0);
                let holds = size(*yes) <= size(*no);
                let (smaller, larger) = if holds { (*yes, *no) } else { (*no, *yes) };
                let then = self.branch(node, smaller, depth);
                out.push(Op::If(test.is(holds), then, Vec::new()).at(at));
                larger
            }
            Exit::Switch(selector, cases, rest) => {
                let (mut arms, mut places) = (Vec::<(Vec<Value>, _)>::new(), BTreeMap::new());
                for (case, target) in cases.iter().filter(|case| case.1 != *rest) {
                    let place = *places.entry(target).or_insert(arms.len());
                    if place == arms.len() {
                        arms.push((Vec::new(), self.branch(node, *target, depth + 1)));
                    }
                    arms[place].0.push(case.clone());
                }
                arms.push((Vec::new(), Vec::new()));
                out.push(Op::Match(selector.clone(), arms).at(at));
                *rest
            }
            Exit::Each(..) => unreachable!("a count is always the header of a loop"),
            Exit::Leave(op) => {
                out.push(op.clone().at(at));
                return None;
            }
        };
        self.go(node, onward, out)
    }

    fn branch(&self, from: usize, to: usize, depth: usize) -> Vec<Stmt> {
        let mut body = Vec::new();
        let next = self.go(from, to, &mut body);
        self.write(next, &mut body, depth + 1);
        body
    }

    fn go(&self, from: usize, to: usize, out: &mut Vec<Stmt>) -> Onward {
        let jump = self.jump(from, to);
        out.extend(jump.map(|jump| Op::Jump(jump).at(None)));
        jump.is_none().then_some(to)
    }

    fn jump(&self, from: usize, to: usize) -> Option<Jump> {
        if self.tree.goes_back(from, to) {
            return Some(Jump::Continue(self.label(to, true)));
        }
        self.follows_block[to].then(|| Jump::Break(self.label(to, false)))
    }
}
