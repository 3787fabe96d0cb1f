//! The IBM PC's text screen and keys, as GW-BASIC and QBasic have them.

use language::dialects::builtin::LEFT_OUT;
use language::dialects::rules::Characters;
use language::limits;
use language::source::code_page;

use super::screen::{Cell, Colour, Pen, Screen, Window};
use crate::compile::code::Operand;
use crate::memory::cost;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, fault};

/// What the codes below 32 show, where they do not move the cursor.
const FACES: &str = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";
const HOUSE: char = '⌂';

/// INKEY$ gives CHR$(0) and then this for a key that has no character.
#[rustfmt::skip]
const SCAN_CODES: [(&str, u8); 18] = [
    ("HOME", 71), ("PAGEUP", 73), ("END", 79), ("PAGEDOWN", 81), ("INSERT", 82), ("DELETE", 83),
    ("F1", 59), ("F2", 60), ("F3", 61), ("F4", 62), ("F5", 63), ("F6", 64), ("F7", 65), ("F8", 66),
    ("F9", 67), ("F10", 68), ("F11", 133), ("F12", 134),
];

pub fn key_code(name: &str) -> Option<String> {
    let (_, code) = SCAN_CODES.iter().find(|key| key.0 == name)?;
    Some(String::from_iter(['\0', code_page::glyph(*code)]))
}

/// Until VIEW PRINT, the last row is kept for a status line, and does not scroll.
pub fn console((rows, columns): (usize, usize)) -> Screen {
    let mut screen = Screen::new(rows, columns);
    screen.wraps = true;
    screen.set_window(Some(Window {
        rows: 0..rows - 1,
        columns: 0..columns,
    }));
    screen
}

impl<N: Real> Vm<N> {
    fn given(&self, args: &[Operand], at: usize) -> Option<Operand> {
        args.get(at)
            .copied()
            .filter(|&argument| self.number(argument) != LEFT_OUT)
    }

    /// The rows and columns that a position may name.
    fn sides(&self) -> (usize, usize) {
        self.rules
            .display
            .size
            .unwrap_or((limits::SCREEN_SIDE, limits::SCREEN_SIDE))
    }

    pub fn pc_locate(&mut self, args: &[Operand]) -> Step {
        let (rows, columns) = self.sides();
        let position = |at: usize, what: &str, size: usize| match self.given(args, at) {
            Some(given) if self.rules.display.is_pc_console => {
                Ok(Some(self.ranged(given, what, 1, size)? as f64))
            }
            given => Step::Ok(given.map(|given| self.number(given))),
        };
        self.move_cursor(
            position(0, "the row", rows)?,
            position(1, "the column", columns)?,
        )?;
        self.given(args, 2)
            .map_or(Ok(()), |shown| self.show_cursor(self.number(shown) != 0.0))
    }

    /// 16 more makes text blink, and a third colour is the border's.
    pub fn pc_color(&mut self, args: &[Operand]) -> Step {
        let mut pen = self.devices.pen;
        let number = |at| {
            self.given(args, at)
                .map(|given| self.whole(self.number(given)) as u8)
        };
        if let Some(text) = number(0) {
            (pen.text, pen.blinks) = (Some(Colour::Numbered(text % 16)), text & 16 != 0);
        }
        if let Some(background) = number(1) {
            // The PC has only the eight dim colours for a background.
            let count = if self.rules.display.is_pc_console {
                8
            } else {
                16
            };
            pen.background = Some(Colour::Numbered(background % count));
        }
        self.set_pen(pen)
    }

    pub fn pc_screen(&self, args: &[Operand]) -> Step {
        match self.given(args, 0).map(|mode| self.number(mode)) {
            Some(mode) if mode != 0.0 => fault(
                Cause::Hardware,
                format!("SCREEN {mode} is the PC's pixel graphics, which retrobasic does not have"),
            ),
            _ => Ok(()),
        }
    }

    /// WIDTH, which clears the screen if it changes its size.
    pub fn set_console_size(&mut self, args: &[Operand]) -> Step {
        let side = |at, now: usize| {
            self.given(args, at)
                .map_or(now, |given| self.number(given) as usize)
        };
        let size = (side(1, self.sides().0), side(0, self.sides().1));
        if !matches!(size, (25 | 43 | 50, 40 | 80)) {
            return fault(
                Cause::Argument,
                "WIDTH takes 40 or 80 columns, and 25, 43 or 50 rows",
            );
        }
        self.devices.printing.margin = Some(size.1);
        if self.rules.display.size.replace(size) != Some(size) && self.devices.screen.is_some() {
            self.devices.screen = Some(console(size));
            return self.clear_screen();
        }
        Ok(())
    }

    /// With no rows, all of the screen scrolls.
    pub fn view_print(&mut self, args: &[Operand]) -> Step {
        let rows = match *args {
            [top, bottom] => {
                let top = self.ranged(top, "the first row", 1, self.sides().0)?;
                Some(top - 1..self.ranged(bottom, "the last row", top, self.sides().0)?)
            }
            _ => self.rules.display.size.map(|size| 0..size.0),
        };
        self.open_screen()?;
        if let Some(screen) = &mut self.devices.screen {
            screen.set_window(rows.map(|rows| Window {
                rows,
                columns: 0..limits::SCREEN_SIDE,
            }));
            screen.go_home();
            self.devices.printer.column = 0;
        }
        Ok(())
    }

    /// CLS 0 clears all, 1 the pixels that we lack, and 2 the rows of VIEW PRINT. With no number it
    /// clears those rows and the status line.
    pub fn pc_cls(&mut self, part: Option<Operand>) -> Step {
        let part = part
            .map(|part| self.ranged(part, "the number after CLS", 0, 2))
            .transpose()?;
        if part == Some(1) {
            return Ok(());
        }
        self.clear_screen()?;
        if let Some(screen) = &mut self.devices.screen {
            let first = match part {
                Some(0) => 0,
                Some(_) => screen.rows.len(),
                None => screen.rows.len() - 1,
            };
            screen.rows[first..]
                .iter_mut()
                .for_each(|row| row.fill(Cell::cleared(self.devices.pen)));
        }
        Ok(())
    }

    pub fn key_trap(&mut self) -> f64 {
        self.lacks(
            "key traps",
            "retrobasic does not trap keys, so ON KEY does nothing",
        );
        0.0
    }

    /// SCREEN(row, column) is the code of a cell's character, and with a 1 after those, its colours.
    pub fn pc_character(&mut self, args: &[Operand]) -> Step<f64> {
        let row = self.ranged(args[0], "the row", 1, self.sides().0)? - 1;
        let column = self.ranged(args[1], "the column", 1, self.sides().1)? - 1;
        self.open_screen()?;
        let screen = self.devices.screen.as_ref();
        let cell = screen.and_then(|screen| screen.rows.get(row)?.get(column));
        let Cell { character, pen, .. } = *cell.unwrap_or(&Cell::BLANK);
        if args
            .get(2)
            .is_some_and(|&wants_colours| self.number(wants_colours) != 0.0)
        {
            return Ok(attribute(pen).into());
        }
        let face = FACES.chars().position(|face| face == character);
        Ok(f64::from(match (self.rules.display.characters, face) {
            (Characters::Pc, _) if character == HOUSE => 127,
            (Characters::Pc, Some(code @ 1..)) => code as u32,
            (Characters::Pc, _) => code_page::code(character),
            _ => character.into(),
        }))
    }

    /// Prints a string, which may have control codes in it.
    pub fn print_on_console(&mut self, text: &str) -> Step {
        for piece in text.split_inclusive(|c: char| c.is_ascii_control()) {
            let plain = piece.trim_end_matches(|c: char| c.is_ascii_control());
            self.fuel -= cost(plain.len());
            self.print(|printer, style| printer.string(plain, style))?;
            let glyph = match piece[plain.len()..].bytes().next() {
                None => continue,
                Some(code @ (7 | b'\t')) => code.into(),
                Some(b'\n' | b'\r') => '\n',
                Some(code @ (11 | 12 | 28..=31)) => {
                    self.obey(code)?;
                    continue;
                }
                Some(code) => FACES.chars().nth(code.into()).unwrap_or(HOUSE),
            };
            self.print(|printer, style| printer.characters([glyph].into_iter(), style))?;
        }
        Ok(())
    }

    /// Moves the cursor for a control code. A transcript only starts a new line, for CHR$(12).
    fn obey(&mut self, code: u8) -> Step {
        self.devices.print_to_screen();
        let Some(screen) = &mut self.devices.screen else {
            return self.print(|printer, _| {
                if code == 12 {
                    printer.finish_line()
                }
            });
        };
        let (Window { rows, columns }, (row, column)) = (screen.window(), screen.cursor);
        match code {
            11 => screen.go_home(),
            12 => screen.clear_window(self.devices.pen),
            28 => screen.move_to(row, (column + 1).min(columns.end as i64 - 1)),
            29 => screen.move_to(row, (column - 1).max(0)),
            30 => screen.move_to((row - 1).max(rows.start as i64), column),
            _ => screen.move_to((row + 1).min(rows.end as i64 - 1), column),
        }
        self.devices.printer.column = screen.cursor.1 as usize;
        Ok(())
    }
}

/// The byte in which the PC keeps a cell's colours.
fn attribute(pen: Pen) -> u8 {
    let number = |colour: Option<Colour>, usual: u8| match colour {
        Some(Colour::Numbered(number)) => number,
        _ => usual,
    };
    u8::from(pen.blinks) << 7 | number(pen.background, 0) << 4 | number(pen.text, 7)
}
