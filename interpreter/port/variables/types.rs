//! Infers which variables are integers, by abstract interpretation over intervals.
//!
//! It walks the program until no range grows, and then once more to rewrite the expressions. With
//! `N=0` and `N=N+1` in a loop, N is 0 to 1 after one walk and 0 to 2 after two. A range that keeps
//! growing is widened to a round bound, so that the walks end. N was whole throughout, so it is an
//! integer; one `N=N/2` anywhere would keep it a float.

use std::collections::{BTreeMap, HashSet};

use analysis::range::Range;

use super::facts::{EXACT_INTEGERS, Facts, Known, either};
use super::growth;
use super::narrow::Narrower;

use crate::code::{self, Head, Jump, Op, Program, Stmt};
use crate::job::Job;
use crate::value::{Type, Value, Var};

/// A range that has grown in this many passes is widened.
const PATIENCE: u8 = 4;
/// If ranges still grow after this many passes, nothing is known of any.
const PASSES: usize = 40;

struct Walker<'a> {
    facts: Facts<'a>,
    /// The new types, on the last walk.
    types: Option<Vec<Type>>,
    routine: usize,
    /// What holds at the jumps to each target that is still open.
    jumps: BTreeMap<Jump, Known>,
    /// The shared variables that some routine apart from the main one stores.
    changed_by_calls: HashSet<Var>,
    /// Those that stay floats in a draft, unless they are known to be small.
    exponential: HashSet<Var>,
}

pub fn infer(job: Job, program: &mut Program) {
    let mut bodies = Vec::from_iter(program.routines.iter().map(|routine| routine.body.clone()));
    let mut changed_by_calls = HashSet::new();
    for body in &bodies[1..] {
        code::walk(body, &mut |stmt| {
            changed_by_calls.extend(stmt.op.stores().iter().map(|s| s.0))
        });
    }
    changed_by_calls.retain(|&variable| !program.is_local(variable));
    let (exponential, notes) = if job.idiomatic {
        growth::exponential(job, program)
    } else {
        Default::default()
    };
    program.notes.extend(notes);
    let mut walker = Walker {
        exponential,
        changed_by_calls,
        facts: Facts::new(job, program),
        types: None,
        routine: 0,
        jumps: BTreeMap::new(),
    };
    walker.find_ranges(&mut bodies);
    let variables = program.variables.iter().zip(&walker.facts.ranges);
    let types = Vec::from_iter(variables.map(|(variable, range)| {
        let is_integer =
            variable.ty.is_float() && range.fits(walker.facts.largest_integer(variable.ty));
        if is_integer { Type::Int } else { variable.ty }
    }));
    walker.types = Some(types.clone());
    walker.walk(&mut bodies);
    for (variable, ty) in program.variables.iter_mut().zip(types) {
        variable.ty = ty;
        if let Some(Value::Number(_, own)) = &mut variable.initial {
            *own = ty;
        }
    }
    for (routine, body) in program.routines.iter_mut().zip(bodies) {
        routine.body = body;
    }
}

impl Walker<'_> {
    fn find_ranges(&mut self, bodies: &mut [Vec<Stmt>]) {
        for (index, variable) in self.facts.program.variables.iter().enumerate() {
            self.facts.ranges[index] = match &variable.initial {
                _ if self.facts.whole_arrays.contains(&index) => Range::ANY,
                Some(initial) => self.facts.range(initial),
                None if variable.array.is_some() => Range::only(0.0),
                None => Range::EMPTY,
            };
        }
        let mut growths = vec![0; self.facts.ranges.len()];
        for _ in 0..PASSES {
            let (old, large) = (self.facts.ranges.clone(), self.facts.counting().1);

            self.walk(bodies);
            if old == self.facts.ranges {
                return;
            }
            for ((range, old), growths) in self.facts.ranges.iter_mut().zip(old).zip(&mut growths) {
                *growths += u8::from(*range != old);
                if *growths > PATIENCE {
                    *range = range.widened(old, large);
                }
            }
        }

        for (range, variable) in self
            .facts
            .ranges
            .iter_mut()
            .zip(&self.facts.program.variables)
        {
            *range = if variable.ty == Type::Int {
                Range::INTEGERS
            } else {
                Range::ANY
            };
        }
    }

    fn walk(&mut self, bodies: &mut [Vec<Stmt>]) {
        for (routine, body) in bodies.iter_mut().enumerate() {
            self.routine = routine;
            self.list(body, None);
        }
    }

    fn add(&mut self, variable: Var, range: Range) {
        let mut all = self.facts.ranges[variable].join(range);
        all.whole &= all.fits(EXACT_INTEGERS) || !self.exponential.contains(&variable);
        self.facts.ranges[variable] = all;
    }

    /// Given what holds before the statements, gives what holds after. `None` is no way through.
    fn list(&mut self, body: &mut Vec<Stmt>, mut known: Option<Known>) -> Option<Known> {
        for mut stmt in std::mem::take(body) {
            self.facts.known = known.unwrap_or_default();
            // The head of a `for` is evaluated once, before its body changes anything.
            let is_count = stmt.op.count().is_some();
            self.forget_changes(&stmt, !is_count);

            let program = self.facts.program;
            let mut learnt = Vec::new();
            for (variable, value) in program.flows(self.routine, &stmt.op) {
                self.add(variable, self.facts.range(value));
            }
            match &stmt.op {
                Op::Store(Value::Variable(variable), value, _) => {
                    learnt.push((*variable, self.facts.range(value)))
                }
                Op::Unpack(places, source) => {
                    for (at, variable) in places
                        .iter()
                        .filter_map(|place| place.0.variable())
                        .enumerate()
                    {
                        let range = match source {
                            Value::Call(callee, _) => {
                                self.facts.ranges[program.routines[*callee].results[at]]
                            }
                            _ => self.facts.range(source),
                        };
                        self.add(variable, range);
                        self.facts.forget(|other| other == variable);
                    }
                }
                op => learnt.extend(
                    op.count()
                        .map(|count| (count.variable, self.facts.counter(count))),
                ),
            }
            let test = match &stmt.op {
                Op::If(..) | Op::Loop(_) if stmt.op.count().is_none() => {
                    stmt.op.values().pop().cloned()
                }
                _ => None,
            };
            if let Some(types) = &self.types {
                let facts = &self.facts;
                Narrower { facts, types }.statement(self.routine, &mut stmt, body);
            }
            if is_count {
                self.forget_changes(&stmt, true);
            }
            known = self.inside(&mut stmt, test, learnt);
            body.push(stmt);
        }
        known
    }

    /// Forgets what the statement's calls can change, and perhaps all that its passes do.
    fn forget_changes(&mut self, stmt: &Stmt, with_passes: bool) {
        let (mut stored, mut calls) = (HashSet::new(), false);
        let mut note =
            |op: &Op| op.walk_values(&mut |value| calls |= matches!(value, Value::Call(..)));
        if with_passes && matches!(stmt.op, Op::Loop(_)) {
            code::walk(std::slice::from_ref(stmt), &mut |inner| {
                note(&inner.op);
                stored.extend(inner.op.stores().iter().map(|store| store.0));
            });
        } else {
            note(&stmt.op);
        }
        let changed = &self.changed_by_calls;
        self.facts
            .forget(|v| stored.contains(&v) || (calls && changed.contains(&v)));
    }

    fn inside(
        &mut self,
        stmt: &mut Stmt,
        test: Option<Value>,
        learnt: Vec<(Var, Range)>,
    ) -> Option<Known> {
        let before = self.facts.known.clone();
        for (variable, range) in learnt {
            self.add(variable, range);
            self.facts.learn(variable, range);
        }
        let (mut holds, mut fails) = (self.facts.known.clone(), before);
        if let Some(test) = &test {
            self.facts.assume(test, true);
            holds = std::mem::replace(&mut self.facts.known, fails);
            self.facts.assume(test, false);
            fails = std::mem::take(&mut self.facts.known);
        }
        let ends = match &mut stmt.op {
            Op::If(_, then, otherwise) => vec![
                self.list(then, Some(holds)),
                self.list(otherwise, Some(fails)),
            ],
            Op::Match(_, arms) => arms
                .iter_mut()
                .map(|arm| self.list(&mut arm.1, Some(holds.clone())))
                .collect(),
            Op::Block(label, body) => vec![
                self.list(body, Some(holds)),
                self.jumps.remove(&Jump::Break(*label)),
            ],
            Op::Loop(looped) => {
                self.list(&mut looped.body, Some(holds));
                let mut ends = vec![self.jumps.remove(&Jump::Break(looped.label))];
                if looped.head != Head::Forever {
                    ends.push(self.list(&mut looped.otherwise, Some(fails)));
                }
                ends
            }
            Op::Jump(jump @ Jump::Break(_)) => {
                let so_far = self.jumps.entry(*jump).or_insert_with(|| holds.clone());
                *so_far = either(so_far, &holds);
                Vec::new()
            }
            Op::Jump(_) | Op::Return(_) | Op::Halt(_) => Vec::new(),
            _ => return Some(holds),
        };
        ends.into_iter()
            .flatten()
            .reduce(|one, other| either(&one, &other))
    }
}
