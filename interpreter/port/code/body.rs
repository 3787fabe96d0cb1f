//! Walks and measures lists of statements.

use super::statement::{Head, Jump, Label, Op, Stmt};
use crate::value::{Value, Var};

/// Visits each statement and all inside it, in the order written.
pub fn walk<'a>(body: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in body {
        visit(stmt);
        for inner in stmt.op.bodies() {
            walk(inner, visit);
        }
    }
}

pub fn walk_mut(body: &mut [Stmt], visit: &mut impl FnMut(&mut Op)) {
    for stmt in body {
        visit(&mut stmt.op);
        for inner in stmt.op.bodies_mut() {
            walk_mut(inner, visit);
        }
    }
}

/// Visits every value in the statements, at every depth.
pub fn walk_values<'a>(body: &'a [Stmt], visit: &mut impl FnMut(&'a Value)) {
    walk(body, &mut |stmt| stmt.op.walk_values(visit));
}

/// Visits every variable that the statements read or store.
pub fn walk_variables(body: &[Stmt], visit: &mut impl FnMut(Var)) {
    walk(body, &mut |stmt| {
        stmt.op
            .walk_values(&mut |value| value.variable().into_iter().for_each(&mut *visit));
        stmt.op.stores().iter().for_each(|store| visit(store.0));
    });
}

/// Visits each list of statements, the inner ones first.
pub fn rewrite_lists(body: &mut Vec<Stmt>, visit: &mut impl FnMut(&mut Vec<Stmt>)) {
    for inner in body.iter_mut().flat_map(|stmt| stmt.op.bodies_mut()) {
        rewrite_lists(inner, visit);
    }
    visit(body);
}

pub fn any(body: &[Stmt], test: impl Fn(&Op) -> bool) -> bool {
    let mut found = false;
    walk(body, &mut |stmt| found |= test(&stmt.op));
    found
}

pub fn size(body: &[Stmt]) -> usize {
    let mut size = 0;
    walk(body, &mut |_| size += 1);
    size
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
    let breaks =
        |label: Label, inner: &[Stmt]| any(inner, |op| *op == Op::Jump(Jump::Break(label)));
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
