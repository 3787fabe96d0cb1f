//! Python expressions.
//!
//! A value of type `Single` is an instance of the runtime's class, whose operators round. A
//! literal or an integer is only made into one where no operand beside it already is.

use super::Python;
use crate::emit::common::{Precedence, Written, commas, infix, quoted, symbol, terms};
use crate::value::{Helper, Logic, Operator, Relation, Type, Value, Var};
use Precedence::{Comparison, Power, Primary, Product, Sum, Unary};

pub fn string(text: &str) -> String {
    quoted(text, |code| match code {
        ..0x100 => format!("\\x{code:02x}"),
        _ => format!("\\U{code:08x}"),
    })
}

fn numeral(number: f64, is_int: bool) -> Written {
    let precedence = if number < 0.0 { Unary } else { Power };
    match is_int {
        true => (number.to_string(), precedence),
        false => (format!("{number:?}"), precedence),
    }
}

/// The end of `a < b < c`, if the two comparisons can be written so.
fn chained<'a>(first: &Value, second: &'a Value) -> Option<(Relation, &'a Value)> {
    let (Value::Compare(one, _, middle), Value::Compare(other, same, last)) = (first, second)
    else {
        return None;
    };
    let goes = |sign| [one, other].iter().all(|it| symbol(**it).starts_with(sign));
    ((goes('<') || goes('>')) && middle == same && !middle.acts()).then_some((*other, last))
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
    let is_one = values.iter().all(|value| *value == values[0]);
    (is_one && !values[0].acts()).then_some((values[0], literals))
}

impl Python<'_> {
    pub fn value(&self, value: &Value) -> String {
        self.written(value).0
    }

    /// Whether it is not yet of its own type when [`Self::operand`] writes it.
    fn is_loose(&self, value: &Value) -> bool {
        match value {
            Value::Convert(_, inner) => self.type_of(inner) == Type::Int,
            _ => self.literal(value).and_then(Value::constant).is_some(),
        }
    }

    /// Whether a type checker would take a float for an `int`, as an idiomatic port writes it.
    pub fn is_really_int(&self, value: &Value) -> bool {
        self.type_of(value).is_float() && !value.is_literal() && self.has_only_ints(value)
    }

    fn has_only_ints(&self, value: &Value) -> bool {
        match (value, value.helper_name()) {
            (Value::Arithmetic(Operator::Divide, ..), _) => false,
            (Value::Arithmetic(..) | Value::Negate(_), _) | (_, "abs" | "min" | "max") => {
                value.parts().iter().all(|part| self.has_only_ints(part))
            }
            (_, name) => name == "power" || self.is_loose(value),
        }
    }

    /// A value beside an operand that settles the type of the result.
    pub fn operand(&self, value: &Value) -> Written {
        match value {
            Value::Number(number, ty) if ty.is_number() => {
                numeral(*number, number.fract() == 0.0 && number.abs() < 1e15)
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
        match self.literal(value) {
            Some(&Value::Number(n, Type::Single)) if f64::from(n as f32) != n => {
                self.written(value)
            }
            _ => self.operand(value),
        }
    }

    /// An argument of a helper. A double must not be taken for a plain number.
    fn argument(&self, value: &Value) -> String {
        let is_plain = match self.type_of(value) {
            Type::Double => self.job.real == Type::Double,
            _ => value.constant().is_some_and(|n| n.fract() == 0.0),
        };
        if is_plain || self.job.idiomatic {
            self.compared(value).0
        } else {
            self.value(value)
        }
    }

    pub fn call(&self, name: &str, arguments: &[Value]) -> String {
        format!("{name}({})", commas(arguments, |one| self.argument(one)))
    }

    /// A value that a subscript or a method follows.
    fn owner(&self, value: &Value) -> String {
        Primary.wrap(self.written(value))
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
        let (ty, idiomatic) = (self.type_of(value), self.job.idiomatic);
        let text = match value {
            Value::Number(number, Type::Double) => return numeral(*number, false),
            Value::Number(_, Type::Int) => return self.operand(value),
            Value::Number(_, Type::Record(_)) => format!("{}()", self.type_name(ty)),
            Value::Element(field, record) if self.program.is_field(*field) => {
                format!("{}.{}", self.value(&record[0]), self.name(*field))
            }
            Value::Convert(..) if idiomatic => return self.operand(value),
            Value::Variable(variable) if !ty.is_float() || !self.is_loose(value) || idiomatic => {
                self.name(*variable)
            }
            Value::Number(..) | Value::Variable(_) => {
                format!("{}({})", self.type_name(ty), self.bare(value))
            }
            Value::Convert(_, inner) => format!("{}({})", self.type_name(ty), self.value(inner)),
            Value::Negate(inner) => {
                // The sign of a product is that of its first factor, unless `//` or `%` would see it.
                let text = self.written(inner);
                if idiomatic && text.1 == Product && !text.0.contains("//") && !text.0.contains('%')
                {
                    return (format!("-{}", text.0), Product);
                }
                return (format!("-{}", Power.wrap(text)), Unary);
            }
            Value::Arithmetic(operator, left, right) => {
                let is_safe = idiomatic || ty == Type::Double && *operator == Operator::Divide;
                let first = if self.is_loose(right) && !is_safe {
                    self.written(left)
                } else {
                    self.operand(left)
                };
                return infix(*operator, first, self.operand(right));
            }
            Value::Compare(relation, left, right) => {
                let [left, right] = [left, right].map(|side| Sum.wrap(self.compared(side)));
                return (format!("{left} {} {right}", symbol(*relation)), Comparison);
            }
            Value::Not(inner) => return (format!("not {}", self.owner(inner)), Precedence::Not),
            Value::Logic(logic, ..) => return self.logic(*logic, &terms(value, *logic)),
            Value::Text(text) => string(text),
            Value::Flag(flag) => (if *flag { "True" } else { "False" }).into(),
            Value::Element(array, subscripts) => {
                let joint = self.list_depth(*array).map_or(", ", |_| "][");
                let subscripts = Vec::from_iter(subscripts.iter().map(|one| self.value(one)));
                format!("{}[{}]", self.name(*array), subscripts.join(joint))
            }
            Value::Named(name) => self.need(name).into(),
            Value::List(values) => format!("[{}]", commas(values, |one| self.argument(one))),
            Value::Helper(helper, arguments) => return self.helper(*helper, arguments),
            Value::Call(routine, arguments) => {
                let arguments = commas(arguments, |one| self.passed(one));
                format!("{}({arguments})", self.program.routines[*routine].name)
            }
        };
        (text, Primary)
    }

    fn logic(&self, logic: Logic, tests: &[&Value]) -> Written {
        let (relation, member, word) = match logic.and {
            true => (Relation::NotEqual, "not in", ["and", "&"]),
            false => (Relation::Equal, "in", ["or", "|"]),
        };
        if let Some((value, literals)) = membership(tests, relation) {
            let value = Sum.wrap(self.compared(value));
            let literals = commas(literals, |literal| self.compared(literal).0);
            return (format!("{value} {member} ({literals})"), Comparison);
        }
        let (word, (own, inner)) = (word[usize::from(logic.eager)], Precedence::of_logic(logic));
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
        let (name, is_int) = (helper.name, helper.gives == Type::Int);
        if self.job.idiomatic
            && let Some(written) = self.idiom(name, arguments)
        {
            return written;
        }
        let text = match (name, arguments) {
            ("abs" | "min" | "max", _) if self.job.idiomatic => self.call(name, arguments),
            ("abs" | "min" | "max", _) => {
                format!("{name}({})", commas(arguments, |one| self.value(one)))
            }
            ("power", [base, exponent]) if is_int && exponent.is_literal() => {
                return self.power(base, exponent);
            }
            ("power", _) if is_int => format!("int({})", self.call("pow", arguments)),
            ("fix", _) => self.call("int", arguments),
            ("floor" | "ceil", _) => {
                format!("{}.{}", self.need("math"), self.call(name, arguments))
            }
            ("character", [Value::Number(code @ 0.0..128.0, _)]) => {
                string(&char::from(*code as u8).to_string())
            }
            (_, [owner, rest @ ..]) if self.job.runtime.is_method(name) => {
                format!("{}.{}", self.owner(owner), self.call(self.need(name), rest))
            }
            _ => self.call(self.need(name), arguments),
        };
        (text, Primary)
    }

    fn power(&self, base: &Value, exponent: &Value) -> Written {
        let least = if base.is_literal() { Power } else { Primary };
        let (base, exponent) = (least.wrap(self.operand(base)), self.operand(exponent));
        (format!("{base} ** {}", Unary.wrap(exponent)), Power)
    }

    pub fn spaces(&self, count: &Value) -> Written {
        infix(
            Operator::Multiply,
            (string(" "), Primary),
            self.written(count),
        )
    }

    /// What Python has for a helper, where BASIC's checks are given up.
    fn idiom(&self, name: &str, arguments: &[Value]) -> Option<Written> {
        let all = || commas(arguments, |argument| self.bare(argument));
        let of = |module, function| format!("{}.{function}({})", self.need(module), all());
        let from_0 = |position: &Value| self.value(&position.plus(-1.0));
        let rules = self.job.rules.running;
        let is_safe = |count: &Value| !rules.clamps_positions || count.constant() >= Some(1.0);
        let text = match (name, arguments) {
            ("rnd", _) if !self.own.remembers_rnd => of("random", "random"),
            ("randint", [Value::Number(0.0, _), high]) => {
                let stop = self.value(&high.plus(1.0));
                format!("{}.randrange({stop})", self.need("random"))
            }
            ("randint", _) => of("random", "randint"),
            ("randomize" | "seed", _) => of("random", "seed"),
            ("sin" | "cos" | "tan" | "exp" | "log" | "log10", _) => of("math", name),
            ("sqr", _) => of("math", "sqrt"),
            ("atn", _) => of("math", "atan"),
            ("power", [base, exponent @ Value::Number(n @ 0.0.., _)]) if n.fract() == 0.0 => {
                return Some(self.power(base, exponent));
            }
            ("power", [base, _]) if self.type_of(base) != Type::Int => of("math", "pow"),
            ("whole", _) if !rules.rounds_indexes => format!("int({})", all()),
            ("end" | "end_with" | "fail", _) if self.job.plain_io => of("sys", "exit"),
            ("character", [code]) if !code.is_literal() && !rules.wraps_character_codes => {
                format!("chr({})", all())
            }
            ("asc", [Value::Text(text)]) if !text.is_empty() => {
                format!("ord({})", string(&String::from_iter(text.chars().take(1))))
            }
            ("asc", [text]) if !rules.clamps_positions => match text.as_helper() {
                Some(("mid", [text, start, Value::Number(1.0.., _)])) => {
                    format!("ord({}[{}])", self.owner(text), from_0(start))
                }
                _ => format!("ord({}[0])", self.owner(text)),
            },
            ("spaces", [count]) => return Some(self.spaces(count)),
            ("join", _) => {
                let parts = arguments.iter().map(|part| self.written(part));
                return parts.reduce(|left, right| infix(Operator::Add, left, right));
            }
            ("line", _) => return Some(self.prompt(arguments)),
            ("left", [text, length]) if is_safe(length) => {
                format!("{}[:{}]", self.owner(text), self.value(length))
            }
            ("right", [text, Value::Number(length @ 1.0.., _)]) => {
                format!("{}[-{length}:]", self.owner(text))
            }
            ("mid_to_end", [text, start]) if is_safe(start) => {
                format!("{}[{}:]", self.owner(text), from_0(start))
            }
            ("mid", [text, start, length])
                if is_safe(start) && is_safe(length) && !start.acts() =>
            {
                let first = start.plus(-1.0);
                let last = match (first.constant(), length.constant()) {
                    (_, Some(length)) => first.plus(length),
                    (Some(first), _) => length.plus(first),
                    _ => Value::arithmetic(Operator::Add, first, length.clone()),
                };
                let colon = if last.is_literal() { ":" } else { " : " };
                let (text, last) = (self.owner(text), self.value(&last));
                format!("{text}[{}{colon}{last}]", from_0(start))
            }
            _ => return None,
        };
        Some((text, Primary))
    }

    /// Nested lists, with these highest subscripts.
    pub fn new_list(&self, array: Var, bounds: &[Value]) -> String {
        let mut sizes = bounds.iter().rev().map(|it| self.written(&it.plus(1.0)));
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
