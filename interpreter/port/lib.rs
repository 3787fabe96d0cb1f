//! Translates a program to another language.
//!
//! `plan` divides it into routines, and `lower` makes a control-flow graph of each. `passes` lists
//! what follows: `shape` turns the graphs into nested statements, `variables` finds who needs each
//! value, and of what type it is, and `names` names it. `emit` writes the result, with the parts of
//! `runtime` that it uses.

mod checksum;
mod code;
mod emit;
mod graph;
mod job;
mod lines;
mod liveness;
mod lower;
mod names;
mod options;
mod passes;
mod plan;
mod runtime;
mod settings;
mod shape;
#[cfg(test)]
mod tests;
mod value;
mod variables;

use language::diagnostic::{Cause, Diagnostic, Severity};
use language::resolve::Program as Basic;

pub use checksum::is_untouched;
use job::Job;
pub use names::file::Names;
pub use options::{Language, Options, Port, Refusal};
use passes::Unit;
use runtime::Runtime;

/// A listing with more than these is refused at once. No real one has a tenth as many.
const MOST_STATEMENTS: usize = 100_000;
const MOST_VALUES: usize = 500_000;

pub fn translate(basic: &Basic, options: &Options) -> Result<Port, Refusal> {
    let (backend, write) = options.language.parts();
    if options.idiomatic && !backend.has_idiomatic_form {
        let why = format!("a {} port has no idiomatic form", backend.name);
        return Err(Refusal::Options(why));
    }
    let mut refusals = basic.refusals();
    refusals.extend(too_large(basic));
    if !refusals.is_empty() {
        return Err(Refusal::Listing(refusals));
    }
    let settings = settings::settings(basic, options);
    let runtime = Runtime::new(backend.runtime, backend.comment_mark, settings);
    let job = Job::new(basic, backend, &runtime);
    let mut unit = Unit::new(lower::lower(job).map_err(Refusal::Listing)?);
    for (_, pass) in passes::BEFORE_NAMING {
        pass(job, &mut unit);
    }
    let (names, warnings) =
        names::name(job, &mut unit.program, &options.names).map_err(Refusal::Names)?;
    for (_, pass) in passes::AFTER_NAMING {
        pass(job, &mut unit);
    }
    let page = write(job, &unit.program).map_err(Refusal::Listing)?;
    let mut lines = if options.annotate {
        page.annotated(basic)
    } else {
        page.rows
    };
    checksum::add_to(&mut lines);
    let mut findings = analysis::check(basic);
    findings.retain(|finding| finding.severity == Severity::Error);
    findings.append(&mut unit.program.notes);
    findings.sort_by_key(|finding| finding.span.start);
    findings.dedup();
    Ok(Port {
        lines,
        names,
        unused_names: warnings,
        findings,
    })
}

fn too_large(basic: &Basic) -> Option<Diagnostic> {
    let (mut values, mut last) = (basic.data.len(), 0);
    basic.walk(|at, _| {
        values += 1;
        last = if values <= MOST_VALUES { at } else { last };
    });
    let (at, most, what) = match basic.statements.len() {
        count if count > MOST_STATEMENTS => (MOST_STATEMENTS, MOST_STATEMENTS, "statements"),
        _ if values > MOST_VALUES => (last, MOST_VALUES, "values and operators"),
        _ => return None,
    };
    let message = format!("the listing is over the translator's limit of {most} {what}");
    let span = basic.statements[at].span;
    Some(Diagnostic::error(Cause::Limit, span, message))
}
