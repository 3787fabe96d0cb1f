//! Looking into a machine, for tracebacks, traces and the debugger.

use language::diagnostic::excerpt;
use language::resolve::program::{RoutineId, RoutineKind, Scope, Symbol, SymbolId, Type};
use language::source::Span;

use super::event::Event;
use super::frame::Frame;
use super::library::devices::Comparison;
use super::library::numerals;
use super::real::Real;
use super::state::Vm;
use super::step::{Step, tell};
use crate::compile::code::Operand;

#[derive(Clone, Copy, PartialEq)]
pub struct OpenCall {
    /// `None` for a GOSUB.
    pub routine: Option<RoutineId>,
    /// Where it was made.
    pub span: Span,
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
                format!("line {}", program.listing.label(line))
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

    pub fn plain_value(&self, id: SymbolId, cell: usize) -> Option<String> {
        let symbol = self.code.program.symbol(id);
        let (at, array) = (usize::from(symbol.hides.unwrap_or(id).0), &self.arrays[id]);
        let numbers = if array.list.is_empty() {
            &array.table
        } else {
            &array.list
        };
        Some(match (symbol.ty == Type::Text, symbol.is_array) {
            (true, false) => self.texts[at].iter().collect(),
            (true, true) => array.texts[cell.checked_rem(array.texts.len())?]
                .iter()
                .collect(),
            (false, false) => self.numbers[at].to_f64().to_string(),
            (false, true) => numbers[cell.checked_rem(numbers.len())?]
                .to_f64()
                .to_string(),
        })
    }

    pub fn visible_variables(&self) -> Vec<(String, String)> {
        let current = self.innermost_call().map(|(_, _, routine)| routine);
        let mut visible = Vec::new();
        for (symbol, id) in self.code.program.symbols.iter().zip(0..) {
            let is_global = match symbol.scope {
                Scope::Global => true,
                Scope::Parameter(routine) | Scope::Local(routine) if Some(routine) == current => {
                    false
                }
                Scope::Parameter(_) | Scope::Local(_) | Scope::Constant | Scope::Temporary => {
                    continue;
                }
            };
            visible.extend(
                self.described(SymbolId(id), symbol)
                    .map(|variable| (is_global, variable)),
            );
        }
        visible.sort();
        visible.into_iter().map(|(_, variable)| variable).collect()
    }

    /// A variable and its value, or an array with its bounds and its first few elements.
    fn described(&self, id: SymbolId, symbol: &Symbol) -> Option<(String, String)> {
        const MOST_SHOWN: usize = 12;
        let shown = |cell: usize| {
            let plain = self.plain_value(id, cell)?;
            Some(match symbol.ty {
                Type::Text => format!("\"{}\"", excerpt(&plain)),
                ty => numerals::digits(
                    plain.parse().ok()?,
                    &self.printing_of(ty > self.rules.resolving.real),
                ),
            })
        };
        if !symbol.is_array {
            return Some((symbol.name.clone(), shown(0)?));
        }
        let extents = &self.arrays[id].extents;
        let bounds = extents
            .iter()
            .map(|extent| (extent + self.rules.resolving.lowest_subscript - 1).to_string());
        let count: usize = extents.iter().product();
        let mut cells: Vec<String> = (0..count.min(MOST_SHOWN))
            .map(shown)
            .collect::<Option<_>>()?;
        if count > MOST_SHOWN {
            cells.push("...".into());
        }
        Some((
            format!("{}({})", symbol.name, bounds.collect::<Vec<_>>().join(",")),
            cells.join(", "),
        ))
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
