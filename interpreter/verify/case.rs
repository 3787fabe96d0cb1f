//! A play, with what a port must do in it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use vm::compile::code::Code;

use crate::compare::{Aspect, Ignore, Mismatch, Symbol};
pub use crate::files::file_key;
use crate::files::{self, FileDifference};
use crate::play::{Play, stdin_of};
use crate::random::spare_numbers;
use crate::tokens::Tokens;
use crate::transcript::{End, Transcript};

/// A port that draws too many numbers should show a difference, and not just run out.
const SPARE_NUMBERS: usize = 1024;

/// Only this much of a play is compared in a port's own words.
pub const MOST_WORDING_BYTES: usize = 300_000;

/// The listing in its own arithmetic, and with 64-bit floats if its own are narrower.
pub struct Codes {
    pub own: Rc<Code>,
    pub wide: Option<Rc<Code>>,
}

#[derive(Clone)]
pub struct Case {
    pub play: Arc<Play>,
    pub ignore: Ignore,
    /// The port's stdin, and its random numbers.
    pub input: String,
    pub numbers: Vec<f64>,
    /// In the dialect's own arithmetic.
    pub(crate) transcript: Arc<Transcript>,
    /// What 64-bit floats give, if a port may print that instead.
    pub(crate) wide: Option<Arc<Transcript>>,
}

/// What a port did.
pub struct PortRun {
    pub output: String,
    /// What matters of its stderr.
    pub errors: String,
    pub exit: Exit,
    /// It ended, but processes that it had started did not.
    pub left_children: bool,
    /// For each random number that a hook gave it, its file and line. Those that it read for
    /// itself are not here.
    pub draws: Vec<String>,
    /// The files that it made, by their [`file_key`].
    pub files: BTreeMap<String, Vec<u8>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    /// It was stopped after this many seconds.
    Hung(f64),
    /// It was stopped for printing far more than the listing.
    Flooded,
    /// It was stopped because it had printed all that was expected.
    Dismissed,
}

/// Runs a port on each case. After one on which it hangs, it may leave out the rest.
pub type Port<'a> = dyn FnMut(&[Case]) -> Result<Vec<PortRun>, String> + 'a;

impl Case {
    pub fn new(codes: &Codes, play: Play, mut ignore: Ignore) -> Self {
        let transcript = Transcript::new(&codes.own, &play);
        if transcript.is_screen {
            ignore = ignore.without(Aspect::Spacing).without(Aspect::Wording);
        }
        let wide = codes
            .wide
            .as_ref()
            .filter(|_| ignore.has(Aspect::NumberForm));
        let wide = wide.map(|code| Transcript::new(code, &play));
        let wide = wide.filter(|wide| only_digits_differ(&transcript, wide));
        let numbers = play.numbers.iter().copied().chain(spare_numbers());
        Self {
            input: stdin_of(&play.replies),
            numbers: numbers.take(transcript.drawn + SPARE_NUMBERS).collect(),
            transcript: Arc::new(transcript),
            wide: wide.map(Arc::new),
            play: Arc::new(play),
            ignore,
        }
    }

    /// A port that prints more than this is flooding.
    pub fn most_bytes(&self) -> usize {
        let mut expected = self.transcript.output.len();
        if self.ignore.has(Aspect::Wording) && self.transcript.end == End::Cut {
            expected = expected.min(MOST_WORDING_BYTES);
        }
        4 * expected + (256 << 10)
    }

    /// Whether the play stops short of the listing's own end. What a port does then is its own
    /// affair. Only one that is held to every byte must fail where the listing does.
    pub fn is_open(&self) -> bool {
        match self.transcript.end {
            End::Waiting | End::Cut => true,
            End::Failed(_) => self.ignore != Ignore::default(),
            End::Exited(_) | End::KeysEnded => false,
        }
    }

    /// Whether a run agrees, word for word.
    pub fn passes(&self, run: &PortRun, mut ignore: Ignore) -> bool {
        if self.transcript.is_screen {
            ignore = ignore.without(Aspect::Spacing);
        }
        self.is_printed_in(&run.output, ignore)
            && self.may_end_with(run.exit)
            && !run.left_children
            && self.file_difference(run).is_none()
    }

    /// Whether an output is the listing's, or begins with it if the play is open.
    pub fn is_printed_in(&self, output: &str, ignore: Ignore) -> bool {
        [&self.transcript].into_iter().chain(&self.wide).any(|own| {
            let is_past_end = |at: Mismatch| self.is_open() && at.expected == own.output.len();
            own.furthest_mismatch(output, ignore)
                .is_none_or(is_past_end)
        })
    }

    pub fn may_end_with(&self, exit: Exit) -> bool {
        match (&self.transcript.end, exit) {
            _ if self.is_open() => true,
            (End::Exited(expected), Exit::Status(status)) => status == i32::from(*expected),
            (End::Failed(_), Exit::Status(status)) => status != 0,
            (End::KeysEnded, Exit::Status(_)) => true,
            _ => false,
        }
    }

    pub fn file_difference(&self, run: &PortRun) -> Option<FileDifference> {
        let (own, is_open) = (&self.transcript.files, self.is_open());
        let may_lag = is_open && self.transcript.has_open_file;
        files::difference(own, &run.files, self.ignore, is_open, may_lag)
    }

    /// A sentence on how the port ended, when that is what is wrong.
    pub fn ending(&self, exit: Exit, has_printed_all: bool) -> String {
        match (exit, &self.transcript.end) {
            (Exit::Flooded, _) => "The port printed without end, and was stopped.".into(),
            (Exit::Hung(seconds), _) => format!("The port hung: it was stopped after {seconds} s."),
            (Exit::Signal(signal), _) => format!("The port crashed: signal {signal} ended it."),
            (Exit::Status(0), End::Failed(_)) if has_printed_all => {
                "The listing stops with an error here, but the port exited with status 0.".into()
            }
            (Exit::Status(status), End::Exited(expected @ 1..)) if has_printed_all => {
                format!("The port exited with status {status}, and the listing with {expected}.")
            }
            (Exit::Status(0) | Exit::Dismissed, _) => "The port ended too soon.".into(),
            (Exit::Status(code), _) => format!("The port crashed: it exited with status {code}."),
        }
    }
}

/// Whether 64-bit floats change the listing's numbers and nothing else. If it also takes other
/// steps, as a loop that counts in tenths may, the numbers must be within one part in a thousand.
fn only_digits_differ(own: &Transcript, wide: &Transcript) -> bool {
    if own.output == wide.output || own.end != wide.end || own.drawn != wide.drawn {
        return false;
    }
    let (a, b) = (Tokens::new(&own.output), Tokens::new(&wide.output));
    let is_near = |at: usize| match (a[at].symbol, b[at].symbol) {
        (Symbol::Number(a), Symbol::Number(b)) => (a - b).abs() <= a.abs() / 1000.0,
        _ => true,
    };
    a.shape(..) == b.shape(..) && (own.trace.path == wide.trace.path || (0..a.len()).all(is_near))
}
