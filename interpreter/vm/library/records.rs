//! BASIC-80's random files: FIELD, LSET, RSET, GET and PUT.
//!
//! In the original, FIELD pointed a string at the file's buffer, until an assignment pointed it
//! elsewhere. Here the string is a copy, and it stops being a field when it is found to differ.

use language::limits;

use super::open_files::*;
use super::printer::Printer;
use crate::compile::code::Operand;
use crate::memory::{Text, copy};
use crate::real::Real;
use crate::state::Vm;
use crate::step::Step;

fn as_text(bytes: &[u8]) -> Text {
    bytes.iter().copied().map(char::from).collect()
}

impl<N: Real> Vm<N> {
    /// The string that a builtin's last arguments name.
    fn cell_of(&mut self, place: &[Operand]) -> Step<Cell> {
        Ok(match place[0] {
            Operand::Array(array) => Cell::Element(array, self.locate(array, &place[1..])?),
            variable => Cell::Variable(variable.slot()),
        })
    }

    /// An element is gone if its array has been erased.
    fn cell_text(&self, cell: Cell) -> Option<&Text> {
        match cell {
            Cell::Variable(slot) => self.texts.get(slot as usize),
            Cell::Element(array, index) => self.arrays[array].texts.get(index),
        }
    }

    fn set_cell_text(&mut self, cell: Cell, text: &[char]) -> Step {
        let kept = match cell {
            Cell::Variable(slot) => &mut self.texts[slot as usize],
            Cell::Element(array, index) => &mut self.arrays[array].texts[index],
        };
        self.fuel -= 1 + copy(text, kept, &mut self.memory)?;
        Ok(())
    }

    /// Changes a file's buffer, and with it the strings that are still its fields.
    fn change_buffer(&mut self, file: f64, change: impl FnOnce(&mut Records)) -> Step {
        let records = self.devices.files.records(file)?;
        let (mut fields, old) = (
            std::mem::take(&mut records.fields),
            as_text(&records.buffer),
        );
        change(records);
        let new = as_text(&records.buffer);
        fields.retain(|(cell, range)| {
            self.cell_text(*cell)
                .is_some_and(|text| *text == old[range.clone()])
        });
        for (cell, range) in &fields {
            self.set_cell_text(*cell, &new[range.clone()])?;
        }
        self.devices.files.records(file)?.fields = fields;
        Ok(())
    }

    pub fn field(&mut self, args: &[Operand]) -> Step {
        let (file, is_first) = (self.number(args[0]), self.number(args[1]) != 0.0);
        let (width, cell) = (
            self.count(args[2], "the width of a field")?,
            self.cell_of(&args[3..])?,
        );
        for other in self.devices.files.open.iter_mut().flatten() {
            if let File::Records(records) = other {
                records.fields.retain(|(bound, _)| *bound != cell);
                self.fuel -= records.fields.len() as i64;
            }
        }
        let records = self.devices.files.records(file)?;
        let start = if is_first { 0 } else { records.next_field };
        let Some(text) = records.buffer.get(start..start + width).map(as_text) else {
            return failure(
                FIELD_OVERFLOW,
                format!(
                    "the fields are wider than the record's {} bytes",
                    records.buffer.len()
                ),
            );
        };
        records.next_field = start + width;
        records.fields.push((cell, start..start + width));
        self.set_cell_text(cell, &text)
    }

    /// LSET and RSET, which keep the length that a string has.
    pub fn justify(&mut self, value: Operand, place: &[Operand], to_right: bool) -> Step {
        let cell = self.cell_of(place)?;
        let old = self.cell_text(cell).cloned().unwrap_or_default();
        let mut new = self.text(value).to_vec();
        let gap = old.len().saturating_sub(new.len());
        new.resize(old.len(), ' ');
        new.rotate_right(if to_right { gap } else { 0 });
        for file in (1..=limits::OPEN_FILES).map(|number| number as f64) {
            if let Some(File::Records(records)) = &self.devices.files.open[index_of(file)?]
                && let Some((_, range)) = records
                    .fields
                    .iter()
                    .find(|(bound, _)| *bound == cell)
                    .cloned()
                && as_text(&records.buffer[range.clone()]) == old
            {
                let bytes = new.iter().map(|&c| u8::try_from(c).unwrap_or(b'?'));
                return self.change_buffer(file, |records| _ = records.buffer.splice(range, bytes));
            }
        }
        self.set_cell_text(cell, &new)
    }

    /// GET or PUT, of the next record if none is named.
    pub fn transfer_record(&mut self, file: f64, record: Option<Operand>, writes: bool) -> Step {
        let named = record.map(|record| self.whole(self.number(record)));
        let records = self.devices.files.records(file)?;
        let number = named.unwrap_or(records.last as f64 + 1.0);
        if !(1.0..=32_767.0).contains(&number) {
            return failure(
                BAD_RECORD,
                format!("a record's number must be 1 to 32767, not {number}"),
            );
        }
        records.last = number as usize;
        let printed = records.printed();
        (records.printer, records.reader) = (Printer::default(), None);
        let (start, end) = (
            (records.last - 1) * records.buffer.len(),
            records.last * records.buffer.len(),
        );
        if !writes {
            return self.change_buffer(file, |records| {
                let stored = records
                    .bytes
                    .iter()
                    .skip(start)
                    .chain(std::iter::repeat(&0));
                records
                    .buffer
                    .iter_mut()
                    .zip(stored)
                    .for_each(|(byte, stored)| *byte = *stored);
            });
        }
        if end > limits::FILE_BYTES {
            return too_large(&records.name);
        }
        records
            .buffer
            .iter_mut()
            .zip(printed)
            .for_each(|(byte, new)| *byte = new);
        records.bytes.resize(records.bytes.len().max(end), 0);
        records.bytes[start..end].copy_from_slice(&records.buffer);
        records.is_changed = true;
        self.check_file_memory(index_of(file)?)
    }
}
