//! DATA, READ and INPUT.

use language::diagnostic::Diagnostic;
use language::dialects::builtin::Builtin;
use language::dialects::rules::EmptyReply;
use language::resolve::Program as Basic;
use language::resolve::program::{self as basic, Assignment, Datum, ExprKind, Input, Kind};
use language::source::Span;

use super::expression::whole;
use super::lowerer::{Lowered, Lowerer, command, refusal};
use crate::code::{Op, Storing};
use crate::value::{Effect, Type, Value};

/// The type that an assignment fetches, if it does.
fn fetched(step: &Assignment) -> Option<basic::Type> {
    let mut ty = None;
    step.value.walk(&mut |part| {
        if matches!(part.kind, ExprKind::Datum | ExprKind::Reply) {
            ty = Some(part.ty);
        }
    });
    ty
}

/// The types that a statement reads DATA as.
fn read_as(kind: &Kind) -> Vec<basic::Type> {
    match kind {
        Kind::Read(steps) => steps.iter().filter_map(fetched).collect(),
        Kind::Command(Builtin::MatRead, arguments) => vec![arguments[0].ty],
        _ => Vec::new(),
    }
}

/// Whether the DATA can be a list of numbers. If not, it is a list of strings.
pub fn is_all_numbers(basic: &Basic) -> bool {
    let is_number = |datum: &Datum| {
        datum
            .item
            .number(&basic.rules)
            .is_some_and(|n| (n as f32).is_finite())
    };
    let mut types = basic
        .statements
        .iter()
        .flat_map(|statement| read_as(&statement.kind));
    basic.data.iter().all(is_number) && types.all(|ty| ty <= basic.rules.resolving.real)
}

impl Lowerer<'_> {
    pub fn gather_data(&mut self) {
        let mut statements = self.basic.statements.iter().enumerate();
        if !statements.any(|(at, statement)| {
            self.plan.flow.is_reachable(at) && !read_as(&statement.kind).is_empty()
        }) {
            return;
        }
        let (all_numbers, mut rows) = (is_all_numbers(self.basic), Vec::new());
        for (at, statement) in self.basic.statements.iter().enumerate() {
            let Kind::Data(items) = &statement.kind else {
                continue;
            };
            let mut row = Vec::new();
            for Datum { item, span } in &self.basic.data[items.clone()] {
                if item.malformed {
                    self.refuse(*refusal(
                        *span,
                        "cannot translate an item with text after its quotes",
                    ));
                }
                // Quotes stay only where they keep a string from being read as a number.
                let mut bare = item.clone();
                bare.quoted = false;
                let needs_quotes = bare.number(self.rules).is_some() || item.text.starts_with('"');
                row.push(match item.number(self.rules) {
                    Some(number) if all_numbers => Value::Number(number, self.job.real),
                    _ if item.quoted && needs_quotes && !self.job.idiomatic => {
                        Value::Text(format!("\"{}\"", item.text))
                    }
                    _ => Value::Text(item.text.clone()),
                });
            }
            rows.push((at, row));
        }
        self.program.data = Some(rows);
    }

    pub fn restore(&self, index: usize) -> Option<Op> {
        self.program
            .data
            .as_ref()
            .map(|_| command("restore", [Value::int(index as f64)]))
    }

    /// Of the helpers for a string, a plain number and a double, the one for this type.
    fn choose(&self, [text, number, double]: [&'static str; 3], ty: Type) -> &'static str {
        match ty {
            Type::Text => text,
            _ if ty == self.job.real => number,
            _ => double,
        }
    }

    /// Lowers the steps, with what `fetch` gives for each value that they receive.
    fn receive(
        &mut self,
        steps: &[Assignment],
        mut fetch: impl FnMut(&Self, Type, &Value, &mut Vec<Op>) -> Value,
    ) -> Lowered<Vec<Op>> {
        let mut ops = Vec::new();
        for step in steps {
            if let Some(ty) = fetched(step) {
                let place = self.place(&step.place)?;
                self.received = Some(fetch(self, self.type_of(ty), &place, &mut ops));
            }
            ops.push(self.assignment(step)?);
        }
        Ok(ops)
    }

    pub fn read(&mut self, steps: &[Assignment]) -> Lowered<Vec<Op>> {
        let names = ["read_text", "read_number", "read_double"];
        self.receive(steps, |this, ty, _, _| {
            Value::action(this.choose(names, ty), ty, [])
        })
    }

    pub fn input(&mut self, at: usize, input: &Input, span: Span) -> Lowered<Vec<Op>> {
        let mut ops = self.question(at, input, span)?;
        let can_be_redone = input.channel.is_none() && !input.whole_line && !self.job.plain_io;
        if can_be_redone && self.job.runtime.is_on("REDO_NAMES_LINE") {
            ops.insert(0, command("asking_at", [Value::int(self.job.line_of(at))]));
        }
        Ok(ops)
    }

    /// To hand every INPUT its variable's old value would tie all the uses of a scratch variable
    /// together. So a draft does that where the listing has set a default, and notes the rest.
    fn keeps_in_draft(&mut self, at: usize, steps: &[Assignment]) -> bool {
        let counts = |step: &Assignment| self.uses.set.get(&step.place.symbol).copied();
        if let [only] = steps
            && only.place.subscripts.is_empty()
            && matches!(only.value.kind, ExprKind::Reply)
        {
            let mut above = self.basic.statements[at.saturating_sub(3)..at].iter();
            let sets = |kind: &Kind| {
                matches!(kind, Kind::Assign(_))
                    && kind.places().any(|place| place.symbol == only.place.symbol)
            };
            if above.any(|statement| sets(&statement.kind))
                || matches!(counts(only), Some([1, others]) if others > 0)
            {
                return true;
            }
        }
        let is_fresh = |step| counts(step) == Some([1, 0]) && self.plan.runs_at_most_once(at);
        if steps
            .iter()
            .any(|step| self.uses.read.contains(&step.place.symbol) && !is_fresh(step))
        {
            self.forgetful.insert(at);
        }
        false
    }

    pub fn note_empty_replies(&mut self) {
        let Some(first) = self.forgetful.pop_first() else {
            return;
        };
        let message =
            "a bare Enter gives 0 or \"\" in the draft, where the listing keeps the old value";
        let mut note = Diagnostic::note("draft", self.basic.statements[first].span, message);
        let lines = Vec::from_iter(
            self.forgetful
                .iter()
                .map(|&at| self.job.line_of(at).to_string()),
        );
        note.notes
            .extend((!lines.is_empty()).then(|| format!("so it does at {}", lines.join(", "))));
        self.program.notes.push(note);
    }

    fn question(&mut self, at: usize, input: &Input, span: Span) -> Lowered<Vec<Op>> {
        let (steps, replies) = (&input.assignments, self.rules.replies);
        let types = Vec::from_iter(steps.iter().filter_map(fetched).map(|ty| self.type_of(ty)));
        let next = ["next_text", "next_number", "next_double"];
        let kind = |ty: Type| Value::Named(if ty == Type::Text { "TEXT" } else { "NUMBER" });
        let mut prompt = Value::Text(input.prompt.clone());
        if let Some(channel) = &input.channel {
            let channel = self.value(channel)?;
            if !self.job.runtime.has("fetch") {
                return self.lacks(span, "files");
            } else if channel.acts() && types.len() > 1 {
                return self.unsupported(span, "its file's number could change between its values");
            }
            return self.receive(steps, |this, ty, _, ops| {
                let kind = if input.whole_line {
                    Value::Named("LINE")
                } else {
                    kind(ty)
                };
                ops.push(command("fetch", [whole(channel.clone()), kind]));
                Value::action(this.choose(next, ty), ty, [])
            });
        }
        if replies.takes_variables && types.iter().any(|ty| ty.is_number()) {
            return self.lacks(span, "INPUT that takes the name of a variable for a number");
        }
        let is_asked_again = |step: &Assignment| {
            let ty = self.basic.symbol(step.place.symbol).ty;
            ty == basic::Type::Long || (ty == basic::Type::Integer && replies.redoes_overflow)
        };
        if !self.job.idiomatic && steps.iter().any(is_asked_again) {
            return self.lacks(
                span,
                "INPUT that asks again for an integer that is too large",
            );
        }
        if input.holds_line && !self.job.plain_io {
            return self.lacks(span, "INPUT that stays on its line");
        }
        if input.whole_line {
            return self.receive(steps, |_, ty, _, _| {
                let more = Value::Text(replies.more.unwrap_or(replies.line_prompt).into());
                Value::action("ask_line", ty, [std::mem::replace(&mut prompt, more)])
            });
        }
        let keeps = replies.empty == EmptyReply::KeepsValues
            && (!self.job.plain_io || self.keeps_in_draft(at, steps));
        let fetch = |this: &Self, names, ty, place: &Value, mut arguments: Vec<Value>| {
            if keeps {
                arguments.push(place.clone());
            }
            Value::action(this.choose(names, ty), ty, arguments)
        };
        // An element is looked at only after the question, in case its subscript is wrong.
        if let [only] = &steps[..]
            && (only.place.subscripts.is_empty() || !keeps)
            && (types[0] == Type::Text || types[0] == self.job.real)
        {
            let names = if keeps {
                ["ask_text_or", "ask_number_or", ""]
            } else {
                ["ask_text", "ask_number", ""]
            };
            return self.receive(steps, |this, ty, place, _| {
                fetch(this, names, ty, place, vec![prompt.clone()])
            });
        }
        if self.job.plain_io {
            return self.ask_for_several(steps, prompt, &types);
        }
        let names = if keeps {
            ["next_text_or", "next_number_or", "next_double_or"]
        } else {
            next
        };
        let mut ops = self.receive(steps, |this, ty, place, _| {
            fetch(this, names, ty, place, Vec::new())
        })?;
        ops.insert(
            0,
            command(
                "ask",
                [prompt, Value::List(types.into_iter().map(kind).collect())],
            ),
        );
        Ok(ops)
    }

    fn ask_for_several(
        &mut self,
        steps: &[Assignment],
        prompt: Value,
        types: &[Type],
    ) -> Lowered<Vec<Op>> {
        let ask = |ty: Type, places: Vec<Value>| {
            let name = if ty == Type::Text {
                "ask_texts"
            } else {
                "ask_numbers"
            };
            let replies = Value::action(name, ty, [prompt.clone(), Value::int(types.len() as f64)]);
            Op::Unpack(
                places
                    .into_iter()
                    .map(|place| (place, Storing::Plain))
                    .collect(),
                replies,
            )
        };
        let is_direct = |step: &Assignment| matches!(step.value.kind, ExprKind::Reply);
        if steps.iter().all(is_direct) && types.iter().all(|&ty| ty == types[0]) {
            let places = steps.iter().map(|step| self.place(&step.place));
            return Ok(vec![ask(types[0], places.collect::<Lowered<_>>()?)]);
        }
        let replies = Vec::from_iter(types.iter().map(|_| self.temporary("reply", Type::Text)));
        let mut waiting = replies.clone().into_iter();
        let mut ops = self.receive(steps, |_, ty, _, _| match waiting.next() {
            Some(reply) if ty == Type::Text => reply,
            reply => Value::helper("val", ty, Effect::Fails, Vec::from_iter(reply)),
        })?;
        ops.insert(0, ask(Type::Text, replies));
        Ok(ops)
    }
}
