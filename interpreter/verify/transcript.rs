//! What the listing does in one play: what the interpreter would print in a pipe.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use play::keys::read_key;
use play::pipe::read_line;
use play::recording::Recording;
use vm::compile::code::Code;
use vm::event::{Answer, Effect, Ending, Event, Request};
use vm::{Machine, Settings};

use super::clues::first_use_of_files;
use super::failure::Failure;
use super::files::{Written, file_key};
use super::outside::Outside;
use super::play::{Play, stdin_of};
use super::random::spare_numbers;
use super::trace::{Trace, Tracer};

/// A play is compared only up to these.
const MOST_WORK: u64 = 100_000_000;
const MOST_BYTES: usize = 4 << 20;
/// Tracing is slow, so it stops after this many statements.
const MOST_TRACED: usize = 3_000_000;
const MOST_SPARE_NUMBERS: usize = 20_000;

pub struct Transcript {
    pub output: String,
    /// One for each reply that was taken.
    pub questions: Vec<Question>,
    pub end: End,
    /// Whether the program drew on a screen. Unless it was cut off, the output ends with the last.
    pub is_screen: bool,
    /// The statements that ran, and those that ran after the last reply.
    pub reached: Vec<bool>,
    pub reached_last: Vec<bool>,
    pub drawn: usize,
    pub work: u64,
    /// How many statements ran, and the last of them.
    pub steps: u64,
    pub last_statement: usize,
    /// It is empty unless it was asked for.
    pub trace: Trace,
    /// `None` if the listing uses no files.
    pub files: Option<Written>,
    pub has_open_file: bool,
    pub recording: Recording,
}

pub struct Question {
    pub statement: usize,
    /// The reply in the output, with its line end. It is empty for a key, and on a screen.
    pub echo: Range<usize>,
    /// How many random numbers had been drawn.
    pub drawn: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Exited(u8),
    Failed(Failure),
    /// A screen program's keys ran out, and it showed its last screen.
    KeysEnded,
    /// The replies ran out.
    Waiting,
    /// It came to a limit. The program itself would go on.
    Cut,
}

/// The statement that is running, or waiting for an answer.
pub fn running_statement(machine: &dyn Machine) -> usize {
    let starts = &machine.code().starts;
    let next = starts.partition_point(|&start| start <= machine.position());
    next.saturating_sub(1)
}

impl Transcript {
    /// `code` must be instrumented.
    pub fn of(code: &Rc<Code>, play: &Play) -> Self {
        Self::run(code, play, None)
    }

    /// The same with its trace, which is slower.
    pub fn traced(code: &Rc<Code>, play: &Play) -> Self {
        let mut tracer = Tracer::default();
        let mut this = Self::run(code, play, Some(&mut tracer));
        this.trace = tracer.trace;
        if matches!(this.end, End::Exited(_)) {
            this.trace.path.push(code.program.statements.len() as u32);
        }
        this
    }

    /// How many replies had been given when the output reached `offset`.
    pub fn replies_before(&self, offset: usize) -> usize {
        let is_before = |question: &Question| question.echo.start <= offset;
        self.questions.partition_point(is_before)
    }

    fn run(code: &Rc<Code>, play: &Play, mut tracer: Option<&mut Tracer>) -> Self {
        let settings = Settings {
            scripted: Some(play.numbers.clone()),
            keep_case: play.keep_case,
            arguments: play.arguments.clone(),
            ..Settings::default()
        };
        let mut this = Self {
            output: String::new(),
            questions: Vec::new(),
            end: End::Cut,
            is_screen: false,
            reached: Vec::new(),
            reached_last: Vec::new(),
            drawn: 0,
            work: 0,
            steps: 0,
            last_statement: 0,
            trace: Trace::default(),
            files: None,
            has_open_file: false,
            recording: Recording::new(&settings, None),
        };
        let machine = &mut *vm::new(Rc::clone(code), settings);
        machine.devices().tracing = tracer.is_some();
        machine.devices().random.log = Some(Vec::new());
        let (mut outside, mut users) = (Outside::default(), BTreeMap::new());
        this.end = this.drive(
            machine,
            play,
            &mut outside,
            &mut users,
            tracer.as_deref_mut(),
        );
        this.files = first_use_of_files(&code.program).map(|first| {
            let file = |(name, bytes): (String, _)| {
                (
                    file_key(&name),
                    (bytes, *users.get(&name).unwrap_or(&first)),
                )
            };
            outside.files.store.files.into_iter().map(file).collect()
        });

        let devices = machine.devices();
        this.has_open_file = devices.has_open_file();
        this.is_screen = devices.screen.is_some();
        if !matches!(this.end, End::Waiting | End::Cut) {
            if let Some(screen) = &devices.screen {
                if let Some(tracer) = tracer {
                    tracer.show_screen(screen, this.output.len());
                }
                this.output += &screen.text();
            } else if devices.printer.column > 0 {
                this.output.push('\n');
            }
        }
        this.reached_last = std::mem::take(&mut devices.reached);
        this.reached.resize(this.reached_last.len(), false);
        for (all, last) in this.reached.iter_mut().zip(&this.reached_last) {
            *all |= last;
        }
        (this.drawn, this.work, this.steps) = (devices.random.taken(), devices.work, devices.steps);
        this
    }

    fn drive(
        &mut self,
        machine: &mut dyn Machine,
        play: &Play,
        outside: &mut Outside,
        file_users: &mut BTreeMap<String, usize>,
        mut tracer: Option<&mut Tracer>,
    ) -> End {
        let input = stdin_of(&play.replies);
        let mut input = input.as_bytes();
        let mut spare = spare_numbers().take(MOST_SPARE_NUMBERS);
        while machine.devices().work < MOST_WORK && self.output.len() < MOST_BYTES {
            let event = machine.run(20_000);
            let statement = running_statement(machine);
            let devices = machine.devices();
            if outside.files.keep(devices, &event).is_err() {
                break;
            }
            self.output += &devices.printer.text;
            devices.printer.text.clear();
            for number in devices.random.log.iter_mut().flat_map(|log| log.drain(..)) {
                self.recording.add_number(number);
                tracer.iter_mut().for_each(|tracer| tracer.note_draw());
            }
            self.last_statement = match event {
                Event::Statement(next) => next,
                Event::Ask(_) => statement,
                _ => self.last_statement,
            };
            let request = match event {
                Event::Ask(request) => request,
                Event::Effect(Effect::Sleep(seconds) | Effect::SleepUntilKey(seconds)) => {
                    outside.clock.sleep(seconds);
                    continue;
                }
                Event::Statement(next) => {
                    if let Some(tracer) = &mut tracer {
                        tracer.begin(next, self.output.len(), devices.screen.as_ref());
                        devices.tracing = tracer.trace.path.len() < MOST_TRACED;
                    }
                    continue;
                }
                Event::Ended(Ending::Failed(error)) if error.code == "out-of-numbers" => {
                    let numbers: Vec<f64> = spare.by_ref().take(256).collect();
                    if numbers.is_empty() {
                        break;
                    }
                    devices.random.supply(&numbers);
                    continue;
                }
                Event::Ended(Ending::Failed(error)) => {
                    let replies = play.replies.iter().take(self.questions.len());
                    let program = &machine.code().program;
                    return End::Failed(Failure::new(program, &error, replies.cloned().collect()));
                }
                Event::Ended(ending @ (Ending::Finished(_) | Ending::Stopped(_))) => {
                    return End::Exited(ending.status());
                }
                Event::Ended(_) => break,
                _ => continue,
            };

            if let Request::File(_, name) = &request {
                file_users.insert(name.clone(), statement);
            }
            let answer = match request {
                Request::Line(_) | Request::Phrase => {
                    read_line(&mut input).ok().flatten().map(Answer::Line)
                }
                Request::Key(limit) => {
                    let key = read_key(&mut input).ok().flatten();
                    outside.clock.wait_for(key, limit).ok()
                }
                _ => outside.answer(&request),
            };
            let start = self.output.len();
            match &answer {
                None if devices.screen.is_some() => return End::KeysEnded,
                None => return End::Waiting,
                Some(Answer::Line(line)) if devices.screen.is_none() => {
                    self.output.extend([line, request.line_end()]);
                }
                Some(_) => {}
            }
            if let Some(Answer::Line(_) | Answer::Key(_)) = answer {
                self.questions.push(Question {
                    statement,
                    echo: start..self.output.len(),
                    drawn: devices.random.taken(),
                });
                if self.questions.len() == play.replies.len() {
                    self.reached = devices.reached.clone();
                    devices.reached.fill(false);
                }
            }
            if let Some(answer) = &answer {
                self.recording.add_answer(answer.clone());
            }
            if self.recording.is_full() {
                break;
            }
            devices.answer = answer;
        }
        End::Cut
    }
}
