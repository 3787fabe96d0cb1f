//! Puts off each instruction whose result is read only once, until it is read.
//!
//! Such a result is kept as the primitives that would compute it, and its reader adds its own to
//! them. So `t = I-1; t = A(t); t = t*2; X = t` becomes `get A(I-1), multiply 2, check_and_store X`.
//! They change nothing until the last, so if any gives up, `execute` can start from `t = I-1`.

use language::limits;
use language::resolve::program::{Datum, Scope, SymbolId};

use super::whole::Fractions;
use crate::compile::code::{Address, Code, Op, Operand, Reg};
use crate::fast::run::{Cell, Fast, NO_ENTRY, Operands, Part, Place};
use crate::fast::superinstructions::Primitive::{self, *};
use crate::fast::superinstructions::{handlers_for, loop_handler_for};
use crate::real::Real;

/// There is a jump after about so many primitives, which bounds the depth of the handlers' calls.
const LONGEST_RUN: usize = 80;

/// Until the end, a jump's `target` is an instruction, and `biases` has only what is added.
pub type Action = (Primitive, Operands<f64>);

/// A primitive with its operands, in the order `a`, `b`, `c`, `d`.
pub fn act(primitive: Primitive, values: &[u16]) -> Action {
    let [a, b, c, d] = std::array::from_fn(|at| values.get(at).copied().unwrap_or(0));
    (
        primitive,
        Operands {
            a,
            b,
            c,
            d,
            ..Operands::default()
        },
    )
}

pub fn aimed(target: u32, (primitive, operands): Action) -> Action {
    (primitive, Operands { target, ..operands })
}

pub fn narrow(value: u32) -> Option<u16> {
    value.try_into().ok()
}

/// A number is what its actions leave in the accumulator. A string is its parts joined, once its
/// actions have set the registers that they need.
#[derive(Default)]
pub struct Value {
    pub actions: Vec<Action>,
    pub may_overflow: bool,
    pub parts: Vec<Part>,
}

impl Value {
    pub fn of_text(place: Place) -> Self {
        Self {
            parts: vec![place.into()],
            ..Self::default()
        }
    }

    pub fn register(&self) -> Option<Reg> {
        match self.actions[..] {
            [(load, operands)] => Some(operands.a),
            _ => None,
        }
    }

    pub fn after(mut self, mut actions: Vec<Action>) -> Self {
        actions.append(&mut self.actions);
        Self { actions, ..self }
    }
}

pub struct Builder<'a> {
    pub code: &'a Code,
    pub fractions: Fractions,
    /// The instruction that is being translated.
    pub at: Address,
    /// The first of those that it has taken values from, or else the same.
    first: Address,
    /// The results that are put off, each with its register and its first instruction.
    pending: Vec<(Operand, Address, Value)>,
    /// The last of the registers that hold something for the primitives of one instruction.
    spare: Reg,
    /// The register whose value the accumulator has.
    pub held: Option<Reg>,

    pub actions: Vec<Action>,
    pub parts: Vec<Part>,
    pub entries: Vec<u32>,
    /// For each instruction, whether control can reach it other than from the one before.
    pub is_target: Vec<bool>,
    /// The value of each constant's register.
    constants: Vec<f64>,
    run_length: usize,
}

impl<'a> Builder<'a> {
    pub fn new(code: &'a Code, fractions: Fractions) -> Self {
        let mut constants = vec![0.0; code.constants.len()];
        for &(register, value) in &code.constants {
            constants[usize::from(register) - limits::SYMBOLS] = value;
        }
        Self {
            code,
            fractions,
            at: 0,
            first: 0,
            pending: Vec::new(),
            spare: 0,
            held: None,
            actions: Vec::new(),
            parts: Vec::new(),
            entries: vec![NO_ENTRY; code.ops.len()],
            is_target: targets(code),
            constants,
            run_length: 0,
        }
    }

    pub fn constant(&self, register: Reg) -> Option<f64> {
        let index = usize::from(register).checked_sub(limits::SYMBOLS)?;
        self.constants.get(index).copied()
    }

    pub fn spare(&mut self) -> Reg {
        self.spare = self.spare.wrapping_sub(1);
        self.spare
    }

    pub fn move_to(&mut self, at: usize) {
        (self.at, self.first) = (at as Address, at as Address);
        let size = |(_, _, value): &(_, _, Value)| 1 + value.actions.len() + value.parts.len();
        if self.run_length + self.pending.iter().map(size).sum::<usize>() > LONGEST_RUN {
            self.is_target[at] = true;
            self.commit(vec![aimed(self.at, act(jump, &[]))]);
        }
        if self.is_target[at] {
            self.flush();
            self.held = None;
        }
        if self.pending.is_empty() {
            // The compiler never uses the last few hundred.
            self.spare = 0;
        }
    }

    /// The value of an operand. An instruction takes its last operand first.
    pub fn take(&mut self, operand: Operand) -> Value {
        self.take_if(operand, |_| true)
    }

    /// The same, but a value that is not `usable` as it stands is put in its register.
    pub fn take_if(&mut self, operand: Operand, usable: fn(&Value) -> bool) -> Value {
        let operand = if let Operand::Double(register) = operand {
            Operand::Number(register)
        } else {
            operand
        };
        let is_wanted =
            |(register, _, value): &mut (_, _, _)| *register == operand && usable(value);
        if let Some((_, first, value)) = self.pending.pop_if(is_wanted) {
            self.first = first;
            return value;
        }
        if self.pending.iter().any(|pending| pending.0 == operand) {
            self.flush();
        }
        match operand {
            Operand::Text(slot) => Value::of_text(Place::Register(slot)),
            _ => Value::default().after(vec![act(load, &[operand.reg()])]),
        }
    }

    /// Ends an instruction that gives a value and does nothing else.
    pub fn give(&mut self, to: Operand, value: Value) {
        self.pending.push((to, self.first, value));
        if !self.code.is_read_once(to, self.at) {
            self.flush();
        }
    }

    /// Computes and stores all that has been put off.
    pub fn flush(&mut self) {
        for (to, first, value) in std::mem::take(&mut self.pending) {
            match to {
                Operand::Text(slot) => self.assign(Place::Register(slot), value, first),
                _ => self.emit(stored(value, to.reg()), first),
            }
        }
    }

    /// Ends an instruction that does something.
    pub fn commit(&mut self, actions: Vec<Action>) {
        self.flush();
        self.emit(actions, self.first);
    }

    pub fn commit_text(&mut self, place: Place, value: Value) {
        self.flush();
        self.assign(place, value, self.first);
    }

    fn assign(&mut self, place: Place, mut value: Value, origin: Address) {
        if self.ends_swap(place, &value) {
            return;
        }
        let appends = value.parts.len() > 1 && value.parts[0] == place.into();
        let mut parts = value.parts.split_off(appends.into());
        let last = parts.len() - 1;
        parts.insert(last, place.into());
        let ending = self.specialised(if appends { append } else { assign }, &parts[last..]);
        match self.add_parts(&parts) {
            Some(first) => value.actions.extend((0..=last as u16).map(|at| {
                act(
                    if usize::from(at) < last { join } else { ending },
                    &[first + at, at],
                )
            })),
            None => value.actions.push(act(give_up, &[])),
        }
        self.emit(value.actions, origin);
    }

    /// In `T$=A$(I): A$(I)=A$(J): A$(J)=T$`, as in every sort, the second assignment becomes an
    /// exchange of two buffers, and the third then has nothing to do. If the exchange gives up,
    /// `execute` runs both.
    fn ends_swap(&mut self, place: Place, value: &Value) -> bool {
        let (
            [
                ..,
                (assign_plain, before),
                (middle @ assign_plain, operands),
            ],
            // T$, A$(I), A$(I) and A$(J)
            [.., kept, saved, written, other],
        ) = (&mut self.actions[..], &self.parts[..])
        else {
            return false;
        };
        let is_swap = matches!((kept.place, saved.place, place),
                (Place::Register(_), Place::List(one, _), Place::List(two, _)) if one == two)
            && (before.b, operands.b, usize::from(before.a)) == (0, 0, self.parts.len() - 4)
            && saved == written
            && *other == place.into()
            && (value.actions.is_empty() && value.parts == [*kept])
            && !self.is_target[operands.origin as usize..=self.at as usize].contains(&true);
        if is_swap {
            (*middle, self.entries[operands.origin as usize]) = (swap_texts, NO_ENTRY);
        }
        is_swap
    }

    /// A quicker form of the primitive, if it has one for these parts.
    pub fn specialised(&self, primitive: Primitive, parts: &[Part]) -> Primitive {
        let is_plain = |part: &Part| {
            *part == part.place.into()
                && match part.place {
                    Place::List(array, _) => self.is_global(array),
                    place => matches!(place, Place::Register(_)),
                }
        };
        match primitive {
            _ if !parts.iter().all(is_plain) => primitive,
            assign => assign_plain,
            if_same => if_same_plain,
            if_ordered => if_ordered_plain,
            _ => primitive,
        }
    }

    pub fn is_global(&self, array: u16) -> bool {
        self.code.program.symbol(SymbolId(array)).scope == Scope::Global
    }

    /// Gives the index of the first, if an operand can hold that.
    pub fn add_parts(&mut self, parts: &[Part]) -> Option<u16> {
        let end = narrow((self.parts.len() + parts.len()) as u32)?;
        self.parts.extend(parts);
        Some(end - parts.len() as u16)
    }

    pub fn leave_to_execute(&mut self) {
        self.flush();
        let has_given_up = matches!(self.actions.last(), Some((give_up, _)));
        if self.is_target[self.first as usize] || !has_given_up {
            self.emit(vec![act(give_up, &[])], self.first);
            // It would only give up again.
            if !self.is_target[self.first as usize] {
                self.entries[self.first as usize] = NO_ENTRY;
            }
        }
    }

    pub fn emit(&mut self, actions: Vec<Action>, origin: Address) {
        let is_held = matches!(actions[..], [(load, first), ..] if self.held == Some(first.a));
        if !is_held {
            self.held = None;
            if let Some(entry) = self.entries.get_mut(origin as usize) {
                *entry = self.actions.len() as u32;
            }
        }
        for (primitive, operands) in actions {
            if primitive == load && self.held == Some(operands.a) {
                continue;
            }
            self.held = match primitive {
                load | store | check_and_store => Some(operands.a),
                if_less | if_at_most | if_equal | if_unequal | if_at_least | if_greater | set
                | set_at | set2 => self.held,
                _ => None,
            };
            self.run_length = if primitive.ends_run() {
                0
            } else {
                self.run_length + 1
            };
            self.actions
                .push((primitive, Operands { origin, ..operands }));
        }
    }

    pub fn finish<N: Real>(mut self) -> Fast<N> {
        // Every handler has a cell after its own. No row has anything after `give_up`.
        self.actions.extend([act(give_up, &[]); 2]);
        let primitives = Vec::from_iter(self.actions.iter().map(|action| action.0));
        let (mut handlers, mut cells) = (handlers_for(&primitives), Vec::new());
        for (cell, &(primitive, operands)) in self.actions.iter().enumerate() {
            let Operands {
                a,
                b,
                c,
                d,
                biases,
                mut target,
                origin,
            } = operands;
            if primitive == on {
                target = cell as u32 + 1;
            } else if primitive.jumps() {
                let mut entry = self.entries[target as usize] as usize;
                // A loop brings its counter in the accumulator.
                let is_loop = matches!(primitive, next | next_paired | test_and_open);
                entry += usize::from(
                    is_loop && (primitives[entry], self.actions[entry].1.a) == (load, a),
                );
                if let Some(handler) = primitives.get(entry..=cell).and_then(loop_handler_for) {
                    handlers[entry] = handler;
                }
                target = entry as u32;
            }
            let biases = biases.map(|offset| N::BIAS + N::from_f64(offset));
            cells.push(Operands {
                a,
                b,
                c,
                d,
                biases,
                target,
                origin,
            });
        }
        let program = &self.code.program;
        let number = |datum: &Datum| {
            let value = datum
                .item
                .number(&program.rules)
                .filter(|_| !datum.item.malformed);
            N::from_f64(value.unwrap_or(f64::INFINITY))
        };
        let cells = handlers.into_iter().zip(cells);
        Fast {
            cells: cells
                .map(|(handler, operands)| Cell { handler, operands })
                .collect(),
            entries: self.entries,
            parts: self.parts,
            data_numbers: program.data.iter().map(number).collect(),
        }
    }
}

pub fn stored(mut value: Value, to: Reg) -> Vec<Action> {
    let primitive = if value.may_overflow {
        check_and_store
    } else {
        store
    };
    value.actions.push(act(primitive, &[to]));
    value.actions
}

fn targets(code: &Code) -> Vec<bool> {
    let mut is_target = vec![false; code.ops.len() + 2];
    let entries = code.routines.iter().map(|routine| &routine.entry);
    for &target in code.choices.iter().chain(entries) {
        is_target[target as usize] = true;
    }
    for (at, mut op) in code.ops.iter().copied().enumerate() {
        match op {
            Op::Gosub(_) | Op::On { .. } => is_target[at + 1] = true,
            Op::For {
                tests_first: true, ..
            }
            | Op::LoopStart { .. } => is_target[at + 2] = true,
            _ => {}
        }
        if let Some(&mut target) = op.target_mut() {
            is_target[target as usize] = true;
        }
    }
    is_target
}
