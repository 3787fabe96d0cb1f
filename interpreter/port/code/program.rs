//! The variables and routines of a whole program, and who calls whom.

use std::collections::HashMap;

use language::diagnostic::Diagnostic;

use super::body::{self, walk_mut};
use super::statement::{Op, Stmt};
use crate::graph::{groups, reachable};
use crate::value::{Type, Value, Var};

/// With more shared variables than this, they are the fields of one object.
pub const MOST_GLOBALS: usize = 3;

#[derive(Debug, Default)]
pub struct Program {
    pub variables: Vec<Variable>,
    /// The main program is first.
    pub routines: Vec<Routine>,
    /// The items of each DATA statement, if anything reads them.
    pub data: Option<Vec<(usize, Vec<Value>)>>,
    pub classes: Vec<Class>,
    /// Where the port will not do as the listing does.
    pub notes: Vec<Diagnostic>,
    /// Remarks that no code follows.
    pub last_remarks: Vec<Stmt>,
    /// So many variables are shared that they should be the fields of one object.
    pub has_state: bool,
}

/// A TYPE.
#[derive(Debug)]
pub struct Class {
    pub name: String,
    pub fields: Vec<Var>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// What the port calls it. Until `names` has run, this is only a plain form of `basic`.
    pub name: String,
    /// What the listing calls it, as in `A$` or `T()`. Empty if the translator made it.
    pub basic: String,
    /// The variable that it was split from, or itself.
    pub origin: Var,
    /// Of its elements, if it is an array.
    pub ty: Type,
    pub scope: Scope,
    pub array: Option<Array>,
    /// What a shared variable holds when the program starts, if that can be read.
    pub initial: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    /// As in BASIC, every routine sees the same one. `variables` turns each into one of the others.
    Global,
    /// Each call has its own.
    Local,
    /// Routines exchange values through it.
    Shared,
    /// It always holds its initial value.
    Constant,
    /// A field of a class. To the passes it is an array whose subscript is a record, so they find one
    /// type for it, and know that any record may be another's alias.
    Field,
}

#[derive(Clone, Debug, Default)]
pub struct Array {
    /// Its number of subscripts, or 0 if that varies or is not known.
    pub rank: usize,
    /// Its highest subscripts, if they are settled before the program runs.
    pub bounds: Option<Vec<f64>>,
    /// It is one record, which is made and passed as an array is.
    pub is_record: bool,
    /// The statement that gives those bounds.
    pub at: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub name: String,
    pub kind: RoutineKind,
    /// Its first statement.
    pub at: Option<usize>,
    pub parameters: Vec<Var>,
    /// One variable for each value that it gives, which has that value's type.
    pub results: Vec<Var>,
    /// The parameters whose given values it never reads.
    pub unread: Vec<Var>,
    /// What its result means, where it says how the caller goes on.
    pub note: Option<String>,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutineKind {
    Main,
    /// The target of a GOSUB.
    Subroutine,
    /// A DEF of one line.
    Formula,
    /// A SUB, a FUNCTION or a DEF of several lines, which keeps its name and parameters.
    Declared,
    /// A part of another routine.
    Lifted,
}

impl Array {
    pub fn bound_values(&self) -> Option<Vec<Value>> {
        let bounds = self.bounds.as_ref()?.iter();
        Some(bounds.copied().map(Value::int).collect())
    }
}

/// How often each name has been asked for.
#[derive(Default)]
pub struct Numbering(HashMap<String, usize>);

impl Numbering {
    /// The name itself the first time, and then `name_2` and so on.
    pub fn unique(&mut self, name: String) -> String {
        let count = self.0.entry(name.clone()).or_default();
        *count += 1;
        match count {
            1 => name,
            _ => format!("{name}_{count}"),
        }
    }
}

impl Routine {
    pub fn callees(&self) -> impl Iterator<Item = usize> {
        body::values(&self.body).filter_map(Value::callee)
    }

    /// The comments that head it, and the rest.
    pub fn split_heading(&self) -> (&[Stmt], &[Stmt]) {
        self.body.split_at(body::heading_length(&self.body))
    }

    /// Whether it is a DEF, a SUB or a FUNCTION, and so has a statement of its own.
    pub fn is_declared(&self) -> bool {
        matches!(self.kind, RoutineKind::Declared | RoutineKind::Formula)
    }
}

impl Program {
    /// A scalar that the listing does not have.
    pub fn add_variable(&mut self, name: impl Into<String>, ty: Type, scope: Scope) -> Var {
        let origin = self.variables.len();
        self.variables.push(Variable {
            name: name.into(),
            basic: String::new(),
            origin,
            ty,
            scope,
            array: None,
            initial: None,
        });
        origin
    }

    pub fn add_routine(&mut self, name: String, kind: RoutineKind, at: Option<usize>) -> usize {
        self.routines.push(Routine {
            name,
            kind,
            at,
            parameters: Vec::new(),
            results: Vec::new(),
            unread: Vec::new(),
            note: None,
            body: Vec::new(),
        });
        self.routines.len() - 1
    }

    pub fn type_of(&self, value: &Value) -> Type {
        match value {
            Value::Number(_, ty) | Value::Convert(ty, _) => *ty,
            Value::Negate(inner) | Value::Arithmetic(_, _, inner) => self.type_of(inner),
            Value::Text(_) => Type::Text,
            Value::Flag(_) | Value::Compare(..) | Value::Not(_) | Value::Logic(..) => Type::Flag,
            Value::Variable(variable) if self.is_array(*variable) => Type::Nothing,
            Value::Variable(variable) | Value::Element(variable, _) => self.variables[*variable].ty,
            Value::Named(_) | Value::List(_) => Type::Nothing,
            Value::Helper(helper, _) => helper.gives,
            Value::Call(routine, _) => self
                .result(*routine)
                .map_or(Type::Nothing, |v| self.variables[v].ty),
        }
    }

    /// The variable that stands for what a routine gives, if that is one value.
    pub fn result(&self, routine: usize) -> Option<Var> {
        let results = &self.routines[routine].results;
        results.first().copied().filter(|_| results.len() == 1)
    }

    pub fn array(&self, variable: Var) -> Option<&Array> {
        self.variables[variable].array.as_ref()
    }

    /// Whether the listing has SUBs or FUNCTIONs, and so has chosen its own parts.
    pub fn has_own_routines(&self) -> bool {
        (self.routines.iter()).any(|routine| routine.kind == RoutineKind::Declared)
    }

    pub fn is_array(&self, variable: Var) -> bool {
        self.variables[variable].array.is_some()
    }

    pub fn whole_array(&self, value: &Value) -> Option<Var> {
        match *value {
            Value::Variable(array) if self.is_array(array) => Some(array),
            _ => None,
        }
    }

    /// The arrays that a call or a helper is given whole.
    pub fn lent_arrays(&self, call: &Value) -> Vec<Var> {
        Vec::from_iter(
            call.parts()
                .into_iter()
                .filter_map(|part| self.whole_array(part)),
        )
    }

    pub fn is_field(&self, variable: Var) -> bool {
        self.variables[variable].scope == Scope::Field
    }

    pub fn is_local(&self, variable: Var) -> bool {
        self.variables[variable].scope == Scope::Local
    }

    /// A number as a float of the given width.
    pub fn converted(&self, value: Value, to: Type) -> Value {
        match value {
            _ if !to.is_float() || self.type_of(&value) == to => value,
            Value::Number(number, Type::Single) => Value::Number((number as f32).into(), to),
            Value::Number(number, _) => Value::Number(number, to),
            other => Value::Convert(to, Box::new(other)),
        }
    }

    /// Puts `new[v]` in the place of each plain variable `v`.
    pub fn replace_variables(&mut self, new: &[Var]) {
        for routine in &mut self.routines {
            for variable in routine.parameters.iter_mut().chain(&mut routine.results) {
                *variable = new[*variable];
            }
            walk_mut(&mut routine.body, &mut |op| {
                op.rewrite_values(&mut |value| {
                    if let Value::Variable(variable) = value {
                        *variable = new[*variable];
                    }
                });
                for (variable, _) in op.stores_mut() {
                    *variable = new[*variable];
                }
            });
        }
    }

    /// Every value in the program, at every depth.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.statements().flat_map(|(_, stmt)| stmt.op.all_values())
    }

    pub fn uses(&self, helper: &str) -> bool {
        self.values().any(|value| value.helper_name() == helper)
    }

    /// Visits each statement, with the index of its routine.
    pub fn walk_mut(&mut self, mut visit: impl FnMut(usize, &mut Op)) {
        for (index, routine) in self.routines.iter_mut().enumerate() {
            walk_mut(&mut routine.body, &mut |op| visit(index, op));
        }
    }

    /// Drops the statements that fail the test, at every depth.
    pub fn retain(&mut self, test: impl Fn(&Op) -> bool) {
        for routine in &mut self.routines {
            body::rewrite_lists(&mut routine.body, &mut |list| {
                list.retain(|stmt| test(&stmt.op))
            });
        }
    }

    pub fn rewrite_values(&mut self, visit: &mut impl FnMut(&mut Value)) {
        self.walk_mut(|_, op| op.rewrite_values(visit));
    }

    /// Every statement in the program, with the index of its routine.
    pub fn statements(&self) -> impl Iterator<Item = (usize, &Stmt)> {
        let routines = self.routines.iter().enumerate();
        routines.flat_map(|(index, one)| body::statements(&one.body).map(move |stmt| (index, stmt)))
    }

    /// Replaces the body of each routine, by a change that can look at the rest of the program.
    pub fn rewrite_bodies(&mut self, mut change: impl FnMut(&mut Self, usize, &mut Vec<Stmt>)) {
        for routine in 0..self.routines.len() {
            let mut body = std::mem::take(&mut self.routines[routine].body);
            change(self, routine, &mut body);
            self.routines[routine].body = body;
        }
    }

    /// Each value that a statement stores, passes or returns, with the variable that gets it.
    pub fn flows<'a>(&self, routine: usize, op: &'a Op) -> Vec<(Var, &'a Value)> {
        let pairs = |variables: &[Var], values: &'a [Value]| {
            Vec::from_iter(variables.iter().copied().zip(values))
        };
        let mut flows = Vec::new();
        for value in op.all_values() {
            if let Value::Call(callee, arguments) = value {
                flows.extend(pairs(&self.routines[*callee].parameters, arguments));
            }
        }
        match op {
            Op::Store(place, value, _) => flows.extend(place.variable().map(|to| (to, value))),
            Op::Return(values) => flows.extend(pairs(&self.routines[routine].results, values)),
            _ => {}
        }
        flows
    }

    /// For each routine, those that call it.
    pub fn callers(&self) -> Vec<Vec<usize>> {
        let mut callers = vec![Vec::new(); self.routines.len()];
        for (caller, routine) in self.routines.iter().enumerate() {
            routine
                .callees()
                .for_each(|callee| callers[callee].push(caller));
        }
        callers
    }

    /// For each routine, a number that it shares with those that it calls and is called by.
    pub fn call_groups(&self) -> Vec<usize> {
        groups(&self.callers())
    }

    /// Whether some routine can call itself, directly or not.
    pub fn recurses(&self) -> bool {
        let (groups, mut routines) = (self.call_groups(), self.routines.iter().enumerate());
        routines.any(|(caller, one)| one.callees().any(|callee| groups[callee] == groups[caller]))
    }

    /// For each routine, whether its callers count on it never to come back.
    pub fn never_return(&self) -> Vec<bool> {
        let mut never = vec![false; self.routines.len()];
        for (_, stmt) in self.statements() {
            if let Op::Halt(Value::Call(callee, _)) = stmt.op {
                never[callee] = true;
            }
        }
        never
    }

    /// For each routine, whether it passes the test or calls one that does, directly or not.
    pub fn reaches(&self, test: impl Fn(&Routine) -> bool) -> Vec<bool> {
        let callers = self.callers();
        let passing = (0..callers.len()).filter(|&at| test(&self.routines[at]));
        let found = reachable(passing, |routine| callers[routine].clone());
        Vec::from_iter((0..callers.len()).map(|at| found.contains(at)))
    }
}
