//! Says so when a clause would parse but for a reserved word that it uses as a name.

use super::names::Name;
use super::token::{Lexeme, Token};
use crate::diagnostic::{Cause, Diagnostic};
use crate::source::{Source, Span};

/// The words of a program's structure.
const WORDS: [&str; 11] = [
    "ASSERT", "CALL", "CASE", "DO", "EXIT", "FUNCTION", "LOOP", "SELECT", "SHARED", "SUB", "USING",
];

/// A clause that has more of them as names is only a syntax error.
pub const MOST_IN_A_CLAUSE: usize = 20;

pub fn is_structure_word(text: &str) -> bool {
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// `stops_at` parses some tokens, and gives the place where they stop making sense, if they do.
pub fn used_as_name(
    clause: &[Lexeme],
    source: &Source,
    stops_at: impl Fn(&mut [Lexeme]) -> Option<u32>,
) -> Option<Diagnostic> {
    if let [label] = clause
        && is_structure_word(source.slice(label.span))
        && source.text[label.span.end as usize..].starts_with(':')
    {
        return Some(error(label.span, source));
    }
    let (mut clause, mut first) = (clause.to_vec(), None);
    for _ in 0..=MOST_IN_A_CLAUSE {
        let Some(stop) = stops_at(&mut clause.clone()) else {
            return first.map(|span| error(span, source));
        };
        let word = clause.iter_mut().rfind(|lexeme| {
            lexeme.span.start <= stop
                && !matches!(lexeme.token, Token::Name(_))
                && is_structure_word(source.slice(lexeme.span))
        })?;
        word.token = Token::Name(Name(0));
        first.get_or_insert(word.span);
    }
    None
}

pub fn error(span: Span, source: &Source) -> Diagnostic {
    let word = source.slice(span);
    let message = format!("`{word}` is a reserved word, so it cannot be a name");
    Diagnostic::error(Cause::ReservedWord, span, message)
        .with_help(format!("rename it wherever it is a name, say to `{word}_`"))
}
