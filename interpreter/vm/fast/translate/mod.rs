//! From the bytecode to primitives.

mod builder;
mod calls;
mod values;
mod whole;

use language::dialects::builtin::Builtin;
use language::resolve::program::{Relation, SymbolId};

use super::run::{Fast, Place};
use super::superinstructions::Primitive::{self, *};
use crate::compile::code::Operand::{Number, Text};
use crate::compile::code::{Address, Code, Op, Operand, Reg, ZERO};
use crate::real::Real;
use builder::{Action, Builder, Value, act, aimed, narrow};

/// `inherited` says that the variables have values from other code.
pub fn translate<N: Real>(code: &Code, inherited: bool) -> Fast<N> {
    build(code, inherited).finish()
}

fn build(code: &Code, inherited: bool) -> Builder<'_> {
    let mut builder = Builder::new(code, whole::Fractions::of(code, inherited));
    for (at, &op) in code.ops.iter().enumerate() {
        builder.move_to(at);
        if builder.instruction(op).is_none() {
            builder.leave_to_execute();
        }
        builder.fractions.pass(at);
    }
    builder
}

/// Each of these returns `None` if there are no primitives for its case.
impl Builder<'_> {
    fn instruction(&mut self, op: Op) -> Option<()> {
        let code = self.code;
        let compares_texts = !code.program.rules.running.ignores_trailing_spaces;
        let (to, value) = match op {
            Op::Move { to, from } => (to, self.take(from)),
            Op::Convert { ty, to, a } => (Number(to), self.convert(ty, a)),
            Op::Negate { to, a } => (Number(to), self.unary(Number(a), &[negate])),
            Op::Not { to, a } => {
                let (bits, value) = (code.program.rules.running.logic_bits?, self.take(Number(a)));
                (
                    Number(to),
                    self.then(value, aimed(1 << (bits - 1), act(not, &[]))),
                )
            }
            Op::Arithmetic { operator, to, a, b } => (Number(to), self.arithmetic(operator, a, b)?),
            Op::Join { to, a, b } => (Text(to), self.joined(Text(a), Text(b))),
            Op::Compare { relation, to, a, b } => {
                let action = |relation| act(compare, &[0, relation as u16]);
                (Number(to), self.relate(relation, a, b, action))
            }
            Op::CompareTexts { relation, to, a, b } if compares_texts => {
                let value = self.of_texts(order, &[Text(a), Text(b)], 0)?;
                (
                    Number(to),
                    self.then(value, act(compare, &[ZERO, relation as u16])),
                )
            }
            Op::Builtin {
                builtin: Builtin::Rnd,
                to,
                arguments,
            } => {
                let value = self.take(
                    code.list(arguments)
                        .first()
                        .copied()
                        .unwrap_or(Number(ZERO)),
                );
                let mut actions = self.then(value, act(random, &[arguments.count])).actions;
                actions.push(act(store, &[to.reg()]));
                self.commit(actions);
                return Some(());
            }
            Op::Builtin {
                builtin,
                to,
                arguments,
            } => (to, self.builtin(builtin, code.list(arguments))?),
            Op::Get {
                to,
                array,
                subscripts,
            } => (to, self.get(to, array, code.list(subscripts))?),
            Op::Fetch {
                to: to @ Text(_),
                depth,
            } => (to, Value::of_text(Place::Referent(depth))),
            Op::Store {
                from: from @ Text(_),
                depth,
            } => {
                let value = self.take(from);
                self.commit_text(Place::Referent(depth), value);
                return Some(());
            }
            Op::Fetch { to, depth } => (to, Value::default().after(vec![act(fetch, &[depth])])),
            Op::Set {
                from,
                array,
                subscripts,
            } => return self.set(from, array, code.list(subscripts)),
            Op::Call(site) => return self.call(&code.calls[site as usize]),
            Op::JumpIfTexts { .. } if !compares_texts => return None,
            _ => return self.effect(op).map(|actions| self.commit(actions)),
        };
        self.give(to, value);
        Some(())
    }

    /// An instruction that gives no value.
    fn effect(&mut self, op: Op) -> Option<Vec<Action>> {
        Some(match op {
            Op::Store { from, depth } => self.on_value(from, act(put, &[depth])),
            Op::Jump(target) => vec![aimed(target, act(jump, &[]))],
            Op::JumpIf {
                relation,
                a,
                b,
                target,
            } => {
                let action = |relation| aimed(target, act(branch_on(relation), &[]));
                self.relate(relation, a, b, action).actions
            }
            Op::JumpIfTexts {
                relation,
                a,
                b,
                target,
            } => {
                let (primitive, b_operand) = match relation {
                    Relation::Equal | Relation::NotEqual => {
                        (if_same, (relation == Relation::Equal).into())
                    }
                    _ => (if_ordered, relation as u16),
                };
                let mut actions = self
                    .of_texts(primitive, &[Text(a), Text(b)], b_operand)?
                    .actions;
                actions.last_mut()?.1.target = target;
                actions
            }
            Op::On {
                selector,
                gosub: calls,
                first,
                count,
            } => {
                // A GOSUB finds where to come back to from its origin.
                if calls {
                    self.flush();
                }
                let rounds = !self.fractions.is_whole(selector);
                let mut actions = self
                    .unary(Number(selector), &[whole][..rounds.into()])
                    .actions;
                actions.push(act(on, &[count, calls.into()]));
                let choices = &self.code.choices[first as usize..][..count.into()];
                actions.extend(choices.iter().map(|&choice| aimed(choice, act(jump, &[]))));
                actions
            }
            Op::Gosub(target) => vec![aimed(target, act(gosub, &[]))],
            Op::Return => vec![act(go_back, &[])],
            Op::For {
                counter,
                limit,
                step,
                tests_first: false,
                ..
            } => vec![act(open, &[counter, limit, step])],
            Op::For {
                counter,
                from,
                limit,
                step,
                ..
            } => self.test_first(from, &[counter, limit, step]),
            Op::LoopStart {
                id,
                counter,
                from,
                limit,
                step,
            } => self.test_first(from, &[counter, limit, step, narrow(id)?]),
            Op::Next {
                suggested: Some((counter, body)),
                ..
            } => self.close(next, counter, 0, body)?,
            Op::LoopNext { id, counter, body } => self.close(next_paired, counter, id, body)?,
            Op::Require(name) => vec![aimed(name.0, act(require, &[]))],
            Op::Leave => self.leave()?,
            Op::Read(Text(to)) => vec![act(
                read_text,
                &[self.add_parts(&[Place::Register(to).into()])?],
            )],
            Op::Read(to) => vec![act(read, &[]), act(store, &[to.reg()])],
            Op::Restore(index) => vec![aimed(index, act(rewind, &[]))],
            _ => return None,
        })
    }

    fn on_value(&mut self, operand: Operand, action: Action) -> Vec<Action> {
        let value = self.take(operand);
        self.then(value, action).actions
    }

    fn set(&mut self, from: Operand, array: SymbolId, subscripts: &[Operand]) -> Option<()> {
        let value = self.take(from);
        let (place, before) = self.place(array, subscripts)?;
        if let Text(_) = from {
            self.commit_text(place, value.after(before));
            return Some(());
        }
        let (primitive, mut operands) = self.element(place, [set, set2, set_local, set2_local])?;
        let actions = match value.register() {
            // In a loop that fills a list, the counter is in the accumulator.
            Some(register)
                if primitive == set && before.is_empty() && self.held != Some(register) =>
            {
                let subscript = std::mem::replace(&mut operands.b, register);
                vec![act(load, &[subscript]), (set_at, operands)]
            }
            _ => {
                self.then(value.after(before), (primitive, operands))
                    .actions
            }
        };
        self.commit(actions);
        Some(())
    }

    /// The body of such a loop comes after a jump past its end. It finds both from its origin, so
    /// that must be its own instruction.
    fn test_first(&mut self, from: Reg, operands: &[u16]) -> Vec<Action> {
        self.flush();
        self.on_value(
            Number(from),
            aimed(self.at + 2, act(test_and_open, operands)),
        )
    }

    fn close(
        &mut self,
        primitive: Primitive,
        counter: Reg,
        id: u32,
        body: Address,
    ) -> Option<Vec<Action>> {
        let ty = self.code.program.symbol(SymbolId(counter)).ty;
        let operands = [
            counter,
            ty as u16,
            narrow(self.at.checked_sub(body)?)?,
            narrow(id)?,
        ];
        Some(self.on_value(Number(counter), aimed(body, act(primitive, &operands))))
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

#[cfg(test)]
mod tests {
    use language::detect::parse;
    use language::source::Source;

    use crate::compile::{Options, compile};

    /// The primitives of line 20, with the variables as line 10 leaves them.
    fn primitives(first: &str, second: &str, inherited: bool) -> String {
        let text = format!("10 {first}:PRINT\n20 {second}\n");
        let program = parse(Source::decode("", text.as_bytes()).unwrap(), None);
        let code = compile(&program.into(), Options::default());
        let start = code.starts[code.program.line_starts[1]];
        let actions = super::build(&code, inherited).actions.into_iter();
        let names = actions
            .filter(|it| it.1.origin >= start)
            .map(|it| format!("{:?} ", it.0));
        names.collect::<String>().replace(" give_up ", "")
    }

    #[test]
    fn only_a_subscript_that_may_have_a_fraction_is_tested() {
        let (read, whole, tested) = (
            "X=A(I-1)*2",
            "get multiply",
            "load add whole get_at multiply",
        );
        for (first, inherited, wanted) in [
            ("I=INT(RND(1)*9):I=I+1", false, whole),
            ("READ I:DATA 1,2", false, whole),
            ("READ I:DATA 1,2.5", false, tested),
            ("B(1)=1/2:J=B(2):I=J+1", false, tested),
            ("FOR I=1 TO 2 STEP .5:NEXT", false, tested),
            ("INPUT I", false, tested),
            ("I=1", true, tested),
        ] {
            let wanted = format!("{wanted} check_and_store");
            assert_eq!(primitives(first, read, inherited), wanted, "{first}");
        }
    }

    #[test]
    fn strings_that_change_places_are_copied_once() {
        let swap = "T$=A$(I):A$(I)=A$(I+H):A$(I+H)=T$";
        assert_eq!(primitives("H=2", swap, false), "assign_plain swap_texts");
    }
}
