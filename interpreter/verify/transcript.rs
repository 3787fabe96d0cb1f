//! What the listing does in one play: what the interpreter would print in a pipe.

use std::ops::Range;
use std::rc::Rc;

use play::keys::read_key;
use play::pipe::read_line;
use play::recording::Recording;
use vm::compile::code::Code;
use vm::event::{Answer, Effect, Ending, Event, Request};
use vm::{Machine, Settings};

use super::dice::spare_numbers;
use super::failure::Failure;
use super::outside::Outside;
use super::play::Play;
use super::printers::{Printers, Tracer};

/// A play is compared only up to these.
const MOST_WORK: u64 = 100_000_000;
const MOST_BYTES: usize = 4 << 20;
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
    /// The replies or a limit ran out. The program itself would go on.
    Cut,
}

/// The statement that is running, or waiting for an answer.
pub fn running_statement(machine: &dyn Machine) -> usize {
    let starts = &machine.code().starts;
    let next = starts.partition_point(|&start| start <= machine.position());
    next.saturating_sub(1)
}

impl Transcript {
    /// `code` must be watched.
    pub fn of(code: &Rc<Code>, play: &Play) -> Self {
        Self::run(code, play, None)
    }

    /// Plays again, slowly, to learn which statement prints each byte.
    pub fn printers(code: &Rc<Code>, play: &Play) -> Printers {
        let mut tracer = Tracer::default();
        Self::run(code, play, Some(&mut tracer));
        tracer.printers
    }

    /// How many replies had been given when the output reached `offset`.
    pub fn replies_before(&self, offset: usize) -> usize {
        let is_before = |question: &Question| question.echo.start <= offset;
        self.questions.partition_point(is_before)
    }

    fn run(code: &Rc<Code>, play: &Play, mut tracer: Option<&mut Tracer>) -> Self {
        let settings = Settings {
            tape: Some(play.numbers.clone()),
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
            recording: Recording::new(&settings, None),
        };
        let machine = &mut *vm::new(Rc::clone(code), settings);
        machine.devices().tracing = tracer.is_some();
        machine.devices().random.log = Some(Vec::new());
        this.end = this.drive(machine, play, tracer.as_deref_mut());

        let devices = machine.devices();
        this.is_screen = devices.screen.is_some();
        if this.end != End::Cut {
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
        (this.drawn, this.work) = (devices.random.taken(), devices.work);
        this
    }

    fn drive(
        &mut self,
        machine: &mut dyn Machine,
        play: &Play,
        mut tracer: Option<&mut Tracer>,
    ) -> End {
        let input = play.input();
        let mut input = input.as_bytes();
        let mut outside = Outside::default();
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
            }
            let request = match event {
                Event::Ask(request) => request,
                Event::Effect(Effect::Sleep(seconds)) => {
                    outside.clock.sleep(seconds);
                    continue;
                }
                Event::Statement(next) => {
                    if let Some(tracer) = &mut tracer {
                        tracer.begin(next, self.output.len(), devices.screen.as_ref());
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
                None => break,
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
