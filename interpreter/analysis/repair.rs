//! Finds the small edit that mends a faulty statement.
//!
//! Each kind of typo proposes edits, and the parser judges them. So no advice is given that would
//! leave the statement as faulty as it was.

use language::diagnostic::{Fix, excerpt};
use language::resolve::Program;
use language::source::Span;
use language::syntax::keywords::{is_name_part, strip_spelling};

use language::syntax::token::{Lexeme, Token, extent};
use language::syntax::vocabulary::spelt;

use super::tokens::Tokens;
use super::typos::{Advice, Keywords, letter_like, number_like};

/// The search stops after this much text, so that a file of nothing but faults is still quick.
const BYTES_TO_TRY: usize = 4 << 20;
/// Starting the parser, and each fault that it meets, cost as much as reading this many bytes.
const BYTES_PER_TRIAL: usize = 200;
/// Each trial reads the whole line, so only its first few faults are tried.
const FAULTS_PER_LINE: usize = 5;
/// Each kind of typo proposes this many edits at most: those nearest to the fault.
const EDITS_PER_KIND: usize = 12;

struct Repair {
    /// In the order of the text. There is at least one.
    edits: Vec<(Span, String)>,
    advice: String,
    /// The edits only show that the advice would work, and are not what a person would write.
    is_rough: bool,
}

impl Repair {
    fn new(span: Span, text: &str, advice: String) -> Self {
        Self {
            edits: vec![(span, text.into())],
            advice,
            is_rough: false,
        }
    }

    /// Several repairs as one, leaving out any that overlaps the one before.
    fn all_of(mut repairs: Vec<Self>) -> Option<Self> {
        repairs.sort_by_key(|repair| repair.edits[0].0.start);
        repairs.into_iter().reduce(|mut whole, part| {
            if whole.edits[whole.edits.len() - 1].0.end <= part.edits[0].0.start {
                whole.edits.extend(part.edits);
                if !whole.advice.contains(&part.advice) {
                    whole.advice = format!("{} {}", whole.advice, part.advice);
                }
            }
            whole
        })
    }
}

pub struct Repairer<'a> {
    program: &'a Program,
    tokens: &'a Tokens<'a>,
    keywords: &'a Keywords,
    bytes_left: usize,
    /// The line of the last fault, and how many it has had.
    line: (Span, usize),
}

impl<'a> Repairer<'a> {
    pub fn new(program: &'a Program, tokens: &'a Tokens<'a>, keywords: &'a Keywords) -> Self {
        Self {
            program,
            tokens,
            keywords,
            bytes_left: BYTES_TO_TRY,
            line: (Span::default(), 0),
        }
    }

    /// How to mend `statement`, in which the parser stopped at `fault`.
    pub fn advice(&mut self, statement: Span, fault: Span) -> Option<Advice> {
        let body = self.program.listing.line_at(statement)?.body;
        let earlier = if self.line.0 == body { self.line.1 } else { 0 };
        self.line = (body, earlier + 1);
        if self.line.1 > FAULTS_PER_LINE {
            return None;
        }
        let faults = self.count_faults(body, &[])?;
        let tokens = self.tokens.within(statement);
        let has_digit = |it: &Repair| {
            self.text(it.edits[0].0)
                .contains(|c: char| c.is_ascii_digit())
        };
        let mut typos = self.mistaken_keywords(tokens);
        typos.extend(self.mistaken_numbers(tokens).into_iter().filter(has_digit));
        let kinds = [
            self.mistaken_keywords(tokens),
            self.mistaken_numbers(tokens),
            Vec::from_iter(Repair::all_of(typos)),
            self.mistaken_names(tokens),
            self.hidden_keywords(tokens),
            self.misspelt_keywords(tokens),
            self.missing_quotes(body, tokens),
            self.unbalanced_brackets(tokens, fault),
            Vec::from_iter(Repair::all_of(self.hidden_keywords(tokens))),
        ];
        let nearest = |mut repairs: Vec<Repair>| {
            if repairs.len() > EDITS_PER_KIND {
                repairs.sort_by_key(|repair| repair.edits[0].0.start.abs_diff(fault.start));
            }
            repairs.into_iter().take(EDITS_PER_KIND)
        };
        let mut repairs = kinds.into_iter().flat_map(nearest);
        let repair = repairs.find(|it| {
            self.count_faults(body, &it.edits)
                .is_some_and(|n| n < faults)
        })?;
        let (edits, help) = (repair.edits, repair.advice);
        let span = edits[0].0.to(edits[edits.len() - 1].0);
        let replacement = self.edited(span, &edits);
        let fix = (!repair.is_rough).then_some(Fix { span, replacement });
        Some(Advice { help, fix })
    }

    fn text(&self, span: Span) -> &'a str {
        self.program.text(span)
    }

    /// The text at `whole`, after edits inside it.
    fn edited(&self, whole: Span, edits: &[(Span, String)]) -> String {
        let mut text = self.text(whole).to_string();
        for (span, new) in edits.iter().rev() {
            let within = Span::of(span.start - whole.start, span.end - whole.start);
            text.replace_range(within.range(), new);
        }
        text
    }

    /// The faults of form that a line would have after `edits`.
    fn count_faults(&mut self, body: Span, edits: &[(Span, String)]) -> Option<usize> {
        let cost = BYTES_PER_TRIAL + body.range().len();
        self.bytes_left = self.bytes_left.checked_sub(cost)?;
        let alone = Program::of_line(&self.edited(body, edits), self.program.rules)?;
        let faults = alone
            .statements
            .iter()
            .filter(|it| it.kind.is_unreadable())
            .count();
        self.bytes_left = self.bytes_left.saturating_sub(faults * BYTES_PER_TRIAL);
        Some(faults)
    }

    /// A part of a word may be wrong, as in `PRNTA`, but the advice is about all of it.
    fn replace(&self, span: Span, meant: &str) -> Repair {
        let text = &self.program.listing.source.text;

        let (before, after) = (&text[..span.range().start], &text[span.range().end..]);
        let mut word = span.range();
        if meant.starts_with(is_letter) {
            // A keyword before it is a word of its own, as in `THENGOSUP`.
            let start = before.trim_end_matches(char::is_alphabetic).len();
            let letters = Span::new(start, word.start);
            let mut earlier = self.tokens.within(letters).iter();
            let keyword =
                earlier.rfind(|one| self.tokens.is_keyword(one) && one.span.end <= span.start);
            word.start = keyword.map_or(letters.start, |keyword| keyword.span.end) as usize;
            word.end = text.len() - after.trim_start_matches(is_letter).len();
        }
        let rest = &after[..word.end - span.range().end];
        let meant = format!("{}{meant}{rest}", &before[word.start..]);
        let word = Span::new(word.start, word.end);
        let advice = Advice::did_you_mean(&meant, word, self.program).help;
        Repair::new(word, &meant, advice)
    }

    /// Each position in the names, numbers and keywords, and the rest of the statement from there.
    fn positions(&self, tokens: &[Lexeme]) -> Vec<(usize, &'a str)> {
        let code = tokens
            .iter()
            .filter(|l| !matches!(l.token, Token::Text | Token::Comment));
        let end = tokens.last().map_or(0, |last| last.span.range().end);
        let text = &self.program.listing.source.text;
        code.flat_map(|l| l.span.range())
            .filter_map(|at| Some((at, text.get(at..end)?)))
            .collect()
    }

    /// `PR1NT`
    fn mistaken_keywords(&self, tokens: &[Lexeme]) -> Vec<Repair> {
        let mut repairs = Vec::new();
        for (at, rest) in self.positions(tokens) {
            let keywords = self.keywords.mistaken_at(rest);
            repairs.extend(keywords.map(|word| self.replace(Span::new(at, at + word.len()), word)));
        }
        repairs
    }

    /// `GOTO 1O0`
    fn mistaken_numbers(&self, tokens: &[Lexeme]) -> Vec<Repair> {
        let is_piece =
            |l: &Lexeme| matches!(l.token, Token::Name(_) | Token::Number | Token::LineNumber);
        let runs = tokens.chunk_by(|a, b| is_piece(a) && is_piece(b) && a.span.end == b.span.start);
        let repair = |span| Some(self.replace(span, &number_like(self.text(span))?));
        let mut repairs: Vec<Repair> = runs.map(extent).filter_map(repair).collect();
        // A lone I or S is most likely a variable.
        repairs.sort_by_key(|repair| repair.edits[0].1.len() == 1);
        repairs
    }

    /// `FOR 1=1 TO 9`
    fn mistaken_names(&self, tokens: &[Lexeme]) -> Vec<Repair> {
        let numbers = tokens
            .iter()
            .filter(|lexeme| matches!(lexeme.token, Token::Number | Token::LineNumber));
        let repair = |number: &Lexeme| {
            let start = number.span.range().start;
            let rest = self.text(number.span.to(extent(tokens)));
            let length = match rest.as_bytes() {
                [_, b'0'..=b'9', b'$', ..] => 3,
                [_, b'0'..=b'9' | b'$', ..] => 2,
                _ => 1,
            };
            let meant = format!("{}{}", letter_like(rest.chars().next()?)?, &rest[1..length]);
            Some(self.replace(Span::new(start, start + length), &meant))
        };
        numbers.filter_map(repair).collect()
    }

    /// `SCORE=0`
    fn hidden_keywords(&self, tokens: &[Lexeme]) -> Vec<Repair> {
        let repair = |word: &[Lexeme]| {
            let (keyword, span) = (self.tokens.hidden_keyword(word)?, extent(word));
            let name = self.text(span);
            let (plain_name, name) = (if name.ends_with('$') { "X$" } else { "X" }, excerpt(name));
            let advice = format!("`{name}` holds the keyword `{keyword}`: rename it.");
            let mut repair = Repair::new(span, plain_name, advice);
            repair.is_rough = true;
            Some(repair)
        };
        self.tokens.words(tokens).filter_map(repair).collect()
    }

    /// `PRNT`, also with what follows run on, as in `GOTP100`.
    fn misspelt_keywords(&self, tokens: &[Lexeme]) -> Vec<Repair> {
        let text = &self.program.listing.source.text;
        let mut repairs = Vec::new();
        for (at, rest) in self.positions(tokens) {
            let starts_token = !self.tokens.within(Span::new(at, at + 1)).is_empty();
            let runs_together = !self.program.rules.syntax.whole_words;
            let is_inside_word = text[..at].ends_with(|c: char| c.is_ascii_alphabetic());
            if is_inside_word && !(starts_token && runs_together) {
                continue;
            }
            let word = rest.len() - rest.trim_start_matches(is_letter).len();
            // A keyword of some dialect is no typo.
            if spelt(&rest[..word]).next().is_some() {
                continue;
            }
            // A part of a word counts only when it is long enough to be telling.
            let is_telling = |&length: &usize| length == word || (runs_together && length > 3);
            for length in (2..=word.min(16)).rev().filter(is_telling) {
                let is_there = |keyword: &str| strip_spelling(rest, keyword, false).is_some();
                let near = self.keywords.near(&rest[..length]);
                let near = near.filter(|(keyword, _)| length == word || !is_there(keyword));
                let span = Span::new(at, at + length);
                repairs
                    .extend(near.map(|(keyword, _)| (length < word, self.replace(span, keyword))));
            }
        }
        repairs.sort_by_key(|(is_part, repair)| (*is_part, repair.edits[0].1.len() < 3));
        repairs.into_iter().map(|(_, repair)| repair).collect()
    }

    /// `PRINT HELLO"`, `IF A$="Y THEN 10`
    fn missing_quotes(&self, body: Span, tokens: &[Lexeme]) -> Vec<Repair> {
        let quotes = self.text(body).matches(['"', '“', '”']).count();
        if quotes.is_multiple_of(2) {
            return Vec::new();
        }
        let text = &self.program.listing.source.text;
        let mut places = Vec::new();
        for (index, lexeme) in tokens.iter().enumerate() {
            let inside = self.text(lexeme.span);
            if inside.starts_with(['"', '“']) {
                let upper = inside.to_ascii_uppercase();
                let ends = [" THEN", "THEN", " OR ", " AND ", ";", ":", ")", ","];
                let ends = ends.into_iter().filter_map(|end| upper.rfind(end));
                let start = lexeme.span.range().start;
                places.extend(ends.chain([inside.len()]).map(|at| start + at));
            } else if matches!(
                tokens[index.saturating_sub(1)].token,
                Token::Print | Token::Input | Token::Equals | Token::Relation(_) | Token::Semicolon
            ) && index > 0
            {
                places.push(lexeme.span.range().start);
            }
        }
        let repair = |at: usize| {
            let advice = match &*excerpt(text[at..body.range().end].trim()) {
                "" => "a quote is missing: add `\"` at the end".into(),
                rest => format!("a quote is missing: add `\"` before `{rest}`"),
            };
            Repair::new(Span::new(at, at), "\"", advice)
        };
        places.into_iter().map(repair).collect()
    }

    fn unbalanced_brackets(&self, tokens: &[Lexeme], fault: Span) -> Vec<Repair> {
        let count = |token: Token| tokens.iter().filter(|lexeme| lexeme.token == token).count();
        let (opened, closed) = (count(Token::Open), count(Token::Close));
        let mut repairs = Vec::new();
        if opened > closed {
            let missing = ")".repeat(opened - closed);
            let earlier = tokens.iter().rev().filter(|it| it.span.end <= fault.start);
            repairs.extend(earlier.map(|Lexeme { span, .. }| {
                let after = excerpt(self.text(*span));
                let advice =
                    format!("a bracket is never closed: add `{missing}`, perhaps after `{after}`");
                Repair::new(Span::at(span.end), &missing, advice)
            }));
        } else if opened < closed {
            if self.text(fault) == ")" {
                let advice = "remove this `)`, or add the `(` that it should close";
                repairs.push(Repair::new(fault, " ", advice.into()));
            }
            let functions = tokens.iter().filter(|lexeme| lexeme.token.takes_brackets());
            repairs.extend(functions.map(|Lexeme { span, .. }| {
                let advice = format!("a `(` is missing, perhaps after `{}`", self.text(*span));
                Repair::new(Span::at(span.end), "(", advice)
            }));
        }
        repairs
    }
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '$'
}

/// The advice for a row that starts with what only looks like a line number, such as `1O0`.
pub fn mistaken_line_number(row: Span, program: &Program) -> Option<Advice> {
    let text = program.text(row);
    let word = &text[..text.len() - text.trim_start_matches(is_name_part).len()];
    let meant = number_like(word).filter(|_| word.contains(|c: char| c.is_ascii_digit()))?;
    let span = row.first(word.len());
    text[word.len()..]
        .starts_with(' ')
        .then(|| Advice::did_you_mean(&meant, span, program))
}
