//! PRINT as `print` and f-strings.
//!
//! In a sentence, a number gets the spaces that a person would give it. In a table or a picture
//! it keeps BASIC's, and TAB and the comma become padding wherever the column is known.

use super::expression::string;
use super::writer::Python;
use crate::emit::common::{Precedence, Written};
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

    /// Roughly how wide the pieces from `start` on are, and whether that is exact.
    fn width(&self, start: usize) -> (usize, bool) {
        self.pieces[start..]
            .iter()
            .fold((0, true), |(width, is_exact), piece| match piece {
                Piece::Text(text) => (width + text.chars().filter(|&c| c >= ' ').count(), is_exact),
                Piece::Field(..) | Piece::Code(_) => (width + USUAL_WIDTH, false),
            })
    }

    /// Fills the line out to a column, from the last one that is known.
    fn pad(&mut self, (column, start): (usize, usize), to: usize) {
        let (width, is_exact) = self.width(start);
        let room = to.saturating_sub(column);
        if self.pieces.is_empty() && room >= WIDE_GAP {
            self.pieces.push(Piece::Code((
                format!("\" \" * {room}"),
                Precedence::Product,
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
                _ => Piece::Code((
                    format!("{}.ljust({room})", Precedence::Primary.wrap(joined(&cell))),
                    Precedence::Primary,
                )),
            });
        }
        let reached = if is_exact { to.max(column + width) } else { to };
        self.known = Some((reached, self.pieces.len()));
    }
}

/// One string expression for all the pieces.
fn joined(pieces: &[Piece]) -> Written {
    if let [Piece::Field(value, None) | Piece::Code(value)] = pieces {
        return value.clone();
    }
    let (mut terms, mut plain, mut template) = (Vec::new(), String::new(), String::new());
    let mut has_fields = false;
    for piece in pieces.iter().map(Some).chain([None]) {
        let apart = match piece {
            Some(Piece::Text(text)) => {
                let literal = string(text);
                plain += &literal[1..literal.len() - 1];
                template += &literal[1..literal.len() - 1]
                    .replace('{', "{{")
                    .replace('}', "}}");
                continue;
            }
            // Before Python 3.12, a field cannot hold these, nor the quote that is around it.
            Some(Piece::Field((code, _), format))
                if !code.contains(['\\', '#', '\'', '{', '}']) =>
            {
                let format = format.as_deref().filter(|format| !format.is_empty());
                template += &format!(
                    "{{{}{}}}",
                    code.replace('"', "'"),
                    format.map_or(String::new(), |f| format!(":{f}"))
                );
                has_fields = true;
                continue;
            }
            Some(Piece::Field((code, _), Some(format))) => {
                Some((format!("format({code}, \"{format}\")"), Precedence::Primary))
            }
            Some(Piece::Field(code, None) | Piece::Code(code)) => Some(code.clone()),
            None => None,
        };
        if !template.is_empty() || (terms.is_empty() && apart.is_none()) {
            let literal = if has_fields {
                format!("f\"{template}\"")
            } else {
                format!("\"{plain}\"")
            };
            terms.push((literal, Precedence::Primary));
        }
        (plain, template, has_fields) = (String::new(), String::new(), false);
        terms.extend(apart);
    }
    if terms.len() == 1 {
        return terms.remove(0);
    }
    let terms = terms.into_iter().map(|term| Precedence::Sum.wrap(term));
    (Vec::from_iter(terms).join(" + "), Precedence::Sum)
}

fn literal(item: Option<&Value>) -> Option<&str> {
    if let Value::Text(text) = item? {
        Some(text)
    } else {
        None
    }
}

/// Whether the items are words with values among them, and not a row of a table.
fn is_sentence(items: &[Value]) -> bool {
    let texts = Vec::from_iter(items.iter().filter_map(|item| literal(Some(item))));
    !items.iter().any(needs_column)
        && texts.iter().any(|text| text.contains(char::is_alphabetic))
        && !texts
            .iter()
            .enumerate()
            .any(|(at, text)| if at == 0 { text.trim_start() } else { text }.contains("   "))
}

impl Python<'_> {
    pub fn prompt(&self, items: &[Value]) -> Written {
        let mut line = Line {
            pieces: Vec::new(),
            known: None,
        };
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
        let function = if self.tracks_column && (is_mid_line || !ends_line) {
            self.need("write")
        } else {
            "print"
        };
        let (mut rows, printing) = (Vec::new(), self.job.basic.rules.printing);
        let mut line = Line {
            pieces: Vec::new(),
            known: (!is_mid_line).then_some((0, 0)),
        };
        for (at, item) in items.iter().enumerate() {
            let target = match item.as_helper() {
                Some(("tab", [column])) => {
                    Some(column.clone().plus(-(printing.first_column as f64)))
                }
                _ => None,
            };
            match (target, line.known) {
                _ if !needs_column(item) => self.add(&mut line, items, at, ends_line),
                (target, _) if is_mid_line => {
                    if !line.pieces.is_empty() {
                        rows.push(format!(
                            "{function}({}, end=\"\")",
                            joined(&std::mem::take(&mut line.pieces)).0
                        ));
                    }
                    rows.push(match target {
                        Some(column) => format!("{}({})", self.need("tab"), self.value(&column)),
                        None => format!("{}()", self.need("next_zone")),
                    });
                }
                (Some(Value::Number(column, _)), Some(known)) => {
                    line.pad(known, column.clamp(0.0, 255.0) as usize)
                }
                (None, Some(known)) => {
                    let column = known.0 + line.width(known.1).0;
                    line.pad(
                        known,
                        (column / printing.zone_width + 1) * printing.zone_width,
                    );
                }
                (target, _) => {
                    let (so_far, (width, is_exact)) = (joined(&line.pieces), line.width(0));
                    line.known = None;
                    let padded = match target {
                        Some(column) if is_exact => {
                            line.pieces
                                .push(Piece::Code(self.spaces(&column.plus(-(width as f64)))));
                            continue;
                        }
                        Some(column) => format!(
                            "{}.ljust({})",
                            Precedence::Primary.wrap(so_far),
                            self.value(&column)
                        ),
                        None => format!("{}({})", self.need("to_next_zone"), so_far.0),
                    };
                    line.pieces = vec![Piece::Code((padded, Precedence::Primary))];
                }
            }
        }
        match (line.pieces.is_empty(), ends_line) {
            (true, true) => rows.push(format!("{function}()")),
            (true, false) => {}
            (false, true) => rows.push(format!("{function}({})", joined(&line.pieces).0)),
            (false, false) => {
                rows.push(format!("{function}({}, end=\"\")", joined(&line.pieces).0))
            }
        }
        rows
    }

    fn spaces(&self, count: &Value) -> Written {
        let count = Precedence::of(Operator::Multiply)
            .1
            .wrap(self.written(count));
        (format!("\" \" * {count}"), Precedence::Product)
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
            (_, Some(("to_text", [number]))) if self.program.type_of(number) == Type::Int => {
                let format = if is_sentence(items) { "" } else { " d" };
                line.text(if format.is_empty() { " " } else { "" });
                line.pieces
                    .push(Piece::Field(self.written(number), Some(format.into())));
            }
            _ if self.program.type_of(item) == Type::Text => {
                line.pieces.push(Piece::Field(self.written(item), None))
            }
            _ => self.add_number(line, items, at, ends_line),
        }
    }

    fn add_number(&self, line: &mut Line, items: &[Value], at: usize, ends_line: bool) {
        let printing = self.job.basic.rules.printing;
        let (is_sentence, is_last) = (is_sentence(items), at + 1 == items.len() && ends_line);
        let mut format = match self.program.type_of(&items[at]) {
            Type::Int => String::new(),
            _ if printing.digits == 6 => "g".into(),
            _ => format!(".{}g", printing.digits),
        };
        let has_gap_before = match line.pieces.last() {
            Some(Piece::Text(text)) => text.ends_with([' ', '$', '(', '#']),
            last => last.is_none() && line.known.is_some(),
        };
        let has_gap_after = literal(items.get(at + 1)).is_some_and(|text| {
            let is_stop = text.starts_with([',', '.', '!', '?', ':', ';', ')', '%', '\'']);
            text.starts_with(' ')
                || (is_stop && !text[1..].starts_with(|c: char| c.is_ascii_digit()))
        });
        if printing.pads_numbers && !is_sentence {
            format = format!(" {}", if format.is_empty() { "d" } else { &format });
        } else if printing.pads_numbers && !has_gap_before {
            line.text(" ");
        }
        line.pieces
            .push(Piece::Field(self.operand(&items[at]), Some(format)));
        if printing.pads_numbers && !is_last && !(is_sentence && has_gap_after) {
            line.text(" ");
        }
    }
}
