//! The text of a file, and its rows.
//!
//! The text is kept as it was saved, so that tools can rewrite a part and leave the rest alone.

pub mod blocks;
pub mod code_page;
pub mod petscii;
pub mod tokenised;

use crate::diagnostic::{Cause, Diagnostic};
use crate::dialects::Dialect;
use crate::limits;
pub use crate::span::Span;

#[derive(Debug, Default)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The lines of the file, without their ends. "Row" keeps them apart from BASIC lines.
    pub rows: Vec<Span>,
    pub warnings: Vec<Diagnostic>,
    /// The file held tokens, and the text is what LIST makes of them.
    pub is_tokenised: bool,
    /// The dialect whose tokens they were.
    pub machine: Option<Dialect>,
    /// The file was in code page 437.
    pub is_from_pc: bool,
}

const CTRL_Z: char = '\x1a';

impl Source {
    /// Reads the bytes of a file, or says in one line why they are not a listing.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() > limits::FILE_BYTES {
            let megabytes = limits::FILE_BYTES >> 20;
            return Err(format!("the file is over the limit of {megabytes} MB"));
        }
        let (listed, machine) = tokenised::listing(name, bytes)?.unzip();
        let bytes = listed.as_ref().map_or(bytes, String::as_bytes);
        let (mut text, encoding, damaged) = encoding_rs::UTF_8.decode(bytes);
        let is_from_pc = damaged
            && encoding == encoding_rs::UTF_8
            && (code_page::draws_boxes(bytes) || code_page::looks_like_qbasic(&text));
        if is_from_pc {
            let glyphs: Vec<char> = (0..=u8::MAX).map(code_page::glyph).collect();
            text = bytes.iter().map(|&it| glyphs[usize::from(it)]).collect();
        }
        // CP/M and DOS end a file with Ctrl-Z, and paper tape pads it and its lines with NULs.
        let (listing, tail) = match text.split_once(CTRL_Z) {
            Some(parts) if listed.is_none() => parts,
            _ => (&*text, ""),
        };
        let listing = listing.trim_end_matches('\0');
        let rows = split_rows(listing)
            .ok_or_else(|| format!("the file is over the limit of {} rows", limits::ROWS))?;
        let holds_nul = |row: &Span| listing[row.range()].contains('\0');
        let is_binary = (listing.contains('\0') && rows.iter().any(holds_nul))
            || (damaged && !is_from_pc && listing.bytes().any(|byte| (1..7).contains(&byte)));
        if is_binary && listed.is_none() {
            return Err(
                "this is a binary or tokenised file, not a listing; save it as text \
                        (UTF-8, or UTF-16 with a byte-order mark)"
                    .into(),
            );
        }
        let mut warnings = Vec::new();
        if damaged && let Some(at) = listing.find(char::REPLACEMENT_CHARACTER) {
            let message = "the bytes here are not UTF-8, so the file is in an older encoding \
                           such as Latin-1; save it as UTF-8";
            warnings.push(Diagnostic::warning(
                Cause::NotUtf8,
                Span::new(at, at),
                message,
            ));
        }
        if is_from_pc && let Some(at) = listing.find(|c: char| !c.is_ascii()) {
            let message =
                "the bytes here are not UTF-8, so they are read in the IBM PC's code page 437";
            warnings.push(Diagnostic::warning(
                Cause::NotUtf8,
                Span::new(at, at),
                message,
            ));
        }
        // CP/M fills the rest of its last record with whatever was in memory.
        const RECORD_BYTES: usize = 128;
        let is_padding = tail.len() < 3 * RECORD_BYTES && bytes.len().is_multiple_of(RECORD_BYTES);
        if tail.contains(char::is_alphanumeric) && !is_padding {
            let end = Span::new(listing.len(), listing.len());
            let message = "Ctrl-Z ends the file here, so the text after it is skipped";
            warnings.push(Diagnostic::warning(Cause::SkippedText, end, message));
        }
        Ok(Self {
            name: name.into(),
            text: text.into_owned(),
            rows,
            warnings,
            is_tokenised: listed.is_some(),
            machine,
            is_from_pc,
        })
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The index in `rows` of the row where `span` starts.
    pub fn row_of(&self, span: Span) -> usize {
        self.rows
            .partition_point(|row| row.start <= span.start)
            .saturating_sub(1)
    }

    /// The row and column where `span` starts, both counted from 1.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let row = self.row_of(span);
        (row + 1, self.row_up_to(row, span.start).chars().count() + 1)
    }

    /// The part of a row that is before `at`, which may be among the NULs on either side of it.
    pub fn row_up_to(&self, row: usize, at: u32) -> &str {
        let Span { start, end } = self.rows[row];
        self.slice(Span::of(start, at.clamp(start, end)))
    }
}

/// Splits at LF, CRLF or CR, and leaves out NULs around a row. There is always at least one row.
/// `None` if there are too many.
fn split_rows(text: &str) -> Option<Vec<Span>> {
    let mut rows = Vec::new();
    let mut rest = text;
    while rows.len() < limits::ROWS || rest.is_empty() {
        rest = rest.trim_start_matches('\0');
        let length = rest.bytes().position(|byte| matches!(byte, b'\r' | b'\n'));
        let (row, after) = rest.split_at(length.unwrap_or(rest.len()));
        let start = text.len() - rest.len();
        rows.push(Span::new(start, start + row.trim_end_matches('\0').len()));
        if after.is_empty() {
            return Some(rows);
        }
        rest = after.strip_prefix("\r\n").unwrap_or(&after[1..]);
    }
    None
}
