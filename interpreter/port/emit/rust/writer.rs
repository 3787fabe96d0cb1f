//! What is kept while Rust is written.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use language::diagnostic::Diagnostic;

use crate::code::{self, Label, Op, Program, Routine, Scope, Stmt};
use crate::emit::page::Page;
use crate::graph::components;
use crate::job::Job;
use crate::value::{Type, Value, Var};

/// The methods of an array that change nothing.
const READERS: [&str; 4] = [".to_chars", ".print_zoned", ".print_packed", ".upper_bound"];

pub struct Rust<'a> {
    pub job: Job<'a>,
    pub program: &'a Program,
    pub routine: usize,
    pub page: Page,
    /// The names that the code takes from the runtime.
    pub needs: RefCell<HashSet<&'static str>>,
    /// For each routine, whether it takes the shared state, and whether it can change that.
    pub reads_state: Vec<bool>,
    pub writes_state: Vec<bool>,
    /// Routines that can call one another have the same group.
    pub groups: Vec<usize>,
    /// A call in the statement in hand can change the state, so nothing may borrow from that.
    pub must_clone: bool,
    /// The open loops and blocks, each with its name once a jump has needed one.
    pub open: Vec<(Label, Option<String>)>,
    pub names_given: HashMap<String, usize>,
}

/// The variables and arrays that the statements change.
pub fn changed(program: &Program, body: &[Stmt]) -> HashSet<Var> {
    let mut changed = HashSet::new();
    code::walk(body, &mut |Stmt { op, .. }| {
        let stores = op.stores().into_iter();
        changed.extend(
            stores
                .filter(|store| store.1 == code::Storing::Plain)
                .map(|store| store.0),
        );
        let elements = op.places().into_iter().filter_map(Value::variable);
        changed.extend(elements.filter(|&variable| program.is_array(variable)));
        op.walk_values(&mut |value| {
            let lent = match value {
                Value::Helper(method, arguments)
                    if method.name.starts_with('.') && !READERS.contains(&method.name) =>
                {
                    &arguments[..1]
                }
                Value::Call(_, arguments) => arguments,
                _ => return,
            };
            changed.extend(
                lent.iter()
                    .filter_map(|argument| program.whole_array(argument)),
            );
        });
    });
    changed
}

impl<'a> Rust<'a> {
    pub fn new(job: Job<'a>, program: &'a Program) -> Self {
        let is_shared = |variable: Var| program.variables[variable].scope == Scope::Shared;
        let reads = |routine: &Routine| {
            let mut reads = false;
            code::walk_variables(&routine.body, &mut |variable| reads |= is_shared(variable));
            reads
        };
        let (callers, mut groups) = (program.callers(), vec![0; program.routines.len()]);
        let all = Vec::from_iter(0..groups.len());
        for (group, members) in components(&all, |routine| callers[routine].clone())
            .into_iter()
            .enumerate()
        {
            members
                .into_iter()
                .for_each(|routine| groups[routine] = group);
        }
        Self {
            job,
            program,
            routine: 0,
            page: Page::new(job.backend.comment_mark),
            needs: RefCell::default(),
            reads_state: program.reaches(reads),
            writes_state: program
                .reaches(|routine| changed(program, &routine.body).into_iter().any(is_shared)),
            groups,
            must_clone: false,
            open: Vec::new(),
            names_given: HashMap::new(),
        }
    }

    /// Refuses a call in which a routine could reach one array by two names.
    pub fn check_borrows(&self) -> Result<(), Vec<Diagnostic>> {
        let mut fault = None;
        self.program.walk(&mut |_, stmt| {
            stmt.op.walk_values(&mut |value| {
                let Value::Call(callee, arguments) = value else {
                    return;
                };
                let mut lent = HashSet::new();
                for array in arguments
                    .iter()
                    .filter_map(|argument| self.program.whole_array(argument))
                {
                    if !lent.insert(array)
                        || (self.reads_state[*callee] && !self.program.is_local(array))
                    {
                        fault = fault.or(stmt.at);
                    }
                }
            });
        });
        let Some(at) = fault else { return Ok(()) };
        let message = "a Rust port cannot pass one array twice, or a shared array to a routine that uses shared variables";
        let span = self.job.basic.statements[at].span;
        Err(vec![Diagnostic::error("untranslatable", span, message)])
    }

    pub fn need(&self, name: &'static str) -> &'static str {
        self.needs.borrow_mut().insert(name);
        name
    }

    pub fn name(&self, variable: Var) -> String {
        let about = &self.program.variables[variable];
        format!(
            "{}{}",
            if about.scope == Scope::Shared {
                "state."
            } else {
                ""
            },
            about.name
        )
    }

    pub fn type_name(&self, ty: Type) -> &'static str {
        match ty {
            Type::Flag => "bool",
            Type::Int => "i64",
            Type::Single => "f32",
            Type::Double => "f64",
            Type::Text => "String",
            Type::Nothing => self.need("Loops"),
            Type::Record(_) => unreachable!("records are refused"),
        }
    }

    pub fn annotation(&self, variable: Var) -> String {
        let about = &self.program.variables[variable];
        let element = self.type_name(about.ty);
        if about.array.is_some() && about.ty != Type::Nothing {
            format!("{}<{element}>", self.need("Array"))
        } else {
            element.into()
        }
    }

    pub fn begin(&mut self, at: Option<usize>, head: impl AsRef<str>) {
        self.page.row(at, format!("{} {{", head.as_ref()));
        self.page.depth += 1;
    }

    pub fn close(&mut self) {
        self.page.depth -= 1;
        self.page.row(None, "}");
    }

    pub fn has_mutating_call(&self, op: &Op) -> bool {
        let mutates =
            |part: &Value| matches!(*part, Value::Call(callee, _) if self.writes_state[callee]);
        op.values()
            .iter()
            .flat_map(|value| value.parts())
            .any(|part| part.contains(mutates))
    }
}
