//! QBasic's files of bytes: GET and PUT of a variable, and SEEK.
//!
//! A BINARY file is kept as one whose records are a byte long.

use language::dialects::builtin::LEFT_OUT;
use language::limits;

use super::open_files::*;
use crate::compile::code::{Operand, Slot};
use crate::real::Real;
use crate::state::Vm;
use crate::step::Step;

const BAD_LENGTH: u32 = 59;
const TOO_MANY_FILES: u32 = 67;

impl<N: Real> Vm<N> {
    pub fn first_bytes<const COUNT: usize>(&self, text: Operand) -> Step<[u8; COUNT]> {
        let bytes = self.bytes_of(self.text(text))?;
        let rule = || format!("this needs a string of {COUNT} characters");
        let first = bytes.first_chunk().copied();
        first.map_or_else(|| self.bad_argument(&rule(), bytes.len() as f64), Ok)
    }

    /// Moves to a record, or stays before the next, and gives where it starts.
    fn start_of(&mut self, file: f64, position: Operand) -> Step<usize> {
        if self.number(position) != LEFT_OUT {
            self.seek(file, position)?;
        }
        let records = self.devices.files.records(file)?;
        Ok(records.last * records.length)
    }

    pub fn get_bytes(&mut self, to: Slot, args: &[Operand]) -> Step {
        let file = self.number(args[0]);
        let start = self.start_of(file, args[1])?;
        let is_counted =
            self.number(args[3]) != 0.0 && !self.devices.files.records(file)?.is_binary;
        let count = if is_counted {
            self.devices.files.records(file)?.length
        } else {
            self.number(args[2]) as usize
        };
        let bytes = self.read_bytes(file, start, count)?;
        match bytes.split_first_chunk() {
            // In a record, a string of any length comes after its length.
            Some((&length, text)) if is_counted => self.set_bytes(
                to,
                &text[..text.len().min(u16::from_le_bytes(length).into())],
            ),
            _ => self.set_bytes(to, &bytes),
        }
    }

    pub fn read_bytes(&mut self, file: f64, start: usize, count: usize) -> Step<Vec<u8>> {
        let records = self.devices.files.records(file)?;
        pass(records, count)?;
        let mut bytes = Vec::from_iter(records.bytes.iter().skip(start).take(count).copied());
        bytes.resize(count, 0);
        Ok(bytes)
    }

    pub fn put_bytes(&mut self, args: &[Operand]) -> Step {
        let (file, mut bytes) = (self.number(args[0]), self.bytes_of(self.text(args[2]))?);
        let (start, is_counted) = (self.start_of(file, args[1])?, self.number(args[3]) != 0.0);
        let records = self.devices.files.records(file)?;
        if is_counted && !records.is_binary {
            bytes.splice(..0, (bytes.len() as u16).to_le_bytes());
        }
        pass(records, bytes.len())?;
        bytes.resize(records.last * records.length - start, 0);
        self.write_records(file, start, &bytes)
    }

    pub fn seek(&mut self, file: f64, position: Operand) -> Step {
        let position = self.whole(self.number(position));
        if !(1.0..=limits::FILE_BYTES as f64).contains(&position) {
            return failure(
                BAD_RECORD,
                format!(
                    "a position in a file must be 1 to {}, not {position}",
                    limits::FILE_BYTES
                ),
            );
        }
        match &mut self.devices.files.open[index_of(file)?] {
            Some(File::Reading(reader)) => reader.seek(position as usize - 1),
            _ => self.devices.files.records(file)?.last = position as usize - 1,
        }
        Ok(())
    }

    pub fn next_position(&mut self, file: f64) -> Step<usize> {
        Ok(1 + match &self.devices.files.open[index_of(file)?] {
            Some(File::Reading(reader)) => reader.bytes_up_to(reader.position),
            Some(File::Writing(_)) => self.devices.files.length(file, 1)?,
            _ => self.devices.files.location(file)?,
        })
    }

    pub fn free_file(&self) -> Step<f64> {
        match self.devices.files.open.iter().position(Option::is_none) {
            Some(index) => Ok(index as f64 + 1.0),
            None => failure(TOO_MANY_FILES, "every file number is in use"),
        }
    }
}

/// Moves past so many bytes, or past the record that must hold them.
fn pass(records: &mut Records, count: usize) -> Step {
    if !records.is_binary && count > records.length {
        return failure(
            BAD_LENGTH,
            format!(
                "this takes {count} bytes, and a record has {}",
                records.length
            ),
        );
    }
    records.last += if records.is_binary { count } else { 1 };
    Ok(())
}
