//! Rust expressions.

use super::Rust;
use crate::emit::common::{Precedence, Written, commas, infix, quoted, symbol, terms};
use crate::value::{Helper, Operator, Relation, Type, Value};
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

fn cast(written: Written, ty: &str) -> Written {
    (format!("{} as {ty}", Cast.wrap(written)), Cast)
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
        self.literal(value).and_then(Value::text).is_some()
    }

    /// A helper borrows strings and arrays.
    fn arguments<'v>(&self, values: impl IntoIterator<Item = &'v Value>) -> String {
        commas(values, |value| {
            let is_lent = self.type_of(value) == Type::Text && !self.is_str(value)
                || self.program.whole_array(value).is_some();
            format!("{}{}", if is_lent { "&" } else { "" }, self.value(value))
        })
    }

    pub fn owned(&self, value: &Value) -> String {
        match value {
            _ if self.type_of(value) != Type::Text => self.value(value),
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
        match self.type_of(item) {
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
        let length = text[start..].find([' ', ')', ',']);
        let end = length.map_or(text.len(), |length| start + length);
        let ty = self.type_name(self.type_of(value));
        (format!("{}_{ty}{}", &text[..end], &text[end..]), precedence)
    }

    fn method<'v>(
        &self,
        receiver: &Value,
        name: &str,
        rest: impl IntoIterator<Item = &'v Value>,
    ) -> Written {
        let (receiver, rest) = (Primary.wrap(self.anchored(receiver)), self.arguments(rest));
        (format!("{receiver}.{name}({rest})"), Primary)
    }

    pub fn cast(&self, value: &Value, ty: &str) -> String {
        cast(self.anchored(value), ty).0
    }

    fn comparison(&self, relation: Relation, left: &Value, right: &Value) -> String {
        let is_order = !matches!(relation, Relation::Equal | Relation::NotEqual);
        let needs_str = is_order
            && self.type_of(left) == Type::Text
            && (self.is_str(left) || self.is_str(right));
        let side = |value: &Value| match value {
            _ if needs_str && !self.is_str(value) => self.value(value) + ".as_str()",
            _ if is_untyped(left) && is_untyped(right) => Sum.wrap(self.anchored(value)),
            _ => Sum.wrap(self.written(value)),
        };
        let mut first = side(left);
        // After a cast, `<` would open a list of type parameters.
        if relation == Relation::Less && first.rsplit(' ').nth(1) == Some("as") {
            first = format!("({first})");
        }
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
            Value::Arithmetic(operator, left, right) => {
                return match operator {
                    Operator::Quotient => self.method(left, "div_euclid", [&**right]),
                    Operator::Remainder => self.method(left, "rem_euclid", [&**right]),
                    _ => infix(*operator, self.written(left), self.written(right)),
                };
            }
            Value::Compare(relation, left, right) => {
                return (self.comparison(*relation, left, right), Comparison);
            }
            Value::Logic(logic, ..) => {
                let (own, inner) = Precedence::of_logic(*logic);
                let sign = if logic.and { "&" } else { "|" }.repeat(2 - usize::from(logic.eager));
                let terms = terms(value, *logic).into_iter().map(|it| part(it, inner));
                return (Vec::from_iter(terms).join(&format!(" {sign} ")), own);
            }
            Value::Text(text) => quoted(text, |code| format!("\\u{{{code:x}}}")),
            Value::Flag(flag) => flag.to_string(),
            Value::Variable(variable) => self.name(*variable) + self.cloning(value),
            Value::Element(array, subscripts) => {
                let (name, index) = (self.name(*array), self.index(subscripts));
                let is_lent = |call: &Value| self.program.lent_arrays(call).contains(array);
                let borrows = |part: &Value| {
                    self.own.borrows.changes_state(part) || part.callee().is_some() && is_lent(part)
                };
                if value.contains(borrows) {
                    let block = format!("{{ let at_ = {index}; {name}[at_].to_owned() }}");
                    return (block, Precedence::Conditional);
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
        let is_text = self.type_of(place) == Type::Text && !self.is_str(place);
        if self.own.must_clone && is_text {
            ".clone()"
        } else {
            ""
        }
    }

    /// The method that rounds a float as this helper does.
    fn rounding(&self, name: &str, arguments: &[Value]) -> Option<Written> {
        let method = match name {
            "floor" | "ceil" => name,
            "fix" => "trunc",
            "nearest" => "round",
            _ => return None,
        };
        Some(self.method(&arguments[0], method, []))
    }

    /// A float that is rounded and used as a float may be too large for any integer.
    fn converted(&self, ty: Type, inner: &Value) -> Written {
        let (name, arguments) = inner.as_helper().unwrap_or_default();
        match self.rounding(name, arguments) {
            Some(rounded) if self.type_of(&arguments[0]) == ty => rounded,
            rounded => cast(
                rounded.unwrap_or_else(|| self.anchored(inner)),
                self.type_name(ty),
            ),
        }
    }

    fn helper(&self, Helper { name, gives, .. }: Helper, arguments: &[Value]) -> Written {
        if let Some(rounded) = (name != "fix")
            .then(|| self.rounding(name, arguments))
            .flatten()
        {
            return cast(rounded, "i64");
        }
        let inside = match (name, arguments) {
            ("fix", [real]) => return cast(self.anchored(real), "i64"),
            ("abs" | "min" | "max", [first, rest @ ..]) => return self.method(first, name, rest),
            ("power", [base, exponent]) if gives == Type::Int => {
                let (base, exponent) = (Primary.wrap(self.anchored(base)), self.written(exponent));
                return (format!("{base}.pow({})", cast(exponent, "u32").0), Primary);
            }
            ("fill", [array, filler]) if !self.is_str(filler) => {
                let (array, filler) = (self.value(array), self.value(filler));
                return (format!("{array}.{}(&{filler})", self.need(name)), Primary);
            }
            (_, [owner, rest @ ..]) if self.job.runtime.is_method(name) => {
                if name.starts_with("print_") {
                    self.need("printable_number");
                }
                return self.method(owner, self.need(name), rest);
            }
            ("whole", [real]) => self.anchored(real).0,
            ("integer" | "long", [real]) => self.method(real, "into", []).0,
            ("join", _) => format!("&[{}]", self.arguments(arguments)),
            ("using", [format, Value::List(items)]) => {
                let fields = commas(items, |item| self.field(item));
                format!("{}, &[{fields}]", self.arguments([format]))
            }
            _ => self.arguments(arguments),
        };
        (format!("{}({inside})", self.need(name)), Primary)
    }

    /// A value for PRINT USING.
    fn field(&self, item: &Value) -> String {
        let digits = match self.type_of(item) {
            Type::Text => return format!("Field::Text({})", self.arguments([item])),
            Type::Double if self.job.real != Type::Double => "16",
            _ => &self.job.runtime.settings.values["USING_DIGITS"],
        };
        format!("Field::Number({}, {digits})", self.cast(item, "f64"))
    }

    /// What is borrowed comes last, so that the other arguments can still read it.
    pub fn borrows_last(
        &self,
        callee: usize,
        mut items: Vec<(bool, String)>,
        state: String,
    ) -> String {
        items.extend(self.own.borrows.reads_state[callee].then_some((true, state)));
        items.sort_by_key(|item| item.0);
        commas(items, |item| item.1)
    }

    pub fn is_recursive(&self, callee: usize) -> bool {
        self.own.groups[callee] == self.own.groups[self.routine]
    }

    fn call(&self, callee: usize, arguments: &[Value]) -> String {
        let argument = |value: &Value| match self.program.whole_array(value) {
            Some(array) if self.current().parameters.contains(&array) => (true, self.name(array)),
            Some(array) => (true, format!("&mut {}", self.name(array))),
            None => (false, self.owned(value)),
        };
        let arguments = arguments.iter().map(argument).collect();
        let arguments = self.borrows_last(callee, arguments, "state".into());
        let call = format!("{}({arguments})", self.program.routines[callee].name);
        if self.is_recursive(callee) {
            format!("{}(|| {call})", self.need("nested"))
        } else {
            call
        }
    }
}
