//! DEF, SUB and FUNCTION, and their calls.

use language::resolve::program::{Kind, RoutineId};
use language::source::Span;

use super::lowerer::{Lowered, Lowerer, Owner, Source, failure, steps};
use crate::code::{Op, Stmt};
use crate::graph::{Exit, Node, RETURN};
use crate::names::english::snake_case;
use crate::value::{Type, Value};

impl Lowerer<'_> {
    fn is_sound(&self, id: RoutineId) -> bool {
        let head = self.kind(self.basic.routine(id).statements.start);
        matches!(head, Some(Kind::Define(_)))
    }

    /// The DEFs of one name that are free of faults.
    fn definitions(&self, first: RoutineId) -> Vec<RoutineId> {
        let has_others = self.basic.routine(first).has_namesakes;
        let later = (first.0..self.basic.routines.len() as u32).map(RoutineId);
        let later = later.take_while(|&id| id == first || has_others);
        Vec::from_iter(
            later.filter(|&id| self.basic.routine(id).first == first && self.is_sound(id)),
        )
    }

    /// Whether a variable must say which DEF ran last, as there are several or a call can be first.
    fn has_versions(&mut self, first: RoutineId) -> bool {
        if let Some(&known) = self.found.has_versions.get(&first) {
            return known;
        }
        let routine = self.basic.routine(first);
        let mut has_versions = false;
        if routine.is_late_bound
            && let Some(calls) = self.uses.calls.get(&first)
        {
            let is_sure = self.job.idiomatic
                || (self.uses.clears.is_empty()
                    && self.plan.comes_first(routine.statements.start, calls));
            has_versions = !is_sure || self.definitions(first) != [first];
        }
        *self.found.has_versions.entry(first).or_insert(has_versions)
    }

    fn version(&mut self, first: RoutineId) -> Value {
        let routine = self.basic.routine(first);
        let name = format!("{}_version", snake_case(&routine.name));
        Value::Variable(self.companion(Owner::Statement(routine.statements.start), name, Type::Int))
    }

    /// What a DEF does when it runs.
    pub fn define(&mut self, id: RoutineId) -> Option<Op> {
        let first = self.basic.routine(id).first;
        let version = self.has_versions(first).then(|| self.version(first))?;
        Some(Op::store(version, Value::int(id.0 - first.0 + 1)))
    }

    pub fn call(&mut self, id: RoutineId, arguments: Vec<Value>, span: Span) -> Lowered<Value> {
        let source = match self.has_versions(id) {
            true => Source::Versions(id),
            false if self.is_sound(id) => Source::Own(id),
            false => return self.unsupported(span, "the DEF that it calls is faulty"),
        };
        Ok(Value::Call(self.routine(source), arguments))
    }

    pub fn versions(&mut self, first: RoutineId) {
        let own = self.basic.routine(first);
        let (at, mut cases) = (own.statements.start, Vec::new());
        let start = self.add(Node::bare(at, RETURN));
        let parameters = self.program.routines[self.here.index].parameters.iter();
        let arguments = Vec::from_iter(parameters.copied().map(Value::Variable));
        for id in self.definitions(first) {
            let call = Value::Call(self.routine(Source::Own(id)), arguments.clone());
            let node = self.add(Node::bare(at, Exit::Leave(Op::Return(vec![call]))));
            cases.push((Value::int(id.0 - first.0 + 1), node));
        }
        let undefined = failure(format!("{} is called before its DEF", own.name));
        let rest = self.add(Node::bare(at, undefined));
        self.here.graph[start].exit = Exit::Switch(self.version(first), cases, rest);
    }

    pub fn function(&mut self, id: RoutineId) {
        let own = self.basic.routine(id);
        let at = own.statements.start;
        let (Some(formula), Some(result)) = (&own.value, own.result) else {
            return self.lines_from(at + 1);
        };
        let (mut steps, value) = (self.enter(id), self.value(formula));
        let result = Value::Variable(self.variable(result));
        steps.extend(self.note(value).map(|it| Op::store(result, it).at(at)));
        self.here.graph = vec![Node::new(at, steps, Exit::Goto(1)), self.leave(id, at)];
    }

    /// Each global that a parameter hides from other functions, the parameter, and where the
    /// global's own value is kept meanwhile.
    fn hidden(&mut self, id: RoutineId) -> Vec<[Value; 3]> {
        let mut hidden = Vec::new();
        for &parameter in &self.basic.routine(id).parameters {
            if let Some(global) = self.basic.symbol(parameter).hides {
                let global = self.variable(global);
                let about = &self.program.variables[global];
                let (name, ty) = (format!("outer_{}", about.name), about.ty);
                let kept = self.companion(Owner::Call(self.here.index, global), name, ty);
                hidden.push([global, self.variable(parameter), kept].map(Value::Variable));
            }
        }
        hidden
    }

    pub fn enter(&mut self, id: RoutineId) -> Vec<Stmt> {
        let (mut keep, mut hide) = (Vec::new(), Vec::new());
        for [global, parameter, kept] in self.hidden(id) {
            keep.push(Op::store(kept, global.clone()));
            hide.push(Op::store(global, parameter));
        }
        let at = self.basic.routine(id).statements.start;
        steps(at, [keep, hide].concat())
    }

    pub fn leave(&mut self, id: RoutineId, at: usize) -> Node {
        let restore = |[global, _, kept]: [Value; 3]| Op::store(global, kept);
        let steps = steps(at, self.hidden(id).into_iter().map(restore));
        let results = self.program.routines[self.here.index].results.iter();
        let exit = match Vec::from_iter(results.copied().map(Value::Variable)) {
            none if none.is_empty() => RETURN,
            results => Exit::Leave(Op::Return(results)),
        };
        Node::new(at, steps, exit)
    }
}
