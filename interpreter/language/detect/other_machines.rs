//! Listings for machines that retrobasic lacks.

use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::resolve::Program;
use crate::source::Span;
use crate::syntax::token::{Lexeme, Token, extent};

/// How a statement of each machine's starts, without its spaces. `0` is any digit, `_` a value with
/// no comma, and `.` the end. After `*` it may be anywhere. A sign with `&` needs two statements.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 6] = [
    ("Atari BASIC", "GRAPHICS0 SETCOLOR_, DRAWTO_, POSITION_, TRAP0 OPEN#0,_,_,\" SOUND0,_,_,0 POKE752, POKE764,255"),
    ("BBC BASIC", "VDU_ GCOL_, DEFPROC ENDPROC. REPEAT. ENVELOPE0 MODE0. COLOUR0 *TAB(_,_) *=GET$."),
    ("Sinclair BASIC, as on the ZX81", "PRINTAT0,0 PRINTAT00,0 PRINTAT&*INKEY$ PRINTAT&*RND* UNPLOT_, PAUSE0 FAST. SLOW. SCROLL. RAND. BORDER0 INK0 PAPER0"),
    ("TI BASIC", "CALLCLEAR. CALLHCHAR( CALLVCHAR( CALLGCHAR( CALLCHAR( CALLSCREEN( CALLKEY( CALLSOUND( CALLCOLOR( DISPLAYAT( ACCEPTAT("),
    ("the Color Computer", "PMODE0 PCLS. PCLS0 PCLEAR0 *JOYSTK( SET(_,_,_) EXEC0 POKE65495, CLS(0) PRINT@&CLS0 PRINT@&SOUND_,"),
    ("Apple's Integer BASIC", "TAB0 CALL-936&IF_# VTAB&IF_# GR.&IF_# CALL-936&INPUT\"\", VTAB&INPUT\"\", CALL-936&*MOD0"),
];

/// A warning that names the machine, if the text shows one.
pub fn warning(ms: &Program) -> Option<Diagnostic> {
    let statements = statements(ms);
    let find = |pattern: &str| Some(statements.iter().find(|it| has_sign(&it.1, pattern))?.0);
    let find_all = |sign: &str| sign.split('&').try_fold(Span::default(), |_, it| find(it));
    let shown = |(machine, signs): (&'static str, &str)| {
        let found: Vec<Span> = signs.split(' ').filter_map(find_all).collect();
        Some((found.len(), machine, *found.first()?))
    };
    let (_, machine, span) = SIGNS.into_iter().filter_map(shown).max_by_key(|it| it.0)?;
    let message = format!(
        "`{}` shows that this listing is for {machine}, which retrobasic does not have, so it may run wrongly",
        excerpt(ms.text(span))
    );
    Some(Diagnostic::warning(Cause::Dialect, span, message))
}

/// The statements in capitals, with no spaces and nothing inside their strings.
fn statements(ms: &Program) -> Vec<(Span, String)> {
    /// A machine shows early if it shows at all, and a long listing must load quickly.
    const MOST: usize = 2000;
    let piece = |lexeme: &Lexeme| match lexeme.token {
        Token::Text => "\"\"",
        Token::Remark | Token::Comment | Token::Data => "",
        _ => ms.text(lexeme.span),
    };
    let coded = super::reading::clauses(ms).take(MOST).map(|clause| {
        let code = String::from_iter(clause.iter().map(piece));
        (extent(clause), code.replace(' ', "").to_ascii_uppercase())
    });
    coded.collect()
}

fn has_sign(code: &str, pattern: &str) -> bool {
    match pattern.strip_prefix('*') {
        Some(pattern) => code
            .match_indices(&pattern[..1])
            .any(|(at, _)| starts_with(&code[at..], pattern)),
        // `MODE1=2` sets a variable.
        None => starts_with(code, pattern) && (!code.contains('=') || pattern.starts_with("IF")),
    }
}

fn starts_with(code: &str, pattern: &str) -> bool {
    let in_value = |c: char| c.is_ascii_alphanumeric() || "+-*/%$".contains(c);
    let rest = pattern.chars().try_fold(code, |code, wanted| match wanted {
        '0' => code.strip_prefix(|c: char| c.is_ascii_digit()),
        '.' => code.is_empty().then_some(code),
        '_' => Some(code.strip_prefix(in_value)?.trim_start_matches(in_value)),
        _ => code.strip_prefix(wanted),
    });
    rest.is_some()
}
