//! PRINT USING. Each language of formats is read into the same parts, which take values in turn.

mod hashes;
mod image;
mod number;
mod part;
#[cfg(test)]
mod tests;

use language::diagnostic::Cause;
use language::dialects::rules::Pictures;

use number::Decimal;
use part::Part;

/// A value to print.
#[derive(Clone, Copy, Debug)]
pub enum Field<'a> {
    Text(&'a [char]),
    Number(f64),
    /// One of Microsoft's 32-bit numbers, which has zeros after its sixth digit.
    Single(f64),
    /// A `#` value in a dialect whose plain numbers are single. Its exponent is written with D.
    Double(f64),
}

/// Every value may repeat a long format, so the result has a limit of its own.
const MOST_BYTES: usize = 8 << 20;

/// The text to print, with `\n` for the end of a line, or a diagnostic's code and message.
pub fn format(
    picture: &str,
    values: &[Field],
    style: Pictures,
    ends_line: bool,
) -> Result<String, (Cause, String)> {
    let format = match style {
        Pictures::Microsoft => hashes::parse(picture, &hashes::MICROSOFT),
        Pictures::Trs80 => hashes::parse(picture, &hashes::TRS80),
        Pictures::Dec => hashes::parse(picture, &hashes::DEC),
        Pictures::Image => image::parse(picture).map_err(|why| (Cause::Format, why))?,
    };
    let is_literal = |part: &Part| matches!(part, Part::Literal(_));
    if !values.is_empty() && format.parts.iter().all(is_literal) {
        return Err((Cause::Format, "the format has no field for a value".into()));
    }
    let mut text = String::new();
    let mut values = values.iter();
    loop {
        for part in &format.parts {
            if let Part::Literal(literal) = part {
                text.push_str(literal);
            } else if let Some(&value) = values.next() {
                text += &fill(part, value).map_err(|why| (Cause::TypeMismatch, why.into()))?;
            } else {
                break;
            }
            if text.len() > MOST_BYTES {
                let limit = MOST_BYTES >> 20;
                return Err((
                    Cause::Format,
                    format!("the text is over the limit of {limit} MB"),
                ));
            }
        }
        if values.len() == 0 {
            break;
        }
        text.push_str(format.between_rounds);
    }
    if ends_line && format.ends_line {
        text.push('\n');
    }
    Ok(text)
}

fn fill(part: &Part, value: Field) -> Result<String, &'static str> {
    match (part, value) {
        (Part::Text(width), Field::Text(text)) => {
            let padded = text.iter().chain(std::iter::repeat(&' '));
            Ok(padded.take(width.unwrap_or(text.len())).collect())
        }
        (Part::Number(picture), Field::Single(x)) => Ok(picture.show(&Decimal::new(x, 6, 'E'))),
        (Part::Number(picture), Field::Number(x)) => Ok(picture.show(&Decimal::new(x, 15, 'E'))),
        (Part::Number(picture), Field::Double(x)) => Ok(picture.show(&Decimal::new(x, 16, 'D'))),
        (_, Field::Text(_)) => Err("the format wants a number, but is given a string"),
        _ => Err("the format wants a string, but is given a number"),
    }
}
