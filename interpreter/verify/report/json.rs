//! The report for a program. docs/verify.md gives the format.

use language::diagnostic::is_unprintable;
use serde_json::{Value, json};

use super::results::Results;
use crate::compare::Aspect;
use crate::coverage::Reach;
use crate::failure::Failure;
use crate::play::Reply;
use crate::verdict::{Finding, Randomness, Verdict};

pub fn report(results: &Results) -> String {
    let (exam, coverage) = (results.exam, &results.exam.coverage);
    let lines = |reach| -> Vec<u32> {
        let lines = coverage.lines.iter().filter(|line| line.1 == reach);
        lines.map(|line| line.0).collect()
    };
    let report = json!({
        "listing": results.listing(),
        "passed": results.all_pass(),
        "ignore": Value::from_iter(exam.ignore.aspects().map(Aspect::name)),
        "plays": exam.cases.len(),
        "replies": results.replies(),
        "coverage": {
            "lines": coverage.lines.len(),
            "reached": coverage.reached(),
            "percent": coverage.percent(),
            "never_reached": lines(Reach::Never),
            "partly_run": lines(Reach::Partly),
        },
        "listing_failures": Value::from_iter(exam.failures.iter().map(failure)),
        "ports": Value::from_iter(results.verdicts.iter().map(|verdict| port(results, verdict))),
    });
    // JSON lets some characters through that a terminal would obey.
    let mut text = String::new();
    for c in format!("{report:#}\n").chars() {
        if is_unprintable(c) && c != '\n' {
            text += &format!("\\u{:04x}", c as u32);
        } else {
            text.push(c);
        }
    }
    text
}

fn failure(failure: &Failure) -> Value {
    json!({
        "line": failure.line,
        "message": failure.message,
        "replies": replies(&failure.replies),
    })
}

fn port(results: &Results, verdict: &Verdict) -> Value {
    json!({
        "name": verdict.name,
        "result": results.outcome(verdict),
        "error": verdict.error,
        "plays_run": verdict.plays_run,
        "plays_passed": verdict.plays_passed,
        "randomness": verdict.randomness.map(|randomness| match randomness {
            Randomness::Varies => "varies",
            Randomness::Unused => "unused",
        }),
        "would_pass_ignoring": verdict.remedy.map(|ignore| Value::from_iter(ignore.aspects().map(Aspect::name))),
        "differences": Value::from_iter(verdict.findings.iter().map(difference)),
    })
}

fn difference(found: &Finding) -> Value {
    json!({
        "kind": found.kind.name(),
        "line": found.line,
        "source": found.source,
        "summary": found.summary,
        "expected": found.listing.row,
        "actual": found.port.row,
        "replies": replies(&found.replies),
        "plays": found.plays,
        "follows_line": found.follows,
        "stderr": found.errors,
        "play_file": found.saved_as,
    })
}

fn replies(replies: &[Reply]) -> Value {
    replies.iter().map(Reply::text).collect()
}
