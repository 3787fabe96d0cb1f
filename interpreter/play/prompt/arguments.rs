//! Reading what follows a command's name.

use std::ops::RangeInclusive;

use language::limits;
use language::syntax::literal::is_space;

/// The letters that a text begins with, in upper case, and the rest.
pub fn first_word(text: &str) -> (String, &str) {
    let text = text.trim_matches(is_space);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let word = text[..text.len() - rest.len()].to_uppercase();
    (word, rest.trim_matches(is_space))
}

/// The digits that a line begins with, and the rest, if it begins with any.
pub fn split_number(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(is_space);
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| line.split_at(digits))
}

pub fn line_number(text: &str) -> Result<u32, String> {
    let (text, highest) = (text.trim(), limits::HIGHEST_LINE_NUMBER);
    let number = text.parse().ok().filter(|&number| number <= highest);
    number.ok_or(format!(
        "expected a line number from 0 to {highest}, not `{text}`"
    ))
}

fn number_or(text: &str, default: u32) -> Result<u32, String> {
    if text.trim().is_empty() {
        Ok(default)
    } else {
        line_number(text)
    }
}

/// `10`, `10-50`, `10-` or `-50`.
pub fn range(text: &str) -> Result<RangeInclusive<u32>, String> {
    let Some((first, last)) = text.split_once(['-', ',']) else {
        return line_number(text).map(|number| number..=number);
    };
    let range = number_or(first, 0)?..=number_or(last, u32::MAX)?;
    if range.is_empty() {
        return Err(format!("`{text}` runs backwards"));
    }
    Ok(range)
}

/// Numbers with commas between, any of which may be left out. The second is a step.
pub fn numbering<const N: usize>(text: &str, mut numbers: [u32; N]) -> Result<[u32; N], String> {
    for (number, given) in numbers.iter_mut().zip(text.splitn(N, ',')) {
        *number = number_or(given, *number)?;
    }
    if numbers[1] == 0 {
        return Err("the step must be 1 or more".into());
    }
    Ok(numbers)
}
