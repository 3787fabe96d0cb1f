//! The tables of the manual. Help is read from them, so that the two cannot differ.
//!
//! A table of words has two columns, the second headed `Meaning`, or `Meaning in hp and dec` if it
//! is not for the dialect of its page. One headed `Here` tells what to write for another BASIC's.

/// Each with the dialect that it describes, if it has just one.
const PAGES: &[(&str, &str)] = &[
    ("ms", include_str!("../../../docs/language.md")),
    ("extended", include_str!("../../../docs/extended.md")),
    ("", include_str!("../../../docs/dialects.md")),
    ("", include_str!("../../../docs/microsoft.md")),
    ("", include_str!("../../../docs/qbasic.md")),
];

/// A row of a table. Both cells mark code with backquotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub form: &'static str,
    pub meaning: String,
}

/// The rows of a table, with the heading and the first example of the section that it is in.
#[derive(Clone, Debug)]
pub struct Topic {
    pub title: &'static str,
    pub example: Option<&'static str>,
    pub entries: Vec<Entry>,
    /// Its forms are not ours.
    pub is_foreign: bool,
}

/// The tables that are about a dialect.
pub fn topics(dialect: &str) -> Vec<Topic> {
    let mut topics = Vec::new();
    for &(subject, page) in PAGES {
        for section in page.split("\n##") {
            let title = section.lines().next().unwrap_or_default();
            let example = section.split("```basic\n").nth(1);
            let example = example.and_then(|rest| rest.split("```").next());
            for table in section.split("\n\n") {
                let Some((_, heading)) = table.trim_start().lines().next().and_then(cells) else {
                    continue;
                };
                let is_about = match heading.strip_prefix("Meaning in ") {
                    Some(names) => names.split([' ', ',']).any(|name| name == dialect),
                    None => subject == dialect && ["Meaning", "Here"].contains(&heading),
                };
                if is_about {
                    topics.push(Topic {
                        title: title.trim_start_matches(['#', ' ']),
                        example,
                        entries: entries(table),
                        is_foreign: heading == "Here",
                    });
                }
            }
        }
    }
    topics
}

fn cells(row: &str) -> Option<(&str, &str)> {
    let cells = row
        .strip_prefix("| ")?
        .strip_suffix(" |")?
        .split_once(" | ");
    cells.filter(|(_, second)| !second.contains(" | "))
}

/// The rows of two-column tables that begin with code.
pub fn entries(markdown: &'static str) -> Vec<Entry> {
    let rows = markdown.lines().filter_map(cells);
    let entry = |(form, meaning)| Entry {
        form,
        meaning: without_links(meaning),
    };
    let rows = rows.filter(|(form, _)| form.starts_with('`'));
    rows.map(entry).collect()
}

/// `[Files](files.md) are` becomes `Files are`.
fn without_links(markdown: &str) -> String {
    let link = markdown.split_once("](").and_then(|(before, after)| {
        let ((before, text), (_, after)) = (before.rsplit_once('[')?, after.split_once(')')?);
        Some(format!("{before}{text}{}", without_links(after)))
    });
    link.unwrap_or_else(|| markdown.into())
}

/// The parts of a cell that are between backquotes.
pub fn code_in(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

/// `LINE`, `INPUT` and `v$` in `LINE INPUT v$`.
pub fn words_in(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '$');
    words.filter(|word| !word.is_empty())
}

impl Entry {
    /// Whether its form has a word, or several in a row, in either case. The `$` may be left off.
    pub fn mentions(&self, words: &str) -> bool {
        let words = words.to_uppercase();
        if words.contains(' ') {
            return self.form.contains(&words);
        }
        let mut own = code_in(self.form).flat_map(words_in);
        own.any(|word| word == words || word.strip_suffix('$') == Some(&words))
    }

    /// The form, and under it the meaning in lines that fit a terminal.
    pub fn as_text(&self) -> String {
        let mut lines = vec![self.form.replace('`', ""), "   ".into()];
        for word in self.meaning.replace('`', "").split(' ') {
            match lines.last_mut() {
                Some(line) if line.len() + word.len() < 78 => line.extend([" ", word]),
                _ => lines.push(format!("    {word}")),
            }
        }
        lines.join("\n") + "\n"
    }
}
