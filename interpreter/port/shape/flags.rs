//! For a language without labels: a jump that `break` or `continue` cannot make sets a flag.
//!
//! The flag then breaks out of each loop on the way, and skips the statements in between:
//!
//! ```text
//! outer: loop { loop { break outer } }         loop { flag = false; loop { flag = true; break }
//!                                                     if flag { break } }
//! ```

use std::collections::{BTreeMap, BTreeSet};

use super::parts::{jumps_out, label_of};
use crate::code::{self, Jump, Label, Numbering, Op, Program, Scope, Stmt};
use crate::value::{Type, Value};

/// Jumps that are under way.
type Pending = BTreeSet<Jump>;

struct Flagger<'a> {
    program: &'a mut Program,
    flags: BTreeMap<Jump, Value>,
    names: Numbering,
    /// The open loops and blocks, each with the jumps that have broken out of it on their way.
    open: Vec<(Label, Pending)>,
}

pub fn replace_labels(body: Vec<Stmt>, program: &mut Program) -> Vec<Stmt> {
    let mut flagger = Flagger {
        program,
        flags: BTreeMap::new(),
        names: Numbering::default(),
        open: Vec::new(),
    };
    flagger.list(body, &mut Pending::new())
}

/// The jumps that would each need a flag, with how often each is made.
pub fn needed(body: &[Stmt]) -> BTreeMap<Jump, usize> {
    fn search(body: &[Stmt], innermost: Option<Label>, found: &mut BTreeMap<Jump, usize>) {
        for stmt in body {
            match &stmt.op {
                Op::Jump(jump @ (Jump::Break(label) | Jump::Continue(label))) => {
                    if innermost != Some(*label) {
                        *found.entry(*jump).or_default() += 1;
                    }
                }
                Op::Loop(looped) => {
                    search(&looped.body, Some(looped.label), found);
                    search(&looped.otherwise, innermost, found);
                }
                op => (op.bodies().into_iter()).for_each(|inner| search(inner, innermost, found)),
            }
        }
    }
    let mut found = BTreeMap::new();
    search(body, None, &mut found);
    found
}

/// The labels to blame for the flags, outermost first.
pub fn suspects(body: &[Stmt], flags: &BTreeSet<Jump>) -> Vec<Label> {
    let mut jumps = flags.clone();
    let mut labels = Vec::new();
    for stmt in code::statements(body) {
        if let Some(label) = label_of(&stmt.op) {
            labels.push(label);
            // `tidy` has made this `break` out of jumps to blocks around the loop.
            if label.is_loop && flags.contains(&Jump::Break(label)) {
                jumps.extend(jumps_out(stmt));
            }
        }
    }
    labels.retain(|&l| jumps.contains(&Jump::Break(l)) || jumps.contains(&Jump::Continue(l)));
    labels
}

/// The `else` of the last statement, if the flag is set exactly when that is not taken.
fn way_past<'a>(body: &'a mut [Stmt], flag: &Value) -> Option<&'a mut Vec<Stmt>> {
    let (last, earlier) = body.split_last_mut()?;
    let Op::If(_, then, otherwise) = &mut last.op else {
        return None;
    };
    let set = Op::store(flag.clone(), Value::Flag(true));
    let is_alone = otherwise.is_empty() && !code::has(earlier, &set);
    (is_alone && then.last()?.op == set).then_some(otherwise)
}

impl Flagger<'_> {
    /// Adds to `skipping` the jumps that can be under way at the end of the statements.
    fn list(&mut self, body: Vec<Stmt>, skipping: &mut Pending) -> Vec<Stmt> {
        let (mut out, mut group, mut guards) = (Vec::<Stmt>::new(), Vec::new(), Pending::new());
        let (mut stmts, mut was_unguarded) = (body.into_iter().peekable(), true);
        while let Some(stmt) = stmts.next() {
            let mut started = Pending::new();
            self.statement(stmt, &mut group, &mut started);
            if !started.is_empty() || stmts.peek().is_none() {
                match self.any_of(&guards) {
                    Some(skips) => {
                        let group = std::mem::take(&mut group);
                        match was_unguarded.then(|| way_past(&mut out, &skips)).flatten() {
                            Some(way_past) => way_past.extend(group),
                            None => out.push(Op::If(skips.negated(), group, Vec::new()).at(None)),
                        }
                    }
                    None => out.append(&mut group),
                }
                was_unguarded = guards.is_empty();
                guards.append(&mut started);
            }
        }
        skipping.append(&mut guards);
        out
    }

    fn statement(&mut self, Stmt { at, op }: Stmt, out: &mut Vec<Stmt>, skipping: &mut Pending) {
        match op {
            Op::Jump(jump) if !self.is_direct(jump) => {
                out.push(self.set(jump, true));
                match self.leave_loop(jump) {
                    Some(leave) => out.push(Op::Jump(leave).at(at)),
                    None => _ = skipping.insert(jump),
                }
            }
            Op::Block(label, body) => {
                out.push(self.set(Jump::Break(label), false));
                self.open.push((label, Pending::new()));
                out.extend(self.list(body, skipping));
                self.open.pop();
                skipping.remove(&Jump::Break(label));
            }
            Op::Loop(mut looped) => {
                self.open.push((looped.label, Pending::new()));
                looped.body = self.list(looped.body, skipping);
                let passing = self.open.pop().map(|open| open.1).unwrap_or_default();
                looped.otherwise = self.list(looped.otherwise, skipping);
                let mut onward: BTreeMap<Jump, Pending> = BTreeMap::new();
                for jump in passing {
                    let next = if self.is_direct(jump) {
                        out.push(self.set(jump, false));
                        Some(jump)
                    } else {
                        self.leave_loop(jump)
                    };
                    match next {
                        Some(next) => onward.entry(next).or_default().insert(jump),
                        None => skipping.insert(jump),
                    };
                }
                out.push(Op::Loop(looped).at(at));
                for (next, jumps) in onward {
                    let go = |test| Op::If(test, vec![Op::Jump(next).at(None)], vec![]).at(None);
                    out.extend(self.any_of(&jumps).map(go));
                }
            }
            mut other => {
                for body in other.bodies_mut() {
                    *body = self.list(std::mem::take(body), skipping);
                }
                out.push(other.at(at));
            }
        }
    }

    fn is_direct(&self, jump: Jump) -> bool {
        let innermost = self.open.iter().rfind(|open| open.0.is_loop);
        jump == Jump::Return || jump.label() == innermost.map(|open| open.0)
    }

    /// Breaks out of the innermost loop, if that lies on the way.
    fn leave_loop(&mut self, jump: Jump) -> Option<Jump> {
        let (label, outwards) = (jump.label()?, self.open.iter_mut().rev());
        let mut on_the_way = outwards.take_while(|open| open.0 != label);
        let (innermost, passing) = on_the_way.find(|open| open.0.is_loop)?;
        passing.insert(jump);
        Some(Jump::Break(*innermost))
    }

    fn any_of(&self, jumps: &Pending) -> Option<Value> {
        let flags = jumps.iter().map(|jump| self.flags[jump].clone());
        flags.reduce(|a, b| Value::logic(false, a, b))
    }

    fn set(&mut self, jump: Jump, to: bool) -> Stmt {
        let flag = self.flags.entry(jump).or_insert_with(|| {
            let name = match jump {
                Jump::Break(label) if label.is_loop => format!("leave_loop_{}", label.line),
                Jump::Break(label) => format!("skip_to_{}", label.line),
                Jump::Continue(label) => format!("repeat_{}", label.line),
                Jump::Return => unreachable!("a return needs no flag"),
            };
            // Two labels can be on one line.
            let name = self.names.unique(name);
            Value::Variable(self.program.add_variable(name, Type::Flag, Scope::Local))
        });
        Op::store(flag.clone(), Value::Flag(to)).at(None)
    }
}
