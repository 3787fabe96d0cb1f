//! What the debugger looks out for before each statement.

use std::collections::BTreeMap;

use language::diagnostic::printable;
use language::resolve::Program;
use language::resolve::program::{Kind, Statement, SymbolId};
use language::syntax::token::Token;
use vm::Machine;

#[derive(Clone, Default)]
pub struct Watch {
    /// Tell of each line and assignment, as `Event::Trace`.
    pub trace: bool,
    /// Pass on each `Event::Statement`, so that the front end can set the pace.
    pub reports_statements: bool,
    /// The statements to pause before, each with the condition for it, if it has one.
    pub breakpoints: BTreeMap<usize, Option<String>>,
}

impl Watch {
    pub fn is_active(&self) -> bool {
        self.trace || self.reports_statements || !self.breakpoints.is_empty()
    }
}

/// How far a step goes. Each ends at the start of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    /// To the next line that runs, wherever it is.
    Into,
    /// Through any calls that this line makes.
    Over,
    /// Until the call that is open has returned.
    Out,
}

/// Where a breakpoint on or after a row of the file, counted from 1, belongs.
pub fn statement_at_row(program: &Program, row: usize) -> Option<usize> {
    let listing = &program.listing;
    let row_start = listing.source.rows.get(row.checked_sub(1)?)?.start;
    let lines = listing.lines.iter().zip(&program.line_starts);
    let (_, &statement) = lines
        .filter(|(line, _)| line.span.end >= row_start && listing.included_at(line.span).is_none())
        .min_by_key(|(line, _)| line.span.start)?;
    Some(past_head(program, statement))
}

/// The first statement that runs when control enters a line that starts with this one.
///
/// The head of a SUB or FUNCTION never runs. ELSE, ELSEIF and CASE start with the jump that ends
/// the branch above them, which runs just when they are not taken.
pub fn past_head(program: &Program, statement: usize) -> usize {
    let Statement { kind, span, .. } = &program.statements[statement];
    let is_head = match *kind {
        Kind::Define(id) => program.procedure_at(statement + 1) == Some(id),
        Kind::Jump(_) => program.tree.tokens_in(*span).first().is_some_and(|word| {
            use Token::{Case, CaseElse, Else, ElseIf};
            matches!(word.token, Else | ElseIf | Case | CaseElse)
        }),
        _ => false,
    };
    (statement + usize::from(is_head)).min(program.statements.len() - 1)
}

/// Whether a step or a trace takes this statement for the start of a line.
pub fn starts_line(program: &Program, statement: usize) -> bool {
    let first = program.line_starts[program.statements[statement].line];
    past_head(program, first) == statement
}

/// `20`, or `20 in DRAW` inside a SUB or FUNCTION.
pub fn place(program: &Program, statement: usize) -> String {
    let line = &program.listing.lines[program.statements[statement].line];
    let line = program.listing.place(line);
    match program.procedure_at(statement) {
        Some(id) => format!("{line} in {}", program.routine(id).name),
        None => line,
    }
}

/// `[20] A=A+1`
pub fn traced_line(program: &Program, statement: usize) -> String {
    let line = &program.listing.lines[program.statements[statement].line];
    let body = printable(program.text(line.body).trim());
    format!("[{}] {body}", place(program, statement))
}

/// `DRAW(X = 1, MAP())`, if a call is what led from statement `previous` to this one.
pub fn traced_call(machine: &dyn Machine, previous: usize, statement: usize) -> Option<String> {
    let program = &machine.code().program;
    let routine = program.routine(program.procedure_at(statement)?);
    let has_looped = match program.statements.get(previous)?.kind {
        Kind::If { otherwise, .. } => otherwise == statement,
        Kind::Jump(_) | Kind::Goto(_) | Kind::Gosub(_) | Kind::On { .. } => true,
        _ => false,
    };
    if statement != routine.statements.start + 1 || has_looped {
        return None;
    }
    let variables = machine.variables(0);
    let shown = |&id: &SymbolId| {
        let symbol = program.symbol(id);
        match variables.iter().find(|variable| variable.symbol == id) {
            Some(found) if !symbol.is_array => format!("{} = {}", found.name, found.value),
            _ => format!("{}()", symbol.name),
        }
    };
    let arguments: Vec<String> = routine.parameters.iter().map(shown).collect();
    Some(printable(&format!(
        "    {}({})",
        routine.name,
        arguments.join(", ")
    )))
}
