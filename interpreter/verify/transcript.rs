//! What the listing does in one play: what the interpreter would print in a pipe.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use play::keys::read_key;
use play::pipe::read_line;
use play::recording::Recording;
use vm::Settings;
use vm::compile::code::Code;
use vm::event::{Answer, Event, Request};

use crate::compare::{Aspect, Ignore, Mismatch, Part, mismatch};
use crate::files::{Written, file_key};
use crate::play::{Failure, Play, stdin_of};
use crate::random::spare_numbers;
use crate::session::{Session, Stop};
use crate::trace::Trace;

/// A play is compared only up to this much work, and this many bytes.
const LIMITS: (u64, usize) = (100_000_000, 4 << 20);
/// Tracing is slow, so it stops after this many statements.
const MOST_TRACED: usize = 3_000_000;
const MOST_SPARE_NUMBERS: usize = 20_000;

#[derive(Default)]
pub struct Transcript {
    pub output: String,
    /// One for each reply that was taken.
    pub questions: Vec<Question>,
    pub end: End,
    /// Whether the program drew on a screen. Unless it was cut off, the output ends with the last.
    pub is_screen: bool,
    /// For each statement, whether it ran.
    pub reached: Vec<bool>,
    pub drawn: usize,
    pub work: u64,
    pub trace: Trace,
    pub files: Written,
    pub has_open_file: bool,
    pub recording: Recording,
}

pub struct Question {
    pub statement: usize,
    /// The reply in the output, with its line end. It is empty for a key, and on a screen.
    pub echo: Range<usize>,
    /// How many random numbers had been drawn, and how many statements traced.
    pub drawn: usize,
    pub step: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum End {
    Exited(u8),
    Failed(Failure),
    /// A screen program's keys ran out, and it showed its last screen.
    KeysEnded,
    /// The replies ran out.
    Waiting,
    /// It came to a limit. The program itself would go on.
    #[default]
    Cut,
}

/// What a port may print for a reply, where the listing echoes it.
#[derive(Clone, Copy, PartialEq)]
pub enum Echo {
    Shown,
    Hidden,
    /// The reply is hidden, but its line is ended.
    LineEnd,
}

impl Transcript {
    /// `code` must be instrumented.
    pub fn new(code: &Rc<Code>, play: &Play) -> Self {
        let settings = Settings {
            scripted: Some(play.numbers.clone()),
            keep_case: play.keep_case,
            arguments: play.arguments.clone(),
            ..Settings::default()
        };
        let mut this = Self {
            recording: Recording::new(&settings, None),
            ..Self::default()
        };
        let (mut session, mut users) = (Session::new(code, settings), BTreeMap::new());
        session.machine.devices().tracing = true;
        session.machine.devices().random.log = Some(Vec::new());
        this.end = this.drive(&mut session, play, &mut users);
        for (name, bytes) in session.files.store.files {
            let user = users.get(&name).unwrap_or(&this.trace.running);
            this.files.insert(file_key(&name), (bytes, *user));
        }

        let devices = session.machine.devices();
        this.output = session.printed;
        match &devices.screen {
            _ if matches!(this.end, End::Waiting | End::Cut) => {}
            Some(screen) => {
                this.trace.show_screen(screen, this.output.len());
                this.output += &screen.text();
            }
            None if devices.printer.column > 0 => this.output.push('\n'),
            None => {}
        }
        if matches!(this.end, End::Exited(_)) {
            this.trace.path.push(code.program.statements.len() as u32);
        }
        (this.has_open_file, this.is_screen) = (devices.has_open_file(), devices.screen.is_some());
        (this.drawn, this.work) = (devices.random.taken(), devices.work);
        this.reached = std::mem::take(&mut devices.reached);
        this
    }

    /// `users` gets the last statement that named each file.
    fn drive(
        &mut self,
        session: &mut Session,
        play: &Play,
        users: &mut BTreeMap<String, usize>,
    ) -> End {
        let input = stdin_of(&play.replies);
        let (mut input, mut spare) = (input.as_bytes(), spare_numbers().take(MOST_SPARE_NUMBERS));
        while !self.recording.is_full() {
            let deal = || spare.by_ref().take(256).collect();
            let watch = |session: &mut Session, event: &Event| {
                if let Event::Ask(Request::File(_, name)) = event {
                    users.insert(name.clone(), session.statement());
                }
                self.note(session, event);
            };
            let request = match session.run_turn(LIMITS, deal, watch) {
                Stop::Asking(request) => request,
                Stop::Exited(status) => return End::Exited(status),
                Stop::Failed(error) => {
                    let replies = play.replies.iter().take(self.questions.len()).cloned();
                    let program = &session.machine.code().program;
                    return End::Failed(Failure::new(program, &error, replies.collect()));
                }
                Stop::Cut => break,
            };
            let answer = if let Request::Key(limit) = request {
                let key = read_key(&mut input).ok().flatten();
                session.clock.wait_for(key, limit).ok()
            } else {
                read_line(&mut input).ok().flatten().map(Answer::Line)
            };
            let (statement, start) = (session.statement(), session.printed.len());
            let devices = session.machine.devices();
            let answer = match answer {
                Some(answer) => answer,
                None if devices.screen.is_some() => return End::KeysEnded,
                None => return End::Waiting,
            };
            if let (Answer::Line(line), None) = (&answer, &devices.screen) {
                session.printed.extend([line, request.line_end()]);
            }
            if let Answer::Line(_) | Answer::Key(_) = answer {
                self.questions.push(Question {
                    statement,
                    echo: start..session.printed.len(),
                    drawn: devices.random.taken(),
                    step: self.trace.path.len(),
                });
            }
            self.recording.add_answer(answer.clone());
            devices.answer = Some(answer);
        }
        End::Cut
    }

    fn note(&mut self, session: &mut Session, event: &Event) {
        let devices = session.machine.devices();
        for number in devices.random.log.iter_mut().flat_map(|log| log.drain(..)) {
            self.recording.add_number(number);
            self.trace.note_draw();
        }
        match (event, &devices.answer) {
            (Event::Ask(_), Some(answer)) => self.recording.add_answer(answer.clone()),
            (&Event::Statement(next), _) => {
                let printed = session.printed.len();
                self.trace.begin(next, printed, devices.screen.as_ref());
                devices.tracing = self.trace.path.len() < MOST_TRACED;
            }
            _ => {}
        }
    }

    /// How many replies had been given when the output reached `offset`.
    pub fn replies_before(&self, offset: usize) -> usize {
        let is_before = |question: &Question| question.echo.start <= offset;
        self.questions.partition_point(is_before)
    }

    /// The bytes of the output that a port does not print, if it echoes in this way.
    pub fn hidden(&self, echo: Echo) -> Vec<Range<usize>> {
        let hide = |Question { echo: reply, .. }: &Question| match echo {
            Echo::Shown => None,
            Echo::LineEnd if self.output[reply.clone()].ends_with('\n') => {
                Some(reply.start..reply.end - 1)
            }
            _ => Some(reply.clone()),
        };
        self.questions.iter().filter_map(hide).collect()
    }

    /// Where a port's output leaves this one, if it echoes in this way.
    pub fn mismatch(&self, output: &str, ignore: Ignore, echo: Echo) -> Option<Mismatch> {
        let (all, hidden) = (0..self.output.len(), self.hidden(echo));
        mismatch(Part(&self.output, all, &hidden), output, ignore)
    }

    /// The same for the way of echoing that is allowed and gets furthest.
    pub fn furthest_mismatch(&self, output: &str, ignore: Ignore) -> Option<Mismatch> {
        let mut furthest = self.mismatch(output, ignore, Echo::Shown)?;
        if ignore.has(Aspect::Echo) {
            for echo in [Echo::Hidden, Echo::LineEnd] {
                furthest = furthest.max(self.mismatch(output, ignore, echo)?);
            }
        }
        Some(furthest)
    }
}
