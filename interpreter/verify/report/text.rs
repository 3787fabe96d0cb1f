//! The report for a person.

use language::diagnostic::{counted, printable};

use super::results::Results;
use super::table::{own_row, side_by_side};
use crate::compare::{Aspect, Ignore};
use crate::coverage::Reach;
use crate::failure::Failure;
use crate::play::Reply;
use crate::verdict::{Finding, Kind, Randomness, Verdict};

const REPLIES_SHOWN: usize = 20;
const ERROR_ROWS: usize = 8;
const ROW_WIDTH: usize = 80;

/// The report on one port.
pub fn single(results: &Results) -> String {
    let ports = results
        .verdicts
        .iter()
        .map(|verdict| port(results, verdict));
    ports.collect::<String>() + &listing(results)
}

/// The report on each port that did not pass, and then a table of all.
pub fn class(results: &Results) -> String {
    let mut text = String::new();
    for verdict in results.verdicts.iter().filter(|v| !v.agrees()) {
        text += &format!(
            "==== {}\n\n{}",
            printable(&verdict.name),
            port(results, verdict)
        );
    }
    let lengths = results.verdicts.iter().map(|v| v.name.chars().count());
    let width = lengths.fold("port".len(), usize::max);
    text += &format!(
        "{:width$}  result    plays  flow  numbers  wording  first\n",
        "port"
    );
    for verdict in &results.verdicts {
        let (name, outcome) = (printable(&verdict.name), results.outcome(verdict));
        let plays = format!("{}/{}", verdict.plays_passed, results.exam.cases.len());
        let [flow, numbers, wording] = Kind::ALL.map(|kind| verdict.of_kind(kind).count());
        let row = format!(
            "{name:width$}  {outcome:8} {plays:>6}  {flow:4}  {numbers:7}  {wording:7}  {}",
            headline(verdict)
        );
        text.extend([row.trim_end(), "\n"]);
    }
    let passed = results
        .verdicts
        .iter()
        .filter(|v| results.outcome(v) == "pass")
        .count();
    let ports = counted(results.verdicts.len(), "port");
    text + &format!("\n{passed} of {ports} passed, on {}.\n", extent(results)) + &listing(results)
}

/// The first thing that is wrong with a port, in one line.
pub fn headline(verdict: &Verdict) -> String {
    let cause = verdict
        .findings
        .iter()
        .find(|found| found.follows.is_none());
    match (&verdict.error, verdict.randomness, cause) {
        (Some(error), ..) => printable(error),
        (_, Some(Randomness::Varies), _) => "The port's output varies from run to run.".into(),
        (_, Some(Randomness::Unused), _) => "The port never took a random number.".into(),
        (_, None, Some(first)) => format!("Line {}: {}", first.line, first.summary),
        (None, None, None) => String::new(),
    }
}

pub fn port(results: &Results, verdict: &Verdict) -> String {
    if verdict.error.is_some() {
        return format!("{}\n\n", headline(verdict));
    }
    if verdict.agrees() {
        let (kind, apart) = match results.exam.ignore {
            Ignore::LOOSE => ("loose ", String::new()),
            ignore if ignore == Ignore::default() => ("", String::new()),
            ignore => ("", format!(", ignoring {}", names(ignore, ", "))),
        };
        return format!("No {kind}difference in {}{apart}.\n", extent(results));
    }
    let mut text = String::new();
    if let Some(randomness) = verdict.randomness {
        let cause = match randomness {
            Randomness::Varies => {
                "It has random numbers of its own, or prints something such as the time."
            }
            Randomness::Unused => {
                "It prints the same whatever numbers it is given, and the listing does not."
            }
        };
        text += &format!(
            "{}\n{cause}\nPython's random, Node's Math.random and Perl's rand are supplied. Any other port must read\nthe file that RETROBASIC_RND names. Until then, the differences below may mean little.\n\n",
            headline(verdict)
        );
    }
    let counts =
        Kind::ALL.map(|kind| format!("{} of {}", verdict.of_kind(kind).count(), kind.name()));
    let (failed, run) = (verdict.plays_run - verdict.plays_passed, verdict.plays_run);
    text += &format!(
        "The port differs in {failed} of {}. Differences: {}.\n",
        counted(run, "play"),
        counts.join(", ")
    );
    if run < results.exam.cases.len() {
        let all = results.exam.cases.len();
        text +=
            &format!("It ran past the time limit, so the rest of the {all} plays were left out.\n");
    }
    if let Some(remedy) = verdict.remedy {
        let more = results.exam.ignore.aspects().fold(remedy, Ignore::without);
        let option = match remedy {
            Ignore::LOOSE => "--loose".into(),
            _ => format!("--ignore {}", names(more, ",")),
        };
        text += &format!("All are of form, and it would pass if you added `{option}`.\n");
    }
    for kind in Kind::ALL {
        for (index, found) in verdict.of_kind(kind).enumerate() {
            if index == 0 {
                text += &format!("\n{}\n", kind.name().to_uppercase());
            }
            text += &finding(found);
        }
    }
    if verdict
        .findings
        .iter()
        .any(|found| found.saved_as.is_some())
    {
        text += "\nAdd `--replay FILE` to verify a saved play again, or to watch the listing play it.\n";
    }
    text + "\n"
}

fn finding(found: &Finding) -> String {
    let mut text = format!(
        "\nLine {}: {}\n{}",
        found.line,
        printable(&found.source),
        found.summary
    );
    if let Some(line) = found.follows {
        text += &format!(" This may follow from the difference at line {line}.");
    }
    if found.recording.is_some() {
        text += &format!(
            "\n\n{}\n{}\n",
            side_by_side(&found.listing, &found.port),
            replies(&found.replies)
        );
        if let Some((listing, port)) = found.draws {
            let numbers = counted(listing, "random number");
            text += &format!("In this play the listing drew {numbers}, and the port {port}.\n");
        }
    } else {
        text += "\n";
        for (side, excerpt) in [("listing", &found.listing), ("port", &found.port)] {
            let row = own_row(excerpt, ROW_WIDTH).0;
            let note = if excerpt.is_at_end { "(the end)" } else { "" };
            text.extend([format!("  {side:7} | {row}{note}").trim_end(), "\n"]);
        }
    }
    let errors: Vec<&str> = found.errors.lines().collect();
    if !errors.is_empty() && found.follows.is_none() {
        text += "The port's stderr ends:\n";
        let last = &errors[errors.len().saturating_sub(ERROR_ROWS)..];
        text.extend(last.iter().map(|row| format!("    {}\n", printable(row))));
    }
    if let Some(path) = &found.saved_as {
        text += &format!("The play is in {}.\n", printable(path));
    }
    text
}

fn replies(replies: &[Reply]) -> String {
    let skipped = replies.len().saturating_sub(REPLIES_SHOWN);
    let shown: Vec<_> = replies[skipped..].iter().map(Reply::to_string).collect();
    match (replies.len(), skipped) {
        (0, _) => "No reply had been given.".into(),
        (_, 0) => format!("Replies so far: {}", shown.join(" ")),
        (count, _) => format!(
            "The last {REPLIES_SHOWN} of {count} replies: {}",
            shown.join(" ")
        ),
    }
}

fn names(ignore: Ignore, separator: &str) -> String {
    let names: Vec<_> = ignore.aspects().map(Aspect::name).collect();
    names.join(separator)
}

fn extent(results: &Results) -> String {
    let (plays, count) = (counted(results.exam.cases.len(), "play"), results.replies());
    let replies = if count == 1 { "reply" } else { "replies" };
    format!("{plays}, with {count} {replies} in all")
}

/// Why no comparison could be made.
pub fn dead_end(listing: &str, failure: &Failure) -> String {
    let Failure { line, message, .. } = failure;
    format!(
        "{listing} fails by itself at line {line}: {message}. No play gets past that, so no port can be compared with it"
    )
}

/// What the plays showed of the listing itself.
pub fn listing(results: &Results) -> String {
    let mut text = String::new();
    for failure in &results.exam.failures {
        let Failure { line, message, .. } = failure;
        let replies = replies(&failure.replies);
        text += &format!("The listing itself can fail at line {line}: {message}.\n  {replies}\n");
    }
    let coverage = &results.exam.coverage;
    let (reached, lines) = (coverage.reached(), counted(coverage.lines.len(), "line"));
    text += &format!("Reached {reached} of {lines} ({}%).\n", coverage.percent());
    for (title, reach) in [
        ("Never reached", Reach::Never),
        ("Only partly run", Reach::Partly),
    ] {
        let stretches = coverage.lines.chunk_by(|a, b| a.1 == b.1);
        let ranges: Vec<String> = stretches
            .filter(|stretch| stretch[0].1 == reach)
            .map(|stretch| match stretch {
                [first, .., last] => format!("{}-{}", first.0, last.0),
                _ => stretch[0].0.to_string(),
            })
            .collect();
        if !ranges.is_empty() {
            text += &format!("{title}: {}\n", ranges.join(", "));
        }
    }
    if !results.reached_enough() {
        text += &format!(
            "That is less than the {}% that --min-coverage asks for.\n",
            results.min_coverage
        );
    }
    text
}
