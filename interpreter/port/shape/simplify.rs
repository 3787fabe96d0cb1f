//! Rewrites of the graph that make its statements read better.

use std::collections::{BTreeMap, HashMap, HashSet};

use fixedbitset::FixedBitSet;

use crate::code::{Count, Op, Program};
use crate::graph::{self, Exit, Graph, Node, Role};
use crate::liveness::Liveness;
use crate::value::{Value, Var};

/// The most comparisons that separate IFs may bring to one condition.
const LONGEST_CONDITION: usize = 6;

/// What stands in the way of turning a FOR loop into a `for` statement.
#[derive(Default)]
struct Counters {
    /// The routines that can change each counter, directly or by their calls.
    changed_by: HashMap<Var, FixedBitSet>,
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
                    let kept = test.all().filter_map(Value::variable);
                    let is_shared =
                        |&v: &Var| v != counter && *owners.entry(v).or_insert(routine) != routine;
                    this.unknown.extend(kept.filter(is_shared));
                }
            }
        }
        for (counter, ends) in ends {
            let Some(webs) = flow.follow(counter, program.is_local(counter)) else {
                this.unknown.insert(counter);
                continue;
            };
            this.changed_by.insert(counter, webs.writers);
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
        let stored = graph[start].steps.iter().flat_map(|step| step.op.stored());
        let mut saved = stored.filter(|&v| v != count.variable);
        let is_read = known.read_afterwards.contains(&(routine, node.at));
        let last = if is_read { last_value(count) } else { None };
        if !saved.any(|saved| nexts[&node.at] > 1 || known.unknown.contains(&saved))
            && !known.unknown.contains(&count.variable)
            && (!is_read || last.is_some())
            && only_counts(graph, &before, [header, next, done], count.variable, known)
        {
            found.push(([start, header, body, next, done], Count::clone(count), last));
        }
    }
    for ([start, header, body, next, mut done], count, last) in found {
        for part in [start, next] {
            graph[part].steps.retain(|step| step.op.is_comment());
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
    let is_small = |n: &f64| n.fract() == 0.0 && n.abs() < 1e6;
    let whole = |value: &Value| value.constant().filter(is_small);
    let (from, to, step) = (whole(&count.from)?, whole(&count.to)?, whole(&count.step)?);
    let passes = ((to - from) / step).floor() + 1.0;
    (passes.is_finite() && passes >= 1.0).then(|| count.from.plus(passes * step))
}

/// Whether every path to the NEXT comes from the header, and leaves the variable alone. One that
/// comes back in after the last pass does not.
fn only_counts(
    graph: &Graph,
    before: &[Vec<usize>],
    [header, next, done]: [usize; 3],
    counter: Var,
    known: &Counters,
) -> bool {
    let is_end = |node: usize| node == header || node == next;
    let earlier = |node: usize| before[node].iter().copied().filter(|&from| !is_end(from));
    let changes = |node: &Node| {
        let mut callees = node.callees();
        node.steps.iter().any(|step| step.op.stores_in(counter))
            || callees.any(|callee| known.changed_by[&counter].contains(callee))
    };
    let inside = graph::reachable(earlier(next), earlier);
    !inside.contains(0) && !inside.contains(done) && !inside.ones().any(|at| changes(&graph[at]))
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

/// A remark that something jumps past goes with the code below it, so that it is no case of its own.
fn pass_on_comments(graph: &mut Graph) {
    let before = graph::predecessors(graph);
    let mut order = Vec::from_iter((1..graph.len()).filter(|&node| !before[node].is_empty()));
    order.sort_by_key(|&node| graph[node].at);
    for node in order {
        if let Exit::Goto(next) = graph[node].exit
            && graph[node].is_remark()
            && graph[next].at == graph[node].at + 1
            && before[next].iter().all(|&it| graph[it].at < graph[next].at)
        {
            let mut steps = std::mem::take(&mut graph[node].steps);
            steps.append(&mut graph[next].steps);
            graph[next].steps = steps;
        }
    }
}

/// Joins IFs that share a target with `and` or `or`.
pub fn join_conditions(graph: &mut Graph) {
    let before = graph::predecessors(graph);
    let mut in_degree: Vec<usize> = before.iter().map(Vec::len).collect();
    let mut terms = vec![1; graph.len()];
    let mut order = Vec::from_iter((0..graph.len()).filter(|&node| in_degree[node] > 0));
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
                let other = if common == *a { *b } else { *a };
                let test = Value::logic(false, first.is(common == *yes), second.is(common == *a));
                let exit = Exit::Branch(test, common, other);
                [*a, *b].contains(&common).then_some((inner, common, exit))
            };
            let joined = join((*no, *yes)).or_else(|| join((*yes, *no)));
            let Some((inner, common, exit)) = joined else {
                break;
            };
            graph[node].exit = exit;
            terms[node] += terms[inner];
            in_degree[inner] = 0;
            in_degree[common] -= 1;
        }
    }
}
