//! The report for a person.

use language::diagnostic::{counted, printable};

use super::results::Results;
use super::table::{clipped, own_row, side_by_side};
use crate::compare::{Aspect, Ignore};
use crate::coverage::{Coverage, Reach};
use crate::failure::Failure;
use crate::play::Reply;
use crate::verdict::{Category, Draws, Finding, Mark, Randomness, Verdict};

const REPLIES_SHOWN: usize = 20;
const PLACES_SHOWN: usize = 8;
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
        "{:width$}  result    score  plays  flow  numbers  wording  first\n",
        "port"
    );
    for verdict in &results.verdicts {
        let (name, outcome) = (printable(&verdict.name), results.outcome(verdict));
        let plays = format!("{}/{}", verdict.plays_passed, results.suite.cases.len());
        let [flow, numbers, wording] = Category::ALL.map(|category| verdict.count(category));
        let score = verdict.score;
        let marked = verdict
            .mark
            .map_or(String::new(), |it| format!("[{}] ", mark(it)));
        let row = format!(
            "{name:width$}  {outcome:8}  {score:5} {plays:>6}  {flow:4}  {numbers:7}  {wording:7}  {marked}{}",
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

pub fn mark(mark: Mark) -> &'static str {
    match mark {
        Mark::Copy => "a copy of the listing",
        Mark::Draft => "an untouched draft",
    }
}

/// The first thing that is wrong with a port, in one line.
pub fn headline(verdict: &Verdict) -> String {
    let cause = verdict
        .findings
        .iter()
        .find(|found| found.follows.is_none());
    match (&verdict.error, verdict.randomness, cause) {
        (Some(error), ..) => printable(error.lines().next().unwrap_or_default()),
        (_, Some(Randomness::Varies), _) => "The port's output varies from run to run.".into(),
        (_, Some(Randomness::Unused), _) => "The port never took a random number.".into(),
        (_, None, Some(first)) => format!("Line {}: {}", first.line, first.summary),
        (None, None, None) => String::new(),
    }
}

pub fn port(results: &Results, verdict: &Verdict) -> String {
    if let Some(error) = &verdict.error {
        return error
            .lines()
            .map(|row| printable(row) + "\n")
            .collect::<String>()
            + "\n";
    }
    if verdict.agrees() {
        let (kind, apart) = match results.suite.ignore {
            Ignore::LOOSE => ("loose ", String::new()),
            ignore if ignore == Ignore::default() => ("", String::new()),
            ignore => ("", format!(", ignoring {}", names(ignore, ", "))),
        };
        let mut text = format!("No {kind}difference in {}{apart}.\n", extent(results));
        if !verdict.rewordings.is_empty() {
            text += "These were taken to mean the same:\n";
        }
        for it in &verdict.rewordings {
            let [own, port] = [&it.listing, &it.port]
                .map(|text| clipped(&Vec::from_iter(text.split_whitespace()).join(" "), 34, 10));
            text.extend([
                format!("{:>7}  {own:34} | {port}", it.line).trim_end(),
                "\n",
            ]);
        }
        return text;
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
            "{}\n{cause}\nThe usual generators of Python, Java, Node and Perl are supplied. Any other port must read\nthe file that RETROBASIC_RND names. Until then, the differences below may mean little.\n\n",
            headline(verdict)
        );
    }
    if let Some(line) = verdict.mirrored {
        text += &format!(
            "The port agrees if each random number r of line {line} is mirrored, to 1 - r. Its odds are right,\nbut it takes them from the other end: test the number as the listing does.\n\n"
        );
    }
    let counts =
        Category::ALL.map(|category| format!("{} of {}", verdict.count(category), category.name()));
    let (failed, run) = (verdict.plays_run - verdict.plays_passed, verdict.plays_run);
    text += &format!(
        "The port differs in {failed} of {}. Differences: {}.\n",
        counted(run, "play"),
        counts.join(", ")
    );
    if run < results.suite.cases.len() {
        let all = results.suite.cases.len();
        text +=
            &format!("It ran past the time limit, so the rest of the {all} plays were left out.\n");
    }
    if let Some(remedy) = verdict.remedy {
        let more = results.suite.ignore.aspects().fold(remedy, Ignore::without);
        let option = match remedy {
            Ignore::LOOSE => "--loose".into(),
            _ => format!("--ignore {}", names(more, ",")),
        };
        text +=
            &format!("Its flow and numbers agree, and it would pass if you added `{option}`.\n");
    }
    for alike in verdict.findings.chunk_by(|a, b| a.category == b.category) {
        text += &format!("\n{}\n", alike[0].category.name().to_uppercase());
        text.extend(alike.iter().map(finding));
    }
    if verdict
        .findings
        .iter()
        .any(|found| found.saved_as.is_some())
    {
        text += "\nAdd `--replay FILE` to verify a saved play again. `retrobasic --trace --replay FILE` shows each\nstep and each random number of the listing.\n";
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
    if let Some(line) = found.rounding_line {
        text += &format!(
            "\nThe cause is rounding at line {line}: the listing's floats have 32 bits, and with 64 it differs here too."
        );
    }
    if found.recording.is_some() {
        if let Some([listing, port]) = &found.draws {
            text += &format!(
                "\nIn this play the listing drew {}.\nThe port drew {}.",
                draws(listing),
                draws(port)
            );
        }
        text += &format!(
            "\n\n{}\n{}\n",
            side_by_side(&found.listing, &found.port),
            replies(&found.replies)
        );
    } else {
        text += "\n";
        for (side, excerpt) in [("listing", &found.listing), ("port", &found.port)] {
            let row = own_row(excerpt, ROW_WIDTH).0;
            let note = if excerpt.is_at_end { "(the end)" } else { "" };
            text.extend([format!("  {side:7} | {row}{note}").trim_end(), "\n"]);
        }
    }
    if !found.errors.is_empty() && found.follows.is_none() {
        text += "The port's stderr:\n";
        text.extend(
            found
                .errors
                .lines()
                .map(|row| format!("    {}\n", printable(row))),
        );
    }
    if let Some(path) = &found.saved_as {
        text += &format!("The play is in {}.\n", printable(path));
    }
    text
}

fn draws(Draws(places): &Draws) -> String {
    let total = counted(places.iter().map(|place| place.1).sum(), "random number");
    let each = places
        .iter()
        .take(PLACES_SHOWN)
        .map(|(place, count)| format!("{count} at {}", printable(place)));
    let more = if places.len() > PLACES_SHOWN {
        " and others"
    } else {
        ""
    };
    let colon = if places.is_empty() { "" } else { ": " };
    format!(
        "{total}{colon}{}{more}",
        each.collect::<Vec<_>>().join(", ")
    )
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
    if ignore.has(Aspect::Wording) {
        return Aspect::Wording.name().into();
    }
    let names: Vec<_> = ignore.aspects().map(Aspect::name).collect();
    names.join(separator)
}

fn extent(results: &Results) -> String {
    let (plays, count) = (
        counted(results.suite.cases.len(), "play"),
        results.replies(),
    );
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
    for failure in &results.suite.failures {
        let Failure { line, message, .. } = failure;
        let replies = replies(&failure.replies);
        text += &format!("The listing itself can fail at line {line}: {message}.\n  {replies}\n");
    }
    let coverage = &results.suite.coverage;
    let Coverage {
        statements,
        branches,
        ..
    } = coverage;
    let all = counted(statements.all, "statement");
    text += &format!(
        "Coverage {}%: {} of {all}",
        coverage.percent(),
        statements.reached
    );
    if branches.all > 0 {
        text += &format!(", and {} of {} branches", branches.reached, branches.all);
    }
    text += ".\n";
    for (title, reach) in [
        ("Never reached", Reach::Never),
        ("Only partly run", Reach::Partly),
        ("A branch was never taken", Reach::OneWay),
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
    if let Some(line) = results.suite.uncompared_plot() {
        text += &format!(
            "Line {line} computes where to print. That was not compared, as spacing is ignored.\n"
        );
    }
    if !results.reached_enough() {
        text += &format!(
            "That is less than the {}% of --min-coverage, so a port that agrees is unproven.\n",
            results.min_coverage
        );
    }
    text
}
