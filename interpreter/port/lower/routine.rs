//! The jumps of the main program, or of one subroutine or procedure.

use std::collections::{BTreeSet, HashMap};

use language::dialects::builtin::Builtin;
use language::dialects::rules::OutOfRange;
use language::resolve::program::{self as basic, Expr, ExprKind, Kind, Select, Target};
use language::source::Span;

use super::builder::Builder;
use super::expression::whole;
use super::lowerer::{Lowered, Lowerer, Owner, RETURN, Source, command, failure, halt};
use super::pairing::Pairing;
use crate::code::Op;
use crate::graph::{Exit, Graph, Node, reachable};
use crate::value::{Effect, Relation, Type, Value};

/// The helpers whose failures ON ERROR can trap.
const FILE_COMMANDS: [&str; 7] = [
    "open_file",
    "close_file",
    "close_files",
    "fetch",
    "show_in",
    "show_line_in",
    "lock",
];

pub fn lower(lowerer: &mut Lowerer, entry: usize) -> Graph {
    let basic = lowerer.basic;
    // The remarks at the entry describe the routine, so they stay out of any loop there.
    let remarks = basic.statements[entry..]
        .iter()
        .take_while(|s| matches!(s.kind, Kind::Remark));
    let heading = entry..entry + remarks.count().max(1);
    let is_main = lowerer.source == Source::Main;
    let starts_in_join = is_main && lowerer.plan.starts_in_join();
    let mut steps = Vec::new();
    if !starts_in_join {
        steps.extend(heading.clone().flat_map(|at| lowerer.remarks.at(basic, at)));
    }
    match lowerer.source {
        Source::Main => steps.extend(lowerer.declarations()),
        Source::Own(id) => steps.extend(lowerer.enter(id)),
        Source::Subroutine(_) | Source::Versions(_) | Source::Clear => {}
    }
    let pairing = Pairing::new(lowerer, &members(lowerer, entry));
    let mut builder = Builder::new(lowerer, pairing);
    if !is_main {
        steps.extend(builder.close_all_loops(entry));
    }
    builder.add(Node::new(entry, steps, RETURN));
    let first = if starts_in_join {
        builder.tail_call(entry, entry)
    } else {
        builder.node(entry)
    };
    builder.graph[0].exit = Exit::Goto(first);
    while let Some(at) = builder.pending.pop() {
        let mut node = builder.statement(at).unwrap_or_else(|refusal| {
            builder.lowerer.refuse(*refusal);
            // Look for more to refuse, but only in code that can run: the plan knows no other.
            let goes_on = builder.lowerer.plan.flow.successors(at).contains(&(at + 1));
            let exit = if goes_on {
                Exit::Goto(builder.jump(at, at + 1))
            } else {
                RETURN
            };
            Node::new(at, Vec::new(), exit)
        });
        if !heading.contains(&at) {
            node.steps
                .splice(..0, builder.lowerer.remarks.at(basic, at));
        }
        builder.graph[builder.nodes[&at]] = node;
    }
    builder.graph
}

/// The statements of the routine that starts at `entry`.
fn members(lowerer: &Lowerer, entry: usize) -> BTreeSet<usize> {
    let successors = |at: usize| match lowerer.kind(at) {
        None | Some(Kind::Fault(_)) => Vec::new(),
        Some(Kind::Next { .. }) if lowerer.rules.resolving.stacks_loops => vec![at + 1],
        Some(Kind::Run(target)) => Vec::from_iter(target.map_or(Some(0), |to| to.statement)),
        Some(_) => {
            let all = lowerer.plan.flow.successors(at).iter().copied();
            all.filter(|&to| !lowerer.is_tail_call(at, to)).collect()
        }
    };
    reachable([entry], successors).ones().collect()
}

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

impl Builder<'_, '_> {
    fn statement(&mut self, at: usize) -> Lowered<Node> {
        let (basic, lowerer) = (self.lowerer.basic, &mut *self.lowerer);
        let Some(basic::Statement { kind, span, .. }) = basic.statements.get(at) else {
            return Ok(Node::new(at, Vec::new(), halt("end", [])));
        };
        let leave = |exit| Ok(Node::new(at, Vec::new(), exit));
        let ops = match kind {
            Kind::Nothing | Kind::Remark | Kind::Data(_) => Vec::new(),
            Kind::Assign(steps) => lowerer.assignments(steps)?,
            Kind::Dim(arrays) => lowerer.dim(Some(at), arrays)?,
            Kind::Print(print) => lowerer.print(print, *span)?,
            Kind::Input(input) => lowerer.input(at, input, *span)?,
            Kind::Read(steps) => lowerer.read(steps)?,
            Kind::Command(Builtin::Assert, arguments) => {
                return leave(self.assertion(at, arguments)?);
            }
            Kind::Command(builtin, arguments) => lowerer.command(*builtin, arguments, *span)?,
            Kind::Call(id, arguments) => lowerer.call_statement(*id, arguments, *span)?,
            Kind::Restore(_, Some(target)) | Kind::OnError(Some(target))
                if target.statement.is_none() =>
            {
                return leave(Exit::Goto(self.transfer(at, target, false)));
            }
            Kind::Restore(index, _) => Vec::from_iter(lowerer.restore(*index)),
            Kind::OnError(_) | Kind::Resume(_) if lowerer.rules.running.traps_all_errors => {
                return lowerer.lacks(*span, "way to trap BASIC's errors");
            }
            Kind::Resume(_) => return lowerer.lacks(*span, "RESUME"),
            Kind::OnError(_) if !lowerer.job.runtime.has("trap_errors") => {
                return lowerer.lacks(*span, "files");
            }
            Kind::OnError(target) => {
                let handler = target.and_then(|target| target.statement);
                let noted =
                    handler.map(|handler| Op::store(self.handler(), Value::int(handler as f64)));
                noted
                    .into_iter()
                    .chain([command("trap_errors", [Value::Flag(handler.is_some())])])
                    .collect()
            }
            Kind::Run(_) | Kind::Clear if lowerer.uses.clears.binary_search(&at).is_ok() => {
                return self.clear(at, kind, *span);
            }
            Kind::Run(_) | Kind::Clear => Vec::new(),
            Kind::Define(id) => {
                let steps = lowerer
                    .define(*id)
                    .into_iter()
                    .map(|op| op.at(at))
                    .collect();
                return Ok(Node::new(
                    at,
                    steps,
                    Exit::Goto(self.jump(at, basic.routine(*id).statements.end)),
                ));
            }
            Kind::Fault(fault) => return leave(failure(fault.headline(&basic.listing))),
            Kind::If {
                condition,
                otherwise,
            } => {
                let condition = lowerer.condition(condition)?;
                return leave(Exit::Branch(
                    condition,
                    self.jump(at, at + 1),
                    self.jump(at, *otherwise),
                ));
            }
            Kind::Select(select) => return self.select(at, select),
            Kind::Jump(to) => return leave(Exit::Goto(self.jump(at, *to))),
            Kind::Goto(target) => return leave(Exit::Goto(self.transfer(at, target, false))),
            Kind::Gosub(target) => return leave(Exit::Goto(self.transfer(at, target, true))),
            Kind::On {
                selector,
                targets,
                gosub,
            } => return leave(self.on(at, selector, targets, *gosub)?),
            Kind::Return if matches!(lowerer.source, Source::Own(_)) => {
                return lowerer
                    .unsupported(*span, "it can be reached with no GOSUB open in its routine");
            }
            Kind::Return => return leave(self.gosub_return(at)),
            Kind::Leave(id) if lowerer.source == Source::Own(*id) => {
                return Ok(lowerer.leave(*id, at));
            }
            Kind::Leave(_) => {
                return lowerer
                    .unsupported(*span, "a jump or a GOSUB reaches it, and not only a call");
            }
            Kind::For(header) => return self.start_loop(at, header),
            Kind::Next { counter, .. } => return self.next(at, counter.as_deref()),
            Kind::Stop | Kind::End(None) => return leave(halt("end", [])),
            Kind::End(Some(status)) => {
                return leave(halt("end_with", [whole(lowerer.value(status)?)]));
            }
        };
        self.straight(at, ops, *span)
    }

    /// A statement that goes on to the next, unless a file fails and ON ERROR says otherwise.
    fn straight(&mut self, at: usize, ops: Vec<Op>, span: Span) -> Lowered<Node> {
        let mut node = Node::new(at, Vec::new(), Exit::Goto(self.jump(at, at + 1)));
        let handlers = self.lowerer.traps.at(at);
        for op in ops.into_iter().rev() {
            let name = op
                .values()
                .first()
                .and_then(|value| value.as_helper())
                .map_or("", |helper| helper.0);
            if FILE_COMMANDS.contains(&name) && !handlers.is_empty() {
                let failed = Value::action("failed", Type::Flag, []);
                let exit = Exit::Branch(failed, self.trap(at, &handlers, span)?, self.add(node));
                node = Node::new(at, Vec::new(), exit);
            }
            node.steps.push(op.at(at));
            node.steps.rotate_right(1);
        }
        Ok(node)
    }

    fn handler(&mut self) -> Value {
        Value::Variable(
            self.lowerer
                .companion(Owner::Program, "handler".into(), Type::Int),
        )
    }

    /// The node that goes to the handler in force.
    fn trap(&mut self, at: usize, handlers: &[usize], span: Span) -> Lowered<usize> {
        let basic = self.lowerer.basic;
        if handlers
            .iter()
            .any(|&handler| basic.procedure_at(handler) != basic.procedure_at(at))
        {
            return self
                .lowerer
                .unsupported(span, "an ON ERROR of another routine can be in force here");
        }
        let mut cases = Vec::from_iter(
            handlers
                .iter()
                .map(|&handler| (Value::int(handler as f64), self.node(handler))),
        );
        let last = cases.pop().map_or(0, |case| case.1);
        if cases.is_empty() {
            return Ok(last);
        }
        let exit = Exit::Switch(self.handler(), cases, last);
        Ok(self.add(Node::new(at, Vec::new(), exit)))
    }

    fn assertion(&mut self, at: usize, arguments: &[Expr]) -> Lowered<Exit> {
        use basic::Relation::*;
        let holds = match arguments {
            [
                _,
                left,
                Expr {
                    kind: ExprKind::Text(symbol),
                    ..
                },
                right,
            ] => {
                let mut relations =
                    [Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater].into_iter();
                let relation = relations
                    .find(|relation| relation.symbol() == symbol)
                    .unwrap_or(Always);
                let (left, right) = (self.lowerer.value(left)?, self.lowerer.value(right)?);
                self.lowerer.comparison(relation, left, right)
            }
            _ => self.lowerer.condition(&arguments[1])?,
        };
        let message = format!(
            "ASSERT {} failed",
            self.lowerer.basic.text(arguments[0].span)
        );
        Ok(Exit::Branch(
            holds,
            self.jump(at, at + 1),
            self.failing(at, &message),
        ))
    }

    fn select(&mut self, at: usize, select: &Select) -> Lowered<Node> {
        let (mut selector, value) = (
            self.lowerer.place(&select.selector.place)?,
            self.lowerer.value(&select.selector.value)?,
        );
        let mut tests = Vec::new();
        for (test, target) in &select.cases {
            tests.push((self.lowerer.condition(test)?, self.jump(at, *target)));
        }
        let mut steps = Vec::new();
        if matches!(value, Value::Variable(_)) && !tests.iter().any(|test| test.0.acts()) {
            for (test, _) in &mut tests {
                test.rewrite(&mut |part| {
                    if *part == selector {
                        *part = value.clone();
                    }
                });
            }
            selector = value;
        } else {
            steps.push(Op::store(selector.clone(), value).at(at));
        }
        let (mut rest, mut cases, mut seen) =
            (self.jump(at, select.otherwise), Vec::new(), BTreeSet::new());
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
            rest = self.add(Node::new(at, Vec::new(), Exit::Branch(test, target, rest)));
        }
        Ok(Node::new(at, steps, Exit::Goto(rest)))
    }

    /// RUN and CLEAR.
    fn clear(&mut self, at: usize, kind: &Kind, span: Span) -> Lowered<Node> {
        if self.lowerer.source != Source::Main {
            return self.lowerer.unsupported(span, "it is inside a subroutine");
        }
        let onward = match kind {
            Kind::Run(None) => self.node(0),
            Kind::Run(Some(Target {
                statement: Some(to),
                ..
            })) => self.node(*to),
            Kind::Run(Some(missing)) => self.transfer(at, missing, false),
            _ => self.jump(at, at + 1),
        };
        let mut node = self.call(at, Source::Clear, onward);
        node.steps.extend(self.close_all_loops(at));
        Ok(node)
    }

    fn on(&mut self, at: usize, selector: &Expr, targets: &[Target], gosub: bool) -> Lowered<Exit> {
        let mut selector = whole(self.lowerer.value(selector)?);
        let (mut cases, mut known) = (Vec::new(), HashMap::new());
        for (case, target) in (1..).zip(targets) {
            let node = known
                .entry(target.label)
                .or_insert_with(|| self.transfer(at, target, gosub));
            cases.push((Value::int(case), *node));
        }
        let rule = self.lowerer.rules.running.on_out_of_range;
        if rule == OutOfRange::FallsThroughInByte && !self.lowerer.job.idiomatic {
            selector = Value::helper("on", Type::Int, Effect::Fails, [selector]);
        }
        let rest = match rule {
            OutOfRange::Fails => self.failing(at, "ON has no such target"),
            OutOfRange::FallsThrough | OutOfRange::FallsThroughInByte => self.jump(at, at + 1),
        };
        Ok(Exit::Switch(selector, cases, rest))
    }
}
