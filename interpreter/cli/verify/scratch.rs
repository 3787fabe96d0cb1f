//! The folder that a port runs in, where it can spoil nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use verify::case::file_key;

use crate::disk;

/// Of a submission, and of the files that a run leaves.
const MOST_BYTES: u64 = 256 << 20;
const MOST_FILES: usize = 20_000;

/// The files in a folder and below it, by their paths from there. It leaves out what is hidden,
/// Cargo's output, and links to folders, which may go round in a circle.
pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut folders, mut bytes) = (Vec::new(), vec![PathBuf::new()], 0);
    while let Some(inner) = folders.pop() {
        for entry in folder.join(&inner).read_dir()? {
            let entry = entry?;
            let (name, path) = (entry.file_name(), entry.path());
            if name.to_string_lossy().starts_with('.') || path.join("CACHEDIR.TAG").exists() {
                continue;
            } else if entry.file_type()?.is_dir() {
                folders.push(inner.join(name));
            } else if path.is_file() {
                bytes += path.metadata()?.len();
                files.push(inner.join(name));
            }
            if bytes > MOST_BYTES || files.len() + folders.len() > MOST_FILES {
                let limits = format!("{} MB or {MOST_FILES} files", MOST_BYTES >> 20);
                return Err(io::Error::other(format!("its folder holds over {limits}")));
            }
        }
    }
    files.sort();
    Ok(files)
}

pub fn copy(files: &[PathBuf], from: &Path, to: &Path) -> io::Result<()> {
    for file in files {
        fs::create_dir_all(to.join(file).parent().unwrap_or(to))?;
        fs::copy(from.join(file), to.join(file))?;
    }
    Ok(())
}

/// What is in these folders, apart from the files that were `given`.
pub fn written(folders: &[PathBuf], given: &[PathBuf]) -> io::Result<BTreeMap<String, Vec<u8>>> {
    let mut written = BTreeMap::new();
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        let files = files_in(folder)?;
        for file in files.iter().filter(|file| !given.contains(file)) {
            let key = file_key(&file.to_string_lossy());
            written.insert(key, disk::read(&folder.join(file), MOST_BYTES as usize)?);
        }
    }
    Ok(written)
}
