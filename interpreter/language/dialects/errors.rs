//! The numbers by which a program knows its errors.

use super::rules::ErrorNumbers;
use crate::diagnostic::Cause::{self, *};
use crate::diagnostic::Diagnostic;

pub const RESUME_WITHOUT_ERROR: u8 = 20;
pub const MISSING_OPERAND: u8 = 22;
pub const FOR_WITHOUT_NEXT: u8 = 26;
pub const WHILE_WITHOUT_WEND: u8 = 29;
pub const WEND_WITHOUT_WHILE: u8 = 30;

/// Microsoft's number, the diagnostic codes that have it, its meaning, and then the numbers that
/// Applesoft and BASIC-PLUS have for it.
#[rustfmt::skip]
const ERRORS: &[(u8, &[Cause], &str, u8, u8)] = &[
    (1, &[NextWithoutFor], "NEXT without FOR", 0, 93),
    (2, &[Syntax, Arguments, Structure, Data], "syntax error", 16, 109),
    (3, &[ReturnWithoutGosub], "RETURN without GOSUB", 22, 72),
    (4, &[OutOfData], "out of DATA", 42, 57),
    (5, &[Argument, Format, Matrix], "illegal function call", 53, 52),
    (6, &[Overflow], "overflow", 69, 48),
    (7, &[], "out of memory", 77, 35),
    (8, &[MissingTarget], "undefined line number", 90, 71),
    (9, &[Subscript], "subscript out of range", 107, 55),
    (10, &[Redimensioned], "redimensioned array", 120, 56),
    (11, &[DivisionByZero], "division by zero", 133, 61),
    (13, &[TypeMismatch], "type mismatch", 163, 50),
    (15, &[StringTooLong], "string too long", 176, 126),
    (18, &[UndefinedFunction], "undefined function", 224, 74),
    (53, &[], "file not found", 6, 5),
    (54, &[], "bad file mode", 13, 9),
    (55, &[], "file already open", 12, 7),
    (58, &[], "file already exists", 10, 16),
    (62, &[], "input past end", 5, 11),
    (70, &[], "permission denied", 10, 10),
];

/// Microsoft's number for a fault, or `None` if no program may trap it, as at a user's limit.
pub fn microsoft_number(fault: &Diagnostic) -> Option<u8> {
    let by_code = || ERRORS.iter().find(|row| row.1.contains(&fault.code));
    fault.number.or_else(|| by_code().map(|row| row.0))
}

pub fn meaning(microsoft: u8) -> Option<&'static str> {
    let row = ERRORS.iter().find(|row| row.0 == microsoft)?;
    Some(row.2)
}

/// What ERR gives for the error that has this number of Microsoft's.
pub fn number_in(numbers: ErrorNumbers, microsoft: u8) -> u32 {
    let row = ERRORS.iter().find(|row| row.0 == microsoft);
    match numbers {
        ErrorNumbers::Microsoft => microsoft.into(),
        ErrorNumbers::Few if matches!(microsoft, 13 | 53 | 62 | 70) => microsoft.into(),
        ErrorNumbers::Few => 57,
        ErrorNumbers::Trs80 => 2 * u32::from(microsoft.saturating_sub(1)),
        ErrorNumbers::Apple => row.map_or(16, |row| row.3).into(),
        ErrorNumbers::Dec => row.map_or(13, |row| row.4).into(),
    }
}
