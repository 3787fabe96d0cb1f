//! Moves statements into functions of their own, where that saves a flag or the routine is long.
//!
//! It works on the statements as `nest` wrote them, where every list ends in a jump. Variables are
//! still global here, so any run of statements can move. Its jumps out become returns, and if they
//! lead to two places, the function's result says which:
//!
//! ```text
//! found: { for i { for j { if a[i][j] { break found } } } }
//! fn search() { for i { for j { if a[i][j] { return } } } }
//! ```

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use super::movable::Pinned;
use super::parts::{BEARABLE, COMFORTABLE, LONGEST, best_part, jumps_out, label_of, lines};
use super::{flags, tidy};
use crate::code::{self, Jump, Label, Op, Program, RoutineKind, Scope, Stmt};
use crate::graph::Budget;
use crate::value::{Type, Value};

/// Looking for a part of a longer list would take too long.
const LONGEST_LIST: usize = 500;
/// Deeper routines are left alone, since moving code could take them past a language's limits.
const DEEPEST: usize = 60;
/// The statements that may be looked at in all. A program that needs more keeps its flags.
const EFFORT: usize = 3_000_000;

pub fn remove_flags(program: &mut Program) {
    Lifter::repeat(program, |lifter, body| lifter.remove_a_flag(body));
}

/// Splits the routines that are too long.
pub fn shorten(program: &mut Program) {
    if program.has_own_routines() {
        return;
    }
    // With these, a part at the end of a list has one exit, and not two that are the same.
    each_last_jump(program, |list, jump| {
        list.extend(code::falls_through(list).then_some(jump));
    });
    Lifter::repeat(program, |lifter, body| lifter.lift_a_part(body));
    each_last_jump(program, |list, jump| _ = list.pop_if(|last| *last == jump));
}

/// Visits the body of each routine and loop, with the jump that running off its end would make.
fn each_last_jump(program: &mut Program, visit: impl Fn(&mut Vec<Stmt>, Stmt)) {
    for routine in &mut program.routines {
        visit(&mut routine.body, Op::Jump(Jump::Return).at(None));
        code::walk_mut(&mut routine.body, &mut |op| {
            if let Op::Loop(looped) = op {
                let repeat = Op::Jump(Jump::Continue(looped.label));
                visit(&mut looped.body, repeat.at(None));
            }
        });
    }
}

struct Lifter<'a> {
    program: &'a mut Program,
    budget: Budget,
    pinned: Pinned,
    /// The index of the first function that is lifted from the routine in hand.
    first_part: usize,
    /// For each lifted function, the jumps out of it and the returns that they will become.
    exits: HashMap<usize, BTreeMap<Jump, Vec<Stmt>>>,
}

/// A function that is not yet in the program.
struct Function {
    body: Vec<Stmt>,
    /// Where its caller goes next.
    exits: Vec<Jump>,
}

impl Lifter<'_> {
    /// Lifts from each routine, and from each that this adds, until `step` finds nothing more.
    fn repeat(program: &mut Program, step: impl Fn(&mut Lifter, &mut Vec<Stmt>) -> Option<()>) {
        let mut lifter = Lifter {
            pinned: Pinned::new(program),
            program,
            first_part: 0,
            budget: Budget(EFFORT),
            exits: HashMap::new(),
        };
        let mut routine = 0;
        while let Some(next) = lifter.program.routines.get_mut(routine) {
            let mut body = std::mem::take(&mut next.body);
            lifter.first_part = lifter.program.routines.len();
            if code::depth(&body) <= DEEPEST {
                while step(&mut lifter, &mut body).is_some() {}
            }
            // Its own returns sort last, and must be replaced before any are added.
            for (jump, leave) in lifter.exits.remove(&routine).into_iter().flatten().rev() {
                tidy::replace_jump(&mut body, jump, &leave);
            }
            lifter.program.routines[routine].body = body;
            routine += 1;
        }
    }

    fn flags(&mut self, body: &[Stmt]) -> Option<BTreeSet<Jump>> {
        self.budget.spend(code::size(body))?;
        let mut trial = body.to_vec();
        let exits: BTreeSet<Jump> = body.iter().flat_map(jumps_out).collect();
        let mut leave = vec![Op::Jump(Jump::Return).at(None)];
        if exits.len() > 1 {
            leave.insert(0, Op::Do(Value::Flag(true)).at(None));
        }
        for jump in exits.into_iter().rev() {
            tidy::replace_jump(&mut trial, jump, &leave);
        }
        let flags = flags::needed(&tidy::tidy(trial, true));
        Some(flags.into_keys().collect())
    }

    /// Lifts a block, or the body of a loop, if its jumps then need fewer flags as returns.
    fn remove_a_flag(&mut self, body: &mut Vec<Stmt>) -> Option<()> {
        let flags = self.flags(body)?;
        for label in flags::suspects(body, &flags) {
            self.budget.spend(code::size(body))?;
            let mut trial = body.clone();
            let (list, at) = find(&mut trial, label)?;
            let Some(function) = self.extract_inside(list, at, label) else {
                continue;
            };

            if self.flags(&trial)?.len() + self.flags(&function.body)?.len() < flags.len() {
                *body = trial;
                self.add(function);
                return Some(());
            }
        }
        None
    }

    fn extract_inside(&self, list: &mut Vec<Stmt>, at: usize, label: Label) -> Option<Function> {
        if !label.is_loop {
            return self.extract(list, with_comments(list, at)..at + 1);
        }
        let (inside, repeat) = (list[at].op.bodies_mut().remove(0), Jump::Continue(label));
        let first = inside.iter().position(|s| jumps_out(s).contains(&repeat))?;
        self.extract(inside, with_comments(inside, first)..inside.len())
    }

    /// Replaces a part of a list by a call of the function that it gives.
    fn extract(&self, list: &mut Vec<Stmt>, part: Range<usize>) -> Option<Function> {
        let moved = &list[part.clone()];
        if self.pinned.hold(moved) || lines(moved) < 2 {
            return None;
        }
        let jumps: BTreeSet<Jump> = moved.iter().flat_map(jumps_out).collect();
        let (mut exits, mut body) = (Vec::from_iter(jumps), moved.to_vec());
        let go = |jump: &Jump| vec![Op::Jump(*jump).at(None)];
        let mut onward = Vec::from_iter(exits.iter().map(go));
        if code::falls_through(moved) {
            // No graph has this node, so the label stands for the statement after the call.
            let next = Jump::Break(Label {
                node: usize::MAX - self.program.routines.len(),
                is_loop: false,
                line: 0,
            });
            let block = body.pop_if(|last| matches!(last.op, Op::Block(..)));
            if let Some(Op::Block(label, mut inside)) = block.map(|block| block.op) {
                tidy::replace_jump(&mut inside, Jump::Break(label), &go(&next));
                body.append(&mut inside);
            }
            if code::falls_through(&body) {
                body.extend(go(&next));
            }
            exits.push(next);
            onward.push(Vec::new());
        }
        let (at, status) = (first_statement(moved), self.program.variables.len());
        let call = Value::Call(self.program.routines.len(), Vec::new());
        let replacement = match &onward[..] {
            [] => vec![Op::Halt(call).at(at)],
            [only] => [&[Op::Do(call).at(at)], &only[..]].concat(),
            [first, second] => {
                let test = Op::If(Value::Variable(status), first.clone(), Vec::new());
                [&[Op::Do(call).at(at), test.at(at)], &second[..]].concat()
            }
            _ => return None,
        };
        list.splice(part, replacement);
        Some(Function { body, exits })
    }

    fn add(&mut self, Function { body, exits }: Function) {
        let (program, at) = (&mut *self.program, first_statement(&body));
        let index = program.add_routine(String::new(), RoutineKind::Lifted, at);
        let mut leaves = [(); 2].map(|()| vec![Op::Jump(Jump::Return).at(None)]);
        if let [first, _] = exits[..] {
            let line = first.label().map_or(0, |label| label.line);
            program.routines[index].note = Some(match line {
                0 => "Returns true if its caller is done too.".into(),
                _ => format!("Returns true if the program goes on at line {line}."),
            });
            let status = Value::Variable(program.add_variable("done", Type::Flag, Scope::Global));
            for (leave, is_first) in leaves.iter_mut().zip([true, false]) {
                leave.insert(0, Op::store(status.clone(), Value::Flag(is_first)).at(None));
            }
        }
        program.routines[index].body = body;
        let exits = exits.into_iter().zip(leaves);
        self.exits.insert(index, exits.collect());
    }

    /// Lifts the part of a long routine that stands best by itself.
    fn lift_a_part(&mut self, body: &mut Vec<Stmt>) -> Option<()> {
        let length = lines(body);
        let is_begun = self.program.routines.len() > self.first_part;
        if length <= if is_begun { COMFORTABLE } else { LONGEST } {
            return None;
        }
        let (mut best, mut number) = (None, 0);
        code::rewrite_lists(body, &mut |list| {
            number += 1;
            if list.len() <= LONGEST_LIST
                && let Some(()) = self
                    .budget
                    .spend(code::size(list) * list.len().min(BEARABLE))
                && let Some((score, part)) = best_part(list, length, self.first_part)
            {
                best = best.max(Some((score, number, part.start, part.end)));
            }
        });
        let (_, chosen, start, end) = best?;
        let (mut function, mut number) = (None, 0);
        code::rewrite_lists(body, &mut |list| {
            number += 1;
            if number == chosen {
                function = self.extract(list, start..end);
            }
        });
        self.add(function?);
        Some(())
    }
}

fn first_statement(body: &[Stmt]) -> Option<usize> {
    code::statements(body).find_map(|stmt| stmt.at)
}

/// The position of the comments that stand directly above a statement.
fn with_comments(list: &[Stmt], at: usize) -> usize {
    let above = list[..at].iter().rev();
    at - above.take_while(|stmt| stmt.op.is_comment()).count()
}

/// The list that holds a block or loop, and its position there.
fn find(list: &mut Vec<Stmt>, label: Label) -> Option<(&mut Vec<Stmt>, usize)> {
    match list.iter().position(|s| label_of(&s.op) == Some(label)) {
        Some(at) => Some((list, at)),
        None => {
            let mut inner = list.iter_mut().flat_map(|stmt| stmt.op.bodies_mut());
            inner.find_map(|inner| find(inner, label))
        }
    }
}
