//! Finds the ports in a class's folder, and makes each ready to run.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use language::resolve::Program;
use language::resolve::program::{Kind, Statement};
use tempfile::TempDir;
use verify::verdict::Mark;

use super::languages::{Sources, ending, local};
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
        let is_own = path.canonicalize().is_ok_and(|it| own.contains(&Some(it)));
        if !name.starts_with('.') && !name.starts_with("__") && !is_own {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

impl Submission {
    /// The user's own command. If the listing keeps files, it runs in another folder.
    pub fn of_command(command: &[OsString], has_files: bool) -> Self {
        let command = match has_files {
            true => anchored(command),
            false => command.into(),
        };
        Self {
            command,
            ..Self::default()
        }
    }

    pub fn prepare(port: &Path, options: &Verify, listing: &Program) -> Result<Self, String> {
        let unreadable = |error| disk::cannot("copy", port, &error);
        let file = port.file_name().filter(|_| !port.is_dir()).map(Path::new);
        let (folder, files) = match file {
            Some(file) => (port.with_file_name(""), vec![file.into()]),
            None => (port.into(), scratch::files_in(port).map_err(unreadable)?),
        };
        let build = tempfile::tempdir().map_err(unreadable)?;
        let [copy, output] = &["source", "output"].map(|name| build.path().join(name));
        fs::create_dir(output).map_err(unreadable)?;
        scratch::copy(&files, &folder, copy).map_err(unreadable)?;
        let sources = Sources {
            folder: copy,
            files: &files,
            output,
        };
        let stem = options.file.file_stem().unwrap_or_default();
        let main = file.map_or_else(|| sources.main_file(stem), Ok);
        Ok(Self {
            mark: main.iter().find_map(|it| mark(&folder.join(it), listing)),
            command: match &options.command[..] {
                [] => sources
                    .command(main?)
                    .map_err(|error| disk::reason(&error))?,
                template => filled(template, &local(file.unwrap_or("".as_ref()))),
            },
            files: Some((folder, files)),
            _build: Some(build),
        })
    }
}

fn mark(main: &Path, listing: &Program) -> Option<Mark> {
    if ending(main) == "bas" {
        let program = listing::load(main, Some(listing.rules.dialect)).ok()?;
        return (statements(&program) == statements(listing)).then_some(Mark::Copy);
    }
    // A name at the top does not make it the student's.
    let text = disk::read_text(main, 16 << 20).ok()?;
    let head = text[..text.find("Translated by retrobasic")?].rfind('\n');
    port::is_untouched(&text[head.map_or(0, |end| end + 1)..]).then_some(Mark::Draft)
}

/// What is left of a listing without its remarks, its spaces, its case and its line numbers.
fn statements(program: &Program) -> Vec<String> {
    let mut all = Vec::new();
    for Statement { kind, span, .. } in &program.statements {
        let mut text = program.text(*span).to_lowercase();
        text.retain(|c| !c.is_whitespace() && (kind.targets().is_empty() || !c.is_ascii_digit()));
        all.extend((!matches!(kind, Kind::Remark | Kind::Nothing)).then_some(text));
    }
    all
}

/// The user's command with the port in place of each `{}`, or at its end if it has none.
fn filled(template: &[OsString], port: &OsStr) -> Vec<OsString> {
    let template = anchored(template);
    let fill = |word: &OsString| match word.to_str() {
        Some(text) => Vec::from_iter(text.split("{}").map(OsStr::new)).join(port),
        None => word.clone(),
    };
    let mut command: Vec<OsString> = template.iter().map(fill).collect();
    command.extend((command == template).then(|| port.into()));
    command
}

/// The user's command, made to work from another folder: a word that names a file gets its full path.
fn anchored(command: &[OsString]) -> Vec<OsString> {
    let anchor = |(index, word): (usize, &OsString)| {
        let path = Path::new(word);
        let is_on_path = index == 0 && path.components().count() == 1;
        match std::path::absolute(path) {
            Ok(full) if !is_on_path && path.exists() => full.into(),
            _ => word.clone(),
        }
    };
    command.iter().enumerate().map(anchor).collect()
}
