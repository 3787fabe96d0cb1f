//! From the rows of a file to BASIC lines in running order.

use std::ops::Range;
use std::rc::Rc;

use super::continuation;
use super::literal::is_space;
use super::titles::is_title;
use super::wrapped::{NumberedRow, Wrapped};
use crate::diagnostic::{Cause, Diagnostic, excerpt, printable};
use crate::dialects::Rules;
use crate::dialects::rules::Unnumbered;
use crate::limits;
use crate::source::{Source, Span, petscii};

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub number: Option<u32>,
    /// All of the line, from its number on.
    pub span: Span,
    /// What follows the number.
    pub body: Span,
}

impl Line {
    /// Where its number is written.
    pub fn digits(&self) -> Span {
        Span::of(self.span.start, self.body.start)
    }
}

/// A file that INCLUDE has added to the source.
#[derive(Clone, Debug)]
pub struct Included {
    pub name: String,
    pub rows: Range<usize>,
    /// The INCLUDE in the listing's own text that led to it.
    pub origin: Span,
}

impl Included {
    /// Without its folder.
    pub fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub struct Listing {
    pub source: Rc<Source>,
    /// In running order.
    pub lines: Vec<Line>,
    /// In the order of the file, with the lines that later ones replace.
    pub written: Vec<Line>,
    /// The rows that have no number, and are part of no line.
    pub skipped: Vec<Span>,
    /// What was skipped or replaced, and why the listing cannot run if it cannot.
    pub problems: Vec<Diagnostic>,
    pub included: Vec<Included>,
}

impl Listing {
    fn empty(source: Rc<Source>) -> Self {
        Self {
            problems: source.warnings.clone(),
            source,
            lines: Vec::new(),
            written: Vec::new(),
            skipped: Vec::new(),
            included: Vec::new(),
        }
    }

    pub fn new(source: Rc<Source>, rules: &Rules) -> Self {
        let mut listing = Self::empty(source);
        listing.read_rows(rules);
        listing.put_in_order();
        listing
    }

    /// All of `source` as the body of a single line.
    pub fn of_one_line(source: Rc<Source>) -> Self {
        let whole = Span::new(0, source.text.len());
        let mut listing = Self::empty(source);
        listing.push_command(whole);
        listing
    }

    /// Adds a line that has no number and is not part of the program: a command at the prompt.
    pub fn push_command(&mut self, row: Span) {
        self.lines.push(Line {
            number: None,
            span: row,
            body: row,
        });
    }

    /// The line in which `span` starts.
    pub fn line_at(&self, span: Span) -> Option<&Line> {
        let after = self
            .written
            .partition_point(|line| line.span.start <= span.start);
        self.written[..after]
            .last()
            .filter(|line| span.start <= line.span.end)
    }

    /// The index of the line with a number, where the lines are in order.
    pub fn line_numbered(&self, number: u32) -> Option<usize> {
        let key = |line: &Line| line.number.unwrap_or(u32::MAX);
        self.lines.binary_search_by_key(&number, key).ok()
    }

    /// What messages call a line: its number, or its row in the file if it has none.
    pub fn label(&self, line: &Line) -> u32 {
        line.number
            .unwrap_or_else(|| self.position(line.span).0 as u32)
    }

    /// `12`, or `12 of lib.bas` in an included file.
    pub fn place(&self, line: &Line) -> String {
        match self.included_at(line.span) {
            Some(file) => printable(&format!("{} of {}", self.label(line), file.file_name())),
            None => self.label(line).to_string(),
        }
    }

    pub fn included_at(&self, span: Span) -> Option<&Included> {
        let holds = |file: &&Included| file.rows.contains(&self.source.row_of(span));
        self.included.iter().find(holds)
    }

    /// The name of the file in which `span` starts.
    pub fn file_at(&self, span: Span) -> &str {
        self.included_at(span)
            .map_or(&self.source.name, |file| &file.name)
    }

    /// The row and the column in that file, both counted from 1.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let (row, column) = self.source.position(span);
        let first_row = self.included_at(span).map_or(0, |file| file.rows.start);
        (row - first_row, column)
    }

    /// For an editor, which shows only the listing's own text.
    pub fn in_own_text(&self, span: Span) -> Span {
        self.included_at(span).map_or(span, |file| file.origin)
    }

    pub fn own_text(&self) -> &str {
        match self.included.first() {
            Some(file) => &self.source.text[..self.source.rows[file.rows.start - 1].end as usize],
            None => &self.source.text,
        }
    }

    pub fn text_of(&self, file: &Included) -> &str {
        let rows = &self.source.rows;
        self.source
            .slice(rows[file.rows.start].to(rows[file.rows.end - 1]))
    }

    pub fn warn(&mut self, code: Cause, span: Span, message: String) {
        self.problems.push(Diagnostic::warning(code, span, message));
    }

    fn read_rows(&mut self, rules: &Rules) {
        let source = Rc::clone(&self.source);
        let mut strays: Vec<Span> = Vec::new();
        let ends_with_cr = continuation::ends_lines_with_cr(&source.text);
        for (index, &row) in source.rows.iter().enumerate() {
            let text = source.slice(row).trim_start_matches(is_space);
            if text.is_empty()
                || (row.start == 0 && text.starts_with("#!"))
                || (self.written.is_empty() && petscii::is_from_petcat(text))
            {
                continue;
            }
            let span = Span::of(row.end - text.len() as u32, row.end);
            let mut digits = text.bytes().take_while(u8::is_ascii_digit).count();
            let numbered = split_number(text).map(|(number, rest)| {
                let mut later = source.rows[index + 1..].iter();
                NumberedRow {
                    number,
                    rest,
                    previous: self.written.last().and_then(|line| line.number),
                    next: later.find_map(|&row| Some(split_number(source.slice(row))?.0)),
                }
            });
            // Where lines need no numbers, a number is only a label, and has no order.
            let needs_numbers = rules.syntax.unnumbered_lines != Unnumbered::Line;
            let numbered = numbered.filter(|_| needs_numbers && !source.is_tokenised);
            if let Some(line) = self.written.last_mut().filter(|_| strays.is_empty()) {
                let wrapped = numbered.map_or(Wrapped::No, |row| {
                    row.is_wrapped_from(source.slice(line.body))
                });
                if wrapped == Wrapped::Yes
                    || continuation::goes_on(&source, line.body, row, ends_with_cr, rules)
                {
                    (line.span.end, line.body.end) = (row.end, row.end);
                    continue;
                }
                if wrapped == Wrapped::Perhaps {
                    let message = format!(
                        "row {} of the file, `{}`, is read as a line; if it wrapped, join it to line {}",
                        index + 1,
                        excerpt(text),
                        line.number.unwrap_or_default()
                    );
                    self.warn(Cause::WrappedRow, span, message);
                }
            } else if self.written.is_empty()
                && numbered.is_some_and(|row| {
                    row.next.is_some() && is_title(row.rest, row.is_in_sequence())
                })
            {
                digits = 0;
            }
            if digits == 0 && needs_numbers {
                strays.push(span);
                continue;
            }
            self.place_strays(&strays, rules);
            strays.clear();
            let body = Span::of(span.start + digits as u32, span.end);
            let limit = limits::HIGHEST_LINE_NUMBER;
            let number = text[..digits].parse().ok().filter(|&n| n <= limit);
            if digits > 0 && number.is_none() {
                let message = format!("this line number is over the limit of {limit}");
                self.problems
                    .push(Diagnostic::error(Cause::Limit, span, message));
            }
            self.written.push(Line { number, span, body });
        }
        match strays.first() {
            Some(&first) if self.written.is_empty() => {
                let message = "no line of this file has a number";
                self.problems.push(unnumbered(first, message));
            }
            // The READY or RUN that closes a printed listing continues nothing.
            Some(_) => self.skip(&strays, "after the last numbered line"),
            None => {}
        }
    }

    /// Deals with the unnumbered rows before a numbered one.
    fn place_strays(&mut self, strays: &[Span], rules: &Rules) {
        let Some(last) = strays.last() else { return };
        match self.written.last_mut() {
            None => self.skip(strays, "above the first numbered line"),
            Some(line) if rules.syntax.unnumbered_lines == Unnumbered::Continuation => {
                line.span.end = last.end;
                line.body.end = last.end;
            }
            Some(line) => {
                let previous = line.number.unwrap_or_default();
                let reason = format!(
                    "without a line number (if it wrapped, join it to line {previous}; \
                     OPTION EXTENDED allows unnumbered lines)"
                );
                self.skip(strays, &reason);
            }
        }
    }

    fn skip(&mut self, rows: &[Span], reason: &str) {
        self.skipped.extend(rows);
        let text = excerpt(self.source.slice(rows[0]));
        let mut message = format!("skipped text {reason}: `{text}`");
        if rows.len() > 1 {
            message += &format!(" and {} more", rows.len() - 1);
        }
        self.warn(Cause::SkippedText, rows[0], message);
    }

    /// As when lines are typed: a later one replaces an earlier one, and a bare number deletes.
    fn put_in_order(&mut self) {
        let mut sorted = self.written.clone();
        if sorted.iter().any(|line| line.number.is_none()) {
            self.lines = sorted;
            return;
        }
        sorted.sort_by_key(|line| line.number);
        for versions in sorted.chunk_by(|a, b| a.number == b.number) {
            let last = versions[versions.len() - 1];
            if let [.., earlier, _] = versions {
                let row = self.source.row_of(earlier.span) + 1;
                let message = format!("repeated line number; this replaces row {row} of the file");

                self.warn(Cause::RepeatedLine, last.digits(), message);
                if self.source.slice(last.body).chars().all(is_space) {
                    continue;
                }
            }
            self.lines.push(last);
        }
    }
}

/// The error of a listing that lacks the line numbers that its dialect needs.
pub fn unnumbered(span: Span, message: &str) -> Diagnostic {
    let help = "to write without line numbers, begin with OPTION EXTENDED";
    Diagnostic::error(Cause::NoLineNumbers, span, message).with_help(help)
}

/// The number that a row begins with, and the rest of the row.
fn split_number(row: &str) -> Option<(u32, &str)> {
    let row = row.trim_start_matches(is_space);
    let rest = row.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((row[..row.len() - rest.len()].parse().ok()?, rest))
}
