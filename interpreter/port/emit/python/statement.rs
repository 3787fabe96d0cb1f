//! Python statements.

use super::Python;
use super::wrapping::wrapped;
use crate::code::{self, Count, Head, Jump, Op, Stmt, Storing};
use crate::emit::common::{commas, sign};
use crate::value::{Type, Value};

impl Python<'_> {
    pub fn row(&mut self, at: Option<usize>, text: &str) {
        for row in wrapped(text, self.page.depth) {
            self.page.row(at, row);
        }
    }

    /// Writes a suite, which needs more than comments.
    pub fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.page.rows.len();
        self.page.depth += 1;
        write(self);
        let mut rows = self.page.rows[start..].iter();
        if rows.all(|row| row.0.trim_start().starts_with('#')) {
            self.page.row(None, "pass");
        }
        self.page.depth -= 1;
    }

    fn suite(&mut self, at: Option<usize>, head: &str, body: &[Stmt]) {
        self.row(at, &format!("{head}:"));
        self.indented(|python| body.iter().for_each(|stmt| python.statement(stmt)));
    }

    pub fn statement(&mut self, stmt: &Stmt) {
        let (at, op) = (stmt.at, &stmt.op);
        let text = match op {
            Op::Comment(text) => return self.page.comment(at, text),
            Op::Declare { .. } => return,
            Op::Store(_, value, Storing::Unread) => match op.update().map_or(value, |it| it.1) {
                value if value.is_literal() => return,
                value => self.discard(value),
            },
            Op::Store(place, value, _) => self.store(place, value),
            Op::Unpack(places, source) if places.iter().all(|place| place.1 == Storing::Unread) => {
                self.discard(source)
            }
            Op::Unpack(places, source) => {
                self.own.typed.extend(op.stored_for_reading());
                let places = commas(places, |(place, storing)| match storing {
                    Storing::Unread => "_".into(),
                    _ => self.value(place),
                });
                format!("{places} = {}", self.value(source))
            }
            Op::Do(value) | Op::Halt(value) => self.discard(value),
            Op::Print { items, ends_line } if self.job.plain_io => {
                let is_mid_line = self.own.mid_line.contains(&std::ptr::from_ref(op));
                let rows = self.plain_print(items, *ends_line, is_mid_line);
                return rows.into_iter().for_each(|row| self.row(at, &row));
            }
            Op::Print { items, ends_line } => self.call(
                self.need(if *ends_line { "show_line" } else { "show" }),
                items,
            ),
            Op::If(..) => return self.choice("if", stmt),
            Op::Match(selector, arms) => return self.select(at, selector, arms),
            Op::Loop(looped) => {
                match &looped.head {
                    Head::Forever => self.suite(at, "while True", &looped.body),
                    Head::While(test) => {
                        self.suite(at, &format!("while {}", self.value(test)), &looped.body)
                    }
                    Head::Each(count) => self.count(at, count, &looped.body),
                }
                return self.otherwise(&looped.otherwise);
            }
            Op::Block(..) => unreachable!("flags have replaced every block"),
            Op::Jump(Jump::Break(_)) => "break".into(),
            Op::Jump(Jump::Continue(_)) => "continue".into(),
            Op::Jump(Jump::Return) => "return".into(),
            Op::Return(values) => format!("return {}", commas(values, |one| self.passed(one))),
        };
        self.row(at, &text);
    }

    fn discard(&self, value: &Value) -> String {
        if let Some(("dim", [Value::Variable(list), Value::List(bounds)])) = value.as_helper()
            && self.list_depth(*list).is_some()
        {
            let (name, new) = (self.name(*list), self.new_list(*list, bounds));
            let is_own = self.program.is_local(*list);
            return format!("{name}{} = {new}", if is_own { "" } else { "[:]" });
        }
        let (value, text) = (value.unconverted(), self.value(value.unconverted()));
        match value {
            Value::Call(..) | Value::Helper(..) if text.ends_with(')') && value.acts() => text,
            _ => format!("_ = {text}"),
        }
    }

    fn store(&mut self, place: &Value, value: &Value) -> String {
        let target = self.value(place);
        if let Some((operator, operand)) = value.update_of(place) {
            return format!("{target} {}= {}", sign(operator), self.bare(operand));
        }
        if let Some(("join", [first, rest @ ..])) = value.as_helper()
            && first == place
            && self.job.idiomatic
            && !value.acts()
        {
            let more = Value::pure("join", Type::Text, rest);
            return format!("{target} += {}", self.value(&more));
        }
        // A type checker takes a local's type from its first store.
        let is_first = matches!(*place, Value::Variable(v) if self.program.is_local(v) && self.own.typed.insert(v));
        if is_first && self.job.idiomatic && self.is_really_int(value) {
            return format!("{target}: float = {}", self.passed(value));
        }
        format!("{target} = {}", self.passed(value))
    }

    fn choice(&mut self, word: &str, stmt: &Stmt) {
        if let Op::If(test, then, otherwise) = &stmt.op {
            self.suite(stmt.at, &format!("{word} {}", self.value(test)), then);
            match code::only(otherwise) {
                Some(Op::If(..)) => self.choice("elif", &otherwise[0]),
                _ => self.otherwise(otherwise),
            }
        }
    }

    fn otherwise(&mut self, body: &[Stmt]) {
        if !body.is_empty() {
            self.suite(None, "else", body);
        }
    }

    fn select(&mut self, at: Option<usize>, selector: &Value, arms: &[(Vec<Value>, Vec<Stmt>)]) {
        self.row(at, &format!("match {}:", self.value(selector)));
        self.page.depth += 1;
        let last = arms.iter().rposition(|arm| !arm.1.is_empty()).unwrap_or(0);
        for (cases, body) in &arms[..=last] {
            let cases = Vec::from_iter(cases.iter().map(|case| self.bare(case))).join(" | ");
            let cases = if cases.is_empty() { "_" } else { &cases };
            self.suite(None, &format!("case {cases}"), body);
        }
        self.page.depth -= 1;
    }

    fn count(&mut self, at: Option<usize>, count: &Count, body: &[Stmt]) {
        let (values, name) = (self.counted_values(count), self.name(count.variable));
        if count.storing == Storing::Unread {
            return self.suite(at, &format!("for _ in {values}"), body);
        }
        self.own.typed.insert(count.variable);
        if !self.current().parameters.contains(&count.variable) {
            return self.suite(at, &format!("for {name} in {values}"), body);
        }
        // Linters take a parameter that is also a loop's target for a mistake.
        let (variables, routines) = (&self.program.variables, &self.program.routines);
        let mut each = format!("each_{name}");
        while variables.iter().any(|v| v.name == each) || routines.iter().any(|r| r.name == each) {
            each.push('_');
        }
        self.row(at, &format!("for {each} in {values}:"));
        self.indented(|python| {
            python.page.row(at, format!("{name} = {each}"));
            body.iter().for_each(|stmt| python.statement(stmt));
        });
    }

    fn counted_values(&self, count: &Count) -> String {
        let [from, _, step] = count.parts().map(Value::constant);
        if self.program.variables[count.variable].ty != Type::Int {
            return self.call(self.need("count_by"), &count.parts().map(Value::clone));
        }
        let stop = count.to.plus(step.map_or(1.0, f64::signum));
        let arguments = match (from, step) {
            (Some(0.0), Some(1.0)) => vec![&stop],
            (Some(1.0), Some(1.0)) if count.storing == Storing::Unread => vec![&count.to],
            (_, Some(1.0)) => vec![&count.from, &stop],
            _ => vec![&count.from, &stop, &count.step],
        };
        format!("range({})", commas(arguments, |part| self.value(part)))
    }
}
