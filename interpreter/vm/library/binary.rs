//! Numbers as the bytes that Microsoft's BASIC kept in files: MKI$, CVI and their like.
//!
//! A float is its fraction, lowest byte first, with the sign in place of the leading 1, and then a
//! byte of exponent, in which 129 means a number from 1 up to 2, and 0 means zero.

use crate::step::{Cause, Step, fault};

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// What turns Microsoft's exponent into IEEE's.
const EXPONENT_SHIFT: u64 = 1023 - 129;

/// The first `count` bytes, as the highest bytes of a word.
fn word(text: &[u8], count: usize) -> Step<u64> {
    let Some(bytes) = text.get(..count) else {
        return fault(
            Cause::Argument,
            format!(
                "this needs a string of {count} characters, not {}",
                text.len()
            ),
        );
    };
    Ok(bytes
        .iter()
        .fold(0, |word, &byte| word >> 8 | u64::from(byte) << 56))
}

pub fn of_integer(value: f64) -> Vec<u8> {
    (value as i16).to_le_bytes().into()
}

pub fn integer(text: &[u8]) -> Step<f64> {
    Ok(((word(text, 2)? >> 48) as i16).into())
}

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

pub fn float(text: &[u8], count: usize) -> Step<f64> {
    let word = word(text, count)?;
    let (exponent, sign, fraction) = (word >> 56, word >> 55 & 1, word & ((1 << 55) - 1));
    // Three bits do not fit. It rounds to the nearest, ties to even, and may carry into the exponent.
    let rounded = (fraction + 3 + (fraction >> 3 & 1)) >> 3;
    let bits = (sign << 63 | (exponent + EXPONENT_SHIFT) << FRACTION_BITS) + rounded;
    Ok(if exponent == 0 {
        0.0
    } else {
        f64::from_bits(bits)
    })
}
