//! Lays statements out in one list, and pairs IF with ELSE, FOR with NEXT and so on.
//!
//! A jump forward is pushed with no target, and is backpatched when the end of its block comes.

use std::collections::HashMap;

use super::program::{Expr, Kind, Place, Select, Statement, SymbolId};
use crate::diagnostic::{Cause, Diagnostic};
use crate::dialects::{Rules, errors};
use crate::source::Span;

/// A block whose end has not been seen.
struct Open {
    kind: BlockKind,
    start: usize,
    /// The test that skips the current branch of an IF, or that starts a SELECT, until its ELSE.
    test: Option<usize>,
    /// The statements that jump to its end.
    exits: Vec<usize>,
}

/// A loop that NEXT closes.
struct OpenLoop {
    block: Open,
    counter: Option<SymbolId>,
    /// For `FOR I=1 WHILE …`, what NEXT does before it goes back to the test.
    step: Option<Kind>,
}

pub struct Layout {
    rules: Rules,
    pub statements: Vec<Statement>,
    pub line_starts: Vec<usize>,
    /// IFs that end with the current line.
    inline: Vec<Open>,
    open: Vec<Open>,
    /// These are kept apart, because old listings let them overlap with other blocks.
    loops: Vec<OpenLoop>,
    /// The latest FOR of each counter, open or not.
    latest_loops: HashMap<SymbolId, usize>,
}

/// Blocks that were never closed would make a search slow, so it looks only so far.
const DEEPEST_SEARCH: usize = 100;

/// Why a statement does not fit where it stands.
pub type Fitted = Result<(), &'static str>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    If,
    Select,
    For,
    While,
    Do,
}

impl Layout {
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: *rules,
            statements: Vec::new(),
            line_starts: Vec::new(),
            inline: Vec::new(),
            open: Vec::new(),
            loops: Vec::new(),
            latest_loops: HashMap::new(),
        }
    }

    pub fn begin_line(&mut self) {
        self.line_starts.push(self.statements.len());
    }

    pub fn end_line(&mut self, span: Span) {
        let is_remark = |statement: &Statement| matches!(statement.kind, Kind::Remark);
        if let [only] = &self.inline[..]
            && self.rules.resolving.block_if
            && self.statements[only.start + 1..].iter().all(is_remark)
        {
            self.open.append(&mut self.inline);
        }
        while let Some(block) = self.inline.pop() {
            self.close(block);
        }
        if self.line_starts.last() == Some(&self.statements.len()) {
            self.push(Kind::Nothing, span);
        }
    }

    pub fn push(&mut self, kind: Kind, span: Span) -> usize {
        let line = self.line_starts.len() - 1;
        self.statements.push(Statement { line, span, kind });
        self.statements.len() - 1
    }

    /// Starts a block with the next statement, which is `test` if it has one.
    fn begin(&mut self, kind: BlockKind, test: Option<Expr>, span: Span) -> Open {
        let start = self.statements.len();
        let test = test.map(|condition| self.push_test(condition, span));
        Open {
            kind,
            start,
            test,
            exits: Vec::new(),
        }
    }

    fn push_test(&mut self, condition: Expr, span: Span) -> usize {
        self.push(
            Kind::If {
                condition: Box::new(condition),
                otherwise: 0,
            },
            span,
        )
    }

    /// Makes an earlier statement jump to whatever is pushed next.
    fn backpatch(&mut self, statement: usize) {
        let here = self.statements.len();
        match &mut self.statements[statement].kind {
            Kind::If {
                otherwise: target, ..
            }
            | Kind::Jump(target) => *target = here,
            Kind::Select(select) => select.otherwise = here,
            Kind::For(header) => header.exit = Some(here),
            _ => {}
        }
    }

    fn close(&mut self, block: Open) {
        for jump in block.exits.into_iter().chain(block.test) {
            self.backpatch(jump);
        }
    }

    fn pop(&mut self, kind: BlockKind) -> Option<Open> {
        self.open.pop_if(|block| block.kind == kind)
    }

    pub fn open_if(&mut self, condition: Expr, span: Span) {
        let block = self.begin(BlockKind::If, Some(condition), span);
        self.inline.push(block);
    }

    /// Ends the innermost IF of this line.
    pub fn close_inline_if(&mut self) {
        if let Some(block) = self.inline.pop() {
            self.close(block);
        }
    }

    /// Whether the last statements are `IF .. THEN 100`.
    pub fn ends_in_if_goto(&self) -> bool {
        let branch = self
            .inline
            .last()
            .and_then(|block| self.statements.get(block.test? + 1..));
        matches!(
            branch,
            Some([Statement {
                kind: Kind::Goto(_),
                ..
            }])
        )
    }

    /// ELSE, or ELSEIF when there is a condition.
    pub fn add_else(&mut self, condition: Option<Expr>, span: Span) -> Fitted {
        while self.inline.last().is_some_and(|block| block.test.is_none()) {
            self.close_inline_if();
        }
        let here = self.statements.len();
        let block = self.inline.last_mut().or(self.open.last_mut());
        let Some(
            block @ Open {
                kind: BlockKind::If,
                test: Some(_),
                ..
            },
        ) = block
        else {
            return Err("ELSE has no IF to belong to");
        };
        block.exits.push(here);
        let skipped_from = std::mem::replace(&mut block.test, condition.as_ref().map(|_| here + 1));
        self.push(Kind::Jump(0), span);
        skipped_from
            .into_iter()
            .for_each(|test| self.backpatch(test));
        if let Some(condition) = condition {
            self.push_test(condition, span);
        }
        Ok(())
    }

    pub fn end_if(&mut self) -> Fitted {
        let block = self
            .pop(BlockKind::If)
            .ok_or("END IF has no block IF to close")?;
        self.close(block);
        Ok(())
    }

    pub fn open_select(&mut self, select: Select, span: Span) {
        let start = self.push(Kind::Select(Box::new(select)), span);
        self.open.push(Open {
            kind: BlockKind::Select,
            start,
            test: Some(start),
            exits: Vec::new(),
        });
    }

    /// The temporary that the innermost block tests, if that block is a SELECT.
    pub fn selector(&self) -> Option<Place> {
        match &self.statements.get(self.open.last()?.test?)?.kind {
            Kind::Select(select) => Some(select.selector.place.clone()),
            _ => None,
        }
    }

    /// CASE, or CASE ELSE when there is no test.
    pub fn add_case(&mut self, test: Option<Expr>, span: Span) -> Fitted {
        let mut block = self
            .pop(BlockKind::Select)
            .ok_or("CASE has no SELECT CASE to belong to")?;
        let fitted = block
            .test
            .map(drop)
            .ok_or("CASE ELSE must be the last CASE");
        block.exits.push(self.push(Kind::Jump(0), span));
        let body = self.statements.len();
        match (test, &mut self.statements[block.start].kind) {
            (Some(test), Kind::Select(select)) => select.cases.push((test, body)),
            _ => block
                .test
                .take()
                .into_iter()
                .for_each(|select| self.backpatch(select)),
        }
        self.open.push(block);
        fitted
    }

    pub fn end_select(&mut self) -> Fitted {
        let block = self
            .pop(BlockKind::Select)
            .ok_or("END SELECT has no SELECT CASE to close")?;
        self.close(block);
        Ok(())
    }

    /// WHILE, or DO with or without a test.
    pub fn open_loop(&mut self, kind: BlockKind, test: Option<Expr>, span: Span) {
        let block = self.begin(kind, test, span);
        if block.test.is_none() {
            // The block needs a first statement to stand for it, should it never be closed.
            self.push(Kind::Nothing, span);
        }
        self.open.push(block);
    }

    /// WEND or LOOP. With `until`, the loop goes round again only while that is false.
    pub fn close_loop(&mut self, kind: BlockKind, until: Option<Expr>, span: Span) -> Fitted {
        let block = self.pop(kind).ok_or(match kind {
            BlockKind::Do => "LOOP has no DO to close",
            _ => "WEND has no WHILE to close",
        })?;
        if kind == BlockKind::Do
            && self
                .loops
                .last()
                .is_some_and(|open| open.block.start > block.start)
        {
            self.close(block);
            return Err("a FOR inside this loop has had no NEXT");
        }
        let back = match until {
            Some(condition) => Kind::If {
                condition: Box::new(condition),
                otherwise: block.start,
            },
            None => Kind::Jump(block.start),
        };
        self.push(back, span);
        self.close(block);
        Ok(())
    }

    pub fn open_for(&mut self, counter: SymbolId, header: Kind, span: Span) {
        let start = self.push(header, span);
        self.latest_loops.insert(counter, start);
        let block = Open {
            kind: BlockKind::For,
            start,
            test: Some(start),
            exits: Vec::new(),
        };
        self.loops.push(OpenLoop {
            block,
            counter: Some(counter),
            step: None,
        });
    }

    /// DEC's `WHILE c … NEXT`, and `FOR I=1 WHILE c … NEXT I` after its first assignment.
    pub fn open_tested_for(&mut self, test: Expr, counting: Option<(SymbolId, Kind)>, span: Span) {
        let block = self.begin(BlockKind::While, Some(test), span);
        let (counter, step) = counting.unzip();
        self.loops.push(OpenLoop {
            block,
            counter,
            step,
        });
    }

    pub fn add_next(&mut self, counter: Option<Place>, span: Span) -> Result<(), Box<Diagnostic>> {
        let symbol = counter.as_ref().map(|place| place.symbol);
        let mut innermost_first = self.loops.iter().rev().take(DEEPEST_SEARCH);
        let depth = innermost_first.position(|open| symbol.is_none() || open.counter == symbol);
        let closed = depth.map(|depth| self.loops.remove(self.loops.len() - 1 - depth));
        // Old listings give one FOR several NEXTs.
        let earlier = symbol.and_then(|symbol| self.latest_loops.get(&symbol).copied());
        let opener = match &closed {
            Some(open) => Some(open.block.start),
            None if self.rules.resolving.for_has_one_next => None,
            None => earlier,
        };
        let error =
            |code: Cause, message: &str| Err(Box::new(Diagnostic::error(code, span, message)));
        if opener.is_none() && self.rules.resolving.next_needs_for {
            return error(Cause::NextWithoutFor, "this NEXT has no FOR above it");
        }
        // An IF or a WHILE may overlap a FOR, as programs have always been free to do.
        let is_cut_short = |block: &Open| {
            matches!(block.kind, BlockKind::Do | BlockKind::Select) && Some(block.start) > opener
        };
        if self.open.last().is_some_and(is_cut_short) {
            return error(
                Cause::Structure,
                "a DO or a SELECT CASE inside this loop has not ended",
            );
        }
        if self.rules.resolving.loops_must_nest && depth != Some(0) {
            return error(
                Cause::Structure,
                "this NEXT is not for the innermost open FOR",
            );
        }
        match closed {
            Some(OpenLoop { block, step, .. }) if block.kind == BlockKind::While => {
                step.into_iter().for_each(|step| _ = self.push(step, span));
                self.push(Kind::Jump(block.start), span);
                self.close(block);
            }
            closed => {
                self.push(
                    Kind::Next {
                        counter: counter.map(Box::new),
                        opener,
                    },
                    span,
                );
                opener.into_iter().for_each(|header| self.backpatch(header));
                closed.into_iter().for_each(|open| self.close(open.block));
            }
        }
        Ok(())
    }

    /// EXIT FOR, EXIT WHILE or EXIT DO.
    pub fn add_exit(&mut self, kind: BlockKind, span: Span) -> Fitted {
        let innermost_for = self.loops.last_mut().map(|open| &mut open.block);
        let mut blocks = innermost_for
            .into_iter()
            .chain(self.open.iter_mut().rev().take(DEEPEST_SEARCH));
        let block = blocks
            .find(|block| block.kind == kind)
            .ok_or("this EXIT is not inside a loop of its kind")?;
        block.exits.push(self.statements.len());
        self.push(Kind::Jump(0), span);
        Ok(())
    }

    /// Ends the main program's blocks or a procedure's. Each that is still open is a fault.
    pub fn close_all(&mut self) {
        while let Some(block) = self.open.pop() {
            let (message, number) = match (block.kind, block.test) {
                (BlockKind::If, Some(_)) => ("this IF has no END IF", None),
                (BlockKind::If, None) => (
                    "this IF has no END IF; if it has `ELSE IF`, write `ELSEIF`",
                    None,
                ),
                (BlockKind::Select, _) => ("this SELECT CASE has no END SELECT", None),
                (BlockKind::Do, _) => ("this DO has no LOOP", None),
                (BlockKind::While | BlockKind::For, _) => {
                    ("this WHILE has no WEND", Some(errors::WHILE_WITHOUT_WEND))
                }
            };
            self.abandon(block, message, number);
        }
        while let Some(OpenLoop { block, .. }) = self.loops.pop() {
            if self.rules.resolving.for_needs_next || block.kind == BlockKind::While {
                self.abandon(
                    block,
                    "this FOR has no NEXT",
                    Some(errors::FOR_WITHOUT_NEXT),
                );
            }
        }
        self.latest_loops.clear();
    }

    fn abandon(&mut self, block: Open, message: &str, number: Option<u8>) {
        self.spoil(block.start, message, number);
        block
            .exits
            .into_iter()
            .chain(block.test)
            .for_each(|jump| self.backpatch(jump));
    }

    /// Turns a statement that is already in the list into a fault.
    pub fn spoil(&mut self, statement: usize, message: &str, number: Option<u8>) {
        let statement = &mut self.statements[statement];
        let fault = Diagnostic {
            number,
            ..Diagnostic::error(Cause::Structure, statement.span, message)
        };
        statement.kind = Kind::Fault(Box::new(fault));
    }
}
