//! Makes a variable of each web (see `liveness`), and passes it between routines or leaves it shared.
//!
//! In `A=5:GOSUB 100:PRINT B` ... `100 B=A*2:RETURN`, a web of A is live into the subroutine and one of
//! B out of it, so the call is `b = sub_100(a)`. A routine that would get too many parameters or results
//! shares the variables that cross the most boundaries.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::code::{
    self, Count, Jump, MOST_GLOBALS, Op, Program, RoutineKind, Scope, Storing, Variable,
};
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
        let (mut flow, points) = Liveness::of_statements(program);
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
            let others = [&webs.reads, &webs.inputs, &webs.outputs]
                .into_iter()
                .flatten();
            for web in stored.chain(others.map(|other| other.1)) {
                mentions[web] += 1;
            }
            for (point, web) in webs.stores {
                match web {
                    None => marks.insert((point, variable), Storing::Unread),
                    Some(web) if is_local && mentions[web] == 2 => {
                        marks.insert((point, variable), Storing::ReadOnce)
                    }
                    Some(_) => None,
                };
            }
        }
        let (mut points, mut has_dropped) = (points.into_iter(), false);
        for routine in &mut program.routines {
            code::walk_mut(&mut routine.body, &mut |op| {
                let point = points.next().unwrap_or_default().1;
                for (variable, storing) in op.stores_mut() {
                    *storing = marks
                        .get(&(point, *variable))
                        .copied()
                        .unwrap_or(Storing::Plain);
                }
                if let Op::Store(_, value, Storing::Unread) = op {
                    *op = Op::Do(value.clone());
                    has_dropped = true;
                }
            });
            code::rewrite_lists(&mut routine.body, &mut |list| {
                list.retain(|stmt| !is_idle(job, &stmt.op));
            });
        }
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
    let (mut flow, points) = Liveness::of_statements(program);
    let mut crossings = Crossings {
        inputs: vec![BTreeSet::new(); program.routines.len()],
        outputs: vec![BTreeSet::new(); program.routines.len()],
    };
    let (mut reads, mut stores) = (HashMap::new(), HashMap::new());
    let counts = find_counts(program, &points);
    for variable in 0..program.variables.len() {
        let about = program.variables[variable].clone();
        if about.array.is_some() || about.scope != Scope::Global {
            continue;
        }
        let Some(mut webs) = flow.follow(variable, false) else {
            program.variables[variable].scope = Scope::Shared;
            program.variables[variable].initial = Some(Value::zero(about.ty));
            continue;
        };
        webs.join_at(counts.get(&variable).map_or(&[], Vec::as_slice));
        let first = program.variables.len();
        // The stores that nothing reads keep the old variable.
        program.variables[variable].scope = Scope::Local;
        program.variables.extend((0..webs.count).map(|_| Variable {
            scope: Scope::Local,
            ..about.clone()
        }));
        let mut is_set = vec![false; webs.count];
        for &(point, web) in &webs.stores {
            if let Some(web) = web {
                stores.insert((point, variable), first + web);
                is_set[web] = true;
            }
        }
        for (point, web) in webs.reads {
            let read = if is_set[web] {
                Value::Variable(first + web)
            } else {
                Value::zero(about.ty)
            };
            reads.insert((point, variable), read);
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
    for routine in &mut program.routines {
        code::walk_mut(&mut routine.body, &mut |op| {
            let (reading, storing) = points.next().unwrap_or_default();
            op.rewrite_values(&mut |value| {
                if let Value::Variable(variable) = *value
                    && let Some(read) = reads.get(&(reading, variable))
                {
                    *value = read.clone();
                }
            });
            for (variable, _) in op.stores_mut() {
                *variable = stores
                    .get(&(storing, *variable))
                    .copied()
                    .unwrap_or(*variable);
            }
        });
    }
    crossings
}

/// For each variable, the points at which a constant is added to it. That is no new use of it.
fn find_counts(program: &Program, points: &[(usize, usize)]) -> HashMap<Var, Vec<usize>> {
    let (mut counts, mut points) = (HashMap::<_, Vec<_>>::new(), points.iter());
    program.walk(&mut |_, stmt| {
        if let (Some(&(point, _)), Op::Store(Value::Variable(variable), value, _)) =
            (points.next(), &stmt.op)
            && *value.split_constant().0 == Value::Variable(*variable)
        {
            counts.entry(*variable).or_default().push(point);
        }
    });
    counts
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
                Op::Do(call @ Value::Call(..)) => {
                    let Value::Call(callee, _) = *call else {
                        return;
                    };
                    match &named(&crossings.outputs[callee])[..] {
                        [] => {}
                        [only] => *op = Op::store(only.clone(), call.clone()),
                        places => {
                            let places = places.iter().map(|place| (place.clone(), Storing::Plain));
                            *op = Op::Unpack(places.collect(), call.clone());
                        }
                    }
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
        let blank = Value::zero(program.variables[variable].ty);
        if program.is_local(variable) {
            starts.push(Op::store(Value::Variable(variable), blank).at(None));
        } else {
            program.variables[variable].initial = Some(blank);
        }
    }
    let main = &mut program.routines[0].body;
    let heading = code::heading_length(main);
    main.splice(heading..heading, starts);
}

/// A variable that other routines read, and that is only ever given one literal, is a constant.
fn find_constants(program: &mut Program, crossings: &Crossings, unset: &BTreeSet<Var>) {
    let mut only: HashMap<Var, Option<Value>> = HashMap::new();
    program.walk(&mut |_, stmt| {
        for (variable, _) in stmt.op.stores() {
            let literal = match &stmt.op {
                Op::Store(_, value, _) if value.is_literal() => Some(value.clone()),
                _ => None,
            };
            only.entry(variable)
                .and_modify(|first| *first = None)
                .or_insert(literal);
        }
    });
    for &variable in crossings.inputs.iter().flatten() {
        let about = &mut program.variables[variable];
        if let Some(Some(literal)) = only.get(&variable)
            && !unset.contains(&variable)
            && !about.basic.is_empty()
        {
            (about.scope, about.initial) = (Scope::Constant, Some(literal.clone()));
        }
    }
    let variables = &program.variables;
    for routine in &mut program.routines {
        code::rewrite_lists(&mut routine.body, &mut |list| {
            list.retain(|stmt| {
                !stmt
                    .op
                    .stores()
                    .iter()
                    .any(|s| variables[s.0].scope == Scope::Constant)
            });
        });
    }
}

/// Shares the variables that cross the most boundaries, until no routine has too many.
fn choose_shared(program: &mut Program, crossings: &Crossings) {
    let mut boundaries: HashMap<Var, usize> = HashMap::new();
    for &variable in crossings.inputs.iter().chain(&crossings.outputs).flatten() {
        *boundaries.entry(variable).or_default() += 1;
    }
    let mut counters = HashSet::new();
    program.walk(&mut |_, stmt| {
        counters.extend(stmt.op.count().map(|count| count.variable));
    });
    // What only a GOSUB takes, and gives back, is the argument and the result of a real function.
    let mut arguments: HashSet<Var> = HashSet::new();
    for (index, routine) in program.routines.iter().enumerate() {
        if routine.kind == RoutineKind::Subroutine {
            let (inputs, outputs) = (&crossings.inputs[index], &crossings.outputs[index]);
            arguments.extend(inputs.iter().chain(outputs).filter(|v| boundaries[v] <= 2));
        }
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
            let mut passed = Vec::from_iter(set.iter().copied());
            passed.retain(|&variable| program.variables[variable].scope == Scope::Local);
            passed.sort_by_key(|variable| {
                let is_status = program.variables[*variable].basic.is_empty();
                (
                    !is_status,
                    !counters.contains(variable),
                    boundaries[variable],
                )
            });
            for &variable in passed.iter().skip(most) {
                if most == 0 || !counters.contains(&variable) {
                    program.variables[variable].scope = Scope::Shared;
                }
            }
        }
    }
    let mut share = |least_shared: usize, is_tiresome: &dyn Fn(Var) -> bool| {
        let shared = boundaries
            .keys()
            .filter(|&&v| program.variables[v].scope == Scope::Shared);
        if shared.count() >= least_shared {
            let mut more = Vec::from_iter(boundaries.keys().copied());
            more.retain(|&v| program.is_local(v) && !program.variables[v].basic.is_empty());
            more.retain(|&v| !counters.contains(&v) && is_tiresome(v));
            more.into_iter()
                .for_each(|v| program.variables[v].scope = Scope::Shared);
        }
    };
    // Once anything is shared, so is all that is passed to and fro, and more so with a state.
    share(1, &|variable| boundaries[&variable] > WIDELY_PASSED);
    let pairs = crossings.inputs.iter().zip(&crossings.outputs);
    let updated: HashSet<&Var> = pairs
        .flat_map(|(inputs, outputs)| inputs.intersection(outputs))
        .collect();
    share(MOST_GLOBALS + 1, &|v| {
        boundaries[&v] >= WIDELY_PASSED || updated.contains(&v) && !arguments.contains(&v)
    });
}

/// A global array is local to the main program if nothing else names it.
fn place_arrays(program: &mut Program) {
    let mut elsewhere = HashSet::new();
    program.walk_values(&mut |routine, value| {
        if routine != 0 {
            elsewhere.extend(value.variable());
        }
    });
    for (index, variable) in program.variables.iter_mut().enumerate() {
        if variable.scope == Scope::Global {
            variable.scope = if elsewhere.contains(&index) {
                Scope::Shared
            } else {
                Scope::Local
            };
        }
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
