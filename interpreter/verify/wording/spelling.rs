//! A message without its form or its values: `Room 5, Ada!` is `room 5 #`, if the name is a value.

use std::ops::Range;

use crate::compare::PICTURE_MARKS;
use crate::tokens::Tokens;

/// Stands for a value. No token is a control character.
pub const VALUE: char = '\0';

/// Each word, number, mark or value has a space before it, or a line end if it starts another row.
pub fn spell(tokens: &Tokens, some: Range<usize>, values: &[Range<usize>]) -> String {
    let (mut text, mut values, mut at) = (String::new(), values.iter().peekable(), some.start);
    while at < some.end {
        let value = values.next_if(|value| value.start == at);
        if at > some.start && tokens.starts_row(at) {
            text.push('\n');
        } else if at == some.start || !tokens.is_in_word(at) {
            text.push(' ');
        }
        match value {
            Some(_) => text.push(VALUE),
            None => text += &tokens[at].symbol.to_string(),
        }
        at = value.map_or(at + 1, |value| value.end);
    }
    text
}

pub fn squeezed(spelling: &str) -> String {
    spelling.split_whitespace().collect()
}

/// Each row without its spaces, and with any number taken for a value.
pub fn rows(spelling: &str) -> Vec<String> {
    let word = |word| if is_number(word) { "\0" } else { word };
    let row = |row| match String::from_iter(str::split(row, ' ').map(word)) {
        row if has_words(&row) => row.replace(PICTURE_MARKS, ""),
        row => row,
    };
    spelling.lines().map(row).collect()
}

pub fn is_number(word: &str) -> bool {
    word.ends_with(|c: char| c.is_ascii_digit())
}

/// A rule of stars means nothing, wherever it is printed.
pub fn has_words(row: &str) -> bool {
    row.chars().filter(|c| c.is_alphabetic()).count() > 1
}
