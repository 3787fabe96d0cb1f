//! Commodore's OPEN: sequential files, the screen, the keyboard, the printer and the disk's status.
//!
//! A failure of the disk is no error in BASIC. It leaves a status, which channel 15 reads.

use language::diagnostic::{Cause, excerpt};
use language::dialects::rules::Disk;
use language::limits;

use crate::compile::code::{InputSite, Operand};
use crate::event::{FileAction, FileError};
use crate::library::open_files::*;
use crate::library::reader::Reader;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, Value, fault, is_asking};

pub const LONGEST_COMMAND: usize = 80;
const COMMAND_CHANNEL: usize = 15;
// The bits of ST.
const END_OF_FILE: u8 = 64;
const TIMED_OUT: u8 = 2;

#[derive(Default)]
pub struct Bus {
    /// The number that the program gave to each open file, and what the file is.
    files: [Option<(usize, Device)>; limits::OPEN_FILES],
    /// What PRINT # is sending, if that is not going to a file.
    pub command: Option<String>,
    /// Whether it goes to the disk. If not, it is dropped.
    is_for_disk: bool,
    /// The OPEN that is running has found that no file has its name.
    is_name_free: bool,
    /// The disk's number and message for its last failure.
    status: Option<(u8, &'static str)>,
    /// ST.
    bits: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Device {
    Keyboard,
    /// A file, the screen or the printer.
    Ordinary,
    Commands,
    /// A file that the disk would not open.
    Refused,
}

/// `@0:SCORES,S,W` is SCORES. Letters are as the first character set shows them.
fn file_name(text: &str) -> String {
    let name = text.split(',').next().unwrap_or_default();
    let name = name
        .split_once(':')
        .map_or(name.trim_start_matches('@'), |(_, name)| name);
    let unshifted = |c: char| {
        if ('\u{c1}'..='\u{da}').contains(&c) {
            char::from(c as u8 - 128)
        } else {
            c
        }
    };
    name.trim_end()
        .chars()
        .map(unshifted)
        .collect::<String>()
        .replace('/', "_")
}

const FILE_EXISTS: (u8, &str) = (63, "FILE EXISTS");

/// The disk's status after a step that may have found a file, or none, where it should not.
fn status_after<T>(step: Step<T>) -> Step<Option<(u8, &'static str)>> {
    match step {
        _ if has_failed(&step, FileError::EXISTS) => Ok(Some(FILE_EXISTS)),
        _ if has_failed(&step, FileError::NOT_FOUND) => Ok(Some((62, "FILE NOT FOUND"))),
        _ => step.map(|_| None),
    }
}

impl<N: Real> Vm<N> {
    /// The slot and the kind of a file that the program has numbered.
    fn slot_of(&self, number: f64) -> Option<(usize, Device)> {
        let mut files = self.devices.micro.as_ref()?.bus.files.iter().enumerate();
        files.find_map(|(slot, file)| {
            Some((slot, file.filter(|it| it.0 as f64 == number.floor())?.1))
        })
    }

    /// Its number among the open files.
    pub fn file_number(&self, number: f64) -> f64 {
        self.slot_of(number)
            .map_or(number, |(slot, _)| slot as f64 + 1.0)
    }

    /// On a Commodore, a file that is not open is an error.
    fn open_device_of(&self, number: f64) -> Step<Option<Device>> {
        match self.slot_of(number) {
            None if self.rules.running.disk == Disk::Commodore => {
                failure(BAD_NUMBER, format!("file {number} is not open"))
            }
            found => Ok(found.map(|(_, device)| device)),
        }
    }

    /// `OPEN number, device, channel, name$`
    pub fn open_device(&mut self, args: &[Operand]) -> Step {
        let value = |at: usize, name, usual| {
            args.get(at)
                .map_or(Ok(usual), |&given| self.ranged(given, name, 0, 255))
        };
        let (number, unit, channel) = (
            value(0, "a file number", 1)?,
            value(1, "a device", 1)?,
            value(2, "a channel", 0)?,
        );
        let text = args
            .get(3)
            .map(|&name| self.string(name))
            .unwrap_or_default();
        if self.slot_of(number as f64).is_some() {
            return failure(ALREADY_OPEN, format!("file {number} is already open"));
        }
        let Some(slot) = self.micro()?.bus.files.iter().position(Option::is_none) else {
            return failure(
                BAD_NUMBER,
                format!("only {} files can be open", limits::OPEN_FILES),
            );
        };
        let (device, file) = match unit {
            0 => (Device::Keyboard, None),
            3 => (Device::Ordinary, Some(File::Device(None))),
            4 | 5 => (
                Device::Ordinary,
                Some(File::Device(Some(Channel::LinePrinter))),
            ),
            8..=11 if channel == COMMAND_CHANNEL => {
                (self.obey_disk(&text).map(|()| Device::Commands)?, None)
            }
            1 | 2 | 8..=11 => (self.open_sequential(slot, &text, unit, channel)?, None),
            _ => {
                return fault(
                    Cause::Hardware,
                    format!("device {unit} needs the original hardware"),
                );
            }
        };
        self.devices.files.open[slot] = file.or(self.devices.files.open[slot].take());
        let bus = &mut self.micro()?.bus;
        (bus.files[slot], bus.bits) = (Some((number, device)), 0);
        Ok(())
    }

    fn open_sequential(
        &mut self,
        slot: usize,
        text: &str,
        unit: usize,
        channel: usize,
    ) -> Step<Device> {
        let (name, is_tape) = (file_name(text), unit < 8);
        let has = |letter: char| {
            text.split(',')
                .skip(1)
                .any(|part| part.trim_start().starts_with(letter))
        };
        if is_tape {
            let name = if name.is_empty() { "TAPE".into() } else { name };
            return self
                .open_file(if channel == 0 { 'I' } else { 'O' }, slot, name, None)
                .map(|()| Device::Ordinary);
        }
        if has('L') || name.starts_with(['#', '$']) {
            let message = format!(
                "`{}` is no sequential file, and retrobasic has only those of Commodore's",
                excerpt(text)
            );
            return fault(Cause::Hardware, message);
        }
        let mode = match (has('A'), has('W') || channel == 1) {
            (true, _) => 'A',
            (_, true) => 'O',
            _ => 'I',
        };
        // Without `@`, the disk keeps a file that it has. The instruction starts again after each
        // answer, so a mark shows that this has been asked.
        let is_asked = self.micro()?.bus.is_name_free;
        if mode == 'O' && !text.starts_with('@') && !is_asked {
            if status_after(self.request(FileAction::ReadBytes, &name))?.is_none() {
                self.micro()?.bus.status = Some(FILE_EXISTS);
                self.warn(Cause::File, format!("{} exists and its name has no `@0:`, so the disk keeps it and drops what is written", excerpt(&name)));
                return Ok(Device::Refused);
            }
            self.micro()?.bus.is_name_free = true;
        }
        let failed = status_after(self.open_file(mode, slot, name, None))?;
        let bus = &mut self.micro()?.bus;
        (bus.status, bus.is_name_free) = (failed, false);
        Ok(if failed.is_some() {
            Device::Refused
        } else {
            Device::Ordinary
        })
    }

    /// Scratch and rename. The commands that only prepare a disk have nothing to do.
    fn obey_disk(&mut self, command: &str) -> Step {
        let command = command.trim();
        let status = match (command.chars().next(), command.split_once('=')) {
            (None, _) => return Ok(()),
            (Some('I' | 'V'), _) => None,
            (Some('S'), _) => {
                status_after(self.perform(FileAction::Delete, &file_name(command)))?;
                Some((1, "FILES SCRATCHED"))
            }
            (Some('R'), Some((new, old))) => {
                status_after(self.perform(FileAction::Rename(file_name(new)), &file_name(old)))?
            }
            _ => {
                return fault(
                    Cause::Hardware,
                    format!(
                        "retrobasic's disk has the commands S, R, I and V, and not `{}`",
                        excerpt(command)
                    ),
                );
            }
        };
        self.micro()?.bus.status = status;
        Ok(())
    }

    /// The start or the end of a PRINT #. Says whether the bus has dealt with it.
    pub fn select_device(&mut self, number: Option<f64>) -> Step<bool> {
        let Some(micro) = &mut self.devices.micro else {
            return Ok(false);
        };
        let Some(number) = number else {
            if let Some(command) = micro.bus.command.clone().filter(|_| micro.bus.is_for_disk) {
                let obeyed = self.obey_disk(&command);
                self.micro()?.bus.command.take_if(|_| !is_asking(&obeyed));
                obeyed?;
            }
            let bus = &mut self.micro()?.bus;
            (bus.command, bus.is_for_disk) = (None, false);
            return Ok(false);
        };
        let Some(device) = self.open_device_of(number)? else {
            return Ok(false);
        };
        let micro = self.micro()?;
        // PRINT # also ends a CMD.
        micro.output = None;
        let is_taken = matches!(device, Device::Commands | Device::Refused);
        (micro.bus.command, micro.bus.is_for_disk) =
            (is_taken.then(String::new), device == Device::Commands);
        Ok(is_taken)
    }

    /// CMD.
    pub fn redirect_output(&mut self, number: f64) -> Step {
        self.open_device_of(number)?;
        self.micro()?.output = Some(self.file_number(number));
        self.print_codes("\r")
    }

    /// Forgets the program's number for the file in a slot, once that is closed.
    pub fn release_slot(&mut self, slot: usize) {
        if let Some(micro) = &mut self.devices.micro {
            micro.bus.files[slot] = None;
            micro.output.take_if(|number| *number == slot as f64 + 1.0);
        }
    }

    /// CLOSE, which lets a file that is not open be.
    pub fn close_device(&mut self, number: f64) -> Step {
        self.slot_of(number)
            .map_or(Ok(()), |(slot, _)| self.close(slot as f64 + 1.0))
    }

    /// Gets a file ready to be read, and gives its slot's number. `None` if it has nothing left.
    fn source_of(&mut self, number: f64, device: Device) -> Step<Option<f64>> {
        let file = self.file_number(number);
        let slot = index_of(file)?;
        let has_more = matches!(&self.devices.files.open[slot], Some(File::Reading(reader)) if !reader.is_at_end());
        if device == Device::Commands && !has_more {
            let (code, message) = self.micro()?.bus.status.take().unwrap_or((0, " OK"));
            let text = format!("{code:02},{message},{:02},00\r", u8::from(code == 1));
            self.devices.files.open[slot] = Some(File::Reading(Reader::of_text(
                "the disk's status".into(),
                text,
                self.encoding(),
            )));
        }
        let is_over = device == Device::Refused || self.devices.files.reader(file)?.is_at_end();
        self.micro()?.bus.bits = if is_over { END_OF_FILE | TIMED_OUT } else { 0 };
        Ok((!is_over).then_some(file))
    }

    fn note_end(&mut self, file: f64) -> Step {
        let is_over = self.devices.files.reader(file)?.is_at_end();
        self.micro()?.bus.bits = if is_over { END_OF_FILE } else { 0 };
        Ok(())
    }

    /// INPUT #. Past the end of a file, the variables stay as they are.
    pub fn input_from_device(&mut self, number: f64, site: &InputSite) -> Step<Vec<Value>> {
        let device = match self.open_device_of(number)? {
            None => return self.input_from_file(number, site),
            Some(Device::Keyboard) => {
                return self.collect(
                    &InputSite {
                        prompt: String::new(),
                        holds_line: true,
                        ..site.clone()
                    },
                    false,
                );
            }
            Some(device) => device,
        };
        let Some(file) = self.source_of(number, device)? else {
            return Ok(Vec::new());
        };
        let values = self.input_from_file(file, site)?;
        if device == Device::Commands {
            // What is left of the status is not kept for the next INPUT #.
            self.devices.files.open[index_of(file)?] = None;
            return Ok(values);
        }
        self.note_end(file).map(|()| values)
    }

    /// GET #, which gives an empty string for a byte of 0.
    pub fn get_from_device(&mut self, number: f64, places: &[Operand]) -> Step {
        let device = self.open_device_of(number)?.unwrap_or(Device::Ordinary);
        // An element is its array, and then its subscripts.
        for place in
            places.chunk_by(|_, next| matches!(next, Operand::Number(_) | Operand::Double(_)))
        {
            let text = if device == Device::Keyboard {
                self.inkey(0.0)?
            } else if let Some(file) = self.source_of(number, device)? {
                let character = self.devices.files.reader(file)?.byte()?;
                self.note_end(file)?;
                String::from(character).replace('\0', "")
            } else {
                "\r".into()
            };
            let cell = self.named_string(place)?;
            self.set_text_at(cell, &text.chars().collect::<Vec<char>>())?;
        }
        Ok(())
    }

    pub fn device_status(&mut self) -> Step<u8> {
        Ok(self.micro()?.bus.bits)
    }
}
