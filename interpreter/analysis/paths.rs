//! Findings about where control can and cannot go.

use std::collections::{HashMap, HashSet};

use language::diagnostic::{Cause, Diagnostic};
use language::resolve::Program;
use language::resolve::program::{Kind, RoutineKind, Statement};
use language::syntax::token::{Lexeme, Token};

use super::flow::{Flow, callees};
use super::reach::Graph;
use super::tokens::Tokens;
use super::typos::{Advice, shapes};
use super::warning;

/// A faulty statement may be the jump or the FOR that others depend on. Each check allows for
/// that, so that one typo gives one finding.
pub fn check(program: &Program, tokens: &Tokens, flow: &Flow) -> Vec<Diagnostic> {
    let (mut findings, mut perhaps_named) = (Vec::new(), Vec::new());
    let numbers = program.listing.lines.iter().zip(&program.line_starts);
    let starts: HashMap<u32, usize> = numbers
        .filter_map(|(line, &start)| Some((line.number?, start)))
        .collect();
    for target in program.statements.iter().flat_map(|s| s.kind.targets()) {
        let Some((span, meant)) = tokens.mistaken_target(target.span) else {
            continue;
        };
        let Some(&start) = meant.parse().ok().and_then(|number| starts.get(&number)) else {
            continue;
        };
        perhaps_named.push(start);
        if target.statement.is_some() {
            let line = program.text(target.span);
            let message = format!("this goes to line {line}, and skips the rest of the word");
            let mut finding = warning("look-alike", span, message);
            Advice::did_you_mean(&meant, span, program).give(&mut finding);
            findings.push(finding);
        }
    }
    perhaps_named.extend(named_in_faults(program, &starts));
    findings.extend(unreachable(program, flow, perhaps_named));
    findings.extend(stray_returns(program, tokens, flow));
    findings.extend(stray_nexts(program, flow));
    findings
}

fn is_faulty(statement: &&Statement) -> bool {
    statement.kind.is_fault()
}

/// Where a faulty statement may have led: to the next line, or to one whose number it seems to hold.
fn named_in_faults(program: &Program, starts: &HashMap<u32, usize>) -> Vec<usize> {
    let mut named = Vec::new();
    for statement in program.statements.iter().filter(is_faulty) {
        named.extend(program.line_starts.get(statement.line + 1));
        let text = shapes(program.text(statement.span));
        for digits in text.split(|c: char| !c.is_ascii_digit()) {
            // The B of `GOSUB100` has the shape of a digit too.
            let readings = [digits, digits.get(1..).unwrap_or_default()];
            let numbers = readings.iter().filter_map(|it| it.parse().ok());
            named.extend(numbers.filter_map(|number| starts.get(&number)));
        }
    }
    named
}

fn unreachable(program: &Program, flow: &Flow, perhaps_named: Vec<usize>) -> Vec<Diagnostic> {
    // These lose nothing by not running, and a spare END or RETURN was thought good style.
    let does_work = |at: &usize| match &program.statements[*at].kind {
        Kind::Nothing | Kind::Remark | Kind::Data(_) | Kind::Next { .. } | Kind::Fault(_) => false,
        Kind::Jump(_) | Kind::Goto(_) | Kind::Return | Kind::Leave(_) => false,
        Kind::Stop | Kind::End(_) => false,
        Kind::Print(print) => !print.items.is_empty(),
        Kind::Define(id) => {
            program.routine(*id).kind == RoutineKind::Def && !program.rules.resolving.def_declares
        }
        _ => true,
    };
    let onward = |at: usize| [flow.successors(at), &callees(program, at)].concat();
    let perhaps = Graph::new(program.statements.len(), onward).reach(perhaps_named);
    let runs = |at: usize| flow.is_reachable(at) || perhaps[at];
    let statements: Vec<usize> = (0..program.statements.len()).filter(does_work).collect();
    let stretches = statements.chunk_by(|&a, &b| runs(a) == runs(b));
    let finding = |stretch: &[usize]| {
        let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
        let message = match program.line_label(last) {
            end if end == program.line_label(first) => {
                "nothing leads here, so this never runs".into()
            }
            end => format!("nothing leads here, so the lines from this to {end} never run"),
        };
        warning("unreachable", program.statements[first].span, message)
            .with_help("correct the jump that should come here, or delete what is not needed")
    };
    stretches
        .filter(|stretch| !runs(stretch[0]))
        .map(finding)
        .collect()
}

fn stray_returns(program: &Program, tokens: &Tokens, flow: &Flow) -> Vec<Diagnostic> {
    let statements = &program.statements;
    let may_jump = |statement: &Statement| {
        let is_plain = |it: &Lexeme| matches!(it.token, Token::Print | Token::Equals | Token::Text);
        statement.kind.is_fault() && !tokens.within(statement.span).iter().any(is_plain)
    };
    let onward = |at: usize| match &statements[at].kind {
        _ if may_jump(&statements[at]) => Vec::new(),
        // The error may come inside a subroutine.
        Kind::OnError(_) => vec![at + 1],
        _ => flow.successors(at).to_vec(),
    };
    let in_main = Graph::new(statements.len(), onward).reach([0]);
    // Lines that serve both the main program and a GOSUB test a flag just before their RETURN.
    let is_guarded = |at: usize| {
        let above = flow.subroutines.partition_point(|it| it.entry <= at);
        let Some(subroutine) = flow.subroutines[..above].last() else {
            return false;
        };
        let leaves = |target: usize| target == at + 1 || target < subroutine.entry;
        flow.in_call(at)
            && matches!(&statements[..at], [.., test, Statement { kind: Kind::Goto(over), .. }]
                if matches!(test.kind, Kind::If { .. }) && over.statement.is_some_and(leaves))
    };
    let returns = (0..statements.len()).filter(|&at| matches!(statements[at].kind, Kind::Return));
    let finding = |at: usize| {
        let message = "this RETURN can be reached without a GOSUB";
        Diagnostic::warning(Cause::ReturnWithoutGosub, statements[at].span, message)
            .with_help("put END or GOTO before the subroutine, and enter it only by GOSUB")
    };
    returns
        .filter(|&at| in_main[at] && !is_guarded(at))
        .map(finding)
        .collect()
}

fn stray_nexts(program: &Program, flow: &Flow) -> Vec<Diagnostic> {
    // The counter of a FOR that did not parse is some ending of what stands before its `=`.
    let mut maybe_open = HashSet::new();
    let faulty = program.statements.iter().filter(is_faulty);
    let faulty = faulty.map(|it| shapes(program.text(it.span)));
    for header in faulty.filter(|text| text.contains("F0R") || text.contains("T0")) {
        let before = header.split('=').next().unwrap_or_default().trim_end();
        let starts = before.char_indices().rev().take(40);
        maybe_open.extend(starts.map(|(at, _)| before[at..].to_string()));
    }
    let mut findings = Vec::new();
    let mut latest_counter = None;
    for (at, statement) in program.statements.iter().enumerate() {
        if let Kind::For(header) = &statement.kind {
            latest_counter = Some(program.text(header.counter.span));
        }
        let (Kind::Next { counter, .. }, Some(closing)) = (&statement.kind, flow.closing(at))
        else {
            continue;
        };
        let span = counter.as_ref().map_or(statement.span, |place| place.span);
        let written = program.text(span);
        let may_be_open =
            maybe_open.contains(&shapes(written)) || (counter.is_none() && !maybe_open.is_empty());
        if !closing.openers.is_empty() || closing.uncertain || may_be_open {
            continue;
        }
        let message = match counter {
            Some(_) => format!("no FOR of `{written}` is open when this NEXT runs"),
            None => "no FOR is open when this NEXT runs".into(),
        };
        let meant =
            latest_counter.filter(|&name| name != written && shapes(name) == shapes(written));
        let mut finding = Diagnostic::warning(Cause::NextWithoutFor, span, message);
        if let Some(meant) = meant {
            Advice::did_you_mean(meant, span, program).give(&mut finding);
        }
        findings.push(finding);
    }
    findings
}
