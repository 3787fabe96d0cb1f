//! Questions that detection asks of a listing as one dialect has read it.

use std::collections::{BTreeSet, HashSet};

use crate::resolve::Program;
use crate::source::Span;
use crate::syntax::ast::Kind;
use crate::syntax::foreign::{self, Foreign};
use crate::syntax::names::Name;
use crate::syntax::token::{Lexeme, Token, brackets, equals_after_place};

/// Where the lines start that hold a fault of form.
pub fn unread_lines(program: &Program) -> BTreeSet<u32> {
    let faulty = program
        .statements
        .iter()
        .filter(|it| it.kind.is_unreadable());
    faulty
        .map(|it| program.listing.lines[it.line].span.start)
        .collect()
}

/// Whether the line that starts here is read only by ignoring what follows a jump.
pub fn skips_text(program: &Program, start: u32) -> bool {
    let line = program.listing.line_at(Span::at(start));
    let tokens = line.map_or(&[][..], |line| program.tree.tokens_in(line.body));
    tokens.iter().any(|lexeme| lexeme.token == Token::Skipped)
}

/// The tokens of each line.
pub fn lines(program: &Program) -> impl Iterator<Item = &[Lexeme]> {
    let mut rest = &program.tree.tokens[..];
    program.listing.written.iter().map(move |line| {
        let own = rest.iter().take_while(|it| it.span.start < line.span.end);
        let (tokens, after) = rest.split_at(own.count());
        rest = after;
        tokens
    })
}

/// The names that the program sets or makes arrays of.
pub fn own_names(program: &Program) -> HashSet<Name> {
    let kinds = program
        .tree
        .kinds()
        .filter(|it| !matches!(it, Kind::Routine(_)));
    kinds.flat_map(Kind::places).map(|it| it.name).collect()
}

/// The tokens of each clause, without the THEN, ELSE or colon after it.
pub fn clauses(program: &Program) -> impl Iterator<Item = &[Lexeme]> {
    let clauses = lines(program).flat_map(|line| line.split(|it| it.token.ends_clause()));
    clauses.filter(|clause| !clause.is_empty())
}

/// The part of its clause that comes before the token at this place in a line.
pub fn clause_before(line: &[Lexeme], at: usize) -> &[Lexeme] {
    let mut clauses = line[..at].rsplit(|lexeme| lexeme.token.ends_clause());
    clauses.next().unwrap_or_default()
}

/// Whether there is a comma outside any brackets.
pub fn has_comma(mut tokens: &[Lexeme]) -> bool {
    while let [first, rest @ ..] = tokens {
        if first.token == Token::Comma {
            return true;
        }
        tokens = brackets(tokens).map_or(rest, |(_, after)| after);
    }
    false
}

/// Whether the `\` at this place in a line is followed by a statement, and not by a divisor.
pub fn parts_statements(line: &[Lexeme], at: usize) -> bool {
    let head = clause_before(line, at).first();
    let is_test = head.is_some_and(|head| matches!(head.token, Token::If | Token::While));
    let has_divisor = line
        .get(at + 1)
        .is_some_and(|next| next.token.starts_value() || next.token == Token::Minus);
    !has_divisor || (!is_test && equals_after_place(&line[at + 1..]).is_some())
}

/// The first word of a machine that we lack that begins a statement in `span`.
pub fn foreign_word(program: &Program, span: Span) -> Option<(Span, Foreign)> {
    let mut is_head = true;
    for lexeme in program.tree.tokens_in(span) {
        let text = program.text(lexeme.span.to(span));
        if is_head && let Some((length, word)) = foreign::word_at(text) {
            return Some((lexeme.span.first(length), word));
        }
        is_head = lexeme.token.ends_clause();
    }
    None
}
