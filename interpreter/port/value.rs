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

/// A function or a method of the runtime, or one that each emitter writes in its own way.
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
    pub fn helper(name: &'static str, gives: Type, effect: Effect, arguments: Vec<Self>) -> Self {
        Self::Helper(
            Helper {
                name,
                gives,
                effect,
            },
            arguments,
        )
    }

    pub fn pure(name: &'static str, gives: Type, arguments: impl Into<Vec<Self>>) -> Self {
        Self::helper(name, gives, Effect::None, arguments.into())
    }

    pub fn fallible(name: &'static str, gives: Type, arguments: impl Into<Vec<Self>>) -> Self {
        Self::helper(name, gives, Effect::Fails, arguments.into())
    }

    pub fn action(name: &'static str, gives: Type, arguments: impl Into<Vec<Self>>) -> Self {
        Self::helper(name, gives, Effect::Acts, arguments.into())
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
    pub fn plus(&self, amount: f64) -> Self {
        let (rest, own) = self.offset();
        match (rest.clone(), own + amount) {
            (Self::Number(number, ty), amount) => Self::Number(number + amount, ty),
            (rest, 0.0) => rest,
            (rest, amount @ 0.0..) => Self::arithmetic(Operator::Add, rest, Self::int(amount)),
            (rest, amount) => Self::arithmetic(Operator::Subtract, rest, Self::int(-amount)),
        }
    }

    /// X and K, if this is `X+K` or `X-(-K)` with a constant K. Otherwise itself and 0.
    pub fn offset(&self) -> (&Self, f64) {
        let Self::Arithmetic(operator, left, right) = self else {
            return (self, 0.0);
        };
        match (operator, right.constant()) {
            (Operator::Add, Some(constant)) => (left, constant),
            (Operator::Subtract, Some(constant)) => (left, -constant),
            _ => (self, 0.0),
        }
    }

    /// The test that this one comes out as `wanted`.
    pub fn is(&self, wanted: bool) -> Self {
        if wanted { self.clone() } else { self.negated() }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Flag(flag) => Self::Flag(!flag),
            Self::Not(inner) => (**inner).clone(),
            Self::Logic(logic, left, right) => {
                let and = !logic.and;
                Self::Logic(
                    Logic { and, ..*logic },
                    left.negated().into(),
                    right.negated().into(),
                )
            }
            Self::Compare(relation, left, right) => {
                Self::Compare(relation.opposite(), left.clone(), right.clone())
            }
            other => Self::Not(Box::new(other.clone())),
        }
    }

    pub fn constant(&self) -> Option<f64> {
        match self {
            Self::Number(number, _) => Some(*number),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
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

    /// Empty if it is no call of a helper.
    pub fn helper_name(&self) -> &'static str {
        self.as_helper().map_or("", |helper| helper.0)
    }

    /// The routine that it is a call of.
    pub fn callee(&self) -> Option<usize> {
        match self {
            Self::Call(routine, _) => Some(*routine),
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
        let sides = match (left.helper_name(), right.helper_name()) {
            ("rnd", _) => right,
            (_, "rnd") => left,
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

    /// This value, and then all inside it.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let value = pending.pop()?;
            pending.extend(value.parts().into_iter().rev());
            Some(value)
        })
    }

    /// Puts `new` wherever `old` is.
    pub fn substitute(&mut self, old: &Self, new: &Self) {
        self.rewrite(&mut |part| {
            if part == old {
                *part = new.clone();
            }
        });
    }

    /// Visits all inside this value, and then the value.
    pub fn rewrite(&mut self, visit: &mut impl FnMut(&mut Self)) {
        for part in self.parts_mut() {
            part.rewrite(visit);
        }
        visit(self);
    }

    pub fn contains(&self, test: impl Fn(&Self) -> bool) -> bool {
        self.all().any(test)
    }

    pub fn calls(&self) -> bool {
        self.contains(|value| value.callee().is_some())
    }

    /// That of its own helper, if it is a call of one.
    pub fn effect(&self) -> Effect {
        match self {
            Self::Helper(helper, _) => helper.effect,
            _ => Effect::None,
        }
    }

    /// Whether evaluating it can differ from one time to the next, or change something.
    pub fn acts(&self) -> bool {
        self.contains(|value| value.effect() == Effect::Acts || value.callee().is_some())
    }

    /// Whether nothing can tell when it is evaluated, or whether.
    pub fn is_harmless(&self) -> bool {
        let can_fail = |value: &Self| matches!(value, Self::Call(..) | Self::Element(..));
        !self.contains(|value| value.effect() != Effect::None || can_fail(value))
    }

    /// The operator and right side, if storing this value in `place` can be written like `+=`.
    pub fn update_of(&self, place: &Self) -> Option<(Operator, &Self)> {
        match self {
            Self::Arithmetic(Operator::Quotient | Operator::Remainder, ..) => None,
            Self::Arithmetic(operator, left, right) if **left == *place => {
                (!place.acts() && !right.calls()).then_some((*operator, right))
            }
            _ => None,
        }
    }
}
