//! The port's words for a message, and where its output has them.

use std::ops::Range;

use super::messages::{Catalogue, Message, Occurrence};
use super::spelling::{VALUE, spell};
use crate::case::{Case, MOST_WORDING_BYTES, PortRun};
use crate::compare::{Mismatch, Symbol};
use crate::tokens::{Token, Tokens};

/// A spelling with a slot for each thing that may be a value: any number, and any text that the
/// listing has for a value just there. The glossary settles later what each slot really is.
#[derive(Default)]
pub struct Template {
    pub spelling: String,
    pub slots: Vec<Slot>,
    /// The text that it was made from.
    pub sample: String,
    pub ends_row: bool,
}

/// In that text: where the slot was, what stood in it, and a value of the listing that was the same.
#[derive(Clone)]
pub struct Slot {
    pub tokens: Range<usize>,
    pub sample: Vec<Token>,
    pub value: Option<usize>,
}

/// The listing's output and the port's in one play.
pub struct Pair<'a> {
    pub catalogue: &'a Catalogue,
    pub script: Vec<Occurrence>,
    pub own: Tokens<'a>,
    /// The same in 64-bit arithmetic, if a port may agree with that.
    wide: Option<Tokens<'a>>,
    pub port: Tokens<'a>,
}

/// The port's tokens for one message, and for each slot.
pub struct Match {
    pub tokens: Range<usize>,
    pub slots: Vec<Range<usize>>,
    /// The token after the echo.
    pub next: usize,
}

impl Template {
    pub fn new(port: &Tokens, tokens: Range<usize>, slots: &[Slot]) -> Self {
        let values = Vec::from_iter(slots.iter().map(|slot| slot.tokens.clone()));
        Self {
            spelling: spell(port, tokens.clone(), &values),
            slots: slots.into(),
            ends_row: port.starts_row(tokens.end),
            sample: port.text_of(tokens).into(),
        }
    }
}

impl<'a> Pair<'a> {
    pub fn new(catalogue: &'a Catalogue, case: &'a Case, run: &'a PortRun) -> Self {
        let (own, script) = catalogue.script(case);
        let wide = case.wide.as_ref().map(|wide| &wide.output);
        Self {
            wide: wide.map(|wide| Tokens::of_start(wide, MOST_WORDING_BYTES, case.ignore)),
            // That is enough to show that it floods.
            port: Tokens::of_start(&run.output, 5 * own.text.len() + 50_000, case.ignore),
            catalogue,
            script,
            own,
        }
    }

    pub fn message(&self, occurrence: usize) -> &'a Message {
        &self.catalogue.messages[self.script[occurrence].message]
    }

    /// Whether the port has the first reply where the listing does: alone after a prompt.
    pub fn seems_to_echo(&self) -> bool {
        let mut echoes = self.script.iter().filter_map(|it| it.echo.as_ref());
        echoes.find(|echo| !echo.is_empty()).is_none_or(|echo| {
            let has_same_gap = |own, port| self.own.gap(own).trim() == self.port.gap(port).trim();
            let mut places = (0..self.port.len()).filter(|&at| self.shows(echo, at));
            places.any(|at| has_same_gap(echo.start, at) && self.port.starts_row(at + echo.len()))
        })
    }

    /// Whether the port has these tokens of the listing at `at`.
    pub fn shows(&self, own: &Range<usize>, at: usize) -> bool {
        let both = [&self.own].into_iter().chain(&self.wide);
        let mut both = both.filter_map(|tokens| tokens.get(own.clone()));
        both.any(|tokens| self.port.has(at, tokens))
    }

    /// The offsets of a token on each side.
    pub fn place(&self, own: usize, port: usize) -> Mismatch {
        Mismatch::new(self.own.offset(own), self.port.offset(port))
    }

    /// Pairs off the numbers among some tokens on each side.
    pub fn first_wrong_number(&self, own: Range<usize>, port: Range<usize>) -> Option<Mismatch> {
        let own = own.filter(|&at| self.own.is_number(at));
        let mut both = own.zip(port.filter(|&at| self.port.is_number(at)));
        let (own, port) = both.find(|&(own, at)| !self.shows(&(own..own + 1), at))?;
        Some(self.place(own, port))
    }

    /// Whether the port says an occurrence with this template, from token `start`, and then echoes
    /// the reply if it `echoes`. After the listing's last message it must print no more.
    pub fn read(&self, index: usize, it: &Template, start: usize, echoes: bool) -> Option<Match> {
        let (port, message, own) = (&self.port, self.message(index), &self.script[index]);
        if start == port.len() && !message.is_optional {
            return None;
        }
        let (mut at, mut slots, mut may_inflect) = (start, Vec::new(), false);
        for word in it.spelling.split_whitespace() {
            if may_inflect && let Some(end) = self.inflection(word, at) {
                at = end;
                continue;
            }
            for c in word.chars() {
                if c != VALUE {
                    at += (port.get(at)?.symbol == Symbol::Other(c)).then_some(1)?;
                    continue;
                }
                let Slot { sample, value, .. } = &it.slots[slots.len()];
                let all = own.values.iter().map(|value| &self.own[value.clone()]);
                let likely = value.and_then(|value| all.clone().nth(value));
                let mut texts = likely.into_iter().chain([&sample[..]]).chain(all);
                let end = match port.is_number(at) {
                    true => at + 1,
                    false => at + texts.find(|text| port.has(at, text))?.len(),
                };
                // `1 try` is the same message as `2 tries`, unless the listing prints the ending apart.
                let is_one = |token: &Token| token.symbol == Symbol::Number(1.0);
                may_inflect = is_one(&sample[0]) != is_one(&port[at]);
                may_inflect &= !self.own.is_in_word(own.tokens.end);
                slots.push(at..end);
                at = end;
            }
        }
        let next = match own.echo.as_ref().filter(|_| echoes) {
            Some(echo) if self.shows(echo, at) => at + echo.len(),
            Some(_) if !message.is_waived => return None,
            _ => at,
        };
        let tokens = start..at;
        (!message.ends || next == port.len()).then_some(Match {
            tokens,
            slots,
            next,
        })
    }

    /// The end of the port's word at `at`, if only an ending such as `s` or `ies` tells it from `word`.
    fn inflection(&self, word: &str, at: usize) -> Option<usize> {
        let end = (at + 1..=self.port.len()).find(|&end| !self.port.is_in_word(end))?;
        let other = self.port.shape(at..end);
        let stem = |word: &str| String::from(word.trim_end_matches(['s', 'e', 'i', 'y']));
        (other != word && !stem(word).is_empty() && stem(&other) == stem(word)).then_some(end)
    }
}
