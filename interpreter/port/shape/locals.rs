//! Declares local variables, and marks the stores that nothing reads.
//!
//! rustc warns of an unread store, a needless first value and a needless `mut`, so this judges by the
//! statements as written, as it does. In `a = 1; if c { a = 2 }; print(a + b)`, `b` is live at the entry
//! and so starts as zero, and one store of `a` leads to another, so it is mutable.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use crate::code::{self, Op, Program, Stmt, Storing, size};
use crate::job::Job;
use crate::liveness::Liveness;
use crate::value::{Value, Var};

/// Positions count a routine's statements in the order written, from 0.
#[derive(Default)]
struct Mentions {
    positions: Vec<usize>,
    /// The points that store it.
    stores: Vec<usize>,
}

/// For each point that stores a variable, the first and the last that read what it stores.
type Readers = HashMap<(usize, Var), Option<RangeInclusive<usize>>>;

pub fn declare(job: Job, program: &mut Program) {
    let (mut flow, points) = Liveness::of_statements(program, true);
    let is_local = |program: &Program, v: Var| program.is_local(v) && !program.is_array(v);
    let (mut readers, mut inputs) = (Readers::new(), HashMap::new());
    for variable in (0..program.variables.len()).filter(|&v| is_local(program, v)) {
        let Some(webs) = flow.follow(variable, true) else {
            continue;
        };
        let mut spans = vec![None; webs.count];
        for (point, web) in webs.reads {
            let (first, last) = spans[web].unwrap_or((point, point));
            spans[web] = Some((point.min(first), point.max(last)));
        }
        for (point, web) in webs.stores {
            let span = web.and_then(|web| spans[web]);
            readers.insert((point, variable), span.map(|(first, last)| first..=last));
        }
        let routines = webs.inputs.iter().map(|input| input.0);
        inputs.insert(variable, HashSet::<_>::from_iter(routines));
    }
    let mut rest = &points[..];
    program.rewrite_bodies(|program, routine, body| {
        let (points, has_scopes) = (rest.split_off(..size(body)), job.backend.has_block_scopes);
        let mut mentions = mark(body, points.unwrap_or_default(), &readers, has_scopes);
        let mut parameters = program.routines[routine].parameters.clone();
        let is_input = |v: &Var| inputs.get(v).is_none_or(|all| all.contains(&routine));
        // A parameter that is only stored in, or set before it is read, is declared afresh.
        mentions.retain(|v, _| is_local(program, *v) && !(parameters.contains(v) && is_input(v)));
        if has_scopes {
            declare_in_place(body, &mut 0, &mut mentions, &parameters);
        }
        let declarations = mentions.iter().map(|(&variable, Mentions { stores, .. })| {
            let zeroed = is_input(&variable);
            let mutable = !stores.is_empty() && (zeroed || flow.can_repeat(stores));
            Op::Declare {
                variable,
                zeroed,
                mutable,
            }
            .at(None)
        });
        let heading = code::heading_length(body);
        body.splice(heading..heading, declarations);
        parameters.retain(|v| is_local(program, *v) && !is_input(v));
        program.routines[routine].unread = parameters;
    });
}

/// Marks the unread stores, and the counters that their loops can declare. Gives all other mentions.
fn mark(
    body: &mut [Stmt],
    points: &[(usize, usize)],
    readers: &Readers,
    has_scopes: bool,
) -> BTreeMap<Var, Mentions> {
    let (mut all, mut position) = (BTreeMap::<Var, Mentions>::new(), 0);
    // For each counter, the last position in the loop that has declared it.
    let mut hidden = HashMap::new();
    code::walk_mut(body, &mut |op| {
        let is_seen = |variable: &Var| hidden.get(variable).is_none_or(|&end| end < position);
        for variable in operands(op).filter(is_seen) {
            all.entry(variable).or_default().positions.push(position);
        }
        let is_steady = |counter: Var| !code::ops(op.bodies()[0]).any(|op| op.stores_in(counter));
        let count = op
            .count()
            .filter(|count| has_scopes && is_steady(count.variable));
        let (point, end) = (
            points[position].1,
            count.map(|_| position + size(op.bodies()[0])),
        );
        for (&mut variable, storing) in op.stores_mut() {
            match (readers.get(&(point, variable)), end) {
                (Some(None), _) => *storing = Storing::Unread,
                (Some(Some(span)), Some(end))
                    if point < *span.start() && *span.end() <= points[end].1 =>
                {
                    *storing = Storing::Declares { mutable: false };
                    hidden.insert(variable, end);
                }
                _ => {
                    let mentions = all.entry(variable).or_default();
                    mentions.positions.push(position);
                    mentions.stores.push(point);
                }
            }
        }
        position += 1;
    });
    all
}

/// The variables that a statement reads, apart from one that it only updates.
fn operands(op: &Op) -> impl Iterator<Item = Var> {
    let values = match (op, op.update()) {
        (Op::Store(Value::Variable(_), ..), Some((_, by))) => vec![by],
        _ => op.values(),
    };
    values
        .into_iter()
        .flat_map(Value::all)
        .filter_map(Value::variable)
}

/// A store declares its variable if all other mentions follow it in the same block.
fn declare_in_place(
    body: &mut [Stmt],
    position: &mut usize,
    mentions: &mut BTreeMap<Var, Mentions>,
    parameters: &[Var],
) {
    let end = *position + size(body);
    for Stmt { op, .. } in body {
        let can_declare = |(variable, storing): (Var, Storing)| {
            let positions = mentions
                .get(&variable)
                .map_or(&[][..], |all| &all.positions);
            let is_first = positions.first() == Some(position) && positions.last() < Some(&end);
            let is_read = op
                .all_values()
                .any(|value| value.variable() == Some(variable));
            storing == Storing::Unread || is_first && !is_read && !parameters.contains(&variable)
        };
        if op.count().is_none() && op.stores().into_iter().all(can_declare) {
            for (variable, storing) in op.stores_mut() {
                if *storing == Storing::Plain
                    && let Some(all) = mentions.remove(variable)
                {
                    let mutable = all.stores.len() > 1;
                    *storing = Storing::Declares { mutable };
                }
            }
        }
        *position += 1;
        for inner in op.bodies_mut() {
            declare_in_place(inner, position, mentions, parameters);
        }
    }
}
