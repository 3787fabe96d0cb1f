//! The instructions that only give a value.

use language::dialects::builtin::Builtin;
use language::dialects::rules::Rounding;
use language::resolve::program::{Operator, Relation, SymbolId, Type};

use super::builder::{Action, Builder, Value, act, aimed, stored};
use crate::compile::code::Operand::{Number, Text};
use crate::compile::code::{ONE, Operand, Reg, ZERO};
use crate::fast::run::{Index, Part, Place};
use crate::fast::superinstructions::Primitive::{self, *};

/// Each of these returns `None` if there are no primitives for its case.
impl Builder<'_> {
    /// Adds a primitive, with a check before it if it would hide an overflow.
    pub fn then(&self, mut value: Value, action @ (primitive, operands): Action) -> Value {
        let size = self.constant(operands.a).map_or(f64::MAX, f64::abs);
        value.may_overflow = match primitive {
            // These pass on an overflow, and cannot cause one.
            add | subtract_from if size < 1e9 => value.may_overflow,
            multiply if size <= 1.0 => value.may_overflow,
            divide if (1.0..f64::MAX).contains(&size) => value.may_overflow,
            negate | abs | truncate | round | nearest | whole => value.may_overflow,
            add | subtract | subtract_from | multiply | divide | square | sqrt | single => true,
            // These give up on one.
            floor | short | long | modulo | not | and | or | xor | get_at | get2_at | set_at
            | on => false,
            _ => {
                value
                    .actions
                    .extend(value.may_overflow.then(|| act(check, &[])));
                matches!(primitive, divide_into | power | function)
            }
        };
        value.actions.push(action);
        value
    }

    pub fn unary(&mut self, a: Operand, primitives: &[Primitive]) -> Value {
        let value = self.take(a);
        primitives.iter().fold(value, |value, &primitive| {
            self.then(value, act(primitive, &[]))
        })
    }

    /// One side goes in the accumulator, and the other is the operand `a`. `backward` is for when
    /// the accumulator has the right side.
    fn binary(&mut self, a: Reg, b: Reg, forward: Action, backward: Option<Action>) -> Value {
        let (right, left) = (self.take(Number(b)), self.take(Number(a)));
        let prefers_right = right.register().is_none_or(|register| {
            left.register()
                .is_some_and(|a| self.constant(a).is_some() || self.held == Some(register))
        });
        let (value, mut other, (primitive, mut operands)) = match backward.filter(|_| prefers_right)
        {
            Some(backward) => (right, left, backward),
            None => (left, right, forward),
        };
        // The result is checked, and these pass an overflow on to it.
        other.may_overflow &= !matches!(primitive, add | subtract | subtract_from | multiply);
        let mut before = Vec::new();
        operands.a = self.in_register(other, &mut before);
        self.then(value.after(before), (primitive, operands))
    }

    /// A register that has the value, once what this puts first among the `actions` has run.
    fn in_register(&mut self, value: Value, actions: &mut Vec<Action>) -> Reg {
        value.register().unwrap_or_else(|| {
            let spare = self.spare();
            actions.splice(..0, stored(value, spare));
            spare
        })
    }

    /// A subscript or a count. What is added to it is a small constant, or any variable if it is
    /// `for_text`.
    fn take_index(&mut self, operand: Operand, actions: &mut Vec<Action>, for_text: bool) -> Index {
        let is_whole = self.fractions.is_whole(operand.reg());
        let mut value = self.unary(operand, if is_whole { &[] } else { &[whole] });
        // An overflow is out of range in any case.
        value.may_overflow = false;
        // A load and one more primitive, as in `MID$(A$,I+J,1)`.
        let is_short = for_text && value.actions.len() == 2;
        let is_small = |register| self.constant(register).is_some_and(|it| it.abs() < 1e4);
        let added = value.actions.pop_if(|(primitive, operands)| {
            *primitive == add && (is_short || is_small(operands.a))
        });
        Index(
            self.in_register(value, actions),
            added.map_or(ZERO, |added| added.1.a),
        )
    }

    /// A string that is one part.
    fn take_part(&mut self, operand: Operand, actions: &mut Vec<Action>) -> Part {
        let value = self.take_if(operand, |value| value.parts.len() == 1);
        actions.splice(..0, value.actions);
        value.parts[0]
    }

    /// A primitive that reads these strings.
    pub fn of_texts(&mut self, primitive: Primitive, texts: &[Operand], b: u16) -> Option<Value> {
        let (mut actions, mut parts) = (Vec::new(), Vec::new());
        for &text in texts.iter().rev() {
            parts.insert(0, self.take_part(text, &mut actions));
        }
        let primitive = self.specialised(primitive, &parts);
        actions.push(act(primitive, &[self.add_parts(&parts)?, b]));
        Some(Value::default().after(actions))
    }

    pub fn convert(&mut self, ty: Type, a: Reg) -> Value {
        let is_whole = self.fractions.is_whole(a);
        let primitives: &[Primitive] = match (ty, self.code.program.rules.running.to_integer) {
            (Type::Integer, _) if is_whole => &[short],
            (Type::Integer, Rounding::Down) => &[floor, short],
            (Type::Integer, Rounding::Nearest) => &[round, short],
            (Type::Integer, Rounding::TowardsZero) => &[truncate, short],
            (Type::Integer, Rounding::Even) => &[nearest, short],
            (Type::Long, _) if is_whole => &[long],
            (Type::Long, _) => &[nearest, long],
            (Type::Single, _) => &[single],
            (Type::Double | Type::Text, _) => &[],
        };
        self.unary(Number(a), primitives)
    }

    pub fn arithmetic(&mut self, operator: Operator, a: Reg, b: Reg) -> Option<Value> {
        let logic_bits = self.code.program.rules.running.logic_bits;
        let (forward, backward) = match operator {
            Operator::Add => (add, Some(add)),
            Operator::Subtract => (subtract, Some(subtract_from)),
            Operator::Multiply => (multiply, Some(multiply)),
            Operator::Divide | Operator::IntegerDivide => (divide, Some(divide_into)),
            Operator::Power if self.constant(b) == Some(2.0) => {
                return Some(self.unary(Number(a), &[square]));
            }
            Operator::Power => (power, None),
            Operator::Mod | Operator::Remainder => (modulo, None),
            Operator::Min => (min, Some(min)),
            Operator::Max => (max, Some(max)),
            Operator::And if logic_bits.is_some() => (and, Some(and)),
            Operator::Or if logic_bits.is_some() => (or, Some(or)),
            Operator::Xor if logic_bits.is_some() => (xor, Some(xor)),
            _ => return None,
        };
        let action = |primitive| aimed(1 << (logic_bits.unwrap_or(1) - 1), act(primitive, &[]));
        let value = self.binary(a, b, action(forward), backward.map(action));
        Some(match operator {
            Operator::IntegerDivide => self.then(value, act(truncate, &[])),
            _ => value,
        })
    }

    /// `action` gives the primitive that tests a relation.
    pub fn relate(
        &mut self,
        relation: Relation,
        a: Reg,
        b: Reg,
        action: impl Fn(Relation) -> Action,
    ) -> Value {
        let mirrored = match relation {
            Relation::Less => Relation::Greater,
            Relation::LessOrEqual => Relation::GreaterOrEqual,
            Relation::Greater => Relation::Less,
            Relation::GreaterOrEqual => Relation::LessOrEqual,
            Relation::Equal | Relation::NotEqual | Relation::Always => relation,
        };
        self.binary(a, b, action(relation), Some(action(mirrored)))
    }

    pub fn joined(&mut self, a: Operand, b: Operand) -> Value {
        let (mut right, mut left) = (self.take(b), self.take(a));
        left.actions.append(&mut right.actions);
        left.parts.append(&mut right.parts);
        left
    }

    pub fn builtin(&mut self, builtin: Builtin, arguments: &[Operand]) -> Option<Value> {
        use Builtin::*;
        let mut actions = Vec::new();
        Some(match (builtin, arguments) {
            (Int | Round | Fix, &[a]) if self.fractions.is_whole(a.reg()) => self.take(a),
            (Int, &[a]) => self.unary(a, &[floor]),
            (Round, &[a]) => self.unary(a, &[round]),
            (Fix, &[a]) => self.unary(a, &[truncate]),
            (Abs, &[a]) => self.unary(a, &[abs]),
            (Sgn, &[a]) => self.unary(a, &[sign]),
            (Sqr, &[a]) => self.unary(a, &[sqrt]),
            (Min, &[a, b]) => self.arithmetic(Operator::Min, a.reg(), b.reg())?,
            (Max, &[a, b]) => self.arithmetic(Operator::Max, a.reg(), b.reg())?,
            (Len, _) => self.of_texts(length, arguments, 0)?,
            (Asc | PcAsc, _) => self.of_texts(first_code, arguments, 0)?,
            (Val, _) => self.of_texts(digits, arguments, 0)?,
            (Instr, [Text(_), _]) => self.of_texts(find, arguments, ONE)?,
            (Instr, [start, texts @ ..]) if self.fractions.is_whole(start.reg()) => {
                self.flush();
                self.of_texts(find, texts, start.reg())?
            }
            (Chr | PcChr, &[code]) => {
                let place = Place::Character(self.take_index(code, &mut actions, true));
                Value::of_text(place).after(actions)
            }
            (Left | Right | Mid, [text, numbers @ ..]) => {
                let (start, count) = numbers.split_at((builtin == Mid).into());
                let keep = count
                    .first()
                    .map(|&count| self.take_index(count, &mut actions, true));
                let start = start
                    .first()
                    .map(|&start| self.take_index(start, &mut actions, true));
                let is_unsliced =
                    |value: &Value| matches!(value.parts[..], [part] if part == part.place.into());
                let mut value = self.take_if(*text, is_unsliced);
                value.parts[0] = Part {
                    start,
                    keep,
                    is_right: builtin == Right,
                    ..value.parts[0]
                };
                value.actions.append(&mut actions);
                value
            }
            (_, &[a]) => {
                // In the order of `FUNCTIONS`.
                let index = [Atn, Cos, Exp, Log, Sin, Tan]
                    .iter()
                    .position(|&known| known == builtin)?;
                let value = self.take(a);
                self.then(value, act(function, &[index as u16]))
            }
            _ => return None,
        })
    }

    /// An element, and the actions that its subscripts need.
    pub fn place(
        &mut self,
        array: SymbolId,
        subscripts: &[Operand],
    ) -> Option<(Place, Vec<Action>)> {
        let (mut actions, is_text) = (Vec::new(), self.code.program.symbol(array).ty == Type::Text);
        let place = match *subscripts {
            [i] => Place::List(array.0, self.take_index(i, &mut actions, is_text)),
            [i, j] => {
                let j = self.take_index(j, &mut actions, is_text);
                Place::Table(array.0, self.take_index(i, &mut actions, is_text), j)
            }
            _ => return None,
        };
        Some((place, actions))
    }

    pub fn get(&mut self, to: Operand, array: SymbolId, subscripts: &[Operand]) -> Option<Value> {
        let (place, mut actions) = self.place(array, subscripts)?;
        if let Text(_) = to {
            return Some(Value::of_text(place).after(actions));
        }
        let mut action = self.element(place, [get, get2, get_local, get2_local])?;
        // A last subscript that has just been computed stays in the accumulator: its `store` goes.
        let last = if action.0 == get {
            action.1.b
        } else {
            action.1.c
        };
        if matches!(action.0, get | get2) && actions.pop_if(|it| it.1.a == last).is_some() {
            action.0 = if action.0 == get { get_at } else { get2_at };
        }
        actions.push(action);
        Some(Value::default().after(actions))
    }

    /// The one of these that suits: for a global list or table, or a call's list or table.
    pub fn element(&self, place: Place, primitives: [Primitive; 4]) -> Option<Action> {
        let (array, rank, [i, j]) = match place {
            Place::List(array, i) => (array, 1, [i, Index(ZERO, ZERO)]),
            Place::Table(array, i, j) => (array, 2, [i, j]),
            _ => return None,
        };
        let is_local = !self.is_global(array);
        let mut action = act(
            primitives[2 * usize::from(is_local) + rank - 1],
            &[array, i.0, j.0],
        );
        action.1.biases = [self.constant(i.1)?, self.constant(j.1)?];
        Some(action)
    }
}
