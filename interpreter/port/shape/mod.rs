//! From a graph of jumps to nested statements.

mod borrowed;
mod decide;
mod dominators;
mod flags;
mod lift;
mod locals;
mod nest;
mod outline;
mod parts;
mod polish;
mod prune;
mod region;
mod simplify;
mod tidy;
mod ties;
mod untangle;

use super::code::{self, Jump, Op, Program, Stmt};
use super::graph::Graph;
use super::job::Job;
use nest::{DEEPEST, TooDeep};
use simplify::Counters;

/// Gives each routine its statements, and adds the routines that are lifted out of them.
pub fn structure(job: Job, program: &mut Program, mut graphs: Vec<Graph>) {
    borrowed::give_back_bodies(job, program, &mut graphs);
    let (counters, mut plain) = (Counters::new(program, &graphs), graphs.clone());
    for (routine, graph) in graphs.iter_mut().enumerate() {
        simplify::find_counted_loops(graph, routine, &counters);
    }
    decide::drop_impossible_jumps(job, program, &mut graphs);
    decide::stop_at_last_calls(program, &mut graphs);
    for (routine, graph) in graphs.iter_mut().enumerate() {
        simplify::skip_empty_nodes(graph);
        simplify::join_conditions(graph);
        program.routines[routine].body =
            structured(job, program, graph.clone()).unwrap_or_else(|TooDeep| {
                let mut graph = std::mem::take(&mut plain[routine]);
                simplify::skip_empty_nodes(&mut graph);
                untangle::dispatch_everything(job, program, &mut graph);
                let flat = nest::nest(job, &graph);
                flat.unwrap_or_else(|TooDeep| unreachable!("a dispatch loop has a fixed depth"))
            });
    }
    outline::outline(job, program, graphs);
    lift::remove_flags(program);
    // In an exact port, the subtraction can overflow.
    for routine in program.routines.iter_mut().filter(|_| job.idiomatic) {
        code::walk_mut(&mut routine.body, &mut |op| {
            op.rewrite_values(&mut polish::compare_directly)
        });
    }
    code::walk_mut(&mut program.routines[0].body, &mut |op| {
        if matches!(op, Op::Halt(value) if matches!(value.as_helper(), Some(("end", _)))) {
            *op = Op::Jump(Jump::Return);
        }
    });
    for routine in &mut program.routines {
        routine.body = tidy::tidy(std::mem::take(&mut routine.body), job.target.has_loop_else);
    }
    lift::shorten(program);
    prune::put_back_scraps(program);
    prune::drop_spares(program);
}

fn structured(job: Job, program: &mut Program, mut graph: Graph) -> Result<Vec<Stmt>, TooDeep> {
    untangle::untangle(job, program, &mut graph)?;
    simplify::skip_empty_nodes(&mut graph);
    simplify::join_conditions(&mut graph);
    simplify::merge_loops(&mut graph);
    let body = nest::nest(job, &graph)?;
    // Flags can add levels, so see how deep the routine would be with all of them.
    let trial = tidy::tidy(body.clone(), job.target.has_loop_else);
    if code::depth(&flags::replace_labels(trial, &mut Program::default())) > DEEPEST {
        return Err(TooDeep);
    }
    Ok(body)
}

pub fn polish(program: &mut Program) {
    for routine in 0..program.routines.len() {
        let mut body = std::mem::take(&mut program.routines[routine].body);
        polish::polish(&mut body, program);
        program.routines[routine].body = body;
    }
}

/// Declares the local variables, and replaces the jumps that the language lacks.
pub fn finish(job: Job, program: &mut Program) {
    for routine in 0..program.routines.len() {
        let mut body = std::mem::take(&mut program.routines[routine].body);
        program.routines[routine].unread =
            locals::declare(&mut body, program, routine, job.target.has_block_scopes);
        if !job.target.has_labels {
            body = flags::replace_labels(body, program);
            polish::polish(&mut body, program);
        }
        program.routines[routine].body = body;
    }
}
