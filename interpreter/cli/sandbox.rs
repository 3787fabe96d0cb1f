//! The store on the disk: which files a program may reach.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use language::limits;
use language::resolve::Program;
use play::files::{Lock, Store, named};

use super::data_folder::DataFolder;
use super::signals::SIGNALS;
use super::{disk, system};

const LOCK_PATIENCE: Duration = Duration::from_secs(10);
/// A run that is being stopped still waits this long, so that its last lines get their turn.
const LAST_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Sandbox {
    home: DataFolder,
    arguments: Vec<String>,
    /// With their links resolved.
    folders: Vec<PathBuf>,
    listing: PathBuf,
    /// The files that are also looked for beside it.
    named: BTreeSet<String>,
    /// Names that stay in the data folder, though an allowed folder could have them too.
    at_home: HashSet<String>,
    drafts: HashMap<String, PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Read,
    Write,
}

impl Sandbox {
    pub fn new(arguments: &[String], folders: &[PathBuf]) -> Result<Self, String> {
        let real = |folder: &PathBuf| {
            let real = folder.join(".").canonicalize();
            real.map_err(|error| disk::cannot("allow", folder, &error))
        };
        Ok(Self {
            arguments: arguments.to_vec(),
            folders: folders.iter().map(real).collect::<Result<_, _>>()?,
            ..Self::default()
        })
    }

    /// The same reach, for a run of the program that is kept at `path`.
    pub fn for_program(&self, program: &Program, path: &Path) -> Self {
        Self {
            home: DataFolder::of(program, path),
            arguments: self.arguments.clone(),
            folders: self.folders.clone(),
            listing: path.into(),
            named: named::to_read(program),
            ..Self::default()
        }
    }

    /// The real path of an ordinary file that the program may reach. It need not exist.
    fn resolve(&mut self, name: &str, purpose: Purpose) -> io::Result<PathBuf> {
        if purpose == Purpose::Write {
            // So that what is still to be written can be, first.
            SIGNALS.hold_fatal();
        }
        let path = self.locate(name, purpose)?;
        // Opening a pipe or a device could wait for ever, and a folder's lock would be outside it.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Ok(path)
    }

    fn locate(&mut self, name: &str, purpose: Purpose) -> io::Result<PathBuf> {
        let given = Path::new(name);
        if let Some(draft) = self.drafts.get(name) {
            return Ok(draft.clone());
        }
        if self.is_argument(name) {
            let path = disk::real_path(given)?;
            // `retrobasic *.bas` gives the first listing all the others.
            let is_listing = self.is_listing(given) || self.is_listing(&path);
            if purpose == Purpose::Write && is_listing && !self.is_allowed(&path) {
                return refusal(
                    "it may be a listing, so it can only be read; --allow-dir lifts that",
                );
            }
            return Ok(path);
        }
        if !system::is_plain_path(given) {
            return refusal("on this system that is not the name of an ordinary file");
        }
        if !self.folders.is_empty()
            && let Ok(path) = disk::real_path(given)
            && self.is_allowed(&path)
            && !self.is_at_home(name)
        {
            return Ok(path);
        }
        self.in_data_folder(name, purpose)
    }

    fn is_argument(&self, name: &str) -> bool {
        !name.starts_with('-') && self.arguments.iter().any(|argument| argument == name)
    }

    fn is_listing(&self, path: &Path) -> bool {
        let is_alike = |own: &OsStr| {
            path.extension()
                .is_some_and(|e| e.eq_ignore_ascii_case(own))
        };
        path.exists()
            && (is_alike("bas".as_ref()) || self.listing.extension().is_some_and(is_alike))
    }

    fn is_allowed(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| is_inside(path, folder))
    }

    /// A file in the data folder comes before one of its name in an allowed folder. That holds for
    /// the rest of the run, so a save that is deleted and written again does not move.
    fn is_at_home(&mut self, name: &str) -> bool {
        let stored = self.in_data_folder(name, Purpose::Read);
        if stored.is_ok_and(|path| path.exists()) {
            self.at_home.insert(name.into());
        }
        self.at_home.contains(name)
    }

    fn in_data_folder(&mut self, name: &str, purpose: Purpose) -> io::Result<PathBuf> {
        let home = self.home.path(purpose == Purpose::Write)?;
        let looks_inside = Path::new(name).is_relative() && !name.contains("..");
        match (disk::real_path(&home.join(name)), home.canonicalize()) {
            (Ok(path), Ok(home)) if is_inside(&path, &home) => Ok(path),
            (Err(error), _) if looks_inside && !home.join(name).is_symlink() => Err(error),
            (_, Err(error)) if looks_inside => Err(error),
            _ => refusal(
                "it is outside the program's data folder; give it as an argument, or use --allow-dir",
            ),
        }
    }

    /// Does something with a file. If there is none, the error says where it was looked for.
    fn with<T>(
        &mut self,
        name: &str,
        purpose: Purpose,
        action: impl FnOnce(&Path) -> io::Result<T>,
    ) -> io::Result<T> {
        match self.resolve(name, purpose).and_then(|path| action(&path)) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let given = std::path::absolute(name)?;
                let mut places = Vec::new();
                if !self.is_argument(name) && Path::new(name).is_relative() {
                    places.push(self.home.path(false)?.join(name).display().to_string());
                }
                if places.is_empty() || self.is_allowed(&given) {
                    places.push(given.display().to_string());
                }
                if purpose == Purpose::Read && self.named.contains(name) && self.listing.is_file() {
                    let beside = std::path::absolute(self.listing.with_file_name(name))?;
                    places.push(beside.display().to_string());
                    places.dedup();
                }
                let what = if purpose == Purpose::Read {
                    "file"
                } else {
                    "file or folder"
                };
                let why = format!("no such {what}; looked for {}", places.join(" and "));
                Err(io::Error::new(ErrorKind::NotFound, why))
            }
            outcome => outcome,
        }
    }
}

impl Store for Sandbox {
    fn place(&mut self, name: &str) -> io::Result<String> {
        self.with(name, Purpose::Read, |path| Ok(path.display().to_string()))
    }

    fn length(&mut self, name: &str) -> io::Result<usize> {
        self.with(name, Purpose::Read, |path| {
            Ok(path.metadata()?.len() as usize)
        })
    }

    fn read(&mut self, name: &str, from: usize) -> io::Result<Vec<u8>> {
        self.with(name, Purpose::Read, |path| {
            disk::read_from(path, from, limits::FILE_BYTES)
        })
    }

    fn check_writable(&mut self, name: &str) -> io::Result<()> {
        self.with(name, Purpose::Write, disk::check_writable)
    }

    fn replace(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.with(name, Purpose::Write, |path| disk::replace(path, bytes))
    }

    fn write_at(&mut self, name: &str, pieces: &[(usize, Vec<u8>)]) -> io::Result<()> {
        self.with(name, Purpose::Write, |path| disk::write_at(path, pieces))
    }

    fn create_beside(&mut self, name: &str, suffix: &str) -> io::Result<()> {
        let draft = self.with(name, Purpose::Write, |path| {
            disk::create_beside(path, suffix)
        })?;
        self.drafts.insert(format!("{name}{suffix}"), draft);
        Ok(())
    }

    fn delete(&mut self, name: &str) -> io::Result<()> {
        self.with(name, Purpose::Write, disk::delete)?;
        self.drafts.remove(name);
        Ok(())
    }

    fn rename(&mut self, old: &str, new: &str) -> io::Result<()> {
        let to = self.resolve(new, Purpose::Write)?;
        self.with(old, Purpose::Write, |from| disk::rename(from, &to))
    }

    /// Locks and temporary files begin with a dot, and are left out.
    fn list(&mut self) -> io::Result<Vec<String>> {
        let (home, mut names) = (self.home.path(false)?, Vec::new());
        if home.exists() {
            for entry in home.read_dir()? {
                names.push(entry?.file_name().to_string_lossy().into_owned());
            }
        }
        names.retain(|name| !name.starts_with('.'));
        Ok(names)
    }

    fn lock(&mut self, name: &str) -> io::Result<Lock> {
        Ok(Box::new(self.with(name, Purpose::Write, lock)?))
    }
}

fn refusal<T>(why: &str) -> io::Result<T> {
    Err(io::Error::new(ErrorKind::PermissionDenied, why))
}

fn is_inside(path: &Path, folder: &Path) -> bool {
    path.parent().is_some_and(|above| above.starts_with(folder))
}

/// Locks a file beside `path`, because replacing `path` itself would drop a lock on it.
fn lock(path: &Path) -> io::Result<File> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let sidecar = path.with_file_name(format!(".{name}.lock"));
    let file = match File::create_new(&sidecar).inspect(system::share) {
        // NFS locks only a file that is open for writing. Another user's may open only to read.
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            system::open_itself(&sidecar, true).or_else(|_| system::open_itself(&sidecar, false))
        }
        created => created,
    }?;
    let start = Instant::now();
    loop {
        let patience = if SIGNALS.should_stop() {
            LAST_PATIENCE
        } else {
            LOCK_PATIENCE
        };
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(_) if start.elapsed() > patience => {
                return Err(io::Error::other("another program is holding it"));
            }
            Err(_) => std::thread::sleep(Duration::from_millis(5)),
        }
    }
}
