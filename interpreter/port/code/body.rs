//! Walks and measures lists of statements.

use super::statement::{Head, Jump, Label, Op, Stmt};
use crate::value::{Value, Var};

/// Each statement and all inside it, in the order written.
pub fn statements(body: &[Stmt]) -> impl Iterator<Item = &Stmt> {
    let mut pending = Vec::from_iter(body.iter().rev());
    std::iter::from_fn(move || {
        let stmt = pending.pop()?;
        pending.extend(stmt.op.bodies().into_iter().flatten().rev());
        Some(stmt)
    })
}

pub fn ops(body: &[Stmt]) -> impl Iterator<Item = &Op> {
    statements(body).map(|stmt| &stmt.op)
}

/// The one statement of a list, if it has no more.
pub fn only(body: &[Stmt]) -> Option<&Op> {
    body.first()
        .filter(|_| body.len() == 1)
        .map(|stmt| &stmt.op)
}

pub fn walk_mut(body: &mut [Stmt], visit: &mut impl FnMut(&mut Op)) {
    for stmt in body {
        visit(&mut stmt.op);
        for inner in stmt.op.bodies_mut() {
            walk_mut(inner, visit);
        }
    }
}

/// Every value in the statements, at every depth.
pub fn values(body: &[Stmt]) -> impl Iterator<Item = &Value> {
    ops(body).flat_map(Op::all_values)
}

/// Each mention of a variable, whether it is read or stored.
pub fn variables(body: &[Stmt]) -> impl Iterator<Item = Var> {
    ops(body).flat_map(|op| {
        op.all_values()
            .filter_map(Value::variable)
            .chain(op.stored())
    })
}

/// Visits each list of statements, the inner ones first.
pub fn rewrite_lists(body: &mut Vec<Stmt>, visit: &mut impl FnMut(&mut Vec<Stmt>)) {
    for inner in body.iter_mut().flat_map(|stmt| stmt.op.bodies_mut()) {
        rewrite_lists(inner, visit);
    }
    visit(body);
}

pub fn has(body: &[Stmt], wanted: &Op) -> bool {
    ops(body).any(|op| op == wanted)
}

pub fn size(body: &[Stmt]) -> usize {
    statements(body).count()
}

/// The most levels of indentation that the statements add.
pub fn depth(body: &[Stmt]) -> usize {
    let of_one = |stmt: &Stmt| {
        let own = 1 + usize::from(matches!(stmt.op, Op::Match(..)));
        let bodies = stmt.op.bodies().into_iter();
        bodies.map(|inner| own + depth(inner)).max().unwrap_or(0)
    };
    body.iter().map(of_one).max().unwrap_or(0)
}

/// Whether control can run off the end of the statements.
pub fn falls_through(body: &[Stmt]) -> bool {
    let breaks = |label: Label, inner: &[Stmt]| has(inner, &Op::Jump(Jump::Break(label)));
    let Some(last) = body.iter().rfind(|stmt| !stmt.op.is_comment()) else {
        return true;
    };
    match &last.op {
        Op::Jump(_) | Op::Return(_) | Op::Halt(_) => false,
        Op::If(..) | Op::Match(..) => last.op.bodies().into_iter().any(|arm| falls_through(arm)),
        Op::Block(label, inner) => falls_through(inner) || breaks(*label, inner),
        Op::Loop(looped) => {
            (looped.head != Head::Forever && falls_through(&looped.otherwise))
                || breaks(looped.label, &looped.body)
        }
        _ => true,
    }
}

/// How many comments open the statements.
pub fn heading_length(body: &[Stmt]) -> usize {
    body.iter().take_while(|stmt| stmt.op.is_comment()).count()
}
