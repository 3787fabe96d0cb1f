//! OPEN, CLOSE and the other statements for files, which the driver carries out.

use language::detect::with_declaration;
use language::diagnostic::excerpt;
use language::dialects::Rules;
use language::dialects::rules::Disk;
use language::limits;
use language::syntax::literal::Item;

use super::open_files::*;
use super::printer::Printer;
use super::reader::Reader;
use crate::compile::code::{InputSite, Operand};
use crate::event::{Answer, FileAction, FileError, Request};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, Value, is_asking, unexpected};

/// On each side of the dot, `?` is any character and `*` is all the rest.
fn fits(name: &str, pattern: &str) -> bool {
    let parts = |text: &str| {
        let (stem, extension) = text.split_once('.').unwrap_or((text, ""));
        [stem, extension].map(|part| part.to_uppercase().chars().collect::<Vec<char>>())
    };
    parts(name)
        .iter()
        .zip(parts(pattern))
        .all(|(part, wanted)| {
            let end = wanted
                .iter()
                .position(|&c| c == '*')
                .unwrap_or(part.len().max(wanted.len()));
            (0..end).all(|at| wanted.get(at) == Some(&'?') || wanted.get(at) == part.get(at))
        })
}

/// The name without the drive that the old disk systems put in it.
pub fn without_drive(name: &str, rules: &Rules) -> String {
    match (rules.running.disk, name.split_once(':')) {
        (Disk::Plain | Disk::AppleDos | Disk::Commodore, _) => name.into(),
        // `C:\GAMES` is a path of today's.
        (Disk::Cpm, Some((drive, rest))) if drive.len() == 1 && !rest.starts_with(['\\', '/']) => {
            rest.trim_end().into()
        }
        (Disk::Cpm, _) => name.trim_end().into(),
        (Disk::Trsdos, parts) => parts
            .map_or(name, |(name, _)| name)
            .trim_end()
            .replace('/', "."),
    }
}

impl<N: Real> Vm<N> {
    pub fn request(&mut self, action: FileAction, name: &str) -> Step<Answer> {
        match self.ask(|_| Request::File(action, name.into()))? {
            Answer::Failed(error) => failure(error.code, error.message),
            answer => Ok(answer),
        }
    }

    pub fn perform(&mut self, action: FileAction, name: &str) -> Step {
        if self.request(action, name)? == Answer::Done {
            Ok(())
        } else {
            unexpected()
        }
    }

    /// LOCK, or UNLOCK if there is no name.
    pub fn lock(&mut self, name: Option<Operand>) -> Step {
        match name {
            Some(name) => self.perform(FileAction::Lock, &self.string(name)),
            None => self.perform(FileAction::Unlock, ""),
        }
    }

    pub fn kill(&mut self, name: Operand) -> Step {
        self.perform(FileAction::Delete, &self.file_name(name))
    }

    pub fn rename(&mut self, old: Operand, new: Operand) -> Step {
        self.perform(
            FileAction::Rename(self.file_name(new)),
            &self.file_name(old),
        )
    }

    /// FILES, in CP/M's columns.
    pub fn list_files(&mut self, pattern: Option<Operand>) -> Step {
        let pattern = pattern.map_or("*.*".into(), |pattern| self.file_name(pattern));
        let Answer::Bytes(names) = self.request(FileAction::List, "the data folder")? else {
            return unexpected();
        };
        let names = String::from_utf8_lossy(&names);
        let mut names: Vec<&str> = names.lines().filter(|name| fits(name, &pattern)).collect();
        if names.is_empty() {
            return failure(
                FileError::NOT_FOUND,
                format!("no file in the data folder fits {}", excerpt(&pattern)),
            );
        }
        names.sort_unstable();
        for name in names {
            let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
            self.print_string(&format!("{stem:8}.{extension:3}  "))?;
        }
        Ok(())
    }

    pub fn save_listing(&mut self, name: Operand) -> Step {
        let mut name = self.file_name(name);
        if !name.contains('.') {
            name += ".BAS";
        }
        let text = with_declaration(&self.code.program.listing.source.text, self.rules.dialect);
        self.perform(FileAction::Replace(text.into()), &name)
    }

    pub fn file_name(&self, name: Operand) -> String {
        let name = self.string(name);
        if self.devices.settings.arguments.contains(&name) {
            return name;
        }
        without_drive(&name, &self.rules)
    }

    pub fn sector(&self) -> usize {
        if self.rules.running.disk == Disk::Trsdos {
            2 * SECTOR
        } else {
            SECTOR
        }
    }

    /// GW-BASIC names its devices as it does files.
    fn device(&self, name: &str) -> Step<Option<File>> {
        let (Disk::Cpm, Some((device, _))) = (self.rules.running.disk, name.split_once(':')) else {
            return Ok(None);
        };
        match device.to_uppercase().trim_end_matches(['1', '2', '3']) {
            "LPT" => Ok(Some(File::Device(Some(Channel::LinePrinter)))),
            "SCRN" | "CONS" => Ok(Some(File::Device(None))),
            "COM" | "KYBD" | "CAS" => failure(
                FileError::OTHER,
                format!("{device}: is a device of the PC, which retrobasic does not have"),
            ),
            _ => Ok(None),
        }
    }

    pub fn open(&mut self, args: &[Operand]) -> Step {
        let (index, name) = (index_of(self.number(args[1]))?, self.file_name(args[2]));
        if self.devices.files.open[index].is_some() {
            return failure(ALREADY_OPEN, format!("file {} is already open", index + 1));
        }
        if let Some(device) = self.device(&name)? {
            self.devices.files.open[index] = Some(device);
            return Ok(());
        }
        let mode = self
            .text(args[0])
            .first()
            .map_or(' ', char::to_ascii_uppercase);
        let length = args
            .get(3)
            .filter(|_| mode == 'R')
            .map(|&length| self.ranged(length, "the length of a record", 1, 32_767));
        self.open_file(mode, index, name, length.transpose()?)
    }

    /// `mode` is OPEN's letter, and `length` that of a record.
    pub fn open_file(
        &mut self,
        mode: char,
        index: usize,
        name: String,
        length: Option<usize>,
    ) -> Step {
        if name.is_empty() && self.rules.running.disk != Disk::Plain {
            return failure(BAD_NAME, "the name of the file is empty");
        }
        let encoding = self.encoding();
        let file = match mode {
            'I' => File::Reading(match self.request(FileAction::Read(encoding), &name)? {
                Answer::File(text) => Reader::of_text(name, text, encoding),
                Answer::Bytes(bytes) => Reader::of_bytes(name, &bytes, encoding),
                _ => return unexpected(),
            }),
            'O' | 'A' | 'E' => {
                self.perform(FileAction::Check, &name)?;
                File::Writing(Writer {
                    name,
                    encoding,
                    appends: mode != 'O',
                    printer: Printer::for_file(encoding),
                    taken: 0,
                })
            }
            'R' => File::Records(self.open_records(index, name, length)?),
            'B' if self.rules.running.long_files => File::Records(Records {
                length: 1,
                is_binary: true,
                ..self.open_records(index, name, None)?
            }),
            _ => return failure(BAD_MODE, "the mode of OPEN must be I, O, A or R"),
        };
        self.devices.files.open[index] = Some(file);
        self.check_file_memory(index)
    }

    /// Open files count against `--max-memory`. One that has just grown past it is dropped
    /// without being closed, so it replaces no older file.
    pub fn check_file_memory(&mut self, index: usize) -> Step {
        let files = &mut self.devices.files;
        self.memory
            .check(files.bytes())
            .inspect_err(|_| files.open[index] = None)
    }

    fn open_records(&mut self, index: usize, name: String, length: Option<usize>) -> Step<Records> {
        let length = length.unwrap_or(self.sector());
        let bytes = match self.ask(|_| Request::File(FileAction::ReadBytes, name.clone()))? {
            Answer::Bytes(bytes) => bytes,
            Answer::Failed(error) if error.code == FileError::NOT_FOUND => Vec::new(),
            Answer::Failed(error) => return failure(error.code, error.message),
            _ => return unexpected(),
        };
        let buffer = &mut self.devices.files.buffers[index].bytes;
        buffer.resize(buffer.len().max(length), 0);
        Ok(Records {
            name,
            encoding: self.encoding(),
            bytes,
            length,
            is_binary: false,
            is_changed: false,
            written: Default::default(),
            last: 0,
            printer: Printer::for_file(self.encoding()),
            reader: None,
        })
    }

    pub fn close(&mut self, number: f64) -> Step {
        let index = index_of(number)?;
        let written = match &self.devices.files.open[index] {
            Some(File::Writing(writer)) if !writer.appends => {
                let name = writer.name.clone();
                match writer.encoding.encode(&writer.printer.text) {
                    Ok(bytes) => self.perform(FileAction::Replace(bytes), &name),
                    Err(why) => failure(FileError::OTHER, format!("cannot write {name}: {why}")),
                }
            }
            Some(
                File::Writing(Writer { name, .. })
                | File::Records(Records {
                    name,
                    is_changed: true,
                    ..
                }),
            ) => self.perform(FileAction::Close, &name.clone()),
            Some(File::Reading(_) | File::Records(_) | File::Device(_)) | None => Ok(()),
        };
        // A file that could not be written is closed all the same.
        if !is_asking(&written) {
            self.devices.files.open[index] = None;
            self.release_slot(index);
        }
        written
    }

    pub fn close_all(&mut self) -> Step {
        (1..=limits::OPEN_FILES).try_for_each(|number| self.close(number as f64))
    }

    /// The start of a PRINT #, or with no number its end.
    pub fn select_channel(&mut self, number: Option<f64>) -> Step {
        match (self.select_device(number)?, number) {
            (false, Some(number)) => self.choose_file(self.file_number(number)),
            _ => {
                self.devices.files.channel = None;
                Ok(())
            }
        }
    }

    pub fn choose_file(&mut self, number: f64) -> Step {
        let files = &mut self.devices.files;
        files.channel = match number {
            LINE_PRINTER => Some(Channel::LinePrinter),
            _ => {
                let index = index_of(number)?;
                match files.open[index] {
                    Some(File::Writing(_) | File::Records(_)) => Some(Channel::File(index)),
                    Some(File::Device(channel)) => channel,
                    _ => {
                        return failure(
                            BAD_MODE,
                            format!("file {} is not open for output", index + 1),
                        );
                    }
                }
            }
        };
        Ok(())
    }

    pub fn input_from_file(&mut self, number: f64, site: &InputSite) -> Step<Vec<Value>> {
        let mut values = Vec::new();
        for &is_text in &site.texts {
            let reader = self.devices.files.reader(number)?;
            if site.whole_line {
                let line = reader.line()?.to_string();
                self.check_length(line.chars().count())?;
                values.push(Value::Text(line.chars().collect()));
                continue;
            }
            let item = reader.item(is_text, &self.rules)?;
            let (row, name) = (reader.row_of(item.range.start), reader.name.clone());
            // A spreadsheet puts quotes around numbers too.
            let item = Item {
                quoted: false,
                ..item
            };
            self.check_length(item.text.chars().count())?;
            let Some(value) = self.item_value(&item, is_text) else {
                let text = if item.text.is_empty() {
                    "an empty item".into()
                } else {
                    format!("`{}`", excerpt(&item.text))
                };
                let kind = if is_text { "string" } else { "number" };
                return failure(
                    FileError::NOT_A_NUMBER,
                    format!("{text} in row {row} of {name} is not a {kind}"),
                );
            };
            values.push(value);
        }
        Ok(values)
    }

    /// INPUT$, from a file or from the keyboard.
    pub fn input_text(&mut self, count: Operand, file: Option<Operand>) -> Step<String> {
        let count = self.ranged(
            count,
            "the count of INPUT$",
            1,
            self.rules.running.longest_string,
        )?;
        if let Some(file) = file {
            let number = self.number(file);
            if let Ok(&mut Records {
                is_binary: true,
                last,
                ref bytes,
                ..
            }) = self.devices.files.records(number)
            {
                let count = count.min(bytes.len().saturating_sub(last));
                let bytes = self.read_bytes(number, last, count)?;
                return Ok(self.encoding().characters(&bytes));
            }
            let reader = self.devices.files.reader(number)?;
            return (0..count).map(|_| reader.character()).collect();
        }
        while self.devices.library.keys.chars().count() < count {
            let key = self.inkey(-1.0)?;
            self.devices.library.keys.extend(key.chars().take(1));
        }
        Ok(std::mem::take(&mut self.devices.library.keys))
    }
}
