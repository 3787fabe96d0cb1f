//! What a scanner or a typist puts in place of what was meant.

use language::diagnostic::{Diagnostic, Fix, excerpt};
use language::dialects::Rules;
use language::resolve::Program;
use language::resolve::program::RoutineId;
use language::source::Span;
use language::syntax::token::Token;
use language::syntax::typos::differ_by_a_typo;
use language::syntax::vocabulary::{Word, words};

/// The digit that a letter is mistaken for. Any other character is itself, in upper case.
pub fn shape(c: char) -> char {
    match c {
        'I' | 'l' | '|' => '1',
        'O' | 'o' => '0',
        'S' => '5',
        'B' => '8',
        _ => c.to_ascii_uppercase(),
    }
}

/// The letter that a digit, or a small L, is mistaken for.
pub fn letter_like(c: char) -> Option<char> {
    ['I', 'O', 'S', 'B']
        .into_iter()
        .find(|&letter| !c.is_uppercase() && shape(letter) == shape(c))
}

/// Two texts look alike when their shapes are equal.
pub fn shapes(text: &str) -> String {
    text.chars().map(shape).collect()
}

/// The number that `text` looks like, if it is not one already.
pub fn number_like(text: &str) -> Option<String> {
    let digits = shapes(text);
    (digits != text && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

/// `GO TO` is spelt with a space only so that it may have one.
pub fn as_written(spelling: &str) -> String {
    spelling.replace("GO ", "GO").replace("FN ", "FN")
}

/// The keywords of a dialect as people write them: `GOTO`, but `END IF`.
pub struct Keywords(Vec<(String, Token)>);

impl Keywords {
    pub fn new(rules: &Rules) -> Self {
        let is_word = |word: &Word| {
            word.spelling.is_in(rules.dialect)
                && word.token != Token::Foreign
                && word.spelling.text.starts_with(char::is_alphabetic)
        };
        let written = |word: Word| (as_written(word.spelling.text), word.token);
        let mut words: Vec<_> = words().filter(is_word).map(written).collect();
        // `PRNT` is more likely to be PRINT than any shorter word.
        words.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
        Self(words)
    }

    /// The keywords that `text` starts with a look-alike of, as `G0TO10` does.
    pub fn mistaken_at<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let alike = |(a, b): (char, char)| shape(a) == shape(b) || a.to_ascii_uppercase() == b;
        self.0.iter().filter_map(move |(keyword, _)| {
            let start = text.get(..keyword.len())?;
            let is_alike = start.chars().zip(keyword.chars()).all(alike);
            (is_alike && !start.eq_ignore_ascii_case(keyword)).then_some(keyword.as_str())
        })
    }

    /// The keywords that `word` may be a misspelling of.
    pub fn near(&self, word: &str) -> impl Iterator<Item = (&str, Token)> {
        let word = word.to_ascii_uppercase();
        let all = self.0.iter().map(|(keyword, token)| (&keyword[..], *token));
        all.filter(move |(keyword, _)| differ_by_a_typo(&word, keyword))
    }
}

/// What to do about a finding, and the edit that does it if there is one.
pub struct Advice {
    pub help: String,
    pub fix: Option<Fix>,
}

impl Advice {
    /// The advice for every typo, in one form so that a script can read it.
    pub fn did_you_mean(meant: &str, span: Span, program: &Program) -> Self {
        let written = excerpt(program.text(span));
        let help = format!("did you mean `{}` instead of `{written}`?", excerpt(meant));
        let replacement = meant.into();
        let fix = Some(Fix { span, replacement });
        Self { help, fix }
    }

    pub fn plain(help: impl Into<String>) -> Self {
        let help = help.into();
        Self { help, fix: None }
    }

    /// Any help that the finding had becomes a note.
    pub fn give(self, finding: &mut Diagnostic) {
        finding.notes.extend(finding.help.replace(self.help));
        finding.fix = self.fix;
    }
}

/// Names that an unknown one may be a typo for, each with the procedure that owns it if one does.
pub struct Known<'a> {
    program: &'a Program,
    names: Vec<(&'a str, Option<RoutineId>)>,
    bytes: usize,
    bytes_left: usize,
}

impl<'a> Known<'a> {
    pub fn new(program: &'a Program, names: Vec<(&'a str, Option<RoutineId>)>) -> Self {
        Self {
            program,
            bytes: names.iter().map(|(name, _)| name.len()).sum(),
            names,
            // Thousands of unknown names among thousands of known ones must not take minutes.
            bytes_left: 8 << 20,
        }
    }

    /// For the name at `span`, which stands in `procedure` or in the main program.
    pub fn advice(&mut self, span: Span, procedure: Option<RoutineId>) -> Option<Advice> {
        self.bytes_left = self.bytes_left.checked_sub(self.bytes)?;
        let written = self.program.text(span);
        let (upper, shape) = (written.to_ascii_uppercase(), shapes(written));
        // Any two short names are one typo apart.
        let is_near = |name: &str| {
            shapes(name) == shape
                || (name.len().max(upper.len()) > 3
                    && differ_by_a_typo(&name.to_ascii_uppercase(), &upper))
        };
        let (meant, _) = self.names.iter().find(|&&(name, owner)| {
            (owner.is_none() || owner == procedure)
                && !name.eq_ignore_ascii_case(written)
                && is_near(name)
        })?;
        Some(Advice::did_you_mean(meant, span, self.program))
    }
}
