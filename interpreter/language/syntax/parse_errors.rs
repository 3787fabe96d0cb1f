//! Puts parse errors in plain words.

use std::convert::Infallible;

use lalrpop_util::ParseError;

use super::token::{Lexeme, Token};
use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::dialects::{Dialect, Rules, errors};
use crate::source::{Source, Span};

pub fn parse_error(
    error: ParseError<u32, Token, Infallible>,
    clause: &[Lexeme],
    source: &Source,
    rules: &Rules,
) -> Diagnostic {
    let end = clause[clause.len() - 1].span.end;
    let (found, expected) = match error {
        ParseError::UnrecognizedToken { token, expected } => (Some(token), expected),
        ParseError::ExtraToken { token } => (Some(token), Vec::new()),
        ParseError::UnrecognizedEof { expected, .. } => (None, expected),
        _ => (None, Vec::new()),
    };
    let span = found.map_or(Span::at(end), |(start, _, end)| Span::of(start, end));
    let text = excerpt(source.slice(span));
    let before = &clause[..clause.partition_point(|lexeme| lexeme.span.end <= span.start)];
    let count = |token: Token| clause.iter().filter(|lexeme| lexeme.token == token).count();
    let wanted = wanted(&expected, count(Token::Open) > count(Token::Close));

    let message = match (found.map(|(_, token, _)| token), before) {
        (Some(Token::Foreign), _) if rules.dialect == Dialect::Qbasic => {
            format!("retrobasic does not have `{text}`")
        }
        (Some(Token::Foreign), _) => format!("`{text}` is not part of {}", rules.name),
        (Some(Token::Unknown), _) if text.starts_with(['"', '“', '”']) => {
            "this string has no closing quote".into()
        }
        (Some(Token::Unknown), _) => format!("`{text}` means nothing here in {}", rules.name),
        (Some(Token::Close), _) if count(Token::Close) > count(Token::Open) => {
            "this bracket closes nothing".into()
        }
        (Some(_), []) => format!("a statement cannot begin with `{text}`"),
        (_, [first]) if matches!(first.token, Token::Name(_)) => {
            let mut words = source
                .slice(Span { end, ..first.span })
                .split(|c: char| !c.is_alphanumeric());
            let span = first.span.first(words.next().map_or(0, str::len));
            let why = match span.end > first.span.end {
                true => format!("holds the keyword `{text}`"),
                false => "no `=` follows it".into(),
            };
            let message = format!(
                "`{}` is not a statement, and {why}",
                excerpt(source.slice(span))
            );
            return Diagnostic::error(Cause::Syntax, span, message);
        }
        (None, [jump, _, ..])
            if matches!(jump.token, Token::Goto | Token::Gosub)
                && wanted.starts_with("the end") =>
        {
            "expected a line number, but found a value".into()
        }
        (Some(_), _) => format!("expected {wanted}, but found `{text}`"),
        (None, _) if wanted == "the end of the statement" => "this statement is unfinished".into(),
        (None, _) => format!("the statement ends where {wanted} is expected"),
    };
    let fault = Diagnostic::error(Cause::Syntax, span, message);
    if found.is_none() && wanted == "a value" {
        return fault.numbered(errors::MISSING_OPERAND);
    }
    fault
}

/// Sums up the grammar's list of what could come next.
fn wanted(expected: &[String], bracket_open: bool) -> String {
    let expects = |name: &str| expected.iter().any(|it| it.trim_matches('"') == name);
    if expects("a function") {
        return "a value".into();
    }
    if let Some(what) = ["a line number", "a name"]
        .into_iter()
        .find(|it| expects(it))
    {
        return what.into();
    }
    // Within an expression `=` and `)` are always possible, so they count only when needed.
    let in_expression = expects("*");
    let needed = |sign: &&str| match *sign {
        ")" => bracket_open || !in_expression,
        "=" => !in_expression,
        _ => true,
    };
    let signs = [")", "THEN", "TO", "GOTO", "=", ";", ","];
    match signs.into_iter().filter(needed).find(|it| expects(it)) {
        Some("THEN") if expects("GOTO") => "`GOTO` or `GOSUB`".into(),
        Some(sign) => format!("`{sign}`"),
        None => "the end of the statement".into(),
    }
}
