//! Bytecode as text, under the lines of BASIC that it came from.
//!
//! A register is shown as what it holds: a variable's name, a constant's value, or `t0` and `s0`
//! for the temporaries.

use std::collections::HashMap;

use language::diagnostic::printable;
use language::dialects::builtin::Gives;
use language::resolve::program::{Operator, RoutineId, SymbolId};

use super::code::{Code, FIRST_TEMPORARY, List, Op, Operand, Reg, Slot};
use super::registers::TEXT_TEMPORARIES;

pub fn disassemble(code: &Code) -> String {
    let (program, listing) = (&code.program, &code.program.listing);
    let names = Names {
        code,
        constants: code.constants.iter().copied().collect(),
    };
    let mut lines = listing.lines.iter().zip(&program.line_starts).peekable();
    let mut text = String::from("(declarations)\n");
    for (address, op) in code.ops.iter().enumerate() {
        while let Some((line, _)) =
            lines.next_if(|(_, first)| code.starts[**first] as usize <= address)
        {
            text += &format!("{}\n", printable(program.text(line.span)));
        }
        if address == code.ops.len() - 1 {
            text += "(the end)\n";
        }
        let (name, operands) = names.instruction(op);
        text += printable(format!("    {address:4}  {name:12} {operands}").trim_end()).as_str();
        text.push('\n');
    }
    text
}

struct Names<'a> {
    code: &'a Code,
    constants: HashMap<Reg, f64>,
}

impl Names<'_> {
    fn symbol(&self, symbol: SymbolId) -> &str {
        &self.code.program.symbol(symbol).name
    }

    fn routine(&self, routine: RoutineId) -> &str {
        &self.code.program.routine(routine).name
    }

    fn number(&self, register: Reg) -> String {
        match self.constants.get(&register) {
            Some(&value) if f64::from(value as f32) == value => (value as f32).to_string(),
            Some(value) => value.to_string(),
            None if register >= FIRST_TEMPORARY => format!("t{}", register - FIRST_TEMPORARY),
            None => self.symbol(SymbolId(register)).into(),
        }
    }

    fn text(&self, slot: Slot) -> String {
        match (slot as usize).checked_sub(self.code.program.symbols.len()) {
            None => self.symbol(SymbolId(slot as u16)).into(),
            Some(at) if at < TEXT_TEMPORARIES as usize => format!("s{at}"),
            Some(at) => format!("\"{}\"", String::from_iter(&self.code.texts[at])),
        }
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Number(register) | Operand::Double(register) => self.number(register),
            Operand::Text(slot) => self.text(slot),
            Operand::Array(array) => format!("{}()", self.symbol(array)),
        }
    }

    fn list(&self, list: List) -> String {
        let operands = self
            .code
            .list(list)
            .iter()
            .map(|&operand| self.operand(operand));
        operands.collect::<Vec<_>>().join(", ")
    }

    /// The instruction's name, and what it works on.
    #[rustfmt::skip]
    fn instruction(&self, op: &Op) -> (String, String) {
        let code = self.code;
        let (r, s, any) = (|register| self.number(register), |slot| self.text(slot), |operand| self.operand(operand));
        let operands = match *op {
            Op::Move { to, from } => format!("{} = {}", any(to), any(from)),
            Op::Load { to, constant } => format!("{} = {}", r(to), code.far_constants[constant as usize]),
            Op::Convert { ty, to, a } => format!("{} = {} as {ty:?}", r(to), r(a)),
            Op::Negate { to, a } | Op::Not { to, a } => format!("{} = {}", r(to), r(a)),
            Op::Arithmetic { operator, to, a, b } => format!("{} = {} {} {}", r(to), r(a), symbol(operator), r(b)),
            Op::Join { to, a, b } => format!("{} = {} + {}", s(to), s(a), s(b)),
            Op::Compare { relation, to, a, b } => format!("{} = {} {} {}", r(to), r(a), relation.symbol(), r(b)),
            Op::CompareTexts { relation, to, a, b } => format!("{} = {} {} {}", r(to), s(a), relation.symbol(), s(b)),
            Op::Builtin { builtin, to, arguments } if !matches!(builtin.row().gives, Gives::Layout | Gives::Nothing) => format!("{} = {builtin:?}({})", any(to), self.list(arguments)),
            Op::Builtin { builtin, arguments, .. } => format!("{builtin:?}({})", self.list(arguments)),
            Op::Dim { array, bounds, .. } => format!("{}({})", self.symbol(array), self.list(bounds)),
            Op::Get { to, array, subscripts } => format!("{} = {}({})", any(to), self.symbol(array), self.list(subscripts)),
            Op::Set { from, array, subscripts } => format!("{}({}) = {}", self.symbol(array), self.list(subscripts), any(from)),
            Op::Fetch { to, depth } => format!("{} = reference {depth}", any(to)),
            Op::Store { from, depth } => format!("reference {depth} = {}", any(from)),
            Op::Jump(target) | Op::Gosub(target) | Op::ResumeAt(target) | Op::OnError { handler: Some(target), .. } => format!("-> {target}"),
            Op::JumpIf { relation, a, b, target } => format!("{} {} {} -> {target}", r(a), relation.symbol(), r(b)),
            Op::JumpIfTexts { relation, a, b, target } => format!("{} {} {} -> {target}", s(a), relation.symbol(), s(b)),
            Op::On { selector, gosub, first, count } => {
                let choices = &code.choices[first as usize..][..usize::from(count)];
                format!("{} {} {choices:?}", r(selector), if gosub { "calls" } else { "->" })
            }
            Op::For { counter, from, limit, step, .. } | Op::LoopStart { counter, from, limit, step, .. } => {
                format!("{} = {} to {} step {}", r(counter), r(from), r(limit), r(step))
            }
            Op::Next { counter, .. } => counter.map(r).unwrap_or_default(),
            Op::LoopNext { counter, body, .. } => format!("{} -> {body}", r(counter)),
            Op::Define(routine) | Op::Require(routine) => self.routine(routine).into(),
            Op::Call(site) => {
                let site = &code.calls[site as usize];
                let result = code.routines[site.routine.0 as usize].result.map(|_| any(site.to) + " = ");
                let saved = if site.live.count > 0 { format!(", saving {}", self.list(site.live)) } else { String::new() };
                format!("{}{}({}){saved}", result.unwrap_or_default(), self.routine(site.routine), self.list(site.arguments))
            }
            Op::Channel(number) | Op::End(number) => number.map(r).unwrap_or_default(),
            Op::Print(value) | Op::Read(value) | Op::Assigned { value, .. } => any(value),
            Op::PrintLiteral(index) => format!("\"{}\"", code.literals[index as usize]),
            Op::PrintUsing { format, values, .. } => format!("{}; {}", s(format), self.list(values)),
            Op::Input(site) => format!("\"{}\"", code.inputs[site as usize].prompt),
            Op::Take { to, otherwise } => format!("{}, or -> {otherwise}", any(to)),
            Op::Restore(index) | Op::Statement(index) => index.to_string(),
            Op::Resume { next } => (if next { "next" } else { "again" }).into(),
            Op::Raise(index) => code.faults[index as usize].message.clone(),
            Op::Compared(a, b) => format!("{}, {}", any(a), any(b)),
            Op::Return | Op::Leave | Op::NextZone | Op::EndLine | Op::Reset | Op::Stop | Op::Ready
            | Op::OnError { handler: None, .. } => String::new(),
        };
        let name = format!("{op:?}").chars().take_while(char::is_ascii_alphabetic).collect();
        (name, operands)
    }
}

fn symbol(operator: Operator) -> String {
    match operator {
        Operator::Add => "+".into(),
        Operator::Subtract => "-".into(),
        Operator::Multiply => "*".into(),
        Operator::Divide => "/".into(),
        Operator::Power => "^".into(),
        word => format!("{word:?}").to_uppercase(),
    }
}
