//! The builtins for the screen and the keyboard.

use language::dialects::builtin::LEFT_OUT;
use language::source::code_page;

use super::screen::{Cell, Colour, Pen, Screen};
use crate::compile::code::Operand;
use crate::event::{Answer, Effect, Event, Request};
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, fault, tell, unexpected};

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
                    let key = self.machine_key(key);
                    return Ok(if self.devices.folds_replies {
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
        screen.clear(self.devices.pen);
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

    fn given(&self, args: &[Operand], at: usize) -> Option<f64> {
        args.get(at)
            .map(|&argument| self.number(argument))
            .filter(|&value| value != LEFT_OUT)
    }

    pub fn pc_locate(&mut self, args: &[Operand]) -> Step {
        self.move_cursor(self.given(args, 0), self.given(args, 1))?;
        self.given(args, 2)
            .map_or(Ok(()), |shown| self.show_cursor(shown != 0.0))
    }

    pub fn pc_screen(&self, args: &[Operand]) -> Step {
        match self.given(args, 0) {
            Some(mode) if mode != 0.0 => fault(
                "hardware",
                format!(
                    "SCREEN {mode} is GW-BASIC's pixel graphics, which retrobasic does not have"
                ),
            ),
            _ => Ok(()),
        }
    }

    pub fn key_trap(&mut self) -> f64 {
        if !std::mem::replace(&mut self.devices.library.has_key_trap, true) {
            self.warn(
                "hardware",
                "retrobasic does not trap keys, so ON KEY does nothing",
            );
        }
        0.0
    }

    /// SCREEN(row, column) is a cell's character, and with a 1 after those, its colours.
    pub fn pc_character(&mut self, args: &[Operand]) -> Step<f64> {
        let row = self.ranged(args[0], "the row", 1, 25)? - 1;
        let column = self.ranged(args[1], "the column", 1, 80)? - 1;
        self.open_screen()?;
        let cell = self
            .devices
            .screen
            .as_ref()
            .and_then(|screen| screen.rows.get(row)?.get(column));
        let Cell { character, pen, .. } = *cell.unwrap_or(&Cell::BLANK);
        if self
            .given(args, 2)
            .is_none_or(|wants_colours| wants_colours == 0.0)
        {
            return Ok(code_page::code(character).into());
        }
        let number = |colour: Option<Colour>, usual: u8| match colour {
            Some(Colour::Numbered(number)) => f64::from(number),
            _ => usual.into(),
        };
        Ok(16.0 * number(pen.background, 0) + number(pen.text, 7))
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

    /// On the PC, 16 more makes text blink, and a third colour is the border's.
    pub fn pc_color(&mut self, args: &[Operand]) -> Step {
        let colour = |at: usize| {
            self.given(args, at)
                .map(|number| Colour::Numbered(number as u8 % 16))
        };
        let old = self.devices.pen;
        self.set_pen(Pen {
            text: colour(0).or(old.text),
            background: colour(1).or(old.background),
            ..old
        })
    }

    /// REVERSE, and the Apple's NORMAL, INVERSE and FLASH.
    pub fn set_video_mode(&mut self, reverse: bool, blinks: bool) -> Step {
        self.set_pen(Pen {
            reverse,
            blinks,
            ..self.devices.pen
        })
    }

    fn set_pen(&mut self, pen: Pen) -> Step {
        self.open_screen()?;
        if std::mem::replace(&mut self.devices.pen, pen) == pen || self.devices.screen.is_some() {
            return Ok(());
        }
        tell(Event::Effect(Effect::Pen(pen)))
    }
}
