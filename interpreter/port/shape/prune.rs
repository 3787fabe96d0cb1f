//! Takes away the functions that are not worth having.

use std::collections::HashMap;

use super::parts::{is_heading, lines};
use crate::code::{self, Op, Program, Routine, RoutineKind, Stmt};
use crate::value::Value;

/// A function of so few lines is not worth its call.
const SCRAP: usize = 4;

/// Puts back each function of a few lines that has one call, which later cuts have left behind.
pub fn put_back_scraps(program: &mut Program) {
    let calls = program.count_calls();
    let is_scrap = |(routine, calls): (&Routine, usize)| {
        let is_plain = |stmt: &Stmt| {
            stmt.op.bodies().is_empty() && !matches!(stmt.op, Op::Jump(_)) && !is_heading(stmt)
        };
        routine.kind == RoutineKind::Lifted
            && calls == 1
            && lines(&routine.body) <= SCRAP
            && routine.body.iter().all(is_plain)
    };
    let scraps = Vec::from_iter(program.routines.iter().zip(calls).map(is_scrap));
    // A function comes after the routine that it was cut from.
    for caller in (0..scraps.len()).rev() {
        let mut body = std::mem::take(&mut program.routines[caller].body);
        code::rewrite_lists(&mut body, &mut |list| {
            for stmt in std::mem::take(list) {
                match stmt.op {
                    Op::Do(Value::Call(callee, _)) | Op::Halt(Value::Call(callee, _))
                        if scraps[callee] && callee > caller =>
                    {
                        list.append(&mut program.routines[callee].body);
                    }
                    _ => list.push(stmt),
                }
            }
        });
        program.routines[caller].body = body;
    }
}

/// Drops the routines that nothing calls. Code that was copied can be lifted once for each copy,
/// and of such twins one is enough.
pub fn drop_spares(program: &mut Program) {
    let (mut is_called, mut pending) = (vec![false; program.routines.len()], vec![0]);
    while let Some(routine) = pending.pop() {
        if !std::mem::replace(&mut is_called[routine], true) {
            code::walk_values(&program.routines[routine].body, &mut |value| {
                if let Value::Call(callee, _) = value {
                    pending.push(*callee);
                }
            });
        }
    }
    let mut kept: Vec<Routine> = Vec::new();
    let mut lifted_from: HashMap<Option<usize>, usize> = HashMap::new();
    let mut new_index = Vec::new();
    for (routine, is_called) in std::mem::take(&mut program.routines)
        .into_iter()
        .zip(is_called)
    {
        let mut index = kept.len();
        if is_called && routine.kind == RoutineKind::Lifted {
            let first = *lifted_from.entry(routine.at).or_insert(index);
            if kept
                .get(first)
                .is_some_and(|twin| twin.body == routine.body)
            {
                index = first;
            }
        }
        if is_called && index == kept.len() {
            kept.push(routine);
        }
        new_index.push(index);
    }
    for routine in &mut kept {
        code::walk_mut(&mut routine.body, &mut |op| {
            op.rewrite_values(&mut |value| {
                if let Value::Call(callee, _) = value {
                    *callee = new_index[*callee];
                }
            });
        });
    }
    program.routines = kept;
}
