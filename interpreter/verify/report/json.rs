//! The report for a program. docs/verify.md gives the format.

use language::diagnostic::printable_json;
use serde_json::{Value, json};

use super::Results;
use crate::compare::Aspect;
use crate::coverage::{Reach, Share};
use crate::play::Reply;
use crate::verdict::{Finding, Mark, Randomness, Verdict};

pub fn report(results: &Results) -> String {
    let (suite, coverage) = (results.suite, &results.suite.coverage);
    let lines = |reach| -> Vec<u32> {
        let lines = coverage.lines.iter().filter(|line| line.1 == reach);
        lines.map(|line| line.0).collect()
    };
    let share = |Share { reached, all }| json!({"reached": reached, "all": all});
    let failures = suite
        .failures
        .iter()
        .map(|it| json!({"line": it.line, "message": it.message, "replies": replies(&it.replies)}));
    let report = json!({
        "listing": results.listing(),
        "passed": results.all_pass(),
        "ignore": Value::from_iter(suite.ignore.aspects().map(Aspect::name)),
        "plays": suite.cases.len(),
        "replies": results.replies(),
        "coverage": {
            "lines": coverage.lines.len(),
            "reached": coverage.lines.len() - lines(Reach::Never).len(),
            "statements": share(coverage.statements),
            "branches": share(coverage.branches),
            "percent": coverage.percent(),
            "never_reached": lines(Reach::Never),
            "partly_run": lines(Reach::Partly),
            "one_way": lines(Reach::OneWay),
        },
        "listing_failures": Value::from_iter(failures),
        "ports": Value::from_iter(results.verdicts.iter().map(|verdict| port(results, verdict))),
    });
    printable_json(&format!("{report:#}\n"))
}

fn port(results: &Results, verdict: &Verdict) -> Value {
    let rewording =
        |(line, own, port): &(_, _, _)| json!({"line": line, "listing": own, "port": port});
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
        "rewordings": Value::from_iter(verdict.rewordings.iter().map(rewording)),
        "would_pass_ignoring": verdict.remedy.map(|ignore| Value::from_iter(ignore.aspects().map(Aspect::name))),
        "differences": Value::from_iter(verdict.findings.iter().map(difference)),
    })
}

fn difference(found: &Finding) -> Value {
    let draws = found.draws.clone().map(|both| both.map(Value::from_iter));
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
        "draws": draws.map(|[listing, port]| json!({"listing": listing, "port": port})),
        "rounding_line": found.rounding_line,
        "stderr": found.errors,
        "play_file": found.saved_as,
    })
}

fn replies(replies: &[Reply]) -> Value {
    replies.iter().map(Reply::text).collect()
}
