//! What a routine holds, as far as that bears on its name.

use crate::code::{self, Head, Jump, Op, Routine, Stmt};
use crate::names::clue::{is_reply, text};
use crate::names::english;
use crate::value::Value;

/// A question or a message says what a routine is about if it is among so many first statements.
pub const OPENING: usize = 7;
/// A report shows at least so many values, and instructions have at least so many lines.
pub const REPORT: usize = 3;
pub const LONG_TEXT: usize = 5;

/// A routine's statements at every depth, without remarks, jumps and blank lines.
pub struct Contents<'a> {
    pub routine: &'a Routine,
    pub all: Vec<&'a Stmt>,
    pub questions: Vec<&'a Stmt>,
    pub prints: Vec<&'a Stmt>,
}

impl<'a> Contents<'a> {
    pub fn of(routine: &'a Routine) -> Self {
        let mut all = Vec::new();
        code::walk(&routine.body, &mut |stmt| match &stmt.op {
            Op::Comment(_) | Op::Jump(_) | Op::Halt(_) | Op::Block(..) => {}
            Op::Give(_) if !stmt.op.asks() => {}
            Op::Print { items, .. } if items.is_empty() => {}
            _ => all.push(stmt),
        });
        let those =
            |test: fn(&Op) -> bool| all.iter().copied().filter(|stmt| test(&stmt.op)).collect();
        Self {
            routine,
            questions: those(Op::asks),
            prints: those(|op| matches!(op, Op::Print { .. })),
            all,
        }
    }

    pub fn opens_with(&self, stmt: &Stmt) -> bool {
        self.all
            .iter()
            .take(OPENING)
            .any(|&early| std::ptr::eq(early, stmt))
    }

    pub fn items(&self) -> impl Iterator<Item = &'a Value> {
        self.prints.iter().flat_map(|stmt| stmt.op.values())
    }

    /// Whether it does little but choose one of several routines.
    pub fn only_dispatches(&self) -> bool {
        let calls = |op: &Op| matches!(op, Op::Do(Value::Call(..)));
        let chooses = |stmt: &&Stmt| match &stmt.op {
            Op::Match(_, arms) => {
                arms.iter().filter(|arm| code::any(&arm.1, calls)).count() > REPORT
            }
            _ => false,
        };
        self.all.first().is_some_and(chooses)
    }

    pub fn has_words(&self) -> bool {
        self.items()
            .any(|item| item.contains(|part| english::has_words(text(Some(part)))))
    }

    /// The first message that it always prints.
    pub fn message(&self) -> Option<(&'a str, &'a Stmt)> {
        let is_simple = |stmt: &&Stmt| stmt.op.bodies().is_empty() || stmt.op.count().is_some();
        let always = self.routine.body.iter().take_while(is_simple);
        always
            .filter(|stmt| matches!(stmt.op, Op::Print { .. }))
            .find_map(|stmt| {
                let mut texts = stmt.op.values().into_iter().map(|item| text(Some(item)));
                Some((texts.find(|text| text.contains(char::is_alphabetic))?, stmt))
            })
    }
}

/// Whether the statements always end the program, and ask nothing first.
pub fn is_ending(body: &[Stmt]) -> bool {
    let goes_on = |op: &Op| {
        matches!(op, Op::Jump(Jump::Return) | Op::Give(_))
            || matches!(op, Op::Loop(looped) if looped.head == Head::Forever)
            || op.values().into_iter().any(is_reply)
    };
    !code::falls_through(body) && !code::any(body, goes_on)
}
