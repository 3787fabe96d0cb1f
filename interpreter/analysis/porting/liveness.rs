//! Follows a variable through jumps and GOSUBs, to where it is next read.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use language::resolve::Program;
use language::resolve::program::{For, Kind, SymbolId};

use super::{reaches, variable};
use crate::flow::{Flow, callees};
use crate::reach::Graph;
use crate::usage::{Access, Usage, Use, usage};

pub struct Uses<'a> {
    pub program: &'a Program,
    pub flow: Flow,
    pub usage: Usage,
    /// The flow, with an edge into each subroutine that is called.
    with_calls: Graph,
    /// For each subroutine's entry, its RETURNs and the variables that it may set.
    pub bodies: BTreeMap<usize, (Vec<usize>, Vec<SymbolId>)>,
}

impl<'a> Uses<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (flow, statements) = (Flow::new(program), &program.statements);
        let (own, onward) = (flow.graph(), |at| {
            [flow.successors(at), &callees(program, at)].concat()
        });
        let mut this = Self {
            program,
            with_calls: Graph::new(statements.len(), onward),
            flow,
            usage: usage(program),
            bodies: BTreeMap::new(),
        };
        for entry in this.flow.subroutines.iter().map(|it| it.entry) {
            let mut returns = Vec::from_iter(own.reach([entry]).ones());
            returns.retain(|&at| matches!(statements[at].kind, Kind::Return));
            this.bodies.insert(entry, (returns, this.set_from(entry)));
        }
        this
    }

    /// The variables that may be set from a statement on, until its RETURN.
    pub fn set_from(&self, start: usize) -> Vec<SymbolId> {
        let reached = self.with_calls.reach([start]);
        self.set_where(|at| reached[at])
    }

    pub fn set_where(&self, test: impl Fn(usize) -> bool) -> Vec<SymbolId> {
        let sets = |it: &Use| it.access == Access::Set && test(it.statement);
        let all = self.usage.iter().filter(|(_, uses)| uses.iter().any(sets));
        all.map(|(&symbol, _)| symbol).collect()
    }

    fn has(&self, symbol: SymbolId, at: usize, access: Access) -> bool {
        let uses = self.usage.get(&symbol).map_or(&[][..], Vec::as_slice);
        let later = uses[uses.partition_point(|it| it.statement < at)..].iter();
        later
            .take_while(|it| it.statement == at)
            .any(|it| it.access == access)
    }

    fn reads(&self, symbol: SymbolId, at: usize) -> bool {
        let (kind, mut reads) = (
            &self.program.statements[at].kind,
            self.has(symbol, at, Access::Read),
        );
        let is_read = |expr: &_| variable(expr) == Some(symbol);
        kind.for_each_operand(&mut |expr| {
            reads |= expr.has_call() && reaches(self.program, expr, &is_read)
        });
        reads && !matches!(kind, Kind::Define(_))
    }

    /// Whether all that a variable held is lost. An array is taken to be filled by MAT, or by a
    /// loop that sets an element before it reads one.
    fn kills(&self, symbol: SymbolId, at: usize) -> bool {
        let sets = |at| self.has(symbol, at, Access::Set);
        match &self.program.statements[at].kind {
            Kind::Clear => true,
            _ if !self.program.symbol(symbol).is_array => sets(at),
            Kind::For(header) => {
                let first =
                    (at..header.exit.unwrap_or(at)).find(|&at| sets(at) || self.reads(symbol, at));
                first.is_some_and(|at| !self.reads(symbol, at))
            }
            kind => sets(at) && kind.places().all(|it| it.subscripts.is_empty()),
        }
    }

    /// The first statement from `start` on that reads what a variable holds there.
    ///
    /// A subroutine is searched once, however many call it. If some path gets through it, the search
    /// goes on after each GOSUB that has entered it, and not after the others.
    pub fn first_read(&self, symbol: SymbolId, start: usize) -> Option<usize> {
        let (program, flow) = (self.program, &self.flow);
        // Each statement is paired with the entry by which the search came into its subroutine.
        let (mut pending, mut seen) = (BTreeSet::from([(start, None)]), HashSet::new());
        let (mut after_calls, mut passed) = (HashMap::<usize, Vec<_>>::new(), HashSet::new());
        while let Some((at, entry)) = pending.pop_first() {
            if at >= program.statements.len() || !seen.insert((at, entry)) {
                continue;
            }
            match (&program.statements[at].kind, entry) {
                _ if self.reads(symbol, at) => return Some(at),
                _ if self.kills(symbol, at) => {}
                (Kind::Return, Some(entry)) => {
                    passed.insert(entry);
                    pending.extend(after_calls.remove(&entry).into_iter().flatten());
                }
                (Kind::Return, None) => {
                    let owners = flow.subroutines.iter();
                    let owners = owners.filter(|it| self.bodies[&it.entry].0.contains(&at));
                    pending.extend(owners.flat_map(|it| &it.callers).map(|at| (at + 1, None)));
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

    /// The FOR statements that a NEXT can close, with their headers.
    pub fn openers(&self, next: usize) -> impl Iterator<Item = (usize, &'a For)> {
        let openers = self
            .flow
            .closing(next)
            .into_iter()
            .flat_map(|it| &it.openers);
        openers.filter_map(|&at| match &self.program.statements[at].kind {
            Kind::For(header) => Some((at, &**header)),
            _ => None,
        })
    }
}
