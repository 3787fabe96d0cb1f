//! PRINT's items, margins and zones, as each machine's ROM has them.

use language::dialects::machines::Make;
use language::dialects::rules::Printing;

use super::video::Video;
use crate::library::numerals;
use crate::library::open_files::BATCH_BYTES;
use crate::library::printer::Printer;
use crate::real::Real;
use crate::state::Vm;
use crate::step::Step;

const COMMODORE_RIGHT: &str = "\x1d";

impl<N: Real> Vm<N> {
    /// The make of the machine, if PRINT is writing to its screen.
    pub fn printing_on(&self) -> Option<Make> {
        let micro = self.devices.micro.as_ref()?;
        self.devices
            .files
            .channel
            .is_none()
            .then_some(micro.machine.make)
    }

    /// Sends text to the screen, or to whatever has taken the screen's place.
    pub fn print_codes(&mut self, text: &str) -> Step {
        let text = &self.without_dos_commands(text)?;
        let micro = self.micro()?;
        if let Some(command) = &mut micro.bus.command {
            command.extend(
                text.chars()
                    .take(super::commodore_files::LONGEST_COMMAND - command.chars().count()),
            );
            return Ok(());
        }
        if let Some(file) = micro.output {
            self.choose_file(file)?;
        }
        if self.devices.files.channel.is_some() {
            let printed = text.split_inclusive('\r').try_for_each(|piece| {
                self.print(|printer, style| match piece.strip_suffix('\r') {
                    Some(line) => {
                        printer.string(line, style);
                        printer.end_line();
                    }
                    None => printer.string(&piece.replace(COMMODORE_RIGHT, " "), style),
                })
            });
            self.devices.files.channel = None;
            return printed;
        }
        self.fuel -= text.len() as i64;
        if self.devices.printer.text.len() > BATCH_BYTES {
            self.fuel = 0;
        }
        self.video(|video| {
            video.follow_transcript();
            text.chars().for_each(|character| video.print(character));
        })
    }

    /// Prints what `action` would print on paper.
    pub fn print_as_codes(&mut self, action: impl FnOnce(&mut Printer, &Printing)) -> Step {
        let mut paper = Printer::default();
        action(
            &mut paper,
            &Printing {
                margin: None,
                ..self.devices.printing
            },
        );
        self.print_codes(&paper.text.replace('\n', "\r"))
    }

    pub fn column_on_screen(&mut self) -> Step<usize> {
        self.video(|video| video.column())
    }

    /// Commodore's spaces only move the cursor, and leave what they pass.
    pub fn skip_columns(&mut self, make: Make, count: usize) -> Step {
        let step = if make == Make::Commodore {
            COMMODORE_RIGHT
        } else {
            " "
        };
        self.print_codes(&step.repeat(count))
    }

    pub fn print_number_on(&mut self, make: Make, number: f64, style: &Printing) -> Step {
        let mut text = String::new();
        numerals::write(&mut text, number, style);
        // Only the TRS-80 keeps a number whole.
        if make == Make::Tandy && self.column_on_screen()? + text.len() >= 64 {
            text.insert(0, '\r');
        }
        self.print_codes(&text)?;
        self.skip_columns(make, usize::from(style.pads_numbers))
    }

    pub fn tab_on(&mut self, make: Make, wanted: usize) -> Step {
        let wanted = if make == Make::Tandy {
            wanted % 64
        } else {
            wanted
        };
        let column = self.column_on_screen()?;
        self.skip_columns(make, wanted.saturating_sub(column))
    }

    pub fn next_zone_on(&mut self, make: Make) -> Step {
        let (column, width) = (self.column_on_screen()?, self.devices.printing.zone_width);
        let (gap, columns) = (width - column % width, self.size()?.1);
        let micro = self.micro()?;
        match make {
            Make::Apple | Make::Tandy if column + width >= columns => self.print_codes("\r"),
            Make::Apple if micro.output.is_none() => {
                self.video(|video| video.set_column(column + gap))
            }
            _ => self.skip_columns(make, gap),
        }
    }

    /// HTAB goes on into the rows below.
    pub fn htab(&mut self, column: usize) -> Step {
        let (column, width) = (column.checked_sub(1).unwrap_or(255), self.size()?.1);
        self.print_codes(&"\r".repeat(column / width))?;
        self.video(|video| video.set_column(column % width))
    }

    pub fn vtab(&mut self, row: usize) -> Step {
        self.video(|video| video.move_to(row - 1, video.cursor().1))
    }

    pub fn clear_video(&mut self) -> Step {
        self.fuel -= 100;
        self.video(|video| video.clear())
    }

    /// Puts a reply on the screen. A transcript has had it from the terminal or the driver.
    pub fn echo_reply(&mut self, reply: &str, holds_line: bool) -> Step {
        let column = self.video(|video| {
            video.transcript = None;
            reply
                .chars()
                .filter(|c| !c.is_control())
                .for_each(|character| video.print(character));
            if video.machine.make == Make::Apple {
                video.erase(false);
            }
            if !holds_line {
                video.print('\r');
            }
            video.cursor().1
        })?;
        self.devices.printer.column = if holds_line { column } else { 0 };
        Ok(())
    }
}

impl Video<'_> {
    /// A driver ends the transcript's line when a run or a command ends.
    fn follow_transcript(&mut self) {
        let is_fresh = self
            .transcript
            .as_ref()
            .is_some_and(|transcript| transcript.column == 0);
        if is_fresh && self.cursor().1 > self.screen.window().columns.start {
            let transcript = self.transcript.take();
            self.next_row();
            self.transcript = transcript;
        }
    }
}
