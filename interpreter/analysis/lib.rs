//! What can be learnt about a program without running it.

mod calls;
mod check;
mod counters;
mod dot;
pub mod editor;
mod error_lines;
pub mod flow;
mod hardware;
mod jumps;
mod loops;
mod paths;
mod porting;
pub mod range;
mod reach;
mod renumber;
mod repair;
mod tokens;
mod typos;
mod usage;
mod variables;
mod xref;

pub use check::check;
pub use dot::dot;
pub use porting::porting_notes;
pub use renumber::{Numbering, renumber};
pub use xref::xref;

use language::diagnostic::{Cause, Diagnostic};
use language::source::Span;

/// A finding whose code the interpreter itself never gives.
fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(Cause::Other(code), span, message)
}
