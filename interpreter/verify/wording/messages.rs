//! Cuts the listing's output into messages, each of which is fixed words with values among them.
//!
//! What one statement prints is a piece. Pieces that only ever come together are one message, up to
//! the next question, since a port may order their words as it likes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use language::resolve::Program;

use super::literals::Literals;
use crate::case::{Case, MOST_WORDING_BYTES};
use crate::compare::{Symbol, Token, text_of, tokens};
use crate::transcript::End;

#[derive(Clone, Copy, Debug)]
pub enum Part {
    Fixed(Symbol),
    /// One of the [`Occurrence::values`].
    Value(usize),
    /// In a waived message.
    AnyNumber,
    /// A line end, which need not be matched.
    Break,
}

#[derive(Default)]
pub struct Message {
    pub parts: Vec<Part>,
    /// As it was first printed, and the statement that began it.
    pub sample: String,
    pub statement: usize,
    pub opens: bool,
    pub asks: bool,
    pub ends: bool,
    pub is_waived: bool,
    /// Its neighbours imply it, so a port loses nothing by leaving it out.
    pub is_optional: bool,
    /// It can come twice between two questions.
    pub repeats: bool,
    /// The messages that have come just before it, and just after.
    pub before: BTreeSet<usize>,
    pub after: BTreeSet<usize>,
}

/// A message in a play. The ranges are of tokens.
pub struct Occurrence {
    pub message: usize,
    pub tokens: Range<usize>,
    /// The first is the last reply, which a port may quote. It must show the others.
    pub values: Vec<Range<usize>>,
    /// If it asks and is answered: the question's index, and the echo.
    pub reply: Option<(usize, Range<usize>)>,
}

/// One play, as messages.
pub struct Script {
    pub tokens: Vec<Token>,
    /// The same in 64-bit arithmetic, where a port may agree with that.
    pub wide: Vec<Token>,
    pub occurrences: Vec<Occurrence>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Role {
    Opens,
    /// With the [`spelling`] of its parts.
    Prints(String),
    Asks,
    Ends,
}

/// A role, and the statement that has it.
type Key = (Role, usize);

struct Piece {
    key: Key,
    tokens: Range<usize>,
    values: Vec<Range<usize>>,
    reply: Option<(usize, Range<usize>)>,
}

pub struct Catalogue {
    pub messages: Vec<Message>,
    /// Each row of words in a message, and in a text that no play printed, as [`rows_of`] has it.
    pub rows: HashSet<String>,
    literals: Literals,
    /// The pieces that run on into the next.
    joined: HashSet<Key>,
    index: HashMap<Vec<Key>, usize>,
}

impl Catalogue {
    /// `waived` has a flag for each statement.
    pub fn new(program: &Program, cases: &[Case], waived: &[bool]) -> Self {
        let mut this = Self {
            messages: Vec::new(),
            rows: HashSet::new(),
            literals: Literals::new(program),
            joined: HashSet::new(),
            index: HashMap::new(),
        };
        let plays: Vec<_> = cases.iter().map(|case| this.pieces(case)).collect();
        let is_waived = |key: &Key| matches!(key.0, Role::Prints(_) | Role::Asks) && waived[key.1];
        let mut after: HashMap<&Key, HashSet<Option<&Key>>> = HashMap::new();
        let mut before: HashMap<&Key, HashSet<&Key>> = HashMap::new();
        for (_, pieces) in &plays {
            for (at, piece) in pieces.iter().enumerate() {
                let next = pieces.get(at + 1).map(|next| &next.key);
                after.entry(&piece.key).or_default().insert(next);
                next.map(|next| before.entry(next).or_default().insert(&piece.key));
            }
        }
        for (&key, nexts) in &after {
            if let [Some(next)] = Vec::from_iter(nexts)[..]
                && before[next].len() == 1
                && key.0 != Role::Asks
                && is_waived(key) == is_waived(next)
            {
                this.joined.insert(key.clone());
            }
        }
        let printed: HashSet<usize> = after.keys().map(|key| key.1).collect();
        for at in (0..program.statements.len()).filter(|at| !printed.contains(at)) {
            let texts = this.literals.printed_by(at).iter();
            this.rows
                .extend(texts.flat_map(|text| rows_of(&parts_of(text, &tokens(text), &[]))));
        }

        for (case, (tokens, pieces)) in cases.iter().zip(&plays) {
            let (mut last, mut this_turn) = (None, HashSet::new());
            for group in pieces.chunk_by(|piece, _| this.joined.contains(&piece.key)) {
                let keys: Vec<Key> = group.iter().map(|piece| piece.key.clone()).collect();
                let id = *this.index.entry(keys).or_insert_with(|| {
                    let mut message = Message::new(group, &case.transcript().output, tokens);
                    message.is_waived = is_waived(&group[0].key);
                    this.messages.push(message);
                    this.messages.len() - 1
                });
                this.messages[id].repeats |= !this_turn.insert(id);
                if this.messages[id].asks {
                    this_turn.clear();
                }
                if let Some(last) = last.replace(id) {
                    this.messages[id].before.insert(last);
                    this.messages[last].after.insert(id);
                }
            }
        }
        let own = this.messages.iter().filter(|message| !message.is_waived);
        this.rows
            .extend(own.flat_map(|message| rows_of(&message.parts)));
        this.rows.retain(|row| has_words(row));
        this.mark_optional();
        this
    }

    fn mark_optional(&mut self) {
        let endings = self.messages.iter().filter(|message| message.ends).count();
        for id in 0..self.messages.len() {
            let (all, own) = (&self.messages, &self.messages[id]);
            let leads_only_here = own.before.iter().all(|&other| all[other].after.len() == 1);
            let comes_only_after = match own.after.is_empty() {
                true => own.ends && endings == 1,
                false => own.after.iter().all(|&other| all[other].before.len() == 1),
            };
            self.messages[id].is_optional =
                own.is_waived || own.parts.is_empty() || leads_only_here || comes_only_after;
        }
    }

    /// It stops short at a message that the first plays did not have.
    pub fn script(&self, case: &Case) -> Script {
        let (own, pieces) = self.pieces(case);
        let mut last_reply = 0..0;
        let groups = pieces.chunk_by(|piece, _| self.joined.contains(&piece.key));
        let occurrences = groups.map_while(|group| {
            let keys: Vec<Key> = group.iter().map(|piece| piece.key.clone()).collect();
            let last = group.last()?;
            let mut values = vec![last_reply.clone()];
            values.extend(group.iter().flat_map(|piece| piece.values.clone()));
            if let Some((_, echo)) = &last.reply {
                last_reply = echo.clone();
            }
            Some(Occurrence {
                message: *self.index.get(&keys)?,
                tokens: group[0].tokens.start..last.tokens.end,
                values,
                reply: last.reply.clone(),
            })
        });
        let wide = case
            .wide
            .iter()
            .flat_map(|wide| tokens(start(&wide.transcript.output, MOST_WORDING_BYTES)));
        Script {
            occurrences: occurrences.collect(),
            tokens: own,
            wide: wide.collect(),
        }
    }

    fn pieces(&self, case: &Case) -> (Vec<Token>, Vec<Piece>) {
        let transcript = case.transcript();
        let (text, printers) = (
            start(&transcript.output, MOST_WORDING_BYTES),
            &transcript.trace,
        );
        let is_whole = text.len() == transcript.output.len();
        let all = tokens(text);
        let token_at = |offset| all.partition_point(|token| token.span.start < offset);
        let replies = case.play.replies.iter();
        let replies: HashSet<String> = replies.map(|reply| reply.text().to_lowercase()).collect();
        let mark = |role, statement, at| Piece {
            key: (role, statement),
            tokens: at..at,
            values: Vec::new(),
            reply: None,
        };

        let (mut pieces, mut at) = (vec![mark(Role::Opens, 0, 0)], 0);
        for turn in 0..=transcript.questions.len() {
            let question = transcript
                .questions
                .get(turn)
                .filter(|q| q.echo.end <= text.len());
            let end = question.map_or(text.len(), |question| question.echo.start);
            while at < token_at(end) {
                let (statement, mut bytes) = printers.stretch_at(all[at].span.start);
                while self.literals.is_rule[statement]
                    && bytes.end < end
                    && printers.stretch_at(bytes.end).0 == statement
                {
                    bytes.end = printers.stretch_at(bytes.end).1.end;
                }
                let bytes = all[at].span.start..bytes.end.min(end);
                let own = at..token_at(bytes.end).max(at + 1);
                let fixed = self
                    .literals
                    .fixed(statement, &text[bytes.clone()], &replies);
                let is_fixed =
                    |at: usize| fixed.get(all[at].span.start - bytes.start) == Some(&true);
                let values = values_among(&all, own.clone(), is_fixed);
                let relative: Vec<_> = values.iter().map(|v| v.start - at..v.end - at).collect();
                let parts = parts_of(text, &all[own.clone()], &relative);
                at = own.end;
                pieces.push(Piece {
                    key: (Role::Prints(spelling(&parts)), statement),
                    tokens: own,
                    values,
                    reply: None,
                });
            }
            let Some(question) = question else { break };
            let echo = at..token_at(question.echo.end).max(at);
            pieces.push(Piece {
                reply: Some((turn, echo.clone())),
                ..mark(Role::Asks, question.statement, at)
            });
            at = echo.end;
        }
        match transcript.end {
            End::Waiting if is_whole => {
                pieces.push(mark(Role::Asks, transcript.last_statement, at))
            }
            End::Exited(_) if is_whole => {
                pieces.push(mark(Role::Ends, transcript.last_statement, at))
            }
            // It may have been cut off in the middle.
            _ => pieces.truncate(1.max(pieces.len() - 1)),
        }
        (all, pieces)
    }
}

impl Message {
    fn new(pieces: &[Piece], text: &str, tokens: &[Token]) -> Self {
        let (first, last) = (&pieces[0], &pieces[pieces.len() - 1]);
        let (from, own) = (
            first.tokens.start,
            &tokens[first.tokens.start..last.tokens.end],
        );
        let values = pieces.iter().flat_map(|piece| &piece.values);
        let values: Vec<_> = values.map(|v| v.start - from..v.end - from).collect();
        let printer = pieces.iter().find(|piece| !piece.tokens.is_empty());
        Self {
            parts: parts_of(text, own, &values),
            sample: text_of(text, own).into(),
            statement: printer.unwrap_or(last).key.1,
            opens: first.key.0 == Role::Opens,
            asks: last.key.0 == Role::Asks,
            ends: last.key.0 == Role::Ends,
            ..Self::default()
        }
    }
}

/// Each number that is not fixed is a value, and so is each stretch of other such tokens.
fn values_among(
    all: &[Token],
    own: Range<usize>,
    is_fixed: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let mut values: Vec<Range<usize>> = Vec::new();
    for at in own.filter(|&at| !is_fixed(at)) {
        match values.last_mut() {
            Some(last) if last.end == at && !all[at - 1].is_number() && !all[at].is_number() => {
                last.end += 1
            }
            _ => values.push(at..at + 1),
        }
    }
    values
}

fn parts_of(text: &str, tokens: &[Token], values: &[Range<usize>]) -> Vec<Part> {
    let slots: Vec<_> = values.iter().cloned().zip((1..).map(Part::Value)).collect();
    parts_with(text, tokens, &slots)
}

/// The tokens as fixed parts, but for the stretches in `slots`, which are in order.
pub fn parts_with(text: &str, tokens: &[Token], slots: &[(Range<usize>, Part)]) -> Vec<Part> {
    let (mut parts, mut slots, mut at) = (Vec::new(), slots.iter().peekable(), 0);
    while at < tokens.len() {
        if at > 0 && text[tokens[at - 1].span.end..tokens[at].span.start].contains('\n') {
            parts.push(Part::Break);
        }
        let (part, next) = match slots.next_if(|slot| slot.0.start == at) {
            Some((stretch, part)) => (*part, stretch.end),
            None => (Part::Fixed(tokens[at].symbol), at + 1),
        };
        parts.push(part);
        at = next;
    }
    parts
}

/// Stands for a value in a [`spelling`].
pub const VALUE: char = '\0';

/// `Room 5, Ada` is `room5` and [`VALUE`], if the name is a value.
pub fn spelling(parts: &[Part]) -> String {
    let mut text = String::new();
    for part in parts {
        match part {
            Part::Fixed(Symbol::Other(c)) => text.push(*c),
            Part::Fixed(Symbol::Number(number)) => text += &number.to_string(),
            Part::Value(_) | Part::AnyNumber => text.push(VALUE),
            Part::Break => {}
        }
    }
    text
}

/// The [`spelling`] of each row, with any number for a value.
pub fn rows_of(parts: &[Part]) -> Vec<String> {
    let any = |part: &Part| match part {
        Part::Fixed(Symbol::Number(_)) => Part::AnyNumber,
        _ => *part,
    };
    let rows = parts.split(|part| matches!(part, Part::Break));
    rows.map(|row| spelling(&Vec::from_iter(row.iter().map(any))))
        .collect()
}

/// A rule of stars means nothing, wherever it is printed.
pub fn has_words(row: &str) -> bool {
    row.chars().filter(|c| c.is_alphabetic()).count() > 1
}

/// About the first so many bytes.
pub fn start(text: &str, bytes: usize) -> &str {
    let end = (bytes..text.len()).find(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(text.len())]
}
