//! PEEK, POKE, WAIT, CALL and SYS, by the machine's table of addresses.

use language::dialects::machines::{Address, Make, Routine};

use super::video::{Video, Visibility};
use crate::event::{Effect, Ending, Event};
use crate::library::screen::Window;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Step, tell};

/// Where SYS finds the processor's X and Y registers and its flags.
const REGISTERS: [u16; 3] = [781, 782, 783];

impl Video<'_> {
    /// The cell of the byte this far into the screen's memory.
    fn place(&self, offset: usize) -> Option<(usize, usize)> {
        // Each 128 bytes of the Apple's hold three rows that are eight apart, and eight spare bytes.
        if self.machine.make == Make::Apple {
            let (third, column) = (offset % 128 / 40, offset % 128 % 40);
            return (third < 3).then_some((offset / 128 + 8 * third, column));
        }
        let columns = self.size().1;
        Some((offset / columns, offset % columns))
    }

    fn peek(&self, kind: Address, offset: usize) -> Option<u8> {
        let (row, column) = self.cursor();
        Some(match kind {
            Address::Screen => self.code_at(self.place(offset)?),
            Address::CellColours => {
                let (row, column) = self.place(offset)?;
                let colour = self.screen.rows[row][column].pen.text;
                (0..16)
                    .find(|&number| self.colour(number) == colour)
                    .unwrap_or(self.mode.colours.0)
            }
            Address::TextColour => self.mode.colours.0,
            Address::CursorRow => row as u8,
            Address::CursorColumn => self.column() as u8,
            Address::CursorCell => {
                (self.first_address() + row * self.size().1 + column).to_le_bytes()[offset]
            }
            _ => return None,
        })
    }

    fn first_address(&self) -> usize {
        let screen = self.machine.rows().find(|row| row.1 == Address::Screen);
        screen.map_or(0, |(range, _)| (*range.start()).into())
    }

    fn poke(&mut self, kind: Address, offset: usize, byte: u8) -> Option<()> {
        let (ink, paper) = self.mode.colours;
        if kind.draws() {
            self.needs(Visibility::OnlyOnScreen);
        }
        match kind {
            Address::Screen => self.store(self.place(offset)?, byte),
            Address::CellColours => {
                let (row, column) = self.place(offset)?;
                self.set_colours((ink, paper));
                self.screen.rows[row][column].pen.text = self.colour(byte);
            }
            Address::TextColour => self.set_colours((byte & 15, paper)),
            Address::Background(shift) => self.set_colours((ink, byte >> shift & 15)),
            Address::ReverseFlag if self.machine.make == Make::Apple => {
                self.set_reverse(byte < 128);
                self.pen.blinks = byte >> 6 == 1;
            }
            Address::ReverseFlag => self.set_reverse(byte != 0),
            Address::CharacterSet(..) => self.set_lower_case(byte & 2 != 0),
            Address::CursorRow => self.move_to(byte.into(), self.cursor().1),
            Address::CursorColumn => self.set_column(byte.into()),
            Address::CursorCell => {
                let mut bytes = [self.peek(kind, 0)?, self.peek(kind, 1)?];
                bytes[offset] = byte;
                let cell =
                    usize::from(u16::from_le_bytes(bytes)).checked_sub(self.first_address())?;
                let (row, column) = self.place(cell)?;
                self.move_to(row, column);
            }
            Address::ModeSwitches => {
                let switch = if offset < 2 {
                    &mut self.mode.has_graphics
                } else {
                    &mut self.mode.is_mixed
                };
                *switch = offset == 0 || offset == 3;
                self.redraw();
            }
            _ => {}
        }
        Some(())
    }
}

impl<N: Real> Vm<N> {
    pub fn peek_machine(&mut self, address: u16) -> Step<u8> {
        let micro = self.micro()?;
        let stored = micro.memory.get(&address).copied();
        let Some((kind, offset)) = micro.machine.address(address) else {
            return Ok(stored.unwrap_or(0));
        };
        let byte = match kind {
            Address::LastKey => Some(self.last_key()?),
            Address::KeysWaiting(_) => Some(self.count_waiting_keys()?),
            Address::HeldKey(none) => {
                Some(self.held_key_number()?.map_or(none, |number| number as u8))
            }
            Address::KeyRows => Some(self.key_rows(offset)?),
            Address::Joystick(keys, at_rest) => Some(at_rest ^ self.held_bits(keys.split(' '))?),
            Address::Clock => Some(((self.pet_clock()? * 60.0) as u32).to_be_bytes()[1 + offset]),
            Address::Raster(mask) => {
                let line = micro.memory.entry(address).or_default();
                *line = line.wrapping_add(1);
                Some(*line & mask)
            }
            Address::Noise => Some(self.devices.random.noise()),
            Address::ErrorLine => Some(self.traps.line.to_le_bytes()[offset]),
            Address::ErrorNumber => Some(self.traps.number as u8),
            Address::Strobe | Address::ModeSwitches | Address::Lacks(_, 0)
                if micro.machine.make == Make::Apple =>
            {
                self.poke_machine(address, 0)?;
                None
            }
            Address::System if stored.is_none() => {
                self.lacks("system", format_args!("address {address} is part of the machine that retrobasic does not have, so it reads as 0"));
                None
            }
            Address::Harmless | Address::System | Address::Lacks(..) => None,
            _ => self.video(|video| video.peek(kind, offset))?,
        };
        Ok(byte.or(stored).unwrap_or(0))
    }

    pub fn poke_machine(&mut self, address: u16, byte: u8) -> Step {
        let micro = self.micro()?;
        let found = micro.machine.address(address);
        if !matches!(found, Some((Address::LastKey, _))) {
            micro.memory.insert(address, byte);
        }
        let Some((kind, offset)) = found else {
            return Ok(());
        };
        let missing = match kind {
            Address::Lacks(what, bits) if bits == 0 || byte & bits != 0 => Some(what),
            Address::CharacterSet(mask, usual) if !usual.contains(&(byte & mask)) => {
                Some("characters or a screen of the program's own")
            }
            _ => None,
        };
        if let Some(what) = missing {
            self.lacks(
                what,
                format_args!("address {address} asks for {what}, which retrobasic does not have"),
            );
            return Ok(());
        }
        let byte_at = |address: u16| micro.memory.get(&address).copied().unwrap_or(0);
        match kind {
            Address::Strobe => _ = self.waiting_key(),
            Address::OnErrorFlag if byte == 0 => self.traps.handlers.clear(),
            Address::KeysWaiting(buffer) => {
                micro.keys_waiting = (buffer..)
                    .take(byte.min(10).into())
                    .map(|at| char::from(byte_at(at)))
                    .collect();
                return tell(Event::Effect(Effect::DiscardKeys));
            }
            Address::Window => {
                let first = address - offset as u16;
                let [left, width, top, bottom] =
                    std::array::from_fn(|at| usize::from(byte_at(first + at as u16)));
                self.video(|video| {
                    video.screen.set_window(Some(Window {
                        rows: top..bottom,
                        columns: left..left + width,
                    }));
                    video.needs(Visibility::OnlyOnScreen);
                })?;
            }
            Address::Harmless | Address::System | Address::Lacks(..) => {}
            _ => _ = self.video(|video| video.poke(kind, offset, byte))?,
        }
        Ok(())
    }

    /// WAIT, until a bit of the mask is set at the address, once `flipped` has been turned over.
    pub fn wait_for_bits(&mut self, address: u16, mask: u8, flipped: u8) -> Step {
        use Address::*;
        if (self.peek_machine(address)? ^ flipped) & mask != 0 {
            return Ok(());
        }
        let pause = match self.micro()?.machine.address(address) {
            Some((Raster(_) | Noise, _)) => 0.0001,
            Some((kind, _)) if kind.reads_keys() || kind == Clock => 0.01,
            // Nothing here would ever change it.
            _ => return self.needs_hardware(),
        };
        self.pc -= 1;
        tell(Event::Effect(Effect::Sleep(pause)))
    }

    /// CALL and SYS.
    pub fn call_routine(&mut self, address: u16) -> Step {
        let micro = self.micro()?;
        let [x, y, flags] =
            REGISTERS.map(|at| usize::from(micro.memory.get(&at).copied().unwrap_or(0)));
        let Some(routine) = micro.machine.routine(address) else {
            return self.needs_hardware();
        };
        match routine {
            Routine::Print(7) => tell(Event::Effect(Effect::Bell)),
            Routine::Print(code) => self.video(|video| video.print(code.into())),
            Routine::ClearScreen => self.clear_screen(),
            Routine::ClearToBottom | Routine::ClearLine => {
                self.video(|video| video.erase(routine == Routine::ClearToBottom))
            }
            Routine::Up => self.video(|video| video.up()),
            Routine::Right => self.video(|video| _ = video.advance()),
            Routine::Scroll => self.video(|video| video.scroll()),
            // With the carry flag set, it reads the cursor's place instead.
            Routine::PlaceCursor if flags & 1 == 1 => {
                let place = self.video(|video| [video.cursor().0 as u8, video.column() as u8])?;
                self.micro()?
                    .memory
                    .extend(REGISTERS.into_iter().zip(place));
                Ok(())
            }
            Routine::PlaceCursor => self.video(|video| {
                video.move_to(x, y);
                video.needs(Visibility::OnlyOnScreen);
            }),
            Routine::ClearRow => self.video(|video| {
                let (rows, columns) = video.size();
                (0..columns).for_each(|column| video.erase_cell((x.min(rows - 1), column)));
            }),
            Routine::ClearGraphics => self.video(|video| video.clear_graphics()),
            Routine::WaitForKey => self.inkey(-1.0).map(drop),
            Routine::Reset => self
                .close_all()
                .and_then(|()| tell(Event::Ended(Ending::Finished(0)))),
            Routine::Done => Ok(()),
        }
    }
}
