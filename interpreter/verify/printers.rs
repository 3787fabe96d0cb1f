//! Which statement printed each part of a transcript.

use std::collections::HashMap;

use vm::screen::{Cell, RIGHT_HALF, Screen};

/// Offsets in the output, in order, each with the statement that printed from there on.
#[derive(Default)]
pub struct Printers(Vec<(usize, usize)>);

impl Printers {
    /// The statement that printed the byte at `offset`, or past the end the last one to run.
    pub fn at(&self, offset: usize) -> Option<usize> {
        let after = self.0.partition_point(|&(start, _)| start <= offset);
        self.0.get(after.saturating_sub(1)).map(|entry| entry.1)
    }

    fn add(&mut self, offset: usize, statement: usize) {
        self.0.pop_if(|(start, _)| *start == offset);
        self.0.push((offset, statement));
    }
}

#[derive(Default)]
pub struct Tracer {
    pub printers: Printers,
    running: usize,
    /// Where the cursor was when the running statement began, and the cells of that row.
    cursor: (i64, i64),
    row: Vec<Cell>,
    /// For each row and column of the screen, the statement that last changed it.
    painters: HashMap<(usize, usize), usize>,
}

impl Tracer {
    /// A statement begins, when `printed` bytes have been printed.
    pub fn begin(&mut self, statement: usize, printed: usize, screen: Option<&Screen>) {
        match screen {
            Some(screen) if screen.cursor != self.cursor => self.note_painting(screen),
            Some(_) => {}
            None => self.printers.add(printed, statement),
        }
        self.running = statement;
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
                    self.printers.add(offset, painter);
                }
                if cell.character != RIGHT_HALF {
                    offset += cell.character.len_utf8();
                }
            }
            offset += 1;
        }
    }
}
