//! The parts of a Python file, and its functions.

use std::collections::{BTreeSet, HashSet};

use super::Python;
use crate::code::{self, Op, Scope};
use crate::emit::common::commas;
use crate::emit::page::{INDENT, Page};
use crate::value::{Type, Value, Var};

/// The blank rows around a function or a class.
const GAP: usize = 2;

impl Python<'_> {
    pub fn module(mut self) -> Page {
        self.classes();
        self.globals();
        self.routines(GAP, Self::function);
        let has_numbers = self.job.runtime.settings.is_on("DATA_IS_NUMBERS");
        let item = if has_numbers { "float" } else { "str" };
        self.data(GAP, [&format!("DATA: list[{item}] = ["), "]"], Self::bare);
        let start = match (self.job.plain_io, self.program.recurses()) {
            (true, false) => "main()".into(),
            (true, true) => format!("{}.setrecursionlimit(1_000_000)\nmain()", self.need("sys")),
            (false, _) => format!("{}(main)", self.need("run")),
        };
        let switches = [("TRACKS_COLUMN", self.own.tracks_column)];
        let mut helpers = self.job.runtime.select(&self.needs.take(), &switches);
        let is_import = |row: &str| row.starts_with("import ") || row.starts_with("from ");
        let imports = Vec::from_iter(helpers.extract_if(.., |rows| is_import(&rows[0])));
        let mut page = Page::new(self.job.backend.comment_mark);
        page.origin(self.job.basic);
        // The program's annotations name classes that come after it.
        if helpers.iter().any(|rows| rows[0].starts_with("class ")) {
            page.blanks(1);
            page.row(None, "from __future__ import annotations");
        }
        write_imports(&mut page, &imports.concat());
        page.rows.append(&mut self.page.rows);
        page.helpers(&helpers, GAP);
        page.blanks(GAP);
        page.row(None, "if __name__ == \"__main__\":");
        page.depth += 1;
        start.lines().for_each(|row| page.row(None, row));
        page
    }

    pub fn name(&self, variable: Var) -> String {
        let about = &self.program.variables[variable];
        let is_field =
            self.program.has_state && about.scope == Scope::Shared && about.array.is_none();
        format!("{}{}", if is_field { "state." } else { "" }, about.name)
    }

    /// How deeply an array's lists nest, or `None` if it needs the runtime's class.
    pub fn list_depth(&self, array: Var) -> Option<usize> {
        let rank = self.program.array(array)?.rank;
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

    /// Whether it can only be made once the helpers, which come last, are defined.
    fn is_made_in_main(&self, variable: Var) -> bool {
        match self.program.array(variable) {
            Some(array) if array.is_record => self.job.real == Type::Single,
            Some(_) => self.list_depth(variable).is_none(),
            None => self.program.variables[variable].ty == Type::Single,
        }
    }

    fn classes(&mut self) {
        let program = self.program;
        for class in &program.classes {
            self.page.blanks(GAP);
            self.page.row(None, format!("@{}", self.need("dataclass")));
            self.page.row(None, format!("class {}:", class.name));
            for &field in &class.fields {
                let about = &program.variables[field];
                let (ty, zero) = (self.type_name(about.ty), self.value(&self.zero(field)));
                let made_by = |maker| format!("{}(default_factory={maker})", self.need("field"));
                let default = match about.ty {
                    Type::Record(_) => made_by(ty.into()),
                    Type::Single => made_by(format!("lambda: {zero}")),
                    _ => zero,
                };
                let row = format!("{INDENT}{}: {ty} = {default}", about.name);
                self.page.row(None, row);
            }
        }
        let has = |scope| !self.variables_in(scope).is_empty();
        let has_globals = has(Scope::Constant) || has(Scope::Shared) && !program.has_state;
        self.page
            .blanks(program.classes.len().min(has_globals.into()));
    }

    fn globals(&mut self) {
        self.constants(|python, name, value| format!("{name} = {}", python.bare(value)));
        let mut shared = self.variables_in(Scope::Shared);
        let scalars = Vec::from_iter(shared.extract_if(.., |v| !self.program.is_array(*v)));
        if self.program.has_state {
            self.page.blanks(GAP);
            self.page.row(None, "class State:");
            self.page.depth += 1;
            self.page.row(None, r#""""What the functions share.""""#);
            self.page.blanks(1);
            scalars.into_iter().for_each(|scalar| self.global(scalar));
            self.page.depth -= 1;
            self.page.blanks(GAP);
            self.page.row(None, "state = State()");
        } else {
            shared.splice(..0, scalars);
            self.page.blanks(shared.len().min(1));
        }
        shared.into_iter().for_each(|other| self.global(other));
    }

    fn global(&mut self, variable: Var) {
        let (name, annotation) = (
            &self.program.variables[variable].name,
            self.annotation(variable),
        );
        if self.is_made_in_main(variable) {
            return self.page.row(None, format!("{name}: {annotation}"));
        }
        let first = self.first_value(variable);
        let row = match self.program.array(variable) {
            Some(array) if array.bounds.is_some() || array.is_record => format!("{name} = {first}"),
            _ => format!("{name}: {annotation} = {first}"),
        };
        self.page.row(self.dim_of(variable), row);
    }

    fn first_value(&self, variable: Var) -> String {
        let zero = self.zero(variable);
        let Some(array) = self.program.array(variable).filter(|it| !it.is_record) else {
            return self.value(&zero);
        };
        match (array.bound_values(), self.list_depth(variable)) {
            _ if self.type_of(&zero) == Type::Nothing => format!("{}()", self.need("Loops")),
            (Some(bounds), Some(_)) => self.new_list(variable, &bounds),
            (None, Some(_)) => "[]".into(),
            (bounds, None) => {
                let arguments = [zero].into_iter().chain(bounds.map(Value::List));
                format!(
                    "{}({})",
                    self.need("Array"),
                    commas(arguments, |one| self.value(&one))
                )
            }
        }
    }

    fn function(&mut self, never_returns: bool) {
        let routine = self.current();
        let parameter = |&one: &Var| format!("{}: {}", self.name(one), self.annotation(one));
        let parameters = commas(&routine.parameters, parameter);
        let results = commas(&routine.results, |&result| self.annotation(result));
        let gives = match routine.results.len() {
            _ if never_returns => self.need("NoReturn").into(),
            0 => "None".into(),
            1 => results,
            _ => format!("tuple[{results}]"),
        };
        let head = format!("def {}({parameters}) -> {gives}:", routine.name);
        self.row(routine.at.filter(|_| routine.is_declared()), &head);
        self.indented(|python| {
            if let Some(note) = &routine.note {
                python.page.row(None, format!(r#""""{note}""""#));
            }
            python.make_arrays();
            python.declare();
            let body = routine.split_heading().1;
            body.iter().for_each(|stmt| python.statement(stmt));
            if (never_returns || !routine.results.is_empty()) && code::falls_through(body) {
                let row = "raise AssertionError  # The flags above never lead here.";
                python.page.row(None, row);
            }
        });
    }

    /// Names the globals that the function sets, and makes what is its to make.
    fn make_arrays(&mut self) {
        let (program, mut made) = (self.program, Vec::new());
        if self.routine == 0 {
            let has_value = |v: Var| program.is_array(v) || program.variables[v].initial.is_some();
            made = self.variables_in(Scope::Shared);
            made.retain(|&v| self.is_made_in_main(v) && has_value(v));
        }
        let stored = code::ops(&self.current().body)
            .flat_map(Op::stored)
            .chain(made.clone());
        let globals = stored
            .filter(|&v| !program.is_local(v))
            .map(|v| self.name(v));
        let globals = BTreeSet::from_iter(globals.filter(|name| !name.contains('.')));
        self.page
            .wrapped(None, "global ", Vec::from_iter(globals), ", ");
        for variable in made.into_iter().chain(self.local_arrays()) {
            let is_sized = program
                .array(variable)
                .is_some_and(|it| it.bounds.is_some());
            // DIM makes a list whose size is not known yet.
            if is_sized || self.list_depth(variable).is_none() {
                let row = format!("{} = {}", self.name(variable), self.first_value(variable));
                self.page.row(self.dim_of(variable), row);
            }
        }
    }

    /// Gives a type to each local that the text reads above its first store.
    fn declare(&mut self) {
        let routine = self.current();
        self.own.typed = routine.parameters.iter().copied().collect();
        let (mut stored, mut early) = (self.own.typed.clone(), HashSet::new());
        for op in code::ops(&routine.body) {
            let read = op.all_values().filter_map(Value::variable);
            early.extend(read.filter(|read| !stored.contains(read)));
            stored.extend(op.stored_for_reading());
        }
        for stmt in &routine.body {
            let (variable, rest) = match stmt.op {
                Op::Declare {
                    variable: v,
                    zeroed,
                    ..
                } if zeroed => (v, format!(" = {}", self.first_value(v))),
                Op::Declare { variable: v, .. } if early.contains(&v) => {
                    (v, format!(": {}", self.annotation(v)))
                }
                _ => continue,
            };
            self.page.row(None, self.name(variable) + &rest);
            self.own.typed.insert(variable);
        }
    }
}

/// The runtime lists them in order, one name to a row.
fn write_imports(page: &mut Page, imports: &[String]) {
    page.blanks(imports.len().min(1));
    for row in imports {
        match (row.split_once(" import "), page.rows.last_mut()) {
            (Some((module, name)), Some((last, _))) if last.starts_with(&format!("{module} ")) => {
                *last += &format!(", {name}")
            }
            _ => page.row(None, row),
        }
    }
}
