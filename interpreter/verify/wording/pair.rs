//! The listing's output and the port's in one play, as tokens.

use std::ops::Range;

use super::messages::{Catalogue, Occurrence, Part, Script, start};
use crate::case::{Case, MOST_WORDING_BYTES, PortRun};
use crate::compare::{Ignore, Token, mismatch, tokens, whole};
use crate::view::Echo;

pub struct Pair<'a> {
    pub listing: &'a str,
    pub script: Script,
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// The port passes it with no help from a glossary.
    pub is_exact: bool,
    /// 1 if it follows the listing further with the replies echoed, and -1 if without.
    pub echo_evidence: isize,
}

/// How the port's tokens match one message.
pub struct Match {
    /// Where the message ends, and where the echo of its reply does.
    pub end: usize,
    pub next: usize,
    /// The numbers that differ, each as the listing's token and the port's.
    pub wrong: Vec<(usize, usize)>,
}

impl<'a> Pair<'a> {
    pub fn new(catalogue: &Catalogue, case: &'a Case, run: &'a PortRun) -> Self {
        let text = start(&run.output, 5 * MOST_WORDING_BYTES);
        let reach = |echo| {
            mismatch(
                whole(&case.expected.view(echo).text),
                whole(text),
                Ignore::FORM,
            )
            .map_or(text.len(), |at| at.actual)
        };
        Self {
            echo_evidence: reach(Echo::Shown).cmp(&reach(Echo::Hidden)) as isize,
            listing: &case.transcript().output,
            script: catalogue.script(case),
            text,
            tokens: tokens(text),
            is_exact: case.passes(run, Ignore::FORM),
        }
    }

    /// Whether the port has these tokens of the listing at `at`.
    pub fn shows(&self, own: &Range<usize>, at: usize) -> bool {
        own.clone().zip(at..).all(|(own, at)| {
            let expected = self
                .script
                .tokens
                .get(own)
                .into_iter()
                .chain(self.script.wide.get(own));
            let mut both = expected.zip(self.tokens.get(at).into_iter().cycle());
            both.any(|(a, b)| a.symbol.matches(b.symbol, Ignore::default()))
        })
    }

    pub fn are_numbers(&self, own: &Range<usize>, at: usize) -> bool {
        own.len() == 1
            && self.script.tokens[own.start].is_number()
            && self.tokens.get(at).is_some_and(Token::is_number)
    }

    /// Whether the port's token `at` goes on with a word.
    pub fn is_in_word(&self, at: usize) -> bool {
        let is_letter =
            |token: &Token| self.text[token.span.clone()].starts_with(char::is_alphabetic);
        matches!(self.tokens.get(at.wrapping_sub(1)..=at), Some([a, b])
            if a.span.end == b.span.start && is_letter(a) && is_letter(b))
    }

    /// The error has the listing's token and the port's, if what differs is a value that is text.
    pub fn match_parts(
        &self,
        occurrence: &Occurrence,
        parts: &[Part],
        start: usize,
    ) -> Result<Match, Option<(usize, usize)>> {
        let (mut at, mut wrong) = (start, Vec::new());
        for part in parts {
            let token = self.tokens.get(at);
            at += match *part {
                Part::Break => 0,
                Part::Fixed(symbol) if token.is_some_and(|token| token.symbol == symbol) => 1,
                Part::AnyNumber if token.is_some_and(Token::is_number) => 1,
                Part::Fixed(_) | Part::AnyNumber => return Err(None),
                Part::Value(value) => {
                    let own = occurrence.values.get(value).ok_or(None)?;
                    if self.are_numbers(own, at) && !self.shows(own, at) {
                        wrong.push((own.start, at));
                    } else if !self.shows(own, at) {
                        let is_value =
                            token.is_some() && !self.script.tokens[own.start].is_number();
                        return Err((is_value && (at > start || parts.len() == 1))
                            .then_some((own.start, at)));
                    }
                    own.len()
                }
            };
        }
        Ok(Match {
            end: at,
            next: at,
            wrong,
        })
    }
}
