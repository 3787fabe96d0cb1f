//! Invents replies that a program is likely to act on.
//!
//! A reply is always well formed: the right number of values, and numbers where numbers are expected.
//! So a port need not copy BASIC's `?REDO FROM START`.

use std::collections::HashMap;
use std::rc::Rc;

use language::resolve::Program;
use play::keys::NAMED;
use rand::RngExt;
use vm::Machine;

use crate::clues::{self, Clues, Field};
use crate::compare::number_length;
use crate::play::Reply;
use crate::random::{Generator, one_of, pick};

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

/// A statement that is waiting for a line or a key.
pub struct Question<'a> {
    pub statement: usize,
    pub wants_key: bool,
    pub printed: &'a str,
    pub machine: &'a mut dyn Machine,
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

    pub fn reply(
        &mut self,
        question: &mut Question,
        sources: &[Source],
        rng: &mut Generator,
    ) -> Reply {
        if question.wants_key {
            Reply::Key(any_key(rng))
        } else {
            Reply::Line(self.line(question, sources, rng))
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

    fn line(&mut self, question: &mut Question, sources: &[Source], rng: &mut Generator) -> String {
        let (program, at) = (self.program, question.statement);
        let fields = self.fields.entry(at).or_insert_with(|| {
            self.work += program.statements.len() as u64;
            clues::fields(program, at).map(Rc::from)
        });
        let Some(fields) = fields.clone() else {
            // MAT INPUT, which takes numbers one at a time.
            return rng.random_range(0..10).to_string();
        };
        let pending = &fields[question.machine.devices().values_given()..];
        let pending = if clues::takes_whole_lines(program, at) {
            &pending[..1]
        } else {
            pending
        };
        let values = pending.iter().map(|field| {
            // A source may have nothing to offer.
            const TRIES: usize = 6;
            let mut offers = (0..TRIES).filter_map(|_| {
                let source = *pick(rng, sources)?;
                self.value(field, source, question, rng)
            });
            offers
                .find(|value| !value.is_empty() || pending.len() == 1)
                .unwrap_or("1".into())
        });
        values.collect::<Vec<_>>().join(",")
    }

    fn value(
        &mut self,
        field: &Field,
        source: Source,
        question: &mut Question,
        rng: &mut Generator,
    ) -> Option<String> {
        if !field.is_text
            && !self.named_fractions.is_empty()
            && rng.random_bool(0.3)
            && let Some(fraction) = pick(rng, &self.named_fractions)
            && last_rows(question.printed).any(|row| row.contains(fraction))
        {
            return Some(fraction.clone());
        }
        let Field { near, far, .. } = field;
        let clues = match source {
            Source::Anywhere => &self.everything,
            _ if rng.random_bool(0.7) => near,
            _ => far,
        };
        let source = match source {
            Source::Anywhere => *pick(rng, &[Source::Constant, Source::Secret])?,
            source => source,
        };
        let found = match source {
            Source::Secret => {
                let variable = pick(rng, &clues.variables)?;
                clues::peek(question.machine, variable, rng.random::<u32>() as usize)
                    .filter(|value| !value.is_empty())?
            }
            Source::JustPrinted => just_printed(question.printed, field.is_text, rng)?.into(),
            Source::Constant if field.is_text && !clues.texts.is_empty() => {
                let text = pick(rng, &clues.texts)?;
                // An empty reply is odd enough to be given only where the listing looks for one.
                if text.is_empty() {
                    return Some(String::new());
                } else {
                    text.clone()
                }
            }
            Source::Constant => pick(rng, &clues.numbers)?.to_string(),
            Source::Small => {
                let most = *pick(rng, &[2, 3, 5, 10])?;
                return Some(rng.random_range(1..=most).to_string());
            }
            _ if field.is_text => arbitrary_text(rng),
            _ => {
                let most = *pick(rng, &[10, 100, 1_000, 10_000])?;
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

fn last_rows(printed: &str) -> impl Iterator<Item = &str> {
    printed.rsplit('\n').take(10)
}

/// A word or number from the end of the output. The nearer the end, the likelier.
fn just_printed<'a>(printed: &'a str, any_word: bool, rng: &mut Generator) -> Option<&'a str> {
    let words = printed
        .rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '.')
        .take(400);
    let words = words
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.is_empty());
    let most = *pick(rng, &[3, 8, 40])?;
    let wanted = words.filter(|word| any_word || number_length(word) == word.len());
    pick(rng, &wanted.take(most).collect::<Vec<_>>()).copied()
}

/// A reply that is one whole number, times `factor`. Any other stays as it is.
pub fn scaled(reply: &Reply, factor: f64) -> Reply {
    match (reply, reply.text().parse::<i32>()) {
        (Reply::Line(_), Ok(number)) if (f64::from(number) * factor).abs() < LARGEST => {
            Reply::Line(((f64::from(number) * factor) as i32).to_string())
        }
        _ => reply.clone(),
    }
}

fn any_key(rng: &mut Generator) -> String {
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
    let (first, last) = if rng.random_bool(0.7) {
        (b'A', b'Z')
    } else {
        (b'0', b'9')
    };
    let length = if rng.random_bool(0.4) {
        1
    } else {
        rng.random_range(2..=6)
    };
    (0..length)
        .map(|_| char::from(rng.random_range(first..=last)))
        .collect()
}

/// The text, unless INPUT would give a meaning to some of it.
pub fn plain_text(text: &str) -> Option<String> {
    let text = text.trim();
    let is_plain = |c: char| (c == ' ' || c.is_ascii_graphic()) && !",:\"'".contains(c);
    let fits = (1..=40).contains(&text.len()) && text.chars().all(is_plain);
    fits.then(|| text.into())
}
