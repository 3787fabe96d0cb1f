//! The process that stands between `verify` and each run of a port.
//!
//! It is this same program, started as `verify --guard FOLDER -- COMMAND`. Its stdin is a pipe from
//! `verify`. A byte on it means stop. Its end means that `verify` has died, however that came
//! about, and then too the guard stops the port and all that the port has started.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use serde_json::json;
use verify::case::Exit;

use crate::disk;
use crate::system::family::{Family, signal_of};

/// The files in the folder: the port's stdin, and the guard's account of how it ended.
pub const INPUT: &str = "input";
const ACCOUNT: &str = "account";
/// The port's working folder, if there is one.
pub const WORK: &str = "work";

/// The port's exit status or the signal that ended it, and whether it left children.
type Ending = (Option<i32>, Option<i32>, bool);

enum Event {
    PortEnded(io::Result<ExitStatus>),
    Stop,
    VerifyDied,
}

pub fn guard(folder: &Path, command: &[OsString]) -> io::Result<()> {
    let account =
        |ending: Result<Ending, String>| fs::write(folder.join(ACCOUNT), json!(ending).to_string());
    let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut port = Command::new(program);
    port.args(arguments).stdin(File::open(folder.join(INPUT))?);
    let work = folder.join(WORK);
    if work.is_dir() {
        port.current_dir(&work).env("PWD", &work);
    }
    let (family, mut child) = match Family::start(&mut port) {
        Ok(started) => started,
        Err(error) => return account(Err(disk::cannot("run", program.as_ref(), &error))),
    };

    let (sender, receiver) = channel();
    let other = sender.clone();
    thread::spawn(move || other.send(Event::PortEnded(child.wait())));
    thread::spawn(move || match io::stdin().read(&mut [0]) {
        Ok(1) => sender.send(Event::Stop),
        _ => sender.send(Event::VerifyDied),
    });
    let event = receiver.recv().unwrap_or(Event::Stop);
    let left_children = matches!(event, Event::PortEnded(_)) && outlives_port(&family);
    family.kill();
    let has_died = |event: &Event| matches!(event, Event::VerifyDied);
    if has_died(&event) || receiver.try_iter().any(|event| has_died(&event)) {
        return fs::remove_dir_all(folder);
    }
    match event {
        Event::PortEnded(status) => {
            status.and_then(|it| account(Ok((it.code(), signal_of(it), left_children))))
        }
        _ => Ok(()),
    }
}

/// A helper such as `tee` gets a moment to finish.
fn outlives_port(family: &Family) -> bool {
    (0..100).all(|tick| {
        thread::sleep(Duration::from_millis(if tick > 0 { 5 } else { 0 }));
        family.is_alive()
    })
}

/// How the port ended and whether it left children, once its guard has exited.
pub fn read_account(folder: &Path) -> io::Result<(Exit, bool)> {
    let text = fs::read_to_string(folder.join(ACCOUNT));
    let text = text.map_err(|_| io::Error::other("the process that watched the port was lost"))?;
    let ending: Result<Ending, String> = serde_json::from_str(&text)?;
    let (status, signal, left_children) = ending.map_err(io::Error::other)?;
    let exit = status.map_or(Exit::Signal(signal.unwrap_or(0)), Exit::Status);
    Ok((exit, left_children))
}
