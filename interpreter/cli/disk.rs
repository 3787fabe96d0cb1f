//! Reading a file within a limit, and replacing one so that it is never half written.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

pub use play::files::reason;

use super::system;

pub fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    read_from(path, 0, limit)
}

pub fn read_from(path: &Path, from: usize, limit: usize) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    // A listing may come through a pipe, which cannot seek.
    if from > 0 {
        file.seek(io::SeekFrom::Start(from as u64))?;
    }
    file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if from + bytes.len() > limit {
        return Err(io::Error::other(format!(
            "it is over the limit of {} MB",
            limit >> 20
        )));
    }
    Ok(bytes)
}

/// Refuses bytes that are not text, so that writing the text back can never lose any.
pub fn read_text(path: &Path, limit: usize) -> io::Result<String> {
    match encoding_rs::UTF_8.decode(&read(path, limit)?) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(io::Error::other("it is not UTF-8 text")),
    }
}

/// Writes a new file beside the old one and renames it, so a crash leaves one or the other.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = real_path(path)?;
    let permissions = check_replaceable(&path)?;
    match replace_by_renaming(&path, bytes, permissions) {
        // In a sticky folder such as /tmp, another user's file can be written but not replaced.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && path.is_file() => {
            overwrite(&path, bytes)
        }
        result => result,
    }
}

/// As [`replace`], but only the user can read the new file.
pub fn replace_privately(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = real_path(path)?;
    check_replaceable(&path)?;
    replace_by_renaming(&path, bytes, system::private_permissions())
}

fn replace_by_renaming(
    path: &Path,
    bytes: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<()> {
    let mut file = draft_beside(path)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)
        .map(drop)
        .map_err(|failure| failure.error)
}

/// Makes the file long enough first, so that a full disk leaves it as it was.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let old_length = file.seek(io::SeekFrom::End(0))?;
    let (start, rest) = bytes.split_at(bytes.len().min(old_length as usize));
    if let Err(error) = file.write_all(rest).and_then(|()| file.sync_all()) {
        _ = file.set_len(old_length);
        return Err(error);
    }
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// Changes a file in place. A full disk leaves no half of a new record or line at its end.
pub fn write_at(path: &Path, pieces: &[(usize, Vec<u8>)]) -> io::Result<()> {
    check_replaceable(path)?;
    let mut file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    for (offset, bytes) in pieces {
        let old_length = file.seek(io::SeekFrom::End(0))?;
        file.seek(io::SeekFrom::Start(*offset as u64))?;
        file.write_all(bytes)
            .inspect_err(|_| _ = file.set_len(old_length))?;
    }
    Ok(())
}

/// Makes an empty file that is as private as the one at `path`, and has `suffix` after its name.
pub fn create_beside(path: &Path, suffix: &str) -> io::Result<PathBuf> {
    let (file, mut name) = (draft_beside(path)?, path.as_os_str().to_owned());
    name.push(suffix);
    file.as_file()
        .set_permissions(path.metadata()?.permissions())?;
    file.persist_noclobber(&name)
        .map_err(|failure| failure.error)?;
    Ok(name.into())
}

/// Deletes only what [`replace`] could replace.
pub fn delete(path: &Path) -> io::Result<()> {
    check_replaceable(path)?;
    fs::remove_file(path)
}

/// Never replaces a file.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    check_replaceable(from)?;
    fs::metadata(from)?;
    // This renames in one step that fails if the name is taken, where the system can.
    let mut file = tempfile::TempPath::try_from_path(from)?;
    file.disable_cleanup(true);
    file.persist_noclobber(to).map_err(|failure| failure.error)
}

/// Fails if [`replace`] would, short of a full disk.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let path = real_path(path)?;
    check_replaceable(&path)?;
    match draft_beside(&path) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && path.is_file() => {
            File::options().write(true).open(path).map(drop)
        }
        draft => draft.map(drop),
    }
}

fn draft_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    system::use_ordinary_permissions(&mut builder);
    builder
        .prefix(".retrobasic")
        .tempfile_in(path.parent().unwrap_or(path))
}

/// A rename would replace anything, so this guards what a plain write would respect.
fn check_replaceable(path: &Path) -> io::Result<Option<Permissions>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not an ordinary file")),
        Ok(old) if old.permissions().readonly() => Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only",
        )),
        Ok(old) => Ok(Some(old.permissions())),
    }
}

/// The path with no `..` and no symbolic links. The file need not exist, but its folder must.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    path.canonicalize()
        .or_else(|error| match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_symlink() => {
                Ok(folder.canonicalize()?.join(name))
            }
            _ => Err(error),
        })
}

pub fn cannot(verb: &str, path: &Path, error: &io::Error) -> String {
    format!("cannot {verb} {}: {}", path.display(), reason(error))
}
