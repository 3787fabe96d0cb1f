//! The folder where a program keeps its files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use language::resolve::Program;
use play::games::{self, GAMES};

use super::system;

/// Begins the name of a folder that is not called after its listing's file. So a listing cannot
/// name its way into a bundled game's folder, or into that of a program that names none.
const OWN: &str = "own.";

#[derive(Default)]
pub struct DataFolder {
    /// The listing's file name without its extension.
    stem: String,
    own_name: Option<String>,
}

impl DataFolder {
    pub fn of(program: &Program, path: &Path) -> Self {
        let mut stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // Dots alone would name the folder above.
        if stem.chars().all(|c| c == '.') {
            stem = "untitled".into();
        }
        // Some disks ignore case, and Windows drops dots and spaces at the end.
        let folded = stem.trim_end_matches(['.', ' ']).to_uppercase();
        let owner = GAMES.iter().find(|game| game.name.to_uppercase() == folded);
        let game = games::with_text(&program.listing.source.text);
        let own_name = match (owner, game) {
            (Some(owner), Some(game)) if owner.name == game.name => None,
            _ => program
                .data_folder
                .clone()
                .or(owner.map(|owner| owner.name.into())),
        };
        let stem = stem.into();
        Self { stem, own_name }
    }

    /// Where it is. It need not exist yet.
    pub fn path(&self) -> io::Result<PathBuf> {
        let root = root()?;
        let by_file_name = root.join(&self.stem);
        let Some(name) = &self.own_name else {
            return Ok(by_file_name);
        };
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ' ');
        if name.is_empty() || !name.chars().all(is_plain) {
            return Err(io::Error::other(
                "the name in OPTION FOLDER may have only letters, digits, spaces, `-`, `_` and `.`",
            ));
        }
        let own = root.join(format!("{OWN}{name}"));
        if !own.exists() && by_file_name.is_dir() {
            // The program may have stored files there before it had a folder of its own.
            let draft = tempfile::tempdir_in(&root)?;
            let copy = draft.path().join("copy");
            copy_folder(&by_file_name, &copy)?;
            // Another run may have been quicker.
            if let Err(error) = fs::rename(copy, &own)
                && !own.exists()
            {
                return Err(error);
            }
        }
        Ok(own)
    }
}

/// The folder that holds every program's.
fn root() -> io::Result<PathBuf> {
    match std::env::var_os("RETROBASIC_DATA") {
        Some(folder) if !folder.is_empty() => Ok(folder.into()),
        _ => directories::BaseDirs::new()
            .map(|base| base.data_dir().join("retrobasic"))
            .ok_or(io::Error::other("the user has no home folder")),
    }
}

/// Links are left out.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    system::create_private_folder(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        let (kind, copy) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
