//! Names a variable by how the code uses it, where the listing's words do not say.

use std::collections::BTreeSet;

use super::clue::{Clue, USE, is_random, is_reply, only_rolls, text};
use super::english::Phrase;
use crate::code::{self, Op, Program};
use crate::value::{Operator, Type, Value, Var};

/// How the program stores and uses a variable.
#[derive(Default)]
struct Habits<'a> {
    mentions: usize,
    values: Vec<&'a Value>,
    counts_loop: bool,
    selects: bool,
    is_yes_or_no: bool,
    /// Which subscript it is, and of how many.
    subscripts: BTreeSet<(usize, usize)>,
}

pub struct Usage<'a> {
    program: &'a Program,
    habits: Vec<Habits<'a>>,
    axes: [&'static str; 2],
}

impl<'a> Usage<'a> {
    pub fn new(program: &'a Program) -> Self {
        let habits = program
            .variables
            .iter()
            .map(|_| Habits::default())
            .collect();
        Self {
            program,
            habits,
            axes: axes(program),
        }
    }

    pub fn mentions(&self, variable: Var) -> usize {
        self.habits[variable].mentions
    }

    /// Whether a variable takes one reply, and is only asked if that is yes or no.
    pub fn is_only_yes_or_no(&self, variable: Var) -> bool {
        let habits = &self.habits[variable];
        matches!(habits.values[..], [reply] if is_reply(reply))
            && habits.is_yes_or_no
            && habits.mentions <= 2
    }

    pub fn note(&mut self, routine: usize, op: &'a Op) {
        for (variable, value) in self.program.flows(routine, op) {
            if value.variable() != Some(variable) {
                self.habits[variable].values.push(value);
            }
        }
        match op {
            Op::Unpack(places, source) if is_reply(source) => {
                for variable in places.iter().filter_map(|place| place.0.variable()) {
                    self.habits[variable].values.push(source);
                }
            }
            Op::Match(selector, _) => selector.walk(&mut |part| {
                part.variable()
                    .into_iter()
                    .for_each(|v| self.habits[v].selects = true);
            }),
            _ => op
                .count()
                .into_iter()
                .for_each(|count| self.habits[count.variable].counts_loop = true),
        }
        op.walk_values(&mut |value| {
            value
                .variable()
                .into_iter()
                .for_each(|v| self.habits[v].mentions += 1);
            if let Value::Compare(_, left, right) = value
                && ["Y", "YES", "NO"].contains(&text(Some(right)))
            {
                left.walk(&mut |part| {
                    part.variable()
                        .into_iter()
                        .for_each(|v| self.habits[v].is_yes_or_no = true)
                });
            }
            if let Value::Element(_, subscripts) = value {
                for (at, subscript) in subscripts.iter().enumerate() {
                    let bare = subscript
                        .as_helper()
                        .and_then(|whole| whole.1.first())
                        .unwrap_or(subscript);
                    if let Value::Variable(variable) = *bare {
                        self.habits[variable]
                            .subscripts
                            .insert((at, subscripts.len()));
                    }
                }
            }
        });
    }

    /// A variable that only ever copies another, or an element of one array, is named after that.
    pub fn by_source(&self, variable: Var, ranked: &[Vec<Clue>]) -> Option<Clue> {
        let habits = &self.habits[variable];
        let sources: BTreeSet<_> = habits
            .values
            .iter()
            .map(|value| value.unconverted().variable())
            .collect();
        let source = (*sources.first()?)?;
        let clue = ranked[source].first().filter(|clue| clue.weight > USE)?;
        (sources.len() == 1 && !habits.counts_loop).then(|| Clue {
            phrase: Phrase {
                short: clue.phrase.short.clone(),
                long: (!self.program.is_array(source))
                    .then(|| format!("saved_{}", clue.phrase.short)),
            },
            weight: USE,
            source: format!("a copy of {}", self.program.variables[source].basic),
        })
    }

    /// A name that says only what the code itself shows.
    pub fn by_use(&self, variable: Var) -> Option<Clue> {
        let (about, habits) = (&self.program.variables[variable], &self.habits[variable]);
        let values = Vec::from_iter(
            habits
                .values
                .iter()
                .map(|v| v.unconverted())
                .filter(|v| !v.is_literal()),
        );
        let all = |test: &dyn Fn(&Value) -> bool| {
            !habits.counts_loop && !values.is_empty() && values.iter().all(|v| test(v))
        };
        let calls = |value: &Value, names: &[&str]| {
            value
                .as_helper()
                .is_some_and(|helper| names.contains(&helper.0))
        };
        let step = |value: &Value| match value {
            Value::Arithmetic(Operator::Add | Operator::Subtract, own, step)
                if own.variable() == Some(variable) =>
            {
                Some(step.constant())
            }
            _ => None,
        };
        let mut literals = habits.values.iter().filter_map(|value| value.constant());
        let is_sum = literals.all(|literal| literal == 0.0)
            && all(&|v| step(v).is_some() && matches!(v, Value::Arithmetic(Operator::Add, ..)));
        let is_drawn = |value: &Value| {
            is_random(value) && !value.contains(|part| part.variable() == Some(variable))
                || matches!(*value, Value::Call(callee, _) if only_rolls(self.program, callee))
        };
        let subscripts = Vec::from_iter(
            habits
                .subscripts
                .iter()
                .copied()
                .filter(|subscript| subscript.1 == 2),
        );
        let (name, source) = match about.array.as_ref().map(|array| array.rank) {
            Some(_) if all(&|v| calls(v, &["read_text"])) => ("words", "it is read from DATA"),
            Some(_) if all(&|v| calls(v, &["read_number", "read_int"])) => {
                ("table", "it is read from DATA")
            }
            Some(2) => ("grid", "it has two subscripts"),
            Some(_) if all(&|v| step(v) == Some(Some(1.0))) => {
                ("counts", "they only go up or down by 1")
            }
            Some(_) if is_sum => ("totals", "they are only added to"),
            Some(_) if all(&|v| calls(v, &["mid"])) => ("letters", "they are cut from a string"),
            Some(_) if all(&is_reply) => ("replies", "INPUT sets them"),
            Some(_) => return None,
            None if subscripts == [(0, 2)] => (self.axes[0], "it is the first of two subscripts"),
            None if subscripts == [(1, 2)] => (self.axes[1], "it is the second of two subscripts"),
            None if habits.selects && !habits.counts_loop => ("choice", "ON..GOTO chooses by it"),
            None if all(&is_reply) => ("reply", "INPUT sets it"),
            None if all(&|v| calls(v, &["rnd"])) => ("chance", "RND sets it"),
            None if all(&is_drawn) && about.ty == Type::Int => ("roll", "it is a random integer"),
            None if all(&|v| step(v) == Some(Some(1.0))) => {
                ("count", "it only goes up or down by 1")
            }
            None if is_sum => ("total", "it starts at 0 and is only added to"),
            None if all(&|v| calls(v, &["len"])) => ("length", "LEN sets it"),
            None if all(&|v| calls(v, &["asc"])) => ("code", "ASC sets it"),
            None if all(&|v| {
                calls(v, &["mid", "left"])
                    && v.parts().last().is_some_and(|n| n.constant() == Some(1.0))
            }) =>
            {
                ("letter", "it is one character of a string")
            }
            None if all(&|v| calls(v, &["read_text", "read_number", "read_int"])) => {
                ("item", "it is read from DATA")
            }
            None if all(&|v| calls(v, &["join"])) => ("text", "it is joined from other strings"),
            None if !habits.counts_loop && habits.subscripts.contains(&(0, 1)) => {
                ("index", "it is a subscript")
            }
            None => return None,
        };
        Some(Clue {
            phrase: Phrase::new(name),
            weight: USE,
            source: source.into(),
        })
    }
}

/// What the two subscripts of a grid are. The one that counts along a printed line is its column.
fn axes(program: &Program) -> [&'static str; 2] {
    let mut along = [0, 0];
    for routine in &program.routines {
        code::walk(&routine.body, &mut |stmt| {
            let (Some(count), line) = (stmt.op.count(), std::slice::from_ref(stmt)) else {
                return;
            };
            let prints = |ends: bool| {
                code::any(
                    line,
                    |op| matches!(op, Op::Print { ends_line, .. } if *ends_line == ends),
                )
            };
            if prints(false) && !prints(true) {
                code::walk_values(line, &mut |value| {
                    if let Value::Element(_, subscripts) = value
                        && subscripts.len() == 2
                    {
                        for (subscript, uses) in subscripts.iter().zip(&mut along) {
                            *uses += usize::from(
                                subscript.contains(|part| part.variable() == Some(count.variable)),
                            );
                        }
                    }
                });
            }
        });
    }
    if along[0] > along[1] {
        ["col", "row"]
    } else {
        ["row", "col"]
    }
}
