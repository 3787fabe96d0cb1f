//! Rust that needs no particular edition.

mod expression;
mod file;
mod statement;
mod writer;

use language::diagnostic::Diagnostic;

use super::page::Page;
use crate::code::Program;
use crate::job::{Backend, Job};

pub static BACKEND: Backend = Backend {
    name: "Rust",
    comment_mark: "//",
    runtime: include_str!("../../runtime/rust.txt"),
    reserved: "abstract as async await become bool box break const continue crate do drop dyn else \
        enum Err extern f32 f64 false final fn for gen i64 if impl in let loop macro main match mod \
        move mut None Ok override priv program pub ref return Self self Some State state static \
        std struct super trait true try type typeof unsafe unsized use virtual where while yield",
    has_idiomatic_form: false,
    has_labels: true,
    has_loop_else: false,
    has_block_scopes: true,
    prints_in_turn: true,
    mixes_numbers: false,
    checks_singles: false,
    division_raises: false,
};

pub fn write(job: Job, program: &Program) -> Result<Page, Vec<Diagnostic>> {
    let rust = writer::Rust::new(job, program);
    rust.check_borrows()?;
    Ok(rust.file())
}
