//! Whether a listing expects its replies in capitals, as a teletype gave them.

use std::collections::HashSet;

use super::Program;
use crate::syntax::token::{Lexeme, Token};

impl Program {
    /// It does if its strings and DATA have no small letter. A few lines that were added later, such
    /// as a credit, change nothing, so long as no reply could be meant to match their small letters.
    pub fn expects_capitals(&self) -> bool {
        use Token::*;
        let text = |lexeme: &Lexeme| match lexeme.token {
            Text => self.text(lexeme.span),
            Data => self.text(lexeme.span).get("DATA".len()..).unwrap_or(""),
            _ => "",
        };
        let has = |tokens: &[Lexeme], case: fn(char) -> bool| {
            tokens.iter().any(|it| text(it).contains(case))
        };
        if !has(&self.tree.tokens, char::is_lowercase) {
            return true;
        }
        let (mut small_lines, mut capital_lines) = (0, 0);
        // The strings that a reply may be compared with: those that are neither printed nor prose.
        let mut answers = HashSet::new();
        let is_answer = |it: &&str| it.split(' ').count() < 3 && it.contains(char::is_alphabetic);
        let prints = |it: &Lexeme| matches!(it.token, Print | LinePrint | Input | LineInput);
        for line in &self.listing.lines {
            let tokens = self.tree.tokens_in(line.body);
            let is_small = has(tokens, char::is_lowercase);
            small_lines += usize::from(is_small);
            capital_lines += usize::from(!is_small && has(tokens, char::is_uppercase));
            let clauses = tokens.split(|lexeme| lexeme.token.ends_clause());
            let unprinted = clauses.flat_map(|clause| clause.iter().take_while(|it| !prints(it)));
            let items = unprinted.flat_map(|lexeme| text(lexeme).split(','));
            answers.extend(
                items
                    .map(|it| it.trim_matches([' ', '"', '“', '”']))
                    .filter(is_answer),
            );
        }
        let has_capital_twin = |answer: &&str| answers.contains(&*answer.to_uppercase());
        small_lines == 0
            || (small_lines <= capital_lines.min(1 + capital_lines / 10)
                && !answers.is_empty()
                && answers.iter().all(has_capital_twin))
    }
}
