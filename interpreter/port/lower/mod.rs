//! From the resolved program to one graph for each routine. All that BASIC means is spelt out
//! here, as plain operations and calls to the runtime, so that the later stages need not know any.

mod builder;
mod data;
mod expression;
mod function;
mod loops;
mod lowerer;
mod pairing;
mod records;
mod references;
mod remarks;
mod routine;
mod statement;
mod traps;
mod uses;

use language::diagnostic::Diagnostic;

use super::code::Program;
use super::graph::Graph;
use super::job::Job;
pub use data::is_all_numbers;

use lowerer::{Lowerer, Source, refusal};

/// Routines that overlap are each written out. This bounds the nodes made for each statement.
const MOST_GROWTH: usize = 4;
const SMALL_PROGRAM: usize = 50_000;

/// Lowers the main program, and then each routine that something has called.
pub fn lower(job: Job) -> Result<(Program, Vec<Graph>), Vec<Diagnostic>> {
    let mut lowerer = Lowerer::new(job);
    lowerer.check_needs();
    lowerer.declare_classes();
    lowerer.gather_data();
    lowerer.routine(Source::Main);
    let mut graphs: Vec<Graph> = Vec::new();
    let mut room = SMALL_PROGRAM + MOST_GROWTH * job.basic.statements.len();
    while let Some(&source) = lowerer.sources.get(graphs.len()) {
        (lowerer.current, lowerer.source) = (graphs.len(), source);
        let graph = match source {
            Source::Main => routine::lower(&mut lowerer, 0),
            Source::Subroutine(entry) => routine::lower(&mut lowerer, entry),
            Source::Own(id) if job.basic.routine(id).value.is_some() => lowerer.formula(id),
            Source::Own(id) => {
                routine::lower(&mut lowerer, job.basic.routine(id).statements.start + 1)
            }
            Source::Versions(id) => lowerer.versions(id),
            Source::Clear => Vec::new(),
        };
        let Some(left) = room.checked_sub(graph.len()) else {
            let span = job.basic.statements[graph[0].at.min(job.basic.statements.len() - 1)].span;
            lowerer.refuse(*refusal(
                span,
                "the subroutines overlap too much to be written out",
            ));
            break;
        };
        room = left;
        graphs.push(graph);
    }
    if !lowerer.refusals.is_empty() {
        return Err(lowerer.refusals.into_values().collect());
    }
    if let Some(clear) = lowerer
        .sources
        .iter()
        .position(|&source| source == Source::Clear)
    {
        graphs[clear] = lowerer.clearing();
    }
    lowerer.note_empty_replies();
    lowerer.program.last_remarks = lowerer.remarks.last(job.basic);
    Ok((lowerer.program, graphs))
}
