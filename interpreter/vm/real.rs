//! The two widths of float. Only the VM is generic over them.

use std::hint::select_unpredictable;
use std::ops::{Add, Div, Mul, Neg, Sub};

pub trait Real:
    Copy
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + 'static
{
    const ZERO: Self;
    const ONE: Self;
    const MAX: Self;
    /// The least power of two at which floats are a whole unit apart.
    const WHOLE: Self;
    /// One and a half times that. In the sum of this and a small number, the low bits hold the
    /// nearest integer: as singles, `BIAS` is 0x4B400000, and `BIAS + 5.2` is 0x4B400005.
    const BIAS: Self;
    const IS_WIDE: bool = size_of::<Self>() == 8;

    fn from_f64(value: f64) -> Self;
    fn from_natural(value: u64) -> Self;
    fn to_f64(self) -> f64;
    fn abs(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    fn sqrt(self) -> Self;
    fn is_nan(self) -> bool;
    fn bits(self) -> u64;

    /// False for infinity and NaN, in fewer instructions than the standard test.
    #[inline(always)]
    fn is_in_range(self) -> bool {
        !(self * Self::ZERO).is_nan()
    }

    /// Whether adding [`Self::BIAS`] leaves it a place in the low bits.
    #[inline(always)]
    fn is_small(self) -> bool {
        self.abs() < Self::BIAS - Self::WHOLE
    }

    /// The standard `floor` is a library call on processors that Rust targets by default.
    #[inline(always)]
    fn floor(self) -> Self {
        let nearest = self.nearest();
        nearest - select_unpredictable(nearest > self, Self::ONE, Self::ZERO)
    }

    /// The nearest whole number, or the even one of two. Each sum has no room for a fraction.
    #[inline(always)]
    fn nearest(self) -> Self {
        if self.is_small() {
            return (self + Self::BIAS) - Self::BIAS;
        }
        cold_path();
        let shift = Self::WHOLE.copysign(self);
        if self.abs() < Self::WHOLE {
            (self + shift) - shift
        } else {
            self
        }
    }

    /// Whether it has a fraction. It may be wrong about one that is not [small](Self::is_small).
    #[inline(always)]
    fn has_fraction(self) -> bool {
        let nearest = (self + Self::BIAS) - Self::BIAS;
        // Unlike `!=`, this needs no second test for NaN.
        (nearest < self) | (nearest > self)
    }

    /// A small whole number as an integer, much sooner than `as` gives it. Any other whole number
    /// gives an integer that is not small.
    #[inline(always)]
    fn integer(self) -> i64 {
        (self + Self::BIAS).bits().wrapping_sub(Self::BIAS.bits()) as i64
    }

    /// `self`, if it is a whole number that is small and not negative.
    #[inline(always)]
    fn natural(self) -> Option<u64> {
        let limit = (Self::BIAS - Self::WHOLE).to_f64() as u64;
        Some(self.integer() as u64).filter(|&value| value < limit && !self.has_fraction())
    }
}

/// Tells the optimiser that a path is rare.
#[cold]
pub fn cold_path() {}

macro_rules! real {
    ($float:ident) => {
        impl Real for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const MAX: Self = $float::MAX;
            const WHOLE: Self = (1u64 << ($float::MANTISSA_DIGITS - 1)) as Self;
            const BIAS: Self = 1.5 * Self::WHOLE;

            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
            #[inline]
            fn from_natural(value: u64) -> Self {
                // The processor converts only signed integers in one step.
                value as i64 as Self
            }
            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }
            #[inline]
            fn abs(self) -> Self {
                $float::abs(self)
            }
            #[inline]
            fn copysign(self, sign: Self) -> Self {
                $float::copysign(self, sign)
            }
            #[inline]
            fn sqrt(self) -> Self {
                $float::sqrt(self)
            }
            #[inline]
            fn is_nan(self) -> bool {
                $float::is_nan(self)
            }
            #[inline]
            fn bits(self) -> u64 {
                self.to_bits().into()
            }
        }
    };
}

real!(f32);
real!(f64);
