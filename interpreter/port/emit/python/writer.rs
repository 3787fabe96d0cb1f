//! What is kept while Python is written.

use std::cell::RefCell;
use std::collections::HashSet;

use crate::code::{self, Op, Program, Scope};
use crate::emit::page::Page;
use crate::job::Job;
use crate::lines::{MidLine, needs_column};
use crate::value::{Type, Value, Var};

pub struct Python<'a> {
    pub job: Job<'a>,
    pub program: &'a Program,
    pub page: Page,
    /// The names that the code takes from the runtime.
    pub needs: RefCell<HashSet<&'static str>>,
    /// The locals whose types a type checker has seen so far.
    pub typed: HashSet<Var>,
    /// Those of the routine in hand.
    pub parameters: Vec<Var>,
    pub mid_line: MidLine,
    /// Some TAB or comma needs to know the column at run time.
    pub tracks_column: bool,
    /// RND must remember its last number.
    pub remembers_rnd: bool,
}

impl<'a> Python<'a> {
    pub fn new(job: Job<'a>, program: &'a Program) -> Self {
        let mid_line = if job.plain_io {
            MidLine::new(program)
        } else {
            MidLine::default()
        };
        let is_lost = |op: &Op| mid_line.has(op) && op.values().into_iter().any(needs_column);
        let mut remembers_rnd = false;
        program.walk_values(&mut |_, value| {
            remembers_rnd |= matches!(value.as_helper(), Some(("rnd_of", _)))
        });
        Self {
            job,
            program,
            page: Page::new(job.backend.comment_mark),
            needs: RefCell::default(),

            typed: HashSet::new(),
            parameters: Vec::new(),
            tracks_column: program
                .routines
                .iter()
                .any(|routine| code::any(&routine.body, is_lost)),
            mid_line,
            remembers_rnd,
        }
    }

    pub fn need(&self, name: &'static str) -> &'static str {
        self.needs.borrow_mut().insert(name);
        name
    }

    pub fn name(&self, variable: Var) -> String {
        let about = &self.program.variables[variable];
        let is_field =
            self.program.has_state && about.scope == Scope::Shared && about.array.is_none();
        format!("{}{}", if is_field { "state." } else { "" }, about.name)
    }

    /// How deeply an array's lists nest, or `None` if it needs the runtime's class.
    pub fn list_depth(&self, array: Var) -> Option<usize> {
        let rank = self.program.variables[array].array.as_ref()?.rank;
        (self.job.idiomatic && rank > 0).then_some(rank)
    }

    pub fn type_name(&self, ty: Type) -> &str {
        match ty {
            Type::Flag => "bool",
            Type::Int => "int",
            Type::Single => self.need("Single"),
            Type::Double => "float",
            Type::Text => "str",
            Type::Record(class) => &self.program.classes[class as usize].name,
            Type::Nothing => "None",
        }
    }

    pub fn annotation(&self, variable: Var) -> String {
        let about = &self.program.variables[variable];
        let element = self.type_name(about.ty);
        match self.list_depth(variable) {
            Some(depth) => format!("{}{element}{}", "list[".repeat(depth), "]".repeat(depth)),
            None if about.ty == Type::Nothing => self.need("Loops").into(),
            None if about.array.as_ref().is_some_and(|array| !array.is_record) => {
                format!("{}[{element}]", self.need("Array"))
            }
            None => element.into(),
        }
    }

    pub fn zero(&self, variable: Var) -> Value {
        Value::zero(self.program.variables[variable].ty)
    }
}
