//! Gives the lines new numbers, and changes nothing else in the text.

use std::collections::{BTreeMap, HashSet};

use language::diagnostic::{Cause, Diagnostic};
use language::include;
use language::limits::HIGHEST_LINE_NUMBER;
use language::resolve::Program;
use language::source::Span;
use language::syntax::ast::Relation;
use language::syntax::literal::numeral;
use language::syntax::token::Token;

use super::error_lines::{self, Comparison};

#[derive(Clone, Copy)]
pub struct Numbering {
    pub start: u32,
    pub step: u32,
    /// Lines below this keep their numbers.
    pub from: u32,
}

/// The whole text with its lines numbered anew, or why that would change the program.
pub fn renumber(program: &Program, numbering: Numbering) -> Result<String, Vec<Diagnostic>> {
    // A line that could not be read may hold jumps.
    let mut refusals = program.listing.problems.clone();
    refusals.retain(|it| matches!(it.code, Cause::Limit | Cause::NoLineNumbers));
    if let Some((line, _)) = include::directives(program).first() {
        let message =
            "the file that this includes may jump to these lines, or have lines of its own";
        return Err(vec![Diagnostic::error(Cause::Include, line.span, message)]);
    }
    let new_numbers = new_numbers(program, numbering)?;
    let taken: HashSet<u32> = new_numbers.values().copied().collect();

    let mut edits: Vec<(Span, u32)> = Vec::new();
    for line in &program.listing.written {
        edits.extend(line.number.map(|it| (line.digits(), new_numbers[&it])));
    }
    // The tokens, and not the tree, have the jumps of faulty and replaced lines too.
    let tokens = &program.tree.tokens;
    for at in (1..tokens.len()).filter(|&at| tokens[at].token == Token::LineNumber) {
        let span = tokens[at].span;
        let number = numeral(program.text(span), &program.rules).0 as u32;
        let zero_is_no_line = matches!(tokens[at - 1].token, Token::OnError | Token::Resume);
        match new_numbers.get(&number) {
            _ if zero_is_no_line && number == 0 => {}
            Some(0) if zero_is_no_line => {
                let message = "this would become 0, which here means no line";
                refusals.push(refusal(span, message));
            }
            Some(&new) => edits.push((span, new)),
            None if taken.contains(&number) => {
                let message = format!("there is no line {number}, but renumbering would make one");
                let help = "correct this jump first, or choose another start or step";
                let error = Diagnostic::error(Cause::Other("captured-target"), span, message);
                refusals.push(error.with_help(help));
            }
            None => {}
        }
    }
    if new_numbers.iter().any(|(old, new)| old != new) {
        let (comparisons, unfollowed) = error_lines::comparisons(program);
        refusals.extend(unfollowed);
        for comparison in comparisons {
            let message = "no number here would pick the same lines after renumbering";
            match compared_anew(&comparison, &new_numbers, &taken) {
                Some(number) => edits.push((comparison.span, number)),
                None => refusals.push(refusal(comparison.span, message)),
            }
        }
    }
    if !refusals.is_empty() {
        return Err(refusals);
    }

    edits.sort();
    edits.dedup();
    let old = &program.listing.source.text;
    let (mut text, mut copied) = (String::with_capacity(old.len()), 0);
    for (span, number) in edits {
        text += &old[copied..span.range().start];
        text += &number.to_string();
        copied = span.range().end;
    }
    Ok(text + &old[copied..])
}

/// The new number for each old one. A line that a later one replaces is still replaced by it.
fn new_numbers(
    program: &Program,
    Numbering { start, step, from }: Numbering,
) -> Result<BTreeMap<u32, u32>, Vec<Diagnostic>> {
    if step == 0 {
        let message = "a step of 0 gives every line one number";
        return Err(vec![refusal(Span::default(), message)]);
    }
    let mut lines = program.listing.written.clone();
    // Among unnumbered lines a number is only a label, and the file gives the order.
    if lines.iter().all(|line| line.number.is_some()) {
        lines.sort_by_key(|line| line.number);
    }
    let (mut numbers, mut changed) = (BTreeMap::new(), 0);
    for line in lines {
        let Some(old) = line.number.filter(|old| !numbers.contains_key(old)) else {
            continue;
        };
        if old < from {
            if old >= start {
                let message =
                    format!("this line keeps its number, so the start must be above {old}");
                return Err(vec![refusal(line.span, &message)]);
            }
            numbers.insert(old, old);
            continue;
        }
        let new = u64::from(start) + u64::from(step) * changed;
        changed += 1;
        if new > u64::from(HIGHEST_LINE_NUMBER) {
            let message =
                format!("this would be line {new}, over the limit of {HIGHEST_LINE_NUMBER}");
            return Err(vec![refusal(line.span, &message)]);
        }
        numbers.insert(old, new as u32);
    }
    if from > 0 && changed == 0 {
        let message = format!("there is no line from {from} on");
        let error = Diagnostic::error(Cause::Other("numbering"), Span::default(), message);
        return Err(vec![error]);
    }
    Ok(numbers)
}

/// The number that makes a comparison with ERL hold for the same lines as it does now. With lines
/// 5, 15 and 25, which become 10, 20 and 30, `ERL>12` becomes `ERL>10`, and `ERL<18` `ERL<30`.
fn compared_anew(
    comparison: &Comparison,
    new_numbers: &BTreeMap<u32, u32>,
    taken: &HashSet<u32>,
) -> Option<u32> {
    let (relation, number) = (comparison.relation, comparison.number);
    let below = new_numbers.range(..=number).next_back().map(|it| *it.1);
    let above = new_numbers.range(number..).next().map(|(_, &new)| new);
    // ERL is 0 before any error, and 65535 after one in a command.
    let is_no_line = matches!(number, 0 | 65_535) && !new_numbers.contains_key(&number);
    let new = match relation {
        _ if is_no_line || below == above => below.filter(|_| !is_no_line).unwrap_or(number),
        Relation::Greater | Relation::LessOrEqual => below.or_else(|| above?.checked_sub(1))?,
        Relation::Less | Relation::GreaterOrEqual => above.or(below.map(|last| last + 1))?,
        _ => number,
    };
    let is_captured = !new_numbers.contains_key(&number) && taken.contains(&new);
    match relation {
        Relation::Equal | Relation::NotEqual => (!is_captured).then_some(new),
        _ => new_numbers.values().is_sorted().then_some(new),
    }
}

fn refusal(span: Span, message: &str) -> Diagnostic {
    Diagnostic::error(Cause::Other("numbering"), span, message)
        .with_help("choose another start or step")
}
