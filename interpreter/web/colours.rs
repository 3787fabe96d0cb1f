//! The colours of a listing, from its tokens.

use std::collections::HashSet;

use language::resolve::Program;
use language::resolve::program::ExprKind;
use language::source::Span;
use language::syntax::token::Token;
use serde_json::{Value, json};

use super::json::{self, Reply};

pub fn colour(request: &Value) -> Reply {
    let (program, places) = json::program(request)?;
    let lines = &program.listing.written;
    let mut parts = coloured_tokens(&program);
    for line in lines {
        let number = Span {
            start: line.span.start,
            end: line.body.start,
        };
        parts.push((number, "label"));
    }
    parts.retain(|(span, _)| span.start < span.end);
    parts.sort();
    let tokens: Value = parts
        .iter()
        .map(|(span, kind)| json!([places.offset(span.start), places.offset(span.end), kind]))
        .collect();
    Ok(json!({
        "dialect": program.rules.name,
        "isNumbered": lines.iter().all(|line| line.number.is_some()),
        "tokens": tokens,
    }))
}

fn coloured_tokens(program: &Program) -> Vec<(Span, &'static str)> {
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
                "builtin"
            }
            Token::Function(_) => "builtin",
            Token::Number => "number",
            Token::Text => "string",
            Token::Remark | Token::Comment | Token::Skipped => "comment",
            Token::LineNumber | Token::Label(_) | Token::SubName(_) | Token::FnName(_) => "label",
            // The token holds the keyword and all that follows it.
            Token::Data | Token::Image => {
                span.start += text.bytes().take_while(u8::is_ascii_alphabetic).count() as u32;
                let keyword = Span {
                    start: lexeme.span.start,
                    end: span.start,
                };
                parts.push((keyword, "keyword"));
                "string"
            }
            _ if text.starts_with(|c: char| c.is_ascii_alphabetic()) => "keyword",
            _ => continue,
        };
        parts.push((span, kind));
    }
    parts
}
