//! Finding the lines that a number, a label or the name of a routine stands for.

use std::ops::{Range, RangeInclusive};

use language::resolve::Program;

use super::arguments::{line_number, range};
use crate::watch::past_head;

/// Where the line with this number starts, or else the unnumbered line in this row.
pub fn first_statement(program: &Program, number: u32) -> Result<usize, String> {
    let (listing, lines) = (&program.listing, &program.listing.lines);
    let numbered = lines.iter().position(|line| line.number == Some(number));
    numbered
        .or_else(|| lines.iter().position(|line| listing.label(line) == number))
        .map(|line| past_head(program, program.line_starts[line]))
        .ok_or(format!("there is no line {number}"))
}

/// The line that runs first when the program gets to this place.
pub fn line_named(program: &Program, name: &str) -> Result<u32, String> {
    if !name.starts_with(char::is_alphabetic) {
        let number = line_number(name)?;
        return first_statement(program, number).map(|_| number);
    }
    let start = statements_named(program, name)?.start;
    if program
        .routine_at(start + 1)
        .is_some_and(|id| program.routine(id).statements.start == start)
    {
        return Ok(program.line_label(start + 1));
    }
    if program
        .routines
        .iter()
        .any(|routine| routine.statements.start == start)
    {
        return Err(format!(
            "`{name}` is a function of one line, which cannot be paused"
        ));
    }
    Ok(program.line_label(start))
}

pub fn lines_named(program: &Program, name: &str) -> Result<RangeInclusive<u32>, String> {
    if !name.starts_with(char::is_alphabetic) {
        return range(name);
    }
    let statements = statements_named(program, name)?;
    Ok(program.line_label(statements.start)..=program.line_label(statements.end - 1))
}

/// All of a routine, or all from a label to the next label or the edge of a routine.
fn statements_named(program: &Program, name: &str) -> Result<Range<usize>, String> {
    const SUFFIXES: [char; 5] = ['$', '%', '!', '#', ':'];
    let wanted = name.trim_end_matches(SUFFIXES).to_uppercase();
    let mut routines = program.routines.iter();
    if let Some(routine) = routines.find(|r| r.name.trim_end_matches(SUFFIXES) == wanted) {
        return Ok(routine.statements.clone());
    }
    let label = program.labels.iter().find(|(label, _)| *label == wanted);
    let &(_, start) = label.ok_or(format!("there is no label or routine `{name}`"))?;
    let bodies = program
        .bodies
        .iter()
        .map(|&id| &program.routine(id).statements);
    let edges = bodies.flat_map(|body| [body.start, body.end]);
    let ends = program.labels.iter().map(|&(_, at)| at).chain(edges);
    let end = ends.filter(|&at| at > start).min();
    Ok(start..end.unwrap_or(program.statements.len()))
}
