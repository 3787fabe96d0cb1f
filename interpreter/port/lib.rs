//! Translates a program to another language.
//!
//! `plan` divides it into routines, and `lower` makes a graph of each. `shape` turns the graphs
//! into nested statements. `variables` finds who needs each value, and of what type it is, and
//! `names` names it. `emit` writes the result, with the parts of `runtime` that it uses.

mod code;
mod emit;
mod graph;
mod job;
mod lines;
mod liveness;
mod lower;
mod names;
mod options;
mod plan;
mod runtime;
mod seal;
mod settings;
mod shape;
mod value;
mod variables;

use language::diagnostic::Diagnostic;
use language::resolve::Program as Basic;
use language::resolve::program::Type as BasicType;

use job::Job;
pub use names::file::Names;
pub use options::{Language, Options, Port, Refusal};
use runtime::Runtime;
pub use seal::is_untouched;
use value::Type;
use variables::{inline, split, truth, types};

/// A listing with more than these is refused at once. No real one has a tenth as many.
const MOST_STATEMENTS: usize = 100_000;
const MOST_VALUES: usize = 500_000;

pub fn translate(basic: &Basic, options: &Options) -> Result<Port, Refusal> {
    let (target, write) = options.language.parts();
    let idiomatic = options.idiomatic;
    if idiomatic && !target.has_idiomatic_form {
        return Err(Refusal::Options(format!(
            "a {} port has no idiomatic form",
            target.name
        )));
    }
    let mut refusals = basic.refusals();
    refusals.extend(too_large(basic));
    if !refusals.is_empty() {
        return Err(Refusal::Listing(refusals));
    }
    let real = if basic.rules.resolving.real == BasicType::Single && !idiomatic {
        Type::Single
    } else {
        Type::Double
    };
    let plain_io = idiomatic && settings::has_plain_io(basic);
    let settings = settings::settings(basic, real, options, plain_io);
    let runtime = &Runtime::new(target.runtime, target.comment_mark, settings);
    let job = Job {
        basic,
        target,
        runtime,
        idiomatic,
        plain_io,
        real,
    };

    let (mut program, graphs) = lower::lower(job).map_err(Refusal::Listing)?;
    shape::structure(job, &mut program, graphs);

    inline::drop_dummies(&mut program);
    split::mark_stores(job, &mut program);
    let crossings = split::split(&mut program);
    truth::find_truths(job, &mut program);
    split::pass(&mut program, crossings);
    shape::polish(&mut program);
    split::mark_stores(job, &mut program);
    inline::sink_first_values(&mut program);
    inline::inline(&mut program);
    split::drop_blank_defaults(&mut program);
    types::infer(job, &mut program);
    shape::polish(&mut program);

    let names = names::name(job, &mut program, &options.names).map_err(Refusal::Names)?;
    if plain_io {
        lines::join_prints(&mut program);
    }
    shape::finish(job, &mut program);
    let page = write(job, &program).map_err(Refusal::Listing)?;
    let mut lines = if options.annotate {
        page.annotated(basic)
    } else {
        page.rows
    };
    seal::seal(&mut lines);
    Ok(Port { lines, names })
}

fn too_large(basic: &Basic) -> Option<Diagnostic> {
    let (mut values, mut last) = (basic.data.len(), 0);
    basic.walk(|at, _| {
        values += 1;
        last = if values <= MOST_VALUES { at } else { last };
    });
    let (at, what) = match basic.statements.len() {
        count if count > MOST_STATEMENTS => {
            (MOST_STATEMENTS, format!("{MOST_STATEMENTS} statements"))
        }
        _ if values > MOST_VALUES => (last, format!("{MOST_VALUES} values and operators")),
        _ => return None,
    };
    let message = format!("the listing is over the translator's limit of {what}");
    Some(Diagnostic::error(
        "limit",
        basic.statements[at].span,
        message,
    ))
}
