//! FOR and NEXT.
//!
//! Usually each NEXT has one FOR, and the loop is a counter and a test. Where two loops of one
//! counter share a NEXT, a variable says which began last. Where even that cannot tell, the loops
//! concerned are kept on a stack.

use std::rc::Rc;

use language::diagnostic::Diagnostic;
use language::resolve::Program as Basic;
use language::resolve::program::{self as basic, ExprKind, For, Kind, Place};

use super::builder::Builder;
use super::lowerer::{Lowered, Owner, Source, command};
use super::pairing::MOST_OPENERS;
use crate::code::{Array, Count, Op, Stmt, Storing};
use crate::graph::{Exit, Node, Role};
use crate::value::{Effect, Operator, Relation, Type, Value, Var};

/// Where control really goes from `at`, looking through a few jumps.
fn destination(basic: &Basic, at: usize) -> usize {
    (0..4).fold(at, |at, _| {
        match basic.statements.get(at).map(|statement| &statement.kind) {
            Some(Kind::Goto(target)) => target.statement.unwrap_or(at),
            Some(Kind::Jump(to)) => *to,
            Some(Kind::Nothing) => at + 1,
            _ => at,
        }
    })
}

/// A loop's counter, with its limit and step as they are kept while it runs.
struct Running {
    counter: Value,
    limit: Value,
    step: Value,
    /// The counter's type, if it has 16 bits and its last step is sure to overflow them.
    overflows: Option<Type>,
}

impl Running {
    fn advance(&self) -> Op {
        let mut next = Count::advanced(self.counter.clone(), self.step.clone());
        if let Some(ty) = self.overflows {
            let checked = Value::helper("integer", Type::Int, Effect::Fails, [next]);
            next = Value::Convert(ty, Box::new(checked));
        }
        Op::store(self.counter.clone(), next)
    }

    fn goes_on(&self) -> Value {
        let (counter, limit) = (self.counter.clone(), self.limit.clone());
        match self.step.constant() {
            Some(step) if step > 0.0 => Value::compare(Relation::LessOrEqual, counter, limit),
            Some(step) if step < 0.0 => Value::compare(Relation::GreaterOrEqual, counter, limit),
            _ => Value::pure("within", Type::Flag, [counter, limit, self.step.clone()]),
        }
    }
}

impl<'b> Builder<'_, 'b> {
    fn header(&self, opener: usize) -> Option<&'b For> {
        if let Kind::For(header) = self.lowerer.kind(opener)? {
            Some(header)
        } else {
            None
        }
    }

    fn count(&mut self, header: &For) -> Lowered<Count> {
        let lowerer = &mut *self.lowerer;
        let (counter, span) = (
            lowerer.basic.symbol(header.counter.symbol),
            header.counter.span,
        );
        if counter.record.is_some() || lowerer.is_narrow(counter.ty) {
            return lowerer.lacks(span, "FOR on a field or on a SINGLE");
        }
        let variable = lowerer.symbol(header.counter.symbol, span)?;
        let one = Value::Number(1.0, lowerer.program.variables[variable].ty);
        Ok(Count {
            variable,
            from: lowerer.value(&header.from)?,
            to: lowerer.value(&header.to)?,
            step: header
                .step
                .as_ref()
                .map_or(Ok(one), |step| lowerer.value(step))?,
            storing: Storing::Plain,
        })
    }

    /// A variable that serves a loop, such as `i_end`.
    fn kept(&mut self, opener: usize, counter: Var, purpose: &str, ty: Type) -> Value {
        let lowerer = &mut *self.lowerer;
        let owner = match lowerer.source {
            // Where loops are found at run time, a call has only one open for each variable.
            _ if lowerer.rules.resolving.stacks_loops => Owner::Call(lowerer.current, counter),
            Source::Own(_) => Owner::Call(lowerer.current, opener),
            _ => Owner::Statement(opener),
        };
        let name = format!("{}_{purpose}", lowerer.program.variables[counter].name);
        Value::Variable(lowerer.companion(owner, name, ty))
    }

    fn running(&mut self, opener: usize, count: &Count) -> Running {
        let ty = self.lowerer.program.variables[count.variable].ty;
        let counter = self.header(opener).map(|header| header.counter.symbol);
        let is_short = self.lowerer.rules.running.short_integers
            && counter.is_some_and(|id| self.lowerer.basic.symbol(id).ty == basic::Type::Integer);
        let last = count.to.constant().zip(count.step.constant());
        let overflows =
            is_short && last.is_some_and(|(to, step)| !(-32768.0..32768.0).contains(&(to + step)));
        let mut keep = |value: &Value, purpose| match value {
            Value::Number(..) => value.clone(),
            _ => self.kept(opener, count.variable, purpose, ty),
        };
        Running {
            limit: keep(&count.to, "end"),
            step: keep(&count.step, "step"),
            counter: Value::Variable(count.variable),
            overflows: overflows.then_some(ty),
        }
    }

    /// A variable that says whether the FOR has run, if its NEXT cannot be sure.
    fn started(&mut self, opener: usize, header: &For, counter: Var) -> Option<Value> {
        if self.lowerer.rules.resolving.stacks_loops {
            return None;
        }
        let (last_next, plan) = (header.exit? - 1, &mut self.lowerer.plan);
        let known = self.can_miss_start.entry(opener);
        let can_miss = *known.or_insert_with(|| plan.can_miss_start(opener, last_next));
        can_miss.then(|| self.kept(opener, counter, "started", Type::Flag))
    }

    /// A loop that always runs once can test first too, if its first pass is within its limit.
    fn tests_first(&self, count: &Count) -> bool {
        self.lowerer.rules.resolving.for_tests_first || count.surely_starts()
    }

    /// What a loop is known by at run time: its line, with a decimal place if that has several.
    fn tag(&self, opener: usize) -> Value {
        let basic = self.lowerer.basic;
        let line_start = basic.line_starts[basic.statements[opener].line];
        let earlier = (line_start..opener)
            .filter(|&at| self.header(at).is_some())
            .count();
        let line = f64::from(basic.line_label(opener));
        Value::int(if earlier == 0 {
            line
        } else {
            -(line * 1e6 + earlier as f64)
        })
    }

    fn stack(&mut self) -> Value {
        let owner = Owner::Call(self.lowerer.current, 0);
        let stack = self.lowerer.companion(owner, "loops".into(), Type::Nothing);
        self.lowerer.program.variables[stack].array = Some(Array::default());
        Value::Variable(stack)
    }

    fn name_on_stack(&self, counter: Option<&Place>) -> Value {
        let name = counter.map(|place| self.lowerer.basic.symbol(place.symbol).name.clone());
        Value::Text(name.unwrap_or_default())
    }

    pub fn close_all_loops(&mut self, at: usize) -> Option<Stmt> {
        let has_stack = !self.pairing.stacked.is_empty();
        has_stack.then(|| command(".close_all", [self.stack()]).at(at))
    }

    /// Where a FOR that tests first goes when it has no pass to make. With no NEXT, it skips nothing.
    fn past(&mut self, opener: usize, header: &For) -> usize {
        self.jump(opener, header.exit.unwrap_or(opener + 1))
    }

    pub fn start_loop(&mut self, at: usize, header: &For) -> Lowered<Node> {
        let count = self.count(header)?;
        let running = self.running(at, &count);
        let is_single = self.lowerer.basic.symbol(header.counter.symbol).ty == basic::Type::Single;
        if let Some(step) = header
            .step
            .as_ref()
            .filter(|_| is_single && self.lowerer.job.idiomatic)
            && step.contains(|part| {
                part.constant().is_some_and(|n| f64::from(n as f32) != n)
                    || matches!(part.kind, ExprKind::Binary(basic::Operator::Divide, ..))
            })
        {
            let message =
                "the draft adds up this step in 64 bits, and so may make one pass more or fewer";
            let note = Diagnostic::warning("draft", step.span, message)
                .with_help("count in whole numbers, or port without --idiomatic");
            self.lowerer.program.notes.push(note);
        }
        let (is_stacked, tests_first) = (
            self.pairing.stacked.contains(&at),
            self.lowerer.rules.resolving.for_tests_first,
        );
        let is_wide = self.lowerer.program.variables[count.variable].ty != self.lowerer.job.real;
        if is_wide && (is_stacked || running.goes_on().as_helper().is_some()) {
            return self
                .lowerer
                .lacks(header.counter.span, "double-precision form of this loop");
        }
        let kept = [(&running.limit, &count.to), (&running.step, &count.step)];
        let kept = kept.into_iter().filter(|(place, value)| place != value);
        let mut ops =
            Vec::from_iter(kept.map(|(place, value)| Op::store(place.clone(), value.clone())));
        let first = Op::store(running.counter.clone(), count.from.clone());
        ops.insert(if tests_first { ops.len() } else { 0 }, first);
        let started = self.started(at, header, count.variable);
        ops.extend(started.map(|started| Op::store(started, Value::Flag(true))));
        let is_rival = self.pairing.rivals.contains(&at);
        let (exit, role) = if is_stacked || is_rival {
            let note = if is_stacked {
                let name = self.name_on_stack(Some(&header.counter));
                command(
                    ".open",
                    [
                        self.stack(),
                        name,
                        running.limit.clone(),
                        running.step.clone(),
                        self.tag(at),
                    ],
                )
            } else {
                Op::store(
                    self.kept(at, count.variable, "loop", Type::Int),
                    self.tag(at),
                )
            };
            ops.push(note);
            let body = self.jump(at, at + 1);
            let goes_on = if is_stacked {
                self.again(&running.counter)
            } else {
                running.goes_on()
            };
            let exit = if tests_first {
                Exit::Branch(goes_on, body, self.past(at, header))
            } else {
                Exit::Goto(body)
            };
            (exit, Role::Plain)
        } else {
            (
                Exit::Goto(self.loop_header(at, header, count, &running)),
                Role::Start,
            )
        };
        let steps = ops.into_iter().map(|op| op.at(at)).collect();
        Ok(Node {
            at,
            steps,
            exit,
            role,
        })
    }

    /// The NEXT whose end is the end of the loop.
    fn last_next(&self, opener: usize, header: &For) -> Option<usize> {
        let last = if self.lowerer.rules.resolving.for_tests_first {
            header.exit? - 1
        } else {
            *self.pairing.nexts.get(&opener)?.last()?
        };
        (!self.pairing.rivals.contains(&opener) && self.pairing.openers.get(&last)?[..] == [opener])
            .then_some(last)
    }

    /// The node at which each pass begins.
    fn loop_header(
        &mut self,
        opener: usize,
        header: &For,
        count: Count,
        running: &Running,
    ) -> usize {
        if let Some(&known) = self.loop_headers.get(&opener) {
            return known;
        }
        let (body, tests_first) = (
            self.jump(opener, opener + 1),
            self.lowerer.rules.resolving.for_tests_first,
        );
        let done = match self.last_next(opener, header) {
            _ if tests_first => Some(self.past(opener, header)),
            Some(next) if self.tests_first(&count) => Some(self.jump(next, next + 1)),
            _ => None,
        };
        let exit = done.map_or(Exit::Goto(body), |done| {
            Exit::Branch(running.goes_on(), body, done)
        });
        // A `for` evaluates its first value, limit and step in that order, and sets nothing.
        let (from, others) = (&count.from, [&count.to, &count.step]);
        let calls = |part: &Value| part.contains(|value| matches!(value, Value::Call(..)));
        let keeps_order = if tests_first {
            others.iter().all(|part| {
                from.is_literal() || !(calls(part) || from.acts() && !part.is_literal())
            })
        } else {
            !others.into_iter().any(calls)
        };
        let is_apart = !others
            .iter()
            .chain([&from])
            .any(|part| part.contains(|value| *value == running.counter));
        let is_plain = keeps_order
            && is_apart
            && running.overflows.is_none()
            && self.lowerer.program.variables[count.variable].ty == self.lowerer.job.real
            && self.started(opener, header, count.variable).is_none();
        let role = if is_plain {
            Role::Header(Rc::new(count))
        } else {
            Role::Plain
        };
        let loop_header = self.add(Node {
            at: opener,
            steps: Vec::new(),
            exit,
            role,
        });
        *self.loop_headers.entry(opener).or_insert(loop_header)
    }

    pub fn next(&mut self, at: usize, counter: Option<&Place>) -> Lowered<Node> {
        let openers = self.pairing.openers.get(&at).into_iter().flatten();
        let openers = Vec::from_iter(openers.filter_map(|&at| Some((at, self.header(at)?))));
        let Some(&(last, header)) = openers.last() else {
            return Ok(Node::new(at, Vec::new(), self.fail(at, "NEXT without FOR")));
        };
        if openers.len() > MOST_OPENERS {
            let span = self.lowerer.basic.statements[at].span;
            return self
                .lowerer
                .unsupported(span, "too many FORs can lead to it");
        }
        let node = self.close(at, last, header)?;
        if openers.len() == 1 {
            return Ok(node);
        }
        let mut cases = Vec::new();
        for &(opener, header) in &openers[..openers.len() - 1] {
            let node = self.close(at, opener, header)?;
            cases.push((self.tag(opener), self.add(node)));
        }
        let found = if self.pairing.stacked.contains(&last) {
            Value::action(
                ".opened_at",
                Type::Int,
                [self.stack(), self.name_on_stack(counter)],
            )
        } else {
            let variable = self.count(header)?.variable;
            self.kept(last, variable, "loop", Type::Int)
        };
        Ok(Node::new(
            at,
            Vec::new(),
            Exit::Switch(found, cases, self.add(node)),
        ))
    }

    fn again(&mut self, counter: &Value) -> Value {
        Value::action(".again", Type::Flag, [self.stack(), counter.clone()])
    }

    /// What a NEXT does when it closes this FOR.
    fn close(&mut self, at: usize, opener: usize, header: &For) -> Lowered<Node> {
        let count = self.count(header)?;
        let (variable, counter) = (count.variable, Value::Variable(count.variable));
        let real = self.lowerer.job.real;
        let stepped = |step| {
            vec![
                Op::store(
                    counter.clone(),
                    Value::arithmetic(Operator::Add, counter.clone(), step),
                )
                .at(at),
            ]
        };
        if self.pairing.stacked.contains(&opener) {
            let step = Value::action(
                ".step",
                real,
                [self.stack(), self.name_on_stack(Some(&header.counter))],
            );
            let exit = Exit::Branch(
                self.again(&counter),
                self.node(opener + 1),
                self.jump(at, at + 1),
            );
            return Ok(Node::new(at, stepped(step), exit));
        }
        let node = self.paired_next(at, opener, header, count);
        let Some(started) = self.started(opener, header, variable) else {
            return Ok(node);
        };
        // A loop that never started takes one step, and is over.
        let over = Node::new(
            at,
            stepped(Value::Number(1.0, real)),
            Exit::Goto(self.jump(at, at + 1)),
        );
        Ok(Node::new(
            at,
            Vec::new(),
            Exit::Branch(started, self.add(node), self.add(over)),
        ))
    }

    fn paired_next(&mut self, at: usize, opener: usize, header: &For, count: Count) -> Node {
        let basic = self.lowerer.basic;
        let running = self.running(opener, &count);
        let steps = vec![running.advance().at(at)];
        match self.last_next(opener, header) {
            Some(last) if last == at => {
                let (tests_first, role) =
                    (self.tests_first(&count), Role::Next(opener, count.variable));
                let loop_header = self.loop_header(opener, header, count, &running);
                let exit = if tests_first {
                    Exit::Goto(loop_header)
                } else {
                    Exit::Branch(running.goes_on(), loop_header, self.jump(at, at + 1))
                };
                Node {
                    at,
                    steps,
                    exit,
                    role,
                }
            }
            Some(last) if destination(basic, at + 1) == destination(basic, last + 1) => {
                Node::new(at, Vec::new(), Exit::Goto(self.node(last)))
            }
            _ => Node::new(
                at,
                steps,
                Exit::Branch(
                    running.goes_on(),
                    self.node(opener + 1),
                    self.jump(at, at + 1),
                ),
            ),
        }
    }
}
