//! `INCLUDE "lib.bas"`, which stands for the lines of another file.
//!
//! The included text is added after the listing's own, so every place in the listing keeps its
//! offset, and the listing notes which rows are whose. Only the order of the lines changes.

use std::rc::Rc;

use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::dialects::Rules;
use crate::dialects::rules::Unnumbered;
use crate::limits;
use crate::resolve::Program;
use crate::source::{Source, Span};
use crate::syntax::ast::{Kind, Setting};
use crate::syntax::listing::{Included, Line, Listing};
use crate::syntax::literal::string_value;
use crate::syntax::token::{Lexeme, Token};

const MOST_FILES: usize = 100;

/// Gives the name and the bytes of the listing that is beside the first and is called so, in
/// either case.
pub type Reader<'a> = &'a mut dyn FnMut(&str) -> Result<(String, Vec<u8>), String>;

/// The file that INCLUDE or CHAIN means by `name`, in lower case.
pub fn file_name(name: &str) -> String {
    let name = name.trim().to_lowercase();
    format!("{}.bas", name.trim_end_matches(".bas"))
}

/// Each INCLUDE in a program that has not been expanded, with the file that it names, or `None` if
/// it is not written as it must be.
pub fn directives(program: &Program) -> Vec<(Line, Option<String>)> {
    let word = program.tree.names.find("INCLUDE").map(Token::Name);
    if word.is_none() || program.rules.syntax.unnumbered_lines != Unnumbered::Line {
        return Vec::new();
    }
    let directive = |line: &Line| {
        let tokens = program.tree.tokens_in(line.span);
        let is_directive = |it: &[Lexeme]| Some(it[0].token) == word && it[1].token == Token::Text;
        let at = tokens.windows(2).position(is_directive)?;
        if at > 0 && !tokens[at - 1].token.ends_clause() {
            return None;
        }
        let ends_line = tokens.get(2).is_none_or(|it| it.token == Token::Comment);
        let is_alone = at == 0 && line.number.is_none() && ends_line;
        let name = || file_name(&string_value(program.text(tokens[1].span), &program.rules));
        Some((*line, is_alone.then(name)))
    };
    let lines = program.listing.written.iter();
    lines.filter_map(directive).collect()
}

/// The program with the lines of every file that it includes.
pub fn expand(program: Program, read: Reader) -> Program {
    if directives(&program).is_empty() {
        return program;
    }
    let (source, rules) = (&program.listing.source, program.rules);
    let own_name = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let mut joined = Joined {
        rules,
        read,
        text: up_to_last_row(source).into(),
        rows: source.rows.clone(),
        listing: Listing {
            lines: Vec::new(),
            problems: problems_of_loading(&program),
            ..program.listing.clone()
        },
        open: vec![file_name(own_name)],
        seen: Vec::new(),
    };
    joined.add_lines(&program, 0, None);
    let mut listing = joined.listing;
    if listing.problems.iter().any(|it| it.code == Cause::Include) {
        // Any other error might only follow from what is missing.
        listing.lines.clear();
    }
    listing.source = Rc::new(Source {
        name: source.name.clone(),
        text: joined.text,
        rows: joined.rows,
        ..Source::default()
    });
    Program::of_listing(listing, rules)
}

/// Leaves out what the resolver has said, as it had not seen the other files.
fn problems_of_loading(program: &Program) -> Vec<Diagnostic> {
    let (source, rules) = (&program.listing.source, program.rules);
    let fresh = Listing::new(Rc::clone(source), &rules);
    let of_rows = fresh.problems.len();
    let resolved = Program::of_listing(fresh, rules).listing.problems;
    let mut problems = program.listing.problems.clone();
    problems.retain(|problem| !resolved[of_rows..].contains(problem));
    problems
}

fn up_to_last_row(source: &Source) -> &str {
    &source.text[..source.rows[source.rows.len() - 1].end as usize]
}

struct Joined<'a> {
    rules: Rules,
    read: Reader<'a>,
    text: String,
    rows: Vec<Span>,
    listing: Listing,
    /// The files whose lines are being added, outermost first.
    open: Vec<String>,
    seen: Vec<String>,
}

impl Joined<'_> {
    /// `part` starts at `offset` in the text. `origin` is the listing's own INCLUDE that led to it.
    fn add_lines(&mut self, part: &Program, offset: u32, origin: Option<Span>) {
        let mut directives = directives(part).into_iter().peekable();
        // A library may begin so, to be checked by itself.
        let mut statements = part.tree.statements.iter();
        let heading = statements.find(|it| matches!(it.kind, Kind::Option(Setting::Extended)));
        let heading = heading.filter(|_| origin.is_some()).map(|it| it.span);
        for line in &part.listing.written {
            let span = moved(line.span, offset);
            let outcome = match directives.next_if(|(next, _)| next.span == line.span) {
                Some((_, Some(name))) => self.add_file(name, origin.unwrap_or(span)),
                Some((_, None)) => {
                    Err("INCLUDE and a name in quotes must be alone on their line".into())
                }
                None if heading.is_some_and(|heading| heading.start == line.span.start) => Ok(()),
                None => {
                    self.listing.lines.push(moved_line(line, offset));
                    Ok(())
                }
            };
            let error = |why| Diagnostic::error(Cause::Include, span, why);
            self.listing.problems.extend(outcome.err().map(error));
        }
    }

    fn add_file(&mut self, wanted: String, origin: Span) -> Result<(), String> {
        if let Some(first) = self.open.iter().position(|name| *name == wanted) {
            let others = self.open[first + 1..].iter().chain([&wanted]);
            let others: Vec<String> = others.map(|name| excerpt(name)).collect();
            let (first, others) = (excerpt(&wanted), others.join(", which includes "));
            return Err(format!("this is a circle: {first} includes {others}"));
        }
        if self.seen.contains(&wanted) {
            return Ok(());
        }
        if wanted.starts_with('.') || wanted.contains(['/', '\\']) {
            return Err(
                "an included file must be in the folder of the listing, and not hidden".into(),
            );
        }
        self.seen.push(wanted.clone());
        if self.seen.len() > MOST_FILES {
            return Err(format!(
                "this is over the limit of {MOST_FILES} included files"
            ));
        }
        let (name, bytes) = (self.read)(&wanted)?;
        let source = Source::decode(&name, &bytes).map_err(|why| format!("{name}: {why}"))?;
        let offset = self.text.len() + 2;
        let rows = self.rows.len()..self.rows.len() + source.rows.len();
        if offset + source.text.len() > limits::FILE_BYTES || rows.end > limits::ROWS {
            return Err(format!(
                "with {name}, the program is over the limits of a listing"
            ));
        }
        if source.is_tokenised {
            return Err(format!("{name} is tokenised; only text can be included"));
        }
        self.text.extend(["\r\n", up_to_last_row(&source)]);
        let offset = offset as u32;
        self.rows
            .extend(source.rows.iter().map(|&row| moved(row, offset)));
        self.listing.included.push(Included { name, rows, origin });
        for mut warning in source.warnings.clone() {
            warning.span = moved(warning.span, offset);
            self.listing.problems.push(warning);
        }
        let part = Program::new(Rc::new(source), self.rules);
        let lines = part.listing.written.iter();
        self.listing
            .written
            .extend(lines.map(|line| moved_line(line, offset)));
        self.open.push(wanted);
        self.add_lines(&part, offset, Some(origin));
        self.open.pop();
        Ok(())
    }
}

fn moved(span: Span, offset: u32) -> Span {
    Span::of(span.start + offset, span.end + offset)
}

fn moved_line(line: &Line, offset: u32) -> Line {
    Line {
        span: moved(line.span, offset),
        body: moved(line.body, offset),
        ..*line
    }
}
