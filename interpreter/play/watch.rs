//! What the debugger looks out for before each statement.

use std::collections::BTreeMap;

use language::diagnostic::printable;
use language::resolve::Program;
use language::resolve::program::{Kind, SymbolId};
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
        .filter(|(line, _)| line.span.end >= row_start)
        .min_by_key(|(line, _)| line.span.start)?;
    Some(past_head(program, statement))
}

/// The head of a SUB or FUNCTION never runs, so it stands for the first statement inside.
pub fn past_head(program: &Program, statement: usize) -> usize {
    statement + usize::from(is_head(program, statement))
}

fn is_head(program: &Program, statement: usize) -> bool {
    matches!(program.statements[statement].kind, Kind::Define(id)
        if program.procedure_at(statement + 1) == Some(id))
}

/// Whether a step or a trace takes this statement for the start of a line.
pub fn starts_line(program: &Program, statement: usize) -> bool {
    let first = program.line_starts[program.statements[statement].line];
    past_head(program, first) == statement
}

/// `20`, or `20 in DRAW` inside a SUB or FUNCTION.
pub fn place(program: &Program, statement: usize) -> String {
    let line = program.line_label(statement);
    match program.procedure_at(statement) {
        Some(id) => format!("{line} in {}", program.routine(id).name),
        None => line.to_string(),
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
    let variables = machine.variables();
    let shown = |&id: &SymbolId| {
        let symbol = program.symbol(id);
        match variables.iter().find(|(name, _)| *name == symbol.name) {
            Some((name, value)) if !symbol.is_array => format!("{name} = {value}"),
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
