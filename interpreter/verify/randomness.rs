//! Asks whether a port that fails is using the random numbers that it is given.

use std::rc::Rc;

use vm::compile::code::Code;

use super::case::{Case, Exit, Port, Run};
use super::compare::{Ignore, parting, whole};
use super::differences::{Difference, differences};
use super::habits::Habits;
use super::play::Play;
use super::verdict::{Kind, Randomness};

/// Runs the port again on the play with the most random numbers: twice as it was, and once with
/// other numbers.
pub fn diagnose(
    codes: &[Rc<Code>],
    cases: &[Case],
    runs: &[Run],
    habits: &Habits,
    port: &mut Port,
) -> Result<Option<Randomness>, String> {
    let size = |(case, run): &(&Case, &Run)| (case.transcript().drawn, run.output.len());
    let ended = cases
        .iter()
        .zip(runs)
        .filter(|(_, run)| !matches!(run.exit, Exit::Hung(_)));
    let Some((case, first)) = ended.max_by_key(size) else {
        return Ok(None);
    };
    let other = Play {
        numbers: case
            .numbers()
            .iter()
            .map(|number| (number + 0.375).fract())
            .collect(),
        ..case.play.clone()
    };
    let plays = [case.play.clone(), case.play.clone(), other];
    let again = plays.map(|play| Case::new(&codes[..1], play, case.ignore));
    let [second, third, with_other] = &port(&again)?[..] else {
        return Ok(None);
    };
    if !is_same(first, second) || !is_same(first, third) {
        return Ok(Some(Randomness::Varies));
    }

    let [usual, other] = [&again[0], &again[2]].map(|case| whole(&case.transcript().output));
    let Some(effect) = parting(usual, other, Ignore::default()) else {
        return Ok(None);
    };
    if runs.iter().any(|run| run.drawn > 0) || !is_same(first, with_other) {
        return Ok(None);
    }
    // A port that has gone astray before the numbers first show has that for its fault.
    let row_start = again[0].transcript().output[..effect.expected].rfind('\n');
    let is_earlier = |found: &Difference| {
        found.kind == Kind::Flow && Some(found.at.expected) < row_start
            || found.is_last && found.at.expected <= effect.expected
    };
    let (_, _, found) = differences(case, first, habits);
    Ok((!found.iter().any(is_earlier)).then_some(Randomness::Unused))
}

/// A run that was stopped may have got further than another.
fn is_same(a: &Run, b: &Run) -> bool {
    let was_stopped = |run: &Run| !matches!(run.exit, Exit::Status(_));
    let begins = |a: &Run, b: &Run| was_stopped(a) && b.output.starts_with(&a.output);
    a.output == b.output || begins(a, b) || begins(b, a)
}
