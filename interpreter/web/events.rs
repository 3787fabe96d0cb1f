//! The machine's questions, answers and screen as JSON.

use serde_json::{Value, json};
use vm::event::{Answer, FileAction, FileError};
use vm::library::screen::{Colour, Pen, Screen};

use super::json::{number, text};

/// The page keeps every file as bytes, with one character for each.
pub fn file_request(action: &FileAction, name: &str) -> Value {
    let as_characters = |bytes: &[u8]| bytes.iter().map(|&byte| char::from(byte)).collect();
    let (action, data): (&str, String) = match action {
        FileAction::Read | FileAction::ReadBytes => ("read", String::new()),
        FileAction::Check => ("check", String::new()),
        FileAction::Replace(text) => ("replace", as_characters(text.as_bytes())),
        FileAction::ReplaceBytes(bytes) => ("replace", as_characters(bytes)),
        FileAction::Append(text) => ("append", as_characters(text.as_bytes())),
        FileAction::List => ("list", String::new()),
        FileAction::Delete => ("delete", String::new()),
        FileAction::Rename(new_name) => ("rename", new_name.clone()),
        FileAction::Lock | FileAction::Unlock => ("lock", String::new()),
    };
    json!({ "kind": "file", "action": action, "name": name, "data": data })
}

pub fn answer(fields: &Value) -> Result<Answer, String> {
    Ok(match text(fields, "kind")? {
        "line" => Answer::Line(text(fields, "text")?.into()),
        "key" => Answer::Key(text(fields, "text")?.into()),
        "nothing" => Answer::Nothing,
        "clock" => Answer::Clock(number(fields, "seconds")?),
        "date" => Answer::Date(number(fields, "seconds")?),
        "file" => Answer::Bytes(text(fields, "text")?.chars().map(|c| c as u8).collect()),
        "done" => Answer::Done,
        "failed" => {
            let code = match text(fields, "cause")? {
                "not-found" => FileError::NOT_FOUND,
                "not-allowed" => FileError::NOT_ALLOWED,
                "exists" => FileError::EXISTS,
                _ => FileError::OTHER,
            };
            Answer::Failed(FileError::new(code, text(fields, "text")?))
        }
        other => return Err(format!("there is no answer `{other}`")),
    })
}

/// The answer to a read of a text file, given its bytes.
pub fn text_file(name: &str, bytes: &[u8]) -> Answer {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Answer::File(text.into()),
        (_, _, true) => Answer::Failed(FileError::new(
            FileError::OTHER,
            format!("cannot read {name}: it is not UTF-8 text"),
        )),
    }
}

pub fn pen(pen: Pen) -> Value {
    let colour = |colour| match colour {
        None => Value::Null,
        Some(Colour::Numbered(number)) => json!(number),
        Some(Colour::Rgb(red, green, blue)) => json!(format!("#{red:02x}{green:02x}{blue:02x}")),
    };
    json!({ "text": colour(pen.text), "background": colour(pen.background), "reverse": pen.reverse })
}

pub fn frame(screen: &Screen) -> Value {
    let mut rows = Vec::new();
    for row in &screen.rows {
        let runs = row.chunk_by(|left, right| left.pen == right.pen);
        let runs = runs.map(|run| {
            let text: String = run.iter().map(|cell| cell.character).collect();
            json!({ "text": text, "pen": pen(run[0].pen) })
        });
        rows.push(runs.collect::<Value>());
    }
    let columns = screen.rows[0].len();
    let (row, column) = screen.cursor;
    let is_inside = (0..rows.len() as i64).contains(&row) && (0..columns as i64).contains(&column);
    let cursor = is_inside.then(|| json!({ "row": row, "column": column }));
    json!({ "columns": columns, "rows": rows, "cursor": cursor, "showsCursor": screen.shows_cursor })
}
