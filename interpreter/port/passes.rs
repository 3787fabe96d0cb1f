//! The passes between lowering and writing, in order. `tests.rs` shows what each does to an example.

use std::mem::take;

use super::code::Program;
use super::graph::Graph;
use super::job::Job;
use super::lines;
use super::shape::{self, dead_branches, dead_routines, lift, locals, outline, peephole, simplify};
use super::variables::{inline, replies, split, truth, types};

/// A program on its way through the passes.
#[derive(Default)]
pub struct Unit {
    pub program: Program,
    /// One for each routine until it has statements, and the same as they were lowered.
    pub graphs: Vec<Graph>,
    plain_graphs: Vec<Graph>,
    crossings: split::Crossings,
}

impl Unit {
    pub fn new((program, graphs): (Program, Vec<Graph>)) -> Self {
        Self {
            program,
            plain_graphs: graphs.clone(),
            graphs,
            ..Self::default()
        }
    }
}

pub type Pass = (&'static str, fn(Job, &mut Unit));

#[rustfmt::skip]
pub const BEFORE_NAMING: &[Pass] = &[
    ("counted loops",  |_, unit| simplify::find_counted_loops(&unit.program, &mut unit.graphs)),
    ("dead branches",  |job, unit| dead_branches::drop_all(job, &unit.program, &mut unit.graphs)),
    ("jump threading", |_, unit| unit.graphs.iter_mut().for_each(simplify::skip_empty_nodes)),
    ("conditions",     |_, unit| unit.graphs.iter_mut().for_each(simplify::join_conditions)),
    ("structure",      |job, unit| {
        shape::structure(job, &mut unit.program, &unit.graphs, take(&mut unit.plain_graphs));
    }),
    ("outlining",      |job, unit| outline::outline(job, &mut unit.program, take(&mut unit.graphs))),
    ("lifting",        |_, unit| lift::remove_flags(&mut unit.program)),
    ("tidying",        |job, unit| shape::tidy_all(job, &mut unit.program)),
    ("long routines",  |_, unit| lift::shorten(&mut unit.program)),
    ("dead routines",  |_, unit| dead_routines::drop_dead_routines(&mut unit.program)),
    ("dummies",        |_, unit| inline::drop_dummies(&mut unit.program)),
    ("dead stores",    |job, unit| split::mark_stores(job, &mut unit.program)),
    ("webs",           |_, unit| unit.crossings = split::split(&mut unit.program)),
    ("truth values",   |job, unit| truth::find_truths(job, &mut unit.program)),
    ("parameters",     |_, unit| split::pass(&mut unit.program, take(&mut unit.crossings))),
    ("peephole",       |_, unit| peephole::peephole(&mut unit.program)),
    ("dead stores",    |job, unit| split::mark_stores(job, &mut unit.program)),
    ("inlining",       |_, unit| inline::inline(&mut unit.program)),
    ("old replies",    |_, unit| split::drop_zero_defaults(&mut unit.program)),
    ("whole replies",  |job, unit| if job.plain_io { replies::ask_for_integers(&mut unit.program) }),
    ("integers",       |job, unit| types::infer(job, &mut unit.program)),
    ("peephole",       |_, unit| peephole::peephole(&mut unit.program)),
    ("signs",          |job, unit| if job.idiomatic { peephole::plain_signs(job, &mut unit.program) }),
];

#[rustfmt::skip]
pub const AFTER_NAMING: &[Pass] = &[
    ("whole lines",    |job, unit| if job.plain_io { lines::join_prints(&mut unit.program) }),
    ("declarations",   |job, unit| locals::declare(job, &mut unit.program)),
    ("flags",          |job, unit| if !job.backend.has_labels { shape::use_flags(&mut unit.program) }),
];
