//! The statements that no run can reach.
//!
//! They must not change what the rest means, so the resolver and detection pass over them.

use super::written_flow::WrittenFlow;
use crate::dialects::Rules;
use crate::source::Span;
use crate::syntax::Tree;
use crate::syntax::ast::Kind;
use crate::syntax::listing::Listing;

/// In the order of the file.
#[derive(Default)]
pub struct DeadCode(Vec<Span>);

impl DeadCode {
    /// Where a jump may be hidden, by a label, a modifier or a fault, nothing counts as dead.
    pub fn new(tree: &Tree, listing: &Listing, rules: &Rules) -> Self {
        let statements = &tree.statements;
        if rules.syntax.labels || rules.syntax.modifiers {
            return Self::default();
        }
        let flow = WrittenFlow::new(tree, listing);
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
                Kind::Fault(_) => return Self::default(),
                _ => {}
            }
        }
        let dead = statements
            .iter()
            .zip(is_live)
            .filter(|(_, is_live)| !is_live);
        let mut spans: Vec<Span> = dead.map(|(statement, _)| statement.span).collect();
        spans.sort();
        Self(spans)
    }

    pub fn contains(&self, span: Span) -> bool {
        let after = self.0.partition_point(|dead| dead.start <= span.start);
        after > 0 && span.start < self.0[after - 1].end
    }
}
