//! Rewrites expressions to work in integers wherever that gives the same result.

use super::facts::Facts;
use crate::code::{Count, Head, Op, RoutineKind, Stmt};
use crate::value::{Effect, Helper, Logic, Operator, Relation, Type, Value};

/// A value with its new type.
type Typed = (Value, Type);

pub struct Narrower<'a> {
    pub facts: &'a Facts<'a>,
    /// The new type of each variable.
    pub types: &'a [Type],
}

/// Only a value that is known to be whole is ever wanted as an integer.
fn coerce((value, from): Typed, to: Type) -> Value {
    match value {
        _ if from == to || !from.is_number() || !to.is_number() => value,
        Value::Number(number, Type::Single) => Value::Number((number as f32).into(), to),
        Value::Number(number, _) => Value::Number(number, to),
        Value::Convert(_, inner)
            if to == Type::Int && matches!(&*inner, Value::Helper(h, _) if h.gives == to) =>
        {
            *inner
        }
        _ if to == Type::Int => Value::pure("fix", to, [value]),
        _ => Value::Convert(to, Box::new(value)),
    }
}

impl Narrower<'_> {
    /// The statement alone, without those inside it. A PRINT can become several.
    pub fn statement(&self, routine: usize, stmt: &mut Stmt, before: &mut Vec<Stmt>) {
        match &mut stmt.op {
            Op::Store(place, value, _) => {
                let (narrow, ty) = self.value(place);
                (*value, *place) = (self.as_type(value, ty), narrow);
            }
            Op::Return(values) => {
                let results = &self.facts.program.routines[routine].results;
                for (value, &result) in values.iter_mut().zip(results) {
                    *value = self.as_type(value, self.types[result]);
                }
            }
            Op::Match(selector, arms) => {
                let (mut narrow, mut ty) = self.value(selector);
                let cases = Vec::from_iter(arms.iter_mut().flat_map(|arm| &mut arm.0));
                if cases.iter().any(|case| self.value(case).1.is_float()) {
                    let old = self.facts.program.type_of(selector);
                    (narrow, ty) = (coerce((narrow, ty), old), old);
                }
                // `ON A+1 GOTO` has a case 0.
                let (bare, offset) = if ty == Type::Int {
                    narrow.split_constant()
                } else {
                    (&narrow, 0.0)
                };
                for case in cases {
                    *case = self.as_type(case, ty).plus(-offset);
                }
                *selector = bare.clone();
            }
            Op::Print { items, .. } => {
                let (old, mut start) = (std::mem::take(items), 0);
                for (at, item) in old.iter().enumerate() {
                    if at > start && self.must_wait(item, &old[start..at]) {
                        let (items, ends_line) = (std::mem::take(items), false);
                        before.push(Op::Print { items, ends_line }.at(stmt.at));
                        start = at;
                    }
                    // Printing checks it, and after the items before it have shown.
                    items.push(self.value(item).0);
                    items.last_mut().map(uncheck);
                }
            }
            Op::Loop(looped) => match &mut looped.head {
                Head::Forever => {}
                Head::While(test) => *test = self.value(test).0,
                Head::Each(count) => self.count(count),
            },
            op => op
                .values_mut()
                .into_iter()
                .for_each(|value| *value = self.value(value).0),
        }
    }

    /// Whether it would show if an item were evaluated before the earlier ones are printed.
    fn must_wait(&self, item: &Value, earlier: &[Value]) -> bool {
        let looks = |part: &Value| match part {
            Value::Helper(helper, _) => helper.name == "pos" || helper.name == "inkey",
            _ => matches!(part, Value::Call(..)) && self.facts.acts(part) && !self.is_formula(part),
        };
        // Only the latest items are searched, so that a long PRINT takes linear time.
        let latest = &earlier[earlier.len().saturating_sub(8)..];
        !self.facts.job.backend.prints_in_turn
            && (item.contains(looks) || self.facts.can_fail_after(item, latest))
    }

    fn is_formula(&self, call: &Value) -> bool {
        let routines = &self.facts.program.routines;
        matches!(*call, Value::Call(routine, _) if routines[routine].kind == RoutineKind::Formula)
    }

    fn count(&self, count: &mut Count) {
        let ty = self.types[count.variable];
        let (first, last) = (self.facts.range(&count.from), self.facts.range(&count.to));
        let rises = self.facts.range(&count.step).low > 0.0;
        let (from, step) = (self.as_type(&count.from, ty), self.as_type(&count.step, ty));
        let mut to = match self.value(&count.to) {
            typed if ty != Type::Int || typed.1 == Type::Int || last.whole => coerce(typed, ty),
            (to, _) if !rises => Value::pure("ceil", ty, [to]),
            // Cutting off the fraction is the same, as long as a negative limit changes nothing.
            (to, _) if last.low >= 0.0 || first.low >= 1.0 => Value::pure("fix", ty, [to]),
            (to, _) => Value::pure("floor", ty, [to]),
        };
        let has_first_pass = if rises {
            first.high <= last.low
        } else {
            first.low >= last.high
        };
        if ty == Type::Int
            && !self.facts.job.basic.rules.resolving.for_tests_first
            && !has_first_pass
            && !spans(&from, &to, rises)
        {
            to = Value::pure(if rises { "max" } else { "min" }, ty, [to, from.clone()]);
        }
        (count.from, count.to, count.step) = (from, to, step);
    }

    fn as_type(&self, value: &Value, ty: Type) -> Value {
        coerce(self.value(value), ty)
    }

    /// Whether every result of `value` is an integer that its old type holds exactly.
    fn fits(&self, value: &Value) -> bool {
        let largest = self
            .facts
            .largest_integer(self.facts.program.type_of(value));
        self.facts.range(value).fits(largest)
    }

    fn value(&self, value: &Value) -> Typed {
        let old = self.facts.program.type_of(value);
        let narrow = |values: &[Value]| Vec::from_iter(values.iter().map(|v| self.value(v).0));
        let boxed = |value: &Value| Box::new(self.value(value).0);
        match value {
            Value::Number(number, _) if old.is_number() && self.fits(value) => {
                (Value::int(*number), Type::Int)
            }
            Value::Number(..) | Value::Text(_) | Value::Flag(_) | Value::Named(_) => {
                (value.clone(), old)
            }
            Value::Variable(_) if old == Type::Nothing => (value.clone(), old),
            Value::Variable(variable) => (value.clone(), self.types[*variable]),
            Value::Element(array, subscripts) => (
                Value::Element(*array, narrow(subscripts)),
                self.types[*array],
            ),
            Value::List(values) => (Value::List(narrow(values)), old),
            Value::Not(inner) => (Value::Not(boxed(inner)), old),
            Value::Negate(inner) => {
                let (inner, ty) = self.value(inner);
                (Value::Negate(Box::new(inner)), ty)
            }
            Value::Convert(_, inner) => match self.value(inner) {
                typed @ (_, Type::Int) if self.fits(value) => typed,
                typed => (coerce(typed, old), old),
            },
            Value::Arithmetic(operator, left, right) => {
                self.arithmetic(value, *operator, left, right)
            }
            Value::Compare(relation, left, right) => {
                let (a, b, _) = self.pair(left, right, true);
                (comparison(*relation, a, b), old)
            }
            Value::Logic(Logic { and, eager }, left, right) => {
                let earlier = std::slice::from_ref(&**left);
                let eager =
                    *eager && (self.facts.acts(right) || self.facts.can_fail_after(right, earlier));
                (
                    joined(Logic { and: *and, eager }, boxed(left), boxed(right)),
                    old,
                )
            }
            Value::Call(callee, arguments) => {
                let routine = &self.facts.program.routines[*callee];
                let pairs = arguments.iter().zip(&routine.parameters);
                let arguments = pairs.map(|(value, &to)| self.as_type(value, self.types[to]));
                let ty = if let [only] = routine.results[..] {
                    self.types[only]
                } else {
                    old
                };
                (Value::Call(*callee, arguments.collect()), ty)
            }
            Value::Helper(helper, arguments) => self.helper(value, *helper, arguments),
        }
    }

    /// Two operands, as integers if both are and may be, and otherwise in their old type.
    fn pair(&self, left: &Value, right: &Value, may_be_integers: bool) -> (Value, Value, Type) {
        let (a, b) = (self.value(left), self.value(right));
        let are_integers = may_be_integers && a.1 == Type::Int && b.1 == Type::Int;
        let ty = if are_integers {
            Type::Int
        } else {
            self.facts.program.type_of(left)
        };
        (coerce(a, ty), coerce(b, ty), ty)
    }

    fn arithmetic(&self, whole: &Value, operator: Operator, left: &Value, right: &Value) -> Typed {
        let may_be_integers = operator != Operator::Divide || self.facts.range(right).low > 0.0;
        let (a, b, ty) = self.pair(left, right, may_be_integers && self.fits(whole));
        let value = match (operator, a.as_helper(), b.constant(), remainder(&a, &b)) {
            (Operator::Add, Some(("randint", [low, high])), Some(more), _) => Value::action(
                "randint",
                ty,
                [low.clone().plus(more), high.clone().plus(more)],
            ),
            (Operator::Subtract, _, _, Some(remainder)) => remainder,
            (Operator::Divide, ..) if ty == Type::Int => {
                Value::arithmetic(Operator::Quotient, a, b)
            }
            _ => self.checked(
                operator,
                [a, b],
                ty,
                self.facts.can_overflow(operator, left, right),
            ),
        };
        (value, ty)
    }

    /// An exact port checks a float that can overflow. Where that stops the program, one check
    /// around a whole sum or product does for all its parts, as infinity does not go away.
    fn checked(
        &self,
        operator: Operator,
        mut sides: [Value; 2],
        ty: Type,
        mut is_risky: bool,
    ) -> Value {
        let job = self.facts.job;
        if !job.basic.rules.running.survives_overflow {
            let count = if operator == Operator::Divide { 1 } else { 2 };
            sides[..count]
                .iter_mut()
                .for_each(|side| is_risky |= uncheck(side));
        }
        let [left, right] = sides;
        let value = Value::arithmetic(operator, left, right);
        if !is_risky
            || job.idiomatic
            || ty == Type::Int
            || ty == Type::Single && job.backend.checks_singles
        {
            return value;
        }
        let is_wide = ty != job.real && job.runtime.has("finite_double");
        let name = if is_wide { "finite_double" } else { "finite" };
        Value::helper(name, ty, Effect::Fails, [value])
    }

    fn helper(&self, whole: &Value, mut helper: Helper, arguments: &[Value]) -> Typed {
        let (facts, job) = (self.facts, self.facts.job);
        match (helper.name, arguments) {
            ("floor" | "fix" | "whole" | "integer" | "long" | "nearest", [inner]) => {
                return self.rounded(helper, inner);
            }
            ("on", [inner]) if facts.range(inner).is_within(0.0, 255.0) => {
                return self.value(inner);
            }
            ("rnd_of", [inner]) if facts.is_plain_draw(inner) => {
                return (Value::action("rnd", helper.gives, []), helper.gives);
            }
            ("abs", [inner]) => {
                let (inner, ty) = self.value(inner);
                return (Value::pure("abs", ty, [inner]), ty);
            }
            ("min" | "max", [left, right]) => {
                let (a, b, ty) = self.pair(left, right, true);
                return (Value::pure(helper.name, ty, [a, b]), ty);
            }
            ("divide", [left, right]) => {
                let raises = job.idiomatic
                    || job.backend.division_raises && !job.basic.rules.running.survives_overflow;
                if raises || !facts.range(right).has_zero() {
                    return self.arithmetic(whole, Operator::Divide, left, right);
                }
            }
            ("modulo" | "remainder" | "quotient", [left, right]) => {
                let agrees = helper.name == "modulo" || facts.range(left).low >= 0.0;
                if let (a, b, Type::Int) =
                    self.pair(left, right, agrees && facts.range(right).low > 0.0)
                {
                    let operator = if helper.name == "quotient" {
                        Operator::Quotient
                    } else {
                        Operator::Remainder
                    };
                    return (Value::arithmetic(operator, a, b), Type::Int);
                }
            }
            ("power", [left, right]) if self.fits(whole) => {
                if let (a, b, Type::Int) = self.pair(left, right, true) {
                    return (Value::pure("power", Type::Int, [a, b]), Type::Int);
                }
            }
            ("read_number", []) if self.fits(whole) => {
                (helper.name, helper.gives) = ("read_int", Type::Int)
            }
            ("ask_int" | "ask_int_or", _) => helper.gives = Type::Int,
            ("left" | "right" | "mid" | "mid_to_end", [_, counts @ ..])
                if counts.iter().all(|count| facts.range(count).low >= 1.0) && job.idiomatic =>
            {
                helper.effect = Effect::None;
            }
            _ => {}
        }
        let as_before = |value: &Value| self.as_type(value, facts.program.type_of(value));
        let takes_any_number =
            job.idiomatic || job.backend.mixes_numbers && !helper.name.ends_with("_double");
        let takes_any_number = takes_any_number && !helper.name.starts_with('.');
        let argument = |value: &Value| {
            if takes_any_number {
                self.value(value).0
            } else {
                as_before(value)
            }
        };
        (
            Value::Helper(helper, arguments.iter().map(argument).collect()),
            helper.gives,
        )
    }

    /// A helper that makes an integer of a float.
    fn rounded(&self, mut helper: Helper, inner: &Value) -> Typed {
        let range = self.facts.range(inner);
        let rounds_down = match helper.name {
            "whole" => !self.facts.job.basic.rules.running.rounds_indexes,
            name => name == "floor" || (name == "fix" && range.low >= 0.0),
        };
        let size = match helper.name {
            "integer" => 32767.0,
            "long" => i32::MAX.into(),
            _ => f64::INFINITY,
        };
        let is_checked = !range.is_within(-size - 1.0, size) && !self.facts.job.idiomatic;
        if rounds_down
            && let Some(plainer) = self.quotient(inner).or_else(|| self.random_integer(inner))
        {
            return (plainer, Type::Int);
        }
        let (value, ty) = self.value(inner);
        if helper.name == "floor" && range.low >= 0.0 {
            helper.name = "fix";
        }
        let value = match value {
            _ if is_checked => Value::Helper(
                helper,
                vec![coerce((value, ty), self.facts.program.type_of(inner))],
            ),
            _ if ty == Type::Int => value,
            Value::Convert(_, done)
                if matches!(done.as_helper(), Some(("floor" | "fix" | "nearest", _))) =>
            {
                *done
            }
            _ => Value::Helper(helper, vec![value]),
        };
        (value, Type::Int)
    }

    /// `INT(A/B)`, if it is a division of integers.
    fn quotient(&self, inner: &Value) -> Option<Value> {
        let ("divide", [left, right]) = inner.as_helper()? else {
            return None;
        };
        let is_positive = self.facts.job.idiomatic || self.facts.range(right).low > 0.0;
        let (a, b, ty) = self.pair(left, right, is_positive);
        (ty == Type::Int).then(|| Value::arithmetic(Operator::Quotient, a, b))
    }

    /// `INT(RND(1)*N+K)`, where the port may draw an integer directly.
    fn random_integer(&self, inner: &Value) -> Option<Value> {
        let (sides, low) = inner.as_scaled_random()?;
        if !self.facts.job.idiomatic
            || self.facts.repeats_numbers
            || sides.acts()
            || self.facts.range(sides).low < 1.0
        {
            return None;
        }
        let (sides, Type::Int) = self.value(sides) else {
            return None;
        };
        Some(Value::action(
            "randint",
            Type::Int,
            [Value::int(low), sides.plus(low - 1.0)],
        ))
    }
}

/// Takes away a check for overflow, and says whether there was one.
fn uncheck(value: &mut Value) -> bool {
    let Some(("finite" | "finite_double", [inner])) = value.as_helper() else {
        return false;
    };
    *value = inner.clone();
    true
}

/// Whether `to` is `from` with a constant that moves it the way of the count.
fn spans(from: &Value, to: &Value, rises: bool) -> bool {
    let parts = |value: &Value| match value {
        Value::Arithmetic(Operator::Add, left, right) if right.is_literal() => {
            ((**left).clone(), right.constant())
        }
        Value::Arithmetic(Operator::Subtract, left, right) if right.is_literal() => {
            ((**left).clone(), right.constant().map(|n| -n))
        }
        other => (other.clone(), Some(0.0)),
    };
    let (from, to) = (parts(from), parts(to));
    from.0 == to.0
        && if rises {
            from.1 <= to.1
        } else {
            from.1 >= to.1
        }
}

/// `A - INT(A/B)*B`, given its two terms.
fn remainder(top: &Value, product: &Value) -> Option<Value> {
    let Value::Arithmetic(Operator::Multiply, left, right) = product else {
        return None;
    };
    [(left, right), (right, left)]
        .into_iter()
        .find_map(|(quotient, bottom)| {
            let of = |operator| Value::arithmetic(operator, top.clone(), (**bottom).clone());
            (**quotient == of(Operator::Quotient) && !product.acts())
                .then(|| of(Operator::Remainder))
        })
}

/// Linters object to `True and a`.
fn joined(logic: Logic, left: Box<Value>, right: Box<Value>) -> Value {
    for (one, other) in [(&left, &right), (&right, &left)] {
        match **one {
            Value::Flag(flag) if flag == logic.and => return (**other).clone(),
            Value::Flag(flag) if other.is_harmless() => return Value::Flag(flag),
            _ => {}
        }
    }
    Value::Logic(logic, left, right)
}

/// `INT(A/B)=A/B` asks whether there is a remainder.
fn comparison(relation: Relation, left: Value, right: Value) -> Value {
    for (one, other) in [(&left, &right), (&right, &left)] {
        if let Value::Arithmetic(Operator::Quotient, a, b) = one.unconverted()
            && let Value::Arithmetic(Operator::Divide, top, bottom) = other
            && matches!(relation, Relation::Equal | Relation::NotEqual)
            && top.unconverted() == &**a
            && (bottom.unconverted() == &**b || b.is_literal() && bottom.constant() == b.constant())
            && !other.acts()
        {
            let remainder = Value::Arithmetic(Operator::Remainder, a.clone(), b.clone());
            return Value::compare(relation, remainder, Value::int(0));
        }
    }
    // Linters object to `1 == 2` and `a == a`.
    match (&left, &right) {
        (Value::Number(a, _), Value::Number(b, Type::Int | Type::Double)) => {
            Value::Flag(relation.holds(*a, *b))
        }
        (Value::Number(a, _), Value::Number(b, _)) => {
            Value::Flag(relation.holds((*a as f32).into(), (*b as f32).into()))
        }
        (Value::Text(a), Value::Text(b)) => {
            Value::Flag(relation.holds((a.cmp(b) as i8).into(), 0.0))
        }
        _ if left == right && left.is_harmless() => Value::Flag(relation.holds(0.0, 0.0)),
        _ => Value::compare(relation, left, right),
    }
}
