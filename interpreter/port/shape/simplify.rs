//! Rewrites of the graph that make its statements read better.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::code::{Count, Op, Program, Stmt};
use crate::graph::{self, Exit, Graph, Node, Role};
use crate::liveness::Liveness;
use crate::value::{Value, Var};

/// The most comparisons that separate IFs may bring to one condition.
const LONGEST_CONDITION: usize = 6;

/// What stands in the way of turning a FOR loop into a `for` statement.
#[derive(Default)]
struct Counters {
    /// Routines that can change a counter, directly or by their calls.
    changed_by: HashSet<(usize, Var)>,
    /// FOR statements, in a routine, whose variable can be read after the last pass.
    read_afterwards: HashSet<(usize, usize)>,
    /// Counters that were not followed, and limits or steps that several routines use.
    unknown: HashSet<Var>,
}

impl Counters {
    pub fn new(program: &Program, graphs: &[Graph]) -> Self {
        let (mut flow, starts) = Liveness::of_graphs(program, graphs);
        let (mut this, mut owners) = (Self::default(), HashMap::new());
        // For each counter: the routine, the FOR, and the point after the loop.
        let mut ends: BTreeMap<Var, Vec<(usize, usize, usize)>> = BTreeMap::new();
        for (routine, graph) in graphs.iter().enumerate() {
            for node in graph {
                let (counter, opener) = match &node.role {
                    Role::Header(count) => (count.variable, node.at),
                    Role::Next(opener, counter) => (*counter, *opener),
                    Role::Start | Role::Plain => continue,
                };
                let ends = ends.entry(counter).or_default();
                if let Exit::Branch(test, _, done) = &node.exit {
                    ends.push((routine, opener, starts[routine][*done]));
                    test.walk(&mut |value| {
                        if let Value::Variable(kept) = *value
                            && kept != counter
                            && *owners.entry(kept).or_insert(routine) != routine
                        {
                            this.unknown.insert(kept);
                        }
                    });
                }
            }
        }
        for (counter, ends) in ends {
            let Some(webs) = flow.follow(counter, program.is_local(counter)) else {
                this.unknown.insert(counter);
                continue;
            };
            let writers = webs.writers.ones();
            this.changed_by
                .extend(writers.map(|routine| (routine, counter)));
            let read = ends.into_iter().filter(|end| flow.is_live(end.2));
            this.read_afterwards.extend(read.map(|end| (end.0, end.1)));
        }
        this
    }
}

/// Turns a FOR loop into [`Exit::Each`] where nothing could tell the difference.
pub fn find_counted_loops(program: &Program, graphs: &mut [Graph]) {
    let counters = Counters::new(program, graphs);
    for (routine, graph) in graphs.iter_mut().enumerate() {
        count_loops(graph, routine, &counters);
    }
}

fn count_loops(graph: &mut Graph, routine: usize, known: &Counters) {
    let before = graph::predecessors(graph);
    let mut nexts: HashMap<usize, usize> = HashMap::new();
    for node in graph.iter() {
        if let Role::Next(opener, _) = node.role {
            *nexts.entry(opener).or_default() += 1;
        }
    }
    let mut found = Vec::new();
    for (header, node) in graph.iter().enumerate() {
        let (Role::Header(count), &[a, b]) = (&node.role, &before[header][..]) else {
            continue;
        };
        let (start, next) = match (&graph[a].role, &graph[b].role) {
            (Role::Start, Role::Next(..)) => (a, b),
            (Role::Next(..), Role::Start) => (b, a),
            _ => continue,
        };
        let (body, done) = match (&graph[header].exit, &graph[next].exit) {
            (&Exit::Branch(_, body, done), _) | (&Exit::Goto(body), &Exit::Branch(_, _, done)) => {
                (body, done)
            }
            _ => continue,
        };
        // The variables that hold the limit and the step will be gone.
        let stores = graph[start].steps.iter().flat_map(|step| step.op.stores());
        let mut saved = stores.map(|store| store.0).filter(|&v| v != count.variable);
        let is_read = known.read_afterwards.contains(&(routine, node.at));
        let last = if is_read { last_value(count) } else { None };
        if !saved.any(|saved| nexts[&node.at] > 1 || known.unknown.contains(&saved))
            && !known.unknown.contains(&count.variable)
            && (!is_read || last.is_some())
            && only_counts(graph, &before, [header, next, done], count, known)
        {
            found.push(([start, header, body, next, done], Count::clone(count), last));
        }
    }
    for ([start, header, body, next, mut done], count, last) in found {
        for part in [start, next] {
            graph[part]
                .steps
                .retain(|step| matches!(step.op, Op::Comment(_)));
        }
        if let Some(last) = last {
            let at = graph[next].at;
            let store = Op::store(Value::Variable(count.variable), last).at(at);
            graph.push(Node::new(at, vec![store], Exit::Goto(done)));
            done = graph.len() - 1;
        }
        graph[header].exit = Exit::Each(count, body, done);
        graph[next].exit = Exit::Goto(header);
    }
}

/// What the counter holds after the loop, if that is a small whole constant.
fn last_value(count: &Count) -> Option<Value> {
    let whole = |value: &Value| {
        value
            .constant()
            .filter(|n| n.fract() == 0.0 && n.abs() < 1e6)
    };
    let (from, to, step) = (whole(&count.from)?, whole(&count.to)?, whole(&count.step)?);
    let passes = ((to - from) / step).floor() + 1.0;
    (passes.is_finite() && passes >= 1.0).then(|| count.from.clone().plus(passes * step))
}

/// Whether every path to the NEXT comes from the header, and leaves the variable alone. One that
/// comes back in after the last pass does not.
fn only_counts(
    graph: &Graph,
    before: &[Vec<usize>],
    [header, next, done]: [usize; 3],
    count: &Count,
    known: &Counters,
) -> bool {
    let is_end = |node: usize| node == header || node == next;
    let earlier = |node: usize| before[node].iter().copied().filter(|&from| !is_end(from));
    graph::reachable(earlier(next), earlier).ones().all(|node| {
    let changes = |part: &Value| matches!(*part, Value::Call(callee, _) if known.changed_by.contains(&(callee, count.variable)));
    let stores = |step: &Stmt| step.op.stores_in(count.variable);
    node != 0 && node != done && !graph[node].steps.iter().any(stores) && !graph[node].values().any(|value| value.contains(changes))
})
}

/// Jump threading: sends each jump past any nodes that only jump again.
pub fn skip_empty_nodes(graph: &mut Graph) {
    pass_on_comments(graph);
    let mut ends: Vec<Option<usize>> = vec![None; graph.len()];
    for first in 0..graph.len() {
        let (mut path, mut node) = (Vec::new(), first);
        while ends[node].is_none() {
            ends[node] = Some(node);
            path.push(node);
            // A jump to the start of a `for` is not a jump to its next pass.
            match (&graph[node].exit, &graph[node].role) {
                (_, Role::Start) => {}
                (&Exit::Goto(target), _) if graph[node].steps.is_empty() => node = target,
                _ => {}
            }
        }
        let end = ends[node];
        path.into_iter().for_each(|passed| ends[passed] = end);
    }
    for node in graph {
        node.retarget(|target| ends[target].unwrap_or(target));
        if let (Exit::Branch(value, ..) | Exit::Switch(value, ..), &[only]) =
            (&node.exit, &node.targets()[..])
        {
            node.steps.push(Op::Do(value.clone()).at(node.at));
            node.exit = Exit::Goto(only);
        }
    }
}

/// A remark that something jumps to goes with the code below it, so that it is no case of its own.
fn pass_on_comments(graph: &mut Graph) {
    let before = graph::predecessors(graph);
    let mut order: Vec<usize> = (1..graph.len())
        .filter(|&node| !before[node].is_empty())
        .collect();
    order.sort_by_key(|&node| graph[node].at);
    let mut passed: Vec<Vec<Stmt>> = vec![Vec::new(); graph.len()];
    for node in order {
        let mut steps = std::mem::take(&mut passed[node]);
        let only_comments = graph[node]
            .steps
            .iter()
            .all(|step| matches!(step.op, Op::Comment(_)));
        steps.append(&mut graph[node].steps);
        match graph[node].exit {
            Exit::Goto(next)
                if only_comments
                    && graph[next].at == graph[node].at + 1
                    && matches!(graph[node].role, Role::Plain)
                    && passed[next].is_empty()
                    && before[next]
                        .iter()
                        .all(|&other| graph[other].at < graph[next].at) =>
            {
                passed[next] = steps;
            }
            _ => graph[node].steps = steps,
        }
    }
}

/// Joins IFs that share a target with `and` or `or`.
pub fn join_conditions(graph: &mut Graph) {
    let before = graph::predecessors(graph);
    let mut in_degree: Vec<usize> = before.iter().map(Vec::len).collect();
    let mut terms = vec![1; graph.len()];
    let mut order: Vec<usize> = (0..graph.len())
        .filter(|&node| in_degree[node] > 0)
        .collect();
    order.sort_by_key(|&node| graph[node].at);
    // The second pass joins a condition to one that the first pass made.
    for &node in order.iter().chain(&order) {
        while let Exit::Branch(first, yes, no) = &graph[node].exit
            && in_degree[node] > 0
        {
            let join = |(inner, common): (usize, usize)| {
                let Exit::Branch(second, a, b) = &graph[inner].exit else {
                    return None;
                };
                let fits = terms[node] + terms[inner] <= LONGEST_CONDITION;
                if !fits || in_degree[inner] != 1 || !graph[inner].steps.is_empty() {
                    return None;
                }
                let first = if common == *yes {
                    first.clone()
                } else {
                    first.clone().negated()
                };
                let (second, other) = match common {
                    _ if common == *a => (second.clone(), *b),
                    _ if common == *b => (second.clone().negated(), *a),
                    _ => return None,
                };
                Some((
                    inner,
                    common,
                    Exit::Branch(Value::logic(false, first, second), common, other),
                ))
            };
            let Some((inner, common, exit)) = join((*no, *yes)).or_else(|| join((*yes, *no)))
            else {
                break;
            };
            graph[node].exit = exit;
            terms[node] += terms[inner];
            in_degree[inner] = 0;
            in_degree[common] -= 1;
        }
    }
}
