//! From the bytecode to primitives.

mod accumulator;
mod calls;
mod swap;

pub use accumulator::ONE;
use language::dialects::builtin::Builtin;
use language::dialects::rules::Rounding;
use language::resolve::program::{Operator, Relation, Scope, SymbolId, Type};

use super::run::{Fast, Operands};
use super::superinstructions::Primitive::{self, *};
use crate::compile::code::Operand::{Number, Text};
use crate::compile::code::{Address, Code, Op, Operand, Reg};
use crate::real::{EXACT_INDEXES, Real};
use accumulator::{Builder, ZERO, narrow, numbered, with};

pub fn translate<N: Real>(code: &Code) -> Fast<N> {
    let mut builder = Builder::new(code);
    let mut at = 0;
    while let Some(&op) = code.ops.get(at) {
        builder.move_to(at);
        if let Some(last) = builder.swap() {
            at = last;
        } else if builder.instruction(op).is_none() {
            builder.leave_to_execute();
        }
        at += 1;
    }
    builder.finish()
}

/// Each of these returns `None`, before it emits anything, if there are no primitives for its case.
impl Builder<'_> {
    fn instruction(&mut self, op: Op) -> Option<()> {
        match op {
            Op::Move {
                to: Number(to),
                from,
            } => {
                self.take(from.reg());
                self.gives(Number(to));
            }
            Op::Move { to, from } => {
                narrow(to.slot())?;
                self.take_text(narrow(from.slot())?);
                self.gives(to);
            }
            Op::Convert { ty, to, a } => self.convert(ty, to, a),
            Op::Negate { to, a } => self.unary(negate, to, a),
            Op::Arithmetic { operator, to, a, b } => self.arithmetic(operator, to, a, b)?,
            Op::Join { to, a, b } => self.join(narrow(to)?, narrow(a)?, narrow(b)?),
            Op::Compare { relation, to, a, b } => {
                let (relation, other) = self.relate(relation, a, b);
                self.emit(compare, with([other, relation as u16]));
                self.gives(Number(to));
            }
            Op::CompareTexts { relation, to, a, b } => {
                let (relation, other) = self.relate_texts(relation, a, b)?;
                self.emit(order, other);
                self.emit(compare, with([ZERO, relation as u16]));
                self.gives(Number(to));
            }
            Op::Builtin {
                builtin,
                to,
                arguments,
            } => self.builtin(builtin, to, self.code.list(arguments))?,
            Op::Get {
                to,
                array,
                subscripts,
            } => self.get(to, array, self.code.list(subscripts))?,
            Op::Set {
                from,
                array,
                subscripts,
            } => self.set(from, array, self.code.list(subscripts))?,

            Op::Fetch {
                to: Number(to),
                depth,
            } => {
                self.plain(fetch, with([depth]));
                self.gives(Number(to));
            }
            Op::Store {
                from: Number(from),
                depth,
            } => {
                self.take(from);
                self.emit(put, with([depth]));
            }

            Op::Jump(target) => self.transfer(jump, target),
            Op::JumpIf {
                relation,
                a,
                b,
                target,
            } => {
                let (relation, other) = self.relate(relation, a, b);
                self.emit_jump(branch_on(relation), with([other]), target);
            }
            Op::JumpIfTexts {
                relation,
                a,
                b,
                target,
            } => {
                let (relation, other) = self.relate_texts(relation, a, b)?;
                match relation {
                    Relation::Equal => self.emit_jump(if_same, other, target),
                    Relation::NotEqual => self.emit_jump(if_different, other, target),
                    _ => {
                        let c = relation as u16;
                        self.emit_jump(if_ordered, Operands { c, ..other }, target);
                    }
                }
            }
            Op::On {
                selector,
                gosub: calls,
                first,
                count,
            } => {
                self.take_stored(selector);
                let (a, b) = (count, calls.into());
                self.emit(
                    on,
                    Operands {
                        a,
                        b,
                        ..numbered(self.next_cell() + 1)
                    },
                );
                for &choice in &self.code.choices[first as usize..][..count.into()] {
                    self.emit_jump(jump, Operands::default(), choice);
                }
            }
            Op::Gosub(target) => self.transfer(gosub, target),
            Op::Return => self.plain(go_back, Operands::default()),
            Op::For {
                counter,
                limit,
                step,
                tests_first: false,
                ..
            } => self.plain(open, with([counter, limit, step])),
            Op::For {
                counter,
                from,
                limit,
                step,
                ..
            } => self.test_first(from, with([counter, limit, step])),
            Op::LoopStart {
                id,
                counter,
                from,
                limit,
                step,
            } => self.test_first(from, with([counter, limit, step, narrow(id)?])),
            Op::Next {
                suggested: Some((counter, body)),
                ..
            } => self.close(next, counter, 0, body)?,
            Op::LoopNext { id, counter, body } => self.close(next_paired, counter, id, body)?,
            Op::Require(name) => self.plain(require, numbered(name.0)),
            Op::Call(site) => self.call(&self.code.calls[site as usize])?,
            Op::Leave => self.leave()?,
            Op::Read(Text(to)) => self.plain(read_text, with([narrow(to)?])),
            Op::Read(to) => {
                self.plain(read, Operands::default());
                self.gives(Number(to.reg()));
                self.flush();
            }
            Op::Restore(index) => self.plain(rewind, numbered(index)),
            _ => return None,
        }
        Some(())
    }

    fn plain(&mut self, primitive: Primitive, operands: Operands) {
        self.begin(&[]);
        self.emit(primitive, operands);
    }

    fn transfer(&mut self, primitive: Primitive, target: Address) {
        self.begin(&[]);
        self.emit_jump(primitive, Operands::default(), target);
    }

    fn unary(&mut self, primitive: Primitive, to: Reg, a: Reg) {
        self.take(a);
        self.emit(primitive, Operands::default());
        self.gives(Number(to));
    }

    fn convert(&mut self, ty: Type, to: Reg, a: Reg) {
        self.take(a);
        let primitives: &[Primitive] = match (ty, self.code.program.rules.running.to_integer) {
            (Type::Integer, _) if self.is_whole() => &[short],
            (Type::Integer, Rounding::Down) => &[floor, short],
            (Type::Integer, Rounding::Nearest) => &[round, short],
            (Type::Integer, Rounding::TowardsZero) => &[truncate, short],
            (Type::Integer, Rounding::Even) => &[nearest, short],
            (Type::Long, _) if self.is_whole() => &[long],
            (Type::Long, _) => &[nearest, long],
            (Type::Single, _) => &[single],
            (Type::Double | Type::Text, _) => &[],
        };
        for &primitive in primitives {
            self.emit(primitive, Operands::default());
        }
        self.gives(Number(to));
    }

    fn arithmetic(&mut self, operator: Operator, to: Reg, a: Reg, b: Reg) -> Option<()> {
        let logic_bits = self.code.program.rules.running.logic_bits;
        // The second is for when the accumulator holds the right side.
        let (forward, backward) = match operator {
            Operator::Add => (add, Some(add)),
            Operator::Subtract => (subtract, Some(subtract_from)),
            Operator::Multiply => (multiply, Some(multiply)),
            Operator::Divide => (divide, Some(divide_into)),
            Operator::Power if self.constant(b) == Some(2.0) => (square, None),
            Operator::Power => (power, None),
            Operator::Mod | Operator::Remainder => (modulo, None),
            Operator::IntegerDivide => (divide, None),
            Operator::Min => (min, Some(min)),
            Operator::Max => (max, Some(max)),
            Operator::And if logic_bits.is_some() => (and, Some(and)),
            Operator::Or if logic_bits.is_some() => (or, Some(or)),
            Operator::Xor if logic_bits.is_some() => (xor, Some(xor)),
            _ => return None,
        };
        let (primitive, first, other) = match backward {
            Some(backward) if self.holds(Number(b)) => (backward, b, a),
            _ => (forward, a, b),
        };
        self.take(first);
        let target = (1 << (logic_bits.unwrap_or(1) - 1)).min(EXACT_INDEXES as u32);
        self.emit(
            primitive,
            Operands {
                target,
                ..with([other])
            },
        );
        if operator == Operator::IntegerDivide {
            self.emit(truncate, Operands::default());
        }
        self.gives(Number(to));
        Some(())
    }

    /// Takes one side, and gives its relation to the other.
    fn relate(&mut self, relation: Relation, a: Reg, b: Reg) -> (Relation, Reg) {
        if self.holds(Number(b)) {
            self.take(b);
            (mirrored(relation), a)
        } else {
            self.take(a);
            (relation, b)
        }
    }

    fn relate_texts(&mut self, relation: Relation, a: u32, b: u32) -> Option<(Relation, Operands)> {
        if !self.can_compare_texts() {
            return None;
        }
        let (relation, taken, other) = if self.holds(Text(b)) {
            (mirrored(relation), b, a)
        } else {
            (relation, a, b)
        };
        self.take_text(taken as u16);
        let is_aside = std::mem::take(&mut self.has_aside);
        Some((relation, with([other as u16, is_aside.into()])))
    }

    fn join(&mut self, to: u16, a: u16, b: u16) {
        if self.holds(Text(a.into())) {
            self.take_text(a);
            self.emit(join_before, with([to, b]));
        } else {
            self.take_text(b);
            self.emit(if to == a { append } else { join_after }, with([to, a]));
        }
    }

    fn builtin(&mut self, builtin: Builtin, to: Operand, arguments: &[Operand]) -> Option<()> {
        use Builtin::*;
        let to_slot = narrow(to.slot())?;
        match (builtin, arguments) {
            (Int, &[Number(a)]) => self.unary(floor, to.reg(), a),
            (Round, &[Number(a)]) => self.unary(round, to.reg(), a),
            (Fix, &[Number(a)]) => self.unary(truncate, to.reg(), a),
            (Abs, &[Number(a)]) => self.unary(abs, to.reg(), a),
            (Sgn, &[Number(a)]) => self.unary(sign, to.reg(), a),
            (Sqr, &[Number(a)]) => self.unary(sqrt, to.reg(), a),
            (Min, &[Number(a), Number(b)]) => self.arithmetic(Operator::Min, to.reg(), a, b)?,
            (Max, &[Number(a), Number(b)]) => self.arithmetic(Operator::Max, to.reg(), a, b)?,
            (Rnd, [] | [Number(_)]) => {
                self.take(arguments.first().map_or(ZERO, |argument| argument.reg()));
                self.emit(random, with([arguments.len() as u16]));
                self.gives(to);
                self.flush();
            }
            (Chr, &[Number(a)]) => {
                self.take(a);
                self.emit(character, with([to_slot]));
            }
            (Len | Asc | Val, &[Text(text)]) => {
                self.take_text(narrow(text)?);
                let primitive = match builtin {
                    Len => length,
                    Asc => first_code,
                    _ => digits,
                };
                self.emit(primitive, Operands::default());
                self.gives(to);
            }
            (Instr, [start @ .., Text(text), Text(part)]) => {
                let (text, part) = (narrow(*text)?, narrow(*part)?);
                let start = start.first().map_or(ONE, |start| start.reg());
                self.view_with(text, start);
                self.emit(find, with([part]));
                self.gives(to);
            }
            (Left, &[Text(text), Number(count)]) => self.slice(to, text, &[(keep, count)])?,
            (Right, &[Text(text), Number(count)]) => self.slice(to, text, &[(keep_last, count)])?,
            (Mid, &[Text(text), Number(start)]) => self.slice(to, text, &[(skip, start)])?,
            (Mid, &[Text(text), Number(start), Number(count)]) => {
                self.slice(to, text, &[(skip, start), (keep, count)])?
            }
            (_, &[Number(a)]) => {
                // In the order of `FUNCTIONS`.
                let index = [Atn, Cos, Exp, Log, Sin, Tan]
                    .iter()
                    .position(|&known| known == builtin)?;
                self.take(a);
                self.emit(function, with([index as u16]));
                self.gives(to);
            }
            _ => return None,
        }
        Some(())
    }

    /// Starts an instruction that takes both a string and a number.
    pub fn view_with(&mut self, text: u16, number: Reg) {
        self.begin(&[Text(text.into()), Number(number)]);
        if !self.holds(Text(text.into())) {
            self.emit(view, with([text]));
        }
        self.load(number);
    }

    fn slice(&mut self, to: Operand, text: u32, steps: &[(Primitive, Reg)]) -> Option<()> {
        self.view_with(narrow(text)?, steps[0].1);
        for &(primitive, count) in steps {
            self.load(count);
            self.emit(primitive, Operands::default());
        }
        self.gives(to);
        Some(())
    }

    fn get(&mut self, to: Operand, array: SymbolId, subscripts: &[Operand]) -> Option<()> {
        let is_global = self.is_global(array);
        let (primitive, taken, other) = match (to, subscripts) {
            (Text(slot), [i]) if narrow(slot).is_some() => (view_at, i, i),
            (Text(slot), [i, j]) if narrow(slot).is_some() => (view2_at, j, i),
            (Number(_), [i]) => (if is_global { get_at } else { get_local_at }, i, i),
            (Number(_), [i, j]) if is_global && self.holds(*j) => (get2_at, j, i),
            (Number(_), [i, j]) => (if is_global { get2 } else { get2_local }, i, j),
            _ => return None,
        };
        self.take(taken.reg());
        self.emit(primitive, with([array.0, other.reg()]));
        self.gives(to);
        Some(())
    }

    fn set(&mut self, from: Operand, array: SymbolId, subscripts: &[Operand]) -> Option<()> {
        let is_global = self.is_global(array);
        let (primitive, taken, [b, c]) = match (from, subscripts) {
            (Text(slot), &[first, .., last] | &[first @ last]) if subscripts.len() < 3 => {
                self.view_with(narrow(slot)?, last.reg());
                let primitive = [set_text_at, set_text2_at][subscripts.len() - 1];
                self.emit(primitive, with([array.0, first.reg()]));
                return Some(());
            }
            (Number(value), &[i]) if is_global && !self.holds(from) => (set_at, i, [value, 0]),
            (Number(_), [i]) => (if is_global { set } else { set_local }, from, [i.reg(), 0]),
            (Number(_), [i, j]) => (
                if is_global { set2 } else { set2_local },
                from,
                [i.reg(), j.reg()],
            ),
            _ => return None,
        };
        self.take(taken.reg());
        self.emit(primitive, with([array.0, b, c]));
        Some(())
    }

    fn is_global(&self, array: SymbolId) -> bool {
        self.code.program.symbol(array).scope == Scope::Global
    }

    /// The body of such a loop comes after a jump past its end.
    fn test_first(&mut self, from: Reg, operands: Operands) {
        self.take_stored(from);
        self.emit_jump(test_and_open, operands, self.at + 2);
    }

    fn close(&mut self, primitive: Primitive, counter: Reg, id: u32, body: Address) -> Option<()> {
        let is_single = self.code.program.symbol(SymbolId(counter)).ty == Type::Single;
        let back = narrow(self.at.checked_sub(body)?)?;
        let operands = with([counter, is_single.into(), back, narrow(id)?]);
        self.take_stored(counter);
        self.emit_jump(primitive, operands, body);
        Some(())
    }
}

/// The relation with its sides changed over.
fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::Greater,
        Relation::LessOrEqual => Relation::GreaterOrEqual,
        Relation::Greater => Relation::Less,
        Relation::GreaterOrEqual => Relation::LessOrEqual,
        Relation::Equal | Relation::NotEqual | Relation::Always => relation,
    }
}

fn branch_on(relation: Relation) -> Primitive {
    match relation {
        Relation::Less => if_less,
        Relation::LessOrEqual => if_at_most,
        Relation::Equal => if_equal,
        Relation::NotEqual => if_unequal,
        Relation::GreaterOrEqual => if_at_least,
        Relation::Greater => if_greater,
        Relation::Always => jump,
    }
}
