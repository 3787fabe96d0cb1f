//! One run of a listing, with a virtual clock, a user and an empty data folder.

use std::rc::Rc;

use language::diagnostic::{Cause, Diagnostic};
use language::dialects::rules::SCREEN_SIZE;
use play::files::{Files, Memory};
use play::pipe::VirtualClock;
use vm::compile::code::Code;
use vm::event::{Answer, Effect, Ending, Event, Request};
use vm::{Machine, Settings};

/// The name and id of the user. The port is told the same.
pub const USER: (&str, u32) = ("player", 0);

pub struct Session {
    pub machine: Box<dyn Machine>,
    pub clock: VirtualClock,
    pub files: Files<Memory>,
    pub printed: String,
}

/// Why a turn has ended.
pub enum Stop {
    /// Only the player can answer this.
    Asking(Request),
    Exited(u8),
    Failed(Diagnostic),
    /// It came to a limit. The program itself would go on.
    Cut,
}

impl Session {
    pub fn new(code: &Rc<Code>, settings: Settings) -> Self {
        Self {
            machine: vm::new(Rc::clone(code), settings),
            clock: VirtualClock::default(),
            files: Files::default(),
            printed: String::new(),
        }
    }

    /// The statement that is running, or waiting for an answer.
    pub fn statement(&self) -> usize {
        let starts = &self.machine.code().starts;
        let next = starts.partition_point(|&start| start <= self.machine.position());
        next.saturating_sub(1)
    }

    /// Runs until the player is wanted, or the VM's count of work or the output passes its limit.
    /// `deal` gives more random numbers, and `watch` sees each event, once it has been answered.
    pub fn run_turn(
        &mut self,
        (most_work, most_bytes): (u64, usize),
        mut deal: impl FnMut() -> Vec<f64>,
        mut watch: impl FnMut(&mut Self, &Event),
    ) -> Stop {
        while self.machine.devices().work < most_work && self.printed.len() < most_bytes {
            let event = self.machine.run(2_000);
            let devices = self.machine.devices();
            if self.files.keep(devices, &event).is_err() {
                break;
            }
            self.printed += &devices.printer.text;
            devices.printer.text.clear();
            if let Event::Ask(request) = &event {
                self.machine.devices().answer = self.answer(request);
            }
            watch(self, &event);
            let devices = self.machine.devices();
            match event {
                Event::Ask(request) if devices.answer.is_none() => return Stop::Asking(request),
                Event::Effect(Effect::Sleep(seconds) | Effect::SleepUntilKey(seconds)) => {
                    self.clock.sleep(seconds)
                }
                Event::Ended(Ending::Failed(error)) if error.code == Cause::OutOfNumbers => {
                    match &deal()[..] {
                        [] => break,
                        numbers => devices.random.supply(numbers),
                    }
                }
                Event::Ended(Ending::Failed(error)) => return Stop::Failed(error),
                Event::Ended(ending) => return Stop::Exited(ending.status()),
                _ => {}
            }
        }
        Stop::Cut
    }

    fn answer(&mut self, request: &Request) -> Option<Answer> {
        Some(match request {
            Request::Line(_) | Request::Phrase | Request::Key(_) => return None,
            Request::KeyDown(_) => Answer::Nothing,
            Request::Clock => Answer::Clock(self.clock.read()),
            Request::Date | Request::LocalDate => Answer::Date(self.clock.read()),
            Request::Size => Answer::Size(SCREEN_SIZE.0, SCREEN_SIZE.1),
            Request::User => Answer::User(USER.0.into(), USER.1),
            Request::File(action, name) => self.files.serve(action, name),
        })
    }
}
