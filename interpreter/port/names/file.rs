//! The file of names that a user gives.

/// One row of the file.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its row in the file, from 1.
    pub row: usize,
    /// The variable as the listing spells it, in upper case. Empty for a routine.
    pub basic: String,
    pub line: Option<u32>,
    pub name: String,
}

/// The user's names for variables and routines.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub entries: Vec<Entry>,
}

const MOST_ROWS: usize = 100_000;
const LONGEST_NAME: usize = 60;

pub const HEADING: &str = "\
# Names for `retrobasic port --names`. Change the second column, or delete a row to keep the guess.
# Q@320 is the use of Q that line 320 sets, plain Q is every use, and @700 is the routine at line 700.
";

impl Names {
    /// The error says which row is wrong, and why.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut entries = Vec::new();
        for (row, whole) in (1..).zip(text.split(['\n', '\r'])) {
            if row > MOST_ROWS {
                return Err(format!("it has over {MOST_ROWS} rows"));
            }
            entries.extend(entry(row, whole).map_err(|why| format!("row {row}: {why}"))?);
        }
        Ok(Self { entries })
    }
}

fn entry(row: usize, text: &str) -> Result<Option<Entry>, String> {
    // A `#` that follows a name directly is its type.
    let words = text.split(|c: char| c.is_whitespace() || c == '=' || c == '\x1a');
    let words = words.filter(|word| !word.is_empty());
    let (key, name) = match Vec::from_iter(words.take_while(|word| !word.starts_with('#')))[..] {
        [] => return Ok(None),
        [key, name] => (key.to_uppercase(), name),
        _ => return Err("it needs a variable and a name, as in `Q acres`".into()),
    };
    let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_identifier || name.len() > LONGEST_NAME {
        return Err(format!(
            "a name is a letter and then letters, digits or `_`, up to {LONGEST_NAME} in all"
        ));
    }
    let (basic, line) = key
        .split_once('@')
        .map_or((&key[..], None), |it| (it.0, Some(it.1)));
    let line = line.map(str::parse).transpose();
    Ok(Some(Entry {
        row,
        basic: basic.into(),
        line: line.map_err(|_| "`@` needs a line number after it")?,
        name: name.into(),
    }))
}
