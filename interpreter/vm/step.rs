//! How an instruction ends.

pub use language::diagnostic::Cause;
use language::diagnostic::Diagnostic;
use language::source::Span;

use super::event::{Event, Request};

/// Why an instruction did not simply finish.
pub enum Pause {
    /// It has finished, and has something to tell.
    Tell(Event),
    Ask(Request),
    /// An empty span stands for the instruction's own.
    Fault(Diagnostic),
}

/// Boxed to keep the result of every instruction in a machine register.
pub type Step<T = ()> = Result<T, Box<Pause>>;

#[cold]
pub fn raise<T>(fault: Diagnostic) -> Step<T> {
    Err(Box::new(Pause::Fault(fault)))
}

#[cold]
pub fn fault<T>(code: Cause, message: impl Into<String>) -> Step<T> {
    raise(Diagnostic::error(code, Span::default(), message))
}

/// A fault whose code does not tell its number.
#[cold]
pub fn numbered_fault<T>(code: Cause, number: u8, message: impl Into<String>) -> Step<T> {
    raise(Diagnostic::error(code, Span::default(), message).numbered(number))
}

/// Only a recording that belongs to another program can answer the wrong question.
pub fn unexpected<T>() -> Step<T> {
    fault(
        Cause::Replay,
        "the recording does not match what the program asks for here",
    )
}

/// Whether the instruction is to run again, with an answer.
pub fn is_asking<T>(step: &Step<T>) -> bool {
    step.as_ref()
        .is_err_and(|pause| matches!(**pause, Pause::Ask(_)))
}

pub fn tell<T>(event: Event) -> Step<T> {
    Err(Box::new(Pause::Tell(event)))
}

/// A value on its way to or from a register.
#[derive(Clone, Debug)]
pub enum Value {
    Number(f64),
    Text(Vec<char>),
}
