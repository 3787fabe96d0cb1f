//! What to write in the extended dialect, for someone who has tried another language's form.

use super::token::{Lexeme, Token};
use crate::diagnostic::excerpt;
use crate::source::Source;

const TYPES: &str =
    "there are two types: a name that ends in `$` is a string, and any other is a number";

/// For a clause that did not parse.
pub fn advice(clause: &[Lexeme], source: &Source) -> Option<String> {
    let words: Vec<String> = clause
        .iter()
        .map(|lexeme| source.slice(lexeme.span).to_uppercase())
        .collect();
    let word = |at: usize| words.get(at).map_or("", String::as_str);
    let is_dim = matches!(clause[0].token, Token::Dim | Token::DimShared);
    for at in 0..clause.len() {
        let touches_name = at > 0
            && matches!(clause[at - 1].token, Token::Name(_))
            && clause[at - 1].span.end == clause[at].span.start;
        let advice = match (word(at), word(at + 1)) {
            ("!", "=") => "write `<>` for `!=`",
            ("==", _) => "write `=` for `==`",
            ("+" | "-" | "*" | "/", "=") => "write it out in full, as in `n = n + 1`",
            ("%" | "!" | "&" | "#", _) if touches_name => TYPES,
            ("AS", _) if at > 0 && clause[0].token != Token::OpenFile => TYPES,
            ("DEFINT" | "DEFLNG" | "DEFSNG" | "DEFDBL" | "DEFSTR", _) if at == 0 => TYPES,
            ("&", "&") => "write AND or ANDALSO for `&&`",
            ("&", next) if next.starts_with(['H', 'O']) && !next.ends_with('$') => {
                "write the number in decimal"
            }
            ("&", _) => "`+` joins strings",
            ("%", _) => "MOD gives the remainder",
            (".", _) if touches_name => "a name cannot hold a dot; use `_`",
            ("TO", _) if is_dim => "give only the upper bound; OPTION BASE sets the lower",
            ("=", _) if is_dim => "DIM only declares; set the variable in a statement of its own",
            ("STATIC", _) => {
                "there is no STATIC; keep the variable in the main program, and use SHARED"
            }
            ("BYVAL" | "BYREF", _) => {
                "leave it out; arrays are passed by reference, and all else by value"
            }
            ("REDIM", "PRESERVE") => "there is no PRESERVE; copy the elements to another array",
            ("REDIM" | "COMMON", "SHARED") => {
                "use DIM SHARED; after `DIM SHARED a()`, REDIM can make the array"
            }
            ("CASE", "<" | "<=" | ">" | ">=" | "<>" | "=") => {
                "a comparison needs IS, as in `CASE IS > 5`"
            }
            ("ERROR", "RESUME") => "there is only ON ERROR GOTO, which catches failures of files",
            ("TYPE", _) if at == 0 => "there is no TYPE; use an array for each field",
            ("CONTINUE", _) if at == 0 => "there is no CONTINUE; put the rest of the loop in an IF",
            ("EXIT" | "BREAK" | "SYSTEM", _) if at == 0 => {
                "END leaves the program; EXIT needs FOR, DO, WHILE, SUB or FUNCTION after it"
            }
            _ => continue,
        };
        return Some(advice.into());
    }
    let is_assignment = clause.iter().any(|lexeme| lexeme.token == Token::Equals);
    if matches!(clause[0].token, Token::Name(_)) && !is_assignment {
        let name = excerpt(source.slice(clause[0].span));
        return Some(format!("there is no SUB `{name}` either"));
    }
    None
}
