//! The machine's questions, answers and screen as JSON.

use serde_json::{Value, json};
use vm::event::Answer;
use vm::library::screen::{Colour, Pen, Screen};

use super::json::{number, text};

pub fn answer(fields: &Value) -> Result<Answer, String> {
    Ok(match text(fields, "kind")? {
        "line" => Answer::Line(text(fields, "text")?.into()),
        "key" => Answer::Key(text(fields, "text")?.into()),
        "nothing" => Answer::Nothing,
        "clock" => Answer::Clock(number(fields, "seconds")?),
        "date" => Answer::Date(number(fields, "seconds")?),
        other => return Err(format!("there is no answer `{other}`")),
    })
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
