//! Looking into a machine, for tracebacks, traces and the debugger.

use std::collections::HashMap;
use std::ops::Range;

use language::diagnostic::excerpt;
use language::resolve::program::{RoutineId, RoutineKind, Scope, SymbolId, Type};
use language::source::Span;

use super::array::{Array, Dimension};
use super::event::Event;
use super::frame::Frame;
use super::library::devices::Comparison;
use super::library::numerals;
use super::real::Real;
use super::state::Vm;
use super::step::{Step, tell};
use crate::compile::code::{Op, Operand};

#[derive(Clone, Copy, PartialEq)]
pub struct OpenCall {
    /// `None` for a GOSUB.
    pub routine: Option<RoutineId>,
    /// Where it was made.
    pub span: Span,
}

/// A variable as the debugger shows it.
pub struct Variable {
    pub symbol: SymbolId,
    /// With the bounds of an array.
    pub name: String,
    /// For an array, its first few elements.
    pub value: String,
    pub dimensions: Vec<Dimension>,
}

/// Where the locals of an outer call are while inner calls have their registers: for each symbol,
/// an index into the list of [`Saved`](super::frame::Saved) for its kind.
#[derive(Default)]
struct Displaced {
    saved: HashMap<SymbolId, usize>,
    /// How many references the inner calls have pushed.
    references: usize,
}

impl<N: Real> Vm<N> {
    pub fn open_calls(&self) -> Vec<OpenCall> {
        let mut calls = Vec::new();
        for frame in self.frames.iter().rev() {
            let (resume, routine) = match *frame {
                // The declarations are a subroutine that no statement called.
                Frame::Gosub { resume } if resume > self.code.starts[0] => (resume, None),
                Frame::Call {
                    resume, routine, ..
                } => (resume, Some(routine)),
                Frame::Gosub { .. } | Frame::For { .. } => continue,
            };
            calls.push(OpenCall {
                routine,
                span: self.code.spans[resume as usize - 1],
            });
        }
        calls
    }

    /// The open GOSUBs and calls in words, innermost first.
    pub fn traceback(&self) -> Vec<String> {
        const MOST_SHOWN: usize = 8;
        let (program, calls) = (&self.code.program, self.open_calls());
        let mut runs = calls.chunk_by(|a, b| a == b);
        let mut notes = Vec::new();
        for run in runs.by_ref().take(MOST_SHOWN) {
            let what = match run[0].routine.map(|id| program.routine(id)) {
                None => "the GOSUB".into(),
                Some(routine) if routine.kind == RoutineKind::Def => "the function call".into(),
                Some(routine) => format!("the call of {}", routine.name),
            };
            let line = program.listing.line_at(run[0].span);
            let place = line.map_or("the prompt".into(), |line| {
                format!("line {}", program.listing.place(line))
            });
            let times = if run.len() > 1 {
                format!(", {} times", run.len())
            } else {
                String::new()
            };
            notes.push(format!("reached from {what} at {place}{times}"));
        }
        let more: usize = runs.map(<[_]>::len).sum();
        if more > 0 {
            notes.push(format!("and from {more} more"));
        }
        notes
    }

    /// Undoes the saving that the innermost `calls` have done, without changing anything.
    fn displaced_by(&self, calls: usize) -> Displaced {
        let (code, saved) = (&self.code, &self.saved);
        let mut tops = [saved.numbers.len(), saved.texts.len(), saved.bindings.len()];
        let mut displaced = Displaced::default();
        let frames = self.frames.iter().rev();
        for frame in frames
            .filter(|it| !matches!(it, Frame::For { .. }))
            .take(calls)
        {
            let Frame::Call {
                resume, routine, ..
            } = *frame
            else {
                continue;
            };
            let Op::Call(site) = code.ops[resume as usize - 1] else {
                continue;
            };
            displaced.references += code.routines[routine.0 as usize].references.len();
            let live = code.list(code.calls[site as usize].live).iter();
            for operand in live.chain(&code.routines[routine.0 as usize].locals).rev() {
                // A variable's register has the number of its symbol.
                let (kind, register) = match *operand {
                    Operand::Number(at) | Operand::Double(at) => (0, at.into()),
                    Operand::Text(at) => (1, at),
                    Operand::Array(symbol) => (2, symbol.0.into()),
                };
                tops[kind] = tops[kind].saturating_sub(1);
                if (register as usize) < code.program.symbols.len() {
                    displaced
                        .saved
                        .insert(SymbolId(register as u16), tops[kind]);
                }
            }
        }
        displaced
    }

    fn array_in(&self, id: SymbolId, displaced: &Displaced) -> Option<&Array<N>> {
        let Some(&at) = displaced.saved.get(&id) else {
            return Some(&self.arrays[id]);
        };
        self.arrays.all.get(*self.saved.bindings.get(at)?)
    }

    pub fn plain_value(&self, id: SymbolId, cell: usize) -> Option<String> {
        self.plain_value_in(id, cell, &Displaced::default())
    }

    fn plain_value_in(&self, id: SymbolId, cell: usize, displaced: &Displaced) -> Option<String> {
        fn round<T>(cells: &[T], cell: usize) -> Option<&T> {
            cells.get(cell.checked_rem(cells.len())?)
        }
        let symbol = self.code.program.symbol(id);
        if let Some(routine) = symbol.scope.owner().filter(|_| symbol.by_reference) {
            let mut references = self.code.routines[routine.0 as usize]
                .references
                .iter()
                .rev();
            let reference =
                self.reference(displaced.references + references.position(|&own| own == id)? + 1)?;
            return Some(match symbol.ty {
                Type::Text => self.text_at(reference)?.iter().collect(),
                _ => self.number_at(reference)?.to_f64().to_string(),
            });
        }
        let register = symbol.hides.unwrap_or(id);
        let (number, text) = match displaced.saved.get(&register) {
            _ if symbol.is_array => {
                let array = self.array_in(id, displaced)?;
                (round(&array.numbers, cell), round(&array.texts, cell))
            }
            Some(&at) => (self.saved.numbers.get(at), self.saved.texts.get(at)),
            None => {
                let at = usize::from(register.0);
                (self.numbers.get(at), self.texts.get(at))
            }
        };
        Some(match symbol.ty {
            Type::Text => text?.iter().collect(),
            _ => number?.to_f64().to_string(),
        })
    }

    fn shown_value(&self, id: SymbolId, cell: usize, displaced: &Displaced) -> Option<String> {
        let plain = self.plain_value_in(id, cell, displaced)?;
        Some(match self.code.program.symbol(id).ty {
            Type::Text => format!("\"{}\"", excerpt(&plain)),
            ty => {
                let style = self.printing_of(ty > self.rules.resolving.real || ty == Type::Long);
                numerals::digits(plain.parse().ok()?, &style)
            }
        })
    }

    pub fn shown_elements(&self, call: usize, id: SymbolId, cells: Range<usize>) -> Vec<String> {
        let displaced = self.displaced_by(call);
        let values = cells.map_while(|cell| self.shown_value(id, cell, &displaced));
        values.collect()
    }

    pub fn visible_variables(&self, call: usize) -> Vec<Variable> {
        let (program, displaced) = (&self.code.program, self.displaced_by(call));
        let calls = self.open_calls();
        let routine = calls.iter().skip(call).find_map(|call| call.routine);
        let ids = (0..program.symbols.len()).map(|id| SymbolId(id as u16));
        let ids = ids.filter(|&id| match program.symbol(id).scope {
            Scope::Global => true,
            Scope::Constant | Scope::Temporary => false,
            scope => scope.owner() == routine,
        });
        let mut visible: Vec<_> = ids
            .filter_map(|id| self.described(id, &displaced))
            .collect();
        visible.sort_by_cached_key(|variable| {
            let is_global = program.symbol(variable.symbol).scope == Scope::Global;
            (is_global, variable.name.clone())
        });
        visible
    }

    /// `None` for an array that has not been made.
    fn described(&self, id: SymbolId, displaced: &Displaced) -> Option<Variable> {
        const MOST_SHOWN: usize = 12;
        let symbol = self.code.program.symbol(id);
        let mut variable = Variable {
            symbol: id,
            name: symbol.name.clone(),
            value: self.shown_value(id, 0, displaced)?,
            dimensions: Vec::new(),
        };
        if symbol.is_array {
            let array = self.array_in(id, displaced)?;
            variable.dimensions.clone_from(&array.dimensions);
            let written = |dimension: &Dimension| match dimension.lowest {
                usual if usual == self.up_to(1).lowest => dimension.highest().to_string(),
                lowest => format!("{lowest} TO {}", dimension.highest()),
            };
            let bounds: Vec<String> = variable.dimensions.iter().map(written).collect();
            variable.name += &format!("({})", bounds.join(","));
            let count = array.count();
            for cell in 1..count.min(MOST_SHOWN) {
                variable.value += &format!(", {}", self.shown_value(id, cell, displaced)?);
            }
            if count > MOST_SHOWN {
                variable.value += ", ...";
            }
        }
        Some(variable)
    }

    /// A value as messages show it.
    pub fn quoted(&self, value: Operand) -> String {
        match value {
            Operand::Text(_) => format!("\"{}\"", excerpt(&self.string(value))),
            _ => self.digits(value),
        }
    }

    pub fn note_assignment(
        &self,
        symbol: SymbolId,
        value: Operand,
        subscripts: &[Operand],
    ) -> Step {
        if !self.devices.tracing {
            return Ok(());
        }
        tell(Event::Assigned(format!(
            "{} = {}",
            self.element_name(symbol, subscripts),
            self.quoted(value)
        )))
    }

    pub fn note_comparison(&mut self, a: Operand, b: Operand) {
        let (span, left, right) = (self.code.spans[self.pc - 1], self.value(a), self.value(b));
        self.devices
            .comparisons
            .push(Comparison { span, left, right });
    }
}
