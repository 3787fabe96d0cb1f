//! Breaks a long row of Python at its loosest operators.

use crate::emit::page::{INDENT, WIDTH};

/// The rows for one statement, or for the head of one, that starts `depth` levels in.
pub fn wrapped(text: &str, depth: usize) -> Vec<String> {
    let room = WIDTH.saturating_sub(depth * INDENT.len()).max(WIDTH / 2);
    let Some((head, inside, tail)) = parts(text).filter(|_| text.len() > room) else {
        return vec![text.into()];
    };
    let joints: [&[&str]; 4] = [&[", "], &[" or "], &[" and "], &[" + ", " - "]];
    let mut cuts = joints.iter().map(|joints| outer(inside, joints));
    let cuts = cuts.find(|cuts| !cuts.is_empty()).unwrap_or_default();
    let (mut rows, mut start, mut end) = (vec![head], 0, 0);
    for cut in cuts.into_iter().chain([inside.len()]) {
        // A comma ends its row, and an operator starts one.
        let cut = cut + usize::from(inside[cut..].starts_with(','));
        if cut - start + INDENT.len() > room && end > start {
            rows.push(format!("{INDENT}{}", inside[start..end].trim()));
            start = end;
        }
        end = cut;
    }
    rows.push(format!("{INDENT}{}", inside[start..].trim()));
    if rows.len() == 2 && rows[1].len() > room {
        return vec![text.into()];
    }
    rows.push(tail.into());
    rows
}

/// What opens the brackets, what goes inside them, and what closes them.
fn parts(text: &str) -> Option<(String, &str, &str)> {
    let (word, rest) = text.split_once(' ').unwrap_or_default();
    let assigns = outer(text, &[" = ", " += ", " -= "]).first().copied();
    match (word, assigns) {
        ("if" | "elif" | "while", _) => Some((format!("{word} ("), rest.strip_suffix(':')?, "):")),
        ("def", _) => {
            let (open, close) = (text.find('(')? + 1, text.rfind(") ->")?);
            Some((text[..open].into(), &text[open..close], &text[close..]))
        }
        ("return", _) => Some(("return (".into(), rest, ")")),
        (_, Some(at)) => {
            let (target, value) = text.split_at(at + text[at..].find("= ")? + 2);
            Some((format!("{target}("), value, ")"))
        }
        _ => {
            let (name, arguments) = text.strip_suffix(')')?.split_once('(')?;
            let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            is_name.then(|| (format!("{name}("), arguments, ")"))
        }
    }
}

/// Where the joints are, outside all brackets and strings.
fn outer(text: &str, joints: &[&str]) -> Vec<usize> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let mut found = Vec::new();
    for (at, c) in text.char_indices() {
        match c {
            '"' if !is_escaped => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ if depth == 0 && joints.iter().any(|joint| text[at..].starts_with(joint)) => {
                found.push(at)
            }
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    found
}
