//! What the prompt needs from a front end.

use std::path::Path;

use language::resolve::Program;
use vm::Settings;
use vm::event::Ending;
use vm::screen::Screen;

use crate::run::Run;

pub enum Typed {
    Line(String),
    Cancelled,
    Ended,
}

/// Each failure is a message for the user.
pub trait Host {
    /// Whether a person is typing the lines.
    fn is_typed(&self) -> bool;
    /// Whether a line that is offered can be edited.
    fn can_edit(&self) -> bool;
    /// Whether what [`Host::say`] is given may be coloured.
    fn has_colour(&self) -> bool;
    /// Reads one line, which starts out as `draft`.
    fn read(&mut self, question: &str, draft: &str) -> Result<Typed, String>;
    /// Takes one line for stderr.
    fn say(&mut self, line: &str);
    /// Takes text for stdout.
    fn show(&mut self, text: &str) -> Result<(), String>;
    fn show_screen(&mut self, screen: &Screen) -> Result<(), String>;

    fn is_file(&self, path: &Path) -> bool;
    /// The bytes of a file, or of the bundled game of that name.
    fn read_listing(&mut self, path: &Path) -> Result<Vec<u8>, String>;
    /// The name and the bytes of a file that the program at `path` includes.
    fn read_included(&self, path: &Path, wanted: &str) -> Result<(String, Vec<u8>), String>;
    fn write_listing(&mut self, path: &Path, bytes: &[u8]) -> Result<(), String>;

    /// Gets ready for a new run of a program that is kept at `path`.
    fn prepare(&mut self, program: &Program, path: &Path) -> Result<Settings, String>;
    /// Runs it until it ends or pauses.
    fn drive(&mut self, run: &mut Run) -> Ending;
}
