//! The rules for a program's files, over a [`Store`] that only keeps bytes.
//!
//! What a program writes goes to the store whenever the machine hands back control, so it is there
//! however the run ends. Records and appended text go into the file itself. OUTPUT goes to a draft,
//! and replaces the file in one step at CLOSE.

mod append;
pub mod folder;
mod memory;
pub mod named;

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};

use language::diagnostic::printable;
use language::limits;
use vm::encoding::{Encoding, unicode};
use vm::event::{Answer, Change, Ending, Event, FileAction, FileError, Request};
use vm::library::devices::Devices;

use crate::Halt;
pub use memory::Memory;

/// Held until it is dropped.
pub type Lock = Box<dyn Any>;

/// Where a front end keeps the bytes. It may refuse any name.
pub trait Store {
    /// Tells files apart, and tells the user where one is.
    fn place(&mut self, name: &str) -> io::Result<String>;
    fn length(&mut self, name: &str) -> io::Result<usize>;
    fn read(&mut self, name: &str, from: usize) -> io::Result<Vec<u8>>;
    /// Fails if a write would, and changes nothing.
    fn check_writable(&mut self, name: &str) -> io::Result<()>;
    /// All or nothing.
    fn replace(&mut self, name: &str, bytes: &[u8]) -> io::Result<()>;
    /// Puts each piece at its offset, and leaves the rest. It makes the file if there is none.
    fn write_at(&mut self, name: &str, pieces: &[(usize, Vec<u8>)]) -> io::Result<()>;
    /// Makes an empty file beside this one, unless there is one, with `suffix` after its name.
    fn create_beside(&mut self, name: &str, suffix: &str) -> io::Result<()>;
    fn delete(&mut self, name: &str) -> io::Result<()>;
    /// Never replaces a file.
    fn rename(&mut self, old: &str, new: &str) -> io::Result<()>;
    fn list(&mut self) -> io::Result<Vec<String>>;
    /// Waits until no other run holds this name.
    fn lock(&mut self, name: &str) -> io::Result<Lock>;
}

#[derive(Default)]
pub struct Files<S: ?Sized = dyn Store> {
    /// The files that came with the listing. One is read if the store has none of its name.
    pub beside: BTreeMap<String, Vec<u8>>,
    /// For each file that is open for OUTPUT, the name under which its text so far is kept.
    drafts: BTreeMap<String, io::Result<String>>,
    /// What there is to say of the drafts that will never be finished.
    abandoned: Vec<String>,
    surveys: BTreeMap<String, append::Survey>,
    /// Files that are there but could not be read. A handler may have taken one for missing.
    unread: BTreeSet<String>,
    /// The files whose contents the program has been given.
    pub read: BTreeSet<String>,
    /// The place of the file that the program has locked, and the lock.
    lock: Option<(String, Lock)>,
    /// Why the last of a file could not be written, for the CLOSE that is waiting.
    failure_to_close: Option<io::Error>,
    pub store: S,
}

impl<S: Store> Files<S> {
    pub fn new(store: S) -> Self {
        Self {
            beside: BTreeMap::new(),
            drafts: BTreeMap::new(),
            abandoned: Vec::new(),
            surveys: BTreeMap::new(),
            unread: BTreeSet::new(),
            read: BTreeSet::new(),
            lock: None,
            failure_to_close: None,
            store,
        }
    }
}

impl<S: Store + ?Sized> Files<S> {
    /// Stores what the program has written. Call it after every event, before anything is shown.
    pub fn keep(&mut self, devices: &mut Devices, event: &Event) -> Result<(), Halt> {
        self.keep_changes(devices.take_file_changes(event), event)
    }

    pub fn keep_changes(
        &mut self,
        changes: Vec<(String, Change)>,
        event: &Event,
    ) -> Result<(), Halt> {
        let mut outcome = Ok(());
        for (name, change) in changes {
            let is_closing = matches!(
                event,
                Event::Ask(Request::File(action, closed)) if action.closes() && *closed == name
            );
            let kept = match change {
                Change::Draft(..) if is_closing => continue,
                Change::Draft(text, encoding) => {
                    self.add_to_draft(name, &text, encoding);
                    continue;
                }
                Change::Append(text, encoding) => self.append_in_turn(&name, &text, encoding),
                Change::Records(records) => self.write_at(&name, &records),
            };
            match kept {
                Ok(()) => {}
                Err(error) if is_closing => self.failure_to_close = Some(error),
                // The statement that wrote it is over, so no handler can be told.
                Err(error) => outcome = Err(Halt::Failed(cannot("write", &name, &error))),
            }
        }
        if let Event::Ended(Ending::Finished(_)) = event {
            self.lock = None;
        }
        outcome
    }

    pub fn serve(&mut self, action: &FileAction, name: &str) -> Answer {
        self.attempt(action, name)
            .unwrap_or_else(|error| failed(action, name, &error))
    }

    fn attempt(&mut self, action: &FileAction, name: &str) -> io::Result<Answer> {
        if matches!(action, FileAction::Lock | FileAction::Unlock) {
            self.lock = None;
        }
        if let FileAction::Replace(_) | FileAction::Delete | FileAction::Rename(_) = action {
            self.surveys.remove(name);
        }
        match action {
            FileAction::Unlock => {}
            FileAction::List => return Ok(Answer::Bytes(self.store.list()?.join("\n").into())),
            _ if name.is_empty() => return Err(io::Error::other("the name is empty")),
            FileAction::Read(_) | FileAction::ReadBytes => {
                let answer = self.read(action, name);
                match &answer {
                    Err(error) if !is_missing(error) => self.unread.insert(name.into()),
                    _ => self.unread.remove(name),
                };
                self.read.extend(answer.is_ok().then(|| name.into()));
                return answer;
            }
            FileAction::Check => {
                self.store.check_writable(name)?;
                if self.unread.contains(name) {
                    return Err(io::Error::other(
                        "it could not be read, so it is left alone",
                    ));
                }
                let note = self.note_on(name);
                self.abandoned.extend(note);
                self.drafts.remove(name);
            }
            FileAction::Replace(bytes) => {
                within_limit(bytes.len())?;
                // The draft goes first, as there may be no room for three copies.
                if let Some(Ok(draft)) = self.drafts.remove(name)
                    && draft != name
                {
                    self.surveys.remove(&draft);
                    _ = self.store.delete(&draft);
                }
                self.store.replace(name, bytes)?;
            }
            FileAction::Close => match self.failure_to_close.take() {
                Some(error) => return Err(error),
                None => self.write_at(name, &[])?,
            },
            FileAction::Delete => {
                self.store.delete(name)?;
                self.unread.remove(name);
            }
            FileAction::Rename(new) => {
                self.store.rename(name, new)?;
                self.unread.remove(name);
            }
            FileAction::Lock => {
                let lock = self.store.lock(name)?;
                self.lock = Some((self.store.place(name)?, lock));
            }
        }
        Ok(Answer::Done)
    }

    fn read(&mut self, action: &FileAction, name: &str) -> io::Result<Answer> {
        let bytes = match (self.store.read(name, 0), self.beside.get(name)) {
            (Err(error), Some(bytes)) if is_missing(&error) => bytes.clone(),
            (stored, _) => stored?,
        };
        Ok(match action {
            FileAction::Read(Encoding::Unicode) => Answer::File(unicode_before_junk(&bytes)?),
            FileAction::Read(_) => unicode(&bytes).map_or(Answer::Bytes(bytes), Answer::File),
            _ => Answer::Bytes(bytes),
        })
    }

    /// A file that came with the listing is never changed, so a change is made to a copy.
    fn copy_if_beside(&mut self, name: &str) -> io::Result<()> {
        match self.beside.get(name) {
            Some(bytes) if self.store.length(name).is_err_and(|e| is_missing(&e)) => {
                self.store.replace(name, bytes)
            }
            _ => Ok(()),
        }
    }

    fn write_at(&mut self, name: &str, pieces: &[(usize, Vec<u8>)]) -> io::Result<()> {
        self.copy_if_beside(name)?;
        self.store.write_at(name, pieces)
    }

    /// Takes the file's lock, or a run that is rewriting the file would lose the new text.
    fn append_in_turn(&mut self, name: &str, text: &str, encoding: Encoding) -> io::Result<()> {
        let _turn = match &self.lock {
            Some((held, _)) if *held == self.store.place(name)? => None,
            _ => Some(self.store.lock(name)?),
        };
        self.copy_if_beside(name)?;
        self.append(name, text, encoding)
    }

    /// A failure here does not stop the run, as CLOSE writes the whole text again.
    fn add_to_draft(&mut self, name: String, text: &str, encoding: Encoding) {
        let draft = self.drafts.remove(&name);
        let draft = draft.unwrap_or_else(|| self.start_draft(&name));
        let draft = draft.and_then(|draft| match self.append(&draft, text, encoding) {
            // What is left of it could take the room that CLOSE needs.
            Err(error) if draft != name => self.store.delete(&draft).and(Err(error)),
            added => added.map(|()| draft),
        });
        self.drafts.insert(name, draft);
    }

    /// With no older file to keep whole, the file is its own draft.
    fn start_draft(&mut self, name: &str) -> io::Result<String> {
        match self.store.length(name) {
            Ok(1..) => {}
            Err(error) if !is_missing(&error) => return Err(error),
            _ => return Ok(name.into()),
        }
        let (mut suffix, mut count) = (String::from(".unfinished"), 1);
        loop {
            match self.store.create_beside(name, &suffix) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => count += 1,
                created => return created.map(|()| format!("{name}{suffix}")),
            }
            suffix = format!(".unfinished-{count}");
        }
    }

    fn note_on(&mut self, name: &str) -> Option<String> {
        let fate = match self.drafts.get(name)? {
            Ok(draft) if draft == name => return None,
            Ok(draft) => format!(
                "so the older file is kept, and what was written is in {}",
                self.store.place(draft).unwrap_or(draft.clone())
            ),
            Err(error) => format!("and what was written could not be kept: {}", reason(error)),
        };
        Some(printable(&format!("note: {name} was not closed, {fate}")))
    }

    /// What to tell the user if the run goes no further.
    pub fn notes(&mut self) -> Vec<String> {
        let (mut notes, open) = (self.abandoned.clone(), self.drafts.keys().cloned());
        for name in open.collect::<Vec<String>>() {
            notes.extend(self.note_on(&name));
        }
        notes
    }
}

fn is_missing(error: &io::Error) -> bool {
    error.kind() == ErrorKind::NotFound
}

/// No file is written that could not be opened again.
fn within_limit(length: usize) -> io::Result<()> {
    if length > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        let why = format!("it would be over the limit of {limit} MB");
        return Err(io::Error::other(why));
    }
    Ok(())
}

/// Refuses bytes that are not text, so that writing the text back can never lose any.
fn unicode_before_junk(bytes: &[u8]) -> io::Result<String> {
    let text = unicode(bytes).or_else(|| unicode(&bytes[..append::end_of_text(bytes)]));
    text.ok_or_else(|| io::Error::other("it is not UTF-8 text"))
}

/// What the program is told when `action` fails.
pub fn failed(action: &FileAction, name: &str, error: &io::Error) -> Answer {
    let verb = match action {
        FileAction::Read(_) | FileAction::ReadBytes => "read",
        FileAction::Check | FileAction::Replace(_) | FileAction::Close => "write",
        FileAction::List => "list",
        FileAction::Delete => "delete",
        FileAction::Rename(_) => "rename",
        FileAction::Lock | FileAction::Unlock => "lock",
    };
    let code = match error.kind() {
        ErrorKind::NotFound => FileError::NOT_FOUND,
        ErrorKind::PermissionDenied => FileError::NOT_ALLOWED,
        ErrorKind::AlreadyExists => FileError::EXISTS,
        _ => FileError::OTHER,
    };
    Answer::Failed(FileError::new(code, cannot(verb, name, error)))
}

/// The system's words for an error, without its number or the name of a temporary file.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().into()
}

fn cannot(verb: &str, name: &str, error: &io::Error) -> String {
    format!("cannot {verb} {name}: {}", reason(error))
}
