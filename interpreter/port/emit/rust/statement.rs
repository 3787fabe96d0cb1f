//! Rust statements.

use super::writer::Rust;
use crate::code::{Count, Head, Jump, Label, Loop, Op, Stmt, Storing};
use crate::emit::common::{Precedence, comma_list, sign};
use crate::emit::page::INDENT;
use crate::value::{Type, Value, Var};

impl Rust<'_> {
    fn block(&mut self, at: Option<usize>, head: impl AsRef<str>, body: &[Stmt]) {
        self.begin(at, head);
        body.iter().for_each(|stmt| self.statement(stmt));
        self.close();
    }

    pub fn statement(&mut self, &Stmt { at, ref op }: &Stmt) {
        self.must_clone = self.has_mutating_call(op);
        let text = match op {
            Op::Comment(text) => return self.page.comment(at, text),
            Op::Declare {
                variable,
                zeroed: false,
                mutable,
            } => self.binding(*variable, *mutable),
            Op::Declare {
                variable, mutable, ..
            } => {
                let blank = Value::zero(self.program.variables[*variable].ty);
                format!(
                    "{} = {}",
                    self.binding(*variable, *mutable),
                    self.owned(&blank)
                )
            }
            Op::Store(place, value, storing) => {
                let update = value.update_of(place);
                let (operator, operand) =
                    update.map_or(("", value), |(operator, operand)| (sign(operator), operand));
                let target = match (storing, place) {
                    (Storing::Unread, _) if operand.is_literal() => return,
                    (Storing::Unread, _) => return self.page.row(at, self.discard(operand) + ";"),
                    (Storing::Declares { mutable }, Value::Variable(variable)) => {
                        self.binding(*variable, *mutable)
                    }
                    (_, Value::Element(array, subscripts)) => {
                        self.element_place(at, *array, subscripts)
                    }
                    _ => comma_list(place.variable().map(|variable| self.name(variable))),
                };
                format!("{target} {operator}= {}", self.owned(operand))
            }
            Op::Unpack(places, source) => {
                let declares = places
                    .iter()
                    .any(|place| matches!(place.1, Storing::Declares { .. }));
                let place = |(place, storing): &(Value, Storing)| match storing {
                    Storing::Unread => "_".into(),
                    Storing::Declares { mutable: true } => format!("mut {}", self.value(place)),
                    _ => self.value(place),
                };
                let lead = if declares { "let " } else { "" };
                format!(
                    "{lead}({}) = {}",
                    comma_list(places.iter().map(place)),
                    self.value(source)
                )
            }
            // The compiler cannot see through `nested` that the call never comes back.
            Op::Halt(call @ Value::Call(callee, _))
                if self.groups[*callee] == self.groups[self.routine] =>
            {
                format!("return {}", self.value(call))
            }
            Op::Do(value) | Op::Halt(value) => self.discard(value),
            Op::Print { items, .. } if items.is_empty() => format!("{}()", self.need("new_line")),
            Op::Print { items, ends_line } => {
                let items = comma_list(items.iter().map(|item| self.printed(item)));
                format!(
                    "{}!({items})",
                    self.need(if *ends_line { "show_line" } else { "show" })
                )
            }
            Op::If(test, then, otherwise) => return self.choice(at, "if", test, then, otherwise),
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
                _ => format!(
                    "return ({})",
                    comma_list(values.iter().map(|value| self.owned(value)))
                ),
            },
        };
        self.page.row(at, text + ";");
    }

    fn binding(&self, variable: Var, mutable: bool) -> String {
        let word = if mutable { "let mut" } else { "let" };
        format!(
            "{word} {}: {}",
            self.name(variable),
            self.annotation(variable)
        )
    }

    /// `let _ = x` would not read `x`.
    fn discard(&self, value: &Value) -> String {
        match value {
            Value::Variable(_) | Value::Element(..) => format!("let _ = &{}", self.value(value)),
            Value::Call(..) => self.value(value),
            _ if self.program.type_of(value) == Type::Nothing => self.value(value),
            _ => format!("let _ = {}", self.value(value)),
        }
    }

    /// An array cannot be read while it is being indexed for a store.
    fn element_place(&mut self, at: Option<usize>, array: Var, subscripts: &[Value]) -> String {
        let borrows =
            |part: &Value| matches!(part, Value::Call(..)) || part.variable() == Some(array);
        let mut index = self.index(subscripts);
        if subscripts
            .iter()
            .any(|subscript| subscript.contains(borrows))
        {
            self.page.row(at, format!("let at_ = {index};"));
            index = "at_".into();
        }
        format!("{}[{index}]", self.name(array))
    }

    fn select(&mut self, at: Option<usize>, selector: &Value, arms: &[(Vec<Value>, Vec<Stmt>)]) {
        let subject = match self.program.type_of(selector) {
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

    fn choice(
        &mut self,
        at: Option<usize>,
        lead: &str,
        test: &Value,
        then: &[Stmt],
        otherwise: &[Stmt],
    ) {
        self.must_clone = self.has_mutating_call(&Op::Do(test.clone()));
        self.block(at, format!("{lead} {}", self.value(test)), then);
        if !otherwise.is_empty() {
            self.page.rows.pop();
            match otherwise {
                [
                    Stmt {
                        at,
                        op: Op::If(test, then, rest),
                    },
                ] => self.choice(*at, "} else if", test, then, rest),
                _ => self.block(None, "} else", otherwise),
            }
        }
    }

    fn arm(&mut self, cases: &str, body: &[Stmt]) {
        let start = self.page.rows.len();
        self.block(None, format!("{cases} =>"), body);
        let short = match (&self.page.rows[start..], body) {
            ([_, _], _) => (None, "{}".to_owned()),
            ([_, (only, at), _], [Stmt { op, .. }])
                if op.stores().iter().all(|store| store.1 == Storing::Plain) =>
            {
                let only = only.trim_start();
                let Some(only) = only
                    .strip_suffix(';')
                    .filter(|o| !o.starts_with("let ") && !o.starts_with("//"))
                else {
                    return;
                };
                (*at, format!("{only},"))
            }
            _ => return,
        };
        self.page.rows.truncate(start);
        self.page.row(short.0, format!("{cases} => {}", short.1));
    }

    /// Writes a loop or block, and then puts its name in front if a jump has used that.
    fn labelled(&mut self, label: Label, write: impl FnOnce(&mut Self)) {
        let start = self.page.rows.len();
        self.open.push((label, None));
        write(self);
        if let Some((_, Some(name))) = self.open.pop() {
            let first = &mut self.page.rows[start].0;
            *first = format!(
                "{}{name}: {}",
                INDENT.repeat(self.page.depth),
                first.trim_start()
            );
        }
    }

    fn jump(&mut self, word: &str, label: Label) -> String {
        if label.is_loop && self.open.last().is_some_and(|open| open.0 == label) {
            return word.into();
        }
        let Some((_, name)) = self.open.iter_mut().rfind(|open| open.0 == label) else {
            unreachable!("a jump is inside its target")
        };
        let name = name.get_or_insert_with(|| {
            let name = format!(
                "'{}_{}",
                if label.is_loop { "loop" } else { "to" },
                label.line
            );
            let given = self
                .names_given
                .entry(name.clone())
                .and_modify(|n| *n += 1)
                .or_insert(1);
            if *given == 1 {
                name
            } else {
                format!("{name}_{given}")
            }
        });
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
        let every = |step: &Value| {
            format!(
                ".step_by({} as usize)",
                Precedence::Cast.wrap(self.written(step))
            )
        };
        let values = match count.step.constant() {
            _ if self.program.variables[count.variable].ty != Type::Int => {
                let parts = [&count.from, &count.to, &count.step].map(|part| self.value(part));
                format!("{}({})", self.need("count_by"), comma_list(parts))
            }
            Some(1.0) => format!("{}..={}", first(&count.from), bound(&count.to)),
            Some(step) if step < 0.0 && (count.from.acts() || count.to.acts()) => {
                format!(
                    "{}({}, {}, {step})",
                    self.need("count_down"),
                    bound(&count.from),
                    bound(&count.to)
                )
            }
            Some(-1.0) => format!("({}..={}).rev()", first(&count.to), bound(&count.from)),
            Some(step) if step < 0.0 => format!(
                "({}..={}).rev().step_by({})",
                first(&count.to),
                bound(&count.from),
                -step
            ),
            Some(step) => format!(
                "({}..={}).step_by({step})",
                first(&count.from),
                bound(&count.to)
            ),
            None => format!(
                "({}..={}){}",
                first(&count.from),
                bound(&count.to),
                every(&count.step)
            ),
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
