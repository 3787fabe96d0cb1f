//! The graph of one routine, while it is being made.

use std::collections::HashMap;

use language::resolve::program::Target;

use super::lowerer::{Lowerer, RETURN, Source, failure};
use super::pairing::Pairing;
use crate::code::Op;
use crate::graph::{Exit, Graph, Node};
use crate::value::Value;

pub struct Builder<'a, 'b> {
    pub lowerer: &'a mut Lowerer<'b>,
    pub graph: Graph,
    pub pairing: Pairing,
    /// The node of each statement, and the statements that are still to be lowered.
    pub nodes: HashMap<usize, usize>,
    pub pending: Vec<usize>,
    /// For each FOR: the node at which a pass begins, and whether a NEXT can run before it has.
    pub loop_headers: HashMap<usize, usize>,
    pub can_miss_start: HashMap<usize, bool>,
    tail_calls: HashMap<usize, usize>,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(lowerer: &'a mut Lowerer<'b>, pairing: Pairing) -> Self {
        Self {
            lowerer,
            graph: Vec::new(),
            pairing,
            nodes: HashMap::new(),
            pending: Vec::new(),
            loop_headers: HashMap::new(),
            can_miss_start: HashMap::new(),
            tail_calls: HashMap::new(),
        }
    }

    pub fn add(&mut self, node: Node) -> usize {
        self.graph.push(node);
        self.graph.len() - 1
    }

    /// The node of a statement, which is queued for lowering if it is new.
    pub fn node(&mut self, at: usize) -> usize {
        *self.nodes.entry(at).or_insert_with(|| {
            self.pending.push(at);
            self.graph.push(Node::new(at, Vec::new(), RETURN));
            self.graph.len() - 1
        })
    }

    pub fn jump(&mut self, from: usize, to: usize) -> usize {
        if self.lowerer.is_tail_call(from, to) {
            self.tail_call(from, to)
        } else {
            self.node(to)
        }
    }

    pub fn tail_call(&mut self, from: usize, to: usize) -> usize {
        if let Some(&known) = self.tail_calls.get(&to) {
            return known;
        }
        let call = Value::Call(self.lowerer.routine(Source::Subroutine(to)), Vec::new());
        let node = if self.lowerer.plan.can_return(to) {
            Node::new(to, vec![Op::Do(call).at(from)], self.gosub_return(from))
        } else {
            Node::new(to, Vec::new(), Exit::Leave(Op::Halt(call)))
        };
        let node = self.add(node);
        *self.tail_calls.entry(to).or_insert(node)
    }

    pub fn gosub_return(&self, at: usize) -> Exit {
        match self.lowerer.source {
            Source::Subroutine(_) => RETURN,
            _ => self.fail(at, "RETURN without GOSUB"),
        }
    }

    pub fn call(&mut self, at: usize, source: Source, onward: usize) -> Node {
        let call = Op::Do(Value::Call(self.lowerer.routine(source), Vec::new()));
        Node::new(at, vec![call.at(at)], Exit::Goto(onward))
    }

    pub fn fail(&self, at: usize, message: &str) -> Exit {
        failure(format!("line {}: {message}", self.lowerer.job.line_of(at)))
    }

    pub fn failing(&mut self, at: usize, message: &str) -> usize {
        self.add(Node::new(at, Vec::new(), self.fail(at, message)))
    }

    /// The node for a GOTO or GOSUB to `target`.
    pub fn transfer(&mut self, at: usize, target: &Target, gosub: bool) -> usize {
        let basic = self.lowerer.basic;
        let node = match target.statement {
            None => Node::new(
                at,
                Vec::new(),
                failure(basic.missing_target(target).headline(&basic.listing)),
            ),
            Some(entry) if gosub && self.lowerer.plan.is_last_call(entry) => {
                return self.tail_call(at, entry);
            }
            Some(entry) if gosub => {
                let onward = self.jump(at, at + 1);
                self.call(at, Source::Subroutine(entry), onward)
            }
            Some(to) => return self.jump(at, to),
        };
        self.add(node)
    }
}
