//! Numbers as the bytes that Microsoft's BASIC kept in files: MKS$, CVS and their like.
//!
//! A float is its fraction, lowest byte first, with the sign in place of the leading 1, and then a
//! byte of exponent, in which 129 means a number from 1 up to 2, and 0 means zero.

use crate::step::{Cause, Step, fault};

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// What turns Microsoft's exponent into IEEE's.
const EXPONENT_SHIFT: u64 = 1023 - 129;

pub fn of_float(value: f64, count: usize) -> Step<Vec<u8>> {
    let bits = value.abs().to_bits();
    let word = match (bits >> FRACTION_BITS).saturating_sub(EXPONENT_SHIFT) {
        0 => 0,
        exponent @ ..256 => {
            exponent << 56 | u64::from(value < 0.0) << 55 | (bits & ((1 << FRACTION_BITS) - 1)) << 3
        }
        _ => {
            return fault(
                Cause::Overflow,
                "overflow: a number in a file must be below 1.7E+38",
            );
        }
    };
    Ok(word.to_le_bytes()[8 - count..].into())
}

pub fn float<const COUNT: usize>(bytes: [u8; COUNT]) -> f64 {
    // The bytes are the highest of the word.
    let word = bytes
        .iter()
        .fold(0, |word, &byte| word >> 8 | u64::from(byte) << 56);
    let (exponent, sign, fraction) = (word >> 56, word >> 55 & 1, word & ((1 << 55) - 1));
    // Three bits do not fit. It rounds to the nearest, ties to even, and may carry into the exponent.
    let rounded = (fraction + 3 + (fraction >> 3 & 1)) >> 3;
    let bits = (sign << 63 | (exponent + EXPONENT_SHIFT) << FRACTION_BITS) + rounded;
    if exponent == 0 {
        0.0
    } else {
        f64::from_bits(bits)
    }
}
