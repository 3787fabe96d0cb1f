//! The parts of a Python file, and its functions.

use std::collections::{BTreeSet, HashSet};

use super::writer::Python;
use crate::code::{self, Op, Scope, Storing};
use crate::emit::common::{comma_list, in_order, local_arrays, reads_data, variables_in};
use crate::emit::page::{INDENT, Page};
use crate::graph::components;
use crate::runtime::Section;
use crate::value::{Type, Value, Var};

impl Python<'_> {
    pub fn module(mut self) -> Page {
        self.classes();
        self.globals();
        let never = self.program.never_return();
        for routine in in_order(self.program) {
            self.routine(routine, never[routine]);
        }
        self.data();
        let (callers, all) = (self.program.callers(), Vec::from_iter(0..never.len()));
        let is_cycle =
            |group: &Vec<usize>| group.len() > 1 || callers[group[0]].contains(&group[0]);
        let recurses = components(&all, |routine| callers[routine].clone())
            .iter()
            .any(is_cycle);
        let limit = (recurses && self.job.plain_io)
            .then(|| format!("    {}.setrecursionlimit(1_000_000)", self.need("sys")));
        let mut needs = self.needs.take();
        if !self.job.plain_io {
            needs.insert("run");
        }
        let switches = [("TRACKS_COLUMN", self.tracks_column)];
        let (imports, helpers): (Vec<_>, Vec<_>) =
            (self.job.runtime.select(&needs, &switches).into_iter())
                .filter(|section| !section.rows.is_empty())
                .partition(|section| {
                    section.rows[0].starts_with("import ") || section.rows[0].starts_with("from ")
                });
        let mut page = Page::new(self.job.backend.comment_mark);
        page.origin(self.job.basic);
        // The program's annotations name classes that come after it.
        if helpers
            .iter()
            .any(|section| section.rows[0].starts_with("class "))
        {
            page.blank();
            page.row(None, "from __future__ import annotations");
        }
        write_imports(&mut page, &imports);
        page.rows.append(&mut self.page.rows);
        page.helpers(&helpers, |section| {
            if section.rows[0].starts_with(' ') {
                1
            } else {
                2
            }
        });
        page.blank();
        page.blank();
        page.row(None, "if __name__ == \"__main__\":");
        limit.into_iter().for_each(|limit| page.row(None, limit));
        page.row(
            None,
            if self.job.plain_io {
                "    main()"
            } else {
                "    run(main)"
            },
        );
        page
    }

    /// Whether it can only be made once the helpers, which come last, are defined.
    fn is_made_in_main(&self, variable: Var) -> bool {
        let about = &self.program.variables[variable];
        match &about.array {
            Some(array) if array.is_record => self.job.real == Type::Single,
            Some(_) => self.list_depth(variable).is_none(),
            None => about.ty == Type::Single,
        }
    }

    fn classes(&mut self) {
        let program = self.program;
        for class in &program.classes {
            self.page.blank();
            self.page.blank();
            self.page.row(None, format!("@{}", self.need("dataclass")));
            self.page.row(None, format!("class {}:", class.name));
            for &field in &class.fields {
                let about = &program.variables[field];
                let (ty, zero) = (self.type_name(about.ty), self.value(&self.zero(field)));
                let default = match about.ty {
                    Type::Record(_) => format!("{}(default_factory={ty})", self.need("field")),
                    Type::Single => {
                        format!("{}(default_factory=lambda: {zero})", self.need("field"))
                    }
                    _ => zero,
                };
                self.page
                    .row(None, format!("{INDENT}{}: {ty} = {default}", about.name));
            }
        }
        let has_globals =
            [Scope::Constant, Scope::Shared].map(|scope| !variables_in(program, scope).is_empty());
        if !program.classes.is_empty() && (has_globals[0] || has_globals[1] && !program.has_state) {
            self.page.blank();
        }
    }

    fn globals(&mut self) {
        let program = self.program;
        let constants = variables_in(program, Scope::Constant);
        let (mut scalars, mut others): (Vec<_>, Vec<_>) = (variables_in(program, Scope::Shared)
            .into_iter())
        .partition(|&variable| !program.is_array(variable));
        if !constants.is_empty() {
            self.page.blank();
        }
        for constant in constants {
            let value = program.variables[constant]
                .initial
                .iter()
                .map(|value| self.bare(value));
            self.page.row(
                None,
                format!("{} = {}", self.name(constant), comma_list(value)),
            );
        }
        if program.has_state {
            self.page.blank();
            self.page.blank();
            self.page.row(None, "class State:");
            self.page.depth += 1;
            self.page.row(None, r#""""What the functions share.""""#);
            self.page.blank();
            scalars.drain(..).for_each(|variable| self.global(variable));
            self.page.depth -= 1;
            self.page.blank();
            self.page.blank();
            self.page.row(None, "state = State()");
        } else if scalars.len() + others.len() > 0 {
            self.page.blank();
        }
        others.splice(..0, scalars);
        others
            .into_iter()
            .for_each(|variable| self.global(variable));
    }

    fn global(&mut self, variable: Var) {
        let about = &self.program.variables[variable];
        let (name, annotation) = (&about.name, self.annotation(variable));
        let (at, row) = match &about.array {
            _ if self.is_made_in_main(variable) => (None, format!("{name}: {annotation}")),
            Some(array) if array.bounds.is_some() || array.is_record => {
                (array.at, format!("{name} = {}", self.first_value(variable)))
            }
            _ => (
                None,
                format!("{name}: {annotation} = {}", self.first_value(variable)),
            ),
        };
        self.page.row(at, row);
    }

    fn first_value(&self, variable: Var) -> String {
        let (about, blank) = (&self.program.variables[variable], self.zero(variable));
        let Some(array) = about.array.as_ref().filter(|array| !array.is_record) else {
            return self.value(&blank);
        };
        let bounds = array
            .bounds
            .as_ref()
            .map(|bounds| Vec::from_iter(bounds.iter().map(|&bound| Value::int(bound))));
        match (bounds, self.list_depth(variable)) {
            _ if about.ty == Type::Nothing => format!("{}()", self.need("Loops")),
            (Some(bounds), Some(_)) => self.new_list(variable, &bounds),
            (None, Some(_)) => "[]".into(),
            (Some(bounds), None) => format!(
                "{}({}, {})",
                self.need("Array"),
                self.value(&blank),
                self.value(&Value::List(bounds))
            ),
            (None, None) => format!("{}({})", self.need("Array"), self.value(&blank)),
        }
    }

    fn routine(&mut self, index: usize, never_returns: bool) {
        let (program, routine) = (self.program, &self.program.routines[index]);
        let (heading, body) = routine.body.split_at(code::heading_length(&routine.body));
        self.page.blank();
        self.page.blank();
        self.page.remarks(heading);
        let parameters = routine
            .parameters
            .iter()
            .map(|&p| format!("{}: {}", self.name(p), self.annotation(p)));
        let results = comma_list(
            routine
                .results
                .iter()
                .map(|&result| self.annotation(result)),
        );
        let gives = match routine.results.len() {
            _ if never_returns => self.need("NoReturn").into(),
            0 => "None".into(),
            1 => results,
            _ => format!("tuple[{results}]"),
        };
        let head = routine.head();
        self.row(
            head,
            &format!(
                "def {}({}) -> {gives}:",
                routine.name,
                comma_list(parameters)
            ),
        );
        let start = self.page.rows.len();
        self.page.depth += 1;
        if let Some(note) = &routine.note {
            self.page.row(None, format!(r#""""{note}""""#));
        }
        let mut made = Vec::new();
        if index == 0 {
            made = variables_in(program, Scope::Shared);
            made.retain(|&v| {
                self.is_made_in_main(v)
                    && (program.is_array(v) || program.variables[v].initial.is_some())
            });
        }
        let mut stored = BTreeSet::from_iter(made.iter().copied());
        code::walk(body, &mut |stmt| {
            stored.extend(stmt.op.stores().iter().map(|store| store.0))
        });
        let globals = stored
            .into_iter()
            .filter(|&v| !program.is_local(v))
            .map(|v| self.name(v));
        let globals = BTreeSet::from_iter(globals.filter(|name| !name.contains('.')));
        self.page
            .wrapped(None, "global ", globals.into_iter().collect(), ", ");
        made.extend(local_arrays(program, routine));
        for variable in made {
            let array = program.variables[variable].array.as_ref();
            // DIM makes a list whose size is not known yet.
            if self.list_depth(variable).is_none()
                || array.is_some_and(|array| array.bounds.is_some())
            {
                let row = format!("{} = {}", self.name(variable), self.first_value(variable));
                self.page.row(array.and_then(|array| array.at), row);
            }
        }
        self.declare(index);
        body.iter().for_each(|stmt| self.statement(stmt));
        if (never_returns || !routine.results.is_empty()) && code::falls_through(body) {
            self.page.row(
                None,
                "raise AssertionError  # The flags above never lead here.",
            );
        }
        self.page.depth -= 1;
        self.end_suite(start);
    }

    /// Gives a type to each local that the text reads above its first store.
    fn declare(&mut self, index: usize) {
        let routine = &self.program.routines[index];
        self.parameters = routine.parameters.clone();
        self.typed = routine.parameters.iter().copied().collect();
        let (mut stored, mut early) = (self.typed.clone(), HashSet::new());
        code::walk(&routine.body, &mut |stmt| {
            stmt.op.walk_values(&mut |value| {
                early.extend(value.variable().filter(|read| !stored.contains(read)))
            });
            let stores = stmt.op.stores().into_iter();
            stored.extend(
                stores
                    .filter(|store| store.1 != Storing::Unread)
                    .map(|store| store.0),
            );
        });
        for stmt in &routine.body {
            if let Op::Declare {
                variable, zeroed, ..
            } = stmt.op
                && (zeroed || early.contains(&variable))
            {
                let rest = if zeroed {
                    format!(" = {}", self.first_value(variable))
                } else {
                    format!(": {}", self.annotation(variable))
                };
                self.page.row(None, self.name(variable) + &rest);
                self.typed.insert(variable);
            }
        }
    }

    fn data(&mut self) {
        let program = self.program;
        let rows = program.data.as_ref().filter(|_| reads_data(program));
        if rows.is_some() || !program.last_remarks.is_empty() {
            self.page.blank();
            self.page.blank();
            self.page.remarks(&program.last_remarks);
        }
        let Some(rows) = rows else { return };
        let ty = if self.job.runtime.is_on("DATA_IS_NUMBERS") {
            "float"
        } else {
            "str"
        };
        self.page.row(None, format!("DATA: list[{ty}] = ["));
        for (at, items) in rows {
            let items = items.iter().map(|item| self.bare(item) + ",").collect();
            self.page.wrapped(Some(*at), INDENT, items, " ");
        }
        self.page.row(None, "]");
    }
}

/// The runtime lists them in order, one name to a row.
fn write_imports(page: &mut Page, imports: &[Section]) {
    if !imports.is_empty() {
        page.blank();
    }
    for row in imports.iter().map(|section| &section.rows[0]) {
        match (row.split_once(" import "), page.rows.last_mut()) {
            (Some((module, name)), Some((last, _))) if last.starts_with(&format!("{module} ")) => {
                *last += &format!(", {name}")
            }
            _ => page.row(None, row),
        }
    }
}
