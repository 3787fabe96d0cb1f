//! What a program's data folder is called. The command and ports both go by this.

use std::path::Path;

use language::resolve::Program;

use crate::games::{self, GAMES};

/// Begins the name of a folder that is not called after its listing's file. So a listing cannot
/// name its way into a bundled game's folder, or into that of a program that names none.
const OWN: &str = "own.";

#[derive(Default)]
pub struct FolderName {
    /// The listing's file name without its extension.
    pub stem: String,
    /// What the folder is called if the program chooses no name, and no other listing has this.
    pub usual: String,
    /// From OPTION FOLDER.
    pub chosen: Option<String>,
    /// A bundled game has one folder, wherever its listing is.
    pub is_bundled: bool,
}

impl FolderName {
    pub fn of(program: &Program, path: &Path) -> Self {
        let mut stem = String::from(path.file_stem().unwrap_or_default().to_string_lossy());
        // Dots alone would name the folder above.
        if stem.chars().all(|c| c == '.') {
            stem = "untitled".into();
        }
        // Some disks ignore case, and Windows drops dots and spaces at the end.
        let folded = stem.trim_end_matches(['.', ' ']).to_uppercase();
        let namesake = GAMES.iter().find(|game| game.name.to_uppercase() == folded);
        let copied = games::with_text(program.listing.own_text());
        let is_bundled = namesake.zip(copied).is_some_and(|(a, b)| a.name == b.name);
        let usual = match namesake {
            Some(game) if !is_bundled => format!("{OWN}{}", game.name),
            // The command keeps its own notes in hidden folders.
            _ if stem.starts_with('.') => format!("{OWN}{stem}"),
            _ => stem.clone(),
        };
        let chosen = program.data_folder.as_ref().filter(|_| !is_bundled);
        Self {
            stem,
            usual,
            chosen: chosen.map(|name| format!("{OWN}{name}")),
            is_bundled,
        }
    }

    pub fn name(&self) -> Result<&str, &'static str> {
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ' ');
        match &self.chosen {
            None => Ok(&self.usual),
            Some(name) if name != OWN && name.chars().all(is_plain) => Ok(name),
            Some(_) => Err(
                "the name in OPTION FOLDER may have only letters, digits, spaces, `-`, `_` and `.`",
            ),
        }
    }
}

/// The data folder of a listing that has no namesake.
pub fn data_folder(program: &Program) -> String {
    let names = FolderName::of(program, Path::new(&program.listing.source.name));
    names.name().unwrap_or(&names.usual).into()
}

/// FNV-1a, which is the same on every system and in every release.
pub fn checksum(text: &str) -> String {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}
