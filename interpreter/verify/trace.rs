//! The statements that ran in a play, and which of them printed each part and drew each number.

use std::collections::HashMap;

use vm::screen::{Cell, RIGHT_HALF, Screen};

#[derive(Default)]
pub struct Trace {
    /// In running order. The number of statements stands for the end of the program.
    pub path: Vec<u32>,
    /// Offsets in the output, in order, each with the statement that drew a random number there.
    pub draws: Vec<(usize, usize)>,
    /// The same for the statement that printed from there on.
    printers: Vec<(usize, usize)>,
    /// The last statement to begin, and how many bytes had been printed then.
    pub running: usize,
    printed: usize,
    /// Where the cursor was when it began, and the cells of that row.
    cursor: (i64, i64),
    row: Vec<Cell>,
    /// For each row and column of the screen, the statement that last changed it.
    painters: HashMap<(usize, usize), usize>,
}

impl Trace {
    /// The statement that printed the byte at `offset`, or past the end the last one to run, and
    /// where it stopped printing.
    pub fn printer_at(&self, offset: usize) -> (usize, usize) {
        let after = self.printers.partition_point(|&(start, _)| start <= offset);
        let statement = self.printers[..after].last().map_or(0, |last| last.1);
        (
            statement,
            self.printers.get(after).map_or(usize::MAX, |next| next.0),
        )
    }

    /// The statements that printed more than spaces in `text`, which is a start of the output.
    pub fn printers_of(&self, text: &str) -> impl Iterator<Item = usize> {
        self.printers.iter().filter_map(|&(start, statement)| {
            let printed = text.get(start..self.printer_at(start).1.min(text.len()))?;
            (!printed.trim().is_empty()).then_some(statement)
        })
    }

    fn add(&mut self, offset: usize, statement: usize) {
        self.printers.pop_if(|(start, _)| *start == offset);
        self.printers.push((offset, statement));
    }

    /// A statement begins, when `printed` bytes have been printed.
    pub fn begin(&mut self, statement: usize, printed: usize, screen: Option<&Screen>) {
        match screen {
            Some(screen) if screen.cursor != self.cursor => self.note_painting(screen),
            Some(_) => {}
            None => self.add(printed, statement),
        }
        (self.running, self.printed) = (statement, printed);
        self.path.push(statement as u32);
    }

    /// The running statement has drawn a random number.
    pub fn note_draw(&mut self) {
        self.draws.push((self.printed, self.running));
    }

    fn note_painting(&mut self, screen: &Screen) {
        let cells_at = |(row, _): (i64, i64)| screen.rows.get(row as usize).into_iter().flatten();
        for (column, cell) in cells_at(self.cursor).enumerate() {
            if self.row.get(column).unwrap_or(&Cell::BLANK) != cell {
                let place = (self.cursor.0 as usize, column);
                self.painters.insert(place, self.running);
            }
        }
        self.cursor = screen.cursor;
        self.row = cells_at(self.cursor).copied().collect();
    }

    /// The last screen goes into the output, at `offset`.
    pub fn show_screen(&mut self, screen: &Screen, mut offset: usize) {
        self.note_painting(screen);
        for (row, cells) in screen.trimmed().into_iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                if let Some(&painter) = self.painters.get(&(row, column)) {
                    self.add(offset, painter);
                }
                if cell.character != RIGHT_HALF {
                    offset += cell.character.len_utf8();
                }
            }
            offset += 1;
        }
    }
}
