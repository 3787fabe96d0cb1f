//! Questions that detection asks of a listing as one dialect has read it.

use std::collections::{BTreeSet, HashSet};

use crate::resolve::Program;
use crate::source::Span;
use crate::syntax::ast::{Kind, Place};
use crate::syntax::foreign::{self, Foreign};
use crate::syntax::names::Name;
use crate::syntax::token::{Lexeme, Token};

/// Where the lines start that hold a fault of form.
pub fn unread_lines(program: &Program) -> BTreeSet<u32> {
    let faulty = program
        .statements
        .iter()
        .filter(|statement| statement.kind.is_unreadable());
    faulty
        .map(|statement| program.listing.lines[statement.line].span.start)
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
        let length = rest
            .iter()
            .take_while(|lexeme| lexeme.span.start < line.span.end)
            .count();
        let (tokens, after) = rest.split_at(length);
        rest = after;
        tokens
    })
}

/// What is inside the brackets that `tokens` starts with, and what follows them.
pub fn brackets(tokens: &[Lexeme]) -> Option<(&[Lexeme], &[Lexeme])> {
    let mut depth = 0;
    for (at, lexeme) in tokens.iter().enumerate() {
        match lexeme.token {
            Token::Open => depth += 1,
            _ if depth == 0 => return None,
            Token::Close if depth == 1 => return Some((&tokens[1..at], &tokens[at + 1..])),
            Token::Close => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Whether `tokens` starts with a variable or an element, and then `=`.
fn starts_assignment(tokens: &[Lexeme]) -> bool {
    let [
        Lexeme {
            token: Token::Name(_),
            ..
        },
        rest @ ..,
    ] = tokens
    else {
        return false;
    };
    let rest = brackets(rest).map_or(rest, |(_, after)| after);
    rest.first().is_some_and(|next| next.token == Token::Equals)
}

/// The variables and elements that a statement gives values to.
pub fn places_set(kind: &Kind) -> Vec<&Place> {
    match kind {
        Kind::Let(places, _) | Kind::Read(places) => places.iter().collect(),
        Kind::Input(input) => input
            .questions
            .iter()
            .flat_map(|asked| &asked.places)
            .collect(),
        Kind::For(head) => vec![&head.counter],
        Kind::Swap(pair) => pair.iter().collect(),
        _ => Vec::new(),
    }
}

/// The names that the program sets or makes arrays of.
pub fn own_names(program: &Program) -> HashSet<Name> {
    let mut names = HashSet::new();
    for statement in &program.tree.statements {
        names.extend(places_set(&statement.kind).iter().map(|place| place.name));
        if let Kind::Dim { places, .. } = &statement.kind {
            names.extend(places.iter().map(|place| place.name));
        }
    }
    names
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
    let head = line[..at]
        .iter()
        .rev()
        .take_while(|lexeme| !lexeme.token.ends_clause())
        .last();
    let is_test = head.is_some_and(|head| matches!(head.token, Token::If | Token::While));
    let has_divisor = line
        .get(at + 1)
        .is_some_and(|next| next.token.starts_value() || next.token == Token::Minus);
    !has_divisor || (!is_test && starts_assignment(&line[at + 1..]))
}

/// The first word of a machine that we lack that begins a statement in `span`.
pub fn foreign_word(program: &Program, span: Span) -> Option<(Span, Foreign)> {
    let mut is_head = true;
    for lexeme in program.tree.tokens_in(span) {
        let text = program.text(Span {
            end: span.end,
            ..lexeme.span
        });
        if is_head && let Some((length, word)) = foreign::word_at(text) {
            let start = lexeme.span.start as usize;
            return Some((Span::new(start, start + length), word));
        }
        is_head = lexeme.token.ends_clause();
    }
    None
}
