//! Asks whether a port that fails is using the random numbers that it is given, and how.

use super::case::{Case, Exit, Port, PortRun};
use super::compare::{Ignore, mismatch, whole};
use super::differences::{Comparison, Difference};
use super::findings::Grader;
use super::play::Play;
use super::suite::TestSuite;
use super::verdict::{Category, Randomness};

/// Runs the port again on the play with the most random numbers: twice as it was, and once with
/// other numbers.
pub fn diagnose(
    grader: &Grader,
    cases: &[Case],
    runs: &[PortRun],
    port: &mut Port,
) -> Result<Option<Randomness>, String> {
    let size = |(case, run): &(&Case, &PortRun)| (case.transcript().drawn, run.output.len());
    let ended = cases
        .iter()
        .zip(runs)
        .filter(|(_, run)| !matches!(run.exit, Exit::Hung(_)));
    let Some((case, first)) = ended.max_by_key(size) else {
        return Ok(None);
    };
    let other = grader.case(Play {
        numbers: case
            .numbers
            .iter()
            .map(|number| (number + 0.375).fract())
            .collect(),
        ..case.play.clone()
    });
    let [second, third, with_other] = &port(&[case.clone(), case.clone(), other.clone()])?[..]
    else {
        return Ok(None);
    };
    if !is_same(first, second) || !is_same(first, third) {
        return Ok(Some(Randomness::Varies));
    }

    let usual = &case.transcript().output;
    let Some(effect) = mismatch(
        whole(usual),
        whole(&other.transcript().output),
        Ignore::default(),
    ) else {
        return Ok(None);
    };
    if runs.iter().any(|run| !run.draws.is_empty()) || !is_same(first, with_other) {
        return Ok(None);
    }
    // A port that has gone astray before the numbers first show has that for its fault.
    let row_start = usual[..effect.expected].rfind('\n');
    let is_earlier = |found: &Difference| {
        found.category != Category::Wording && Some(found.at.expected) < row_start
            || found.is_last && found.at.expected <= effect.expected
    };
    let is_astray = grader.compare(case, first).found.iter().any(is_earlier);
    Ok((!is_astray).then_some(Randomness::Unused))
}

/// A run that was stopped may have got further than another.
fn is_same(a: &PortRun, b: &PortRun) -> bool {
    let was_stopped = |run: &PortRun| !matches!(run.exit, Exit::Status(_));
    let begins = |a: &PortRun, b: &PortRun| was_stopped(a) && b.output.starts_with(&a.output);
    a.output == b.output || begins(a, b) || begins(b, a)
}

/// The line whose random numbers the port reads from the other end, as with `random() > 0.5` for
/// `RND(1)<.5`. It is one of the last to draw before the first difference, and the port agrees
/// when each number r of that line is 1 - r.
pub fn mirrored_line(
    suite: &TestSuite,
    cases: &[Case],
    failed: &[&Comparison],
    port: &mut Port,
) -> Result<Option<u32>, String> {
    const MOST_LINES: usize = 2;
    let is_logic = |found: &&Difference| found.category != Category::Wording;
    let Some((first, found)) = failed
        .iter()
        .find_map(|one| Some((one.case, one.found.iter().find(is_logic)?)))
    else {
        return Ok(None);
    };
    let line_of = |statement| suite.program().line_label(statement);
    let draws = first.transcript().trace.draws.iter().rev();
    let mut lines: Vec<u32> = draws
        .filter(|draw| draw.printed <= found.at.expected)
        .map(|draw| line_of(draw.statement))
        .collect();
    lines.dedup();
    for &line in lines.iter().take(MOST_LINES) {
        let mirrored = |case: &Case| {
            let mut case = case.clone();
            for (number, draw) in case
                .numbers
                .iter_mut()
                .zip(&case.expected.transcript.trace.draws)
            {
                if line_of(draw.statement) == line {
                    *number = 1.0 - *number;
                }
            }
            case
        };
        let mut agrees = |cases: Vec<Case>| -> Result<bool, String> {
            let runs = port(&cases)?;
            let grader = Grader::new(suite, &cases, &runs);
            let mut all = cases.iter().zip(&runs);
            Ok(all.all(|(case, run)| {
                !grader
                    .compare(case, run)
                    .found
                    .iter()
                    .any(|found| is_logic(&found))
            }))
        };
        if agrees(vec![mirrored(first)])? && agrees(cases.iter().map(mirrored).collect())? {
            return Ok(Some(line));
        }
    }
    Ok(None)
}
