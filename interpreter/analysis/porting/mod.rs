//! The places where a plain translation into another language would go wrong.

mod expressions;
mod loops;
mod subroutines;
mod values;

use std::collections::HashSet;

use language::diagnostic::{Cause, Diagnostic, cut_short, excerpt};
use language::resolve::Program;
use language::resolve::program::{Expr, ExprKind, Kind, SymbolId};
use language::source::Span;

use crate::flow::Flow;
use crate::usage::{Usage, usage};
use subroutines::{Body, bodies};
use values::Values;

/// Each search from a loop or a subroutine may cross the whole listing.
const MOST_STATEMENTS: usize = 10_000;

/// Notes, in the order of the file. The message says what BASIC does, and the help what to write.
pub fn porting_notes(program: &Program) -> Vec<Diagnostic> {
    if let Some(statement) = program.statements.get(MOST_STATEMENTS) {
        let message =
            format!("a listing of over {MOST_STATEMENTS} statements is not searched for traps");
        return vec![Diagnostic::note(Cause::Limit, statement.span, message)];
    }
    let (flow, usage) = (&Flow::new(program), &usage(program));
    let bodies = &bodies(
        program,
        flow,
        usage,
        flow.subroutines.iter().map(|it| it.entry),
    );
    let values = &Values::new(program, flow, usage, bodies);
    let mut traps = Traps {
        program,
        flow,
        usage,
        bodies,
        values,
        flags: flags(program),
        whole_tests: HashSet::new(),
        notes: Vec::new(),
    };
    for (at, statement) in program.statements.iter().enumerate() {
        let Some(state) = values.before(at).filter(|_| flow.is_reachable(at)) else {
            continue;
        };
        statement
            .kind
            .walk(&mut |expr| traps.expression(state, expr));
        match &statement.kind {
            Kind::For(header) => traps.loop_header(state, at, header),
            Kind::If { condition, .. } => traps.condition(state, condition, false),
            Kind::On { selector, .. } => traps.number(selector),
            Kind::Print(print) => print
                .items
                .iter()
                .filter_map(|item| item.value())
                .for_each(|it| traps.number(it)),
            // Any other DEF is looked at from each of its calls.
            Kind::Define(id) => {
                let body = program
                    .routine(*id)
                    .value
                    .iter()
                    .filter(|body| body.has_call());
                body.for_each(|body| {
                    body.walk(&mut |expr| traps.expression(&values.unknown, expr))
                });
            }
            Kind::Next { .. } => traps.counter_after(at),
            _ => {}
        }
    }
    traps.new_games();
    for found in crate::check(program)
        .into_iter()
        .filter(|found| found.code == Cause::Other("same-variable"))
    {
        traps.note(
            "two-spellings",
            found.span,
            found.message,
            "give both one name",
        );
    }
    let (mut notes, mut seen) = (traps.notes, HashSet::new());
    notes.retain(|note| seen.insert((note.code, note.span)));
    notes.sort_by_key(|note| note.span.start);
    cut_short(&mut notes);
    notes
}

/// The variables that hold the results of comparisons, and otherwise only constants.
fn flags(program: &Program) -> HashSet<SymbolId> {
    let (mut flags, mut others) = (HashSet::new(), HashSet::new());
    for step in program
        .statements
        .iter()
        .flat_map(|it| it.kind.assignments())
    {
        match step.value.unconverted() {
            value if value.is_truth() => flags.insert(step.place.symbol),
            value => !value.is_literal() && others.insert(step.place.symbol),
        };
    }
    &flags - &others
}

struct Traps<'a> {
    program: &'a Program,
    flow: &'a Flow,
    usage: &'a Usage,
    bodies: &'a [Body],
    values: &'a Values<'a>,
    flags: HashSet<SymbolId>,
    /// The INTs that only ask whether a number is whole.
    whole_tests: HashSet<Span>,
    notes: Vec<Diagnostic>,
}

impl Traps<'_> {
    fn note(&mut self, code: &'static str, span: Span, message: String, help: &str) {
        self.notes
            .push(Diagnostic::note(Cause::Other(code), span, message).with_help(help));
    }

    fn quote(&self, span: Span) -> String {
        excerpt(self.program.text(span).trim())
    }
}

fn variable(expr: &Expr) -> Option<SymbolId> {
    match expr.kind {
        ExprKind::Variable(symbol) => Some(symbol),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
