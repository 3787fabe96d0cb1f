//! Chooses the dialect of a listing. Its rules are then fixed: whatever is chosen here, `--dialect`
//! could have named.
//!
//! A listing is `ms` unless the clues in `evidence.rs` add up for another dialect. Of several
//! such, one that reads every line wins, and then the one with most evidence. `10 GET A$` points to
//! the Apple and to Commodore alike, and a `POKE 53280,0` then settles it.

mod cascade;
mod clues;
mod declaration;
mod doubts;
mod evidence;
mod faults;
pub mod hints;
mod idioms;
mod other_machines;
mod random;
pub mod reading;
mod unnumbered;
mod variants;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use crate::diagnostic::{Cause, Diagnostic};
use crate::dialects::Dialect;
use crate::dialects::builtin::Builtin;
use crate::dialects::errors::FOR_WITHOUT_NEXT;
use crate::dialects::spelling::B80;
use crate::resolve::Program;
use crate::resolve::dead_code::DeadCode;
use crate::resolve::program::{Kind, Statement};
use crate::source::{Source, Span};
use crate::syntax::listing;
use crate::syntax::token::Token;
pub use declaration::with_declaration;
use evidence::{Clue, DIE, Reason, STRONG};
use random::{Argument, Call};
use reading::{skips_text, unread_lines};

/// Parses a listing in the dialect that was asked for, or that it declares or suggests.
/// A choice that the user should know of becomes a note among the listing's problems.
pub fn parse(source: Source, asked: Option<Dialect>) -> Program {
    let (source, mut problems) = (Rc::new(source), Vec::new());
    let declared = declaration::dialect_of(&source, &mut problems);
    // A flag that names a family leaves the variant to the listing.
    let variant = declared.filter(|declared| Some(declared.family()) == asked);
    let stated = variant.or(asked).or(declared);
    let mut program = read(&source, stated.unwrap_or(Dialect::Ms));
    let start = doubts::unnumbered_start(&program);
    if stated.is_none()
        && let Some(qbasic) = unnumbered::as_qbasic(&program, start)
    {
        program = qbasic;
    } else if let Some(start) = start {
        let message = format!(
            "this program numbers only some of its lines, and {} needs a number on each",
            program.rules.name
        );
        let skipped = &mut program.listing.problems;
        skipped.retain(|problem| problem.code != Cause::SkippedText);
        problems.push(listing::unnumbered(start, &message));
    } else if stated.is_none() {
        program = detected(program);
    } else if let Some((variant, _)) = variants::by_form(&program) {
        program = read(&source, variant);
    }
    program.listing.problems.extend(problems);
    program
}

fn read(source: &Rc<Source>, dialect: Dialect) -> Program {
    Program::new(Rc::clone(source), dialect.rules())
}

/// The listing in the dialect that its text suggests, given what `ms` makes of it.
fn detected(ms: Program) -> Program {
    let dead = DeadCode::new(&ms.tree, &ms.listing, &ms.rules);
    let calls = random::calls(&ms, &dead);
    let mut other_machine = None;
    let chosen = match (ms.listing.source.machine, ms.listing.lines.first()) {
        (Some(dialect), Some(first)) => {
            let reason = (first.span, "its machine's tokens".into());
            Some((reading(&ms, usize::MAX, dialect).0, reason))
        }
        _ => best_reading(&ms, &calls, &dead, &mut other_machine),
    };
    let (program, mut reason) = chosen.unzip();
    let mut program = program.unwrap_or(ms);
    let is_settled = reason.as_ref().is_some_and(|(_, what)| what != DIE.0);
    let by_form = variants::by_form(&program).map(|(variant, why)| (variant, Some(why)));
    if let Some((variant, why)) = by_form.or_else(|| variants::by_habit(&program, &calls)) {
        (program, reason) = (read(&program.listing.source, variant), why.or(reason));
    }
    let assumption = random::assumption(&program, &calls, is_settled);
    let note = note(&program, reason, assumption);
    program.listing.problems.extend(other_machine);
    program.listing.problems.extend(note);
    doubts::warn_of_shared_names(&mut program);
    doubts::warn_of_backslash(&mut program);
    program
}

/// The one line that says what was chosen, and what was assumed of RND.
fn note(program: &Program, reason: Option<Reason>, assumed: Option<Reason>) -> Option<Diagnostic> {
    let reason = reason.map(|(span, what)| {
        let line = program.listing.line_at(span).and_then(|line| line.number);
        let line = line.unwrap_or_default();
        (
            span,
            format!("line {line} uses {what} (--dialect overrides this)"),
        )
    });
    let (spans, parts): (Vec<Span>, Vec<String>) = reason.into_iter().chain(assumed).unzip();
    let message = format!("running as {}: {}", program.rules.name, parts.join("; "));
    Some(Diagnostic::note(Cause::Dialect, *spans.first()?, message))
}

/// Whether a dialect reads every line, and then its evidence less the lines that it cannot read.
type Rank = (bool, usize);

/// `other_machine` gets a warning if the listing is for a machine that retrobasic lacks.
fn best_reading(
    ms: &Program,
    calls: &[Call],
    dead: &DeadCode,
    other_machine: &mut Option<Diagnostic>,
) -> Option<(Program, Reason)> {
    if !ms.refusals().is_empty() {
        return None;
    }
    let unread = unread_lines(ms);
    let mut clues = idioms::clues(ms, calls, dead);
    if clues.is_empty() && unread.is_empty() {
        return None;
    }
    *other_machine = other_machines::warning(ms);
    let mut order = preferences(ms, calls).to_vec();
    if other_machine.is_some() {
        // These have some forms of such a machine's, with other meanings.
        order.retain(|dialect| !matches!(dialect, Dialect::Apple | Dialect::Hp | Dialect::Dec));
    }
    if !unread.is_empty() {
        clues.extend(clues::clues(ms, &unread, &order));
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
        let (other, own_unread) = reading(ms, unread.len(), dialect);
        let is_no_die = |call: &Call| call.is_fraction() || call.argument == Argument::None;
        // On the TRS-80, `6*RND(1)` is always 6, and a bare RND is an error.
        let is_unlikely = other.rules.running.rnd_rolls_dice
            && random::rolls_dice(calls).is_none()
            && calls.iter().any(is_no_die);
        let doubts = own_unread.len() + if is_unlikely { STRONG } else { 0 };
        let rank = (own_unread.is_empty(), weight.saturating_sub(doubts));
        // A dialect may spoil a line that `ms` reads only if it mends far more.
        let newly_unread = own_unread.difference(&unread);
        let spoilt = newly_unread.filter(|&&it| !skips_text(ms, it)).count();
        let is_no_worse = spoilt == 0 || 2 * spoilt < unread.difference(&own_unread).count();
        if is_no_worse && is_better(rank) {
            best = Some((rank, other));
        }
    }
    let ((reads_all, _), best) = best?;
    // A new program that lacks its OPTION EXTENDED gets a hint, not another machine's rules.
    let extended = || read(&ms.listing.source, Dialect::Extended);
    if !reads_all && extended().refusals().is_empty() {
        return None;
    }
    let own = clues.into_iter().filter(|it| it.is_for(best.rules.dialect));
    let clue = own.min_by_key(|clue| (clue.dialects.count_ones(), Reverse(clue.weight)))?;
    Some((best, (clue.span, clue.what)))
}

/// The listing as a dialect reads it, and the lines that it cannot read.
fn reading(ms: &Program, unread_by_ms: usize, dialect: Dialect) -> (Program, BTreeSet<u32>) {
    let with_unread = |dialect: Dialect| {
        let program = read(&ms.listing.source, dialect);
        let unread = unread_lines(&program);
        (program, unread)
    };
    let (program, unread) = with_unread(dialect);
    if dialect != Dialect::Basic80 {
        return (program, unread);
    }
    // Only version 5 needed spaces between words, and paired each FOR with one NEXT.
    let is_unpaired = |it: &Statement| {
        matches!(&it.kind, Kind::Fault(fault)
            if fault.code == Cause::NextWithoutFor || fault.number == Some(FOR_WITHOUT_NEXT))
    };
    let has_free_loops =
        program.statements.iter().any(is_unpaired) && variants::by_form(&program).is_none();
    if has_free_loops || (!unread.is_empty() && unread_by_ms > 0) {
        let (older, own_unread) = with_unread(Dialect::Basic80V4);
        let suits_loops = has_free_loops
            && own_unread.len() <= unread.len()
            && doubts::shared_names(&older).is_none();
        if suits_loops || own_unread.len() < unread.len().min(unread_by_ms) {
            return (older, own_unread);
        }
    }
    (program, unread)
}

/// Where the evidence is equal, the earlier wins.
fn preferences(ms: &Program, calls: &[Call]) -> [Dialect; 6] {
    use Dialect::*;

    // HP has no RANDOMIZE, and writes RND(0).
    let is_like_hp = random::only_zero(calls).is_some() && !ms.uses(Builtin::Randomize);
    let [first, second] = if is_like_hp { [Hp, Dec] } else { [Dec, Hp] };
    if ms.tree.has(Token::Let) || calls.iter().any(Call::is_fraction) {
        [Basic80, Apple, Pet, first, second, Trs80]
    } else {
        [Basic80, Trs80, Apple, Pet, first, second]
    }
}

/// The weight of the clues for a dialect, if it is enough. BASIC-80 wins the forms that it shares
/// with others, so they need enough without those.
fn support(clues: &[Clue], dialect: Dialect) -> Option<usize> {
    let own = || clues.iter().filter(|clue| clue.is_for(dialect));
    let counts = |clue: &&Clue| dialect == Dialect::Basic80 || clue.dialects & B80 == 0;
    let enough = own().filter(counts).map(|clue| clue.weight).sum::<usize>() >= STRONG;
    enough.then(|| own().map(|clue| clue.weight).sum())
}
