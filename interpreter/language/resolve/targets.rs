//! Finds the statement that each line number and label names.

use std::collections::HashMap;

use super::program::{Kind, Label, Program, RoutineId};
use crate::diagnostic::{Cause, Diagnostic};
use crate::source::Span;

/// The statement of each label. A procedure has labels of its own.
pub type Labels = HashMap<(Option<RoutineId>, Label), usize>;

pub fn backpatch(program: &mut Program, mut labels: Labels) {
    let names = &program.tree.names;
    for (&(_, label), &statement) in &labels {
        if let Label::Name(name) = label {
            program
                .labels
                .push((names.spelling(name).into(), statement));
        }
    }
    program.labels.sort_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));

    // Where some lines have no number, the numbers are labels, and can be in any order.
    let lines = &program.listing.lines;
    let in_order = lines.is_sorted_by_key(|line| line.number.unwrap_or(u32::MAX));
    for (line, &start) in lines.iter().zip(&program.line_starts) {
        let label = line.number.filter(|_| !in_order).map(Label::Number);
        if label.is_some_and(|label| labels.insert((None, label), start).is_some()) {
            let statement = &mut program.statements[start];
            statement.kind = misplaced(statement.span, "this line number is already in use");
        }
    }

    let data_statements: Vec<(usize, usize)> = (program.statements.iter().enumerate())
        .filter_map(|(at, statement)| match &statement.kind {
            Kind::Data(items) => Some((at, items.start)),
            _ => None,
        })
        .collect();

    for at in 0..program.statements.len() {
        if program.statements[at].kind.targets().is_empty() {
            continue;
        }
        let procedure = program.procedure_at(at);
        let mut kind = std::mem::replace(&mut program.statements[at].kind, Kind::Nothing);
        for target in kind.targets_mut() {
            let own = |owner| labels.get(&(owner, target.label)).copied();
            target.statement = match target.label {
                Label::Number(number) if in_order => program
                    .listing
                    .line_numbered(number)
                    .map(|line| program.line_starts[line]),
                _ => own(procedure).or(own(None)),
            };
        }
        if let Kind::Restore(item, Some(target)) = &mut kind {
            let next = data_statements.partition_point(|&(data, _)| Some(data) < target.statement);
            *item = data_statements
                .get(next)
                .map_or(program.data.len(), |&(_, first)| first);
        }
        program.statements[at].kind = kept_within(program, procedure, kind);
    }
}

/// The statement, or a fault if it would jump into or out of a procedure.
fn kept_within(program: &Program, procedure: Option<RoutineId>, kind: Kind) -> Kind {
    for target in kind.targets() {
        let reached = target
            .statement
            .map_or(procedure, |to| program.procedure_at(to));
        let is_allowed = match kind {
            Kind::Restore(..) => true,
            Kind::Run(_) => reached.is_none(),
            Kind::OnError(_) => reached.is_none() || reached == procedure,
            _ => reached == procedure,
        };
        if !is_allowed {
            let message = "no jump may enter or leave a SUB or a FUNCTION";
            return misplaced(target.span, message);
        }
    }
    kind
}

fn misplaced(span: Span, why: &str) -> Kind {
    Kind::Fault(Box::new(Diagnostic::error(Cause::Structure, span, why)))
}
