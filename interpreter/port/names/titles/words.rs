//! Names a routine by what it asks or says.

use language::resolve::program::Kind;

use super::contents::{Contents, LONG_TEXT, OPENING, REPORT, is_ending};
use super::titler::Titler;
use crate::code::{self, Op, Routine, RoutineKind, Stmt};
use crate::names::clue::{Clue, NEARBY, USE, subject};
use crate::names::english::{self, Phrase};
use crate::value::Value;

/// A routine of more statements than this does more than ask its question, or give its message.
const LONGEST_QUESTION: usize = 18;

impl Titler<'_> {
    pub(super) fn by_opening(&self, contents: &Contents) -> Option<Clue> {
        let is_first = self
            .has_only_before(contents.routine.at?, |kind| matches!(kind, Kind::Assign(_)))
            && !contents.prints.is_empty();
        let is_brief =
            contents.questions.len() <= 1 && 2 * contents.prints.len() >= contents.all.len();
        let is_title = is_first && is_brief && contents.routine.kind == RoutineKind::Lifted;
        self.doing("introduce", contents).filter(|_| is_title)
    }

    pub(super) fn by_question(&self, contents: &Contents) -> Option<Clue> {
        let (&first, others) = contents.questions.split_first()?;
        let asked = |stmt: &Stmt| {
            self.evidence
                .questions
                .get(&stmt.at)
                .map_or("", String::as_str)
        };
        let wanted = |stmt: &Stmt| {
            let places = stmt
                .op
                .places()
                .into_iter()
                .map(|place| self.name(place.variable()?, USE + 1));
            let name = match places.collect::<Option<Vec<_>>>()?[..] {
                [only] => only.into(),
                [one, other] => english::both(one, other)?,
                _ => return None,
            };
            Some(name)
                .filter(|name: &String| !name.starts_with("answer") && !name.starts_with("reply"))
        };
        let others = Vec::from_iter(
            others
                .iter()
                .filter(|other| wanted(other).is_some() || wanted(first).is_none()),
        );
        let is_choice = matches!(contents.all[0].op, Op::If(..) | Op::Match(..));
        let is_at_top = contents
            .routine
            .body
            .iter()
            .take(OPENING)
            .any(|stmt| std::ptr::eq(stmt, first));
        let is_always_asked = is_at_top || contents.opens_with(first) && !is_choice;
        let is_short = contents.all.len() <= LONGEST_QUESTION;
        let is_kept = |place: &&Value| place.variable().is_some_and(|v| !self.program.is_local(v));
        let hands_back =
            !contents.routine.results.is_empty() || first.op.places().iter().any(is_kept);
        let verb = if is_short && hands_back {
            "ask"
        } else {
            "handle"
        };
        let name = match others[..] {
            [] if english::offers_instructions(asked(first)) && contents.opens_with(first) => {
                "offer_instructions".into()
            }
            [] if (english::offers_replay(asked(first)) || self.restarts(contents))
                && is_short
                && contents.opens_with(first) =>
            {
                "ask_to_play_again".into()
            }
            _ if !is_always_asked => return None,
            [] => match wanted(first) {
                Some(name) => format!("{verb}_{name}"),
                None if is_short => format!("ask_{}", english::question_in_brief(asked(first))?),
                None => return None,
            },
            [second] => format!(
                "{verb}_{}",
                english::both(&wanted(first)?, &wanted(second)?)?
            ),
            _ => return None,
        };
        Some(self.clue(&name, "the question", first))
    }

    /// Whether it can start the listing again from the top.
    fn restarts(&self, contents: &Contents) -> bool {
        let is_top = |callee: usize| self.program.routines[callee].at == Some(0);
        code::any(
            &contents.routine.body,
            |op| matches!(*op, Op::Halt(Value::Call(callee, _)) if is_top(callee)),
        )
    }

    /// A message can speak only for a routine that always prints it.
    pub(super) fn by_message(&self, contents: &Contents, asks: bool) -> Option<Clue> {
        let (message, stmt) = contents.message()?;
        let is_ending = is_ending(&contents.routine.body);
        let values = Vec::from_iter(contents.items().filter_map(subject));
        let goes_on =
            asks && code::falls_through(&contents.routine.body) || !contents.questions.is_empty();
        let only_tells = !goes_on && 2 * contents.prints.len() >= contents.all.len();
        let verb = match values.len() {
            _ if !only_tells && !is_ending => return None,
            REPORT.. if is_ending => return self.doing("end_with_report", contents),
            0 if contents.prints.len() >= LONG_TEXT && self.is_asked_for(contents.routine) => {
                return self.doing("print_instructions", contents);
            }
            _ if is_ending => "end",
            _ => "say",
        };
        let says_enough =
            |words: &String| words.contains('_') || contents.prints.len() == 1 && values.is_empty();
        let short = match english::quotation(message).filter(says_enough) {
            _ if values.len() >= REPORT => "print_report".into(),
            words => format!("{verb}_{}", words?),
        };
        let first_value = values.iter().find_map(|&value| self.name(value, USE));
        let long = first_value.map(|name| format!("{short}_{name}"));
        Some(Clue::new(
            self.job,
            Phrase { short, long },
            NEARBY,
            "its first message",
            stmt,
        ))
    }

    pub(super) fn by_headline(&self, contents: &Contents) -> Option<Clue> {
        let (message, stmt) = contents.message()?;
        let headline =
            english::headline(message).filter(|_| std::ptr::eq(stmt, contents.all[0]))?;
        Some(self.clue(&format!("handle_{headline}"), "its first message", stmt))
    }

    /// Whether the statements just before a routine offer instructions.
    fn is_asked_for(&self, routine: &Routine) -> bool {
        let (basic, start) = (self.job.basic, routine.at.unwrap_or(0));
        let mut before = basic.statements[start.saturating_sub(6)..start].iter();
        before.any(|statement| english::offers_instructions(basic.text(statement.span)))
    }
}
