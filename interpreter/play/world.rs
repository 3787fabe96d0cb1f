//! The two sides of a run: something that runs in steps, and the world outside it.

use language::resolve::Program;
use vm::Machine;
use vm::event::{Answer, Effect, Ending, Event, Request};
use vm::screen::Screen;

use crate::files::Files;

/// Why the world stops a program.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    InputEnded,
    Interrupted,
    OutputClosed,
    Failed(String),
}

/// All that is outside a program. `screen` is what it has drawn, if it is a screen program.
pub trait World {
    fn write(&mut self, text: &str) -> Result<(), Halt>;
    /// Takes one line for stderr.
    fn warn(&mut self, line: &str);
    /// Off the screen, a world that does not echo as a terminal does must write the reply.
    fn answer(&mut self, request: &Request, screen: Option<&Screen>) -> Result<Answer, Halt>;
    fn perform(&mut self, effect: Effect, screen: Option<&Screen>) -> Result<(), Halt>;

    /// Where what the program writes is kept, if it has files.
    fn files(&mut self) -> Option<&mut Files> {
        None
    }

    /// Called often while the program runs.
    fn poll(&mut self, _screen: Option<&Screen>) -> Result<(), Halt> {
        Ok(())
    }

    /// While tracing, called before each statement.
    fn statement(&mut self, _program: &Program, _index: usize) -> Result<(), Halt> {
        Ok(())
    }

    /// Called when the run ends, however it ends, with the screen if that is to be printed.
    fn finish(&mut self, screen: Option<&Screen>) -> Result<(), Halt> {
        screen.map_or(Ok(()), |screen| self.write(&screen.text()))
    }
}

/// A bare machine, or one under the debugger.
pub trait Steps {
    fn machine(&mut self) -> &mut dyn Machine;
    /// Runs for about `budget` jumps. It never blocks.
    fn advance(&mut self, budget: i64) -> Event;
    /// Stops it from outside.
    fn halt(&mut self, halt: Halt) -> Ending;
}

impl Steps for dyn Machine + '_ {
    fn machine(&mut self) -> &mut dyn Machine {
        self
    }

    fn advance(&mut self, budget: i64) -> Event {
        self.run(budget)
    }

    fn halt(&mut self, halt: Halt) -> Ending {
        match halt {
            Halt::InputEnded => {
                Ending::InputEnded(self.report("input-ended", "the input has ended"))
            }
            Halt::Interrupted => Ending::Interrupted(self.report("interrupted", "interrupted")),
            Halt::OutputClosed => Ending::OutputClosed,
            Halt::Failed(message) => Ending::Failed(self.report("outside", &message)),
        }
    }
}
