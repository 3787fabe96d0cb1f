//! A reason for a name, and the signs in a value from which reasons are drawn.

use super::english::Phrase;
use crate::code::{self, Op, Program, Stmt};
use crate::job::Job;
use crate::value::{Type, Value, Var};

/// How far each kind of evidence is trusted.
pub const OWN_NAME: u32 = 1000;
pub const LEGEND: u32 = 20;
pub const PROMPT: u32 = 6;
pub const LABEL: u32 = 5;
pub const UNIT: u32 = 4;
pub const NEARBY: u32 = 3;
pub const USE: u32 = 1;

#[derive(Clone, Debug)]
pub struct Clue {
    pub phrase: Phrase,
    pub weight: u32,
    /// Where it comes from, in words.
    pub source: String,
}

impl Clue {
    pub fn new(job: Job, phrase: Phrase, weight: u32, kind: &str, stmt: &Stmt) -> Self {
        let line = stmt.at.map_or(0, |at| job.line_of(at));
        Self {
            phrase,
            weight,
            source: format!("{kind} at line {line}"),
        }
    }
}

pub fn text(value: Option<&Value>) -> &str {
    match value {
        Some(Value::Text(text)) => text,
        _ => "",
    }
}

/// The variable that a value shows, perhaps rounded. One fixed element says little of its array.
pub fn subject(value: &Value) -> Option<Var> {
    match (value.unconverted(), value.unconverted().as_helper()) {
        (_, Some(("floor" | "fix" | "to_text", [inner]))) => subject(inner),
        (Value::Element(_, subscripts), _) if subscripts.iter().any(Value::is_literal) => None,
        (value, _) => value.variable(),
    }
}

/// The prompt and the number of values, if a value is a question.
pub fn prompt(value: &Value) -> Option<&str> {
    let (name, arguments) = value.unconverted().as_helper()?;
    name.starts_with("ask").then(|| text(arguments.first()))
}

pub fn is_random(value: &Value) -> bool {
    value.contains(|part| matches!(part.as_helper(), Some(("rnd" | "randint", _))))
}

/// Whether all that a routine does is to give a random integer.
pub fn only_rolls(program: &Program, routine: usize) -> bool {
    let body = &program.routines[routine].body;
    matches!(&body[code::heading_length(body)..], [Stmt { op: Op::Give(values), .. }]
        if matches!(&values[..], [only] if is_random(only) && program.type_of(only) == Type::Int))
}

pub fn is_reply(value: &Value) -> bool {
    let name = value
        .unconverted()
        .as_helper()
        .map_or("", |helper| helper.0);
    prompt(value).is_some() || name.starts_with("next_")
}
