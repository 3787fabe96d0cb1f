//! What is left of a text when all of its form is ignored.

use std::ops::{Deref, Range};
use std::slice::SliceIndex;

use crate::compare::{Ignore, Symbol, is_in_number, number_at, symbols};

/// A number with its sign, or another character that is no space or punctuation, in lower case.
/// Words are too coarse: a question with no echo runs into the next line, as in `GuessToo low`.
#[derive(Clone)]
pub struct Token {
    pub symbol: Symbol,
    pub span: Range<usize>,
}

pub struct Tokens<'a> {
    pub text: &'a str,
    all: Vec<Token>,
}

impl Deref for Tokens<'_> {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        &self.all
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::of_start(text, usize::MAX, Ignore::FORM)
    }

    /// Those in about the first so many bytes. They are more if `ignore` excepts a picture.
    pub fn of_start(text: &'a str, bytes: usize, ignore: Ignore) -> Self {
        let end = (bytes..text.len()).find(|&end| text.is_char_boundary(end));
        let text = &text[..end.unwrap_or(text.len())];
        let mut all: Vec<Token> = Vec::new();
        for (at, mut symbol) in symbols(text.into(), Ignore::FORM.plus(ignore)) {
            let mut span = at..at + number_at(text, at).len();
            match &mut symbol {
                Symbol::Other(c) => {
                    span.end = at + c.len_utf8();
                    *c = c.to_lowercase().next().unwrap_or(*c);
                }
                Symbol::Number(number) => {
                    let is_sign = text[..at].ends_with('-') && is_in_number(text, at - 1);
                    if let Some(sign) = all.pop_if(|last| is_sign && last.span.end == at) {
                        (*number, span.start) = (-*number, sign.span.start);
                    }
                }
            }
            all.push(Token { symbol, span });
        }
        Self { text, all }
    }

    /// Where a token starts. Past the last, it is the end of the text.
    pub fn offset(&self, at: usize) -> usize {
        self.get(at).map_or(self.text.len(), |it| it.span.start)
    }

    /// The first token from an offset on.
    pub fn index(&self, offset: usize) -> usize {
        self.partition_point(|token| token.span.start < offset)
    }

    /// From the first of some tokens to the last.
    pub fn text_of(&self, some: Range<usize>) -> &'a str {
        let ends = self[some.clone()].first().zip(self[some].last());
        ends.map_or("", |(a, b)| &self.text[a.span.start..b.span.end])
    }

    /// The spaces and punctuation before a token.
    pub fn gap(&self, at: usize) -> &'a str {
        let start = self[..at].last().map_or(0, |last| last.span.end);
        &self.text[start..self.offset(at)]
    }

    pub fn starts_row(&self, at: usize) -> bool {
        at == self.len() || self.gap(at).contains('\n')
    }

    /// Whether a token goes on with the word of the one before.
    pub fn is_in_word(&self, at: usize) -> bool {
        let (before, after) = self.text.split_at(self.offset(at));
        before.ends_with(char::is_alphabetic)
            && after.starts_with(char::is_alphabetic)
            && !(before.ends_with(char::is_lowercase) && after.starts_with(char::is_uppercase))
    }

    pub fn is_number(&self, at: usize) -> bool {
        let symbol = self.get(at).map(|token| token.symbol);
        matches!(symbol, Some(Symbol::Number(_)))
    }

    /// Whether these stand at `at`. Numbers need only be near.
    pub fn has(&self, at: usize, wanted: &[Token]) -> bool {
        let are_alike = |(a, b): (&Token, &Token)| a.symbol.matches(b.symbol, Ignore::default());
        let here = self.get(at..at + wanted.len());
        here.is_some_and(|here| wanted.iter().zip(here).all(are_alike))
    }

    /// The same for any two texts that differ only in their form and their numbers.
    pub fn shape(&self, some: impl SliceIndex<[Token], Output = [Token]>) -> String {
        let character = |token: &Token| match token.symbol {
            Symbol::Number(_) => '0',
            Symbol::Other(c) => c,
        };
        self.all[some].iter().map(character).collect()
    }

    /// Where each row of some tokens starts, and then where the last ends.
    pub fn row_bounds(&self, some: Range<usize>) -> Vec<usize> {
        let starts = some
            .clone()
            .filter(|&at| at == some.start || self.starts_row(at));
        starts.chain([some.end]).collect()
    }
}
