//! Two outputs side by side, with a caret under the place where they part.

use language::diagnostic::printable;

use crate::verdict::Excerpt;

const COLUMN: usize = 38;

pub fn side_by_side(listing: &Excerpt, port: &Excerpt) -> String {
    let mut table = format!(
        "  {:COLUMN$} | port\n  {:-<COLUMN$}-+-{:-<COLUMN$}\n",
        "listing", "", ""
    );
    for (index, cells) in column(listing).into_iter().zip(column(port)).enumerate() {
        if cells == (None, None) {
            continue;
        }
        let (left, right) = (cells.0.unwrap_or_default(), cells.1.unwrap_or_default());
        let mark = if index == Excerpt::ROWS_BEFORE {
            '>'
        } else {
            ' '
        };
        table += format!("{mark} {left:COLUMN$} | {right}").trim_end();
        table += "\n";
    }
    table
}

/// The row of the difference in at most `width` characters, and the column of the difference.
pub fn own_row(excerpt: &Excerpt, width: usize) -> (String, usize) {
    let fits = excerpt.row.chars().count() <= width;
    let hidden = if fits {
        0
    } else {
        excerpt.column.saturating_sub(width * 2 / 3)
    };
    let dots = if hidden > 0 { "..." } else { "" };
    let rest = excerpt.row.chars().skip(hidden + dots.len());
    let row: String = dots.chars().chain(rest).collect();
    (clipped(&row, width, 0), excerpt.column - hidden)
}

/// A row in at most `width` characters. If it is longer, dots stand before its last `tail`.
pub fn clipped(row: &str, width: usize, tail: usize) -> String {
    let row: Vec<char> = row.trim_end().chars().collect();
    if row.len() <= width {
        return printable(&String::from_iter(row));
    }
    let parts = [
        &row[..width - tail - 3],
        &['.'; 3],
        &row[row.len() - tail..],
    ];
    printable(&String::from_iter(parts.concat()))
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
