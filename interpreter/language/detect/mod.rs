//! Chooses the dialect of a listing that was given no `--dialect`.
//!
//! A listing is `ms` unless the clues in `evidence.rs` add up for another dialect. Of several
//! such, one that reads every line wins, and then the one with most evidence.

mod adjust;
mod clues;
mod doubts;
mod evidence;
mod faults;
mod foreign;
mod habits;
pub mod hints;
mod random;
pub mod reading;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::dialects::builtin::Builtin;
use crate::dialects::errors::FOR_WITHOUT_NEXT;
use crate::dialects::spelling::{B80, bit};
use crate::dialects::table::VERSION_4;
use crate::dialects::{Dialect, Rules};
use crate::resolve::Program;
use crate::resolve::program::{Kind, Statement};
use crate::source::{Source, Span};
use crate::syntax::keywords::strip_spelling;
use crate::syntax::literal::is_blank;
use crate::syntax::token::Token;
use evidence::{Clue, STRONG};
use random::{Argument, Call};
use reading::{skips_text, unread_lines};

/// Parses a listing in the dialect that was asked for, or that it declares or suggests.
/// A choice that the user should know of becomes a note among the listing's problems.
pub fn parse(source: Source, asked: Option<Dialect>) -> Program {
    let source = Rc::new(source);
    let known = asked.or_else(|| declares_extended(&source).then_some(Dialect::Extended));
    let mut program = Program::new(source, known.unwrap_or(Dialect::Ms).rules());
    if known == Some(Dialect::Extended) {
        return program;
    }
    let calls = random::calls(&program);
    if known.is_none() {
        program = best_reading(program, &calls);
        // MBASIC kept a reply's case, but a listing in capitals expects capitals.
        program.rules.replies.folds_case = true;
        doubts::warn_of_shared_names(&mut program);
        doubts::warn_of_backslash(&mut program);
    }
    program = adjust::for_model(program);
    doubts::warn_of_dos_commands(&mut program);
    if known.is_none() || known == Some(Dialect::Hp) {
        adjust::random_numbers(&mut program, &calls);
    }
    program
}

fn declares_extended(source: &Source) -> bool {
    let is_remark = |text: &str| {
        text.starts_with(['\'', '‘', '’'])
            || text.starts_with("#!")
            || strip_spelling(text, "REM", false).is_some()
    };
    let mut bodies = source.rows.iter().map(|&row| {
        source
            .slice(row)
            .trim_start_matches(|c: char| is_blank(c) || c.is_ascii_digit())
    });
    let first = bodies.find(|body| !body.is_empty() && !is_remark(body));
    first.is_some_and(|body| strip_spelling(body, "OPTION EXTENDED", false).is_some())
}

/// Whether a dialect reads every line, and then its evidence less the lines that it cannot read.
type Rank = (bool, usize);

fn best_reading(ms: Program, calls: &[Call]) -> Program {
    if !ms.refusals().is_empty() {
        return ms;
    }
    let unread = unread_lines(&ms);
    let mut clues = habits::clues(&ms, calls);
    if clues.is_empty() && unread.is_empty() {
        return ms;
    }
    let order = preferences(&ms, calls);
    if !unread.is_empty() {
        clues.extend(clues::clues(&ms, &unread, &order));
    }
    let mut best: Option<(Rank, Program)> = None;
    for dialect in order {
        let Some(weight) = support(&clues, dialect) else {
            continue;
        };
        let is_better = |rank: Rank| best.as_ref().is_none_or(|&(other, ..)| rank > other);
        if !is_better((true, weight)) {
            continue;
        }
        let (other, own_unread) = reading(&ms, unread.len(), dialect);
        // On the TRS-80, `6*RND(1)` is always 6, and a bare RND is an error.
        let is_unlikely = other.rules.running.rnd_rolls_dice
            && random::rolls_dice(calls).is_none()
            && calls
                .iter()
                .any(|call| call.is_fraction() || call.argument == Argument::None);
        let doubts = own_unread.len() + if is_unlikely { STRONG } else { 0 };
        let rank = (own_unread.is_empty(), weight.saturating_sub(doubts));
        // A dialect may spoil a line that `ms` reads only if it mends far more.
        let spoilt = own_unread
            .difference(&unread)
            .filter(|&&start| !skips_text(&ms, start))
            .count();
        let is_no_worse = spoilt == 0 || 2 * spoilt < unread.difference(&own_unread).count();
        if is_no_worse && is_better(rank) {
            best = Some((rank, other));
        }
    }
    let Some(((reads_all, _), mut best)) = best else {
        return ms;
    };
    // A new program that lacks its OPTION EXTENDED gets a hint, not another machine's rules.
    if !reads_all
        && Program::new(Rc::clone(&ms.listing.source), Dialect::Extended.rules())
            .refusals()
            .is_empty()
    {
        return ms;
    }
    let own = clues
        .iter()
        .filter(|clue| clue.dialects & bit(best.rules.dialect) != 0);
    if let Some(clue) = own.min_by_key(|clue| (clue.dialects.count_ones(), Reverse(clue.weight))) {
        announce(&mut best, clue.span, &clue.what);
    }
    best
}

/// The listing as a dialect reads it, and the lines that it cannot read.
fn reading(ms: &Program, unread_by_ms: usize, dialect: Dialect) -> (Program, BTreeSet<u32>) {
    let read = |rules: Rules| {
        let program = Program::new(Rc::clone(&ms.listing.source), rules);
        let unread = unread_lines(&program);
        (program, unread)
    };
    let (program, unread) = read(dialect.rules());
    if dialect != Dialect::Basic80 || ms.listing.source.is_tokenised {
        return (program, unread);
    }
    if !unread.is_empty() && unread_by_ms > 0 {
        let (crunched, fewer) = read(VERSION_4);
        if fewer.len() < unread.len().min(unread_by_ms) {
            return (crunched, fewer);
        }
    }
    // Only version 5 paired each FOR with one NEXT, so the listing was written for another.
    let is_unpaired = |statement: &Statement| match &statement.kind {
        Kind::Fault(fault) => {
            fault.code == "next-without-for" || fault.number == Some(FOR_WITHOUT_NEXT)
        }
        _ => false,
    };
    if program.statements.iter().any(is_unpaired) {
        return read(Rules {
            resolving: crate::dialects::rules::Resolving {
                for_needs_next: false,
                for_has_one_next: false,
                ..program.rules.resolving
            },
            ..program.rules
        });
    }
    (program, unread)
}

/// Where the evidence is equal, the earlier wins.
fn preferences(ms: &Program, calls: &[Call]) -> [Dialect; 6] {
    use Dialect::*;
    let has = |token: Token| ms.tree.tokens.iter().any(|lexeme| lexeme.token == token);
    // HP has no RANDOMIZE, and writes RND(0).
    let is_like_hp = random::only_zero(calls) && !has(Token::Command(Builtin::Randomize));
    let [first, second] = if is_like_hp { [Hp, Dec] } else { [Dec, Hp] };
    if has(Token::Let) || calls.iter().any(Call::is_fraction) {
        [Basic80, Apple, Pet, first, second, Trs80]
    } else {
        [Basic80, Trs80, Apple, Pet, first, second]
    }
}

/// The weight of the clues for a dialect, if it is enough. BASIC-80 wins the forms that it shares
/// with others, so they need enough without those.
fn support(clues: &[Clue], dialect: Dialect) -> Option<usize> {
    let own = || {
        clues
            .iter()
            .filter(|clue| clue.dialects & bit(dialect) != 0)
    };
    let counts = |clue: &&Clue| dialect == Dialect::Basic80 || clue.dialects & B80 == 0;
    let enough = own().filter(counts).map(|clue| clue.weight).sum::<usize>() >= STRONG;
    enough.then(|| own().map(|clue| clue.weight).sum())
}

fn announce(program: &mut Program, span: Span, what: &str) {
    let line = program.listing.line_at(span).and_then(|line| line.number);
    let (name, line) = (program.rules.name, line.unwrap_or_default());
    let is_crunched =
        program.rules.dialect == Dialect::Basic80 && !program.rules.syntax.whole_words;
    let version = if is_crunched { ", version 4" } else { "" };
    let message =
        format!("running as {name}{version}: line {line} uses {what} (--dialect overrides this)");
    program
        .listing
        .problems
        .push(Diagnostic::note("dialect", span, message));
}
