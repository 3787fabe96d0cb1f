//! Says why a statement is faulty where the parser cannot: whose word it is, what was meant, or
//! which dialect would run it.

use std::rc::Rc;

use crate::detect::reading::{foreign_word, unread_lines};
use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::dialects::Dialect;
use crate::dialects::spelling::B80;
use crate::resolve::Program;
use crate::source::{Source, Span};
use crate::syntax::keywords::{leading_word, strip_spelling};
use crate::syntax::listing::Listing;
use crate::syntax::token::{Lexeme, Token};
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
    let mut fault = fault.clone();
    let about_form = matches!(
        fault.code,
        Cause::Syntax | Cause::Structure | Cause::TypeMismatch
    );
    let Some(line) = program.listing.line_at(fault.span) else {
        return fault;
    };
    if program.rules.dialect == Dialect::Qbasic
        && let Some(lacking) = lacking_word(&fault, line.body, program)
    {
        return lacking;
    }
    if !about_form || fault.help.is_some() {
        return fault;
    }
    if program.rules.syntax.standard_only {
        return fault.with_help("ECMA-55 defines no such statement (sections 6 to 20)");
    }
    let statement = statement_at(program.tree.tokens_in(line.body), fault.span);
    let (Some(first), Some(last)) = (statement.first(), statement.last()) else {
        return fault;
    };
    let whole = first.span.to(last.span);
    if let Some(cure) = cure(statement, &fault, program) {
        return fault.with_help(cure);
    }
    if !program.rules.resolving.suggests_dialects {
        return fault;
    }
    if fault.code != Cause::Structure {
        if let Some((span, word)) = foreign_word(program, whole) {
            fault.message = format!(
                "{} is {}, which retrobasic does not have",
                word.text, word.what
            );
            return Diagnostic { span, ..fault };
        }
        if fault.code == Cause::Syntax
            && let Some((span, message)) = other_machines_word(whole, program)
        {
            (fault.span, fault.message) = (span, message);
        }
    }
    fault.help = better_dialect(program.text(line.body), program);
    fault
}

/// The fault of a statement that QBasic has and retrobasic lacks, by its name.
fn lacking_word(fault: &Diagnostic, line: Span, program: &Program) -> Option<Diagnostic> {
    let statement = statement_at(program.tree.tokens_in(line), fault.span);
    let whole = statement.first()?.span.to(statement.last()?.span);
    let (span, text, what) = match foreign_word(program, whole)? {
        (span, word) if word.dialects & B80 != 0 => {
            (span, word.text, word.what.replace("GW-BASIC", "QBasic"))
        }
        _ => {
            let rest = strip_spelling(program.text(whole), "CALL ABSOLUTE", false)?;
            (
                Span {
                    end: whole.end - rest.len() as u32,
                    ..whole
                },
                "CALL ABSOLUTE",
                "for machine code".into(),
            )
        }
    };
    Some(Diagnostic::error(
        Cause::Syntax,
        span,
        format!("{text} is {what}, which retrobasic does not have"),
    ))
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
            let word = if jump.token == Token::Goto {
                "GOTO"
            } else {
                "GOSUB"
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
            let sign = if three[1].token == Token::Minus {
                "-"
            } else {
                ""
            };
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
    let is_typo = word.len() <= 3
        && !["GET", "SET", "POP", "SYS", "CLR", "MAT"]
            .iter()
            .any(|w| w.eq_ignore_ascii_case(word));
    if is_typo || !text.starts_with(word) || knows(program.rules.dialect) {
        return None;
    }
    let machines: Vec<&str> = MACHINES
        .iter()
        .filter(|(dialect, _)| knows(*dialect))
        .map(|(_, name)| *name)
        .collect();
    let owners = match &machines[..] {
        [] => return None,
        [only] => only.to_string(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    };
    let span = Span {
        end: statement.start + word.len() as u32,
        ..statement
    };
    Some((
        span,
        format!(
            "{} is a word of {owners}, and not of {}",
            word.to_uppercase(),
            program.rules.name
        ),
    ))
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
    let Ok(source) = Source::decode("", body.as_bytes()) else {
        return false;
    };
    let program = Program::of_listing(Listing::of_one_line(Rc::new(source)), dialect.rules());
    unread_lines(&program).is_empty()
}
