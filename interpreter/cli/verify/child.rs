//! Runs a port within a time limit and an output limit.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::num::NonZero;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, channel, sync_channel};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use verify::case::{Case, Exit, Run};

use super::{guard, hooks};
use crate::system::family;

const ERROR_BYTES_KEPT: usize = 4096;
/// How often a port that is still running is looked at, to see if it has printed all that is due.
const GLANCE: Duration = Duration::from_millis(40);
const MOST_AT_ONCE: usize = 8;

pub struct Runner<'a> {
    pub command: &'a [OsString],
    pub seconds: f64,
    /// The port is to have this user's name and id, and an empty data folder.
    pub user: Option<(&'static str, u32)>,
}

#[derive(Clone, Copy)]
enum Stream {
    Output,
    Errors,
}

impl Runner<'_> {
    /// Runs the cases, a few at a time, up to the first on which the port hangs.
    pub fn run_all(&self, cases: &[Case], mut count_one: impl FnMut()) -> io::Result<Vec<Run>> {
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

    fn run(&self, case: &Case) -> io::Result<Run> {
        let folder = tempfile::Builder::new().prefix("retrobasic-").tempdir()?;
        let mut guard = self.start(case, folder.path())?;
        let (sender, receiver) = sync_channel(16);
        forward(guard.stdout.take(), Stream::Output, sender.clone());
        forward(guard.stderr.take(), Stream::Errors, sender);
        // Waiting for the guard would close this, which it would take for our death.
        let mut lifeline = guard.stdin.take();

        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let stopped = self.listen(case, &receiver, &mut guard, &mut output, &mut errors);
        if let Some(lifeline) = &mut lifeline {
            _ = lifeline.write_all(b".");
        }
        guard.wait()?;
        let (exit, left_children) = match stopped {
            Some(exit) => (exit, false),
            None => guard::read_account(folder.path())?,
        };
        Ok(Run {
            output: decoded(&output),
            errors: decoded(&errors),
            exit,
            left_children,
            drawn: hooks::taken(folder.path()),
        })
    }

    fn start(&self, case: &Case, folder: &Path) -> io::Result<Child> {
        fs::write(folder.join(guard::INPUT), case.play.input())?;
        let mut guard = Command::new(env::current_exe()?);
        guard.args(["verify", "--guard"]).arg(folder).arg("--");
        guard
            .args(self.command)
            .args(case.play.arguments.iter().skip(1));
        hooks::install(&mut guard, folder, &case.numbers())?;
        if let Some((name, id)) = self.user {
            guard
                .env("USER", name)
                .env("RETROBASIC_UID", id.to_string());
            guard.env("XDG_DATA_HOME", folder);
            guard.env("RETROBASIC_DATA", folder.join("retrobasic"));
        }
        family::detach(&mut guard);
        guard
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
    }

    /// Takes what the port prints until it ends, or else says why it must be stopped.
    fn listen(
        &self,
        case: &Case,
        receiver: &Receiver<(Stream, Vec<u8>)>,
        guard: &mut Child,
        output: &mut Vec<u8>,
        errors: &mut Vec<u8>,
    ) -> Option<Exit> {
        let started = Instant::now();
        let (mut glanced, mut seen) = (started, 0);
        loop {
            match receiver.recv_timeout(GLANCE) {
                Ok((Stream::Output, bytes)) => output.extend(bytes),
                Ok((Stream::Errors, bytes)) => errors.extend(bytes),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => {}
            }
            errors.drain(..errors.len().saturating_sub(ERROR_BYTES_KEPT));
            if output.len() > case.most_bytes() {
                output.truncate(case.most_bytes());
                return Some(Exit::Flooded);
            } else if started.elapsed().as_secs_f64() > self.seconds {
                // If the guard has gone, the pipes are held by a process that it could not find.
                let has_gone = guard.try_wait().is_ok_and(|status| status.is_some());
                return (!has_gone).then_some(Exit::Hung(self.seconds));
            } else if glanced.elapsed() >= GLANCE {
                // A port in the middle of printing a number may yet get it wrong.
                let is_settled =
                    output.len() == seen || !output.last().is_some_and(u8::is_ascii_digit);
                if is_settled && !output.is_empty() && case.is_satisfied_by(&decoded(output)) {
                    return Some(Exit::Dismissed);
                }
                (glanced, seen) = (Instant::now(), output.len());
            }
        }
    }
}

/// Whether it would be a waste of time to run the port again.
fn is_last(case: &Case, run: &io::Result<Run>) -> bool {
    match run {
        Ok(run) => matches!(run.exit, Exit::Hung(_)) && !case.passes(run, case.ignore),
        Err(_) => true,
    }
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

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    stream: Stream,
    sender: SyncSender<(Stream, Vec<u8>)>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = [0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send((stream, buffer[..length].to_vec())).is_ok()
        {}
    });
}
