//! What can be reached in a graph of statements.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use language::limits;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;

pub struct Graph(DiGraph<(), ()>);

/// A number that stands for something, such as a variable, and one statement that has it.
pub type Item = (u32, u32);

impl Graph {
    /// An edge to the end of the program, which is no statement, is left out.
    pub fn new(count: usize, successors: impl Fn(usize) -> Vec<usize>) -> Self {
        let mut graph = DiGraph::with_capacity(count, count);
        for _ in 0..count {
            graph.add_node(());
        }
        for at in 0..count {
            for next in successors(at).into_iter().filter(|&next| next < count) {
                graph.add_edge(NodeIndex::new(at), NodeIndex::new(next), ());
            }
        }
        Self(graph)
    }

    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// The statements that `starts` lead to, with themselves.
    pub fn reach(&self, starts: impl IntoIterator<Item = usize>) -> FixedBitSet {
        let mut search = Dfs::empty(&self.0);
        let starts = starts.into_iter().filter(|&at| at < self.0.node_count());
        search.stack.extend(starts.map(NodeIndex::new));
        while search.next(&self.0).is_some() {}
        search.discovered
    }

    /// For each of `entries`, the items of all the statements that it leads to, in order and once
    /// each. `None` if that is more than [`limits::GATHERED_ITEMS`].
    ///
    /// Walking from each entry would cross a shared tail once for each. So the graph is cut into
    /// regions that are entered at one place, and a region's total is made once from those that follow it.
    pub fn gather(
        &self,
        entries: &[usize],
        items_of: impl Fn(usize) -> Vec<u32>,
    ) -> Option<Vec<Rc<[Item]>>> {
        let (region_of, region_count) = self.regions(entries);
        let mut own: Vec<Vec<Item>> = vec![Vec::new(); region_count];
        let mut exits: Vec<Vec<usize>> = vec![Vec::new(); region_count];
        for (at, &region) in region_of.iter().enumerate() {
            let Some(region) = region else { continue };
            own[region].extend(items_of(at).into_iter().map(|item| (item, at as u32)));
            let onward = self.0.neighbors(NodeIndex::new(at));
            let onward = onward.filter_map(|next| region_of[next.index()]);
            exits[region].extend(onward.filter(|&other| other != region));
        }

        let mut totals: Vec<Rc<[Item]>> = vec![Rc::from([]); region_count];
        let mut items_left = limits::GATHERED_ITEMS;
        for region in (0..region_count).rev() {
            let mut total = std::mem::take(&mut own[region]);
            exits[region].sort_unstable();
            exits[region].dedup();
            for &exit in &exits[region] {
                items_left = items_left.checked_sub(totals[exit].len())?;
                total.extend_from_slice(&totals[exit]);
            }
            // A stable sort keeps the nearest statement for each item.
            total.sort_by_key(|&(item, _)| item);
            total.dedup_by_key(|&mut (item, _)| item);
            totals[region] = total.into();
        }
        let total = |&entry: &usize| Some(Rc::clone(&totals[region_of[entry]?]));
        entries.iter().map(total).collect()
    }

    /// The region of each statement that an entry leads to, and how many there are. A region
    /// begins at an entry or where two others meet, and leads only to later ones.
    fn regions(&self, entries: &[usize]) -> (Vec<Option<usize>>, usize) {
        let mut region_of: Vec<Option<usize>> = vec![None; self.0.node_count()];
        let mut begins_region = FixedBitSet::with_capacity(self.0.node_count());
        begins_region.extend(entries.iter().copied());
        let mut count = 0;
        // The statements of a cycle all lead to each other, so they share a region.
        for cycle in kosaraju_scc(&self.0).iter().rev() {
            let mut ways_in = cycle.iter().filter_map(|at| region_of[at.index()]);
            let first = ways_in.next();
            let is_new = ways_in.any(|other| Some(other) != first)
                || cycle.iter().any(|at| begins_region[at.index()]);
            let Some(region) = (if is_new { Some(count) } else { first }) else {
                continue;
            };
            count += usize::from(is_new);
            for at in cycle {
                region_of[at.index()] = Some(region);
            }
            for next in cycle.iter().flat_map(|&at| self.0.neighbors(at)) {
                if *region_of[next.index()].get_or_insert(region) != region {
                    begins_region.insert(next.index());
                }
            }
        }
        (region_of, count)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn gathering_agrees_with_a_walk_from_each_entry(
            edges in prop::collection::vec(prop::collection::vec(0..13usize, 0..3), 12),
            entries in prop::collection::vec(0..12usize, 0..5),
        ) {
            let graph = Graph::new(12, |at| edges[at].clone());
            let totals = graph.gather(&entries, |at| vec![at as u32]).unwrap();
            for (&entry, total) in entries.iter().zip(totals) {
                let gathered: Vec<usize> = total.iter().map(|item| item.0 as usize).collect();
                prop_assert_eq!(gathered, graph.reach([entry]).ones().collect::<Vec<usize>>());
            }
        }
    }
}
