//! The screen as memory: the byte behind each cell, the colours, and the cursor's movements.

use language::diagnostic::is_unprintable;
use language::dialects::machines::{Machine, Make};
use language::source::{blocks, petscii};

use crate::library::printer::Printer;
use crate::library::screen::{Cell, Colour, Pen, Screen, Window};

/// How the bytes are shown.
pub struct Mode {
    /// Commodore's second character set.
    pub has_lower_case: bool,
    /// The TRS-80's 32 columns.
    pub is_wide: bool,
    /// The Apple shows blocks, in the rows above the last four if it is mixed.
    pub has_graphics: bool,
    pub is_mixed: bool,
    pub plot_colour: u8,
    /// Of the text and of the background. Until a program sets one, the terminal's own are used.
    pub colours: (u8, u8),
    /// Commodore's lines may be longer than a row. This says which rows continue the one above.
    continues: Vec<bool>,
    /// The time that printing has taken, in turns of an empty loop.
    pub cost: f64,
}

impl Mode {
    pub fn new(machine: &Machine, rows: usize) -> Self {
        Self {
            has_lower_case: false,
            is_wide: false,
            has_graphics: false,
            is_mixed: true,
            plot_colour: 0,
            colours: machine.colours,
            continues: vec![false; rows],
            cost: 0.0,
        }
    }
}

/// What it takes to see what has been done.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    InTranscript,
    /// A player should see it, but a pipe is better off with the transcript.
    OnlyAsStyle,
    OnlyOnScreen,
}

pub struct Video<'a> {
    pub screen: &'a mut Screen,
    pub machine: &'static Machine,
    pub mode: &'a mut Mode,
    pub pen: &'a mut Pen,
    /// While the screen is not shown.
    pub transcript: Option<&'a mut Printer>,
    pub visibility: Visibility,
}

pub fn blank_screen(rows: usize, columns: usize) -> Screen {
    let mut screen = Screen::new(rows, columns);
    (screen.wraps, screen.shows_cursor) = (true, false);
    // With a window, a screen scrolls at once, as these did.
    screen.set_window(Some(screen.window()));
    screen
}

impl Video<'_> {
    pub fn needs(&mut self, visibility: Visibility) {
        self.visibility = self.visibility.max(visibility);
    }

    /// Rows and columns.
    pub fn size(&self) -> (usize, usize) {
        (self.screen.rows.len(), self.screen.rows[0].len())
    }

    pub fn cursor(&self) -> (usize, usize) {
        let ((row, column), (rows, columns)) = (self.screen.cursor, self.size());
        (
            row.clamp(0, rows as i64 - 1) as usize,
            column.clamp(0, columns as i64 - 1) as usize,
        )
    }

    pub fn move_to(&mut self, row: usize, column: usize) {
        let (rows, columns) = self.size();
        self.screen
            .move_to(row.min(rows - 1) as i64, column.min(columns - 1) as i64);
    }

    /// The row in which the cursor's line starts.
    fn first_row(&self) -> usize {
        let rows = &self.mode.continues[..=self.cursor().0];
        rows.iter().rposition(|continues| !continues).unwrap_or(0)
    }

    /// The cursor's place in its line, as TAB and POS count it.
    pub fn column(&self) -> usize {
        let (row, column) = self.cursor();
        ((row - self.first_row()) * self.size().1 + column)
            .saturating_sub(self.screen.window().columns.start)
    }

    pub fn set_column(&mut self, column: usize) {
        let (column, width) = (column + self.screen.window().columns.start, self.size().1);
        let rows_down = if self.machine.make == Make::Commodore {
            column / width
        } else {
            0
        };
        self.move_to(self.first_row() + rows_down, column - rows_down * width);
        self.pad_transcript();
    }

    pub fn code_at(&self, (row, column): (usize, usize)) -> u8 {
        let cell = self.screen.rows[row][column];
        cell.code
            .or(self.screen_code(cell.character, cell.pen))
            .unwrap_or(b' ')
    }

    /// The byte that printing a character puts in a cell.
    fn screen_code(&self, character: char, pen: Pen) -> Option<u8> {
        let code = u8::try_from(character).ok()?;
        match self.machine.make {
            Make::Commodore => Some(petscii::screen_code(code)? | u8::from(pen.reverse) << 7),
            Make::Tandy => Some(code),
            Make::Apple if !pen.reverse => Some(code | 128),
            Make::Apple => Some(code.to_ascii_uppercase() & 63 | u8::from(pen.blinks) << 6),
        }
    }

    /// Puts a byte in a cell, which keeps its colour.
    pub fn store(&mut self, (row, column): (usize, usize), code: u8) {
        let graphics_rows = if self.mode.is_mixed { 20 } else { 24 };
        if self.mode.has_graphics && row < graphics_rows {
            for (y, colour) in [(2 * row, code & 15), (2 * row + 1, code >> 4)] {
                let colour = if colour == 0 {
                    Some(Colour::Numbered(0))
                } else {
                    self.colour(colour)
                };
                self.screen.set_pixel(column as i64, y as i64, colour, None);
            }
            self.screen.rows[row][column].code = Some(code);
            return;
        }
        let cell = &mut self.screen.rows[row][column];
        let mut pen = Pen {
            text: cell.pen.text.or(self.pen.text),
            background: self.pen.background,
            ..Pen::default()
        };
        let character = match (self.machine.make, code) {
            (Make::Commodore, _) => {
                pen.reverse = code >= 128;
                petscii::glyph(code, self.mode.has_lower_case)
            }
            (Make::Apple, _) => {
                (pen.text, pen.reverse, pen.blinks) =
                    (self.pen.text, code < 128, (64..128).contains(&code));
                char::from(if (0xE0..0xFF).contains(&code) {
                    code & 127
                } else {
                    (code & 63 ^ 32) + 32
                })
            }
            (Make::Tandy, blocks::FIRST..) => blocks::glyph(code),
            (Make::Tandy, ..32) => char::from(code + 64),
            (Make::Tandy, 127) => '▒',
            (Make::Tandy, _) => char::from(code),
        };
        *cell = Cell {
            character,
            pen,
            code: Some(code),
        };
    }

    /// Shows every byte again, after the mode has changed.
    pub fn redraw(&mut self) {
        let (rows, columns) = self.size();
        for place in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            self.store(place, self.code_at(place));
        }
    }

    pub fn colour(&self, number: u8) -> Option<Colour> {
        let [_, red, green, blue] = self
            .machine
            .palette
            .get(usize::from(number & 15))?
            .to_be_bytes();
        Some(Colour::Rgb(red, green, blue))
    }

    /// The first colour that a program sets brings in the machine's own for all the rest.
    pub fn set_colours(&mut self, colours: (u8, u8)) {
        if self.machine.palette.is_empty() {
            return;
        }
        let background = self.colour(colours.1);
        if std::mem::replace(&mut self.pen.background, background) != background {
            self.pen.text = self.colour(self.mode.colours.0);
            self.redraw();
        }
        (self.mode.colours, self.pen.text) = (colours, self.colour(colours.0));
        self.needs(Visibility::OnlyAsStyle);
    }

    /// Prints a character that has a shape.
    pub fn put(&mut self, character: char) {
        // The machine's own codes all have shapes. Beyond them, nothing may command a terminal.
        if character > '\u{ff}' && is_unprintable(character) {
            return;
        }
        let (row, column) = self.cursor();
        self.screen.rows[row][column] = Cell {
            character,
            pen: *self.pen,
            code: None,
        };
        if let Some(code) = self.screen_code(character, *self.pen) {
            self.store((row, column), code);
        }
        self.transcribe();
        self.mode.cost += 0.5;
        if self.advance() && self.machine.make == Make::Commodore {
            const LONGEST_LINE: usize = 80;
            let row = self.cursor().0;
            self.mode.continues[row] = true;
            self.mode.continues[row] = self.column() < LONGEST_LINE;
        }
    }

    /// Moves right, and says whether that led to the next row.
    pub fn advance(&mut self) -> bool {
        let (row, column) = self.cursor();
        let next = column + 1 + usize::from(self.mode.is_wide);
        let wraps = next >= self.screen.window().columns.end;
        if wraps {
            self.next_row();
        } else {
            self.move_to(row, next);
            self.pad_transcript();
        }
        wraps
    }

    /// Moves left, and from the first column to the end of the row above.
    pub fn retreat(&mut self) {
        let ((row, column), window) = (self.cursor(), self.screen.window());
        if column > window.columns.start {
            self.move_to(
                row,
                column.saturating_sub(1 + usize::from(self.mode.is_wide)),
            );
        } else if row > window.rows.start {
            self.move_to(row - 1, window.columns.end - 1);
        }
    }

    /// Moves to the start of the next row, and scrolls if there is none.
    pub fn next_row(&mut self) {
        if let Some(transcript) = &mut self.transcript {
            transcript.end_line();
        }
        let mut scrolls = self.cursor().0 + 1 >= self.screen.window().rows.end;
        self.screen.write("\n", *self.pen);
        while scrolls {
            self.mode.cost += self.machine.scrolling_cost;
            self.mode.continues.remove(0);
            self.mode.continues.push(false);
            // A line of several rows leaves the screen all at once.
            scrolls = self.mode.continues[0];
            if scrolls {
                let row = self.cursor().0;
                self.scroll();
                self.move_to(row.saturating_sub(1), 0);
            }
        }
    }

    /// Moves the text up a row, and leaves the cursor where it is.
    pub fn scroll(&mut self) {
        let (row, column) = self.cursor();
        self.move_to(self.screen.window().rows.end - 1, 0);
        self.screen.write("\n", *self.pen);
        self.move_to(row, column);
    }

    /// Moves to the start of the next line, past any rows that continue this one.
    pub fn next_line(&mut self) {
        while self.mode.continues.get(self.cursor().0 + 1) == Some(&true) {
            self.move_to(self.cursor().0 + 1, 0);
        }
        self.next_row();
    }

    pub fn down(&mut self) {
        let column = self.cursor().1;
        self.next_row();
        self.move_to(self.cursor().0, column);
        self.pad_transcript();
    }

    pub fn up(&mut self) {
        let (row, column) = self.cursor();
        self.move_to(
            row.saturating_sub(1).max(self.screen.window().rows.start),
            column,
        );
        self.needs(Visibility::OnlyOnScreen);
    }

    pub fn go_home(&mut self) {
        if let Some(transcript) = &mut self.transcript {
            transcript.finish_line();
        }
        self.mode.is_wide = false;
        self.screen.go_home();
    }

    pub fn clear(&mut self) {
        self.go_home();
        self.erase(true);
        self.mode.continues.fill(false);
        self.mode.cost += 2.0 * self.machine.scrolling_cost;
    }

    /// Erases the rest of the cursor's row in the window, and perhaps the rows below.
    pub fn erase(&mut self, to_bottom: bool) {
        let ((first, column), Window { rows, columns }) = (self.cursor(), self.screen.window());
        let end = if to_bottom {
            rows.end.max(first + 1)
        } else {
            first + 1
        };
        for row in first..end {
            let start = if row == first { column } else { columns.start };
            for column in start..columns.end {
                self.erase_cell((row, column));
            }
        }
    }

    pub fn erase_cell(&mut self, (row, column): (usize, usize)) {
        self.screen.rows[row][column] = Cell::cleared(*self.pen);
        self.store((row, column), self.code_at((row, column)));
    }

    /// Copies the cursor's cell to the transcript. It replaces what is there, if that has not been
    /// sent yet.
    pub fn transcribe(&mut self) {
        self.pad_transcript();
        let (row, column) = self.cursor();
        let (character, Some(transcript)) = (
            self.screen.rows[row][column].character,
            &mut self.transcript,
        ) else {
            return;
        };
        let unsent = transcript
            .text
            .char_indices()
            .rev()
            .take_while(|&(_, c)| c != '\n');
        let mut earlier = unsent.take(transcript.column - column);
        match (transcript.column - column)
            .checked_sub(1)
            .and_then(|back| earlier.nth(back))
        {
            Some((at, old)) => transcript
                .text
                .replace_range(at..at + old.len_utf8(), character.encode_utf8(&mut [0; 4])),
            None => {
                transcript.text.push(character);
                transcript.column = column + 1;
            }
        }
    }

    fn pad_transcript(&mut self) {
        let column = self.cursor().1;
        if let Some(transcript) = &mut self.transcript {
            transcript.spaces(column.saturating_sub(transcript.column));
        }
    }
}
