use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, iter};

use serde_json::Value;

use crate::support::{BINARY, Folder, Run, finish};
pub use crate::support::{PYTHON, has};

pub const GUESS: &str = r#"10 N=INT(RND(1)*1000)
20 INPUT "GUESS";G
30 IF G<>N THEN PRINT "NO":GOTO 20
40 INPUT "PASSWORD";P$
50 IF P$<>"XYZZY" THEN 80
60 PRINT "A HALF IS";1/2
70 END
80 PRINT "BYE"
90 IF N<1000 THEN END
100 PRINT "NEVER"
110 PRINT "EVER":END
120 PRINT "DEAD"
"#;

pub fn folder_with(listing: &str) -> Folder {
    let folder = Folder::new();
    folder.write("game.bas", listing);
    folder
}

/// Verifies `game.bas`. Unless the flags say otherwise, no port is slow enough to count as hung.
pub fn verify(folder: &Folder, flags: &[&str], command: &[&str]) -> Run {
    let mut arguments = [&["verify", "game.bas"], flags].concat();
    if !flags.contains(&"--time-limit") {
        arguments.extend(["--time-limit", "300"]);
    }
    let mut verify = folder.command(&[&arguments, &["--"][..], command].concat());
    let paths = env::var_os("PATH").unwrap_or_default();
    let paths = iter::once(python_folder().clone()).chain(env::split_paths(&paths));
    finish(verify.env("PATH", env::join_paths(paths).unwrap()), b"")
}

/// A version manager's script takes longer to start than Python does.
fn python_folder() -> &'static PathBuf {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let asked = Command::new(PYTHON)
            .args(["-c", "import sys; print(sys.executable)"])
            .output();
        let path = asked.map_or(String::new(), |it| {
            String::from_utf8_lossy(&it.stdout).into()
        });
        Path::new(path.trim()).with_file_name("")
    })
}

/// Writes a play, and gives the flags that use it alone.
pub fn one_play(folder: &Folder, replies: &[&str]) -> [&'static str; 3] {
    let replies: String = replies
        .iter()
        .map(|reply| format!("reply \"{reply}\"\n"))
        .collect();
    folder.write("a.play", format!("retrobasic recording 1\n{replies}"));
    ["a.play", "--min-coverage", "0"]
}

pub fn against_basic(listing: &str, port: &str, flags: &[&str]) -> Run {
    let folder = folder_with(listing);
    verify(folder.write("port.bas", port), flags, &[BINARY, "port.bas"])
}

/// What the JSON report says of each of these files, in their order.
pub fn class_of(listing: &str, ports: &[(&str, &str)], flags: &[&str]) -> Vec<Value> {
    class_in(&folder_with(listing), ports, flags)
}

/// The same for one play with these replies.
pub fn class_on(
    listing: &str,
    replies: &[&str],
    ports: &[(&str, &str)],
    flags: &[&str],
) -> Vec<Value> {
    let folder = folder_with(listing);
    class_in(
        &folder,
        ports,
        &[&one_play(&folder, replies), flags].concat(),
    )
}

/// The files of a folder make one port.
pub fn class_in(folder: &Folder, ports: &[(&str, &str)], flags: &[&str]) -> Vec<Value> {
    let mut flags = [flags, &["--format", "json"]].concat();
    for (name, source) in ports {
        folder.write(name, source);
        let port = name.split('/').next().unwrap();
        if !flags.contains(&port) {
            flags.extend(["--ports", port]);
        }
    }
    let run = verify(folder, &flags, &[]);
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    report["ports"].as_array().unwrap().clone()
}

/// The listing passes against itself, and fails with any one of the edits.
pub fn assert_caught(listing: &str, edits: &[(&str, &str)]) {
    let mut ports = vec![("same.bas".to_string(), listing.to_string())];
    for (old, new) in edits {
        assert!(listing.contains(old), "{old}");
        ports.push((
            format!("{}.bas", ports.len()),
            listing.replacen(old, new, 1),
        ));
    }
    let ports: Vec<_> = ports.iter().map(|port| (&*port.0, &*port.1)).collect();
    let verdicts = class_of(listing, &ports, &[]);
    assert_eq!(verdicts[0]["result"], "pass", "{:#}", verdicts[0]);
    for (verdict, edit) in verdicts[1..].iter().zip(edits) {
        assert_eq!(verdict["result"], "fail", "{edit:?}");
    }
}

/// A port's differences, each as `kind line`.
pub fn differences(verdict: &Value) -> Vec<String> {
    let all = verdict["differences"].as_array().unwrap().iter();
    all.map(|one| format!("{} {}", one["kind"].as_str().unwrap(), one["line"]))
        .collect()
}
