//! The machine's questions, answers and screen as JSON.

use serde_json::{Value, json};
use vm::event::Answer;
use vm::library::screen::{Cell, Colour, Pen, Screen};

use super::escapes::Printed;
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

/// The colours of the text and of the background, as `Colour` in `protocol.ts` numbers them.
fn colours(pen: Pen) -> [u32; 2] {
    let number = |colour, usual| match colour {
        None => usual,
        Some(Colour::Numbered(number)) => u32::from(number),
        Some(Colour::Rgb(red, green, blue)) => u32::from_be_bytes([1, red, green, blue]),
    };
    let (text, background) = (number(pen.text, 16), number(pen.background, 17));
    if pen.reverse {
        [background, text]
    } else {
        [text, background]
    }
}

pub fn printed(piece: Printed) -> Value {
    match piece {
        Printed::Text(text) => json!({ "kind": "text", "text": text }),
        Printed::Clear => json!({ "kind": "clear" }),
        Printed::Pen(pen) => {
            let [text, background] = colours(pen);
            let pen = json!({ "text": text, "background": background, "blinks": pen.blinks });
            json!({ "kind": "pen", "pen": pen })
        }
    }
}

fn row(cells: &[Cell]) -> Value {
    let blinking = (0..cells.len()).filter(|&column| cells[column].pen.blinks);
    let mut row = json!({ "text": cells.iter().map(|cell| cell.character).collect::<String>() });
    // `json!` would copy each list once more.
    row["colours"] = cells.iter().flat_map(|cell| colours(cell.pen)).collect();
    row["blinking"] = blinking.collect();
    row
}

pub fn frame(screen: &Screen) -> Value {
    let rows: Vec<Value> = screen.rows.iter().map(|cells| row(cells)).collect();
    let columns = screen.rows[0].len();
    let (row, column) = screen.cursor;
    let is_inside = (0..rows.len() as i64).contains(&row) && (0..columns as i64).contains(&column);
    let cursor = is_inside.then(|| json!({ "row": row, "column": column }));
    let mut frame =
        json!({ "columns": columns, "cursor": cursor, "showsCursor": screen.shows_cursor });
    frame["rows"] = rows.into();
    frame
}
