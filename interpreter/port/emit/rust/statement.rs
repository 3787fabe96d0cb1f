//! Rust statements.

use super::Rust;
use crate::code::{self, Count, Head, Jump, Label, Loop, Op, Stmt, Storing};
use crate::emit::common::{Precedence, commas, sign};
use crate::emit::page::INDENT;
use crate::value::{Type, Value, Var};

impl Rust<'_> {
    fn block(&mut self, at: Option<usize>, head: impl AsRef<str>, body: &[Stmt]) {
        self.begin(at, head);
        body.iter().for_each(|stmt| self.statement(stmt));
        self.close();
    }

    pub fn statement(&mut self, stmt: &Stmt) {
        let (at, op) = (stmt.at, &stmt.op);
        self.own.must_clone = self.own.borrows.has_inner_change(op);
        let text = match op {
            Op::Comment(text) => return self.page.comment(at, text),
            &Op::Declare {
                variable,
                zeroed,
                mutable,
            } => {
                let first = zeroed.then(|| format!(" = {}", self.first_value(variable)));
                self.binding(variable, mutable) + &first.unwrap_or_default()
            }
            Op::Store(place, value, storing) => {
                let (operator, operand) = op.update().map_or(("", value), |it| (sign(it.0), it.1));
                let target = match (storing, place) {
                    (Storing::Unread, _) if operand.is_literal() => return,
                    (Storing::Unread, _) => return self.page.row(at, self.discard(operand) + ";"),
                    (Storing::Declares { mutable }, Value::Variable(variable)) => {
                        self.binding(*variable, *mutable)
                    }
                    (_, Value::Element(array, list)) => self.element_place(at, *array, list),
                    _ => commas(place.variable(), |variable| self.name(variable)),
                };
                format!("{target} {operator}= {}", self.owned(operand))
            }
            Op::Unpack(places, source) => {
                let declares = places
                    .iter()
                    .any(|it| matches!(it.1, Storing::Declares { .. }));
                let places = commas(places, |(place, storing)| match storing {
                    Storing::Unread => "_".into(),
                    Storing::Declares { mutable: true } => format!("mut {}", self.value(place)),
                    _ => self.value(place),
                });
                let lead = if declares { "let " } else { "" };
                format!("{lead}({places}) = {}", self.value(source))
            }
            // The compiler cannot see through `nested` that the call never comes back.
            Op::Halt(call @ Value::Call(callee, _)) if self.is_recursive(*callee) => {
                format!("return {}", self.value(call))
            }
            Op::Do(value) | Op::Halt(value) => self.discard(value),
            Op::Print { items, .. } if items.is_empty() => format!("{}()", self.need("new_line")),
            Op::Print { items, ends_line } => {
                let name = self.need(if *ends_line { "show_line" } else { "show" });
                format!("{name}!({})", commas(items, |item| self.printed(item)))
            }
            Op::If(..) => return self.choice("if", stmt),
            Op::Match(selector, arms) => return self.select(at, selector, arms),
            Op::Loop(looped) => return self.labelled(looped.label, |rust| rust.looped(at, looped)),
            Op::Block(label, body) => {
                return self.labelled(*label, |rust| rust.block(at, "", body));
            }
            Op::Jump(Jump::Break(label)) => self.jump("break", *label),
            Op::Jump(Jump::Continue(label)) => self.jump("continue", *label),
            Op::Jump(Jump::Return) => "return".into(),
            Op::Return(values) => match &values[..] {
                [only] => format!("return {}", self.owned(only)),
                _ => format!("return ({})", commas(values, |one| self.owned(one))),
            },
        };
        self.page.row(at, text + ";");
    }

    /// `let _ = x` would not read `x`.
    fn discard(&self, value: &Value) -> String {
        match value {
            Value::Variable(_) | Value::Element(..) => format!("let _ = &{}", self.value(value)),
            Value::Call(..) => self.value(value),
            _ if self.type_of(value) == Type::Nothing => self.value(value),
            _ => format!("let _ = {}", self.value(value)),
        }
    }

    /// An array cannot be read while it is being indexed for a store.
    fn element_place(&mut self, at: Option<usize>, array: Var, subscripts: &[Value]) -> String {
        let borrows =
            |part: &Value| matches!(part, Value::Call(..)) || part.variable() == Some(array);
        let mut index = self.index(subscripts);
        if subscripts.iter().flat_map(Value::all).any(borrows) {
            self.page.row(at, format!("let at_ = {index};"));
            index = "at_".into();
        }
        format!("{}[{index}]", self.name(array))
    }

    fn select(&mut self, at: Option<usize>, selector: &Value, arms: &[(Vec<Value>, Vec<Stmt>)]) {
        let subject = match self.type_of(selector) {
            Type::Text => format!("&*{}", Precedence::Primary.wrap(self.written(selector))),
            _ => self.anchored(selector).0,
        };
        self.begin(at, format!("match {subject}"));
        for (cases, body) in arms {
            let cases = Vec::from_iter(cases.iter().map(|case| self.value(case))).join(" | ");
            self.arm(if cases.is_empty() { "_" } else { &cases }, body);
        }
        self.close();
    }

    fn choice(&mut self, lead: &str, stmt: &Stmt) {
        let Op::If(test, then, otherwise) = &stmt.op else {
            return;
        };
        self.own.must_clone = self.own.borrows.has_inner_change(&stmt.op);
        self.block(stmt.at, format!("{lead} {}", self.value(test)), then);
        if !otherwise.is_empty() {
            self.page.rows.pop();
            match code::only(otherwise) {
                Some(Op::If(..)) => self.choice("} else if", &otherwise[0]),
                _ => self.block(None, "} else", otherwise),
            }
        }
    }

    fn arm(&mut self, cases: &str, body: &[Stmt]) {
        let start = self.page.rows.len();
        self.block(None, format!("{cases} =>"), body);
        let is_plain =
            |row: &str| row.ends_with(';') && !row.starts_with('/') && !row.starts_with("let ");
        let (at, short) = match &self.page.rows[start..] {
            [_, _] => (None, "{}".to_owned()),
            [_, (only, at), _] if is_plain(only.trim_start()) => {
                (*at, format!("{},", only.trim_start().trim_end_matches(';')))
            }
            _ => return,
        };
        self.page.rows.truncate(start);
        self.page.row(at, format!("{cases} => {short}"));
    }

    /// Writes a loop or block, and then puts its name in front if a jump has used that.
    fn labelled(&mut self, label: Label, write: impl FnOnce(&mut Self)) {
        let start = self.page.rows.len();
        self.own.open.push((label, None));
        write(self);
        if let Some((_, Some(name))) = self.own.open.pop() {
            let first = &mut self.page.rows[start].0;
            first.insert_str(INDENT.len() * self.page.depth, &format!("{name}: "));
        }
    }

    fn jump(&mut self, word: &str, label: Label) -> String {
        if label.is_loop && self.own.open.last().is_some_and(|open| open.0 == label) {
            return word.into();
        }
        let Some((_, name)) = self.own.open.iter_mut().rfind(|open| open.0 == label) else {
            unreachable!("a jump is inside its target")
        };
        let kind = if label.is_loop { "loop" } else { "to" };
        let name =
            name.get_or_insert_with(|| self.own.labels.unique(format!("'{kind}_{}", label.line)));
        format!("{word} {name}")
    }

    fn looped(&mut self, at: Option<usize>, looped: &Loop) {
        match &looped.head {
            Head::Forever => self.begin(at, "loop"),
            Head::While(test) => self.begin(at, format!("while {}", self.value(test))),
            Head::Each(count) => self.count(at, count),
        }
        looped.body.iter().for_each(|stmt| self.statement(stmt));
        self.close();
    }

    fn count(&mut self, at: Option<usize>, count: &Count) {
        let bound = |value| Precedence::Sum.wrap(self.written(value));
        let first = |value| Precedence::Sum.wrap(self.anchored(value));
        let [from, to, step] = count.parts();
        let rising = format!("{}..={}", first(from), bound(to));
        let falling = format!("({}..={}).rev()", first(to), bound(from));
        let call = |name| {
            format!(
                "{}({})",
                self.need(name),
                commas(count.parts(), |it| self.value(it))
            )
        };
        let values = match step.constant() {
            _ if self.program.variables[count.variable].ty != Type::Int => call("count_by"),
            Some(..0.0) if from.acts() || to.acts() => call("count_down"),
            Some(1.0) => rising,
            Some(-1.0) => falling,
            Some(step @ ..0.0) => format!("{falling}.step_by({})", -step),
            Some(step) => format!("({rising}).step_by({step})"),
            None => format!("({rising}).step_by({})", self.cast(step, "usize")),
        };
        let variable = self.name(count.variable);
        match count.storing {
            Storing::Unread => self.begin(at, format!("for _ in {values}")),
            Storing::Declares { .. } => self.begin(at, format!("for {variable} in {values}")),
            Storing::Plain | Storing::ReadOnce => {
                self.begin(at, format!("for next_ in {values}"));
                self.page.row(at, format!("{variable} = next_;"));
            }
        }
    }
}
