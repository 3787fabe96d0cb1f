//! A world in memory: scripted input, a virtual clock, and no files.

use language::dialects::rules::SCREEN_SIZE;
use language::limits;
use vm::event::{Answer, Effect, FileError, Request};
use vm::screen::Screen;

use super::keys::read_key;
use super::world::{Halt, World};
use crate::pipe::{VirtualClock, read_line};

pub struct Scripted<'a> {
    input: &'a [u8],
    clock: VirtualClock,
    pub output: String,
    pub messages: String,
}

impl<'a> Scripted<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self {
            input,
            clock: VirtualClock::default(),
            output: String::new(),
            messages: String::new(),
        }
    }
}

impl World for Scripted<'_> {
    fn write(&mut self, text: &str) -> Result<(), Halt> {
        self.output.push_str(text);
        if self.output.len() + self.messages.len() > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            return Err(Halt::Failed(format!(
                "the output is over the limit of {limit} MB"
            )));
        }
        Ok(())
    }

    fn warn(&mut self, line: &str) {
        self.messages.extend([line, "\n"]);
    }

    fn answer(&mut self, request: &Request, screen: Option<&Screen>) -> Result<Answer, Halt> {
        let failed = |error: std::io::Error| Halt::Failed(error.to_string());
        Ok(match request {
            Request::Line(_) | Request::Phrase => {
                let reply = read_line(&mut self.input)
                    .map_err(failed)?
                    .ok_or(Halt::InputEnded)?;
                if screen.is_none() {
                    self.output.extend([&reply, request.line_end()]);
                }
                Answer::Line(reply)
            }
            Request::Key(limit) => self
                .clock
                .key(*limit, || read_key(&mut self.input).map_err(failed))?,
            Request::KeyDown(key) => self
                .clock
                .key_down(key, || read_key(&mut self.input).map_err(failed))?,
            Request::Clock => Answer::Clock(self.clock.read()),
            Request::Date | Request::LocalDate => Answer::Date(self.clock.read()),
            Request::Size => Answer::Size(SCREEN_SIZE.0, SCREEN_SIZE.1),
            Request::User => Answer::User("player".into(), 0),
            Request::File(..) => Answer::Failed(FileError::new(
                FileError::NOT_ALLOWED,
                "a scripted run has no files",
            )),
        })
    }

    fn perform(&mut self, effect: Effect, _: Option<&Screen>) -> Result<(), Halt> {
        if let Effect::Sleep(seconds) | Effect::SleepUntilKey(seconds) = effect {
            self.clock.sleep(seconds);
        }
        Ok(())
    }
}
