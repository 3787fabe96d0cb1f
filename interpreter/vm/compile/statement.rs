//! Compiles statements.

use language::resolve::program::*;
use language::source::Span;

use super::code::{Address, InputSite, List, Op, Operand};
use super::compiler::Compiler;

impl Compiler<'_> {
    pub fn statement(&mut self, kind: &Kind, span: Span) {
        match kind {
            Kind::Nothing | Kind::Remark | Kind::Data(_) => {}
            Kind::Fault(fault) => self.raise((**fault).clone()),
            Kind::Assign(steps) | Kind::Read(steps) => {
                steps.iter().for_each(|step| self.assign(step))
            }
            Kind::Dim(arrays) => arrays.iter().for_each(|dim| self.dim(dim)),
            &Kind::Command(builtin, ref arguments) => {
                let (to, arguments) = (Operand::Number(0), self.arguments(arguments));
                self.emit(
                    Op::Builtin {
                        builtin,
                        to,
                        arguments,
                    },
                    span,
                );
            }
            Kind::Print(print) => self.print(print, span),
            Kind::Input(input) => self.input(input, span),
            Kind::Restore(_, Some(missing)) if missing.statement.is_none() => {
                self.transfer(Op::Jump, missing, span)
            }
            Kind::Restore(item, _) => self.emit(Op::Restore(*item as u32), span),

            Kind::If {
                condition,
                otherwise,
            } => match self.if_goto_at(self.index) {
                Some(target) => self.branch(condition, true, target),
                None => self.branch(condition, false, self.onward(*otherwise)),
            },
            Kind::Select(select) => {
                self.assign(&select.selector);
                for (test, body) in &select.cases {
                    self.branch(test, true, self.onward(*body));
                }
                self.emit(Op::Jump(self.onward(select.otherwise)), span);
            }
            Kind::Jump(statement) => self.emit(Op::Jump(self.onward(*statement)), span),
            Kind::Goto(_) if self.index > 0 && self.if_goto_at(self.index - 1).is_some() => {}
            Kind::Goto(target) => self.transfer(Op::Jump, target, span),
            Kind::Gosub(target) => self.transfer(Op::Gosub, target, span),
            Kind::On {
                selector,
                targets,
                gosub,
            } => self.on(selector, targets, *gosub),
            Kind::Return => self.emit(Op::Return, span),
            Kind::For(header) => self.open_loop(header, span),
            Kind::Next { counter, opener } => self.close_loop(counter.as_deref(), *opener, span),

            Kind::Define(routine) => self.define(*routine, span),
            Kind::Call(routine, arguments) => _ = self.call(*routine, arguments, None, span),
            Kind::Leave(routine) => self.leave(*routine, span),

            Kind::OnError(target) => {
                let place = target
                    .and_then(|target| target.statement)
                    .unwrap_or(self.index);
                // A handler that resumes is the main program's, wherever it is set or unset.
                let is_local = self.program.procedure_at(place).is_some()
                    && !self.program.rules.running.handler_must_resume;
                let handler = target.as_ref().map(|target| self.label_of(target));
                self.emit(Op::OnError { handler, is_local }, span);
            }
            Kind::Resume(Resume::At(target)) => self.transfer(Op::ResumeAt, target, span),
            Kind::Resume(place) => self.emit(
                Op::Resume {
                    next: matches!(place, Resume::Next),
                },
                span,
            ),
            Kind::Clear => self.reset(span),
            Kind::Run(target) => {
                self.reset(span);
                let start = if self.code.first_command == 0 {
                    self.onward(self.index + 1)
                } else {
                    0
                };
                let label = target
                    .as_ref()
                    .map_or(start, |target| self.label_of(target));
                self.emit(Op::Jump(label), span);
            }
            Kind::Stop => self.emit(Op::Stop, span),
            Kind::End(status) => {
                let status = status.as_ref().map(|status| self.number(status));
                self.emit(Op::End(status), span);
            }
        }
    }

    fn dim(
        &mut self,
        &Dim {
            ref place,
            ref lowest,
            keeps,
        }: &Dim,
    ) {
        let mark = self.registers.mark();
        let bounds: Vec<Operand> = lowest
            .iter()
            .chain(&place.subscripts)
            .map(|bound| self.value(bound))
            .collect();
        let (array, bounds, has_lowest) = (place.symbol, self.list(&bounds), !lowest.is_empty());
        self.emit(
            Op::Dim {
                array,
                bounds,
                has_lowest,
                keeps,
            },
            place.span,
        );
        self.registers.release(mark);
    }

    /// A counter that is passed by reference counts in its own register, and is copied to and fro.
    fn copy_counter(&mut self, counter: SymbolId, op: fn(Operand, u16) -> Op, span: Span) {
        if let Some(depth) = self.depth(counter) {
            self.emit(op(self.variable(counter), depth), span);
        }
    }

    fn assign(&mut self, Assignment { place, value }: &Assignment) {
        let symbol = place.symbol;
        if self.program.symbol(symbol).scope == Scope::Temporary {
            let to = self.copy(value);
            return self.bindings.push((symbol, to));
        }
        let (mark, subscripts) = (self.registers.mark(), self.values(&place.subscripts));
        let mut from = self.variable(symbol);
        if let Some(depth) = self.depth(symbol) {
            from = self.value(value);
            self.emit(Op::Store { from, depth }, place.span);
        } else if place.subscripts.is_empty() {
            self.value_into(value, from);
        } else {
            from = self.value(value);
            self.emit(
                Op::Set {
                    from,
                    array: symbol,
                    subscripts,
                },
                place.span,
            );
        }
        if self.options.instrumented {
            self.emit(
                Op::Assigned {
                    symbol,
                    value: from,
                    subscripts,
                },
                place.span,
            );
        }
        self.registers.release(mark);
    }

    fn reset(&mut self, span: Span) {
        self.emit(Op::Reset, span);
        self.emit(Op::Gosub(self.declarations_label()), span);
    }

    fn transfer(&mut self, op: fn(Address) -> Op, target: &Target, span: Span) {
        let label = self.label_of(target);
        self.emit(op(label), span);
    }

    /// `IF .. THEN 100` is two statements, but needs only one jump.
    fn if_goto_at(&self, test: usize) -> Option<Address> {
        let [first, second] = self.program.statements.get(test..test + 2)? else {
            return None;
        };
        match (&first.kind, &second.kind) {
            (Kind::If { otherwise, .. }, Kind::Goto(target))
                if *otherwise == test + 2
                    && first.line == second.line
                    && !self.options.instrumented =>
            {
                target.statement.map(|statement| statement as Address)
            }
            _ => None,
        }
    }

    fn on(&mut self, value: &Expr, targets: &[Target], gosub: bool) {
        let (selector, first) = (self.number(value), self.code.choices.len() as u32);
        for target in targets {
            let label = self.label_of(target);
            self.code.choices.push(label);
        }
        self.emit(
            Op::On {
                selector,
                gosub,
                first,
                count: targets.len() as u16,
            },
            value.span,
        );
    }

    fn define(&mut self, id: RoutineId, span: Span) {
        let (routine, entry) = (self.program.routine(id), self.new_label());
        if routine.is_late_bound {
            self.emit(Op::Define(id), span);
        }
        self.emit(Op::Jump(self.onward(routine.statements.end)), span);
        self.place(entry);
        let code = &mut self.code.routines[id.0 as usize];
        (code.entry, code.loops) = (entry, self.loops.len()..self.loops.len());
        if let (Some(value), Some(result)) = (&routine.value, code.result) {
            self.value_into(value, result);
            self.emit(Op::Leave, span);
        }
    }

    fn leave(&mut self, id: RoutineId, span: Span) {
        let code = &mut self.code.routines[id.0 as usize];
        code.loops.end = self.loops.len();
        // A result that calls do not save is not cleared by them either.
        if let Some(to) = code.result
            && !code.saves_result
            && self
                .program
                .routine(id)
                .value_returns
                .binary_search(&self.index)
                .is_err()
        {
            let from = match to {
                Operand::Text(_) => Operand::Text(self.registers.text_constant("")),
                _ => Operand::Number(self.constant(0.0, span)),
            };
            self.emit(Op::Move { to, from }, span);
        }
        self.emit(Op::Leave, span);
    }

    fn print(&mut self, print: &Print, span: Span) {
        let channel = print
            .channel
            .as_ref()
            .map(|channel| (self.number(channel), channel.span));
        // A function that an item calls prints on the terminal, so the file is chosen after it.
        let choose_file = |compiler: &mut Self, is_chosen: bool| {
            if let Some((number, span)) = channel {
                compiler.emit(Op::Channel(is_chosen.then_some(number)), span);
            }
        };
        if let Some(format) = &print.format {
            let format = self.value(format).slot();
            let values = self.arguments(print.items.iter().filter_map(PrintItem::value));
            choose_file(self, true);
            self.emit(
                Op::PrintUsing {
                    format,
                    values,
                    ends_line: print.ends_line,
                },
                span,
            );
            return choose_file(self, false);
        }
        choose_file(self, true);
        for item in &print.items {
            let mark = self.registers.mark();
            let pauses = channel.is_some() && item.value().is_some_and(Expr::has_call);
            if pauses {
                choose_file(self, false);
            }
            let (op, span) = self.print_item(item, span);
            if pauses {
                choose_file(self, true);
            }
            self.emit(op, span);
            self.registers.release(mark);
        }
        if print.ends_line {
            self.emit(Op::EndLine, span);
        }
        choose_file(self, false);
    }

    /// Evaluates an item, and gives the instruction that prints it.
    fn print_item(&mut self, item: &PrintItem, span: Span) -> (Op, Span) {
        let PrintItem::Value(value) = item else {
            return (Op::NextZone, span);
        };
        match &value.kind {
            ExprKind::Text(text) => {
                self.code.literals.push(text.clone());
                (Op::PrintLiteral(self.code.literals.len() as u32 - 1), span)
            }
            &ExprKind::Builtin(builtin, ref arguments) if value.is_layout() => {
                let (to, arguments) = (Operand::Number(0), self.values(arguments));
                (
                    Op::Builtin {
                        builtin,
                        to,
                        arguments,
                    },
                    value.span,
                )
            }
            _ => (Op::Print(self.printable(value)), span),
        }
    }

    fn input(&mut self, input: &Input, span: Span) {
        let (mut texts, mut limits) = (Vec::new(), Vec::new());
        for step in &input.assignments {
            step.value.walk(&mut |part| {
                if matches!(part.kind, ExprKind::Reply) {
                    texts.push(part.is_text());
                    limits.push(match step.value.ty {
                        Type::Integer if self.program.rules.replies.redoes_overflow => 32_767.5,
                        Type::Long => 2_147_483_647.5,
                        _ => f64::INFINITY,
                    });
                }
            });
        }
        let channel = input.channel.as_ref().map(|channel| self.number(channel));
        let &Input {
            whole_line,
            holds_line,
            ..
        } = input;
        self.emit(Op::Input(self.code.inputs.len() as u32), span);
        self.code.inputs.push(InputSite {
            channel,
            prompt: input.prompt.clone(),
            whole_line,
            holds_line,
            texts,
            limits,
        });
        input.assignments.iter().for_each(|step| self.assign(step));
    }

    fn open_loop(&mut self, header: &For, span: Span) {
        let (rules, symbol) = (&self.program.rules, header.counter.symbol);
        let (variable, tests_first) = (self.variable(symbol), header.tests_first);
        let counter = variable.reg();
        if !tests_first {
            self.value_into(&header.from, variable);
        }
        let early = header.from_first.then(|| self.copy(&header.from).reg());
        let limit = self.number(&header.to);
        let step = match &header.step {
            Some(step) => self.number(step),
            None => self.constant(1.0, span),
        };
        let from = if tests_first {
            early.unwrap_or_else(|| self.number(&header.from))
        } else {
            counter
        };
        if let Some(depth) = self.depth(symbol) {
            self.keep_result();
            self.emit(
                Op::Store {
                    from: Operand::Number(from),
                    depth,
                },
                span,
            );
        }
        let (id, body) = (self.loops.len() as u32, self.new_label());
        self.loops.insert(self.index, (id, counter, body));
        if rules.resolving.stacks_loops {
            self.emit(
                Op::For {
                    counter,
                    from,
                    limit,
                    step,
                    tests_first,
                },
                span,
            );
        } else {
            self.emit(
                Op::LoopStart {
                    id,
                    counter,
                    from,
                    limit,
                    step,
                },
                span,
            );
        }
        if tests_first {
            self.emit(
                Op::Jump(header.exit.map_or(body, |exit| self.onward(exit))),
                span,
            );
        }
        self.place(body);
        self.copy_counter(symbol, |from, depth| Op::Store { from, depth }, span);
        // Here, the trace shows the counter at the start of each pass.
        if self.options.instrumented {
            self.emit(
                Op::Assigned {
                    symbol,
                    value: variable,
                    subscripts: List::default(),
                },
                span,
            );
        }
    }

    fn close_loop(&mut self, place: Option<&Place>, opener: Option<usize>, span: Span) {
        let opened = opener.and_then(|opener| self.loops.get(&opener)).copied();
        if self.program.rules.resolving.stacks_loops {
            let counter = place.map(|place| self.variable(place.symbol).reg());
            let suggested = opened.map(|(_, counter, body)| (counter, body));
            self.emit(
                Op::Next { counter, suggested },
                place.map_or(span, |place| span.to(place.span)),
            );
        } else if let Some((id, counter, body)) = opened {
            // With none, the FOR is faulty and has stopped the program already.
            self.copy_counter(SymbolId(counter), |to, depth| Op::Fetch { to, depth }, span);
            self.emit(Op::LoopNext { id, counter, body }, span);
            self.copy_counter(
                SymbolId(counter),
                |from, depth| Op::Store { from, depth },
                span,
            );
        }
    }
}
