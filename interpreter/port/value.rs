//! The expressions of the translated program, in a form that belongs to no target language.

pub use analysis::range::Relation;

/// An index into the program's variables.
pub type Var = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Flag,
    Int,
    Single,
    Double,
    Text,
    /// With the index of its class.
    Record(u32),
    Nothing,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64, Type),
    Text(String),
    Flag(bool),
    /// A scalar, or a whole array.
    Variable(Var),
    /// Of an array, or a field of a record: see [`Scope::Field`](crate::code::Scope::Field).
    Element(Var, Vec<Value>),
    /// Something that the runtime defines.
    Named(&'static str),
    List(Vec<Value>),
    Negate(Box<Value>),
    /// Both sides have the type of the result.
    Arithmetic(Operator, Box<Value>, Box<Value>),
    /// To a float, from another kind of number.
    Convert(Type, Box<Value>),
    Compare(Relation, Box<Value>, Box<Value>),
    Not(Box<Value>),
    Logic(Logic, Box<Value>, Box<Value>),
    Helper(Helper, Vec<Value>),
    /// With the index of a routine.
    Call(usize, Vec<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of integers, rounding down. The divisor is positive.
    Quotient,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Logic {
    /// If not, it is OR.
    pub and: bool,
    /// The right side is evaluated even when the left decides, as BASIC does.
    pub eager: bool,
}

/// A function of the runtime. A name that starts with `.` is a method of its first argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Helper {
    pub name: &'static str,
    pub gives: Type,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    None,
    /// Some arguments stop the program.
    Fails,
    /// It changes something, or can differ from one time to the next.
    Acts,
}

impl Type {
    pub fn is_float(self) -> bool {
        matches!(self, Self::Single | Self::Double)
    }

    pub fn is_number(self) -> bool {
        self == Self::Int || self.is_float()
    }
}

impl Value {
    pub fn helper(
        name: &'static str,
        gives: Type,
        effect: Effect,
        arguments: impl Into<Vec<Self>>,
    ) -> Self {
        let helper = Helper {
            name,
            gives,
            effect,
        };
        Self::Helper(helper, arguments.into())
    }

    pub fn pure(name: &'static str, gives: Type, arguments: impl Into<Vec<Self>>) -> Self {
        Self::helper(name, gives, Effect::None, arguments)
    }

    pub fn action(name: &'static str, gives: Type, arguments: impl Into<Vec<Self>>) -> Self {
        Self::helper(name, gives, Effect::Acts, arguments)
    }

    pub fn int(number: impl Into<f64>) -> Self {
        Self::Number(number.into(), Type::Int)
    }

    pub fn compare(relation: Relation, left: Self, right: Self) -> Self {
        Self::Compare(relation, Box::new(left), Box::new(right))
    }

    pub fn arithmetic(operator: Operator, left: Self, right: Self) -> Self {
        Self::Arithmetic(operator, Box::new(left), Box::new(right))
    }

    pub fn logic(and: bool, left: Self, right: Self) -> Self {
        Self::Logic(Logic { and, eager: false }, Box::new(left), Box::new(right))
    }

    /// What a variable holds before it is set.
    pub fn zero(ty: Type) -> Self {
        match ty {
            Type::Text => Self::Text(String::new()),
            Type::Flag => Self::Flag(false),
            _ => Self::Number(0.0, ty),
        }
    }

    /// An integer with a constant added, folded into the constant that it ends in.
    pub fn plus(self, amount: f64) -> Self {
        let (rest, amount) = match self {
            Self::Number(number, ty) => return Self::Number(number + amount, ty),
            Self::Arithmetic(operator @ (Operator::Add | Operator::Subtract), left, right) => {
                match (operator, right.constant()) {
                    (Operator::Add, Some(own)) => (*left, amount + own),
                    (_, Some(own)) => (*left, amount - own),
                    (_, None) => (Self::Arithmetic(operator, left, right), amount),
                }
            }
            other => (other, amount),
        };
        if amount > 0.0 {
            Self::arithmetic(Operator::Add, rest, Self::int(amount))
        } else if amount < 0.0 {
            Self::arithmetic(Operator::Subtract, rest, Self::int(-amount))
        } else {
            rest
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Flag(flag) => Self::Flag(!flag),
            Self::Not(inner) => *inner,
            Self::Logic(Logic { and, eager }, left, right) => {
                let (left, right) = (Box::new(left.negated()), Box::new(right.negated()));
                Self::Logic(Logic { and: !and, eager }, left, right)
            }
            Self::Compare(relation, left, right) => Self::Compare(relation.opposite(), left, right),
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn constant(&self) -> Option<f64> {
        match self {
            Self::Number(number, _) => Some(*number),
            _ => None,
        }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self, Self::Number(..) | Self::Text(_) | Self::Flag(_))
    }

    /// The variable or array that it is, or is an element of.
    pub fn variable(&self) -> Option<Var> {
        match self {
            Self::Variable(variable) | Self::Element(variable, _) => Some(*variable),
            _ => None,
        }
    }

    /// Its name and arguments, if it is a call of a helper.
    pub fn as_helper(&self) -> Option<(&'static str, &[Self])> {
        match self {
            Self::Helper(helper, arguments) => Some((helper.name, arguments)),
            _ => None,
        }
    }

    /// X and K, if this is `X+K` or `K+X` with a constant K. Otherwise itself and 0.
    pub fn split_constant(&self) -> (&Self, f64) {
        let Self::Arithmetic(Operator::Add, left, right) = self else {
            return (self, 0.0);
        };
        match (left.constant(), right.constant()) {
            (_, Some(constant)) => (left, constant),
            (Some(constant), None) => (right, constant),
            (None, None) => (self, 0.0),
        }
    }

    /// N and K, if this is `RND(1)*N+K` and K is whole.
    pub fn as_scaled_random(&self) -> Option<(&Self, f64)> {
        let (product, low) = self.split_constant();
        let Self::Arithmetic(Operator::Multiply, left, right) = product else {
            return None;
        };
        let sides = match (left.as_helper(), right.as_helper()) {
            (Some(("rnd", _)), _) => right,
            (_, Some(("rnd", _))) => left,
            _ => return None,
        };
        (low.fract() == 0.0).then_some((sides, low))
    }

    /// Itself, without the conversions around it.
    pub fn unconverted(&self) -> &Self {
        match self {
            Self::Convert(_, inner) => inner.unconverted(),
            _ => self,
        }
    }

    /// The values directly inside it, in the order in which they are evaluated.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Number(..) | Self::Text(_) | Self::Flag(_) => Vec::new(),
            Self::Variable(_) | Self::Named(_) => Vec::new(),
            Self::Negate(inner) | Self::Not(inner) | Self::Convert(_, inner) => vec![inner],
            Self::Arithmetic(_, left, right)
            | Self::Compare(_, left, right)
            | Self::Logic(_, left, right) => vec![left, right],
            Self::Element(_, list)
            | Self::List(list)
            | Self::Helper(_, list)
            | Self::Call(_, list) => list.iter().collect(),
        }
    }

    pub fn parts_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Number(..) | Self::Text(_) | Self::Flag(_) => Vec::new(),
            Self::Variable(_) | Self::Named(_) => Vec::new(),
            Self::Negate(inner) | Self::Not(inner) | Self::Convert(_, inner) => vec![inner],
            Self::Arithmetic(_, left, right)
            | Self::Compare(_, left, right)
            | Self::Logic(_, left, right) => vec![left, right],
            Self::Element(_, list)
            | Self::List(list)
            | Self::Helper(_, list)
            | Self::Call(_, list) => list.iter_mut().collect(),
        }
    }

    /// Visits this value, and then all inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for part in self.parts() {
            part.walk(visit);
        }
    }

    /// Visits all inside this value, and then the value.
    pub fn rewrite(&mut self, visit: &mut impl FnMut(&mut Self)) {
        for part in self.parts_mut() {
            part.rewrite(visit);
        }
        visit(self);
    }

    pub fn contains(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |value| found |= test(value));
        found
    }

    /// Whether evaluating it can differ from one time to the next, or change something.
    pub fn acts(&self) -> bool {
        self.contains(|value| match value {
            Self::Helper(helper, _) => helper.effect == Effect::Acts,
            _ => matches!(value, Self::Call(..)),
        })
    }

    /// Whether nothing can tell when it is evaluated, or whether.
    pub fn is_harmless(&self) -> bool {
        !self.contains(|value| match value {
            Self::Helper(helper, _) => helper.effect != Effect::None,
            _ => matches!(value, Self::Call(..) | Self::Element(..)),
        })
    }

    /// The operator and right side, if storing this value in `place` can be written like `+=`.
    pub fn update_of(&self, place: &Self) -> Option<(Operator, &Self)> {
        match self {
            Self::Arithmetic(Operator::Quotient | Operator::Remainder, ..) => None,
            Self::Arithmetic(operator, left, right)
                if **left == *place
                    && !place.acts()
                    && !right.contains(|part| matches!(part, Self::Call(..))) =>
            {
                Some((*operator, right))
            }
            _ => None,
        }
    }
}
