//! Makes a variable of each web (see `liveness`), and passes it between routines or leaves it shared.
//!
//! In `A=5:GOSUB 100:PRINT B` ... `100 B=A*2:RETURN`, a web of A is live into the subroutine and one of
//! B out of it, so the call is `b = sub_100(a)`. A routine that would get too many parameters or results
//! shares the variables that cross the most boundaries.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::code::{self, Count, Jump, Op, Program, RoutineKind, Scope, Storing};
use crate::job::Job;
use crate::liveness::Liveness;
use crate::value::{Effect, Value, Var};

/// A routine that would need more than these shares some variables instead.
const MOST_PARAMETERS: usize = 6;
const MOST_RESULTS: usize = 2;
/// A variable that is an argument or a result of so many routines is better shared.
const WIDELY_PASSED: usize = 4;
/// Dropping a store can leave another unread. Any left after this many rounds are kept.
const ROUNDS: usize = 4;

/// The variables that each routine needs from its callers, and that it hands back.
#[derive(Default)]
pub struct Crossings {
    inputs: Vec<BTreeSet<Var>>,
    outputs: Vec<BTreeSet<Var>>,
}

/// Drops the stores that nothing reads, and marks those that are read once.
pub fn mark_stores(job: Job, program: &mut Program) {
    for _ in 0..ROUNDS {
        let (mut flow, points) = Liveness::of_statements(program, false);
        let mut marks = HashMap::new();
        for (variable, about) in program.variables.iter().enumerate() {
            let is_local = about.scope == Scope::Local;
            if about.array.is_some() || !(is_local || about.scope == Scope::Global) {
                continue;
            }
            let Some(webs) = flow.follow(variable, is_local) else {
                continue;
            };
            let mut mentions = vec![0; webs.count];
            let stored = webs.stores.iter().filter_map(|store| store.1);
            let others = webs.reads.iter().chain(&webs.inputs).chain(&webs.outputs);
            for web in stored.chain(others.map(|other| other.1)) {
                mentions[web] += 1;
            }
            for (point, web) in webs.stores {
                let storing = match web {
                    None => Storing::Unread,
                    Some(web) if is_local && mentions[web] == 2 => Storing::ReadOnce,
                    Some(_) => Storing::Plain,
                };
                marks.insert((point, variable), storing);
            }
        }
        let (mut points, mut has_dropped) = (points.into_iter(), false);
        program.walk_mut(|_, op| {
            let point = points.next().unwrap_or_default().1;
            for (variable, storing) in op.stores_mut() {
                *storing = *marks.get(&(point, *variable)).unwrap_or(&Storing::Plain);
            }
            if let Op::Store(_, value, Storing::Unread) = op {
                *op = Op::Do(value.clone());
                has_dropped = true;
            }
        });
        program.retain(|op| !is_idle(job, op));
        if !has_dropped {
            return;
        }
    }
}

fn is_idle(job: Job, op: &Op) -> bool {
    match op {
        Op::Do(value) => value.is_harmless() || (job.idiomatic && !value.acts()),
        Op::Store(place @ Value::Variable(_), value, _) => place == value,
        // A loop that only passed the time.
        Op::Loop(looped) => {
            looped.body.is_empty()
                && looped.otherwise.is_empty()
                && op.count().is_some_and(Count::surely_starts)
        }
        _ => false,
    }
}

pub fn split(program: &mut Program) -> Crossings {
    let (mut flow, points) = Liveness::of_statements(program, false);
    let mut crossings = Crossings {
        inputs: vec![BTreeSet::new(); program.routines.len()],
        outputs: vec![BTreeSet::new(); program.routines.len()],
    };
    let (mut reads, mut stores) = (HashMap::new(), HashMap::new());

    for variable in 0..program.variables.len() {
        let about = program.variables[variable].clone();
        if about.array.is_some() || about.scope != Scope::Global {
            continue;
        }
        let Some(webs) = flow.follow(variable, false) else {
            program.variables[variable].scope = Scope::Shared;
            program.variables[variable].initial = Some(Value::zero(about.ty));
            continue;
        };

        let first = program.variables.len();
        // The stores that nothing reads keep the old variable.
        program.variables[variable].scope = Scope::Local;
        let copies = vec![program.variables[variable].clone(); webs.count];
        program.variables.extend(copies);
        let mut is_set = vec![false; webs.count];
        for &(point, web) in &webs.stores {
            if let Some(web) = web {
                stores.insert((point, variable), first + web);
                is_set[web] = true;
            }
        }
        for (point, web) in webs.reads {
            let own = is_set[web].then_some(Value::Variable(first + web));
            reads.insert((point, variable), own.unwrap_or(Value::zero(about.ty)));
        }
        for (routine, web) in webs.inputs.into_iter().filter(|input| is_set[input.1]) {
            crossings.inputs[routine].insert(first + web);
        }
        for (routine, web) in webs.outputs.into_iter().filter(|output| is_set[output.1]) {
            crossings.outputs[routine].insert(first + web);
        }
        for web in webs.side_effects {
            program.variables[first + web].scope = Scope::Shared;
        }
    }
    let mut points = points.into_iter();
    program.walk_mut(|_, op| {
        let (reading, storing) = points.next().unwrap_or_default();
        op.rewrite_values(&mut |value| {
            if let Some(read) = value.variable().and_then(|v| reads.get(&(reading, v))) {
                *value = read.clone();
            }
        });
        for (variable, _) in op.stores_mut() {
            *variable = *stores.get(&(storing, *variable)).unwrap_or(variable);
        }
    });
    crossings
}

/// Turns what crosses between routines into parameters and results, where those are few.
pub fn pass(program: &mut Program, mut crossings: Crossings) {
    let unset = std::mem::take(&mut crossings.inputs[0]);
    find_constants(program, &crossings, &unset);
    choose_shared(program, &crossings);
    place_arrays(program);
    for set in crossings.inputs.iter_mut().chain(&mut crossings.outputs) {
        set.retain(|&variable| program.is_local(variable));
    }
    let named = |set: &BTreeSet<Var>| Vec::from_iter(set.iter().copied().map(Value::Variable));
    for (index, routine) in program.routines.iter_mut().enumerate() {
        let outputs = &crossings.outputs[index];
        routine.parameters.extend(&crossings.inputs[index]);
        routine.results.extend(outputs);
        code::walk_mut(&mut routine.body, &mut |op| {
            op.rewrite_values(&mut |value| {
                if let Value::Call(callee, arguments) = value {
                    arguments.extend(named(&crossings.inputs[*callee]));
                }
            });
            match op {
                &mut Op::Do(ref call @ Value::Call(callee, _)) => {
                    *op = Op::receive(named(&crossings.outputs[callee]), call.clone())
                }
                Op::Jump(Jump::Return) if !outputs.is_empty() => *op = Op::Return(named(outputs)),
                _ => {}
            }
        });
        if !outputs.is_empty() && code::falls_through(&routine.body) {
            routine.body.push(Op::Return(named(outputs)).at(None));
        }
    }
    let mut starts = Vec::new();
    for variable in unset {
        let zero = Value::zero(program.variables[variable].ty);
        if program.is_local(variable) {
            starts.push(Op::store(Value::Variable(variable), zero).at(None));
        } else {
            program.variables[variable].initial = Some(zero);
        }
    }
    let main = &mut program.routines[0].body;
    let heading = code::heading_length(main);
    main.splice(heading..heading, starts);
}

/// A variable that other routines read, and that is only ever given one literal, is a constant.
fn find_constants(program: &mut Program, crossings: &Crossings, unset: &BTreeSet<Var>) {
    let mut only: HashMap<Var, Option<Value>> = HashMap::new();
    for (_, stmt) in program.statements() {
        for variable in stmt.op.stored() {
            let literal = match &stmt.op {
                Op::Store(_, value, _) if !only.contains_key(&variable) => Some(value),
                _ => None,
            };
            only.insert(variable, literal.filter(|it| it.is_literal()).cloned());
        }
    }
    for &variable in crossings.inputs.iter().flatten() {
        let about = &mut program.variables[variable];
        if let Some(Some(literal)) = only.get(&variable)
            && !unset.contains(&variable)
            && !about.basic.is_empty()
        {
            (about.scope, about.initial) = (Scope::Constant, Some(literal.clone()));
        }
    }
    let scopes = Vec::from_iter(program.variables.iter().map(|about| about.scope));
    program.retain(|op| op.stored().all(|stored| scopes[stored] != Scope::Constant));
}

/// Shares the variables that cross the most boundaries, until no routine has too many.
fn choose_shared(program: &mut Program, crossings: &Crossings) {
    let mut boundaries: HashMap<Var, usize> = HashMap::new();
    for &variable in crossings.inputs.iter().chain(&crossings.outputs).flatten() {
        *boundaries.entry(variable).or_default() += 1;
    }
    let counts = program.statements().filter_map(|(_, stmt)| stmt.op.count());
    let counters = HashSet::<_>::from_iter(counts.map(|count| count.variable));
    for (index, routine) in program.routines.iter().enumerate() {
        let (most_parameters, most_results) = match routine.kind {
            RoutineKind::Declared => (0, 0),
            RoutineKind::Formula => (MOST_PARAMETERS, 0),
            _ if routine.note.is_some() => (MOST_PARAMETERS, 1),
            _ => (MOST_PARAMETERS, MOST_RESULTS),
        };
        let limits = [
            (&crossings.outputs[index], most_results),
            (&crossings.inputs[index], most_parameters),
        ];
        for (set, most) in limits {
            let mut passed = Vec::from_iter(set.iter().copied().filter(|&v| program.is_local(v)));
            let is_own = |variable: Var| !program.variables[variable].basic.is_empty();
            passed.sort_by_key(|&v| (is_own(v), !counters.contains(&v), boundaries[&v]));
            for &variable in passed.iter().skip(most) {
                if most == 0 || !counters.contains(&variable) {
                    program.variables[variable].scope = Scope::Shared;
                }
            }
        }
    }
    // Once anything is shared, so is all that is passed to and fro.
    let has_shared = boundaries
        .keys()
        .any(|&v| program.variables[v].scope == Scope::Shared);
    for (variable, count) in boundaries {
        let about = &mut program.variables[variable];
        let is_plain = !about.basic.is_empty() && !counters.contains(&variable);
        if has_shared && count > WIDELY_PASSED && is_plain && about.scope == Scope::Local {
            about.scope = Scope::Shared;
        }
    }
}

/// A global array is local to the main program if nothing else names it.
fn place_arrays(program: &mut Program) {
    let others = program.routines[1..].iter();
    let elsewhere = HashSet::<_>::from_iter(others.flat_map(|one| code::variables(&one.body)));
    for (index, variable) in program.variables.iter_mut().enumerate() {
        variable.scope = match variable.scope {
            Scope::Global if elsewhere.contains(&index) => Scope::Shared,
            Scope::Global => Scope::Local,
            other => other,
        };
    }
}

/// An INPUT that would keep an old value of nothing needs no old value.
pub fn drop_zero_defaults(program: &mut Program) {
    program.rewrite_values(&mut |value| {
        if let Value::Helper(helper, arguments) = value
            && helper.effect == Effect::Acts
            && let Some(plain) = helper.name.strip_suffix("_or")
            && arguments.last() == Some(&Value::zero(helper.gives))
        {
            arguments.pop();
            helper.name = plain;
        }
    });
}
