//! Operators and conversions, with what can go wrong in them.

use language::dialects::rules::Rounding;
use language::resolve::program::{Operator, Type};

use super::library::numerals;
use super::real::Real;
use super::state::Vm;
use super::step::{Cause, Step, fault};
use crate::compile::code::{Operand, Reg};

impl<N: Real> Vm<N> {
    /// Stores a result, unless it has overflowed. So a register never holds infinity or NaN.
    #[inline]
    pub fn set_number(&mut self, to: Reg, value: f64) -> Step {
        self.numbers[usize::from(to)] = self.narrowed(value)?;
        Ok(())
    }

    #[inline]
    pub fn narrowed(&mut self, value: f64) -> Step<N> {
        let narrow = N::from_f64(value);
        if narrow.is_in_range() {
            Ok(narrow)
        } else {
            self.overflow(value)
        }
    }

    /// The largest of the dialect's plain numbers.
    pub fn largest(&self) -> f64 {
        if self.rules.resolving.real == Type::Single {
            f32::MAX.into()
        } else {
            f64::MAX
        }
    }

    #[cold]
    fn overflow(&mut self, value: f64) -> Step<N> {
        let message = format!(
            "overflow: the number is beyond {}",
            self.shown(self.largest())
        );
        self.infinite(value, Cause::Overflow, &message)
    }

    /// Fails, or reports and gives the largest number with the sign of `sign`.
    #[cold]
    fn infinite(&mut self, sign: f64, code: Cause, message: &str) -> Step<N> {
        if !self.rules.running.survives_overflow || self.handler().is_some() {
            return fault(code, message);
        }
        self.warn(code, format!("{message}; going on with the largest number"));
        Ok(N::from_f64(if sign < 0.0 {
            -self.largest()
        } else {
            self.largest()
        }))
    }

    pub fn converted(&self, ty: Type, value: f64) -> Step<f64> {
        Ok(match ty {
            Type::Integer => self.integer(value)?,
            Type::Long => self.long(value)?,
            Type::Single => (value as f32).into(),
            Type::Double | Type::Text => value,
        })
    }

    fn rounded(&self, value: f64) -> f64 {
        match self.rules.running.to_integer {
            Rounding::Down => Real::floor(value),
            Rounding::Nearest => libm::round(value),
            Rounding::Even => value.nearest(),
            Rounding::TowardsZero => value.trunc(),
        }
    }

    fn fitting(
        &self,
        whole: f64,
        value: f64,
        what: &str,
        [lowest, highest]: [i32; 2],
    ) -> Step<f64> {
        if (lowest.into()..=highest.into()).contains(&whole) {
            return Ok(whole);
        }
        let message = format!(
            "overflow: {what} {lowest} to {highest}, not {}",
            self.shown(value)
        );
        fault(Cause::Overflow, message)
    }

    pub fn integer(&self, value: f64) -> Step<f64> {
        if !self.rules.running.short_integers {
            return Ok(self.rounded(value));
        }
        self.fitting(
            self.rounded(value),
            value,
            "an integer is",
            [-32_768, 32_767],
        )
    }

    pub fn long(&self, value: f64) -> Step<f64> {
        self.fitting(
            self.rounded(value),
            value,
            "a long is",
            [i32::MIN, i32::MAX],
        )
    }

    /// The bits of a 16-bit number, which may be given with a sign or without.
    pub fn word(&self, number: Operand) -> Step<u16> {
        let whole = self.whole(self.number(number));
        Ok(self.fitting(whole, whole, "this takes", [-32_768, 65_535])? as i32 as u16)
    }

    /// The bits that HEX$ and OCT$ show, which are as many as AND works on.
    pub fn unsigned(&self, number: Operand) -> Step<u32> {
        match self.whole(self.number(number)) {
            _ if self.rules.running.logic_bits != Some(32) => self.word(number).map(u32::from),
            whole if f64::from(whole as u32) == whole => Ok(whole as u32),
            whole => Ok(self.long(whole)? as i32 as u32),
        }
    }

    pub fn set_truth(&mut self, to: Reg, holds: bool) {
        self.numbers[usize::from(to)] = N::from_f64(self.truth(holds));
    }

    pub fn truth(&self, holds: bool) -> f64 {
        if holds {
            self.rules.resolving.truth
        } else {
            0.0
        }
    }

    /// A number as messages show it.
    pub fn shown(&self, value: f64) -> String {
        numerals::digits(value, &self.rules.printing)
    }

    /// The integer that a subscript or a count stands for.
    #[inline]
    pub fn whole(&self, value: f64) -> f64 {
        match self.rules.running.to_integer {
            _ if !self.rules.running.rounds_indexes => Real::floor(value),
            Rounding::Even => value.nearest(),
            _ => Real::floor(value + 0.5),
        }
    }

    /// An argument that must be an integer from `lowest` to `highest`.
    pub fn ranged(
        &self,
        operand: Operand,
        what: &str,
        lowest: usize,
        highest: usize,
    ) -> Step<usize> {
        let value = self.number(operand);
        let whole = self.whole(value);
        if lowest as f64 <= whole && whole <= highest as f64 {
            return Ok(whole as usize);
        }
        self.bad_argument(&format!("{what} must be {lowest} to {highest}"), value)
    }

    pub fn arithmetic(&mut self, operator: Operator, to: Reg, a: N, b: N) -> Step {
        use Operator::*;
        let (x, y) = (a.to_f64(), b.to_f64());
        let result = match operator {
            Divide | IntegerDivide | Mod | Remainder if y == 0.0 => self.divided_by_zero(x)?,
            Power if x == 0.0 && y < 0.0 => self.divided_by_zero(x)?,
            Power if x < 0.0 && y.fract() != 0.0 => {
                let (x, y) = (self.shown(x), self.shown(y));
                return fault(
                    Cause::Argument,
                    format!("{x} is negative, so it has no power {y}"),
                );
            }
            Add => (a + b).to_f64(),
            Subtract => (a - b).to_f64(),
            Multiply => (a * b).to_f64(),
            Divide => (a / b).to_f64(),
            Power if y == 2.0 => x * x,
            // `libm` gives the same digits on every platform.
            Power => libm::pow(x, y),
            IntegerDivide => (x / y).trunc(),
            Mod if x % y != 0.0 && (x % y < 0.0) != (y < 0.0) => x % y + y,
            Mod | Remainder => x % y,
            Min => x.min(y),
            Max => x.max(y),
            And => (self.bits(x)? & self.bits(y)?) as f64,
            Or => (self.bits(x)? | self.bits(y)?) as f64,
            Xor => (self.bits(x)? ^ self.bits(y)?) as f64,
            Eqv => !(self.bits(x)? ^ self.bits(y)?) as f64,
            Imp => (!self.bits(x)? | self.bits(y)?) as f64,
            AndAlso => self.truth(x != 0.0 && y != 0.0),
            OrElse => self.truth(x != 0.0 || y != 0.0),
        };
        self.set_number(to, result)
    }

    fn divided_by_zero(&mut self, dividend: f64) -> Step<f64> {
        self.infinite(dividend, Cause::DivisionByZero, "division by zero")
            .map(N::to_f64)
    }

    pub fn not(&mut self, to: Reg, value: f64) -> Step {
        let all_bits = if self.rules.running.logic_bits.is_some() {
            -1
        } else {
            1
        };
        self.set_number(to, (self.bits(value)? ^ all_bits) as f64)
    }

    /// What AND, OR and NOT work on.
    fn bits(&self, value: f64) -> Step<i64> {
        let Some(width) = self.rules.running.logic_bits else {
            return Ok(i64::from(value != 0.0));
        };
        let (rounds, limit) = (self.rules.running.rounds_indexes, 1 << (width - 1));
        let integer = if rounds {
            self.rounded(value)
        } else {
            Real::floor(value)
        } as i64;
        if (-limit..limit).contains(&integer) {
            return Ok(integer);
        }
        let (value, highest) = (self.shown(value), limit - 1);
        let code = if rounds {
            Cause::Overflow
        } else {
            Cause::Argument
        };
        fault(
            code,
            format!(
                "AND, OR, XOR and NOT work on the bits of -{limit} to {highest}, not of {value}"
            ),
        )
    }
}
