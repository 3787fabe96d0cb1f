//! DEF, SUB and FUNCTION, and their calls.

use language::resolve::program::{Kind, RoutineId};
use language::source::Span;

use super::lowerer::{Lowered, Lowerer, Owner, RETURN, Source, failure};
use crate::code::{Op, Stmt};
use crate::graph::{Exit, Graph, Node};
use crate::value::{Type, Value};

impl Lowerer<'_> {
    /// The DEFs of one name that are free of faults.
    fn definitions(&self, first: RoutineId) -> Vec<RoutineId> {
        let end = if self.basic.routine(first).has_namesakes {
            self.basic.routines.len() as u32
        } else {
            first.0 + 1
        };
        let all = (first.0..end).map(RoutineId);
        let is_sound = |id: RoutineId| {
            matches!(
                self.kind(self.basic.routine(id).statements.start),
                Some(Kind::Define(_))
            )
        };
        all.filter(|&id| self.basic.routine(id).first == first && is_sound(id))
            .collect()
    }

    /// Whether a variable must say which DEF ran last, as there are several or a call can be first.
    fn has_versions(&mut self, first: RoutineId) -> bool {
        if let Some(&known) = self.has_versions.get(&first) {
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
        *self.has_versions.entry(first).or_insert(has_versions)
    }

    fn version(&mut self, first: RoutineId) -> Value {
        let routine = self.basic.routine(first);
        let name = format!(
            "{}_version",
            routine
                .name
                .trim_end_matches(['$', '%', '!', '#'])
                .to_lowercase()
        );
        Value::Variable(self.companion(Owner::Statement(routine.statements.start), name, Type::Int))
    }

    /// What a DEF does when it runs.
    pub fn define(&mut self, id: RoutineId) -> Vec<Op> {
        let first = self.basic.routine(id).first;
        if !self.has_versions(first) {
            return Vec::new();
        }
        vec![Op::store(
            self.version(first),
            Value::int(id.0 - first.0 + 1),
        )]
    }

    pub fn call(&mut self, id: RoutineId, arguments: Vec<Value>, span: Span) -> Lowered<Value> {
        let source = if self.has_versions(id) {
            Source::Versions(id)
        } else {
            Source::Own(id)
        };
        let head = self.kind(self.basic.routine(id).statements.start);
        if source == Source::Own(id) && !matches!(head, Some(Kind::Define(_))) {
            return self.unsupported(span, "the DEF that it calls is faulty");
        }
        Ok(Value::Call(self.routine(source), arguments))
    }

    pub fn versions(&mut self, first: RoutineId) -> Graph {
        let own = self.basic.routine(first);
        let at = own.statements.start;
        let undefined = failure(format!("{} is called before its DEF", own.name));
        let mut graph = vec![
            Node::new(at, Vec::new(), RETURN),
            Node::new(at, Vec::new(), undefined),
        ];
        let parameters = self.program.routines[self.current].parameters.iter();
        let arguments = Vec::from_iter(parameters.copied().map(Value::Variable));
        let mut cases = Vec::new();
        for id in self.definitions(first) {
            let call = Value::Call(self.routine(Source::Own(id)), arguments.clone());
            cases.push((Value::int(id.0 - first.0 + 1), graph.len()));
            graph.push(Node::new(
                at,
                Vec::new(),
                Exit::Leave(Op::Return(vec![call])),
            ));
        }
        graph.push(Node::new(
            at,
            Vec::new(),
            Exit::Switch(self.version(first), cases, 1),
        ));
        graph[0].exit = Exit::Goto(graph.len() - 1);
        graph
    }

    /// A DEF of one line.
    pub fn formula(&mut self, id: RoutineId) -> Graph {
        let own = self.basic.routine(id);
        let at = own.statements.start;
        let mut steps = self.enter(id);
        if let (Some(value), Some(result)) = (&own.value, own.result) {
            match self.value(value) {
                Ok(value) => {
                    steps.push(Op::store(Value::Variable(self.variable(result)), value).at(at))
                }
                Err(refusal) => self.refuse(*refusal),
            }
        }
        let mut last = self.leave(id, at);
        last.steps.splice(..0, steps);
        vec![Node::new(at, Vec::new(), Exit::Goto(1)), last]
    }

    /// Each global that a parameter hides from other functions, the parameter, and where the
    /// global's own value is kept meanwhile.
    fn hidden(&mut self, id: RoutineId) -> Vec<[Value; 3]> {
        let mut hidden = Vec::new();
        for &parameter in &self.basic.routine(id).parameters {
            if let Some(global) = self.basic.symbol(parameter).hides {
                let global = self.variable(global);
                let about = &self.program.variables[global];
                let kept = self.companion(
                    Owner::Call(self.current, global),
                    format!("outer_{}", about.name),
                    about.ty,
                );
                hidden.push([global, self.variable(parameter), kept].map(Value::Variable));
            }
        }
        hidden
    }

    pub fn enter(&mut self, id: RoutineId) -> Vec<Stmt> {
        let (hidden, at) = (self.hidden(id), self.basic.routine(id).statements.start);
        let keep = hidden.iter().map(|[global, _, kept]| (kept, global));
        let hide = hidden
            .iter()
            .map(|[global, parameter, _]| (global, parameter));
        keep.chain(hide)
            .map(|(to, from)| Op::store(to.clone(), from.clone()).at(at))
            .collect()
    }

    pub fn leave(&mut self, id: RoutineId, at: usize) -> Node {
        let restore = |[global, _, kept]: [Value; 3]| Op::store(global, kept).at(at);
        let steps = self.hidden(id).into_iter().map(restore).collect();
        let results = self
            .basic
            .routine(id)
            .result
            .into_iter()
            .chain(self.handed_back(id));
        let results = Vec::from_iter(results.map(|result| Value::Variable(self.variable(result))));
        let exit = if results.is_empty() {
            RETURN
        } else {
            Exit::Leave(Op::Return(results))
        };
        Node::new(at, steps, exit)
    }
}
