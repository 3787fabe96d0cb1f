//! The files that a program has open. Each is read whole at OPEN. What the program writes waits
//! here only until the machine next hands back control, when the driver takes it.

use std::collections::BTreeSet;
use std::mem::take;
use std::ops::Range;

use language::limits;

use super::encoding::{Encoding, VERBATIM};
use super::printer::Printer;
use super::reader::Reader;
use crate::event::{Change, FileError};
use crate::frame::Reference;
use crate::step::{Cause, Pause, Step, numbered_fault};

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

/// The VM hands back control when this much output is waiting.
pub const BATCH_BYTES: usize = 32 << 10;

pub fn failure<T>(number: u32, message: impl Into<String>) -> Step<T> {
    numbered_fault(Cause::File, number as u8, message)
}

/// Whether the step has failed with this number.
pub fn has_failed<T>(step: &Step<T>, number: u32) -> bool {
    let is_so =
        |pause: &Pause| matches!(pause, Pause::Fault(fault) if fault.number == Some(number as u8));
    step.as_ref().is_err_and(|pause| is_so(pause))
}

#[derive(Default)]
pub struct Files {
    pub open: [Option<File>; limits::OPEN_FILES],
    /// A buffer belongs to a file number, so its fields outlast CLOSE.
    pub buffers: [Buffer; limits::OPEN_FILES],
    /// Where PRINT is writing, if not to the terminal.
    pub channel: Option<Channel>,
}

#[derive(Clone, Copy)]
pub enum Channel {
    /// An index into the open files.
    File(usize),
    LinePrinter,
}

pub enum File {
    Reading(Reader),
    Writing(Writer),
    Records(Records),
    /// `LPT1:`, or with no channel `SCRN:`.
    Device(Option<Channel>),
}

pub struct Writer {
    pub name: String,
    pub encoding: Encoding,
    pub appends: bool,
    /// For OUTPUT it keeps all the text, as CLOSE replaces the file in one step.
    pub printer: Printer,
    /// How much of the text the driver has taken.
    pub taken: usize,
}

impl Writer {
    fn length(&self) -> usize {
        self.printer.text.len() + if self.appends { self.taken } else { 0 }
    }

    fn take_change(&mut self, is_busy: bool) -> Option<Change> {
        let text = &mut self.printer.text;
        if !self.appends {
            let new = &text[std::mem::replace(&mut self.taken, text.len())..];
            return (!new.is_empty()).then(|| Change::Draft(new.into(), self.encoding));
        }
        // Half a line waits for its other half, so that no other run's line comes between them.
        let length = match text.rfind('\n') {
            Some(end) if is_busy => end + 1,
            None if is_busy && text.len() < BATCH_BYTES => 0,
            _ => text.len(),
        };
        self.taken += length;
        (length > 0).then(|| Change::Append(text.drain(..length).collect(), self.encoding))
    }
}

pub struct Records {
    pub name: String,
    pub encoding: Encoding,
    pub bytes: Vec<u8>,
    /// Of one record.
    pub length: usize,
    pub is_binary: bool,
    pub is_changed: bool,
    /// Where each record starts that has been written, until the driver takes it.
    pub written: BTreeSet<usize>,
    /// The number of the last record that was read or written.
    pub last: usize,
    /// What PRINT # has written since the last GET or PUT.
    pub printer: Printer,
    /// The record as INPUT # is reading it.
    pub reader: Option<Reader>,
}

impl Records {
    fn take_change(&mut self) -> Option<Change> {
        // Records that follow each other are written in one piece.
        let starts = Vec::from_iter(take(&mut self.written));
        let runs = starts.chunk_by(|a, b| a + self.length == *b);
        let piece = |run: &[usize]| {
            (
                run[0],
                self.bytes[run[0]..][..run.len() * self.length].to_vec(),
            )
        };
        let records: Vec<_> = runs.map(piece).collect();
        (!records.is_empty()).then_some(Change::Records(records))
    }
}

/// The record that GET fills and PUT writes.
#[derive(Default)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    /// The strings that FIELD has laid over it.
    pub fields: Vec<(Reference, Range<usize>)>,
    /// Where the next field of the FIELD statement that is running starts.
    pub next_field: usize,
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
    /// What has been written to each file since this was last called.
    pub fn take_changes(&mut self, is_busy: bool) -> Vec<(String, Change)> {
        let changes = self.open.iter_mut().flatten().filter_map(|file| {
            let (change, name) = match file {
                File::Writing(writer) => (writer.take_change(is_busy)?, &writer.name),
                File::Records(records) => (records.take_change()?, &records.name),
                File::Reading(_) | File::Device(_) => return None,
            };
            Some((name.clone(), change))
        });
        changes.collect()
    }

    /// Gives whether so much is waiting that the driver should take it.
    pub fn print(&mut self, index: usize, action: impl FnOnce(&mut Printer)) -> Step<bool> {
        match &mut self.open[index] {
            Some(File::Writing(writer)) => {
                action(&mut writer.printer);
                let length = writer.printer.text.len();
                if writer.appends {
                    return Ok(length > BATCH_BYTES);
                }
                if length > limits::FILE_BYTES {
                    let refusal = too_large(&writer.name);
                    self.open[index] = None;
                    return refusal;
                }
            }
            Some(File::Records(records)) => {
                action(&mut records.printer);
                let (number, why) = match records.encoding.bytes(records.printer.text.chars()) {
                    Ok(bytes) if bytes.len() <= records.length => return Ok(false),
                    Ok(_) => (
                        FIELD_OVERFLOW,
                        format!("this is more than the record's {} bytes", records.length),
                    ),
                    Err(why) => (FileError::OTHER, why),
                };
                records.printer = Printer::for_file(records.encoding);
                return failure(number, why);
            }
            _ => {}
        }
        Ok(false)
    }

    pub fn reader(&mut self, number: f64) -> Step<&mut Reader> {
        let index = index_of(number)?;
        match &mut self.open[index] {
            Some(File::Reading(reader)) => Ok(reader),
            Some(File::Records(records)) => Ok(records.reader.get_or_insert_with(|| {
                let record = [&self.buffers[index].bytes[..records.length], VERBATIM].concat();
                Reader::of_bytes(records.name.clone(), &record, records.encoding)
            })),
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
            Ok(records) => Ok(records.last * records.length > records.bytes.len()),
            Err(_) => Ok(self.reader(number)?.is_at_end()),
        }
    }

    /// LOC: the last record, or the sectors that have been read or written.
    pub fn location(&self, number: f64) -> Step<usize> {
        match &self.open[index_of(number)?] {
            Some(File::Records(records)) => Ok(records.last),
            Some(File::Reading(reader)) => Ok(reader.position / SECTOR + 1),
            Some(File::Writing(writer)) => Ok(writer.length() / SECTOR),
            Some(File::Device(_)) => Ok(0),
            None => failure(BAD_NUMBER, format!("file {number} is not open")),
        }
    }

    /// LOF: the sectors in the file.
    pub fn length(&self, number: f64, sector: usize) -> Step<usize> {
        match &self.open[index_of(number)?] {
            Some(File::Records(records)) => Ok(records.bytes.len().div_ceil(sector)),
            Some(File::Reading(reader)) => {
                Ok(reader.bytes_up_to(reader.text.len()).div_ceil(sector))
            }
            Some(File::Writing(writer)) if sector == 1 => Ok(writer.length()),
            Some(File::Writing(_) | File::Device(_)) | None => self.location(number),
        }
    }

    /// The memory that the files take which are held whole.
    pub fn bytes(&self) -> usize {
        let size = |file: &File| match file {
            File::Reading(reader) => reader.text.len(),
            File::Writing(writer) if !writer.appends => writer.printer.text.len(),
            File::Records(records) => records.bytes.len(),
            File::Writing(_) | File::Device(_) => 0,
        };
        self.open.iter().flatten().map(size).sum()
    }

    pub fn forget_fields(&mut self) {
        self.buffers.fill_with(Buffer::default);
    }
}
