//! Spells out the statements that stand for other statements.

use crate::dialects::Rules;
use crate::dialects::builtin::Builtin::{self, *};
use crate::dialects::builtin::LEFT_OUT;
use crate::dialects::types::Type;
use crate::source::Span;
use crate::syntax::actions::{binary, input, test};
use crate::syntax::ast::{Expr, ExprKind, Kind, Operator, Place, PrintEntry, Question, Sugar};
use crate::syntax::names::Name;

pub fn desugar(sugar: &Sugar, rules: &Rules, type_of: impl Fn(Name) -> Type) -> Vec<Kind> {
    let is_text = |place: &Place| type_of(place.name) == Type::Text;
    let mut kinds = Vec::new();
    match sugar.clone() {
        Sugar::Each(commands) => {
            kinds.extend(commands.into_iter().map(|it| Kind::Command(it.0, it.1)))
        }
        Sugar::Write(channel, values) => {
            let parts = values
                .into_iter()
                .flat_map(|it| [text(",", it.span), call(Written, it)]);
            let entries = parts.skip(1).map(PrintEntry::Value).collect();
            kinds.push(Kind::Print(channel.map(Box::new), entries));
        }
        Sugar::Field(file, fields) => {
            for (width, place) in fields {
                let is_first = number(kinds.is_empty().into(), place.span);
                let arguments = vec![file.clone(), is_first, width, place.to_expr()];
                kinds.push(Kind::Command(Field, arguments));
            }
        }
        Sugar::Get(places) => {
            let wait = if rules.display.get_waits { -1.0 } else { 0.0 };
            for place in places {
                let key = call(Inkey, number(wait, place.span));
                let value = if is_text(&place) { key } else { call(Val, key) };
                kinds.push(set(place, value));
            }
        }
        Sugar::ReturnTo(target) => kinds = vec![Kind::Command(Pop, Vec::new()), Kind::Goto(target)],
        Sugar::RunFile(name) => {
            let [start, keeps_none] = [LEFT_OUT, 0.0].map(|value| number(value, name.span));
            kinds.push(Kind::Command(Chain, vec![name, start, keeps_none]));
        }
        Sugar::Change(from, to) if is_text(&to) => kinds.push(set(to, call(Pack, from))),
        Sugar::Change(from, to) => kinds.push(Kind::Command(Unpack, vec![to.to_expr(), from])),
        // The line is for a string that is no number.
        Sugar::Convert(from, to, on_failure) => {
            if let Some(target) = on_failure {
                let unless = Kind::If(test(call(IsNumber, from.clone()), true));
                kinds.push(Kind::Modified(Box::new([Kind::Goto(target), unless])));
            }
            let builtin = if is_text(&to) { Digits } else { Val };
            kinds.push(set(to, call(builtin, from)));
        }
        // An INPUT between the two halves of a stopwatch.
        Sugar::Enter(limit, time, place) => {
            let taken = ExprKind::Builtin(EnterTime, Vec::new()).at(time.span);
            let silent = question(Some((String::new(), true)), &place);
            let ask = input(None, is_text(&place), false, silent);
            kinds = vec![
                Kind::Command(EnterLimit, vec![limit]),
                ask,
                set(time, taken),
            ];
        }
        // It waits for a key, and echoes it as a teletype did.
        Sugar::InputKey(place) => {
            let key = call(Inkey, number(-1.0, place.span));
            let echo = PrintEntry::Value(call(Chr, place.to_expr()));
            kinds.push(set(place, call(Asc, key)));
            kinds.push(Kind::Print(None, vec![echo, PrintEntry::Semicolon]));
        }
        Sugar::InputLine(channel, place) => {
            let (line, end) = (place.to_expr(), text("\r\n", place.span));
            kinds.push(input(channel, true, false, question(None, &place)));
            kinds.push(set(place, *binary(Operator::Add, line.into(), end.into())));
        }
    }
    kinds
}

fn number(value: f64, span: Span) -> Expr {
    ExprKind::Number(value, None).at(span)
}

fn text(text: &str, span: Span) -> Expr {
    ExprKind::Text(text.into()).at(span)
}

fn call(builtin: Builtin, argument: Expr) -> Expr {
    let span = argument.span;
    ExprKind::Builtin(builtin, vec![argument]).at(span)
}

fn set(place: Place, value: Expr) -> Kind {
    Kind::Let(vec![place], Box::new(value))
}

fn question(prompt: Option<(String, bool)>, place: &Place) -> Vec<Question> {
    let places = vec![place.clone()];
    vec![Question { prompt, places }]
}
