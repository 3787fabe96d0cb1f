//! The variables and routines of a whole program, and who calls whom.

use language::diagnostic::Diagnostic;

use super::body::{walk, walk_mut};
use super::statement::{Op, Stmt};
use crate::graph::reachable;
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

impl Routine {
    /// The statement that declares it, if the listing has one.
    pub fn head(&self) -> Option<usize> {
        self.at
            .filter(|_| matches!(self.kind, RoutineKind::Declared | RoutineKind::Formula))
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
            Value::Call(routine, _) => match self.routines[*routine].results[..] {
                [only] => self.variables[only].ty,
                _ => Type::Nothing,
            },
        }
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

    /// Visits every value in the program, at every depth, with the routine that has it.
    pub fn walk_values<'a>(&'a self, visit: &mut impl FnMut(usize, &'a Value)) {
        self.walk(&mut |index, stmt| stmt.op.walk_values(&mut |value| visit(index, value)));
    }

    pub fn rewrite_values(&mut self, visit: &mut impl FnMut(&mut Value)) {
        for routine in &mut self.routines {
            walk_mut(&mut routine.body, &mut |op| op.rewrite_values(visit));
        }
    }

    /// Visits every statement in the program, with the routine that has it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(usize, &'a Stmt)) {
        for (index, routine) in self.routines.iter().enumerate() {
            walk(&routine.body, &mut |stmt| visit(index, stmt));
        }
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
        let mut flows = Vec::new();
        op.walk_values(&mut |value| {
            if let Value::Call(callee, arguments) = value {
                flows.extend(
                    self.routines[*callee]
                        .parameters
                        .iter()
                        .copied()
                        .zip(arguments),
                );
            }
        });
        match op {
            Op::Store(place, value, _) => flows.extend(place.variable().map(|to| (to, value))),
            Op::Return(values) => {
                flows.extend(self.routines[routine].results.iter().copied().zip(values))
            }
            _ => {}
        }
        flows
    }

    /// For each routine, those that call it.
    pub fn callers(&self) -> Vec<Vec<usize>> {
        let mut callers = vec![Vec::new(); self.routines.len()];
        self.walk_values(&mut |caller, value| {
            if let Value::Call(callee, _) = *value
                && callers[callee].last() != Some(&caller)
            {
                callers[callee].push(caller);
            }
        });
        callers
    }

    /// For each routine, whether its callers count on it never to come back.
    pub fn never_return(&self) -> Vec<bool> {
        let mut never = vec![false; self.routines.len()];
        self.walk(&mut |_, stmt| {
            if let Op::Halt(Value::Call(callee, _)) = stmt.op {
                never[callee] = true;
            }
        });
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
