//! Finds the clues in lines that `ms` cannot read and another dialect can.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::evidence::*;
use super::reading::{clause_before, foreign_word, unread_lines};
use crate::dialects::Dialect;
use crate::dialects::builtin::Builtin;

use crate::dialects::spelling::{Found, bit};
use crate::resolve::Program;
use crate::source::{Source, Span};

use crate::syntax::ast::Kind;
use crate::syntax::keywords::leading_word;
use crate::syntax::listing::Line;
use crate::syntax::literal::whole_number;
use crate::syntax::token::{Lexeme, Token};
use crate::syntax::vocabulary::{spelt, words};

/// Each dialect reads only this many of the lines, so a long listing with a typo loads quickly.
const MOST_LINES: usize = 200;

/// For each of the lines that start at `unread`, its best clue for each dialect that reads it.
pub fn clues(ms: &Program, unread: &BTreeSet<u32>, dialects: &[Dialect]) -> Vec<Clue> {
    let lines = unread
        .iter()
        .filter_map(|&start| ms.listing.line_at(Span::at(start)));
    let lines: Vec<&Line> = lines.take(MOST_LINES).collect();
    let numbered = |(at, line): (usize, &&Line)| {
        format!("{at} {}\n", ms.text(line.body).replace(['\r', '\n'], " "))
    };
    let excerpt: String = lines.iter().enumerate().map(numbered).collect();
    let mut clues = Vec::new();
    for line in &lines {
        let word = foreign_word(ms, line.body);
        clues.extend(word.map(|(span, word)| Clue::new(span, (word.text, word.dialects, STRONG))));
    }
    let Ok(source) = Source::decode("", excerpt.as_bytes()).map(Rc::new) else {
        return clues;
    };
    let readers = dialects.iter().chain([&Dialect::Basic80V4]);
    let readings: Vec<_> = readers
        .map(|&dialect| super::read(&source, dialect))
        .collect();
    let still_unread: Vec<_> = readings.iter().map(unread_lines).collect();
    for (at, original) in lines.iter().enumerate() {
        let mut readers = 0;
        let mut found = Vec::new();
        for (other, unread) in readings.iter().zip(&still_unread) {
            if let Some(line) = other.listing.lines.get(at)
                && !unread.contains(&line.span.start)
            {
                readers |= bit(other.rules.dialect);
                found.extend(best_clue(line, other));
            }
        }
        // The line counts once for each dialect that reads it.
        for mut clue in found {
            (clue.span, clue.dialects) = (original.span, clue.dialects & readers);
            readers &= !clue.dialects;
            clues.push(clue);
        }
    }
    clues
}

fn best_clue(line: &Line, program: &Program) -> Option<Clue> {
    let tokens = program.tree.tokens_in(line.body);
    let found = (0..tokens.len()).filter_map(|at| clue(tokens, at, program));
    let mut best = found.min_by_key(|clue| Reverse(clue.weight))?;
    // A lost quote lays bare any words at all.
    if program.text(line.body).matches('"').count() % 2 == 1 {
        best.weight = WEAK;
    }
    Some(best)
}

/// What the token at this place in a line is, if `ms` has no such thing.
fn clue(line: &[Lexeme], at: usize, program: &Program) -> Option<Clue> {
    let Lexeme { token, span } = line[at];
    let text = program.text(span);
    let before = clause_before(line, at);
    let head = before.first().map(|lexeme| lexeme.token);
    let next = line.get(at + 1).map(|lexeme| lexeme.token);
    // A lost colon or a misspelt THEN can put one statement after another.
    let weaker = |sign: Sign| (sign.0, sign.1, WEAK);
    let sign = match token {
        Token::Of => GOTO_OF,
        Token::Close if text == "]" => SQUARE_SUBSCRIPTS,
        Token::Caret if text == "[" => BRACKET_POWER,
        Token::At | Token::PrintAt => PRINT_AT,
        Token::Then if head == Some(Token::On) => ON_THEN,
        Token::If if head.is_some() => MODIFIER,
        Token::For if before.iter().any(|it| Some(it.token) == next) => MODIFIER,
        Token::For if head.is_some() => weaker(MODIFIER),
        Token::Print | Token::End | Token::Stop | Token::Gosub | Token::Return
            if head == Some(Token::If) && !text.ends_with('.') =>
        {
            match line[at - 1].token {
                Token::Name(_) => weaker(IF_WITHOUT_THEN),
                _ => IF_WITHOUT_THEN,
            }
        }
        Token::Field if outgrows_sector(&line[at..], program) => LONG_RECORD,
        // `GET A$:IF A$=""`
        Token::Get if line[at..].iter().any(|it| program.text(it.span) == "\"\"") => POLLED_GET,
        Token::Text if !text.starts_with(['"', '“']) => QUOTED_BY_APOSTROPHE,
        Token::Text | Token::Remark | Token::Number | Token::LineNumber => return None,
        _ => return word(line[at], program),
    };
    Some(Clue::new(span, sign))
}

/// Whether a FIELD needs more than the 128 bytes that CP/M and DOS give where OPEN names no length.
fn outgrows_sector(field: &[Lexeme], program: &Program) -> bool {
    let pairs = field.windows(2).take_while(|it| !it[1].token.ends_clause());
    let widths = pairs.filter(|pair| pair[1].token == Token::As);
    let widths = widths.filter_map(|pair| whole_number(program.text(pair[0].span)));
    let names_length = |it: &Kind| matches!(it, Kind::Command(Builtin::Open, all) if all.len() > 3);
    widths.sum::<f64>() > 128.0 && !program.tree.kinds().any(names_length)
}

/// A word or a symbol of the dialect's own. A short one may be a typo.
fn word(Lexeme { token, span }: Lexeme, program: &Program) -> Option<Clue> {
    let dialect = program.rules.dialect;
    let written = program.text(span);
    let text = match token {
        Token::Comment => written.get(..1)?,
        Token::Data => leading_word(written),
        _ => written,
    };
    let Some(word) = spelt(text).find(|word| word.spelling.is_in(dialect)) else {
        let holds_keyword = matches!(token, Token::Name(_))
            && program.rules.syntax.whole_words
            && is_split_by_ms(text);
        return holds_keyword.then(|| Clue::new(span, KEYWORD_IN_NAME));
    };
    let in_ms =
        spelt(text).any(|own| own.spelling.is_in(Dialect::Ms) && own.token != Token::Foreign);
    if in_ms {
        return None;
    }
    let is_symbol = !text.starts_with(char::is_alphabetic);
    let is_abbreviation = text.len() <= 3
        && words().any(|full| {
            full.token == word.token
                && full.spelling.is_in(Dialect::Ms)
                && full.spelling.text.starts_with(word.spelling.text)
        });
    let is_weak = is_symbol || (is_abbreviation && !text.ends_with('.'));
    let weight = if is_weak { WEAK } else { STRONG };
    let mut clue = Clue::new(span, (word.spelling.text, word.spelling.dialects, weight));
    if is_symbol {
        clue.what = format!("`{text}`");
    }
    Some(clue)
}

/// Whether a keyword is part of the name, as OR is of SCORE.
fn is_split_by_ms(name: &str) -> bool {
    let name = name.to_uppercase();
    let mut reserved = words()
        .filter(|word| word.spelling.is_in(Dialect::Ms) && word.spelling.found == Found::Reserved);
    reserved.any(|word| name.contains(word.spelling.text))
}
