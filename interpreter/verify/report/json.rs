//! The report for a program. docs/verify.md gives the format.

use language::diagnostic::printable_json;
use serde_json::{Value, json};

use super::results::Results;
use crate::compare::Aspect;
use crate::coverage::{Reach, Share};
use crate::failure::Failure;
use crate::play::Reply;
use crate::verdict::{Draws, Finding, Mark, Randomness, Verdict};

pub fn report(results: &Results) -> String {
    let (suite, coverage) = (results.suite, &results.suite.coverage);
    let lines = |reach| -> Vec<u32> {
        let lines = coverage.lines.iter().filter(|line| line.1 == reach);
        lines.map(|line| line.0).collect()
    };
    let share = |Share { reached, all }| json!({"reached": reached, "all": all});
    let report = json!({
        "listing": results.listing(),
        "passed": results.all_pass(),
        "ignore": Value::from_iter(suite.ignore.aspects().map(Aspect::name)),
        "plays": suite.cases.len(),
        "replies": results.replies(),
        "coverage": {
            "lines": coverage.lines.len(),
            "reached": coverage.lines_reached(),
            "statements": share(coverage.statements),
            "branches": share(coverage.branches),
            "percent": coverage.percent(),
            "never_reached": lines(Reach::Never),
            "partly_run": lines(Reach::Partly),
            "one_way": lines(Reach::OneWay),
        },
        "listing_failures": Value::from_iter(suite.failures.iter().map(failure)),
        "ports": Value::from_iter(results.verdicts.iter().map(|verdict| port(results, verdict))),
    });
    printable_json(&format!("{report:#}\n"))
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
        "score": verdict.score,
        "mark": verdict.mark.map(|mark| match mark {
            Mark::Copy => "copy",
            Mark::Draft => "draft",
        }),
        "error": verdict.error,
        "plays_run": verdict.plays_run,
        "plays_passed": verdict.plays_passed,
        "randomness": verdict.randomness.map(|randomness| match randomness {
            Randomness::Varies => "varies",
            Randomness::Unused => "unused",
        }),
        "mirrored_line": verdict.mirrored,
        "rewordings": Value::from_iter(verdict.rewordings.iter().map(|it| json!({"line": it.line, "listing": it.listing, "port": it.port}))),
        "would_pass_ignoring": verdict.remedy.map(|ignore| Value::from_iter(ignore.aspects().map(Aspect::name))),
        "differences": Value::from_iter(verdict.findings.iter().map(difference)),
    })
}

fn difference(found: &Finding) -> Value {
    json!({
        "kind": found.category.name(),
        "line": found.line,
        "source": found.source,
        "summary": found.summary,
        "expected": found.listing.row,
        "actual": found.port.row,
        "replies": replies(&found.replies),
        "plays": found.plays,
        "follows_line": found.follows,
        "draws": found.draws.as_ref().map(|[listing, port]| json!({"listing": draws(listing), "port": draws(port)})),
        "rounding_line": found.rounding_line,
        "stderr": found.errors,
        "play_file": found.saved_as,
    })
}

fn draws(draws: &Draws) -> Value {
    draws.0.iter().cloned().collect()
}

fn replies(replies: &[Reply]) -> Value {
    replies.iter().map(Reply::text).collect()
}
