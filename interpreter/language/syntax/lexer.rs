//! From the text of a line to its tokens.
//!
//! Logos reads numbers and punctuation. A letter, a quote or a symbol that depends on the dialect
//! goes to a method, because no regular expression can split `FORI=1TO9`.

use logos::Logos;

use super::ast::Relation;
use super::keywords::{Context, Keywords, strip_spelling};
use super::literal::{
    character_literal, is_space, number_prefix, radix_prefix, scan_string, split_items,
};
use super::names::Names;
use super::token::{Lexeme, Token};
use crate::diagnostic::Diagnostic;
use crate::dialects::Rules;
use crate::dialects::rules::Apostrophe;
use crate::limits;
use crate::source::Span;

#[derive(Logos)]
#[logos(skip r"([\s\x00\u{200b}\u{feff}]|_[ \t]*[\r\n])+")]
enum Raw {
    #[token("+", |_| Token::Plus)]
    #[regex("[-−–]", |_| Token::Minus)]
    #[token("*", |_| Token::Star)]
    #[token("/", |_| Token::Slash)]
    #[regex(r"[\^↑]", |_| Token::Caret)]
    #[token("(", |_| Token::Open)]
    #[token(")", |_| Token::Close)]
    #[token(",", |_| Token::Comma)]
    #[token(";", |_| Token::Semicolon)]
    #[token(":", |_| Token::Colon)]
    #[regex(r"[<=>]([ \t\u{a0}]*[<=>])*", |lexer| relation(lexer.slice()))]
    Ready(Token),
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]*)([Ee][+-]?[0-9]+)?")]
    Number,
    #[regex("[A-Za-z]")]
    Letter,
    #[regex("[\"“”]")]
    Quote,
    #[regex("['‘’]")]
    Apostrophe,
    #[regex(r"\*\*|==|[\\\[\]#&!?@π~{]", priority = 20)]
    Symbol,
}

/// `<`, `=` and `>` combine in any order, each adding a case in which the relation holds.
fn relation(text: &str) -> Token {
    let count = |sign: u8| text.bytes().filter(|&byte| byte == sign).count();
    match [count(b'<'), count(b'='), count(b'>')] {
        [0, 1, 0] => Token::Equals,
        [1, 0, 0] => Token::Relation(Relation::Less),
        [1, 1, 0] => Token::Relation(Relation::LessOrEqual),
        [0, 0, 1] => Token::Relation(Relation::Greater),
        [0, 1, 1] => Token::Relation(Relation::GreaterOrEqual),
        [1, 0, 1] => Token::Relation(Relation::NotEqual),
        [1, 1, 1] => Token::Relation(Relation::Always),
        _ => Token::Unknown,
    }
}

/// The length of the `\n` and `\t` that some detokenisers write for a line feed and a tab. After a
/// value, one alone is a division.
fn escaped_spaces(text: &str, previous: Option<Token>) -> Option<usize> {
    let escapes = text
        .as_bytes()
        .chunks(2)
        .take_while(|pair| matches!(*pair, b"\\n" | b"\\t"))
        .count();
    (escapes > previous.is_some_and(Token::ends_value).into()).then_some(2 * escapes)
}

pub struct Lexer {
    rules: Rules,
    keywords: Keywords,
    pub names: Names,
    /// The name being read; kept to spare an allocation for each.
    spelling: String,
    out_of_names: bool,
    tokens_read: usize,
}

impl Lexer {
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: *rules,
            keywords: Keywords::new(rules),
            names: Names::default(),
            spelling: String::new(),
            out_of_names: false,
            tokens_read: 0,
        }
    }

    /// Adds the tokens of the part of `source` at `body`. It fails only at a limit.
    pub fn read(
        &mut self,
        source: &str,
        body: Span,
        tokens: &mut Vec<Lexeme>,
    ) -> Result<(), Box<Diagnostic>> {
        let over_limit =
            |limit, what| Err(Diagnostic::over_limit(Span::at(body.start), limit, what).into());
        let (text, offset, first) = (&source[body.range()], body.start as usize, tokens.len());
        if text.len() > limits::LINE_BYTES {
            return over_limit(limits::LINE_BYTES, "bytes in a line");
        }
        let mut logos = Raw::lexer(text);
        let mut context = Context {
            previous: None,
            is_after_space: false,
            statement: text,
        };
        while let Some(raw) = logos.next() {
            let start = logos.span().start;
            let (rest, matched) = (&text[start..], logos.slice());
            if matched == "\\"
                && self.rules.syntax.skips_escaped_spaces
                && let Some(length) = escaped_spaces(rest, context.previous)
            {
                logos.bump(length - matched.len());
                continue;
            }
            context.is_after_space = text[..start].ends_with(is_space);
            if context.previous.is_none() {
                context.statement = rest;
            }
            let (token, length) = self
                .member(rest, &mut tokens[first..], context)
                .unwrap_or_else(|| self.token(raw, rest, matched, context));
            logos.bump(length - matched.len());
            let span = Span::new(offset + start, offset + start + length);
            tokens.push(Lexeme { token, span });
            context.previous = (!token.ends_clause()).then_some(token);
            self.tokens_read += 1;
            if self.tokens_read > limits::TOKENS {
                return over_limit(limits::TOKENS, "tokens and DATA items in a program");
            }
            if tokens.len() - first > limits::TOKENS_PER_LINE {
                return over_limit(limits::TOKENS_PER_LINE, "tokens in a line");
            }
        }
        if self.out_of_names {
            return over_limit(limits::NAMES, "different names in a program");
        }
        Ok(())
    }

    /// The token that starts `rest`, of which Logos has `matched` the beginning, and its length.
    fn token(
        &mut self,
        raw: Result<Raw, ()>,
        rest: &str,
        matched: &str,
        context: Context,
    ) -> (Token, usize) {
        if self.rules.syntax.character_literals
            && let Some((_, length)) = character_literal(rest)
        {
            return (Token::Number, length);
        }
        let unknown = (Token::Unknown, matched.len());
        match raw {
            Ok(Raw::Ready(token)) => (token, matched.len()),
            Ok(Raw::Number) => (Token::Number, self.number_length(rest, matched)),
            Ok(Raw::Letter) => self
                .keyword(rest, context)
                .unwrap_or_else(|| self.name(rest, context)),
            Ok(Raw::Quote) => self.string(rest),
            Ok(Raw::Apostrophe) => self.apostrophe(rest, matched, context.previous),
            Ok(Raw::Symbol) => match radix_prefix(rest, &self.rules) {
                Some((_, _, length)) if self.rules.syntax.microsoft_numerals => {
                    (Token::Number, length)
                }
                _ => self.keyword(rest, context).unwrap_or(unknown),
            },
            Err(()) => unknown,
        }
    }

    /// Reads the `.x` of `a(1).x`, and adds it to the name before the brackets.
    fn member(
        &mut self,
        rest: &str,
        line: &mut [Lexeme],
        context: Context,
    ) -> Option<(Token, usize)> {
        let field = rest.strip_prefix('.')?;
        if context.previous != Some(Token::Close)
            || !self.rules.syntax.name_marks.contains(&'.')
            || !field.starts_with(|c: char| c.is_ascii_alphabetic())
        {
            return None;
        }
        let mut depth = 0;
        let open = line.iter().rposition(|lexeme| {
            depth +=
                i32::from(lexeme.token == Token::Close) - i32::from(lexeme.token == Token::Open);
            depth == 0
        })?;
        let Token::Name(array) = &mut line[..open].last_mut()?.token else {
            return None;
        };
        self.spelling = self.names.spelling(*array).into();
        let length = rest.len() - self.spell_name(rest, context).len();
        *array = self.names.intern(&self.spelling)?;
        Some((Token::Member, length))
    }

    fn number_length(&self, rest: &str, matched: &str) -> usize {
        let is_digit = |c: char| c.is_ascii_digit();
        let mut after = &rest[matched.len()..];
        if self.rules.syntax.spaces_inside_names
            && after.trim_start_matches(is_space).starts_with(is_digit)
        {
            // Stop before any letter, or `1 0 ELSE` would lose its E to an exponent.
            let letters = after.trim_start_matches(|c| is_digit(c) || is_space(c));
            return number_prefix(&rest[..rest.len() - letters.len()], &self.rules).1;
        }
        if self.rules.syntax.microsoft_numerals
            && let Some(exponent) = after.strip_prefix(['D', 'd'])
        {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits.starts_with(is_digit) {
                after = digits.trim_start_matches(is_digit);
            }
        }
        let is_inequality = self.rules.syntax.refuses_c_inequality && after.starts_with("!=");
        let is_suffix =
            |c: char| c != '$' && self.rules.syntax.suffixes.contains(&c) && !is_inequality;
        rest.len() - after.strip_prefix(is_suffix).unwrap_or(after).len()
    }

    fn string(&self, rest: &str) -> (Token, usize) {
        match scan_string(rest, &self.rules, |_| ()) {
            (length, false) if self.rules.syntax.strings_must_close => (Token::Unknown, length),
            (length, _) => (Token::Text, length),
        }
    }

    fn apostrophe(&self, rest: &str, mark: &str, previous: Option<Token>) -> (Token, usize) {
        use Token::*;
        let after = &rest[mark.len()..];
        let expects_value = matches!(
            previous,
            Some(Equals | Relation(_) | Open | Plus | Print | Semicolon | Comma)
        );
        let starts_code = after.starts_with(|c: char| c.is_ascii_digit());
        match self.rules.syntax.apostrophe {
            Apostrophe::CommentOrString if expects_value && after.contains(mark) => {
                self.string(rest)
            }
            Apostrophe::Comment | Apostrophe::CommentOrString => (Comment, rest.len()),
            Apostrophe::CharacterCode if starts_code => self.string(rest),
            Apostrophe::CharacterCode | Apostrophe::Nothing => (Unknown, mark.len()),
        }
    }

    /// Remarks, DATA and IMAGE take in the text after the keyword.
    fn keyword(&mut self, rest: &str, context: Context) -> Option<(Token, usize)> {
        let (token, length) = self.keywords.at(rest, context)?;
        Some(match token {
            Token::Remark | Token::Comment | Token::Image => (token, rest.len()),
            Token::Data => {
                let (items, text) =
                    split_items(&rest[length..], self.rules.syntax.data_stops, &self.rules);
                self.tokens_read += items.len();
                (token, length + text)
            }
            _ => (token, length),
        })
    }

    fn name(&mut self, rest: &str, context: Context) -> (Token, usize) {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let function =
            strip_spelling(rest, "FN ", false).filter(|name| name.starts_with(is_letter));
        self.spelling.clear();
        if function.is_some() {
            self.spelling.push_str("FN");
        }
        let length = rest.len() - self.spell_name(function.unwrap_or(rest), context).len();
        let token = match self.names.intern(&self.spelling) {
            Some(name) if function.is_some() => Token::FnName(name),
            Some(name) => Token::Name(name),
            None => {
                self.out_of_names = true;
                Token::Unknown
            }
        };
        (token, length)
    }

    /// Adds the name that starts `text` to `spelling`, and returns what follows it.
    fn spell_name<'a>(&mut self, text: &'a str, mut context: Context) -> &'a str {
        let (rules, is_first) = (&self.rules, context.previous.is_none());
        let in_name = |c: &char| c.is_ascii_alphanumeric() || rules.syntax.name_marks.contains(c);
        // `rest` follows the last letter, and `next` follows any spaces after that.
        let (mut rest, mut next) = (text, text);
        while let Some(c) = next.chars().next().filter(in_name) {
            if !rules.syntax.whole_words && rest.len() < text.len() {
                // An operator such as MOD can follow `A ` and `A1`, but `AMOD` is a name.
                context.is_after_space = next.len() < rest.len();
                let is_apart =
                    context.is_after_space || !self.spelling.ends_with(char::is_alphabetic);
                context.previous = Some(match is_apart {
                    true => Token::Number,
                    false => Token::Unknown,
                });
                if self.keywords.at(next, context).is_some()
                    || strip_spelling(next, "FN", false).is_some()
                {
                    break;
                }
            }
            self.spelling.push(c.to_ascii_uppercase());
            rest = &next[1..];
            next = if rules.syntax.spaces_inside_names {
                rest.trim_start_matches(is_space)
            } else {
                rest
            };
        }
        // The `!=` of other languages is to be an error, and not a single and a comparison.
        let is_inequality =
            rules.syntax.refuses_c_inequality && next.starts_with("!=") && !is_first;
        match next
            .strip_prefix(rules.syntax.suffixes)
            .filter(|_| !is_inequality)
        {
            Some(after) => {
                self.spelling.push_str(&next[..1]);
                after
            }
            None => rest,
        }
    }
}
