//! The helpers that follow a translated program.
//!
//! Each language has one text of them, which serves every dialect. It is ordinary code, with marks:
//!
//! - The rows `%if A`, `%elif B`, `%else` and `%end` choose by the switches of `settings`. `!A` is
//!   the opposite of `A`, and `A B` needs both.
//! - `«A|yes|no»` does the same inside a row, and `«A|yes»` has nothing for "no".
//! - `%{NAME}` is a value from `settings`, or from a row `%define NAME value`.
//! - `%section NAME` stands for a definition where the code has none, as for Python's own `len`.
//!
//! Each definition starts a section, which is written only if the program or another written section
//! uses its name. So does each method, unless it is private. A function counts as used
//! only where it is called, since a local may have the same name.
//!
//! A builtin is the function that has its helper's name, and whose signature suits its arguments.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use super::value::Type;

/// The helpers that have further forms, as neither language can overload a name.
const OVERLOADS: &[(&str, &[&str])] = &[
    ("background", &["back_color"]),
    ("clk", &["clk_of"]),
    ("close_file", &["close_files"]),
    ("color", &["plain_color", "colors"]),
    ("erase", &["forget"]),
    ("find", &["find_from"]),
    ("inkey", &["wait_for_key"]),
    ("lower_bound", &["lower_bound_of"]),
    ("mid", &["mid_to_end"]),
    ("overflow", &["too_large"]),
    ("overwritten", &["overwritten_by"]),
    ("part", &["part_to_end"]),
    ("pc_color", &["pc_colors"]),
    ("pos", &["position_of", "position_from"]),
    ("randomize", &["seed"]),
    ("repeat", &["repeat_code"]),
    ("rnd", &["rnd_of"]),
    ("upper_bound", &["bound_of"]),
    ("with_part", &["with_ending"]),
    ("written", &["written_number"]),
];

/// What comes before the name in a definition, in any of the languages.
const KEYWORDS: &str = "def class import fn struct enum trait const macro_rules! %section \
    thread_local!(static";

#[derive(Clone, Default)]
pub struct Settings {
    pub switches: HashMap<&'static str, bool>,
    pub values: HashMap<&'static str, String>,
}

pub struct Runtime {
    text: &'static str,
    comment_mark: &'static str,
    pub settings: Settings,
    sections: Vec<Section>,
}

#[derive(Default)]
struct Section {
    /// What follows the last method of a class has none.
    name: &'static str,
    is_method: bool,
    /// If it is a function. Any float is `Double`, and an array is `Nothing`.
    parameters: Option<Vec<Type>>,
    /// The index of its class, if it is a part of one.
    class: Option<usize>,
    rows: Vec<String>,
}

impl Settings {
    pub fn is_on(&self, test: &str) -> bool {
        test.split(' ').all(|word| match word.strip_prefix('!') {
            Some(opposite) => !self.switches[opposite],
            None => self.switches[word],
        })
    }

    /// The rows that `%if` and its like leave in.
    fn chosen(&self, text: &'static str) -> Vec<&'static str> {
        // For each open `%if`: whether this arm is taken, and whether any has been.
        let (mut open, mut rows) = (Vec::new(), Vec::new());
        for row in text.lines() {
            match row.split_once(' ').unwrap_or((row, "")) {
                ("%if", test) => open.push((self.is_on(test), self.is_on(test))),
                ("%elif" | "%else", test) => {
                    let is_done = open.pop().is_some_and(|(_, is_done)| is_done);
                    let holds = test.is_empty() || self.is_on(test);
                    open.push((holds && !is_done, holds || is_done));
                }
                ("%end", _) => _ = open.pop(),
                _ => rows.extend(open.iter().all(|arm| arm.0).then_some(row)),
            }
        }
        rows
    }

    /// A row with its choices made.
    fn choose(&self, row: &str) -> String {
        replace_marks(row, "«", '»', |choice| {
            let mut parts = choice.split('|');
            let holds = parts.next().is_some_and(|test| self.is_on(test));
            parts.nth(usize::from(!holds)).unwrap_or_default()
        })
    }

    fn sections(mut self, text: &'static str) -> Vec<Section> {
        // Blank rows, doc comments and attributes go with the row below them.
        let (mut sections, mut above) = (vec![Section::default()], Vec::new());
        for row in self.chosen(text) {
            let fill = |row| replace_marks(&self.choose(row), "%{", '}', |name| &self.values[name]);
            if let Some((name, value)) =
                row.strip_prefix("%define ").and_then(|r| r.split_once(' '))
            {
                self.values.insert(name, fill(value));
                continue;
            }
            above.extend((!row.starts_with('%')).then(|| fill(row)));
            if row.is_empty() || row.trim().starts_with("///") || row.starts_with("#[") {
                continue;
            }
            let last = sections.len() - 1;
            let class = sections[last].class;
            if let Some(mut section) = definition(row) {
                section.class = row.starts_with(' ').then_some(class.unwrap_or(last));
                above.retain(|row| !row.is_empty() || section.class.is_some());
                sections.push(section);
            } else if class.is_some() && !row.starts_with(' ') {
                sections.push(Section {
                    class,
                    ..Section::default()
                });
            }
            if let Some(section) = sections.last_mut() {
                section.rows.append(&mut above);
            }
        }
        sections
    }
}

fn replace_marks<'a, 'b: 'a>(
    row: &'b str,
    open: &str,
    close: char,
    value: impl Fn(&'b str) -> &'a str,
) -> String {
    let mut parts = row.split(open);
    let start = parts.next().unwrap_or_default();
    let marks = parts.filter_map(|part| part.split_once(close));
    marks.fold(start.into(), |row, (mark, rest)| row + value(mark) + rest)
}

/// An empty section for what a row defines, if it defines something.
fn definition(row: &'static str) -> Option<Section> {
    let (first, rest) = row.split_once(' ')?;
    let is_public = |rest: &&str| rest.contains("(self") && !rest.starts_with('_');
    let method = row.strip_prefix("    def ").filter(is_public);
    let method = method
        .or(row.strip_prefix("    pub fn "))
        .or(row.strip_prefix("%section ."));
    let text = match method {
        Some(method) => method,
        _ if first == "from" || first == "use" => row.rsplit([' ', ':']).next()?,
        _ if KEYWORDS.split(' ').any(|keyword| keyword == first) => rest,
        _ if first.starts_with("impl") => return None,
        _ if first.ends_with(':') || rest.starts_with("= ") => first,
        _ => return None,
    };
    let name = text.split([' ', '(', '<', ':', ';']).next()?;
    let type_of = |parameter: &str| match parameter.rsplit([' ', '&']).next() {
        Some("str") => Type::Text,
        Some("int" | "i64") => Type::Int,
        Some("float" | "f64" | "%{N}") => Type::Double,
        _ => Type::Nothing,
    };
    let signature = text.split_once('(').and_then(|text| text.1.split_once(')'));
    let signature = signature.filter(|_| matches!(first, "" | "def" | "fn" | "%section"));
    let parameters = signature.map(|(list, _)| {
        let required = list.split_terminator(',').filter(|one| !one.contains('='));
        required.map(type_of).collect()
    });
    Some(Section {
        name,
        is_method: method.is_some(),
        parameters,
        class: None,
        rows: Vec::new(),
    })
}

impl Section {
    /// How `words` shows a use of it.
    fn key(&self) -> String {
        match self.parameters {
            _ if self.is_method => format!(".{}", self.name),
            Some(_) => format!("{}(", self.name),
            None => self.name.into(),
        }
    }
}

impl Runtime {
    pub fn new(text: &'static str, comment_mark: &'static str, settings: Settings) -> Self {
        Self {
            sections: settings.clone().sections(text),
            text,
            comment_mark,
            settings,
        }
    }

    /// The names that it takes from the program.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let outer = self.sections.iter().filter(|section| !section.is_method);
        outer.map(|section| section.name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.sections.iter().any(|section| section.name == name)
    }

    /// Whether a helper is a method of its first argument.
    pub fn is_method(&self, name: &str) -> bool {
        self.has(name) && self.names().all(|other| other != name)
    }

    /// The function for a builtin's helper with arguments of these types, and its parameters.
    pub fn form(&self, helper: &str, types: &[Type]) -> Option<(&'static str, &[Type])> {
        let overloads = OVERLOADS.iter().find(|row| row.0 == helper);
        let fits =
            |(wanted, ty): (&Type, &Type)| wanted == ty || wanted.is_number() && ty.is_number();
        self.sections.iter().find_map(|section| {
            let (name, wanted) = (section.name, section.parameters.as_ref()?);
            let is_named = name == helper || overloads.is_some_and(|row| row.1.contains(&name));
            let suits = wanted.len() == types.len() && wanted.iter().zip(types).all(fits);
            (is_named && suits).then_some((name, &wanted[..]))
        })
    }

    /// The rows of each definition that these names need, with some switches changed.
    pub fn select(
        &self,
        needs: &HashSet<&str>,
        switches: &[(&'static str, bool)],
    ) -> Vec<Vec<String>> {
        let mut settings = self.settings.clone();
        settings.switches.extend(switches.iter().copied());
        let sections = settings.sections(self.text);
        let is_needed = |section: &&Section| needs.contains(section.name);
        let mut wanted =
            HashSet::<_>::from_iter(sections.iter().filter(is_needed).map(Section::key));
        let (mut kept, mut has_grown) = (vec![false; sections.len()], true);
        while std::mem::take(&mut has_grown) {
            for (at, section @ Section { rows, .. }) in sections.iter().enumerate() {
                let is_wanted = wanted.contains(&section.key());
                let is_due = match section.class {
                    Some(class) => kept[class] && (is_wanted || !section.is_method),
                    None => is_wanted,
                };
                if is_due && !kept[at] {
                    (kept[at], has_grown) = (true, true);
                    wanted.extend(rows.iter().flat_map(|row| words(row, self.comment_mark)));
                }
            }
        }
        let mut definitions: Vec<Vec<String>> = Vec::new();
        for (section, _) in sections.into_iter().zip(kept).filter(|pair| pair.1) {
            match definitions.last_mut() {
                Some(class) if section.class.is_some() => class.extend(section.rows),
                _ => definitions.extend(Some(section.rows).filter(|rows| !rows.is_empty())),
            }
        }
        definitions
    }
}

/// The identifiers outside strings and comments. One that follows `.` or `::` starts with `.`,
/// and one that is called is also listed with a `(`.
fn words(mut rest: &str, comment_mark: &str) -> Vec<String> {
    let mut words = Vec::new();
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    while let Some(start) =
        rest.find(|c| is_part(c) || "\"'".contains(c) || comment_mark.starts_with(c))
    {
        let (before, here) = rest.split_at(start);
        let length = if here.starts_with(comment_mark) {
            break;
        } else if here.starts_with(['"', '\'']) {
            quoted_length(here)
        } else {
            let length = here.find(|c| !is_part(c)).unwrap_or(here.len()).max(1);
            let is_member =
                before.ends_with("::") || before.ends_with('.') && !before.ends_with("..");
            let word = format!("{}{}", if is_member { "." } else { "" }, &here[..length]);
            if here[length..].starts_with('(') {
                words.push(format!("{word}("));
            }
            words.push(word);
            length
        };
        rest = &here[length..];
    }
    words
}

/// A quote that nothing closes, as in a Rust lifetime, stands alone.
fn quoted_length(text: &str) -> usize {
    let mut escaped = true;
    let end = text.bytes().position(|byte| {
        let ends = byte == text.as_bytes()[0] && !escaped;
        escaped = byte == b'\\' && !escaped;
        ends
    });
    end.map_or(1, |end| end + 1)
}
