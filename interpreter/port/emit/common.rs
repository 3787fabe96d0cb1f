//! What the emitters of all languages have in common.

use std::collections::BTreeSet;

use language::diagnostic::is_unprintable;

use crate::code::{self, Program, Routine, Scope};
use crate::value::{Logic, Operator, Relation, Value, Var};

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
    /// Of an arithmetic operator, and of its right side. Floats are never regrouped.
    pub fn of(operator: Operator) -> (Self, Self) {
        match operator {
            Operator::Add | Operator::Subtract => (Self::Sum, Self::Product),
            _ => (Self::Product, Self::Cast),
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

pub fn comma_list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// The variables of one scope that the code names, in the order of their names.
pub fn variables_in(program: &Program, scope: Scope) -> Vec<Var> {
    let mut used = BTreeSet::new();
    for routine in &program.routines {
        code::walk_variables(&routine.body, &mut |variable| _ = used.insert(variable));
    }
    let mut found = Vec::from_iter(
        used.into_iter()
            .filter(|&v| program.variables[v].scope == scope),
    );
    // Constants keep the order of the listing.
    if scope != Scope::Constant {
        found.sort_by_key(|&variable| &program.variables[variable].name);
    }
    found
}

/// The arrays that a routine must make for itself.
pub fn local_arrays(program: &Program, routine: &Routine) -> BTreeSet<Var> {
    let mut arrays = BTreeSet::new();
    code::walk_variables(&routine.body, &mut |variable| {
        if program.is_array(variable)
            && program.is_local(variable)
            && !routine.parameters.contains(&variable)
        {
            arrays.insert(variable);
        }
    });
    arrays
}

/// The main program, and then the other routines that are called, in the order of the listing.
pub fn in_order(program: &Program) -> Vec<usize> {
    let mut order = Vec::from_iter(0..program.routines.len());
    order[1..].sort_by_key(|&routine| program.routines[routine].at);
    let callers = program.callers();
    order.retain(|&routine| routine == 0 || !callers[routine].is_empty());
    order
}

/// Whether the program takes anything from its DATA.
pub fn reads_data(program: &Program) -> bool {
    let mut reads = false;
    program.walk_values(&mut |_, value| {
        let name = if let Value::Named(name) = value {
            Some(*name)
        } else {
            value.as_helper().map(|helper| helper.0)
        };
        reads |= name.is_some_and(|name| name.starts_with("read_"));
    });
    reads
}
