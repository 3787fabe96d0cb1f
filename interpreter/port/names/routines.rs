//! Names a routine by the remark that heads it, or else by what it plainly does.
//!
//! A name must cover all of the routine. So one that prints a message is `say_...` only if it also
//! sets nothing and asks nothing, itself or by its calls. If it does more, it is named by its line,
//! with its opening words as a cue, `part_860_in_your_term`, unless it goes on to other questions.

use std::collections::{BTreeSet, HashSet};
use std::slice::from_ref;

use language::resolve::program::Kind;

use super::english;
use super::evidence::{Clue, Evidence, Source};
use super::roles::is_roll;
use crate::code::{self, Jump, Op, Program, Routine, RoutineKind, Stmt};
use crate::job::Job;
use crate::value::{Type, Value, Var};

/// A routine of more statements than this, apart from its PRINTs, does more than ask its question.
const LONGEST_QUESTION: usize = 12;
/// More rows than this are several messages.
const LONGEST_MESSAGE: usize = 3;

pub struct Describer<'a> {
    job: Job<'a>,
    program: &'a Program,
    evidence: &'a Evidence,
    /// The statements that a GOSUB or an ON names.
    called: HashSet<Option<usize>>,
    /// For each routine, whether it or one that it calls does this.
    has_heading: Vec<bool>,
    asks: Vec<bool>,
    prints: Vec<bool>,
    sets_shared: Vec<bool>,
}

fn heading(stmt: &Stmt) -> Option<String> {
    match &stmt.op {
        Op::Comment(text) => english::heading(text),
        _ => None,
    }
}

fn has_words(item: &Value) -> bool {
    item.text()
        .is_some_and(|it| it.contains(char::is_alphabetic))
}

/// What to call a routine when nothing says what it is for.
pub fn by_line(job: Job, routine: &Routine) -> String {
    let ops = routine.body.iter().map(|stmt| &stmt.op);
    let mut code = ops.filter(|op| !matches!(op, Op::Comment(_) | Op::Return(_)));
    let goes_on = |op: &Op| match op {
        Op::Jump(_) | Op::Return(_) | Op::Loop(_) | Op::Halt(Value::Call(..)) => true,
        _ => op.asks(),
    };
    let shape = match (code.next(), code.next()) {
        _ if routine.kind != RoutineKind::Lifted => return routine.name.clone(),
        (Some(Op::Loop(_)), None) => "loop",
        _ if code::falls_through(&routine.body) || code::ops(&routine.body).any(goes_on) => "part",
        _ => "ending",
    };
    format!("{shape}_{}", routine.at.map_or(0, |at| job.line_of(at)))
}

/// The variables and arrays that it stores in, and that outlast the call.
fn shared_stores(program: &Program, routine: &Routine) -> BTreeSet<Var> {
    let elements = code::ops(&routine.body)
        .flat_map(Op::places)
        .filter_map(Value::variable);
    let stored = code::ops(&routine.body)
        .flat_map(Op::stored)
        .chain(elements);
    stored.filter(|&v| !program.is_local(v)).collect()
}

impl<'a> Describer<'a> {
    pub fn new(job: Job<'a>, program: &'a Program, evidence: &'a Evidence) -> Self {
        let kinds = job.basic.statements.iter().map(|statement| &statement.kind);
        let calls = kinds.filter(|kind| matches!(kind, Kind::Gosub(_) | Kind::On { .. }));
        let has =
            |test: fn(&Stmt) -> bool| program.reaches(|one| code::statements(&one.body).any(test));
        Self {
            job,
            program,
            evidence,
            called: calls
                .flat_map(Kind::targets)
                .map(|to| to.statement)
                .collect(),
            has_heading: has(|stmt| heading(stmt).is_some()),
            asks: has(|stmt| stmt.op.asks()),
            prints: has(|stmt| stmt.op.is_print() || matches!(stmt.op, Op::Do(Value::Helper(..)))),
            sets_shared: program.reaches(|one| !shared_stores(program, one).is_empty()),
        }
    }

    pub fn name(&self, index: usize) -> Option<Clue> {
        let routine = &self.program.routines[index];
        let has_label =
            routine.kind == RoutineKind::Subroutine && !routine.name.starts_with("sub_");
        let has_effect = self.sets_shared[index] || !routine.results.is_empty();
        let by_work = || match (self.asks[index], self.prints[index]) {
            (true, _) => self.by_question(routine),
            (false, true) if has_effect => None,
            (false, true) => self.by_output(routine),
            (false, false) => self.by_stores(index),
        };
        let by_opening = || {
            let questions = code::ops(&routine.body).filter(|op| op.asks()).count();
            let is_one_topic = questions <= 1 && !routine.callees().any(|it| self.asks[it]);
            let (words, stmt) = self.opening(&routine.body).filter(|_| is_one_topic)?;
            let name = format!("{}_{words}", by_line(self.job, routine));
            Some(Clue::new(self.job, name, Source::Output, stmt))
        };
        let by_remark = self.by_remark(index);
        if has_label {
            by_remark
        } else {
            by_remark.or_else(by_work).or_else(by_opening)
        }
    }

    /// The first words that the statements show, unless that depends on a choice.
    fn opening(&self, body: &'a [Stmt]) -> Option<(String, &'a Stmt)> {
        let words = |stmt: &Stmt| match &stmt.op {
            Op::Print { items, .. } => english::quotation(items.iter().find_map(Value::text)?),
            op if op.asks() => {
                let prompt = self.evidence.prompts.get(&stmt.at)?;
                let subject = english::asked(prompt).filter(|name| name != "answer");
                subject.or_else(|| english::quotation(prompt))
            }
            _ => None,
        };
        let shows =
            |Stmt { op, .. }: &Stmt| op.asks() || op.is_print() && op.all_values().any(has_words);
        let leaves = |op: &Op| matches!(op, Op::Jump(Jump::Return) | Op::Return(_) | Op::Halt(_));
        let matters = |it: &Stmt| shows(it) || leaves(&it.op);
        let first = body
            .iter()
            .find(|&it| code::statements(from_ref(it)).any(matters))?;
        match &first.op {
            Op::Loop(looped) => self.opening(&looped.body),
            _ => Some((words(first)?, first)),
        }
    }

    fn by_remark(&self, index: usize) -> Option<Clue> {
        let (basic, routine) = (self.job.basic, &self.program.routines[index]);
        let (remarks, body) = routine.split_heading();
        let is_section = |callee: usize| {
            let is_called = self.called.contains(&self.program.routines[callee].at);
            !is_called && (self.has_heading[callee] || self.asks[callee])
        };
        let has_sections = code::ops(body).any(|op| matches!(op, Op::Comment(_)))
            || routine.callees().any(is_section);
        // Unless the listing calls it, a remark speaks only for the lines up to the next. Those at
        // the top of a listing are its title and its credits.
        let is_code = |kind: &Kind| !matches!(kind, Kind::Remark | Kind::Nothing | Kind::Print(_));
        let follows_code = basic.statements[..routine.at?]
            .iter()
            .rev()
            .any(|it| is_code(&it.kind));
        let is_called = self.called.contains(&routine.at)
            || body
                .first()
                .is_some_and(|first| self.called.contains(&first.at));
        // A remark at the end of a line speaks for that line, or for what the line calls.
        let first_on_line =
            |at: usize| &basic.statements[basic.line_starts[basic.statements[at].line]].kind;
        let remarks = remarks
            .iter()
            .filter(|stmt| match stmt.at.map(first_on_line) {
                Some(Kind::Remark) => is_called || follows_code && !has_sections,
                first => is_called && !matches!(first, Some(Kind::Gosub(_))),
            });
        // What follows a long remark only goes on with its sentence.
        let is_long = |stmt: &Stmt| matches!(&stmt.op, Op::Comment(text) if text.split_whitespace().count() > 6);
        let mut remarks = remarks.filter(|it| heading(it).is_some() || is_long(it));
        let own = remarks.next().filter(|it| heading(it).is_some());
        let remark = own.or(self.evidence.call_remarks.get(&index))?;
        let mut name = heading(remark)?;
        // Nothing marks where the subject of such a remark ends, so in a long part it is only a cue.
        let is_short = code::ops(body).count() <= LONGEST_QUESTION;
        if !is_called && own.is_some() && (!is_short || self.asks[index]) {
            name = format!("{}_{name}", by_line(self.job, routine));
        }
        Some(Clue::new(self.job, name, Source::Remark, remark))
    }

    fn by_question(&self, routine: &'a Routine) -> Option<Clue> {
        let questions = Vec::from_iter(code::statements(&routine.body).filter(|it| it.op.asks()));
        let is_work = |op: &&Op| !matches!(op, Op::Print { .. } | Op::Comment(_) | Op::Jump(_));
        let is_short = code::ops(&routine.body).filter(is_work).count() <= LONGEST_QUESTION;
        let does_more = routine
            .callees()
            .any(|it| self.asks[it] || self.sets_shared[it]);
        let ([only], true, false) = (&questions[..], is_short, does_more) else {
            return None;
        };
        let name = format!("ask_{}", self.opening(from_ref(only))?.0);
        Some(Clue::new(self.job, name, Source::Prompt, only))
    }

    /// By its opening words, or else by the array that it shows.
    fn by_output(&self, routine: &'a Routine) -> Option<Clue> {
        // It must be one message, of which the first words are more than a label.
        let is_plain = |it: &Stmt| it.op.bodies().is_empty() && !matches!(it.op, Op::Do(_));
        let rows = routine
            .body
            .iter()
            .filter(|it| it.op.all_values().any(has_words));
        let is_message = routine.body.iter().all(is_plain) && rows.count() <= LONGEST_MESSAGE;
        let is_whole = |(words, first): &(String, &Stmt)| {
            is_message && (words.contains('_') || first.op.values().len() == 1)
        };
        if let Some((words, stmt)) = self.opening(&routine.body).filter(is_whole) {
            let ends = matches!(routine.body.last()?.op, Op::Halt(_));
            let name = format!("{}_{words}", if ends { "end" } else { "say" });
            return Some(Clue::new(self.job, name, Source::Output, stmt));
        }
        let first = code::statements(&routine.body).find(|it| it.op.is_print())?;
        let arrays = code::variables(&routine.body).filter(|&v| self.program.is_array(v));
        let name = format!("show_{}", self.listed(arrays.collect())?);
        Some(Clue::new(self.job, name, Source::Output, first))
    }

    fn by_stores(&self, index: usize) -> Option<Clue> {
        let routine = &self.program.routines[index];
        let mut outputs = shared_stores(self.program, routine);
        outputs.extend(&routine.results);
        let ops = code::ops(&routine.body).flat_map(|op| self.program.flows(index, op));
        let flows =
            ops.filter(|(to, value)| outputs.contains(to) && **value != Value::Variable(*to));
        let values = Vec::from_iter(flows.map(|flow| flow.1));
        let all =
            |test: &dyn Fn(&Value) -> bool| !values.is_empty() && values.iter().all(|it| test(it));
        let mut inputs = routine.parameters.iter();
        let verb = match routine.callees().any(|callee| self.sets_shared[callee]) {
            true => return None,
            _ if all(&|it| *it == Value::zero(self.program.type_of(it))) => "clear",
            _ if all(&|it| it.helper_name().starts_with("read_")) => "read",
            _ if all(&is_roll) => "randomize",
            _ if outputs.len() > routine.results.len() || values.iter().any(|it| it.acts()) => {
                "set"
            }
            _ if inputs.any(|one| outputs.contains(one)) => "update",
            _ => "compute",
        };
        let name = format!("{verb}_{}", self.listed(outputs)?);
        let first = code::statements(routine.split_heading().1).find(|it| it.at.is_some())?;
        Some(Clue::new(self.job, name, Source::Stores, first))
    }

    /// The names of one or two of the listing's variables. That of a truth value says nothing.
    fn listed(&self, variables: BTreeSet<Var>) -> Option<String> {
        let all = variables.iter().map(|&v| &self.program.variables[v]);
        let names =
            all.map(|it| (!it.basic.is_empty() && it.ty != Type::Flag).then_some(&it.name[..]));
        let names = Option::<Vec<_>>::from_iter(names)?;
        (1..=2).contains(&names.len()).then(|| names.join("_and_"))
    }
}
