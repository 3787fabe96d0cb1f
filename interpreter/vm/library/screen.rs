//! What a screen program has drawn. Showing it is the driver's job.

use std::ops::Range;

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

impl Colour {
    /// RGB gives this, plus a byte each of red, green and blue.
    pub const FIRST_RGB: u32 = 1 << 24;

    /// As a program writes it.
    pub fn number(self) -> f64 {
        match self {
            Self::Numbered(number) => number.into(),
            Self::Rgb(red, green, blue) => {
                (Self::FIRST_RGB + u32::from_be_bytes([0, red, green, blue])).into()
            }
        }
    }
}

/// A colour of `None` is the terminal's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pen {
    pub text: Option<Colour>,
    pub background: Option<Colour>,
    pub reverse: bool,
    pub blinks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub character: char,
    pub pen: Pen,
    /// The byte that it shows, on a machine whose screen is memory.
    pub code: Option<u8>,
}

impl Cell {
    pub const BLANK: Self = Self {
        character: ' ',
        pen: Pen {
            text: None,
            background: None,
            reverse: false,
            blinks: false,
        },
        code: None,
    };

    /// What clearing with `pen` leaves.
    pub fn cleared(pen: Pen) -> Self {
        let mut blank = Self::BLANK;
        blank.pen.background = pen.background;
        blank
    }
}

/// A part of the screen in which text wraps and scrolls, leaving the rest alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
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
    /// It is inside the screen, and not empty.
    window: Option<Window>,
    /// With no window, lines that end on the last row scroll only if text follows. This counts them.
    pending_lines: usize,
}

impl Screen {
    pub fn new(rows: usize, columns: usize) -> Self {
        let mut screen = Self {
            rows: Vec::new(),
            cursor: (0, 0),
            shows_cursor: true,
            wraps: false,
            window: None,
            pending_lines: 0,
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

    /// The window, or else the whole screen.
    pub fn window(&self) -> Window {
        self.window.clone().unwrap_or(Window {
            rows: 0..self.rows.len(),
            columns: 0..self.rows[0].len(),
        })
    }

    /// A window that is partly outside the screen is cut to fit.
    pub fn set_window(&mut self, window: Option<Window>) {
        let fit = |range: Range<usize>, size: usize| {
            let start = range.start.min(size - 1);
            start..range.end.clamp(start + 1, size)
        };
        self.window = window.map(|window| Window {
            rows: fit(window.rows, self.rows.len()),
            columns: fit(window.columns, self.rows[0].len()),
        });
    }

    /// Clears the whole screen, and moves to the start of the window.
    pub fn clear(&mut self, pen: Pen) {
        let blank = Cell::cleared(pen);
        self.rows.iter_mut().for_each(|row| row.fill(blank));
        self.go_home();
    }

    pub fn clear_window(&mut self, pen: Pen) {
        let Window { rows, columns } = self.window();
        for row in &mut self.rows[rows] {
            row[columns.clone()].fill(Cell::cleared(pen));
        }
        self.go_home();
    }

    pub fn go_home(&mut self) {
        let Window { rows, columns } = self.window();
        self.move_to(rows.start as i64, columns.start as i64);
    }

    pub fn move_to(&mut self, row: i64, column: i64) {
        (self.cursor, self.pending_lines) = ((row, column), 0);
    }

    pub fn write(&mut self, text: &str, pen: Pen) {
        for character in text.chars() {
            let column = self.cursor.1;
            match character {
                '\n' => self.end_line(pen),
                '\r' => self.cursor.1 = self.window().columns.start as i64,
                '\x08' => self.cursor.1 = (column - 1).max(0),
                '\t' => self.cursor.1 = (column | 7) + 1,
                _ if is_unprintable(character) => {}
                _ => self.put(Cell {
                    character,
                    pen,
                    code: None,
                }),
            }
        }
    }

    fn end_line(&mut self, pen: Pen) {
        let Window { rows, columns } = self.window();
        let (row, last) = (self.cursor.0, rows.end as i64 - 1);
        self.cursor = (row + 1, columns.start as i64);
        if self.window.is_some() && row >= last {
            self.scroll(Cell::cleared(pen));
            self.cursor.0 = last;
        } else if row == last {
            (self.cursor.0, self.pending_lines) = (last, self.pending_lines + 1);
        }
    }

    fn scroll(&mut self, blank: Cell) {
        let Window { rows, columns } = self.window();
        let mut below = vec![blank; columns.len()];
        for row in self.rows[rows].iter_mut().rev() {
            row[columns.clone()].swap_with_slice(&mut below);
        }
    }

    fn put(&mut self, cell: Cell) {
        if self.wraps && self.cursor.1 >= self.window().columns.end as i64 {
            self.end_line(cell.pen);
        }
        for _ in 0..std::mem::take(&mut self.pending_lines).min(self.rows.len()) {
            self.scroll(Cell::BLANK);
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

    /// The rows without the spaces at the right and at the bottom.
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
        rows.flat_map(|row| row.iter().map(|cell| cell.shape().character).chain(['\n']))
            .filter(|&c| c != RIGHT_HALF)
            .collect()
    }
}
