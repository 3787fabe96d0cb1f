//! The translated program, in a form that belongs to no target language.

use super::value::{Operator, Type, Value, Var};

/// With more shared variables than this, they are the fields of one object.
pub const MOST_GLOBALS: usize = 3;

#[derive(Debug, Default)]
pub struct Program {
    pub variables: Vec<Variable>,
    /// The main program is first.
    pub routines: Vec<Routine>,
    /// The items of each DATA statement, if anything reads them.
    pub data: Option<Vec<(usize, Vec<Value>)>>,
    /// Remarks that no code follows.
    pub last_remarks: Vec<Stmt>,
    /// So many variables are shared that they should be the fields of one object.
    pub has_state: bool,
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
}

#[derive(Clone, Debug, Default)]
pub struct Array {
    /// Its number of subscripts, or 0 if that varies or is not known.
    pub rank: usize,
    /// Its highest subscripts, if they are settled before the program runs.
    pub bounds: Option<Vec<f64>>,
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

#[derive(Clone, Debug)]
pub struct Stmt {
    /// The BASIC statement that it came from.
    pub at: Option<usize>,
    pub op: Op,
}

/// Statements that do the same are equal, wherever they came from.
impl PartialEq for Stmt {
    fn eq(&self, other: &Self) -> bool {
        self.op == other.op
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Comment(String),
    Store(Value, Value, Storing),
    /// Stores each of several values that a call or a helper gives.
    Unpack(Vec<(Value, Storing)>, Value),
    /// Works out a value for its effect.
    Do(Value),
    Print {
        items: Vec<Value>,
        ends_line: bool,
    },
    Declare {
        variable: Var,
        zeroed: bool,
        mutable: bool,
    },
    If(Value, Vec<Stmt>, Vec<Stmt>),
    /// The cases are literals. The last arm has none, and takes all the rest.
    Match(Value, Vec<(Vec<Value>, Vec<Stmt>)>),
    Loop(Box<Loop>),
    /// Something to break out of.
    Block(Label, Vec<Stmt>),
    Jump(Jump),
    /// Returns, with the routine's results.
    Give(Vec<Value>),
    /// Calls a helper or a routine that does not come back.
    Halt(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storing {
    Plain,
    Declares {
        mutable: bool,
    },
    /// Only one statement reads what it stores, and that reads no other store.
    ReadOnce,
    /// Nothing reads what it stores.
    Unread,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub label: Label,
    pub head: Head,
    pub body: Vec<Stmt>,
    /// Runs when the loop ends without a `break`, in a language that has this.
    pub otherwise: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    Forever,
    While(Value),
    Each(Count),
}

/// If its variable is an integer, the sign of its step is known and it tests first.
#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    pub variable: Var,
    pub from: Value,
    pub to: Value,
    pub step: Value,
    /// It declares its variable when that means nothing outside the loop.
    pub storing: Storing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub node: usize,
    pub is_loop: bool,
    /// The BASIC line at the top of the loop, or after the block.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Jump {
    Break(Label),
    Continue(Label),
    Return,
}

impl Count {
    pub fn surely_starts(&self) -> bool {
        match [&self.from, &self.to, &self.step].map(Value::constant) {
            [Some(from), Some(to), Some(step)] => step != 0.0 && (to - from) * step >= 0.0,
            _ => false,
        }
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
        for (index, routine) in self.routines.iter().enumerate() {
            walk_values(&routine.body, &mut |value| visit(index, value));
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
            Op::Give(values) => {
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

    /// For each routine, how many calls of it there are.
    pub fn count_calls(&self) -> Vec<usize> {
        let mut calls = vec![0; self.routines.len()];
        self.walk_values(&mut |_, value| {
            if let Value::Call(callee, _) = value {
                calls[*callee] += 1;
            }
        });
        calls
    }

    /// For each routine, whether its callers count on it never to come back.
    pub fn never_return(&self) -> Vec<bool> {
        let mut never = vec![false; self.routines.len()];
        for routine in &self.routines {
            walk(&routine.body, &mut |stmt| {
                if let Op::Halt(Value::Call(callee, _)) = stmt.op {
                    never[callee] = true;
                }
            });
        }
        never
    }

    /// For each routine, whether it passes the test or calls one that does, directly or not.
    pub fn reaches(&self, test: impl Fn(&Routine) -> bool) -> Vec<bool> {
        let callers = self.callers();
        let mut found = vec![false; self.routines.len()];
        let mut pending = Vec::from_iter((0..found.len()).filter(|&at| test(&self.routines[at])));
        while let Some(routine) = pending.pop() {
            if !std::mem::replace(&mut found[routine], true) {
                pending.extend(&callers[routine]);
            }
        }
        found
    }
}

impl Count {
    /// The value of the counter on the next pass.
    pub fn advanced(counter: Value, step: Value) -> Value {
        match step {
            Value::Number(step, ty) if step < 0.0 => {
                Value::arithmetic(Operator::Subtract, counter, Value::Number(-step, ty))
            }
            step => Value::arithmetic(Operator::Add, counter, step),
        }
    }
}

impl Op {
    pub fn store(place: Value, value: Value) -> Self {
        Self::Store(place, value, Storing::Plain)
    }

    pub fn at(self, at: impl Into<Option<usize>>) -> Stmt {
        Stmt {
            at: at.into(),
            op: self,
        }
    }

    pub fn count(&self) -> Option<&Count> {
        match self {
            Self::Loop(looped) => match &looped.head {
                Head::Each(count) => Some(count),
                Head::Forever | Head::While(_) => None,
            },
            _ => None,
        }
    }

    /// The variables and elements that it stores in, apart from a loop's counter.
    pub fn places(&self) -> Vec<&Value> {
        match self {
            Self::Store(place, ..) => vec![place],
            Self::Unpack(places, _) => places.iter().map(|place| &place.0).collect(),
            _ => Vec::new(),
        }
    }

    /// The variables that it gives a whole new value.
    pub fn stores(&self) -> Vec<(Var, Storing)> {
        let of = |place: &Value, storing: &Storing| match place {
            Value::Variable(variable) => Some((*variable, *storing)),
            _ => None,
        };
        match self {
            Self::Store(place, _, storing) => Vec::from_iter(of(place, storing)),
            Self::Unpack(places, _) => places.iter().filter_map(|(p, s)| of(p, s)).collect(),
            _ => Vec::from_iter(self.count().map(|count| (count.variable, count.storing))),
        }
    }

    pub fn stores_mut(&mut self) -> Vec<(&mut Var, &mut Storing)> {
        match self {
            Self::Store(Value::Variable(variable), _, storing) => vec![(variable, storing)],
            Self::Unpack(places, _) => places
                .iter_mut()
                .filter_map(|(place, storing)| match place {
                    Value::Variable(variable) => Some((variable, storing)),
                    _ => None,
                })
                .collect(),
            Self::Loop(looped) => match &mut looped.head {
                Head::Each(count) => vec![(&mut count.variable, &mut count.storing)],
                Head::Forever | Head::While(_) => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    pub fn stores_in(&self, variable: Var) -> bool {
        self.stores().iter().any(|store| store.0 == variable)
    }

    /// The values that it works out, apart from those of the statements inside it.
    pub fn values(&self) -> Vec<&Value> {
        match self {
            Self::Store(_, value, _) | Self::Unpack(_, value) => {
                let mut values = self.places();
                values.retain(|place| matches!(place, Value::Element(..)));
                values.insert(0, value);
                values
            }
            Self::Do(value) | Self::If(value, ..) | Self::Match(value, _) | Self::Halt(value) => {
                vec![value]
            }
            Self::Print { items, .. } | Self::Give(items) => items.iter().collect(),
            Self::Loop(looped) => match &looped.head {
                Head::Forever => Vec::new(),
                Head::While(condition) => vec![condition],
                Head::Each(count) => vec![&count.from, &count.to, &count.step],
            },
            Self::Comment(_) | Self::Declare { .. } | Self::Block(..) | Self::Jump(_) => Vec::new(),
        }
    }

    pub fn values_mut(&mut self) -> Vec<&mut Value> {
        match self {
            Self::Store(Value::Variable(_), value, _) => vec![value],
            Self::Store(place, value, _) => vec![value, place],
            Self::Unpack(places, value) => {
                let places = places.iter_mut().map(|place| &mut place.0);
                let elements = places.filter(|place| matches!(place, Value::Element(..)));
                std::iter::once(value).chain(elements).collect()
            }
            Self::Do(value) | Self::If(value, ..) | Self::Match(value, _) | Self::Halt(value) => {
                vec![value]
            }
            Self::Print { items, .. } | Self::Give(items) => items.iter_mut().collect(),
            Self::Loop(looped) => match &mut looped.head {
                Head::Forever => Vec::new(),
                Head::While(condition) => vec![condition],
                Head::Each(count) => vec![&mut count.from, &mut count.to, &mut count.step],
            },
            Self::Comment(_) | Self::Declare { .. } | Self::Block(..) | Self::Jump(_) => Vec::new(),
        }
    }

    /// Visits its own values, at every depth.
    pub fn walk_values<'a>(&'a self, visit: &mut impl FnMut(&'a Value)) {
        for value in self.values() {
            value.walk(visit);
        }
    }

    pub fn rewrite_values(&mut self, visit: &mut impl FnMut(&mut Value)) {
        for value in self.values_mut() {
            value.rewrite(visit);
        }
    }

    pub fn bodies(&self) -> Vec<&Vec<Stmt>> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Match(_, arms) => arms.iter().map(|arm| &arm.1).collect(),
            Self::Loop(looped) => vec![&looped.body, &looped.otherwise],
            Self::Block(_, body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn bodies_mut(&mut self) -> Vec<&mut Vec<Stmt>> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Match(_, arms) => arms.iter_mut().map(|arm| &mut arm.1).collect(),
            Self::Loop(looped) => vec![&mut looped.body, &mut looped.otherwise],
            Self::Block(_, body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn is_comment(&self) -> bool {
        matches!(self, Self::Comment(_))
    }
}

/// Visits each statement and all inside it, in the order written.
pub fn walk<'a>(body: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in body {
        visit(stmt);
        for inner in stmt.op.bodies() {
            walk(inner, visit);
        }
    }
}

pub fn walk_mut(body: &mut [Stmt], visit: &mut impl FnMut(&mut Op)) {
    for stmt in body {
        visit(&mut stmt.op);
        for inner in stmt.op.bodies_mut() {
            walk_mut(inner, visit);
        }
    }
}

/// Visits every value in the statements, at every depth.
pub fn walk_values<'a>(body: &'a [Stmt], visit: &mut impl FnMut(&'a Value)) {
    walk(body, &mut |stmt| stmt.op.walk_values(visit));
}

/// Visits every variable that the statements read or store.
pub fn walk_variables(body: &[Stmt], visit: &mut impl FnMut(Var)) {
    walk(body, &mut |stmt| {
        stmt.op
            .walk_values(&mut |value| value.variable().into_iter().for_each(&mut *visit));
        stmt.op.stores().iter().for_each(|store| visit(store.0));
    });
}

/// Visits each list of statements, the inner ones first.
pub fn rewrite_lists(body: &mut Vec<Stmt>, visit: &mut impl FnMut(&mut Vec<Stmt>)) {
    for inner in body.iter_mut().flat_map(|stmt| stmt.op.bodies_mut()) {
        rewrite_lists(inner, visit);
    }
    visit(body);
}

pub fn any(body: &[Stmt], test: impl Fn(&Op) -> bool) -> bool {
    let mut found = false;
    walk(body, &mut |stmt| found |= test(&stmt.op));
    found
}

pub fn size(body: &[Stmt]) -> usize {
    let mut size = 0;
    walk(body, &mut |_| size += 1);
    size
}

/// The most levels of indentation that the statements add.
pub fn depth(body: &[Stmt]) -> usize {
    let of_one = |stmt: &Stmt| {
        let own = 1 + usize::from(matches!(stmt.op, Op::Match(..)));
        let bodies = stmt.op.bodies().into_iter();
        bodies.map(|inner| own + depth(inner)).max().unwrap_or(0)
    };
    body.iter().map(of_one).max().unwrap_or(0)
}

/// Whether control can run off the end of the statements.
pub fn falls_through(body: &[Stmt]) -> bool {
    let breaks =
        |label: Label, inner: &[Stmt]| any(inner, |op| *op == Op::Jump(Jump::Break(label)));
    let Some(last) = body.iter().rfind(|stmt| !stmt.op.is_comment()) else {
        return true;
    };
    match &last.op {
        Op::Jump(_) | Op::Give(_) | Op::Halt(_) => false,
        Op::If(..) | Op::Match(..) => last.op.bodies().into_iter().any(|arm| falls_through(arm)),
        Op::Block(label, inner) => falls_through(inner) || breaks(*label, inner),
        Op::Loop(looped) => {
            (looped.head != Head::Forever && falls_through(&looped.otherwise))
                || breaks(looped.label, &looped.body)
        }
        _ => true,
    }
}

/// How many comments open the statements.
pub fn heading_length(body: &[Stmt]) -> usize {
    body.iter().take_while(|stmt| stmt.op.is_comment()).count()
}
