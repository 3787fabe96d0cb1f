//! Chooses among the variants of a dialect, such as the TRS-80's two BASICs.

use std::collections::{BTreeSet, HashSet};

use super::evidence::Reason;
use super::random::{self, Call};
use super::reading::{clauses, has_comma};
use crate::diagnostic::excerpt;
use crate::dialects::Dialect;
use crate::dialects::builtin::Builtin;
use crate::dialects::machines::Address;
use crate::resolve::Program;
use crate::resolve::needs::addresses;
use crate::resolve::program::{Kind, Statement};
use crate::source::Span;
use crate::syntax::keywords::begins_with_any;
use crate::syntax::token::{Lexeme, Token, brackets, extent};

/// The variant whose own forms the listing has. `--dialect` leaves this open if it names a family.
pub fn by_form(program: &Program) -> Option<(Dialect, Reason)> {
    let (variant, span) = match program.rules.dialect {
        Dialect::Trs80 => (Dialect::Trs80Level1, level_one_form(program)?),
        Dialect::Basic80 => (Dialect::GwBasic, pc_form(program)?),
        Dialect::Dec => (Dialect::DecOs8, dim_with_length(program)?),
        Dialect::Pet => return commodore(program),
        _ => return None,
    };
    Some((variant, (span, excerpt(program.text(span)))))
}

/// The variant that suits a listing's habits, where nobody has named a dialect.
pub fn by_habit(program: &Program, calls: &[Call]) -> Option<(Dialect, Option<Reason>)> {
    let dialect = program.rules.dialect;
    if let (Some(variant), Some(call)) = (dialect.with_new_rnd(), random::never_draws(calls)) {
        let what =
            excerpt(program.text(call.span)) + " and no other RND, so each gives a new number";
        return Some((variant, Some((call.span, what))));
    }
    // MBASIC kept a reply's case, but a listing in capitals expects capitals.
    let folds = dialect == Dialect::Basic80 && asks_for_text(program) && program.expects_capitals();
    folds.then_some((Dialect::Basic80Caps, None))
}

fn asks_for_text(program: &Program) -> bool {
    let asks = |statement: &Statement| {
        matches!(&statement.kind, Kind::Input(input)
            if input.channel.is_none() && input.assignments.iter().any(|it| it.value.is_text()))
    };
    program.uses(Builtin::Inkey)
        || program.uses(Builtin::InputText)
        || program.statements.iter().any(asks)
}

/// The Commodore that has more of the listing's addresses than the C64 has. One of its chips says more
/// than its screen, which is plain memory on the others.
fn commodore(program: &Program) -> Option<(Dialect, Reason)> {
    let used =
        [Builtin::Poke, Builtin::Peek, Builtin::Wait].map(|builtin| addresses(program, builtin));
    let used = BTreeSet::from_iter(used.concat());
    let weight = |dialect: Dialect, address: u16| {
        let machine = dialect.rules().display.machine;
        match machine.and_then(|it| it.address(address)) {
            None | Some((Address::System, _)) => 0,
            _ if address < 1024 => 1,
            Some((Address::Screen, _)) => 2,
            _ => 3,
        }
    };
    let score = |&dialect: &Dialect| used.iter().map(|&it| weight(dialect, it)).sum::<usize>();
    let machines = [Dialect::Pet2001, Dialect::Vic20, Dialect::C64];
    let best = machines.into_iter().max_by_key(score)?;
    let is_own = |&&it: &&u16| weight(best, it) > weight(Dialect::C64, it);
    let own = used.iter().find(is_own)?.to_string();
    let mut spans = program.tree.tokens.iter().map(|lexeme| lexeme.span);
    let span = spans.find(|&span| program.text(span) == own)?;
    Some((best, (span, format!("address {own}"))))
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
    Some(tokens.iter().enumerate().find(is_form)?.1.span)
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
            Token::Command(_) => begins_with_any(text, &WORDS),
            _ => is_from_pc && !text.is_ascii(),
        }
    };
    Some(program.tree.tokens.iter().find(is_form)?.span)
}

/// OS/8's `DIM A$(9,72)`, of an array that is used with one subscript.
fn dim_with_length(program: &Program) -> Option<Span> {
    let (mut tables, mut lists) = (Vec::new(), HashSet::new());
    let mut used_as_tables = HashSet::new();
    for clause in clauses(program) {
        for (at, lexeme) in clause.iter().enumerate() {
            if let Token::Name(name) = lexeme.token
                && program.tree.names.spelling(name).ends_with('$')
                && let Some((subscripts, rest)) = brackets(&clause[at + 1..])
            {
                let span = extent(&clause[at..clause.len() - rest.len()]);
                match (clause[0].token == Token::Dim, has_comma(subscripts)) {
                    (true, true) => tables.push((name, span)),
                    (false, true) => _ = used_as_tables.insert(name),
                    (_, false) => _ = lists.insert(name),
                }
            }
        }
    }
    if tables.iter().any(|(name, _)| used_as_tables.contains(name)) {
        return None;
    }
    Some(tables.iter().find(|(name, _)| lists.contains(name))?.1)
}
