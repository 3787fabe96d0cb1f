//! Drops the jumps that can never be made, by a forward data-flow analysis of ranges.
//!
//! `ON INT(RND(1)*3+1) GOTO 10,20,30` never falls through, and nor does `IF A=0` after `IF A<0` and
//! `IF A>0`. A port reads far better without the jump that says they might.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::code::{Op, Program};
use crate::graph::{Exit, Graph, Node, Role};
use crate::job::Job;
use crate::value::{Relation, Value, Var};
use crate::variables::facts::{Facts, Known, either};

/// What is known at a node may change this often. After that, a fact that changes is dropped.
const PATIENCE: usize = 8;

struct Decider<'a> {
    facts: Facts<'a>,
    /// The variables that a call might change.
    unsafe_in_calls: HashSet<Var>,
    /// The variables that are stored in more than one place. Any other constant is a setting that
    /// the reader may change, so it decides nothing.
    switches: HashSet<Var>,
}

pub fn drop_all(job: Job, program: &Program, graphs: &mut [Graph]) {
    let mut decider = Decider {
        facts: Facts::before_types(job, program),
        unsafe_in_calls: HashSet::new(),
        switches: HashSet::new(),
    };
    let mut first_stores = HashMap::new();
    for (routine, graph) in graphs.iter().enumerate() {
        for node in graph {
            let stored = || node.steps.iter().flat_map(|step| step.op.stored());
            let is_again = |&v: &Var| *first_stores.entry(v).or_insert(node.at) != node.at;
            decider.switches.extend(stored().filter(is_again));
            if routine > 0 {
                let counter = node.count().map(|count| count.variable);
                decider.unsafe_in_calls.extend(stored().chain(counter));
            }
        }
    }
    // What holds at all the calls of a routine holds at its entry. Callers mostly come first.
    let mut entries: Vec<Option<Known>> = vec![None; graphs.len()];
    for (caller, graph) in graphs.iter().enumerate() {
        let callees = graph.iter().flat_map(Node::callees);
        for callee in callees.filter(|&callee| callee <= caller) {
            entries[callee] = Some(Known::new());
        }
    }
    for (routine, graph) in graphs.iter_mut().enumerate() {
        let known = decider.known_at_nodes(graph, entries[routine].take().unwrap_or_default());
        for (node, known) in graph.iter_mut().zip(known) {
            let Some(known) = known else { continue };
            let is_gosub = |op: &Op| matches!(op, Op::Do(Value::Call(_, none)) if none.is_empty());
            let is_alone = node.lines() == 1 && node.steps.iter().any(|it| is_gosub(&it.op));
            for callee in node.callees() {
                let here = if is_alone {
                    known.clone()
                } else {
                    Known::new()
                };
                let entry = entries[callee].get_or_insert_with(|| here.clone());
                *entry = either(entry, &here);
            }
            decider.run_steps(node, known);
            if let (Role::Plain, Some(exit)) = (&node.role, decider.simpler(&node.exit)) {
                node.exit = exit;
            }
        }
    }
}

impl Decider<'_> {
    /// What holds on every edge into each node. `None` if it has no predecessor.
    fn known_at_nodes(&mut self, graph: &Graph, entry: Known) -> Vec<Option<Known>> {
        let (mut all, mut changes) = (vec![None; graph.len()], vec![0; graph.len()]);
        all[0] = Some(entry);
        let mut pending = BTreeSet::from([(0, 0)]);
        while let Some((_, from)) = pending.pop_first() {
            self.run_steps(&graph[from], all[from].clone().unwrap_or_default());
            let at_exit = self.facts.known.clone();
            // A way that cannot be taken adds nothing to what is known.
            let targets = match (&graph[from].role, self.simpler(&graph[from].exit)) {
                (Role::Plain, Some(Exit::Goto(only))) => vec![only],
                _ => graph[from].targets(),
            };
            for to in targets {
                self.facts.known.clone_from(&at_exit);
                self.take(&graph[from].exit, to);
                let mut known = std::mem::take(&mut self.facts.known);
                if let Some(old) = &all[to] {
                    known = either(old, &known);
                    known.retain(|fact| changes[to] < PATIENCE || old.contains(fact));
                }
                if all[to].as_ref() != Some(&known) {
                    (all[to], changes[to]) = (Some(known), changes[to] + 1);
                    pending.insert((graph[to].at, to));
                }
            }
        }
        all
    }

    fn run_steps(&mut self, node: &Node, known: Known) {
        self.facts.known = known;
        for step in &node.steps {
            self.forget_calls(&step.op.values());
            match &step.op {
                Op::Store(Value::Variable(variable), value, _)
                    if value.acts() || value.is_literal() && self.switches.contains(variable) =>
                {
                    self.facts.learn(*variable, self.facts.range(value));
                }
                op => self.facts.forget(|variable| op.stores_in(variable)),
            }
        }
        self.forget_calls(&node.exit_values());
    }

    fn forget_calls(&mut self, values: &[&Value]) {
        if values.iter().any(|value| value.calls()) {
            self.facts.forget(|v| self.unsafe_in_calls.contains(&v));
        }
    }

    /// Learns what follows from leaving a node for this one.
    fn take(&mut self, exit: &Exit, to: usize) {
        match exit {
            Exit::Branch(test, yes, no) if yes != no => self.facts.assume(test, to == *yes),
            Exit::Each(count, body, done) => {
                self.facts.forget(|variable| variable == count.variable);
                if to == *body && body != done && count.surely_starts() {
                    self.facts.learn(count.variable, self.facts.counter(count));
                }
            }
            _ => {}
        }
    }

    fn simpler(&self, exit: &Exit) -> Option<Exit> {
        match exit {
            Exit::Branch(test, yes, no) if test.is_harmless() => {
                Some(Exit::Goto(if self.outcome(test)? { *yes } else { *no }))
            }
            Exit::Switch(selector, cases, _) => {
                let (range, mut numbers) = (self.facts.range(selector), (1..).map(f64::from));
                let is_numbered = cases.iter().all(|case| case.0.constant() == numbers.next());
                if !is_numbered || !range.whole || !range.is_within(1.0, cases.len() as f64) {
                    return None;
                }
                Some(match &cases[..] {
                    [(first, heads), (_, tails)] => {
                        let test = Value::compare(Relation::Equal, selector.clone(), first.clone());
                        Exit::Branch(test, *heads, *tails)
                    }
                    _ => {
                        let (last, others) = cases.split_last()?;
                        Exit::Switch(selector.clone(), others.to_vec(), last.1)
                    }
                })
            }
            _ => None,
        }
    }

    /// Whether a variable's comparison with a constant holds, if only one answer is possible.
    fn outcome(&self, test: &Value) -> Option<bool> {
        let Value::Compare(relation, left, right) = test else {
            return None;
        };
        let (Value::Variable(_), Value::Number(..)) = (&**left, &**right) else {
            return None;
        };
        let (left, right) = (self.facts.range(left), self.facts.range(right));
        let can_hold = |relation: Relation| !left.given(relation, right).is_empty();
        let holds = can_hold(*relation);
        (holds != can_hold(relation.opposite())).then_some(holds)
    }
}
