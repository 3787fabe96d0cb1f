//! The builtins for the screen and the keyboard.

use language::dialects::rules::Characters;

use super::pc;
use super::screen::{Colour, Pen, Screen};
use crate::compile::code::Operand;
use crate::event::{Answer, Effect, Event, Request};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, tell, unexpected};

impl<N: Real> Vm<N> {
    /// Rows and columns.
    pub fn size(&mut self) -> Step<(usize, usize)> {
        if let Some(size) = self.rules.display.size {
            return Ok(size);
        }
        let Answer::Size(rows, columns) = self.ask(|_| Request::Size)? else {
            return unexpected();
        };
        self.resize(rows, columns);
        Ok((rows, columns))
    }

    fn resize(&mut self, rows: usize, columns: usize) {
        if let (Some(screen), None) = (&mut self.devices.screen, self.rules.display.size) {
            screen.resize(rows, columns);
            screen.wraps = self.rules.display.wraps;
        }
    }

    /// Starts the screen if the program has one, and brings it up to date with what was printed.
    pub fn open_screen(&mut self) -> Step {
        if self.devices.needs.screen && self.devices.screen.is_none() {
            self.devices.printer.finish_line();
            let (rows, columns) = self.size()?;
            let seen = self.devices.micro.as_mut().map(|micro| micro.reveal());
            let screen = seen.unwrap_or_else(|| Screen::new(rows, columns));
            self.devices.screen.insert(screen).wraps = self.rules.display.wraps;
        }
        self.devices.print_to_screen();
        Ok(())
    }

    /// Only -1 waits for ever, so a deadline that has passed does not freeze a game.
    pub fn inkey(&mut self, seconds: f64) -> Step<String> {
        self.open_screen()?;
        if let Some(file) = self.redirected_input() {
            return Ok(self.devices.files.reader(file)?.byte()?.into());
        }
        if let Some(key) = self.waiting_key() {
            return Ok(key);
        }
        let limit = (seconds != -1.0).then_some(seconds.max(0.0));
        loop {
            match self.ask(|_| Request::Key(limit))? {
                Answer::Key(key) => {
                    let arrow = ["UP", "DOWN", "LEFT", "RIGHT"]
                        .iter()
                        .position(|name| *name == key);
                    let key = arrow.map_or(key, |arrow| self.rules.display.arrows[arrow].into());
                    let has_scan_codes = self.rules.display.characters == Characters::Pc;
                    let key = pc::key_code(&key).filter(|_| has_scan_codes).unwrap_or(key);
                    let key = self.machine_key(key);
                    return Ok(if self.devices.folds_replies && !key.starts_with('\0') {
                        key.to_uppercase()
                    } else {
                        key
                    });
                }
                Answer::Nothing => {
                    self.devices.library.pace.note_poll();
                    return Ok(String::new());
                }
                Answer::Size(rows, columns) => self.resize(rows, columns),
                _ => return unexpected(),
            }
        }
    }

    pub fn clear_screen(&mut self) -> Step {
        self.open_screen()?;
        let is_machine = self.devices.micro.is_some();
        if is_machine {
            self.clear_video()?;
        }
        self.devices.printer.column = 0;
        let Some(screen) = &mut self.devices.screen else {
            return tell(Event::Effect(Effect::Clear));
        };
        if is_machine {
            return Ok(());
        }
        screen.clear_window(self.devices.pen);
        self.fuel -= 100;
        Ok(())
    }

    /// Rows and columns count from 1. One that is not given stays as it is.
    pub fn move_cursor(&mut self, row: Option<f64>, column: Option<f64>) -> Step {
        self.open_screen()?;
        // Far enough out to be off any screen, and near enough that nothing overflows.
        let [row, column] =
            [row, column].map(|at| Some(self.whole(at?).clamp(-1e9, 1e9) as i64 - 1));
        let printer = &mut self.devices.printer;
        let Some(screen) = &mut self.devices.screen else {
            printer.spaces(
                (column.unwrap_or(0).clamp(0, 255) as usize).saturating_sub(printer.column),
            );
            return Ok(());
        };
        screen.move_to(
            row.unwrap_or(screen.cursor.0),
            column.unwrap_or(screen.cursor.1),
        );
        printer.column = screen.cursor.1.max(0) as usize;
        Ok(())
    }

    pub fn print_at(&mut self, cell: Operand) -> Step {
        let (rows, columns) = self.size()?;
        let cell = self.ranged(cell, "the position after @", 0, rows * columns - 1)?;
        self.move_cursor(
            Some((cell / columns + 1) as f64),
            Some((cell % columns + 1) as f64),
        )
    }

    pub fn cursor_row(&mut self) -> f64 {
        self.devices.print_to_screen();
        self.devices
            .screen
            .as_ref()
            .map_or(1.0, |screen| (screen.cursor.0 + 1) as f64)
    }

    pub fn show_cursor(&mut self, is_shown: bool) -> Step {
        self.open_screen()?;
        if let Some(screen) = &mut self.devices.screen {
            screen.shows_cursor = is_shown;
        }
        Ok(())
    }

    pub fn rgb(&self, parts: &[Operand]) -> Step<f64> {
        let mut bytes = 0;
        for &part in parts {
            bytes = bytes << 8 | self.ranged(part, "red, green or blue", 0, 255)?;
        }
        Ok((Colour::FIRST_RGB as usize + bytes) as f64)
    }

    pub fn colour(&self, operand: Operand) -> Step<Option<Colour>> {
        let number = self.number(operand);
        if number == -1.0 {
            return Ok(None);
        }
        if let [1, red, green, blue] = (number as u32).to_be_bytes() {
            return Ok(Some(Colour::Rgb(red, green, blue)));
        }
        Ok(Some(Colour::Numbered(
            self.ranged(operand, "a colour other than -1", 0, 15)? as u8,
        )))
    }

    pub fn color(&mut self, args: &[Operand]) -> Step {
        let mut pen = self.devices.pen;
        match *args {
            [] => (pen.text, pen.background) = (None, None),
            [text] => pen.text = self.colour(text)?,
            [text, background, ..] => {
                (pen.text, pen.background) = (self.colour(text)?, self.colour(background)?)
            }
        }
        self.set_pen(pen)
    }

    /// REVERSE, and the Apple's NORMAL, INVERSE and FLASH.
    pub fn set_video_mode(&mut self, reverse: bool, blinks: bool) -> Step {
        self.set_pen(Pen {
            reverse,
            blinks,
            ..self.devices.pen
        })
    }

    pub fn set_pen(&mut self, pen: Pen) -> Step {
        self.open_screen()?;
        if std::mem::replace(&mut self.devices.pen, pen) == pen || self.devices.screen.is_some() {
            return Ok(());
        }
        tell(Event::Effect(Effect::Pen(pen)))
    }
}
