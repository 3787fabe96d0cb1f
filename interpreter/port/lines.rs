//! For a port that prints in its language's own way: joins the PRINTs that make one line, and
//! finds those that can start in the middle of one.

use std::collections::{HashMap, HashSet};

use super::code::{self, Op, Program, Stmt};
use super::liveness::Liveness;
use super::value::{Type, Value};

/// Text that is printed just before a question becomes part of its prompt, as a `line` helper.
pub fn join_prints(program: &mut Program) {
    for routine in &mut program.routines {
        code::rewrite_lists(&mut routine.body, &mut |list| {
            for mut stmt in std::mem::take(list) {
                let joined = list.pop_if(|last: &mut Stmt| join(&mut last.op, &mut stmt.op));
                stmt.at = joined.map_or(stmt.at, |last| last.at);
                list.push(stmt);
            }
        });
    }
}

/// Moves the items of a PRINT to the front of the next statement, if they can go there.
fn join(print: &mut Op, next: &mut Op) -> bool {
    let Op::Print { items, ends_line } = print else {
        return false;
    };
    let is_open = !*ends_line;
    match next {
        Op::Print { items: more, .. }
            if is_open && !more.iter().any(Value::calls) && items.len() < 20 =>
        {
            more.splice(..0, items.drain(..));
        }
        Op::Print {
            items: more,
            ends_line,
        } if more.is_empty() && *ends_line && !is_open => {
            let blank = match &items[..] {
                [] => "",
                [Value::Text(blank)] if blank.starts_with('\n') => blank,
                _ => return false,
            };
            more.push(Value::Text(format!("{blank}\n")));
        }
        Op::Store(_, Value::Helper(helper, arguments), _)
        | Op::Unpack(_, Value::Helper(helper, arguments))
        | Op::Do(Value::Helper(helper, arguments))
            if is_open && helper.name.starts_with("ask") && !items.iter().any(needs_column) =>
        {
            items.push(arguments[0].clone());
            arguments[0] = Value::pure("line", Type::Text, std::mem::take(items));
        }
        _ => return false,
    }
    true
}

pub fn needs_column(item: &Value) -> bool {
    matches!(item.helper_name(), "tab" | "next_zone")
}

/// The PRINTs that one with a semicolon at its end can lead to.
pub fn mid_line_prints(program: &Program) -> HashSet<*const Op> {
    let (flow, points) = Liveness::of_statements(program, false);
    let ops = program.statements().map(|(_, stmt)| &stmt.op);
    let mut ops = HashMap::<_, _>::from_iter(points.iter().map(|point| point.0).zip(ops));
    ops.retain(|_, op| op.is_print() || op.asks());
    let mut setters = Vec::from_iter(ops.keys().copied());
    setters.retain(|point| matches!(ops[point], Op::Print { ends_line, .. } if !ends_line));
    let reached = flow.spread(&setters, |point| ops.contains_key(&point));
    ops.retain(|&point, op| op.is_print() && reached.contains(point));
    ops.into_values().map(std::ptr::from_ref).collect()
}
