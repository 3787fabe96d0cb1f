//! Makes a graph reducible, so that each loop has one header, by node splitting.
//!
//! Where a GOTO enters a loop by the side, the code from there to the header is copied. Here line 30
//! is written twice, once before the loop and once in it:
//!
//! ```text
//! 10 IF A THEN 30
//! 20 PRINT "X"
//! 30 PRINT "Y":GOTO 20
//! ```
//!
//! Where that would copy too much, the entrances become the cases of a dispatch loop.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::code::{Op, Program, Scope};
use crate::graph::{self, Exit, Graph, Node};
use crate::job::Job;
use crate::value::{Type, Value};

/// Python allows 20 nested loops.
const DEEPEST_LOOPS: usize = 18;

/// The most statements copied for one loop. A routine may grow by this, and a quarter more.
const LONGEST_COPY: usize = 60;
const MOST_ENTRANCES: usize = 8;

/// The weight of some nodes, a header, and the nodes that must be copied for it to be the only entrance.
type Detour = (usize, usize, BTreeSet<usize>);

/// A graph that keeps its predecessors up to date.
struct Editor<'a> {
    graph: &'a mut Graph,
    before: Vec<BTreeSet<usize>>,
}

impl<'a> Editor<'a> {
    fn new(graph: &'a mut Graph) -> Self {
        let lists = graph::predecessors(graph).into_iter();
        let before = lists.map(BTreeSet::from_iter).collect();
        Self { graph, before }
    }

    fn reachable(&self) -> Vec<usize> {
        Vec::from_iter((0..self.graph.len()).filter(|&node| !self.before[node].is_empty()))
    }

    fn add(&mut self, node: Node) -> usize {
        let index = self.graph.len();
        self.before.push(BTreeSet::new());
        for target in node.targets() {
            self.before[target].insert(index);
        }
        self.graph.push(node);
        index
    }

    fn redirect(&mut self, node: usize, changes: &BTreeMap<usize, usize>) {
        self.graph[node].retarget(|old| {
            let Some(&new) = changes.get(&old) else {
                return old;
            };
            self.before[old].remove(&node);
            self.before[new].insert(node);
            new
        });
    }

    fn sources(&self, nodes: &[usize]) -> BTreeSet<usize> {
        BTreeSet::from_iter(nodes.iter().flat_map(|&node| self.before[node].clone()))
    }

    fn detour(&self, inside: &HashSet<usize>, entrances: &[usize], header: usize) -> Detour {
        let (mut weight, mut nodes) = (0, BTreeSet::new());
        graph::reachable(entrances.iter().copied(), |node| {
            if weight > LONGEST_COPY || node == header || !inside.contains(&node) {
                return Vec::new();
            }
            nodes.insert(node);
            weight += self.graph[node].weight();
            self.graph[node].targets()
        });
        (weight, header, nodes)
    }

    fn copy(&mut self, nodes: BTreeSet<usize>, outside: BTreeSet<usize>) -> Vec<usize> {
        let copy = |node: usize| (node, self.add(self.graph[node].clone()));
        let copies = BTreeMap::from_iter(nodes.into_iter().map(copy));
        for &node in copies.values().chain(&outside) {
            self.redirect(node, &copies);
        }
        copies.into_values().collect()
    }
}

/// `None` if the loops nest too deeply.
pub fn make_reducible(job: Job, program: &mut Program, graph: &mut Graph) -> Option<()> {
    let mut allowance = LONGEST_COPY + graph.iter().map(Node::weight).sum::<usize>() / 4;
    let mut editor = Editor::new(graph);
    let mut regions = vec![(editor.reachable(), 0)];
    while let Some((region, depth)) = regions.pop() {
        for mut cycle in graph::components(&region, |node| editor.graph[node].targets()) {
            if cycle.len() == 1 {
                continue;
            }
            if depth == DEEPEST_LOOPS {
                return None;
            }
            let inside: HashSet<usize> = cycle.iter().copied().collect();
            let mut entrances = cycle.clone();
            entrances.retain(|&node| editor.before[node].iter().any(|n| !inside.contains(n)));
            entrances.sort_by_key(|&node| (editor.graph[node].at, node));
            let headers = entrances
                .iter()
                .filter(|_| entrances.len() <= MOST_ENTRANCES);
            let detours = headers.map(|&header| editor.detour(&inside, &entrances, header));
            let longest = allowance.min(LONGEST_COPY);
            match detours.min().filter(|detour| detour.0 <= longest) {
                Some((weight, header, nodes)) => {
                    allowance -= weight;
                    let mut outside = editor.sources(&entrances);
                    outside.retain(|node| !inside.contains(node));
                    regions.push((editor.copy(nodes, outside), depth));
                    cycle.retain(|&node| node != header);
                }
                None => {
                    let reason = "GOTOs enter this loop at several lines, so it has no one start";
                    dispatch(job, program, &mut editor, &entrances, reason);
                }
            }
            regions.push((cycle, depth + 1));
        }
    }
    Some(())
}

/// Makes a case of every node but those in the middle of straight code.
pub fn dispatch_everything(job: Job, program: &mut Program, graph: &mut Graph) {
    let mut editor = Editor::new(graph);
    let mut cases = editor.reachable();
    cases.retain(|&node| {
        let before = &editor.before[node];
        let is_straight = |&n: &usize| n != 0 && matches!(editor.graph[n].exit, Exit::Goto(_));
        before.len() > 1 || !before.iter().all(is_straight)
    });
    cases.sort_by_key(|&node| (editor.graph[node].at, node));
    let reason = "these jumps would nest too deeply in any other form";
    dispatch(job, program, &mut editor, &cases, reason);
}

/// Sends every jump to one of `cases`, which are in the order of the text, through a `match`.
fn dispatch(job: Job, program: &mut Program, editor: &mut Editor, cases: &[usize], reason: &str) {
    let sources = editor.sources(cases);
    let state = Value::Variable(program.add_variable("next_line", Type::Int, Scope::Local));
    let mut arms: Vec<(u32, usize)> = Vec::new();
    for &node in cases {
        let line = job.line_of(editor.graph[node].at);
        arms.push((arms.last().map_or(line, |last| line.max(last.0 + 1)), node));
    }
    let Some(&(_, last)) = arms.last() else {
        return;
    };
    let comment = Op::Comment(format!("A dispatch loop: {reason}.")).at(None);
    let numbered = arms.iter().map(|&(line, node)| (Value::int(line), node));
    let exit = Exit::Switch(state.clone(), numbered.collect(), last);
    let header = editor.add(Node::new(editor.graph[cases[0]].at, vec![comment], exit));
    for source in sources {
        let mut setters = BTreeMap::new();
        for target in editor.graph[source].targets() {
            let key = |node: usize| (editor.graph[node].at, node);
            if let Ok(arm) = arms.binary_search_by_key(&key(target), |arm| key(arm.1)) {
                let set = Op::store(state.clone(), Value::int(arms[arm].0)).at(None);
                let setter = Node::new(editor.graph[source].at, vec![set], Exit::Goto(header));
                setters.insert(target, editor.add(setter));
            }
        }
        editor.redirect(source, &setters);
    }
}
