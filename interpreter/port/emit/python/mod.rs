//! Python 3.11 or later.

mod expression;
mod module;
mod printing;
mod statement;
mod wrapping;

use std::collections::HashSet;

use language::diagnostic::Diagnostic;

use super::page::Page;
use super::writer::Writer;
use crate::code::{Op, Program};
use crate::job::{Backend, Job};
use crate::lines::{mid_line_prints, needs_column};
use crate::value::Var;

pub static BACKEND: Backend = Backend {
    name: "Python",
    comment_mark: "#",
    runtime: include_str!("../../runtime/python.txt"),
    reserved: "False None True abs all and annotations any as ascii assert async await bool break \
        callable chr class continue def del dict divmod elif else enumerate except filter finally \
        float for format from global hex if import in input int is isinstance iter l lambda len \
        list main map max min next nonlocal not oct open or ord pass print raise range repr return \
        round set sorted DATA State state str sum super try tuple type while with yield zip",
    has_idiomatic_form: true,
    has_labels: false,
    has_loop_else: true,
    has_block_scopes: false,
    prints_in_turn: false,
    mixes_numbers: true,
    checks_singles: true,
    division_raises: true,
};

type Python<'a> = Writer<'a, Own>;

struct Own {
    /// The locals whose types a type checker has seen so far.
    typed: HashSet<Var>,
    /// The PRINTs that can start in the middle of a line.
    mid_line: HashSet<*const Op>,
    /// Some TAB or comma needs to know the column at run time.
    tracks_column: bool,
    /// RND must remember its last number.
    remembers_rnd: bool,
}

pub fn write(job: Job, program: &Program) -> Result<Page, Vec<Diagnostic>> {
    let mid_line = mid_line_prints(program);
    let is_lost = |op: &Op| {
        mid_line.contains(&std::ptr::from_ref(op)) && op.values().into_iter().any(needs_column)
    };
    let own = Own {
        typed: HashSet::new(),
        tracks_column: program.statements().any(|(_, stmt)| is_lost(&stmt.op)),
        remembers_rnd: program.uses("rnd_of"),
        mid_line,
    };
    Ok(Python::new(job, program, own).module())
}
