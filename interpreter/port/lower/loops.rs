//! FOR and NEXT.
//!
//! Usually each NEXT has one FOR, and the loop is a counter and a test. Where two loops of one
//! counter share a NEXT, a variable says which began last. Where even that cannot tell, the loops
//! concerned are kept on a stack.

use std::rc::Rc;

use language::diagnostic::{Cause, Diagnostic};
use language::resolve::program::{self as basic, Expr, ExprKind, For, Kind, Place};

use super::lowerer::{Lowered, Lowerer, Owner, Source, steps};
use super::pairing::MOST_OPENERS;
use crate::code::{Array, Count, Op, Stmt, Storing};
use crate::graph::{Exit, Node, Role};
use crate::value::{Operator, Relation, Type, Value, Var};

/// A FOR statement.
struct Opener<'a> {
    at: usize,
    header: &'a For,
    count: Count,
    /// Its counter, with its limit and step as they are kept while it runs.
    counter: Value,
    limit: Value,
    step: Value,
    /// The counter has 16 bits, and its last step is sure to overflow them.
    overflows: bool,
}

impl Opener<'_> {
    fn advance(&self, ty: Type) -> Op {
        let (operator, step) = match self.step.clone() {
            Value::Number(step @ ..0.0, ty) => (Operator::Subtract, Value::Number(-step, ty)),
            step => (Operator::Add, step),
        };
        let mut next = Value::arithmetic(operator, self.counter.clone(), step);
        if self.overflows {
            next = Value::Convert(ty, Value::fallible("integer", Type::Int, [next]).into());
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

    /// A loop that always runs once can test first too, if its first pass is within its limit.
    fn can_test_first(&self) -> bool {
        self.header.tests_first || self.count.surely_starts()
    }

    /// A `for` evaluates its first value, limit and step in that order, and sets nothing meanwhile.
    fn suits_for(&self) -> bool {
        let [from, to, step] = self.count.parts();
        let keeps_order = |part: &Value| match self.header.tests_first {
            true => from.is_literal() || !(part.calls() || from.acts() && !part.is_literal()),
            false => !part.calls(),
        };
        let is_apart = |part: &Value| !part.contains(|value| *value == self.counter);
        keeps_order(to)
            && keeps_order(step)
            && [from, to, step].into_iter().all(is_apart)
            && !self.overflows
    }
}

impl<'a> Lowerer<'a> {
    fn header(&self, at: usize) -> Option<&'a For> {
        match self.kind(at)? {
            Kind::For(header) => Some(header),
            _ => None,
        }
    }

    fn opener(&mut self, at: usize, header: &'a For) -> Lowered<Opener<'a>> {
        let Place { symbol, span, .. } = header.counter;
        let counter = self.basic.symbol(symbol);
        if counter.record.is_some() || self.is_narrow(counter.ty) {
            return self.lacks(span, "FOR on a field or on a SINGLE");
        }
        let variable = self.symbol(symbol, span)?;
        let ty = self.program.variables[variable].ty;
        let (from, to) = (self.value(&header.from)?, self.value(&header.to)?);
        let step = match &header.step {
            Some(step) => self.value(step)?,
            None => Value::Number(1.0, ty),
        };
        let is_short = self.rules.running.short_integers && counter.ty == basic::Type::Integer;
        let last = to.constant().zip(step.constant()).map(|(to, by)| to + by);
        let mut keep = |value: &Value, purpose| match value {
            Value::Number(..) => value.clone(),
            _ => self.kept(at, variable, purpose, ty),
        };
        Ok(Opener {
            at,
            header,
            counter: Value::Variable(variable),
            limit: keep(&to, "end"),
            step: keep(&step, "step"),
            overflows: is_short && last.is_some_and(|last| !(-32768.0..32768.0).contains(&last)),
            count: Count {
                variable,
                from,
                to,
                step,
                storing: Storing::Plain,
            },
        })
    }

    /// A variable that serves a loop, such as `i_end`.
    fn kept(&mut self, opener: usize, counter: Var, purpose: &str, ty: Type) -> Value {
        let owner = match self.here.source {
            // Where loops are found at run time, a call has only one open for each variable.
            _ if self.rules.resolving.stacks_loops => Owner::Call(self.here.index, counter),
            Source::Own(_) => Owner::Call(self.here.index, opener),
            _ => Owner::Statement(opener),
        };
        let name = format!("{}_{purpose}", self.program.variables[counter].name);
        Value::Variable(self.companion(owner, name, ty))
    }

    /// A variable that says whether the FOR has run, if its NEXT cannot be sure.
    fn started(&mut self, opener: &Opener) -> Option<Value> {
        let exit = opener
            .header
            .exit
            .filter(|_| !self.rules.resolving.stacks_loops)?;
        let known = self.found.can_miss_start.entry(opener.at);
        let can_miss = *known.or_insert_with(|| self.plan.can_miss_start(opener.at, exit - 1));
        can_miss.then(|| self.kept(opener.at, opener.count.variable, "started", Type::Flag))
    }

    /// What a loop is known by at run time: its line, or a negative number if it is not the first there.
    fn tag(&self, opener: usize) -> Value {
        let line_start = self.basic.line_starts[self.basic.statements[opener].line];
        let line = f64::from(self.basic.line_label(opener));
        match (line_start..opener)
            .filter_map(|at| self.header(at))
            .count()
        {
            0 => Value::int(line),
            earlier => Value::int(-(line * 1e6 + earlier as f64)),
        }
    }

    /// A call of a method of the stack of loops.
    fn on_stack(&mut self, method: &'static str, gives: Type, arguments: &[Value]) -> Value {
        let owner = Owner::Call(self.here.index, 0);
        let stack = self.companion(owner, "loops".into(), Type::Nothing);
        self.program.variables[stack].array = Some(Array::default());
        Value::action(
            method,
            gives,
            [&[Value::Variable(stack)], arguments].concat(),
        )
    }

    fn name_on_stack(&self, counter: Option<&Place>) -> Value {
        let name = counter.map(|place| self.basic.symbol(place.symbol).name.clone());
        Value::Text(name.unwrap_or_default())
    }

    fn again(&mut self, opener: &Opener) -> Value {
        self.on_stack("again", Type::Flag, std::slice::from_ref(&opener.counter))
    }

    pub fn close_all_loops(&mut self, at: usize) -> Option<Stmt> {
        let has_stack = !self.here.pairing.stacked.is_empty();
        has_stack.then(|| Op::Do(self.on_stack("close_all", Type::Nothing, &[])).at(at))
    }

    /// Where a FOR that tests first goes when it has no pass to make. With no NEXT, it skips nothing.
    fn past(&mut self, opener: &Opener) -> usize {
        self.jump(opener.at, opener.header.exit.unwrap_or(opener.at + 1))
    }

    fn note_inexact_step(&mut self, header: &For) {
        let is_inexact = |part: &Expr| {
            let is_asked = |id| self.uses.asked.get(&id) > Some(&0);
            part.constant().is_some_and(|n| f64::from(n as f32) != n)
                || matches!(part.kind, ExprKind::Variable(id) if is_asked(id))
                || matches!(part.kind, ExprKind::Binary(basic::Operator::Divide, ..))
        };
        if let Some(step) = header
            .step
            .as_ref()
            .filter(|step| step.contains(is_inexact))
            && self.basic.symbol(header.counter.symbol).ty == basic::Type::Single
            && self.job.idiomatic
        {
            let message =
                "the draft adds up this step in 64 bits, and so may make one pass more or fewer";
            let note = Diagnostic::warning(Cause::Other("draft"), step.span, message)
                .with_help("count in whole numbers, or port without --idiomatic");
            self.program.notes.push(note);
        }
    }

    pub fn start_loop(&mut self, at: usize, header: &'a For) -> Lowered<Node> {
        self.note_inexact_step(header);
        let opener = self.opener(at, header)?;
        let Opener {
            count, limit, step, ..
        } = &opener;
        let is_stacked = self.here.pairing.stacked.contains(&at);
        let is_wide = self.program.variables[count.variable].ty != self.job.real;
        if is_wide && (is_stacked || opener.goes_on().as_helper().is_some()) {
            return self.lacks(header.counter.span, "double-precision form of this loop");
        }
        let kept = [(limit, &count.to), (step, &count.step)].into_iter();
        let kept = kept.filter(|(place, value)| place != value);
        let mut ops = Vec::from_iter(kept.map(|(to, value)| Op::store(to.clone(), value.clone())));
        let first = Op::store(opener.counter.clone(), count.from.clone());
        let is_counter = |value: &Value| *value == opener.counter;
        if header.from_first && (count.to.contains(is_counter) || count.step.contains(is_counter)) {
            return self.lacks(
                header.from.span,
                "FOR whose limit reads its counter after this",
            );
        }
        let is_last = header.tests_first && !header.from_first;
        ops.insert(if is_last { ops.len() } else { 0 }, first);
        let started = self.started(&opener);
        ops.extend(started.map(|started| Op::store(started, Value::Flag(true))));
        let goes_on = if is_stacked {
            let name = self.name_on_stack(Some(&header.counter));
            let frame = [name, limit.clone(), step.clone(), self.tag(at)];
            ops.push(Op::Do(self.on_stack("open", Type::Nothing, &frame)));
            self.again(&opener)
        } else if self.here.pairing.rivals.contains(&at) {
            let latest = self.kept(at, count.variable, "loop", Type::Int);
            ops.push(Op::store(latest, self.tag(at)));
            opener.goes_on()
        } else {
            let exit = Exit::Goto(self.loop_header(&opener));
            return Ok(Node::new(at, steps(at, ops), exit).with_role(Role::Start));
        };
        let exit = match self.after(at) {
            body if header.tests_first => Exit::Branch(goes_on, body, self.past(&opener)),
            body => Exit::Goto(body),
        };
        Ok(Node::new(at, steps(at, ops), exit))
    }

    /// The NEXT whose end is the end of the loop.
    fn last_next(&self, &Opener { at, header, .. }: &Opener) -> Option<usize> {
        let pairing = &self.here.pairing;
        let last = if header.tests_first {
            header.exit? - 1
        } else {
            *pairing.nexts.get(&at)?.last()?
        };
        (!pairing.rivals.contains(&at) && pairing.openers.get(&last)?[..] == [at]).then_some(last)
    }

    /// The node at which each pass begins.
    fn loop_header(&mut self, opener: &Opener) -> usize {
        if let Some(&known) = self.here.loop_headers.get(&opener.at) {
            return known;
        }
        let body = self.after(opener.at);
        let done = match self.last_next(opener) {
            _ if opener.header.tests_first => Some(self.past(opener)),
            Some(next) if opener.can_test_first() => Some(self.after(next)),
            _ => None,
        };
        let test = done.map(|done| Exit::Branch(opener.goes_on(), body, done));
        let mut node = Node::bare(opener.at, test.unwrap_or(Exit::Goto(body)));
        let is_plain = self.program.type_of(&opener.counter) == self.job.real;
        if is_plain && opener.suits_for() && self.started(opener).is_none() {
            node.role = Role::Header(Rc::new(opener.count.clone()));
        }
        let node = self.add(node);
        *self.here.loop_headers.entry(opener.at).or_insert(node)
    }

    pub fn next(&mut self, at: usize, counter: Option<&Place>) -> Lowered<Node> {
        let openers = self.here.pairing.openers.get(&at).into_iter().flatten();
        let mut others = Vec::from_iter(openers.filter_map(|&at| Some((at, self.header(at)?))));
        let Some((last, header)) = others.pop() else {
            return Ok(Node::bare(at, self.fail(at, "NEXT without FOR")));
        };
        if others.len() >= MOST_OPENERS {
            let span = self.basic.statements[at].span;
            return self.unsupported(span, "too many FORs can lead to it");
        }
        let last = self.opener(last, header)?;
        let (node, mut cases) = (self.close(at, &last), Vec::new());
        if others.is_empty() {
            return Ok(node);
        }
        for (other, header) in others {
            let opener = self.opener(other, header)?;
            let node = self.close(at, &opener);
            cases.push((self.tag(other), self.add(node)));
        }
        let found = if self.here.pairing.stacked.contains(&last.at) {
            self.on_stack("opened_at", Type::Int, &[self.name_on_stack(counter)])
        } else {
            self.kept(last.at, last.count.variable, "loop", Type::Int)
        };
        Ok(Node::bare(at, Exit::Switch(found, cases, self.add(node))))
    }

    /// What a NEXT does when it closes this FOR.
    fn close(&mut self, at: usize, opener: &Opener) -> Node {
        let stepped = |step, exit| {
            let next = Value::arithmetic(Operator::Add, opener.counter.clone(), step);
            Node::new(
                at,
                steps(at, [Op::store(opener.counter.clone(), next)]),
                exit,
            )
        };
        if self.here.pairing.stacked.contains(&opener.at) {
            let name = self.name_on_stack(Some(&opener.header.counter));
            let step = self.on_stack("step", self.job.real, &[name]);
            let exit = Exit::Branch(self.again(opener), self.node(opener.at + 1), self.after(at));
            return stepped(step, exit);
        }
        let node = self.paired_next(at, opener);
        let Some(started) = self.started(opener) else {
            return node;
        };
        // A loop that never started takes one step, and is over.
        let one = Value::Number(1.0, self.job.real);
        let over = stepped(one, Exit::Goto(self.after(at)));
        Node::bare(at, Exit::Branch(started, self.add(node), self.add(over)))
    }

    fn paired_next(&mut self, at: usize, opener: &Opener) -> Node {
        let steps = steps(at, [opener.advance(self.program.type_of(&opener.counter))]);
        if self.last_next(opener) != Some(at) {
            let exit = Exit::Branch(opener.goes_on(), self.node(opener.at + 1), self.after(at));
            return Node::new(at, steps, exit);
        }
        let exit = match self.loop_header(opener) {
            header if opener.can_test_first() => Exit::Goto(header),
            header => Exit::Branch(opener.goes_on(), header, self.after(at)),
        };
        Node::new(at, steps, exit).with_role(Role::Next(opener.at, opener.count.variable))
    }
}
