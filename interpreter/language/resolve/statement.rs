//! Resolves each kind of statement.

use super::blocks::BlockKind;
use super::desugar::desugar;
use super::program::*;
use super::{Resolved, Resolver, fault};
use crate::diagnostic::Cause;
use crate::dialects::builtin::Builtin;
use crate::dialects::errors;
use crate::syntax::ast::{self, Kind as Written};
use crate::syntax::reserved;
use crate::syntax::token::Token;

impl Resolver<'_> {
    /// Adds the tree's statement at `index` to the program.
    pub fn add(&mut self, index: usize, statement: &ast::Statement) {
        self.turn_to(index);
        let added = self.statement(&statement.kind);
        self.or_fault(added);
    }

    /// The result, if there is one. If not, its fault becomes a statement.
    pub fn or_fault<T>(&mut self, result: Resolved<T>) -> Option<T> {
        result.map_err(|fault| self.push(Kind::Fault(fault))).ok()
    }

    fn statement(&mut self, written: &Written) -> Resolved<()> {
        // A routine's head opens its body, however faulty it is.
        if !matches!(written, Written::Routine(_)) {
            self.early_fault()?;
        }
        let kind = match written {
            Written::Remark => Kind::Remark,
            Written::Fault(fault) => Kind::Fault(fault.clone()),
            Written::Label(name) => return self.label(Label::Name(*name)),
            Written::Option(setting) => return self.option(setting),
            // The declarations that come before any statement have dealt with these.
            Written::DefType(..)
            | Written::Image(_)
            | Written::Type(_)
            | Written::Fields(_)
            | Written::EndType => Kind::Nothing,

            Written::Let(places, value) => Kind::Assign(self.assignment(places, value)?),
            Written::Swap(places) => Kind::Assign(self.swap(places)?),
            Written::Overwrite(builtin, arguments, value) => {
                self.overwrite(*builtin, arguments, value)?
            }
            Written::Const(constants) => self.constants(constants)?,
            Written::Dim {
                word,
                places,
                shared,
            } => self.dim(*word, places, *shared)?,
            Written::Shared(_) if self.procedure().is_none() => {
                return self
                    .misplaced("SHARED belongs in a SUB or a FUNCTION; here, use DIM SHARED");
            }
            Written::Shared(_) => Kind::Nothing,

            Written::Clear if self.procedure().is_some() => {
                return self.misplaced("CLEAR would forget the call of this SUB or FUNCTION");
            }
            Written::Clear => Kind::Clear,
            Written::Command(builtin, arguments) => return self.command(*builtin, arguments),
            Written::Sugar(sugar) => {
                let parts = desugar(sugar, &self.rules, |name| self.symbols.key(name, false).ty);
                return parts.iter().try_for_each(|part| self.statement(part));
            }
            Written::Modified(parts) => return self.modified(&parts[0], &parts[1]),

            Written::Print(channel, entries) => return self.print(channel.as_deref(), entries),
            Written::Input(input) => return self.input(input),
            Written::Read(places) => Kind::Read(self.receive(places, &ExprKind::Datum)?),
            Written::Data(items) => {
                for mut datum in items.iter().cloned() {
                    datum.item.text = self.codes(&datum.item.text);
                    self.data.push(datum);
                }
                Kind::Data(self.data.len() - items.len()..self.data.len())
            }
            Written::Restore(from) => Kind::Restore(0, from.map(target)),

            Written::If(test) => {
                let condition = self.condition(test, false);
                self.layout.open_if(condition);
                return Ok(());
            }
            Written::ElseIf(test) => {
                let condition = self.condition(test, false);
                return self.layout.add_else(Some(condition));
            }
            Written::Else => return self.layout.add_else(None),
            Written::EndIf => {
                return self
                    .layout
                    .end(BlockKind::If, "END IF has no block IF to close");
            }
            Written::Select(value) => return self.select(value),
            Written::Case(choices) => return self.case(choices),
            Written::EndSelect => {
                let otherwise = "END SELECT has no SELECT CASE to close";
                return self.layout.end(BlockKind::Select, otherwise);
            }
            Written::While(test) => return self.open_loop(BlockKind::While, Some(test)),
            Written::Wend => {
                let closed = self.layout.close_loop(BlockKind::While, None);
                return closed.map_err(|fault| fault.numbered(errors::WEND_WITHOUT_WHILE).into());
            }
            Written::Do(test) => return self.open_loop(BlockKind::Do, test.as_deref()),
            Written::Loop(Some(test)) => {
                let until = self.condition(test, true);
                return self.layout.close_loop(BlockKind::Do, Some(until));
            }
            Written::Loop(None) => {
                let help = "if it is meant as a label, rename it: LOOP is a reserved word";
                let closed = self.layout.close_loop(BlockKind::Do, None);
                return closed.map_err(|fault| fault.with_help(help).into());
            }
            Written::For(header) => return self.open_for(header),
            Written::Next(counters) if counters.is_empty() => return self.layout.add_next(None),
            Written::Next(counters) => return counters.iter().try_for_each(|it| self.next(it)),
            Written::Exit(ast::Exit::For) => return self.layout.add_exit(BlockKind::For),
            Written::Exit(ast::Exit::While) => return self.layout.add_exit(BlockKind::While),
            Written::Exit(ast::Exit::Do) => return self.layout.add_exit(BlockKind::Do),
            Written::Exit(ast::Exit::Routine(word)) => self.exit_routine(*word)?,

            Written::Goto(to) => return self.goto(*to),
            Written::Gosub(to) => Kind::Gosub(target(*to)),
            Written::On {
                selector,
                targets,
                gosub,
            } => Kind::On {
                selector: Box::new(self.number(selector)?),
                targets: targets.iter().copied().map(target).collect(),
                gosub: *gosub,
            },
            Written::Return(None) => Kind::Return,
            Written::Return(Some(value)) => self.return_value(value)?,
            Written::OnError(to) if to.label == Label::Number(0) => Kind::OnError(None),
            Written::OnError(to) => Kind::OnError(Some(target(*to))),
            Written::Resume(Some(to)) if to.label != Label::Number(0) => {
                Kind::Resume(Resume::At(target(*to)))
            }
            Written::Resume(_) => Kind::Resume(Resume::Again),
            Written::ResumeNext => Kind::Resume(Resume::Next),
            Written::Run(from) => Kind::Run(from.map(target)),
            Written::Stop if self.rules.resolving.announces_stop => Kind::Stop,
            Written::Stop | Written::End(None) => Kind::End(None),
            Written::End(Some(status)) if self.rules.resolving.end_takes_status => {
                Kind::End(Some(Box::new(self.number(status)?)))
            }
            Written::End(Some(status)) => {
                return fault(Cause::Syntax, status.span, "nothing may follow END");
            }
            Written::Assert(condition) => self.assertion(condition)?,

            Written::Routine(routine) => return self.begin_routine(routine),
            Written::EndRoutine(word) => return self.end_routine(*word),
            Written::Call(name, arguments) => self.call_sub(*name, arguments)?,
        };
        self.push(kind);
        Ok(())
    }

    fn command(&mut self, builtin: Builtin, written: &[ast::Expr]) -> Resolved<()> {
        use Builtin::*;
        let lacks_first = written.first().is_some_and(ast::Expr::is_missing);
        let asks_for_seed = self.rules.resolving.randomize_question.is_some();
        let builtin = match (builtin, written) {
            (Empty | Erase, [array]) => return self.erase(builtin, array),
            (GetRecord | PutRecord, [_, _, _]) if self.rules.syntax.declarations => {
                return self.transfer(builtin, written);
            }
            (Lset | Rset | Field, _) => return self.justify(builtin, written),
            (Randomize, []) if asks_for_seed => AskForSeed,
            // COLOR and LOCATE take -1 as a value, so each has another builtin for values that are left out.
            (Color, _) if lacks_first => Background,
            (Cursor, _) if lacks_first || matches!(written.len(), 1 | 3) => PcLocate,
            _ => builtin,
        };
        let arguments = self.builtin_arguments(builtin, written, self.span)?;
        self.push(Kind::Command(builtin, arguments));
        Ok(())
    }

    fn goto(&mut self, to: ast::Target) -> Resolved<()> {
        self.push(Kind::Goto(target(to)));
        // In DEC's BASIC, `IF .. THEN 100` guards nothing after the jump.
        let kind = |at: usize| self.tree.statements.get(at).map(|it| &it.kind);
        if self.rules.resolving.jump_ends_if
            && self.layout.ends_in_if_goto()
            && !matches!(kind(self.index), Some(Written::Modified(_)))
            && !matches!(kind(self.index + 1), Some(Written::Else))
        {
            self.layout.close_inline_if();
        }
        Ok(())
    }

    fn erase(&mut self, builtin: Builtin, array: &ast::Expr) -> Resolved<()> {
        for symbol in self.array_leaves(array)?.1 {
            self.symbols.usage(symbol).is_set = true;
            let array = self.reference_to(Place::whole(symbol, array.span));
            self.push(Kind::Command(builtin, vec![array]));
        }
        Ok(())
    }

    fn label(&mut self, label: Label) -> Resolved<()> {
        let here = self.layout.statements.len();
        match self.labels.insert((self.procedure(), label), here) {
            Some(_) => self.misplaced("this label is already in use"),
            None => Ok(()),
        }
    }

    fn option(&mut self, setting: &ast::Setting) -> Resolved<()> {
        match setting {
            &ast::Setting::Base(base) if base == 0.0 || base == 1.0 => {
                self.rules.resolving.lowest_subscript = base as usize
            }
            ast::Setting::Base(_) => self.misplaced("OPTION BASE takes 0 or 1")?,
            ast::Setting::Extended if self.tree.statements[..self.index].iter().any(is_code) => {
                self.misplaced("OPTION EXTENDED must be the first statement")?
            }
            ast::Setting::Extended => {}
            ast::Setting::Explicit => self.symbols.is_explicit = true,
            ast::Setting::Folder(name) => self.data_folder = Some(name.clone()),
        }
        Ok(())
    }

    fn open_loop(&mut self, kind: BlockKind, test: Option<&ast::Test>) -> Resolved<()> {
        match test.map(|test| self.condition(test, false)) {
            Some(test) if self.rules.resolving.next_closes_while => {
                self.layout.open_tested_for(test, None)
            }
            test => self.layout.open_loop(kind, test),
        }
        Ok(())
    }

    /// The test, or its opposite.
    fn condition(&mut self, test: &ast::Test, is_opposite: bool) -> Expr {
        let condition = self.or_error_node(&test.condition, Self::number);
        if test.is_negated == is_opposite {
            return condition;
        }
        // NOT alone would not do, because `NOT 1` is true too.
        let (real, span) = (self.real(), condition.span);
        match condition.is_truth() {
            true => Expr::new(ExprKind::Not(Box::new(condition)), real, span),
            false => self.comparison(Relation::Equal, condition, Expr::number(0.0, real, span)),
        }
    }

    /// A faulty condition is a fault, and then an error node, so that its block still pairs up.
    fn or_error_node(
        &mut self,
        written: &ast::Expr,
        resolve: impl FnOnce(&mut Self, &ast::Expr) -> Resolved<Expr>,
    ) -> Expr {
        let value = (!written.is_missing()).then(|| resolve(self, written));
        let value = value.and_then(|value| self.or_fault(value));
        value.unwrap_or(Expr::new(ExprKind::Error, self.real(), self.span))
    }

    fn select(&mut self, written: &ast::Expr) -> Resolved<()> {
        let value = self.or_error_node(written, Self::value);
        let selector = self.in_temporary(value);
        self.layout.open_select(Select {
            selector,
            cases: Vec::new(),
            otherwise: 0,
        });
        let mut later = self.tree.statements[self.index + 1..].iter();
        match later.find(|it| is_code(it)).map(|it| (&it.kind, it.span)) {
            Some((Written::Case(_) | Written::EndSelect | Written::Fault(_), _)) | None => Ok(()),
            Some((_, span)) => fault(Cause::Structure, span, "only a CASE may follow SELECT CASE"),
        }
    }

    fn case(&mut self, choices: &[ast::Choice]) -> Resolved<()> {
        let Some(mut selector) = self.layout.selector() else {
            return match self.tree.tokens_in(self.span) {
                [case, next, ..] if next.token == Token::Equals => {
                    Err(reserved::error(case.span, &self.listing.source).into())
                }
                _ => self.layout.add_case(None),
            };
        };
        selector.span = self.span;
        let selector = self.read_of(&selector);
        let mut compared = |relation: Relation, written: &ast::Expr| {
            self.or_error_node(written, |this, written| {
                let value = this.typed(written, selector.is_text())?;
                Ok(this.comparison(relation, selector.clone(), value))
            })
        };
        let tests = choices.iter().map(|choice| match choice {
            ast::Choice::Is(relation, value) => compared(*relation, value),
            ast::Choice::Between(low, high) => match compared(Relation::GreaterOrEqual, low) {
                low if matches!(low.kind, ExprKind::Error) => low,
                low => Expr::joined(
                    Operator::AndAlso,
                    low,
                    compared(Relation::LessOrEqual, high),
                ),
            },
        });
        let test = tests.reduce(|a, b| Expr::joined(Operator::OrElse, a, b));
        self.layout.add_case(test)
    }

    fn open_for(&mut self, header: &ast::For) -> Resolved<()> {
        let counter = self.place(&header.counter)?;
        let (symbol, ty) = (counter.symbol, self.ty(counter.symbol));
        self.symbols.usage(symbol).is_declared = true;
        let kind = match &header.limit {
            _ if ty == Type::Text => fault(
                Cause::TypeMismatch,
                counter.span,
                "FOR counts with a number",
            ),
            ast::Limit::To(to) => self.counting(counter, header, to),
            ast::Limit::While(test) => return self.open_tested_for(counter, header, test),
        };
        self.layout
            .open_for(symbol, kind.unwrap_or_else(Kind::Fault));
        Ok(())
    }

    fn counting(&mut self, counter: Place, header: &ast::For, to: &ast::Expr) -> Resolved<Kind> {
        let ty = self.ty(counter.symbol);
        let (mut from, mut to) = (self.stored(&header.from, ty)?, self.stored(to, ty)?);
        let step = header.step.as_ref().map(|step| self.stored(step, ty));
        let mut step = step.transpose()?;
        let from_first = self.rules.resolving.value_comes_first
            && self.order_shows([&to].into_iter().chain(&step), &from);
        self.protect([&mut to].into_iter().chain(&mut step).chain([&mut from]));
        Ok(Kind::For(Box::new(For {
            counter,
            tests_first: self.rules.resolving.for_tests_first,
            from_first,
            from,
            to,
            step,
            exit: None,
        })))
    }

    /// `FOR I=1 WHILE I<3`
    fn open_tested_for(
        &mut self,
        counter: Place,
        header: &ast::For,
        test: &ast::Test,
    ) -> Resolved<()> {
        let (symbol, current) = (counter.symbol, self.read_of(&counter));
        let value = self.stored(&header.from, current.ty)?;
        let step = match &header.step {
            Some(step) => self.stored(step, current.ty)?,
            None => Expr::number(1.0, current.ty, self.span),
        };
        self.push(Kind::Assign(vec![counter.clone().set_to(value)]));
        let next = Expr::joined(Operator::Add, current, step);
        let (step, test) = (
            Kind::Assign(vec![counter.set_to(next)]),
            self.condition(test, false),
        );
        self.layout.open_tested_for(test, Some((symbol, step)));
        Ok(())
    }

    fn next(&mut self, counter: &ast::Place) -> Resolved<()> {
        let symbol = self.variable(counter.name, false, counter.span)?;
        self.layout
            .add_next(Some(Place::whole(symbol, counter.span)))
    }

    /// The modifier opens a block around the statement.
    fn modified(&mut self, inner: &Written, modifier: &Written) -> Resolved<()> {
        self.statement(modifier)?;
        let added = self.statement(inner);
        self.or_fault(added);
        match modifier {
            Written::For(header) => self.next(&header.counter),
            Written::While(_) => self.layout.add_next(None),
            _ => {
                self.layout.close_inline_if();
                Ok(())
            }
        }
    }

    /// The command gets the two sides of a comparison, so that it can show them.
    fn assertion(&mut self, written: &ast::Expr) -> Resolved<Kind> {
        let (text, condition) = (|text| Expr::text(text, written.span), self.number(written)?);
        let mut arguments = match condition.kind {
            ExprKind::Compare(relation, a, b) => vec![*a, text(relation.symbol()), *b],
            _ => vec![condition],
        };
        arguments.insert(0, text(self.text(written.span)));
        self.protect(&mut arguments);
        Ok(Kind::Command(Builtin::Assert, arguments))
    }
}

fn target(ast::Target { span, label }: ast::Target) -> Target {
    Target {
        span,
        label,
        statement: None,
    }
}

fn is_code(statement: &ast::Statement) -> bool {
    !matches!(statement.kind, Written::Remark)
}
