//! What must be known about the whole program before any of it is translated.
//!
//! Above all, that is where its routines are. Each GOSUB target starts one, which holds all that it
//! can reach. Code that two routines reach would be written twice, so unless it is short it starts a
//! routine too (a join), and the jumps to it become tail calls. Here 900 is a join:
//!
//! ```text
//! 20 IF A=0 THEN 900       100 IF A>9 THEN 900       900 PRINT "GAME OVER" ...
//! 30 GOSUB 100             110 RETURN
//! ```
//!
//! A cycle must stay in one routine, so the search goes by strongly connected components.

use std::collections::{BTreeSet, HashMap, HashSet};

use analysis::flow::{self, Flow};
use language::resolve::Program as Basic;
use language::resolve::program::{ExprKind, Kind};

use super::graph::{Budget, components, reachable};

/// Code that several routines run on into is repeated in each, up to this many statements.
const SHORT_ENDING: usize = 6;
const SHORT_ENTRANCE: usize = 100;
/// A jump is made on a reply if it is within so many statements of the INPUT.
const REPLY_TO_JUMP: usize = 3;
/// The statements that may be visited, in all, to show that DIMs and DEFs come first.
const EFFORT: usize = 2_000_000;

pub struct Plan<'a> {
    basic: &'a Basic,
    pub flow: Flow,
    /// Statements that can reach one another have the same group.
    group: Vec<usize>,
    in_cycle: Vec<bool>,
    /// Statements that become a function, which other routines call instead of running on into.
    joins: HashSet<usize>,
    /// Side entrances to a cycle that lead straight to its main entrance, which they then call.
    side_entrances: HashMap<usize, usize>,
    /// The port must fail where a NEXT finds no FOR.
    is_exact: bool,
    can_return: Vec<bool>,
    /// The first and the last statement that can pass control to each.
    sources: Vec<(usize, usize)>,
    budget: Budget,
}

impl<'a> Plan<'a> {
    pub fn new(basic: &'a Basic, is_exact: bool) -> Self {
        let count = basic.statements.len();
        let mut plan = Self {
            basic,
            flow: Flow::new(basic),
            group: vec![0; count],
            in_cycle: vec![false; count],
            joins: HashSet::new(),
            side_entrances: HashMap::new(),
            is_exact,
            can_return: vec![false; count],
            sources: (0..=count).map(|at| (at, at)).collect(),
            budget: Budget(EFFORT),
        };
        let all = Vec::from_iter((0..count).filter(|&at| plan.flow.is_reachable(at)));
        for &at in &all {
            let targets = basic.statements[at].kind.targets();
            let named = targets.iter().filter_map(|to| to.statement);
            for to in named.chain(plan.flow.successors(at).iter().copied()) {
                let (first, last) = plan.sources[to];
                plan.sources[to] = (first.min(at), last.max(at));
            }
        }
        let groups = components(&all, |at| plan.onward(at));
        let pinned = plan.look_ahead(&groups);
        plan.find_joins(&groups, &pinned);
        if !is_exact {
            plan.restart_by_calls(&all, &pinned);
        }
        plan
    }

    /// If a subroutine can leave for an ending that offers another game, the game must be a
    /// function. The ending is then written once, if all who get there call that function.
    fn restart_by_calls(&mut self, all: &[usize], pinned: &[bool]) {
        let follows_question = |at: usize| {
            let mut latest = self.basic.statements[at.saturating_sub(REPLY_TO_JUMP)..at].iter();
            latest.any(|statement| matches!(statement.kind, Kind::Input(_)))
        };
        let mut starts: HashSet<usize> = self.side_entrances.values().copied().collect();
        for &at in all.iter().filter(|&&at| !follows_question(at)) {
            for to in self.onward(at) {
                if self.group[to] == self.group[at] {
                    starts.remove(&to);
                }
            }
        }
        if starts.is_empty() {
            return;
        }
        let groups = components(all, |at| {
            let mut onward = self.onward(at);
            onward.retain(|to| !starts.contains(to));
            onward
        });
        for (group, members) in groups.iter().enumerate() {
            members.iter().for_each(|&at| self.group[at] = group);
        }
        (self.joins, self.side_entrances) = (starts, HashMap::new());
        self.find_joins(&groups, pinned);
    }

    /// Whether a jump leaves for good the routine that starts at `entry`, and so is a call.
    pub fn is_tail_call(&self, entry: Option<usize>, from: usize, to: usize) -> bool {
        self.joins.contains(&to) && self.group[from] != self.group[to]
            || entry.is_some_and(|entry| self.side_entrances.get(&entry) == Some(&to))
    }

    /// Whether the first statement is shared, so that the main program only calls it.
    pub fn starts_in_join(&self) -> bool {
        self.joins.contains(&0)
    }

    /// Whether routines run on into this one, and it never comes back.
    pub fn is_last_call(&self, entry: usize) -> bool {
        self.joins.contains(&entry) && !self.can_return[entry]
    }

    pub fn can_return(&self, entry: usize) -> bool {
        self.can_return[entry]
    }

    pub fn runs_at_most_once(&self, at: usize) -> bool {
        !self.in_cycle[at] && !self.flow.in_call(at)
    }

    /// Whether a NEXT can depend on loops that were opened outside its own cycle.
    fn needs_history(&self, next: usize) -> bool {
        self.flow.closing(next).is_some_and(|closing| {
            closing.uncertain
                || (self.is_exact && closing.may_find_none && !closing.openers.is_empty())
        })
    }

    /// Whether every run passes `first` before any of `mentions`.
    pub fn comes_first(&mut self, first: usize, mentions: &HashSet<usize>) -> bool {
        let mut is_first = true;
        reachable([0], |at| {
            is_first &= self.budget.spend(1).is_some() && (at == first || !mentions.contains(&at));
            if !is_first || at == first || at == self.group.len() {
                return Vec::new();
            }
            [self.flow.successors(at), &callees(self.basic, at)].concat()
        });
        is_first
    }

    /// Whether a jump into a loop can get to one of its NEXTs before its FOR has ever run.
    pub fn can_miss_start(&mut self, opener: usize, last_next: usize) -> bool {
        let body = opener + 1..=last_next;
        let is_inside = |&(first, last): &(usize, usize)| first >= opener && last <= last_next;
        if self.sources[body.clone()].iter().all(is_inside) {
            return false;
        }
        let closes = |&at: &usize| self.flow.closing(at).is_some_and(|c| c.openers == [opener]);
        let nexts = body.filter(closes).collect();
        !self.comes_first(opener, &nexts)
    }

    /// The successors of a statement. A NEXT also leads to its FOR, to keep the two together.
    fn onward(&self, at: usize) -> Vec<usize> {
        let openers = self.flow.closing(at).map_or(&[][..], |it| &it.openers);
        let all = self.flow.successors(at).iter().chain(openers).copied();
        all.filter(|&next| next < self.group.len()).collect()
    }

    /// Finds what lies ahead of each statement. Returns those that must stay in their routine.
    fn look_ahead(&mut self, groups: &[Vec<usize>]) -> Vec<bool> {
        let mut pinned = vec![false; self.group.len()];
        // Any statement might fail into a handler that returns.
        let has_traps = (self.basic.statements.iter()).any(|s| matches!(s.kind, Kind::OnError(_)));
        for (group, members) in groups.iter().enumerate() {
            let (mut pins, mut returns, mut cycles) = (false, has_traps, members.len() > 1);
            for &at in members {
                let kind = &self.basic.statements[at].kind;
                pins |= matches!(kind, Kind::Run(_) | Kind::Clear | Kind::OnError(_))
                    || self.needs_history(at);
                returns |= matches!(kind, Kind::Return);
                for next in self.onward(at) {
                    pins |= pinned[next];
                    returns |= self.can_return[next];
                    cycles |= next == at;
                }
            }
            for &at in members {
                (pinned[at], self.can_return[at]) = (pins, returns);
                (self.group[at], self.in_cycle[at]) = (group, cycles);
            }
        }
        pinned
    }

    /// Code that two routines would both hold becomes a routine of its own.
    fn find_joins(&mut self, groups: &[Vec<usize>], pinned: &[bool]) {
        let can_run = |callers: &[usize]| callers.iter().any(|&at| self.flow.is_reachable(at));
        let subroutines = self.flow.subroutines.iter();
        let called = subroutines.filter(|called| can_run(&called.callers));
        let called = HashSet::<_>::from_iter(called.map(|called| called.entry));
        // For each statement, the entries of up to two routines that jump to it from another group.
        let mut owners: HashMap<usize, BTreeSet<usize>> = HashMap::new();
        owners.insert(0, BTreeSet::from([usize::MAX]));
        for members in groups.iter().rev() {
            let arriving = members.iter().filter_map(|at| owners.get(at)).flatten();
            let is_start = |at: &&usize| called.contains(at) || self.joins.contains(at);
            let mut here =
                BTreeSet::from_iter(arriving.chain(members.iter().filter(is_start)).copied());
            let is_long = || self.few_ahead(members[0], SHORT_ENDING, |_| true).is_none();
            if here.len() > 1 && !pinned[members[0]] && is_long() {
                let is_entry = |at: &usize| owners.contains_key(at) || called.contains(at);
                here = members.iter().copied().filter(is_entry).collect();
                self.joins.extend(&here);
                let main = here.first().copied().unwrap_or_default();
                for &side in here.iter().skip(1) {
                    if self.leads_straight(side, main) {
                        self.side_entrances.insert(side, main);
                    }
                }
            }
            for next in members.iter().flat_map(|&at| self.onward(at)) {
                owners.entry(next).or_default().extend(here.iter().take(2));
            }
        }
    }

    /// Whether only a little of a cycle, with no FOR or NEXT, lies between two of its statements.
    fn leads_straight(&self, from: usize, to: usize) -> bool {
        let between = self.few_ahead(from, SHORT_ENTRANCE, |at| {
            at != to && self.group[at] == self.group[to]
        });
        let kind = |at: usize| &self.basic.statements[at].kind;
        let is_loop = |&at: &usize| matches!(kind(at), Kind::For(_) | Kind::Next { .. });
        between.is_some_and(|between| !between.iter().any(is_loop))
    }

    /// The statements that pass the test and can follow `from`, unless they are more than `most`.
    fn few_ahead(
        &self,
        from: usize,
        most: usize,
        test: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let mut found = Vec::new();
        reachable([from], |at| {
            if found.len() > most || !test(at) {
                return Vec::new();
            }
            found.push(at);
            self.onward(at)
        });
        (found.len() <= most).then_some(found)
    }
}

/// The first statements of all the routines of several lines that a statement calls.
pub fn callees(basic: &Basic, at: usize) -> Vec<usize> {
    let mut entries = flow::callees(basic, at);
    basic.statements[at].kind.walk(&mut |expr| {
        if let ExprKind::Call(id, _) = expr.kind
            && basic.routine(id).value.is_none()
        {
            entries.push(basic.routine(id).statements.start + 1);
        }
    });
    entries
}
