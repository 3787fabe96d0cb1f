//! Names the variables and routines, so that none clashes with the language or the runtime.

mod clue;
pub mod english;
mod evidence;
pub mod file;
mod habits;
mod titles;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use language::diagnostic::excerpt;

use super::code::{self, MOST_GLOBALS, Op, Program, Routine, RoutineKind, Scope};
use super::job::Job;
use super::value::{Type, Value, Var};
use clue::Clue;
use english::Phrase;
use file::Names;

/// Places where a name must be unique, besides the routines.
const MODULE: usize = usize::MAX;
const FIELDS: usize = usize::MAX - 1;
/// The names that some routine has given a local. No global may have one, and so be hidden.
const LOCALS: usize = usize::MAX - 2;

/// Variables with the same key may have one name, and then become one variable.
type Key = (Var, Type, Scope);

/// A row of the names file: its line, its key, the name and the evidence.
type Row = (u32, String, String, Option<Clue>);

#[derive(Clone, Default)]
struct Mentions {
    places: BTreeSet<usize>,
    /// The lines that set it, or else those that read it.
    lines: BTreeSet<u32>,
}

struct Namer {
    /// The language's words, the runtime's, and the routines.
    reserved: HashSet<String>,
    taken: HashMap<(usize, String), Key>,
    /// How many times each name has needed a number after it.
    numbered: HashMap<String, usize>,
}

/// Gives the text of a names file that says what was chosen, and why.
pub fn name(job: Job, program: &mut Program, own: &Names) -> Result<String, String> {
    let reserved = job
        .target
        .reserved
        .split_whitespace()
        .chain(job.runtime.names());
    let mut namer = Namer {
        reserved: reserved.map(str::to_owned).collect(),
        taken: HashMap::new(),
        numbered: HashMap::new(),
    };
    part_counters_from_parameters(program);
    let mentions = mentions(job, program);
    let mut evidence = evidence::collect(job, program);
    // A routine that the listing or the user has named keeps its name. The rest come last.
    let mut given = Vec::from_iter(program.routines.iter().map(|routine| {
        let legend = evidence
            .legends
            .get(&routine.name.replace('_', "").to_uppercase());
        legend
            .filter(|_| routine.kind == RoutineKind::Formula)
            .cloned()
    }));
    apply_own(
        job,
        program,
        own,
        &namer,
        &mentions,
        &mut evidence.clues,
        &mut given,
    )?;
    let (mut rows, mut nameless) = (Vec::new(), Vec::new());
    for (index, (routine, title)) in program.routines.iter_mut().zip(given).enumerate().skip(1) {
        if title.is_some() || matches!(routine.kind, RoutineKind::Declared | RoutineKind::Formula) {
            rows.push(namer.routine(job, routine, title.as_slice(), &HashMap::new()));
        } else {
            nameless.push(index);
        }
    }
    let clues = &mut evidence.clues;
    make_plural(program, clues);
    let mut order = Vec::from_iter((0..clues.len()).filter(|&v| !mentions[v].places.is_empty()));
    // Where the evidence is equal, the name goes to the variable that more of the program sees.
    let claim = |v: Var| {
        (
            clues[v].first().map_or(0, |clue| clue.weight),
            !program.is_array(v),
            !program.is_local(v),
        )
    };
    order.sort_by_key(|&v| std::cmp::Reverse(claim(v)));
    let (mut first_of, mut merged) = (HashMap::new(), Vec::from_iter(0..clues.len()));
    for variable in order {
        let (name, clue) = namer.variable(
            program,
            variable,
            &clues[variable],
            &mentions[variable].places,
        );
        merged[variable] = *first_of
            .entry((key(program, variable), name.clone()))
            .or_insert(variable);
        let about = &mut program.variables[variable];
        if let Some(&line) = mentions[variable].lines.first()
            && !about.basic.is_empty()
        {
            rows.push((line, format!("{}@{line}", about.basic), name.clone(), clue));
        }
        about.name = name;
    }
    merge(program, &merged);
    namer.reserved.extend(
        namer
            .taken
            .keys()
            .filter(|key| key.0 != FIELDS)
            .map(|key| key.1.clone()),
    );
    let (titles, mut claims) = (titles::titles(job, program, &evidence), HashMap::new());
    for title in nameless.iter().filter_map(|&index| titles[index].first()) {
        *claims.entry(&title.phrase.short).or_default() += 1;
    }
    for index in nameless {
        rows.push(namer.routine(job, &mut program.routines[index], &titles[index], &claims));
    }
    rows.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    rows.dedup_by(|a, b| a.1 == b.1);
    let mut text = file::HEADING.to_owned();
    for (_, key, name, clue) in rows {
        let source = clue.map_or("no evidence".into(), |clue| clue.source);
        _ = writeln!(text, "{key:12} {name:24} # {source}");
    }
    Ok(text)
}

/// Linters object to a loop that takes over the name of a parameter.
fn part_counters_from_parameters(program: &mut Program) {
    for routine in &program.routines {
        let mut fresh = HashMap::new();
        code::walk(&routine.body, &mut |stmt| {
            let Some(counter) = stmt.op.count().map(|count| count.variable) else {
                return;
            };
            let origin = program.variables[counter].origin;
            let is_kin =
                |&other: &Var| other != counter && program.variables[other].origin == origin;
            if routine.parameters.iter().any(is_kin) {
                program.variables[counter].origin = *fresh.entry(origin).or_insert(counter);
            }
        });
    }
}

/// Where an array and a plain variable would have one name, the array takes its plural.
fn make_plural(program: &Program, clues: &mut [Vec<Clue>]) {
    let best = |variable: Var| Some(clues[variable].first()?.phrase.short.clone());
    let scalars = (0..clues.len()).filter(|&variable| !program.is_array(variable));
    let singular: HashSet<String> = scalars.filter_map(best).collect();
    for (variable, clues) in clues.iter_mut().enumerate() {
        if let Some(Clue { phrase, weight, .. }) = clues.first_mut()
            && program.is_array(variable)
            && *weight < clue::OWN_NAME
            && singular.contains(&phrase.short)
            && !phrase.short.ends_with(['s', 'x', 'y', 'h'])
        {
            phrase.short.push('s');
        }
    }
}

fn key(program: &Program, variable: Var) -> Key {
    let about = &program.variables[variable];
    let origin = if about.scope == Scope::Constant {
        variable
    } else {
        about.origin
    };
    (origin, about.ty, about.scope)
}

fn mentions(job: Job, program: &mut Program) -> Vec<Mentions> {
    let mut all = vec![Mentions::default(); program.variables.len()];
    let mut first_reads = HashMap::new();
    for (index, routine) in program.routines.iter().enumerate() {
        for &variable in &routine.parameters {
            all[variable].places.insert(index);
        }
        code::walk_variables(&routine.body, &mut |variable| {
            _ = all[variable].places.insert(index)
        });
        code::walk(&routine.body, &mut |stmt| {
            let Some(line) = stmt.at.map(|at| job.line_of(at)) else {
                return;
            };
            for (variable, _) in stmt.op.stores() {
                all[variable].lines.insert(line);
            }
            stmt.op.walk_values(&mut |value| {
                value
                    .variable()
                    .into_iter()
                    .for_each(|v| _ = first_reads.entry(v).or_insert(line));
            });
        });
    }
    let is_field = |v: Var| program.variables[v].scope == Scope::Shared && !program.is_array(v);
    let fields = (0..all.len()).filter(|&v| is_field(v) && !all[v].places.is_empty());
    let has_state = fields.count() > MOST_GLOBALS;
    for (variable, mentions) in all
        .iter_mut()
        .enumerate()
        .filter(|(_, m)| !m.places.is_empty())
    {
        if mentions.lines.is_empty() {
            mentions.lines.extend(first_reads.get(&variable));
        }
        if has_state && is_field(variable) {
            mentions.places.clear();
        } else if !program.is_local(variable) {
            mentions.places.insert(MODULE);
        }
        if program.variables[variable].scope == Scope::Shared {
            mentions.places.insert(FIELDS);
        }
    }
    program.has_state = has_state;
    all
}

/// Puts the user's names ahead of all evidence.
fn apply_own(
    job: Job,
    program: &Program,
    own: &Names,
    namer: &Namer,
    mentions: &[Mentions],
    clues: &mut [Vec<Clue>],
    titles: &mut [Option<Clue>],
) -> Result<(), String> {
    let mut uses: HashMap<&str, Vec<Var>> = HashMap::new();
    for (variable, about) in program.variables.iter().enumerate() {
        uses.entry(&about.basic).or_default().push(variable);
    }
    let mut routines: HashMap<u32, Vec<usize>> = HashMap::new();
    for (index, routine) in program.routines.iter().enumerate().skip(1) {
        let line = routine.at.map_or(0, |at| job.line_of(at));
        routines.entry(line).or_default().push(index);
    }
    let lines: HashSet<u32> = (0..job.basic.statements.len())
        .map(|at| job.line_of(at))
        .collect();
    let mut entries = Vec::from_iter(&own.entries);
    entries.sort_by_key(|entry| entry.line.is_some());
    for entry in entries {
        let wrong = |why: String| Err(format!("row {}: {why}", entry.row));
        if namer.reserved.contains(&entry.name) {
            return wrong(format!(
                "a {} port needs the name `{}` itself",
                job.target.name, entry.name
            ));
        }
        let clue = Clue {
            phrase: Phrase::new(&entry.name),
            weight: u32::MAX,
            source: "your name".into(),
        };
        match (&entry.basic[..], entry.line, uses.get(&entry.basic[..])) {
            (_, Some(line), _) if line > 0 && !lines.contains(&line) => {
                return wrong(format!("the listing has no line {line}"));
            }
            ("", Some(line), _) if !routines.contains_key(&line) => {
                return wrong(format!("no function starts at line {line}"));
            }
            ("", Some(line), _) => {
                for &routine in routines.get(&line).into_iter().flatten() {
                    titles[routine] = Some(clue.clone());
                }
            }
            (basic, _, None) => {
                return wrong(format!("the listing has no variable {}", excerpt(basic)));
            }
            (basic, Some(line), Some(uses))
                if !uses
                    .iter()
                    .any(|&variable| mentions[variable].lines.contains(&line)) =>
            {
                return wrong(format!("line {line} does not set {basic}"));
            }
            (_, line, Some(uses)) => {
                for &variable in uses {
                    if line.is_none_or(|line| mentions[variable].lines.contains(&line)) {
                        clues[variable] = vec![clue.clone()];
                    }
                }
            }
        }
    }
    Ok(())
}

impl Namer {
    fn numbered(&mut self, stem: &str) -> String {
        loop {
            let count = self.numbered.entry(stem.into()).or_insert(1);
            *count += 1;
            let name = format!("{stem}_{count}");
            if !self.reserved.contains(&name) {
                return name;
            }
        }
    }

    /// Names a routine. `claims` counts the routines that would like each name best.
    fn routine(
        &mut self,
        job: Job,
        routine: &mut Routine,
        titles: &[Clue],
        claims: &HashMap<&String, usize>,
    ) -> Row {
        let line = routine.at.map_or(0, |at| job.line_of(at));
        let mut tries = Vec::new();
        for title in titles {
            let Phrase { short, long } = &title.phrase;
            let mut names = Vec::from_iter([Some(short), long.as_ref()].into_iter().flatten());
            if claims.get(short) > Some(&1) {
                names.reverse();
            }
            tries.extend(names.into_iter().map(|name| (name.clone(), Some(title))));
        }
        let stem = match (titles.first(), routine.kind) {
            (Some(title), _) => title.phrase.short.clone(),
            (None, RoutineKind::Lifted) => titles::shape_of(&routine.body).into(),
            (None, _) => {
                tries.push((routine.name.clone(), None));
                routine.name.trim_end_matches(&format!("_{line}")).into()
            }
        };
        let numbered = format!("{stem}_{line}");
        tries.push((numbered.clone(), titles.first()));
        let free = tries
            .into_iter()
            .find(|(name, _)| !self.reserved.contains(name));
        let (name, title) = free.unwrap_or_else(|| (self.numbered(&numbered), titles.first()));
        self.reserved.insert(name.clone());
        routine.name.clone_from(&name);
        (line, format!("@{line}"), name, title.cloned())
    }

    /// A name that nothing else has in any of the places, with the clue that it came from.
    fn variable(
        &mut self,
        program: &Program,
        variable: Var,
        clues: &[Clue],
        places: &BTreeSet<usize>,
    ) -> (String, Option<Clue>) {
        let (about, key) = (&program.variables[variable], key(program, variable));
        let kind = match about.ty {
            _ if about.array.is_some() => "list",
            Type::Text => "str",
            Type::Int => "int",
            Type::Flag => "flag",
            Type::Single | Type::Double | Type::Nothing => "value",
        };
        let mut tries = Vec::new();
        for clue in clues {
            let Phrase { short, long } = &clue.phrase;
            tries.extend(
                [Some(short.clone()), long.clone()]
                    .into_iter()
                    .flatten()
                    .map(|name| (name, Some(clue))),
            );
        }
        match clues.first() {
            // `i` is as plain a name for a counter as `row_i` is.
            Some(best)
                if best.weight == clue::USE
                    && ["i", "j", "k"].contains(&&about.name[..])
                    && about.array.is_none() =>
            {
                tries.push((about.name.clone(), None));
            }
            Some(best) if best.phrase.short != about.name => {
                tries.push((format!("{}_{}", best.phrase.short, about.name), Some(best)));
            }
            best => tries.push((about.name.clone(), best)),
        }
        let (stem, clue) = tries[tries.len() - 1].clone();
        tries.push((format!("{stem}_{kind}"), clue));
        let spelt = |name: String| {
            if about.scope == Scope::Constant {
                name.to_uppercase()
            } else {
                name
            }
        };
        let mut tries = tries.into_iter();
        loop {
            let (name, clue) = tries.next().unwrap_or_else(|| (self.numbered(&stem), clue));
            let name = spelt(name);
            let is_free = |&place: &usize| {
                self.taken
                    .get(&(place, name.clone()))
                    .is_none_or(|&holder| holder == key)
            };
            let is_local = program.is_local(variable);
            let holder = |place: usize| self.taken.get(&(place, name.clone()));
            let is_other = |holder: &Key| holder.0 != key.0;
            let hides = if is_local {
                holder(MODULE).is_some() || holder(FIELDS).is_some_and(is_other)
            } else {
                holder(LOCALS).is_some_and(|local| places.contains(&MODULE) || is_other(local))
            };
            if !self.reserved.contains(&name) && !hides && places.iter().all(is_free) {
                if is_local {
                    self.taken.insert((LOCALS, name.clone()), key);
                }
                self.taken
                    .extend(places.iter().map(|&place| ((place, name.clone()), key)));
                return (name, clue.cloned());
            }
        }
    }
}

/// Replaces each variable by the first that has its name and key.
fn merge(program: &mut Program, merged: &[Var]) {
    for (variable, &first) in merged.iter().enumerate() {
        if let Some(initial) = program.variables[variable].initial.clone() {
            program.variables[first].initial = Some(initial);
        }
    }
    program.replace_variables(merged);
    for routine in &mut program.routines {
        code::rewrite_lists(&mut routine.body, &mut |list| {
            list.retain(|stmt| !matches!(&stmt.op, Op::Store(to @ Value::Variable(_), from, _) if to == from));
        });
    }
}
