//! DATA, READ and INPUT.

use std::collections::BTreeSet;

use language::diagnostic::{Cause, Diagnostic};
use language::dialects::builtin::Builtin;
use language::dialects::rules::EmptyReply;
use language::resolve::Program as Basic;
use language::resolve::program::{self as basic, Assignment, Datum, ExprKind, Input, Kind};
use language::source::Span;

use super::expression::whole;
use super::lowerer::{Lowered, Lowerer, command};
use crate::code::{Op, Storing};
use crate::value::{Type, Value};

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
    let fits = |number: f64| (number as f32).is_finite();
    let is_number = |datum: &Datum| datum.item.number(&basic.rules).is_some_and(fits);
    let mut types = basic.statements.iter().flat_map(|one| read_as(&one.kind));
    basic.data.iter().all(is_number) && types.all(|ty| ty <= basic.rules.resolving.real)
}

impl Lowerer<'_> {
    pub fn gather_data(&mut self) {
        let mut statements = self.basic.statements.iter().enumerate();
        if !statements
            .any(|(at, one)| self.plan.flow.is_reachable(at) && !read_as(&one.kind).is_empty())
        {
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
                    self.note::<()>(self.unsupported(*span, "it has text after its quotes"));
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
        let restore = command("restore", [Value::int(index as f64)]);
        self.program.data.is_some().then_some(restore)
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
                self.here.received = Some(fetch(self, self.type_of(ty), &place, &mut ops));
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
        if can_be_redone && self.job.runtime.settings.is_on("REDO_NAMES_LINE") {
            ops.insert(0, command("asking_at", [Value::int(self.job.line_of(at))]));
        }
        Ok(ops)
    }

    /// To hand every INPUT its variable's old value would tie all the uses of a scratch variable
    /// together. So a draft does that where the listing has set a default, and notes the rest.
    fn keeps_in_draft(&mut self, at: usize, steps: &[Assignment]) -> bool {
        if let [Assignment { place, value }] = steps
            && place.subscripts.is_empty()
            && matches!(value.kind, ExprKind::Reply)
        {
            let above = &self.basic.statements[at.saturating_sub(3)..at];
            let set = above
                .iter()
                .filter(|one| matches!(one.kind, Kind::Assign(_)));
            let is_just_set = set
                .flat_map(|one| one.kind.places())
                .any(|it| it.symbol == place.symbol);
            let is_asked_once = self.uses.asked.get(&place.symbol) == Some(&1);
            if is_just_set || is_asked_once && self.uses.defaulted.contains(&place.symbol) {
                return true;
            }
        }
        let is_fresh = |id| self.uses.set.get(&id) == Some(&1) && self.plan.runs_at_most_once(at);
        let mut symbols = steps.iter().map(|step| step.place.symbol);
        if symbols.any(|id| self.uses.read.contains(&id) && !is_fresh(id)) {
            self.found.forgetful.insert(at);
        }
        false
    }

    pub fn note_empty_replies(&mut self) {
        let Some(first) = self.found.forgetful.pop_first() else {
            return;
        };
        let message =
            "a bare Enter gives 0 or \"\" in the draft, where the listing keeps the old value";
        let mut note = Diagnostic::note(
            Cause::Other("draft"),
            self.basic.statements[first].span,
            message,
        );
        let mut lines =
            BTreeSet::from_iter(self.found.forgetful.iter().map(|&at| self.job.line_of(at)));
        lines.remove(&self.job.line_of(first));
        let lines = Vec::from_iter(lines.iter().map(u32::to_string)).join(", ");
        if !lines.is_empty() {
            note.notes.push(format!("so it does at {lines}"));
        }
        self.program.notes.push(note);
    }

    fn question(&mut self, at: usize, input: &Input, span: Span) -> Lowered<Vec<Op>> {
        let (steps, replies) = (&input.assignments, self.rules.replies);
        let types = Vec::from_iter(steps.iter().filter_map(fetched).map(|ty| self.type_of(ty)));
        let next = ["next_text", "next_number", "next_double"];
        let kind = |ty: Type| match ty {
            _ if input.whole_line => Value::Named("LINE"),
            Type::Text => Value::Named("TEXT"),
            _ => Value::Named("NUMBER"),
        };
        let mut prompt = Value::Text(input.prompt.clone());
        if let Some(channel) = &input.channel {
            let channel = self.value(channel)?;
            self.require("fetch", span, "files")?;
            if channel.acts() && types.len() > 1 {
                return self.unsupported(span, "its file's number could change between its values");
            }
            return self.receive(steps, |this, ty, _, ops| {
                ops.push(command("fetch", [whole(channel.clone()), kind(ty)]));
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
            return self.lacks(span, "INPUT that asks again for too large an integer");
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
        // An element is looked at only after the question, in case its subscript is wrong.
        let is_alone = matches!(&steps[..], [only] if only.place.subscripts.is_empty() || !keeps)
            && (types[0] == Type::Text || types[0] == self.job.real);
        let names = match (is_alone, keeps) {
            (true, false) => ["ask_text", "ask_number", ""],
            (true, true) => ["ask_text_or", "ask_number_or", ""],
            _ if self.job.plain_io => return self.ask_for_several(steps, prompt, &types),
            (false, false) => next,
            (false, true) => ["next_text_or", "next_number_or", "next_double_or"],
        };
        let mut ops = self.receive(steps, |this, ty, place, _| {
            let arguments = [
                is_alone.then(|| prompt.clone()),
                keeps.then(|| place.clone()),
            ];
            let arguments = Vec::from_iter(arguments.into_iter().flatten());
            Value::action(this.choose(names, ty), ty, arguments)
        })?;
        if !is_alone {
            let kinds = Value::List(types.into_iter().map(kind).collect());
            ops.insert(0, command("ask", [prompt, kinds]));
        }
        Ok(ops)
    }

    fn ask_for_several(
        &mut self,
        steps: &[Assignment],
        prompt: Value,
        types: &[Type],
    ) -> Lowered<Vec<Op>> {
        let ask = |name, ty: Type, places: Vec<Value>| {
            let places = places.into_iter().map(|place| (place, Storing::Plain));
            let replies = Value::action(name, ty, [prompt, Value::int(types.len() as f64)]);
            Op::Unpack(places.collect(), replies)
        };
        let is_direct = |step: &Assignment| matches!(step.value.kind, ExprKind::Reply);
        if steps.iter().all(is_direct) && types.iter().all(|&ty| ty == types[0]) {
            let name = self.choose(["ask_texts", "ask_numbers", "ask_numbers"], types[0]);
            let places = Result::from_iter(steps.iter().map(|step| self.place(&step.place)))?;
            return Ok(vec![ask(name, types[0], places)]);
        }
        let replies = Vec::from_iter(types.iter().map(|_| self.temporary("reply", Type::Text)));
        let mut waiting = replies.clone().into_iter();
        let mut ops = self.receive(steps, |_, ty, _, _| match waiting.next() {
            Some(reply) if ty == Type::Text => reply,
            reply => Value::fallible("val", ty, Vec::from_iter(reply)),
        })?;
        ops.insert(0, ask("ask_texts", Type::Text, replies));
        Ok(ops)
    }
}
