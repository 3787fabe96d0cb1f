//! Tells labels and the names of SUBs from the commands and variables that are spelt like them.
//!
//! No command's word is reserved, so `lock:` can be a label while `CLS: PRINT` is two commands. It
//! takes the whole program to decide: a word before a colon is a label if a jump names it, or if it
//! could not be a statement by itself.

use std::collections::HashMap;
use std::ops::Range;

use super::keywords::is_name_part;
use super::names::{Name, Names};
use super::token::{Lexeme, Token};
use crate::dialects::Rules;
use crate::dialects::spelling::Found;
use crate::syntax::vocabulary::spelt;

/// What the program does with a name.
#[derive(Default)]
struct Uses {
    /// A FUNCTION counts too, so that calling one as a SUB gets the right message.
    is_sub: bool,
    /// GOTO or the like names it.
    is_target: bool,

    /// The lines that begin with it and a colon.
    lines: Vec<Range<usize>>,
    is_label: bool,
}

/// Turns words into [`Token::Label`] and [`Token::SubName`]. `lines` are ranges of `tokens`.
pub fn mark(
    tokens: &mut [Lexeme],
    lines: &[Range<usize>],
    names: &mut Names,
    text: &str,
    rules: &Rules,
) {
    let mut uses: HashMap<Name, Uses> = HashMap::new();
    // The names at the start of a statement, and whether each is all that follows THEN or ELSE.
    let mut heads: Vec<(usize, Name, bool)> = Vec::new();
    for line in lines {
        let token = |at: usize| line.contains(&at).then(|| tokens[at].token);
        let mut in_targets = false;
        for at in line.clone() {
            use Token::*;
            let (previous, next) = (token(at.wrapping_sub(1)), token(at + 1));
            in_targets = match previous {
                Some(Goto | Gosub | Restore | Run | OnError | Resume) => true,
                previous => in_targets && !previous.is_none_or(Token::ends_clause),
            };
            let is_head = previous.is_none_or(Token::ends_clause);
            let name = match tokens[at].token {
                Name(name) => Some(name),
                _ if is_head => unreserved(&text[tokens[at].span.range()], names, rules),
                _ => None,
            };
            let Some(name) = name else { continue };
            let uses = uses.entry(name).or_default();
            let is_branch = matches!(previous, Some(Then | Else))
                && matches!(next, None | Some(Colon | Else | Comment));
            uses.is_sub |= matches!(previous, Some(Sub | FunctionHead));
            uses.is_target |= in_targets;

            if previous.is_none() && next == Some(Colon) {
                uses.lines.push(line.clone());
            }
            if is_head && next != Some(Equals) {
                heads.push((at, name, is_branch));
            }
        }
    }

    for (&name, uses) in &mut uses {
        let Some(first) = uses.lines.first() else {
            continue;
        };
        let is_also_command = uses.is_sub || stands_alone(tokens[first.start].token);
        let is_label = uses.is_target || !is_also_command;
        if is_also_command {
            // The likeliest to be the label is one with no statement after it.
            let is_bare = |line: &Range<usize>| {
                line.len() == 2 || tokens[line.start + 2].token == Token::Comment
            };
            uses.lines.sort_by_key(|line| !is_bare(line));
            uses.lines.truncate(usize::from(is_label));
        }
        uses.is_label = is_label;
        for line in &uses.lines {
            tokens[line.start].token = Token::Label(name);
        }
    }

    for (at, name, is_branch) in heads {
        let (token, uses) = (&mut tokens[at].token, &uses[&name]);
        match *token {
            Token::Label(_) => {}
            _ if uses.is_sub => *token = Token::SubName(name),
            _ if is_branch && uses.is_label && !stands_alone(*token) => *token = Token::Label(name),
            _ => {}
        }
    }
}

/// The name that a command's word would be, if a program may use it as one.
fn unreserved(word: &str, names: &mut Names, rules: &Rules) -> Option<Name> {
    let mut rows = spelt(word).filter(|row| row.spelling.is_in(rules.dialect));
    let is_free =
        word.chars().all(is_name_part) && rows.any(|row| row.spelling.found == Found::Head);
    is_free.then(|| names.intern(&word.to_ascii_uppercase()))?
}

/// Whether the word is a whole statement by itself.
fn stands_alone(token: Token) -> bool {
    use Token::*;
    match token {
        Command(builtin) => builtin.row().arguments.split('|').any(str::is_empty),
        Clear | CloseFile | End | LinePrint | Resume | Run => true,
        _ => false,
    }
}
