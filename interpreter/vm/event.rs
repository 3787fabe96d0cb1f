//! What passes between the VM, which does no I/O, and whatever drives it.

use language::diagnostic::Diagnostic;

use super::library::encoding::Encoding;
use super::library::screen::Pen;

/// Why the VM has handed back control.
#[derive(Debug)]
pub enum Event {
    /// It has used its budget, or has a good deal of output.
    Busy,
    /// It goes on once it has been given an [`Answer`].
    Ask(Request),
    Effect(Effect),
    /// Something went wrong that the dialect survives.
    Warning(Diagnostic),
    /// While tracing: this statement is about to run.
    Statement(usize),
    /// While tracing: `A(1) = 5`.
    Assigned(String),
    /// From the debugger, not the VM: a line for stderr.
    Trace(String),
    Ended(Ending),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// With this exit status.
    Finished(u8),
    Stopped(Diagnostic),
    Failed(Diagnostic),
    /// The listing of this name should run next.
    Chain(String),
    // The rest come from the driver.
    InputEnded(Diagnostic),
    Interrupted(Diagnostic),
    OutputClosed,
    /// Before this statement, at the end of a step or else at a breakpoint.
    Paused {
        statement: usize,
        is_step: bool,
    },
}

impl Ending {
    pub fn status(&self) -> u8 {
        match self {
            Self::Finished(status) => *status,
            Self::Stopped(_) | Self::OutputClosed | Self::Paused { .. } => 0,
            Self::Failed(_) | Self::Chain(_) => 1,
            Self::InputEnded(_) => 3,
            Self::Interrupted(_) => 130,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// A reply, within this many seconds if there is a limit.
    Line(Option<f64>),
    /// A reply whose line end is not echoed, so that the program's line goes on after it.
    Phrase,
    Key(Option<f64>),
    /// Answered with the key if it is held, and else with nothing. "" is any key, the latest first.
    KeyDown(String),
    Clock,
    Date,
    /// As `Date`, but moved by the offset of the user's time zone.
    LocalDate,
    Size,
    User,
    File(FileAction, String),
}

impl Request {
    /// What is echoed after a reply.
    pub fn line_end(&self) -> &'static str {
        if *self == Self::Phrase { "" } else { "\n" }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileAction {
    /// Answered with the text if the file is Unicode, and else with the bytes.
    Read(Encoding),
    ReadBytes,
    /// Opens it to write. It says whether that is allowed, and changes nothing.
    Check,
    Replace(Vec<u8>),
    /// Says whether the last [`Change`] to a file of records or of appended text was stored.
    Close,
    Delete,
    /// The names in the data folder, one to a line.
    List,
    /// Gives the file this name, unless another file has it.
    Rename(String),
    Lock,
    Unlock,
}

impl FileAction {
    pub fn reads(&self) -> bool {
        matches!(self, Self::Read(_) | Self::ReadBytes | Self::List)
    }

    pub fn closes(&self) -> bool {
        matches!(self, Self::Close | Self::Replace(_))
    }
}

/// What a program has written to an open file. The driver takes these after each event.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// More of the text with which CLOSE will replace the file.
    Draft(String, Encoding),
    Append(String, Encoding),
    /// Each with its offset.
    Records(Vec<(usize, Vec<u8>)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Line(String),
    Key(String),
    /// No key or reply came in time.
    Nothing,
    /// Seconds since the program started.
    Clock(f64),
    /// Seconds since 1970.
    Date(f64),
    /// Rows and columns. It may also answer a wait for a key, which is then asked again.
    Size(usize, usize),
    User(String, u32),
    File(String),
    Bytes(Vec<u8>),
    Done,
    Failed(FileError),
}

/// What ERR and ERR$ give. The numbers are Microsoft's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileError {
    pub code: u32,
    pub message: String,
}

impl FileError {
    pub const NOT_A_NUMBER: u32 = 13;
    pub const NOT_FOUND: u32 = 53;
    pub const OTHER: u32 = 57;
    pub const EXISTS: u32 = 58;
    pub const PAST_END: u32 = 62;
    pub const NOT_ALLOWED: u32 = 70;

    pub fn new(code: u32, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }
}

/// Something to do that needs no answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Sleep(f64),
    /// A new key at a terminal ends it, and is left to be read. 0 is no limit.
    SleepUntilKey(f64),
    Bell,
    /// Drops the keys typed ahead at a terminal. Piped keys are a script, and stay.
    DiscardKeys,
    /// CLS and COLOR in a program that prints a transcript.
    Clear,
    Pen(Pen),
}
