//! For a port that prints in its language's own way: joins the PRINTs that make one line, and
//! finds those that can start in the middle of one.

use std::collections::{BTreeSet, HashSet};

use super::code::{self, Head, Jump, Op, Program, Stmt};
use super::value::{Type, Value};

/// If the answer still changes after this many passes, any PRINT can start anywhere.
const PASSES: usize = 30;

/// Text that is printed just before a question becomes part of its prompt, as a `line` helper.
pub fn join_prints(program: &mut Program) {
    for routine in &mut program.routines {
        code::rewrite_lists(&mut routine.body, &mut |list| {
            let mut out: Vec<Stmt> = Vec::new();
            for mut stmt in std::mem::take(list) {
                if let Some(Stmt {
                    at,
                    op: Op::Print { items, ends_line },
                }) = out.last_mut()
                    && join(items, *ends_line, &mut stmt.op)
                {
                    stmt.at = *at;
                    out.pop();
                }
                out.push(stmt);
            }
            *list = out;
        });
    }
}

/// Moves the items of a PRINT to the front of the next statement, if they can go there.
fn join(items: &mut Vec<Value>, ends_line: bool, next: &mut Op) -> bool {
    let calls = |value: &Value| value.contains(|part| matches!(part, Value::Call(..)));
    match next {
        Op::Print { items: more, .. }
            if !ends_line && !more.iter().any(calls) && items.len() < 20 =>
        {
            more.splice(..0, items.drain(..));
        }
        Op::Print {
            items: more,
            ends_line: true,
        } if more.is_empty() && ends_line => match &items[..] {
            [] => more.push(Value::Text("\n".into())),
            [Value::Text(blank)] if blank.starts_with('\n') => {
                more.push(Value::Text(format!("{blank}\n")))
            }
            _ => return false,
        },
        Op::Store(_, Value::Helper(helper, arguments), _)
        | Op::Unpack(_, Value::Helper(helper, arguments))
        | Op::Do(Value::Helper(helper, arguments))
            if !ends_line && helper.name.starts_with("ask") && !items.iter().any(needs_column) =>
        {
            items.push(arguments[0].clone());
            arguments[0] = Value::pure("line", Type::Text, std::mem::take(items));
        }
        _ => return false,
    }
    true
}

pub fn needs_column(item: &Value) -> bool {
    matches!(item.as_helper(), Some(("tab" | "next_zone", _)))
}

#[derive(Default)]
pub struct MidLine {
    prints: HashSet<*const Op>,
    /// The routines that can be entered, and the jumps that can be made, in the middle of a line.
    entries: HashSet<usize>,
    jumps: BTreeSet<(usize, Jump)>,
    is_unsure: bool,
}

impl MidLine {
    pub fn new(program: &Program) -> Self {
        let mut this = Self::default();
        for _ in 0..PASSES {
            let before = (this.entries.len(), this.jumps.len());
            for (index, routine) in program.routines.iter().enumerate() {
                let is_mid = this.list(index, &routine.body, this.entries.contains(&index));
                this.jump(index, Jump::Return, is_mid);
            }
            if before == (this.entries.len(), this.jumps.len()) {
                return this;
            }
        }
        Self {
            is_unsure: true,
            ..this
        }
    }

    pub fn has(&self, print: &Op) -> bool {
        self.is_unsure || self.prints.contains(&std::ptr::from_ref(print))
    }

    fn jump(&mut self, routine: usize, jump: Jump, is_mid: bool) {
        if is_mid {
            self.jumps.insert((routine, jump));
        }
    }

    fn list(&mut self, routine: usize, body: &[Stmt], mut is_mid: bool) -> bool {
        for Stmt { op, .. } in body {
            op.walk_values(&mut |value| match value {
                Value::Call(callee, _) => {
                    if is_mid {
                        self.entries.insert(*callee);
                    }
                    is_mid = self.jumps.contains(&(*callee, Jump::Return))
                        || (is_mid && !matches!(op, Op::Do(_)));
                }
                Value::Helper(helper, _) if helper.name.starts_with("ask") => is_mid = false,
                _ => {}
            });
            let made = |this: &Self, jump| this.jumps.contains(&(routine, jump));
            is_mid = match op {
                Op::Print { ends_line, .. } => {
                    if is_mid {
                        self.prints.insert(op);
                    }
                    !ends_line
                }
                Op::If(..) | Op::Match(..) => {
                    let mut ends_mid = false;
                    for arm in op.bodies() {
                        ends_mid |= self.list(routine, arm, is_mid);
                    }
                    ends_mid
                }
                Op::Block(label, inner) => {
                    self.list(routine, inner, is_mid) || made(self, Jump::Break(*label))
                }
                Op::Loop(looped) => {
                    let repeat = Jump::Continue(looped.label);
                    let at_header = is_mid || made(self, repeat);
                    let at_end = self.list(routine, &looped.body, at_header);
                    self.jump(routine, repeat, at_end);
                    let runs_out = looped.head != Head::Forever
                        && self.list(routine, &looped.otherwise, at_header);
                    runs_out || made(self, Jump::Break(looped.label))
                }
                Op::Jump(_) | Op::Return(_) => {
                    self.jump(
                        routine,
                        if let Op::Jump(jump) = op {
                            *jump
                        } else {
                            Jump::Return
                        },
                        is_mid,
                    );
                    false
                }
                Op::Halt(_) => false,
                _ => is_mid,
            };
        }
        is_mid
    }
}
