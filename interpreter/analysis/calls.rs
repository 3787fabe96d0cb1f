//! Findings about procedures. The resolver has checked the number and types of arguments.

use std::collections::HashSet;

use language::diagnostic::{Cause, Diagnostic, counted, excerpt};
use language::resolve::program::*;

use super::tokens::Tokens;
use super::usage::{Access, Usage, Use, has};
use super::warning;

pub fn check(program: &Program, tokens: &Tokens, usage: &Usage) -> Vec<Diagnostic> {
    let mut findings = idle_procedures(program, tokens, usage);
    findings.extend(misshapen_arrays(program, tokens, usage));
    findings
}

/// Procedures that nothing calls, and functions that never set their result.
fn idle_procedures(program: &Program, tokens: &Tokens, usage: &Usage) -> Vec<Diagnostic> {
    // A statement that did not parse may be the call, or the assignment.
    if (program.statements.iter()).any(|statement| statement.kind.is_fault()) {
        return Vec::new();
    }
    let mut calls = program.calls();
    calls.retain(|&(at, id, _)| program.routine_at(at) != Some(id));
    let called: HashSet<RoutineId> = calls.iter().map(|&(_, id, _)| id).collect();
    let mut findings = Vec::new();
    for &id in &program.bodies {
        let routine = program.routine(id);
        if routine.kind == RoutineKind::Def {
            continue;
        }
        let span = tokens.name_in(program.statements[routine.statements.start].span);
        let name = excerpt(program.text(span));
        if !called.contains(&id) {
            let message = format!("nothing calls `{name}`, so it never runs");
            let help = "call it, or delete it";
            findings.push(warning("unreachable", span, message).with_help(help));
        }
        if let Some(result) = routine.result
            && !usage
                .get(&result)
                .is_some_and(|uses| has(uses, Access::Set))
        {
            let message = format!("`{name}` never sets its result");
            let help = format!("add `RETURN value` or `{name} = value`, or make it a SUB");
            findings.push(Diagnostic::warning(Cause::NeverSet, span, message).with_help(help));
        }
    }
    findings
}

/// A table that is passed to a procedure that uses it as a list, or the reverse.
fn misshapen_arrays(program: &Program, tokens: &Tokens, usage: &Usage) -> Vec<Diagnostic> {
    // The first element of each array that always has the same number of subscripts.
    let mut shapes: Vec<Option<&Use>> = vec![None; program.symbols.len()];
    for (symbol, uses) in usage {
        let mut elements = uses.iter().filter(|found| found.subscripts > 0);
        // A procedure that makes the array again may give it any shape.
        let is_remade =
            matches!(program.symbol(*symbol).scope, Scope::Parameter(_)) && has(uses, Access::Dim);
        shapes[usize::from(symbol.0)] = elements.next().filter(|first| {
            !is_remade && elements.all(|other| other.subscripts == first.subscripts)
        });
    }
    let mut findings = Vec::new();
    for (_, id, arguments) in program.calls() {
        for (argument, parameter) in arguments.iter().zip(&program.routine(id).parameters) {
            if let ExprKind::Array(array) = argument.kind
                && let Some(given) = shapes[usize::from(array.0)]
                && let Some(expected) = shapes[usize::from(parameter.0)]
                && given.subscripts != expected.subscripts
            {
                let message = format!(
                    "`{}` has {}, but line {} will use it with {}",
                    excerpt(program.text(tokens.name_in(argument.span))),
                    counted(given.subscripts, "subscript"),
                    program.line_place(expected.statement),
                    expected.subscripts
                );
                let help = "pass an array of the shape that the procedure uses";
                let finding = Diagnostic::error(Cause::Subscripts, argument.span, message);
                findings.push(finding.with_help(help));
            }
        }
    }
    findings
}
