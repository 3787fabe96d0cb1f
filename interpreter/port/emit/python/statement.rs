//! Python statements.

use super::wrapping::wrapped;
use super::writer::Python;
use crate::code::{Count, Head, Jump, Op, Stmt, Storing};
use crate::emit::common::{comma_list, sign};
use crate::value::{Type, Value};

impl Python<'_> {
    pub fn row(&mut self, at: Option<usize>, text: &str) {
        for row in wrapped(text, self.page.depth) {
            self.page.row(at, row);
        }
    }

    fn suite(&mut self, at: Option<usize>, head: impl AsRef<str>, body: &[Stmt]) {
        self.row(at, head.as_ref());
        self.indented(body);
    }

    fn indented(&mut self, body: &[Stmt]) {
        let start = self.page.rows.len();
        self.page.depth += 1;
        body.iter().for_each(|stmt| self.statement(stmt));
        self.page.depth -= 1;
        self.end_suite(start);
    }

    /// A suite needs more than comments.
    pub fn end_suite(&mut self, start: usize) {
        if self.page.rows[start..]
            .iter()
            .all(|row| row.0.trim_start().starts_with('#'))
        {
            self.page.row(None, "    pass");
        }
    }

    pub fn statement(&mut self, &Stmt { at, ref op }: &Stmt) {
        let text = match op {
            Op::Comment(text) => return self.page.comment(at, text),
            Op::Declare { .. } => return,
            Op::Store(place, value, Storing::Unread) => {
                match value.update_of(place).map_or(value, |update| update.1) {
                    value if value.is_literal() => return,
                    value => self.discard(value),
                }
            }
            Op::Store(place, value, _) => self.store(place, value),
            Op::Unpack(places, source) if places.iter().all(|place| place.1 == Storing::Unread) => {
                self.discard(source)
            }
            Op::Unpack(places, source) => {
                self.typed.extend(
                    op.stores()
                        .iter()
                        .filter(|store| store.1 != Storing::Unread)
                        .map(|store| store.0),
                );
                let place = |(place, storing): &(Value, Storing)| {
                    if *storing == Storing::Unread {
                        "_".into()
                    } else {
                        self.value(place)
                    }
                };
                format!(
                    "{} = {}",
                    comma_list(places.iter().map(place)),
                    self.value(source)
                )
            }
            Op::Do(value) | Op::Halt(value) => self.discard(value),
            Op::Print { items, ends_line } if self.job.plain_io => {
                let rows = self.plain_print(items, *ends_line, self.mid_line.has(op));
                return rows.into_iter().for_each(|row| self.row(at, &row));
            }
            Op::Print { items, ends_line } => {
                let items = comma_list(items.iter().map(|item| self.argument(item)));
                format!(
                    "{}({items})",
                    self.need(if *ends_line { "show_line" } else { "show" })
                )
            }
            Op::If(test, then, otherwise) => return self.choice("if", at, test, then, otherwise),
            Op::Match(selector, arms) => {
                self.page
                    .row(at, format!("match {}:", self.value(selector)));
                self.page.depth += 1;
                let last = arms.iter().rposition(|arm| !arm.1.is_empty()).unwrap_or(0);
                for (cases, body) in &arms[..=last] {
                    let cases =
                        Vec::from_iter(cases.iter().map(|case| self.bare(case))).join(" | ");
                    self.suite(
                        None,
                        format!("case {}:", if cases.is_empty() { "_" } else { &cases }),
                        body,
                    );
                }
                self.page.depth -= 1;
                return;
            }
            Op::Loop(looped) => {
                match &looped.head {
                    Head::Forever => self.row(at, "while True:"),
                    Head::While(test) => self.row(at, &format!("while {}:", self.value(test))),
                    Head::Each(count) => self.count(at, count),
                }
                self.indented(&looped.body);
                if !looped.otherwise.is_empty() {
                    self.suite(None, "else:", &looped.otherwise);
                }
                return;
            }
            Op::Block(..) => unreachable!("flags have replaced every block"),
            Op::Jump(Jump::Break(_)) => "break".into(),
            Op::Jump(Jump::Continue(_)) => "continue".into(),
            Op::Jump(Jump::Return) => "return".into(),
            Op::Return(values) => format!(
                "return {}",
                comma_list(values.iter().map(|value| self.passed(value)))
            ),
        };
        self.row(at, &text);
    }

    fn discard(&self, value: &Value) -> String {
        match (value.unconverted(), value.as_helper()) {
            (_, Some((".dim", [array @ Value::Variable(list), Value::List(bounds)])))
                if self.list_depth(*list).is_some() =>
            {
                let all = if self.program.is_local(*list) {
                    ""
                } else {
                    "[:]"
                };
                format!(
                    "{}{all} = {}",
                    self.value(array),
                    self.new_list(*list, bounds)
                )
            }
            (call @ (Value::Call(..) | Value::Helper(..)), _)
                if self.value(call).ends_with(')') && call.acts() =>
            {
                self.value(call)
            }
            (other, _) => format!("_ = {}", self.value(other)),
        }
    }

    fn store(&mut self, place: &Value, value: &Value) -> String {
        let target = self.value(place);
        if let Some((operator, operand)) = value.update_of(place) {
            return format!("{target} {}= {}", sign(operator), self.operand(operand).0);
        }
        if let Some(("join", [first, rest @ ..])) = value.as_helper()
            && first == place
            && self.job.idiomatic
            && !value.acts()
        {
            return format!(
                "{target} += {}",
                self.value(&Value::pure("join", Type::Text, rest))
            );
        }
        // A type checker takes a local's type from its first store.
        let is_first = matches!(*place, Value::Variable(v) if self.program.is_local(v) && self.typed.insert(v));
        if is_first && self.job.idiomatic && self.is_really_int(value) {
            return format!("{target}: float = {}", self.passed(value));
        }
        format!("{target} = {}", self.passed(value))
    }

    fn choice(
        &mut self,
        word: &str,
        at: Option<usize>,
        test: &Value,
        then: &[Stmt],
        otherwise: &[Stmt],
    ) {
        self.suite(at, format!("{word} {}:", self.value(test)), then);
        match otherwise {
            [] => {}
            [
                Stmt {
                    at,
                    op: Op::If(test, then, otherwise),
                },
            ] => self.choice("elif", *at, test, then, otherwise),
            _ => self.suite(None, "else:", otherwise),
        }
    }

    /// The head of a `for` statement.
    fn count(&mut self, at: Option<usize>, count: &Count) {
        let values = self.counted_values(count);
        if count.storing == Storing::Unread {
            return self.row(at, &format!("for _ in {values}:"));
        }
        let name = self.name(count.variable);
        self.typed.insert(count.variable);
        if !self.parameters.contains(&count.variable) {
            return self.row(at, &format!("for {name} in {values}:"));
        }
        // Linters take a parameter that is also a loop's target for a mistake.
        let (variables, routines) = (&self.program.variables, &self.program.routines);
        let mut each = format!("each_{name}");
        while variables.iter().any(|v| v.name == each) || routines.iter().any(|r| r.name == each) {
            each.push('_');
        }
        self.row(at, &format!("for {each} in {values}:"));
        self.page.row(at, format!("    {name} = {each}"));
    }

    fn counted_values(&self, count: &Count) -> String {
        let (from, step) = (count.from.constant(), count.step.constant());
        if self.program.variables[count.variable].ty != Type::Int {
            let parts = [&count.from, &count.to, &count.step].map(|part| self.argument(part));
            return format!("{}({})", self.need("count_by"), comma_list(parts));
        }
        let is_unread = count.storing == Storing::Unread;
        let stop = count.to.clone().plus(step.map_or(1.0, f64::signum));
        let arguments = match (from, step) {
            (Some(from @ (0.0 | 1.0)), Some(1.0)) if from == 0.0 || is_unread => {
                vec![stop.plus(-from)]
            }
            (_, Some(1.0)) => vec![count.from.clone(), stop],
            _ => vec![count.from.clone(), stop, count.step.clone()],
        };
        let arguments = arguments.iter().map(|part| self.value(part));
        format!("range({})", comma_list(arguments))
    }
}
