//! Turns changes in the screen model into the bytes that make a terminal show them.

use std::io;
use std::sync::LazyLock;

use anstyle::{Ansi256Color, Color, Reset, RgbColor, Style};
use anstyle_lossy::{palette, rgb_to_ansi, rgb_to_xterm};
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::terminal::{Clear, ClearType};
use vm::screen::{Cell, Colour, Pen, RIGHT_HALF, Screen};

use super::output::{colour_allowed, obeys_escapes};

/// What the terminal shows now.
pub struct Painter {
    rows: Vec<Vec<Cell>>,
    pen: Pen,
    /// Row and column, if known.
    cursor: Option<(usize, usize)>,
    shows_cursor: bool,
    /// The first row of the screen that is in view.
    top: usize,
}

impl Painter {
    /// Also gives the bytes that blank the terminal, so that what it shows is known.
    pub fn new((rows, columns): (usize, usize)) -> (Self, String) {
        let rows = vec![vec![Cell::BLANK; columns]; rows];
        let blank = format!(
            "{}{Hide}{}",
            pen_codes(Pen::default()),
            Clear(ClearType::All)
        );
        (
            Self {
                rows,
                pen: Pen::default(),
                cursor: None,
                shows_cursor: false,
                top: 0,
            },
            blank,
        )
    }

    pub fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows.first().map_or(0, Vec::len))
    }

    /// Keeps the cursor's row in view, for a screen that is taller than the terminal.
    pub fn follow_cursor(&mut self, screen: &Screen) {
        let row = screen.cursor.0.clamp(0, screen.rows.len() as i64 - 1) as usize;
        self.top = self
            .top
            .clamp((row + 1).saturating_sub(self.rows.len()), row);
    }

    pub fn paint(&mut self, screen: &Screen) -> String {
        let mut out = String::new();
        for (row, cells) in screen
            .rows
            .iter()
            .skip(self.top)
            .enumerate()
            .take(self.rows.len())
        {
            for (column, &cell) in cells.iter().enumerate().take(self.rows[row].len()) {
                let has_changed = std::mem::replace(&mut self.rows[row][column], cell) != cell;
                // The left half of a wide character paints both.
                if has_changed && cell.character != RIGHT_HALF {
                    self.show_cursor(false, &mut out);
                    self.move_to((row, column), &mut out);
                    put(cell, &mut self.pen, &mut out);
                    // Terminals disagree about the widths of other characters.
                    let is_narrow = matches!(cell.character, '\0'..='~' | '▀' | '▄' | '█');
                    self.cursor = is_narrow.then_some((row, column + 1));
                }
            }
        }
        let cursor = usize::try_from(screen.cursor.0 - self.top as i64)
            .ok()
            .zip(usize::try_from(screen.cursor.1).ok());
        let visible = cursor.filter(|&(row, column)| {
            screen.shows_cursor && self.rows.get(row).is_some_and(|cells| column < cells.len())
        });
        if let Some(position) = visible {
            self.move_to(position, &mut out);
        }
        self.show_cursor(visible.is_some(), &mut out);
        out
    }

    fn move_to(&mut self, (row, column): (usize, usize), out: &mut String) {
        if self.cursor.replace((row, column)) != Some((row, column)) {
            out.push_str(&MoveTo(column as u16, row as u16).to_string());
        }
    }

    fn show_cursor(&mut self, shown: bool, out: &mut String) {
        if std::mem::replace(&mut self.shows_cursor, shown) != shown {
            out.push_str(&if shown {
                Show.to_string()
            } else {
                Hide.to_string()
            });
        }
    }
}

static HAS_COLOUR: LazyLock<bool> = LazyLock::new(colour_allowed);

fn put(cell: Cell, pen: &mut Pen, out: &mut String) {
    let cell = if *HAS_COLOUR { cell } else { cell.shape() };
    if std::mem::replace(pen, cell.pen) != cell.pen {
        out.push_str(&pen_codes(cell.pen));
    }
    if cell.character != RIGHT_HALF {
        out.push(cell.character);
    }
}

pub fn pen_codes(pen: Pen) -> String {
    let mut style = Style::new();
    if *HAS_COLOUR {
        style = style.fg_color(pen.text.map(nearest));
        style = style.bg_color(pen.background.map(nearest));
    }
    if pen.reverse {
        style = style.invert();
    }
    if pen.blinks {
        style = style.blink();
    }
    format!("{Reset}{style}")
}

/// The nearest colour that the terminal has.
fn nearest(colour: Colour) -> Color {
    static COLOURS: LazyLock<u16> = LazyLock::new(crossterm::style::available_color_count);
    /// COLOR's numbers are the PC's, which has red and blue the other way round.
    const ANSI_OF_PC: [u8; 16] = [0, 4, 2, 6, 1, 5, 3, 7, 8, 12, 10, 14, 9, 13, 11, 15];
    match colour {
        Colour::Numbered(number) => {
            let colour = Ansi256Color(ANSI_OF_PC[usize::from(number % 16)]);
            colour.into_ansi().map_or(colour.into(), Color::from)
        }
        Colour::Rgb(red, green, blue) => match (RgbColor(red, green, blue), *COLOURS) {
            (colour, 257..) => colour.into(),
            (colour, 256) => rgb_to_xterm(colour).into(),
            (colour, _) => rgb_to_ansi(colour, palette::VGA).into(),
        },
    }
}

/// The screen as ordinary lines of coloured text.
pub fn as_lines(screen: &Screen) -> String {
    if !obeys_escapes(&io::stdout()) {
        return screen.text();
    }
    let (mut out, mut pen) = (String::new(), Pen::default());
    for row in screen.trimmed() {
        let line_end = Cell {
            character: '\n',
            ..Cell::BLANK
        };
        row.iter()
            .chain([&line_end])
            .for_each(|&cell| put(cell, &mut pen, &mut out));
    }
    out
}
