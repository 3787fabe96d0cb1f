//! Two outputs side by side, with a caret under the place where they part.

use language::diagnostic::printable;

use crate::verdict::Excerpt;

const COLUMN: usize = 38;

pub fn side_by_side(listing: &Excerpt, port: &Excerpt) -> String {
    let rule = "-".repeat(COLUMN);
    let mut table = format!("  {:COLUMN$} | port\n  {rule}-+-{rule}\n", "listing");
    let rows = column(listing).into_iter().zip(column(port)).enumerate();
    for (index, (left, right)) in rows.filter(|row| row.1 != (None, None)) {
        let (left, right) = (left.unwrap_or_default(), right.unwrap_or_default());
        let mark = [' ', '>'][usize::from(index == Excerpt::ROWS_BEFORE)];
        table.extend([format!("{mark} {left:COLUMN$} | {right}").trim_end(), "\n"]);
    }
    table
}

/// The row of the difference in at most `width` characters, and the column of the difference.
pub fn own_row(excerpt: &Excerpt, width: usize) -> (String, usize) {
    let hidden = excerpt.column.saturating_sub(width * 2 / 3);
    if hidden == 0 || excerpt.row.chars().count() <= width {
        return (clipped(&excerpt.row, width, 0), excerpt.column);
    }
    let rest: String = excerpt.row.chars().skip(hidden + 3).collect();
    (
        clipped(&format!("...{rest}"), width, 0),
        excerpt.column - hidden,
    )
}

/// A row in at most `width` characters. If it is longer, dots stand before its last `tail`.
pub fn clipped(row: &str, width: usize, tail: usize) -> String {
    let mut row: Vec<char> = row.trim_end().chars().collect();
    if row.len() > width {
        row.splice(width - tail - 3..row.len() - tail, ['.'; 3]);
    }
    printable(&String::from_iter(row))
}

/// The rows before the difference, its own row, a caret, and the rows after.
fn column(excerpt: &Excerpt) -> Vec<Option<String>> {
    // A row often ends with a reply or a number.
    let cell = |row: &String| clipped(row, COLUMN, COLUMN / 3);
    let (own, caret) = own_row(excerpt, COLUMN - 1);
    let note = if excerpt.is_at_end { " the end" } else { "" };
    let mut rows = vec![None; Excerpt::ROWS_BEFORE - excerpt.before.len()];
    rows.extend(excerpt.before.iter().map(cell).map(Some));
    rows.extend([Some(own), Some(format!("{}^{note}", " ".repeat(caret)))]);
    rows.extend((0..Excerpt::ROWS_AFTER).map(|at| excerpt.after.get(at).map(cell)));
    rows
}
