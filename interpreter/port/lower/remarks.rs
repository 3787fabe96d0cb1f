//! Finds a place for each REM.

use std::collections::HashMap;

use analysis::flow::Flow;
use language::diagnostic::printable;
use language::resolve::Program as Basic;
use language::resolve::program::Kind;

use crate::code::{Op, Stmt};

const LONGEST_HEADING: usize = 12;

pub struct Remarks {
    /// Remarks that never run, by the next statement that does, and those that end its line.
    above: HashMap<usize, Vec<usize>>,
    /// Those that head DATA, or nothing.
    pub last: Vec<Stmt>,
}

impl Remarks {
    pub fn new(basic: &Basic, flow: &Flow) -> Self {
        let (mut last, mut waiting) = (Vec::new(), Vec::new());
        let mut above: HashMap<usize, Vec<usize>> = HashMap::new();
        for (at, statement) in basic.statements.iter().enumerate() {
            let start = basic.line_starts[statement.line];
            match statement.kind {
                // The remarks above a routine belong to it.
                Kind::Define(id) if basic.routine(id).value.is_none() => {}
                Kind::Remark if ends_line(basic, at) && flow.is_reachable(start) => {
                    above.entry(start).or_default().push(at)
                }
                Kind::Remark if heads_routine(basic, at) => waiting.push(at),
                _ if flow.is_reachable(at) && waiting.is_empty() => {}
                _ if flow.is_reachable(at) => _ = above.insert(at, std::mem::take(&mut waiting)),
                Kind::Remark => waiting.push(at),
                Kind::Data(_) => last.append(&mut waiting),
                _ => {}
            }
        }
        last.append(&mut waiting);
        let last = Vec::from_iter(last.iter().filter_map(|&at| comment(basic, at)));
        Self { above, last }
    }

    /// The comments that go before a statement, or that it is.
    pub fn at(&self, basic: &Basic, at: usize) -> Vec<Stmt> {
        let above = self.above.get(&at).into_iter().flatten().copied();
        let own = (!heads_routine(basic, at) && !ends_line(basic, at)).then_some(at);
        Vec::from_iter(above.chain(own).filter_map(|at| comment(basic, at)))
    }
}

/// Whether only a few remarks stand between a statement and a routine of several lines.
fn heads_routine(basic: &Basic, at: usize) -> bool {
    let below = basic.statements.iter().skip(at).take(LONGEST_HEADING);
    let mut kinds = below.map(|statement| &statement.kind);
    let code = kinds.find(|kind| !matches!(kind, Kind::Remark | Kind::Nothing));
    matches!(code, Some(&Kind::Define(id)) if basic.routine(id).value.is_none())
}

/// Whether a statement follows one that makes code, on the same line.
fn ends_line(basic: &Basic, at: usize) -> bool {
    use Kind::{Data, Define, Jump, Nothing};
    basic.statements.get(at).is_some_and(|statement| {
        let start = basic.line_starts[statement.line];
        let first = &basic.statements[start].kind;
        start < at && !matches!(first, Define(_) | Jump(_) | Nothing | Data(_))
    })
}

fn comment(basic: &Basic, at: usize) -> Option<Stmt> {
    let remark = basic.statements.get(at)?;
    let is_remark = matches!(remark.kind, Kind::Remark);
    let mut text = text(basic.text(remark.span))
        .filter(|_| is_remark)?
        .to_owned();
    // A declaration is not written where it stands, so its remark must say what it is about.
    let first = &basic.statements[basic.line_starts[remark.line]];
    let mut words = basic.text(first.span).split([' ', '=', ',']);
    let is_declaring = |word: &str| ["CONST", "DIM", "SHARED"].contains(&&*word.to_uppercase());
    if matches!(first.kind, Kind::Nothing)
        && words.next().is_some_and(is_declaring)
        && let Some(name) = words.find(|word| !word.is_empty() && !is_declaring(word))
    {
        text = format!("{name}: {text}");
    }
    Some(Op::Comment(printable(&text)).at(at))
}

/// What a remark says, without its keyword.
fn text(whole: &str) -> Option<&str> {
    let is_word = |rest: &str| rest.starts_with(char::is_alphabetic);
    let text = match whole.split_at_checked(3) {
        // As in `REMARKABLE PROGRAM`, the keyword can begin a longer word.
        _ if whole.strip_prefix("REMARK").is_some_and(is_word) => whole,
        Some((keyword, rest)) if keyword.eq_ignore_ascii_case("REM") => {
            let after = rest.trim_start().strip_prefix("ARK");
            after.filter(|after| !is_word(after)).unwrap_or(rest)
        }
        _ => whole.trim_start_matches(['\'', '‘', '’', '!']),
    };
    // As in `REM- TITLE` and `REM: TITLE`.
    let bare = text.strip_prefix(['-', ':']);
    let text = bare.filter(|rest| !rest.starts_with('-')).unwrap_or(text);
    Some(text.trim()).filter(|text| !text.is_empty())
}
