//! The statements that no run can reach.
//!
//! They must not change what the rest means, so the resolver and detection pass over them.

use std::cell::OnceCell;

use super::written_flow::WrittenFlow;
use crate::dialects::Rules;
use crate::source::Span;
use crate::syntax::Tree;
use crate::syntax::ast::Kind;
use crate::syntax::listing::Listing;

pub struct DeadCode<'a> {
    tree: &'a Tree,
    listing: &'a Listing,
    /// In the order of the file. Most listings raise no question, so they are found only if one does.
    spans: OnceCell<Vec<Span>>,
}

impl<'a> DeadCode<'a> {
    /// Where a jump may be hidden, by a label, a modifier or a fault, nothing counts as dead.
    pub fn new(tree: &'a Tree, listing: &'a Listing, rules: &Rules) -> Self {
        let spans = OnceCell::new();
        if rules.syntax.labels || rules.syntax.modifiers {
            spans.get_or_init(Vec::new);
        }
        Self {
            tree,
            listing,
            spans,
        }
    }

    pub fn contains(&self, span: Span) -> bool {
        let spans = self.spans.get_or_init(|| self.find());
        let after = spans.partition_point(|dead| dead.start <= span.start);
        after > 0 && span.start < spans[after - 1].end
    }

    fn find(&self) -> Vec<Span> {
        let (statements, listing) = (&self.tree.statements, self.listing);
        let flow = WrittenFlow::new(self.tree, listing);
        // A loop may be skipped, and a command at the prompt has no line that leads to it.
        let is_entry = |&at: &usize| {
            let is_command = listing.lines[statements[at].line].number.is_none();
            at == 0 || is_command || matches!(statements[at].kind, Kind::Next(_) | Kind::Wend)
        };
        let mut pending: Vec<usize> = (0..statements.len()).filter(is_entry).collect();
        pending.extend(&flow.handlers);
        let mut is_live = vec![false; statements.len()];
        while let Some(at) = pending.pop() {
            if at == statements.len() || std::mem::replace(&mut is_live[at], true) {
                continue;
            }
            pending.extend(flow.jumps[at].iter().chain(&flow.calls[at]));
            match statements[at].kind {
                Kind::Gosub(_) => pending.push(at + 1),
                Kind::Fault(_) => return Vec::new(),
                _ => {}
            }
        }
        let dead = (0..statements.len()).filter(|&at| !is_live[at]);
        let mut spans = Vec::from_iter(dead.map(|at| statements[at].span));
        spans.sort();
        spans
    }
}
