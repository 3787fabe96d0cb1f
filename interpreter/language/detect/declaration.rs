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
        let message = match Dialect::named(name).map(|it| (it, *declared.get_or_insert(it))) {
            Some((dialect, first)) if dialect == first => continue,
            Some((_, first)) => format!(
                "an earlier remark says {}, so this one is ignored",
                first.name()
            ),
            None => format!(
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
        let code = text
            .bytes()
            .enumerate()
            .take_while(|&(_, byte)| byte != b'"');
        let mut colons = code.filter(|&(_, byte)| byte == b':');
        let remark =
            remark_in(text).or_else(|| colons.find_map(|it| remark_in(&text[it.0 + 1..])))?;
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
    let line_end = match source.text.contains("\r\n") {
        true => "\r\n",
        false => "\n",
    };
    let row_start = |span: Span| source.rows[source.row_of(span)].range().start;
    let numbers: Option<HashSet<u32>> = lines.iter().map(|line| line.number).collect();
    let (Some(last), Some(mut taken)) = (lines.last(), numbers) else {
        let start = lines.first().map_or(0, |first| row_start(first.span));
        return (start, String::new(), line_end);
    };
    let targets = program
        .tree
        .tokens
        .iter()
        .filter(|it| it.token == Token::LineNumber);
    taken.extend(targets.filter_map(|it| program.text(it.span).parse::<u32>().ok()));

    let number = (1..).find(|number| !taken.contains(number));
    let label = format!("{} ", number.unwrap_or_default());
    match lines.iter().find(|line| line.number > number) {
        Some(next) => (row_start(next.span), label, line_end),
        None => (last.span.range().end, format!("{line_end}{label}"), ""),
    }
}
