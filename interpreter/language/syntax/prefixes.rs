//! Puts brackets round a prefix operator that follows a tighter one, so that the grammar needs no
//! rule for it: `1+NOT 2+3` is `1+(NOT 2+3)`, and `2^-3^2` is `2^(-3^2)`.

use super::token::Lexeme;
use super::token::Token::{self, *};
use crate::source::Span;

pub fn bracket(clause: &mut Vec<Lexeme>) {
    for at in (1..clause.len()).rev() {
        let takes_in: fn(Token) -> bool = match (clause[at - 1].token, clause[at].token) {
            (Caret, Minus | Plus | TightNot) => |operator| operator == Caret,
            (before, Not) if before.is_tighter_than_not() => Token::is_tighter_than_not,
            _ => continue,
        };
        let end = at + operand_length(&clause[at..], takes_in);
        if clause[end - 1].token.ends_value() {
            clause.insert(end, Close.at(Span::at(clause[end - 1].span.end)));
            clause.insert(at, Open.at(Span::at(clause[at].span.start)));
        }
    }
}

/// How many tokens there are up to the first operator outside brackets that is not taken in.
fn operand_length(tokens: &[Lexeme], takes_in: fn(Token) -> bool) -> usize {
    let mut depth = 0;
    for at in 1..tokens.len() {
        let (previous, token) = (tokens[at - 1].token, tokens[at].token);
        let goes_on =
            takes_in(token) || token == Member || (token == Open && previous.takes_brackets());
        match token {
            _ if depth == 0 && previous.ends_value() && !goes_on => return at,
            Open => depth += 1,
            Close => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}
