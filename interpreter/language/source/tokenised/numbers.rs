//! The constants that MBASIC and GW-BASIC store in binary, as text.

use super::take;

/// The constant that starts with `token`, and goes on in `bytes`.
pub fn constant(token: u8, bytes: &mut &[u8]) -> Option<String> {
    Some(match token {
        0x0B => format!("&O{:o}", u16::from_le_bytes(take(bytes)?)),
        0x0C => format!("&H{:X}", u16::from_le_bytes(take(bytes)?)),
        0x0E => u16::from_le_bytes(take(bytes)?).to_string(),
        0x0F => take::<1>(bytes)?[0].to_string(),
        0x11..=0x1B => (token - 0x11).to_string(),
        0x1C => i16::from_le_bytes(take(bytes)?).to_string(),
        0x1D => single(float(&take::<4>(bytes)?)),
        0x1F => double(float(&take::<8>(bytes)?)),
        _ => return None,
    })
}

/// Microsoft's binary format: a fraction from its lowest byte up, whose top bit is understood,
/// and then a power of two. A constant is never negative.
fn float(bytes: &[u8]) -> f64 {
    let [lower @ .., top, exponent @ 1..=255] = bytes else {
        return 0.0;
    };
    let shift_in = |fraction: f64, &byte: &u8| (fraction + f64::from(byte)) / 256.0;
    let fraction = shift_in(lower.iter().fold(0.0, shift_in), &(top | 0x80));
    fraction * 2f64.powi(i32::from(*exponent) - 128)
}

/// LIST shows six digits. A seventh is kept here, so that the text runs as the file would.
fn single(value: f64) -> String {
    let error = (numeral(value, 6, 'E').parse().unwrap_or(value) - value).abs();
    // MBASIC reads a numeral a few bits wrong, unless it is a small whole number.
    let is_exact = value.fract() == 0.0 && value < 1e7;
    let slack = if is_exact { 0.0 } else { value * 3e-7 };
    let text = numeral(value, if error > slack { 7 } else { 6 }, 'E');
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    // With no mark, a whole number would be an integer and a long one a double.
    if text.contains('E') || (text.contains('.') && digits <= 7) {
        text
    } else {
        text + "!"
    }
}

fn double(value: f64) -> String {
    let short = numeral(value, 15, 'E').parse() == Ok(value);
    let text = numeral(value, if short && value < 1e15 { 15 } else { 16 }, 'D');
    if text.contains('D') { text } else { text + "#" }
}

fn numeral(value: f64, digits: usize, letter: char) -> String {
    let scientific = format!("{value:.0$e}", digits - 1);
    let (mantissa, power) = scientific.split_once('e').unwrap_or_default();
    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    let power: i32 = power.parse().unwrap_or(0);
    let places = mantissa.len().saturating_sub(2) as i32 - power;
    if power >= digits as i32 || places > digits as i32 + 1 {
        return format!("{mantissa}{letter}{power:+03}");
    }
    let plain = format!("{value:.0$}", places.max(0) as usize);
    match plain.strip_prefix("0.") {
        Some(fraction) => format!(".{fraction}"),
        None => plain,
    }
}
