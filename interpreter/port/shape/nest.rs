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

use std::collections::BTreeMap;

use super::dominators::Dominators;
use crate::code::{Head, Jump, Label, Loop, Op, Stmt};
use crate::graph::{Exit, Graph};
use crate::job::Job;
use crate::value::Value;

/// Python allows 100 levels of indentation.
pub const DEEPEST: usize = 90;

/// The routine nests more deeply than a target language allows.
pub struct TooDeep;

/// Code of up to this many statements may sit inside a loop that it leaves.
const SHORT_EXIT: usize = 15;

/// The node to write next, unless the statements have ended in a jump.
type Onward = Result<Option<usize>, TooDeep>;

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
}

pub fn nest(job: Job, graph: &Graph) -> Result<Vec<Stmt>, TooDeep> {
    let mut nester = Nester {
        graph,
        job,
        tree: Dominators::new(graph),
        size: graph.iter().map(|node| node.weight()).collect(),
        follows_block: vec![false; graph.len()],
        after_node: vec![Vec::new(); graph.len()],
        after_loop: vec![Vec::new(); graph.len()],
    };
    nester.choose_followers();
    let mut body = Vec::new();
    nester.write(Some(0), &mut body, 0)?;
    Ok(body)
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
        for &node in &tree.order {
            self.follows_block[node] = tree.in_degree[node] > 1 && !self.graph[node].is_bare_exit();
            for target in self.graph[node].targets() {
                let ends_count = matches!(self.graph[node].exit, Exit::Each(..));
                let (back, size) = (tree.goes_back(node, target), self.size[target]);
                if back
                    || ends_count
                    || (tree.in_degree[target] > 1 && !self.graph[target].is_bare_exit())
                {
                    for header in tree.loops_left(node, target) {
                        let largest = forced.entry(header).or_default();
                        *largest = if back { *largest } else { size.max(*largest) };
                    }
                } else if let Some(header) = tree.loops_left(node, target).last()
// A short exit from two loops at once stays where it is, and needs no flag.
&& (size > 2 || tree.loops_left(node, target).nth(1).is_none())
                {
                    let largest = optional.entry(header).or_default();
                    *largest = (size, target).max(*largest);
                }
            }
        }
        for (header, (size, node)) in optional {
            let is_best = forced
                .get(&header)
                .is_none_or(|&other| size > other.max(SHORT_EXIT));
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

    fn write(
        &self,
        mut next: Option<usize>,
        out: &mut Vec<Stmt>,
        depth: usize,
    ) -> Result<(), TooDeep> {
        while let Some(node) = next {
            // A count may have no way round to a second pass.
            let is_header = self.tree.is_header(node);
            next = if is_header || self.graph[node].is_count() {
                let followers = if is_header {
                    &self.after_loop
                } else {
                    &self.after_node
                };
                self.blocks(&followers[node], out, depth, &|out, depth| {
                    self.whole_loop(node, out, depth)
                })?
            } else {
                self.node_with_followers(node, out, depth)?
            };
        }
        Ok(())
    }

    /// Wraps what `inner` writes in one block for each follower.
    fn blocks(
        &self,
        followers: &[usize],
        out: &mut Vec<Stmt>,
        depth: usize,
        inner: &dyn Fn(&mut Vec<Stmt>, usize) -> Onward,
    ) -> Onward {
        let depth = depth + followers.len();
        if depth > DEEPEST {
            return Err(TooDeep);
        }
        if followers.is_empty() {
            return inner(out, depth);
        }
        let mut body = Vec::new();
        let mut next = inner(&mut body, depth)?;
        for (closed, &follower) in followers.iter().enumerate() {
            self.write(next, &mut body, depth - closed)?;
            body = vec![Op::Block(self.label(follower, false), body).at(None)];
            next = Some(follower);
        }
        out.append(&mut body);
        Ok(next)
    }

    fn whole_loop(&self, header: usize, out: &mut Vec<Stmt>, depth: usize) -> Onward {
        let (label, mut body) = (self.label(header, true), Vec::new());
        let (head, at, done) = if let Exit::Each(count, first, done) = &self.graph[header].exit {
            body = self.branch(header, *first, depth)?;
            (
                Head::Each(count.clone()),
                Some(self.graph[header].at),
                Some(*done),
            )
        } else {
            let next = self.node_with_followers(header, &mut body, depth + 1)?;
            self.write(next, &mut body, depth + 1)?;
            (Head::Forever, None, None)
        };
        out.push(
            Op::Loop(Box::new(Loop {
                label,
                head,
                body,
                otherwise: Vec::new(),
            }))
            .at(at),
        );
        Ok(done.and_then(|done| self.go(header, done, out)))
    }

    fn node_with_followers(&self, node: usize, out: &mut Vec<Stmt>, depth: usize) -> Onward {
        out.extend_from_slice(&self.graph[node].steps);
        self.blocks(&self.after_node[node], out, depth, &|out, depth| {
            self.exit(node, out, depth)
        })
    }

    fn exit(&self, node: usize, out: &mut Vec<Stmt>, depth: usize) -> Onward {
        let at = self.graph[node].at;
        let onward = match &self.graph[node].exit {
            Exit::Goto(target) => *target,
            Exit::Branch(condition, yes, no) => {
                let size = |to| self.jump(node, to).map_or(self.size[to], |_| 0);
                let (condition, smaller, larger) = if size(*yes) <= size(*no) {
                    (condition.clone(), *yes, *no)
                } else {
                    (condition.clone().negated(), *no, *yes)
                };
                out.push(Op::If(condition, self.branch(node, smaller, depth)?, Vec::new()).at(at));
                larger
            }
            Exit::Switch(selector, cases, rest) => {
                let (mut arms, mut places) = (Vec::<(Vec<Value>, _)>::new(), BTreeMap::new());
                for (case, target) in cases.iter().filter(|case| case.1 != *rest) {
                    let place = *places.entry(target).or_insert(arms.len());
                    if place == arms.len() {
                        arms.push((Vec::new(), self.branch(node, *target, depth + 1)?));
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
                return Ok(None);
            }
        };
        Ok(self.go(node, onward, out))
    }

    fn branch(&self, from: usize, to: usize, depth: usize) -> Result<Vec<Stmt>, TooDeep> {
        let mut body = Vec::new();
        let next = self.go(from, to, &mut body);
        self.write(next, &mut body, depth + 1)?;
        Ok(body)
    }

    fn go(&self, from: usize, to: usize, out: &mut Vec<Stmt>) -> Option<usize> {
        let Some(jump) = self.jump(from, to) else {
            return Some(to);
        };
        out.push(Op::Jump(jump).at(None));
        None
    }

    fn jump(&self, from: usize, to: usize) -> Option<Jump> {
        if self.tree.goes_back(from, to) {
            return Some(Jump::Continue(self.label(to, true)));
        }
        self.follows_block[to].then(|| Jump::Break(self.label(to, false)))
    }
}
