//! The tokens of a whole program, for the checks that need more of the text than the tree keeps.

use language::resolve::Program;
use language::resolve::program::SymbolId;
use language::source::Span;
use language::syntax::keywords::is_name_part;
use language::syntax::listing::Line;
use language::syntax::token::{Lexeme, Token, extent};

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
        let name = self.within(span).iter().find(is_name);
        name.map_or(span, |lexeme| lexeme.span)
    }

    /// Where a symbol's name is first written.
    pub fn name_of(&self, symbol: SymbolId) -> Span {
        self.name_in(self.program.symbol(symbol).span)
    }

    /// The label that a line begins with, as it is written.
    pub fn label_of(&self, line: &Line) -> Option<&'a str> {
        let first = self.within(line.body).first()?;
        matches!(first.token, Token::Label(_)).then(|| self.program.text(first.span))
    }

    /// `1O0`, and the line that it looks like, where a jump reads the 1 and skips the rest.
    pub fn mistaken_target(&self, target: Span) -> Option<(Span, String)> {
        let line = self.program.listing.line_at(target)?;
        let word = self.words(self.within(target.to(line.span))).next()?;
        word.get(1).filter(|next| next.token == Token::Skipped)?;
        Some((extent(word), number_like(self.program.text(extent(word)))?))
    }

    /// Whether it is a keyword made of letters, without any text that it has taken in.
    pub fn is_keyword(&self, lexeme: &Lexeme) -> bool {
        use Token::*;
        let (token, text) = (lexeme.token, self.program.text(lexeme.span));
        let is_name = matches!(token, Name(_) | FnName(_) | Label(_) | SubName(_));
        let holds_text = matches!(token, Skipped | Remark | Data | Image);
        !is_name && !holds_text && text.starts_with(|c: char| c.is_ascii_alphabetic())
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
        use Token::{Function, Name, Not, TightNot};
        let (first, text) = (&word[0], |lexeme: &Lexeme| self.program.text(lexeme.span));
        let keyword = word.iter().find(|lexeme| self.is_keyword(lexeme))?;
        let names = word.iter().filter(|it| matches!(it.token, Name(_)));
        let letters = names.flat_map(|name| text(name).matches(char::is_alphabetic));
        // `FORI` and `IFA1` are statements without their spaces. `NOTE` and `COST` are names.
        let begins_statement =
            keyword == first && !matches!(first.token, Function(_) | Not | TightNot);
        (text(first).starts_with(char::is_alphabetic) && letters.count() > begins_statement.into())
            .then(|| text(keyword))
    }
}
