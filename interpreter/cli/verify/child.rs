//! Runs a port within a time limit and an output limit.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, channel, sync_channel};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use verify::case::{Case, Exit, PortRun, file_key};
use verify::compare::Aspect;

use super::submissions::Submission;
use super::{guard, hooks, scratch};
use crate::system::family;

/// Of stderr, so much of the start is kept, and so much of the end.
const ERROR_BYTES_KEPT: usize = 4096;
const ERROR_ROWS_KEPT: usize = 6;
const FOREIGN_FRAMES: [&str; 5] = ["java.base/", "jdk.", "RetrobasicHook", "node:", "hook.cjs"];
const BANNERS: [&str; 3] = ["Picked up JAVA", "Node.js v", "node:internal"];
/// Until it first prints, a port has this many times the time limit.
const START_ALLOWANCE: f64 = 6.0;
/// How often a port that is still running is looked at, to see if it has printed all that is expected.
const GLANCE: Duration = Duration::from_millis(40);
const MOST_AT_ONCE: usize = 8;
const DATA: &str = "retrobasic";

pub struct Runner<'a> {
    pub submission: &'a Submission,
    pub java_agent: Option<PathBuf>,
    /// If the listing keeps files, those that it writes.
    pub file_names: Option<BTreeSet<String>>,
    pub seconds: f64,
    /// The port is to have this user's name and id.
    pub user: Option<(&'static str, u32)>,
}

/// Some bytes that the port has printed, and whether that was on stderr.
type Chunk = (bool, Vec<u8>);

impl Runner<'_> {
    /// Runs the cases, a few at a time, up to the first on which the port hangs.
    pub fn run_all(&self, cases: &[Case], mut count_one: impl FnMut()) -> io::Result<Vec<PortRun>> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let (next, gives_up) = (AtomicUsize::new(0), AtomicBool::new(false));
        let (sender, receiver) = channel();
        let mut runs = thread::scope(|scope| {
            for _ in 0..cores.min(MOST_AT_ONCE).min(cases.len()) {
                let (sender, next, gives_up) = (sender.clone(), &next, &gives_up);
                scope.spawn(move || {
                    while !gives_up.load(Relaxed) {
                        let at = next.fetch_add(1, Relaxed);
                        let Some(case) = cases.get(at) else { return };
                        let run = self.run(case);
                        gives_up.fetch_or(is_last(case, &run), Relaxed);
                        _ = sender.send((at, run));
                    }
                });
            }
            drop(sender);
            receiver.iter().inspect(|_| count_one()).collect::<Vec<_>>()
        });
        runs.sort_by_key(|(at, _)| *at);
        // So that the report does not depend on which runs had already begun.
        if let Some(last) = runs.iter().position(|(at, run)| is_last(&cases[*at], run)) {
            runs.truncate(last + 1);
        }
        runs.into_iter().map(|(_, run)| run).collect()
    }

    fn run(&self, case: &Case) -> io::Result<PortRun> {
        let folder = tempfile::Builder::new().prefix("retrobasic-").tempdir()?;
        let (work, data) = (folder.path().join(guard::WORK), folder.path().join(DATA));
        let mut given = Vec::new();
        if self.submission.files.is_some() || self.file_names.is_some() {
            fs::create_dir(&work)?;
        }
        if let Some((source, files)) = &self.submission.files {
            // A file that was handed in must not pass for one that the port has written.
            let key = |file: &Path| file_key(&file.to_string_lossy());
            given = files.clone();
            given.retain(|file| self.file_names.iter().all(|it| !it.contains(&key(file))));
            scratch::copy(&given, source, &work)?;
        }
        let mut guard = self.start(case, folder.path())?;
        let (sender, receiver) = sync_channel(16);
        forward(guard.stdout.take(), false, sender.clone());
        forward(guard.stderr.take(), true, sender);
        // Waiting for the guard would close this, which it would take for our death.
        let mut lifeline = guard.stdin.take();

        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let stopped = self.listen(case, &receiver, &mut guard, [&mut output, &mut errors]);
        if let Some(lifeline) = &mut lifeline {
            _ = lifeline.write_all(b".");
        }
        guard.wait()?;
        let (exit, left_children) = match stopped {
            Some(exit) => (exit, false),
            None => guard::read_account(folder.path())?,
        };
        Ok(PortRun {
            output: decoded(&output),
            errors: own_errors(&decoded(&errors), &work),
            exit,
            left_children,
            draws: hooks::draws(folder.path()),
            files: match &self.file_names {
                Some(_) => scratch::written(&[work, data], &given)?,
                None => BTreeMap::new(),
            },
        })
    }

    fn start(&self, case: &Case, folder: &Path) -> io::Result<Child> {
        fs::write(folder.join(guard::INPUT), &case.input)?;
        let mut guard = Command::new(env::current_exe()?);
        guard.args(["verify", "--guard"]).arg(folder).arg("--");
        guard.args(&self.submission.command);
        guard.args(case.play.arguments.iter().skip(1));
        let jar = self.java_agent.as_deref();
        hooks::install(&mut guard, folder, &case.numbers, jar)?;
        if let Some((name, id)) = self.user {
            guard.env("USER", name).env("XDG_DATA_HOME", folder);
            guard.env("RETROBASIC_UID", id.to_string());
        }
        guard.env("RETROBASIC_DATA", folder.join(DATA));
        // Java looks for its classes in the working folder, which a listing with files changes.
        let is_moved = self.file_names.is_some() && self.submission.files.is_none();
        if is_moved && env::var_os("CLASSPATH").is_none() {
            guard.env("CLASSPATH", env::current_dir()?);
        }
        family::detach(&mut guard);
        guard.stdout(Stdio::piped()).stderr(Stdio::piped());
        guard.stdin(Stdio::piped()).spawn()
    }

    /// Takes what the port prints until it ends, or else says why it must be stopped.
    fn listen(
        &self,
        case: &Case,
        receiver: &Receiver<Chunk>,
        guard: &mut Child,
        [output, errors]: [&mut Vec<u8>; 2],
    ) -> Option<Exit> {
        let (mut started, mut seconds) = (Instant::now(), START_ALLOWANCE * self.seconds);
        let (mut glanced, mut seen) = (started, 0);
        loop {
            match receiver.recv_timeout(GLANCE) {
                Ok((false, bytes)) => {
                    if output.is_empty() {
                        (started, seconds) = (Instant::now(), self.seconds);
                    }
                    output.extend(bytes);
                }
                Ok((true, bytes)) => errors.extend(bytes),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if errors.len() > 2 * ERROR_BYTES_KEPT {
                errors.drain(ERROR_BYTES_KEPT..errors.len() - ERROR_BYTES_KEPT);
            }
            if output.len() > case.most_bytes() {
                output.truncate(case.most_bytes());
                return Some(Exit::Flooded);
            } else if started.elapsed().as_secs_f64() > seconds {
                // If the guard has gone, the pipes are held by a process that it could not find.
                let has_gone = guard.try_wait().is_ok_and(|status| status.is_some());
                return (!has_gone).then_some(Exit::Hung((seconds * 1e3).round() / 1e3));
            } else if glanced.elapsed() >= GLANCE {
                // A port in the middle of printing a number may yet get it wrong.
                let is_settled =
                    output.len() == seen || !output.last().is_some_and(u8::is_ascii_digit);
                if is_settled
                    && !output.is_empty()
                    && case.is_open()
                    && case.is_printed_in(&decoded(output), case.ignore)
                {
                    return Some(Exit::Dismissed);
                }
                (glanced, seen) = (Instant::now(), output.len());
            }
        }
    }
}

/// Whether it would be a waste of time to run the port again.
fn is_last(case: &Case, run: &io::Result<PortRun>) -> bool {
    let Ok(run) = run else { return true };
    // In other words than the listing's, it may have printed all that was expected.
    let may_be_done = case.ignore.has(Aspect::Wording) && case.is_open() && !run.output.is_empty();
    matches!(run.exit, Exit::Hung(_)) && !may_be_done && !case.passes(run, case.ignore)
}

/// A crash's message and the port's own lines, without the frames of its language. The message
/// comes first in some languages and last in others, so a long trace loses its middle.
fn own_errors(errors: &str, work: &Path) -> String {
    let is_noise = |row: &str| match row.strip_prefix("at ") {
        Some(frame) => FOREIGN_FRAMES.iter().any(|it| frame.contains(it)),
        None => row.is_empty() || BANNERS.iter().any(|it| row.starts_with(it)),
    };
    let real = work.canonicalize().unwrap_or(work.into()).join("");
    let errors = errors.replace(&*real.to_string_lossy(), "");
    let mut rows: Vec<&str> = errors.lines().filter(|row| !is_noise(row.trim())).collect();
    if rows.len() > 2 * ERROR_ROWS_KEPT + 1 {
        rows.splice(ERROR_ROWS_KEPT..rows.len() - ERROR_ROWS_KEPT, ["..."]);
    }
    rows.join("\n")
}

/// On Windows, most languages write CR LF for each line end.
fn decoded(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    if cfg!(windows) && text.matches("\r\n").count() == text.matches('\n').count() {
        text.replace("\r\n", "\n")
    } else {
        text.into()
    }
}

fn forward(pipe: Option<impl Read + Send + 'static>, is_error: bool, sender: SyncSender<Chunk>) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = [0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send((is_error, buffer[..length].to_vec())).is_ok()
        {}
    });
}
