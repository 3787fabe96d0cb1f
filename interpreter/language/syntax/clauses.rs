//! Cuts a line's tokens into clauses, each parsed alone so that a fault spoils only its own.
//!
//! A clause is a statement, `IF .. THEN`, ELSE, a label or a comment. What would make the grammar
//! ambiguous is settled here: jump targets, PRINT items that abut, and `A=B=0`.

use super::declarations;
use super::keywords::{begins_with_any, strip_spelling};
use super::literal::numeral;
use super::prefixes;
use super::token::{Lexeme, Token, brackets, equals_after_place};
use crate::dialects::Rules;
use crate::dialects::builtin::Builtin;
use crate::source::Span;

/// Marks the targets in `line`, and calls `each` with the tokens of every clause.
pub fn split(mut line: &mut [Lexeme], text: &str, rules: &Rules, mut each: impl FnMut(&[Lexeme])) {
    if let [label, colon, ..] = line
        && matches!((label.token, colon.token), (Token::Label(_), Token::Colon))
    {
        each(&line[..2]);
        line = &mut line[2..];
    }
    let mut clause = Vec::with_capacity(line.len() + 1);
    let mut is_branch = false;
    while !line.is_empty() {
        let (tokens, rest) = line.split_at_mut(clause_length(line, rules));
        line = rest;
        let (first, last) = (tokens[0], tokens[tokens.len() - 1]);
        if first.token == Token::Colon {
            is_branch = false;
            continue;
        }
        mark_targets(tokens, is_branch, text, rules);
        skip_last_word(tokens, text);
        if rules.syntax.declarations {
            declarations::mark_words(tokens, text);
        }
        clause.clear();
        let is_call = || match brackets(&tokens[1..]) {
            Some((_, after)) => after.is_empty(),
            None => tokens.get(1).is_none_or(|it| it.token == Token::Open),
        };
        let head = match first.token {
            Token::FieldName(name) => Some([Token::Fields, Token::Name(name)]),
            Token::SubName(name) if rules.syntax.brackets_hold_arguments && is_call() => {
                Some([Token::Call, Token::Name(name)])
            }
            _ => None,
        };
        if let Some(head) = head {
            clause.extend(head.map(|token| token.at(first.span)));
            clause.extend(&tokens[1..]);
        } else if matches!(
            first.token,
            Token::Print | Token::PrintAt | Token::LinePrint
        ) {
            separate_items(tokens, &mut clause);
        } else {
            clause.extend(tokens.iter().filter(|it| it.token != Token::Skipped));
        }
        let branch_follows = line
            .first()
            .is_some_and(|next| !matches!(next.token, Token::Colon | Token::Else | Token::Comment));
        if first.token == Token::If && last.token != Token::Then && branch_follows {
            clause.push(Token::Then.at(Span::at(last.span.end)));
        }
        if first.token == Token::OpenFile {
            keep_first_mode(&mut clause);
        }
        if rules.syntax.skips_spare_text {
            drop_spare_comma(&mut clause);
        }
        if rules.syntax.sign_binds_first {
            tighten_signs(&mut clause);
        }
        if rules.syntax.chained_assignment {
            chain_assignments(&mut clause);
        }
        prefixes::bracket(&mut clause);
        each(&clause);
        // Applesoft's ONERR passes over the rest of its line.
        if first.token == Token::OnError
            && strip_spelling(&text[first.span.range()], "ON ERROR", true).is_none()
        {
            return line.iter_mut().for_each(|it| it.token = Token::Skipped);
        }
        is_branch = clause[clause.len() - 1].token.ends_clause();
    }
}

/// Drops a word that changes nothing here: `SAVE "A",A`, `LOAD "A",R` and `KEY(1) ON`.
fn skip_last_word(clause: &mut [Lexeme], text: &str) {
    use Token::*;
    let [first, _, .., before, last] = clause else {
        return;
    };
    let is_run = text[last.span.range()].eq_ignore_ascii_case("R");
    match (first.token, before.token, last.token) {
        (Command(Builtin::Save), Comma, Name(_)) => (before.token, last.token) = (Skipped, Skipped),
        (Load | Run, Comma, Name(_)) if is_run => {
            (first.token, before.token, last.token) = (Run, Skipped, Skipped)
        }
        (Command(Builtin::Ignored), Close, On | Stop | Name(_)) => last.token = Skipped,
        _ => {}
    }
}

/// Whether a condition ends before `token`, although no THEN says so.
fn implies_then(previous: Token, token: Token, rules: &Rules) -> bool {
    use Token::*;
    let is_statement = match token {
        Print | PrintAt | LinePrint | Input | Read | Restore | Let | Gosub | Return | On | For
        | Next | Stop | End | Command(_) | Pixel(_) => true,
        Name(_) => previous.ends_value(),
        _ => false,
    };
    token == Goto || (rules.syntax.then_is_optional && is_statement)
}

/// `IF A=1, THEN` and `ON A GOTO 10,20,`
fn drop_spare_comma(clause: &mut Vec<Lexeme>) {
    let comma = match clause[..] {
        [first, .., comma, last] if first.token == Token::If && last.token == Token::Then => comma,
        [first, .., comma] if first.token == Token::On => comma,
        _ => return,
    };
    if comma.token == Token::Comma {
        clause.retain(|lexeme| *lexeme != comma);
    }
}

/// In `OPEN f$ FOR INPUT SHARED AS #1`, the mode is the first of these words.
fn keep_first_mode(clause: &mut Vec<Lexeme>) {
    clause.retain(|lexeme| lexeme.token != Token::Shared);
    clause.dedup_by(|a, b| matches!((a.token, b.token), (Token::OpenMode(_), Token::OpenMode(_))));
}

/// Makes `-2^2` mean `(-2)^2`.
fn tighten_signs(clause: &mut [Lexeme]) {
    for at in 1..clause.len().saturating_sub(1) {
        let (previous, next) = (clause[at - 1].token, clause[at + 1].token);
        if clause[at].token == Token::Minus
            && !previous.ends_value()
            && next.starts_value()
            && next != Token::TightNot
        {
            clause[at].token = Token::TightMinus;
        }
    }
}

fn clause_length(tokens: &[Lexeme], rules: &Rules) -> usize {
    let first = tokens[0].token;
    if matches!(first, Token::Colon | Token::Else) {
        return 1;
    }
    for (at, lexeme) in tokens.iter().enumerate().skip(1) {
        match lexeme.token {
            Token::Colon | Token::Else | Token::Comment => return at,
            token if first == Token::If && implies_then(tokens[at - 1].token, token, rules) => {
                return at;
            }
            Token::Then if first != Token::On => return at + 1,
            _ => {}
        }
    }
    tokens.len()
}

/// Puts a semicolon between items that abut, as in `PRINT "ROOM"R`.
fn separate_items(tokens: &[Lexeme], clause: &mut Vec<Lexeme>) {
    use Token::*;
    let mut previous = Print;
    for &Lexeme { token, span } in tokens {
        let opens_arguments = token == Open && previous.takes_brackets();
        let abuts = previous.ends_value() && token.starts_value() && !opens_arguments;
        let spelt_out: &[Token] = match token {
            PrintAt => &[Print, At],
            LinePrint => &[Print, Hash, Function(Builtin::LinePrinter), Comma],
            _ if abuts => &[Semicolon, token],
            _ => &[token],
        };
        clause.extend(spelt_out.iter().map(|token| token.at(span)));
        previous = token;
    }
}

/// Rewrites `A=B=0` as `A,B=0`.
fn chain_assignments(clause: &mut [Lexeme]) {
    let start = usize::from(clause[0].token == Token::Let);
    let Some(mut equals) = equals_after_place(&clause[start..]).map(|at| start + at) else {
        return;
    };
    while let Some(next) = equals_after_place(&clause[equals + 1..]) {
        clause[equals].token = Token::Comma;
        equals += 1 + next;
    }
}

/// Marks the numbers and names that refer to lines, even in a clause that will not parse.
fn mark_targets(clause: &mut [Lexeme], is_branch: bool, text: &str, rules: &Rules) {
    use Token::*;
    let (first, length) = (clause[0].token, clause.len());
    let selects_with_of = clause.iter().any(|lexeme| lexeme.token == Of);
    let mut is_expected = is_branch && (length == 1 || first == Number);
    let mut previous = first;
    for (at, lexeme) in clause.iter_mut().enumerate() {
        match lexeme.token {
            Number if is_expected => {
                let (value, _) = numeral(&text[lexeme.span.range()], rules);
                if value.fract() == 0.0 {
                    lexeme.token = LineNumber;
                }
            }
            Name(name) if is_expected && rules.syntax.labels && previous != Using => {
                lexeme.token = Label(name)
            }
            _ => {}
        }
        is_expected = match lexeme.token {
            Goto | Gosub => !selects_with_of,
            Then | Of | Restore | Run | OnError | Resume | Using => true,
            Return => rules.syntax.return_takes_line,
            Comma if first == Convert => at + 2 == length,
            Comma => matches!(previous, LineNumber | Label(_)) && first != Print,
            _ => false,
        };
        previous = lexeme.token;
    }
    if rules.syntax.skips_spare_text {
        skip_text_after_target(clause, text);
    }
}

/// `GOSUB 100 SHOW TOTAL` and `ON N GOTO 10,20 CHOOSE`. What another dialect would obey is left to
/// be a fault, and so is a typo in a list of targets, as in `10,2O,30`.
fn skip_text_after_target(clause: &mut [Lexeme], text: &str) {
    use Token::*;
    let last_target = || clause.iter().rposition(|it| it.token == LineNumber);
    let start = match clause[0].token {
        Goto | Gosub => 1,
        On => last_target().unwrap_or_default(),
        _ => 0,
    };
    let is_list = clause[0].token == On;
    let [target, rest @ ..] = &mut clause[start..] else {
        return;
    };
    let (LineNumber, Some(next)) = (target.token, rest.first()) else {
        return;
    };
    let written = &text[next.span.range()];
    let hides_remark = next.token == Backslash && rest.get(1).is_some_and(|l| l.token == Remark);
    let is_foreign = matches!(next.token, If | For | While | Backslash | Colon | Unknown)
        || begins_with_any(written, &["OF", "UNLESS"]);
    let is_word = written.starts_with(char::is_alphabetic)
        && (next.span.start > target.span.end || written.len() > 1);
    let has_more = rest
        .windows(2)
        .any(|pair| (pair[0].token, pair[1].token) == (Comma, Number));
    let is_typo = is_list && (has_more || !is_word);
    if hides_remark || !(is_foreign || is_typo) {
        rest.iter_mut().for_each(|lexeme| lexeme.token = Skipped);
    }
}
