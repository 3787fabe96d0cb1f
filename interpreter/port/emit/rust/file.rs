//! The parts of a Rust file, and its functions.

use std::collections::HashSet;

use super::Rust;
use super::borrows::changed;
use crate::code::{self, Numbering, Op, Scope};
use crate::emit::common::commas;
use crate::emit::page::Page;
use crate::value::{Type, Value, Var};

impl Rust<'_> {
    pub fn file(mut self) -> Page {
        self.page.origin(self.job.basic);
        self.constants(|rust, name, value| {
            let ty = rust.literal_type(rust.type_of(value));
            format!("const {name}: {ty} = {};", rust.value(value))
        });
        self.main();
        self.routines(1, Self::function);
        let has_numbers = self.job.runtime.settings.is_on("DATA_IS_NUMBERS");
        let item = if has_numbers {
            self.job.real
        } else {
            Type::Text
        };
        let open = format!("const DATA: &[{}] = &[", self.literal_type(item));
        self.data(1, [&open, "];"], Self::value);
        let helpers = self.job.runtime.select(&self.needs.take(), &[]);
        self.page.helpers(&helpers, 1);
        self.page
    }

    pub fn name(&self, variable: Var) -> String {
        let about = &self.program.variables[variable];
        match about.scope {
            Scope::Shared => format!("state.{}", about.name),
            _ => about.name.clone(),
        }
    }

    fn literal_type(&self, ty: Type) -> &'static str {
        match ty {
            Type::Text => "&str",
            _ => self.type_name(ty),
        }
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
        self.page
            .row(at, format!("{} {{", head.as_ref()).trim_start());
        self.page.depth += 1;
    }

    pub fn close(&mut self) {
        self.page.depth -= 1;
        self.page.row(None, "}");
    }

    pub fn first_value(&self, variable: Var) -> String {
        match self.program.array(variable).map(|it| it.bound_values()) {
            None => self.owned(&self.zero(variable)),
            Some(None) => "Default::default()".into(),
            Some(Some(bounds)) => {
                let bounds = self.value(&Value::List(bounds));
                format!("Array::{}({bounds})", self.need("with_bounds"))
            }
        }
    }

    /// With the struct of shared variables, if there are any.
    fn main(&mut self) {
        let (program, shared) = (self.program, self.variables_in(Scope::Shared));
        let fields = shared.iter().map(|&v| (v, &program.variables[v].name));
        let run = self.need(match program.recurses() {
            true => "run_on_large_stack",
            false => "run",
        });
        self.page.blanks(1);
        if shared.is_empty() {
            self.begin(None, "fn main()");
            self.page.row(None, format!("{run}(program);"));
            return self.close();
        }
        self.page.row(None, "/// What the functions share.");
        self.begin(None, "struct State");
        for (field, name) in fields.clone() {
            let ty = self.annotation(field);
            self.page.row(None, format!("{name}: {ty},"));
        }
        self.close();
        self.page.blanks(1);
        self.begin(None, "fn main()");
        let mutable = mutability(self.own.borrows.writes_state[0]);
        self.begin(None, format!("let {mutable}state = State"));
        for (field, name) in fields {
            let row = format!("{name}: {},", self.first_value(field));
            self.page.row(self.dim_of(field), row);
        }
        self.page.depth -= 1;
        self.page.row(None, "};");
        let start = format!("{run}(move || program(&{mutable}state));");
        self.page.row(None, start);
        self.close();
    }

    fn function(&mut self, never_returns: bool) {
        let (program, routine, index) = (self.program, self.current(), self.routine);
        self.own.labels = Numbering::default();
        if let Some(note) = &routine.note {
            self.page.row(None, format!("/// {note}"));
        }
        let body = routine.split_heading().1;
        let (changed, named) = (
            changed(program, body),
            HashSet::<_>::from_iter(code::variables(body)),
        );
        let parameters = routine.parameters.iter().map(|&one| {
            let is_array = program.is_array(one);
            let prefix = match routine.unread.contains(&one) || !named.contains(&one) {
                true => "_",
                false => mutability(changed.contains(&one) && !is_array),
            };
            let (lent, ty) = (if is_array { "&mut " } else { "" }, self.annotation(one));
            (is_array, format!("{prefix}{}: {lent}{ty}", self.name(one)))
        });
        let mutable = mutability(self.own.borrows.writes_state[index]);
        let state = format!("state: &{mutable}State");
        let parameters = self.borrows_last(index, parameters.collect(), state);
        let results = commas(&routine.results, |&result| self.annotation(result));
        let gives = match routine.results.len() {
            _ if never_returns => " -> !".into(),
            0 => String::new(),
            1 => format!(" -> {results}"),
            _ => format!(" -> ({results})"),
        };
        let name = if index == 0 { "program" } else { &routine.name };
        let at = routine.at.filter(|_| routine.is_declared());
        self.begin(at, format!("fn {name}({parameters}){gives}"));
        for array in self.local_arrays() {
            let binding = self.binding(array, changed.contains(&array));
            let row = format!("{binding} = {};", self.first_value(array));
            self.page.row(self.dim_of(array), row);
        }
        body.iter().for_each(|stmt| self.statement(stmt));
        if let Some(Op::Return(_)) = body.last().map(|last| &last.op)
            && let Some((row, _)) = self.page.rows.last_mut()
        {
            *row = row.replacen("return ", "", 1).trim_end_matches(';').into();
        }
        self.close();
    }

    pub fn binding(&self, variable: Var, mutable: bool) -> String {
        let (name, ty) = (self.name(variable), self.annotation(variable));
        format!("let {}{name}: {ty}", mutability(mutable))
    }
}

fn mutability(mutable: bool) -> &'static str {
    if mutable { "mut " } else { "" }
}
