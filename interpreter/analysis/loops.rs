//! Which FOR each NEXT closes.
//!
//! Where NEXT searches a stack at run time, this follows every stack that each statement can
//! have. Loops left by GOTO stay on the stack and multiply the possibilities, so a statement that
//! has too many forgets the outer part of any more. That keeps the work linear.
//!
//! ```text
//! 10 FOR I=1 TO 9: IF A THEN 30
//! 20 FOR J=1 TO 9
//! 30 NEXT                           the stack is [I] or [I, J], so it may close either
//! ```

use std::collections::{BTreeMap, HashMap};

use language::dialects::builtin::Builtin;
use language::resolve::Program;
use language::resolve::program::{Kind, SymbolId};

use super::jumps::{callees, declared_entries, restart};

#[derive(Debug, Default)]
pub struct Closing {
    /// The FOR statements that it can close, in order.
    pub openers: Vec<usize>,
    /// Some path gets here with no such loop open.
    pub may_find_none: bool,
    /// Some paths were too tangled to follow. They may close other loops, or none.
    pub uncertain: bool,
}

/// How many stacks a statement may have before it keeps fewer loops of each new one.
const STACKS: usize = 48;
const DEEPEST: usize = 24;
/// How many stacks all statements may have besides their first, before new ones keep no loops.
const EXTRA_STACKS: usize = 200_000;

/// An index into [`Stacks::frames`].
type Stack = u32;
const EMPTY: Stack = 0;
const FORGOTTEN: Stack = 1;

/// Every stack seen, each stored once as its top FOR and the stack beneath.
struct Stacks<'a> {
    program: &'a Program,
    frames: Vec<(usize, Stack)>,
    known: HashMap<(usize, Stack), Stack>,
}

impl Stacks<'_> {
    fn push(&mut self, opener: usize, beneath: Stack) -> Stack {
        *self.known.entry((opener, beneath)).or_insert_with(|| {
            self.frames.push((opener, beneath));
            self.frames.len() as Stack - 1
        })
    }

    /// The stack cut back to the loop of `variable`, or else what lies beneath all its loops.
    fn find(&self, mut stack: Stack, variable: Option<SymbolId>) -> Result<Stack, Stack> {
        while stack > FORGOTTEN {
            let (opener, beneath) = self.frames[stack as usize];
            let mut counters = self.program.statements[opener].kind.places();
            if variable.is_none() || variable == counters.next().map(|place| place.symbol) {
                return Ok(stack);
            }
            stack = beneath;
        }
        Err(stack)
    }

    /// The stack with all but its innermost `depth` loops forgotten.
    fn shorten(&mut self, stack: Stack, depth: usize) -> Stack {
        let (mut kept, mut rest) = (Vec::new(), stack);
        while rest > FORGOTTEN && kept.len() < depth {
            kept.push(self.frames[rest as usize].0);
            rest = self.frames[rest as usize].1;
        }
        if rest <= FORGOTTEN {
            return stack;
        }
        kept.into_iter()
            .rev()
            .fold(FORGOTTEN, |beneath, opener| self.push(opener, beneath))
    }
}

pub fn closings(program: &Program, successors: &[Vec<usize>]) -> BTreeMap<usize, Closing> {
    if !program.rules.resolving.stacks_loops {
        return as_written(program);
    }
    let mut closings: BTreeMap<usize, Closing> = BTreeMap::new();
    let mut stacks = Stacks {
        program,
        frames: vec![(0, EMPTY); 2],
        known: HashMap::new(),
    };
    let mut seen: Vec<Vec<Stack>> = vec![Vec::new(); successors.len()];
    let mut extra_stacks = 0;
    let mut pending = vec![(0, EMPTY)];
    pending.extend(declared_entries(program).map(|entry| (entry, EMPTY)));
    while let Some((at, mut stack)) = pending.pop() {
        let Some(seen) = seen.get_mut(at).filter(|seen| !seen.contains(&stack)) else {
            continue;
        };
        extra_stacks += usize::from(!seen.is_empty());
        let depth = match seen.len() / STACKS {
            _ if extra_stacks > EXTRA_STACKS && !seen.is_empty() => Some(0),
            0 => None,
            1 => Some(3),
            2 => Some(1),
            _ => Some(0),
        };
        if let Some(depth) = depth {
            stack = stacks.shorten(stack, depth);
            if seen.contains(&stack) {
                continue;
            }
        }
        seen.push(stack);
        match &program.statements[at].kind {
            Kind::For(header) => {
                // A FOR first drops an open loop of the same variable, and all inside that.
                if let Ok(same) = stacks.find(stack, Some(header.counter.symbol)) {
                    stack = stacks.frames[same as usize].1;
                }
                stack = stacks.shorten(stack, DEEPEST);
                if program.rules.resolving.for_tests_first {
                    pending.extend(header.exit.map(|exit| (exit, stack)));
                }
                pending.push((at + 1, stacks.push(at, stack)));
                continue;
            }
            Kind::Next { counter, .. } => {
                let closing = closings.entry(at).or_default();
                match stacks.find(stack, counter.as_ref().map(|place| place.symbol)) {
                    Ok(open) => {
                        let (opener, beneath) = stacks.frames[open as usize];
                        if let Err(place) = closing.openers.binary_search(&opener) {
                            closing.openers.insert(place, opener);
                        }
                        pending.push((opener + 1, open));
                        stack = beneath;
                    }
                    Err(EMPTY) => {
                        closing.may_find_none = true;
                        continue;
                    }
                    Err(forgotten) => (closing.uncertain, stack) = (true, forgotten),
                }
            }
            Kind::Clear => stack = EMPTY,
            // This uncovers the loops of a caller.
            Kind::Command(Builtin::Pop, _) => stack = FORGOTTEN,
            // An error can come from inside any loop.
            Kind::OnError(Some(handler)) => {
                pending.extend(handler.statement.map(|start| (start, FORGOTTEN)));
                pending.push((at + 1, stack));
                continue;
            }
            // A GOSUB hides the loops of its caller.
            _ if seen.len() == 1 => {
                let starts = callees(program, at).into_iter().chain(restart(program, at));
                pending.extend(starts.map(|start| (start, EMPTY)));
            }
            _ => {}
        }
        pending.extend(successors[at].iter().map(|&next| (next, stack)));
    }
    closings
}

fn as_written(program: &Program) -> BTreeMap<usize, Closing> {
    let mut closings: BTreeMap<usize, Closing> = BTreeMap::new();
    for (at, statement) in program.statements.iter().enumerate() {
        if let Kind::Next { opener, .. } = statement.kind {
            closings.entry(at).or_default().openers.extend(opener);
        }
    }
    closings
}
