//! The files that a program has open. Each is read whole at OPEN, and written whole at CLOSE.

use std::ops::Range;

use language::dialects::Rules;
use language::limits;
use language::resolve::program::SymbolId;
use language::syntax::literal::{Item, item_at};

use super::printer::Printer;
use crate::compile::code::Slot;
use crate::event::FileError;
use crate::step::{Step, numbered_fault};

// Microsoft's numbers for the failures that the driver does not report.
pub const FIELD_OVERFLOW: u32 = 50;
pub const BAD_NUMBER: u32 = 52;
pub const BAD_MODE: u32 = 54;
pub const ALREADY_OPEN: u32 = 55;
pub const BAD_RECORD: u32 = 63;
pub const BAD_NAME: u32 = 64;

/// CP/M counts a file in records of this size, and it is the size that OPEN assumes.
pub const SECTOR: usize = 128;

/// The number of the channel that LPRINT uses. No file can have it.
pub const LINE_PRINTER: f64 = -65_536.0;

pub fn failure<T>(number: u32, message: impl Into<String>) -> Step<T> {
    numbered_fault("file", number as u8, message)
}

#[derive(Default)]
pub struct Files {
    pub open: [Option<File>; limits::OPEN_FILES],
    /// Where PRINT is writing, if not to the terminal.
    pub channel: Option<Channel>,
}

#[derive(Clone, Copy)]
pub enum Channel {
    /// An index into the open files.
    File(usize),
    Paper,
}

pub enum File {
    Reading(Reader),
    Writing {
        name: String,
        appends: bool,
        printer: Printer,
    },
    Records(Records),
    /// `LPT1:`, or with no channel `SCRN:`.
    Device(Option<Channel>),
}

pub struct Records {
    pub name: String,
    pub bytes: Vec<u8>,
    pub is_changed: bool,
    /// The record that GET fills and PUT writes.
    pub buffer: Vec<u8>,
    /// The number of the last record that was read or written.
    pub last: usize,
    /// The strings that FIELD has laid over the buffer.
    pub fields: Vec<(Cell, Range<usize>)>,
    /// Where the next field of the FIELD statement that is running starts.
    pub next_field: usize,
    /// What PRINT # has written since the last GET or PUT.
    pub printer: Printer,
    /// The record as INPUT # is reading it.
    pub reader: Option<Reader>,
}

impl Records {
    /// What PRINT # has written, as the bytes of a record.
    pub fn printed(&self) -> impl Iterator<Item = u8> + use<> {
        let text: Vec<char> = self.printer.text.replace('\n', "\r\n").chars().collect();
        text.into_iter().map(|c| u8::try_from(c).unwrap_or(b'?'))
    }
}

/// Where a string is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Variable(Slot),
    Element(SymbolId, usize),
}

pub struct Reader {
    pub name: String,
    /// With LF at the end of every line.
    text: String,
    position: usize,
    /// Where the line ends that INPUT # has begun to read, if it has.
    line_end: Option<usize>,
    /// After this there are only blanks and line ends.
    content_end: usize,
    /// The last item was a number, or shared its line. So a blank line is not an item.
    skips_blank_lines: bool,
    /// INPUT$ has given the CR of a line end, and the LF is next.
    has_given_cr: bool,
    /// A position, and the line ends before it.
    counted: (usize, usize),
}

impl Reader {
    pub fn new(name: String, mut text: String) -> Self {
        text.truncate(text.find('\x1a').unwrap_or(text.len()));
        // Among lines that end in LF, a lone CR is data.
        let mut text = text.replace(if text.contains('\n') { "\r\n" } else { "\r" }, "\n");
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        let content_end = text.trim_end().len();
        Self {
            name,
            text,
            position: 0,
            line_end: None,
            content_end,
            skips_blank_lines: false,
            has_given_cr: false,
            counted: (0, 0),
        }
    }

    fn is_at_end(&self) -> bool {
        self.position == self.text.len()
            || (self.skips_blank_lines
                && self.line_end.is_none()
                && self.position >= self.content_end)
    }

    /// Where the line ends that is being read, or else the next one.
    fn end_of_line(&mut self) -> Step<usize> {
        let found = self
            .line_end
            .or_else(|| Some(self.position + self.text[self.position..].find('\n')?));
        found.map_or_else(
            || {
                failure(
                    FileError::PAST_END,
                    format!("there is no more to read in {}", self.name),
                )
            },
            Ok,
        )
    }

    /// Counts from 1. Each position must be past the last.
    pub fn row_of(&mut self, position: usize) -> usize {
        let (from, ends) = self.counted;
        self.counted = (
            position,
            ends + self.text[from..position].matches('\n').count(),
        );
        self.counted.1 + 1
    }

    /// The rest of the line.
    pub fn line(&mut self) -> Step<&str> {
        let (start, end) = (self.position, self.end_of_line()?);
        (self.position, self.line_end, self.skips_blank_lines) = (end + 1, None, false);
        Ok(&self.text[start..end])
    }

    pub fn item(&mut self, is_text: bool, rules: &Rules) -> Step<Item> {
        if !is_text && self.line_end.is_none() {
            self.position = self.text.len() - self.text[self.position..].trim_start().len();
        }
        // PRINT puts only blanks between numbers.
        let stops: &[char] = if is_text { &[] } else { &[' ', '\t'] };
        let end = self.end_of_line()?;
        let item = item_at(&self.text[..end], self.position, stops, rules);
        self.skips_blank_lines = !is_text || self.line_end.is_some();
        let rest = self.text[item.range.end..end].trim_start();
        (self.position, self.line_end) = match rest.strip_prefix(',') {
            None if rest.is_empty() => (end + 1, None),
            after_comma => (end - after_comma.unwrap_or(rest).len(), Some(end)),
        };
        Ok(item)
    }

    /// For INPUT$, to which a line ends in CR and LF.
    pub fn character(&mut self) -> Step<char> {
        let Some(next) = self.text[self.position..].chars().next() else {
            return self.end_of_line().map(|_| '\n');
        };
        self.has_given_cr = next == '\n' && !self.has_given_cr;
        if self.has_given_cr {
            return Ok('\r');
        }
        (self.position, self.line_end, self.skips_blank_lines) =
            (self.position + next.len_utf8(), None, false);
        Ok(next)
    }
}

pub fn index_of(number: f64) -> Step<usize> {
    if (1.0..=limits::OPEN_FILES as f64).contains(&number) {
        return Ok(number as usize - 1);
    }
    failure(
        BAD_NUMBER,
        format!("a file number must be 1 to {}", limits::OPEN_FILES),
    )
}

pub fn too_large<T>(name: &str) -> Step<T> {
    failure(
        FileError::OTHER,
        format!(
            "{name} would be over the limit of {} MB",
            limits::FILE_BYTES >> 20
        ),
    )
}

impl Files {
    pub fn print(&mut self, index: usize, action: impl FnOnce(&mut Printer)) -> Step {
        match &mut self.open[index] {
            Some(File::Writing { name, printer, .. }) => {
                action(printer);
                if printer.text.len() > limits::FILE_BYTES {
                    let refusal = too_large(name);
                    self.open[index] = None;
                    return refusal;
                }
            }
            Some(File::Records(records)) => {
                action(&mut records.printer);
                if records.printed().count() > records.buffer.len() {
                    records.printer = Printer::default();
                    return failure(
                        FIELD_OVERFLOW,
                        format!(
                            "this is more than the record's {} bytes",
                            records.buffer.len()
                        ),
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn reader(&mut self, number: f64) -> Step<&mut Reader> {
        match &mut self.open[index_of(number)?] {
            Some(File::Reading(reader)) => Ok(reader),
            Some(File::Records(Records {
                name,
                buffer,
                reader,
                ..
            })) => {
                let text = || buffer.iter().copied().map(char::from).collect();
                Ok(reader.get_or_insert_with(|| Reader::new(name.clone(), text())))
            }
            _ => failure(BAD_MODE, format!("file {number} is not open for input")),
        }
    }

    pub fn records(&mut self, number: f64) -> Step<&mut Records> {
        match &mut self.open[index_of(number)?] {
            Some(File::Records(records)) => Ok(records),
            _ => failure(BAD_MODE, format!("file {number} is not open for records")),
        }
    }

    pub fn is_at_end(&mut self, number: f64) -> Step<bool> {
        match self.records(number) {
            Ok(records) => Ok(records.last * records.buffer.len() > records.bytes.len()),
            Err(_) => Ok(self.reader(number)?.is_at_end()),
        }
    }

    /// LOC: the last record, or the sectors that have been read or written.
    pub fn location(&self, number: f64) -> Step<usize> {
        match &self.open[index_of(number)?] {
            Some(File::Records(records)) => Ok(records.last),
            Some(File::Reading(reader)) => Ok(reader.position / SECTOR + 1),
            Some(File::Writing { printer, .. }) => Ok(printer.text.len() / SECTOR),
            Some(File::Device(_)) => Ok(0),
            None => failure(BAD_NUMBER, format!("file {number} is not open")),
        }
    }

    /// LOF: the sectors in the file.
    pub fn length(&self, number: f64, sector: usize) -> Step<usize> {
        match &self.open[index_of(number)?] {
            Some(File::Records(records)) => Ok(records.bytes.len().div_ceil(sector)),
            Some(File::Reading(reader)) => Ok(reader.text.len().div_ceil(sector)),
            Some(File::Writing { .. } | File::Device(_)) | None => self.location(number),
        }
    }

    /// The memory that the open files take.
    pub fn bytes(&self) -> usize {
        let size = |file: &File| match file {
            File::Reading(reader) => reader.text.len(),
            File::Writing { printer, .. } => printer.text.len(),
            File::Records(records) => records.bytes.len(),
            File::Device(_) => 0,
        };
        self.open.iter().flatten().map(size).sum()
    }

    pub fn forget_fields(&mut self) {
        for file in self.open.iter_mut().flatten() {
            if let File::Records(records) = file {
                records.fields.clear();
            }
        }
    }
}
