//! The helpers that follow a translated program.
//!
//! Each language has one text of them, which serves every dialect. Rows that start with `%` mark
//! it up:
//!
//! - `%section NAME` starts a part that defines this name. A part is written if the program or
//!   another written part uses it. A name that starts with `.` is a method of the class above it.
//!   A function counts as used only where it is called, since a local may have the same name.
//!   After `+` come any other names that the part needs.
//! - `= helper(letters)` at the end of that row says which form of which builtin the first name
//!   is. Each letter is an argument: `i` an integer, `n` a plain number, `d` a double, `s` a
//!   string, and `a` an array.
//! - `%if A`, `%else` and `%end` choose by a switch. `!A` is its opposite, and `A B` needs both.
//! - `%{NAME}`, anywhere, is a value from the dialect, or from a row `%define NAME value`.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use super::value::Type;

/// The switches that are on, and the values.
#[derive(Clone, Default)]
pub struct Settings {
    pub switches: HashMap<&'static str, bool>,
    pub values: HashMap<&'static str, String>,
}

pub struct Runtime {
    text: &'static str,
    comment_mark: &'static str,
    settings: Settings,
    sections: Vec<Section>,
}

#[derive(Default)]
pub struct Section {
    name: &'static str,
    needs: Vec<&'static str>,
    /// The builtin's helper, and this form of it.
    form: Option<(&'static str, Form)>,
    pub rows: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Form {
    pub function: &'static str,
    pub letters: &'static str,
}

impl Runtime {
    pub fn new(text: &'static str, comment_mark: &'static str, settings: Settings) -> Self {
        let sections = preprocess(text, &settings);
        Self {
            text,
            comment_mark,
            settings,
            sections,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sections.iter().map(|section| section.name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    pub fn is_on(&self, switch: &str) -> bool {
        self.settings.switches[switch]
    }

    pub fn value(&self, name: &str) -> &str {
        &self.settings.values[name]
    }

    /// The function for a builtin's helper with arguments of these types.
    pub fn form(&self, helper: &str, types: &[Type]) -> Option<Form> {
        let fits = |(letter, &ty): (char, &Type)| match letter {
            's' => ty == Type::Text,
            'a' => ty == Type::Nothing,
            _ => ty.is_number(),
        };
        let mut forms = self.sections.iter().filter_map(|section| section.form);
        let found = forms.find(|(name, Form { letters, .. })| {
            *name == helper && letters.len() == types.len() && letters.chars().zip(types).all(fits)
        });
        found.map(|found| found.1)
    }

    /// The parts that define these names, and all that those need, with some switches changed.
    pub fn select(
        &self,
        needs: &HashSet<&'static str>,
        switches: &[(&'static str, bool)],
    ) -> Vec<Section> {
        let mut settings = self.settings.clone();
        settings.switches.extend(switches.iter().copied());
        let sections = preprocess(self.text, &settings);
        let both_ways = |name: &&str| [name.to_string(), format!("{name}(")];
        let mut wanted: HashSet<String> = needs.iter().flat_map(both_ways).collect();
        let (mut kept, mut has_grown) = (vec![false; sections.len()], true);
        while std::mem::take(&mut has_grown) {
            let mut has_class = false;
            for (section, kept) in sections.iter().zip(&mut kept) {
                let is_method = section.name.starts_with('.') && !section.rows.is_empty();
                if !*kept && (has_class || !is_method) && wanted.contains(&section.key()) {
                    (*kept, has_grown) = (true, true);
                    wanted.extend(section.needs.iter().flat_map(both_ways));
                    wanted.extend(
                        section
                            .rows
                            .iter()
                            .flat_map(|row| words(row, self.comment_mark)),
                    );
                }
                has_class = if is_method { has_class } else { *kept };
            }
        }
        let pairs = sections.into_iter().zip(kept);
        pairs
            .filter_map(|(section, kept)| kept.then_some(section))
            .collect()
    }
}

impl Section {
    /// How `words` shows a use of it.
    fn key(&self) -> String {
        let name = self.name;
        let defines = |row: &String| {
            [format!("def {name}("), format!("fn {name}(")]
                .iter()
                .any(|head| row.starts_with(head))
        };
        let bracket = if self.rows.iter().any(defines) {
            "("
        } else {
            ""
        };
        format!("{name}{bracket}")
    }
}

fn preprocess(text: &'static str, settings: &Settings) -> Vec<Section> {
    let mut settings = settings.clone();
    let (mut sections, mut choices) = (Vec::<Section>::new(), Vec::new());
    for row in text.lines() {
        match row.split_once(' ').unwrap_or((row, "")) {
            ("%if", test) => {
                choices.push(
                    test.split(' ')
                        .all(|switch| match switch.strip_prefix('!') {
                            Some(opposite) => !settings.switches[opposite],
                            None => settings.switches[switch],
                        }),
                )
            }
            ("%else", _) => choices
                .last_mut()
                .into_iter()
                .for_each(|last| *last = !*last),
            ("%end", _) => _ = choices.pop(),
            _ if choices.contains(&false) => {}
            ("%define", rest) => settings.values.extend(
                rest.split_once(' ')
                    .map(|(name, value)| (name, value.into())),
            ),
            ("%section", head) => sections.push(section(head)),
            _ => sections
                .last_mut()
                .into_iter()
                .for_each(|last| last.rows.push(filled(row, &settings))),
        }
    }
    for section in &mut sections {
        while section.rows.pop_if(|row| row.is_empty()).is_some() {}
    }
    sections
}

fn section(head: &'static str) -> Section {
    let (head, form) = head.split_once(" = ").unwrap_or((head, ""));
    let (name, needs) = head.split_once(" + ").unwrap_or((head, ""));
    let form = form.trim_end_matches(')').split_once('(');
    Section {
        form: form.map(|(helper, letters)| {
            (
                helper,
                Form {
                    function: name,
                    letters,
                },
            )
        }),
        needs: needs.split_whitespace().collect(),
        name,
        rows: Vec::new(),
    }
}

fn filled(row: &str, settings: &Settings) -> String {
    let mut parts = row.split("%{");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for (name, rest) in parts.filter_map(|part| part.split_once('}')) {
        filled.extend([&settings.values[name], rest]);
    }
    filled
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
