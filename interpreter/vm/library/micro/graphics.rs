//! The Apple's low-resolution graphics and the TRS-80's blocks, which are both bytes of the screen.

use language::source::blocks;

use super::video::{Video, Visibility};
use crate::compile::code::Operand;
use crate::library::screen::Window;
use crate::real::Real;
use crate::state::Vm;
use crate::step::Step;

/// In the Apple's blocks.
const WIDTH: usize = 40;
const HEIGHT: usize = 48;

impl Video<'_> {
    /// The low half of a byte is its upper block.
    fn plot(&mut self, x: usize, y: usize, colour: u8) {
        let (place, shift) = ((y / 2, x), y % 2 * 4);
        self.store(
            place,
            self.code_at(place) & !(15 << shift) | colour << shift,
        );
        self.needs(Visibility::OnlyOnScreen);
        self.mode.cost += 0.1;
    }

    pub fn clear_graphics(&mut self) {
        let height = if self.mode.is_mixed { WIDTH } else { HEIGHT };
        (0..height).for_each(|y| (0..WIDTH).for_each(|x| self.plot(x, y, 0)));
    }
}

impl<N: Real> Vm<N> {
    /// GR or TEXT. Each leaves the cursor in the last row.
    pub fn choose_graphics(&mut self, is_on: bool) -> Step {
        let (top, (rows, columns)) = (if is_on { 20 } else { 0 }, self.size()?);
        let window = [0, columns as u8, top as u8, rows as u8];
        self.micro()?.memory.extend((32..).zip(window));
        self.video(|video| {
            video.screen.set_window(Some(Window {
                rows: top..rows,
                columns: 0..columns,
            }));
            video.move_to(rows - 1, video.cursor().1);
            if std::mem::replace(&mut video.mode.has_graphics, is_on) || is_on {
                video.mode.is_mixed = true;
                video.redraw();
            }
            if is_on {
                video.clear_graphics();
            }
        })
    }

    pub fn set_plot_colour(&mut self, colour: Operand) -> Step {
        let colour = self.ranged(colour, "a colour", 0, 255)? as u8 & 15;
        self.video(|video| video.mode.plot_colour = colour)
    }

    /// PLOT, HLIN and VLIN, as the columns and the rows at their ends.
    pub fn plot_blocks(&mut self, across: [Operand; 2], down: [Operand; 2]) -> Step {
        let span = |ends: [Operand; 2], name: &str, size: usize| -> Step<_> {
            let [a, b] = ends.map(|end| self.ranged(end, name, 0, size - 1));
            let (a, b) = (a?, b?);
            Ok(a.min(b)..=a.max(b))
        };
        let (across, down) = (span(across, "x", WIDTH)?, span(down, "y", HEIGHT)?);
        self.video(|video| {
            let colour = video.mode.plot_colour;
            down.for_each(|y| across.clone().for_each(|x| video.plot(x, y, colour)));
        })
    }

    /// SCRN.
    pub fn block_colour(&mut self, args: &[Operand]) -> Step<u8> {
        let (x, y) = (
            self.ranged(args[0], "x", 0, WIDTH - 1)?,
            self.ranged(args[1], "y", 0, HEIGHT - 1)?,
        );
        self.video(|video| video.code_at((y / 2, x)) >> (y % 2 * 4) & 15)
    }

    /// `PR#`. Slot 3 held the card for 80 columns. What went to any other is shown on the screen.
    pub fn choose_slot(&mut self, slot: usize) -> Step {
        if slot != 3 {
            return Ok(());
        }
        let (rows, columns) = (24, 80);
        self.rules.display.size = Some((rows, columns));
        self.micro()?.memory.insert(33, columns as u8);
        self.video(|video| {
            video.screen.resize(rows, columns);
            video.screen.set_window(Some(Window {
                rows: 0..rows,
                columns: 0..columns,
            }));
        })
    }

    /// The cell that holds one of the TRS-80's pixels, the pixel's bit, and the bits that are on.
    fn pixel(&mut self, args: &[Operand]) -> Step<((usize, usize), u8, u8)> {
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
        let place = (y / 3, x / 2);
        let code = self.video(|video| video.code_at(place))?;
        Ok((
            place,
            1 << (y % 3 * 2 + x % 2),
            code.saturating_sub(blocks::FIRST),
        ))
    }

    pub fn set_pixel(&mut self, args: &[Operand], is_on: bool) -> Step {
        let (place, bit, pixels) = self.pixel(args)?;
        let pixels = if is_on { pixels | bit } else { pixels & !bit };
        self.video(|video| {
            video.store(place, blocks::FIRST + pixels);
            video.needs(Visibility::OnlyOnScreen);
        })
    }

    pub fn point(&mut self, args: &[Operand]) -> Step<f64> {
        let (_, bit, pixels) = self.pixel(args)?;
        Ok(self.truth(pixels & bit != 0))
    }
}
