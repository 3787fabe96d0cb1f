//! What each machine does with the codes that have no shape.

use language::dialects::machines::Make;

use super::video::{Video, Visibility};

/// Commodore's code for each colour of the text.
const COLOUR_CODES: [u32; 16] = [
    144, 5, 28, 159, 156, 30, 31, 158, 129, 149, 150, 151, 152, 153, 154, 155,
];

impl Video<'_> {
    /// Prints a character, or obeys it.
    pub fn print(&mut self, character: char) {
        match self.machine.make {
            Make::Apple => self.print_on_apple(character),
            Make::Commodore => self.print_on_commodore(character),
            Make::Tandy => self.print_on_tandy(character),
        }
    }

    fn print_on_apple(&mut self, character: char) {
        // The machine sets the top bit of every code.
        let character = u8::try_from(character).map_or(character, |code| char::from(code & 127));
        match u32::from(character) {
            7 => self
                .transcript
                .iter_mut()
                .for_each(|transcript| transcript.text.push(character)),
            8 => self.retreat(),
            10 => self.down(),
            13 => self.next_row(),
            ..32 | 127 => {}
            _ => self.put(character),
        }
    }

    fn print_on_commodore(&mut self, character: char) {
        let code = u32::from(character);
        match code {
            13 | 141 => {
                self.pen.reverse = false;
                self.next_line();
            }
            17 => self.down(),
            145 => self.up(),
            29 => _ = self.advance(),
            157 => self.retreat(),
            19 => {
                self.go_home();
                self.needs(Visibility::OnlyOnScreen);
            }
            147 => {
                self.clear();
                self.needs(Visibility::OnlyAsStyle);
            }
            18 | 146 => self.set_reverse(code == 18),
            14 | 142 => self.set_lower_case(code == 14),
            20 if self.cursor() != (0, 0) => {
                self.retreat();
                self.erase_cell(self.cursor());
                self.transcribe();
                let (row, column) = self.cursor();
                self.screen.rows[row][column..].rotate_left(1);
            }
            148 => {
                let (row, column) = self.cursor();
                self.screen.rows[row][column..].rotate_right(1);
                self.erase_cell((row, column));
            }
            ..32 | 128..160 => {
                if let Some(colour) = COLOUR_CODES.iter().position(|&known| known == code) {
                    self.set_colours((colour as u8, self.mode.colours.1));
                }
            }
            _ => self.put(character),
        }
    }

    pub fn set_reverse(&mut self, is_on: bool) {
        self.pen.reverse = is_on;
        if is_on {
            self.needs(Visibility::OnlyAsStyle);
        }
    }

    pub fn set_lower_case(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.mode.has_lower_case, is_on) != is_on {
            self.redraw();
        }
    }

    fn print_on_tandy(&mut self, character: char) {
        let (row, column) = self.cursor();
        match u32::from(character) {
            8 => {
                self.retreat();
                self.erase_cell(self.cursor());
                self.transcribe();
            }
            10..=13 => {
                self.next_row();
                self.erase(false);
            }
            code @ (14 | 15) => self.screen.shows_cursor = code == 14,
            23 => {
                self.mode.is_wide = true;
                self.move_to(row, column.next_multiple_of(2));
            }
            24 => self.retreat(),
            25 => _ = self.advance(),
            26 => self.down(),
            27 => self.up(),
            28 => {
                self.go_home();
                self.needs(Visibility::OnlyAsStyle);
            }
            29 => self.move_to(row, 0),
            code @ (30 | 31) => self.erase(code == 31),
            ..32 => {}
            code @ 192..256 => (192..code).for_each(|_| self.put(' ')),
            _ => self.put(character),
        }
    }
}
