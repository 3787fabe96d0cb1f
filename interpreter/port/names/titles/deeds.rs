//! Names a routine by what it plainly does, where its words do not say.

use std::collections::BTreeSet;

use super::contents::{Contents, LONG_TEXT, is_ending};
use super::titler::{Call, Titler};
use crate::code::{self, Op, Stmt};
use crate::names::clue::{USE, only_rolls, subject, text};
use crate::value::{Operator, Relation, Value, Var};

impl Titler<'_> {
    pub(super) fn by_prints(&self, contents: &Contents) -> Option<String> {
        let body = &contents.routine.body;
        let (mut arrays, mut tested) = (BTreeSet::new(), BTreeSet::new());
        for stmt in &contents.all {
            let shows_or_tests = matches!(stmt.op, Op::Print { .. } | Op::If(..) | Op::Match(..));
            stmt.op.walk_values(&mut |value| match *value {
                Value::Element(array, _) if shows_or_tests => _ = arrays.insert(array),
                Value::Variable(variable) if !stmt.op.bodies().is_empty() => {
                    _ = tested.insert(variable)
                }
                _ => {}
            });
        }
        let verb = if is_ending(body) { "end_with" } else { "print" };
        let is_choice =
            |stmt: &&Stmt| matches!(stmt.op, Op::If(..) | Op::Match(..) | Op::Print { .. });
        let has_count = code::any(body, |op| op.count().is_some());
        let is_all = |code: u8| {
            let is_code = |part: &Value| matches!(part.as_helper(), Some(("character", [own])) if own.constant() == Some(code.into()));
            contents.items().all(|item| {
                item.contains(|part| is_code(part) || text(Some(part)).as_bytes() == [code])
            })
        };
        Some(
            match (&Vec::from_iter(arrays)[..], &Vec::from_iter(tested)[..]) {
                (&[array], _) if has_count && !contents.has_words() => {
                    format!("{verb}_{}", self.name(array, USE)?)
                }
                ([], &[only]) if contents.all.iter().all(is_choice) => {
                    format!("describe_{}", self.name(only, USE)?)
                }
                ([], []) if is_all(7) => "ring_bell".into(),
                ([], []) if is_all(b'\n') => "skip_lines".into(),
                ([], _)
                    if !contents.has_words()
                        && contents.routine.results.is_empty()
                        && contents.items().all(|item| subject(item).is_none()) =>
                {
                    format!(
                        "{verb}_{}",
                        if contents.prints.len() > 2 {
                            "picture"
                        } else {
                            "line"
                        }
                    )
                }
                _ => return None,
            },
        )
    }

    pub(super) fn by_stores(&self, index: usize, contents: &Contents) -> Option<String> {
        let (program, routine) = (self.program, contents.routine);
        let (mut changed, mut moves, mut values) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for stmt in &contents.all {
            let Op::Store(place, value, _) = &stmt.op else {
                continue;
            };
            let lasts = |&variable: &Var| !program.is_local(variable);
            changed.extend(place.variable().filter(lasts));
            values.push(value);
            if let Value::Arithmetic(operator, own, step) = value
                && **own == *place
                && step.constant() == Some(1.0)
                && let Some(axis @ ("row" | "col")) = place
                    .variable()
                    .and_then(|v| self.name(v, USE)?.split('_').next())
            {
                moves.insert((
                    if *operator == Operator::Add {
                        "next"
                    } else {
                        "previous"
                    },
                    axis,
                ));
            }
        }
        let has_count = code::any(&routine.body, |op| op.count().is_some());
        let is_given = |value: &&Value| {
            value.is_literal() || value.as_helper().is_some_and(|h| h.0.starts_with("read_"))
        };
        let is_once = matches!(
            self.calls[index][..],
            [Call {
                caller: 0,
                is_in_loop: false,
                ..
            }]
        );
        let has_calls = contents
            .all
            .iter()
            .any(|stmt| matches!(stmt.op, Op::Do(Value::Call(..))));
        Some(
            match (
                &routine.results[..],
                &Vec::from_iter(changed)[..],
                &Vec::from_iter(moves)[..],
            ) {
                _ if only_rolls(program, index) => "roll_dice".into(),
                _ if routine.note.is_some() => return None,
                _ if only_checks_bounds(&routine.body) => "is_in_range".into(),
                ([], _, [(way, axis)]) if !has_count => format!("go_to_{way}_{axis}"),
                ([], _, [("next", "col"), ("next", "row")]) if !has_count => {
                    "go_to_next_cell".into()
                }
                (&[only], [], _) => format!("find_{}", self.name(only, USE + 1)?),
                ([], &[only], _) if !has_calls => {
                    let reads_itself =
                        |value: &&Value| value.contains(|part| part.variable() == Some(only));
                    let verb = match has_count && program.is_array(only) {
                        true if values.iter().all(|value| value.constant() == Some(0.0)) => "clear",
                        true if !values.iter().any(reads_itself) => "fill",
                        _ => "update",
                    };
                    format!("{verb}_{}", self.name(only, USE)?)
                }
                ([], [_, _, ..], _)
                    if is_once || values.iter().all(is_given) && values.len() >= LONG_TEXT =>
                {
                    "set_up".into()
                }
                ([], [], _)
                    if !has_calls
                        && has_count
                        && code::any(&routine.body, |op| matches!(op, Op::Print { .. })) =>
                {
                    "skip_lines".into()
                }
                _ => return None,
            },
        )
    }
}

fn only_checks_bounds(body: &[Stmt]) -> bool {
    fn bounds(test: &Value) -> bool {
        match test {
            Value::Logic(logic, left, right) => logic.and && bounds(left) && bounds(right),
            Value::Compare(relation, ..) => {
                !matches!(relation, Relation::Equal | Relation::NotEqual)
            }
            _ => false,
        }
    }
    matches!(&body[code::heading_length(body)..], [Stmt { op: Op::Give(results), .. }]
        if matches!(&results[..], [test @ Value::Logic(..)] if bounds(test)))
}
