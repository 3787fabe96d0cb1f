//! Line editing and history at the READY prompt.

use std::io;

use language::limits;
use play::prompt::Typed;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};
use unicode_width::UnicodeWidthStr;

use super::keyboard::Keyboard;
use super::output::say;
use super::signals::SIGNALS;

pub struct Editor {
    editor: DefaultEditor,
    /// What the program has printed since its last line end, or as much of it as could matter.
    open_line: String,
}

impl Editor {
    pub fn new() -> Result<Self, String> {
        // What is typed is shown on the terminal even if stdout is a file.
        let config = Config::builder().behavior(Behavior::PreferTerm).build();
        let editor = DefaultEditor::with_config(config)
            .map_err(|error| format!("cannot use the terminal: {error}"))?;
        let open_line = String::new();
        Ok(Self { editor, open_line })
    }

    /// Reads one line. If many are pasted, `keyboard` keeps the others.
    pub fn read(
        &mut self,
        keyboard: &mut Keyboard,
        prompt: &str,
        draft: &str,
    ) -> Result<Typed, String> {
        self.open_line.clear();
        match SIGNALS.while_editing(|| self.editor.readline_with_initial(prompt, (draft, ""))) {
            Ok(text) => {
                let mut lines = text.lines();
                let first = lines.next().unwrap_or_default();
                lines.for_each(|line| keyboard.keep_ahead(line));
                Ok(Typed::Line(first.into()))
            }
            Err(ReadlineError::Interrupted) => Ok(Typed::Cancelled),
            Err(ReadlineError::Eof) => Ok(Typed::Ended),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                say("that line is not UTF-8 text");
                Ok(Typed::Cancelled)
            }
            Err(error) => Err(format!("cannot read the terminal: {error}")),
        }
    }

    pub fn remember(&mut self, line: &str) {
        _ = self.editor.add_history_entry(line);
    }

    pub fn note_output(&mut self, text: &str) {
        let last_line = text.rsplit(['\r', '\n']).next().unwrap_or_default();
        if last_line.len() < text.len() {
            self.open_line.clear();
        }
        if self.open_line.len() < 4 * limits::SCREEN_SIDE {
            self.open_line.push_str(last_line);
        }
    }

    /// The editor draws its whole row again, so it needs INPUT's question. This gives that, if the
    /// question is plain text that fits one row.
    pub fn question(&self, columns: usize) -> Option<String> {
        let fits = self.open_line.width() < columns && !self.open_line.contains(char::is_control);
        fits.then(|| self.open_line.clone())
    }
}
