//! How each dialect writes a number.

use std::fmt::Write;

use language::dialects::rules::{NumberStyle, Printing};

/// The number with a minus sign if it needs one, and no spaces.
pub fn digits(value: f64, style: &Printing) -> String {
    let mut text = String::new();
    write(&mut text, value, style);
    text.trim_start().into()
}

/// Appends a space or a minus sign, and the number.
pub fn write(text: &mut String, value: f64, style: &Printing) {
    if value < 0.0 || style.pads_numbers {
        text.push(if value < 0.0 { '-' } else { ' ' });
    }
    let size = value.abs();
    if size < 1e6 && f64::from(size as u32) == size {
        _ = write!(text, "{}", size as u32);
        if style.numbers == NumberStyle::Fields && size > LARGEST_HP_INTEGER {
            text.push('.');
        }
        return;
    }
    let size = if style.numbers == NumberStyle::Pc {
        as_scaled_single(size, style.digits)
    } else {
        size
    };
    let (figures, exponent) = significant(size, style.digits);
    let (count, width) = (figures.len() as i32, style.digits as i32);
    let is_too_small = match style.numbers {
        NumberStyle::Microsoft => exponent < -2,
        NumberStyle::LongFractions | NumberStyle::Double => count - exponent - 1 > width + 1,
        NumberStyle::Shortest
        | NumberStyle::ShortestDouble
        | NumberStyle::Pc
        | NumberStyle::Standard
        | NumberStyle::Fields => count - exponent - 1 > width,
    };
    _ = if exponent >= width || is_too_small {
        let (first, rest) = figures.split_at(1);
        let letter = if matches!(
            style.numbers,
            NumberStyle::Double | NumberStyle::ShortestDouble
        ) {
            'D'
        } else {
            'E'
        };
        match style.numbers {
            NumberStyle::Standard => write!(text, "{first}.{rest}E{exponent:+}"),
            NumberStyle::Fields => write!(text, "{first}.{rest:0<5}E{exponent:+03}"),
            _ if rest.is_empty() => write!(text, "{first}{letter}{exponent:+03}"),
            _ => write!(text, "{first}.{rest}{letter}{exponent:+03}"),
        }
    } else if exponent < 0 {
        write!(text, ".{figures:0>0$}", (count - exponent - 1) as usize)
    } else if count <= exponent + 1 {
        let point = if style.numbers == NumberStyle::Fields {
            "."
        } else {
            ""
        };
        write!(text, "{figures:0<0$}{point}", exponent as usize + 1)
    } else {
        let (whole, fraction) = figures.split_at(exponent as usize + 1);
        write!(text, "{whole}.{fraction}")
    };
}

const LARGEST_HP_INTEGER: f64 = 32_767.0;

/// How many columns PRINT gives to a number that [`write`] wrote as `text`.
pub fn field_width(text: &str, style: &Printing) -> usize {
    match style.numbers {
        NumberStyle::Fields if text.contains('E') => 15,
        NumberStyle::Fields if text.contains('.') => 12,
        NumberStyle::Fields if text.len() > 4 => 9,
        NumberStyle::Fields => 6,
        _ => text.len() + usize::from(style.pads_numbers),
    }
}

/// Rust rounds a tie to the even digit, and BASIC away from zero. The next float up is past the
/// tie, and too close to change any other result of a few digits.
pub fn past_tie(size: f64) -> f64 {
    size.next_up().min(f64::MAX)
}

/// GW-BASIC scales a number until its digits are before the point, and rounds that to a single and
/// then to a whole number.
fn as_scaled_single(size: f64, digits: usize) -> f64 {
    let scale = libm::pow(10.0, digits as f64 - 1.0 - libm::log10(size).floor());
    f64::from((size * scale) as f32).round() / scale
}

/// The first `count` figures, without trailing zeros, and the power of ten of the first.
fn significant(size: f64, count: usize) -> (String, i32) {
    let size = if count < 10 { past_tie(size) } else { size };
    let scientific = format!("{size:.0$e}", count - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    (
        mantissa.replace('.', "").trim_end_matches('0').into(),
        exponent.parse().unwrap_or(0),
    )
}
