//! The few addresses of the Apple II that text programs use.

use crate::compile::code::Operand;
use crate::real::Real;
use crate::state::Vm;
use crate::step::Step;

const CURSOR_COLUMN: u16 = 36;
const CURSOR_ROW: u16 = 37;
const ONERR_FLAG: u16 = 216;
const ERROR_LINE: u16 = 218;
const ERROR_LINE_HIGH: u16 = 219;
const ERROR_NUMBER: u16 = 222;
/// The last key, with its top bit set until the strobe is touched.
const KEYBOARD: u16 = 0xC000;
const STROBE: u16 = 0xC010;
const SPEAKER: u16 = 0xC030;
const NEW_KEY: u8 = 128;

impl<N: Real> Vm<N> {
    /// `None` for an address that is plain memory.
    pub fn peek_apple(&mut self, address: u16) -> Step<Option<u8>> {
        Ok(Some(match address {
            CURSOR_COLUMN => self.devices.printer.column as u8,
            CURSOR_ROW => (self.cursor_row() - 1.0) as u8,
            ERROR_LINE => self.traps.line as u8,
            ERROR_LINE_HIGH => (self.traps.line >> 8) as u8,
            ERROR_NUMBER => self.traps.number as u8,
            KEYBOARD => {
                if self.devices.library.last_key < NEW_KEY
                    && let Some(key) = self.inkey(0.0)?.chars().next()
                {
                    self.devices.library.last_key = key as u8 | NEW_KEY;
                }
                self.devices.library.last_key
            }
            STROBE => {
                self.devices.library.last_key &= !NEW_KEY;
                0
            }
            SPEAKER => 0,
            _ => return Ok(None),
        }))
    }

    /// Whether the address is more than plain memory.
    pub fn poke_apple(&mut self, address: u16, byte: u8) -> Step<bool> {
        match address {
            CURSOR_COLUMN => self.move_cursor(None, Some(f64::from(byte) + 1.0))?,
            ONERR_FLAG if byte == 0 => self.traps.handlers.clear(),
            STROBE | SPEAKER => _ = self.peek_apple(address)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn call_monitor(&mut self, address: Operand) -> Step {
        match self.word(address)? as i16 {
            -936 => self.clear_screen(),
            -958 => self.clear_from_cursor(true),
            -868 => self.clear_from_cursor(false),
            -198 | -1059 => self.print_string("\x07"),
            _ => self.needs_hardware(),
        }
    }

    /// Slot 3 held the card for 80 columns. What went to any other is shown on the screen.
    pub fn choose_slot(&mut self, slot: Operand) -> Step {
        if self.ranged(slot, "a slot", 0, 7)? == 3 {
            let (rows, columns) = (24, 80);
            self.rules.display.size = Some((rows, columns));
            self.devices.printing.margin = Some(columns);
            self.devices.print_to_screen();
            if let Some(screen) = &mut self.devices.screen {
                screen.resize(rows, columns);
            }
        }
        Ok(())
    }
}
