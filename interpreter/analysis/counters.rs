//! Finds a GOSUB or a call inside `FOR i` that sets `i`, and then comes back.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use language::diagnostic::{Diagnostic, excerpt};
use language::resolve::Program;
use language::resolve::program::{ExprKind, Kind, RoutineKind, Scope, SymbolId};

use super::flow::{Flow, callees};
use super::reach::Graph;
use super::tokens::Tokens;
use super::usage::{Access, Usage};
use super::warning;

/// How many loops around a call, and statements after it, are looked at. It keeps the work linear.
const HORIZON: usize = 16;
/// Added to a counter's number, it stands for putting the counter back as it was.
const RESTORED: u32 = 1 << 16;

struct Loop {
    counter: SymbolId,
    /// From its FOR to its last NEXT.
    statements: RangeInclusive<usize>,
}

/// A way into a subroutine or a procedure from inside a loop.
struct Call<'a> {
    statement: usize,
    entry: usize,
    within: &'a Loop,
}

pub fn check(program: &Program, tokens: &Tokens, flow: &Flow, usage: &Usage) -> Vec<Diagnostic> {
    let statements = &program.statements;
    let (entered, loops) = (entered(program), loops(program, flow));
    let all_calls = calls_in_loops(flow, &entered, &loops);
    if all_calls.is_empty() {
        return Vec::new();
    }
    let mut changes: Vec<Vec<u32>> = vec![Vec::new(); statements.len()];
    let counters: HashSet<SymbolId> = all_calls.iter().map(|call| call.within.counter).collect();
    for counter in counters {
        let sets = usage.get(&counter).into_iter().flatten();
        for set in sets.filter(|found| found.access == Access::Set) {
            changes[set.statement].push(counter.0.into());
        }
    }
    let restorations = restorations(program);
    for (counter, places) in &restorations {
        for &at in places {
            changes[at].push(RESTORED + u32::from(counter.0));
        }
    }
    let returns = (0..statements.len())
        .filter(|&at| matches!(statements[at].kind, Kind::Return | Kind::Leave(_)));
    let comes_back = flow.graph().reversed().reach(returns);

    let (mut findings, mut reported) = (Vec::new(), HashSet::new());
    for is_local in [false, true] {
        // Each call of a procedure has fresh locals, so only a GOSUB can change its caller's.
        let may_change = |at: usize| !is_local || statements[at].kind.is_gosub();
        let graph = Graph::new(statements.len(), |at| {
            let entries = entered[at].iter().filter(|_| may_change(at));
            let onward = flow.successors(at).iter().chain(entries).copied();
            onward.filter(|&next| comes_back.contains(next)).collect()
        });
        let is_suspect = |call: &&Call| {
            is_local != (program.symbol(call.within.counter).scope == Scope::Global)
                && may_change(call.statement)
                && comes_back.contains(call.entry)
        };
        let suspects: Vec<&Call> = all_calls.iter().filter(is_suspect).collect();
        let entries: Vec<usize> = suspects.iter().map(|call| call.entry).collect();
        let totals = graph.gather(&entries, |at| changes[at].clone());
        for (call, total) in suspects.into_iter().zip(totals.unwrap_or_default()) {
            let (counter, body) = (&call.within.counter, &call.within.statements);
            let find = |item: u32| total.binary_search_by_key(&item, |found| found.0).ok();
            let places = restorations.get(counter).map_or(&[][..], Vec::as_slice);
            let next_place = places.get(places.partition_point(|&at| at < call.statement));
            if let Some(found) = find(counter.0.into())
                && find(RESTORED + u32::from(counter.0)).is_none()
                && !next_place.is_some_and(|at| body.contains(at))
                && reported.insert(body.start())
            {
                findings.push(finding(program, tokens, call, total[found].1 as usize));
            }
        }
    }
    findings
}

/// The subroutines and procedures that each statement enters.
fn entered(program: &Program) -> Vec<Vec<usize>> {
    let mut entered = vec![Vec::new(); program.statements.len()];
    for (at, statement) in program.statements.iter().enumerate() {
        if statement.kind.is_gosub() {
            entered[at] = callees(program, at);
        }
    }
    for (at, id, _) in program.calls() {
        let routine = program.routine(id);
        if routine.kind == RoutineKind::Procedure {
            entered[at].push(routine.statements.start + 1);
        }
    }
    entered
}

/// In the order of their FORs. A loop ends before the next FOR of its counter.
fn loops(program: &Program, flow: &Flow) -> Vec<Loop> {
    let mut loops: Vec<Loop> = Vec::new();
    let mut latest: HashMap<SymbolId, usize> = HashMap::new();
    for (at, statement) in program.statements.iter().enumerate() {
        if let Kind::For(header) = &statement.kind {
            let counter = header.counter.symbol;
            latest.insert(counter, loops.len());
            let statements = at..=at;
            loops.push(Loop {
                counter,
                statements,
            });
        }
        for &opener in flow.closing(at).map_or(&[][..], |closing| &closing.openers) {
            if let Ok(index) = loops.binary_search_by_key(&opener, |open| *open.statements.start())
                && latest[&loops[index].counter] == index
            {
                loops[index].statements = opener..=at;
            }
        }
    }
    loops
}

fn calls_in_loops<'a>(flow: &Flow, entered: &[Vec<usize>], loops: &'a [Loop]) -> Vec<Call<'a>> {
    let mut to_come = loops.iter().peekable();
    let (mut open, mut found): (Vec<&Loop>, Vec<Call>) = (Vec::new(), Vec::new());
    for (statement, entries) in entered.iter().enumerate() {
        open.retain(|within| within.statements.contains(&statement));
        for &within in &open {
            if !entries.is_empty() && !leaves(flow, statement, within) {
                found.extend(entries.iter().map(|&entry| Call {
                    statement,
                    entry,
                    within,
                }));
            }
        }
        open.extend(to_come.next_if(|next| *next.statements.start() == statement));
        open.drain(..open.len().saturating_sub(HORIZON));
    }
    found
}

/// Whether control goes straight out of the loop from here, as a search does once it has found.
fn leaves(flow: &Flow, mut at: usize, within: &Loop) -> bool {
    for _ in 0..HORIZON {
        match flow.successors(at) {
            [] => return true,
            [next] if !within.statements.contains(next) => return true,
            [next] => at = *next,
            _ => return false,
        }
    }
    false
}

/// For each variable, the statements such as `I=T` in a program that also has `T=I`, in order.
fn restorations(program: &Program) -> HashMap<SymbolId, Vec<usize>> {
    let mut copies: Vec<(usize, SymbolId, SymbolId)> = Vec::new();
    for (at, statement) in program.statements.iter().enumerate() {
        for step in statement.kind.assignments() {
            if let ExprKind::Variable(from) = step.value.unconverted().kind {
                copies.push((at, from, step.place.symbol));
            }
        }
    }
    let pairs: HashSet<(SymbolId, SymbolId)> =
        copies.iter().map(|&(_, from, to)| (from, to)).collect();
    let mut restorations: HashMap<SymbolId, Vec<usize>> = HashMap::new();
    for (at, from, to) in copies {
        if pairs.contains(&(to, from)) {
            restorations.entry(to).or_default().push(at);
        }
    }
    restorations
}

fn finding(program: &Program, tokens: &Tokens, call: &Call, setter: usize) -> Diagnostic {
    let statement = &program.statements[call.statement];
    let mut help = "use another variable in the procedure, or do not share this one";
    let mut what = "call";
    if statement.kind.is_gosub() {
        (what, help) = ("GOSUB", "use another variable in the subroutine");
    }
    let message = format!(
        "this {what} sets `{}` in line {}, while the FOR in line {} counts with it",
        excerpt(program.text(tokens.name_of(call.within.counter))),
        program.line_place(setter),
        program.line_place(*call.within.statements.start())
    );
    warning("changed-counter", statement.span, message).with_help(help)
}
