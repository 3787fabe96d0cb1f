//! Runs the binary in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

pub const BINARY: &str = env!("CARGO_BIN_EXE_retrobasic");
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// A test that needs a missing tool is skipped, except in CI.
pub fn has(tool: &str) -> bool {
    static FOUND: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let look = || {
        let run = Command::new(tool).arg("--version").output();
        run.is_ok_and(|run| run.status.success())
    };
    let found = *FOUND
        .lock()
        .unwrap()
        .entry(tool.into())
        .or_insert_with(look);
    assert!(
        found || std::env::var_os("CI").is_none(),
        "{tool} is needed"
    );
    if !found {
        // The harness would hide what `eprintln!` says in a test that passes.
        let test = std::thread::current();
        let test = test.name().unwrap_or("a test");
        _ = writeln!(std::io::stderr(), "skipped: {test} needs {tool}");
    }
    found
}

/// A path inside the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub stdout: String,
    pub stderr: String,
    /// -1 if a signal ended it.
    pub status: i32,
}

/// A temporary working folder, whose `data/` is the user's data folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, as the user `ada` with id 1000.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(self.0.path());
        command
            .env("HOME", self.0.path())
            .env("XDG_DATA_HOME", self.path("data"));
        command.env_remove("RETROBASIC_DATA");
        if !cfg!(target_os = "linux") {
            command.env("RETROBASIC_DATA", self.path("data/retrobasic"));
        }
        command.env("USER", "ada").env("RETROBASIC_UID", "1000");
        command.env_remove("RETROBASIC_RND").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, args: &[&str], input: &str) -> Run {
        finish(&mut self.command(args), input.as_bytes())
    }
}

/// Runs a command to its end with `input` on stdin.
pub fn finish(command: &mut Command, input: &[u8]) -> Run {
    let command = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may end without reading it all.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let status = output.status.code().unwrap_or(-1);
    Run {
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
        status,
    }
}

/// Runs `listing` as `test.bas`, with `flags` before its name.
pub fn basic(flags: &[&str], listing: impl AsRef<[u8]>, input: &str) -> Run {
    Folder::new()
        .write("test.bas", listing)
        .run(&[flags, &["test.bas"]].concat(), input)
}

#[cfg(unix)]
pub fn signal(process: u32, name: &str) {
    let kill = format!("kill -s {name} {process}");
    let status = Command::new("sh").args(["-c", &kill]).status();
    assert!(status.unwrap().success());
}

/// Whether children inherit an order to ignore a signal, as they do under `nohup`.
#[cfg(unix)]
pub fn is_ignored(name: &str) -> bool {
    let kill = format!("kill -s {name} $$");
    let status = Command::new("sh").args(["-c", &kill]).status();
    status.unwrap().success()
}
