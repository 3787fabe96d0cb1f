//! PRINT, and the movements and forms that it can use.

use std::mem::take;

use language::dialects::rules::{NumberStyle, Printing, TabPastMargin};
use language::resolve::program::Type;

use super::encoding::Encoding;
use super::numerals;
use super::open_files::{BATCH_BYTES, Channel};
use super::printer::Printer;
use super::using::{self, Field};
use crate::compile::code::{Operand, Slot};
use crate::memory::cost;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, fault};

impl<N: Real> Vm<N> {
    /// Runs `action` on the printer of the terminal, or of the file that PRINT # has chosen.
    #[inline]
    pub fn print(&mut self, action: impl FnOnce(&mut Printer, &Printing)) -> Step {
        let devices = &mut self.devices;
        if let Some(channel) = devices.files.channel {
            return self.print_elsewhere(channel, action);
        }
        if devices.micro.is_some() {
            return self.print_as_codes(action);
        }
        action(&mut devices.printer, &devices.printing);
        if devices.printer.text.len() > BATCH_BYTES {
            self.fuel = 0;
        }
        Ok(())
    }

    fn print_elsewhere(
        &mut self,
        channel: Channel,
        action: impl FnOnce(&mut Printer, &Printing),
    ) -> Step {
        let devices = &mut self.devices;
        let style = Printing {
            margin: None,
            expands_tabs: false,
            ..devices.printing
        };
        if let Channel::File(index) = channel {
            if devices
                .files
                .print(index, |printer| action(printer, &style))?
            {
                self.fuel = 0;
            }
            return self.check_file_memory(index);
        }
        action(&mut devices.line_printer, &style);
        if devices.line_printer.text.len() > BATCH_BYTES {
            if !devices.line_printer.text.contains('\n') {
                devices.line_printer.end_line();
            }
            self.fuel = 0;
        }
        Ok(())
    }

    pub fn next_zone(&mut self) -> Step {
        match self.printing_on() {
            Some(make) => self.next_zone_on(make),
            None => self.print(|printer, style| printer.next_zone(style)),
        }
    }

    pub fn end_line(&mut self) -> Step {
        match self.printing_on() {
            Some(_) => self.end_line_on_screen(),
            None => self.print(|printer, _| printer.end_line()),
        }
    }

    pub fn print_string(&mut self, text: &str) -> Step {
        if self.printing_on().is_some() {
            return self.print_codes(text);
        }
        if self.prints_on_console() {
            return self.print_on_console(text);
        }
        self.print(|printer, style| printer.string(text, style))
    }

    fn prints_on_console(&self) -> bool {
        self.rules.display.is_pc_console && self.devices.files.channel.is_none()
    }

    pub fn print_value(&mut self, value: Operand) -> Step {
        let number = self.number(value);
        if let Some(make) = self.printing_on() {
            return match value {
                Operand::Text(_) => self.print_codes(&self.string(value)),
                _ => self.print_number_on(
                    make,
                    number,
                    &self.printing_of(matches!(value, Operand::Double(_))),
                ),
            };
        }
        match value {
            Operand::Text(_) if self.prints_on_console() => {
                self.print_on_console(&self.string(value))
            }
            Operand::Text(slot) => {
                let text = take(&mut self.texts[slot as usize]);
                let printed =
                    self.print(|printer, style| printer.characters(text.iter().copied(), style));
                self.fuel -= cost(text.len());
                self.texts[slot as usize] = text;
                printed
            }
            Operand::Double(_) => {
                self.print(|printer, style| printer.number(number, &for_doubles(style)))
            }
            Operand::Number(_) | Operand::Array(_) => {
                self.print(|printer, style| printer.number(number, style))
            }
        }
    }

    pub fn printing_of(&self, is_double: bool) -> Printing {
        if is_double {
            for_doubles(&self.rules.printing)
        } else {
            self.rules.printing
        }
    }

    /// A number with no spaces around it.
    pub fn digits(&self, number: Operand) -> String {
        self.signed(number).trim_start().into()
    }

    /// A number with a space or a minus sign before it.
    pub fn signed(&self, number: Operand) -> String {
        let mut text = String::new();
        numerals::write(
            &mut text,
            self.number(number),
            &self.printing_of(matches!(number, Operand::Double(_))),
        );
        text
    }

    /// A value as WRITE shows it, so that INPUT can read it back.
    pub fn written(&self, value: Operand) -> String {
        match value {
            Operand::Text(_) if self.rules.syntax.doubled_quotes => {
                format!("\"{}\"", self.string(value).replace('"', "\"\""))
            }
            Operand::Text(_) => format!("\"{}\"", self.string(value)),
            _ => {
                let (digits, number) = (self.digits(value), self.number(value));
                // Fifteen digits do not always give the same number back.
                let is_exact = self.encoding() != Encoding::Unicode
                    || self.devices.files.channel.is_none()
                    || digits.parse() == Ok(number);
                if is_exact {
                    digits
                } else {
                    format!("{number:?}").to_uppercase()
                }
            }
        }
    }

    pub fn print_using(&mut self, format: Slot, values: &[Operand], ends_line: bool) -> Step {
        let picture = self.string(Operand::Text(format));
        let has_singles = self.rules.resolving.real == Type::Single
            && self.rules.syntax.suffixes.contains(&'!')
            && !self.rules.resolving.typed_arithmetic;
        let field = |&value: &Operand| match value {
            Operand::Text(_) => Field::Text(self.text(value)),
            Operand::Double(_) => Field::Double(self.number(value)),
            _ if has_singles => Field::Single(self.number(value)),
            _ => Field::Number(self.number(value)),
        };
        let fields: Vec<Field> = values.iter().map(field).collect();
        let text = using::format(&picture, &fields, self.rules.printing.pictures, ends_line)
            .or_else(|(code, message)| fault(code, message))?;
        self.fuel -= (picture.len() + text.len()) as i64;
        self.print(|printer, style| {
            for (at, line) in text.split('\n').enumerate() {
                if at > 0 {
                    printer.end_line();
                }
                // A field is not a string that could move down whole.
                line.chars()
                    .for_each(|c| printer.characters([c].into_iter(), style));
            }
        })
    }

    pub fn position_in_line(&mut self) -> Step<f64> {
        let column = match self.devices.micro {
            Some(_) => self.column_on_screen()?,
            None => self.devices.printer.column,
        };
        Ok((column + self.rules.printing.first_position) as f64)
    }

    pub fn space(&mut self, count: Operand) -> Step {
        let count = self.count(count, "a number of spaces")?;
        match self.printing_on() {
            Some(make) => self.skip_columns(make, count),
            None => self.print(|printer, _| printer.spaces(count)),
        }
    }

    pub fn tab(&mut self, amount: Operand) -> Step {
        let (style, value) = (self.rules.printing, self.number(amount));
        let wanted = Real::floor(if style.rounds_tab { value + 0.5 } else { value });
        if !style.tab_takes_any_column {
            self.count(amount, "the column of TAB")?;
        } else if style.warns_of_low_tab && wanted < style.first_column as f64 {
            self.warn(
                Cause::Argument,
                format!("TAB({}) is before column 1; using 1", self.shown(wanted)),
            );
        }
        let (wanted, longest) = (
            (wanted - style.first_column as f64).max(0.0),
            self.rules.running.longest_string,
        );
        if let Some(make) = self.printing_on() {
            return self.tab_on(make, wanted as usize);
        }
        self.print(|printer, style| {
            let column = match (
                style.margin.map(|margin| margin as f64),
                style.tab_past_margin,
            ) {
                (Some(margin), TabPastMargin::WrapsRound) => (wanted % margin) as usize,
                (Some(margin), TabPastMargin::EndsLine) if wanted >= margin => {
                    return printer.end_line();
                }
                _ => (wanted as usize).min(longest),
            };
            if printer.column > column && style.tab_goes_to_next_line {
                printer.end_line();
            }
            printer.spaces(column.saturating_sub(printer.column));
        })
    }

    /// LIN(0) only returns the carriage, and a negative count feeds lines without returning it.
    pub fn feed_lines(&mut self, count: f64) -> Step {
        let count = self.whole(count).clamp(-255.0, 255.0) as i32;
        self.print(|printer, style| match count {
            0 => printer.string("\r", style),
            ..0 => printer
                .text
                .push_str(&"\n".repeat(count.unsigned_abs() as usize)),
            1.. => (0..count).for_each(|_| printer.end_line()),
        })
    }

    /// `WIDTH "LPT1:",132` is for the printer, which has no margin here.
    pub fn set_width(&mut self, args: &[Operand]) -> Step {
        const NO_MARGIN: usize = 255;
        let width = match *args {
            [device @ Operand::Text(_), width]
                if self.string(device).eq_ignore_ascii_case("SCRN:") =>
            {
                width
            }
            [Operand::Text(_), _] => return Ok(()),
            _ => args[0],
        };
        let width = self.ranged(width, "WIDTH", 15, NO_MARGIN)?;
        self.devices.printing.margin = (width < NO_MARGIN).then_some(width);
        Ok(())
    }

    /// TRON shows the number of each line as it begins.
    pub fn print_line_number(&mut self, statement: usize) -> Step {
        let program = &self.code.program;
        if program.line_starts[program.statements[statement].line] != statement {
            return Ok(());
        }
        self.print_string(&format!("[{}]", program.line_label(statement)))
    }
}

fn for_doubles(style: &Printing) -> Printing {
    Printing {
        digits: 16,
        numbers: if style.numbers == NumberStyle::Shortest {
            NumberStyle::ShortestDouble
        } else {
            NumberStyle::Double
        },
        ..*style
    }
}
