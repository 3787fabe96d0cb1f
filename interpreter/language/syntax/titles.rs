//! Tells a title that starts with a number, such as `23 MATCHES`, from the first line.

use super::continuation::is_one_of;
use super::foreign;
use super::keywords::{leading_word, strip_spelling};
use super::literal::is_space;
use super::token::Token;
use super::typos::differ_by_a_typo;
use super::vocabulary::{Word, words};

/// Whether a row above the first line is a title. `rest` follows its number.
///
/// A title is plain words that no BASIC could run. If its number would fit before the next line's,
/// it may also be a line with a typo, so then it must not look like one.
pub fn is_title(rest: &str, is_in_sequence: bool) -> bool {
    let (ending, after) = rest.split_once(' ').unwrap_or_default();
    if is_one_of(ending, "D -D ST ND RD TH K") {
        return !after.contains('=');
    }
    let is_prose = |c: char| c.is_alphanumeric() || is_space(c) || "-.,:!?'’&/()".contains(c);
    let text = rest.trim_start_matches(|c| is_space(c) || c == ':' || c == '-');
    if !text.starts_with(char::is_alphabetic) || !rest.chars().all(is_prose) || is_statement(text) {
        return false;
    }
    let first = leading_word(text).to_ascii_uppercase();
    let is_misspelt = |word: Word| {
        first.len() > 2 && differ_by_a_typo(&first, &word.spelling.text.replace(' ', ""))
    };
    let is_long = |word: &str| word.len() > 2;
    !is_in_sequence
        || (!text.contains(|c: char| c.is_ascii_digit() || "(:,".contains(c))
            && text.split(is_space).any(is_long)
            && !words().any(is_misspelt))
}

/// Whether `text` begins as a statement does, in any dialect.
pub fn is_statement(text: &str) -> bool {
    let text = text.trim_start_matches(is_space);
    let begins = |word: Word| {
        let Some(rest) = strip_spelling(text, word.spelling.text, true) else {
            return false;
        };
        match word.token {
            // The first three need an `=`, and the others begin no statement.
            Token::Let | Token::For | Token::Mat | Token::Function(_) | Token::Foreign => false,
            Token::And | Token::Or | Token::Then | Token::Else | Token::To | Token::Step => false,
            Token::Remark | Token::Print | Token::Data | Token::Next | Token::Dim => true,
            _ => {
                word.spelling.text.len() > 4
                    || !rest.starts_with(char::is_alphabetic)
                    || word.spelling.text.ends_with('.')
            }
        }
    };
    let is_assignment = text.starts_with(char::is_alphabetic) && text.contains('=');
    is_assignment
        || text.starts_with(['\'', '‘', '’'])
        || words().any(begins)
        || foreign::word_at(text).is_some()
}
