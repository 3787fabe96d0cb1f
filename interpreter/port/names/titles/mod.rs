//! What to call a routine: from its remark, its question, its message, or what it plainly does.

mod contents;
mod deeds;
mod plays;
mod titler;
mod words;

use language::resolve::program::Kind;

use super::clue::Clue;
use super::english;
use super::evidence::Evidence;
use crate::code::{self, Op, Program, RoutineKind, Stmt};
use crate::job::Job;
use contents::{Contents, is_ending};
use titler::Titler;

/// For each routine, the names that it could have, best first. The variables have theirs.
pub fn titles(job: Job, program: &Program, evidence: &Evidence) -> Vec<Vec<Clue>> {
    let titler = Titler::new(job, program, evidence);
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

impl Titler<'_> {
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
}
