//! The lines of a port, as they are being written.

use std::collections::{BTreeMap, HashSet};

use language::diagnostic::printable;
use language::resolve::Program as Basic;

use crate::code::{Op, Stmt};

pub const INDENT: &str = "    ";
/// Where `--annotate` puts the BASIC, if the code ends before it.
const BASIC_COLUMN: usize = 60;
pub const WIDTH: usize = 100;

/// A line of code, with the BASIC statement that it came from.
pub type Row = (String, Option<usize>);

pub struct Page {
    pub rows: Vec<Row>,
    pub depth: usize,
    comment_mark: &'static str,
}

impl Page {
    pub fn new(comment_mark: &'static str) -> Self {
        Self {
            rows: Vec::new(),
            depth: 0,
            comment_mark,
        }
    }

    pub fn row(&mut self, at: Option<usize>, text: impl AsRef<str>) {
        let indented = INDENT.repeat(self.depth) + text.as_ref();
        self.rows.push((indented, at));
    }

    pub fn blanks(&mut self, count: usize) {
        self.rows.extend(vec![Row::default(); count]);
    }

    /// Tools obey comments such as `# type: int`, so one that could be taken that way is quoted.
    pub fn comment(&mut self, at: Option<usize>, text: &str) {
        self.row(at, format!("{} {}", self.comment_mark, inert(text)));
    }

    /// Words joined by spaces, in as many rows as they need.
    pub fn wrapped(&mut self, at: Option<usize>, lead: &str, words: Vec<String>, joint: &str) {
        let mut row: Vec<String> = Vec::new();
        let mut length = 0;
        for word in words {
            if length + word.len() > WIDTH - 20 && !row.is_empty() {
                self.row(at, lead.to_owned() + &std::mem::take(&mut row).join(joint));
                length = 0;
            }
            length += word.len() + joint.len();
            row.push(word);
        }
        if !row.is_empty() {
            self.row(at, lead.to_owned() + &row.join(joint));
        }
    }

    pub fn origin(&mut self, basic: &Basic) {
        let file = basic.listing.source.name.rsplit(['/', '\\']).next();
        let (file, dialect) = (printable(file.unwrap_or_default()), basic.rules.name);
        let text = format!("Translated by retrobasic from {file} ({dialect} BASIC).");
        self.comment(None, &text);
    }

    pub fn remarks(&mut self, remarks: &[Stmt]) {
        for remark in remarks {
            if let Op::Comment(text) = &remark.op {
                self.comment(remark.at, text);
            }
        }
    }

    /// The helpers, under a heading. Those of one row each stand together.
    pub fn helpers(&mut self, definitions: &[Vec<String>], gap: usize) {
        for (at, rows) in definitions.iter().enumerate() {
            if at == 0 {
                self.blanks(gap);
                self.comment(None, "The helpers: what BASIC does for a program.");
            }
            if at == 0 || rows.len() > 1 || definitions[at - 1].len() > 1 {
                self.blanks(gap);
            }
            rows.iter().for_each(|row| self.row(None, row));
        }
    }

    /// A line that made no code of its own, such as a GOTO, goes under the line before it. Above a
    /// line go its traps, as `check --porting` lists them.
    pub fn annotated(self, basic: &Basic) -> Vec<Row> {
        let line_of = |at: Option<usize>| Some(basic.statements.get(at?)?.line);
        let (lines, mark) = (&basic.listing.lines, self.comment_mark);
        let rows = self.rows.iter().enumerate();
        let last_rows =
            BTreeMap::from_iter(rows.filter_map(|(at, row)| Some((line_of(row.1)?, at))));
        let mut codeless: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for line in (0..lines.len()).filter(|line| !last_rows.contains_key(line)) {
            let host = last_rows.range(..line).next_back().map_or(0, |it| *it.1);
            codeless.entry(host).or_default().push(line);
        }
        let beside = |code: &str, line: usize| {
            let text = printable(basic.text(lines[line].span).trim_end());
            format!("{code:BASIC_COLUMN$}  {mark} {}", inert(&text))
        };
        let mut traps: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for note in analysis::porting_notes(basic) {
            let line = lines.partition_point(|line| line.span.start <= note.span.start);
            let own = traps.entry(line.saturating_sub(1)).or_default();
            own.push(format!("Trap: {}.", note.message));
            own.extend(note.help.map(|help| format!("  Port: {help}.")));
        }
        let mut add_traps = |rows: &mut Vec<Row>, code: &str, line: usize| {
            let indent = &code[..code.len() - code.trim_start().len()];
            for text in traps.remove(&line).into_iter().flatten() {
                let row = format!("{indent}{mark} {}", printable(&text));
                rows.push((row, Some(basic.line_starts[line])));
            }
        };
        let (mut rows, mut shown, mut latest) = (Vec::new(), HashSet::new(), None);
        for (index, (code, at)) in self.rows.iter().enumerate() {
            let mut code = code.clone();
            if let Some(line) = line_of(*at)
                && latest.replace(line) != Some(line)
            {
                add_traps(&mut rows, &code, line);
                // A long line is not repeated for each of its many statements.
                let is_short = basic.text(lines[line].span).len() <= 3 * WIDTH;
                if shown.insert(line) || is_short {
                    code = beside(&code, line);
                }
            }
            rows.push((code, *at));
            for &line in codeless.get(&index).into_iter().flatten() {
                add_traps(&mut rows, &self.rows[index].0, line);
                rows.push((beside("", line), Some(basic.line_starts[line])));
            }
        }
        rows
    }
}

fn inert(text: &str) -> String {
    let first_word = text.split([' ', '=']).next().unwrap_or_default();
    let is_order = first_word.contains(':') && text.starts_with(|c: char| c.is_ascii_lowercase())
        || text.to_ascii_lowercase().starts_with("noqa");
    if is_order {
        format!("\"{text}\"")
    } else {
        text.into()
    }
}
