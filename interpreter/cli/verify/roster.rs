//! Finds the ports in a class's folder, and the command that runs each.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::disk;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const RUNNERS: [(&str, &str); 6] = [
    ("py", PYTHON),
    ("pl", "perl"),
    ("js", "node"),
    ("mjs", "node"),
    ("cjs", "node"),
    ("java", "java"),
];

pub struct Entry {
    pub name: String,
    /// Or why there is none.
    pub command: Result<Vec<OsString>, String>,
}

pub struct Roster<'a> {
    pub listing: &'a Path,
    /// The user's command for every port, if any, in which `{}` stands for the port.
    pub template: &'a [OsString],
    /// What `verify` itself has put in the folder.
    pub plays: &'a Path,
}

impl Roster<'_> {
    /// A file is one port. So is each file and each folder in a folder.
    pub fn entries(&self, paths: &[PathBuf]) -> Result<Vec<Entry>, String> {
        let mut entries = Vec::new();
        for path in paths {
            let unreadable = |error| disk::complaint("read", path, &error);
            let ports = if fs::metadata(path).map_err(unreadable)?.is_dir() {
                self.contents(path).map_err(unreadable)?
            } else {
                vec![path.clone()]
            };
            if ports.is_empty() {
                return Err(format!("there is no port in {}", path.display()));
            }
            entries.extend(ports.iter().map(|port| Entry {
                name: port.to_string_lossy().into(),
                command: self.command(port),
            }));
        }
        Ok(entries)
    }

    /// In order, without hidden files, tools' own folders such as `__pycache__`, or the listing.
    fn contents(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let own = [self.listing, self.plays].map(|path| path.canonicalize().ok());
        let mut paths = Vec::new();
        for entry in folder.read_dir()? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_own = path
                .canonicalize()
                .is_ok_and(|real| own.contains(&Some(real)));
            if !name.starts_with('.') && !name.starts_with("__") && !is_own {
                paths.push(path);
            }
        }
        paths.sort();
        Ok(paths)
    }

    fn command(&self, port: &Path) -> Result<Vec<OsString>, String> {
        // A student's file could be called `-c`.
        let port: &PathBuf = &Path::new(".").join(port).components().collect();
        if !self.template.is_empty() {
            return Ok(filled(self.template, port));
        }
        if port.is_dir() {
            return self.command(&self.main_file(port)?);
        }
        match runner_of(port) {
            Some(runner) => Ok(vec![runner, port.into()]),
            None => Err("Its name does not say how to run it. Give a command after `--`.".into()),
        }
    }

    /// The only program in a student's folder, or the one that is called `main` or like the listing.
    fn main_file(&self, folder: &Path) -> Result<PathBuf, String> {
        let mut files = self
            .contents(folder)
            .map_err(|error| disk::complaint("read", folder, &error))?;
        files.retain(|file| file.is_file() && runner_of(file).is_some());
        // A student may hand in the listing with the port, and it would always pass.
        files.retain(|file| !has_extension(file, "bas"));
        let stem = self.listing.file_stem().unwrap_or_default();
        if files.len() > 1 {
            let is_main =
                |name: &OsStr| name.eq_ignore_ascii_case("main") || name.eq_ignore_ascii_case(stem);
            files.retain(|file| file.file_stem().is_some_and(is_main));
        }
        match <[PathBuf; 1]>::try_from(files) {
            Ok([file]) => Ok(file),
            Err(_) => Err(format!(
                "The folder should hold one program, or one called main or {}.",
                stem.display()
            )),
        }
    }
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn runner_of(file: &Path) -> Option<OsString> {
    if has_extension(file, "bas") {
        return env::current_exe().ok().map(OsString::from);
    }
    let (_, runner) = RUNNERS
        .iter()
        .find(|(extension, _)| has_extension(file, extension))?;
    Some(runner.into())
}

/// The template with the port in place of each `{}`, or at its end if it has none.
fn filled(template: &[OsString], port: &Path) -> Vec<OsString> {
    let fill = |word: &OsString| match word.to_str() {
        Some(text) => text
            .split("{}")
            .map(OsStr::new)
            .collect::<Vec<_>>()
            .join(port.as_os_str()),
        None => word.clone(),
    };
    let mut command: Vec<OsString> = template.iter().map(fill).collect();
    if command == template {
        command.push(port.into());
    }
    command
}
