//! The errors that show without running a program.

use super::cascade::drop_consequences;
use super::hints;
use crate::diagnostic::{Cause, Diagnostic, Severity, cut_short};
use crate::dialects::Dialect;
use crate::limits;
use crate::resolve::program::{Kind, Label, Program, Target};
use crate::source::Span;

impl Program {
    /// Every error that shows without running the program, in the order of the file.
    pub fn faults(&self) -> Vec<Diagnostic> {
        let mut faults: Vec<Diagnostic> = self.listing_errors().cloned().collect();
        let mut explained_lines: Vec<usize> = Vec::new();
        for statement in &self.statements {
            if faults.len() > limits::FINDINGS {
                break;
            }
            if let Kind::Fault(fault) = &statement.kind {
                // A hint reads the whole line again in each dialect, so only the first few get one.
                let in_line = explained_lines.iter().filter(|&&l| l == statement.line);
                if explained_lines.len() < 100 && in_line.count() < 3 {
                    explained_lines.push(statement.line);
                    faults.push(hints::explained(fault, self));
                } else {
                    faults.push((**fault).clone());
                }
            }
            let targets = statement.kind.targets().iter();
            let missing = targets.filter(|target| target.statement.is_none());
            faults.extend(missing.map(|target| self.missing_target(target)));
        }
        faults.sort_by_key(|fault| fault.span.start);
        drop_consequences(&mut faults, self);
        cut_short(&mut faults);
        faults
    }

    /// The errors that keep the program from starting.
    pub fn refusals(&self) -> Vec<Diagnostic> {
        if self.rules.resolving.refuses_faults {
            return self.faults();
        }
        self.listing_errors().cloned().collect()
    }

    fn listing_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let problems = self.listing.problems.iter();
        problems.filter(|problem| problem.severity == Severity::Error)
    }

    pub fn missing_target(&self, target: &Target) -> Diagnostic {
        let Label::Number(number) = target.label else {
            // In `IF a THEN PALETTE`, the word was not meant as a label.
            let previous = self.tree.tokens_in(Span::of(0, target.span.start)).last();
            if self.rules.dialect == Dialect::Qbasic
                && previous.is_some_and(|it| it.token.ends_clause())
                && let Some((span, message)) = hints::lacking_word(target.span, self)
            {
                return Diagnostic::error(Cause::Syntax, span, message);
            }
            let message = format!("there is no label `{}`", self.text(target.span));
            let mut help = String::from("a label is a name and a colon at the start of a line");
            if !self.bodies.is_empty() {
                help += ", and each SUB and FUNCTION has its own";
            }
            return Diagnostic::error(Cause::MissingTarget, target.span, message).with_help(help);
        };
        let message = format!("there is no line {number}");
        let error = Diagnostic::error(Cause::MissingTarget, target.span, message);
        let lines = &self.listing.lines;
        let after = lines.partition_point(|line| line.number.is_some_and(|n| n < number));
        let number_at = |index: Option<usize>| lines.get(index?)?.number;
        match (number_at(after.checked_sub(1)), number_at(Some(after))) {
            (Some(a), Some(b)) => error.with_help(format!("the nearest lines are {a} and {b}")),
            (Some(n), None) | (None, Some(n)) => {
                error.with_help(format!("the nearest line is {n}"))
            }
            (None, None) => error,
        }
    }
}
