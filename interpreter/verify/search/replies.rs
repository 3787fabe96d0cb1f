//! Invents replies that a program is likely to act on.
//!
//! A reply is always well formed: the right number of values, and numbers where numbers are expected.
//! So a port need not copy BASIC's `?REDO FROM START`.

use std::collections::HashMap;
use std::rc::Rc;

use language::resolve::Program;
use language::resolve::program::Kind;
use play::keys::NAMED;
use rand::RngExt;

use crate::clues::{self, Clues, Field};
use crate::compare::number_at;
use crate::random::{Generator, one_of, pick};
use crate::session::Session;

/// Numbers in replies are smaller than this. Beyond it, the width of a float would show.
pub const LARGEST: f64 = 1e6;

/// Where a value may come from.
#[derive(Clone, Copy)]
pub enum Source {
    /// A constant that the reply is compared with.
    Constant,
    /// The value now of a variable that it is compared with, such as the number to be guessed.
    Secret,
    /// Any variable or constant in the listing.
    Anywhere,
    JustPrinted,
    Small,
    Arbitrary,
}

impl Source {
    pub const ALL: [Self; 6] = [
        Self::Constant,
        Self::Secret,
        Self::Anywhere,
        Self::JustPrinted,
        Self::Small,
        Self::Arbitrary,
    ];
}

pub struct ReplyGenerator<'a> {
    program: &'a Program,
    everything: Clues,
    named_fractions: Vec<String>,
    fields: HashMap<usize, Option<Rc<[Field]>>>,
    /// Statements read in search of clues.
    pub work: u64,
}

impl<'a> ReplyGenerator<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            everything: Clues::everything(program),
            named_fractions: clues::named_fractions(program),
            fields: HashMap::new(),
            work: 0,
        }
    }

    /// Whether value `at` of the `count` in a reply to a statement may be any text.
    pub fn takes_text(&self, statement: usize, count: usize, at: usize) -> bool {
        match self.fields.get(&statement) {
            Some(Some(fields)) if fields.len() == count => fields[at].is_text,
            Some(Some(fields)) => fields.iter().all(|field| field.is_text),
            Some(None) => false,
            // It has only ever asked for keys.
            None => true,
        }
    }

    pub fn line(
        &mut self,
        session: &mut Session,
        sources: &[Source],
        rng: &mut Generator,
    ) -> String {
        let (program, at) = (self.program, session.statement());
        let fields = self.fields.entry(at).or_insert_with(|| {
            self.work += program.statements.len() as u64;
            clues::fields(program, at).map(Rc::from)
        });
        let Some(fields) = fields.clone() else {
            // MAT INPUT, which takes numbers one at a time.
            return rng.random_range(0..10).to_string();
        };
        let mut pending = &fields[session.machine.devices().values_given()..];
        if matches!(&program.statements[at].kind, Kind::Input(input) if input.whole_line) {
            pending = &pending[..1];
        }
        let values = pending.iter().map(|field| {
            // A source may have nothing to offer, so a few are tried.
            let mut offers =
                (0..6).filter_map(|_| self.value(field, *pick(rng, sources)?, session, rng));
            let value = offers.find(|value| !value.is_empty() || pending.len() == 1);
            value.unwrap_or("1".into())
        });
        values.collect::<Vec<_>>().join(",")
    }

    fn value(
        &self,
        field: &Field,
        source: Source,
        session: &Session,
        rng: &mut Generator,
    ) -> Option<String> {
        if !field.is_text
            && !self.named_fractions.is_empty()
            && rng.random_bool(0.3)
            && let Some(fraction) = pick(rng, &self.named_fractions)
            && session
                .printed
                .rsplit('\n')
                .take(10)
                .any(|row| row.contains(fraction))
        {
            return Some(fraction.clone());
        }
        let Field { near, far, .. } = field;
        let (clues, source) = match source {
            Source::Anywhere => (
                &self.everything,
                one_of(rng, [Source::Constant, Source::Secret]),
            ),
            _ => (if rng.random_bool(0.7) { near } else { far }, source),
        };
        let found = match source {
            Source::Secret => {
                let (&symbol, cell) = (pick(rng, &clues.variables)?, rng.random::<u32>());
                session.machine.peek(symbol, cell as usize)?
            }
            Source::JustPrinted => just_printed(&session.printed, field.is_text, rng)?.into(),
            Source::Constant if field.is_text && !clues.texts.is_empty() => {
                let text = pick(rng, &clues.texts)?.clone();
                // An empty reply is odd enough to be given only where the listing looks for one.
                return plain_text(&text).or(text.is_empty().then_some(text));
            }
            Source::Constant => pick(rng, &clues.numbers)?.to_string(),
            Source::Small => {
                let most = one_of(rng, [2, 3, 5, 10]);
                return Some(rng.random_range(1..=most).to_string());
            }
            _ if field.is_text => arbitrary_text(rng),
            _ => {
                let most = one_of(rng, [10, 100, 1_000, 10_000]);
                rng.random_range(0..most).to_string()
            }
        };
        if field.is_text {
            return plain_text(&found);
        }
        // A port that reads whole numbers is right, unless this very question looks for a fraction.
        let keeps_fraction = matches!(source, Source::Constant) && std::ptr::eq(clues, near);
        let number = around(found.parse().ok()?, keeps_fraction, rng);
        (number.abs() < LARGEST).then(|| (number + 0.0).to_string())
    }
}

/// The number itself, one beside it, or one below it: a constant is often a limit.
fn around(number: f64, keep_fraction: bool, rng: &mut Generator) -> f64 {
    let whole = number.round();
    match rng.random_range(0..10) {
        0 => whole - 1.0,
        1 => whole + 1.0,
        2 | 3 => (whole * rng.random::<f64>()).ceil(),
        _ if keep_fraction => number,
        _ => whole,
    }
}

/// A word or number from the end of the output. The nearer the end, the likelier.
fn just_printed<'a>(printed: &'a str, any_word: bool, rng: &mut Generator) -> Option<&'a str> {
    let words = printed.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let words = words.take(400).map(|word| word.trim_end_matches('.'));
    let wanted = words.filter(|word| !word.is_empty() && (any_word || number_at(word, 0) == *word));
    let nearest = Vec::from_iter(wanted.take(one_of(rng, [3, 8, 40])));
    pick(rng, &nearest).copied()
}

pub fn any_key(rng: &mut Generator) -> String {
    match rng.random_range(0..20) {
        0 => "\r".into(),
        1..4 => one_of(rng, ["UP", "DOWN", "LEFT", "RIGHT"]).into(),
        4..12 => char::from(rng.random_range(b'a'..=b'z')).into(),
        _ => char::from(rng.random_range(b' '..=b'~')).into(),
    }
}

/// Whether a pipe can carry this key. Escape could be taken for the start of an arrow.
pub fn is_key(name: &str) -> bool {
    matches!(name.as_bytes(), [b' '..=b'~' | b'\r' | b'\x08' | b'\t'])
        || NAMED.iter().any(|key| key.0 == name)
}

fn arbitrary_text(rng: &mut Generator) -> String {
    let (first, last) = one_of(rng, [('A', 'Z'), ('A', 'Z'), ('0', '9')]);
    let length = one_of(rng, [1, 1, 1, 2, 3, 4, 5, 6]);
    String::from_iter((0..length).map(|_| rng.random_range(first..=last)))
}

/// The text, unless INPUT would give a meaning to some of it.
pub fn plain_text(text: &str) -> Option<String> {
    let text = text.trim();
    let is_plain = |c: char| (c == ' ' || c.is_ascii_graphic()) && !",:\"'".contains(c);
    let fits = (1..=40).contains(&text.len()) && text.chars().all(is_plain);
    fits.then(|| text.into())
}
