//! The tokens of a whole program, for the checks that need more of the text than the tree keeps.

use language::resolve::Program;
use language::resolve::program::SymbolId;
use language::source::Span;
use language::syntax::keywords::is_name_part;
use language::syntax::listing::Line;
use language::syntax::token::{Lexeme, Token};

use super::typos::number_like;

pub struct Tokens<'a> {
    program: &'a Program,
    /// In the order of the file.
    pub all: &'a [Lexeme],
}

impl<'a> Tokens<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            all: &program.tree.tokens,
        }
    }

    /// The tokens that start inside `span`.
    pub fn within(&self, span: Span) -> &'a [Lexeme] {
        self.program.tree.tokens_in(span)
    }

    /// Where the name is in a variable or element, without brackets and subscripts.
    pub fn name_in(&self, span: Span) -> Span {
        let is_name = |lexeme: &&Lexeme| matches!(lexeme.token, Token::Name(_) | Token::FnName(_));
        self.within(span)
            .iter()
            .find(is_name)
            .map_or(span, |lexeme| lexeme.span)
    }

    /// Where a symbol's name is first written.
    pub fn name_of(&self, symbol: SymbolId) -> Span {
        self.name_in(self.program.symbol(symbol).span)
    }

    /// The label that a line begins with, as it is written.
    pub fn label_of(&self, line: &Line) -> Option<&'a str> {
        match self.within(line.body).first()? {
            Lexeme {
                token: Token::Label(_),
                span,
            } => Some(self.program.text(*span)),
            _ => None,
        }
    }

    /// `1O0`, and the line that it looks like, where a jump reads the 1 and skips the rest.
    pub fn mistaken_target(&self, target: Span) -> Option<(Span, String)> {
        let line = self.program.listing.line_at(target)?;
        let word = self
            .words(self.within(Span {
                end: line.span.end,
                ..target
            }))
            .next()?;
        word.get(1).filter(|next| next.token == Token::Skipped)?;
        Some((
            span_of(word),
            number_like(self.program.text(span_of(word)))?,
        ))
    }

    /// Whether it is a keyword made of letters, without any text that it has taken in.
    pub fn is_keyword(&self, lexeme: &Lexeme) -> bool {
        use Token::*;
        !matches!(
            lexeme.token,
            Name(_) | FnName(_) | Label(_) | SubName(_) | Skipped | Remark | Data | Image
        ) && self
            .program
            .text(lexeme.span)
            .starts_with(|c: char| c.is_ascii_alphabetic())
    }

    /// Groups tokens as a reader sees words: `SCORE` is one word of three tokens.
    pub fn words<'t>(&'t self, tokens: &'t [Lexeme]) -> impl Iterator<Item = &'t [Lexeme]> {
        tokens.chunk_by(|left, right| {
            left.span.end == right.span.start
                && self.program.text(left.span).ends_with(is_name_part)
                && self.program.text(right.span).starts_with(is_name_part)
        })
    }

    /// The keyword inside a word that looks like one name.
    pub fn hidden_keyword(&self, word: &[Lexeme]) -> Option<&'a str> {
        let keyword = word.iter().find(|lexeme| self.is_keyword(lexeme))?;
        let rest = word
            .iter()
            .filter(|lexeme| matches!(lexeme.token, Token::Name(_)));
        let letters =
            rest.flat_map(|name| self.program.text(name.span).matches(char::is_alphabetic));
        // `FORI` and `IFA1` are statements without their blanks. `NOTE` and `COST` are names.
        let begins_statement = self.is_keyword(&word[0])
            && !matches!(
                word[0].token,
                Token::Function(_) | Token::Not | Token::TightNot
            );
        let starts_as_name = self
            .program
            .text(word[0].span)
            .starts_with(char::is_alphabetic);
        (starts_as_name && letters.count() > usize::from(begins_statement))
            .then(|| self.program.text(keyword.span))
    }
}

/// From the first of these tokens to the last. There must be one.
pub fn span_of(tokens: &[Lexeme]) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}
