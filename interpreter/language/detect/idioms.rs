//! Finds the clues in what `ms` can read, and so could misread in silence.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::evidence::*;
use super::random::{self, Argument, Call};
use super::reading::{clause_before, has_comma, lines, own_names, parts_statements};
use crate::dialects::builtin::Builtin;
use crate::dialects::spelling::{B80, DEC};
use crate::resolve::Program;
use crate::resolve::dead_code::DeadCode;
use crate::source::{Span, petscii};
use crate::syntax::ast::{ExprKind, Kind, Place, Relation};
use crate::syntax::keywords::strip_spelling;
use crate::syntax::token::{Lexeme, Token, brackets, extent};

/// More of one thing says no more than this many do.
const MOST_OF_A_KIND: usize = 3;

/// How a statement begins that gives a command to the Apple's DOS, or prepares to.
const DOS_FORMS: [&str; 4] = [
    "D$=CHR$(4)",
    "D$=CHR$(13)+CHR$(4)",
    "PRINT CHR$(4)\"",
    "PRINT CHR$(4);\"",
];

pub fn clues(ms: &Program, calls: &[Call], dead: &DeadCode) -> Vec<Clue> {
    let (mut clues, source) = (written_clues(ms, dead), &ms.listing.source);
    let mut add = |span: Option<Span>, sign| clues.extend(span.map(|it| Clue::new(it, sign)));
    let start = ms.listing.lines.first().map(|line| line.span);
    add(
        start.filter(|_| petscii::is_from_petcat(&source.text)),
        PETCAT,
    );
    add(start.filter(|_| source.is_from_pc), CODE_PAGE);
    add(first_slice(ms), SLICE);
    add(random::rolls_dice(calls).map(|call| call.span), DIE);
    // CLS is the PC's too, but there RND(0) repeats, strings need no CLEAR, and LOCATE goes with it.
    if ms.uses(Builtin::Cls) && !ms.uses(Builtin::Cursor) && !ms.uses(Builtin::Color) {
        let reserves = |it: &&[Lexeme]| (it[0].token, it[1].token) == (Token::Clear, Token::Number);
        match ms.tree.tokens.windows(2).find(reserves) {
            Some(pair) => add(Some(pair[0].span), CLS_WITH_CLEAR),
            None => add(random::only_zero(calls), CLS_WITH_RND_ZERO),
        }
    }
    add_older_habits(ms, calls, &mut clues);
    if let Some(clue) = clues.iter_mut().find(|it| it.what == BACKSLASH_BETWEEN.0)
        && !ms.tree.has(Token::Colon)
    {
        clue.weight = STRONG;
    }
    clues
}

fn written_clues(ms: &Program, dead: &DeadCode) -> Vec<Clue> {
    let mut by_initial = vec![Vec::new(); 256];
    for sign in PHRASES {
        by_initial[usize::from(sign.0.as_bytes()[0])].push(*sign);
    }
    let own = LazyCell::new(|| own_names(ms));
    let (mut clues, mut counts) = (Vec::new(), HashMap::new());
    for line in lines(ms) {
        for (at, &Lexeme { token, span }) in line.iter().enumerate() {
            let rest = ms.text(extent(&line[at..]));
            // This spares most tokens a whole comparison with any phrase.
            let second = rest.as_bytes().get(1).map_or(b' ', u8::to_ascii_uppercase);
            let is_written = |&&(phrase, ..): &&Sign| {
                (second == phrase.as_bytes()[1] || !second.is_ascii_graphic())
                    && (phrase.len() >= span.range().len() || rest.starts_with('&'))
                    && strip_spelling(rest, phrase, true).is_some()
                    && !matches!(token, Token::Name(name) if own.contains(&name))
            };
            let phrases = &by_initial[usize::from(rest.as_bytes()[0].to_ascii_uppercase())];
            let sign = phrases.iter().rfind(is_written).copied();
            if let Some(sign) = sign.or_else(|| form(line, at, ms))
                && !dead.contains(span)
            {
                let count = counts.entry(sign.0).or_insert(0);
                *count += 1;
                clues.extend((*count <= MOST_OF_A_KIND).then(|| Clue::new(span, sign)));
            }
        }
    }
    clues
}

/// What the token at this place in a line shows, apart from its spelling.
fn form(line: &[Lexeme], at: usize, ms: &Program) -> Option<Sign> {
    let text = ms.text(line[at].span);
    match line[at].token {
        Token::Number if ms.uses(Builtin::Poke) && is_commodore_chip(text) => Some(COMMODORE_CHIP),
        Token::Function(Builtin::Chr) => {
            let statement = ms.text(extent(&line[at - clause_before(line, at).len()..]));
            let begins = |form: &&str| strip_spelling(statement, form, true).is_some();
            DOS_FORMS.iter().any(begins).then_some(DOS_COMMAND)
        }
        Token::Name(_) | Token::Number if text.ends_with('%') => Some(INTEGER_SUFFIX),
        Token::Name(_) | Token::Number if text.ends_with(['!', '#']) => Some(FLOAT_SUFFIX),
        Token::Backslash if parts_statements(line, at) => Some(BACKSLASH_BETWEEN),
        Token::Backslash => Some(INTEGER_DIVISION),
        Token::Comment
            if text.len() > 2 && text.trim_end_matches([';', ',', ' ']).ends_with('\'') =>
        {
            let expects_value = matches!(
                line[..at].last()?.token,
                Token::Print | Token::Semicolon | Token::Equals
            );
            expects_value.then_some(QUOTED_BY_APOSTROPHE)
        }
        Token::Text if text.contains('{') && petscii::has_escape(text) => Some(CURSOR_CODE),
        _ => None,
    }
}

/// The well-known addresses of the chips and the colours of the C64, the VIC-20 and the PET.
fn is_commodore_chip(number: &str) -> bool {
    let address = number.parse().unwrap_or(0);
    matches!(address, 53_248 | 53_265..=53_281 | 54_272..=54_296 | 55_296 | 56_320)
        || matches!(address, 36_865..=36_879 | 38_400 | 7680 | 59_464..=59_468)
}

/// Microsoft's listings write RND(1), and put several statements on a line. DEC's write RANDOMIZE
/// and RND(0) or RND, and HP's have only RND(0).
fn add_older_habits(ms: &Program, calls: &[Call], clues: &mut Vec<Clue>) {
    use Builtin::{Cls, Left, Mid, Peek, Poke, Randomize, Right};
    if calls.is_empty() && !ms.uses(Randomize) {
        return;
    }
    let first =
        |test: fn(&Kind) -> bool| Some(ms.tree.statements.iter().find(|it| test(&it.kind))?.span);
    let randomize = first(|it| matches!(it, Kind::Command(Randomize, seed) if seed.is_empty()));
    let bare = calls
        .iter()
        .find(|call| call.argument == Argument::None)
        .map(|call| call.span);
    let for_basic80 = clues.iter().filter(|clue| clue.dialects & B80 != 0);
    let could_be_basic80 = for_basic80.map(|clue| clue.weight).sum::<usize>() >= STRONG;
    let could_be_dec = clues
        .iter()
        .all(|it| it.dialects & DEC != 0 || it.weight < STRONG);
    let mut add = |span: Option<Span>, sign| clues.extend(span.map(|it| Clue::new(it, sign)));
    if randomize.is_some() && could_be_dec {
        // BASIC-80 has a bare RND too. Without a FOR, `ms` and `dec` would run it alike. And small
        // letters and these words came after the DEC listings that `ms` can read.
        let is_early = !could_be_basic80
            && ms.tree.has(Token::For)
            && ![Poke, Cls, Peek, Left, Mid, Right]
                .iter()
                .any(|&it| ms.uses(it))
            && ms.expects_capitals();
        let zero = calls.iter().find(|call| call.is_zero()).map(|it| it.span);
        if !calls
            .iter()
            .any(|it| matches!(it.argument, Argument::Constant(x) if x != 0.0))
        {
            add(zero.or(bare.filter(|_| is_early)), DUMMY_RND);
        }
        add(first(is_chained), CHAIN_WITH_RANDOMIZE);
    } else if random::only_zero(calls).is_some() {
        add(first(is_chained), CHAIN_WITH_RND_ZERO);
    }
    match ms.tree.has(Token::Colon) {
        true => add(random::only_zero(calls), RND_ZERO),
        false => add(random::only_zero(calls).or(randomize).or(bare), OLDER_STYLE),
    }
}

/// `A=B=0`, but not `A=(B=0)`.
fn is_chained(kind: &Kind) -> bool {
    matches!(kind, Kind::Let(_, value)
        if matches!(&value.kind, ExprKind::Compare(Relation::Equal, left, _)
            if left.span.start == value.span.start && matches!(left.kind, ExprKind::Name(..))))
}

/// `A$(1,3)`, where DIM gave `A$` one bound and the program also sets it whole.
fn first_slice(ms: &Program) -> Option<Span> {
    let strings = |is_dim: bool, bounds: Option<usize>| {
        let kinds = ms
            .tree
            .kinds()
            .filter(move |it| matches!(it, Kind::Dim { .. }) == is_dim);
        let fits = move |it: &&Place| {
            it.subscripts.as_ref().map(Vec::len) == bounds
                && ms.tree.names.spelling(it.name).ends_with('$')
        };
        kinds.flat_map(Kind::places).filter(fits).map(|it| it.name)
    };
    let sized =
        Some(HashSet::<_>::from_iter(strings(true, Some(1)))).filter(|it| !it.is_empty())?;
    let whole: HashSet<_> = strings(false, None)
        .filter(|it| sized.contains(it))
        .collect();
    lines(ms).find_map(|line| {
        let is_slice = |&at: &usize| {
            matches!(line[at].token, Token::Name(name) if whole.contains(&name))
                && brackets(&line[at + 1..]).is_some_and(|(inside, _)| has_comma(inside))
        };
        (0..line.len()).find(is_slice).map(|at| line[at].span)
    })
}
