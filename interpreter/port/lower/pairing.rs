//! Which FOR each NEXT of a routine closes, and which loops need a stack to tell.
//!
//! After `FOR I=1 TO 2:IF A THEN FOR J=1 TO 2`, a bare NEXT closes either loop, so both go on a stack
//! at run time. So does any other loop whose FOR or NEXT could drop one of those from the stack.

use std::collections::{BTreeSet, HashMap, HashSet};

use analysis::flow::Flow;
use language::resolve::program::{Kind, SymbolId};

use crate::graph::reachable;
use crate::job::Job;

/// The most FOR statements that one NEXT may have to choose between.
pub const MOST_OPENERS: usize = 100;
/// A longer loop is not searched for exits.
const LONGEST_CLOSED: usize = 500;
/// If loops still join the stack after this many rounds, all do.
const ROUNDS: usize = 5;

#[derive(Default)]
pub struct Pairing {
    /// The FOR statements that each NEXT can close.
    pub openers: HashMap<usize, Vec<usize>>,
    /// The NEXT statements of each FOR, in order.
    pub nexts: HashMap<usize, Vec<usize>>,
    /// The FORs that are kept on a stack, as the interpreter keeps them all.
    pub stacked: BTreeSet<usize>,
    /// The FORs that share a NEXT with another of the same counter.
    pub rivals: HashSet<usize>,
    counters: HashMap<usize, SymbolId>,
}

impl Pairing {
    pub fn new(job: Job, flow: &Flow, members: &BTreeSet<usize>) -> Self {
        let kind = |at: usize| Some(&job.basic.statements.get(at)?.kind);
        let mut this = Self::default();
        let mut headers: HashMap<Option<SymbolId>, Vec<usize>> = HashMap::new();
        for &at in members {
            if let Some(Kind::For(header)) = kind(at) {
                this.counters.insert(at, header.counter.symbol);
                for key in [None, Some(header.counter.symbol)] {
                    headers.entry(key).or_default().push(at);
                }
            }
        }
        for &at in members {
            let (Some(Kind::Next { counter, .. }), Some(closing)) = (kind(at), flow.closing(at))
            else {
                continue;
            };
            let mut openers = closing.openers.clone();
            if closing.uncertain {
                let all = headers
                    .entry(counter.as_ref().map(|place| place.symbol))
                    .or_default();
                openers = all[..all.len().min(MOST_OPENERS + 1)].to_vec();
            } else if job.rules.resolving.stacks_loops {
                openers.retain(|opener| members.contains(opener));
            }
            let may_fail = (closing.may_find_none || closing.uncertain) && !job.idiomatic;
            let differs = |one| this.counters.get(one) != this.counters.get(&openers[0]);
            if may_fail || openers.iter().any(differs) {
                this.stacked.extend(&openers);
            } else if openers.len() > 1 {
                this.rivals.extend(&openers);
            }
            for &opener in &openers {
                this.nexts.entry(opener).or_default().push(at);
            }
            this.openers.insert(at, openers);
        }
        for _ in 0..ROUNDS {
            if this.stacked.is_empty() || !this.stack_more(flow) {
                return this;
            }
        }
        this.stacked.extend(this.counters.keys());
        this
    }

    /// Stacks each loop whose FOR or NEXT could drop a loop that is on the stack.
    fn stack_more(&mut self, flow: &Flow) -> bool {
        let after = reachable(self.stacked.clone(), |at| flow.successors(at).to_vec());
        let stacked_counters =
            HashSet::<_>::from_iter(self.stacked.iter().map(|at| self.counters[at]));
        let mut more = Vec::new();
        for (&opener, counter) in &self.counters {
            let nexts = self.nexts.get(&opener).map_or(&[][..], Vec::as_slice);
            let is_closed = matches!(*nexts, [next] if opener < next && next - opener < LONGEST_CLOSED
                && self.stacked.range(opener..next).next().is_none()
                && (opener + 1..next).flat_map(|at| flow.successors(at)).all(|to| (opener + 1..=next).contains(to)));
            let is_before =
                !after.contains(opener) && !nexts.iter().any(|&next| after.contains(next));
            if stacked_counters.contains(counter) || !(is_closed || is_before) {
                more.push(opener);
            }
        }
        let count = self.stacked.len();
        self.stacked.extend(more);
        self.stacked.len() > count
    }
}
