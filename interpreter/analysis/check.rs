//! Gathers every finding about a program, and sees that each comes with advice.

use std::collections::HashMap;

use language::diagnostic::{Cause, Diagnostic, Severity, cut_short, excerpt};
use language::resolve::Program;
use language::resolve::program::Kind;

use language::syntax::keywords::is_name_part;
use language::syntax::literal::scan_string;
use language::syntax::token::Token;

use super::flow::Flow;
use super::repair::{Repairer, mistaken_line_number};
use super::tokens::Tokens;
use super::typos::{Advice, Keywords, Known};
use super::usage::usage;
use super::warning;
use super::{calls, counters, editor, hardware, paths, variables};

/// The errors, warnings and notes, in the order of the file.
pub fn check(program: &Program) -> Vec<Diagnostic> {
    let (tokens, keywords) = (Tokens::new(program), Keywords::new(&program.rules));
    let mut findings = faults(program, &tokens, &keywords);
    // Past a limit, or without a file that is included, some lines are unread.
    let is_cut_short = |it: &Diagnostic| matches!(it.code, Cause::Limit | Cause::Include);
    if !findings.iter().any(is_cut_short) {
        let (flow, usage) = (Flow::new(program), usage(program));
        variables::check(program, &tokens, &keywords, &usage, &mut findings);
        findings.extend(paths::check(program, &tokens, &flow));
        findings.extend(calls::check(program, &tokens, &usage));
        findings.extend(counters::check(program, &tokens, &flow, &usage));
    }
    // `variables` has found the names that are never set too, and knows the common habits.
    let is_new = |it: &&Diagnostic| it.severity != Severity::Error && it.code != Cause::NeverSet;
    findings.extend(program.listing.problems.iter().filter(is_new).cloned());
    findings.extend(hardware::check(program));
    findings.extend(misordered_lines(program));
    findings.extend(swallowed_text(program, &tokens));
    findings.sort_by_key(|finding| (finding.span.start, finding.severity));
    findings.dedup();
    // A program need not use all that a library offers.
    findings.retain(|it| {
        !matches!(it.code, Cause::Other("unreachable" | "never-read"))
            || program.listing.included_at(it.span).is_none()
    });
    cut_short(&mut findings);
    editor::point_to_own_words(program, &mut findings);
    for finding in findings.iter_mut().filter(|finding| finding.help.is_none()) {
        if let Some(advice) = general_advice(finding, program) {
            advice.give(finding);
        }
    }
    findings
}

/// The program's own errors, with the repair for each where one is found.
fn faults(program: &Program, tokens: &Tokens, keywords: &Keywords) -> Vec<Diagnostic> {
    let mut statement_of = HashMap::new();
    for statement in &program.statements {
        if let Kind::Fault(fault) = &statement.kind {
            statement_of.insert(fault.span, statement);
        }
    }
    let heads = program
        .routines
        .iter()
        .filter(|it| !it.statements.is_empty());
    let heads = heads.map(|routine| program.statements[routine.statements.start].span);
    let routines = heads.map(|head| (program.text(tokens.name_in(head)), None));
    let mut routines = Known::new(program, routines.collect());
    let lines = program.listing.lines.iter();
    let labels = lines.filter_map(|line| Some((tokens.label_of(line)?, None)));
    let mut labels = Known::new(program, labels.collect());
    let mut repairer = Repairer::new(program, tokens, keywords);

    let mut faults = program.faults();
    for fault in &mut faults {
        let advice = match (fault.code, statement_of.get(&fault.span)) {
            (Cause::UndefinedFunction, _) => routines.advice(tokens.name_in(fault.span), None),
            (Cause::MissingTarget, _) => match tokens.mistaken_target(fault.span) {
                Some((span, meant)) => Some(Advice::did_you_mean(&meant, span, program)),
                None => labels.advice(fault.span, None),
            },
            (_, Some(statement)) if statement.kind.is_unreadable() => {
                let line = &program.listing.lines[statement.line];
                let starts_line = statement.span.start == line.body.start;
                let in_sub = || match tokens.within(statement.span) {
                    [first, ..] if first.span == fault.span => routines.advice(fault.span, None),
                    _ => None,
                };
                (repairer.advice(statement.span, fault.span).or_else(in_sub))
                    .or(mistaken_line_number(line.span, program).filter(|_| starts_line))
            }
            _ => None,
        };
        if let Some(advice) = advice {
            advice.give(fault);
        }
    }
    faults
}

fn misordered_lines(program: &Program) -> Vec<Diagnostic> {
    let written = &program.listing.written;
    // Among unnumbered lines a number is only a label.
    let numbers: Option<Vec<u32>> = written.iter().map(|line| line.number).collect();
    let numbers = numbers.unwrap_or_default();
    let mut findings = Vec::new();
    for at in (1..numbers.len()).filter(|&at| numbers[at] < numbers[at - 1]) {
        // In 10, 200, 30 it is 200 that is out of place.
        let (wrong, other, stands, runs) = match at > 1 && numbers[at - 2] < numbers[at] {
            true => (at - 1, numbers[at], "before", "after"),
            false => (at, numbers[at - 1], "after", "before"),
        };
        let message = format!("this stands {stands} line {other}, but runs {runs} it");
        findings.push(warning("misordered-line", written[wrong].digits(), message));
    }
    findings
}

/// Code that is quietly taken for the rest of a string or of a remark.
fn swallowed_text(program: &Program, tokens: &Tokens) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for parts in program.statements.chunk_by(|a, b| a.span == b.span) {
        let statement = &parts[0];
        let Some(last) = tokens.within(statement.span).last() else {
            continue;
        };
        let text = program.text(last.span);
        match last.token {
            _ if statement.kind.is_fault() => {}
            Token::Text if !scan_string(text, &program.rules, |_| ()).1 => {
                let message = "this string has no closing quote, so it takes the rest of the line";
                findings.push(warning("unclosed-string", last.span, message));
            }
            Token::Remark => {
                let rest = text
                    .trim_start_matches(is_name_part)
                    .trim_start_matches('$');
                let name = &text[..text.len() - rest.len()];
                if name.len() > "REM".len() && rest.trim_start().starts_with('=') {
                    let (span, name) = (last.span.first(name.len()), excerpt(name));
                    let message = format!("`{name}` holds the keyword `REM`, so this is a remark");
                    findings.push(warning("hidden-keyword", span, message));
                }
            }
            _ => {}
        }
    }
    findings
}

/// What to do about a finding of this kind, when nothing more exact is known.
fn general_advice(finding: &Diagnostic, program: &Program) -> Option<Advice> {
    let advice = match finding.code.name() {
        "dialect" | "lost-change" | "pc-key" => return None,
        "arguments" => "give the function the values that it takes",
        "constant" => "use a variable for a value that changes",
        "hardware" => {
            "see what it did on the original machine, and whether the program can do without it"
        }
        "not-utf8" if program.listing.source.is_from_pc => {
            "convert the file, for instance with `iconv -f cp437 -t utf8`"
        }
        "hidden-keyword" => {
            "rename it, or begin with OPTION EXTENDED, where keywords are whole words"
        }
        "limit" => "split it into smaller parts",
        "misordered-line" => "correct the number, or move the line to its place",
        "missing-target" => "name a line that is there",
        "next-without-for" => "name the variable of an open FOR, or add the FOR",
        "not-utf8" => "convert the file, for instance with `iconv -f latin1 -t utf8`",
        "repeated-line" => "give one of the two another number, or delete it",
        "skipped-text" => match mistaken_line_number(finding.span, program) {
            Some(typo) => return Some(typo),
            None => "give it a line number, or delete it",
        },
        "structure" => "check that each block is opened once and closed once, in order",
        "subscripts" => "use as many subscripts as the variable has",
        "type-mismatch" => {
            "a string's name ends in `$`; VAL makes a number of a string, and STR$ a string of a number"
        }
        "unclosed-string" => "add the missing `\"`, at the end or earlier in the line",
        "wrapped-row" => "join it to the row above, or correct its number",
        "undefined-function" => "define it, or correct the name",
        _ if finding.message.contains("retrobasic does not have") => return None,
        _ => "retype the statement, and look for a character that is missing or extra here",
    };
    Some(Advice::plain(advice))
}

#[cfg(test)]
mod tests {
    use super::*;
    use language::detect;
    use language::source::Source;

    /// The listing after the fix of its first finding, as one click on the page leaves it.
    fn fixed(listing: &str) -> Option<String> {
        let program = detect::parse(Source::decode("", listing.as_bytes()).unwrap(), None);
        let fix = check(&program).remove(0).fix?;
        let mut text = listing.to_string();
        text.replace_range(fix.span.range(), &fix.replacement);
        Some(text)
    }

    #[test]
    fn a_fix_does_what_the_help_says() {
        for (mistyped, meant) in [
            ("10 PRINT \"é\":PRNT 1", "10 PRINT \"é\":PRINT 1"),
            ("10 F0R J=1 T0 2:NEXT", "10 FOR J=1 TO 2:NEXT"),
            ("10 F1=1:PRINT F1;FI", "10 F1=1:PRINT F1;F1"),
            ("10 GOTO 1O", "10 GOTO 10"),
            ("10 PRINT INT(2", "10 PRINT INT(2)"),
            ("10 IF \"A\"=\"Y THEN 10", "10 IF \"A\"=\"Y\" THEN 10"),
            (
                "OPTION EXTENDED\ndrwa\nSUB draw: END SUB",
                "OPTION EXTENDED\ndraw\nSUB draw: END SUB",
            ),
        ] {
            assert_eq!(fixed(mistyped).as_deref(), Some(meant));
        }
        // Only its author can choose a new name.
        assert_eq!(fixed("10 TOTAL=1"), None);
    }
}
