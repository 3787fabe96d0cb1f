//! Gives out registers: variables first, then constants, then temporaries.

use foldhash::HashMap;
use language::limits;

use super::code::{Code, FIRST_TEMPORARY, ONE, Operand, Reg, Slot, ZERO};

/// A line cannot need more string temporaries than it has tokens.
pub const TEXT_TEMPORARIES: Slot = limits::TOKENS_PER_LINE as Slot + 100;

pub struct Registers {
    /// By the bits of their values.
    constants: HashMap<u64, Reg>,
    text_constants: Vec<Vec<char>>,
    first_text_temporary: Slot,
    in_use: Mark,
}

/// How many temporaries are in use.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    numbers: Reg,
    texts: Slot,
}

impl Registers {
    pub fn new(symbols: usize) -> Self {
        Self {
            constants: HashMap::from_iter([(0f64.to_bits(), ZERO), (1f64.to_bits(), ONE)]),
            text_constants: Vec::new(),
            first_text_temporary: symbols as Slot,
            in_use: Mark::default(),
        }
    }

    /// Returns `None` when the constants have filled their registers.
    pub fn constant(&mut self, value: f64) -> Option<Reg> {
        if let Some(&register) = self.constants.get(&value.to_bits()) {
            return Some(register);
        }
        let register = (limits::SYMBOLS + self.constants.len()) as Reg;
        (register < FIRST_TEMPORARY).then(|| {
            self.constants.insert(value.to_bits(), register);
            register
        })
    }

    pub fn text_constant(&mut self, text: &str) -> Slot {
        self.text_constants.push(text.chars().collect());
        self.first_text_temporary + TEXT_TEMPORARIES + self.text_constants.len() as Slot - 1
    }

    pub fn temporary(&mut self, text: bool) -> Operand {
        if text {
            self.in_use.texts += 1;
            Operand::Text(self.first_text_temporary + self.in_use.texts - 1)
        } else {
            self.in_use.numbers += 1;
            Operand::Number(FIRST_TEMPORARY + self.in_use.numbers - 1)
        }
    }

    /// Whether there are temporaries to spare, beyond all that a line could need.
    pub fn has_room(&self) -> bool {
        Slot::from(self.in_use.numbers).max(self.in_use.texts) < TEXT_TEMPORARIES / 2
    }

    pub fn mark(&self) -> Mark {
        self.in_use
    }

    pub fn release(&mut self, mark: Mark) {
        self.in_use = mark;
    }

    pub fn release_all(&mut self) {
        self.in_use = Mark::default();
    }

    /// The temporaries that are in use.
    pub fn live(&self) -> Vec<Operand> {
        let numbers = (0..self.in_use.numbers).map(|at| Operand::Number(FIRST_TEMPORARY + at));
        let texts = (0..self.in_use.texts).map(|at| Operand::Text(self.first_text_temporary + at));
        numbers.chain(texts).collect()
    }

    pub fn finish(self, code: &mut Code) {
        let constants = self.constants.into_iter();
        code.constants = constants
            .map(|(bits, register)| (register, f64::from_bits(bits)))
            .collect();
        code.text_temporaries =
            self.first_text_temporary..self.first_text_temporary + TEXT_TEMPORARIES;
        code.texts = vec![Vec::new(); TEXT_TEMPORARIES as usize];
        code.texts.extend(self.text_constants);
    }
}
