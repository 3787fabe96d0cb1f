//! Pixels, as a view of the screen: each cell holds two, one above the other.
//!
//! Nothing is kept but the cells. So text and pixels cover each other, and CLS clears both.

use super::screen::{Cell, Colour, Pen, RIGHT_HALF, Screen};
use crate::compile::code::Operand;
use crate::real::Real;
use crate::state::Vm;
use crate::step::{Cause, Step, fault, unexpected};

const BLACK: Colour = Colour::Numbered(0);
const WHITE: Colour = Colour::Numbered(7);

/// `None` is the terminal's own background.
type Pixel = Option<Colour>;

impl Cell {
    /// The top and the bottom. Text counts as its background.
    fn pixels(self) -> [Pixel; 2] {
        let (mut ink, mut paper) = (self.pen.text.or(Some(WHITE)), self.pen.background);
        if self.pen.reverse {
            (ink, paper) = (paper, ink);
        }
        match self.character {
            '▀' => [ink, paper],
            '▄' => [paper, ink],
            '█' => [ink, ink],
            _ => [paper, paper],
        }
    }

    /// The character shows which pixels differ from `background`, so the shape needs no colours.
    fn of_pixels([top, bottom]: [Pixel; 2], background: Pixel) -> Self {
        let lit = |pixel: Pixel| {
            Some(pixel.unwrap_or(BLACK)).filter(|&colour| colour != background.unwrap_or(BLACK))
        };
        let (character, text, background, reverse) = match (lit(top), lit(bottom)) {
            (None, None) => (' ', None, top.or(bottom), false),
            (ink, None) => ('▀', ink, bottom, false),
            (None, ink) => ('▄', ink, top, false),
            (top, bottom) if top == bottom => ('█', top, top, false),
            // It looks like `▀`, but `shape` can tell that both halves are lit.
            (top, bottom) => ('▄', top, bottom, true),
        };
        let pen = Pen {
            text,
            background,
            reverse,
            ..Pen::default()
        };
        Self {
            character,
            pen,
            code: None,
        }
    }

    /// The cell to show where there are no colours.
    pub fn shape(self) -> Self {
        match (self.character, self.pen) {
            (
                '▄',
                Pen {
                    text: Some(_),
                    background: Some(_),
                    reverse: true,
                    ..
                },
            ) => Self {
                character: '█',
                ..Self::BLANK
            },
            _ => self,
        }
    }
}

impl Screen {
    /// The width and the height in pixels.
    fn pixel_size(&self) -> [f64; 2] {
        [self.rows[0].len() as f64, 2.0 * self.rows.len() as f64]
    }

    /// The outer `None` is for a pixel that is off the screen.
    pub fn pixel(&self, x: i64, y: i64) -> Option<Pixel> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        Some(self.rows.get(y / 2)?.get(x)?.pixels()[y % 2])
    }

    /// `background` is the colour that counts as unlit. What is off the screen is clipped.
    pub fn set_pixel(&mut self, x: i64, y: i64, colour: Pixel, background: Pixel) {
        let (Ok(x), Ok(y)) = (usize::try_from(x), usize::try_from(y)) else {
            return;
        };
        let Some(row) = self.rows.get_mut(y / 2).filter(|row| x < row.len()) else {
            return;
        };
        // Half of a wide character cannot be shown.
        if row[x].character == RIGHT_HALF {
            row[x - 1].character = ' ';
        } else if let Some(orphan) = row.get_mut(x + 1).filter(|c| c.character == RIGHT_HALF) {
            orphan.character = ' ';
        }
        let mut pixels = row[x].pixels();
        pixels[y % 2] = colour;
        row[x] = Cell::of_pixels(pixels, background);
    }
}

/// The screen, with the colours that one statement draws in.
struct Brush<'a> {
    screen: &'a mut Screen,
    colour: Pixel,
    background: Pixel,
}

impl Brush<'_> {
    fn plot(&mut self, x: f64, y: f64) {
        self.screen
            .set_pixel(x as i64, y as i64, self.colour, self.background);
    }
}

/// The whole numbers from one end to the other that are on a screen of this size.
fn visible(a: f64, b: f64, size: f64) -> impl Iterator<Item = f64> + Clone {
    (a.min(b).max(0.0) as i64..=a.max(b).min(size - 1.0) as i64).map(|at| at as f64)
}

impl<N: Real> Vm<N> {
    /// They round down, so that a thing which moves off the left edge does not linger at 0.
    fn coordinates<const COUNT: usize>(&self, args: &[Operand]) -> [f64; COUNT] {
        std::array::from_fn(|at| self.number(args[at]).floor().clamp(-1e15, 1e15))
    }

    /// With no colour given, it has that of the text.
    fn brush(&mut self, colour: Option<&Operand>) -> Step<Brush<'_>> {
        let pen = self.devices.pen;
        let colour = colour.map_or(Ok(pen.text.or(Some(WHITE))), |&given| self.colour(given))?;
        self.open_screen()?;
        let Some(screen) = &mut self.devices.screen else {
            return unexpected();
        };
        Ok(Brush {
            screen,
            colour,
            background: pen.background,
        })
    }

    pub fn pset(&mut self, args: &[Operand]) -> Step {
        let [x, y] = self.coordinates(args);
        self.brush(args.get(2))?.plot(x, y);
        Ok(())
    }

    pub fn pixel_at(&mut self, args: &[Operand]) -> Step<f64> {
        let [x, y] = self.coordinates(args);
        let pixel = self.brush(None)?.screen.pixel(x as i64, y as i64);
        Ok(pixel.map_or(-1.0, |pixel| pixel.unwrap_or(BLACK).number()))
    }

    /// It has one pixel at each step along its longer side.
    pub fn draw_line(&mut self, args: &[Operand]) -> Step {
        let [x1, y1, x2, y2] = self.coordinates(args);
        let mut brush = self.brush(args.get(4))?;
        let [width, height] = brush.screen.pixel_size();
        if (x2 - x1).abs() > (y2 - y1).abs() {
            for x in visible(x1, x2, width) {
                brush.plot(x, (y1 + (x - x1) * (y2 - y1) / (x2 - x1) + 0.5).floor());
            }
        } else {
            let rise = if y1 == y2 { 1.0 } else { y2 - y1 };
            for y in visible(y1, y2, height) {
                brush.plot((x1 + (y - y1) * (x2 - x1) / rise + 0.5).floor(), y);
            }
        }
        self.fuel -= width as i64;
        Ok(())
    }

    pub fn draw_box(&mut self, args: &[Operand]) -> Step {
        let [x1, y1, x2, y2] = self.coordinates(args);
        let mut brush = self.brush(args.get(4))?;
        let [width, height] = brush.screen.pixel_size();
        let (across, down) = (visible(x1, x2, width), visible(y1, y2, height));
        for y in down.clone() {
            across.clone().for_each(|x| brush.plot(x, y));
        }
        self.fuel -= (across.count() * down.count()) as i64;
        Ok(())
    }

    pub fn draw_sprite(&mut self, args: &[Operand]) -> Step {
        let ([left, top], picture) = (self.coordinates(args), self.string(args[2]));
        self.fuel -= picture.len() as i64;
        let mut brush = self.brush(args.get(3))?;
        let (given, rows) = (brush.colour, picture.split_terminator('/'));
        let width = rows.clone().next().map_or(0, |first| first.chars().count());
        for (y, row) in rows.enumerate() {
            let length = row.chars().count();
            if length != width {
                let row = y + 1;
                return fault(
                    Cause::Argument,
                    format!(
                        "a sprite's rows must be equally long: row 1 has {width} and row {row} has {length}"
                    ),
                );
            }
            for (x, code) in row.chars().enumerate() {
                brush.colour = match (code, code.to_digit(16)) {
                    ('.' | ' ', _) => continue,
                    ('#', _) => given,
                    (_, Some(digit)) => Some(Colour::Numbered(digit as u8)),
                    _ => {
                        return fault(
                            Cause::Argument,
                            format!(
                                "a sprite has 0 to 9 and A to F for colours, `#`, `.` for clear and `/` between rows, not {code:?}"
                            ),
                        );
                    }
                };
                brush.plot(left + x as f64, top + y as f64);
            }
        }
        Ok(())
    }
}
