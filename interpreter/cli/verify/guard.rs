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

use serde_json::{Value, json};
use verify::case::Exit;

use crate::disk;
use crate::system::family::{Family, signal_of};

/// The files in the folder: the port's stdin, and the guard's account of how it ended.
pub const INPUT: &str = "input";
const ACCOUNT: &str = "account";
/// The port's working folder, if there is one.
pub const WORK: &str = "work";

enum Event {
    PortEnded(io::Result<ExitStatus>),
    Stop,
    VerifyDied,
}

pub fn guard(folder: &Path, command: &[OsString]) -> io::Result<()> {
    let account = |account: Value| fs::write(folder.join(ACCOUNT), account.to_string());
    let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut port = Command::new(program);
    port.args(arguments).stdin(File::open(folder.join(INPUT))?);
    if folder.join(WORK).is_dir() {
        port.current_dir(folder.join(WORK))
            .env("PWD", folder.join(WORK));
    }
    let (family, mut child) = match Family::start(&mut port) {
        Ok(started) => started,
        Err(error) => {
            return account(json!({"error": disk::cannot("run", Path::new(program), &error)}));
        }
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
    let Event::PortEnded(status) = event else {
        return Ok(());
    };
    let status = status?;
    account(
        json!({"status": status.code(), "signal": signal_of(status), "children": left_children}),
    )
}

/// A helper such as `tee` gets a moment to finish.
fn outlives_port(family: &Family) -> bool {
    for _ in 0..100 {
        if !family.is_alive() {
            return false;
        }
        thread::sleep(Duration::from_millis(5));
    }
    true
}

/// How the port ended and whether it left children, once its guard has exited.
pub fn read_account(folder: &Path) -> io::Result<(Exit, bool)> {
    let text = fs::read_to_string(folder.join(ACCOUNT));
    let text = text.map_err(|_| io::Error::other("the process that watched the port was lost"))?;
    let account: Value = serde_json::from_str(&text)?;
    let exit = match (account["status"].as_i64(), account["signal"].as_i64()) {
        (Some(status), _) => Exit::Status(status as i32),
        (_, Some(signal)) => Exit::Signal(signal as i32),
        _ => {
            return Err(io::Error::other(
                account["error"].as_str().unwrap_or_default(),
            ));
        }
    };
    Ok((exit, account["children"] == true))
}
