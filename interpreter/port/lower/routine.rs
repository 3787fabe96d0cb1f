//! The jumps of the main program, or of one subroutine or procedure.

use std::collections::{BTreeSet, HashMap};

use language::dialects::builtin::Builtin;
use language::dialects::rules::OutOfRange;
use language::resolve::program::{self as basic, Expr, ExprKind, Kind, Select, Target};
use language::source::Span;

use super::expression::whole;
use super::lowerer::{Lowered, Lowerer, Owner, Source, command, failure, halt, steps};
use super::pairing::Pairing;
use crate::code::Op;
use crate::graph::{Exit, Node, RETURN, reachable};
use crate::value::{Relation, Type, Value};

/// The helpers whose failures ON ERROR can trap.
const FILE_COMMANDS: &str = "open_file close_file close_files fetch show_in show_line_in lock kill";

/// The literals that a CASE lists, if it has nothing else.
fn listed(test: &Value, selector: &Value, cases: &mut Vec<Value>) -> bool {
    match test {
        Value::Logic(logic, left, right) if !logic.and => {
            listed(left, selector, cases) && listed(right, selector, cases)
        }
        Value::Compare(Relation::Equal, left, right)
            if **left == *selector && right.is_literal() =>
        {
            cases.push((**right).clone());
            true
        }
        _ => false,
    }
}

impl Lowerer<'_> {
    /// Makes the graph of the statements that `entry` leads to.
    pub fn lines_from(&mut self, entry: usize) {
        let basic = self.basic;
        // The remarks at the entry describe the routine, so they stay out of any loop there.
        let is_remark = |&at: &usize| matches!(self.kind(at), Some(Kind::Remark));
        let heading = entry..entry + (entry..).take_while(is_remark).count().max(1);
        let is_main = self.here.source == Source::Main;
        let starts_in_join = is_main && self.plan.starts_in_join();
        let mut steps = Vec::new();
        if !starts_in_join {
            steps.extend(heading.clone().flat_map(|at| self.remarks.at(basic, at)));
        }
        match self.here.source {
            Source::Main => steps.extend(self.declarations()),
            Source::Own(id) => steps.extend(self.enter(id)),
            Source::Subroutine(_) | Source::Versions(_) | Source::Clear => {}
        }
        self.here.pairing = Pairing::new(self.job, &self.plan.flow, &self.members(entry));
        if !is_main {
            steps.extend(self.close_all_loops(entry));
        }
        self.add(Node::new(entry, steps, RETURN));
        let first = if starts_in_join {
            self.tail_call(entry, entry)
        } else {
            self.node(entry)
        };
        self.here.graph[0].exit = Exit::Goto(first);
        while let Some(at) = self.here.pending.pop() {
            let lowered = self.statement(at);
            let mut node = self.note(lowered).unwrap_or_else(|| {
                // Look for more to refuse, but only in code that can run: the plan knows no other.
                let goes_on = self.plan.flow.successors(at).contains(&(at + 1));
                let onward = goes_on.then(|| self.after(at));
                Node::bare(at, onward.map_or(RETURN, Exit::Goto))
            });
            if !heading.contains(&at) {
                node.steps.splice(..0, self.remarks.at(basic, at));
            }
            self.here.graph[self.here.nodes[&at]] = node;
        }
    }

    /// The statements of the routine that starts at `entry`.
    fn members(&self, entry: usize) -> BTreeSet<usize> {
        let successors = |at: usize| match self.kind(at) {
            None | Some(Kind::Fault(_)) => Vec::new(),
            Some(Kind::Next { .. }) if self.rules.resolving.stacks_loops => vec![at + 1],
            Some(Kind::Run(target)) => Vec::from_iter(target.map_or(Some(0), |to| to.statement)),
            Some(_) => {
                let all = self.plan.flow.successors(at).iter().copied();
                all.filter(|&to| !self.is_tail_call(at, to)).collect()
            }
        };
        reachable([entry], successors).ones().collect()
    }

    fn statement(&mut self, at: usize) -> Lowered<Node> {
        let (basic, source) = (self.basic, self.here.source);
        let Some(&basic::Statement { ref kind, span, .. }) = basic.statements.get(at) else {
            return Ok(Node::bare(at, halt("end", [])));
        };
        let exit = match kind {
            Kind::Command(Builtin::Assert, arguments) => self.assertion(at, arguments)?,
            Kind::Restore(_, Some(target)) | Kind::OnError(Some(target))
                if target.statement.is_none() =>
            {
                self.missing(target)
            }
            Kind::Run(_) | Kind::Clear if self.uses.clears.binary_search(&at).is_ok() => {
                return self.clear(at, kind, span);
            }
            Kind::Define(id) => {
                let onward = self.jump(at, basic.routine(*id).statements.end);
                return Ok(Node::new(
                    at,
                    steps(at, self.define(*id)),
                    Exit::Goto(onward),
                ));
            }
            Kind::Fault(fault) => failure(fault.headline(&basic.listing)),
            Kind::If {
                condition,
                otherwise,
            } => {
                let test = self.condition(condition)?;
                Exit::Branch(test, self.after(at), self.jump(at, *otherwise))
            }
            Kind::Select(select) => return self.select(at, select),
            Kind::Jump(to) => Exit::Goto(self.jump(at, *to)),
            Kind::Goto(target) => Exit::Goto(self.transfer(at, target, false)),
            Kind::Gosub(target) => Exit::Goto(self.transfer(at, target, true)),
            Kind::On {
                selector,
                targets,
                gosub,
            } => self.on(at, selector, targets, *gosub)?,
            Kind::Return if matches!(source, Source::Own(_)) => {
                self.unsupported(span, "it can be reached with no GOSUB open in its routine")?
            }
            Kind::Return => self.gosub_return(at),
            Kind::Leave(id) if source == Source::Own(*id) => return Ok(self.leave(*id, at)),
            Kind::Leave(_) => self.unsupported(span, "a jump or a GOSUB reaches it, not a call")?,
            Kind::For(header) => return self.start_loop(at, header),
            Kind::Next { counter, .. } => return self.next(at, counter.as_deref()),
            Kind::Stop | Kind::End(None) => halt("end", []),
            Kind::End(Some(status)) => halt("end_with", [whole(self.value(status)?)]),
            _ => return self.straight(at, kind, span),
        };
        Ok(Node::bare(at, exit))
    }

    /// A statement that goes on to the next, unless a file fails and ON ERROR says otherwise.
    fn straight(&mut self, at: usize, kind: &Kind, span: Span) -> Lowered<Node> {
        let ops = match kind {
            Kind::Assign(steps) => match self.basic.record_moves.get(&at) {
                Some(moved) => vec![self.move_records(moved)?],
                None => self.assignments(steps)?,
            },
            Kind::Dim(arrays) => self.dim(Some(at), arrays)?,
            Kind::Print(print) => self.print(print, span)?,
            Kind::Input(input) => self.input(at, input, span)?,
            Kind::Read(steps) => self.read(steps)?,
            Kind::Command(builtin, arguments) => self.command(*builtin, arguments, span)?,
            Kind::Call(id, arguments) => self.call_statement(*id, arguments, span)?,
            Kind::Restore(index, _) => Vec::from_iter(self.restore(*index)),
            Kind::OnError(_) | Kind::Resume(_) if self.rules.running.traps_all_errors => {
                self.lacks(span, "way to trap BASIC's errors")?
            }
            Kind::Resume(_) => self.lacks(span, "RESUME")?,
            Kind::OnError(target) => {
                self.require("trap_errors", span, "files")?;
                let handler = target.and_then(|target| target.statement);
                let noted = handler.map(|at| Op::store(self.handler(), Value::int(at as f64)));
                let trap = command("trap_errors", [Value::Flag(handler.is_some())]);
                noted.into_iter().chain([trap]).collect()
            }
            _ => Vec::new(),
        };
        let mut node = Node::bare(at, Exit::Goto(self.after(at)));
        let handlers = self.traps.at(at);
        for op in ops.into_iter().rev() {
            let name = op.values().first().map_or("", |value| value.helper_name());
            if !handlers.is_empty() && FILE_COMMANDS.split(' ').any(|one| one == name) {
                let failed = Value::action("failed", Type::Flag, []);
                let exit = Exit::Branch(failed, self.trap(at, &handlers, span)?, self.add(node));
                node = Node::bare(at, exit);
            }
            node.steps.insert(0, op.at(at));
        }
        Ok(node)
    }

    fn is_tail_call(&self, from: usize, to: usize) -> bool {
        let entry = match self.here.source {
            Source::Subroutine(entry) => Some(entry),
            _ => None,
        };
        self.plan.is_tail_call(entry, from, to)
    }

    pub fn jump(&mut self, from: usize, to: usize) -> usize {
        if self.is_tail_call(from, to) {
            self.tail_call(from, to)
        } else {
            self.node(to)
        }
    }

    /// The node that a statement runs on into.
    pub fn after(&mut self, at: usize) -> usize {
        self.jump(at, at + 1)
    }

    fn tail_call(&mut self, from: usize, to: usize) -> usize {
        if let Some(&known) = self.here.tail_calls.get(&to) {
            return known;
        }
        let call = Value::Call(self.routine(Source::Subroutine(to)), Vec::new());
        let node = self.add(if self.plan.can_return(to) {
            Node::new(to, vec![Op::Do(call).at(from)], self.gosub_return(from))
        } else {
            Node::bare(to, Exit::Leave(Op::Halt(call)))
        });
        *self.here.tail_calls.entry(to).or_insert(node)
    }

    fn gosub_return(&self, at: usize) -> Exit {
        match self.here.source {
            Source::Subroutine(_) => RETURN,
            _ => self.fail(at, "RETURN without GOSUB"),
        }
    }

    fn gosub(&mut self, at: usize, source: Source, onward: usize) -> Node {
        let call = Op::Do(Value::Call(self.routine(source), Vec::new()));
        Node::new(at, vec![call.at(at)], Exit::Goto(onward))
    }

    fn missing(&self, target: &Target) -> Exit {
        let fault = self.basic.missing_target(target);
        failure(fault.headline(&self.basic.listing))
    }

    /// The node for a GOTO or GOSUB to `target`.
    fn transfer(&mut self, at: usize, target: &Target, gosub: bool) -> usize {
        match target.statement {
            None => self.add(Node::bare(at, self.missing(target))),
            Some(to) if !gosub => self.jump(at, to),
            Some(entry) if self.plan.is_last_call(entry) => self.tail_call(at, entry),
            Some(entry) => {
                let onward = self.after(at);
                let node = self.gosub(at, Source::Subroutine(entry), onward);
                self.add(node)
            }
        }
    }

    fn handler(&mut self) -> Value {
        Value::Variable(self.companion(Owner::Program, "handler".into(), Type::Int))
    }

    /// The node that goes to the handler in force.
    fn trap(&mut self, at: usize, handlers: &[usize], span: Span) -> Lowered<usize> {
        let procedure = |at: usize| self.basic.procedure_at(at);
        if handlers.iter().any(|&one| procedure(one) != procedure(at)) {
            return self.unsupported(span, "an ON ERROR of another routine can be in force here");
        }
        let case = |&handler: &usize| (Value::int(handler as f64), self.node(handler));
        let mut cases = Vec::from_iter(handlers.iter().map(case));
        let last = cases.pop().map_or(0, |case| case.1);
        if cases.is_empty() {
            return Ok(last);
        }
        let exit = Exit::Switch(self.handler(), cases, last);
        Ok(self.add(Node::bare(at, exit)))
    }

    fn assertion(&mut self, at: usize, arguments: &[Expr]) -> Lowered<Exit> {
        use basic::Relation::*;
        let holds = if let [_, left, sign, right] = arguments
            && let ExprKind::Text(sign) = &sign.kind
        {
            let all = [Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater];
            let relation = all.into_iter().find(|relation| relation.symbol() == sign);
            let (left, right) = (self.value(left)?, self.value(right)?);
            self.comparison(relation.unwrap_or(Always), left, right)
        } else {
            self.condition(&arguments[1])?
        };
        let message = format!("ASSERT {} failed", self.basic.text(arguments[0].span));
        let failing = Node::bare(at, self.fail(at, &message));
        Ok(Exit::Branch(holds, self.after(at), self.add(failing)))
    }

    fn select(&mut self, at: usize, select: &Select) -> Lowered<Node> {
        let mut selector = self.place(&select.selector.place)?;
        let (value, mut tests) = (self.value(&select.selector.value)?, Vec::new());
        for (test, target) in &select.cases {
            tests.push((self.condition(test)?, self.jump(at, *target)));
        }
        let mut steps = Vec::new();
        if matches!(value, Value::Variable(_)) && !tests.iter().any(|test| test.0.acts()) {
            for (test, _) in &mut tests {
                test.substitute(&selector, &value);
            }
            selector = value;
        } else {
            steps.push(Op::store(selector.clone(), value).at(at));
        }
        let mut rest = self.jump(at, select.otherwise);
        let (mut cases, mut seen) = (Vec::new(), BTreeSet::new());
        let is_list = tests.iter().all(|(test, target)| {
            let mut literals = Vec::new();
            let is_list = listed(test, &selector, &mut literals);
            literals.retain(|literal| seen.insert(format!("{literal:?}")));
            cases.extend(literals.into_iter().map(|literal| (literal, *target)));
            is_list
        });
        if is_list {
            return Ok(Node::new(at, steps, Exit::Switch(selector, cases, rest)));
        }
        for (test, target) in tests.into_iter().rev() {
            rest = self.add(Node::bare(at, Exit::Branch(test, target, rest)));
        }
        Ok(Node::new(at, steps, Exit::Goto(rest)))
    }

    /// RUN and CLEAR.
    fn clear(&mut self, at: usize, kind: &Kind, span: Span) -> Lowered<Node> {
        let onward = match kind {
            _ if self.here.source != Source::Main => {
                self.unsupported(span, "it is inside a subroutine")?
            }
            Kind::Run(None) => self.node(0),
            Kind::Run(Some(target)) => match target.statement {
                Some(to) => self.node(to),
                None => self.transfer(at, target, false),
            },
            _ => self.after(at),
        };
        let mut node = self.gosub(at, Source::Clear, onward);
        node.steps.extend(self.close_all_loops(at));
        Ok(node)
    }

    fn on(&mut self, at: usize, selector: &Expr, targets: &[Target], gosub: bool) -> Lowered<Exit> {
        let mut selector = whole(self.value(selector)?);
        let (mut cases, mut known) = (Vec::new(), HashMap::new());
        for (case, target) in (1..).zip(targets) {
            let known = known.entry(target.label);
            let node = known.or_insert_with(|| self.transfer(at, target, gosub));
            cases.push((Value::int(case), *node));
        }
        let rule = self.rules.running.on_out_of_range;
        if rule == OutOfRange::FallsThroughInByte && !self.job.idiomatic {
            selector = Value::fallible("on", Type::Int, [selector]);
        }
        let rest = match rule {
            OutOfRange::Fails => self.add(Node::bare(at, self.fail(at, "ON has no such target"))),
            OutOfRange::FallsThrough | OutOfRange::FallsThroughInByte => self.after(at),
        };
        Ok(Exit::Switch(selector, cases, rest))
    }
}
