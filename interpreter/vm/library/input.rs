//! INPUT and READ.

use std::mem::take;

use language::diagnostic::{Cause, Diagnostic, counted, excerpt};
use language::dialects::machines::Make;
use language::dialects::rules::{EmptyReply, Redo};
use language::resolve::program::{Scope, Symbol, Type};
use language::resolve::standard::is_unquoted_string;
use language::syntax::literal::{Item, number_prefix, split_items};

use super::devices::Collected;
use crate::compile::code::InputSite;
use crate::event::{Answer, Request};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, Value, fault, raise, unexpected};

const TOO_LARGE: &str = "the number is too large";

impl<N: Real> Vm<N> {
    pub fn input(&mut self, site: &InputSite) -> Step {
        let channel = site.channel.map(|register| self.real(register).to_f64());
        let values = match channel.or(self.redirected_input()) {
            Some(number) => self.input_from_device(number, site)?,
            None => self.collect(site, false)?,
        };
        self.devices.replies.extend(values.into_iter().rev());
        Ok(())
    }

    /// Asks until it has the values, or a reply that says to go on without them.
    pub fn collect(&mut self, site: &InputSite, one_line_will_do: bool) -> Step<Vec<Value>> {
        while let Some(reply) = self.reply(site)? {
            if self.accept(&reply, site, one_line_will_do) {
                break;
            }
        }
        Ok(take(&mut self.devices.collected).values)
    }

    /// Gives `None` if ENTER's time runs out.
    fn reply(&mut self, site: &InputSite) -> Step<Option<String>> {
        let limit = self.devices.library.stopwatch.map(|(limit, _)| limit);
        let request = if site.holds_line {
            Request::Phrase
        } else {
            Request::Line(limit)
        };
        let answer = self.ask(|vm| {
            let more = vm
                .rules
                .replies
                .more
                .filter(|_| vm.devices.collected.asks_for_more);
            _ = vm.print_string(more.unwrap_or(&site.prompt));
            request.clone()
        })?;
        let reply = match answer {
            Answer::Line(reply) => reply,
            Answer::Nothing => return Ok(None),
            _ => return unexpected(),
        };
        if let Some(make) = self.printing_on() {
            // A Commodore's keys give capitals, and its codes for small letters are graphics.
            let folds = self.devices.folds_replies || make == Make::Commodore;
            let reply = if folds { reply.to_uppercase() } else { reply };
            return self
                .echo_reply(&reply, site.holds_line)
                .map(|()| Some(reply));
        }
        let devices = &mut self.devices;
        // Off the screen, the reply has been echoed by the terminal or by the driver.
        if devices.screen.is_some() {
            devices.printer.text.extend([&reply, request.line_end()]);
        }
        devices.printer.column = if site.holds_line {
            devices.printer.column + reply.chars().count()
        } else {
            0
        };
        Ok(Some(if devices.folds_replies {
            reply.to_uppercase()
        } else {
            reply
        }))
    }

    /// Takes what it can from a reply, and says whether that completes the INPUT.
    fn accept(&mut self, reply: &str, site: &InputSite, one_line_will_do: bool) -> bool {
        let style = self.rules.replies;
        self.devices.collected.asks_for_more = true;
        let is_lone_string = style.lone_string_takes_line
            && site.texts == [true]
            && !reply.trim_start().starts_with('"');
        if site.whole_line || is_lone_string {
            let text = if site.whole_line {
                reply
            } else {
                reply.trim_start()
            };
            self.keep(Value::Text(text.chars().collect()));
            return self.devices.collected.filled == site.texts.len();
        }
        if reply.is_empty() && (style.empty == EmptyReply::KeepsValues || one_line_will_do) {
            return true;
        }
        let stops: &[char] = if style.colon_ends_reply { &[':'] } else { &[] };
        let (items, length) = split_items(reply, stops, &self.rules);
        let wanted = &site.texts[self.devices.collected.filled..];
        let has_extra =
            items.len() > wanted.len() || (items.len() == wanted.len() && length < reply.len());
        if (has_extra && style.extra.is_none())
            || (items.len() < wanted.len() && style.more.is_none())
        {
            return self.redo(&format!(
                "the reply has {}, not {}",
                counted(items.len(), "item"),
                wanted.len()
            ));
        }
        for (item, &is_text) in items.iter().zip(wanted) {
            let Some(value) = self.reply_value(item, is_text) else {
                // Microsoft's BASIC has set the variable by the time it sees what follows the digits.
                let digits = number_prefix(&item.text, &self.rules).0;
                if style.keeps_leading_digits && !is_text && digits.abs() <= self.largest() {
                    self.keep(Value::Number(digits));
                }
                let kind = if is_text { "a string" } else { "a number" };
                return self.redo(&format!("`{}` will not do for {kind}", excerpt(&item.text)));
            };
            let limit = site.limits.get(self.devices.collected.filled);
            if let (&Value::Number(number), Some(&limit)) = (&value, limit)
                && !(-limit - 1.0..limit).contains(&number)
            {
                return self.redo(TOO_LARGE);
            }
            self.keep(value);
        }
        if has_extra && let Some(message) = style.extra.filter(|message| !message.is_empty()) {
            self.say(message);
        }
        items.len() >= wanted.len() || one_line_will_do
    }

    fn reply_value(&self, item: &Item, is_text: bool) -> Option<Value> {
        let style = &self.rules.replies;
        if !is_text
            && !item.quoted
            && item.text.is_empty()
            && style.empty != EmptyReply::KeepsValues
        {
            return (style.empty == EmptyReply::IsZeroOrEmptyString).then_some(Value::Number(0.0));
        }
        if style.takes_variables
            && !is_text
            && let Some(value) = self.variable_called(&item.text)
        {
            return Some(Value::Number(value));
        }
        let value = self.item_value(item, is_text)?;
        let fits = match &value {
            Value::Number(number) => number.abs() <= self.largest(),
            Value::Text(text) => {
                let is_plain = (item.quoted || is_unquoted_string(&item.text)) && !item.unclosed;
                text.len() <= self.rules.running.longest_string
                    && (is_plain || !style.plain_strings_only)
            }
        };
        fits.then_some(value)
    }

    fn variable_called(&self, name: &str) -> Option<f64> {
        let is_called = |symbol: &Symbol| {
            symbol.scope == Scope::Global
                && !symbol.is_array
                && symbol.ty != Type::Text
                && symbol.name.eq_ignore_ascii_case(name)
        };
        let register = self.code.program.symbols.iter().position(is_called)?;
        Some(self.numbers[register].to_f64())
    }

    pub fn item_value(&self, item: &Item, is_text: bool) -> Option<Value> {
        match is_text {
            _ if item.malformed => None,
            true => Some(Value::Text(item.text.chars().collect())),
            false => item.number(&self.rules).map(Value::Number),
        }
    }

    fn keep(&mut self, value: Value) {
        let Collected { values, filled, .. } = &mut self.devices.collected;
        match values.get_mut(*filled) {
            Some(earlier) => *earlier = value,
            None => values.push(value),
        }
        *filled += 1;
    }

    /// Sets about asking again, and so gives `false`.
    fn redo(&mut self, reason: &str) -> bool {
        match self.rules.replies.redo {
            Redo::AsksForRest => return false,
            Redo::Warns => self.warn(
                Cause::Reply,
                format!("{reason}; type the whole reply again"),
            ),
            // QBasic puts this between the empty line and the words of its message.
            Redo::Says(message) if reason == TOO_LARGE => {
                let (empty, words) = message.split_at(message.len() - message.trim_start().len());
                self.say(&format!("{empty}Overflow"));
                self.say(words);
            }
            Redo::Says(message) => {
                self.say(&message.replace('#', &self.current_line().to_string()))
            }
        }
        let collected = &mut self.devices.collected;
        (collected.filled, collected.asks_for_more) = (0, false);
        false
    }

    fn say(&mut self, message: &str) {
        _ = self.print(|printer, style| {
            printer.string(message, style);
            printer.end_line();
        });
    }

    fn current_line(&self) -> u32 {
        self.code
            .program
            .line_label(self.code.statement_at(self.pc - 1))
    }

    pub fn ask_for_seed(&mut self) -> Step {
        let question = self.rules.resolving.randomize_question;
        let site = InputSite {
            prompt: question.unwrap_or_default().into(),
            ..InputSite::default()
        };
        // A bad reply gets the question again, and no message.
        while let Some(reply) = self.reply(&site)? {
            let (seed, length) = number_prefix(&reply, &self.rules);
            if reply[length..].trim().is_empty() {
                self.devices.random.randomize(Some(seed));
                break;
            }
        }
        Ok(())
    }

    pub fn read(&mut self, is_text: bool) -> Step<Value> {
        let program = &self.code.program;
        let Some(datum) = program.data.get(self.next_datum) else {
            let count = counted(program.data.len(), "item");
            return fault(
                Cause::OutOfData,
                format!("READ is out of DATA, which has {count}"),
            );
        };
        self.next_datum += 1;
        if let Some(value) = self.item_value(&datum.item, is_text) {
            return Ok(value);
        }
        let (text, line) = (excerpt(program.text(datum.span)), self.current_line());
        let kind = if is_text { "string" } else { "number" };
        let message = format!("`{text}` is not the {kind} that the READ at line {line} needs");
        raise(Diagnostic::error(Cause::Data, datum.span, message))
    }

    /// TYP: 1 if the next datum is a number, 2 if it is a string, and 3 if there is none.
    pub fn datum_type(&self) -> f64 {
        match self.code.program.data.get(self.next_datum) {
            Some(datum) if datum.item.number(&self.rules).is_some() => 1.0,
            Some(_) => 2.0,
            None => 3.0,
        }
    }
}
