//! Where control can go in a listing of numbered lines, before any name has a meaning.

use crate::syntax::Tree;
use crate::syntax::ast::{Kind, Label, Sugar, Target};
use crate::syntax::listing::Listing;

/// Each number is the index of a statement in the tree, or their count for the end.
#[derive(Default)]
pub struct WrittenFlow {
    /// Where each statement can go on, apart from the way back from a GOSUB.
    pub jumps: Vec<Vec<usize>>,
    /// The subroutines that each statement can call.
    pub calls: Vec<Vec<usize>>,
    /// Where ON ERROR can send an error.
    pub handlers: Vec<usize>,
}

impl WrittenFlow {
    pub fn new(tree: &Tree, listing: &Listing) -> Self {
        let find = |target: &Target| match target.label {
            Label::Number(number) => listing.line_numbered(number).map(|it| tree.start_of(it)),
            Label::Name(_) => None,
        };
        let mut flow = Self::default();
        // The IFs that have had no ELSE, and the loops that are open.
        let (mut tests, mut loops): (Vec<usize>, Vec<usize>) = (Vec::new(), Vec::new());
        for (at, statement) in tree.statements.iter().enumerate() {
            let rest = tree.statements[at..].iter();
            let (next, next_line) = (
                at + 1,
                at + rest.take_while(|it| it.line == statement.line).count(),
            );
            let (mut jumps, mut calls) = (vec![next], Vec::new());
            match &statement.kind {
                Kind::If(_) => {
                    tests.push(at);
                    jumps.push(next_line);
                }
                Kind::Else => {
                    if let Some(test) = tests.pop() {
                        flow.jumps[test][1] = next;
                    }
                    jumps = vec![next_line];
                }
                Kind::For(_) | Kind::While(_) => loops.push(at),
                Kind::Next(_) | Kind::Wend => {
                    let count = match &statement.kind {
                        Kind::Next(counters) => counters.len().max(1),
                        _ => 1,
                    };
                    let closed = loops.drain(loops.len().saturating_sub(count)..);
                    jumps.extend(closed.map(|head| head + 1));
                }
                Kind::Goto(to) | Kind::Resume(Some(to)) | Kind::Run(Some(to)) => {
                    jumps = Vec::from_iter(find(to))
                }
                Kind::Sugar(sugar) => {
                    if let Sugar::ReturnTo(to) = &**sugar {
                        jumps = Vec::from_iter(find(to));
                    }
                }
                Kind::Gosub(to) => (jumps, calls) = (Vec::new(), Vec::from_iter(find(to))),
                Kind::On { targets, gosub, .. } => {
                    let list = if *gosub { &mut calls } else { &mut jumps };
                    list.extend(targets.iter().filter_map(find));
                }
                Kind::OnError(to) => flow.handlers.extend(find(to)),
                Kind::Return(_)
                | Kind::Resume(None)
                | Kind::ResumeNext
                | Kind::Run(None)
                | Kind::End(_) => jumps.clear(),
                _ => {}
            }
            flow.jumps.push(jumps);
            flow.calls.push(calls);
            if next == next_line {
                tests.clear();
            }
        }
        flow
    }
}
