//! Whether a listing expects its replies in capitals, as a teletype gave them.

use std::collections::HashSet;

use crate::syntax::Tree;
use crate::syntax::listing::Listing;
use crate::syntax::token::Token;

/// It does if its strings and DATA have no small letter. A few lines that were added later, such
/// as a credit, change nothing, so long as no reply could be meant to match their small letters.
pub fn expects_capitals(listing: &Listing, tree: &Tree) -> bool {
    let has_small = |text: &str| text.chars().any(char::is_lowercase);
    let (mut small_lines, mut capital_lines) = (0, 0);
    // The strings that a reply may be compared with: those that are neither printed nor prose.
    let mut answers = HashSet::new();
    for line in &listing.lines {
        let (mut is_printed, mut small, mut capital) = (false, false, false);
        for lexeme in tree.tokens_in(line.body) {
            let written = listing.source.slice(lexeme.span);
            let text = match lexeme.token {
                Token::Text => written,
                Token::Data => written.get("DATA".len()..).unwrap_or_default(),
                token => {
                    is_printed = !token.ends_clause()
                        && (is_printed
                            || matches!(
                                token,
                                Token::Print | Token::LinePrint | Token::Input | Token::LineInput
                            ));
                    continue;
                }
            };
            small |= has_small(text);
            capital |= text.chars().any(char::is_uppercase);
            let items = text
                .split(',')
                .map(|item| item.trim_matches([' ', '"', '“', '”']));
            answers.extend(items.filter(|item| {
                !is_printed && item.split(' ').count() < 3 && item.contains(char::is_alphabetic)
            }));
        }
        small_lines += usize::from(small);
        capital_lines += usize::from(capital && !small);
    }
    let has_capital_twin = |answer: &&str| answers.contains(&*answer.to_uppercase());
    small_lines == 0
        || (small_lines <= capital_lines.min(1 + capital_lines / 10)
            && !answers.is_empty()
            && answers.iter().all(has_capital_twin))
}
