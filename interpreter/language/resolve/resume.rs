//! Where RESUME and RESUME NEXT go.
//!
//! To Microsoft's interpreters a statement runs from one colon or ELSE to the next, and an IF
//! takes in the first statement of the branch that it chooses. So after an error in the condition
//! of `IF c THEN a: b ELSE d`, or in `a` or `d`, RESUME tests `c` again and RESUME NEXT goes to `b`.

use super::program::{Kind, Program, Statement};
use crate::source::Span;
use crate::syntax::token::{Lexeme, Token};

impl Program {
    /// The statement at which RESUME goes on, after an error in `failed`.
    pub fn retry_at(&self, failed: usize) -> usize {
        let mut at = failed;
        while self.rules.resolving.resumes_at_colon
            && let Some(test) = self.test_before(at)
        {
            at = test;
        }
        at
    }

    /// The statement at which RESUME NEXT goes on.
    pub fn resume_next_at(&self, failed: usize) -> usize {
        let first = self.retry_at(failed);
        let (line, mut whole) = (self.statements[first].line, self.statements[first].span);
        if self.rules.resolving.resumes_at_colon {
            let rest = whole.to(self.listing.lines[line].span);
            whole.end = self
                .first_divider(rest)
                .map_or(rest.end, |divider| divider.span.start);
        }
        // One statement of the text may be several here.
        let is_part = |it: &&Statement| it.line == line && it.span.start < whole.end;
        let later = self.statements[first + 1..].iter();
        first + 1 + later.take_while(is_part).count()
    }

    /// What ERL gives: the last line number up to a statement, in its procedure or the main program.
    pub fn error_line(&self, failed: usize) -> u32 {
        let is_own = |&at: &usize| self.procedure_at(at) == self.procedure_at(failed);
        let mut own = (0..=failed).rev().filter(is_own);
        own.find_map(|at| self.line_of(at).number).unwrap_or(0)
    }

    /// The IF, if the statement at `at` is the first in one of its branches.
    fn test_before(&self, at: usize) -> Option<usize> {
        let span = self.statements[at].span;
        let line_start = self.line_starts[self.statements[at].line];
        let previous = (line_start..at).rfind(|&other| self.statements[other].span != span)?;
        let gap = Span::of(self.statements[previous].span.end, span.start);
        if self.first_divider(gap).is_some() {
            return None;
        }
        (line_start..=previous).rfind(|&test| match self.statements[test].kind {
            Kind::If { otherwise, .. } => test == previous || otherwise == previous + 1,
            _ => false,
        })
    }

    fn first_divider(&self, span: Span) -> Option<&Lexeme> {
        let mut tokens = self.tree.tokens_in(span).iter();
        tokens.find(|lexeme| matches!(lexeme.token, Token::Colon | Token::Else))
    }
}
