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
    let stored = bodies[1..]
        .iter()
        .flat_map(|body| code::ops(body))
        .flat_map(Op::stored);
    let changed_by_calls = stored.filter(|&v| !program.is_local(v)).collect();
    let (exponential, notes) = growth::exponential(job, program);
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
        let program = self.facts.program;
        // Anything can be put in an array that is used whole, other than to size it.
        let sizers = [
            "dim",
            "dim_from",
            "preserve",
            "forget",
            "blank",
            "upper_bound",
        ];
        let users = program
            .values()
            .filter(|value| !sizers.contains(&value.helper_name()));
        let lent = HashSet::<_>::from_iter(users.flat_map(|user| program.lent_arrays(user)));
        for (index, variable) in program.variables.iter().enumerate() {
            self.facts.ranges[index] = match &variable.initial {
                _ if lent.contains(&index) => Range::ANY,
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

        for (range, variable) in self.facts.ranges.iter_mut().zip(&program.variables) {
            *range = Range::ANY;
            range.whole = variable.ty == Type::Int;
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
            let learnt = self.note_stores(&stmt.op);
            let has_test = matches!(stmt.op, Op::If(..) | Op::Loop(_)) && !is_count;
            let test = stmt.op.values().pop().filter(|_| has_test).cloned();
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

    /// Widens the range of all that the statement stores. Gives that of its one variable, if it has one.
    fn note_stores(&mut self, op: &Op) -> Option<(Var, Range)> {
        let program = self.facts.program;
        for (variable, value) in program.flows(self.routine, op) {
            self.add(variable, self.facts.range(value));
        }
        match op {
            Op::Store(Value::Variable(variable), value, _) => {
                return Some((*variable, self.facts.range(value)));
            }
            Op::Unpack(places, source) => {
                let variables = places.iter().filter_map(|place| place.0.variable());
                for (at, variable) in variables.enumerate() {
                    let result = source.callee().map(|it| program.routines[it].results[at]);
                    let range = result.map_or(self.facts.range(source), |it| self.facts.ranges[it]);
                    self.add(variable, range);
                    self.facts.forget(|other| other == variable);
                }
            }
            _ => {}
        }
        op.count().map(|it| (it.variable, self.facts.counter(it)))
    }

    /// Forgets what the statement's calls can change, and perhaps all that its passes do.
    fn forget_changes(&mut self, stmt: &Stmt, with_passes: bool) {
        let mut calls = stmt.op.values().into_iter().any(Value::calls);
        if with_passes && matches!(stmt.op, Op::Loop(_)) {
            for op in code::ops(std::slice::from_ref(stmt)) {
                calls |= op.values().into_iter().any(Value::calls);
                op.stored()
                    .for_each(|stored| self.facts.forget(|v| v == stored));
            }
        }
        let changed = &self.changed_by_calls;
        self.facts.forget(|v| calls && changed.contains(&v));
    }

    fn inside(
        &mut self,
        stmt: &mut Stmt,
        test: Option<Value>,
        learnt: Option<(Var, Range)>,
    ) -> Option<Known> {
        let before = self.facts.known.clone();
        if let Some((variable, range)) = learnt {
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
        let ends = ends.into_iter().flatten();
        ends.reduce(|one, other| either(&one, &other))
    }
}
