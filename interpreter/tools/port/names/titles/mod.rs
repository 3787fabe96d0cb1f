//! What to call a routine: from its remark, its question, its message, or what it plainly does.

mod contents;
mod deeds;
mod plays;
mod words;

use super::english::{self, Phrase};
use super::evidence::{Clue, Evidence, NEARBY};
use crate::resolve::program::Kind;
use crate::tools::port::code::{self, Op, Program, RoutineKind, Stmt};
use crate::tools::port::job::Job;
use crate::tools::port::value::{Value, Var};
use contents::{Contents, has_question, is_ending};

/// A report shows at least so many values, and instructions have at least so many lines.
const REPORT: usize = 3;
const LONG_TEXT: usize = 5;
/// The top of a listing has fewer statements than this.
const LONGEST_TOP: usize = 100;

/// For each routine, the names that it could have, best first. The variables have theirs.
pub fn titles(job: Job, program: &Program, evidence: &Evidence) -> Vec<Vec<Clue>> {
    let asks = program.reaches(|routine| code::any(&routine.body, has_question));
    let mut titler = Titler {
        job,
        program,
        evidence,
        asks,
        calls: vec![Vec::new(); program.routines.len()],
    };
    for (caller, routine) in program.routines.iter().enumerate() {
        titler.note_calls(caller, &routine.body, false, false);
    }
    let mut titles = Vec::from_iter((0..program.routines.len()).map(|at| titler.titles(at)));
    titler.add_plays(&mut titles);
    titles
}

/// What to call a part of the program when nothing says what it is for.
pub fn shape_of(body: &[Stmt]) -> &'static str {
    let mut code = body
        .iter()
        .filter(|stmt| !matches!(stmt.op, Op::Comment(_) | Op::Give(_)));
    match (code.next().map(|stmt| &stmt.op), code.next()) {
        (Some(Op::Loop(_)), None) => "loop",
        _ if is_ending(body) => "ending",
        _ => "part",
    }
}

struct Titler<'a> {
    job: Job<'a>,
    program: &'a Program,
    evidence: &'a Evidence,
    /// For each routine, whether it asks anything, itself or by its calls.
    asks: Vec<bool>,
    calls: Vec<Vec<Call<'a>>>,
}

#[derive(Clone)]
struct Call<'a> {
    caller: usize,
    /// A remark that heads this call and nothing more.
    remark: Option<&'a Stmt>,
    /// It is made on each pass of a loop.
    is_repeated: bool,
    is_in_loop: bool,
}

impl<'a> Titler<'a> {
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

    fn titles(&self, index: usize) -> Vec<Clue> {
        let routine = &self.program.routines[index];
        if !matches!(routine.kind, RoutineKind::Subroutine | RoutineKind::Lifted) {
            return Vec::new();
        }
        let (contents, heading) = (Contents::of(routine), code::heading_length(&routine.body));
        // A remark may follow the one statement that prepares for it.
        let own = routine.body.iter().take(heading.max(2));
        let remarks = own.chain(self.calls[index].iter().filter_map(|call| call.remark));
        let by_remark = remarks.filter_map(|stmt| match &stmt.op {
            // The remarks at the top of a listing are its title and its credits.
            Op::Comment(remark)
                if !self.has_only_before(stmt.at?, |kind| matches!(kind, Kind::Print(_))) =>
            {
                let title = english::title(remark)?;
                // It speaks of the first few lines only.
                if title.starts_with("print") && self.asks[index] {
                    return None;
                }
                let is_noun = !title.contains('_') && contents.prints.len() == contents.all.len();
                let verb = if is_noun && !title.starts_with("print") {
                    "print_"
                } else {
                    ""
                };
                Some(self.clue(&format!("{verb}{title}"), "the remark", stmt))
            }
            _ => None,
        });
        let mut titles = Vec::from_iter(self.by_opening(&contents));
        titles.extend(by_remark.take(1));
        titles.extend(self.by_question(&contents));
        titles.extend(
            self.by_message(&contents, self.asks[index])
                .or_else(|| self.by_headline(&contents)),
        );
        titles.extend(
            self.doing("dispatch", &contents)
                .filter(|_| contents.only_dispatches()),
        );
        let name = if contents.prints.is_empty() {
            self.by_stores(index, &contents)
        } else {
            self.by_prints(&contents)
        };
        titles.extend(
            name.filter(|_| !self.asks[index])
                .and_then(|name| self.doing(&name, &contents)),
        );
        titles
    }

    fn clue(&self, name: &str, kind: &str, stmt: &Stmt) -> Clue {
        Clue::new(self.job, Phrase::new(name), NEARBY, kind, stmt)
    }

    fn doing(&self, name: &str, contents: &Contents) -> Option<Clue> {
        Some(self.clue(name, "what it does", contents.routine.body.first()?))
    }

    /// A variable's name, if that rests on evidence of at least this weight.
    fn name(&self, variable: Var, least: u32) -> Option<&str> {
        let (about, clue) = (
            &self.program.variables[variable],
            self.evidence.clues[variable].first()?,
        );
        (clue.weight >= least && !about.basic.is_empty()).then_some(&about.name)
    }

    /// Whether all the code above a statement passes a test.
    fn has_only_before(&self, at: usize, test: impl Fn(&Kind) -> bool) -> bool {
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
