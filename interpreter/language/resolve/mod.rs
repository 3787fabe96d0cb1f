//! From the statements as written to what they mean: one [`Program`].
//!
//! Types, scopes, jump targets and the order of evaluation are decided here and nowhere else.
//! Resolving never fails: a statement that makes no sense becomes a fault.

mod aliases;
mod assignment;
mod blocks;
mod call;
mod capitals;
pub mod dead_code;
mod declarations;
mod default_types;
mod desugar;
mod dim;
mod expression;
mod load;
pub mod needs;
pub mod pace;
mod pitfalls;
mod printing;
pub mod program;
mod records;
mod resolver;
mod resume;
mod routine;
pub mod standard;
mod statement;
mod symbols;
mod targets;
mod transfer;
mod typed_arithmetic;
mod unset;

mod walk;
mod written_flow;

use crate::diagnostic::{Cause, Diagnostic};
use crate::source::Span;
pub use program::Program;
use resolver::Resolver;

type Resolved<T> = Result<T, Box<Diagnostic>>;

fn fault<T>(code: Cause, span: Span, message: impl Into<String>) -> Resolved<T> {
    Err(Box::new(Diagnostic::error(code, span, message)))
}
