//! The helpers that the grammar's actions call.

use super::ast::*;
use super::keywords::strip_spelling;
use super::literal::{is_space, split_items};
use super::names::Name;
use crate::dialects::Rules;
use crate::dialects::builtin::Builtin;
use crate::source::Span;

pub fn span(start: u32, end: u32) -> Span {
    Span { start, end }
}

pub fn expr(start: u32, kind: ExprKind, end: u32) -> Box<Expr> {
    Box::new(kind.at(span(start, end)))
}

pub fn binary(operator: Operator, left: Box<Expr>, right: Box<Expr>) -> Box<Expr> {
    let span = left.span.to(right.span);
    Box::new(ExprKind::Binary(operator, left, right).at(span))
}

pub fn compare(relation: Relation, left: Box<Expr>, right: Box<Expr>) -> Box<Expr> {
    let span = left.span.to(right.span);
    Box::new(ExprKind::Compare(relation, left, right).at(span))
}

pub fn test(condition: Expr, is_negated: bool) -> Box<Test> {
    Box::new(Test {
        condition,
        is_negated,
    })
}

pub fn sugar(sugar: Sugar) -> Kind {
    Kind::Sugar(Box::new(sugar))
}

/// A MAT command on an array that may be given new bounds.
pub fn resizing(builtin: Builtin, mut array: Place) -> (Builtin, Vec<Expr>) {
    let mut arguments = array.subscripts.take().unwrap_or_default();
    arguments.insert(0, array.to_expr());
    (builtin, arguments)
}

pub fn input(
    channel: Option<Expr>,
    whole_line: bool,
    holds_line: bool,
    questions: Vec<Question>,
) -> Kind {
    Kind::Input(Box::new(Input {
        channel,
        whole_line,
        holds_line,
        questions,
    }))
}

pub fn head(word: RoutineWord, name: Name, parameters: Option<Vec<(bool, Place)>>) -> Routine {
    let parameters = parameters.unwrap_or_default();
    Routine {
        word,
        name,
        parameters,
        ty: None,
        is_static: false,
        value: None,
    }
}

pub fn routine(routine: Routine) -> Kind {
    Kind::Routine(Box::new(routine))
}

pub fn place(start: u32, name: Name, subscripts: Option<Vec<Expr>>, end: u32) -> Place {
    Place {
        span: span(start, end),
        name,
        subscripts,
        ty: None,
    }
}

/// What follows the keyword in a DATA or IMAGE token.
fn after_keyword<'a>(token: &'a str, spellings: &[&str]) -> &'a str {
    let after = |keyword: &&str| strip_spelling(token, keyword, true);
    spellings.iter().find_map(after).unwrap_or(token)
}

pub fn data(source: &str, token: Span, rules: &Rules) -> Kind {
    let text = after_keyword(&source[token.range()], &["DATA", "DAT", "D."]);
    let offset = token.end as usize - text.len();
    let (items, _) = split_items(text, &[], rules);
    let data = items.into_iter().map(|item| {
        let span = Span::new(offset + item.range.start, offset + item.range.end);
        Datum { span, item }
    });
    Kind::Data(data.collect())
}

pub fn image(token: &str) -> Kind {
    let format = after_keyword(token, &["IMAGE"]).trim_matches(is_space);
    Kind::Image(format.replace(['“', '”'], "\"").replace('\u{a0}', " "))
}
