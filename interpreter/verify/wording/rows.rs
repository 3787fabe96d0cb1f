//! Finds where the port's words for a message differ from the listing's, by a diff of their rows.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::faults::LEFT_OUT;
use super::template::{Match, Pair};
use crate::compare::{Ignore, Mismatch, Part, mismatch};
use crate::tokens::Tokens;

/// `hidden` has the echoes that the port does not print.
pub fn changed_rows(
    pair: &Pair,
    index: usize,
    found: &Match,
    hidden: &[Range<usize>],
    ignore: Ignore,
) -> Vec<(String, Mismatch)> {
    let occurrence = &pair.script[index];
    let next = occurrence.echo.as_ref().unwrap_or(&occurrence.tokens).end;
    let (own_shapes, own) = rows(&pair.own, &occurrence.tokens, next);
    let (port_shapes, port) = rows(&pair.port, &found.tokens, found.next);
    let mut stretches = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, &own_shapes, &port_shapes) {
        let (tag, old, new) = change.as_tag_tuple();
        let is_rewrapped = own_shapes[old.clone()].concat() == port_shapes[new.clone()].concat();
        match tag == DiffTag::Equal || old.len() == new.len() && !is_rewrapped {
            true => stretches.extend(old.zip(new).map(|(a, b)| (a..a + 1, b..b + 1))),
            false => stretches.push((old, new)),
        }
    }
    let compare = |(old, new): (Range<usize>, Range<usize>)| {
        let (expected, actual) = (own[old.start]..own[old.end], port[new.start]..port[new.end]);
        let differs = |ignore| {
            let expected = Part(pair.own.text, expected.clone(), hidden);
            mismatch(expected, Part(pair.port.text, actual.clone(), &[]), ignore)
        };
        let mut at = differs(ignore)?;
        let summary = if expected.is_empty() {
            "The port prints more here.".into()
        } else if actual.is_empty() {
            LEFT_OUT.1.into()
        } else if own_shapes[old].concat() != port_shapes[new].concat() {
            "The words differ.".into()
        } else if at.expected == pair.own.text.len() && !pair.message(index).ends {
            // Once the replies have run out, the port may print anything.
            return None;
        } else {
            // If nothing will do, a number is wrong, which is reported as that.
            let least = ignore.least_for(|ignore| differs(ignore).is_none())?;
            format!("It differs in {}.", least.minus(ignore).names(" and "))
        };
        // What the port adds at the end of a row belongs to that row, and not to the next.
        if at.expected == expected.end {
            at.expected = expected.start + pair.own.text[expected].trim_end().len();
        }
        Some((summary, at))
    };
    stretches.into_iter().filter_map(compare).collect()
}

/// The shape of each row of some tokens, and the offsets between the rows. The last row goes on to
/// the token `next`, and the first of all has what comes before it.
fn rows(tokens: &Tokens, some: &Range<usize>, next: usize) -> (Vec<String>, Vec<usize>) {
    let mut bounds = tokens.row_bounds(some.clone());
    let shapes = Vec::from_iter(bounds.windows(2).map(|row| tokens.shape(row[0]..row[1])));
    bounds[shapes.len()] = next;
    let offset = |at: usize| if at == 0 { 0 } else { tokens.offset(at) };
    (shapes, bounds.into_iter().map(offset).collect())
}
