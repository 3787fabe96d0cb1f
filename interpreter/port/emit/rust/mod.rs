//! Rust that needs no particular edition.

mod borrows;
mod expression;
mod file;
mod statement;

use language::diagnostic::Diagnostic;

use super::page::Page;
use super::writer::Writer;
use crate::code::{Label, Numbering, Program};
use crate::job::{Backend, Job};
use borrows::Borrows;

pub static BACKEND: Backend = Backend {
    name: "Rust",
    comment_mark: "//",
    runtime: include_str!("../../runtime/rust.txt"),
    reserved: "abstract as async await become bool box break const continue crate DATA do drop dyn else \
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

type Rust<'a> = Writer<'a, Own>;

#[derive(Default)]
struct Own {
    borrows: Borrows,
    /// Routines that can call one another have the same group.
    groups: Vec<usize>,
    /// A call in the statement in hand can change the state, so nothing may borrow from that.
    must_clone: bool,
    /// The open loops and blocks, each with its name once a jump has needed one.
    open: Vec<(Label, Option<String>)>,
    labels: Numbering,
}

pub fn write(job: Job, program: &Program) -> Result<Page, Vec<Diagnostic>> {
    let own = Own {
        borrows: Borrows::new(job, program)?,
        groups: program.call_groups(),
        ..Own::default()
    };
    Ok(Rust::new(job, program, own).file())
}
