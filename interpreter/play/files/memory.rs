//! A store in memory, for runs that must leave the user's files alone, and for the page.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

use language::limits;

use super::{Lock, Store};

pub struct Memory {
    pub files: BTreeMap<String, Vec<u8>>,
    most_files: usize,
    /// In all the files, with their names.
    most_bytes: usize,
}

impl Default for Memory {
    fn default() -> Self {
        Self::with_room(1_000, limits::FILE_BYTES)
    }
}

impl Memory {
    pub fn with_room(most_files: usize, most_bytes: usize) -> Self {
        let files = BTreeMap::new();
        Self {
            files,
            most_files,
            most_bytes,
        }
    }

    fn existing(&self, name: &str) -> io::Result<&Vec<u8>> {
        let missing = || io::Error::new(ErrorKind::NotFound, "the program has no such file");
        self.files.get(name).ok_or_else(missing)
    }

    fn check_free(&self, name: &str) -> io::Result<()> {
        if self.files.contains_key(name) {
            let why = format!("there is already a file {name}");
            return Err(io::Error::new(ErrorKind::AlreadyExists, why));
        }
        Ok(())
    }

    /// The file, if there is room for it to be so long.
    fn growing_to(&mut self, name: &str, length: usize) -> io::Result<&mut Vec<u8>> {
        let others = self.files.iter().filter(|(other, _)| *other != name);
        let sizes = others.map(|(name, bytes)| name.len() + bytes.len());
        if sizes.clone().count() >= self.most_files
            || sizes.sum::<usize>() + name.len() + length > self.most_bytes
        {
            let (files, size) = (self.most_files, self.most_bytes >> 10);
            let why = format!("a program may keep {files} files, and {size} KB in all");
            return Err(io::Error::other(why));
        }
        Ok(self.files.entry(name.into()).or_default())
    }
}

impl Store for Memory {
    fn place(&mut self, name: &str) -> io::Result<String> {
        Ok(name.into())
    }

    fn length(&mut self, name: &str) -> io::Result<usize> {
        self.existing(name).map(Vec::len)
    }

    fn read(&mut self, name: &str, from: usize) -> io::Result<Vec<u8>> {
        Ok(self.existing(name)?.get(from..).unwrap_or_default().into())
    }

    fn check_writable(&mut self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn replace(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        *self.growing_to(name, bytes.len())? = bytes.into();
        Ok(())
    }

    fn write_at(&mut self, name: &str, pieces: &[(usize, Vec<u8>)]) -> io::Result<()> {
        let ends = pieces.iter().map(|(offset, bytes)| offset + bytes.len());
        let length = ends.fold(self.length(name).unwrap_or(0), usize::max);
        let file = self.growing_to(name, length)?;
        file.resize(length, 0);
        for (offset, bytes) in pieces {
            file[*offset..][..bytes.len()].copy_from_slice(bytes);
        }
        Ok(())
    }

    fn create_beside(&mut self, name: &str, suffix: &str) -> io::Result<()> {
        let name = format!("{name}{suffix}");
        self.check_free(&name)?;
        self.replace(&name, &[])
    }

    fn delete(&mut self, name: &str) -> io::Result<()> {
        self.existing(name)?;
        self.files.remove(name);
        Ok(())
    }

    fn rename(&mut self, old: &str, new: &str) -> io::Result<()> {
        self.existing(old)?;
        self.check_free(new)?;
        let bytes = self.files.remove(old).unwrap_or_default();
        self.replace(new, &bytes)
            .inspect_err(|_| _ = self.files.insert(old.into(), bytes.clone()))
    }

    fn list(&mut self) -> io::Result<Vec<String>> {
        Ok(self.files.keys().cloned().collect())
    }

    fn lock(&mut self, _: &str) -> io::Result<Lock> {
        Ok(Box::new(()))
    }
}
