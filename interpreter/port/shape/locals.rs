//! Declares local variables, and marks the stores that nothing reads.
//!
//! rustc warns of an unread store, a needless first value and a needless `mut`. It judges by the
//! statements as written, so this looks at those and not at the graph. One backward pass finds what can
//! be read later, and another what can be stored later. In `a = 1; if c { a = 2 }; print(a + b)`, `b` is
//! read first and so starts as zero, and `a` is stored twice and so is mutable.

use std::collections::{BTreeMap, HashMap};

use fixedbitset::FixedBitSet as Set;

use crate::code::{self, Head, Jump, Loop, Op, Program, Stmt, Storing, size};
use crate::value::{Value, Var};

fn union(mut one: Set, other: &Set) -> Set {
    one.union_with(other);
    one
}

/// What a backward pass finds out about each point: which locals can later be read, or stored.
#[derive(Clone, Copy, PartialEq)]
enum Later {
    Read,
    Stored,
}

struct Locals<'a> {
    program: &'a Program,
    parameters: &'a [Var],
    /// Whether a declaration ends with its block.
    has_scopes: bool,
    later: Later,
    numbers: HashMap<Var, usize>,
    /// What holds at the target of each jump that is in reach.
    targets: BTreeMap<Jump, Set>,
    /// Those that can be stored twice.
    restored: Set,
    mentions: BTreeMap<Var, Mentions>,
}

/// Positions count statements in the order written.
#[derive(Clone, Copy)]
struct Mentions {
    first: usize,
    last: usize,
    stores: usize,
}

/// Gives the parameters whose given values are never read.
pub fn declare(
    body: &mut Vec<Stmt>,
    program: &Program,
    routine: usize,
    has_scopes: bool,
) -> Vec<Var> {
    let parameters = &program.routines[routine].parameters;
    let mut locals = Locals {
        program,
        parameters,
        has_scopes,
        later: Later::Read,
        numbers: HashMap::new(),
        targets: BTreeMap::new(),
        restored: Set::default(),
        mentions: BTreeMap::new(),
    };
    let read_first = locals.list(body, Set::default(), true);
    locals.later = Later::Stored;
    locals.list(body, Set::default(), true);
    locals.find_mentions(body, &mut 0, &mut Vec::new());
    if has_scopes {
        locals.declare_in_place(body, &mut 0);
    }
    // A parameter that is only stored in, or set before it is read, is declared afresh.
    let is_given = |variable: &Var| {
        parameters.contains(variable)
            && locals
                .numbers
                .get(variable)
                .is_some_and(|&local| read_first.contains(local))
    };
    locals.mentions.retain(|variable, _| !is_given(variable));
    let declarations = locals.mentions.iter().map(|(&variable, mentions)| {
        let local = locals.numbers[&variable];
        let zeroed = read_first.contains(local);
        let mutable = locals.restored.contains(local) || (zeroed && mentions.stores > 0);
        Op::Declare {
            variable,
            zeroed,
            mutable,
        }
        .at(None)
    });
    let heading = code::heading_length(body);
    body.splice(heading..heading, declarations);
    let mut unread = parameters.clone();
    unread.retain(|parameter| !is_given(parameter) && !program.is_array(*parameter));
    unread
}

/// The variables that a statement reads. An update like `+=` alone does not keep one alive.
fn operands(op: &Op) -> Vec<Var> {
    let values = match op {
        Op::Store(place @ Value::Variable(_), value, _) => {
            vec![value.update_of(place).map_or(value, |update| update.1)]
        }
        _ => op.values(),
    };
    let mut variables = Vec::new();
    for value in values {
        value.walk(&mut |inner| {
            if let Value::Variable(variable) = inner {
                variables.push(*variable);
            }
        });
    }
    variables
}

impl Locals<'_> {
    /// `None` for a variable that is not for this routine to declare.
    fn number(&mut self, variable: Var) -> Option<usize> {
        let is_local = self.program.is_local(variable) && !self.program.is_array(variable);
        let next = self.numbers.len();
        is_local.then(|| *self.numbers.entry(variable).or_insert(next))
    }

    /// What holds at the start of `body`. Only a pass with `settle` records what it finds.
    fn list(&mut self, body: &mut [Stmt], mut after: Set, settle: bool) -> Set {
        for Stmt { op, .. } in body.iter_mut().rev() {
            let stored = op.stores().first().and_then(|store| self.number(store.0));
            after = match op {
                Op::Store(place, value, storing) => {
                    if let Some(local) = stored {
                        let updates = value.update_of(place).is_some();
                        let was_read = after.contains(local);
                        self.store(local, storing, &mut after, settle);
                        if updates && was_read && self.later == Later::Read {
                            after.grow_and_insert(local);
                        }
                    }
                    after
                }
                Op::Unpack(..) => {
                    for (variable, storing) in op.stores_mut() {
                        if let Some(local) = self.number(*variable) {
                            self.store(local, storing, &mut after, settle);
                        }
                    }
                    after
                }
                Op::If(..) | Op::Match(..) => op
                    .bodies_mut()
                    .into_iter()
                    .fold(Set::default(), |all, branch| {
                        union(all, &self.list(branch, after.clone(), settle))
                    }),
                Op::Block(label, inner) => {
                    self.targets.insert(Jump::Break(*label), after.clone());
                    let start = self.list(inner, after, settle);
                    self.targets.remove(&Jump::Break(*label));
                    start
                }
                Op::Loop(looped) => self.looped(looped, stored, after, settle),
                Op::Jump(jump) => self.targets.get(jump).cloned().unwrap_or_default(),
                Op::Return(_) | Op::Halt(_) => Set::default(),
                _ => after,
            };
            self.read(operands(op), &mut after);
        }
        after
    }

    fn read(&mut self, variables: Vec<Var>, set: &mut Set) {
        if self.later == Later::Read {
            variables
                .into_iter()
                .filter_map(|v| self.number(v))
                .for_each(|l| set.grow_and_insert(l));
        }
    }

    fn store(&mut self, local: usize, storing: &mut Storing, after: &mut Set, settle: bool) {
        match self.later {
            Later::Read if settle && !after.contains(local) => *storing = Storing::Unread,
            Later::Read if after.contains(local) => after.remove(local),
            Later::Read => {}
            Later::Stored if *storing != Storing::Plain => {}
            Later::Stored if after.contains(local) => self.restored.grow_and_insert(local),
            Later::Stored => after.grow_and_insert(local),
        }
    }

    /// One pass finds what holds at the header of the loop, and a second settles its statements.
    fn looped(
        &mut self,
        looped: &mut Loop,
        counter: Option<usize>,
        after: Set,
        settle: bool,
    ) -> Set {
        let mut header = match looped.head {
            Head::Forever => Set::default(),
            _ => self.list(&mut looped.otherwise, after.clone(), settle),
        };
        if let Head::While(condition) = &looped.head {
            self.read(operands(&Op::Do(condition.clone())), &mut header);
        }
        let (repeat, leave) = (Jump::Continue(looped.label), Jump::Break(looped.label));
        self.targets.insert(leave, after);
        if let (Head::Each(count), Some(local)) = (&mut looped.head, counter)
            && settle
            && self.has_scopes
            && self.later == Later::Read
        {
            let needs_outer = |op: &Op| match op {
                Op::Jump(jump) => self
                    .targets
                    .get(jump)
                    .is_some_and(|there| there.contains(local)),
                _ => op.stores_in(count.variable),
            };
            if !header.contains(local) && !code::any(&looped.body, needs_outer) {
                count.storing = Storing::Declares { mutable: false };
            }
        }
        for settling in [false, true].into_iter().take(1 + usize::from(settle)) {
            self.targets.insert(repeat, header.clone());
            let mut start = self.list(&mut looped.body, header.clone(), settling);
            if let (Head::Each(count), Some(local)) = (&mut looped.head, counter) {
                self.store(local, &mut count.storing, &mut start, settling);
            }
            header = union(header, &start);
        }
        self.targets.remove(&repeat);
        self.targets.remove(&leave);
        header
    }

    fn find_mentions(&mut self, body: &[Stmt], position: &mut usize, hidden: &mut Vec<Var>) {
        for Stmt { op, .. } in body {
            *position += 1;
            let stores = op.stores();
            let stored = stores.iter().filter(|store| store.1 == Storing::Plain);
            let reads = operands(op).into_iter().map(|variable| (variable, 0));
            for (variable, stores) in reads.chain(stored.map(|store| (store.0, 1))) {
                if !hidden.contains(&variable) && self.number(variable).is_some() {
                    let first = Mentions {
                        first: *position,
                        last: 0,
                        stores: 0,
                    };
                    let mentions = self.mentions.entry(variable).or_insert(first);
                    (mentions.last, mentions.stores) = (*position, mentions.stores + stores);
                }
            }
            let outer = hidden.len();
            let declared = stores
                .iter()
                .filter(|s| matches!(s.1, Storing::Declares { .. }));
            hidden.extend(declared.map(|store| store.0));
            op.bodies()
                .into_iter()
                .for_each(|inner| self.find_mentions(inner, position, hidden));
            hidden.truncate(outer);
        }
    }

    /// A store declares its variable if all other mentions follow it in the same block.
    fn declare_in_place(&mut self, body: &mut [Stmt], position: &mut usize) {
        let end = *position + size(body);
        for Stmt { op, .. } in body {
            *position += 1;
            let (reads, mut stores) = (operands(op), op.stores());
            stores.retain(|store| store.1 != Storing::Unread);
            let can_declare = |&(variable, _): &(Var, Storing)| {
                let mentions = self.mentions.get(&variable);
                mentions.is_some_and(|m| m.first == *position && m.last <= end)
                    && !reads.contains(&variable)
                    && !self.parameters.contains(&variable)
            };
            let is_update =
                matches!(op, Op::Store(place, value, _) if value.update_of(place).is_some());
            if op.count().is_none() && !is_update && stores.iter().all(can_declare) {
                for (variable, storing) in op.stores_mut() {
                    if *storing == Storing::Plain
                        && let Some(mentions) = self.mentions.remove(variable)
                    {
                        *storing = Storing::Declares {
                            mutable: mentions.stores > 1,
                        };
                    }
                }
            }
            op.bodies_mut()
                .into_iter()
                .for_each(|inner| self.declare_in_place(inner, position));
        }
    }
}
