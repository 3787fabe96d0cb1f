//! Apple DOS's text files. A program gives a command by printing it after CHR$(4).
//!
//! After `WRITE NAME`, PRINT goes to the file, and after `READ NAME` INPUT and GET come from it,
//! until the next command.

use std::collections::VecDeque;

use language::diagnostic::{Cause, excerpt};
use language::dialects::rules::Disk;
use language::limits;

use crate::event::{Ending, Event, FileAction, FileError};
use crate::library::open_files::*;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, fault, is_asking, numbered_fault, tell};

const ESCAPE: char = '\x04';
const LONGEST_COMMAND: usize = 255;
/// They have nothing to do here.
const IGNORED: [&str; 7] = [
    "MON", "NOMON", "LOCK", "UNLOCK", "MAXFILES", "PREFIX", "IN#",
];
const OBEYED: [&str; 11] = [
    "OPEN", "READ", "WRITE", "APPEND", "CLOSE", "DELETE", "RENAME", "VERIFY", "CATALOG", "RUN",
    "PR#",
];

#[derive(Default)]
pub struct Dos {
    /// The command that is being printed.
    command: Option<String>,
    /// Those that wait for the end of the PRINT.
    pending: VecDeque<String>,
    /// That PRINT has ended its line, and starts again after each of the driver's answers.
    is_obeying: bool,
    /// The name of each open file, and the length of its records if it has them.
    files: [Option<(String, Option<usize>)>; limits::OPEN_FILES],
    /// The file that INPUT and GET read.
    input: Option<f64>,
    /// The record that is being written.
    record: Option<f64>,
}

impl<N: Real> Vm<N> {
    /// What is left of the text that is printed, once DOS has taken its commands.
    pub(super) fn without_dos_commands(&mut self, text: &str) -> Step<String> {
        if self.rules.running.disk != Disk::AppleDos {
            return Ok(text.into());
        }
        let dos = &mut self.micro()?.dos;
        let mut is_kept = |&character: &char| {
            match (&mut dos.command, character) {
                (_, ESCAPE) => dos.command = Some(String::new()),
                (None, _) => return true,
                (_, '\r') => dos.pending.extend(
                    dos.command
                        .take()
                        .filter(|_| dos.pending.len() < LONGEST_COMMAND),
                ),
                (Some(command), _) if command.len() < LONGEST_COMMAND => command.push(character),
                (Some(_), _) => {}
            }
            false
        };
        Ok(text
            .chars()
            .filter(|character| is_kept(character))
            .collect())
    }

    /// Ends a PRINT's line, and obeys the commands that were in it.
    pub fn end_line_on_screen(&mut self) -> Step {
        if !std::mem::replace(&mut self.micro()?.dos.is_obeying, false) {
            self.print_codes("\r")?;
        }
        while let Some(command) = self.micro()?.dos.pending.front().cloned() {
            let obeyed = self.obey_dos(&command);
            let dos = &mut self.micro()?.dos;
            dos.is_obeying = is_asking(&obeyed);
            if !dos.is_obeying {
                dos.pending.pop_front();
            }
            obeyed?;
        }
        Ok(())
    }

    /// The file that INPUT and GET read in place of the keyboard.
    pub fn redirected_input(&self) -> Option<f64> {
        self.devices.micro.as_ref()?.dos.input
    }

    fn obey_dos(&mut self, command: &str) -> Step {
        let micro = self.micro()?;
        micro.dos.input = None;
        if let (Some(file), Some(record)) = (micro.output.take(), micro.dos.record.take()) {
            self.transfer_record(file, Some(record), true)?;
        }
        let command = command.trim().to_ascii_uppercase();
        let word = OBEYED
            .iter()
            .find(|word| command.replace(' ', "").starts_with(*word));
        let Some((&word, rest)) = word.and_then(|word| {
            Some((
                word,
                command
                    .strip_prefix(word)
                    .or(command.split_once('#').map(|parts| parts.1))?,
            ))
        }) else {
            if command.is_empty() || IGNORED.iter().any(|word| command.starts_with(word)) {
                return Ok(());
            }
            const IO_ERROR: u8 = FileError::OTHER as u8;
            return numbered_fault(
                Cause::Hardware,
                IO_ERROR,
                format!(
                    "retrobasic has DOS's commands for text files, and not `{}`",
                    excerpt(&command)
                ),
            );
        };
        let mut parts = rest.split(',').map(str::trim);
        let name = parts
            .next()
            .unwrap_or_default()
            .trim_start_matches('/')
            .replace('/', "_");
        let option = |letter: char| {
            parts
                .clone()
                .find_map(|part| part.strip_prefix(letter)?.trim().parse::<usize>().ok())
        };
        match word {
            "PR#" => self.choose_slot(name.parse().unwrap_or(0)),
            "CLOSE" => self.close_dos_files(&name),
            "CATALOG" => self.list_files(None),
            "VERIFY" => self.request(FileAction::ReadBytes, &name).map(drop),
            "RUN" => self
                .close_dos_files("")
                .and_then(|()| tell(Event::Ended(Ending::Chain(name)))),
            "RENAME" => self.perform(
                FileAction::Rename(parts.next().unwrap_or_default().into()),
                &name,
            ),
            "DELETE" => self.delete_dos_file(&name),
            "OPEN" => {
                self.close_dos_files(&name)?;
                let length = option('L').filter(|length| (2..=32_767).contains(length));
                let slot = self.dos_slot(&name, true)?;
                self.micro()?.dos.files[slot] = Some((name, length));
                Ok(())
            }
            _ => self.use_dos_file(word, name, option('R')),
        }
    }

    /// READ, WRITE or APPEND. A file is really opened only now, when it is known which it is for.
    fn use_dos_file(&mut self, word: &str, name: String, record: Option<usize>) -> Step {
        let slot = self.dos_slot(&name, true)?;
        let (file, reads) = (slot as f64 + 1.0, word == "READ");
        let length = self.micro()?.dos.files[slot]
            .get_or_insert((name.clone(), None))
            .1;
        let was_read = matches!(self.devices.files.open[slot], Some(File::Reading(_)));
        if length.is_none() && self.devices.files.open[slot].is_some() && was_read != reads {
            self.close(file)?;
        }
        if self.devices.files.open[slot].is_none() {
            let mode = match word {
                _ if length.is_some() => 'R',
                "READ" => 'I',
                // A program reads a file to its end in order to add to it.
                _ if word == "APPEND" || was_read => 'A',
                _ => 'O',
            };
            // OPEN made the file if it was not there, so it is empty, and not missing.
            let opened = self.open_file(mode, slot, name.clone(), length);
            if has_failed(&opened, FileError::NOT_FOUND) {
                return failure(
                    FileError::PAST_END,
                    format!("there is nothing to read in {name}"),
                );
            }
            opened?;
        }
        let record = length.map(|_| record.unwrap_or(0) as f64 + 1.0);
        if reads && record.is_some() {
            self.transfer_record(file, record, false)?;
            if self.devices.files.buffers[slot].bytes[0] == 0 {
                return failure(
                    FileError::PAST_END,
                    format!("nothing has been written to this record of {name}"),
                );
            }
        }
        let micro = self.micro()?;
        match word {
            "READ" => micro.dos.input = Some(file),
            "WRITE" => (micro.output, micro.dos.record) = (Some(file), record),
            _ => {}
        }
        Ok(())
    }

    /// Where a file is among the open ones, or else where it would go.
    fn dos_slot(&mut self, name: &str, may_be_new: bool) -> Step<usize> {
        let files = &self.micro()?.dos.files;
        let open = files
            .iter()
            .position(|file| file.as_ref().is_some_and(|(own, _)| own == name));
        match open.or(files
            .iter()
            .position(Option::is_none)
            .filter(|_| may_be_new))
        {
            Some(slot) if !name.is_empty() => Ok(slot),
            Some(_) => fault(
                Cause::Syntax,
                "this command of DOS's needs the name of a file",
            ),
            None => failure(
                BAD_NUMBER,
                format!("only {} files can be open", limits::OPEN_FILES),
            ),
        }
    }

    /// With no name, it closes them all.
    fn close_dos_files(&mut self, name: &str) -> Step {
        for slot in 0..limits::OPEN_FILES {
            let file = &self.micro()?.dos.files[slot];
            if file
                .as_ref()
                .is_some_and(|(own, _)| name.is_empty() || own == name)
            {
                self.close(slot as f64 + 1.0)?;
                self.micro()?.dos.files[slot] = None;
            }
        }
        Ok(())
    }

    /// `OPEN`, `DELETE` and `OPEN` is how a program makes sure of an empty file, so one that is open
    /// need not exist.
    fn delete_dos_file(&mut self, name: &str) -> Step {
        let open = self.dos_slot(name, false).ok();
        if let Some(slot) = open {
            self.close(slot as f64 + 1.0)?;
        }
        let deleted = self.perform(FileAction::Delete, name);
        if open.is_none() || !has_failed(&deleted, FileError::NOT_FOUND) {
            deleted?;
        }
        open.map_or(Ok(()), |_| self.close_dos_files(name))
    }
}
