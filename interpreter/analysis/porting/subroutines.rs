//! Follows a variable through GOSUBs.

use std::collections::{BTreeSet, HashMap, HashSet};

use language::resolve::Program;
use language::resolve::program::{Kind, SymbolId};

use crate::flow::{Flow, callees};
use crate::reach::Graph;
use crate::usage::{Access, Usage};

/// What can happen from a statement on, until its RETURN.
pub struct Body {
    pub entry: usize,
    pub returns: Vec<usize>,
    /// With those that the subroutines that it calls set.
    pub sets: BTreeSet<SymbolId>,
}

pub fn bodies(
    program: &Program,
    flow: &Flow,
    usage: &Usage,
    entries: impl Iterator<Item = usize>,
) -> Vec<Body> {
    let own = flow.graph();
    let with_calls = Graph::new(program.statements.len(), |at| {
        [flow.successors(at), &callees(program, at)].concat()
    });
    let body = |entry: usize| {
        let reached = with_calls.reach([entry]);
        let set = usage.iter().filter(|(_, uses)| {
            uses.iter()
                .any(|it| it.access == Access::Set && reached[it.statement])
        });
        Body {
            entry,
            returns: own
                .reach([entry])
                .ones()
                .filter(|&at| matches!(program.statements[at].kind, Kind::Return))
                .collect(),
            sets: set.map(|(&symbol, _)| symbol).collect(),
        }
    };
    entries.map(body).collect()
}

/// A statement that `reads` a variable, on a path from `start` that has none that `sets` it.
///
/// A subroutine is searched once, however many call it. If some path gets through it, the search
/// goes on after each GOSUB that has entered it, and not after the others.
pub fn first_read(
    program: &Program,
    flow: &Flow,
    bodies: &[Body],
    start: usize,
    reads: impl Fn(usize) -> bool,
    sets: impl Fn(usize) -> bool,
) -> Option<usize> {
    // Each statement is paired with the entry by which the search came into its subroutine.
    let (mut pending, mut seen) = (BTreeSet::from([(start, None)]), HashSet::new());
    let (mut after_calls, mut passed) = (HashMap::<usize, Vec<_>>::new(), HashSet::new());
    while let Some((at, entry)) = pending.pop_first() {
        if at >= program.statements.len() || !seen.insert((at, entry)) {
            continue;
        } else if reads(at) {
            return Some(at);
        }
        match (&program.statements[at].kind, entry) {
            (Kind::Clear, _) => {}
            _ if sets(at) => {}
            (Kind::Return, Some(entry)) => {
                passed.insert(entry);
                pending.extend(after_calls.remove(&entry).into_iter().flatten());
            }
            (Kind::Return, None) => {
                let owners = flow
                    .subroutines
                    .iter()
                    .zip(bodies)
                    .filter(|(_, body)| body.returns.contains(&at));
                pending.extend(
                    owners
                        .flat_map(|(it, _)| &it.callers)
                        .map(|caller| (caller + 1, None)),
                );
            }
            (kind, _) if kind.is_gosub() => {
                for callee in callees(program, at) {
                    pending.insert((callee, Some(callee)));
                    after_calls.entry(callee).or_default().push((at + 1, entry));
                    pending.extend(passed.contains(&callee).then_some((at + 1, entry)));
                }
            }
            _ => pending.extend(flow.successors(at).iter().map(|&to| (to, entry))),
        }
    }
    None
}
