//! Rewrites expressions to work in integers wherever that gives the same result.

use super::facts::Facts;
use crate::code::{Count, Op, RoutineKind, Stmt};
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
                let offset = (ty == Type::Int).then(|| narrow.split_constant());
                let (bare, offset) = offset.unwrap_or((&narrow, 0.0));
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
            op => match (op.count().map(|count| self.count(count)), op.values_mut()) {
                (Some(parts), values) => values
                    .into_iter()
                    .zip(parts)
                    .for_each(|(old, new)| *old = new),
                (None, values) => values.into_iter().for_each(|old| *old = self.value(old).0),
            },
        }
    }

    /// Whether it would show if an item were evaluated before the earlier ones are printed.
    fn must_wait(&self, item: &Value, earlier: &[Value]) -> bool {
        let routines = &self.facts.program.routines;
        let looks = |part: &Value| match part.callee() {
            Some(callee) => routines[callee].kind != RoutineKind::Formula && self.facts.acts(part),
            None => matches!(part.helper_name(), "pos" | "inkey"),
        };
        // Only the latest items are searched, so that a long PRINT takes linear time.
        let latest = &earlier[earlier.len().saturating_sub(8)..];
        !self.facts.job.backend.prints_in_turn
            && (item.contains(looks) || self.facts.can_fail_after(item, latest))
    }

    /// The first value, the limit and the step.
    fn count(&self, count: &Count) -> [Value; 3] {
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
        let (lower, upper) = if rises { (first, last) } else { (last, first) };
        // As in `FOR I=N TO N+2`.
        let ((start, before), (end, after)) = (from.offset(), to.offset());
        let is_span = start == end && (before == after || rises == (before < after));
        let has_first_pass = lower.high <= upper.low || is_span;
        if ty == Type::Int && !self.facts.job.rules.resolving.for_tests_first && !has_first_pass {
            to = Value::pure(if rises { "max" } else { "min" }, ty, [to, from.clone()]);
        }
        [from, to, step]
    }

    fn as_type(&self, value: &Value, ty: Type) -> Value {
        coerce(self.value(value), ty)
    }

    /// Whether every result of `value` is an integer that its old type holds exactly.
    fn fits(&self, value: &Value) -> bool {
        let (facts, ty) = (self.facts, self.old_type(value));
        facts.range(value).fits(facts.largest_integer(ty))
    }

    fn old_type(&self, value: &Value) -> Type {
        self.facts.program.type_of(value)
    }

    fn value(&self, value: &Value) -> Typed {
        let old = self.old_type(value);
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
            Value::Element(array, list) => {
                (Value::Element(*array, narrow(list)), self.types[*array])
            }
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
                let shows = || self.facts.acts(right) || self.facts.can_fail_after(right, earlier);
                let (and, eager) = (*and, *eager && shows());
                (joined(Logic { and, eager }, boxed(left), boxed(right)), old)
            }
            Value::Call(callee, arguments) => {
                let routine = &self.facts.program.routines[*callee];
                let pairs = arguments.iter().zip(&routine.parameters);
                let arguments = pairs.map(|(value, &to)| self.as_type(value, self.types[to]));
                let result = self.facts.program.result(*callee);
                let ty = result.map_or(old, |result| self.types[result]);
                (Value::Call(*callee, arguments.collect()), ty)
            }
            Value::Helper(helper, arguments) => self.helper(value, *helper, arguments),
        }
    }

    /// Two operands, as integers if both are and may be, and otherwise in their old type.
    fn pair(&self, left: &Value, right: &Value, may_be_integers: bool) -> (Value, Value, Type) {
        let (a, b) = (self.value(left), self.value(right));
        let are_integers = may_be_integers && a.1 == Type::Int && b.1 == Type::Int;
        let old = self.old_type(left);
        let ty = if are_integers { Type::Int } else { old };
        (coerce(a, ty), coerce(b, ty), ty)
    }

    fn arithmetic(&self, whole: &Value, operator: Operator, left: &Value, right: &Value) -> Typed {
        let may_be_integers = operator != Operator::Divide || self.facts.range(right).low > 0.0;
        let (a, b, ty) = self.pair(left, right, may_be_integers && self.fits(whole));
        let value = match (operator, a.as_helper(), b.constant(), remainder(&a, &b)) {
            (Operator::Add, Some(("randint", [low, high])), Some(more), _) => {
                randint(low.plus(more), high.plus(more))
            }
            (Operator::Subtract, _, _, Some(remainder)) => remainder,
            (Operator::Divide, ..) if ty == Type::Int => {
                Value::arithmetic(Operator::Quotient, a, b)
            }
            _ => {
                let is_risky = self.facts.can_overflow(operator, left, right);
                self.checked(Value::arithmetic(operator, a, b), ty, is_risky)
            }
        };
        (value, ty)
    }

    /// An exact port checks a float that can overflow. Where that stops the program, one check
    /// around a whole sum or product does for all its parts, as infinity does not go away.
    fn checked(&self, mut value: Value, ty: Type, mut is_risky: bool) -> Value {
        let job = self.facts.job;
        if let Value::Arithmetic(operator, left, right) = &mut value
            && !job.rules.running.survives_overflow
        {
            is_risky |= uncheck(left) | (*operator != Operator::Divide && uncheck(right));
        }
        let checks_itself = ty == Type::Single && job.backend.checks_singles;
        if !is_risky || job.idiomatic || ty == Type::Int || checks_itself {
            return value;
        }
        let is_wide = ty != job.real && job.runtime.has("finite_double");
        let name = if is_wide { "finite_double" } else { "finite" };
        Value::fallible(name, ty, [value])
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
                    || job.backend.division_raises && !job.rules.running.survives_overflow;
                if raises || !facts.range(right).has_zero() {
                    return self.arithmetic(whole, Operator::Divide, left, right);
                }
            }
            ("modulo" | "remainder" | "quotient", [left, right]) => {
                let agrees = helper.name == "modulo" || facts.range(left).low >= 0.0;
                let (a, b, ty) = self.pair(left, right, agrees && facts.range(right).low > 0.0);
                match (helper.name, ty) {
                    ("quotient", Type::Int) => {
                        return (Value::arithmetic(Operator::Quotient, a, b), ty);
                    }
                    (_, Type::Int) => return (Value::arithmetic(Operator::Remainder, a, b), ty),
                    _ => {}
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
        let mixes = job.idiomatic || job.backend.mixes_numbers && !helper.name.ends_with("_double");
        let mixes = mixes && !job.runtime.is_method(helper.name);
        let arguments = arguments.iter().map(|value| match self.value(value) {
            (narrow, _) if mixes => narrow,
            typed => coerce(typed, self.old_type(value)),
        });
        (Value::Helper(helper, arguments.collect()), helper.gives)
    }

    /// A helper that makes an integer of a float.
    fn rounded(&self, mut helper: Helper, inner: &Value) -> Typed {
        let range = self.facts.range(inner);
        let rounds_down = match helper.name {
            "whole" => !self.facts.job.rules.running.rounds_indexes,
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
            _ if is_checked => {
                Value::Helper(helper, vec![coerce((value, ty), self.old_type(inner))])
            }
            _ if ty == Type::Int => value,
            Value::Convert(_, done)
                if matches!(done.helper_name(), "floor" | "fix" | "nearest") =>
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
        let (facts, (sides, low)) = (self.facts, inner.as_scaled_random()?);
        let is_plain = !facts.repeats_numbers && !sides.acts() && facts.range(sides).low >= 1.0;
        let (sides, ty) = (facts.job.idiomatic && is_plain).then(|| self.value(sides))?;
        (ty == Type::Int).then(|| randint(Value::int(low), sides.plus(low - 1.0)))
    }
}

fn randint(low: Value, high: Value) -> Value {
    Value::action("randint", Type::Int, [low, high])
}

/// Takes away a check for overflow, and says whether there was one.
fn uncheck(value: &mut Value) -> bool {
    let Some(("finite" | "finite_double", [inner])) = value.as_helper() else {
        return false;
    };
    *value = inner.clone();
    true
}

/// `A - INT(A/B)*B`, given its two terms.
fn remainder(top: &Value, product: &Value) -> Option<Value> {
    let Value::Arithmetic(Operator::Multiply, left, right) = product else {
        return None;
    };
    for (quotient, bottom) in [(left, right), (right, left)] {
        let of = |operator| Value::arithmetic(operator, top.clone(), (**bottom).clone());
        if **quotient == of(Operator::Quotient) && !product.acts() {
            return Some(of(Operator::Remainder));
        }
    }
    None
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
    let single = |number: f64| f64::from(number as f32);
    let (a, b) = match (&left, &right) {
        (Value::Number(a, _), Value::Number(b, Type::Single)) => (single(*a), single(*b)),
        (Value::Number(a, _), Value::Number(b, _)) => (*a, *b),
        (Value::Text(a), Value::Text(b)) => ((a.cmp(b) as i8).into(), 0.0),
        _ if left == right && left.is_harmless() => (0.0, 0.0),
        _ => return Value::compare(relation, left, right),
    };
    Value::Flag(relation.holds(a, b))
}
