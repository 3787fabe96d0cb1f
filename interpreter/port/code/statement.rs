//! One statement, and what it reads, stores and holds.

use crate::value::{Operator, Value, Var};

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
    /// Evaluates a value for its effect.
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
    Return(Vec<Value>),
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

impl Jump {
    pub fn label(self) -> Option<Label> {
        match self {
            Self::Break(label) | Self::Continue(label) => Some(label),
            Self::Return => None,
        }
    }
}

impl Count {
    pub fn parts(&self) -> [&Value; 3] {
        [&self.from, &self.to, &self.step]
    }

    pub fn surely_starts(&self) -> bool {
        match self.parts().map(Value::constant) {
            [Some(from), Some(to), Some(step)] => step != 0.0 && (to - from) * step >= 0.0,
            _ => false,
        }
    }
}

impl Op {
    pub fn store(place: Value, value: Value) -> Self {
        Self::Store(place, value, Storing::Plain)
    }

    /// Stores the one result of a call, or its several.
    pub fn receive(mut places: Vec<Value>, call: Value) -> Self {
        let plain = |place| (place, Storing::Plain);
        match places.len() {
            0 => Self::Do(call),
            1 => Self::store(places.remove(0), call),
            _ => Self::Unpack(places.into_iter().map(plain).collect(), call),
        }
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
            Self::Unpack(places, _) => {
                Vec::from_iter(places.iter_mut().filter_map(|pair| match pair {
                    (Value::Variable(variable), storing) => Some((variable, storing)),
                    _ => None,
                }))
            }
            Self::Loop(looped) => match &mut looped.head {
                Head::Each(count) => vec![(&mut count.variable, &mut count.storing)],
                Head::Forever | Head::While(_) => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    pub fn stored(&self) -> impl Iterator<Item = Var> + use<> {
        self.stores().into_iter().map(|store| store.0)
    }

    /// Those of its stores that something reads.
    pub fn stored_for_reading(&self) -> impl Iterator<Item = Var> + use<> {
        let stores = self.stores().into_iter();
        stores.filter_map(|(variable, storing)| (storing != Storing::Unread).then_some(variable))
    }

    pub fn stores_in(&self, variable: Var) -> bool {
        self.stored().any(|stored| stored == variable)
    }

    /// The values that it evaluates, apart from those of the statements inside it.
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
            Self::Print { items, .. } | Self::Return(items) => items.iter().collect(),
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
            Self::Print { items, .. } | Self::Return(items) => items.iter_mut().collect(),
            Self::Loop(looped) => match &mut looped.head {
                Head::Forever => Vec::new(),
                Head::While(condition) => vec![condition],
                Head::Each(count) => vec![&mut count.from, &mut count.to, &mut count.step],
            },
            Self::Comment(_) | Self::Declare { .. } | Self::Block(..) | Self::Jump(_) => Vec::new(),
        }
    }

    /// Its own values, at every depth.
    pub fn all_values(&self) -> impl Iterator<Item = &Value> {
        self.values().into_iter().flat_map(Value::all)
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

    /// Whether it puts a question to the player.
    pub fn asks(&self) -> bool {
        self.all_values()
            .any(|value| value.helper_name().starts_with("ask"))
    }

    /// The operator and right side, if it is a store that can be written like `+=`.
    pub fn update(&self) -> Option<(Operator, &Value)> {
        match self {
            Self::Store(place, value, _) => value.update_of(place),
            _ => None,
        }
    }

    pub fn is_print(&self) -> bool {
        matches!(self, Self::Print { .. })
    }

    pub fn is_comment(&self) -> bool {
        matches!(self, Self::Comment(_))
    }
}
