//! Collects what the listing says about each variable.

use std::collections::{BTreeMap, HashMap};

use super::english;
use super::roles::{self, Usage};
use crate::code::{Op, Program, Stmt};
use crate::job::Job;
use crate::lines::needs_column;
use crate::value::{Value, Var};

/// More clues than this about one variable, or in one remark, add nothing.
const MOST_CLUES: usize = 40;

/// The kinds of evidence, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// With the reason.
    Role(&'static str),
    Stores,
    Output,
    Unit,
    Label,
    Prompt,
    Remark,
    OwnName,
    NamesFile,
}

/// A name, with the evidence for it.
#[derive(Clone, Debug)]
pub struct Clue {
    pub name: String,
    pub source: Source,
    pub line: u32,
}

impl Clue {
    pub fn new(job: Job, name: String, source: Source, stmt: &Stmt) -> Self {
        let line = stmt.at.map_or(0, |at| job.line_of(at));
        Self { name, source, line }
    }

    pub fn explained(&self) -> String {
        let what = match self.source {
            Source::Role(reason) => return reason.into(),
            Source::Stores => "all that it sets, starting",
            Source::Output => "what it prints",
            Source::Unit => "the words after it",
            Source::Label => "the words before it",
            Source::Prompt => "the question",
            Source::Remark => "the remark",
            Source::OwnName => return "its own name".into(),
            Source::NamesFile => return "your name".into(),
        };
        format!("{what} at line {}", self.line)
    }
}

#[derive(Default)]
pub struct Evidence {
    /// The best name for each variable.
    pub variables: Vec<Option<Clue>>,
    /// By the name that the listing uses.
    pub legends: HashMap<String, Clue>,
    /// What each statement asks, and the remark that follows a call of each routine on its line.
    pub prompts: HashMap<Option<usize>, String>,
    pub call_remarks: HashMap<usize, Stmt>,
}

struct Collector<'a> {
    job: Job<'a>,
    program: &'a Program,
    clues: Vec<Vec<Clue>>,
    found: Evidence,
}

pub fn collect(job: Job, program: &Program) -> Evidence {
    let mut collector = Collector {
        job,
        program,
        clues: vec![Vec::new(); program.variables.len()],
        found: Evidence::default(),
    };
    for routine in &program.routines {
        collector.list(&routine.body, &mut String::new());
    }
    collector.list(&program.last_remarks, &mut String::new());
    collector.apply_legends();
    for (variable, usage) in roles::usages(program).iter().enumerate() {
        collector
            .found
            .variables
            .push(collector.best(variable, usage));
    }
    collector.found
}

fn text(value: Option<&Value>) -> &str {
    value.and_then(Value::text).unwrap_or_default()
}

/// The variable that a value shows, perhaps rounded. One fixed element says little of its array.
fn subject(value: &Value) -> Option<Var> {
    match (value.unconverted(), value.unconverted().as_helper()) {
        (_, Some(("floor" | "fix" | "to_text", [inner]))) => subject(inner),
        (Value::Element(_, subscripts), _) if subscripts.iter().any(Value::is_literal) => None,
        (value, _) => value.variable(),
    }
}

/// The arguments of a value, if it is a call of a helper whose name starts so.
fn call_of<'a>(prefix: &str, value: Option<&'a Value>) -> Option<&'a [Value]> {
    let (name, arguments) = value?.unconverted().as_helper()?;
    name.starts_with(prefix).then_some(arguments)
}

impl<'a> Collector<'a> {
    fn add(&mut self, value: &Value, name: Option<String>, source: Source, stmt: &Stmt) {
        if let (Some(variable), Some(name)) = (subject(value), name)
            && self.clues[variable].len() < MOST_CLUES
        {
            let clue = Clue::new(self.job, name, source, stmt);
            self.clues[variable].push(clue);
        }
    }

    /// `shown` is the text so far on the line that is being printed.
    fn list(&mut self, body: &'a [Stmt], shown: &mut String) {
        let first_value = |stmt: &'a Stmt| stmt.op.values().first().copied();
        let takes_reply = |stmt: &&'a Stmt| call_of("next_", first_value(stmt)).is_some();
        for (at, stmt) in body.iter().enumerate() {
            let above = at.checked_sub(1).map(|above| &body[above]);
            if let Op::Print { items, ends_line } = &stmt.op {
                self.print(items, shown, stmt);
                shown.truncate(if *ends_line { 0 } else { shown.len() });
            } else if let Some(arguments) = call_of("ask", first_value(stmt)) {
                let replies = body[at + 1..].iter().take_while(takes_reply);
                let places = [stmt].into_iter().chain(replies);
                let places = Vec::from_iter(places.flat_map(|it| it.op.places()));
                let prompt = std::mem::take(shown) + text(arguments.first());
                self.question(prompt, above, &places, stmt);
            } else if !takes_reply(&stmt) {
                self.legend(stmt);
                if let Some(Value::Call(callee, _)) = first_value(stmt)
                    && let Some(remark) = above.filter(|s| s.at == stmt.at.map(|at| at + 1))
                {
                    self.found
                        .call_remarks
                        .entry(*callee)
                        .or_insert(remark.clone());
                }
                // What heads a loop is about all that it prints.
                if matches!(stmt.op, Op::Loop(_)) {
                    shown.clear();
                }
                for inner in stmt.op.bodies() {
                    self.list(inner, &mut std::mem::take(shown));
                }
            }
        }
    }

    fn print(&mut self, items: &[Value], shown: &mut String, stmt: &Stmt) {
        let is_value = |at: usize| items.get(at).is_some_and(|item| subject(item).is_some());
        for (at, item) in items.iter().enumerate() {
            shown.push_str(text(Some(item)));
            if item.is_literal() || needs_column(item) || call_of("spc", Some(item)).is_some() {
                continue;
            }
            let is_number =
                self.program.type_of(item).is_number() || call_of("to_text", Some(item)).is_some();
            let after = text(items.get(at + 1));
            // `"POSITION:";X;",";Y` names a pair, and neither of them alone.
            let has_unit = english::unit(text(items.get(at + 3))).is_some();
            let is_pair =
                is_value(at + 1) || after.trim().len() <= 1 && is_value(at + 2) && !has_unit;
            let label = english::label(shown).filter(|label| !is_pair && (label.1 || is_number));
            let unit = english::unit(after).filter(|_| is_number && label.is_none());
            // The words that are one value's unit are not the next one's label.
            *shown = if unit.is_some() { "0 " } else { "" }.into();
            self.add(item, label.map(|label| label.0), Source::Label, stmt);
            self.add(item, unit, Source::Unit, stmt);
        }
        shown.truncate(if shown.len() > 400 { 0 } else { shown.len() });
    }

    fn question(
        &mut self,
        mut prompt: String,
        above: Option<&Stmt>,
        places: &[&Value],
        stmt: &Stmt,
    ) {
        // The question can have a line to itself.
        if let Some(Op::Print { items, .. }) = above.map(|above| &above.op)
            && !prompt.contains(char::is_alphabetic)
            && items.len() == 1
            && let line = text(items.first())
            && (english::requested(line).is_some() || english::asked(line) == Some("answer".into()))
        {
            prompt = line.into();
        }
        let listed = english::listed(&prompt, places.len());
        let all = english::asked(&prompt);
        for (at, place) in places.iter().enumerate() {
            let own = place.variable().map(|v| &self.program.variables[v].name);
            let name = match &listed {
                _ if places.len() == 1 => all.clone(),
                Some(listed) => Some(listed[at].clone()),
                // The prompt lists them, so no one word of it is for all.
                None if prompt.contains(',') => None,
                None => all
                    .as_ref()
                    .zip(own)
                    .map(|(all, own)| format!("{all}_{own}")),
            };
            self.add(place, name, Source::Prompt, stmt);
        }
        self.found.prompts.insert(stmt.at, prompt);
    }

    /// Notes each part of a remark that has the form `A IS ...`, `A=...`, `A-...` or `A   ...`.
    fn legend(&mut self, stmt: &Stmt) {
        let Op::Comment(remark) = &stmt.op else {
            return;
        };
        let remark = remark.to_uppercase();
        let starts = remark.char_indices().filter(|&(at, c)| {
            let before = remark[..at].trim_end_matches(' ');
            let is_apart = before.ends_with([';', ',', ':', '*']) || at - before.len() > 1;
            c.is_ascii_alphabetic() && (before.is_empty() || is_apart)
        });
        for (start, _) in starts.take(MOST_CLUES) {
            let is_part = |c: char| c.is_ascii_alphanumeric() || "$%".contains(c);
            let mut rest = remark[start..].trim_start_matches(is_part);
            let mut name = remark[start..remark.len() - rest.len()].to_owned();
            if let Some((_, after)) = rest.strip_prefix('(').and_then(|s| s.split_once(')')) {
                name += if name.starts_with("FN") { "" } else { "()" };
                rest = after;
            }
            let links = ["=", " = ", "-", " - ", " IS ", " ARE ", "  "];
            if let Some(meaning) = links.iter().find_map(|link| rest.strip_prefix(link))
                && let Some(meaning) = meaning.trim_start().split("  ").next()
                && meaning.starts_with(|c: char| c.is_alphabetic() || c == '#')
                && let Some(phrase) = english::described(meaning)
            {
                let clue = Clue::new(self.job, phrase, Source::Remark, stmt);
                self.found.legends.entry(name).or_insert(clue);
            }
        }
    }

    /// A legend describes the main use of a variable, and not each time that it is borrowed.
    fn apply_legends(&mut self) {
        let (mut reads, mut main_uses) = (vec![0; self.clues.len()], BTreeMap::new());
        self.program
            .values()
            .filter_map(Value::variable)
            .for_each(|v| reads[v] += 1);
        for (variable, about) in self.program.variables.iter().enumerate() {
            let best = main_uses.entry(&about.basic).or_insert(variable);
            if reads[variable] > reads[*best] {
                *best = variable;
            }
        }
        for (basic, variable) in main_uses {
            self.clues[variable].extend(self.found.legends.get(basic).cloned());
        }
    }

    fn best(&self, variable: Var, usage: &Usage) -> Option<Clue> {
        let about = &self.program.variables[variable];
        let unplaced = |name: &str, source| Clue {
            name: name.into(),
            source,
            line: 0,
        };
        if about.name.len() > 2 || about.basic.is_empty() || self.job.rules.syntax.labels {
            return Some(unplaced(&about.name, Source::OwnName));
        }
        let role = roles::role(self.program, variable, usage);
        let role = role.map(|(name, reason)| unplaced(name, Source::Role(reason)));
        self.in_words(variable, usage).or(role)
    }

    /// Most clues of the strongest kind must agree, as `SCORE` and `FINAL SCORE` do. A variable
    /// with conflicting clues serves several purposes, and so does a reply that is also computed.
    fn in_words(&self, variable: Var, usage: &Usage) -> Option<Clue> {
        let clues = &self.clues[variable];
        let strongest = clues.iter().map(|clue| clue.source).max()?;
        let rivals = || clues.iter().filter(|clue| clue.source == strongest);
        let has_majority = |clue: &&Clue| {
            let agrees =
                |other: &&Clue| format!("_{}_", other.name).contains(&format!("_{}_", clue.name));
            2 * rivals().filter(agrees).count() > rivals().count()
        };
        let best = rivals()
            .filter(has_majority)
            .min_by_key(|it| it.name.len())?;
        let is_computed = |value: &&Value| {
            let is_update =
                best.name != "answer" && value.contains(|it| it.variable() == Some(variable));
            !roles::is_reply(value) && !value.parts().is_empty() && !is_update
        };
        let is_asked = usage.values.iter().any(|value| roles::is_reply(value));
        let is_mixed = is_asked && (usage.is_counter || usage.values.iter().any(is_computed));
        (strongest == Source::Remark || !is_mixed).then(|| best.clone())
    }
}
