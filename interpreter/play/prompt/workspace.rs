//! The program being edited, kept as it was typed.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use language::dialects::Dialect;
use language::limits;
use language::resolve::Program;
use language::source::Span;
use language::syntax::listing::Line;

use super::arguments::split_number;

#[derive(Default)]
pub struct Workspace {
    /// A program with any unnumbered line is kept here as the rows of its file, because sorting it
    /// would change it. Otherwise these are the rows above the first line.
    rows: Vec<String>,
    is_unnumbered: bool,
    lines: BTreeMap<u32, String>,
    /// Where a line feed alone continues a line, that needs CRLF to end one.
    needs_crlf: bool,
    /// The rows after a line that are no part of it. They stay when the line goes.
    notes: BTreeMap<u32, Vec<String>>,
    /// Where it was loaded from or last saved.
    pub path: Option<PathBuf>,
    pub on_disk: OnDisk,
    pub is_changed: bool,
    /// For a tokenised file, whose text alone might not say so.
    pub dialect: Option<Dialect>,
}

/// What the file at the workspace's path held when it was last read or written.
#[derive(Clone, Default)]
pub enum OnDisk {
    #[default]
    Nothing,
    /// These bytes, all of which are in the workspace.
    Same(Vec<u8>),
    /// More than SAVE would write back, in the way that this says.
    Unlike(&'static str),
}

/// The notes at the end of the file follow this, so that they stay at the end.
const LAST: u32 = u32::MAX;

impl Workspace {
    pub fn of(program: &Program) -> Self {
        let (listing, source) = (&program.listing, &program.listing.source);
        let mut rows: Vec<String> = source
            .rows
            .iter()
            .map(|&r| source.slice(r).into())
            .collect();
        rows.pop_if(|last| last.is_empty());
        let mut workspace = Self::default();
        if listing.written.iter().any(|line| line.number.is_none()) {
            (workspace.rows, workspace.is_unnumbered) = (rows, true);
            return workspace;
        }
        let is_broken = |line: &Line| source.slice(line.span).contains('\n');
        workspace.needs_crlf = source.text.contains('\r') && listing.written.iter().any(is_broken);
        // From the bottom up, each line takes its rows off the end.
        for (from_end, line) in listing.written.iter().rev().enumerate() {
            let number = line.number.unwrap_or_default();
            let end = Span {
                start: line.span.end,
                ..line.span
            };
            let notes = rows.split_off((source.row_of(end) + 1).min(rows.len()));
            let first_row = source.row_of(line.span);
            let mut text = rows.split_off(first_row).join("\n");
            if workspace.needs_crlf {
                text = source.slice(source.rows[first_row].to(end)).into();
            }
            if !notes.is_empty() {
                let after = if from_end == 0 { LAST } else { number };
                workspace.notes.entry(after).or_default().splice(..0, notes);
            }
            // A later line with the same number has replaced or deleted this one.
            let kept = listing
                .lines
                .binary_search_by_key(&line.number, |l| l.number);
            if kept.is_ok() {
                workspace.lines.entry(number).or_insert(text);
            }
        }
        workspace.rows = rows;
        workspace
    }

    /// The same file, with the text of `program`.
    pub fn rewritten(&self, program: &Program) -> Self {
        Self {
            path: self.path.clone(),
            on_disk: self.on_disk.clone(),
            dialect: self.dialect,
            is_changed: true,
            ..Self::of(program)
        }
    }

    pub fn is_unnumbered(&self) -> bool {
        self.is_unnumbered
    }

    /// In an unnumbered program, the index of the row that begins with this number.
    pub fn numbered_row(&self, number: u32) -> Option<usize> {
        let has_it = |row: &String| split_number(row).is_some_and(|(n, _)| n.parse() == Ok(number));
        self.rows.iter().position(has_it)
    }

    /// In an unnumbered program, the rows that a range means. As in messages, a number is that of
    /// a line if some line has it, and else that of a row.
    fn row_range(&self, range: &RangeInclusive<u32>) -> Range<usize> {
        let counted = |n: u32| self.numbered_row(n).map_or(n as usize, |row| row + 1);
        let end = counted(*range.end()).min(self.rows.len());
        counted(*range.start()).saturating_sub(1).min(end)..end
    }

    pub fn line(&self, number: u32) -> Option<&str> {
        if self.is_unnumbered {
            let rows = &self.rows[self.row_range(&(number..=number))];
            return rows.first().map(String::as_str);
        }
        self.lines.get(&number).map(String::as_str)
    }

    pub fn replace(&mut self, number: u32, line: &str) -> Result<(), String> {
        if line.len() > limits::LINE_BYTES || line.contains(['\0', '\x1a']) {
            let limit = limits::LINE_BYTES;
            return Err(format!("a line is text, of {limit} bytes at most"));
        }
        if self.is_unnumbered {
            let rows = self.row_range(&(number..=number));
            self.rows.splice(rows, [line.into()]);
        } else {
            self.lines.insert(number, line.into());
        }
        self.is_changed = true;
        Ok(())
    }

    pub fn delete(&mut self, range: RangeInclusive<u32>) -> Result<(), String> {
        let before = self.rows.len() + self.lines.len();
        if self.is_unnumbered {
            self.rows.drain(self.row_range(&range));
        } else {
            self.lines.retain(|number, _| !range.contains(number));
        }
        if self.rows.len() + self.lines.len() == before {
            return Err("there is no such line".into());
        }
        self.is_changed = true;
        Ok(())
    }

    pub fn last_number(&self) -> Option<u32> {
        self.lines.keys().next_back().copied()
    }

    /// With `numbers_rows`, each row of an unnumbered program has its number in a margin.
    pub fn part(&self, range: RangeInclusive<u32>, numbers_rows: bool) -> String {
        if self.is_unnumbered {
            let shown = |row: usize| match numbers_rows {
                true => format!("{:4} | {}\n", row + 1, self.rows[row]),
                false => format!("{}\n", self.rows[row]),
            };
            return self.row_range(&range).map(shown).collect();
        }
        let mut rows: Vec<(&u32, &String)> = self.lines.range(range.clone()).collect();
        for (after, notes) in self.notes.range(range) {
            rows.extend(notes.iter().map(|note| (after, note)));
        }
        // The sort is stable, so a line stays ahead of its notes.
        rows.sort_by_key(|&(number, _)| number);
        rows.into_iter()
            .flat_map(|(_, row)| [row, self.line_end()])
            .collect()
    }

    pub fn text(&self) -> String {
        let rows: String = self
            .rows
            .iter()
            .flat_map(|row| [row, self.line_end()])
            .collect();
        if self.is_unnumbered {
            return rows;
        }
        rows + &self.part(0..=LAST, false)
    }

    fn line_end(&self) -> &'static str {
        if self.needs_crlf { "\r\n" } else { "\n" }
    }

    pub fn name(&self) -> String {
        self.path
            .as_ref()
            .map_or("program".into(), |path| path.to_string_lossy().into())
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.is_changed && !(self.lines.is_empty() && self.rows.is_empty())
    }
}
