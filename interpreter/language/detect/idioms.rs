//! Finds the clues in what `ms` can read, and so could misread in silence.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::evidence::*;
use super::random::{self, Argument, Call};
use super::reading::{brackets, has_comma, lines, own_names, parts_statements, places_set};
use crate::dialects::builtin::Builtin;
use crate::dialects::spelling::{B80, DEC};
use crate::resolve::Program;
use crate::resolve::dead_code::DeadCode;
use crate::source::Span;
use crate::source::petscii;
use crate::syntax::ast::{ExprKind, Kind, Relation, Statement};
use crate::syntax::keywords::strip_spelling;
use crate::syntax::literal::is_space;
use crate::syntax::token::{Lexeme, Token};

/// More of one thing says no more than this many do.
const MOST_OF_A_KIND: usize = 3;

pub fn clues(ms: &Program, calls: &[Call], dead: &DeadCode) -> Vec<Clue> {
    let mut clues = written_clues(ms, dead);
    if let Some(first) = ms.listing.lines.first()
        && petscii::is_from_petcat(&ms.listing.source.text)
    {
        clues.push(Clue::new(first.span, PETCAT));
    }
    if let Some(first) = ms.listing.lines.first()
        && ms.listing.source.is_from_pc
    {
        clues.push(Clue::new(first.span, CODE_PAGE));
    }
    clues.extend(first_slice(ms).map(|span| Clue::new(span, SLICE)));
    clues.extend(random::rolls_dice(calls).map(|call| Clue::new(call.span, DIE)));
    clues.extend(trs80_idiom(ms, calls));
    let could_be_basic80 = clues
        .iter()
        .filter(|clue| clue.dialects & B80 != 0)
        .map(|clue| clue.weight)
        .sum::<usize>()
        >= STRONG;
    let could_be_dec = clues
        .iter()
        .all(|clue| clue.dialects & DEC != 0 || clue.weight < STRONG);
    let has_colon = || {
        ms.tree
            .tokens
            .iter()
            .any(|lexeme| lexeme.token == Token::Colon)
    };
    if let Some(clue) = clues
        .iter_mut()
        .find(|clue| clue.what == BACKSLASH_BETWEEN.0)
        && !has_colon()
    {
        clue.weight = STRONG;
    }
    clues.extend(older_habits(ms, calls, could_be_basic80, could_be_dec));
    clues
}

/// CLS is the PC's too, but there RND(0) repeats, strings need no CLEAR, and LOCATE goes with it.
fn trs80_idiom(ms: &Program, calls: &[Call]) -> Option<Clue> {
    if !ms.uses(Builtin::Cls) || ms.uses(Builtin::Cursor) || ms.uses(Builtin::Color) {
        return None;
    }
    let reserves =
        |pair: &&[Lexeme]| (pair[0].token, pair[1].token) == (Token::Clear, Token::Number);
    let clear = ms
        .tree
        .tokens
        .windows(2)
        .find(reserves)
        .map(|pair| Clue::new(pair[0].span, CLS_WITH_CLEAR));
    clear.or(random::only_zero(calls).then(|| Clue::new(calls[0].span, CLS_WITH_RND_ZERO)))
}

/// The first two letters or signs, in upper case.
fn opening(text: &str) -> u64 {
    let mut letters = text.chars().filter(|&c| !is_space(c));
    let mut next = || {
        letters
            .next()
            .map_or(0, |c| u64::from(c.to_ascii_uppercase()))
    };
    next() << 32 | next()
}

fn written_clues(ms: &Program, dead: &DeadCode) -> Vec<Clue> {
    let mut by_opening: foldhash::HashMap<u64, Vec<&Sign>> = Default::default();
    for sign in PHRASES {
        by_opening.entry(opening(sign.0)).or_default().push(sign);
    }
    let (text, own) = (&ms.listing.source.text, OnceCell::new());
    let mut clues = Vec::new();
    let mut counts = HashMap::new();
    for line in lines(ms) {
        for (at, lexeme) in line.iter().enumerate() {
            let rest = &text[lexeme.span.to(line[line.len() - 1].span).range()];
            let is_written = |sign: &&&Sign| {
                let covers_token =
                    sign.0.len() >= lexeme.span.range().len() || rest.starts_with('&');
                covers_token && strip_spelling(rest, sign.0, true).is_some()
            };
            let is_own = || matches!(lexeme.token, Token::Name(name) if own.get_or_init(|| own_names(ms)).contains(&name));
            let phrases = by_opening
                .get(&opening(rest))
                .map_or(&[][..], Vec::as_slice);
            let sign = match phrases.iter().rfind(is_written) {
                Some(&&sign) if !is_own() => Some(sign),
                _ => form(line, at, ms),
            };
            let Some(sign) = sign.filter(|_| !dead.contains(lexeme.span)) else {
                continue;
            };
            let count = counts.entry(sign.0).or_insert(0);
            *count += 1;
            if *count <= MOST_OF_A_KIND {
                clues.push(Clue::new(lexeme.span, sign));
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
        Token::Function(Builtin::Chr) if starts_dos_command(line, at, ms) => Some(DOS_COMMAND),
        Token::Name(_) | Token::Number => match text.as_bytes().last()? {
            b'%' => Some(INTEGER_SUFFIX),
            b'!' | b'#' => Some(FLOAT_SUFFIX),
            _ => None,
        },
        Token::Backslash if parts_statements(line, at) => Some(BACKSLASH_BETWEEN),
        Token::Backslash => Some(INTEGER_DIVISION),
        Token::Comment => {
            let is_value_due = matches!(
                line[..at].last().map(|l| l.token),
                Some(Token::Print | Token::Semicolon | Token::Equals)
            );
            let is_closed =
                text.trim_end_matches([';', ',', ' ']).ends_with('\'') && text.len() > 2;
            (is_value_due && is_closed).then_some(QUOTED_BY_APOSTROPHE)
        }
        Token::Text if text.contains('{') && petscii::has_escape(text) => Some(CURSOR_CODE),
        Token::Text if sets_clock(&line[..=at], ms) => Some(CLOCK_SETTING),
        Token::Text if is_trsdos_name(text) => Some(TRSDOS_NAME),
        _ => None,
    }
}

/// The well-known addresses of the chips and the colours of the C64, the VIC-20 and the PET.
fn is_commodore_chip(number: &str) -> bool {
    matches!(
        number.parse(),
        Ok(
            53_248
            | 53_265..=53_281
            | 54_272..=54_296
            | 55_296
            | 56_320
            | 36_865..=36_879
            | 38_400
            | 7680
            | 59_464..=59_468,
        )
    )
}

/// `PRINT CHR$(4)"OPEN A"`, or `D$=CHR$(4)` with or without a `CHR$(13)+` before it.
fn starts_dos_command(line: &[Lexeme], at: usize, ms: &Program) -> bool {
    let start = line[..at]
        .iter()
        .rposition(|lexeme| lexeme.token.ends_clause())
        .map_or(0, |end| end + 1);
    let statement = ms.text(line[start].span.to(line[line.len() - 1].span));
    let forms = [
        "D$=CHR$(4)",
        "D$=CHR$(13)+CHR$(4)",
        "PRINT CHR$(4)\"",
        "PRINT CHR$(4);\"",
    ];
    forms
        .iter()
        .any(|form| strip_spelling(statement, form, true).is_some())
}

/// Whether these tokens end in `TI$="000000"`.
fn sets_clock(tokens: &[Lexeme], ms: &Program) -> bool {
    let [.., name, _, time] = tokens else {
        return false;
    };
    let digits = ms.text(time.span).trim_matches('"');
    digits.len() == 6
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && ms.text(name.span).eq_ignore_ascii_case("TI$")
}

/// `"SCORES/DAT"`
fn is_trsdos_name(quoted: &str) -> bool {
    let endings = ["/BAS\"", "/DAT\"", "/TXT\""];
    endings.iter().any(|ending| quoted.ends_with(ending))
}

/// Small letters and these words came after the DEC listings that `ms` can read.
fn is_of_microcomputer(ms: &Program) -> bool {
    use Builtin::*;
    let is_later = |lexeme: &Lexeme| {
        matches!(
            lexeme.token,
            Token::Command(Poke | Cls) | Token::Function(Peek | Left | Mid | Right)
        )
    };
    ms.tree.tokens.iter().any(is_later) || !ms.folds_replies()
}

/// Microsoft's listings write RND(1), and put several statements on a line.
fn older_habits(
    ms: &Program,
    calls: &[Call],
    could_be_basic80: bool,
    could_be_dec: bool,
) -> Vec<Clue> {
    let first = |test: fn(&Kind) -> bool| {
        let found = ms
            .tree
            .statements
            .iter()
            .find(|statement: &&Statement| test(&statement.kind));
        found.map(|statement| statement.span)
    };
    let randomize =
        first(|kind| matches!(kind, Kind::Command(Builtin::Randomize, seed) if seed.is_empty()));
    if calls.is_empty() && randomize.is_none() {
        return Vec::new();
    }
    let uses_colons = ms
        .tree
        .tokens
        .iter()
        .any(|lexeme| lexeme.token == Token::Colon);
    let only_zero = random::only_zero(calls);
    let bare = calls.iter().find(|call| call.argument == Argument::None);
    let chain = first(is_chained);
    let mut clues = Vec::new();
    if randomize.is_some() && could_be_dec {
        let writes_rnd_one = calls
            .iter()
            .any(|call| matches!(call.argument, Argument::Constant(x) if x != 0.0));
        let dummy = calls
            .iter()
            .find(|call| call.argument != Argument::None && (call.is_zero() || !could_be_basic80));
        // BASIC-80 has a bare RND too. Without a FOR, `ms` and `dec` would run it alike.
        let has_loop = first(|kind| matches!(kind, Kind::For(_))).is_some();
        let bare = if has_loop && !could_be_basic80 && !is_of_microcomputer(ms) {
            bare
        } else {
            None
        };
        if let Some(call) = dummy.or(bare)
            && !writes_rnd_one
        {
            clues.push(Clue::new(call.span, DUMMY_RND));
        }
        clues.extend(chain.map(|span| Clue::new(span, CHAIN_WITH_RANDOMIZE)));
    } else if only_zero && let Some(span) = chain {
        clues.push(Clue::new(span, CHAIN_WITH_RND_ZERO));
    }
    let style = randomize.or(bare.map(|call| call.span));
    if only_zero {
        clues.push(Clue::new(
            calls[0].span,
            if uses_colons { RND_ZERO } else { OLDER_STYLE },
        ));
    } else if !uses_colons && let Some(span) = style {
        clues.push(Clue::new(span, OLDER_STYLE));
    }
    clues
}

/// `A=B=0`, but not `A=(B=0)`.
fn is_chained(kind: &Kind) -> bool {
    matches!(kind, Kind::Let(_, value)
        if matches!(&value.kind, ExprKind::Compare(Relation::Equal, left, _)
            if left.span.start == value.span.start && matches!(left.kind, ExprKind::Name(..))))
}

/// `A$(1,3)`, where DIM gave `A$` one bound and the program also sets it whole.
fn first_slice(ms: &Program) -> Option<Span> {
    let mut sized = HashSet::new();
    for statement in &ms.tree.statements {
        let Kind::Dim { places, .. } = &statement.kind else {
            continue;
        };
        for place in places {
            let is_list = place
                .subscripts
                .as_ref()
                .is_some_and(|bounds| bounds.len() == 1);
            if is_list && ms.tree.names.spelling(place.name).ends_with('$') {
                sized.insert(place.name);
            }
        }
    }
    if sized.is_empty() {
        return None;
    }
    let places = ms
        .tree
        .statements
        .iter()
        .flat_map(|statement| places_set(&statement.kind));
    let whole = places.filter(|place| place.subscripts.is_none() && sized.contains(&place.name));
    let strings: HashSet<_> = whole.map(|place| place.name).collect();
    lines(ms).find_map(|line| {
        let is_slice = |&at: &usize| {
            matches!(line[at].token, Token::Name(name) if strings.contains(&name))
                && brackets(&line[at + 1..]).is_some_and(|(inside, _)| has_comma(inside))
        };
        (0..line.len()).find(is_slice).map(|at| line[at].span)
    })
}
