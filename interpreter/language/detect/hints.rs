//! Says why a statement is faulty where the parser cannot: whose word it is, what was meant, or
//! which dialect would run it.

use std::rc::Rc;

use crate::detect::reading::{foreign_word, unread_lines};
use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::dialects::Dialect;
use crate::dialects::spelling::{B80, QB};
use crate::resolve::Program;
use crate::source::Span;
use crate::syntax::keywords::{begins_with_any, leading_word};

use crate::syntax::token::{Lexeme, Token, extent};
use crate::syntax::vocabulary::spelt;

/// The dialects that a hint may offer, and what a message calls each one's machine.
const MACHINES: [(Dialect, &str); 6] = [
    (Dialect::Basic80, "BASIC-80"),
    (Dialect::Trs80, "the TRS-80"),
    (Dialect::Apple, "Applesoft"),
    (Dialect::Pet, "Commodore BASIC"),
    (Dialect::Hp, "HP BASIC"),
    (Dialect::Dec, "DEC BASIC"),
];

/// The fault, with a better message or with advice if there is any that would help.
pub fn explained(fault: &Diagnostic, program: &Program) -> Diagnostic {
    let (mut fault, rules) = (fault.clone(), &program.rules);
    let Some(line) = program.listing.line_at(fault.span) else {
        return fault;
    };
    let statement = statement_at(program.tree.tokens_in(line.body), fault.span);
    if statement.is_empty() {
        return fault;
    }
    let whole = extent(statement);
    if rules.dialect == Dialect::Qbasic
        && let Some((span, message)) = lacking_word(whole, program)
    {
        return Diagnostic::error(Cause::Syntax, span, message);
    }
    let is_of_form = matches!(
        fault.code,
        Cause::Syntax | Cause::Structure | Cause::TypeMismatch
    );
    if !is_of_form || fault.help.is_some() {
        return fault;
    }
    if rules.syntax.standard_only {
        return fault.with_help("ECMA-55 defines no such statement (sections 6 to 20)");
    }
    fault.help = cure(statement, &fault, program);
    if fault.help.is_some() || !rules.resolving.suggests_dialects {
        return fault;
    }
    if fault.code != Cause::Structure
        && let Some(lacking) = lacking_word(whole, program)
    {
        (fault.span, fault.message) = lacking;
        return fault;
    }
    if fault.code == Cause::Syntax
        && let Some(others) = other_machines_word(whole, program)
    {
        (fault.span, fault.message) = others;
    }
    fault.help = better_dialect(program.text(line.body), program);
    fault
}

/// A statement that an old machine had and retrobasic lacks. QBasic had those of GW-BASIC.
pub fn lacking_word(statement: Span, program: &Program) -> Option<(Span, String)> {
    let (span, word) = foreign_word(program, statement)?;
    let what = match program.rules.dialect {
        Dialect::Qbasic if word.dialects & (B80 | QB) == 0 => return None,
        Dialect::Qbasic => word.what.replace("GW-BASIC", "QBasic"),
        _ => word.what.into(),
    };
    let message = format!("{} is {what}, which retrobasic does not have", word.text);
    Some((span, message))
}

/// The tokens of the clause in which `span` starts.
fn statement_at(line: &[Lexeme], span: Span) -> &[Lexeme] {
    let mut clauses = line.split_inclusive(|lexeme| lexeme.token.ends_clause());
    let clause = clauses
        .rfind(|clause| clause[0].span.start <= span.start)
        .unwrap_or(line);
    match clause {
        [rest @ .., last] if matches!(last.token, Token::Colon | Token::Else) => rest,
        _ => clause,
    }
}

/// Forms that some BASIC allowed, or that a beginner expects, and what to write for them.
fn cure(statement: &[Lexeme], fault: &Diagnostic, program: &Program) -> Option<String> {
    let text = |lexeme: &Lexeme| program.text(lexeme.span);
    match statement {
        [jump, rest @ .., last]
            if matches!(jump.token, Token::Goto | Token::Gosub) && !program.rules.syntax.labels =>
        {
            let target = rest.first().unwrap_or(last);
            let is_computed = matches!(target.token, Token::Name(_) | Token::Open);
            if !is_computed || reads_alone(program.text(jump.span.to(last.span)), Dialect::Hp) {
                return None;
            }
            let word = match jump.token {
                Token::Goto => "GOTO",
                _ => "GOSUB",
            };
            let help = format!(
                "{word} takes a line number, not a value; to choose a line, write ON N {word} 100, 200, 300 with N as 1, 2 or 3"
            );
            better_dialect("", program).or(Some(help))
        }
        [print, ..] if print.token == Token::Print && fault.code == Cause::TypeMismatch => {
            let is_sign_after_text = |three: &&[Lexeme]| {
                let is_text = three[0].token == Token::Text || text(&three[0]).ends_with('$');
                let is_number = matches!(three[2].token, Token::Name(_) | Token::Number)
                    && !text(&three[2]).ends_with('$');
                is_text && matches!(three[1].token, Token::Minus | Token::Plus) && is_number
            };
            let three = statement.windows(3).find(is_sign_after_text)?;
            let sign = text(&three[1]).trim_start_matches('+');
            let (string, number) = (excerpt(text(&three[0])), excerpt(text(&three[2])));
            Some(format!(
                "to print one after the other, put a semicolon between them: {string};{sign}{number}"
            ))
        }
        _ => None,
    }
}

/// A statement that begins with a word that only other dialects know.
fn other_machines_word(statement: Span, program: &Program) -> Option<(Span, String)> {
    let text = program.text(statement);
    let word = leading_word(text);
    let knows = |dialect| {
        spelt(word).any(|known| {
            known.spelling.is_in(dialect)
                && !matches!(known.token, Token::Foreign | Token::Function(_))
        })
    };
    // A short word is more likely a typo than an abbreviation.
    let is_typo =
        word.len() <= 3 && !begins_with_any(word, &["GET", "SET", "POP", "SYS", "CLR", "MAT"]);
    if is_typo || !text.starts_with(word) || knows(program.rules.dialect) {
        return None;
    }
    let machines = Vec::from_iter(MACHINES.iter().filter(|it| knows(it.0)).map(|it| it.1));
    let owners = match &machines[..] {
        [] => return None,
        [only] => only.to_string(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    };
    let (word, dialect) = (word.to_uppercase(), program.rules.name);
    let message = format!("{word} is a word of {owners}, and not of {dialect}");
    Some((statement.first(word.len()), message))
}

/// Offers a dialect only if it reads this line, and more of the whole listing than this one does.
fn better_dialect(body: &str, program: &Program) -> Option<String> {
    let helps = |dialect: Dialect| {
        let read_whole = || {
            let other = Program::new(Rc::clone(&program.listing.source), dialect.rules());
            other.refusals().is_empty() && unread_lines(&other).len() < unread_lines(program).len()
        };
        dialect != program.rules.dialect.family()
            && reads_alone(body, dialect)
            && *program.reads_better_as[dialect.family() as usize].get_or_init(read_whole)
    };
    let machine = MACHINES
        .iter()
        .find(|(dialect, _)| !body.is_empty() && helps(*dialect));
    let ms = (Dialect::Ms, "Microsoft's 8K BASIC");
    match machine.or(helps(Dialect::Ms).then_some(&ms)) {
        Some((dialect, name)) => Some(format!(
            "if the listing is for {name}, run it with --dialect {}",
            dialect.name()
        )),
        None if helps(Dialect::Extended) => {
            Some("this works in the extended dialect: begin with OPTION EXTENDED".into())
        }
        None => None,
    }
}

/// Whether the statements of a line are sound, leaving aside what other lines should supply.
pub fn reads_alone(body: &str, dialect: Dialect) -> bool {
    Program::of_line(body, dialect.rules()).is_some_and(|it| unread_lines(&it).is_empty())
}
