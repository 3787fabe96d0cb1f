//! A program's files, whose bytes only the page can reach.
//!
//! An event that involves files is held back. The page is asked for all of them, as another tab
//! may have written; the core's rules are applied to those; and the page stores what has changed.

use std::collections::BTreeMap;
use std::io;

use play::files::{Files, Memory, failed};
use play::run::Run;
use play::{Halt, Steps};
use serde_json::{Value, json};
use vm::encoding::Encoding;
use vm::event::{Answer, Change, Event, Request};

use super::json::text;

/// What one program may keep in the browser.
const MOST_FILES: usize = 100;
const MOST_BYTES: usize = 256 << 10;

pub struct PageFiles {
    pub files: Files<Memory>,
    held: Option<Held>,
}

struct Held {
    event: Event,
    changes: Vec<(String, Change)>,
    outcome: Result<Option<Answer>, Halt>,
}

pub enum Progress {
    /// The state that asks the page for something.
    Waiting(Value),
    Done(Event),
}

/// Reads pairs of a name and its content, which has one character for each byte.
pub fn contents(pairs: &Value) -> Result<BTreeMap<String, Vec<u8>>, String> {
    let file = |pair: &Value| match (pair[0].as_str(), pair[1].as_str()) {
        (Some(name), Some(data)) => Ok((name.into(), Encoding::Latin1.bytes(data.chars())?)),
        _ => Err("a file is a name and its content".to_string()),
    };
    pairs.as_array().into_iter().flatten().map(file).collect()
}

impl PageFiles {
    /// The files that came with a link or an export take none of the room.
    pub fn new(given_files: usize, given_bytes: usize) -> Self {
        let room = Memory::with_room(MOST_FILES + given_files, MOST_BYTES + given_bytes);
        let files = Files::new(room);
        Self { files, held: None }
    }

    pub fn is_waiting(&self) -> bool {
        self.held.is_some()
    }

    pub fn begin(&mut self, event: Event, run: &mut Run) -> Progress {
        let changes = run.machine().devices().take_file_changes(&event);
        if changes.is_empty() && !matches!(event, Event::Ask(Request::File(..))) {
            return Progress::Done(event);
        }
        let outcome = Ok(None);
        self.held = Some(Held {
            event,
            changes,
            outcome,
        });
        Progress::Waiting(json!({ "kind": "files" }))
    }

    /// Goes on with the page's answer to the last [`Progress::Waiting`].
    pub fn resume(&mut self, answer: &Value, run: &mut Run) -> Result<Progress, String> {
        let mut held = self.held.take().ok_or("no file was asked for")?;
        match (text(answer, "kind")?, &held.event) {
            ("files", _) => {
                let changes = self.apply(&mut held, contents(&answer["files"])?);
                if !changes.is_empty() {
                    self.held = Some(held);
                    let notes = self.files.notes();
                    let state = json!({ "kind": "store", "changes": changes, "notes": notes });
                    return Ok(Progress::Waiting(state));
                }
            }
            ("done", _) => {}
            (_, Event::Ask(Request::File(action, name))) => {
                let error = io::Error::other(text(answer, "text")?);
                held.outcome = Ok(Some(failed(action, name, &error)));
            }
            _ => {
                let why = format!("cannot write a file: {}", text(answer, "text")?);
                held.outcome = Err(Halt::Failed(why));
            }
        }
        Ok(Progress::Done(match held.outcome {
            Ok(None) => held.event,
            Ok(Some(answer)) => {
                run.answer(answer);
                Event::Busy
            }
            Err(halt) => Event::Ended(run.halt(halt)),
        }))
    }

    /// Gives each file that has changed, with null for one that has gone.
    fn apply(&mut self, held: &mut Held, old: BTreeMap<String, Vec<u8>>) -> Vec<Value> {
        self.files.store.files = old.clone();
        let changes = std::mem::take(&mut held.changes);
        let kept = self.files.keep_changes(changes, &held.event);
        held.outcome = kept.map(|()| match &held.event {
            Event::Ask(Request::File(action, name)) => Some(self.files.serve(action, name)),
            _ => None,
        });
        let new = &self.files.store.files;
        let gone = old.keys().filter(|name| !new.contains_key(*name));
        let written = new
            .iter()
            .filter(|(name, bytes)| old.get(*name) != Some(bytes));
        let written = written
            .map(|(name, bytes)| json!([name, Encoding::Latin1.characters::<String>(bytes)]));
        gone.map(|name| json!([name, null]))
            .chain(written)
            .collect()
    }
}
