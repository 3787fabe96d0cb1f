//! Loading the listing that a command names, and saying what is wrong with it.

use std::io;
use std::path::Path;

use language::dialects::Dialect;
use language::resolve::Program;
use language::{include, limits};
use play::games::{self, Game};
use play::messages;
use play::recording::Recording;

use super::output::{colours, say};
use super::{beside, disk};

/// The bundled game of this name, unless a file has the name.
pub fn bundled(path: &Path) -> Option<&'static Game> {
    let game = games::named(path.to_str()?)?;
    (!path.exists() || path.is_dir()).then_some(game)
}

pub fn read_listing(path: &Path) -> Result<Vec<u8>, String> {
    match bundled(path) {
        Some(game) => Ok(game.source.into()),
        None => {
            disk::read(path, limits::FILE_BYTES).map_err(|error| disk::cannot("read", path, &error))
        }
    }
}

pub fn parse(path: &Path, bytes: &[u8], dialect: Option<Dialect>) -> Result<Program, String> {
    let program = messages::parse(&path.to_string_lossy(), bytes, dialect)?;
    Ok(include::expand(program, &mut |wanted| {
        beside::listing(path, wanted)
    }))
}

pub fn load(path: &Path, dialect: Option<Dialect>) -> Result<Program, String> {
    parse(path, &read_listing(path)?, dialect)
}

/// Shows the loader's warnings and its choice of dialect.
pub fn show_warnings(program: &Program) {
    for warning in messages::warnings(program) {
        say(&warning);
    }
}

pub fn show_errors(errors: &[language::diagnostic::Diagnostic], program: &Program) {
    let colour = colours(&io::stderr());
    for error in errors {
        say(&(error.render(&program.listing, colour) + "\n"));
    }
}

/// Shows all that keeps a program from starting, and fails if anything does.
pub fn admit(program: &Program) -> Result<(), String> {
    messages::admit(program, colours(&io::stderr()), say)
}

/// A recording, a script or a file of numbers.
pub fn read_text(path: &Path) -> Result<String, String> {
    disk::read_text(path, limits::RECORDING_BYTES)
        .map_err(|error| disk::cannot("read", path, &error))
}

pub fn read_recording(path: &Path) -> Result<Recording, String> {
    Recording::parse(&read_text(path)?).map_err(|why| format!("{}: {why}", path.display()))
}
