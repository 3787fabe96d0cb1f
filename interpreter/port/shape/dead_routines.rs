//! Drops the routines that nothing calls.

use std::collections::HashMap;

use crate::code::{Program, Routine, RoutineKind};
use crate::graph::reachable;
use crate::value::Value;

/// Code that was copied can be lifted once for each copy, and of such twins one is enough.
pub fn drop_dead_routines(program: &mut Program) {
    let called = reachable([0], |routine| program.routines[routine].callees());
    let (mut kept, mut lifted_from) = (Vec::<Routine>::new(), HashMap::new());
    let mut new_index = vec![0; program.routines.len()];
    for old in called.ones() {
        let routine = &program.routines[old];
        let twin = lifted_from.get(&routine.at).copied();
        let twin = twin.filter(|&twin: &usize| kept[twin].body == routine.body);
        let is_lifted = routine.kind == RoutineKind::Lifted;
        new_index[old] = twin.filter(|_| is_lifted).unwrap_or(kept.len());
        if new_index[old] == kept.len() {
            lifted_from.extend(is_lifted.then_some((routine.at, kept.len())));
            kept.push(routine.clone());
        }
    }
    program.routines = kept;
    program.rewrite_values(&mut |value| {
        if let Value::Call(callee, _) = value {
            *callee = new_index[*callee];
        }
    });
}
