//! Liveness analysis: follows one variable at a time backwards from where it is read, through calls
//! and returns, until it meets a store.
//!
//! The stores and reads that this connects are a web. Two webs of one variable never hold a value at
//! the same time, so each can be a variable of its own. Here Q has two, lines 10-20 and 30-50:
//!
//! ```text
//! 10 INPUT Q          30 Q=1
//! 20 PRINT Q          40 IF RND(1)<.5 THEN Q=2
//!                     50 PRINT Q
//! ```
//!
//! `Q=Q+1` is no new use of Q: the value passes through it, and it is idle if nothing reads the sum.
//! A web that is live at a routine's entry is an input of it, and one live at its exit an output.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use petgraph::unionfind::UnionFind;

use super::code::{Head, Jump, Op, Program, Stmt};
use super::graph::{Budget, Exit, Graph, reachable};
use super::value::{Operator, Value, Var};

/// The steps allowed for each point. Any variables left when they run out are not followed.
const EFFORT: usize = 60;
const LEAST_EFFORT: usize = 2_000_000;

/// A place in a routine, which reads, then calls, then stores.
#[derive(Default)]
struct Point {
    routine: usize,
    before: Vec<usize>,
    /// Each routine that it calls, with whether the call is all that it does.
    calls: Vec<(usize, bool)>,
    /// It never comes back, so no caller sees what its calls change.
    halts: bool,
}

#[derive(Default)]
pub struct Liveness {
    points: Vec<Point>,
    /// The points that read each variable, that store it, and that update it, in order.
    reads: Vec<Vec<usize>>,
    stores: Vec<Vec<usize>>,
    updates: Vec<Vec<usize>>,
    /// The points that call each routine.
    call_sites: Vec<Vec<usize>>,
    /// For each point, the number of the latest search to find a variable live there, and the
    /// point's place in that search.
    live: Vec<(usize, usize)>,
    searches: usize,
    budget: Budget,
    /// It judges as a compiler would: any `for` can have no pass, and any `*=` or `+=` is an update.
    as_written: bool,
}

/// The webs of one variable. They are numbered from 0, in the order of their first reads.
#[derive(Default)]
pub struct Webs {
    pub count: usize,
    /// Each point that reads the variable, with the web that it reads.
    pub reads: Vec<(usize, usize)>,
    /// Each point that stores it, with no web if nothing reads that store.
    pub stores: Vec<(usize, Option<usize>)>,
    /// The routines that need its value from their callers, or from the start of the program.
    pub inputs: Vec<(usize, usize)>,
    /// The routines that hand a value back.
    pub outputs: Vec<(usize, usize)>,
    /// The webs that a call inside an expression can change.
    pub side_effects: Vec<usize>,
    /// The routines that can change it, directly or by their calls.
    pub writers: FixedBitSet,
}

impl Liveness {
    /// Points `2r` and `2r + 1` are the entry and the exit of routine `r`.
    fn new(program: &Program, as_written: bool) -> Self {
        let for_each_variable = vec![Vec::new(); program.variables.len()];
        let mut flow = Self {
            reads: for_each_variable.clone(),
            stores: for_each_variable.clone(),
            updates: for_each_variable,
            call_sites: vec![Vec::new(); program.routines.len()],
            budget: Budget(LEAST_EFFORT),
            as_written,
            ..Self::default()
        };
        for point in 0..2 * program.routines.len() {
            flow.add(point / 2, Vec::new());
        }
        flow
    }

    /// With the first point of each node of each graph.
    pub fn of_graphs(program: &Program, graphs: &[Graph]) -> (Self, Vec<Vec<usize>>) {
        let mut flow = Self::new(program, false);
        let mut all_starts = Vec::new();
        for (routine, graph) in graphs.iter().enumerate() {
            let (mut starts, mut ends) = (Vec::new(), Vec::new());
            for node in graph {
                let mut point = flow.add(routine, Vec::new());
                starts.push(point);
                for step in node.steps.iter().filter(|step| !step.op.is_comment()) {
                    flow.describe(point, &step.op);
                    point = flow.add(routine, vec![point]);
                }
                for value in node.exit_values() {
                    flow.note(point, value, false);
                }
                flow.points[point].halts = matches!(node.exit, Exit::Leave(Op::Halt(_)));
                ends.push(point);
            }
            flow.points[starts[0]].before.push(2 * routine);
            for (node, end) in graph.iter().zip(ends) {
                for target in node.targets() {
                    flow.points[starts[target]].before.push(end);
                }
                if node.returns() {
                    flow.points[2 * routine + 1].before.push(end);
                }
            }
            all_starts.push(starts);
        }
        (flow, all_starts)
    }

    /// With the points at which each statement reads and stores, in the order written.
    pub fn of_statements(program: &Program, as_written: bool) -> (Self, Vec<(usize, usize)>) {
        let mut builder = Builder {
            flow: Self::new(program, as_written),
            routine: 0,
            points: Vec::new(),
            jumps: BTreeMap::new(),
        };
        for (index, routine) in program.routines.iter().enumerate() {
            builder.routine = index;
            let mut ends = builder.list(&routine.body, vec![2 * index]);
            ends.extend(builder.taken(Jump::Return));
            builder.flow.points[2 * index + 1].before = ends;
        }
        (builder.flow, builder.points)
    }

    fn add(&mut self, routine: usize, before: Vec<usize>) -> usize {
        self.points.push(Point {
            routine,
            before,
            ..Point::default()
        });
        self.live.push((0, 0));
        self.budget.0 += EFFORT;
        self.points.len() - 1
    }

    fn describe(&mut self, point: usize, op: &Op) {
        if let (Op::Store(place @ Value::Variable(variable), ..), Some((operator, by))) =
            (op, op.update())
        {
            let counts = by.is_literal() && matches!(operator, Operator::Add | Operator::Subtract);
            if counts || self.as_written && !by.contains(|part| part == place) {
                self.updates[*variable].push(point);
                return self.note(point, by, false);
            }
        }
        self.points[point].halts = matches!(op, Op::Halt(_));
        for value in op.values() {
            self.note(point, value, matches!(op, Op::Do(_) | Op::Halt(_)));
        }
        if op.count().is_none() {
            op.stored()
                .for_each(|stored| self.stores[stored].push(point));
        }
    }

    fn note(&mut self, point: usize, value: &Value, is_statement: bool) {
        for part in value.all() {
            match *part {
                Value::Variable(read) if self.reads[read].last() != Some(&point) => {
                    self.reads[read].push(point);
                }
                Value::Call(callee, _) => {
                    let is_alone = is_statement && std::ptr::eq(part, value);
                    self.points[point].calls.push((callee, is_alone));
                    self.call_sites[callee].push(point);
                }
                _ => {}
            }
        }
    }

    /// Whether the variable that was followed last can be read from here on.
    pub fn is_live(&self, point: usize) -> bool {
        self.live[point].0 == self.searches
    }

    /// `None` if the effort has run out. A local variable is not followed through calls.
    pub fn follow(&mut self, variable: Var, is_local: bool) -> Option<Webs> {
        self.searches += 1;
        let mut webs = Webs::default();
        if !is_local {
            webs.writers = self.writers(variable)?;
        }
        let (reads, stores) = (self.reads[variable].clone(), self.stores[variable].clone());
        // The stores take the first places in the search, and the live points follow.
        let mut search = Search {
            first: stores.len(),
            found: Vec::new(),
            links: Vec::new(),
        };
        for &point in &reads {
            webs.reads.push((point, self.reach(point, &mut search)));
        }
        let mut next = 0;
        while let Some(&point) = search.found.get(next) {
            let here = search.first + next;
            next += 1;
            let routine = self.points[point].routine;
            // The points where the same value is live, and those whose calls can give it.
            let (mut same, mut calling) = (Vec::new(), vec![(point, false)]);
            if point == 2 * routine {
                webs.inputs.push((routine, here));
                if !is_local {
                    same.extend(&self.call_sites[routine]);
                }
            } else if point == 2 * routine + 1 {
                webs.outputs.push((routine, here));
            }
            for &earlier in &self.points[point].before {
                match stores.binary_search(&earlier) {
                    Ok(store) => search.links.push((here, store)),
                    Err(_) => calling.push((earlier, true)),
                }
            }
            for (caller, is_earlier) in calling {
                let mut is_replaced = false;
                for &(callee, is_alone) in &self.points[caller].calls {
                    // A call inside an expression can also come before the expression's reads.
                    if webs.writers.contains(callee) && (is_earlier || !is_alone) {
                        same.push(2 * callee + 1);
                        is_replaced |= is_alone;
                        if !is_alone {
                            webs.side_effects.push(here);
                        }
                    }
                }
                if is_earlier && !is_replaced {
                    same.push(caller);
                }
            }
            self.budget.spend(1 + same.len())?;
            for other in same {
                let there = self.reach(other, &mut search);
                search.links.push((here, there));
            }
        }
        let (live, idle): (Vec<usize>, Vec<_>) = self.updates[variable]
            .iter()
            .partition(|&&point| self.is_live(point));
        webs.reads
            .extend(live.iter().map(|&point| (point, self.live[point].1)));
        let mut webs = search.number(webs, &stores);
        let updated = webs.reads[reads.len()..].iter();
        webs.stores
            .extend(updated.map(|&(point, web)| (point, Some(web))));
        webs.stores
            .extend(idle.into_iter().map(|point| (point, None)));
        Some(webs)
    }

    /// Whether one call can pass two of these points, or one of them twice.
    pub fn can_repeat(&mut self, points: &[usize]) -> bool {
        let before = |point: usize| self.points[point].before.clone();
        let starts = points.iter().flat_map(|&point| before(point));
        let earlier = reachable(starts, |at| {
            self.budget.spend(1).map_or(Vec::new(), |()| before(at))
        });
        self.budget.0 == 0 || points.iter().any(|&point| earlier.contains(point))
    }

    /// The points to which a state leads, into calls and out of them, from those that set it.
    pub fn spread(&self, setters: &[usize], resets: impl Fn(usize) -> bool) -> FixedBitSet {
        let mut after = vec![Vec::new(); self.points.len()];
        for (point, Point { before, .. }) in self.points.iter().enumerate() {
            before.iter().for_each(|&from| after[from].push(point));
        }
        reachable(setters.iter().flat_map(|&at| after[at].clone()), |point| {
            let Point { routine, calls, .. } = &self.points[point];
            let mut onward = Vec::from_iter(calls.iter().map(|call| 2 * call.0));
            if point == 2 * routine + 1 {
                for &site in &self.call_sites[*routine] {
                    onward.extend(if resets(site) {
                        vec![site]
                    } else {
                        after[site].clone()
                    });
                }
            } else if !resets(point) && !calls.iter().any(|call| call.1) {
                onward.extend(&after[point]);
            }
            onward
        })
    }

    /// The place of a point in the search, to which it is added if it is new.
    fn reach(&mut self, point: usize, search: &mut Search) -> usize {
        if !self.is_live(point) {
            self.live[point] = (self.searches, search.first + search.found.len());
            search.found.push(point);
        }
        self.live[point].1
    }

    fn writers(&mut self, variable: Var) -> Option<FixedBitSet> {
        let routines = |points: &[usize]| {
            let points = points.iter().map(|&point| &self.points[point]);
            Vec::from_iter(points.filter(|at| !at.halts).map(|at| at.routine))
        };
        let direct =
            [&self.stores[variable], &self.updates[variable]].map(|points| routines(points));
        let writers = reachable(direct.concat(), |at| routines(&self.call_sites[at]));
        let work = writers.ones().map(|at| 1 + self.call_sites[at].len());
        self.budget.spend(work.sum())?;
        Some(writers)
    }
}

struct Search {
    /// The place of the first point that is found.
    first: usize,
    found: Vec<usize>,
    /// Pairs of places that belong to one web.
    links: Vec<(usize, usize)>,
}

impl Search {
    /// Replaces each place in `webs` by the number of its web.
    fn number(self, mut webs: Webs, stores: &[usize]) -> Webs {
        let mut sets = UnionFind::new(self.first + self.found.len());
        for (one, other) in self.links {
            sets.union(one, other);
        }
        let roots = sets.into_labeling();
        let mut numbers = vec![None; roots.len()];
        let pairs = [&mut webs.reads, &mut webs.inputs, &mut webs.outputs];
        let places = pairs.into_iter().flatten().map(|pair| &mut pair.1);
        for place in places.chain(&mut webs.side_effects) {
            *place = *numbers[roots[*place]].get_or_insert_with(|| {
                webs.count += 1;
                webs.count - 1
            });
        }
        let of_stores = roots.iter().map(|&root| numbers[root]);
        webs.stores = stores.iter().copied().zip(of_stores).collect();
        webs
    }
}

struct Builder {
    flow: Liveness,
    routine: usize,
    points: Vec<(usize, usize)>,
    /// The points that have made each jump whose target is still open.
    jumps: BTreeMap<Jump, Vec<usize>>,
}

impl Builder {
    /// Given the points that lead to the statements, gives those that run off their end.
    fn list(&mut self, body: &[Stmt], mut before: Vec<usize>) -> Vec<usize> {
        for Stmt { op, .. } in body {
            let point = self.flow.add(self.routine, std::mem::take(&mut before));
            self.flow.describe(point, op);
            self.points
                .push((point, op.count().map_or(point, |_| point + 2)));
            match op {
                Op::Jump(jump) => self.jumps.entry(*jump).or_default().push(point),
                Op::Return(_) => self.jumps.entry(Jump::Return).or_default().push(point),
                Op::Halt(_) => {}
                Op::If(..) | Op::Match(..) => {
                    for branch in op.bodies() {
                        before.extend(self.list(branch, vec![point]));
                    }
                }
                Op::Block(label, inner) => {
                    before = self.list(inner, vec![point]);
                    before.extend(self.taken(Jump::Break(*label)));
                }
                Op::Loop(looped) => {
                    let (mut header, mut start) = (point, point);
                    if let Head::Each(count) = &looped.head {
                        // A loop that surely starts cannot end with its counter's old value.
                        header = self.flow.add(self.routine, Vec::new());
                        start = self.flow.add(self.routine, vec![header]);
                        let starts = count.surely_starts() && !self.flow.as_written;
                        let first = if starts { start } else { header };
                        self.flow.points[first].before.push(point);
                        self.flow.stores[count.variable].push(start);
                    }
                    let mut back = self.list(&looped.body, vec![start]);
                    back.extend(self.taken(Jump::Continue(looped.label)));
                    self.flow.points[header].before.extend(back);
                    before = self.taken(Jump::Break(looped.label));
                    if looped.head != Head::Forever {
                        before.extend(self.list(&looped.otherwise, vec![header]));
                    }
                }
                _ => before.push(point),
            }
        }
        before
    }

    fn taken(&mut self, jump: Jump) -> Vec<usize> {
        self.jumps.remove(&jump).unwrap_or_default()
    }
}
