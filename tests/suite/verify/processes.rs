//! Ports that end badly, or do not end.

use std::fs::File;
use std::io::Read;
use std::process::{Command, Stdio};

use super::support::*;
use crate::support::{Folder, Run};

const LISTING: &str = "10 PRINT \"A\"\n20 PRINT \"B\"\n";

fn against_shell(listing: &str, script: &str) -> Run {
    verify(&folder_with(listing), &[], &["sh", "-c", script])
}

#[test]
fn a_port_that_goes_wrong_is_reported_for_what_it_did() {
    for (script, report) in [
        (
            "echo A; echo oops >&2; exit 4",
            "The port crashed: it exited with status 4",
        ),
        ("echo A; echo B; kill -9 $$", "The port crashed: signal 9"),
        ("true", "The port ended too soon"),
        ("echo A; echo B; yes", "printed without end"),
        (
            "echo A; echo B; sleep 600 &",
            "left other processes running",
        ),
    ] {
        let run = against_shell(LISTING, script);
        assert_eq!(run.status, 1, "{script}");
        assert!(run.stdout.contains(report), "{script}: {}", run.stdout);
        assert_eq!(run.stdout.contains("oops"), script.contains("oops"));
    }
}

#[test]
fn a_port_may_do_as_it_likes_once_the_replies_run_out() {
    let script = "while printf '? ' && read -r reply; do echo \"$reply\"; done; sleep 600";
    let run = against_shell("10 INPUT A\n20 GOTO 10\n", script);
    assert_eq!(run.status, 0, "{}", run.stdout);
}

/// Kills `verify` while a port holds a named pipe open, and waits until no process holds it.
fn kill_verify_during(script: &str) {
    let folder = Folder::new();
    folder.write("game.bas", LISTING);
    let made = Command::new("mkfifo").arg(folder.path("pipe")).status();
    assert!(made.unwrap().success());
    let arguments = [
        "verify",
        "--time-limit",
        "600",
        "game.bas",
        "--",
        "sh",
        "-c",
        script,
    ];
    let mut verify = folder
        .command(&arguments)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut pipe = File::open(folder.path("pipe")).unwrap();
    pipe.read_exact(&mut [0]).unwrap();
    verify.kill().unwrap();
    verify.wait().unwrap();
    let mut rest = String::new();
    pipe.read_to_string(&mut rest).unwrap();
    assert!(!rest.contains("survived"));
}

#[test]
fn nothing_is_left_running_when_verify_is_killed() {
    kill_verify_during("exec >pipe; (echo; sleep 60; echo survived) & sleep 60");
    if cfg!(target_os = "linux") {
        kill_verify_during("exec >pipe; setsid sh -c 'echo; sleep 60; echo survived' & sleep 60");
    }
}

#[test]
fn a_slow_start_is_not_a_hang() {
    let slow = ["sh", "-c", "sleep 1.2; printf 'A\\nB\\n'"];
    let run = verify(&folder_with(LISTING), &["--time-limit", "1"], &slow);
    assert_eq!(run.status, 0, "{}", run.stdout);
}
