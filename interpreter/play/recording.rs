//! A whole play as text. docs/recordings.md gives the formats, which every later release must read.

use std::collections::VecDeque;
use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use language::diagnostic::{Cause, is_unprintable};
use language::dialects::Dialect;
use language::limits;
use language::resolve::Program;
use language::syntax::{ast::Kind, reserved};
use serde_json::{Value, json};
use vm::Settings;
use vm::event::{Answer, FileError, Request};

use super::world::Halt;
use super::{games, messages};

const HEADER: &str = "retrobasic recording ";
/// Room for the lines that say what was run, and for the last few entries.
const SPARE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// The program's name, and then its arguments.
    pub arguments: Vec<String>,
    /// Only if `--dialect` gave it.
    pub dialect: Option<Dialect>,
    pub keep_case: bool,
    /// The listing that was run, and then any that it included or chained to.
    pub listings: Vec<Kept>,
    pub entries: Vec<Entry>,
    /// It is from before recordings held their listings.
    is_format_1: bool,
    /// No less than the length of the listings and the entries as text.
    bytes: usize,
}

/// A listing in a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Kept {
    pub name: String,
    /// What it was run as.
    pub dialect: Dialect,
    /// The file itself, which may be tokenised or in any encoding.
    pub bytes: Vec<u8>,
}

/// Migrates a listing that is refused for names that have since been reserved: each gets a `_`.
fn renamed(program: &Program) -> Option<String> {
    let mut spans: Vec<_> = program.refusals().iter().map(|fault| fault.span).collect();
    spans.retain(|&span| reserved::is_structure_word(program.text(span)));
    spans.dedup();
    let (text, mut renamed, mut copied) = (&program.listing.source.text, String::new(), 0);
    for end in spans.iter().map(|span| span.end as usize) {
        renamed.extend([&text[copied..end], "_"]);
        copied = end;
    }
    (copied > 0).then(|| renamed + &text[copied..])
}

/// Migrates a listing that uses a procedure's CONST elsewhere, as it once could. Every CONST moves
/// to the end, and leaves a statement that does nothing, so that no line changes its number.
fn with_constants_moved(program: &Program) -> Option<String> {
    program
        .refusals()
        .iter()
        .find(|it| it.code == Cause::Constant)?;
    let (source, lines) = (&program.listing.source, &program.listing.lines);
    let mut text = source.text[..source.rows.last()?.range().end].to_string();
    let mut number = lines.iter().try_fold(0, |_, line| line.number);
    let statements = program.tree.statements.iter();
    let mut constants = Vec::from_iter(
        statements
            .filter(|it| matches!(it.kind, Kind::Const(_)))
            .map(|it| it.span),
    );
    for &span in &constants {
        number = number.map(|last| last + 1);
        let label = number.map_or(String::new(), |it| it.to_string());
        text += &format!("\n{label} {}", program.text(span));
    }
    constants.sort();
    for span in constants.iter().rev() {
        text.replace_range(span.range(), "ASSERT 1");
    }
    Some(text)
}

impl Kept {
    pub fn parse(&self, dialect: Option<Dialect>) -> Result<Program, String> {
        let parse = |dialect| {
            let mut program = messages::parse(&self.name, &self.bytes, dialect)?;
            // A clause may hold several such names, and shows one at a time.
            for _ in 0..reserved::MOST_IN_A_CLAUSE {
                let Some(text) = renamed(&program) else {
                    break;
                };
                program = messages::parse(&self.name, text.as_bytes(), dialect)?;
            }
            if let Some(text) = with_constants_moved(&program) {
                program = messages::parse(&self.name, text.as_bytes(), dialect)?;
            }
            Ok(program)
        };
        let program = parse(dialect)?;
        let chosen = program.rules.dialect;
        // A recording may name only the family of the variant that ran.
        if dialect.is_none() && chosen != self.dialect && chosen.family() != self.dialect {
            // The release that recorded it took it for something else. With no flag, its basic80
            // folded replies.
            return parse(Some(match self.dialect {
                Dialect::Basic80 => Dialect::Basic80Caps,
                other => other,
            }));
        }
        Ok(program)
    }

    /// Whether this is its file's name, on whichever system it was recorded.
    pub fn is_called(&self, wanted: &str) -> bool {
        let name = self.name.rsplit(['/', '\\']).next();
        name.is_some_and(|name| name.to_lowercase() == wanted)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Number(f64),
    Answer(Answer),
    /// This many waits in a row got nothing.
    Nothing(u64),
    Interrupt,
}

impl Recording {
    /// An empty recording of a run with these settings.
    pub fn new(settings: &Settings, dialect: Option<Dialect>) -> Self {
        let (arguments, keep_case) = (settings.arguments.clone(), settings.keep_case);
        Self {
            arguments,
            dialect,
            keep_case,
            ..Self::default()
        }
    }

    /// Keeps the file that `program` was read from, and those that it includes.
    pub fn add_listing(&mut self, program: &Program, bytes: Vec<u8>) -> Result<(), String> {
        let (listing, dialect) = (&program.listing, program.rules.dialect);
        let included = listing
            .included
            .iter()
            .map(|file| (&file.name, listing.text_of(file).into()));
        for (name, bytes) in [(&listing.source.name, bytes)].into_iter().chain(included) {
            self.keep(Kept {
                name: name.clone(),
                dialect,
                bytes,
            })?;
        }
        Ok(())
    }

    fn keep(&mut self, kept: Kept) -> Result<(), String> {
        if self.listings.contains(&kept) {
            return Ok(());
        }
        self.bytes += kept.to_string().len() + 1;
        if self.is_full() {
            return Err(format!("{} is too large to be recorded", kept.name));
        }
        self.listings.push(kept);
        Ok(())
    }

    /// The text to replay with in place of `listing`. Format 1 holds none, so for a bundled game
    /// it needs the text that was released with that format.
    pub fn as_it_was<'a>(&self, listing: &'a [u8]) -> &'a [u8] {
        let game = str::from_utf8(listing).ok().and_then(games::with_text);
        match game.and_then(|game| game.released) {
            Some(released) if self.is_format_1 => released.as_bytes(),
            _ => listing,
        }
    }

    pub fn add_number(&mut self, number: f64) {
        self.add(Entry::Number(number));
    }

    pub fn add_interrupt(&mut self) {
        self.add(Entry::Interrupt);
    }

    pub fn add_answer(&mut self, answer: Answer) {
        match (answer, self.entries.last_mut()) {
            (Answer::Nothing, Some(Entry::Nothing(count))) => *count += 1,
            (Answer::Nothing, _) => self.add(Entry::Nothing(1)),
            (answer, _) => self.add(Entry::Answer(answer)),
        }
    }

    fn add(&mut self, entry: Entry) {
        const SHORT_LINE: usize = 28;
        self.bytes += match &entry {
            Entry::Answer(
                Answer::Line(_) | Answer::File(_) | Answer::Bytes(_) | Answer::Failed(_),
            ) => entry.to_string().len() + 1,
            _ => SHORT_LINE,
        };
        if self.bytes < limits::RECORDING_BYTES - SPARE_BYTES / 2 {
            self.entries.push(entry);
        }
    }

    /// Whether to stop now, so that the recording stays short enough to be read again.
    pub fn is_full(&self) -> bool {
        self.bytes > limits::RECORDING_BYTES - SPARE_BYTES
    }

    pub fn numbers(&self) -> Vec<f64> {
        let numbers = self.entries.iter().filter_map(|entry| match entry {
            Entry::Number(number) => Some(*number),
            _ => None,
        });
        numbers.collect()
    }

    /// Makes `settings` those of the recorded run, and gives its answers.
    pub fn replay(self, settings: &mut Settings) -> Replay {
        settings.scripted = Some(self.numbers());
        settings.keep_case = self.keep_case;
        settings.arguments = self.arguments;
        Replay(
            self.entries
                .into_iter()
                .filter(|entry| !matches!(entry, Entry::Number(_)))
                .collect(),
        )
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let lines = rows(text).map(str::trim).zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.is_empty());
        let header = lines.next().and_then(|(line, _)| line.strip_prefix(HEADER));
        let Some(version) = header.and_then(|version| version.trim().parse::<u32>().ok()) else {
            return Err(format!(
                "this is not a recording, whose first line is `{HEADER}2`"
            ));
        };
        if version > 2 {
            return Err("this recording is in a format of a later retrobasic".into());
        }
        let mut recording = Self {
            is_format_1: version < 2,
            ..Self::default()
        };
        for (line, row) in lines {
            recording
                .read_line(line)
                .ok_or(format!("row {row} of the recording is damaged"))?;
        }
        Ok(recording)
    }

    fn read_line(&mut self, line: &str) -> Option<()> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, "null"));
        let value: Value = serde_json::from_str(rest).ok()?;
        let text = |value: &Value| value.as_str().map(String::from);
        let count = |value: &Value| u32::try_from(value.as_u64()?).ok();
        let dialect = |value: &Value| {
            let mut dialects = Dialect::ALL.into_iter();
            dialects.find(|dialect| value == dialect.name())
        };
        // The standard library reads back exactly the float that was written.
        let real = || rest.trim().parse::<f64>().ok();
        let entry = match word {
            "arg" => return text(&value).map(|argument| self.arguments.push(argument)),
            "dialect" => return dialect(&value).map(|dialect| self.dialect = Some(dialect)),
            "listing" | "listing-bytes" => {
                let bytes = match (word, text(&value[2])?) {
                    ("listing", text) => text.into_bytes(),
                    (_, encoded) => BASE64.decode(encoded).ok()?,
                };
                self.listings.push(Kept {
                    name: text(&value[0])?,
                    dialect: dialect(&value[1])?,
                    bytes,
                });
                return Some(());
            }
            "keep-case" => return value.is_null().then(|| self.keep_case = true),
            "rnd" => Entry::Number(real().filter(|number| (0.0..1.0).contains(number))?),
            "none" => Entry::Nothing(if value.is_null() {
                1
            } else {
                value.as_u64().filter(|&n| n > 0)?
            }),
            "interrupt" => Entry::Interrupt,
            _ => Entry::Answer(match word {
                "reply" => Answer::Line(text(&value)?),
                "key" => Answer::Key(text(&value)?),
                "clock" => Answer::Clock(real()?),
                "date" => Answer::Date(real()?),
                "size" => Answer::Size(count(&value[0])? as usize, count(&value[1])? as usize),
                "user" => Answer::User(text(&value[0])?, count(&value[1])?),
                "file" => Answer::File(text(&value)?),
                "bytes" => Answer::Bytes(BASE64.decode(value.as_str()?).ok()?),
                "done" => Answer::Done,
                "failed" => Answer::Failed(FileError::new(count(&value[0])?, text(&value[1])?)),
                _ => return None,
            }),
        };
        self.entries.push(entry);
        Some(())
    }
}

/// The lines of a text, whether they end in LF, CRLF or CR.
pub fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// JSON, with nothing left in it that a terminal would obey.
fn encoded(value: Value) -> String {
    let escaped = |c: char| {
        if is_unprintable(c) {
            format!("\\u{:04x}", c as u32)
        } else {
            c.into()
        }
    };
    value.to_string().chars().map(escaped).collect()
}

impl fmt::Display for Kept {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (word, contents) = match str::from_utf8(&self.bytes) {
            Ok(text) if !text.contains('\0') => ("listing", json!(text)),
            _ => ("listing-bytes", json!(BASE64.encode(&self.bytes))),
        };
        let value = json!([self.name, self.dialect.name(), contents]);
        write!(out, "{word} {}", encoded(value))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (word, value) = match self {
            Self::Nothing(1) | Self::Answer(Answer::Nothing) => return write!(out, "none"),
            Self::Interrupt => return write!(out, "interrupt"),
            Self::Answer(Answer::Done) => return write!(out, "done"),
            Self::Number(number) => ("rnd", json!(number)),
            Self::Nothing(count) => ("none", json!(count)),
            Self::Answer(Answer::Line(reply)) => ("reply", json!(reply)),
            Self::Answer(Answer::Key(key)) => ("key", json!(key)),
            Self::Answer(Answer::Clock(seconds)) => ("clock", json!(seconds)),
            Self::Answer(Answer::Date(seconds)) => ("date", json!(seconds)),
            Self::Answer(Answer::Size(rows, columns)) => ("size", json!([rows, columns])),
            Self::Answer(Answer::User(name, id)) => ("user", json!([name, id])),
            Self::Answer(Answer::File(text)) => ("file", json!(text)),
            Self::Answer(Answer::Bytes(bytes)) => ("bytes", json!(BASE64.encode(bytes))),
            Self::Answer(Answer::Failed(error)) => ("failed", json!([error.code, error.message])),
        };
        write!(out, "{word} {}", encoded(value))
    }
}

impl fmt::Display for Recording {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{HEADER}{}", if self.is_format_1 { 1 } else { 2 })?;
        for argument in &self.arguments {
            writeln!(out, "arg {}", encoded(json!(argument)))?;
        }
        if let Some(dialect) = self.dialect {
            writeln!(out, "dialect \"{}\"", dialect.name())?;
        }
        if self.keep_case {
            writeln!(out, "keep-case")?;
        }
        for listing in &self.listings {
            writeln!(out, "{listing}")?;
        }
        self.entries
            .iter()
            .try_for_each(|entry| writeln!(out, "{entry}"))
    }
}

/// The answers that are still to be given.
pub struct Replay(VecDeque<Entry>);

impl Replay {
    pub fn answer(&mut self, request: &Request) -> Result<Answer, Halt> {
        // A recording from before RUN and CLEAR closed files has `done` in other places.
        let is_done = |entry: &Entry| *entry == Entry::Answer(Answer::Done);
        match (request, self.0.front()) {
            (_, Some(Entry::Interrupt | Entry::Answer(Answer::Failed(_)))) => {}
            (Request::File(action, _), next) if action.closes() && !next.is_some_and(is_done) => {
                return Ok(Answer::Done);
            }
            (Request::File(action, _), _) if !action.reads() => {}
            _ => {
                _ = self
                    .0
                    .drain(..self.0.iter().take_while(|e| is_done(e)).count())
            }
        }
        match self.0.pop_front() {
            Some(Entry::Answer(answer)) => Ok(answer),
            Some(Entry::Nothing(count)) => {
                if count > 1 {
                    self.0.push_front(Entry::Nothing(count - 1));
                }
                Ok(Answer::Nothing)
            }
            Some(Entry::Interrupt) => Err(Halt::Interrupted),
            Some(Entry::Number(_)) | None => Err(Halt::InputEnded),
        }
    }
}
