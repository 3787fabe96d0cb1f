//! Warnings about what would work in QBasic, and here would do nothing.

use super::program::*;
use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::dialects::builtin::Builtin;

/// The letter that follows `CHR$(0)` on the PC for each key, and the key's name here.
#[rustfmt::skip]
const KEYS: [(char, &str); 20] = [
    ('H', "UP"), ('P', "DOWN"), ('K', "LEFT"), ('M', "RIGHT"), ('G', "HOME"), ('O', "END"),
    ('I', "PAGEUP"), ('Q', "PAGEDOWN"), ('R', "INSERT"), ('S', "DELETE"), (';', "F1"), ('<', "F2"),
    ('=', "F3"), ('>', "F4"), ('?', "F5"), ('@', "F6"), ('A', "F7"), ('B', "F8"), ('C', "F9"), ('D', "F10"),
];

/// A run shows a warning in one line, so each message holds its cure.
pub fn pitfalls(program: &Program) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if program.uses(Builtin::Inkey) || program.uses(Builtin::InputText) {
        program.walk(|_, expr| warnings.extend(pc_key(expr)));
    }
    for &id in &program.bodies {
        let routine = program.routine(id);
        for &parameter in &routine.parameters {
            let symbol = program.symbol(parameter);
            if !symbol.by_reference && !symbol.is_array {
                warnings.extend(lost_change(program, routine, parameter));
            }
        }
    }
    warnings.sort_by_key(|warning| warning.span);
    warnings
}

/// `CHR$(0) + "H"`, or `CHR$(0) + CHR$(72)`.
fn pc_key(expr: &Expr) -> Option<Diagnostic> {
    let character = |part: &Expr| match &part.kind {
        ExprKind::Builtin(Builtin::Chr, code) => char::from_u32(code[0].constant()? as u32),
        ExprKind::Text(text) => text.parse().ok(),
        _ => None,
    };
    let ExprKind::Binary(Operator::Add, first, second) = &expr.kind else {
        return None;
    };
    let code = character(second).filter(|_| character(first) == Some('\0'))?;
    let (_, name) = KEYS.iter().find(|key| key.0 == code)?;
    let message = format!("no key gives this, as keys have names here; write \"{name}\"");
    Some(Diagnostic::warning(Cause::PcKey, expr.span, message))
}

/// An assignment to a parameter from which no way leads to a use of it, as in `hp = hp - 1` just
/// before END SUB. This is liveness: a search goes backwards from each statement that reads it.
fn lost_change(program: &Program, routine: &Routine, parameter: SymbolId) -> Option<Diagnostic> {
    let body = routine.statements.clone();
    let kind = |at: usize| &program.statements[at].kind;
    let changes = |at: usize| match kind(at) {
        Kind::For(_) => None,
        other => other.places().find(|place| place.symbol == parameter),
    };
    body.clone().find_map(changes)?;
    let mut predecessors = vec![Vec::new(); body.len()];
    let mut pending = Vec::new();
    for at in body.clone() {
        let onward = match kind(at) {
            Kind::If { otherwise, .. } => vec![at + 1, *otherwise],
            Kind::Select(select) => {
                let bodies = select.cases.iter().map(|&(_, body)| body);
                bodies.chain([select.otherwise]).collect()
            }
            Kind::Jump(to) => vec![*to],
            Kind::Goto(to) => Vec::from_iter(to.statement),
            Kind::Next { opener, .. } => {
                opener.iter().map(|head| head + 1).chain([at + 1]).collect()
            }
            Kind::Leave(_) | Kind::End(_) => Vec::new(),
            // These can lead almost anywhere.
            Kind::Gosub(_) | Kind::On { .. } | Kind::OnError(Some(_)) | Kind::Fault(_) => {
                return None;
            }
            _ => vec![at + 1],
        };
        for next in onward.into_iter().filter(|next| body.contains(next)) {
            predecessors[next - body.start].push(at);
        }
        kind(at).walk(&mut |expr| match &expr.kind {
            ExprKind::Variable(symbol) if *symbol == parameter => pending.push(at),
            ExprKind::Reference(place) if place.symbol == parameter => pending.push(at),
            _ => {}
        });
    }
    let mut is_read_later = vec![false; body.len()];
    while let Some(at) = pending.pop() {
        for &earlier in &predecessors[at - body.start] {
            if !std::mem::replace(&mut is_read_later[earlier - body.start], true) {
                pending.push(earlier);
            }
        }
    }
    let mut unread = body.clone().filter(|at| !is_read_later[at - body.start]);
    let place = unread.find_map(changes)?;
    let name = excerpt(program.text(place.span));
    let message = format!(
        "`{name}` is set and then never read, and the caller's variable does not change; to change that, write `BYREF {name}` in the head of {}",
        routine.name
    );
    Some(Diagnostic::warning(Cause::LostChange, place.span, message))
}
