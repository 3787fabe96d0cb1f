//! PRINT as `print` and f-strings.
//!
//! In a sentence, a number gets the spaces that a person would give it. In a table or a picture
//! it keeps BASIC's, and TAB and the comma become padding wherever the column is known.

use super::Python;
use super::expression::string;
use crate::emit::common::{Precedence::Primary, Written, infix};
use crate::lines::needs_column;
use crate::value::{Operator, Type, Value};

/// An indent of this many spaces is written as a product.
const WIDE_GAP: usize = 8;
/// What a value is taken to need, when a comma after it looks for the next zone.
const USUAL_WIDTH: usize = 5;

enum Piece {
    Text(String),
    /// An expression, and how it is formatted. A string has no format.
    Field(Written, Option<String>),
    /// A string expression that stays outside the f-string.
    Code(Written),
}

#[derive(Default)]
struct Line {
    pieces: Vec<Piece>,
    /// The last column that is known, and how many pieces come before it.
    known: Option<(usize, usize)>,
}

impl Line {
    fn text(&mut self, text: &str) {
        let is_past_known = self.known.is_none_or(|known| known.1 < self.pieces.len());
        match self.pieces.last_mut() {
            Some(Piece::Text(last)) if is_past_known => *last += text,
            _ if text.is_empty() => {}
            _ => self.pieces.push(Piece::Text(text.into())),
        }
    }

    fn field(&mut self, value: Written, format: Option<String>) {
        self.pieces.push(Piece::Field(value, format));
    }

    /// Roughly how wide the pieces from `start` on are, and whether that is exact.
    fn width(&self, start: usize) -> (usize, bool) {
        let widths = self.pieces[start..].iter().map(|piece| match piece {
            Piece::Text(text) => Some(text.chars().filter(|&c| c >= ' ').count()),
            Piece::Field(..) | Piece::Code(_) => None,
        });
        let is_exact = widths.clone().all(|width| width.is_some());
        (widths.map(|it| it.unwrap_or(USUAL_WIDTH)).sum(), is_exact)
    }

    /// Fills the line out to a column, from the last one that is known.
    fn pad(&mut self, (column, start): (usize, usize), to: usize) {
        let (width, is_exact) = self.width(start);
        let room = to.saturating_sub(column);
        if self.pieces.is_empty() && room >= WIDE_GAP {
            let count = (room.to_string(), Primary);
            self.pieces.push(Piece::Code(infix(
                Operator::Multiply,
                (string(" "), Primary),
                count,
            )));
        } else if is_exact {
            self.text(&" ".repeat(room.saturating_sub(width)));
        } else {
            let mut cell = self.pieces.split_off(start);
            if cell.len() == 2 && matches!(&cell[1], Piece::Text(space) if space == " ") {
                cell.pop();
            }
            self.pieces.push(match &mut cell[..] {
                [Piece::Field(value, format)] => {
                    let format = format.as_deref().unwrap_or_default();
                    let (sign, kind) = format.split_at(usize::from(format.starts_with(' ')));
                    Piece::Field(value.clone(), Some(format!("<{sign}{room}{kind}")))
                }
                _ => padded(&cell, &room.to_string()),
            });
        }
        let reached = if is_exact { to.max(column + width) } else { to };
        self.known = Some((reached, self.pieces.len()));
    }
}

fn padded(pieces: &[Piece], width: &str) -> Piece {
    let text = Primary.wrap(joined(pieces));
    Piece::Code((format!("{text}.ljust({width})"), Primary))
}

impl Piece {
    /// Itself as a term of a sum, if it cannot go inside an f-string.
    fn apart(&self) -> Option<Written> {
        match self {
            Self::Text(_) => None,
            // Before Python 3.12, a field cannot hold these, nor the quote that is around it.
            Self::Field((code, _), _) if !code.contains(['\\', '#', '\'', '{', '}']) => None,
            Self::Field((code, _), Some(format)) => {
                Some((format!("format({code}, \"{format}\")"), Primary))
            }
            Self::Field(code, None) | Self::Code(code) => Some(code.clone()),
        }
    }
}

/// One string expression for all the pieces.
fn joined(pieces: &[Piece]) -> Written {
    if let [Piece::Field(value, None)] = pieces {
        return value.clone();
    }
    let runs = pieces.chunk_by(|a, b| a.apart().is_none() && b.apart().is_none());
    let terms = runs.map(|run| run[0].apart().unwrap_or_else(|| (f_string(run), Primary)));
    let sum = terms.reduce(|left, right| infix(Operator::Add, left, right));
    sum.unwrap_or((string(""), Primary))
}

/// It is a plain string if it has no field.
fn f_string(pieces: &[Piece]) -> String {
    let has_fields = pieces.iter().any(|it| matches!(it, Piece::Field(..)));
    let mut inside = String::new();
    for piece in pieces {
        inside += &match piece {
            Piece::Text(text) => {
                let literal = string(text);
                let bare = &literal[1..literal.len() - 1];
                if has_fields {
                    bare.replace('{', "{{").replace('}', "}}")
                } else {
                    bare.into()
                }
            }
            Piece::Field((code, _), Some(format)) if !format.is_empty() => {
                format!("{{{}:{format}}}", code.replace('"', "'"))
            }
            Piece::Field((code, _), _) | Piece::Code((code, _)) => {
                format!("{{{}}}", code.replace('"', "'"))
            }
        };
    }
    format!("{}\"{inside}\"", if has_fields { "f" } else { "" })
}

/// Whether the items are words with values among them, and not a row of a table.
fn is_sentence(items: &[Value]) -> bool {
    let texts = Vec::from_iter(items.iter().filter_map(Value::text));
    let has_gap = |at: usize| {
        if at == 0 {
            texts[0].trim_start()
        } else {
            texts[at]
        }
        .contains("   ")
    };
    !items.iter().any(needs_column)
        && texts.iter().any(|text| text.contains(char::is_alphabetic))
        && !(0..texts.len()).any(has_gap)
}

impl Python<'_> {
    pub fn prompt(&self, items: &[Value]) -> Written {
        let mut line = Line::default();
        (0..items.len()).for_each(|at| self.add(&mut line, items, at, false));
        joined(&line.pieces)
    }

    pub fn plain_print(&self, items: &[Value], ends_line: bool, is_mid_line: bool) -> Vec<String> {
        if let [Value::Text(blank)] = items
            && ends_line
            && !is_mid_line
            && !blank.is_empty()
            && blank.chars().all(|c| c == '\n')
        {
            return match blank.len() {
                1 => vec!["print()".into(); 2],
                more => vec![format!("print(\"\\n\" * {more})")],
            };
        }
        let counts_columns = self.own.tracks_column && (is_mid_line || !ends_line);
        let function = if counts_columns {
            self.need("write")
        } else {
            "print"
        };
        let unended = |pieces: &[Piece]| {
            (!pieces.is_empty()).then(|| format!("{function}({}, end=\"\")", joined(pieces).0))
        };
        let (mut rows, mut line) = (Vec::new(), Line::default());
        line.known = (!is_mid_line).then_some((0, 0));
        for (at, item) in items.iter().enumerate() {
            let first_column = self.job.rules.printing.first_column as f64;
            let column = || Some(item.parts().pop()?.plus(-first_column));
            if !needs_column(item) {
                self.add(&mut line, items, at, ends_line);
            } else if is_mid_line {
                rows.extend(unended(&std::mem::take(&mut line.pieces)));
                rows.push(self.call(self.need(item.helper_name()), column().as_slice()));
            } else {
                self.move_on(&mut line, column());
            }
        }
        rows.extend(match &line.pieces[..] {
            pieces if !ends_line => unended(pieces),
            [] => Some(format!("{function}()")),
            pieces => Some(format!("{function}({})", joined(pieces).0)),
        });
        rows
    }

    /// Fills the line out to a column, or else to the next zone.
    fn move_on(&self, line: &mut Line, column: Option<Value>) {
        let (zone, (width, is_exact)) = (self.job.rules.printing.zone_width, line.width(0));
        match (column, line.known.take()) {
            (Some(Value::Number(to, _)), Some(known)) => {
                line.pad(known, to.clamp(0.0, 255.0) as usize)
            }
            (None, Some(known)) => {
                let column = known.0 + line.width(known.1).0;
                line.pad(known, (column / zone + 1) * zone);
            }
            (Some(column), _) if is_exact => {
                let gap = self.spaces(&column.plus(-(width as f64)));
                line.pieces.push(Piece::Code(gap));
            }
            (Some(column), _) => line.pieces = vec![padded(&line.pieces, &self.value(&column))],
            (None, None) => {
                let call = format!("{}({})", self.need("to_next_zone"), joined(&line.pieces).0);
                line.pieces = vec![Piece::Code((call, Primary))];
            }
        }
    }

    /// Adds an item that does not depend on the column.
    fn add(&self, line: &mut Line, items: &[Value], at: usize, ends_line: bool) {
        let item = &items[at];
        match (item, item.as_helper()) {
            (Value::Text(text), _) => line.text(text),
            (_, Some(("character", [Value::Number(code @ 0.0..128.0, _)]))) => {
                line.text(&char::from(*code as u8).to_string())
            }
            (_, Some(("spc", [Value::Number(count @ 0.0..256.0, _)]))) => {
                line.text(&" ".repeat(*count as usize))
            }
            (_, Some(("spc", [count]))) => line.pieces.push(Piece::Code(self.spaces(count))),
            (_, Some(("to_text", [number]))) if self.type_of(number) == Type::Int => {
                let format = if is_sentence(items) { "" } else { " d" };
                line.text(if format.is_empty() { " " } else { "" });
                line.field(self.written(number), Some(format.into()));
            }
            _ if self.type_of(item) == Type::Text => line.field(self.written(item), None),
            _ => self.add_number(line, items, at, ends_line),
        }
    }

    fn add_number(&self, line: &mut Line, items: &[Value], at: usize, ends_line: bool) {
        let printing = self.job.rules.printing;
        let (is_sentence, is_last) = (is_sentence(items), at + 1 == items.len() && ends_line);
        let mut format = match self.type_of(&items[at]) {
            Type::Int => String::new(),
            _ if printing.digits == 6 => "g".into(),
            _ => format!(".{}g", printing.digits),
        };
        let has_gap_before = match line.pieces.last() {
            Some(Piece::Text(text)) => text.ends_with([' ', '$', '(', '#']),
            last => last.is_none() && line.known.is_some(),
        };
        let has_gap_after = items.get(at + 1).and_then(Value::text).is_some_and(|text| {
            let is_stop = text.starts_with([',', '.', '!', '?', ':', ';', ')', '%', '\'']);
            text.starts_with(' ')
                || (is_stop && !text[1..].starts_with(|c: char| c.is_ascii_digit()))
        });
        if printing.pads_numbers && !is_sentence {
            format = format!(" {}", if format.is_empty() { "d" } else { &format });
        } else if printing.pads_numbers && !has_gap_before {
            line.text(" ");
        }
        line.field(self.operand(&items[at]), Some(format));
        if printing.pads_numbers && !is_last && !(is_sentence && has_gap_after) {
            line.text(" ");
        }
    }
}
