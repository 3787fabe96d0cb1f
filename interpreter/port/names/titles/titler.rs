//! What every way of naming a routine needs to know.

use language::resolve::program::Kind;

use super::contents::Contents;
use crate::code::{self, Op, Program, Stmt};
use crate::job::Job;
use crate::names::clue::{Clue, NEARBY};
use crate::names::english::Phrase;
use crate::names::evidence::Evidence;
use crate::value::{Value, Var};

/// The top of a listing has fewer statements than this.
const LONGEST_TOP: usize = 100;

pub struct Titler<'a> {
    pub job: Job<'a>,
    pub program: &'a Program,
    pub evidence: &'a Evidence,
    /// For each routine, whether it asks anything, itself or by its calls.
    pub asks: Vec<bool>,
    pub calls: Vec<Vec<Call<'a>>>,
}

#[derive(Clone)]
pub struct Call<'a> {
    pub caller: usize,
    /// A remark that heads this call and nothing more.
    pub remark: Option<&'a Stmt>,
    /// It is made on each pass of a loop.
    pub is_repeated: bool,
    pub is_in_loop: bool,
}

impl<'a> Titler<'a> {
    pub fn new(job: Job<'a>, program: &'a Program, evidence: &'a Evidence) -> Self {
        let asks = program.reaches(|routine| code::any(&routine.body, Op::asks));
        let mut titler = Self {
            job,
            program,
            evidence,
            asks,
            calls: vec![Vec::new(); program.routines.len()],
        };
        for (caller, routine) in program.routines.iter().enumerate() {
            titler.note_calls(caller, &routine.body, false, false);
        }
        titler
    }

    fn note_calls(&mut self, caller: usize, list: &'a [Stmt], is_repeated: bool, is_in_loop: bool) {
        for (at, stmt) in list.iter().enumerate() {
            let is_alone = list.get(at + 1).is_none_or(|next| match &next.op {
                Op::Print { items, .. } => items.is_empty(),
                op => matches!(op, Op::Comment(_) | Op::Jump(_)),
            });
            let above = at.checked_sub(1).map(|above| &list[above]);
            let remark = above.filter(|_| is_alone && stmt.op.bodies().is_empty());
            for value in stmt.op.values() {
                if let Value::Call(callee, _) = *value {
                    self.calls[callee].push(Call {
                        caller,
                        remark,
                        is_repeated,
                        is_in_loop,
                    });
                }
            }
            let is_loop = matches!(stmt.op, Op::Loop(_));
            for inner in stmt.op.bodies() {
                self.note_calls(caller, inner, is_loop, is_in_loop || is_loop);
            }
        }
    }

    pub fn clue(&self, name: &str, kind: &str, stmt: &Stmt) -> Clue {
        Clue::new(self.job, Phrase::new(name), NEARBY, kind, stmt)
    }

    pub fn doing(&self, name: &str, contents: &Contents) -> Option<Clue> {
        let placed = contents.all.iter().copied().find(|stmt| stmt.at.is_some());
        Some(self.clue(
            name,
            "what it does",
            placed.or(contents.routine.body.first())?,
        ))
    }

    /// A variable's name, if that rests on evidence of at least this weight.
    pub fn name(&self, variable: Var, least: u32) -> Option<&str> {
        let (about, clue) = (
            &self.program.variables[variable],
            self.evidence.clues[variable].first()?,
        );
        (clue.weight >= least && !about.basic.is_empty()).then_some(&about.name)
    }

    /// Whether all the code above a statement passes a test.
    pub fn has_only_before(&self, at: usize, test: impl Fn(&Kind) -> bool) -> bool {
        let mut earlier = self
            .job
            .basic
            .statements
            .iter()
            .take(at)
            .map(|statement| &statement.kind);
        at < LONGEST_TOP
            && earlier.all(|kind| {
                matches!(kind, Kind::Remark | Kind::Nothing | Kind::Dim(_)) || test(kind)
            })
    }
}
