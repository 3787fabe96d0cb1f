//! Resolves each kind of statement.

use super::blocks::{BlockKind, Fitted};
use super::desugar::desugar;
use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use crate::diagnostic::Cause;
use crate::dialects::builtin::Builtin;
use crate::dialects::errors;
use crate::syntax::ast::{self, Kind as Written};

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

    pub fn fitted(&self, fitted: Fitted) -> Resolved<()> {
        fitted.or_else(|why| fault(Cause::Structure, self.span, why))
    }

    fn statement(&mut self, written: &Written) -> Resolved<()> {
        // A routine's head opens its body, however faulty it is.
        if !matches!(written, Written::Routine(_)) {
            self.early_fault()?;
        }
        let span = self.span;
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
                return fault(
                    Cause::Structure,
                    span,
                    "SHARED belongs in a SUB or a FUNCTION; here, use DIM SHARED",
                );
            }
            Written::Shared(_) => Kind::Nothing,

            Written::Clear if self.procedure().is_some() => {
                return fault(
                    Cause::Structure,
                    span,
                    "CLEAR would forget the call of this SUB or FUNCTION",
                );
            }
            Written::Clear => Kind::Clear,
            Written::Command(Builtin::Randomize, seed)
                if seed.is_empty() && self.rules.resolving.randomize_question.is_some() =>
            {
                Kind::Command(Builtin::AskForSeed, Vec::new())
            }
            Written::Command(builtin @ (Builtin::Blank | Builtin::Erase), arrays) => {
                return self.erase(*builtin, &arrays[0]);
            }
            Written::Command(builtin @ (Builtin::GetRecord | Builtin::PutRecord), arguments)
                if arguments.len() == 3 && self.rules.syntax.declarations =>
            {
                return self.transfer(*builtin, arguments);
            }
            Written::Command(
                builtin @ (Builtin::Lset | Builtin::Rset | Builtin::Field),
                arguments,
            ) => self.justify(*builtin, arguments)?,
            Written::Command(builtin, arguments) => {
                let builtin = fitted(*builtin, arguments);
                Kind::Command(builtin, self.builtin_arguments(builtin, arguments, span)?)
            }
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

            Written::If(_)
            | Written::ElseIf(_)
            | Written::Else
            | Written::EndIf
            | Written::Select(_)
            | Written::Case(_)
            | Written::EndSelect
            | Written::While(_)
            | Written::Wend
            | Written::Do(_)
            | Written::Loop(_) => return self.block(written),
            Written::For(header) => return self.open_for(header),
            Written::Next(counters) if counters.is_empty() => {
                return self.layout.add_next(None, span);
            }
            Written::Next(counters) => {
                return counters.iter().try_for_each(|counter| self.next(counter));
            }
            Written::Exit(exit) => return self.exit(*exit),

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

    fn goto(&mut self, to: ast::Target) -> Resolved<()> {
        self.push(Kind::Goto(target(to)));
        // In DEC's BASIC, `IF .. THEN 100` guards nothing after the jump.
        let next = self
            .tree
            .statements
            .get(self.index + 1)
            .map(|next| &next.kind);
        if self.rules.resolving.jump_ends_if
            && self.layout.ends_in_if_goto()
            && !matches!(next, Some(Written::Else))
            && !self.is_modified()
        {
            self.layout.close_inline_if();
        }
        Ok(())
    }

    fn erase(&mut self, builtin: Builtin, array: &ast::Expr) -> Resolved<()> {
        for symbol in self.array_leaves(array)?.1 {
            self.symbols.usage(symbol).is_set = true;
            self.push(Kind::Command(
                builtin,
                vec![self.set_array(symbol, array.span)],
            ));
        }
        Ok(())
    }

    fn is_modified(&self) -> bool {
        matches!(self.tree.statements[self.index].kind, Written::Modified(_))
    }

    fn label(&mut self, label: Label) -> Resolved<()> {
        match self
            .labels
            .insert((self.procedure(), label), self.layout.statements.len())
        {
            Some(_) => self.fitted(Err("this label is already in use")),
            None => Ok(()),
        }
    }

    fn option(&mut self, setting: &ast::Setting) -> Resolved<()> {
        match setting {
            &ast::Setting::Base(base) if base == 0.0 || base == 1.0 => {
                self.rules.resolving.lowest_subscript = base as usize
            }
            ast::Setting::Base(_) => self.fitted(Err("OPTION BASE takes 0 or 1"))?,
            ast::Setting::Extended if self.tree.statements[..self.index].iter().any(is_code) => {
                self.fitted(Err("OPTION EXTENDED must be the first statement"))?
            }
            ast::Setting::Extended => {}
            ast::Setting::Explicit => self.symbols.is_explicit = true,
            ast::Setting::Folder(name) => self.data_folder = Some(name.clone()),
        }
        Ok(())
    }

    /// The statements that begin, divide and end the blocks that have no counter.
    fn block(&mut self, written: &Written) -> Resolved<()> {
        let span = self.span;
        let test = match written {
            Written::If(test)
            | Written::ElseIf(test)
            | Written::While(test)
            | Written::Do(Some(test)) => Some(self.condition(&test.condition, test.is_negated)),
            Written::Loop(Some(test)) => Some(self.condition(&test.condition, !test.is_negated)),
            _ => None,
        };
        let mut fitted = Ok(());
        match (written, test) {
            (Written::If(_), Some(test)) => self.layout.open_if(test, span),
            (Written::ElseIf(_) | Written::Else, test) => fitted = self.layout.add_else(test, span),
            (Written::EndIf, _) => fitted = self.layout.end_if(),
            (Written::Select(value), _) => self.select(value),
            (Written::Case(choices), _) => fitted = self.case(choices),
            (Written::EndSelect, _) => fitted = self.layout.end_select(),
            (Written::While(_), Some(test)) if self.rules.resolving.next_closes_while => {
                self.layout.open_tested_for(test, None, span)
            }
            (Written::While(_), test) => self.layout.open_loop(BlockKind::While, test, span),
            (Written::Wend, _) => {
                let closed = self.layout.close_loop(BlockKind::While, None, span);
                return self
                    .fitted(closed)
                    .map_err(|fault| Box::new(fault.numbered(errors::WEND_WITHOUT_WHILE)));
            }
            (Written::Do(_), test) => self.layout.open_loop(BlockKind::Do, test, span),
            (_, until) => fitted = self.layout.close_loop(BlockKind::Do, until, span),
        }
        if matches!(written, Written::Loop(None)) && fitted.is_err() {
            let help = "if it is meant as a label, rename it: LOOP is a reserved word";
            return self
                .fitted(fitted)
                .map_err(|fault| Box::new(fault.with_help(help)));
        }
        self.fitted(fitted)
    }

    /// A faulty condition is a fault, and then an error node, so that its block still pairs up.
    fn condition(&mut self, written: &ast::Expr, is_negated: bool) -> Expr {
        let condition = self.or_error_node(written, Self::number);
        if is_negated {
            self.is_false(condition)
        } else {
            condition
        }
    }

    fn or_error_node(
        &mut self,
        written: &ast::Expr,
        resolve: fn(&mut Self, &ast::Expr) -> Resolved<Expr>,
    ) -> Expr {
        if matches!(written.kind, ast::ExprKind::Missing) {
            return self.error_node();
        }
        let value = resolve(self, written);
        self.or_fault(value).unwrap_or_else(|| self.error_node())
    }

    fn error_node(&self) -> Expr {
        Expr {
            kind: ExprKind::Error,
            ty: self.rules.resolving.real,
            span: self.span,
        }
    }

    fn select(&mut self, written: &ast::Expr) {
        let value = self.or_error_node(written, Self::value);
        let select = Select {
            selector: self.in_temporary(value),
            cases: Vec::new(),
            otherwise: 0,
        };
        self.layout.open_select(select, self.span);
        let next = self.tree.statements[self.index + 1..]
            .iter()
            .find(|next| is_code(next));
        if let Some(next) = next
            && !matches!(
                next.kind,
                Written::Case(_) | Written::EndSelect | Written::Fault(_)
            )
        {
            self.or_fault::<()>(fault(
                Cause::Structure,
                next.span,
                "only a CASE may follow SELECT CASE",
            ));
        }
    }

    fn case(&mut self, choices: &[ast::Choice]) -> Fitted {
        let Some(selector) = self.layout.selector() else {
            return self.layout.add_case(None, self.span);
        };
        let selector = Expr {
            span: self.span,
            ..self.read_of(&selector)
        };
        let mut tests = Vec::new();
        for choice in choices {
            let mut compared = |relation: Relation, written: &ast::Expr| {
                let value = self.typed(written, selector.ty == Type::Text)?;
                Ok(self.comparison(relation, selector.clone(), value))
            };
            let test = match choice {
                ast::Choice::Is(
                    _,
                    ast::Expr {
                        kind: ast::ExprKind::Missing,
                        ..
                    },
                ) => Ok(self.error_node()),
                ast::Choice::Is(relation, value) => compared(*relation, value),
                ast::Choice::Between(low, high) => compared(Relation::GreaterOrEqual, low)
                    .and_then(|low| {
                        Ok(Expr::joined(
                            Operator::AndAlso,
                            low,
                            compared(Relation::LessOrEqual, high)?,
                        ))
                    }),
            };
            tests.push(self.or_fault(test).unwrap_or_else(|| self.error_node()));
        }
        let test = tests
            .into_iter()
            .reduce(|a, b| Expr::joined(Operator::OrElse, a, b));
        self.layout.add_case(test, self.span)
    }

    fn open_for(&mut self, header: &ast::For) -> Resolved<()> {
        let counter = self.place(&header.counter)?;
        let (symbol, ty) = (counter.symbol, self.symbols.get(counter.symbol).ty);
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
            .open_for(symbol, kind.unwrap_or_else(Kind::Fault), self.span);
        Ok(())
    }

    fn counting(&mut self, counter: Place, header: &ast::For, to: &ast::Expr) -> Resolved<Kind> {
        let ty = self.symbols.get(counter.symbol).ty;
        let (mut from, mut to) = (self.stored(&header.from, ty)?, self.stored(to, ty)?);
        let mut step = header
            .step
            .as_ref()
            .map(|step| self.stored(step, ty))
            .transpose()?;
        self.protect([&mut to].into_iter().chain(&mut step).chain([&mut from]));
        Ok(Kind::For(Box::new(For {
            counter,
            tests_first: self.rules.resolving.for_tests_first,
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
        self.push(Kind::Assign(vec![Assignment {
            place: counter.clone(),
            value,
        }]));
        let value = Expr::joined(Operator::Add, current, step);
        let step = Kind::Assign(vec![Assignment {
            place: counter,
            value,
        }]);
        let test = self.condition(&test.condition, test.is_negated);
        self.layout
            .open_tested_for(test, Some((symbol, step)), self.span);
        Ok(())
    }

    fn next(&mut self, counter: &ast::Place) -> Resolved<()> {
        let symbol = self.variable(counter.name, false, counter.span)?;
        let place = Place {
            span: counter.span,
            symbol,
            subscripts: Vec::new(),
        };
        self.layout.add_next(Some(place), self.span)
    }

    fn exit(&mut self, exit: ast::Exit) -> Resolved<()> {
        let kind = match exit {
            ast::Exit::For => BlockKind::For,
            ast::Exit::While => BlockKind::While,
            ast::Exit::Do => BlockKind::Do,
            ast::Exit::Routine(word) => return self.exit_routine(word),
        };
        let fitted = self.layout.add_exit(kind, self.span);
        self.fitted(fitted)
    }

    /// The modifier opens a block around the statement.
    fn modified(&mut self, inner: &Written, modifier: &Written) -> Resolved<()> {
        self.statement(modifier)?;
        let added = self.statement(inner);
        self.or_fault(added);
        match modifier {
            Written::For(header) => self.next(&header.counter),
            Written::While(_) => self.layout.add_next(None, self.span),
            _ => {
                self.layout.close_inline_if();
                Ok(())
            }
        }
    }

    /// The command gets the two sides of a comparison, so that it can show them.
    fn assertion(&mut self, written: &ast::Expr) -> Resolved<Kind> {
        let text = Expr::text(self.listing.source.slice(written.span), written.span);
        let mut arguments = match self.number(written)? {
            Expr {
                kind: ExprKind::Compare(relation, left, right),
                ..
            } => {
                vec![
                    text,
                    *left,
                    Expr::text(relation.symbol(), written.span),
                    *right,
                ]
            }
            condition => vec![text, condition],
        };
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

/// COLOR and LOCATE take -1 as a value, so each has another builtin for values that are left out.
fn fitted(builtin: Builtin, arguments: &[ast::Expr]) -> Builtin {
    let is_missing = |value: &ast::Expr| matches!(value.kind, ast::ExprKind::Missing);
    let lacks_first = arguments.first().is_some_and(is_missing);
    match builtin {
        Builtin::Color if lacks_first => Builtin::Background,
        Builtin::Cursor if lacks_first || matches!(arguments.len(), 1 | 3) => Builtin::PcLocate,
        _ => builtin,
    }
}
