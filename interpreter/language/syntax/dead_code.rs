//! The statements that no run can reach, found before the program is resolved.
//!
//! They must not change what the rest means, so detection and the resolver pass over them.

use super::Tree;
use super::ast::Kind;
use super::listing::Listing;
use super::token::Token;
use crate::source::Span;

/// In the order of the file.
#[derive(Default)]
pub struct DeadCode(Vec<Span>);

impl DeadCode {
    /// It follows every line number from the first line. With labels, or a statement that cannot be
    /// read, a jump may go anywhere, so nothing is dead.
    pub fn new(listing: &Listing, tree: &Tree) -> Self {
        let (lines, statements) = (&listing.lines, &tree.statements);
        if lines.iter().any(|line| line.number.is_none()) {
            return Self::default();
        }
        let start_of = |number: u32| {
            let line = lines.partition_point(|line| line.number < Some(number));
            statements.partition_point(|statement| statement.line < line)
        };
        // A loop may be skipped and a DEF may hold unreached, so these count as reached.
        let is_entry = |&at: &usize| {
            let first = tree
                .tokens_in(statements[at].span)
                .first()
                .map(|first| first.token);
            at == 0
                || matches!(
                    first,
                    Some(Token::Next | Token::Wend | Token::Def | Token::FnEnd)
                )
        };
        let mut entries: Vec<usize> = (0..statements.len()).filter(is_entry).collect();
        let mut is_live = vec![false; statements.len()];
        while let Some(entry) = entries.pop() {
            let earlier = statements[..entry].last().map(|before| before.line);
            // An entry in mid-line may follow an IF.
            let mut tested_line = earlier;
            for (at, statement) in statements.iter().enumerate().skip(entry) {
                if std::mem::replace(&mut is_live[at], true) {
                    break;
                }
                let tokens = tree.tokens_in(statement.span);
                for lexeme in tokens {
                    match lexeme.token {
                        Token::LineNumber => {
                            entries.extend(listing.source.slice(lexeme.span).parse().map(start_of))
                        }
                        Token::If | Token::Unless => tested_line = Some(statement.line),
                        Token::Label(_) | Token::SubName(_) | Token::EndIf => {
                            return Self::default();
                        }
                        _ => {}
                    }
                }
                let leaves = matches!(
                    tokens.first().map(|first| first.token),
                    Some(Token::End | Token::Stop | Token::Return)
                ) || matches!(statement.kind, Kind::Goto(_));
                match statement.kind {
                    Kind::Fault(_) => return Self::default(),
                    _ if leaves && tested_line != Some(statement.line) => break,
                    _ => {}
                }
            }
        }
        let dead = statements
            .iter()
            .zip(is_live)
            .filter(|(_, is_live)| !is_live);
        let mut spans: Vec<Span> = dead.map(|(statement, _)| statement.span).collect();
        spans.sort();
        Self(spans)
    }

    pub fn contains(&self, span: Span) -> bool {
        let after = self.0.partition_point(|dead| dead.start <= span.start);
        after > 0 && span.start < self.0[after - 1].end
    }
}
