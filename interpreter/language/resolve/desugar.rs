//! Spells out the statements that stand for other statements.

use crate::dialects::Rules;
use crate::dialects::builtin::{Builtin, LEFT_OUT};
use crate::dialects::types::Type;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::names::Name;

pub fn desugar(sugar: &Sugar, rules: &Rules, type_of: impl Fn(Name) -> Type) -> Vec<Kind> {
    let is_text = |place: &Place| type_of(place.name) == Type::Text;
    match sugar.clone() {
        Sugar::Each(commands) => commands
            .into_iter()
            .map(|(builtin, list)| Kind::Command(builtin, list))
            .collect(),
        Sugar::Write(channel, values) => {
            let mut entries = Vec::new();
            for value in values {
                if !entries.is_empty() {
                    entries.push(PrintEntry::Value(text(",", value.span)));
                }
                entries.push(PrintEntry::Value(call(Builtin::Written, value)));
            }
            vec![Kind::Print(channel.map(Box::new), entries)]
        }
        Sugar::Field(file, fields) => {
            let field = |(at, (width, place)): (usize, (Expr, Place))| {
                let is_first = number(f64::from(at == 0), place.span);
                Kind::Command(
                    Builtin::Field,
                    vec![file.clone(), is_first, width, place.to_expr()],
                )
            };
            fields.into_iter().enumerate().map(field).collect()
        }
        Sugar::Get(places) => {
            let get = |place: Place| {
                let key = call(
                    Builtin::Inkey,
                    number(if rules.display.get_waits { -1.0 } else { 0.0 }, place.span),
                );
                let value = if is_text(&place) {
                    key
                } else {
                    call(Builtin::Val, key)
                };
                set(place, value)
            };
            places.into_iter().map(get).collect()
        }
        Sugar::ReturnTo(target) => {
            vec![Kind::Command(Builtin::Pop, Vec::new()), Kind::Goto(target)]
        }
        Sugar::RunFile(name) => {
            let [start, keeps_none] = [LEFT_OUT, 0.0].map(|value| number(value, name.span));
            vec![Kind::Command(Builtin::Chain, vec![name, start, keeps_none])]
        }
        Sugar::Change(from, to) if is_text(&to) => vec![set(to, call(Builtin::Pack, from))],
        Sugar::Change(from, to) => {
            vec![Kind::Command(Builtin::Unpack, vec![to.to_expr(), from])]
        }
        // The line is for a string that is no number.
        Sugar::Convert(from, to, on_failure) => {
            let guard = on_failure.map(|target| {
                let test = Test {
                    condition: call(Builtin::IsNumber, from.clone()),
                    is_negated: true,
                };
                Kind::Modified(Box::new([Kind::Goto(target), Kind::If(Box::new(test))]))
            });
            let builtin = if is_text(&to) {
                Builtin::Digits
            } else {
                Builtin::Val
            };
            guard
                .into_iter()
                .chain([set(to, call(builtin, from))])
                .collect()
        }
        // An INPUT between the two halves of a stopwatch.
        Sugar::Enter(limit, time, place) => {
            let taken = Expr {
                span: time.span,
                kind: ExprKind::Builtin(Builtin::EnterTime, Vec::new()),
            };
            let silent = Some((String::new(), true));
            vec![
                Kind::Command(Builtin::EnterLimit, vec![limit]),
                input(None, is_text(&place), silent, place),
                set(time, taken),
            ]
        }
        // It waits for a key, and echoes it as a teletype did.
        Sugar::InputKey(place) => {
            let key = call(Builtin::Inkey, number(-1.0, place.span));
            let echo = vec![
                PrintEntry::Value(call(Builtin::Chr, place.to_expr())),
                PrintEntry::Semicolon,
            ];
            vec![set(place, call(Builtin::Asc, key)), Kind::Print(None, echo)]
        }
        Sugar::InputLine(channel, place) => {
            let (line, end) = (
                Box::new(place.to_expr()),
                Box::new(text("\r\n", place.span)),
            );
            let ended = Expr {
                span: place.span,
                kind: ExprKind::Binary(Operator::Add, line, end),
            };
            vec![input(channel, true, None, place.clone()), set(place, ended)]
        }
    }
}

fn number(value: f64, span: Span) -> Expr {
    Expr {
        span,
        kind: ExprKind::Number(value, None),
    }
}

fn text(text: &str, span: Span) -> Expr {
    Expr {
        span,
        kind: ExprKind::Text(text.into()),
    }
}

fn call(builtin: Builtin, argument: Expr) -> Expr {
    Expr {
        span: argument.span,
        kind: ExprKind::Builtin(builtin, vec![argument]),
    }
}

fn set(place: Place, value: Expr) -> Kind {
    Kind::Let(vec![place], Box::new(value))
}

fn input(
    channel: Option<Expr>,
    whole_line: bool,
    prompt: Option<(String, bool)>,
    place: Place,
) -> Kind {
    let questions = vec![Question {
        prompt,
        places: vec![place],
    }];
    Kind::Input(Box::new(Input {
        channel,
        whole_line,
        holds_line: false,
        questions,
    }))
}
