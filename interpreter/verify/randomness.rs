//! Asks whether a port that fails is using the random numbers that it is given, and how.

use crate::case::{Case, Exit, Port, PortRun};
use crate::compare::{Ignore, mismatch};
use crate::differences::Comparison;
use crate::findings::Grader;
use crate::play::Play;
use crate::suite::TestSuite;
use crate::verdict::{Finding, Randomness};

/// Runs the port again on the play with the most random numbers: twice as it was, and once with
/// other numbers.
pub fn diagnose(
    grader: &Grader,
    all: &[Comparison],
    port: &mut Port,
) -> Result<Option<Randomness>, String> {
    let size = |one: &&Comparison| (one.case.transcript.drawn, one.run.output.len());
    let ended = all
        .iter()
        .filter(|one| !matches!(one.run.exit, Exit::Hung(_)));
    let Some(&Comparison {
        case,
        run,
        ref found,
        ..
    }) = ended.max_by_key(size)
    else {
        return Ok(None);
    };
    let numbers = case.numbers.iter().map(|it| (it + 0.375).fract()).collect();
    let other = grader.case(Play {
        numbers,
        ..Play::clone(&case.play)
    });
    let usual = &*case.transcript.output;
    let effect = mismatch(usual, &*other.transcript.output, Ignore::default());
    let [second, third, with_other] = &port(&[case.clone(), case.clone(), other])?[..] else {
        return Ok(None);
    };
    if !is_same(run, second) || !is_same(run, third) {
        return Ok(Some(Randomness::Varies));
    }
    // A port that has gone astray before the numbers first show has that for its fault.
    let is_astray = |effect: usize| {
        let row_start = usual[..effect].rfind('\n');
        let is_earlier = |it: &Finding| it.is_logic() && Some(it.offset) < row_start;
        found
            .iter()
            .any(|it| is_earlier(it) || it.is_last && it.offset <= effect)
    };
    let is_unused = effect.is_some_and(|at| !is_astray(at.expected))
        && all.iter().all(|one| one.run.draws.is_empty())
        && is_same(run, with_other);
    Ok(is_unused.then_some(Randomness::Unused))
}

/// A run that was stopped may have got further than another.
fn is_same(a: &PortRun, b: &PortRun) -> bool {
    let was_stopped = |run: &PortRun| !matches!(run.exit, Exit::Status(_));
    let begins = |a: &PortRun, b: &PortRun| was_stopped(a) && b.output.starts_with(&a.output);
    a.output == b.output || begins(a, b) || begins(b, a)
}

/// The line whose random numbers the port reads from the other end, as with `random() > 0.5` for
/// `RND(1)<.5`. It is one of the last two to draw before the first difference, and the port agrees
/// when each number r of that line is 1 - r.
pub fn mirrored_line(
    suite: &TestSuite,
    all: &[Comparison],
    port: &mut Port,
) -> Result<Option<u32>, String> {
    let fault = |one: &Comparison| {
        one.found
            .iter()
            .find(|it| it.is_logic())
            .map(|it| it.offset)
    };
    let Some((first, offset)) = all.iter().find_map(|one| Some((one, fault(one)?))) else {
        return Ok(None);
    };
    let draws = first.case.transcript.trace.draws.iter().rev();
    let mut lines = Vec::from_iter(
        draws
            .filter(|it| it.0 <= offset)
            .map(|it| suite.line(it.1).0),
    );
    lines.dedup();
    for &line in lines.iter().take(2) {
        let mirrored = |one: &Comparison| {
            let mut case = one.case.clone();
            for (number, draw) in case.numbers.iter_mut().zip(&case.transcript.trace.draws) {
                if suite.line(draw.1).0 == line {
                    *number = 1.0 - *number;
                }
            }
            case
        };
        let mut agrees = |cases: Vec<Case>| -> Result<bool, String> {
            let runs = port(&cases)?;
            let (grader, mut all) = (Grader::new(suite, &cases, &runs), cases.iter().zip(&runs));
            Ok(all.all(|(case, run)| fault(&grader.compare(case, run)).is_none()))
        };
        if agrees(vec![mirrored(first)])? && agrees(all.iter().map(mirrored).collect())? {
            return Ok(Some(line));
        }
    }
    Ok(None)
}
