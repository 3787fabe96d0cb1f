//! The escape sequences with which CP/M games drew, obeyed as a terminal would obey them.
//!
//! A program that only clears the screen and changes colours stays a transcript. One that prints
//! where it has moved the cursor is shown on a grid from then on.

use vm::screen::{Cell, Colour, Pen, Screen};

const ESCAPE: char = '\x1b';
/// A sequence that goes on for longer is junk, and is dropped.
const LONGEST: usize = 64;
/// COLOR's number for each of ANSI's colours.
const COLOURS: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];

/// What a transcript shows.
pub enum Printed {
    Text(String),
    Pen(Pen),
    Clear,
}

pub struct Terminal {
    screen: Screen,
    pub pen: Pen,
    /// What has followed an escape so far.
    sequence: Option<String>,
    saved_cursor: (i64, i64),
    has_moved: bool,
    is_grid: bool,
    printed: Vec<Printed>,
}

impl Terminal {
    pub fn new((rows, columns): (usize, usize)) -> Self {
        let mut screen = Screen::new(rows, columns);
        screen.wraps = true;
        Self {
            screen,
            pen: Pen::default(),
            sequence: None,
            saved_cursor: (0, 0),
            has_moved: false,
            is_grid: false,
            printed: Vec::new(),
        }
    }

    pub fn grid(&self) -> Option<&Screen> {
        self.is_grid.then_some(&self.screen)
    }

    /// Gives what the transcript should show of the text.
    pub fn write(&mut self, mut text: &str) -> Vec<Printed> {
        while let Some(first) = text.chars().next() {
            let mut length = first.len_utf8();
            match self.sequence.take() {
                Some(sequence) => self.extend(sequence, first),
                None if first == ESCAPE => self.sequence = Some(String::new()),
                None => {
                    length = text.find(ESCAPE).unwrap_or(text.len());
                    self.put(&text[..length]);
                }
            }
            text = &text[length..];
        }
        std::mem::take(&mut self.printed)
    }

    fn put(&mut self, text: &str) {
        self.is_grid |= self.has_moved && text.contains(|c: char| !c.is_control());
        self.screen.write(text, self.pen);
        if !self.is_grid {
            self.printed.push(Printed::Text(text.into()));
        }
    }

    pub fn clear(&mut self) -> Printed {
        self.screen.clear(self.pen);
        self.has_moved = false;
        Printed::Clear
    }

    /// Adds a character to a sequence, and obeys it if it is then whole.
    fn extend(&mut self, mut sequence: String, next: char) {
        // PRINT's margin may have ended the line in the middle of it.
        if next != '\n' {
            sequence.push(next);
        }
        match *sequence.as_bytes() {
            [b'[', ref parameters @ .., command @ b'@'..=b'~'] => self.obey(command, parameters),
            // The VT52 and the ADM-3A count from a space.
            [b'Y' | b'=', row, column] => self.move_to(i64::from(row) - 32, i64::from(column) - 32),
            [command @ (b'A'..=b'D' | b'H' | b'J' | b'K')] => self.obey(command, b""),
            [b'E' | b'*' | b'c'] => self.obey(b'J', b"2"),
            [b'7'] => self.obey(b's', b""),
            [b'8'] => self.obey(b'u', b""),
            [b']', .., 7 | b'\\'] => {}
            [] | [b'[' | b']', ..] | [b'Y' | b'=', _] | [b'Y' | b'=' | b'(' | b')' | b'#']
                if sequence.len() < LONGEST =>
            {
                self.sequence = Some(sequence);
            }
            _ => {}
        }
    }

    /// `ESC [ 3 ; 1 H` has the command `H` and the parameters `3;1`.
    fn obey(&mut self, command: u8, parameters: &[u8]) {
        let text = String::from_utf8_lossy(parameters);
        // STR$ leaves a space before a number.
        let number = |text: &str| text.trim().parse().unwrap_or(0);
        let numbers: Vec<u16> = text.split(';').map(number).collect();
        let count = |at: usize| i64::from(numbers.get(at).map_or(1, |&number| number.max(1)));
        let (row, column) = self.screen.cursor;
        match command {
            b'H' | b'f' => self.move_to(count(0) - 1, count(1) - 1),
            b'A' => self.move_to(row - count(0), column),
            b'B' => self.move_to(row + count(0), column),
            b'C' => self.move_to(row, column + count(0)),
            b'D' => self.move_to(row, column - count(0)),
            b'G' => self.move_to(row, count(0) - 1),
            b's' => self.saved_cursor = (row, column),
            b'u' => self.move_to(self.saved_cursor.0, self.saved_cursor.1),
            b'J' if numbers[0] == 2 || (numbers[0], row, column) == (0, 0, 0) => {
                let cleared = self.clear();
                self.printed.push(cleared);
            }
            b'J' | b'K' => self.erase(numbers[0], command == b'J'),
            b'h' | b'l' if text == "?25" => self.screen.shows_cursor = command == b'h',
            b'm' => self.style(&numbers),
            _ => {}
        }
    }

    fn move_to(&mut self, row: i64, column: i64) {
        let (rows, columns) = (self.screen.rows.len(), self.screen.rows[0].len());
        let to = (
            row.clamp(0, rows as i64 - 1),
            column.clamp(0, columns as i64 - 1),
        );
        self.has_moved |= to != self.screen.cursor;
        self.screen.move_to(to.0, to.1);
    }

    /// From the cursor on for part 0, up to it for 1, and all for 2: in its row, or in all rows.
    fn erase(&mut self, part: u16, in_all_rows: bool) {
        let cursor = self.screen.cursor;
        for (cells, row) in self.screen.rows.iter_mut().zip(0..) {
            for (cell, column) in cells.iter_mut().zip(0..) {
                let is_in_part = match part {
                    0 => (row, column) >= cursor,
                    1 => (row, column) <= cursor,
                    _ => part == 2,
                };
                if is_in_part && (in_all_rows || row == cursor.0) {
                    *cell = Cell::BLANK;
                }
            }
        }
    }

    fn style(&mut self, codes: &[u16]) {
        let numbered =
            |code: u16, bright| Some(Colour::Numbered(COLOURS[usize::from(code % 10)] + bright));
        // After 38 or 48 come the parts of a colour, which are not codes.
        for &code in codes.iter().take_while(|&&code| code != 38 && code != 48) {
            let pen = &mut self.pen;
            match code {
                0 => *pen = Pen::default(),
                5 | 25 => pen.blinks = code == 5,
                7 | 27 => pen.reverse = code == 7,
                30..=37 => pen.text = numbered(code, if codes.contains(&1) { 8 } else { 0 }),
                90..=97 => pen.text = numbered(code, 8),
                40..=47 => pen.background = numbered(code, 0),
                39 => pen.text = None,
                49 => pen.background = None,
                _ => {}
            }
        }
        self.printed.push(Printed::Pen(self.pen));
    }
}
