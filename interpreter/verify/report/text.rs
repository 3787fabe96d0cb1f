//! The report for a person.

use language::diagnostic::{counted, printable};

use super::Results;
use super::table::{clipped, own_row, side_by_side};
use crate::compare::Ignore;
use crate::coverage::Reach;
use crate::play::{Failure, Reply};
use crate::verdict::{Category, Finding, Mark, Randomness, Verdict};

const REPLIES_SHOWN: usize = 20;
const PLACES_SHOWN: usize = 8;
const ROW_WIDTH: usize = 80;

const SUPPLIED: &str =
    "The usual generators of Python, Java, Node and Perl are supplied. Any other port must read
the file that RETROBASIC_RND names. Until then, the differences below may mean little.";
const MIRRORED: &str = "is mirrored, to 1 - r. Its odds are right,
but it takes them from the other end: test the number as the listing does.";
const REPLAY: &str = "Add `--replay FILE` to verify a saved play again. `retrobasic --trace --replay FILE` shows each
step and each random number of the listing.";

/// Adds a row to a report, without the spaces at its end.
macro_rules! row {
    ($text:ident, $($format:tt)*) => {
        $text.extend([format!($($format)*).trim_end_matches(' '), "\n"])
    };
}

/// The report on one port.
pub fn single(results: &Results) -> String {
    port(results, &results.verdicts[0]) + &listing(results)
}

/// The report on each port that did not pass, and then a table of all.
pub fn class(results: &Results) -> String {
    let (mut text, verdicts) = (String::new(), &results.verdicts);
    for verdict in verdicts.iter().filter(|it| !it.agrees()) {
        row!(text, "==== {}\n", printable(&verdict.name));
        text += &port(results, verdict);
    }
    let lengths = verdicts.iter().map(|it| it.name.chars().count());
    let width = lengths.fold("port".len(), usize::max);
    let heads = "result    score  plays  flow  numbers  wording  first";
    row!(text, "{:width$}  {heads}", "port");
    for verdict in verdicts {
        let (name, outcome) = (printable(&verdict.name), results.outcome(verdict));
        let plays = format!("{}/{}", verdict.plays_passed, results.suite.cases.len());
        let [flow, numbers, wording] = Category::ALL.map(|category| verdict.count(category));
        let (score, first) = (verdict.score, headline(verdict));
        let marked = String::from_iter(verdict.mark.map(|it| format!("[{}] ", mark(it))));
        text += &format!("{name:width$}  {outcome:8}  {score:5} {plays:>6}  ");
        row!(text, "{flow:4}  {numbers:7}  {wording:7}  {marked}{first}");
    }
    let (passed, ports) = (results.count("pass"), counted(verdicts.len(), "port"));
    row!(
        text,
        "\n{passed} of {ports} passed, on {}.",
        extent(results)
    );
    text + &listing(results)
}

pub(super) fn mark(mark: Mark) -> &'static str {
    match mark {
        Mark::Copy => "a copy of the listing",
        Mark::Draft => "an untouched draft",
    }
}

/// The first thing that is wrong with a port, in one line.
pub fn headline(verdict: &Verdict) -> String {
    match (&verdict.error, verdict.randomness, verdict.findings.first()) {
        (Some(error), ..) => printable(error.lines().next().unwrap_or_default()),
        (_, Some(Randomness::Varies), _) => "The port's output varies from run to run.".into(),
        (_, Some(Randomness::Unused), _) => "The port never took a random number.".into(),
        (_, None, Some(first)) => format!("Line {}: {}", first.line, first.summary),
        (None, None, None) => String::new(),
    }
}

pub(super) fn port(results: &Results, verdict: &Verdict) -> String {
    match &verdict.error {
        Some(error) => String::from_iter(error.lines().map(|row| printable(row) + "\n")) + "\n",
        None if verdict.agrees() => agreement(results, verdict),
        None => disagreement(results, verdict),
    }
}

fn agreement(results: &Results, verdict: &Verdict) -> String {
    let (ignore, extent) = (results.suite.ignore, extent(results));
    let mut text = match &*ignore.names(", ") {
        _ if ignore == Ignore::LOOSE => format!("No loose difference in {extent}.\n"),
        "" => format!("No difference in {extent}.\n"),
        names => format!("No difference in {extent}, ignoring {names}.\n"),
    };
    if !verdict.rewordings.is_empty() {
        row!(text, "These were taken to mean the same:");
    }
    let cell = |text: &str| clipped(&Vec::from_iter(text.split_whitespace()).join(" "), 34, 10);
    for (line, own, port) in &verdict.rewordings {
        row!(text, "{line:>7}  {:34} | {}", cell(own), cell(port));
    }
    text
}

fn disagreement(results: &Results, verdict: &Verdict) -> String {
    let mut text = String::new();
    if let Some(randomness) = verdict.randomness {
        let cause = match randomness {
            Randomness::Varies => {
                "has random numbers of its own, or prints something such as the time"
            }
            Randomness::Unused => {
                "prints the same whatever numbers it is given, and the listing does not"
            }
        };
        row!(text, "{}\nIt {cause}.\n{SUPPLIED}\n", headline(verdict));
    }
    if let Some(line) = verdict.mirrored {
        text += &format!("The port agrees if each random number r of line {line} {MIRRORED}\n\n");
    }
    let counts = Category::ALL.map(|it| format!("{} of {}", verdict.count(it), it.name()));
    let (counts, plays) = (counts.join(", "), counted(verdict.plays_run, "play"));
    let (failed, all) = (
        verdict.plays_run - verdict.plays_passed,
        results.suite.cases.len(),
    );
    text += &format!("The port differs in {failed} of {plays}. Differences: {counts}.\n");
    if verdict.plays_run < all {
        text +=
            &format!("It ran past the time limit, so the rest of the {all} plays were left out.\n");
    }
    if let Some(remedy) = verdict.remedy {
        let option = match remedy {
            Ignore::LOOSE => "--loose".into(),
            _ => format!("--ignore {}", remedy.minus(results.suite.ignore).names(",")),
        };
        text +=
            &format!("Its flow and numbers agree, and it would pass if you added `{option}`.\n");
    }
    for alike in verdict.findings.chunk_by(|a, b| a.category == b.category) {
        row!(text, "\n{}", alike[0].category.name().to_uppercase());
        text.extend(alike.iter().map(finding));
    }
    if verdict.findings.iter().any(|it| it.saved_as.is_some()) {
        row!(text, "\n{REPLAY}");
    }
    text + "\n"
}

fn finding(found: &Finding) -> String {
    let Finding { line, summary, .. } = found;
    let mut text = format!("\nLine {line}: {}\n{summary}", printable(&found.source));
    if let Some(line) = found.follows {
        text += &format!(" This may follow from the difference at line {line}.");
    }
    text += "\n";
    if let Some(line) = found.rounding_line {
        let why = "the listing's floats have 32 bits, and with 64 it differs here too";
        row!(text, "The cause is rounding at line {line}: {why}.");
    }
    if found.recording.is_some() {
        if let Some([listing, port]) = &found.draws {
            row!(text, "In this play the listing drew {}.", draws(listing));
            row!(text, "The port drew {}.", draws(port));
        }
        row!(text, "\n{}", side_by_side(&found.listing, &found.port));
        row!(text, "{}", replies(&found.replies));
    } else {
        for (side, excerpt) in [("listing", &found.listing), ("port", &found.port)] {
            let note = if excerpt.is_at_end { "(the end)" } else { "" };
            row!(text, "  {side:7} | {}{note}", own_row(excerpt, ROW_WIDTH).0);
        }
    }
    if !found.errors.is_empty() && found.follows.is_none() {
        row!(text, "The port's stderr:");
        for error in found.errors.lines() {
            row!(text, "    {}", printable(error));
        }
    }
    if let Some(path) = &found.saved_as {
        row!(text, "The play is in {}.", printable(path));
    }
    text
}

fn draws(places: &[(String, usize)]) -> String {
    let mut text = counted(places.iter().map(|place| place.1).sum(), "random number");
    for (index, (place, count)) in places.iter().enumerate().take(PLACES_SHOWN) {
        let mark = if index == 0 { ':' } else { ',' };
        text += &format!("{mark} {count} at {}", printable(place));
    }
    text + places.get(PLACES_SHOWN).map_or("", |_| " and others")
}

fn replies(replies: &[Reply]) -> String {
    let skipped = replies.len().saturating_sub(REPLIES_SHOWN);
    let shown = Vec::from_iter(replies[skipped..].iter().map(Reply::to_string)).join(" ");
    match (replies.len(), skipped) {
        (0, _) => "No reply had been given.".into(),
        (_, 0) => format!("Replies so far: {shown}"),
        (count, _) => format!("The last {REPLIES_SHOWN} of {count} replies: {shown}"),
    }
}

fn extent(results: &Results) -> String {
    let plays = counted(results.suite.cases.len(), "play");
    match results.replies() {
        1 => format!("{plays}, with 1 reply in all"),
        count => format!("{plays}, with {count} replies in all"),
    }
}

/// Why no comparison could be made.
pub fn dead_end(listing: &str, Failure { line, message, .. }: &Failure) -> String {
    let so = "No play gets past that, so no port can be compared with it";
    format!("{listing} fails by itself at line {line}: {message}. {so}")
}

/// What the plays showed of the listing itself.
pub(super) fn listing(results: &Results) -> String {
    let (mut text, coverage) = (String::new(), &results.suite.coverage);
    for failure @ Failure { line, message, .. } in &results.suite.failures {
        text += &format!("The listing itself can fail at line {line}: {message}.\n");
        row!(text, "  {}", replies(&failure.replies));
    }
    let (statements, branches) = (coverage.statements, coverage.branches);
    let (percent, all) = (coverage.percent(), counted(statements.all, "statement"));
    text += &format!("Coverage {percent}%: {} of {all}", statements.reached);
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
        let ranges = stretches.filter(|it| it[0].1 == reach).map(|it| match it {
            [first, .., last] => format!("{}-{}", first.0, last.0),
            _ => it[0].0.to_string(),
        });
        let ranges = Vec::from_iter(ranges).join(", ");
        if !ranges.is_empty() {
            row!(text, "{title}: {ranges}");
        }
    }
    if let Some(line) = results.suite.uncompared_plot() {
        let why = "That was not compared, as spacing is ignored";
        row!(text, "Line {line} computes where to print. {why}.");
    }
    if !results.reached_enough() {
        let (least, so) = (results.min_coverage, "so a port that agrees is unproven");
        text += &format!("That is less than the {least}% of --min-coverage, {so}.\n");
    }
    text
}
