//! How a listing names its own dialect: `5 REM DIALECT HP`, or OPTION EXTENDED.

use std::collections::HashSet;

use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::dialects::Dialect;
use crate::resolve::Program;
use crate::source::{Source, Span};
use crate::syntax::keywords::strip_spelling;
use crate::syntax::literal::is_space;
use crate::syntax::token::Token;

/// The dialect that a listing declares. A remark that fails to declare one adds to `warnings`.
pub fn dialect_of(source: &Source, warnings: &mut Vec<Diagnostic>) -> Option<Dialect> {
    let mut declared = None;
    for span in names(source) {
        let name = source.slice(span);
        let message = match (Dialect::named(name), declared) {
            (Some(dialect), None) => {
                declared = Some(dialect);
                continue;
            }
            (Some(dialect), Some(first)) if dialect == first => continue,
            (Some(_), Some(first)) => format!(
                "an earlier remark says {}, so this one is ignored",
                first.name()
            ),
            (None, _) => format!(
                "there is no dialect `{}`, so this remark is ignored; there are {}",
                excerpt(name),
                Dialect::ALL.map(Dialect::name).join(", ")
            ),
        };
        warnings.push(Diagnostic::warning(Cause::Dialect, span, message));
    }
    declared.or_else(|| begins_with_option_extended(source).then_some(Dialect::Extended))
}

/// The name in each `REM DIALECT name`. Prose that only starts in that way is left alone.
fn names(source: &Source) -> impl Iterator<Item = Span> {
    source.rows.iter().filter_map(|&row| {
        let text = body(source, row);
        let code = &text[..text.find('"').unwrap_or(text.len())];
        let mut starts = [0]
            .into_iter()
            .chain(code.match_indices(':').map(|(at, _)| at + 1));
        let remark = starts.find_map(|at| remark_in(&text[at..]))?;
        let rest = strip_spelling(remark, " DIALECT", false)?;
        let words = rest.trim_start_matches(|c| is_space(c) || ":=\"".contains(c));
        let name = words
            .split(|c| is_space(c) || ":;,(\"".contains(c))
            .next()?;
        let is_meant = Dialect::named(name).is_some() || name == words.trim_end_matches(is_space);
        let start = row.range().end - words.len();
        (is_meant && !name.is_empty() && words.len() < rest.len())
            .then(|| Span::new(start, start + name.len()))
    })
}

fn begins_with_option_extended(source: &Source) -> bool {
    let mut bodies = source.rows.iter().map(|&row| body(source, row));
    let first = bodies
        .find(|body| !body.is_empty() && !body.starts_with("#!") && remark_in(body).is_none());
    first.is_some_and(|body| strip_spelling(body, "OPTION EXTENDED", false).is_some())
}

fn body(source: &Source, row: Span) -> &str {
    source
        .slice(row)
        .trim_start_matches(|c: char| is_space(c) || c.is_ascii_digit())
}

/// The text of the remark that `statement` is.
fn remark_in(statement: &str) -> Option<&str> {
    let statement = statement.trim_start_matches(is_space);
    statement
        .strip_prefix(['\'', '‘', '’', '!'])
        .or_else(|| strip_spelling(statement, "REM", false))
}

/// The text to write out for a listing that runs as `dialect`. If the text alone would be read in
/// another way, it gains a `REM DIALECT`, or the one that it has is corrected.
pub fn with_declaration(text: &str, dialect: Dialect) -> String {
    let Ok(source) = Source::decode("", text.as_bytes()) else {
        return text.into();
    };
    let program = super::parse(source, None);
    if program.rules.dialect == dialect {
        return text.into();
    }
    let (source, name) = (&program.listing.source, dialect.name().to_uppercase());
    let mut text = source.text.clone();
    let declared: Vec<Span> = names(source)
        .filter(|&span| Dialect::named(source.slice(span)).is_some())
        .collect();
    for span in declared.iter().rev() {
        text.replace_range(span.range(), &name);
    }
    if declared.is_empty() {
        let (at, before, after) = place_for_remark(&super::read(source, dialect));
        text.insert_str(at, &format!("{before}REM DIALECT {name}{after}"));
    }
    text
}

/// Where a new remark goes, and what goes before and after it. It takes the lowest line number that
/// no line has and no jump names.
fn place_for_remark(program: &Program) -> (usize, String, &'static str) {
    let (source, lines) = (&program.listing.source, &program.listing.written);
    let line_end = if source.text.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let row_start = |span: Span| source.rows[source.row_of(span)].range().start;
    let Some(last) = lines
        .last()
        .filter(|_| lines.iter().all(|line| line.number.is_some()))
    else {
        return (
            lines.first().map_or(0, |first| row_start(first.span)),
            String::new(),
            line_end,
        );
    };
    let targets = program
        .tree
        .tokens
        .iter()
        .filter(|lexeme| lexeme.token == Token::LineNumber);
    let mut taken: HashSet<u32> = targets
        .filter_map(|target| program.text(target.span).parse().ok())
        .collect();
    taken.extend(lines.iter().filter_map(|line| line.number));
    let number = (1..).find(|number| !taken.contains(number));
    let label = format!("{} ", number.unwrap_or_default());
    match lines.iter().find(|line| line.number > number) {
        Some(next) => (row_start(next.span), label, line_end),
        None => (last.span.range().end, format!("{line_end}{label}"), ""),
    }
}
