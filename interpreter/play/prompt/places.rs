//! Finding the lines that a number, a label or the name of a routine stands for.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use language::diagnostic::printable;
use language::include::file_name;
use language::resolve::Program;
use language::syntax::listing::{Line, Listing};

use super::arguments::{line_number, range};
use crate::watch::past_head;

/// A line as messages number it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// In lower case, if the line is in an included file.
    pub file: Option<String>,
    pub number: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.file {
            Some(file) => write!(out, "{}:{}", printable(file), self.number),
            None => write!(out, "{}", self.number),
        }
    }
}

fn place_of(listing: &Listing, line: &Line) -> Place {
    let file = listing
        .included_at(line.span)
        .map(|file| file_name(file.file_name()));
    Place {
        file,
        number: listing.label(line),
    }
}

/// Where the line with this number starts, or else the unnumbered line in this row.
pub fn first_statement(program: &Program, place: &Place) -> Result<usize, String> {
    let (listing, lines) = (&program.listing, &program.listing.lines);
    let is_it = |line: &Line| place_of(listing, line) == *place;
    let numbered = lines
        .iter()
        .position(|line| line.number.is_some() && is_it(line));
    numbered
        .or_else(|| lines.iter().position(is_it))
        .map(|line| past_head(program, program.line_starts[line]))
        .ok_or(format!("there is no line {place}"))
}

/// The line that runs first when the program gets to this place.
pub fn line_named(program: &Program, name: &str) -> Result<Place, String> {
    let in_file = name.rsplit_once(':').filter(|(_, row)| !row.is_empty());
    if in_file.is_some() || !name.starts_with(char::is_alphabetic) {
        let place = Place {
            file: in_file.map(|(file, _)| file_name(file)),
            number: line_number(in_file.map_or(name, |(_, row)| row))?,
        };
        return first_statement(program, &place).map(|_| place);
    }
    let listing = &program.listing;
    let line_of = |at: usize| place_of(listing, &listing.lines[program.statements[at].line]);
    let start = statements_named(program, name)?.start;
    if program
        .routine_at(start + 1)
        .is_some_and(|id| program.routine(id).statements.start == start)
    {
        return Ok(line_of(start + 1));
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
    Ok(line_of(start))
}

pub fn lines_named(program: &Program, name: &str) -> Result<RangeInclusive<u32>, String> {
    if !name.starts_with(char::is_alphabetic) {
        return range(name);
    }
    let statements = statements_named(program, name)?;
    let listing = &program.listing;
    let span = |at: usize| program.statements[at].span;
    if let Some(file) = listing.included_at(span(statements.start)) {
        return Err(format!("`{name}` is in {}; LOAD that to see it", file.name));
    }
    let last = listing.line_at(listing.in_own_text(span(statements.end - 1)));
    Ok(program.line_label(statements.start)..=last.map_or(u32::MAX, |line| listing.label(line)))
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
