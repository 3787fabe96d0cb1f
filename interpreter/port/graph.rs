//! One routine as a graph of jumps, before it has any structure.

use std::collections::HashMap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::code::{Count, Jump, Op, Stmt};
use super::value::{Value, Var};

/// Node 0 is the entry, and nothing jumps to it.
pub type Graph = Vec<Node>;

#[derive(Clone, Debug)]
pub struct Node {
    /// The BASIC statement that it came from, or the number of statements for the end.
    pub at: usize,
    pub steps: Vec<Stmt>,
    pub exit: Exit,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub enum Exit {
    Goto(usize),
    /// To the first node if the condition holds.
    Branch(Value, usize, usize),
    /// To the node of a case, or else to the last.
    Switch(Value, Vec<(Value, usize)>, usize),
    /// To the first node with the next value, or else to the second.
    Each(Count, usize, usize),
    Leave(Op),
}

pub const RETURN: Exit = Exit::Leave(Op::Jump(Jump::Return));

/// The parts of a FOR loop, which may yet become one `for` statement.
#[derive(Clone, Debug)]
pub enum Role {
    Plain,
    Start,
    Header(Rc<Count>),
    /// With the statement of its FOR, and the counter.
    Next(usize, Var),
}

impl Node {
    pub fn new(at: usize, steps: Vec<Stmt>, exit: Exit) -> Self {
        Self {
            at,
            steps,
            exit,
            role: Role::Plain,
        }
    }

    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// A node with no steps.
    pub fn bare(at: usize, exit: Exit) -> Self {
        Self::new(at, Vec::new(), exit)
    }

    /// The nodes that can follow it, each once.
    pub fn targets(&self) -> Vec<usize> {
        let mut targets = match &self.exit {
            Exit::Goto(target) => vec![*target],
            Exit::Branch(_, first, second) | Exit::Each(_, first, second) => vec![*first, *second],
            Exit::Switch(_, cases, rest) => cases.iter().map(|c| c.1).chain([*rest]).collect(),
            Exit::Leave(_) => Vec::new(),
        };
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    pub fn retarget(&mut self, mut change: impl FnMut(usize) -> usize) {
        match &mut self.exit {
            Exit::Goto(target) => *target = change(*target),
            Exit::Branch(_, first, second) | Exit::Each(_, first, second) => {
                (*first, *second) = (change(*first), change(*second));
            }
            Exit::Switch(_, cases, rest) => {
                cases.iter_mut().for_each(|case| case.1 = change(case.1));
                *rest = change(*rest);
            }
            Exit::Leave(_) => {}
        }
    }

    /// The values that its exit evaluates.
    pub fn exit_values(&self) -> Vec<&Value> {
        match &self.exit {
            Exit::Goto(_) => Vec::new(),
            Exit::Branch(value, ..) | Exit::Switch(value, ..) => vec![value],
            Exit::Each(count, ..) => vec![&count.from, &count.to, &count.step],
            Exit::Leave(op) => op.values(),
        }
    }

    /// The values that its steps and its exit evaluate.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let steps = self.steps.iter().flat_map(|step| step.op.values());
        steps.chain(self.exit_values())
    }

    pub fn callees(&self) -> impl Iterator<Item = usize> {
        self.values().flat_map(Value::all).filter_map(Value::callee)
    }

    /// A bare RETURN or END is as short as a jump to it.
    pub fn is_bare_exit(&self) -> bool {
        self.steps.is_empty() && matches!(self.exit, Exit::Leave(_))
    }

    pub fn returns(&self) -> bool {
        matches!(self.exit, Exit::Leave(Op::Jump(_) | Op::Return(_)))
    }

    pub fn count(&self) -> Option<&Count> {
        match &self.exit {
            Exit::Each(count, ..) => Some(count),
            _ => None,
        }
    }

    pub fn is_count(&self) -> bool {
        self.count().is_some()
    }

    pub fn is_remark(&self) -> bool {
        matches!((&self.role, &self.exit), (Role::Plain, Exit::Goto(_)))
            && !self.steps.is_empty()
            && self.steps.iter().all(|step| step.op.is_comment())
    }

    /// The statements that it makes, apart from comments and a return.
    pub fn lines(&self) -> usize {
        let comments = self.steps.iter().filter(|step| step.op.is_comment());
        self.weight() - comments.count() - usize::from(self.returns())
    }

    /// Roughly how many lines of code it makes.
    pub fn weight(&self) -> usize {
        self.steps.len() + usize::from(!matches!(self.exit, Exit::Goto(_)))
    }
}

/// All that can be reached from `starts`, by the worklist algorithm. `successors` sees each once.
pub fn reachable<I: IntoIterator<Item = usize>>(
    starts: impl IntoIterator<Item = usize>,
    mut successors: impl FnMut(usize) -> I,
) -> FixedBitSet {
    let (mut seen, mut worklist) = (FixedBitSet::new(), Vec::from_iter(starts));
    while let Some(node) = worklist.pop() {
        if !seen.contains(node) {
            seen.grow_and_insert(node);
            worklist.extend(successors(node));
        }
    }
    seen
}

/// The nodes that can be reached from `starts` by way of those that pass the test.
pub fn reach(graph: &Graph, starts: &[usize], may_enter: impl Fn(usize) -> bool) -> FixedBitSet {
    reachable(starts.iter().copied(), |node| {
        let targets = graph[node].targets().into_iter();
        targets.filter(|&to| may_enter(to))
    })
}

/// For each node, those that lead to it and can be reached from the entry.
pub fn predecessors(graph: &Graph) -> Vec<Vec<usize>> {
    let mut before = vec![Vec::new(); graph.len()];
    reachable([0], |node| {
        let targets = graph[node].targets();
        targets.iter().for_each(|&to| before[to].push(node));
        targets
    });
    before
}

/// The strongly connected components among `nodes`. Each comes before all that lead to it.
pub fn components(nodes: &[usize], targets: impl Fn(usize) -> Vec<usize>) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<usize, ()>::new();
    let indexes: HashMap<_, _> = nodes.iter().map(|&n| (n, graph.add_node(n))).collect();
    for node in nodes {
        for target in targets(*node).iter().filter_map(|to| indexes.get(to)) {
            graph.add_edge(indexes[node], *target, ());
        }
    }
    // Unlike `tarjan_scc`, this does not recurse, so a long chain cannot overflow the stack.
    let members = |group: Vec<_>| group.into_iter().map(|index| graph[index]).collect();
    kosaraju_scc(&graph).into_iter().map(members).collect()
}

/// For each node, a number that it shares with all in its strongly connected component.
pub fn groups(edges: &[Vec<usize>]) -> Vec<usize> {
    let mut groups = Vec::from_iter(0..edges.len());
    for members in components(&groups, |node| edges[node].clone()) {
        members.iter().for_each(|&node| groups[node] = members[0]);
    }
    groups
}

/// How much more a search may do. It keeps the time in step with the listing.
#[derive(Default)]
pub struct Budget(pub usize);

impl Budget {
    /// `None` once it has run out.
    pub fn spend(&mut self, amount: usize) -> Option<()> {
        self.0 = self.0.saturating_sub(amount);
        (self.0 > 0).then_some(())
    }
}
