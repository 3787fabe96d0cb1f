//! The TRS-80's and the PET's own character codes, and the TRS-80's blocks.

use language::dialects::rules::Characters;
use language::source::{blocks, petscii};

use super::screen::Cell;
use crate::compile::code::Operand;
use crate::real::Real;
use crate::state::Vm;
use crate::step::Step;

const BLOCKS: u8 = blocks::FIRST;

/// What a byte in the TRS-80's video memory shows.
pub fn video_glyph(code: u8) -> char {
    match code {
        ..32 => char::from(code + 64),
        BLOCKS.. => blocks::glyph(code & 63),
        _ => char::from(code),
    }
}

pub fn code_of_glyph(glyph: char) -> u8 {
    let pixels = (1..64).find(|&pixels| blocks::glyph(pixels) == glyph);
    pixels.map_or(u8::try_from(glyph).unwrap_or(b' '), |pixels| {
        BLOCKS + pixels
    })
}

impl<N: Real> Vm<N> {
    /// Prints one character, or obeys it.
    pub fn print_code(&mut self, code: char) -> Step {
        let is_pet = self.rules.display.characters == Characters::Pet;
        if is_pet && self.devices.screen.is_none() {
            self.open_screen()?;
        }
        let glyph = match (is_pet, u32::from(code)) {
            (_, 13) | (false, 10) => return self.print(|printer, _| printer.end_line()),
            (false, 8 | 24) | (true, 157) => return self.nudge(0, -1, code == '\x08'),
            (false, 25) | (true, 29) => return self.nudge(0, 1, false),
            (false, 26) | (true, 17) => return self.nudge(1, 0, false),
            (false, 27) | (true, 145) => return self.nudge(-1, 0, false),
            (false, 29) => return self.nudge(0, -(self.devices.printer.column as i64), false),
            (false, 28) | (true, 19 | 147) => return self.go_home(u32::from(code) == 147),
            (false, 30 | 31) => return self.clear_from_cursor(code == '\x1f'),
            (true, 18 | 146) => {
                self.devices.print_to_screen();
                self.devices.pen.reverse = code == '\x12' && self.devices.screen.is_some();
                return Ok(());
            }
            (false, 128..192) => blocks::glyph(code as u8 & 63),
            (false, blanks @ 192..256) => {
                return self.print(|printer, _| printer.spaces(blanks as usize - 192));
            }
            (_, ..32) | (true, 128..160) => return Ok(()),
            (true, ..256) => {
                petscii::glyph(petscii::screen_code(code as u8).unwrap_or(b' '), false)
            }
            _ => code,
        };
        self.print(|printer, style| printer.characters([glyph].into_iter(), style))
    }

    /// Moves the cursor. A transcript can only move right and down.
    fn nudge(&mut self, down: i64, right: i64, erases: bool) -> Step {
        self.devices.print_to_screen();
        let Some(screen) = &mut self.devices.screen else {
            return self.print(|printer, _| match (down, right) {
                (1, _) => printer.end_line(),
                (_, 1) => printer.spaces(1),
                _ => {}
            });
        };
        let (last_row, last_column) = (
            screen.rows.len() as i64 - 1,
            screen.rows[0].len() as i64 - 1,
        );
        let (row, column) = (
            (screen.cursor.0 + down).clamp(0, last_row),
            (screen.cursor.1 + right).clamp(0, last_column),
        );
        screen.move_to(row, column);
        if erases {
            screen.rows[row as usize][column as usize] = Cell::BLANK;
        }
        self.devices.printer.column = column as usize;
        Ok(())
    }

    fn go_home(&mut self, clears: bool) -> Step {
        self.devices.print_to_screen();
        let Some(screen) = &mut self.devices.screen else {
            return self.print(|printer, _| printer.finish_line());
        };
        if clears {
            screen.clear(self.devices.pen);
        }
        screen.move_to(0, 0);
        self.devices.printer.column = 0;
        Ok(())
    }

    pub fn clear_from_cursor(&mut self, to_bottom: bool) -> Step {
        self.devices.print_to_screen();
        if let Some(screen) = &mut self.devices.screen {
            let (row, column) = (screen.cursor.0 as usize, screen.cursor.1 as usize);
            let rows =
                screen
                    .rows
                    .iter_mut()
                    .skip(row)
                    .take(if to_bottom { usize::MAX } else { 1 });
            rows.flatten()
                .skip(column)
                .for_each(|cell| *cell = Cell::BLANK);
        }
        Ok(())
    }

    /// The cell that holds a pixel, the pixel's bit, and the bits that are on.
    fn pixel(&mut self, args: &[Operand]) -> Step<(&mut Cell, u8, u8)> {
        let coordinate = |value: Operand, name: &str, size: usize| {
            if self.rules.display.pixels_wrap {
                return Ok(self.whole(self.number(value)).rem_euclid(size as f64) as usize);
            }
            self.ranged(value, name, 0, size - 1)
        };
        let (x, y) = (
            coordinate(args[0], "x", 128)?,
            coordinate(args[1], "y", 48)?,
        );
        let cell = self.shown_at((y / 3, x / 2))?;
        let pixels = code_of_glyph(cell.character).saturating_sub(BLOCKS);
        Ok((cell, 1 << (y % 3 * 2 + x % 2), pixels))
    }

    pub fn set_pixel(&mut self, args: &[Operand], is_on: bool) -> Step {
        let (cell, bit, pixels) = self.pixel(args)?;
        cell.character = blocks::glyph(if is_on { pixels | bit } else { pixels & !bit });
        Ok(())
    }

    pub fn point(&mut self, args: &[Operand]) -> Step<f64> {
        let (_, bit, pixels) = self.pixel(args)?;
        Ok(self.truth(pixels & bit != 0))
    }
}
