//! Shows a reply while it is typed and edited.

use crossterm::cursor::{MoveToColumn, MoveUp};
use play::Halt;
use play::keys::Line;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
use vm::event::Answer;
use vm::screen::{Pen, Screen};

use super::{Terminal, gone, size};
use crate::keyboard::{Keyboard, deadline_in};
use crate::output::send;

impl Terminal {
    /// Off the screen, the reply starts at `column`, and Enter is echoed as `line_end`.
    pub fn edit_line(
        &mut self,
        keyboard: &mut Keyboard,
        limit: Option<f64>,
        (column, line_end): (usize, &str),
        mut screen: Option<&Screen>,
    ) -> Result<Answer, Halt> {
        if self.printed.is_some() {
            // The reply is typed under the screen, which is not printed again for each key.
            self.paint(screen.take())?;
        }
        let (mut line, deadline) = (Line::default(), limit.and_then(deadline_in));
        // A dumb terminal can go back only along its row.
        let width = if self.printed.is_some() {
            usize::MAX
        } else {
            size().1
        };
        let mut echo = Echo {
            start: column % width,
            width,
            ..Echo::default()
        };
        loop {
            let preview = screen.map(|screen| with_reply(screen, &line));
            let key = match self.try_key(keyboard, deadline, preview.as_ref())? {
                Some(Answer::Key(key)) => key,
                Some(timeout) => return Ok(timeout),
                None => continue,
            };
            match &*key {
                // A Ctrl-D that was typed before the terminal was taken over arrives as NUL.
                "\x04" | "\0" if line.text.is_empty() => return Err(Halt::InputEnded),
                "\r" => line.cursor = line.text.len(),
                key => line.press(key, &keyboard.replies),
            }
            if screen.is_none() {
                let ending = if key == "\r" { line_end } else { "" };
                send(echo.update(&line) + ending).map_err(gone)?;
            }
            if key == "\r" {
                keyboard.remember(&line.text);
                return Ok(Answer::Line(line.text));
            }
        }
    }
}

fn with_reply(screen: &Screen, line: &Line) -> Screen {
    let (mut preview, (before, after)) = (screen.clone(), line.text.split_at(line.cursor));
    preview.write(before, Pen::default());
    let cursor = preview.cursor;
    preview.write(after, Pen::default());
    (preview.cursor, preview.shows_cursor) = (cursor, true);
    preview
}

/// What the terminal shows of a reply, which may run over several rows.
#[derive(Default)]
struct Echo {
    start: usize,
    width: usize,
    text: String,
    cursor: usize,
    /// Where the cursor is, in cells from the start of the first row.
    cell: usize,
}

impl Echo {
    /// Goes back to the first difference, and writes the rest again.
    fn update(&mut self, line: &Line) -> String {
        let (mut out, mut same) = (String::new(), self.cursor.min(line.cursor));
        if self.text.is_empty() {
            self.cell = self.start;
        }
        if self.text.as_bytes()[..same] != line.text.as_bytes()[..same]
            || !line.text.is_char_boundary(same)
        {
            same = 0;
        }
        let old_end = self.after(self.cell, &self.text[self.cursor..]);
        if same < self.cursor {
            self.go_back(self.after(self.start, &line.text[..same]), &mut out);
        }
        let cursor = self.after(self.cell, &line.text[same..line.cursor]);
        let end = self.after(cursor, &line.text[line.cursor..]);
        let written = line.text[same..].to_string() + &" ".repeat(old_end.saturating_sub(end));
        self.cell = end.max(old_end);
        out += &written;
        // A terminal stays on a full row until there is more to show.
        if written.width() > 0 && self.cell.is_multiple_of(self.width) {
            out += " \r";
        }
        self.go_back(cursor, &mut out);
        self.text.clone_from(&line.text);
        self.cursor = line.cursor;
        out
    }

    /// The cell that follows `text`. A wide character does not straddle two rows.
    fn after(&self, cell: usize, text: &str) -> usize {
        text.chars().fold(cell, |cell, character| {
            let cells = character.width().unwrap_or(0);
            cell + cells + usize::from(cell % self.width + cells > self.width)
        })
    }

    fn go_back(&mut self, cell: usize, out: &mut String) {
        match self.cell / self.width - cell / self.width {
            0 => out.push_str(&"\x08".repeat(self.cell - cell)),
            rows => {
                let column = (cell % self.width) as u16;
                out.push_str(&format!("{}{}", MoveUp(rows as u16), MoveToColumn(column)));
            }
        }
        self.cell = cell;
    }
}
