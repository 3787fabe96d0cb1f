//! Python 3.11 or later.

mod expression;
mod module;
mod printing;
mod statement;
mod wrapping;
mod writer;

use language::diagnostic::Diagnostic;

use super::page::Page;
use crate::code::Program;
use crate::job::{Backend, Job};

pub static BACKEND: Backend = Backend {
    name: "Python",
    comment_mark: "#",
    runtime: include_str!("../../runtime/python.txt"),
    reserved: "False None True abs all and annotations any as ascii assert async await bool break \
        callable chr class continue def del dict divmod elif else enumerate except filter finally \
        float for format from global hex if import in input int is isinstance iter l lambda len \
        list main map max min next nonlocal not oct open or ord pass print raise range repr return \
        round set sorted State state str sum super try tuple type while with yield zip",
    has_idiomatic_form: true,
    has_labels: false,
    has_loop_else: true,
    has_block_scopes: false,
    prints_in_turn: false,
    mixes_numbers: true,
    checks_singles: true,
    division_raises: true,
};

pub fn write(job: Job, program: &Program) -> Result<Page, Vec<Diagnostic>> {
    Ok(writer::Python::new(job, program).module())
}
