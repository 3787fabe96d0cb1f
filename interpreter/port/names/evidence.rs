//! Collects what the listing says about each variable. `titles` does the same for routines.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::clue::{
    Clue, LABEL, LEGEND, NEARBY, OWN_NAME, PROMPT, UNIT, is_reply, prompt, subject, text,
};
use super::english::{self, Phrase};
use super::habits::Usage;
use crate::code::{self, Op, Program, Stmt};
use crate::job::Job;
use crate::value::{Type, Value, Var};

/// More clues than this about one variable add nothing.
const MOST_CLUES: usize = 40;

pub struct Evidence {
    /// For each variable, the names that it could have, best first.
    pub clues: Vec<Vec<Clue>>,
    /// The text that each legend gives a name of the listing.
    pub legends: HashMap<String, Clue>,
    /// What each statement asks.
    pub questions: HashMap<Option<usize>, String>,
}

struct Collector<'a> {
    job: Job<'a>,
    program: &'a Program,
    clues: Vec<Vec<Clue>>,
    usage: Usage<'a>,
    legends: HashMap<String, Clue>,
    questions: HashMap<Option<usize>, String>,
}

pub fn collect(job: Job, program: &Program) -> Evidence {
    let mut collector = Collector {
        job,
        program,
        clues: vec![Vec::new(); program.variables.len()],
        usage: Usage::new(program),
        legends: HashMap::new(),
        questions: HashMap::new(),
    };
    for (index, routine) in program.routines.iter().enumerate() {
        collector.list(index, &routine.body, &mut String::new());
        collector.heading(&routine.body);
    }
    program
        .last_remarks
        .iter()
        .for_each(|remark| collector.legend(remark));
    collector.apply_legends();
    let mut ranked = Vec::from_iter(collector.clues.iter().map(|clues| rank(clues)));
    for variable in 0..ranked.len() {
        // Whatever the question was about, this is only its answer.
        if let Some(best) = ranked[variable].first_mut()
            && collector.usage.is_only_yes_or_no(variable)
        {
            best.phrase = Phrase::new("answer");
        }
        let more = collector
            .by_name(variable)
            .or_else(|| collector.usage.by_source(variable, &ranked));
        match more {
            Some(own) if own.weight == OWN_NAME => ranked[variable] = vec![own],
            more => ranked[variable].extend(more.or_else(|| collector.usage.by_use(variable))),
        }
    }
    Evidence {
        clues: ranked,
        legends: collector.legends,
        questions: collector.questions,
    }
}

/// Adds up the clues that agree. A variable with too many different ones is a scratch variable.
fn rank(clues: &[Clue]) -> Vec<Clue> {
    let (mut totals, mut shortest_first) = (Vec::<Clue>::new(), Vec::from_iter(clues));
    shortest_first.sort_by_key(|clue| clue.phrase.short.len());
    for clue in shortest_first {
        // `TORPEDO COURSE` is a `COURSE`.
        let agrees = |total: &&mut Clue| {
            format!("_{}", clue.phrase.short).ends_with(&format!("_{}", total.phrase.short))
        };
        match totals.iter_mut().find(agrees) {
            Some(total) => {
                total.weight += clue.weight;
                total.phrase.long = total.phrase.long.take().or(clue.phrase.long.clone());
            }
            None => totals.push(clue.clone()),
        }
    }
    let all: u32 = clues.iter().map(|clue| clue.weight).sum();
    totals.sort_by_key(|total| std::cmp::Reverse((total.weight, total.phrase.short.len())));
    totals.retain(|total| 3 * total.weight >= all);
    totals
}

/// The fields of a line such as `"DEPTH";D;"AIR";A;"COINS";G`, in which no word is a unit.
fn labelled_fields(items: &[Value]) -> Option<Vec<(Phrase, &Value)>> {
    let (fields @ [_, _, ..], []) = items.as_chunks() else {
        return None;
    };
    let mut labelled = Vec::new();
    for [label, value] in fields {
        let label = text(Some(label));
        if value.is_literal() || !label.trim().bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        labelled.push((english::labelled(label)?.0, value));
    }
    Some(labelled)
}

impl<'a> Collector<'a> {
    fn add(
        &mut self,
        variable: Option<Var>,
        phrase: Option<Phrase>,
        weight: u32,
        kind: &str,
        stmt: &Stmt,
    ) {
        if let (Some(variable), Some(phrase)) = (variable, phrase)
            && self.clues[variable].len() < MOST_CLUES
        {
            let clue = Clue::new(self.job, phrase, weight, kind, stmt);
            self.clues[variable].push(clue);
        }
    }

    /// `shown` is the text so far on the line that is being printed.
    fn list(&mut self, routine: usize, body: &'a [Stmt], shown: &mut String) {
        for (at, stmt) in body.iter().enumerate() {
            self.usage.note(routine, &stmt.op);
            let question = stmt.op.values().first().and_then(|value| prompt(value));
            match (&stmt.op, question) {
                (Op::Comment(_), _) => self.legend(stmt),
                (Op::Print { items, ends_line }, _) => {
                    self.print(items, shown, stmt);
                    if *ends_line {
                        shown.clear();
                    }
                }
                (op, Some(question)) => {
                    let mut places = op.places();
                    let replies = body[at + 1..].iter().map_while(|next| match &next.op {
                        Op::Store(place, value, _)
                            if is_reply(value) && prompt(value).is_none() =>
                        {
                            Some(place)
                        }
                        _ => None,
                    });
                    places.extend(replies);
                    self.question(&(std::mem::take(shown) + question), &places, stmt);
                }
                (op, None) => {
                    self.remark_above(body, at);
                    for inner in op.bodies() {
                        self.list(routine, inner, &mut shown.clone());
                        shown.clear();
                    }
                }
            }
        }
    }

    /// A remark that heads one store, and no more, may say what that works out.
    fn remark_above(&mut self, body: &[Stmt], at: usize) {
        if let Some(
            [
                remark,
                Stmt {
                    op: Op::Store(place, value, _),
                    ..
                },
                rest @ ..,
            ],
        ) = body.get(at.wrapping_sub(1)..)
            && let Op::Comment(text) = &remark.op
            && !value.is_literal()
            && !rest
                .first()
                .is_some_and(|next| matches!(next.op, Op::Store(..) | Op::Loop(_)))
        {
            self.add(
                subject(place),
                english::computed(text),
                NEARBY,
                "the remark",
                remark,
            );
        }
    }

    fn print(&mut self, items: &[Value], shown: &mut String, stmt: &Stmt) {
        if let Some(fields) = labelled_fields(items) {
            for (label, value) in fields {
                self.add(
                    subject(value),
                    Some(label),
                    LABEL,
                    "the words before it",
                    stmt,
                );
            }
            return;
        }
        let mut pair: Option<Phrase> = None;
        for (at, item) in items.iter().enumerate() {
            let ty = self.program.type_of(item);
            if let Value::Text(text) = item {
                shown.push_str(text);
                continue;
            } else if ty == Type::Nothing {
                continue;
            }
            let variable = subject(item);
            let (mut label, is_tied) = english::labelled(shown).unzip();
            // `AT";X;",";Y` names a pair, and neither of them alone.
            let is_first = text(items.get(at + 1)).trim() == ","
                && items.get(at + 2).is_some_and(|next| !next.is_literal())
                && english::counted("", text(items.get(at + 3))).is_none();
            if is_first || pair.is_some() {
                let both = pair.take().or(label);
                label = both
                    .as_ref()
                    .zip(variable)
                    .map(|(both, one)| self.one_of(both, one));
                pair = both.filter(|_| is_first);
            }
            let is_tied = is_tied == Some(true);
            let mut unit = None;
            if ty.is_number() || matches!(item.as_helper(), Some(("to_text", _))) {
                unit = english::counted(shown, text(items.get(at + 1)));
                if shown.trim_end().ends_with('$') {
                    unit = Some(Phrase::new("dollars"));
                }
            } else if !is_tied {
                shown.push_str(" _ ");
                continue;
            }
            if is_tied || unit.is_none() {
                self.add(
                    variable,
                    label,
                    if is_tied { LABEL } else { NEARBY },
                    "the words before it",
                    stmt,
                );
            }
            self.add(variable, unit, UNIT, "the words after it", stmt);
            shown.push_str(" 0 ");
        }
        // Only the end of a long line matters.
        if shown.len() > 400 {
            shown.clear();
        }
    }

    /// The name of one of several variables that share a phrase, as in `guess_x` and `sector_1`.
    fn one_of(&self, all: &Phrase, variable: Var) -> Phrase {
        let letters = &self.program.variables[variable].name;
        let number = letters
            .strip_prefix(&all.short[..1])
            .filter(|rest| rest.parse::<u8>().is_ok());
        Phrase::new(&format!("{}_{}", all.short, number.unwrap_or(letters)))
    }

    fn question(&mut self, text: &str, places: &[&Value], stmt: &Stmt) {
        self.questions.insert(stmt.at, text.into());
        let listed = english::listed(text, places.len()).filter(|_| places.len() > 1);
        for (at, place) in places.iter().enumerate() {
            let phrase = match (&listed, places.len(), place.variable()) {
                (Some(listed), ..) => Some(listed[at].clone()),
                (None, 1, _) => english::asked(text),
                (None, _, variable) => english::asked(text)
                    .zip(variable)
                    .map(|(all, one)| self.one_of(&all, one)),
            };
            self.add(subject(place), phrase, PROMPT, "the question", stmt);
        }
    }

    /// Notes each part of a remark that has the form `A IS ...`, `A=...`, `A-...` or `A   ...`.
    fn legend(&mut self, stmt: &Stmt) {
        let Op::Comment(remark) = &stmt.op else {
            return;
        };
        let remark = remark.to_uppercase();
        let starts = remark.char_indices().filter(|&(at, c)| {
            let before = remark[..at].trim_end_matches(' ');
            c.is_ascii_alphabetic()
                && (before.is_empty()
                    || before.ends_with([';', ',', ':', '*', '-'])
                    || at - before.len() > 1)
        });
        for (start, _) in starts.take(MOST_CLUES) {
            let rest = &remark[start..];
            let (name, mut rest) = rest.split_at(
                rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '$')
                    .unwrap_or(rest.len()),
            );
            let mut name = name.to_owned();
            if let Some((_, after)) = rest
                .strip_prefix('(')
                .and_then(|inside| inside.split_once(')'))
            {
                name += if name.starts_with("FN") { "" } else { "()" };
                rest = after;
            }
            let links = ["=", " = ", "-", " - ", " IS ", " ARE ", "  "];
            let meaning = links
                .iter()
                .find_map(|link| rest.strip_prefix(link))
                .map(str::trim_start);
            let meaning = meaning
                .filter(|meaning| meaning.starts_with(|c: char| c.is_alphabetic() || c == '#'));
            if let Some(phrase) =
                meaning.and_then(|meaning| english::described(meaning.split("  ").next()?))
            {
                let clue = Clue::new(self.job, phrase, LEGEND, "the remark", stmt);
                self.legends.entry(name).or_insert(clue);
            }
        }
    }

    /// A legend describes the main use of a variable, and not each time that it is borrowed.
    fn apply_legends(&mut self) {
        let mut main_uses = BTreeMap::new();
        for (variable, about) in self.program.variables.iter().enumerate() {
            let best = main_uses.entry(&about.basic).or_insert(variable);
            if self.usage.mentions(variable) > self.usage.mentions(*best) {
                *best = variable;
            }
        }
        for (basic, variable) in main_uses {
            self.clues[variable].extend(self.legends.get(basic).cloned());
        }
    }

    /// The remarks at the head of a routine can name the variables in it.
    fn heading(&mut self, body: &[Stmt]) {
        let mut mentioned = BTreeSet::new();
        code::walk_variables(body, &mut |variable| _ = mentioned.insert(variable));
        for stmt in body[..code::heading_length(body)].iter().take(3) {
            let Op::Comment(remark) = &stmt.op else {
                continue;
            };
            for (basic, phrase) in english::apposed(remark) {
                let variable = mentioned
                    .iter()
                    .copied()
                    .find(|&v| self.program.variables[v].basic == basic);
                self.add(variable, Some(phrase), NEARBY, "the remark", stmt);
            }
        }
    }

    fn by_name(&self, variable: Var) -> Option<Clue> {
        let about = &self.program.variables[variable];
        let is_named =
            about.name.len() > 2 || about.basic.is_empty() || self.job.basic.rules.syntax.labels;
        is_named.then(|| Clue {
            phrase: Phrase::new(&about.name),
            weight: OWN_NAME,
            source: "its own name".into(),
        })
    }
}
