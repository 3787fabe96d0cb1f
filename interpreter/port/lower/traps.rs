//! Which ON ERROR can be in force at each statement.

use std::collections::{BTreeSet, HashMap};

use analysis::flow::Flow;
use language::resolve::Program as Basic;
use language::resolve::program::Kind;

use crate::graph::reachable;
use crate::plan::callees;

/// With more handlers than this, each is taken to be possible everywhere.
const MOST_HANDLERS: usize = 20;

#[derive(Default)]
pub struct Traps {
    /// The first statements of the handlers that can be in force at each statement.
    handlers: HashMap<usize, BTreeSet<usize>>,
    /// Those that can outlast the routine that set them.
    lasting: BTreeSet<usize>,
}

impl Traps {
    pub fn new(basic: &Basic, flow: &Flow) -> Self {
        let mut setters: HashMap<usize, Vec<usize>> = HashMap::new();
        for (at, statement) in basic.statements.iter().enumerate() {
            if let Kind::OnError(Some(target)) = &statement.kind
                && let Some(handler) = target.statement
                && flow.is_reachable(at)
            {
                setters.entry(handler).or_default().push(at);
            }
        }
        let mut traps = Self::default();
        if setters.len() > MOST_HANDLERS {
            traps.lasting.extend(setters.into_keys());
            return traps;
        }
        for (handler, setters) in setters {
            // Twice each statement, plus 1 in a call that began after the ON ERROR.
            let starts = setters.iter().map(|at| at + 1).chain([handler]);
            reachable(starts.map(|at| 2 * at), |place| {
                let (at, in_call) = (place / 2, place % 2);
                let mut onward = Vec::new();
                match basic.statements.get(at).map(|statement| &statement.kind) {
                    None | Some(Kind::OnError(_)) => {}
                    Some(Kind::Return | Kind::Leave(_)) if in_call == 0 => {
                        _ = traps.lasting.insert(handler)
                    }
                    Some(_) => {
                        traps.handlers.entry(at).or_default().insert(handler);
                        onward.extend(flow.successors(at).iter().map(|to| 2 * to + in_call));
                        onward.extend(callees(basic, at).iter().map(|entry| 2 * entry + 1));
                    }
                }
                onward
            });
        }
        traps
    }

    pub fn at(&self, statement: usize) -> Vec<usize> {
        let mut all = self.lasting.clone();
        all.extend(self.handlers.get(&statement).into_iter().flatten());
        all.into_iter().collect()
    }
}
