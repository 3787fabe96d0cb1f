//! The words and names that could finish what is being typed.

use std::collections::{BTreeMap, BTreeSet};

use language::resolve::Program;
use language::source::Span;
use language::syntax::token::Token;
use language::syntax::vocabulary::words;

use super::help::Reference;
use super::highlight::Highlight;
use super::manual::Entry;
use super::navigation::{Subject, mentions, owner_of};
use crate::typos::as_written;

/// A list that is longer is of no use until more has been typed.
const MOST_NAMES: usize = 200;

pub struct Completion {
    pub label: String,
    /// `None` for a variable.
    pub kind: Option<Highlight>,
    pub help: Vec<Entry>,
}

impl Completion {
    fn name(label: &str, kind: Option<Highlight>) -> Self {
        let (label, help) = (label.into(), Vec::new());
        Self { label, kind, help }
    }
}

/// The part of a word that ends at an offset, and what may replace it: the program's names first.
/// There is nothing in a string or a remark, nor once the word is whole and can go no further.
pub fn complete(program: &Program, offset: u32) -> Option<(Span, Vec<Completion>)> {
    let source = &program.listing.source;
    let cursor = Span::new(offset as usize, offset as usize);
    let before = source.row_up_to(source.row_of(cursor), offset);
    let mut words = before.rsplit(|c: char| !c.is_ascii_alphanumeric() && !"_$.".contains(c));
    let word = words.next()?;
    // A line number may touch the first word, and a field follow a bracket.
    let typed = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let span = Span::new(offset as usize - typed.len(), offset as usize);

    let is_prose = program.tree.tokens.iter().any(|lexeme| {
        use Token::{Comment, Data, Image, Remark};
        matches!(lexeme.token, Remark | Comment | Data | Image)
            && lexeme.span.start < span.start
            && span.start <= lexeme.span.end
    });
    let is_number = typed.is_empty() && !word.is_empty();
    if is_prose || is_number || before.matches('"').count() % 2 == 1 {
        return None;
    }

    let typed = typed.to_uppercase();
    if let Some((_, field)) = typed
        .rsplit_once('.')
        .filter(|_| !program.records.is_empty())
    {
        let span = Span::new(offset as usize - field.len(), offset as usize);
        return worth_offering(span, fields(program, field));
    }
    let mut found = names(program, span, &typed);
    found.extend(keywords(program, &typed));
    worth_offering(span, found)
}

fn worth_offering(span: Span, found: Vec<Completion>) -> Option<(Span, Vec<Completion>)> {
    let goes_further = found.iter().any(|it| it.label.len() > span.range().len());
    goes_further.then_some((span, found))
}

/// Those of every TYPE, as the statement is not yet whole enough to tell which is meant.
fn fields(program: &Program, typed: &str) -> Vec<Completion> {
    let tokens = program.tree.tokens.iter();
    let fields = tokens.filter(|lexeme| matches!(lexeme.token, Token::FieldName(_)));
    let labels: BTreeSet<&str> = fields.map(|lexeme| program.text(lexeme.span)).collect();
    let labels = labels
        .into_iter()
        .filter(|it| it.to_uppercase().starts_with(typed));
    labels.map(|label| Completion::name(label, None)).collect()
}

/// Those that can be seen from the word at `span`, each as it is first written.
fn names(program: &Program, span: Span, typed: &str) -> Vec<Completion> {
    let mut lines = program.listing.lines.iter().enumerate();
    let line = lines.rfind(|(_, line)| line.span.start <= span.start);
    let owner = line.and_then(|(index, _)| owner_of(program, index));
    let mut found = BTreeMap::new();
    for mention in mentions(program) {
        let label = program.text(mention.span);
        let kind = match mention.subject {
            Subject::Variable(id) => match program.symbol(id).scope.owner() {
                Some(other) if Some(other) != owner => continue,
                _ => None,
            },
            Subject::Routine(_) | Subject::Line(_) => Some(Highlight::Label),
        };
        let upper = label.to_uppercase();
        let is_name = label.starts_with(char::is_alphabetic);
        if is_name && upper.starts_with(typed) && mention.span.start != span.start {
            found
                .entry(upper)
                .or_insert_with(|| Completion::name(label, kind));
        }
    }
    found.into_values().take(MOST_NAMES).collect()
}

/// Those that the manual explains, which leaves out the spellings that only old listings need.
fn keywords(program: &Program, typed: &str) -> Vec<Completion> {
    let reference = Reference::new(&program.rules);
    let mut found = BTreeMap::new();
    for word in words().filter(|word| word.spelling.is_in(program.rules.dialect)) {
        let label = as_written(word.spelling.text);
        let is_word = label.starts_with(char::is_alphabetic) && !label.contains('.');
        if !is_word || !label.starts_with(typed) || word.token == Token::Foreign {
            continue;
        }
        let kind = Some(match word.token {
            Token::Function(_) => Highlight::Builtin,
            _ => Highlight::Keyword,
        });
        let help = reference.about_keyword(&label);
        if !help.is_empty() {
            found.insert(label.clone(), Completion { label, kind, help });
        }
    }
    found.into_values().collect()
}
