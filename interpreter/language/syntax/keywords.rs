//! Finds where a keyword starts, which in old BASIC may be in the middle of a run of letters.

use std::cmp::Reverse;

use super::literal::is_space;
use super::token::Token;
use crate::dialects::Rules;
use crate::dialects::spelling::Found;
use crate::syntax::vocabulary::{Word, words};

/// What stands before the place where a word might start.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The last token, unless a statement starts here.
    pub previous: Option<Token>,
    pub is_after_space: bool,
    /// The text from the start of the statement.
    pub statement: &'a str,
}

pub struct Keywords {
    rules: Rules,
    /// By first byte, longest first.
    by_initial: Vec<Vec<Word>>,
}

impl Keywords {
    pub fn new(rules: &Rules) -> Self {
        let mut by_initial = vec![Vec::new(); 256];
        for word in words() {
            if word.spelling.is_in(rules.dialect) && word.spelling.found != Found::Unset {
                by_initial[usize::from(word.spelling.text.as_bytes()[0])].push(word);
            }
        }
        for words in &mut by_initial {
            words.sort_by_key(|word| Reverse(word.spelling.text.len()));
        }
        let rules = *rules;
        Self { rules, by_initial }
    }

    /// The keyword or symbol that starts `text`, and its length.
    pub fn at(&self, text: &str, context: Context) -> Option<(Token, usize)> {
        let syntax = &self.rules.syntax;
        let loose = syntax.spaces_inside_keywords && self.may_begin_statement(context);
        // `AT N` is two words, though it could be ATN.
        let spaced = || self.spelt_at(text, context, true);
        self.spelt_at(text, context, loose)
            .or_else(|| syntax.spaces_inside_all_keywords.then(spaced).flatten())
    }

    /// With `loose`, spaces may fall between its letters.
    fn spelt_at(&self, text: &str, context: Context, loose: bool) -> Option<(Token, usize)> {
        let initial = usize::from(text.as_bytes().first()?.to_ascii_uppercase());
        // Most names are a letter or two, and this spares them a comparison with each keyword.
        let second = text.as_bytes().get(1).map_or(b' ', u8::to_ascii_uppercase);
        for word in &self.by_initial[initial] {
            let (spelling, own) = (word.spelling.text, word.spelling.text.as_bytes().get(1));
            if (loose || own.is_none_or(|&own| own == second || own == b' '))
                && let Some(rest) = strip_spelling(text, spelling, loose)
                && self.fits(word, context, rest)
            {
                return Some((word.token, text.len() - rest.len()));
            }
        }
        None
    }

    fn may_begin_statement(&self, context: Context) -> bool {
        let Some(previous) = context.previous else {
            return true;
        };
        self.rules.syntax.then_is_optional
            && previous.ends_value()
            && strip_spelling(context.statement, "IF", false).is_some()
    }

    /// Whether the statement's first word is `head`, and not a variable that is spelt like it.
    fn begins_with(&self, head: &str, context: Context) -> bool {
        strip_spelling(context.statement, head, false).is_some_and(|rest| {
            let runs_on = self.rules.syntax.whole_words && rest.starts_with(is_name_part);
            !runs_on && !is_rest_of_assignment(rest)
        })
    }

    /// Whether the word is a keyword here, where `rest` follows it.
    fn fits(&self, word: &Word, context: Context, rest: &str) -> bool {
        let (rules, found) = (&self.rules, word.spelling.found);
        let is_fraction = matches!(rest.as_bytes(), [b'.', b'0'..=b'9', ..]);
        let continues_name =
            |c: char| is_name_part(c) || rules.syntax.name_marks.contains(&c) || c == '$';
        let runs_on = word.spelling.text.ends_with(is_name_part)
            && rest.starts_with(continues_name)
            && !is_fraction;
        if runs_on && rules.syntax.whole_words && found != Found::Prefix {
            let is_first = context.previous.is_none() && found == Found::Reserved;
            return rules.syntax.splits_first_word && is_first && !is_rest_of_assignment(rest);
        }
        let next = rest.trim_start_matches(is_space);
        let value_follows = next.starts_with(|c| is_name_part(c) || "(.&\"“".contains(c));
        let is_spaced = rest.starts_with(is_space);
        let is_head = self.may_begin_statement(context);
        let is_after_value = context.previous.is_some_and(Token::ends_value);
        // In PRINT, a name may follow a string with nothing between them.
        let is_after_number = is_after_value && context.previous != Some(Token::Text);
        match found {
            Found::Reserved | Found::Prefix => true,
            Found::Head if word.spelling.text.ends_with('.') => is_head,
            Found::Head => is_head && !is_rest_of_assignment(rest),
            Found::WholeHead => is_head && !runs_on && !is_rest_of_assignment(rest),
            Found::SpacedHead => {
                is_head
                    && value_follows
                    && (is_spaced || !rest.starts_with(|c: char| c == '(' || c.is_alphabetic()))
            }
            Found::BeforeBracket => next.starts_with('('),
            Found::Infix => {
                let runs_into_name = runs_on && !rest.starts_with(|c: char| c.is_ascii_digit());
                is_after_value
                    && !runs_into_name
                    && (value_follows || next.starts_with(['-', '+', '?']))
            }
            Found::SpacedInfix => {
                is_after_number && context.is_after_space && is_spaced && value_follows
            }
            Found::Within(head) => !is_head && self.begins_with(head, context),
            Found::Unset => false,
        }
    }
}

pub fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The name that starts `text` as it is written, past any opening brackets.
pub fn leading_word(text: &str) -> &str {
    let text = text.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let rest = text.trim_start_matches(is_name_part);
    &text[..text.len() - rest.strip_prefix(['$', '%']).unwrap_or(rest).len()]
}

/// What follows `spelling` in `text`. With `loose`, spaces may fall between any two letters.
pub fn strip_spelling<'a>(mut text: &'a str, spelling: &str, loose: bool) -> Option<&'a str> {
    for wanted in spelling.chars() {
        if wanted == ' ' || loose {
            text = text.trim_start_matches(is_space);
        }
        text = match text.as_bytes().first() {
            _ if wanted == ' ' => text,
            Some(byte) if char::from(byte.to_ascii_uppercase()) == wanted && byte.is_ascii() => {
                &text[1..]
            }
            _ if wanted.is_ascii() => return None,
            _ => text.strip_prefix(wanted)?,
        };
    }
    Some(text)
}

pub fn begins_with_any(text: &str, spellings: &[&str]) -> bool {
    let begins = |spelling: &&str| strip_spelling(text, spelling, false).is_some();
    spellings.iter().any(begins)
}

/// Whether `rest` could finish a name, give it subscripts, and reach `=`.
fn is_rest_of_assignment(rest: &str) -> bool {
    let rest = rest
        .trim_start_matches(|c| is_name_part(c) || c == '.')
        .trim_start_matches(['$', '%', '&', '!', '#']);
    let (mut depth, mut in_field, is_element) = (0, false, rest.starts_with('('));
    for c in rest.chars().filter(|&c| !is_space(c)) {
        match c {
            '(' => depth += 1,
            ')' => depth -= 1,
            _ if depth > 0 => {}
            // The fields of an element.
            '.' if is_element => in_field = true,
            _ if in_field && (is_name_part(c) || "$%&!#".contains(c)) => {}
            _ => return c == '=',
        }
    }
    false
}
