//! The machine's state, and the simplest things that instructions do with it.

use std::collections::VecDeque;
use std::rc::Rc;

use language::diagnostic::{Cause, Diagnostic};
use language::dialects::Rules;
use language::resolve::program::RoutineId;

use super::array::{Array, Arrays};
use super::event::{Answer, Request};
use super::fast::Fast;
use super::frame::{Frame, Progression, Reference, Saved, Traps};
use super::library::devices::{Devices, Settings};
use super::memory::{Memory, Text};
use super::real::Real;
use super::step::{Pause, Step, Value};
use crate::compile::code::{Code, Operand, Reg};

const REGISTERS: usize = 1 << 16;

/// `N` is the float that its registers hold. They hold integers too.
pub struct Vm<N> {
    pub code: Rc<Code>,
    pub rules: Rules,
    pub fast: Fast<N>,
    /// How many more instructions run before `fast` is made. Code that runs once would not repay it.
    pub warm_up: i64,
    /// The variables have values from other code, after CHAIN or a command at the prompt.
    pub has_inherited: bool,
    /// The next instruction. While one runs, it is the one after.
    pub pc: usize,
    /// What is left of the budget.
    pub fuel: i64,

    pub numbers: Box<[N; REGISTERS]>,
    pub texts: Vec<Text>,
    /// Where strings are built, so that a result may replace its own operand.
    pub scratch: Text,
    pub arrays: Arrays<N>,
    pub memory: Memory,

    pub frames: Vec<Frame<N>>,
    /// How many of the frames are calls.
    pub calls: usize,
    pub saved: Saved<N>,
    /// The limit and step of each loop, in dialects that keep no frames for loops.
    pub loops: Vec<Progression<N>>,
    /// For the first DEF of each name, the DEF of that name that has run last.
    pub meanings: Vec<Option<RoutineId>>,
    pub traps: Traps,
    pub next_datum: usize,
    pub warnings: VecDeque<Diagnostic>,
    pub devices: Devices,
}

impl<N: Real> Vm<N> {
    pub fn new(code: Rc<Code>, settings: Settings) -> Self {
        let numbers = vec![N::ZERO; REGISTERS].into_boxed_slice().try_into();
        let mut vm = Self {
            rules: code.program.rules,
            fast: Fast::default(),
            warm_up: 0,
            has_inherited: false,
            pc: 0,
            fuel: 0,
            numbers: numbers.unwrap_or_else(|_| unreachable!("the length is REGISTERS")),
            texts: Vec::new(),
            scratch: Text::new(),
            arrays: Arrays::default(),
            memory: Memory::new(settings.max_memory),
            frames: Vec::new(),
            calls: 0,
            saved: Saved::default(),
            loops: Vec::new(),
            meanings: Vec::new(),
            traps: Traps::default(),
            next_datum: 0,
            warnings: VecDeque::new(),
            devices: Devices::new(&code.program, settings),
            code,
        };
        vm.fit_to_code();
        vm
    }

    /// Sizes the tables for the code, and loads its constants.
    pub fn fit_to_code(&mut self) {
        let (code, symbols) = (&self.code, self.code.program.symbols.len());
        (self.fast, self.warm_up) = (Fast::default(), code.ops.len() as i64);
        self.frames.iter_mut().for_each(Frame::forget_cell);
        for &(register, value) in &code.constants {
            self.numbers[usize::from(register)] = N::from_f64(value);
        }
        self.texts.resize_with(symbols, Text::new);
        self.texts.extend(code.texts.iter().cloned());
        self.meanings.resize(code.routines.len(), None);
        self.loops.resize(code.loop_count, Progression::finished());
        self.devices
            .reached
            .resize(code.program.statements.len(), false);
        self.make_room_for_arrays(symbols);
    }

    /// The arrays of any open calls move up, past those of the new symbols.
    fn make_room_for_arrays(&mut self, symbols: usize) {
        let (Arrays { all, bindings }, saved) = (&mut self.arrays, &mut self.saved);
        let added = bindings.len()..symbols;
        let elements = saved
            .references
            .iter_mut()
            .filter_map(|reference| match reference {
                Reference::Element(binding, _) => Some(binding),
                Reference::Register(_) | Reference::Saved(_) => None,
            });
        let bound = bindings
            .iter_mut()
            .chain(&mut saved.bindings)
            .chain(elements);
        bound
            .filter(|at| **at >= added.start)
            .for_each(|at| *at += added.len());
        all.splice(
            added.start..added.start,
            added.clone().map(|_| Array::default()),
        );
        bindings.extend(added);
    }

    /// CLEAR.
    pub fn reset(&mut self) {
        let symbols = self.arrays.bindings.len();
        self.fuel -= symbols as i64;
        self.numbers[..symbols].fill(N::ZERO);
        self.texts[..symbols].fill_with(Text::new);
        self.arrays.all.fill_with(Array::default);
        self.meanings.fill(None);
        self.forget_frames();
        self.memory.forget_all();
        self.devices.files.forget_fields();
        self.next_datum = 0;
    }

    /// Drops all that holds an address.
    pub fn forget_frames(&mut self) {
        self.frames.clear();
        self.arrays.all.truncate(self.arrays.bindings.len());
        self.arrays.bindings = (0..self.arrays.all.len()).collect();
        (self.calls, self.saved) = (0, Saved::default());
        self.traps.handlers.clear();
        self.traps.caught = None;
    }

    pub fn real(&self, register: Reg) -> N {
        self.numbers[usize::from(register)]
    }

    pub fn number(&self, operand: Operand) -> f64 {
        self.real(operand.reg()).to_f64()
    }

    pub fn text(&self, operand: Operand) -> &[char] {
        &self.texts[operand.slot() as usize]
    }

    pub fn string(&self, operand: Operand) -> String {
        self.text(operand).iter().collect()
    }

    pub fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Text(_) => Value::Text(self.text(operand).to_vec()),
            _ => Value::Number(self.number(operand)),
        }
    }

    pub fn set(&mut self, to: Operand, value: &Value) -> Step {
        match value {
            Value::Number(number) => self.set_number(to.reg(), *number),
            Value::Text(text) => self.set_text(to.slot(), text),
        }
    }

    /// The answer to `request`, if this is the second time that the instruction runs.
    pub fn ask(&mut self, request: impl FnOnce(&mut Self) -> Request) -> Step<Answer> {
        self.devices
            .answer
            .take()
            .ok_or_else(|| Box::new(Pause::Ask(request(self))))
    }

    /// Reports something that the running instruction survives.
    pub fn warn(&mut self, code: Cause, message: impl Into<String>) {
        self.warnings.push_back(Diagnostic::warning(
            code,
            self.code.spans[self.pc - 1],
            message,
        ));
        self.fuel = 0;
    }
}
