//! The places where a plain translation into another language would go wrong.

mod expressions;
mod liveness;
mod loops;
#[cfg(test)]
mod tests;
mod values;

use std::collections::HashSet;

use language::diagnostic::{Cause, Diagnostic, cut_short, excerpt};
use language::resolve::Program;
use language::resolve::program::{Expr, ExprKind, Kind, PrintItem, SymbolId};
use language::source::Span;

use liveness::Uses;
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
    let uses = &Uses::new(program);
    let values = &Values::new(uses);
    let mut traps = Traps {
        program,
        uses,
        values,
        flags: flags(program),
        harmless: HashSet::new(),
        notes: Vec::new(),
    };
    for (at, statement) in program.statements.iter().enumerate() {
        let Some(state) = values.before(at).filter(|_| uses.flow.is_reachable(at)) else {
            continue;
        };
        let kind = &statement.kind;
        kind.walk(&mut |expr| traps.expression(state, expr));
        match kind {
            Kind::For(header) => traps.loop_header(state, at, header),
            Kind::If { condition, .. } => traps.condition(state, condition, false),
            Kind::On { selector, .. } => traps.numbers([&**selector]),
            Kind::Print(print) => traps.numbers(print.items.iter().filter_map(PrintItem::value)),
            // Any other DEF is looked at from each of its calls.
            Kind::Define(id) => {
                for body in program.routine(*id).value.iter().filter(|it| it.has_call()) {
                    body.walk(&mut |expr| traps.expression(&values.unknown, expr));
                }
            }
            Kind::Next { .. } => traps.counter_after(at),
            _ => {}
        }
    }
    traps.new_games();
    for found in crate::check(program) {
        if found.code.name() == "same-variable" {
            traps.note(TWO_SPELLINGS, found.span, &found.message);
        }
    }
    let (mut notes, mut seen) = (traps.notes, HashSet::new());
    notes.retain(|note| seen.insert((note.code, note.span)));
    notes.sort_by_key(|note| note.span.start);
    cut_short(&mut notes);
    notes
}

/// A code, and what to write.
type Trap<'a> = (&'static str, &'a str);

const TWO_SPELLINGS: Trap = ("two-spellings", "give both one name");

/// The variables that hold the results of comparisons, and otherwise only constants.
fn flags(program: &Program) -> HashSet<SymbolId> {
    let (mut flags, mut others) = (HashSet::new(), HashSet::new());
    let kinds = program.statements.iter().map(|statement| &statement.kind);
    for step in kinds.flat_map(Kind::assignments) {
        match step.value.unconverted() {
            value if value.is_truth() => flags.insert(step.place.symbol),
            value => !value.is_literal() && others.insert(step.place.symbol),
        };
    }
    &flags - &others
}

struct Traps<'a> {
    program: &'a Program,
    uses: &'a Uses<'a>,
    values: &'a Values<'a>,
    flags: HashSet<SymbolId>,
    /// The INTs that only ask whether a number is whole.
    harmless: HashSet<Span>,
    notes: Vec<Diagnostic>,
}

impl Traps<'_> {
    fn note(&mut self, (code, help): Trap, span: Span, message: &str) {
        let note = Diagnostic::note(Cause::Other(code), span, message);
        self.notes.push(note.with_help(help));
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

/// Whether an expression, or a DEF of one line that it calls, has a part that passes a test.
fn reaches(program: &Program, expr: &Expr, test: &impl Fn(&Expr) -> bool) -> bool {
    expr.contains(|part| match part.kind {
        ExprKind::Call(id, _) => program.routine(id).value.iter().any(|it| it.contains(test)),
        _ => test(part),
    })
}
