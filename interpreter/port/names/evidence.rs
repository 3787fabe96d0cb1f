//! Collects what the listing says about each variable and routine.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::english;
use crate::code::{self, Op, Program, RoutineKind, Stmt};
use crate::job::Job;
use crate::lines::needs_column;
use crate::value::{Value, Var};
use language::resolve::program::Kind;

/// More clues than this about one variable, or in one remark, add nothing.
const MOST_CLUES: usize = 40;
/// A routine of more statements than this, apart from its PRINTs, does more than ask its question.
const LONGEST_QUESTION: usize = 10;

/// The kinds of evidence, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Input,
    Message,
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
    pub fn explained(&self) -> String {
        let what = match self.source {
            Source::Input => "the INPUT",
            Source::Message => "its message",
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

struct Collector<'a> {
    job: Job<'a>,
    program: &'a Program,
    clues: Vec<Vec<Clue>>,
    /// The variables that are given a value which is neither a reply nor a literal.
    computed: HashSet<Var>,
    /// By the name that the listing uses.
    legends: HashMap<String, Clue>,
    /// What each statement asks, and the remark that follows a call of each routine on its line.
    prompts: HashMap<Option<usize>, String>,
    call_remarks: HashMap<usize, &'a Stmt>,
}

/// The best name for each variable, and for each routine.
pub fn collect(job: Job, program: &Program) -> (Vec<Option<Clue>>, Vec<Option<Clue>>) {
    let mut collector = Collector {
        job,
        program,
        clues: vec![Vec::new(); program.variables.len()],
        computed: HashSet::new(),
        legends: HashMap::new(),
        prompts: HashMap::new(),
        call_remarks: HashMap::new(),
    };
    for (index, routine) in program.routines.iter().enumerate() {
        collector.list(index, &routine.body, &mut String::new());
    }
    collector.list(0, &program.last_remarks, &mut String::new());
    collector.apply_legends();
    let mut called = HashSet::new();
    for statement in &job.basic.statements {
        if matches!(statement.kind, Kind::Gosub(_) | Kind::On { .. }) {
            called.extend(statement.kind.targets().iter().map(|to| to.statement));
        }
    }
    let variables = (0..program.variables.len()).map(|variable| collector.best(variable));
    let is_topic =
        |op: &Op| op.asks() || matches!(op, Op::Comment(text) if english::heading(text).is_some());
    let has_topic = program.reaches(|routine| code::any(&routine.body, is_topic));
    let routines = (0..has_topic.len()).map(|index| collector.routine(index, &called, &has_topic));
    (variables.collect(), routines.collect())
}

fn text(value: Option<&Value>) -> &str {
    match value {
        Some(Value::Text(text)) => text,
        _ => "",
    }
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
    fn clue(&self, name: String, source: Source, stmt: &Stmt) -> Clue {
        let line = stmt.at.map_or(0, |at| self.job.line_of(at));
        Clue { name, source, line }
    }

    fn add(&mut self, value: &Value, name: Option<String>, source: Source, stmt: &Stmt) {
        if let (Some(variable), Some(name)) = (subject(value), name)
            && self.clues[variable].len() < MOST_CLUES
        {
            let clue = self.clue(name, source, stmt);
            self.clues[variable].push(clue);
        }
    }

    /// `shown` is the text so far on the line that is being printed.
    fn list(&mut self, routine: usize, body: &'a [Stmt], shown: &mut String) {
        let first_value = |stmt: &'a Stmt| stmt.op.values().first().copied();
        let takes_reply = |stmt: &&'a Stmt| call_of("next_", first_value(stmt)).is_some();
        for (at, stmt) in body.iter().enumerate() {
            let above = at.checked_sub(1).map(|above| &body[above]);
            if let Op::Print { items, ends_line } = &stmt.op {
                self.print(items, shown, stmt);
                shown.truncate(if *ends_line { 0 } else { shown.len() });
            } else if let Some(arguments) = call_of("ask", first_value(stmt)) {
                let replies = body[at + 1..].iter().take_while(takes_reply);
                let places = [stmt]
                    .into_iter()
                    .chain(replies)
                    .flat_map(|s| s.op.places());
                let prompt = std::mem::take(shown) + text(arguments.first());
                self.question(prompt, above, &Vec::from_iter(places), stmt);
            } else if !takes_reply(&stmt) {
                self.legend(stmt);
                let flows = self.program.flows(routine, &stmt.op).into_iter();
                let computed = flows.filter(|(to, value)| value.variable() != Some(*to));
                let computed = computed.filter(|flow| !flow.1.is_literal());
                self.computed.extend(computed.map(|flow| flow.0));
                self.computed.extend(stmt.op.count().map(|c| c.variable));
                if let Some(Value::Call(callee, _)) = first_value(stmt)
                    && let Some(remark) = above.filter(|s| s.at == stmt.at.map(|at| at + 1))
                {
                    self.call_remarks.entry(*callee).or_insert(remark);
                }
                // What heads a loop is about all that it prints.
                if matches!(stmt.op, Op::Loop(_)) {
                    shown.clear();
                }
                for inner in stmt.op.bodies() {
                    self.list(routine, inner, &mut std::mem::take(shown));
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
            let is_pair = is_value(at + 1) || after.trim().len() <= 1 && is_value(at + 2);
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
        let (listed, all) = (
            english::listed(&prompt, places.len()),
            english::asked(&prompt),
        );
        for (at, place) in places.iter().enumerate() {
            let own = place.variable().map(|v| &self.program.variables[v].name);
            let name = match &listed {
                _ if places.len() == 1 => all.clone(),
                Some(listed) => Some(listed[at].clone()),
                None => all
                    .as_ref()
                    .zip(own)
                    .map(|(all, own)| format!("{all}_{own}")),
            };
            self.add(place, name, Source::Prompt, stmt);
            let plain = (places.len() == 1 && place.parts().is_empty()).then(|| "reply".into());
            self.add(place, plain, Source::Input, stmt);
        }
        self.prompts.insert(stmt.at, prompt);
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
                let clue = self.clue(phrase, Source::Remark, stmt);
                self.legends.entry(name).or_insert(clue);
            }
        }
    }

    /// A legend describes the main use of a variable, and not each time that it is borrowed.
    fn apply_legends(&mut self) {
        let (mut reads, mut main_uses) = (vec![0; self.clues.len()], BTreeMap::new());
        let count = &mut |_, value: &Value| value.variable().iter().for_each(|&v| reads[v] += 1);
        self.program.walk_values(count);
        for (variable, about) in self.program.variables.iter().enumerate() {
            let best = main_uses.entry(&about.basic).or_insert(variable);
            if reads[variable] > reads[*best] {
                *best = variable;
            }
        }
        for (basic, variable) in main_uses {
            self.clues[variable].extend(self.legends.get(basic).cloned());
        }
    }

    /// Most clues of the strongest kind must agree, as `SCORE` and `FINAL SCORE` do. A variable
    /// with conflicting clues serves several purposes, and keeps its letter.
    fn best(&self, variable: Var) -> Option<Clue> {
        let about = &self.program.variables[variable];
        if about.name.len() > 2 || about.basic.is_empty() || self.job.basic.rules.syntax.labels {
            let (name, source) = (about.name.clone(), Source::OwnName);
            return Some(Clue {
                name,
                source,
                line: 0,
            });
        }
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
            .min_by_key(|clue| clue.name.len());
        let best = best.or(clues.iter().find(|clue| clue.source == Source::Input))?;
        let is_only_reply = best.source == Source::Input || best.name == "answer";
        Some(best.clone()).filter(|_| !is_only_reply || !self.computed.contains(&variable))
    }

    /// `called` has the statements that a GOSUB or an ON names. A routine has a topic if it, or
    /// one that it calls, has a heading or a question.
    fn routine(
        &self,
        index: usize,
        called: &HashSet<Option<usize>>,
        has_topic: &[bool],
    ) -> Option<Clue> {
        let routine = &self.program.routines[index];
        if !matches!(routine.kind, RoutineKind::Subroutine | RoutineKind::Lifted) {
            let legend = self
                .legends
                .get(&routine.name.replace('_', "").to_uppercase());
            return legend
                .filter(|_| routine.kind == RoutineKind::Formula)
                .cloned();
        }
        let (heading, body) = routine.body.split_at(code::heading_length(&routine.body));
        let by_remark = |stmt: &Stmt| match &stmt.op {
            Op::Comment(text) => Some(self.clue(english::heading(text)?, Source::Remark, stmt)),
            _ => None,
        };
        let (mut prints, mut questions, mut others) = (Vec::new(), Vec::new(), 0);
        let (mut has_sections, mut has_calls) = (false, false);
        code::walk(body, &mut |stmt| {
            has_sections |= by_remark(stmt).is_some();
            stmt.op.walk_values(&mut |value| {
                if let Value::Call(callee, _) = *value {
                    let about = &self.program.routines[callee];
                    has_calls |= about.kind != RoutineKind::Formula;
                    has_sections |= has_topic[callee] && !called.contains(&about.at);
                }
            });
            match &stmt.op {
                op if op.asks() => questions.push(stmt),
                Op::Print { items, .. } => prints.extend(items.first().map(|_| stmt)),
                Op::Comment(_) | Op::Halt(_) | Op::Jump(_) => {}
                _ => others += 1,
            }
        });
        // Unless the listing calls it, a remark speaks only for the lines up to the next. Those at
        // the top of a listing are its title and its credits.
        let is_code = |kind: &Kind| !matches!(kind, Kind::Remark | Kind::Nothing | Kind::Print(_));
        let statements = &self.job.basic.statements;
        let above = &statements[..routine.at?];
        let is_called = called.contains(&routine.at)
            || body.first().is_some_and(|first| called.contains(&first.at));
        let is_section = !has_sections && above.iter().rev().any(|other| is_code(&other.kind));
        // A remark at the end of a line speaks for that line, or for what the line calls.
        let first_on_line =
            |at: usize| &statements[self.job.basic.line_starts[statements[at].line]].kind;
        let remarks = heading
            .iter()
            .filter(|stmt| match stmt.at.map(first_on_line) {
                Some(Kind::Remark) => is_called || is_section,
                first => is_called && !matches!(first, Some(Kind::Gosub(_))),
            });
        let mut remarks = remarks.chain(self.call_remarks.get(&index).copied());
        remarks.find_map(by_remark).or_else(|| match questions[..] {
            [only] if others <= LONGEST_QUESTION && !has_calls => {
                let prompt = self.prompts.get(&only.at)?;
                let name = match english::asked(prompt)? {
                    answer if answer == "answer" => english::quotation(prompt)?,
                    name => name,
                };
                Some(self.clue(format!("ask_{name}"), Source::Prompt, only))
            }
            [] if others == 0 && !has_calls => {
                let first = prints.first()?;
                let words = first.op.values().into_iter().find(|item| item.is_literal());
                let verb = if code::falls_through(body) {
                    "say"
                } else {
                    "end"
                };
                let name = format!("{verb}_{}", english::quotation(text(words))?);
                Some(self.clue(name, Source::Message, first))
            }
            _ => None,
        })
    }
}
