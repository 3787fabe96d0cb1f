//! What the expressions of all languages have in common.

use language::diagnostic::is_unprintable;

use crate::value::{Logic, Operator, Relation, Value};

/// A string literal. Languages differ in how they write a character's code.
pub fn quoted(text: &str, by_code: impl Fn(u32) -> String) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            '\n' => literal += "\\n",
            '\r' => literal += "\\r",
            _ if is_unprintable(c) || c.is_control() || (!c.is_ascii() && c.is_whitespace()) => {
                literal += &by_code(c.into())
            }
            _ => literal.push(c),
        }
    }
    literal + "\""
}

pub fn symbol(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => "<",
        Relation::LessOrEqual => "<=",
        Relation::Equal => "==",
        Relation::NotEqual => "!=",
        Relation::GreaterOrEqual => ">=",
        Relation::Greater => ">",
    }
}

/// Floats are never regrouped, so the right side must bind more tightly.
pub fn infix(operator: Operator, left: Written, right: Written) -> Written {
    let (own, tighter) = match operator {
        Operator::Add | Operator::Subtract => (Precedence::Sum, Precedence::Product),
        _ => (Precedence::Product, Precedence::Cast),
    };
    let (left, right) = (own.wrap(left), tighter.wrap(right));
    (format!("{left} {} {right}", sign(operator)), own)
}

pub fn sign(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Divide => "/",
        Operator::Quotient => "//",
        Operator::Remainder => "%",
    }
}

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Cast,
    Unary,
    Power,
    Primary,
}

/// The text of an expression, and the precedence of its outermost operator.
pub type Written = (String, Precedence);

impl Precedence {
    /// Of AND or OR, and of its operands. An eager one is written with the operator for bits.
    pub fn of_logic(Logic { and, eager }: Logic) -> (Self, Self) {
        match (eager, and) {
            (true, _) => (Self::Bitwise, Self::Unary),
            (false, true) => (Self::And, Self::Not),
            (false, false) => (Self::Or, Self::Not),
        }
    }

    /// Puts an expression in brackets if it binds less tightly than this.
    pub fn wrap(self, (text, precedence): Written) -> String {
        if precedence < self {
            format!("({text})")
        } else {
            text
        }
    }
}

/// The conditions that `value` joins with one operator.
pub fn terms(value: &Value, logic: Logic) -> Vec<&Value> {
    match value {
        Value::Logic(same, left, right) if *same == logic => {
            [terms(left, logic), terms(right, logic)].concat()
        }
        _ => vec![value],
    }
}

/// What `write` makes of each item, with commas between.
pub fn commas<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    Vec::from_iter(items.into_iter().map(write)).join(", ")
}
