//! From the statements as written to what they mean: one [`Program`].
//!
//! Types, scopes, jump targets and the order of evaluation are decided here and nowhere else.
//! Resolving never fails: a statement that makes no sense becomes a fault.

mod assignment;
mod blocks;
mod call;
mod capitals;
pub mod dead_code;
mod default_types;
mod desugar;
mod expression;
mod load;
pub mod needs;
mod printing;
pub mod program;
mod resolver;
mod resume;
mod routine;
pub mod standard;
mod statement;
mod symbols;
mod targets;
mod unset;
mod uses;
mod walk;
mod written_flow;

pub use program::Program;
