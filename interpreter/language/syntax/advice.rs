//! What to write in the extended dialect, for someone who has tried another language's form.

use super::token::{Lexeme, Token};
use crate::diagnostic::excerpt;
use crate::source::Source;

/// For a clause that did not parse.
pub fn advice(clause: &[Lexeme], source: &Source) -> Option<String> {
    let words = Vec::from_iter(clause.iter().map(|it| source.slice(it.span).to_uppercase()));
    let word = |at: usize| words.get(at).map_or("", String::as_str);
    let is_dim = clause[0].token == Token::Dim;
    for at in 0..clause.len() {
        let advice = match (word(at), word(at + 1)) {
            ("!", "=") => "write `<>` for `!=`",
            ("==", _) => "write `=` for `==`",
            ("+" | "-" | "*" | "/", "=") => "write it out in full, as in `n = n + 1`",
            ("DEFINT" | "DEFLNG" | "DEFSNG" | "DEFDBL" | "DEFSTR", _) if at == 0 => {
                "give each name its type with AS or a suffix"
            }
            ("&", "&") => "write AND or ANDALSO for `&&`",
            ("&", next) if next.starts_with(['H', 'O']) && !next.ends_with('$') => {
                "write the number in decimal"
            }
            ("&", _) => "`+` joins strings",
            ("%", _) => "MOD gives the remainder",
            ("=", _) if is_dim => "DIM only declares; set the variable in a statement of its own",
            ("BYVAL", _) => {
                "leave it out; a number or a string is passed by value unless it has BYREF"
            }
            ("PSET" | "LINE" | "BOX", "(") if at == 0 => {
                "leave out the brackets, as in `PSET x, y, colour` and `LINE x1, y1, x2, y2, colour`"
            }
            ("INCLUDE", _) if at == 0 => "put the name in quotes, as in `INCLUDE \"lib.bas\"`",
            ("COMMON", "SHARED") => "use DIM SHARED",

            ("ERROR", "RESUME") => "there is only ON ERROR GOTO, which catches failures of files",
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
