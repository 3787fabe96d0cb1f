//! A progress bar on stderr.

use std::io::{self, IsTerminal, Write};

use language::diagnostic::{excerpt, printable};

const WIDTH: usize = 24;

/// It is redrawn on a terminal. Elsewhere, each stage gets one line.
#[derive(Default)]
pub struct Progress {
    stage: String,
    percent: usize,
    /// How many characters are showing.
    shown: usize,
}

impl Progress {
    pub fn show(&mut self, stage: &str, share: f64) {
        let percent = (share.min(1.0) * 100.0) as usize;
        if (stage, percent) == (&self.stage, self.percent) {
            return;
        }
        if io::stderr().is_terminal() {
            let bar = "#".repeat(percent * WIDTH / 100);
            // A line that wrapped could not be drawn over.
            let name = printable(&excerpt(stage));
            self.draw(&format!("[{bar:WIDTH$}] {percent:3}% {name}"));
        } else if stage != self.stage {
            _ = writeln!(io::stderr(), "{}...", printable(stage));
        }
        (self.stage, self.percent) = (stage.into(), percent);
    }

    /// Spaces rub out the old line, because every terminal understands them.
    fn draw(&mut self, line: &str) {
        _ = write!(io::stderr(), "\r{line:0$}\r", self.shown);
        self.shown = line.chars().count();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown > 0 {
            self.draw("");
        }
    }
}
