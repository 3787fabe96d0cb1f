//! The files that a program may reach, and what it may do with them.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use language::limits;
use language::resolve::Program;
use vm::event::{Answer, FileAction, FileError};

use super::data_folder::DataFolder;
use super::signals::SIGNALS;
use super::{disk, system};

const LOCK_PATIENCE: Duration = Duration::from_secs(10);

pub struct Sandbox {
    home: DataFolder,
    arguments: Vec<String>,
    /// With their links resolved.
    folders: Vec<PathBuf>,
    /// The file that the program has locked, and the lock.
    lock: Option<(PathBuf, File)>,
}

impl Sandbox {
    pub fn new(arguments: &[String], folders: &[PathBuf]) -> Result<Self, String> {
        let real = |folder: &PathBuf| {
            let real = folder.join(".").canonicalize();
            real.map_err(|error| disk::complaint("allow", folder, &error))
        };
        Ok(Self {
            home: DataFolder::default(),
            arguments: arguments.to_vec(),
            folders: folders.iter().map(real).collect::<Result<_, _>>()?,
            lock: None,
        })
    }

    /// Gets ready for a run of the program that is kept at `path`.
    pub fn prepare(&mut self, program: &Program, path: &Path) {
        (self.home, self.lock) = (DataFolder::of(program, path), None);
    }

    pub fn serve(&mut self, action: &FileAction, name: &str) -> Answer {
        self.attempt(action, name).unwrap_or_else(|error| {
            let verb = match action {
                FileAction::Read | FileAction::ReadBytes => "read",
                FileAction::Check
                | FileAction::Replace(_)
                | FileAction::ReplaceBytes(_)
                | FileAction::Append(_) => "write",
                FileAction::List => "list",
                FileAction::Delete => "delete",
                FileAction::Rename(_) => "rename",
                FileAction::Lock | FileAction::Unlock => "lock",
            };
            let code = match error.kind() {
                io::ErrorKind::NotFound => FileError::NOT_FOUND,
                io::ErrorKind::PermissionDenied => FileError::NOT_ALLOWED,
                io::ErrorKind::AlreadyExists => FileError::EXISTS,
                _ => FileError::OTHER,
            };
            let message = disk::complaint(verb, Path::new(name), &error);
            Answer::Failed(FileError::new(code, message))
        })
    }

    fn attempt(&mut self, action: &FileAction, name: &str) -> io::Result<Answer> {
        if matches!(action, FileAction::Lock | FileAction::Unlock) {
            self.lock = None;
        }
        let (old, new) = (|| self.resolve(name, false), || self.resolve(name, true));
        match action {
            FileAction::Read => {
                return disk::read_text(&old()?, limits::FILE_BYTES).map(Answer::File);
            }
            FileAction::ReadBytes => {
                return disk::read(&old()?, limits::FILE_BYTES).map(Answer::Bytes);
            }
            FileAction::List => return self.list().map(|names| Answer::Bytes(names.into())),
            FileAction::Check => disk::check_writable(&new()?)?,
            FileAction::Replace(text) => replace(&new()?, text.as_bytes())?,
            FileAction::ReplaceBytes(bytes) => replace(&new()?, bytes)?,
            FileAction::Append(text) => self.append(&new()?, text)?,
            FileAction::Delete => disk::delete(&old()?)?,
            FileAction::Rename(to) => disk::rename(&old()?, &self.resolve(to, true)?)?,
            FileAction::Lock => {
                let path = new()?;
                self.lock = Some((path.clone(), lock(&path)?));
            }
            FileAction::Unlock => {}
        }
        Ok(Answer::Done)
    }

    /// Locks and drafts begin with a dot, and are left out.
    fn list(&self) -> io::Result<String> {
        let (home, mut names) = (self.home.path()?, String::new());
        if home.exists() {
            for entry in home.read_dir()? {
                let name = entry?.file_name().to_string_lossy().into_owned();
                if !name.starts_with('.') {
                    names.extend([&name, "\n"]);
                }
            }
        }
        Ok(names)
    }

    /// The real path of an ordinary file that the program may reach. It need not exist.
    fn resolve(&self, name: &str, to_write: bool) -> io::Result<PathBuf> {
        let path = self.locate(name, to_write)?;
        // Opening a pipe or a device could wait for ever, and a folder's lock would be outside it.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Ok(path)
    }

    fn locate(&self, name: &str, to_write: bool) -> io::Result<PathBuf> {
        let refusal = |why| Err(io::Error::new(io::ErrorKind::PermissionDenied, why));
        let given = Path::new(name);
        if !name.starts_with('-') && self.arguments.iter().any(|argument| argument == name) {
            return disk::real_path(given);
        }
        if !system::is_plain_path(given) {
            return refusal("on this system that is not the name of an ordinary file");
        }
        if !self.folders.is_empty()
            && let Ok(path) = disk::real_path(given)
            && self.folders.iter().any(|folder| is_inside(&path, folder))
        {
            return Ok(path);
        }
        let home = self.home.path()?;
        if to_write {
            system::create_private_folder(&home)?;
        }
        let looks_inside = given.is_relative() && !name.contains("..");
        match (disk::real_path(&home.join(name)), home.canonicalize()) {
            (Ok(path), Ok(home)) if is_inside(&path, &home) => Ok(path),
            (Err(error), _) if looks_inside && !home.join(name).is_symlink() => Err(error),
            (_, Err(error)) if looks_inside => Err(error),
            _ => refusal(
                "it is outside the program's data folder; give it as an argument, or use --allow-dir",
            ),
        }
    }

    /// Appending rewrites the file, so it needs the file's lock.
    fn append(&self, path: &Path, text: &str) -> io::Result<()> {
        let _guard = match &self.lock {
            Some((held, _)) if held == path => None,
            _ => Some(lock(path)?),
        };
        let mut whole = String::new();
        if path.exists() {
            whole = disk::read_text(path, limits::FILE_BYTES)?;
        }
        // Ctrl-Z ends a file for whoever reads it, so the new text goes ahead of that.
        whole.insert_str(whole.find('\x1a').unwrap_or(whole.len()), text);
        replace(path, whole.as_bytes())
    }
}

fn is_inside(path: &Path, folder: &Path) -> bool {
    path.parent().is_some_and(|above| above.starts_with(folder))
}

/// Never writes a file that could not be opened again.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if bytes.len() > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        return Err(io::Error::other(format!(
            "it would be over the limit of {limit} MB"
        )));
    }
    disk::replace(path, bytes)
}

/// Locks a file beside `path`, because replacing `path` itself would drop a lock on it.
fn lock(path: &Path) -> io::Result<File> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let sidecar = path.with_file_name(format!(".{name}.lock"));
    let file = match File::create_new(&sidecar).inspect(system::share) {
        // Only to read, so that one user can lock the file that another created.
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => system::open_itself(&sidecar),
        created => created,
    }?;
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(_) if start.elapsed() > LOCK_PATIENCE || SIGNALS.should_stop() => {
                return Err(io::Error::other("another program is holding it"));
            }
            Err(_) => std::thread::sleep(Duration::from_millis(5)),
        }
    }
}
