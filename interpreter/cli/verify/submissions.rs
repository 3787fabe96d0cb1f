//! Finds the ports in a class's folder, and makes each ready to run.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use language::resolve::Program;
use language::resolve::program::Kind;
use tempfile::TempDir;
use verify::verdict::Mark;

use super::languages::{Sources, ending};
use super::options::Verify;
use super::scratch;
use crate::{disk, listing};

/// A port that is ready to run.
#[derive(Default)]
pub struct Submission {
    pub command: Vec<OsString>,
    /// Under `--ports`, its folder and the files in it, of which each run gets a copy.
    pub files: Option<(PathBuf, Vec<PathBuf>)>,
    pub mark: Option<Mark>,
    /// It holds what was built.
    _build: Option<TempDir>,
}

/// A file is one port. So is each file and each folder in a folder.
pub fn find(options: &Verify) -> Result<Vec<PathBuf>, String> {
    let mut all = Vec::new();
    for path in &options.ports {
        let unreadable = |error| disk::cannot("read", path, &error);
        let ports = match fs::metadata(path).map_err(unreadable)?.is_dir() {
            true => contents(path, options).map_err(unreadable)?,
            false => vec![path.clone()],
        };
        if ports.is_empty() {
            return Err(format!("there is no port in {}", path.display()));
        }
        all.extend(ports);
    }
    Ok(all)
}

/// In order, without hidden files, tools' own folders such as `__pycache__`, or the listing.
fn contents(folder: &Path, options: &Verify) -> io::Result<Vec<PathBuf>> {
    let own = [&options.file, &options.plays].map(|path| path.canonicalize().ok());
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

impl Submission {
    pub fn of_command(command: Vec<OsString>) -> Self {
        Self {
            command,
            ..Self::default()
        }
    }

    pub fn prepare(port: &Path, options: &Verify, listing: &Program) -> Result<Self, String> {
        let unreadable = |error| disk::cannot("copy", port, &error);
        let file = port
            .file_name()
            .map(PathBuf::from)
            .filter(|_| !port.is_dir());
        let (folder, files) = match &file {
            Some(file) => (port.with_file_name(""), vec![file.clone()]),
            None => (port.into(), scratch::files_in(port).map_err(unreadable)?),
        };
        let build = tempfile::tempdir().map_err(unreadable)?;
        let (copy, output) = (build.path().join("source"), build.path().join("output"));
        fs::create_dir(&output)
            .and_then(|()| scratch::copy(&files, &folder, &copy))
            .map_err(unreadable)?;
        let sources = Sources {
            folder: &copy,
            files: &files,
            output: &output,
        };
        let stem = options.file.file_stem().unwrap_or_default();
        let main = file.as_ref().map_or_else(|| sources.main_file(stem), Ok);
        Ok(Self {
            mark: main
                .as_ref()
                .ok()
                .and_then(|main| mark(&folder.join(main), listing)),
            command: match &options.command[..] {
                [] => sources.command(main?)?,
                template => filled(template, &Path::new(".").join(file.unwrap_or_default())),
            },
            files: Some((folder, files)),
            _build: Some(build),
        })
    }
}

fn mark(main: &Path, listing: &Program) -> Option<Mark> {
    if ending(main) == "bas" {
        let program = listing::load(main, Some(listing.rules.dialect)).ok()?;
        return statements(&program)
            .eq(statements(listing))
            .then_some(Mark::Copy);
    }
    // A name at the top does not make it the student's.
    let text = disk::read_text(main, 16 << 20).ok()?;
    let head = text[..text.find("Translated by retrobasic")?].rfind('\n');
    port::is_untouched(&text[head.map_or(0, |end| end + 1)..]).then_some(Mark::Draft)
}

/// What is left of a listing without its remarks, its spaces, its case and its line numbers.
fn statements(program: &Program) -> impl Iterator<Item = String> {
    let code = program
        .statements
        .iter()
        .filter(|s| !matches!(s.kind, Kind::Remark | Kind::Nothing));
    code.map(|statement| {
        let is_kept = |c: &char| {
            !c.is_whitespace() && (statement.kind.targets().is_empty() || !c.is_ascii_digit())
        };
        program
            .text(statement.span)
            .to_lowercase()
            .chars()
            .filter(is_kept)
            .collect()
    })
}

/// The user's command with the port in place of each `{}`, or at its end if it has none.
fn filled(template: &[OsString], port: &Path) -> Vec<OsString> {
    let template = scratch::anchored(template);
    let fill = |word: &OsString| match word.to_str() {
        Some(text) => Vec::from_iter(text.split("{}").map(OsStr::new)).join(port.as_os_str()),
        None => word.clone(),
    };
    let mut command: Vec<OsString> = template.iter().map(fill).collect();
    if command == template {
        command.push(port.into());
    }
    command
}
