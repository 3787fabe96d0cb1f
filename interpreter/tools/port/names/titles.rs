//! What to call a routine: from its remark, its question, its message, or what it plainly does.

use std::collections::BTreeSet;

use super::english::{self, Phrase};
use super::evidence::{Clue, Evidence, NEARBY, USE, is_reply, only_rolls, prompt, subject, text};
use crate::resolve::program::Kind;
use crate::tools::port::code::{self, Head, Jump, Op, Program, Routine, RoutineKind, Stmt};
use crate::tools::port::job::Job;
use crate::tools::port::value::{Operator, Relation, Value, Var};

/// A routine of more statements than this does more than ask its question, or give its message.
const LONGEST_QUESTION: usize = 18;
/// A question or a message says what a routine is about if it is among so many first statements.
const OPENING: usize = 7;
/// A report shows at least so many values, and instructions have at least so many lines.
const REPORT: usize = 3;
const LONG_TEXT: usize = 5;
/// The top of a listing has fewer statements than this.
const LONGEST_TOP: usize = 100;
/// The parts of a game that ask something over and over, from the outside in.
const PLAYS: [&str; 3] = ["play_game", "play_round", "play_turn"];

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
        titler.note_calls(caller, &routine.body, false);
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

fn has_question(op: &Op) -> bool {
    op.values()
        .into_iter()
        .any(|value| value.contains(|part| prompt(part).is_some()))
}

/// Whether the statements always end the program, and ask nothing first.
fn is_ending(body: &[Stmt]) -> bool {
    let goes_on = |op: &Op| {
        matches!(op, Op::Jump(Jump::Return) | Op::Give(_))
            || matches!(op, Op::Loop(looped) if looped.head == Head::Forever)
            || op.values().into_iter().any(is_reply)
    };
    !code::falls_through(body) && !code::any(body, goes_on)
}

fn only_checks_bounds(body: &[Stmt]) -> bool {
    fn bounds(test: &Value) -> bool {
        match test {
            Value::Logic(logic, left, right) => logic.and && bounds(left) && bounds(right),
            Value::Compare(relation, ..) => {
                !matches!(relation, Relation::Equal | Relation::NotEqual)
            }
            _ => false,
        }
    }
    matches!(&body[code::heading_length(body)..], [Stmt { op: Op::Give(results), .. }]
        if matches!(&results[..], [test @ Value::Logic(..)] if bounds(test)))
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
}

/// A routine's statements at every depth, without remarks, jumps and blank lines.
struct Contents<'a> {
    routine: &'a Routine,
    all: Vec<&'a Stmt>,
    questions: Vec<&'a Stmt>,
    prints: Vec<&'a Stmt>,
}

impl<'a> Contents<'a> {
    fn of(routine: &'a Routine) -> Self {
        let mut all = Vec::new();
        code::walk(&routine.body, &mut |stmt| match &stmt.op {
            Op::Comment(_) | Op::Jump(_) | Op::Halt(_) | Op::Block(..) => {}
            Op::Give(_) if !has_question(&stmt.op) => {}
            Op::Print { items, .. } if items.is_empty() => {}
            _ => all.push(stmt),
        });
        let those =
            |test: fn(&Op) -> bool| all.iter().copied().filter(|stmt| test(&stmt.op)).collect();
        Self {
            routine,
            questions: those(has_question),
            prints: those(|op| matches!(op, Op::Print { .. })),
            all,
        }
    }

    fn opens_with(&self, stmt: &Stmt) -> bool {
        self.all
            .iter()
            .take(OPENING)
            .any(|&early| std::ptr::eq(early, stmt))
    }

    fn items(&self) -> impl Iterator<Item = &'a Value> {
        self.prints.iter().flat_map(|stmt| stmt.op.values())
    }

    /// Whether it does little but choose one of several routines.
    fn only_dispatches(&self) -> bool {
        let calls = |op: &Op| matches!(op, Op::Do(Value::Call(..)));
        let chooses = |stmt: &&Stmt| match &stmt.op {
            Op::Match(_, arms) => {
                arms.iter().filter(|arm| code::any(&arm.1, calls)).count() > REPORT
            }
            _ => false,
        };
        self.all.first().is_some_and(chooses)
    }

    fn has_words(&self) -> bool {
        self.items()
            .any(|item| item.contains(|part| english::has_words(text(Some(part)))))
    }

    /// The first message that it always prints.
    fn message(&self) -> Option<(&'a str, &'a Stmt)> {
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

impl<'a> Titler<'a> {
    fn note_calls(&mut self, caller: usize, list: &'a [Stmt], is_repeated: bool) {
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
                    });
                }
            }
            for inner in stmt.op.bodies() {
                self.note_calls(caller, inner, matches!(stmt.op, Op::Loop(_)));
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

    fn by_opening(&self, contents: &Contents) -> Option<Clue> {
        let is_first = self
            .has_only_before(contents.routine.at?, |kind| matches!(kind, Kind::Assign(_)))
            && !contents.prints.is_empty();
        let is_brief =
            contents.questions.len() <= 1 && 2 * contents.prints.len() >= contents.all.len();
        let is_title = is_first && is_brief && contents.routine.kind == RoutineKind::Lifted;
        self.doing("introduce", contents).filter(|_| is_title)
    }

    fn by_question(&self, contents: &Contents) -> Option<Clue> {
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
        let verb = if is_short { "ask" } else { "handle" };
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
    fn by_message(&self, contents: &Contents, asks: bool) -> Option<Clue> {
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

    fn by_headline(&self, contents: &Contents) -> Option<Clue> {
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

    fn by_prints(&self, contents: &Contents) -> Option<String> {
        let body = &contents.routine.body;
        let (mut arrays, mut tested) = (BTreeSet::new(), BTreeSet::new());
        for stmt in &contents.all {
            let shows_or_tests = matches!(stmt.op, Op::Print { .. } | Op::If(..) | Op::Match(..));
            stmt.op.walk_values(&mut |value| match *value {
                Value::Element(array, _) if shows_or_tests => _ = arrays.insert(array),
                Value::Variable(variable) if !stmt.op.bodies().is_empty() => {
                    _ = tested.insert(variable)
                }
                _ => {}
            });
        }
        let verb = if is_ending(body) { "end_with" } else { "print" };
        let is_choice =
            |stmt: &&Stmt| matches!(stmt.op, Op::If(..) | Op::Match(..) | Op::Print { .. });
        let has_count = code::any(body, |op| op.count().is_some());
        let is_all = |code: u8| {
            let is_code = |part: &Value| matches!(part.as_helper(), Some(("character", [own])) if own.constant() == Some(code.into()));
            contents.items().all(|item| {
                item.contains(|part| is_code(part) || text(Some(part)).as_bytes() == [code])
            })
        };
        Some(
            match (&Vec::from_iter(arrays)[..], &Vec::from_iter(tested)[..]) {
                (&[array], _) if has_count && !contents.has_words() => {
                    format!("{verb}_{}", self.name(array, USE)?)
                }
                ([], &[only]) if contents.all.iter().all(is_choice) => {
                    format!("describe_{}", self.name(only, USE)?)
                }
                ([], []) if is_all(7) => "ring_bell".into(),
                ([], []) if is_all(b'\n') => "skip_lines".into(),
                ([], _)
                    if !contents.has_words()
                        && contents.items().all(|item| subject(item).is_none()) =>
                {
                    format!(
                        "{verb}_{}",
                        if contents.prints.len() > 2 {
                            "picture"
                        } else {
                            "line"
                        }
                    )
                }
                _ => return None,
            },
        )
    }

    fn by_stores(&self, index: usize, contents: &Contents) -> Option<String> {
        let (program, routine) = (self.program, contents.routine);
        let (mut changed, mut moves, mut values) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for stmt in &contents.all {
            let Op::Store(place, value, _) = &stmt.op else {
                continue;
            };
            let lasts = |&variable: &Var| !program.is_local(variable);
            changed.extend(place.variable().filter(lasts));
            values.push(value);
            if let Value::Arithmetic(operator, own, step) = value
                && **own == *place
                && step.constant() == Some(1.0)
                && let Some(axis @ ("row" | "col")) = place
                    .variable()
                    .and_then(|v| self.name(v, USE)?.split('_').next())
            {
                moves.insert((
                    if *operator == Operator::Add {
                        "next"
                    } else {
                        "previous"
                    },
                    axis,
                ));
            }
        }
        let has_count = code::any(&routine.body, |op| op.count().is_some());
        let is_given = |value: &&Value| {
            value.is_literal() || value.as_helper().is_some_and(|h| h.0.starts_with("read_"))
        };
        let is_once = matches!(
            self.calls[index][..],
            [Call {
                caller: 0,
                is_repeated: false,
                ..
            }]
        );
        let has_calls = contents
            .all
            .iter()
            .any(|stmt| matches!(stmt.op, Op::Do(Value::Call(..))));
        Some(
            match (
                &routine.results[..],
                &Vec::from_iter(changed)[..],
                &Vec::from_iter(moves)[..],
            ) {
                _ if only_rolls(program, index) => "roll_dice".into(),
                _ if routine.note.is_some() => return None,
                _ if only_checks_bounds(&routine.body) => "is_in_range".into(),
                ([], _, [(way, axis)]) if !has_count => format!("go_to_{way}_{axis}"),
                ([], _, [("next", "col"), ("next", "row")]) if !has_count => {
                    "go_to_next_cell".into()
                }
                (&[only], [], _) => format!("find_{}", self.name(only, USE + 1)?),
                ([], &[only], _) if !has_calls => {
                    let reads_itself =
                        |value: &&Value| value.contains(|part| part.variable() == Some(only));
                    let verb = match has_count && program.is_array(only) {
                        true if values.iter().all(|value| value.constant() == Some(0.0)) => "clear",
                        true if !values.iter().any(reads_itself) => "fill",
                        _ => "update",
                    };
                    format!("{verb}_{}", self.name(only, USE)?)
                }
                ([], [_, _, ..], _)
                    if is_once || values.iter().all(is_given) && values.len() >= LONG_TEXT =>
                {
                    "set_up".into()
                }
                ([], [], _)
                    if !has_calls
                        && has_count
                        && code::any(&routine.body, |op| matches!(op, Op::Print { .. })) =>
                {
                    "skip_lines".into()
                }
                _ => return None,
            },
        )
    }

    /// Names the nameless parts that are the loops of the game, or their passes.
    fn add_plays(&self, titles: &mut [Vec<Clue>]) {
        let mut parts = vec![Vec::new(); titles.len()];
        for (index, calls) in self.calls.iter().enumerate() {
            if let [only] = &calls[..] {
                parts[only.caller].push((index, only.is_repeated));
            }
        }
        // A part comes after the routine that it was cut from.
        let mut sizes = vec![0; titles.len()];
        for (index, routine) in self.program.routines.iter().enumerate().rev() {
            let cut_out: usize = parts[index].iter().map(|part| sizes[part.0]).sum();
            sizes[index] = code::size(&routine.body) + cut_out;
        }
        let mut pending = vec![(0, 0)];
        // A game that starts again from inside a subroutine is a routine that never returns.
        if let Some(Op::Halt(Value::Call(game, _))) =
            self.program.routines[0].body.last().map(|last| &last.op)
            && self.program.routines[*game].kind == RoutineKind::Subroutine
            && self.asks[*game]
            && titles[*game].is_empty()
        {
            titles[*game]
                .extend(self.doing(PLAYS[0], &Contents::of(&self.program.routines[*game])));
            pending = vec![(*game, 1)];
        }
        while let Some((caller, depth)) = pending.pop() {
            for &(index, is_repeated) in parts[caller].iter().filter(|part| self.asks[part.0]) {
                let routine = &self.program.routines[index];
                let is_most = |stmt: &Stmt| {
                    2 * code::size(std::slice::from_ref(stmt)) > code::size(&routine.body)
                };
                let is_loop = routine
                    .body
                    .iter()
                    .any(|stmt| matches!(stmt.op, Op::Loop(_)) && is_most(stmt));
                let is_play = routine.kind == RoutineKind::Lifted
                    && titles[index]
                        .iter()
                        .all(|title| title.phrase.short.starts_with("handle_") && is_loop)
                    && (is_loop || is_repeated)
                    && 2 * sizes[index] > sizes[caller];
                let depth = depth.max(usize::from(!is_loop));
                if is_play && let Some(name) = PLAYS.get(depth) {
                    titles[index].splice(..0, self.doing(name, &Contents::of(routine)));
                }
                if is_play {
                    pending.push((index, depth + 1));
                }
            }
        }
    }
}
