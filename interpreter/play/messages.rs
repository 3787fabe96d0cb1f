//! What a front end says about a listing and its run.

use std::rc::Rc;

use language::detect;
use language::detect::hints;
use language::diagnostic::{Diagnostic, Severity, counted, printable};
use language::dialects::Dialect;
use language::resolve::Program;
use language::source::{Source, Span};
use language::syntax::listing::Listing;
use vm::event::Ending;

use super::watch::place;

/// The program in the bytes of a file, or why they are no listing.
pub fn parse(name: &str, bytes: &[u8], dialect: Option<Dialect>) -> Result<Program, String> {
    let source = Source::decode(name, bytes).map_err(|why| format!("{name}: {why}"))?;
    Ok(detect::parse(source, dialect))
}

/// The loader's warnings and its choice of dialect, a line each.
pub fn warnings(program: &Program) -> Vec<String> {
    let listing = &program.listing;
    let line = |problem: &Diagnostic| match problem.severity {
        Severity::Error => None,
        Severity::Warning => Some(problem.one_line(listing)),
        Severity::Note => Some(format!(
            "{}: {}",
            printable(&listing.source.name),
            problem.message
        )),
    };
    listing.problems.iter().filter_map(line).collect()
}

/// Says all that keeps a program from starting, and fails if anything does.
pub fn admit(program: &Program, colour: bool, mut say: impl FnMut(&str)) -> Result<(), String> {
    let errors = program.refusals();
    if errors.is_empty() {
        return Ok(());
    }
    for error in &errors {
        say(&(error.render(&program.listing, colour) + "\n"));
    }
    Err(format!(
        "{} has {}, and was not run",
        program.listing.source.name,
        counted(errors.len(), "error")
    ))
}

/// What stderr should say about how a run ended.
pub fn epilogue(ending: &Ending, program: &Program, colour: bool) -> Option<String> {
    let listing = &program.listing;
    match ending {
        Ending::Failed(error) => Some(render(&hints::explained(error, program), program, colour)),
        Ending::Stopped(note) | Ending::InputEnded(note) | Ending::Interrupted(note) => {
            let at = listing
                .line_at(note.span)
                .map(|line| format!(" at line {}", listing.place(line)));
            Some(format!("{}{}", note.message, at.unwrap_or_default()))
        }
        Ending::Paused { statement, .. } => {
            let line = &listing.lines[program.statements[*statement].line];
            let text = printable(program.text(line.span));
            Some(format!(
                "paused before line {}\n{text}",
                place(program, *statement)
            ))
        }
        Ending::Chain(_) => Some("CHAIN needs a listing that was run from a file".into()),
        Ending::Finished(_) | Ending::OutputClosed => None,
    }
}

/// As [`Diagnostic::render`], but right for a command at the prompt too.
pub fn render(diagnostic: &Diagnostic, program: &Program, colour: bool) -> String {
    match in_command(diagnostic, program) {
        Some((diagnostic, command)) => diagnostic.render(&command, colour),
        None => diagnostic.render(&program.listing, colour),
    }
}

/// As [`Diagnostic::one_line`], but right for a command at the prompt too.
pub fn one_line(diagnostic: &Diagnostic, program: &Program) -> String {
    match in_command(diagnostic, program) {
        Some((diagnostic, command)) => diagnostic.one_line(&command),
        None => diagnostic.one_line(&program.listing),
    }
}

/// A command is compiled as a row after the program's last, but the file has no such row. So a
/// message about one is shown against the command alone.
fn in_command(diagnostic: &Diagnostic, program: &Program) -> Option<(Diagnostic, Listing)> {
    let Span { start, end } = diagnostic.span;
    if program.listing.line_at(diagnostic.span).is_some() {
        return None;
    }
    let mut rows = program.listing.lines.iter().map(|line| line.span);
    let row = rows.rfind(|row| (row.start..=row.end).contains(&start))?;
    let source = Source::decode("command", program.text(row).as_bytes()).ok()?;
    let span = Span {
        start: start - row.start,
        end: end.min(row.end) - row.start,
    };
    let moved = Diagnostic {
        span,
        ..diagnostic.clone()
    };
    Some((moved, Listing::of_one_line(Rc::new(source))))
}
