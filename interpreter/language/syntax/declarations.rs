//! Finds the words of declarations. None is reserved, so the lexer has left most of them as names.

use std::ops::Range;

use super::keywords::is_name_part;
use super::names::Names;
use super::token::Lexeme;
use super::token::Token::*;

/// Makes names of the fields in each TYPE, which may be spelt like keywords. A statement that
/// could not be a field ends the TYPE, so that a missing END TYPE is only one error.
pub fn mark_fields(tokens: &mut [Lexeme], lines: &[Range<usize>], names: &mut Names, text: &str) {
    let mut in_type = false;
    for line in lines {
        let statements = tokens[line.clone()]
            .split_mut(|lexeme| matches!(lexeme.token, Colon | Comment | Remark));
        for statement in statements.filter(|statement| !statement.is_empty()) {
            let word = |lexeme: &Lexeme| text[lexeme.span.range()].to_ascii_uppercase();
            let is_word = |lexeme: &Lexeme| {
                let word = text[lexeme.span.range()].trim_end_matches(['$', '%', '&', '!', '#']);
                word.starts_with(char::is_alphabetic) && word.chars().all(is_name_part)
            };
            let is_field = in_type
                && statement[0].token != EndType
                && is_word(&statement[0])
                && statement
                    .get(1)
                    .is_none_or(|next| matches!(next.token, Comma | Open) || word(next) == "AS");
            in_type = is_field || statement[0].token == Type;
            for at in (0..statement.len()).filter(|_| is_field) {
                if (at == 0 || statement[at - 1].token == Comma)
                    && is_word(&statement[at])
                    && let Some(name) = names.intern(&word(&statement[at]))
                {
                    statement[at].token = if at == 0 { FieldName(name) } else { Name(name) };
                }
            }
        }
    }
}

/// Finds AS, BYREF, PRESERVE and a procedure's STATIC, if the clause is a declaration.
pub fn mark_words(clause: &mut [Lexeme], text: &str) {
    let first = clause[0].token;
    let is_head = matches!(first, Sub | FunctionHead | Def);
    if !is_head && !matches!(first, Dim | Redim | Static | Shared | Common | FieldName(_)) {
        return;
    }
    for at in 1..clause.len() {
        let (previous, next) = (clause[at - 1].token, clause.get(at + 1).map(|it| it.token));
        let follows_name = previous.ends_value() || matches!(previous, FieldName(_));
        let precedes_name = matches!(next, Some(Name(_) | Shared));
        let is = |word: &str| text[clause[at].span.range()].eq_ignore_ascii_case(word);
        clause[at].token = match clause[at].token {
            Name(_) if follows_name && is("AS") => As,
            Name(_) if is_head && follows_name && is("STATIC") => Static,
            Name(_) if is_head && precedes_name && is("BYREF") => ByRef,
            Name(_) if previous == Redim && precedes_name && is("PRESERVE") => Preserve,
            other => other,
        };
    }
}
