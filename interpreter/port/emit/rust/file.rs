//! The parts of a Rust file, and its functions.

use super::writer::{Rust, changed};
use crate::code::{self, Op, Scope};
use crate::emit::common::{comma_list, in_order, local_arrays, reads_data, variables_in};
use crate::emit::page::{INDENT, Page};
use crate::value::{Type, Value, Var};

impl Rust<'_> {
    pub fn file(mut self) -> Page {
        self.page.origin(self.job.basic);
        self.opening();
        let never = self.program.never_return();
        for routine in in_order(self.program) {
            self.page.blank();
            self.function(routine, never[routine]);
        }
        self.data();
        let helpers = self.job.runtime.select(&self.needs.take(), &[]);
        self.page.helpers(
            helpers.iter().filter(|section| !section.rows.is_empty()),
            |_| 1,
        );
        self.page
    }

    fn first_value(&self, variable: Var) -> String {
        let about = &self.program.variables[variable];
        match about.array.as_ref().map(|array| &array.bounds) {
            None => self.owned(&Value::zero(about.ty)),
            Some(None) => "Default::default()".into(),
            Some(Some(bounds)) => {
                self.need(".with_bounds");
                format!(
                    "Array::with_bounds(&[{}])",
                    comma_list(bounds.iter().map(f64::to_string))
                )
            }
        }
    }

    /// The constants, the struct of shared variables if there are any, and `main`.
    fn opening(&mut self) {
        let program = self.program;
        let (constants, shared) = (
            variables_in(program, Scope::Constant),
            variables_in(program, Scope::Shared),
        );
        if !constants.is_empty() {
            self.page.blank();
        }
        for about in constants
            .into_iter()
            .map(|constant| &program.variables[constant])
        {
            let ty = if about.ty == Type::Text {
                "&str"
            } else {
                self.type_name(about.ty)
            };
            let value = comma_list(about.initial.iter().map(|value| self.value(value)));
            self.page
                .row(None, format!("const {}: {ty} = {value};", about.name));
        }
        if !shared.is_empty() {
            self.page.blank();
            self.page.row(None, "/// What the functions share.");
            self.begin(None, "struct State");
            for &variable in &shared {
                self.page.row(
                    None,
                    format!(
                        "{}: {},",
                        program.variables[variable].name,
                        self.annotation(variable)
                    ),
                );
            }
            self.close();
        }
        let mut recurses = false;
        program.walk_values(&mut |caller, value| {
            recurses |= matches!(*value, Value::Call(callee, _) if self.groups[callee] == self.groups[caller]);
        });
        let run = self.need(if recurses {
            "run_on_large_stack"
        } else {
            "run"
        });
        self.page.blank();
        self.begin(None, "fn main()");
        if shared.is_empty() {
            self.page.row(None, format!("{run}(program);"));
            return self.close();
        }
        let (binding, lend) = if self.writes_state[0] {
            ("let mut", "&mut ")
        } else {
            ("let", "&")
        };
        self.begin(None, format!("{binding} state = State"));
        for variable in shared {
            let about = &program.variables[variable];
            let at = about.array.as_ref().and_then(|array| array.at);
            self.page.row(
                at,
                format!("{}: {},", about.name, self.first_value(variable)),
            );
        }
        self.page.depth -= 1;
        self.page.row(None, "};");
        self.page
            .row(None, format!("{run}(move || program({lend}state));"));
        self.close();
    }

    fn function(&mut self, index: usize, never_returns: bool) {
        let (program, routine) = (self.program, &self.program.routines[index]);
        self.routine = index;
        self.names_given.clear();
        let (heading, body) = routine.body.split_at(code::heading_length(&routine.body));
        self.page.remarks(heading);
        if let Some(note) = &routine.note {
            self.page.row(None, format!("/// {note}"));
        }
        let (changed, mut mentioned) = (changed(program, body), Vec::new());
        code::walk_variables(body, &mut |variable| mentioned.push(variable));
        let parameters = routine.parameters.iter().map(|&parameter| {
            let is_array = program.is_array(parameter);
            let prefix = match changed.contains(&parameter) {
                _ if routine.unread.contains(&parameter) || !mentioned.contains(&parameter) => "_",
                true if !is_array => "mut ",
                _ => "",
            };
            let lent = if is_array { "&mut " } else { "" };
            (
                is_array,
                format!(
                    "{prefix}{}: {lent}{}",
                    self.name(parameter),
                    self.annotation(parameter)
                ),
            )
        });
        let state = if self.writes_state[index] {
            "state: &mut State"
        } else {
            "state: &State"
        };
        let parameters = self.borrows_last(index, parameters.collect(), state);
        let results = comma_list(
            routine
                .results
                .iter()
                .map(|&result| self.annotation(result)),
        );
        let gives = match routine.results.len() {
            _ if never_returns => " -> !".into(),
            0 => String::new(),
            1 => format!(" -> {results}"),
            _ => format!(" -> ({results})"),
        };
        let name = if index == 0 { "program" } else { &routine.name };
        let head = routine.head();
        self.begin(head, format!("fn {name}({parameters}){gives}"));
        for array in local_arrays(program, routine) {
            let binding = if changed.contains(&array) {
                "let mut"
            } else {
                "let"
            };
            let at = program.variables[array]
                .array
                .as_ref()
                .and_then(|array| array.at);
            self.page.row(
                at,
                format!(
                    "{binding} {}: {} = {};",
                    self.name(array),
                    self.annotation(array),
                    self.first_value(array)
                ),
            );
        }
        body.iter().for_each(|stmt| self.statement(stmt));
        if let (Some(Op::Return(_)), Some((row, _))) =
            (body.last().map(|last| &last.op), self.page.rows.last_mut())
        {
            *row = row.replacen("return ", "", 1).trim_end_matches(';').into();
        }
        self.close();
    }

    fn data(&mut self) {
        let program = self.program;
        let rows = program.data.as_ref().filter(|_| reads_data(program));
        if rows.is_some() || !program.last_remarks.is_empty() {
            self.page.blank();
            self.page.remarks(&program.last_remarks);
        }
        let Some(rows) = rows else { return };
        let ty = if self.job.runtime.is_on("DATA_IS_NUMBERS") {
            self.type_name(self.job.real)
        } else {
            "&str"
        };
        self.page.row(None, format!("const DATA: &[{ty}] = &["));
        for (at, items) in rows {
            let items = items.iter().map(|item| self.value(item) + ",").collect();
            self.page.wrapped(Some(*at), INDENT, items, " ");
        }
        self.page.row(None, "];");
    }
}
