//! From a graph of jumps to nested statements.

pub mod dead_branches;
pub mod dead_routines;
mod dominators;
mod flags;
pub mod lift;
pub mod locals;
mod movable;
mod nest;
pub mod outline;
mod parts;
pub mod peephole;
mod reducible;
mod region;
pub mod simplify;
mod tidy;

use std::mem::take;

use super::code::{self, Jump, Op, Program, Stmt};
use super::graph::Graph;
use super::job::Job;

/// Gives each routine its statements. One that would nest too deeply becomes a dispatch loop,
/// which is made from its `plain` graph, as that has no `for`.
pub fn structure(job: Job, program: &mut Program, graphs: &[Graph], plain: Vec<Graph>) {
    for (routine, mut plain) in plain.into_iter().enumerate() {
        let body = structured(job, program, graphs[routine].clone()).or_else(|| {
            simplify::skip_empty_nodes(&mut plain);
            reducible::dispatch_everything(job, program, &mut plain);
            nest::nest(job, &plain)
        });
        program.routines[routine].body = body.expect("a dispatch loop has a fixed depth");
    }
}

/// `None` if the routine would nest more deeply than a target language allows.
fn structured(job: Job, program: &mut Program, mut graph: Graph) -> Option<Vec<Stmt>> {
    reducible::make_reducible(job, program, &mut graph)?;
    simplify::skip_empty_nodes(&mut graph);
    simplify::join_conditions(&mut graph);
    let body = nest::nest(job, &graph)?;
    // Flags can add levels, so see how deep the routine would be with all of them.
    let trial = tidy::tidy(body.clone(), job.backend.has_loop_else);
    let flagged = flags::replace_labels(trial, &mut Program::default());
    (code::depth(&flagged) <= nest::DEEPEST).then_some(body)
}

pub fn use_flags(program: &mut Program) {
    program.rewrite_bodies(|program, _, body| *body = flags::replace_labels(take(body), program));
    peephole::peephole(program);
}

pub fn tidy_all(job: Job, program: &mut Program) {
    code::walk_mut(&mut program.routines[0].body, &mut |op| {
        if matches!(op, Op::Halt(value) if value.helper_name() == "end") {
            *op = Op::Jump(Jump::Return);
        }
    });
    for routine in &mut program.routines {
        routine.body = tidy::tidy(take(&mut routine.body), job.backend.has_loop_else);
    }
}
