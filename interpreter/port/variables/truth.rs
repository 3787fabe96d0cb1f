//! Finds the variables that only ever say yes or no, and makes them truth values.
//!
//! Every number starts as a candidate. One is dropped if it is given anything but 0, its one constant
//! for "yes", a test or another candidate, or if it is used as anything but a test; and so on until
//! none is dropped. F is a truth value in `F=0:IF A>B THEN F=1` ... `IF F=1 THEN`, but not if some
//! line has `PRINT F`.

use std::collections::{HashMap, HashSet};

use crate::code::{self, Op, Program, Scope};
use crate::job::Job;
use crate::value::{Logic, Type, Value, Var};

/// If dropping candidates has not ended after this many passes, there are none.
const PASSES: usize = 20;

struct Finder<'a> {
    program: &'a Program,
    /// What a true comparison gives.
    truth: f64,
    /// What each candidate holds for "yes".
    yes: HashMap<Var, f64>,
    dropped: HashSet<Var>,
}

pub fn find_truths(job: Job, program: &mut Program) {
    let mut finder = Finder {
        program,
        truth: job.rules.resolving.truth,
        yes: HashMap::new(),
        dropped: HashSet::new(),
    };
    finder.choose_candidates();
    for pass in 0.. {
        for (index, stmt) in program.statements() {
            finder.statement(index, &stmt.op);
        }
        if finder.dropped.is_empty() {
            break;
        } else if pass == PASSES {
            return;
        }
        for variable in finder.dropped.drain() {
            finder.yes.remove(&variable);
        }
    }
    let mut bodies = Vec::from_iter(program.routines.iter().map(|routine| routine.body.clone()));
    for (routine, body) in bodies.iter_mut().enumerate() {
        code::walk_mut(body, &mut |op| finder.rewrite(routine, op));
    }
    for variable in finder.yes.into_keys() {
        let variable = &mut program.variables[variable];
        variable.ty = Type::Flag;
        variable.initial = variable.initial.take().map(|_| Value::Flag(false));
    }
    for (routine, body) in program.routines.iter_mut().zip(bodies) {
        routine.body = body;
    }
}

impl Finder<'_> {
    fn choose_candidates(&mut self) {
        let program = self.program;
        let mut is_given = HashSet::new();
        for (index, stmt) in program.statements() {
            for (variable, value) in program.flows(index, &stmt.op) {
                match value.constant() {
                    Some(0.0) => continue,
                    Some(yes @ (1.0 | -1.0)) => _ = self.yes.insert(variable, yes),
                    _ => {}
                }
                is_given.insert(variable);
            }
        }
        for variable in is_given {
            self.yes.entry(variable).or_insert(self.truth);
        }
        self.yes.retain(|&variable, _| {
            let variable = &program.variables[variable];
            // A table of noughts and ones is more often a board than a list of truths.
            variable.ty.is_float() && variable.array.is_none() && variable.scope != Scope::Constant
        });
    }

    /// The candidate that a value reads.
    fn candidate(&self, value: &Value) -> Option<Var> {
        let variable = match *value {
            Value::Variable(variable) => variable,
            Value::Call(routine, _) => *self.program.routines[routine].results.first()?,
            _ => return None,
        };
        self.yes.contains_key(&variable).then_some(variable)
    }

    /// Whether a number can only be 0 or `yes`, and has a form that can become a test.
    fn is_truth(&self, value: &Value, yes: f64) -> bool {
        match value.unconverted().as_helper() {
            Some(("truth", _)) => yes == self.truth,
            Some(("bit_and" | "bit_or", sides)) => {
                sides.iter().all(|side| self.is_truth(side, yes))
            }
            Some(("bit_not", [inner])) => yes == -1.0 && self.is_truth(inner, yes),
            _ => match self.candidate(value) {
                Some(variable) => self.yes[&variable] == yes,
                None => value.constant().is_some_and(|n| n == 0.0 || n == yes),
            },
        }
    }

    /// The tested number and its "yes", with whether the comparison holds when that is "yes".
    fn tested<'v>(&self, comparison: &'v Value) -> Option<(&'v Value, bool)> {
        let Value::Compare(relation, left, right) = comparison else {
            return None;
        };
        let (other, None) = (right.constant()?, left.constant()) else {
            return None;
        };
        let yes = [self.truth, -self.truth]
            .into_iter()
            .find(|&yes| self.is_truth(left, yes))?;
        let when_yes = relation.holds(yes, other);
        (when_yes != relation.holds(0.0, other)).then_some((left, when_yes))
    }

    fn statement(&mut self, routine: usize, op: &Op) {
        // These may read candidates, since they are tested or go to another candidate.
        let mut allowed = Vec::new();
        for (variable, value) in self.program.flows(routine, op) {
            match self.yes.get(&variable) {
                Some(&yes) if self.is_truth(value, yes) => allowed.push(value),
                Some(_) => _ = self.dropped.insert(variable),
                None => {}
            }
        }
        if !matches!(op, Op::Store(..) | Op::Unpack(_, Value::Call(..))) {
            let stored = op.stored().filter(|v| self.yes.contains_key(v));
            self.dropped.extend(stored);
        }
        if let Op::Do(value) = op {
            allowed.push(value);
        }
        for value in op.all_values() {
            allowed.extend(self.tested(value).map(|tested| tested.0));
            let is_allowed = allowed.iter().any(|&other| std::ptr::eq(other, value));
            match value {
                Value::Convert(..) | Value::Helper(..)
                    if is_allowed && !matches!(op, Op::Do(v) if std::ptr::eq(v, value)) =>
                {
                    allowed.extend(value.parts());
                }
                _ if is_allowed => {}
                _ => self.dropped.extend(self.candidate(value)),
            }
        }
    }

    /// A value that [`Self::is_truth`] has passed, as a test.
    fn as_test(&self, value: &Value) -> Value {
        match value.unconverted().as_helper() {
            Some(("truth", [test])) => test.clone(),
            Some(("bit_not", [inner])) => self.as_test(inner).negated(),
            Some((name, [left, right])) => {
                let (and, eager) = (name == "bit_and", true);
                let [left, right] = [left, right].map(|side| Box::new(self.as_test(side)));
                Value::Logic(Logic { and, eager }, left, right)
            }
            _ if value.is_literal() => Value::Flag(value.constant() != Some(0.0)),
            _ => value.clone(),
        }
    }

    fn rewrite(&self, routine: usize, op: &mut Op) {
        let give = |variables: &[Var], values: &mut [Value]| {
            let pairs = variables.iter().zip(values);
            for (_, value) in pairs.filter(|pair| self.yes.contains_key(pair.0)) {
                *value = self.as_test(value);
            }
        };
        op.rewrite_values(&mut |value| {
            if let Some((tested, when_yes)) = self.tested(value) {
                *value = self.as_test(tested).is(when_yes);
            } else if let Value::Call(callee, arguments) = value {
                give(&self.program.routines[*callee].parameters, arguments);
            }
        });
        match op {
            Op::Store(Value::Variable(to), value, _) => give(&[*to], std::slice::from_mut(value)),
            Op::Return(values) => give(&self.program.routines[routine].results, values),
            _ => {}
        }
    }
}
