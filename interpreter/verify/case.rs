//! A play, with what a port must do in it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use vm::compile::code::Code;

use super::compare::{Aspect, Ignore, Mismatch, Symbol, mismatch, shape, tokens, whole};
pub use super::files::file_key;
use super::files::{self, FileDifference};
use super::play::{Play, stdin_of};
use super::random::spare_numbers;
use super::transcript::{End, Transcript};
use super::view::{Echo, View};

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
    pub play: Play,
    pub ignore: Ignore,
    /// The port's stdin, and its random numbers.
    pub input: String,
    pub numbers: Vec<f64>,
    pub expected: Arc<Expected>,
    /// What 64-bit floats give, if a port may print that instead.
    pub wide: Option<Arc<Expected>>,
}

pub struct Expected {
    pub transcript: Transcript,
    views: Vec<View>,
}

/// What a port did.
#[derive(Clone)]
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
        let transcript = Transcript::traced(&codes.own, &play);
        if transcript.is_screen {
            ignore = ignore.without(Aspect::Spacing);
        }
        let wide = codes
            .wide
            .as_ref()
            .filter(|_| ignore.has(Aspect::NumberForm));
        let wide = wide.map(|code| Transcript::of(code, &play));
        let wide = wide.filter(|wide| only_digits_differ(&transcript, wide));
        let numbers = play.numbers.iter().copied().chain(spare_numbers());
        Self {
            input: stdin_of(&play.replies),
            numbers: numbers.take(transcript.drawn + SPARE_NUMBERS).collect(),
            expected: Expected::new(transcript),
            wide: wide.map(Expected::new),
            play,
            ignore,
        }
    }

    /// In the dialect's own arithmetic.
    pub fn transcript(&self) -> &Transcript {
        &self.expected.transcript
    }

    /// A port that prints more than this is flooding.
    pub fn most_bytes(&self) -> usize {
        // A glossary is learned from only the start of a play that never ends.
        let is_sampled = self.ignore.has(Aspect::Wording) && self.transcript().end == End::Cut;
        let most = if is_sampled {
            MOST_WORDING_BYTES
        } else {
            usize::MAX
        };
        4 * self.transcript().output.len().min(most) + (256 << 10)
    }

    /// Whether a run agrees, word for word.
    pub fn passes(&self, run: &PortRun, mut ignore: Ignore) -> bool {
        if self.transcript().is_screen {
            ignore = ignore.without(Aspect::Spacing);
        }
        let passes = |expected: &Arc<Expected>| match expected.mismatch(&run.output, ignore) {
            None => expected.is_open(ignore) || expected.ends_like(run.exit),
            Some(at) => expected.is_open(ignore) && at.expected == expected.transcript.output.len(),
        };
        let agrees = passes(&self.expected) || self.wide.as_ref().is_some_and(passes);
        agrees && !run.left_children && self.file_difference(run).is_none()
    }

    pub fn file_difference(&self, run: &PortRun) -> Option<FileDifference> {
        let (transcript, is_open) = (self.transcript(), self.expected.is_open(self.ignore));
        let may_lag = is_open && transcript.has_open_file;
        files::difference(
            transcript.files.as_ref()?,
            &run.files,
            self.ignore,
            is_open,
            may_lag,
        )
    }

    /// Whether a port that is still running has printed all that it need.
    pub fn is_satisfied_by(&self, output: &str) -> bool {
        let is_past_end = |at: Mismatch| at.expected == self.transcript().output.len();
        self.expected.is_open(self.ignore)
            && self
                .expected
                .mismatch(output, self.ignore)
                .is_none_or(is_past_end)
    }
}

/// Whether 64-bit floats change the listing's numbers and nothing else. If it also takes other
/// steps, as a loop that counts in tenths may, the numbers must be within one part in a thousand.
fn only_digits_differ(own: &Transcript, wide: &Transcript) -> bool {
    if own.output == wide.output || own.end != wide.end || own.drawn != wide.drawn {
        return false;
    }
    let (a, b) = (tokens(&own.output), tokens(&wide.output));
    let is_near = |symbols| match symbols {
        (Symbol::Number(a), Symbol::Number(b)) => (a - b).abs() <= a.abs() / 1000.0,
        _ => true,
    };
    let mut pairs = a.iter().zip(&b).map(|(a, b)| (a.symbol, b.symbol));
    shape(&a) == shape(&b) && (own.steps == wide.steps || pairs.all(is_near))
}

impl Expected {
    pub fn new(transcript: Transcript) -> Arc<Self> {
        let views = View::all(&transcript);
        Arc::new(Self { transcript, views })
    }

    pub fn view(&self, echo: Echo) -> &View {
        let view = self.views.iter().find(|view| view.echo == echo);
        view.unwrap_or(&self.views[0])
    }

    /// Where a port's output leaves the transcript, in the view that it follows furthest.
    pub fn mismatch(&self, output: &str, ignore: Ignore) -> Option<Mismatch> {
        let mut furthest = None;
        for view in &self.views {
            if view.echo == Echo::Shown || ignore.has(Aspect::Echo) {
                let at = mismatch(whole(&view.text), whole(output), ignore)?;
                let expected = view.original(at.expected);
                furthest = furthest.max(Some(Mismatch { expected, ..at }));
            }
        }
        furthest
    }

    /// Whether the play stops short of the listing's own end. What a port does then is its own
    /// affair. Only one that is held to every byte must fail where the listing does.
    pub fn is_open(&self, ignore: Ignore) -> bool {
        match self.transcript.end {
            End::Waiting | End::Cut => true,
            End::Failed(_) => ignore != Ignore::default(),
            End::Exited(_) | End::KeysEnded => false,
        }
    }

    pub fn ends_like(&self, exit: Exit) -> bool {
        match (&self.transcript.end, exit) {
            (End::Exited(expected), Exit::Status(status)) => status == i32::from(*expected),
            (End::Failed(_), Exit::Status(status)) => status != 0,
            (End::KeysEnded, Exit::Status(_)) => true,
            _ => false,
        }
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
            (Exit::Status(status), _) => {
                format!("The port crashed: it exited with status {status}.")
            }
        }
    }
}
