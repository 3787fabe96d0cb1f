//! Python expressions.
//!
//! A value of type `Single` is an instance of the runtime's class, whose operators round. A
//! literal or an integer is only made into one where no operand beside it already is.

use super::writer::Python;
use crate::code::Scope;
use crate::emit::common::{Precedence, Written, comma_list, quoted, sign, symbol, terms};
use crate::value::{Helper, Logic, Operator, Relation, Type, Value, Var};
use Precedence::{Comparison, Power, Primary, Product, Sum, Unary};

pub fn string(text: &str) -> String {
    quoted(text, |code| match code {
        ..0x100 => format!("\\x{code:02x}"),
        _ => format!("\\U{code:08x}"),
    })
}

/// The end of `a < b < c`, if the two comparisons can be written so.
fn chained<'a>(first: &Value, second: &'a Value) -> Option<(Relation, &'a Value)> {
    let (Value::Compare(one, _, middle), Value::Compare(other, same, last)) = (first, second)
    else {
        return None;
    };
    let way = |relation| {
        symbol(relation)
            .chars()
            .next()
            .filter(|c| "<>".contains(*c))
    };
    (way(*one).is_some() && way(*one) == way(*other) && middle == same && !middle.acts())
        .then_some((*other, last))
}

/// The first test with its sides exchanged, if the second can then be chained to it.
fn turned_round(tests: &[&Value]) -> Option<Value> {
    let Value::Compare(relation, left, right) = tests[0] else {
        return None;
    };
    let turned = Value::Compare(relation.mirrored(), right.clone(), left.clone());
    (right.is_harmless() && chained(&turned, tests[1]).is_some()).then_some(turned)
}

/// The value and the literals, if each test compares that one value in this way with a literal.
fn membership<'a>(tests: &[&'a Value], wanted: Relation) -> Option<(&'a Value, Vec<&'a Value>)> {
    let sides = |test: &&'a Value| match test {
        Value::Compare(relation, left, right) if *relation == wanted && right.is_literal() => {
            Some((&**left, &**right))
        }
        _ => None,
    };
    let (values, literals): (Vec<_>, Vec<_>) = tests.iter().map(sides).collect::<Option<_>>()?;
    values
        .iter()
        .all(|value| *value == values[0] && !value.acts())
        .then_some((values[0], literals))
}

impl Python<'_> {
    pub fn value(&self, value: &Value) -> String {
        self.written(value).0
    }

    /// The literal that a value is, or that a constant stands for.
    fn literal<'v>(&'v self, value: &'v Value) -> Option<f64> {
        match value {
            Value::Variable(variable)
                if self.program.variables[*variable].scope == Scope::Constant =>
            {
                self.program.variables[*variable]
                    .initial
                    .as_ref()?
                    .constant()
            }
            _ => value.constant(),
        }
    }

    /// Whether it is not yet of its own type when [`Self::operand`] writes it.
    fn is_loose(&self, value: &Value) -> bool {
        match value {
            Value::Convert(_, inner) => self.program.type_of(inner) == Type::Int,
            _ => self.literal(value).is_some(),
        }
    }

    /// Whether a type checker would take a float for an `int`, as an idiomatic port writes it.
    pub fn is_really_int(&self, value: &Value) -> bool {
        fn has_only_ints(this: &Python, value: &Value) -> bool {
            match value {
                Value::Arithmetic(Operator::Divide, ..) => false,
                Value::Arithmetic(..) | Value::Negate(_) => value
                    .parts()
                    .into_iter()
                    .all(|part| has_only_ints(this, part)),
                Value::Helper(helper, parts)
                    if matches!(helper.name, "abs" | "min" | "max" | "power") =>
                {
                    helper.name == "power" || parts.iter().all(|part| has_only_ints(this, part))
                }
                _ => this.is_loose(value),
            }
        }
        self.program.type_of(value).is_float() && !value.is_literal() && has_only_ints(self, value)
    }

    /// A value beside an operand that settles the type of the result.
    pub fn operand(&self, value: &Value) -> Written {
        match value {
            Value::Number(number, ty) if ty.is_number() => {
                let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
                let text = if is_whole {
                    number.to_string()
                } else {
                    format!("{number:?}")
                };
                (text, if *number < 0.0 { Unary } else { Power })
            }
            Value::Convert(_, inner) if self.is_loose(value) => self.written(inner),
            Value::Variable(variable) => (self.name(*variable), Primary),
            _ => self.written(value),
        }
    }

    pub fn bare(&self, value: &Value) -> String {
        self.operand(value).0
    }

    /// A value of which only the size matters, and not the class.
    fn compared(&self, value: &Value) -> Written {
        let is_exact = match (self.program.type_of(value), self.literal(value)) {
            (Type::Single, Some(number)) => f64::from(number as f32) == number,
            _ => true,
        };
        if is_exact {
            self.operand(value)
        } else {
            self.written(value)
        }
    }

    /// An argument of a helper. A double must not be taken for a plain number.
    pub fn argument(&self, value: &Value) -> String {
        let ty = self.program.type_of(value);
        let is_plain = self.job.idiomatic
            || ty == Type::Double && self.job.real == ty
            || value
                .constant()
                .is_some_and(|n| n.fract() == 0.0 && ty != Type::Double);
        if is_plain {
            self.compared(value).0
        } else {
            self.value(value)
        }
    }

    /// A value on its way into a variable.
    pub fn passed(&self, value: &Value) -> String {
        if self.job.idiomatic && !value.is_literal() {
            self.bare(value)
        } else {
            self.value(value)
        }
    }

    pub fn written(&self, value: &Value) -> Written {
        let (ty, part) = (self.program.type_of(value), |value, least: Precedence| {
            least.wrap(self.written(value))
        });
        let text = match value {
            Value::Number(number, Type::Double) => {
                return (
                    format!("{number:?}"),
                    if *number < 0.0 { Unary } else { Power },
                );
            }
            Value::Number(_, Type::Int) => return self.operand(value),
            Value::Number(_, Type::Record(_)) => format!("{}()", self.type_name(ty)),
            Value::Element(field, record) if self.program.is_field(*field) => {
                format!("{}.{}", self.value(&record[0]), self.name(*field))
            }
            Value::Convert(..) if self.job.idiomatic => return self.operand(value),
            Value::Variable(variable)
                if !ty.is_float() || !self.is_loose(value) || self.job.idiomatic =>
            {
                self.name(*variable)
            }
            Value::Number(..) | Value::Variable(_) => {
                format!("{}({})", self.type_name(ty), self.bare(value))
            }
            Value::Convert(_, inner) => format!("{}({})", self.type_name(ty), self.value(inner)),
            // The sign of a product is that of its first factor, unless `//` or `%` would see it.
            Value::Negate(inner)
                if matches!(**inner, Value::Arithmetic(Operator::Multiply, ..))
                    && !inner.contains(|part| {
                        matches!(
                            part,
                            Value::Arithmetic(Operator::Quotient | Operator::Remainder, ..)
                        )
                    })
                    && self.job.idiomatic =>
            {
                return (format!("-{}", self.value(inner)), Product);
            }
            Value::Negate(inner) => return (format!("-{}", part(inner, Power)), Unary),
            Value::Arithmetic(operator, left, right) => {
                let (own, tighter) = Precedence::of(*operator);
                let is_safe =
                    self.job.idiomatic || (ty == Type::Double && *operator == Operator::Divide);
                let first = if self.is_loose(right) && !is_safe {
                    self.written(left)
                } else {
                    self.operand(left)
                };
                return (
                    format!(
                        "{} {} {}",
                        own.wrap(first),
                        sign(*operator),
                        tighter.wrap(self.operand(right))
                    ),
                    own,
                );
            }
            Value::Compare(relation, left, right) => {
                let (left, right) = (
                    Sum.wrap(self.compared(left)),
                    Sum.wrap(self.compared(right)),
                );
                return (format!("{left} {} {right}", symbol(*relation)), Comparison);
            }
            Value::Not(inner) => return (format!("not {}", part(inner, Primary)), Precedence::Not),
            Value::Logic(logic, ..) => return self.logic(*logic, &terms(value, *logic)),
            Value::Text(text) => string(text),
            Value::Flag(flag) => (if *flag { "True" } else { "False" }).into(),
            Value::Element(array, subscripts) => {
                let joint = if self.list_depth(*array).is_some() {
                    "]["
                } else {
                    ", "
                };
                format!(
                    "{}[{}]",
                    self.name(*array),
                    Vec::from_iter(subscripts.iter().map(|s| self.value(s))).join(joint)
                )
            }
            Value::Named(name) => self.need(name).into(),
            Value::List(values) => format!(
                "[{}]",
                comma_list(values.iter().map(|value| self.argument(value)))
            ),
            Value::Helper(helper, arguments) => return self.helper(*helper, arguments),
            Value::Call(routine, arguments) => {
                let arguments = comma_list(arguments.iter().map(|argument| self.passed(argument)));
                format!("{}({arguments})", self.program.routines[*routine].name)
            }
        };
        (text, Primary)
    }

    fn logic(&self, Logic { and, eager }: Logic, tests: &[&Value]) -> Written {
        let (relation, word) = if and {
            (Relation::NotEqual, "not in")
        } else {
            (Relation::Equal, "in")
        };
        if let Some((value, literals)) = membership(tests, relation) {
            let literals = comma_list(literals.into_iter().map(|literal| self.compared(literal).0));
            return (
                format!("{} {word} ({literals})", Sum.wrap(self.compared(value))),
                Comparison,
            );
        }
        let (word, own, inner) = match (eager, and) {
            (true, true) => ("&", Precedence::Bitwise, Primary),
            (true, false) => ("|", Precedence::Bitwise, Primary),
            (false, true) => ("and", Precedence::And, Precedence::Not),
            (false, false) => ("or", Precedence::Or, Precedence::Not),
        };
        // `a >= 1 and a <= 5` can be chained once the first is turned round.
        let turned = Vec::from_iter(tests.windows(2).map(turned_round));
        let mut tests = tests.to_vec();
        for (test, turned) in tests.iter_mut().zip(&turned) {
            if let (Some(turned), "and") = (turned, word) {
                *test = turned;
            }
        }
        let mut text = inner.wrap(self.written(tests[0]));
        for pair in tests.windows(2) {
            text += &match chained(pair[0], pair[1]) {
                Some((relation, last)) if word == "and" => {
                    format!(" {} {}", symbol(relation), Sum.wrap(self.compared(last)))
                }
                _ => format!(" {word} {}", inner.wrap(self.written(pair[1]))),
            };
        }
        (text, own)
    }

    fn helper(&self, helper: Helper, arguments: &[Value]) -> Written {
        let call = |name: &str, arguments: &[Value]| {
            format!(
                "{name}({})",
                comma_list(arguments.iter().map(|a| self.argument(a)))
            )
        };
        if self.job.idiomatic
            && let Some(written) = self.idiom(helper.name, arguments)
        {
            return written;
        }
        let text = match (helper.name, arguments) {
            ("abs" | "min" | "max", _) if !self.job.idiomatic => {
                format!(
                    "{}({})",
                    helper.name,
                    comma_list(arguments.iter().map(|a| self.value(a)))
                )
            }
            ("power", [base, exponent]) if helper.gives == Type::Int && exponent.is_literal() => {
                return self.power(base, exponent);
            }
            ("power", _) if helper.gives == Type::Int => format!("int({})", call("pow", arguments)),
            ("fix", _) => call("int", arguments),
            ("floor" | "ceil", _) => {
                format!("{}.{}", self.need("math"), call(helper.name, arguments))
            }
            ("character", [Value::Number(code @ 0.0..128.0, _)]) => {
                string(&char::from(*code as u8).to_string())
            }
            (method, [owner, rest @ ..]) if method.starts_with('.') => {
                Primary.wrap(self.written(owner)) + &call(self.need(method), rest)
            }
            (name, _) => call(self.need(name), arguments),
        };
        (text, Primary)
    }

    fn power(&self, base: &Value, exponent: &Value) -> Written {
        let base = if base.constant().is_some_and(|n| n >= 0.0) {
            self.bare(base)
        } else {
            Primary.wrap(self.operand(base))
        };
        (
            format!("{base} ** {}", Unary.wrap(self.operand(exponent))),
            Power,
        )
    }

    /// What Python has for a helper, where BASIC's checks are given up.
    fn idiom(&self, name: &str, arguments: &[Value]) -> Option<Written> {
        let all = || comma_list(arguments.iter().map(|argument| self.bare(argument)));
        let of = |module, function| format!("{}.{function}({})", self.need(module), all());
        let owner = |value| Primary.wrap(self.written(value));
        let rules = &self.job.basic.rules;
        let is_safe = |count: &Value| {
            !rules.running.clamps_positions || count.constant().is_some_and(|n| n >= 1.0)
        };
        let text = match (name, arguments) {
            ("rnd", _) if !self.remembers_rnd => of("random", "random"),
            ("randint", [Value::Number(0.0, _), high]) => {
                format!(
                    "{}.randrange({})",
                    self.need("random"),
                    self.value(&high.clone().plus(1.0))
                )
            }
            ("randint", _) => of("random", "randint"),
            ("randomize" | "seed", _) => of("random", "seed"),
            ("sin" | "cos" | "tan" | "exp" | "log" | "log10", _) => of("math", name),
            ("sqr", _) => of("math", "sqrt"),
            ("atn", _) => of("math", "atan"),
            ("power", [base, exponent])
                if exponent
                    .constant()
                    .is_some_and(|n| n.fract() == 0.0 && n >= 0.0) =>
            {
                return Some(self.power(base, exponent));
            }
            ("power", [base, _]) if self.program.type_of(base) != Type::Int => of("math", "pow"),
            ("whole", _) if !rules.running.rounds_indexes => format!("int({})", all()),
            ("end" | "end_with" | "fail", _) if self.job.plain_io => of("sys", "exit"),
            ("character", [code]) if !code.is_literal() && !rules.running.wraps_character_codes => {
                format!("chr({})", all())
            }
            ("asc", [Value::Text(text)]) if !text.is_empty() => {
                format!("ord({})", string(&String::from_iter(text.chars().take(1))))
            }
            ("asc", [text]) if !rules.running.clamps_positions => match text.as_helper() {
                Some(("mid", [text, start, Value::Number(1.0.., _)])) => {
                    format!(
                        "ord({}[{}])",
                        owner(text),
                        self.value(&start.clone().plus(-1.0))
                    )
                }
                _ => format!("ord({}[0])", owner(text)),
            },
            ("spaces", [count]) => {
                return Some((
                    format!("\" \" * {}", Unary.wrap(self.written(count))),
                    Product,
                ));
            }
            ("join", [only]) => return Some(self.written(only)),
            ("join", _) => {
                let parts = arguments
                    .iter()
                    .map(|part| Product.wrap(self.written(part)));
                return Some((Vec::from_iter(parts).join(" + "), Sum));
            }
            ("line", _) => return Some(self.prompt(arguments)),
            ("left", [text, length]) if is_safe(length) => {
                format!("{}[:{}]", owner(text), self.value(length))
            }
            ("right", [text, Value::Number(length @ 1.0.., _)]) => {
                format!("{}[-{length}:]", owner(text))
            }
            ("mid_to_end", [text, start]) if is_safe(start) => format!(
                "{}[{}:]",
                owner(text),
                self.value(&start.clone().plus(-1.0))
            ),
            ("mid", [text, start, length])
                if is_safe(start) && is_safe(length) && !start.acts() =>
            {
                let first = start.clone().plus(-1.0);
                let last = match (first.constant(), length.constant()) {
                    (_, Some(length)) => first.clone().plus(length),
                    (Some(first), _) => length.clone().plus(first),
                    _ => Value::arithmetic(Operator::Add, first.clone(), length.clone()),
                };
                let colon = if first.is_literal() && last.is_literal() {
                    ":"
                } else {
                    " : "
                };
                format!(
                    "{}[{}{colon}{}]",
                    owner(text),
                    self.value(&first),
                    self.value(&last)
                )
            }
            _ => return None,
        };
        Some((text, Primary))
    }

    /// Nested lists, with these highest subscripts.
    pub fn new_list(&self, array: Var, bounds: &[Value]) -> String {
        let mut sizes = bounds
            .iter()
            .rev()
            .map(|bound| self.written(&bound.clone().plus(1.0)));
        let mut inner = self.value(&self.zero(array));
        // Each record must be one of its own.
        if !matches!(self.program.variables[array].ty, Type::Record(_))
            && let Some(size) = sizes.next()
        {
            inner = format!("[{inner}] * {}", Unary.wrap(size));
        }
        sizes.fold(inner, |inner, size| {
            format!("[{inner} for _ in range({})]", size.0)
        })
    }
}
