//! The reference for one dialect: its own rows of the manual, and those that it inherits.

use std::cell::LazyCell;
use std::collections::HashSet;

use language::diagnostic::{Cause, Diagnostic, Severity};
use language::dialects::{Dialect, Rules};
use language::resolve::Program;
use language::source::Span;
use language::syntax::token::{Lexeme, Token};
use language::syntax::vocabulary::words;

use super::differences::difference;
use super::manual::{Entry, Topic, code_in, topics, words_in};
use crate::typos::as_written;
use crate::usage::{Access, usage};

pub struct Reference {
    pub topics: Vec<Topic>,
    /// Every word of every dialect, and those of this one.
    all_words: HashSet<String>,
    own_words: HashSet<String>,
}

/// `RND(x)` and `RND(n)` have one shape.
fn shape(code: &str) -> String {
    code.replace(char::is_lowercase, "")
}

/// `SLEEP seconds` and `SLEEP [seconds]` have one outline.
fn outline(code: &str) -> String {
    shape(code).replace(['[', ']', ',', ' '], "")
}

impl Reference {
    pub fn new(rules: &Rules) -> Self {
        let dialect = rules.dialect;
        let mut reference = Self {
            topics: topics(dialect.name()),
            all_words: HashSet::new(),
            own_words: HashSet::new(),
        };
        for word in words().filter(|word| word.token != Token::Foreign) {
            for part in words_in(&as_written(word.spelling.text)) {
                reference.all_words.insert(part.into());
                if word.spelling.is_in(dialect) {
                    reference.own_words.insert(part.into());
                }
            }
        }
        let mut visited = vec![dialect];
        let nearest = match dialect {
            Dialect::Qbasic => Dialect::Basic80,
            _ => dialect.family(),
        };
        for parent in [nearest, Dialect::Ms, Dialect::Extended] {
            if dialect != Dialect::Extended && !visited.contains(&parent) {
                reference.inherit(parent, rules);
                visited.push(parent);
            }
        }
        reference
    }

    /// Takes the rows of another dialect that hold in this one too.
    fn inherit(&mut self, parent: Dialect, rules: &Rules) {
        let entries = self.topics.iter().flat_map(|topic| &topic.entries);
        let forms: Vec<&str> = entries.flat_map(|entry| code_in(entry.form)).collect();
        let shapes: HashSet<String> = forms.iter().map(|code| shape(code)).collect();
        let outlines: HashSet<String> = forms.iter().map(|code| outline(code)).collect();
        let explained: HashSet<&str> = forms.into_iter().flat_map(words_in).collect();

        for mut topic in topics(parent.name()) {
            topic.entries.retain(|entry| {
                let mut usable = code_in(entry.form).filter(|code| self.can_run(code));
                if topic.is_foreign {
                    let cures: Vec<&str> = code_in(&entry.meaning).collect();
                    let is_ours =
                        |code: &&str| self.keywords(code).count() > 0 && self.can_run(code);
                    !cures.is_empty() && cures.iter().all(is_ours) && !self.has_all(entry.form)
                } else if parent == Dialect::Extended {
                    // Its ways are its own, so it only fills the gaps.
                    usable.any(|code| self.keywords(code).any(|word| !explained.contains(word)))
                } else {
                    let is_replaced = code_in(entry.form).any(|code| shapes.contains(&shape(code)))
                        || code_in(entry.form).all(|code| outlines.contains(&outline(code)));
                    usable.next().is_some() && !is_replaced
                }
            });
            let only_there = format!("In `{}`", parent.name());
            for entry in &mut topic.entries {
                let sentences = entry.meaning.split_inclusive(". ");
                let general: String = sentences
                    .filter(|it| !it.starts_with(&only_there))
                    .collect();
                let first_word = words_in(entry.form).next().unwrap_or_default();
                let own = difference(first_word, rules).filter(|_| general != entry.meaning);
                entry.meaning = format!("{} {}", general.trim_end(), own.unwrap_or_default());
                entry.meaning.truncate(entry.meaning.trim_end().len());
            }
            topic.example = None;
            if !topic.entries.is_empty() {
                self.topics.push(topic);
            }
        }
    }

    fn keywords<'a>(&self, code: &'a str) -> impl Iterator<Item = &'a str> {
        words_in(code).filter(|word| self.all_words.contains(*word))
    }

    /// Whether the dialect has each word of a form, apart from those in square brackets.
    fn can_run(&self, code: &str) -> bool {
        let required = code.split('[').filter_map(|part| part.rsplit(']').next());
        let mut words = required.flat_map(|part| self.keywords(part));
        words.all(|word| self.own_words.contains(word))
    }

    fn has_all(&self, form: &str) -> bool {
        let words = code_in(form).flat_map(words_in);
        let mut words = words.filter(|word| word.starts_with(char::is_uppercase));
        words.all(|word| self.own_words.contains(word))
    }

    /// The entries for a word of the dialect, or else what to write in place of another BASIC's.
    pub fn about(&self, word: &str) -> Vec<Entry> {
        let upper = word.to_uppercase();
        let is_own = |word: &str| self.own_words.contains(word);
        let is_own = upper.split(' ').all(is_own) || is_own(&format!("{upper}$"));
        let mut entries = self.find(word, !is_own);
        if entries.is_empty() && is_own {
            // ERL has no row, but is explained in that of ON ERROR.
            let topics = self.topics.iter().filter(|topic| !topic.is_foreign);
            let explains = |entry: &&Entry| code_in(&entry.meaning).any(|code| code == upper);
            entries.extend(topics.flat_map(|it| &it.entries).find(explains).cloned());
        }
        // For STEP, FOR is the answer. For FOR, it is a better one than EXIT FOR.
        entries.sort_by_key(|entry| !code_in(entry.form).any(|code| code.starts_with(&upper)));
        entries
    }

    /// What to write in place of a word that this dialect lacks and another BASIC has.
    fn instead_of(&self, word: &str) -> Option<Entry> {
        let is_own = self.own_words.contains(&word.to_uppercase());
        self.find(word, true).pop().filter(|_| !is_own)
    }

    fn find(&self, word: &str, is_foreign: bool) -> Vec<Entry> {
        let topics = self.topics.iter();
        let topics = topics.filter(|topic| topic.is_foreign == is_foreign);
        let entries = topics.flat_map(|topic| &topic.entries);
        let found = entries.filter(|entry| entry.mentions(word));
        found.cloned().collect()
    }

    pub(super) fn about_keyword(&self, keyword: &str) -> Vec<Entry> {
        let entries = self.about(keyword);
        match keyword.split_once(' ') {
            Some((first, _)) if entries.is_empty() => self.about(first),
            _ => entries,
        }
    }
}

/// The word that touches an offset, and the help for it. A name of the program's own has none.
pub fn help_at(program: &Program, offset: u32) -> Option<(Span, Vec<Entry>)> {
    let tokens = &program.tree.tokens;
    let after = tokens.partition_point(|lexeme| lexeme.span.start <= offset);
    let reference = Reference::new(&program.rules);
    let touching = tokens[after.saturating_sub(2)..after].iter().rev();
    touching
        .filter(|lexeme| lexeme.span.end >= offset)
        .map(|lexeme| (lexeme.span, about_token(lexeme, program, &reference)))
        .find(|(_, entries)| !entries.is_empty())
}

fn about_token(lexeme: &Lexeme, program: &Program, reference: &Reference) -> Vec<Entry> {
    let upper = program.text(lexeme.span).to_uppercase();
    match lexeme.token {
        Token::Name(_) | Token::SubName(_) if defined_names(program).contains(&*upper) => {
            Vec::new()
        }
        Token::Name(_) | Token::SubName(_) => reference.about(&upper),
        Token::Number | Token::LineNumber | Token::Text | Token::Label(_) => Vec::new(),
        // By its token, so that `?`, `P.` and `GO TO` are all found.
        token => {
            let dialect = program.rules.dialect;
            let own = words().filter(|word| word.token == token && word.spelling.is_in(dialect));
            let mut spellings: Vec<String> = own.map(|it| as_written(it.spelling.text)).collect();
            spellings.sort_by_key(|spelling| !upper.starts_with(spelling));
            let mut found = spellings.iter().map(|word| reference.about_keyword(word));
            found
                .find(|entries| !entries.is_empty())
                .unwrap_or_default()
        }
    }
}

/// The variables that a program sets or is passed, and its routines, in upper case.
fn defined_names(program: &Program) -> HashSet<&str> {
    let usage = usage(program).into_iter();
    let set = usage.filter(|(_, uses)| uses.iter().any(|found| found.access != Access::Read));
    let parameters = program.routines.iter().flat_map(|it| &it.parameters);
    let variables = set.map(|(id, _)| id).chain(parameters.copied());
    let routines = program.routines.iter().map(|routine| &routine.name);
    let names = variables.map(|id| &program.symbol(id).name).chain(routines);
    names.map(String::as_str).collect()
}

/// Where a finding comes from another BASIC's word, makes its help say what to write here.
pub fn point_to_own_words(program: &Program, findings: &mut [Diagnostic]) {
    let context = LazyCell::new(|| (Reference::new(&program.rules), defined_names(program)));
    for finding in findings {
        let is_error = finding.severity == Severity::Error;
        let tokens = match program.listing.line_at(finding.span) {
            // `GET k$` may fail at either of its words.
            Some(line) if is_error => program.tree.tokens_in(line.body),
            Some(_) if finding.code == Cause::NeverSet => program.tree.tokens_in(finding.span),
            _ => continue,
        };
        let mut clauses = tokens.split_inclusive(|lexeme| lexeme.token.ends_clause());
        let clause = clauses.rfind(|clause| clause[0].span.start <= finding.span.start);
        let (reference, defined) = &*context;
        let advice = clause.unwrap_or_default().iter().find_map(|lexeme| {
            let word = program.text(lexeme.span).to_uppercase();
            let is_name = matches!(lexeme.token, Token::Name(_) | Token::SubName(_));
            let is_unknown = is_name && word.len() > 1 && !defined.contains(word.as_str());
            let Entry { meaning, .. } = is_unknown.then(|| reference.instead_of(&word))??;
            Some(format!("`{word}` is another BASIC's word. {meaning}"))
        });
        if advice.is_some() {
            (finding.help, finding.fix) = (advice, None);
        }
    }
}
