//! Names a variable by the part that it plays in the code, where the listing's words do not say.
//!
//! Each name claims only what the code shows. `N=0` ... `N=N+1` is a count, but of what is not known.

use crate::code::{Op, Program};
use crate::value::{Operator, Type, Value, Var};

/// A name, and the reason for it.
pub type Role = (&'static str, &'static str);

/// How the program stores and uses a variable.
#[derive(Clone, Default)]
pub struct Usage<'a> {
    pub values: Vec<&'a Value>,
    pub is_counter: bool,
    /// Whether it is ever the first subscript of a grid, and the second.
    subscripts: [bool; 2],
    is_grid: bool,
    is_subscript: bool,
}

pub fn usages(program: &Program) -> Vec<Usage<'_>> {
    let mut all = vec![Usage::default(); program.variables.len()];
    for (routine, stmt) in program.statements() {
        for (to, value) in program.flows(routine, &stmt.op) {
            let is_new = *value != Value::Variable(to);
            all[to].values.extend(is_new.then(|| value.unconverted()));
        }
        if let Op::Unpack(places, source @ Value::Helper(..)) = &stmt.op {
            for to in places.iter().filter_map(|place| place.0.variable()) {
                all[to].values.push(source);
            }
        }
        if let Some(count) = stmt.op.count() {
            all[count.variable].is_counter = true;
        }
    }
    // A table of players and shares has two subscripts too, but neither is a place.
    let (mut pairs, mut has_neighbours) = (Vec::new(), vec![[false; 2]; all.len()]);
    for value in program.values() {
        if let Value::Element(_, subscripts) = value {
            for subscript in subscripts.iter().filter_map(Value::variable) {
                all[subscript].is_subscript = true;
            }
        }
        if let Value::Element(array, subscripts) = value
            && let [first, second] = &subscripts[..]
        {
            has_neighbours[*array][0] |= first.offset().1 != 0.0;
            has_neighbours[*array][1] |= second.offset().1 != 0.0;
            if let (Value::Variable(first), Value::Variable(second)) = (first, second) {
                pairs.push([*array, *first, *second]);
            }
        }
    }
    for [array, first, second] in pairs {
        let declared = program.array(array).filter(|it| it.at.is_some());
        let bounds = declared.and_then(|it| it.bounds.as_deref());
        if matches!(bounds, Some([a, b]) if a == b) || has_neighbours[array] == [true; 2] {
            all[array].is_grid = true;
            all[first].subscripts[0] = true;
            all[second].subscripts[1] = true;
        }
    }
    all
}

pub fn is_reply(value: &Value) -> bool {
    let name = value.helper_name();
    name.starts_with("ask") || name.starts_with("next_")
}

/// Whether it comes from RND, and from no variable but its bounds.
pub fn is_roll(value: &Value) -> bool {
    let draws = |part: &Value| matches!(part.helper_name(), "rnd" | "rnd_of" | "randint");
    value.helper_name() == "randint"
        || value.contains(draws) && value.all().all(|part| part.variable().is_none())
}

/// What one store makes of a variable, as the singular, the plural and the reason.
fn effect(program: &Program, variable: Var, value: &Value) -> Option<[&'static str; 3]> {
    let is_whole = program.type_of(value) == Type::Int;
    let update = match value {
        Value::Arithmetic(operator, own, by) if own.variable() == Some(variable) => {
            Some((*operator, by.constant()))
        }
        _ => None,
    };
    Some(match (update, value.as_helper().unwrap_or_default()) {
        (Some((Operator::Add, Some(1.0))), _) => ["count", "counts", "it only goes up by 1"],
        (Some((Operator::Subtract, Some(1.0))), _) => ["remaining", "", "it only goes down by 1"],
        (_, ("rnd", _)) => ["chance", "chances", "RND sets it"],
        _ if is_whole && is_roll(value) => ["roll", "rolls", "it is a random integer"],
        (_, (name, _)) if name.starts_with("ask") => ["reply", "replies", "INPUT sets it"],
        (_, ("read_text", _)) => ["datum", "texts", "READ sets it"],
        (_, ("read_number" | "read_int", _)) => ["datum", "table", "READ sets it"],
        (_, ("len", _)) => ["length", "lengths", "LEN sets it"],
        (_, ("asc", _)) => ["code", "codes", "ASC sets it"],
        (_, ("mid" | "left" | "right", [.., Value::Number(1.0, _)])) => {
            ["char", "chars", "it is one character of a string"]
        }
        _ => return None,
    })
}

pub fn role(program: &Program, variable: Var, usage: &Usage) -> Option<Role> {
    let about = &program.variables[variable];
    // X and Y say more than this would, and X is often the column.
    match usage
        .subscripts
        .map(|it| it && !about.name.starts_with(['x', 'y']))
    {
        [true, false] => return Some(("row", "it is the first subscript of a grid")),
        [false, true] => return Some(("col", "it is the second subscript of a grid")),
        _ if usage.is_grid => return Some(("grid", "it is square, or its cells have neighbours")),
        _ if about.ty == Type::Flag => return Some(("flag", "it is only true or false")),
        _ => {}
    }
    let (literals, others): (Vec<&Value>, Vec<_>) =
        usage.values.iter().partition(|it| it.is_literal());
    let mut effects = others.iter().map(|value| effect(program, variable, value));
    let [one, many, reason] = effects
        .next()?
        .filter(|&first| effects.all(|it| it == Some(first)))?;
    // Any other literal is a second way in which it is set.
    let suits = |literal: &&Value| match one {
        "remaining" => literal.constant() > Some(0.0),
        "count" => matches!(literal.constant(), Some(0.0 | 1.0)),
        _ => **literal == Value::zero(program.type_of(literal)),
    };
    let name = if about.array.is_some() { many } else { one };
    let is_true = match one {
        // What steps through an array is a position.
        "count" | "remaining" if usage.is_subscript => false,
        "remaining" => about.array.is_none() && !literals.is_empty(),
        _ => true,
    };
    (is_true && !usage.is_counter && literals.iter().all(suits)).then_some((name, reason))
}
