//! Warns where a listing runs, but perhaps not as it did on its machine.

use std::collections::HashMap;

use super::hints::reads_alone;
use super::reading::{lines, own_names, parts_statements, unread_lines};
use crate::diagnostic::Cause;
use crate::dialects::Dialect;
use crate::resolve::Program;
use crate::source::Span;
use crate::syntax::keywords::begins_with_any;
use crate::syntax::token::Token;

/// The first row of a program that numbers only a few of its lines, as labels. It has more
/// statements on rows that were skipped than it has numbered lines, or begins with several.
pub fn unnumbered_start(program: &Program) -> Option<Span> {
    const SEVERAL: usize = 3;
    let listing = &program.listing;
    let first_line = listing.written.first()?.span;
    let is_statement = |row: &&Span| {
        let text = program.text(**row);
        // RUN is part of a printed session, and a remark may be a title.
        !begins_with_any(text, &["RUN", "REM", "'"])
            && (reads_alone(text, Dialect::Extended) || reads_alone(text, Dialect::Basic80))
    };
    let rows = Vec::from_iter(listing.skipped.iter().take(MOST_ROWS).filter(is_statement));
    let above = rows.partition_point(|row| row.start < first_line.start);
    let numbered = listing.written.len();
    (rows.len() > numbered || above >= numbered.min(SEVERAL)).then(|| *rows[0])
}

/// Only this many skipped rows are parsed, so that a long text above a listing loads quickly.
const MOST_ROWS: usize = 2000;

/// Two names that the program sets, such as LAT1 and LAT2, whose first two letters are the same.
pub fn shared_names(program: &Program) -> Option<(Span, &str, &str)> {
    let names = &program.tree.names;
    let is_long = |spelling: &String| spelling.trim_end_matches(['$', '%', '!', '#']).len() > 2;
    if !names.spellings.iter().any(is_long) {
        return None;
    }
    let own = own_names(program);
    let mut first_spelling = HashMap::new();
    let tokens = &program.tree.tokens;
    tokens.iter().enumerate().find_map(|(at, lexeme)| {
        let name = match lexeme.token {
            Token::Name(name) if own.contains(&name) => name,
            _ => return None,
        };
        let (spelling, short) = (
            names.spelling(name),
            &program.short_names[usize::from(name.0)],
        );
        let key = (
            short,
            tokens.get(at + 1).is_some_and(|it| it.token == Token::Open),
        );
        let first = *first_spelling.entry(key).or_insert(spelling);
        (first != spelling).then_some((lexeme.span, first, spelling))
    })
}

/// Warns where nothing says whether two such names are one variable.
pub fn warn_of_shared_names(program: &mut Program) {
    let is_ms = program.rules.dialect.family() == Dialect::Ms;
    let Some((span, first, second)) = is_ms.then(|| shared_names(program)).flatten() else {
        return;
    };
    let message = format!(
        "{first} and {second} are one variable in ms, where only two letters of a name count; if they are two, use --dialect basic80"
    );
    let long = super::read(&program.listing.source, Dialect::Basic80);
    if unread_lines(&long).len() <= unread_lines(program).len() {
        program.listing.warn(Cause::Dialect, span, message);
    }
}

/// Microsoft's BASIC reads `A=1\B=2` as one assignment.
pub fn warn_of_backslash(program: &mut Program) {
    if !program.listing.source.text.contains('\\') {
        return;
    }
    let found = lines(program).find_map(|line| {
        let is_doubtful =
            |&at: &usize| line[at].token == Token::Backslash && parts_statements(line, at);
        (0..line.len()).find(is_doubtful).map(|at| line[at].span)
    });
    let Some(span) = found else { return };
    let line = program.listing.line_at(span).map(|line| line.span.start);
    if line.is_some_and(|start| !unread_lines(program).contains(&start)) {
        let message = format!(
            "`\\` divides in {}; if it should part two statements, use `:` or --dialect dec",
            program.rules.name
        );
        program.listing.warn(Cause::Dialect, span, message);
    }
}
