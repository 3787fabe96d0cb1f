//! From the resolved program to one graph for each routine. All that BASIC means is spelt out
//! here, as plain operations and calls to the runtime, so that the later stages need not know any.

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
mod symbols;
mod traps;
mod uses;

use language::diagnostic::Diagnostic;

use super::code::Program;
use super::graph::{Budget, Graph};
use super::job::Job;
pub use data::is_all_numbers;
use lowerer::{Current, Lowerer, Source};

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
    let mut room = Budget(SMALL_PROGRAM + MOST_GROWTH * job.basic.statements.len());
    while let Some(&source) = lowerer.found.sources.get(graphs.len()) {
        lowerer.here = Current::default();
        (lowerer.here.index, lowerer.here.source) = (graphs.len(), source);
        match source {
            Source::Main => lowerer.lines_from(0),
            Source::Subroutine(entry) => lowerer.lines_from(entry),
            Source::Own(id) => lowerer.function(id),
            Source::Versions(id) => lowerer.versions(id),
            Source::Clear => {}
        }
        let graph = std::mem::take(&mut lowerer.here.graph);
        if room.spend(graph.len()).is_none() {
            let span = job.basic.statements[graph[0].at.min(job.basic.statements.len() - 1)].span;
            let why = "the subroutines overlap too much to be written out";
            lowerer.note::<()>(lowerer.unsupported(span, why));
            break;
        }
        graphs.push(graph);
    }
    if !lowerer.found.refusals.is_empty() {
        return Err(lowerer.found.refusals.into_values().collect());
    }
    // Only now are all the variables known.
    if let Some(&clear) = lowerer.found.routines.get(&Source::Clear) {
        graphs[clear] = lowerer.clearing();
    }
    lowerer.note_empty_replies();
    lowerer.program.last_remarks = lowerer.remarks.last;
    Ok((lowerer.program, graphs))
}
