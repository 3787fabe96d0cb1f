//! What a listing finds around it during a play: a clock, a user, and an empty data folder.

use std::collections::HashMap;

use language::dialects::rules::SCREEN_SIZE;
use play::pipe::VirtualClock;
use vm::event::{Answer, FileAction, FileError, Request};

/// The name and id of the user. The port is told the same.
pub const USER: (&str, u32) = ("player", 0);
/// All the files of one play together.
const DISK_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Outside {
    pub clock: VirtualClock,
    files: HashMap<String, Vec<u8>>,
    bytes_written: usize,
}

impl Outside {
    /// `None` for what only the player can answer.
    pub fn answer(&mut self, request: &Request) -> Option<Answer> {
        Some(match request {
            Request::Line(_) | Request::Phrase | Request::Key(_) => return None,
            Request::Clock => Answer::Clock(self.clock.read()),
            Request::Date | Request::LocalDate => Answer::Date(self.clock.read()),
            Request::Size => Answer::Size(SCREEN_SIZE.0, SCREEN_SIZE.1),
            Request::User => Answer::User(USER.0.into(), USER.1),
            Request::File(action, name) => self.serve(action, name).unwrap_or_else(Answer::Failed),
        })
    }

    fn serve(&mut self, action: &FileAction, name: &str) -> Result<Answer, FileError> {
        let error = |code, why| FileError::new(code, format!("cannot use {name}: {why}"));
        let missing = || error(FileError::NOT_FOUND, "a play starts with no files");
        let (bytes, keeps_old) = match action {
            FileAction::Check | FileAction::Lock | FileAction::Unlock => return Ok(Answer::Done),
            FileAction::Read => {
                let bytes = self.files.get(name).ok_or_else(missing)?;
                return Ok(Answer::File(String::from_utf8_lossy(bytes).into()));
            }
            FileAction::ReadBytes => {
                let bytes = self.files.get(name).ok_or_else(missing)?;
                return Ok(Answer::Bytes(bytes.clone()));
            }
            FileAction::List => {
                let names = self.files.keys().map(|name| format!("{name}\n"));
                return Ok(Answer::Bytes(names.collect::<String>().into()));
            }
            FileAction::Delete => {
                self.files.remove(name).ok_or_else(missing)?;
                return Ok(Answer::Done);
            }
            FileAction::Rename(new) if self.files.contains_key(new) => {
                return Err(error(FileError::EXISTS, "the new name is taken"));
            }
            FileAction::Rename(new) => {
                let bytes = self.files.remove(name).ok_or_else(missing)?;
                self.files.insert(new.clone(), bytes);
                return Ok(Answer::Done);
            }
            FileAction::Replace(text) => (text.as_bytes(), false),
            FileAction::ReplaceBytes(bytes) => (bytes.as_slice(), false),
            FileAction::Append(text) => (text.as_bytes(), true),
        };
        self.bytes_written += name.len() + bytes.len();
        if self.bytes_written > DISK_BYTES {
            return Err(error(FileError::OTHER, "this play has written too much"));
        }
        let file = self.files.entry(name.into()).or_default();
        if !keeps_old {
            file.clear();
        }
        file.extend(bytes);
        Ok(Answer::Done)
    }
}
