//! The builtins that belong with no others: ROUND, ASSERT, ERROR, and those about the user.

use language::diagnostic::{Cause, excerpt};
use language::dialects::errors;
use language::resolve::program::Relation;

use crate::compile::code::Operand;
use crate::event::{Answer, Request};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, fault, numbered_fault, unexpected};

impl<N: Real> Vm<N> {
    pub fn round(&self, value: f64, places: Option<Operand>) -> f64 {
        let scale = libm::pow(
            10.0,
            places.map_or(0.0, |places| self.whole(self.number(places))),
        );
        let rounded = libm::round(value * scale) / scale;
        match rounded {
            _ if scale == 0.0 => 0.0,
            // A tenth is not exact, so dividing by it may leave a fraction.
            _ if rounded.is_finite() && scale < 1.0 => libm::round(rounded),
            _ if rounded.is_finite() => rounded,
            _ => value,
        }
    }

    pub fn assert(&mut self, args: &[Operand]) -> Step {
        let (holds, values) = match args[1..] {
            [left, relation, right] => {
                let ordering = match left {
                    Operand::Text(slot) => self.compare_texts(slot, right.slot()),
                    _ => (self.number(left) - self.number(right) + 0.0).total_cmp(&0.0),
                };
                let symbol = self.string(relation);
                let holds = Relation::ALL
                    .iter()
                    .any(|known| known.symbol() == symbol && known.holds(ordering));
                let mut shown = [left, right].map(|side| self.quoted(side));
                // Numbers that print alike may still differ.
                if shown[0] == shown[1] && ordering.is_ne() && !matches!(left, Operand::Text(_)) {
                    shown = [left, right].map(|side| self.number(side).to_string());
                }
                (
                    holds,
                    format!(
                        ": the left side is {}, and the right is {}",
                        shown[0], shown[1]
                    ),
                )
            }
            _ => (self.number(args[1]) != 0.0, String::new()),
        };
        if holds {
            return Ok(());
        }
        fault(
            Cause::Assertion,
            format!("`{}` does not hold{values}", excerpt(&self.string(args[0]))),
        )
    }

    /// ERROR n.
    pub fn raise_numbered(&self, number: Operand) -> Step {
        let number = self.ranged(number, "the number of an error", 1, 255)? as u8;
        let meaning =
            errors::meaning(number).map_or(String::new(), |meaning| format!(" ({meaning})"));
        numbered_fault(
            Cause::Raised,
            number,
            format!("the program raised error {number}{meaning}"),
        )
    }

    pub fn argument(&self, number: Operand) -> Step<String> {
        let index = self.count(number, "the number of an argument")?;
        Ok(self
            .devices
            .settings
            .arguments
            .get(index)
            .cloned()
            .unwrap_or_default())
    }

    pub fn user(&mut self) -> Step<(String, u32)> {
        match self.ask(|_| Request::User)? {
            Answer::User(name, id) => Ok((name, id)),
            _ => unexpected(),
        }
    }
}
