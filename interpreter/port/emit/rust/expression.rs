//! Rust expressions.

use super::writer::Rust;
use crate::code::Scope;
use crate::emit::common::{Precedence, Written, comma_list, quoted, sign, symbol, terms};
use crate::value::{Helper, Logic, Operator, Relation, Type, Value};
use Precedence::{Cast, Comparison, Primary, Sum, Unary};

/// Whether it is made of literals alone, which do not tell Rust their type.
fn is_untyped(value: &Value) -> bool {
    match value {
        Value::Number(..) => true,
        Value::Arithmetic(Operator::Quotient | Operator::Remainder, ..) => false,
        Value::Negate(_) | Value::Arithmetic(..) => value.parts().into_iter().all(is_untyped),
        _ => false,
    }
}

impl Rust<'_> {
    pub fn value(&self, value: &Value) -> String {
        self.written(value).0
    }

    pub fn index(&self, subscripts: &[Value]) -> String {
        match subscripts {
            [only] => self.value(only),
            _ => format!("[{}]", self.arguments(subscripts)),
        }
    }

    fn is_str(&self, value: &Value) -> bool {
        match value {
            Value::Variable(variable) => self.program.variables[*variable].scope == Scope::Constant,
            _ => matches!(value, Value::Text(_)),
        }
    }

    /// A helper borrows strings and arrays.
    fn arguments(&self, values: &[Value]) -> String {
        comma_list(values.iter().map(|value| {
            let is_lent = self.program.type_of(value) == Type::Text && !self.is_str(value)
                || self.program.whole_array(value).is_some();
            format!("{}{}", if is_lent { "&" } else { "" }, self.value(value))
        }))
    }

    pub fn owned(&self, value: &Value) -> String {
        match value {
            _ if self.program.type_of(value) != Type::Text => self.value(value),
            Value::Text(text) if text.is_empty() => "String::new()".into(),
            _ if self.is_str(value) => format!("String::from({})", self.value(value)),
            Value::Variable(_) | Value::Element(..) => {
                self.value(value).trim_end_matches(".clone()").to_owned() + ".clone()"
            }
            _ => self.value(value),
        }
    }

    /// An item of PRINT.
    pub fn printed(&self, item: &Value) -> String {
        match self.program.type_of(item) {
            Type::Int => _ = self.need("printable_integer"),
            Type::Double if self.job.real != Type::Double => _ = self.need("printable_double"),
            Type::Single | Type::Double => _ = self.need("printable_number"),
            _ => {}
        }
        self.anchored(item).0
    }

    /// With a type on its first literal, if nothing else in it has one.
    pub fn anchored(&self, value: &Value) -> Written {
        let (text, precedence) = self.written(value);
        if !is_untyped(value) {
            return (text, precedence);
        }
        let start = text.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
        let end = text[start..]
            .find([' ', ')', ','])
            .map_or(text.len(), |length| start + length);
        let ty = self.type_name(self.program.type_of(value));
        (format!("{}_{ty}{}", &text[..end], &text[end..]), precedence)
    }

    fn method(&self, receiver: &Value, name: &str, arguments: &[Value]) -> Written {
        (
            format!(
                "{}.{name}({})",
                Primary.wrap(self.anchored(receiver)),
                self.arguments(arguments)
            ),
            Primary,
        )
    }

    fn comparison(&self, relation: Relation, left: &Value, right: &Value) -> String {
        let is_order = !matches!(relation, Relation::Equal | Relation::NotEqual);
        let needs_str = is_order
            && self.program.type_of(left) == Type::Text
            && (self.is_str(left) || self.is_str(right));
        let side = |value: &Value| match value {
            _ if needs_str && !self.is_str(value) => self.value(value) + ".as_str()",
            _ if is_untyped(left) && is_untyped(right) => Sum.wrap(self.anchored(value)),
            _ => Sum.wrap(self.written(value)),
        };
        let first = side(left);
        // After a cast, `<` would open a list of type parameters.
        let ends_in_cast = [" as f32", " as f64", " as i64"]
            .iter()
            .any(|cast| first.ends_with(cast));
        let first = if ends_in_cast && relation == Relation::Less {
            format!("({first})")
        } else {
            first
        };
        format!("{first} {} {}", symbol(relation), side(right))
    }

    pub fn written(&self, value: &Value) -> Written {
        let part = |value, least: Precedence| least.wrap(self.written(value));
        let text = match value {
            Value::Number(number, ty) => {
                let text = match ty {
                    Type::Int => number.to_string(),
                    Type::Single => format!("{:?}", *number as f32),
                    _ => format!("{number:?}"),
                };
                return (text, if *number < 0.0 { Unary } else { Primary });
            }
            Value::Negate(inner) => return (format!("-{}", part(inner, Primary)), Unary),
            Value::Not(inner) => return (format!("!{}", part(inner, Primary)), Unary),
            Value::Convert(ty, inner) => return self.converted(*ty, inner),
            Value::Arithmetic(Operator::Quotient, left, right) => {
                return self.method(left, "div_euclid", std::slice::from_ref(right));
            }
            Value::Arithmetic(Operator::Remainder, left, right) => {
                return self.method(left, "rem_euclid", std::slice::from_ref(right));
            }
            Value::Arithmetic(operator, left, right) => {
                let (own, tighter) = Precedence::of(*operator);
                return (
                    format!(
                        "{} {} {}",
                        part(left, own),
                        sign(*operator),
                        part(right, tighter)
                    ),
                    own,
                );
            }
            Value::Compare(relation, left, right) => {
                return (self.comparison(*relation, left, right), Comparison);
            }
            Value::Logic(logic @ Logic { and, eager }, ..) => {
                let (word, own, inner) = match (eager, and) {
                    (true, true) => (" & ", Precedence::Bitwise, Unary),
                    (true, false) => (" | ", Precedence::Bitwise, Unary),
                    (false, true) => (" && ", Precedence::And, Precedence::Not),
                    (false, false) => (" || ", Precedence::Or, Precedence::Not),
                };
                let terms = terms(value, *logic)
                    .into_iter()
                    .map(|term| part(term, inner));
                return (Vec::from_iter(terms).join(word), own);
            }
            Value::Text(text) => quoted(text, |code| format!("\\u{{{code:x}}}")),
            Value::Flag(flag) => flag.to_string(),
            Value::Variable(variable) => self.name(*variable) + self.cloning(value),
            Value::Element(array, subscripts) => {
                let (name, index) = (self.name(*array), self.index(subscripts));
                let borrows = |part: &Value| {
                    matches!(part, Value::Call(callee, arguments)
                    if self.writes_state[*callee] || arguments.contains(&Value::Variable(*array)))
                };
                if subscripts
                    .iter()
                    .any(|subscript| subscript.contains(borrows))
                {
                    return (
                        format!("{{ let at_ = {index}; {name}[at_].to_owned() }}"),
                        Precedence::Conditional,
                    );
                }
                format!("{name}[{index}]{}", self.cloning(value))
            }
            Value::Named(name) => self.need(name).into(),
            Value::List(values) => format!("&[{}]", self.arguments(values)),
            Value::Helper(helper, arguments) => return self.helper(*helper, arguments),
            Value::Call(routine, arguments) => self.call(*routine, arguments),
        };
        (text, Primary)
    }

    fn cloning(&self, place: &Value) -> &'static str {
        let is_text = self.program.type_of(place) == Type::Text && !self.is_str(place);
        if self.must_clone && is_text {
            ".clone()"
        } else {
            ""
        }
    }

    /// A float that is rounded and used as a float may be too large for any integer.
    fn converted(&self, ty: Type, inner: &Value) -> Written {
        let (written, from) = match inner.as_helper() {
            Some(("floor", [real])) => {
                (self.method(real, "floor", &[]), self.program.type_of(real))
            }
            Some(("fix", [real])) => (self.method(real, "trunc", &[]), self.program.type_of(real)),
            Some(("nearest", [real])) => {
                (self.method(real, "round", &[]), self.program.type_of(real))
            }
            _ => (self.anchored(inner), Type::Int),
        };
        if from == ty {
            written
        } else {
            (
                format!("{} as {}", Cast.wrap(written), self.type_name(ty)),
                Cast,
            )
        }
    }

    fn helper(&self, helper: Helper, arguments: &[Value]) -> Written {
        let to_integer = |written: Written| (format!("{} as i64", Cast.wrap(written)), Cast);
        let text = match (helper.name, arguments) {
            ("fix", [real]) => return to_integer(self.anchored(real)),
            ("floor" | "ceil", [real]) => return to_integer(self.method(real, helper.name, &[])),
            ("nearest", [real]) => return to_integer(self.method(real, "round", &[])),
            ("abs" | "min" | "max", [first, rest @ ..]) => {
                return self.method(first, helper.name, rest);
            }
            ("power", [base, exponent]) if helper.gives == Type::Int => {
                format!(
                    "{}.pow({} as u32)",
                    Primary.wrap(self.anchored(base)),
                    Cast.wrap(self.written(exponent))
                )
            }
            ("whole", [real]) => format!("{}({})", self.need("whole"), self.anchored(real).0),
            ("integer" | "long", [real]) => format!(
                "{}({}.into())",
                self.need(helper.name),
                Primary.wrap(self.anchored(real))
            ),
            (".fill", [array, filler]) => {
                let filler = if self.is_str(filler) {
                    self.value(filler)
                } else {
                    format!("&{}", self.value(filler))
                };
                format!("{}{}({filler})", self.value(array), self.need(".fill"))
            }
            ("join", _) => format!("{}(&[{}])", self.need("join"), self.arguments(arguments)),
            ("using", [format, Value::List(items)]) => {
                let field = |item: &Value| match self.program.type_of(item) {
                    Type::Text => format!(
                        "Field::Text({})",
                        self.arguments(std::slice::from_ref(item))
                    ),
                    ty => {
                        let is_wide = ty == Type::Double && ty != self.job.real;
                        let digits = if is_wide {
                            "16"
                        } else {
                            self.job.runtime.value("USING_DIGITS")
                        };
                        format!(
                            "Field::Number({} as f64, {digits})",
                            Cast.wrap(self.anchored(item))
                        )
                    }
                };
                format!(
                    "{}({}, &[{}])",
                    self.need("using"),
                    self.arguments(std::slice::from_ref(format)),
                    comma_list(items.iter().map(field))
                )
            }
            (method, [owner, rest @ ..]) if method.starts_with('.') => {
                format!(
                    "{}{}({})",
                    self.value(owner),
                    self.need(method),
                    self.arguments(rest)
                )
            }
            (name, _) => format!("{}({})", self.need(name), self.arguments(arguments)),
        };
        (text, Primary)
    }

    /// What is borrowed comes last, so that the other arguments can still read it.
    pub fn borrows_last(
        &self,
        routine: usize,
        mut items: Vec<(bool, String)>,
        state: &str,
    ) -> String {
        items.sort_by_key(|item| item.0);
        let state = self.reads_state[routine].then(|| state.to_owned());
        comma_list(items.into_iter().map(|item| item.1).chain(state))
    }

    fn call(&self, routine: usize, arguments: &[Value]) -> String {
        let argument = |value: &Value| match self.program.whole_array(value) {
            Some(array)
                if self.program.routines[self.routine]
                    .parameters
                    .contains(&array) =>
            {
                (true, self.name(array))
            }
            Some(array) => (true, format!("&mut {}", self.name(array))),
            None => (false, self.owned(value)),
        };
        let arguments =
            self.borrows_last(routine, arguments.iter().map(argument).collect(), "state");
        let call = format!("{}({arguments})", self.program.routines[routine].name);
        if self.groups[routine] == self.groups[self.routine] {
            format!("{}(|| {call})", self.need("nested"))
        } else {
            call
        }
    }
}
