//! Chooses among the variants of a dialect, such as the TRS-80's two BASICs.

use std::collections::{BTreeSet, HashSet};

use super::evidence::Reason;
use super::random::{self, Call};
use super::reading::{brackets, has_comma, lines};
use crate::dialects::Dialect;
use crate::dialects::builtin::Builtin;
use crate::dialects::machines::Address;
use crate::resolve::Program;
use crate::resolve::needs::addresses;
use crate::resolve::program::Kind;
use crate::source::Span;
use crate::syntax::keywords::strip_spelling;
use crate::syntax::token::{Lexeme, Token};

/// The variant whose own forms the listing has. `--dialect` leaves this open if it names a family.
pub fn by_form(program: &Program) -> Option<(Dialect, Reason)> {
    let (variant, span) = match program.rules.dialect {
        Dialect::Trs80 => (Dialect::Trs80Level1, level_one_form(program)?),
        Dialect::Basic80 => (Dialect::GwBasic, pc_form(program)?),
        Dialect::Dec => (Dialect::DecOs8, dim_with_length(program)?),
        Dialect::Pet => return commodore(program),
        _ => return None,
    };
    Some((variant, Reason::quoting(span, program)))
}

/// The variant that suits a listing's habits, where nobody has named a dialect.
pub fn by_habit(program: &Program, calls: &[Call]) -> Option<(Dialect, Option<Reason>)> {
    let dialect = program.rules.dialect;
    if let (Some(variant), Some(call)) = (dialect.with_new_rnd(), random::never_draws(calls)) {
        let mut reason = Reason::quoting(call.span, program);
        reason.what += " and no other RND, so each gives a new number";
        return Some((variant, Some(reason)));
    }
    // MBASIC kept a reply's case, but a listing in capitals expects capitals.
    let folds = dialect == Dialect::Basic80 && !program.uses.lower_case && asks_for_text(program);
    folds.then_some((Dialect::Basic80Caps, None))
}

fn asks_for_text(program: &Program) -> bool {
    let mut inputs = program.statements.iter().filter(
        |statement| matches!(&statement.kind, Kind::Input(input) if input.channel.is_none()),
    );
    program.uses(Builtin::Inkey)
        || program.uses(Builtin::InputText)
        || inputs.any(|input| {
            input
                .kind
                .assignments()
                .iter()
                .any(|one| one.value.is_text())
        })
}

/// The Commodore that has more of the listing's addresses than the C64 has. One of its chips says more
/// than its screen, which is plain memory on the others.
fn commodore(program: &Program) -> Option<(Dialect, Reason)> {
    let used =
        [Builtin::Poke, Builtin::Peek, Builtin::Wait].map(|builtin| addresses(program, builtin));
    let used = BTreeSet::from_iter(used.concat());
    let weight =
        |dialect: Dialect, address: u16| match dialect.rules().display.machine?.address(address)?.0
        {
            Address::System => None,
            _ if address < 1024 => Some(1),
            Address::Screen => Some(2),
            _ => Some(3),
        };
    let score = |dialect: Dialect| {
        used.iter()
            .filter_map(|&address| weight(dialect, address))
            .sum::<usize>()
    };
    let best = [Dialect::Pet2001, Dialect::Vic20, Dialect::C64]
        .into_iter()
        .max_by_key(|&dialect| score(dialect))?;
    let own = used
        .iter()
        .find(|&&address| weight(best, address) > weight(Dialect::C64, address))?;
    let is_it = |lexeme: &&Lexeme| program.text(lexeme.span) == own.to_string();
    let span = program.tree.tokens.iter().find(is_it)?.span;
    Some((
        best,
        Reason {
            span,
            what: format!("address {own}"),
        },
    ))
}

/// Only Level I had abbreviations, PRINT AT, and 1 for true.
fn level_one_form(program: &Program) -> Option<Span> {
    let text = |lexeme: &Lexeme| program.text(lexeme.span);
    let tokens = &program.tree.tokens;
    let is_form = |&(at, lexeme): &(usize, &Lexeme)| match lexeme.token {
        Token::Number | Token::Text | Token::Remark | Token::Comment | Token::Data => false,
        Token::Unknown | Token::Skipped => false,
        Token::At | Token::PrintAt => text(lexeme) != "@",
        Token::Function(Builtin::Point) => matches!(brackets(&tokens[at + 1..]),
            Some((_, [equals, one, ..])) if equals.token == Token::Equals && text(one) == "1"),
        _ => text(lexeme).ends_with('.'),
    };
    tokens
        .iter()
        .enumerate()
        .find(is_form)
        .map(|(_, lexeme)| lexeme.span)
}

/// A character of the PC's code page, or a word that CP/M's BASIC lacked.
fn pc_form(program: &Program) -> Option<Span> {
    const WORDS: [&str; 9] = [
        "CLS", "LOCATE", "COLOR", "SCREEN", "KEY", "DEF SEG", "SOUND", "PLAY", "BEEP",
    ];
    let is_from_pc = program.listing.source.is_from_pc;
    let is_form = |lexeme: &&Lexeme| {
        let text = program.text(lexeme.span);
        match lexeme.token {
            Token::Command(_) => WORDS
                .iter()
                .any(|word| strip_spelling(text, word, false).is_some()),
            _ => is_from_pc && !text.is_ascii(),
        }
    };
    program
        .tree
        .tokens
        .iter()
        .find(is_form)
        .map(|lexeme| lexeme.span)
}

/// OS/8's `DIM A$(9,72)`, of an array that is used with one subscript.
fn dim_with_length(program: &Program) -> Option<Span> {
    let (mut tables, mut lists) = (Vec::new(), HashSet::new());
    let mut used_as_tables = HashSet::new();
    for clause in lines(program).flat_map(|line| line.split(|lexeme| lexeme.token.ends_clause())) {
        for (at, lexeme) in clause.iter().enumerate() {
            if let Token::Name(name) = lexeme.token
                && program.tree.names.spelling(name).ends_with('$')
                && let Some((subscripts, rest)) = brackets(&clause[at + 1..])
            {
                match (clause[0].token == Token::Dim, has_comma(subscripts)) {
                    (true, true) => tables.push((
                        name,
                        lexeme.span.to(clause[clause.len() - rest.len() - 1].span),
                    )),
                    (false, true) => _ = used_as_tables.insert(name),
                    (_, false) => _ = lists.insert(name),
                }
            }
        }
    }
    if tables.iter().any(|(name, _)| used_as_tables.contains(name)) {
        return None;
    }
    tables
        .iter()
        .find(|(name, _)| lists.contains(name))
        .map(|&(_, span)| span)
}
