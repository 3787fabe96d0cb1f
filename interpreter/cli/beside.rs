//! The files in a listing's own folder that it may read: those that it names, and no others.

use std::collections::BTreeMap;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use language::diagnostic::printable;
use language::limits;
use language::resolve::Program;
use play::files::named;
use play::games;

use super::output::say;
use super::{disk, system};

/// The ordinary files that are not hidden. A bundled game has none.
fn neighbours(listing: &Path) -> Result<Vec<PathBuf>, String> {
    if !listing.is_file() {
        return Ok(Vec::new());
    }
    let entries = listing.with_file_name(".").read_dir();
    let entries = entries.map_err(|error| disk::cannot("read the folder of", listing, &error))?;
    // An entry's own type says if it is a link, which could lead out of the folder.
    let is_plain = |entry: &DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_file()) && !system::is_hidden(entry)
    };
    let names = entries
        .flatten()
        .filter(is_plain)
        .map(|entry| entry.file_name());
    Ok(names.map(|name| listing.with_file_name(name)).collect())
}

/// The old systems ignored case.
fn find<'a>(files: &'a [PathBuf], wanted: &str) -> Option<&'a PathBuf> {
    let name = |path: &PathBuf| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let alike = files
        .iter()
        .filter(|path| name(path).to_lowercase() == wanted.to_lowercase());
    alike.min_by_key(|path| (name(path) != wanted, *path))
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    disk::read(path, limits::FILE_BYTES).map_err(|error| disk::cannot("read", path, &error))
}

/// The name and the bytes of a listing for INCLUDE or CHAIN.
pub fn listing(first: &Path, wanted: &str) -> Result<(String, Vec<u8>), String> {
    match find(&neighbours(first)?, wanted) {
        Some(path) => Ok((path.to_string_lossy().into(), read(path)?)),
        None => games::library(wanted),
    }
}

/// Those that the program's OPENs spell out, by the names that they use.
pub fn data_files(program: &Program, listing: &Path) -> BTreeMap<String, Vec<u8>> {
    let names = named::to_read(program);
    if names.is_empty() {
        return BTreeMap::new();
    }
    let files = neighbours(listing).unwrap_or_default();
    let found = names.into_iter().filter_map(|name| {
        let bytes = read(find(&files, &name)?);
        let bytes = bytes.inspect_err(|why| say(&printable(&format!("warning: {why}"))));
        Some((name, bytes.ok()?))
    });
    found.collect()
}
