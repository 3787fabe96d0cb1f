//! The colours of a listing, from its tokens.

use std::collections::HashSet;

use language::resolve::Program;
use language::resolve::program::ExprKind;
use language::source::Span;
use language::syntax::token::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Highlight {
    Keyword,
    Builtin,
    Number,
    String,
    Comment,
    /// Also a line number, and the name of a routine.
    Label,
}

/// In the order of the file. None is empty.
pub fn highlight(program: &Program) -> Vec<(Span, Highlight)> {
    let mut parts = coloured_tokens(program);
    for line in &program.listing.written {
        parts.push((line.digits(), Highlight::Label));
    }
    parts.retain(|(span, _)| span.start < span.end);
    parts.sort();
    parts
}

fn coloured_tokens(program: &Program) -> Vec<(Span, Highlight)> {
    // A word that is not reserved, such as TIMER, is a name until the resolver has seen it.
    let mut builtins = HashSet::new();
    program.walk(|_, expr| {
        if let ExprKind::Builtin(builtin, _) = expr.kind {
            let spellings = builtin.row().spellings.iter();
            builtins.extend(spellings.map(|spelling| (expr.span.start, spelling.text)));
        }
    });

    let mut parts = Vec::new();
    for lexeme in &program.tree.tokens {
        let (mut span, text) = (lexeme.span, program.text(lexeme.span));
        let kind = match lexeme.token {
            Token::Name(name) => {
                if !builtins.contains(&(span.start, program.tree.names.spelling(name))) {
                    continue;
                }
                Highlight::Builtin
            }
            Token::Function(_) => Highlight::Builtin,
            Token::Number => Highlight::Number,
            Token::Text => Highlight::String,
            Token::Remark | Token::Comment | Token::Skipped => Highlight::Comment,
            Token::LineNumber | Token::Label(_) | Token::SubName(_) | Token::FnName(_) => {
                Highlight::Label
            }
            // The token holds the keyword and all that follows it.
            Token::Data | Token::Image => {
                span.start += text.bytes().take_while(u8::is_ascii_alphabetic).count() as u32;
                parts.push((Span::of(lexeme.span.start, span.start), Highlight::Keyword));
                Highlight::String
            }
            _ if text.starts_with(|c: char| c.is_ascii_alphabetic()) => Highlight::Keyword,
            _ => continue,
        };
        parts.push((span, kind));
    }
    parts
}
