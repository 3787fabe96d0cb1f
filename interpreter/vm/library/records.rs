//! BASIC-80's random files: FIELD, LSET, RSET, GET and PUT.
//!
//! In the original, FIELD pointed a string at the file's buffer, until an assignment pointed it
//! elsewhere. Here the string is a copy, and it stops being a field when it is found to differ.

use std::mem::{replace, take};
use std::ops::Range;

use language::limits;

use super::encoding::Encoding;
use super::open_files::*;
use super::printer::Printer;
use crate::compile::code::{Operand, Slot};
use crate::frame::Reference;
use crate::memory::Text;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, fault};

impl<N: Real> Vm<N> {
    pub fn encoding(&self) -> Encoding {
        Encoding::of(&self.rules)
    }

    pub fn bytes_of(&self, text: &[char]) -> Step<Vec<u8>> {
        let bytes = self.encoding().bytes(text.iter().copied());
        bytes.or_else(|why| fault(Cause::Argument, why))
    }

    pub fn set_bytes(&mut self, to: Slot, bytes: &[u8]) -> Step {
        self.set_text(to, &self.encoding().characters::<Text>(bytes))
    }

    /// The string that a builtin's last arguments name.
    pub fn named_string(&mut self, place: &[Operand]) -> Step<Reference> {
        match place[0] {
            Operand::Array(array) => self.element(array, &place[1..]),
            variable => Ok(Reference::Register(variable.slot() as usize)),
        }
    }

    fn buffer_text(&self, index: usize, range: &Range<usize>) -> Text {
        let bytes = &self.devices.files.buffers[index].bytes;
        self.encoding().characters(&bytes[range.clone()])
    }

    fn is_still_field(&self, index: usize, (cell, range): &(Reference, Range<usize>)) -> bool {
        self.text_at(*cell) == Some(&self.buffer_text(index, range))
    }

    /// Changes a part of a buffer, and with it the strings that are still its fields.
    fn change_buffer(&mut self, index: usize, start: usize, bytes: &[u8]) -> Step {
        let mut fields = take(&mut self.devices.files.buffers[index].fields);
        fields.retain(|field| self.is_still_field(index, field));
        self.devices.files.buffers[index].bytes[start..][..bytes.len()].copy_from_slice(bytes);
        for (cell, range) in &fields {
            self.set_text_at(*cell, &self.buffer_text(index, range))?;
        }
        self.devices.files.buffers[index].fields = fields;
        Ok(())
    }

    pub fn field(&mut self, args: &[Operand]) -> Step {
        let (file, is_first) = (self.number(args[0]), self.number(args[1]) != 0.0);
        let (width, cell) = (
            self.count(args[2], "the width of a field")?,
            self.named_string(&args[3..])?,
        );
        for buffer in &mut self.devices.files.buffers {
            buffer.fields.retain(|(bound, _)| *bound != cell);
            self.fuel -= buffer.fields.len() as i64;
        }
        let (index, length) = (index_of(file)?, self.devices.files.records(file)?.length);
        let buffer = &mut self.devices.files.buffers[index];
        let start = if is_first { 0 } else { buffer.next_field };
        if start + width > length {
            let message = format!("the fields are wider than the record's {length} bytes");
            return failure(FIELD_OVERFLOW, message);
        }
        buffer.next_field = start + width;
        buffer.fields.push((cell, start..start + width));
        self.set_text_at(cell, &self.buffer_text(index, &(start..start + width)))
    }

    /// LSET and RSET, which keep the length that a string has.
    pub fn justify(&mut self, value: Operand, place: &[Operand], to_right: bool) -> Step {
        let cell = self.named_string(place)?;
        let length = self.text_at(cell).map_or(0, Vec::len);
        let mut new = self.text(value).to_vec();
        let gap = length.saturating_sub(new.len());
        new.resize(length, ' ');
        new.rotate_right(if to_right { gap } else { 0 });
        for (index, buffer) in self.devices.files.buffers.iter().enumerate() {
            if let Some(field) = buffer.fields.iter().find(|(bound, _)| *bound == cell)
                && self.is_still_field(index, field)
            {
                return self.change_buffer(index, field.1.start, &self.bytes_of(&new)?);
            }
        }
        self.set_text_at(cell, &new)
    }

    /// GET or PUT, of the next record if none is named.
    pub fn transfer_record(&mut self, file: f64, record: Option<f64>, writes: bool) -> Step {
        let named = record.map(|record| self.whole(record));
        let highest = if self.rules.running.long_files {
            limits::FILE_BYTES as f64
        } else {
            32_767.0
        };
        let (index, records) = (index_of(file)?, self.devices.files.records(file)?);
        let number = named.unwrap_or(records.last as f64 + 1.0);
        if !(1.0..=highest).contains(&number) {
            return failure(
                BAD_RECORD,
                format!("a record's number must be 1 to {highest}, not {number}"),
            );
        }
        (records.last, records.reader) = (number as usize, None);
        let printed = replace(&mut records.printer, Printer::for_file(records.encoding));
        let range = (records.last - 1) * records.length..records.last * records.length;
        if writes {
            let printed = self.bytes_of(&printed.text.chars().collect::<Text>())?;
            self.change_buffer(index, 0, &printed)?;
            let record = self.devices.files.buffers[index].bytes[..range.len()].to_vec();
            return self.write_records(file, range.start, &record);
        }
        let stored = records.bytes.iter().skip(range.start).copied();
        let padded = stored.chain(std::iter::repeat(0)).take(range.len());
        let record: Vec<u8> = padded.collect();
        self.change_buffer(index, 0, &record)
    }

    pub fn write_records(&mut self, file: f64, start: usize, bytes: &[u8]) -> Step {
        let range = start..start + bytes.len();
        let files = &mut self.devices.files;
        let held = files.bytes();
        let records = files.records(file)?;
        if range.end > limits::FILE_BYTES {
            return too_large(&records.name);
        }
        let growth = range.end.saturating_sub(records.bytes.len());
        self.memory.check(held + growth)?;
        records
            .written
            .extend(range.clone().step_by(records.length));
        records.is_changed = true;
        let name = records.name.clone();

        // The file may be open under other numbers too.
        for file in files.open.iter_mut().flatten() {
            if let File::Records(records) = file
                && records.name == name
            {
                records.bytes.resize(records.bytes.len().max(range.end), 0);
                records.bytes[range.clone()].copy_from_slice(bytes);
            }
        }
        Ok(())
    }
}
