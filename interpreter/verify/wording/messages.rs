//! Cuts the listing's output into messages, each of which is fixed words with values among them.
//!
//! What one statement prints is a piece. Pieces that only ever come together are one message, up to
//! the next question, since a port may order their words as it likes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use language::resolve::Program;

use super::literals::Literals;
use super::spelling::{has_words, rows, spell, squeezed};
use crate::case::{Case, MOST_WORDING_BYTES};
use crate::tokens::Tokens;
use crate::transcript::End;

#[derive(Default)]
pub struct Message {
    pub spelling: String,
    /// How many values it has.
    pub values: usize,
    /// As it was first printed, and the statement that began it.
    pub sample: String,
    pub statement: usize,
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

/// A message in a play, or a piece of one. The ranges are of tokens.
#[derive(Default)]
pub struct Occurrence {
    pub message: usize,
    pub tokens: Range<usize>,
    /// A message's own are followed by those of the last reply, which a port may quote.
    pub values: Vec<Range<usize>>,
    /// The reply, if it asks and is answered.
    pub echo: Option<Range<usize>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Role {
    Opens,
    /// With its spelling.
    Prints(String),
    Asks,
    Ends,
}

/// What tells one piece from another: its role, and the statement that has it.
type Key = (Role, usize);
type Piece = (Key, Occurrence);

pub struct Catalogue {
    pub messages: Vec<Message>,
    /// Each row of words in a message, and in a string that no play printed.
    pub rows: HashSet<String>,
    literals: Literals,
    /// The pieces that run on into the next.
    joined: HashSet<Key>,
    index: HashMap<Vec<Key>, usize>,
}

impl Catalogue {
    /// `waived` has a flag for each statement.
    pub fn new(program: &Program, cases: &[Case], waived: &[bool]) -> Self {
        let literals = Literals::new(program);
        let plays = Vec::from_iter(cases.iter().map(|case| pieces(case, &literals)));
        let is_waived = |key: &Key| matches!(key.0, Role::Prints(_) | Role::Asks) && waived[key.1];
        let joined = joined(&plays, is_waived);
        let (mut messages, mut index) = (Vec::new(), HashMap::new());
        for (tokens, pieces) in &plays {
            let (mut last, mut this_turn) = (None, HashSet::new());
            for group in pieces.chunk_by(|piece, _| joined.contains(&piece.0)) {
                let id = *index.entry(keys(group)).or_insert_with(|| {
                    messages.push(Message::new(group, tokens, is_waived(&group[0].0)));
                    messages.len() - 1
                });
                messages[id].repeats |= !this_turn.insert(id);
                if messages[id].asks {
                    this_turn.clear();
                }
                if let Some(last) = last.replace(id) {
                    messages[id].before.insert(last);
                    messages[last].after.insert(id);
                }
            }
        }
        mark_optional(&mut messages);

        let mut known = HashSet::new();
        for message in messages.iter().filter(|message| !message.is_waived) {
            known.extend(rows(&message.spelling));
        }
        let printed: HashSet<usize> = index.keys().flatten().map(|key| key.1).collect();
        let unprinted = (0..program.statements.len()).filter(|at| !printed.contains(at));
        for string in unprinted.flat_map(|at| &literals.statements[at].strings) {
            let tokens = Tokens::new(string);
            known.extend(rows(&spell(&tokens, 0..tokens.len(), &[])));
        }
        known.retain(|row| has_words(row));
        Self {
            messages,
            rows: known,
            literals,
            joined,
            index,
        }
    }

    /// A play as messages. It stops short at one that the first plays did not have.
    pub fn script<'a>(&self, case: &'a Case) -> (Tokens<'a>, Vec<Occurrence>) {
        let (tokens, pieces) = pieces(case, &self.literals);
        let (mut script, mut last_reply) = (Vec::new(), Vec::new());
        for group in pieces.chunk_by(|piece, _| self.joined.contains(&piece.0)) {
            let Some(&message) = self.index.get(&keys(group)) else {
                break;
            };
            let mut whole = Occurrence {
                message,
                ..merged(group)
            };
            whole.values.extend_from_slice(&last_reply);
            if let Some(echo) = whole.echo.clone() {
                last_reply = values_among(&tokens, echo, |_| false);
            }
            script.push(whole);
        }
        (tokens, script)
    }
}

impl Message {
    fn new(pieces: &[Piece], tokens: &Tokens, is_waived: bool) -> Self {
        let (whole, last) = (merged(pieces), &pieces[pieces.len() - 1]);
        let printer = pieces.iter().find(|piece| !piece.1.tokens.is_empty());
        let ((role, _), (_, statement)) = (&last.0, &printer.unwrap_or(last).0);
        Self {
            spelling: spell(tokens, whole.tokens.clone(), &whole.values),
            values: whole.values.len(),
            sample: tokens.text_of(whole.tokens).into(),
            statement: *statement,
            asks: *role == Role::Asks,
            ends: *role == Role::Ends,
            is_waived,
            ..Self::default()
        }
    }
}

fn keys(pieces: &[Piece]) -> Vec<Key> {
    pieces.iter().map(|piece| piece.0.clone()).collect()
}

fn merged(pieces: &[Piece]) -> Occurrence {
    let (first, last) = (&pieces[0].1, &pieces[pieces.len() - 1].1);
    Occurrence {
        message: 0,
        tokens: first.tokens.start..last.tokens.end,
        values: pieces.iter().flat_map(|it| it.1.values.clone()).collect(),
        echo: last.echo.clone(),
    }
}

/// The pieces that always have the same successor, which has no other predecessor.
fn joined(plays: &[(Tokens, Vec<Piece>)], is_waived: impl Fn(&Key) -> bool) -> HashSet<Key> {
    let mut after: HashMap<&Key, HashSet<Option<&Key>>> = HashMap::new();
    let mut before: HashMap<Option<&Key>, HashSet<&Key>> = HashMap::new();
    for (_, pieces) in plays {
        for (at, (key, _)) in pieces.iter().enumerate() {
            let next = pieces.get(at + 1).map(|next| &next.0);
            after.entry(key).or_default().insert(next);
            before.entry(next).or_default().insert(key);
        }
    }
    after.retain(|key, all| match Vec::from_iter(&*all)[..] {
        [&Some(next)] if before[&Some(next)].len() == 1 => {
            key.0 != Role::Asks && is_waived(key) == is_waived(next)
        }
        _ => false,
    });
    after.into_keys().cloned().collect()
}

fn mark_optional(messages: &mut [Message]) {
    let endings = messages.iter().filter(|message| message.ends).count();
    for id in 0..messages.len() {
        let own = &messages[id];
        let leads_only_here = own.before.iter().all(|&it| messages[it].after.len() == 1);
        let comes_only_after = match own.after.is_empty() {
            true => own.ends && endings == 1,
            false => own.after.iter().all(|&it| messages[it].before.len() == 1),
        };
        messages[id].is_optional =
            own.is_waived || own.spelling.is_empty() || leads_only_here || comes_only_after;
    }
}

fn pieces<'a>(case: &'a Case, literals: &Literals) -> (Tokens<'a>, Vec<Piece>) {
    let (transcript, trace) = (&case.transcript, &case.transcript.trace);
    let all = Tokens::of_start(&transcript.output, MOST_WORDING_BYTES, case.ignore);
    let replies = HashSet::from_iter(case.play.replies.iter().map(|it| it.text().to_lowercase()));
    let piece = |key, tokens, values, echo| {
        (
            key,
            Occurrence {
                message: 0,
                tokens,
                values,
                echo,
            },
        )
    };
    let (mut pieces, mut at) = (vec![piece((Role::Opens, 0), 0..0, Vec::new(), None)], 0);
    let asked = transcript
        .questions
        .iter()
        .take_while(|it| it.echo.end <= all.text.len());
    for question in asked.map(Some).chain([None]) {
        let turn_end = question.map_or(all.text.len(), |question| question.echo.start);
        while all.offset(at) < turn_end {
            let start = all.offset(at);
            let (statement, mut end) = trace.printer_at(start);
            let is_rule = literals.statements[statement].is_rule;
            while is_rule && end < turn_end && trace.printer_at(end).0 == statement {
                end = trace.printer_at(end).1;
            }
            // A string may begin with punctuation, which is no token.
            let bytes = start - all.gap(at).len()..end.min(turn_end);
            let own = at..all.index(bytes.end);
            let fixed = literals.fixed(statement, &all.text[bytes.clone()], &replies);
            let values = values_among(&all, own.clone(), |it| fixed[all.offset(it) - bytes.start]);
            let role = Role::Prints(squeezed(&spell(&all, own.clone(), &values)));
            at = own.end;
            pieces.push(piece((role, statement), own, values, None));
        }
        if let Some(question) = question {
            let (key, echo) = (
                (Role::Asks, question.statement),
                at..all.index(question.echo.end),
            );
            pieces.push(piece(key, at..at, Vec::new(), Some(echo.clone())));
            at = echo.end;
        }
    }
    let last = |role| piece((role, trace.running), at..at, Vec::new(), None);
    let is_whole = all.text.len() == transcript.output.len();
    match transcript.end {
        End::Waiting if is_whole => pieces.push(last(Role::Asks)),
        End::Exited(_) if is_whole => pieces.push(last(Role::Ends)),
        // It may have been cut off in the middle.
        _ => pieces.truncate(1.max(pieces.len() - 1)),
    }
    (all, pieces)
}

/// Each number that is not fixed is a value, and so is each stretch of other such tokens.
fn values_among(
    all: &Tokens,
    some: Range<usize>,
    is_fixed: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let mut values: Vec<Range<usize>> = Vec::new();
    for at in some.filter(|&at| !is_fixed(at)) {
        let is_text = |at| !all.is_number(at);
        match values.last_mut() {
            Some(last) if last.end == at && is_text(at - 1) && is_text(at) => last.end += 1,
            _ => values.push(at..at + 1),
        }
    }
    values
}
