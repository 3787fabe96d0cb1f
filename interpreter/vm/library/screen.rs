//! What a screen program has drawn. Showing it is the driver's job.

use language::diagnostic::is_unprintable;
use language::limits;
use unicode_width::UnicodeWidthChar;

/// Fills the cell that a wide character on its left covers.
pub const RIGHT_HALF: char = '\0';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// 0 to 15, as in COLOR.
    Numbered(u8),
    Rgb(u8, u8, u8),
}

/// A colour of `None` is the terminal's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pen {
    pub text: Option<Colour>,
    pub background: Option<Colour>,
    pub reverse: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub character: char,
    pub pen: Pen,
}

impl Cell {
    pub const BLANK: Self = Self {
        character: ' ',
        pen: Pen {
            text: None,
            background: None,
            reverse: false,
        },
    };
}

#[derive(Clone, Debug)]
pub struct Screen {
    /// It never shrinks, so a window that is made small and then large again loses nothing.
    pub rows: Vec<Vec<Cell>>,
    /// Row and column from 0. They may be outside the screen.
    pub cursor: (i64, i64),
    pub shows_cursor: bool,
    /// Text goes on in the next row at the right edge. If not, it is clipped.
    pub wraps: bool,
    /// How many lines have been ended on the last row. They scroll only if text follows.
    lines_due: usize,
}

impl Screen {
    pub fn new(rows: usize, columns: usize) -> Self {
        let mut screen = Self {
            rows: Vec::new(),
            cursor: (0, 0),
            shows_cursor: true,
            wraps: false,
            lines_due: 0,
        };
        screen.resize(rows, columns);
        screen
    }

    pub fn resize(&mut self, rows: usize, columns: usize) {
        let width = self
            .rows
            .first()
            .map_or(1, Vec::len)
            .max(columns.min(limits::SCREEN_SIDE));
        self.rows.resize(
            self.rows.len().max(rows.clamp(1, limits::SCREEN_SIDE)),
            Vec::new(),
        );
        self.rows
            .iter_mut()
            .for_each(|row| row.resize(width, Cell::BLANK));
    }

    pub fn clear(&mut self, pen: Pen) {
        let blank = Cell {
            pen: Pen {
                background: pen.background,
                ..Pen::default()
            },
            ..Cell::BLANK
        };
        self.rows.iter_mut().for_each(|row| row.fill(blank));
        self.move_to(0, 0);
    }

    pub fn move_to(&mut self, row: i64, column: i64) {
        (self.cursor, self.lines_due) = ((row, column), 0);
    }

    pub fn write(&mut self, text: &str, pen: Pen) {
        for character in text.chars() {
            let (row, column) = self.cursor;
            match character {
                '\n' if row + 1 == self.rows.len() as i64 => {
                    self.cursor.1 = 0;
                    self.lines_due += 1;
                }
                '\n' => self.cursor = (row + 1, 0),
                '\r' => self.cursor.1 = 0,
                '\x08' => self.cursor.1 = (column - 1).max(0),
                '\t' => self.cursor.1 = (column | 7) + 1,
                _ if is_unprintable(character) => {}
                _ => self.put(Cell { character, pen }),
            }
        }
    }

    fn put(&mut self, cell: Cell) {
        if self.wraps && self.cursor.1 >= self.rows[0].len() as i64 {
            self.write("\n", cell.pen);
        }
        for _ in 0..std::mem::take(&mut self.lines_due).min(self.rows.len()) {
            self.rows[0].fill(Cell::BLANK);
            self.rows.rotate_left(1);
        }
        let width = cell.character.width().unwrap_or(0);
        if let (Ok(row), Ok(column)) = (
            usize::try_from(self.cursor.0),
            usize::try_from(self.cursor.1),
        ) && let Some(row) = self.rows.get_mut(row)
            && width > 0
            && column + width <= row.len()
        {
            // Half of a wide character cannot be shown.
            if row[column].character == RIGHT_HALF {
                row[column - 1] = Cell::BLANK;
            }
            if let Some(orphan) = row
                .get_mut(column + width)
                .filter(|next| next.character == RIGHT_HALF)
            {
                *orphan = Cell::BLANK;
            }
            row[column..column + width].fill(Cell {
                character: RIGHT_HALF,
                ..cell
            });
            row[column] = cell;
        }
        self.cursor.1 += width as i64;
    }

    /// The rows without the blanks at the right and at the bottom.
    pub fn trimmed(&self) -> Vec<&[Cell]> {
        let length = |row: &[Cell]| {
            row.iter()
                .rposition(|cell| cell.character != ' ')
                .map_or(0, |at| at + 1)
        };
        let mut rows: Vec<&[Cell]> = self.rows.iter().map(|row| &row[..length(row)]).collect();
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        rows
    }

    pub fn text(&self) -> String {
        let rows = self.trimmed().into_iter();
        rows.flat_map(|row| row.iter().map(|cell| cell.character).chain(['\n']))
            .filter(|&c| c != RIGHT_HALF)
            .collect()
    }
}
