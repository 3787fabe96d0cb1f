//! A program with few line numbers or none, and no OPTION EXTENDED, is QBasic's.

use super::read;
use super::reading::unread_lines;
use crate::diagnostic::{Cause, Diagnostic};
use crate::dialects::Dialect;
use crate::resolve::Program;
use crate::source::Span;

/// `start` is its first statement, if it numbers only some of its lines.
pub fn as_qbasic(ms: &Program, start: Option<Span>) -> Option<Program> {
    let listing = &ms.listing;
    let mut problems = listing.problems.iter();
    let unnumbered = problems.find(|it| it.code == Cause::NoLineNumbers);
    let start = start
        .or(unnumbered.map(|it| it.span))
        .or_else(|| among_numbered_lines(ms))?;
    let mut program = read(&listing.source, Dialect::Qbasic);
    // A text that is no program gets one error, and not one for each row.
    if 2 * unread_lines(&program).len() > program.listing.lines.len().max(10) {
        return None;
    }
    let message = "running as qbasic, as the lines are not all numbered (--dialect overrides this); \
                   a new program should begin with OPTION EXTENDED";
    let problems = &mut program.listing.problems;
    problems.retain(|it| it.code != Cause::NotUtf8 || !listing.source.is_from_pc);
    problems.push(Diagnostic::note(Cause::Dialect, start, message));
    Some(program)
}

/// The first of the rows that were added between numbered lines, if the whole is sound QBasic.
/// One such row may be a typo, unless the listing cannot be read without it.
fn among_numbered_lines(ms: &Program) -> Option<Span> {
    let lines = &ms.listing.written;
    let inside = lines.first()?.span.start..lines.last()?.span.start;
    let skipped = ms.listing.skipped.iter();
    let mut rows = skipped.filter(|row| inside.contains(&row.start));
    let first = *rows.next()?;
    let is_added = rows.next().is_some() || !unread_lines(ms).is_empty();
    let qbasic = || read(&ms.listing.source, Dialect::Qbasic);
    (is_added && qbasic().faults().is_empty()).then_some(first)
}
