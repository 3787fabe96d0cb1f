//! Keeps track of what the accumulator holds, and so of which loads, checks and stores are needed.

use language::dialects::builtin::Builtin;
use language::limits;
use language::resolve::program::{Datum, Operator, Type};

use crate::compile::code::{Address, Code, Op, Operand, Reg};
use crate::fast::run::{Cell, Fast, NO_ENTRY, Operands, RETURNING};
use crate::fast::superinstructions::Primitive::{self, *};
use crate::fast::superinstructions::{handlers_for, loop_handler_for};
use crate::real::Real;

// The compiler never uses the last few hundred registers.
pub const ZERO: Reg = Reg::MAX;
pub const ONE: Reg = ZERO - 1;
/// From here down.
pub const SPARE: Reg = ONE - 1;
/// There is a jump after so many primitives, which bounds the depth of the handlers' calls.
const LONGEST_RUN: usize = 80;

/// Operands in the order `a`, `b`, `c`, `d`.
pub fn with<const COUNT: usize>(values: [u16; COUNT]) -> Operands {
    let value = |index: usize| values.get(index).copied().unwrap_or(0);
    Operands {
        a: value(0),
        b: value(1),
        c: value(2),
        d: value(3),
        ..Operands::default()
    }
}

pub fn numbered(target: u32) -> Operands {
    Operands {
        target,
        ..Operands::default()
    }
}

pub fn narrow(value: u32) -> Option<u16> {
    value.try_into().ok()
}

pub struct Builder<'a> {
    pub code: &'a Code,
    /// The instruction that is being translated.
    pub at: Address,
    primitives: Vec<Primitive>,
    operands: Vec<Operands>,
    entries: Vec<u32>,
    /// The cells whose `target` is still an instruction's address.
    jumps: Vec<u32>,
    /// For each instruction, whether control can reach it other than from the one before.
    pub is_target: Vec<bool>,
    /// The value of each constant's register.
    constants: Vec<f64>,

    /// The register whose value the accumulator has.
    held: Option<Operand>,
    /// That value is new, and has not been stored yet.
    is_pending: bool,
    may_have_overflowed: bool,
    is_whole: bool,
    /// A view has been set aside, so nothing is stored until it has been compared.
    pub has_aside: bool,
    /// The first instruction whose result is not in its register.
    origin: Address,
    run_length: usize,
}

impl<'a> Builder<'a> {
    pub fn new(code: &'a Code) -> Self {
        let mut constants = vec![0.0; code.constants.len()];
        for &(register, value) in &code.constants {
            constants[usize::from(register) - limits::SYMBOLS] = value;
        }
        Self {
            code,
            at: 0,
            primitives: Vec::new(),
            operands: Vec::new(),
            entries: vec![NO_ENTRY; code.ops.len()],
            jumps: Vec::new(),
            is_target: targets(code),
            constants,
            held: None,
            is_pending: false,
            may_have_overflowed: false,
            is_whole: false,
            has_aside: false,
            origin: 0,
            run_length: 0,
        }
    }

    pub fn constant(&self, register: Reg) -> Option<f64> {
        let index = usize::from(register).checked_sub(limits::SYMBOLS)?;
        self.constants.get(index).copied()
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    fn is_always_whole(&self, register: Reg) -> bool {
        match self.code.program.symbols.get(usize::from(register)) {
            Some(symbol) => symbol.ty <= Type::Long,
            None => self
                .constant(register)
                .is_some_and(|value| value.fract() == 0.0),
        }
    }

    pub fn holds(&self, operand: Operand) -> bool {
        self.held == Some(operand)
    }

    pub fn move_to(&mut self, at: usize) {
        let is_too_long = self.run_length > LONGEST_RUN && !self.has_aside;
        if is_too_long || self.is_target[at] {
            self.flush();
            self.held = None;
        }
        self.at = at as Address;
        if is_too_long {
            self.is_target[at] = true;
            self.emit_jump(jump, Operands::default(), self.at);
        }
        if self.is_pending && !self.has_aside {
            self.set_aside_if_compared();
        }
    }

    /// In `A$(I)>A$(I+1)` or `LEFT$(W$,3)=V$(J)`, keeps the left side as a view, and spares its copy.
    fn set_aside_if_compared(&mut self) {
        use Operand::{Double, Number, Text};
        let (code, at) = (self.code, self.at as usize);
        let Some(left @ Text(slot)) = self.held else {
            return;
        };
        let (sum, second) = match code.ops[at] {
            Op::Arithmetic {
                operator: Operator::Add,
                to,
                ..
            } => (Some(Number(to)), at + 1),
            _ => (None, at),
        };
        // The instruction that makes the right side, and the operand that it takes as a number.
        let (right, taken) = match code.ops[second] {
            Op::Get { to, subscripts, .. } if subscripts.count == 1 => {
                (to, code.list(subscripts)[0])
            }
            Op::Builtin {
                builtin: Builtin::Left | Builtin::Right | Builtin::Mid,
                to,
                arguments,
            } if !code
                .list(arguments)
                .iter()
                .any(|argument| matches!(argument, Double(_))) =>
            {
                (to, code.list(arguments)[1])
            }
            _ => return,
        };
        let is_compared = matches!(code.ops[second + 1],
            Op::JumpIfTexts { a, b, .. } if a == slot && Text(b) == right);
        if is_compared
            && self.can_compare_texts()
            && !self.is_target[at..=second + 1].contains(&true)
            && code.is_read_once(left, self.at - 1)
            && code.is_read_once(right, second as Address)
            && sum.is_none_or(|sum| sum == taken && code.is_read_once(sum, self.at))
        {
            self.emit(set_aside, Operands::default());
            (self.held, self.is_pending, self.has_aside) = (None, false, true);
        }
    }

    pub fn can_compare_texts(&self) -> bool {
        self.code.text_count() <= u16::MAX.into()
            && !self.code.program.rules.running.ignores_trailing_spaces
    }

    /// Starts an instruction that could take any of `wanted` from the accumulator.
    pub fn begin(&mut self, wanted: &[Operand]) {
        let held = self.held.filter(|held| wanted.contains(held));
        if self.is_pending && held.is_some_and(|held| self.code.is_read_once(held, self.at - 1)) {
            self.is_pending = false;
            return;
        }
        if self.has_aside {
            return;
        }
        self.flush();
        self.origin = self.at;
        if held.is_none() || self.held.is_none() {
            self.held = None;
            self.entries[self.at as usize] = self.next_cell();
        }
    }

    /// Starts an instruction that needs `register` in the accumulator.
    pub fn take(&mut self, register: Reg) {
        self.begin(&[Operand::Number(register)]);
        self.load(register);
    }

    /// The same, for a primitive that needs `origin` to be the address of its own instruction.
    pub fn take_stored(&mut self, register: Reg) {
        self.flush();
        self.take(register);
    }

    pub fn take_text(&mut self, slot: u16) {
        let text = Operand::Text(slot.into());
        self.begin(&[text]);
        if !self.holds(text) {
            self.emit(view, with([slot]));
        }
        self.held = None;
    }

    pub fn load(&mut self, register: Reg) {
        if !self.holds(Operand::Number(register)) {
            self.emit(load, with([register]));
            self.held = Some(Operand::Number(register));
        }
    }

    /// Ends an instruction whose result is in the accumulator.
    pub fn gives(&mut self, to: Operand) {
        (self.held, self.is_pending) = (Some(to), true);
    }

    pub fn next_cell(&self) -> u32 {
        self.primitives.len() as u32
    }

    /// Makes the next cell the one to which the call that starts at `head` comes back.
    pub fn come_back_from(&mut self, head: u32) {
        self.operands[head as usize].target = self.next_cell();
        // A SUB may have nothing to restore, but its call still runs on into the next instruction.
        (self.held, self.origin, self.run_length) = (None, RETURNING, 1);
    }

    pub fn flush(&mut self) {
        if !std::mem::take(&mut self.is_pending) {
            return;
        }
        match self.held {
            Some(Operand::Text(slot)) => {
                self.emit(store_text, with([slot as u16]));
                self.held = None;
            }
            Some(number) => self.emit(store, with([number.reg()])),
            None => {}
        }
    }

    pub fn leave_to_execute(&mut self) {
        self.flush();
        (self.held, self.origin) = (None, self.at);
        let is_target = self.is_target[self.at as usize];
        if is_target {
            self.entries[self.at as usize] = self.next_cell();
        }
        if is_target || self.run_length > 0 {
            self.emit(give_up, Operands::default());
        }
    }

    pub fn emit(&mut self, primitive: Primitive, operands: Operands) {
        let size = self.constant(operands.a).map(f64::abs);
        self.may_have_overflowed = match primitive {
            // These pass on an overflow, and cannot cause one.
            add if size.is_some_and(|size| size < 1e9) => self.may_have_overflowed,
            multiply if size.is_some_and(|size| size <= 1.0) => self.may_have_overflowed,
            divide if size.is_some_and(|size| size >= 1.0) => self.may_have_overflowed,
            negate | abs | floor | truncate | round | nearest | view => self.may_have_overflowed,
            add | subtract | subtract_from | multiply | divide | square | sqrt | single => true,
            // These give up on one.
            check | short | long | get_at | set_at | get2 | get2_at | modulo => false,
            _ => {
                if self.may_have_overflowed {
                    self.emit(check, Operands::default());
                }
                matches!(primitive, divide_into | power | function)
            }
        };
        self.is_whole = match primitive {
            load | get_at | get2 | get2_at => self.is_always_whole(operands.a),
            add | subtract | subtract_from | multiply => {
                self.is_whole && self.is_always_whole(operands.a)
            }
            check | store | negate | abs | short | long | single => self.is_whole,
            _ => matches!(
                primitive,
                floor | truncate | round | nearest | modulo | and | or | xor | length
            ),
        };
        self.primitives.push(primitive);
        self.operands.push(Operands {
            origin: self.origin,
            ..operands
        });
        self.run_length = if primitive.ends_run() {
            0
        } else {
            self.run_length + 1
        };
    }

    pub fn emit_jump(&mut self, primitive: Primitive, operands: Operands, target: Address) {
        self.emit(primitive, Operands { target, ..operands });
        self.jumps.push(self.next_cell() - 1);
    }

    pub fn finish<N: Real>(mut self) -> Fast<N> {
        // Every handler has a cell after its own. No row has anything after `give_up`.
        self.emit(give_up, Operands::default());
        self.emit(give_up, Operands::default());
        let (mut loops, mut jumps) = (Vec::new(), vec![false; self.primitives.len()]);
        for &cell in &self.jumps {
            jumps[cell as usize] = true;
            let Operands { a, target, .. } = self.operands[cell as usize];
            let mut entry = self.entries[target as usize] as usize;
            // A loop brings its counter in the accumulator.
            if matches!(
                self.primitives[cell as usize],
                next | next_paired | test_and_open
            ) && (self.primitives[entry], self.operands[entry].a) == (load, a)
            {
                entry += 1;
            }
            self.operands[cell as usize].target = entry as u32;
            if let Some(distance) = (cell as usize).checked_sub(entry) {
                loops.push((entry, distance + 1));
            }
        }
        let cells = handlers_for(&self.primitives, &jumps)
            .into_iter()
            .zip(self.operands);
        let mut cells = Vec::from_iter(cells.map(|(handler, operands)| Cell { handler, operands }));
        for (start, size) in loops {
            if let Some(handler) = loop_handler_for(&self.primitives[start..][..size]) {
                cells[start].handler = handler;
            }
        }
        let program = &self.code.program;
        let number = |datum: &Datum| {
            let value = datum.item.number(&program.rules);
            N::from_f64(
                value
                    .filter(|_| !datum.item.malformed)
                    .unwrap_or(f64::INFINITY),
            )
        };
        Fast {
            cells,
            data_numbers: program.data.iter().map(number).collect(),
            entries: self.entries,
        }
    }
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
