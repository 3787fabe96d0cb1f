//! A play, with what a port must do in it.

use std::rc::Rc;
use std::sync::OnceLock;

use vm::compile::code::Code;

use super::compare::{Aspect, Ignore, Parting, parting, whole};
use super::dice::spare_numbers;
use super::play::Play;
use super::printers::Printers;
use super::transcript::{End, Transcript};
use super::view::{Echo, View};

/// A port that draws too many numbers should show a difference, and not just run out.
const SPARE_NUMBERS: usize = 1024;

pub struct Case {
    pub play: Play,
    pub ignore: Ignore,
    /// What the listing does. If 64-bit floats are allowed and make a difference, there are two.
    pub answers: Vec<Expected>,
}

pub struct Expected {
    pub transcript: Transcript,
    views: Vec<View>,
    /// Which of the codes gave it.
    width: usize,
    printers: OnceLock<Printers>,
}

/// What a port did.
pub struct Run {
    pub output: String,
    /// The end of what it wrote on stderr.
    pub errors: String,
    pub exit: Exit,
    /// It ended, but processes that it had started did not.
    pub left_children: bool,
    /// How many random numbers a hook gave it. Those that it read for itself are not counted.
    pub drawn: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    /// It was stopped after this many seconds.
    Hung(f64),
    /// It was stopped for printing far more than the listing.
    Flooded,
    /// It was stopped because it had printed all that was due.
    Dismissed,
}

/// Runs a port on each case. After one on which it hangs, it may leave out the rest.
pub type Port<'a> = dyn FnMut(&[Case]) -> Result<Vec<Run>, String> + 'a;

impl Case {
    /// `codes` are the listing, and then perhaps the same with 64-bit floats.
    pub fn new(codes: &[Rc<Code>], play: Play, mut ignore: Ignore) -> Self {
        let mut answers: Vec<Expected> = Vec::new();
        for (width, code) in codes.iter().enumerate() {
            let transcript = Transcript::of(code, &play);
            if transcript.is_screen {
                ignore = ignore.without(Aspect::Spacing);
            }
            if !answers
                .iter()
                .any(|a| a.transcript.output == transcript.output)
            {
                answers.push(Expected {
                    views: View::all(&transcript),
                    transcript,
                    width,
                    printers: OnceLock::new(),
                });
            }
        }
        Self {
            play,
            ignore,
            answers,
        }
    }

    /// In the dialect's own arithmetic.
    pub fn transcript(&self) -> &Transcript {
        &self.answers[0].transcript
    }

    /// The random numbers for the port.
    pub fn numbers(&self) -> Vec<f64> {
        let drawn = self.answers.iter().map(|answer| answer.transcript.drawn);
        let count = drawn.max().unwrap_or(0) + SPARE_NUMBERS;
        let given = self.play.numbers.iter().copied();
        given.chain(spare_numbers()).take(count).collect()
    }

    /// A port that prints more than this is flooding.
    pub fn most_bytes(&self) -> usize {
        4 * self.transcript().output.len() + (256 << 10)
    }

    pub fn passes(&self, run: &Run, mut ignore: Ignore) -> bool {
        if self.transcript().is_screen {
            ignore = ignore.without(Aspect::Spacing);
        }
        let passes = |answer: &Expected| match answer.parting(&run.output, ignore) {
            None => answer.is_open(ignore) || answer.ends_like(run.exit),
            Some(at) => answer.is_open(ignore) && at.expected == answer.transcript.output.len(),
        };
        !run.left_children && self.answers.iter().any(passes)
    }

    /// Whether a port that is still running has printed all that it need.
    pub fn is_satisfied_by(&self, output: &str) -> bool {
        let [answer] = &self.answers[..] else {
            return false;
        };
        let is_past_end = |at: Parting| at.expected == answer.transcript.output.len();
        answer.is_open(self.ignore) && answer.parting(output, self.ignore).is_none_or(is_past_end)
    }
}

impl Expected {
    pub fn view(&self, echo: Echo) -> &View {
        let view = self.views.iter().find(|view| view.echo == echo);
        view.unwrap_or(&self.views[0])
    }

    /// Where a port's output leaves the transcript, in the view that it follows furthest.
    pub fn parting(&self, output: &str, ignore: Ignore) -> Option<Parting> {
        let mut furthest = None;
        for view in &self.views {
            if view.echo == Echo::Shown || ignore.has(Aspect::Echo) {
                let at = parting(whole(&view.text), whole(output), ignore)?;
                let expected = view.original(at.expected);
                furthest = furthest.max(Some(Parting { expected, ..at }));
            }
        }
        furthest
    }

    /// Whether the play stops short of the listing's own end. What a port does then is its own
    /// affair. Only one that is held to every byte must fail where the listing does.
    pub fn is_open(&self, ignore: Ignore) -> bool {
        match self.transcript.end {
            End::Cut => true,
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
            (Exit::Status(status), End::Exited(due @ 1..)) if has_printed_all => {
                format!("The port exited with status {status}, and the listing with {due}.")
            }
            (Exit::Status(0) | Exit::Dismissed, _) => "The port ended too soon.".into(),
            (Exit::Status(status), _) => {
                format!("The port crashed: it exited with status {status}.")
            }
        }
    }

    /// The statement that prints the byte at `offset`, or past the end the last one to run.
    pub fn printer_of(&self, offset: usize, codes: &[Rc<Code>], play: &Play) -> Option<usize> {
        let trace = || Transcript::printers(&codes[self.width], play);
        self.printers.get_or_init(trace).at(offset)
    }
}
