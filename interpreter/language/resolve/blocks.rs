//! Lays statements out in one list, and pairs IF with ELSE, FOR with NEXT and so on.
//!
//! A jump forward is pushed with no target, and is backpatched when the end of its block comes:
//!
//! ```text
//! IF c THEN    0  If c, otherwise -> 3    backpatched by ELSE
//!   a          1  a
//! ELSE         2  Jump -> 4               backpatched by END IF
//!   b          3  b
//! END IF
//! ```

use std::collections::HashMap;

use super::program::{Expr, Kind, Place, Select, Statement, SymbolId};
use super::{Resolved, fault};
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
    counter: Option<SymbolId>,
    /// For `FOR I=1 WHILE …`, what NEXT does before it goes back to the test.
    step: Option<Kind>,
}

pub struct Layout {
    rules: Rules,
    pub statements: Vec<Statement>,
    pub line_starts: Vec<usize>,
    /// Where the statement being resolved is written.
    pub span: Span,
    /// IFs that end with the current line.
    inline: Vec<Open>,
    open: Vec<Open>,
    /// Those that NEXT closes are kept apart, because old listings let them overlap with the others.
    loops: Vec<Open>,
    /// The latest FOR of each counter, open or not.
    latest_loops: HashMap<SymbolId, usize>,
}

/// Blocks that were never closed would make a search slow, so it looks only so far.
const DEEPEST_SEARCH: usize = 100;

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
            span: Span::default(),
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
            self.span = span;
            self.push(Kind::Nothing);
        }
    }

    pub fn push(&mut self, kind: Kind) -> usize {
        let (line, span) = (self.line_starts.len() - 1, self.span);
        self.statements.push(Statement { line, span, kind });
        self.statements.len() - 1
    }

    fn misplaced<T>(&self, why: &str) -> Resolved<T> {
        fault(Cause::Structure, self.span, why)
    }

    fn begin(&mut self, kind: BlockKind, head: Kind) -> Open {
        let start = self.push(head);
        Open {
            kind,
            start,
            test: Some(start),
            exits: Vec::new(),
            counter: None,
            step: None,
        }
    }

    /// Makes an earlier statement jump to whatever is pushed next.
    fn backpatch(&mut self, statement: usize) {
        let here = self.statements.len();
        match &mut self.statements[statement].kind {
            Kind::If { otherwise, .. } | Kind::Jump(otherwise) => *otherwise = here,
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

    /// Takes the innermost block, which must be of this kind.
    fn pop(&mut self, kind: BlockKind, otherwise: &str) -> Resolved<Open> {
        let block = self.open.pop_if(|block| block.kind == kind);
        block.map_or_else(|| self.misplaced(otherwise), Ok)
    }

    pub fn open_if(&mut self, condition: Expr) {
        let block = self.begin(BlockKind::If, test(condition, 0));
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
        let test = self.inline.last().and_then(|block| block.test);
        test.is_some_and(|test| test + 2 == self.statements.len())
    }

    /// ELSE, or ELSEIF when there is a condition.
    pub fn add_else(&mut self, condition: Option<Expr>) -> Resolved<()> {
        while self.inline.last().is_some_and(|block| block.test.is_none()) {
            self.close_inline_if();
        }
        let here = self.statements.len();
        let block = self.inline.last_mut().or(self.open.last_mut());
        let Some((Some(skipped_from), block)) = block
            .filter(|it| it.kind == BlockKind::If)
            .map(|it| (it.test, it))
        else {
            return self.misplaced("ELSE has no IF to belong to");
        };
        block.exits.push(here);
        block.test = condition.is_some().then_some(here + 1);
        self.push(Kind::Jump(0));
        self.backpatch(skipped_from);
        if let Some(condition) = condition {
            self.push(test(condition, 0));
        }
        Ok(())
    }

    /// END IF or END SELECT.
    pub fn end(&mut self, kind: BlockKind, otherwise: &str) -> Resolved<()> {
        let block = self.pop(kind, otherwise)?;
        // An empty last branch needs a statement that only it runs, or a breakpoint there has no place.
        if let Some(&jump) = block.exits.last()
            && jump + 1 == self.statements.len()
        {
            let (Statement { line, span, .. }, kind) =
                (self.statements[jump].clone(), Kind::Nothing);
            self.statements.push(Statement { line, span, kind });
            self.line_starts[line + 1..].fill(jump + 2);
        }
        self.close(block);
        Ok(())
    }

    pub fn open_select(&mut self, select: Select) {
        let block = self.begin(BlockKind::Select, Kind::Select(Box::new(select)));
        self.open.push(block);
    }

    /// The temporary that the innermost block tests, if that block is a SELECT.
    pub fn selector(&self) -> Option<Place> {
        match &self.statements[self.open.last()?.test?].kind {
            Kind::Select(select) => Some(select.selector.place.clone()),
            _ => None,
        }
    }

    /// CASE, or CASE ELSE when there is no test.
    pub fn add_case(&mut self, test: Option<Expr>) -> Resolved<()> {
        let mut block = self.pop(BlockKind::Select, "CASE has no SELECT CASE to belong to")?;
        let (jump, has_had_else) = (self.push(Kind::Jump(0)), block.test.is_none());
        block.exits.push(jump);
        if let (Some(test), Kind::Select(select)) = (test, &mut self.statements[block.start].kind) {
            select.cases.push((test, jump + 1));
        } else if let Some(select) = block.test.take() {
            self.backpatch(select);
        }
        self.open.push(block);
        if has_had_else {
            return self.misplaced("CASE ELSE must be the last CASE");
        }
        Ok(())
    }

    /// WHILE or DO. With no test, it needs a statement all the same, to be its fault if it has no end.
    pub fn open_loop(&mut self, kind: BlockKind, condition: Option<Expr>) {
        let block = self.begin(kind, condition.map_or(Kind::Nothing, |it| test(it, 0)));
        self.open.push(block);
    }

    /// WEND or LOOP. With `until`, the loop goes round again only while that is false.
    pub fn close_loop(&mut self, kind: BlockKind, until: Option<Expr>) -> Resolved<()> {
        let block = match kind {
            BlockKind::Do => self.pop(kind, "LOOP has no DO to close")?,
            _ => self.pop(kind, "WEND has no WHILE to close")?,
        };
        let start = block.start;
        if kind == BlockKind::Do && self.loops.last().is_some_and(|open| open.start > start) {
            self.close(block);
            return self.misplaced("a FOR inside this loop has had no NEXT");
        }
        self.push(until.map_or(Kind::Jump(start), |until| test(until, start)));
        self.close(block);
        Ok(())
    }

    pub fn open_for(&mut self, counter: SymbolId, header: Kind) {
        let mut block = self.begin(BlockKind::For, header);
        block.counter = Some(counter);
        self.latest_loops.insert(counter, block.start);
        self.loops.push(block);
    }

    /// DEC's `WHILE c … NEXT`, and `FOR I=1 WHILE c … NEXT I` after its first assignment.
    pub fn open_tested_for(&mut self, condition: Expr, counting: Option<(SymbolId, Kind)>) {
        let mut block = self.begin(BlockKind::While, test(condition, 0));
        (block.counter, block.step) = counting.unzip();
        self.loops.push(block);
    }

    pub fn add_next(&mut self, counter: Option<Place>) -> Resolved<()> {
        let (rules, symbol) = (self.rules.resolving, counter.as_ref().map(|it| it.symbol));
        let mut innermost_first = self.loops.iter().rev().take(DEEPEST_SEARCH);
        let depth = innermost_first.position(|open| symbol.is_none() || open.counter == symbol);
        let closed = depth.map(|depth| self.loops.remove(self.loops.len() - 1 - depth));
        // Old listings give one FOR several NEXTs.
        let earlier = symbol.and_then(|symbol| self.latest_loops.get(&symbol).copied());
        let earlier = earlier.filter(|_| !rules.for_has_one_next);
        let opener = closed.as_ref().map(|open| open.start).or(earlier);
        if opener.is_none() && rules.next_needs_for {
            let message = "this NEXT has no FOR above it";
            return fault(Cause::NextWithoutFor, self.span, message);
        }
        // An IF or a WHILE may overlap a FOR, as programs have always been free to do.
        let is_cut_short = |block: &Open| {
            matches!(block.kind, BlockKind::Do | BlockKind::Select) && Some(block.start) > opener
        };
        if self.open.last().is_some_and(is_cut_short) {
            return self.misplaced("a DO or a SELECT CASE inside this loop has not ended");
        }
        if rules.loops_must_nest && depth != Some(0) {
            return self.misplaced("this NEXT is not for the innermost open FOR");
        }
        if let Some(block) = closed.as_ref().filter(|it| it.kind == BlockKind::While) {
            block
                .step
                .iter()
                .for_each(|step| _ = self.push(step.clone()));
            self.push(Kind::Jump(block.start));
        } else {
            let counter = counter.map(Box::new);
            self.push(Kind::Next { counter, opener });
            opener.into_iter().for_each(|header| self.backpatch(header));
        }
        closed.into_iter().for_each(|block| self.close(block));
        Ok(())
    }

    /// EXIT FOR, EXIT WHILE or EXIT DO.
    pub fn add_exit(&mut self, kind: BlockKind) -> Resolved<()> {
        let others = self.open.iter_mut().rev().take(DEEPEST_SEARCH);
        let mut blocks = self.loops.last_mut().into_iter().chain(others);
        let Some(block) = blocks.find(|block| block.kind == kind) else {
            return self.misplaced("this EXIT is not inside a loop of its kind");
        };
        block.exits.push(self.statements.len());
        self.push(Kind::Jump(0));
        Ok(())
    }

    /// Ends the main program's blocks or a procedure's. Each that is still open is a fault.
    pub fn close_all(&mut self) {
        while let Some(block) = self.open.pop() {
            let message = match block.kind {
                BlockKind::If if block.test.is_some() => "this IF has no END IF",
                BlockKind::If => "this IF has no END IF; if it has `ELSE IF`, write `ELSEIF`",
                BlockKind::Select => "this SELECT CASE has no END SELECT",
                BlockKind::Do => "this DO has no LOOP",
                BlockKind::While | BlockKind::For => "this WHILE has no WEND",
            };
            let number = (block.kind == BlockKind::While).then_some(errors::WHILE_WITHOUT_WEND);
            self.spoil(block.start, message, number);
            self.close(block);
        }
        while let Some(block) = self.loops.pop() {
            if self.rules.resolving.for_needs_next || block.kind == BlockKind::While {
                let number = Some(errors::FOR_WITHOUT_NEXT);
                self.spoil(block.start, "this FOR has no NEXT", number);
                self.close(block);
            }
        }
        self.latest_loops.clear();
    }

    /// Turns a statement that is already in the list into a fault.
    pub fn spoil(&mut self, statement: usize, message: &str, number: Option<u8>) {
        let Statement { span, kind, .. } = &mut self.statements[statement];
        let fault = Diagnostic::error(Cause::Structure, *span, message);
        *kind = Kind::Fault(Box::new(Diagnostic { number, ..fault }));
    }
}

fn test(condition: Expr, otherwise: usize) -> Kind {
    let condition = Box::new(condition);
    Kind::If {
        condition,
        otherwise,
    }
}
