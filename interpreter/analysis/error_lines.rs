//! The uses of ERL, which gives the number of the line that failed.
//!
//! Renumbering can follow ERL where it is printed, compared with a number, or copied to a variable
//! that is used in the same ways. Any other use could hide a line number.

use std::collections::HashSet;
use std::ops::Range;

use language::detect::reading::clauses;
use language::diagnostic::{Cause, Diagnostic};
use language::dialects::builtin::Builtin;
use language::dialects::machines::Address;
use language::resolve::Program;
use language::source::Span;
use language::syntax::ast::Relation;
use language::syntax::keywords::strip_spelling;
use language::syntax::token::{Lexeme, Token, extent};

/// Applesoft keeps the number in two bytes of memory.
const APPLESOFT_FORMS: [&str; 4] = [
    "PEEK(218)+256*PEEK(219)",
    "PEEK(218)+PEEK(219)*256",
    "256*PEEK(219)+PEEK(218)",
    "PEEK(219)*256+PEEK(218)",
];

const HALVES: [&str; 2] = ["PEEK(218)", "PEEK(219)"];

/// `ERL > 100`, with ERL on the left.
pub struct Comparison {
    pub relation: Relation,
    pub number: u32,
    /// Of the number.
    pub span: Span,
}

/// The comparisons, and an error for each use that cannot be followed.
pub fn comparisons(program: &Program) -> (Vec<Comparison>, Vec<Diagnostic>) {
    let clauses = clauses(program).flat_map(|it| it.split(|it| it.token == Token::Comment));
    let clauses: Vec<&[Lexeme]> = clauses.collect();
    let variable = |lexeme: &Lexeme| match lexeme.token {
        Token::Name(name) => {
            Some(program.short_names[usize::from(name.0)].trim_end_matches(['%', '!', '#']))
        }
        _ => None,
    };
    let copy_in = |clause: &[Lexeme]| {
        let at = usize::from(clause.first()?.token == Token::Let);
        let is_copy = clause.get(at + 1)?.token == Token::Equals
            && error_line_at(&clause[at + 2..], program) == Some(clause.len() - at - 2);
        variable(&clause[at]).filter(|_| is_copy)
    };
    let copies: HashSet<&str> = clauses.iter().filter_map(|it| copy_in(it)).collect();

    let (mut comparisons, mut refusals) = (Vec::new(), Vec::new());
    for clause in clauses.into_iter().filter(|it| copy_in(it).is_none()) {
        let mut at = 0;
        while at < clause.len() {
            let is_copy = variable(&clause[at]).is_some_and(|name| copies.contains(name));
            let length = error_line_at(&clause[at..], program).or(is_copy.then_some(1));
            let place = at..at + length.unwrap_or(1);
            at = place.end;
            if length.is_some()
                && let Some(found) = comparison(clause, &place, program)
            {
                comparisons.push(found);
            } else if length.is_some() && !is_printed(clause, &place) && !is_reset(clause, program)
                || length.is_none() && starts_with_peek(&clause[place.start..], &HALVES, program)
            {
                let message =
                    "this holds the number of a line that failed, and renumbering cannot follow it";
                let help = "compare it directly with each line's number, as in `IF ERL=100`";
                let (code, span) = (Cause::Other("error-line"), extent(&clause[place]));
                refusals.push(Diagnostic::error(code, span, message).with_help(help));
            }
        }
    }
    (comparisons, refusals)
}

/// How many tokens ERL takes, if `tokens` start with it.
fn error_line_at(tokens: &[Lexeme], program: &Program) -> Option<usize> {
    let first = tokens.first()?;
    if program.text(first.span).eq_ignore_ascii_case("ERL") {
        return program.uses(Builtin::ErrorLine).then_some(1);
    }
    starts_with_peek(tokens, &APPLESOFT_FORMS, program).then_some(11)
}

fn starts_with_peek(tokens: &[Lexeme], forms: &[&str], program: &Program) -> bool {
    let kind = program.rules.display.machine.and_then(|it| it.address(218));
    let begins = |form: &&str| strip_spelling(program.text(extent(tokens)), form, true).is_some();
    matches!(kind, Some((Address::ErrorLine, _))) && forms.iter().any(begins)
}

/// `E=0`, which no line's number can change.
fn is_reset(clause: &[Lexeme], program: &Program) -> bool {
    matches!(clause, [first, equals, zero] if first.token != Token::If && equals.token == Token::Equals && program.text(zero.span) == "0")
}

/// The value at `place`, with any brackets that hold nothing else.
fn with_brackets(clause: &[Lexeme], place: &Range<usize>) -> Range<usize> {
    let mut place = place.clone();
    while let ([.., outer, open], [close, ..]) = (&clause[..place.start], &clause[place.end..])
        && (open.token, close.token) == (Token::Open, Token::Close)
        && !outer.token.takes_brackets()
    {
        place = place.start - 1..place.end + 1;
    }
    place
}

fn comparison(clause: &[Lexeme], place: &Range<usize>, program: &Program) -> Option<Comparison> {
    use Token::*;
    let place = with_brackets(clause, place);
    let token = |at: usize| clause.get(at).map(|lexeme| lexeme.token);
    let found = |whole: Range<usize>, sign: usize, number: usize| {
        let starts = matches!(
            token(whole.start.checked_sub(1)?)?,
            If | ElseIf | While | Until | Unless | And | Or | Not | Open
        );
        let ends = !token(whole.end).is_some_and(Token::is_tighter_than_not);
        let relation = match token(sign)? {
            Equals => self::Relation::Equal,
            Relation(relation) => relation,
            _ => return None,
        };
        let span = clause.get(number).filter(|_| starts && ends)?.span;
        let digits = program.text(span).trim_end_matches(['%', '!', '#']);
        let number = digits.parse().ok()?;
        Some(Comparison {
            relation,
            number,
            span,
        })
    };
    found(place.start..place.end + 2, place.end, place.end + 1).or_else(|| {
        let number = place.start.checked_sub(2)?;
        let mut mirrored = found(number..place.end, number + 1, number)?;
        use self::Relation::*;
        mirrored.relation = match mirrored.relation {
            Less => Greater,
            Greater => Less,
            LessOrEqual => GreaterOrEqual,
            GreaterOrEqual => LessOrEqual,
            same => same,
        };
        Some(mirrored)
    })
}

/// Whether the value at `place` is a whole item of a PRINT.
fn is_printed(clause: &[Lexeme], place: &Range<usize>) -> bool {
    use Token::*;
    let place = with_brackets(clause, place);
    let prints = |it: &Lexeme| matches!(it.token, Print | LinePrint | Write);
    let parts_items = |it: &Lexeme| prints(it) || matches!(it.token, Semicolon | Comma | Text);
    let before = &clause[..place.start];
    let count = |token: Token| before.iter().filter(|it| it.token == token).count();
    clause.iter().any(prints)
        && count(Open) == count(Close)
        && before.last().is_some_and(parts_items)
        && clause.get(place.end).is_none_or(parts_items)
}
