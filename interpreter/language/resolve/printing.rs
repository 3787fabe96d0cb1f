//! Resolves PRINT and INPUT.

use super::program::*;
use super::{Resolved, Resolver, fault};
use crate::diagnostic::Cause;
use crate::dialects::builtin::Builtin;
use crate::syntax::ast::{self, PrintEntry};
use crate::syntax::vocabulary::spelt;

impl Resolver<'_> {
    /// USING and `@` each begin a new statement, so that one PRINT may be several.
    pub fn print(&mut self, channel: Option<&ast::Expr>, entries: &[PrintEntry]) -> Resolved<()> {
        let printing = self.rules.printing;
        let channel = channel.map(|channel| self.number(channel)).transpose()?;
        let empty = || {
            Box::new(Print {
                channel: channel.clone(),
                format: None,
                items: Vec::with_capacity(entries.len().div_ceil(2)),
                ends_line: false,
            })
        };
        let mut print = empty();
        let mut previous: Option<&PrintEntry> = None;
        let mut follows_layout = false;
        for entry in entries {
            if matches!(entry, PrintEntry::Using(_) | PrintEntry::At(_)) && !print.items.is_empty()
            {
                self.push_print(std::mem::replace(&mut print, empty()));
            }
            let only_joins = (follows_layout && printing.comma_joins_after_tab)
                || print.format.is_some()
                || matches!(previous, Some(PrintEntry::At(_)));
            follows_layout = false;
            match entry {
                PrintEntry::Value(written) => {
                    // A literal may be longer than any string, as it is never stored.
                    let value = match &written.kind {
                        ast::ExprKind::Text(text) => Expr::text(&self.codes(text), written.span),
                        _ => self.expression(written)?,
                    };
                    follows_layout = value.is_layout();
                    if !(follows_layout && print.format.is_some()) {
                        print.items.push(PrintItem::Value(self.shown(value)));
                    }
                }
                PrintEntry::Comma if !only_joins => print.items.push(PrintItem::NextZone),
                PrintEntry::Comma | PrintEntry::Semicolon => {}
                PrintEntry::Using(format) => print.format = Some(self.format(format)?),
                PrintEntry::At(cell) => {
                    let cell = self.number(cell)?;
                    self.push(Kind::Command(Builtin::PrintAt, vec![cell]));
                }
            }
            previous = Some(entry);
        }
        print.ends_line = match entries {
            [.., PrintEntry::At(_), PrintEntry::Comma] => true,
            [.., PrintEntry::Comma | PrintEntry::Semicolon] => false,
            _ => !(follows_layout && printing.tab_holds_line),
        };
        self.push_print(print);
        Ok(())
    }

    fn push_print(&mut self, mut print: Box<Print>) {
        let values = print.items.iter_mut().filter_map(|item| match item {
            PrintItem::Value(value) => Some(value),
            PrintItem::NextZone => None,
        });
        // Without USING, each item is printed before the next is evaluated.
        if print.format.is_some() {
            let head = print.channel.iter_mut().chain(&mut print.format);
            self.protect(head.chain(values));
        } else if let Some(channel) = &mut print.channel {
            self.protect([channel].into_iter().chain(values));
        }
        self.push(Kind::Print(print));
    }

    /// A string, or the text of the IMAGE that a line number names.
    fn format(&mut self, written: &ast::Expr) -> Resolved<Expr> {
        let ast::ExprKind::Number(line, _) = written.kind else {
            return self.typed(written, true);
        };
        match self.ahead.images.get(&(line as u32)) {
            Some(image) => Ok(Expr::text(image, written.span)),
            None if !spelt("IMAGE").any(|word| word.spelling.is_in(self.rules.dialect)) => {
                let message = "a format is a string, such as \"##.##\", and not a number";
                fault(Cause::TypeMismatch, written.span, message)
            }
            None => {
                let message = format!("line {line} is no IMAGE");
                fault(Cause::MissingTarget, written.span, message)
            }
        }
    }

    pub fn input(&mut self, written: &ast::Input) -> Resolved<()> {
        let replies = self.rules.replies;
        for ast::Question { prompt, places } in &written.questions {
            let prompt = match prompt {
                _ if written.channel.is_some() => String::new(),
                None if written.whole_line => replies.line_prompt.into(),
                None => replies.prompt.into(),
                Some((text, _)) if written.whole_line => self.codes(text),
                Some((text, true)) if replies.comma_is_zone => {
                    let text = ast::ExprKind::Text(text.clone()).at(self.span);
                    self.print(None, &[PrintEntry::Value(text), PrintEntry::Comma])?;
                    replies.prompt.into()
                }
                Some((text, false)) if !replies.prompt_replaces_mark => {
                    self.codes(text) + replies.prompt
                }
                Some((text, _)) => self.codes(text),
            };
            let channel = written.channel.as_ref().map(|it| self.number(it));
            let input = Input {
                channel: channel.transpose()?,
                prompt,
                whole_line: written.whole_line,
                holds_line: written.holds_line,
                assignments: self.receive(places, &ExprKind::Reply)?,
            };
            for Assignment { place, .. } in input.assignments.iter().filter(|_| input.whole_line) {
                let symbol = self.symbols.get(place.symbol);
                if symbol.ty != Type::Text && symbol.scope != Scope::Temporary {
                    let message = "a line needs a string variable";
                    return fault(Cause::TypeMismatch, place.span, message);
                }
            }
            self.push(Kind::Input(Box::new(input)));
        }
        Ok(())
    }
}
