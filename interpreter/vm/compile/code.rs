//! The bytecode: three-address instructions, and the tables that they refer to.
//!
//! Numbers and strings have a register file each, `R` and `S` in the comments below. A variable's
//! register has the number of its symbol. Constants and temporaries come after the variables.

use std::ops::Range;
use std::rc::Rc;

use language::diagnostic::Diagnostic;
use language::dialects::builtin::Builtin;
use language::limits;
use language::resolve::program::{Operator, Program, Relation, RoutineId, SymbolId, Type};
use language::source::Span;

/// A number's register. Every value of this type is in range, so no access needs a check.
pub type Reg = u16;
/// A string's register.
pub type Slot = u32;
/// An index into [`Code::ops`]. While compiling, it is a label.
pub type Address = u32;

/// The first two constants.
pub const ZERO: Reg = limits::SYMBOLS as Reg;
pub const ONE: Reg = ZERO + 1;
/// Registers from here up hold the parts of an expression.
pub const FIRST_TEMPORARY: Reg = 63_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Number(Reg),
    /// A double that is to be shown with all its digits, where plain numbers are single.
    Double(Reg),
    Text(Slot),
    Array(SymbolId),
}

impl Operand {
    /// The program's types are checked, so the caller knows which kind of operand this is.
    pub fn reg(self) -> Reg {
        if let Self::Number(register) | Self::Double(register) = self {
            register
        } else {
            0
        }
    }

    pub fn slot(self) -> Slot {
        if let Self::Text(slot) = self { slot } else { 0 }
    }

    pub fn array(self) -> SymbolId {
        if let Self::Array(array) = self {
            array
        } else {
            SymbolId(0)
        }
    }
}

/// A run of [`Code::operands`].
#[derive(Clone, Copy, Debug, Default)]
pub struct List {
    pub start: u32,
    pub count: u16,
}

#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Op {
    /// `to = from`, for numbers or strings.
    Move { to: Operand, from: Operand },
    /// `R[to] = far_constants[constant]`, for a constant that has no register.
    Load { to: Reg, constant: u32 },
    /// `R[to] = R[a]`, rounded to an integer or to a single.
    Convert { ty: Type, to: Reg, a: Reg },
    /// `R[to] = -R[a]`
    Negate { to: Reg, a: Reg },
    /// `R[to] = NOT R[a]`
    Not { to: Reg, a: Reg },
    /// `R[to] = R[a] operator R[b]`
    Arithmetic { operator: Operator, to: Reg, a: Reg, b: Reg },
    /// `S[to] = S[a] + S[b]`
    Join { to: Slot, a: Slot, b: Slot },
    /// `R[to] = R[a] relation R[b]`, as the dialect's true or 0.
    Compare { relation: Relation, to: Reg, a: Reg, b: Reg },
    /// `R[to] = S[a] relation S[b]`
    CompareTexts { relation: Relation, to: Reg, a: Slot, b: Slot },
    /// `to = builtin(arguments)`. One that gives nothing leaves `to` alone.
    Builtin { builtin: Builtin, to: Operand, arguments: List },

    /// Makes `array`. `bounds` holds the lower bounds if it `has_lowest`, and then the upper ones.
    Dim { array: SymbolId, bounds: List, has_lowest: bool, keeps: bool },
    /// `to = array(subscripts)`
    Get { to: Operand, array: SymbolId, subscripts: List },
    /// `array(subscripts) = from`
    Set { from: Operand, array: SymbolId, subscripts: List },

    /// `to` = what the reference refers to that is `depth` from the top of their stack.
    Fetch { to: Operand, depth: u16 },
    /// The same place = `from`
    Store { from: Operand, depth: u16 },

    /// Goes to the address.
    Jump(Address),
    /// Goes to `target` if `R[a] relation R[b]`.
    JumpIf { relation: Relation, a: Reg, b: Reg, target: Address },
    /// Goes to `target` if `S[a] relation S[b]`.
    JumpIfTexts { relation: Relation, a: Slot, b: Slot, target: Address },
    /// Goes to, or calls, `choices[first + R[selector] - 1]`, if that is among the `count`.
    On { selector: Reg, gosub: bool, first: u32, count: u16 },
    /// Pushes a frame, and goes to the address.
    Gosub(Address),
    /// Pops the frames down to the last GOSUB's, and goes on after that GOSUB.
    Return,
    /// `R[counter] = R[from]`, and pushes a loop's frame. If it `tests_first` and the body is to
    /// run, it skips the jump that follows.
    For { counter: Reg, from: Reg, limit: Reg, step: Reg, tests_first: bool },
    /// Steps the innermost open loop on `counter`, and goes to its body or pops it. `suggested` is
    /// the counter and the body of the loop that this most likely is.
    Next { counter: Option<Reg>, suggested: Option<(Reg, Address)> },
    /// As `For` that tests first, but it keeps the limit and step in `loops[id]`, not in a frame.
    LoopStart { id: u32, counter: Reg, from: Reg, limit: Reg, step: Reg },
    /// Steps `R[counter]`, and goes to `body` unless it has passed the limit in `loops[id]`.
    LoopNext { id: u32, counter: Reg, body: Address },

    /// Makes this DEF the meaning of its name.
    Define(RoutineId),
    /// Fails unless a DEF of this name has run. It comes before a body that is compiled inline.
    Require(RoutineId),
    /// Pushes a frame, saves the routine's locals, passes the arguments of `calls[n]`, and enters.
    Call(u32),
    /// Pops the frames down to the last call's, restores what it saved, and gives the result.
    Leave,

    /// Sends the printing that follows to file `R[n]`, or back to the terminal.
    Channel(Option<Reg>),
    /// Prints a number or a string.
    Print(Operand),
    /// Prints `literals[n]`.
    PrintLiteral(u32),
    /// Prints `values` in the format `S[format]`.
    PrintUsing { format: Slot, values: List, ends_line: bool },
    /// Moves to the next print zone.
    NextZone,
    /// Ends the line.
    EndLine,
    /// Asks for the values of `inputs[n]`, and keeps them for `Take`.
    Input(u32),
    /// `to` = the next of those values. If an empty reply left none, goes to `otherwise`.
    Take { to: Operand, otherwise: Address },
    /// `to` = the next item of DATA.
    Read(Operand),
    /// Makes item `n` of DATA the next to be read.
    Restore(u32),

    /// Sends errors to `handler`, or nowhere. A local handler lasts only as long as this call.
    OnError { handler: Option<Address>, is_local: bool },
    /// Leaves the handler, for the statement that failed or for the one after it.
    Resume { next: bool },
    /// Leaves the handler, for the address.
    ResumeAt(Address),
    /// Fails with `faults[n]`.
    Raise(u32),
    /// Forgets variables, arrays, functions, frames and handlers.
    Reset,
    /// Ends the run with a note. At the prompt, CONT goes on from here.
    Stop,
    /// Closes all files, and ends the run with the status `R[n]`, or 0.
    End(Option<Reg>),
    /// Ends a command at the prompt, and leaves files open.
    Ready,

    /// Only in instrumented code: tells that statement `n` begins.
    Statement(u32),
    /// Only in instrumented code: tells that these are about to be compared.
    Compared(Operand, Operand),
    /// Only in instrumented code: tells that a variable or an element has been set.
    Assigned { symbol: SymbolId, value: Operand, subscripts: List },
}

impl Op {
    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump(target)
            | Self::JumpIf { target, .. }
            | Self::JumpIfTexts { target, .. }
            | Self::Gosub(target)
            | Self::Next {
                suggested: Some((_, target)),
                ..
            }
            | Self::LoopNext { body: target, .. }
            | Self::Take {
                otherwise: target, ..
            }
            | Self::OnError {
                handler: Some(target),
                ..
            }
            | Self::ResumeAt(target) => Some(target),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct RoutineCode {
    pub entry: Address,
    /// Those that are passed by value, and arrays.
    pub parameters: Vec<Operand>,
    /// Those that are passed by reference. A call pushes a reference for each.
    pub references: Vec<SymbolId>,
    /// With the parameters. A call saves these, and gives them fresh values.
    pub locals: Vec<Operand>,
    /// The numbers among them instead, if it is never open twice. A call need not save these.
    pub unsaved: Vec<Operand>,
    pub result: Option<Operand>,
    /// The result is among the locals.
    pub saves_result: bool,
    /// The ids of its loops, which a call saves too.
    pub loops: Range<usize>,
}

#[derive(Debug)]
pub struct CallSite {
    pub routine: RoutineId,
    pub arguments: List,
    /// What each reference is to.
    pub referents: Vec<Referent>,
    /// The temporaries that the caller still needs, and the locals that it lends. The call saves them.
    pub live: List,
    pub to: Operand,
}

/// An argument that is passed by reference.
#[derive(Clone, Copy, Debug)]
pub enum Referent {
    Global(SymbolId),
    /// A local or a temporary, which is at this index in [`CallSite::live`].
    Lent(usize),
    Element(SymbolId, List),
    /// The caller's own reference, at this depth.
    Passed(u16),
}

#[derive(Clone, Debug, Default)]
pub struct InputSite {
    pub channel: Option<Reg>,
    pub prompt: String,
    pub whole_line: bool,
    pub holds_line: bool,
    /// For each variable, whether it is a string.
    pub texts: Vec<bool>,
    /// For each, the size that a reply must be below, if a greater one is asked for again.
    pub limits: Vec<f64>,
}

#[derive(Debug)]
pub struct Code {
    pub program: Rc<Program>,
    /// The registers have 64 bits, so arithmetic on singles is followed by `Convert`.
    pub is_wide: bool,
    pub ops: Vec<Op>,
    /// The source of each instruction.
    pub spans: Vec<Span>,
    /// Where each statement starts, and then where the program ends.
    pub starts: Vec<Address>,
    /// The first statement that is a command at the prompt, or else the number of statements.
    pub first_command: usize,
    pub constants: Vec<(Reg, f64)>,
    pub far_constants: Vec<f64>,
    /// The first values of the string registers that follow the variables.
    pub texts: Vec<Vec<char>>,
    pub literals: Vec<String>,
    pub operands: Vec<Operand>,
    pub choices: Vec<Address>,
    pub routines: Vec<RoutineCode>,
    pub calls: Vec<CallSite>,
    pub inputs: Vec<InputSite>,
    pub faults: Vec<Diagnostic>,
    pub loop_count: usize,
    /// The string registers that are temporaries.
    pub text_temporaries: Range<Slot>,
    /// The instructions that set a temporary which may be read more than once, in order.
    pub reread: Vec<Address>,
}

impl Code {
    pub fn new(program: Rc<Program>, is_wide: bool, first_command: usize) -> Self {
        Self {
            program,
            is_wide,
            ops: Vec::new(),
            spans: Vec::new(),
            starts: Vec::new(),
            first_command,
            constants: Vec::new(),
            far_constants: Vec::new(),
            texts: Vec::new(),
            literals: Vec::new(),
            operands: Vec::new(),
            choices: Vec::new(),
            routines: Vec::new(),
            calls: Vec::new(),
            inputs: Vec::new(),
            faults: Vec::new(),
            loop_count: 0,
            text_temporaries: 0..0,
            reread: Vec::new(),
        }
    }

    /// Whether this is `older` with more at the end, so that its addresses and registers still hold.
    pub fn extends(&self, older: &Self) -> bool {
        self.starts
            .starts_with(&older.starts[..older.starts.len() - 1])
    }

    pub fn list(&self, list: List) -> &[Operand] {
        &self.operands[list.start as usize..][..usize::from(list.count)]
    }

    /// Whether what a call lends is a string, and how many of its kind the call saves before it.
    pub fn saved_before(&self, site: &CallSite, lent: usize) -> (bool, usize) {
        let (live, is_text) = (self.list(site.live), |it: &Operand| {
            matches!(it, Operand::Text(_))
        });
        let before = live[..lent]
            .iter()
            .filter(|it| is_text(it) == is_text(&live[lent]));
        (is_text(&live[lent]), before.count())
    }

    /// The number of string registers.
    pub fn text_count(&self) -> usize {
        self.program.symbols.len() + self.texts.len()
    }

    /// Whether `result`, which the instruction at `address` sets, is dead once it has been read.
    pub fn is_read_once(&self, result: Operand, address: Address) -> bool {
        let is_temporary = match result {
            Operand::Text(slot) => self.text_temporaries.contains(&slot),
            _ => result.reg() >= FIRST_TEMPORARY,
        };
        is_temporary && self.reread.binary_search(&address).is_err()
    }

    /// The statement that an instruction belongs to. The declarations count as the first.
    pub fn statement_at(&self, address: usize) -> usize {
        self.starts
            .partition_point(|&start| start as usize <= address)
            .saturating_sub(1)
    }
}
