//! Names the variables and routines, so that none clashes with the language or the runtime.

pub mod english;
mod evidence;
pub mod file;
mod roles;
mod routines;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use super::code::{self, MOST_GLOBALS, Numbering, Op, Program, Routine, RoutineKind, Scope, Stmt};
use super::job::Job;
use super::value::{Type, Value, Var};
use evidence::{Clue, Source};
use file::Names;
use language::diagnostic::excerpt;
use routines::Describer;

/// Places where a name must be unique, besides the routines.
const MODULE: usize = usize::MAX;
const FIELDS: usize = usize::MAX - 1;
/// The names that some routine has given a local. No global may have one, and so be hidden.
const LOCALS: usize = usize::MAX - 2;

/// Variables with the same key may have one name, and then become one variable.
type Key = (Var, Type, Scope);

#[derive(Clone, Default)]
struct Mentions {
    places: BTreeSet<usize>,
    /// The lines that set it, or else the first that reads it.
    lines: BTreeSet<u32>,
}

struct Namer<'a> {
    job: Job<'a>,
    mentions: Vec<Mentions>,
    /// The best name for each variable, and for each routine.
    variables: Vec<Option<Clue>>,
    routines: Vec<Option<Clue>>,
    /// The language's words, the runtime's, and the routines.
    reserved: HashSet<String>,
    taken: HashMap<(usize, String), Key>,
    numbering: Numbering,
    /// Those of the names file: a line, a key, the name and its evidence.
    rows: Vec<(u32, String, String, Option<Clue>)>,
}

/// Gives the text of a names file that says what was chosen and why, and a warning for each row
/// of the user's that could not be followed.
pub fn name(job: Job, program: &mut Program, own: &Names) -> Result<(String, Vec<String>), String> {
    let words = job.backend.reserved.split_whitespace();
    let classes = program.classes.iter().map(|class| class.name.clone());
    let reserved = words.chain(job.runtime.names()).map(str::to_owned);
    let reserved = reserved.chain(classes).collect();
    let mut evidence = evidence::collect(job, program);
    let legend = |one: &Routine| {
        evidence
            .legends
            .get(&one.name.replace('_', "").to_uppercase())
            .filter(|_| one.kind == RoutineKind::Formula)
            .cloned()
    };
    let routines = program.routines.iter().map(legend).collect();
    let mut namer = Namer {
        job,
        mentions: mentions(job, program),
        variables: std::mem::take(&mut evidence.variables),
        routines,
        reserved,
        taken: HashMap::new(),
        numbering: Numbering::default(),
        rows: Vec::new(),
    };
    let warnings = namer.apply_own(program, own)?;

    // A routine that the listing or the user has named keeps its name. The rest come last.
    let (named, others): (Vec<_>, Vec<_>) = (1..program.routines.len()).partition(|&index| {
        let source = namer.routines[index].as_ref().map(|clue| clue.source);
        program.routines[index].is_declared() || source == Some(Source::NamesFile)
    });
    for index in named {
        namer.routine(index, &mut program.routines[index]);
    }
    namer.all_variables(program);
    let taken = namer.taken.keys().filter(|key| key.0 != FIELDS);
    namer.reserved.extend(taken.map(|key| key.1.clone()));
    let describer = Describer::new(job, program, &evidence);
    for &index in &others {
        namer.routines[index] = describer.name(index);
    }
    for index in others {
        namer.routine(index, &mut program.routines[index]);
    }

    namer.rows.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    namer.rows.dedup_by(|a, b| a.1 == b.1);
    let mut text = file::HEADING.to_owned();
    for (_, key, name, clue) in namer.rows {
        let evidence = clue.map_or("no evidence".into(), |clue| clue.explained());
        _ = writeln!(text, "{key:12} {name:24} # {evidence}");
    }
    Ok((text, warnings))
}

fn key(program: &Program, variable: Var) -> Key {
    let about = &program.variables[variable];
    let is_apart = about.scope == Scope::Constant;
    let origin = if is_apart { variable } else { about.origin };
    (origin, about.ty, about.scope)
}

fn mentions(job: Job, program: &mut Program) -> Vec<Mentions> {
    let mut all = vec![Mentions::default(); program.variables.len()];
    let mut first_reads = HashMap::new();
    for (index, routine) in program.routines.iter().enumerate() {
        for variable in code::variables(&routine.body).chain(routine.parameters.clone()) {
            all[variable].places.insert(index);
        }
    }
    for (_, Stmt { at, op }) in program.statements() {
        let Some(line) = at.map(|at| job.line_of(at)) else {
            continue;
        };
        op.stored().for_each(|v| _ = all[v].lines.insert(line));
        for variable in op.all_values().filter_map(Value::variable) {
            first_reads.entry(variable).or_insert(line);
        }
    }
    let used = Vec::from_iter((0..all.len()).filter(|&v| !all[v].places.is_empty()));
    let is_state = |v: Var| program.variables[v].scope == Scope::Shared && !program.is_array(v);
    let has_state = used.iter().filter(|&&v| is_state(v)).count() > MOST_GLOBALS;
    for variable in used {
        let Mentions { places, lines } = &mut all[variable];
        if lines.is_empty() {
            lines.extend(first_reads.get(&variable));
        }
        if has_state && is_state(variable) || program.is_field(variable) {
            places.clear();
        } else if !program.is_local(variable) {
            places.insert(MODULE);
        }
        if program.variables[variable].scope == Scope::Shared {
            places.insert(FIELDS);
        }
    }
    program.has_state = has_state;
    all
}

impl Namer<'_> {
    /// Puts the user's names ahead of all evidence. Which functions and uses a port has depends on
    /// its form and on our version, so a row for one that is missing is only warned of.
    fn apply_own(&mut self, program: &Program, own: &Names) -> Result<Vec<String>, String> {
        let (job, mut warnings) = (self.job, Vec::new());
        let mut uses: HashMap<&str, Vec<Var>> = HashMap::new();
        for (variable, about) in program.variables.iter().enumerate() {
            uses.entry(&about.basic).or_default().push(variable);
        }
        let lines = (0..job.basic.statements.len()).map(|at| job.line_of(at));
        let mut routines: HashMap<u32, Vec<usize>> =
            lines.chain([0]).map(|n| (n, vec![])).collect();
        for (index, routine) in program.routines.iter().enumerate().skip(1) {
            let line = routine.at.map_or(0, |at| job.line_of(at));
            routines.entry(line).or_default().push(index);
        }
        let mut entries = Vec::from_iter(&own.entries);
        entries.sort_by_key(|entry| entry.line.is_some());
        for entry in entries {
            let (basic, name, line) = (&entry.basic[..], &entry.name, entry.line);
            let say = |what: String| format!("row {}: {what}", entry.row);
            let needed = format!("a {} port needs the name `{name}` itself", job.backend.name);
            if job.backend.reserved.split_whitespace().any(|it| it == name) {
                return Err(say(needed));
            } else if self.reserved.contains(name) {
                warnings.push(say(needed + ", so yours gets a suffix"));
            }
            let is_set = |v: &Var| line.is_none_or(|n| self.mentions[*v].lines.contains(&n));
            let (named, clues) = match (basic, line, uses.get(basic)) {
                (_, Some(line), _) if !routines.contains_key(&line) => {
                    return Err(say(format!("the listing has no line {line}")));
                }
                ("", Some(line), _) => (routines[&line].clone(), &mut self.routines),
                (_, _, Some(all)) => (
                    all.iter().copied().filter(is_set).collect(),
                    &mut self.variables,
                ),
                _ => {
                    return Err(say(format!(
                        "the listing has no variable {}",
                        excerpt(basic)
                    )));
                }
            };
            let (source, line) = (Source::NamesFile, line.unwrap_or_default());
            if named.is_empty() {
                warnings.push(say(match basic {
                    "" => format!("no function starts at line {line}, so `{name}` is not used"),
                    _ => format!("line {line} does not set {basic}, so `{name}` is not used"),
                }));
            }
            for index in named {
                let name = name.clone();
                clues[index] = Some(Clue { name, source, line });
            }
        }
        Ok(warnings)
    }

    fn routine(&mut self, index: usize, routine: &mut Routine) {
        let line = routine.at.map_or(0, |at| self.job.line_of(at));
        let clue = self.routines[index].take();
        let mut name = match &clue {
            Some(clue) => clue.name.clone(),
            None => routines::by_line(self.job, routine),
        };
        let suffix = format!("_{line}");
        let stem = name.trim_end_matches(&suffix).to_owned() + &suffix;
        if self.reserved.contains(&name) {
            name.clone_from(&stem);
        }
        while !self.reserved.insert(name.clone()) {
            name = self.numbering.unique(stem.clone());
        }
        routine.name.clone_from(&name);
        self.rows.push((line, format!("@{line}"), name, clue));
    }

    fn all_variables(&mut self, program: &mut Program) {
        let mut merged = Vec::from_iter(0..program.variables.len());
        let (mut order, mut first_of) = (merged.clone(), HashMap::new());
        order.retain(|&variable| !self.mentions[variable].places.is_empty());
        // Where the evidence is equal, the name goes to the variable that more of the program sees.
        order.sort_by_key(|&v| {
            let source = self.variables[v].as_ref().map(|clue| clue.source);
            std::cmp::Reverse((source, !program.is_array(v), !program.is_local(v)))
        });
        for variable in order {
            let name = self.variable(program, variable);
            let first = first_of.entry((key(program, variable), name.clone()));
            merged[variable] = *first.or_insert(variable);
            let about = &mut program.variables[variable];
            if let Some(&line) = self.mentions[variable].lines.first()
                && !about.basic.is_empty()
            {
                let (key, clue) = (
                    format!("{}@{line}", about.basic),
                    self.variables[variable].clone(),
                );
                self.rows.push((line, key, name.clone(), clue));
            }
            about.name = name;
            if let Some(initial) = about.initial.clone() {
                program.variables[merged[variable]].initial = Some(initial);
            }
        }
        program.replace_variables(&merged);
        program
            .retain(|op| !matches!(op, Op::Store(to @ Value::Variable(_), from, _) if to == from));
    }

    /// A name that nothing else has in any of the variable's places.
    fn variable(&mut self, program: &Program, variable: Var) -> String {
        let (about, key) = (&program.variables[variable], key(program, variable));
        let kind = match about.ty {
            _ if about.array.as_ref().is_some_and(|array| !array.is_record) => "list",
            Type::Text => "str",
            Type::Int => "int",
            Type::Flag => "flag",
            _ => "value",
        };
        let clue = self.variables[variable].as_ref();
        let best = clue.map_or(&about.name, |clue| &clue.name);
        let stem = match best.clone() {
            own if own == about.name => own,
            other => format!("{other}_{}", about.name),
        };
        let mut tries = [best.clone(), stem.clone(), format!("{stem}_{kind}")].into_iter();
        loop {
            let mut name = tries
                .next()
                .unwrap_or_else(|| self.numbering.unique(stem.clone()));
            if about.scope == Scope::Constant {
                name = name.to_uppercase();
            }
            let (places, is_local) = (&self.mentions[variable].places, program.is_local(variable));
            let holder = |place: usize| self.taken.get(&(place, name.clone()));
            let is_other = |holder: &Key| holder.0 != key.0;
            let hides = if is_local {
                holder(MODULE).is_some() || holder(FIELDS).is_some_and(is_other)
            } else {
                holder(LOCALS).is_some_and(|local| places.contains(&MODULE) || is_other(local))
            };
            let is_free = |&place: &usize| holder(place).is_none_or(|&holder| holder == key);
            if !self.reserved.contains(&name) && !hides && places.iter().all(is_free) {
                let places = places.iter().copied().chain(is_local.then_some(LOCALS));
                let taken = places.map(|place| ((place, name.clone()), key));
                self.taken.extend(taken);
                return name;
            }
        }
    }
}
