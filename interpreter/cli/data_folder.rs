//! The folder where a program keeps its files.
//!
//! A folder is called after its listing's file, and belongs to the first listing that writes there.
//! `a/game.bas` gets `game`, and then `b/game.bas` gets `game-2`. `.owners/game` holds the checksum
//! and the path of the owner.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use language::resolve::Program;
use play::files::folder::{FolderName, checksum};

use super::{disk, system};

const OWNERS: &str = ".owners";
/// Keeps a copy of each folder that had no owner, for the other listings that may have shared it.
const SHARED: &str = ".shared";

#[derive(Default)]
pub struct DataFolder {
    names: FolderName,
    /// None for a bundled game.
    owner: Option<Owner>,
    claimed: Option<PathBuf>,
}

#[derive(PartialEq)]
struct Owner {
    checksum: String,
    path: String,
}

impl DataFolder {
    pub fn of(program: &Program, path: &Path) -> Self {
        let names = FolderName::of(program, path);
        // A program that has not been saved has no path.
        let path = disk::real_path(path).unwrap_or(path.into());
        let owner = (!names.is_bundled).then(|| Owner {
            checksum: checksum(&program.listing.source.text),
            path: path.to_string_lossy().into(),
        });
        Self {
            names,
            owner,
            claimed: None,
        }
    }

    /// What it is called, as things stand.
    pub fn name(&self) -> io::Result<String> {
        let name = self.names.name().map_err(io::Error::other)?;
        Ok(match root() {
            Ok(root) if self.names.chosen.is_none() => self.name_in(&root),
            _ => name.into(),
        })
    }

    /// Where it is. Unless it is to be written, it need not exist.
    pub fn path(&mut self, to_write: bool) -> io::Result<PathBuf> {
        if let Some(claimed) = &self.claimed {
            return Ok(claimed.clone());
        }
        let (root, name) = (root()?, self.name()?);
        let folder = root.join(&name);
        let earlier = self.earlier_folder(&root).filter(|_| !folder.exists());
        if !to_write && earlier.is_none() {
            return Ok(folder);
        }
        if let (Some(owner), None) = (&self.owner, &self.names.chosen)
            && !claim(&root, &name, owner)?
        {
            // Another run was quicker.
            return self.path(to_write);
        }
        match earlier {
            Some(earlier) => copy_once(&earlier, &folder)?,
            None => system::create_private_folder(&folder)?,
        }
        Ok(self.claimed.insert(folder).clone())
    }

    /// The listing's own folder, or the one that it had before it was moved, or the first free one.
    fn name_in(&self, root: &Path) -> String {
        let Some(listing) = &self.owner else {
            return self.names.usual.clone();
        };
        let (mut name, mut count, mut before_moving) = (self.names.usual.clone(), 1, None);
        loop {
            match owner_of(root, &name) {
                Some(owner) if owner.path == listing.path => return name,
                Some(owner) if owner.checksum == listing.checksum && is_gone(&owner.path) => {
                    before_moving = Some(name);
                }
                None if count == 1 || !root.join(&name).exists() => {
                    return before_moving.unwrap_or(name);
                }
                _ => {}
            }
            count += 1;
            name = format!("{}-{count}", self.names.usual);
        }
    }

    /// Where the program may have stored files before it had a folder of its own.
    fn earlier_folder(&self, root: &Path) -> Option<PathBuf> {
        let name = self.name_in(root);
        let has_had_one = self.names.chosen.is_none() && owner_of(root, &name).is_some();
        let mut places = vec![root.join(name), root.join(SHARED).join(&self.names.usual)];
        places.extend((self.names.usual != self.names.stem).then(|| root.join(&self.names.stem)));
        places
            .into_iter()
            .find(|place| !has_had_one && place.is_dir())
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

fn is_gone(path: &str) -> bool {
    matches!(Path::new(path).try_exists(), Ok(false))
}

fn owner_of(root: &Path, name: &str) -> Option<Owner> {
    let record = fs::read(root.join(OWNERS).join(name)).ok()?;
    let record = String::from_utf8_lossy(&record);
    let (checksum, path) = record.split_once(' ').unwrap_or_default();
    let (checksum, path) = (checksum.into(), path.into());
    Some(Owner { checksum, path })
}

/// Gives whether the folder is now this listing's.
fn claim(root: &Path, name: &str, listing: &Owner) -> io::Result<bool> {
    let (owners, record) = (
        root.join(OWNERS),
        format!("{} {}", listing.checksum, listing.path),
    );
    match owner_of(root, name) {
        Some(owner) if owner == *listing => return Ok(true),
        Some(owner) if owner.path == listing.path || is_gone(&owner.path) => {
            return disk::replace(&owners.join(name), record.as_bytes()).map(|()| true);
        }
        Some(_) => return Ok(false),
        None if root.join(name).is_dir() => {
            copy_once(&root.join(name), &root.join(SHARED).join(name))?
        }
        None => {}
    }
    system::create_private_folder(&owners)?;
    let mut file = tempfile::NamedTempFile::new_in(&owners)?;
    file.write_all(record.as_bytes())?;
    match file.persist_noclobber(owners.join(name)) {
        Ok(_) => Ok(true),
        Err(_) if owner_of(root, name).is_some() => Ok(false),
        Err(failure) => Err(failure.error),
    }
}

/// The copy appears whole, unless something is there already.
fn copy_once(from: &Path, to: &Path) -> io::Result<()> {
    let above = to.parent().unwrap_or(to);
    system::create_private_folder(above)?;
    let draft = tempfile::tempdir_in(above)?;
    let copy = draft.path().join("copy");
    copy_folder(from, &copy)?;
    fs::rename(copy, to).or_else(|error| if to.exists() { Ok(()) } else { Err(error) })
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
