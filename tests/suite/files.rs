//! Files: what a program can reach, and that a failure loses nothing.

mod beside;
mod bytes;
mod endings;
mod places;

use std::fs;
#[cfg(unix)]
use std::{
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

#[cfg(unix)]
use crate::support::{BINARY, finish};
use crate::support::{Folder, Run};

const HOME: &str = "data/retrobasic/game";

fn run(folder: &Folder, program: &str, flags: &[&str], arguments: &[&str]) -> Run {
    folder.write("game.bas", format!("OPTION EXTENDED\n{program}"));
    folder.run(&[flags, &["game.bas"], arguments].concat(), "")
}

fn old(folder: &Folder, listing: &str, input: &str) -> Run {
    folder.write("game.bas", listing);
    folder.run(&["--dialect", "basic80", "game.bas"], input)
}

fn stored(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(&format!("{HOME}/{name}"))).unwrap()
}

fn writes(name: &str) -> String {
    format!("OPEN \"{name}\" FOR OUTPUT AS #1: PRINT #1, \"new\"")
}

#[cfg(unix)]
fn mode(folder: &Folder, name: &str) -> u32 {
    folder.path(name).metadata().unwrap().permissions().mode() & 0o777
}

#[cfg(unix)]
fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn writing_appending_and_reading() {
    let folder = Folder::new();
    let program = "OPEN \"f\" FOR OUTPUT AS #1: PRINT #1, 1; \",\"; \"\"\"a, b\"\"\": CLOSE #1\n\
                   OPEN \"f\" FOR APPEND AS #2: PRINT #2, \"x, y\": CLOSE\n\
                   OPEN \"f\" FOR INPUT AS #1: INPUT #1, n, s$: PRINT n; s$; EOF(1)\n\
                   LINE INPUT #1, l$: PRINT l$; EOF(1)\n\
                   ON ERROR GOTO past: INPUT #1, n\npast: PRINT ERR\n\
                   ON ERROR GOTO none: OPEN \"g\" FOR INPUT AS #2\nnone: PRINT ERR; ERR$";
    let printed = run(&folder, program, &[], &[]).stdout;
    // Where it looked follows.
    let expected = " 1 a, b 0 \nx, y-1 \n 62 \n 53 cannot read g: ";
    assert!(printed.starts_with(expected), "{printed}");
    assert_eq!(folder.read(&format!("{HOME}/f")), " 1 ,\"a, b\"\nx, y\n");
}

#[test]
fn numbers_read_back_after_stop() {
    let folder = Folder::new();
    run(
        &folder,
        "OPEN \"f\" FOR OUTPUT AS #1: PRINT #1, 10, -2; 3; \"x y\": STOP",
        &[],
        &[],
    );
    let reader = "OPEN \"f\" FOR INPUT AS #1: INPUT #1, a, b, c, s$: PRINT a + b + c; s$";
    assert_eq!(run(&folder, reader, &[], &[]).stdout, " 11 x y\n");
}

#[cfg(unix)]
#[test]
fn a_program_reaches_only_what_it_was_given() {
    let folder = Folder::new();
    folder
        .write("secret", "old")
        .write("open/file", "old")
        .write(&format!("{HOME}/own"), "");
    for link in [format!("{HOME}/link"), "open/link".into()] {
        symlink(folder.path("secret"), folder.path(&link)).unwrap();
    }
    symlink(
        folder.path("planted"),
        folder.path(&format!("{HOME}/dangling")),
    )
    .unwrap();
    symlink(
        folder.path("planted"),
        folder.path(&format!("{HOME}/.own.lock")),
    )
    .unwrap();
    let absolute = folder.path("secret").display().to_string();
    for name in [
        "../../../secret",
        &absolute,
        "link",
        "dangling",
        "open/link",
        "open/../secret",
        "..",
        "",
    ] {
        for program in [
            writes(name),
            format!("OPEN \"{name}\" FOR INPUT AS #1"),
            format!("LOCK \"{name}\""),
        ] {
            assert_eq!(
                run(&folder, &program, &["--allow-dir", "open"], &["other"]).status,
                1,
                "{program}"
            );
        }
    }
    assert_eq!(run(&folder, "LOCK \"own\"", &[], &[]).status, 1);
    assert!(folder.read("secret") == "old" && !folder.path("planted").exists());

    assert_eq!(
        run(&folder, &writes("open/file"), &["--allow-dir", "open"], &[]).status,
        0
    );
    assert_eq!(run(&folder, &writes("secret"), &[], &["secret"]).status, 0);
    assert_eq!(
        [folder.read("open/file"), folder.read("secret")],
        ["new\n", "new\n"]
    );
}

#[test]
fn a_failure_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("f", "old");
    assert_eq!(
        run(&folder, &(writes("f") + ": PRINT 1/0"), &[], &["f"]).status,
        1
    );

    let mut permissions = folder.path("f").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("f"), permissions).unwrap();
    assert!(
        run(&folder, &writes("f"), &[], &["f"])
            .stderr
            .contains("read-only")
    );
    assert_eq!(folder.read("f"), "old");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file_and_its_permissions() {
    let folder = Folder::new();
    folder.write("f", "old");
    folder.write("game.bas", format!("OPTION EXTENDED\n{}", writes("f")));
    set_mode(&folder, "f", 0o640);
    // A limit on the size of files fails a write as a full disk does.
    let mut full = Command::new("sh");
    full.args([
        "-c",
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" game.bas f",
        BINARY,
    ]);
    let failed = finish(full.current_dir(folder.path("")), b"");
    assert!(
        failed.status == 1 && failed.stderr.contains("cannot write f"),
        "{failed:?}"
    );
    assert_eq!(folder.read("f"), "old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);

    assert_eq!(run(&folder, &writes("f"), &[], &["f"]).status, 0);
    assert_eq!(mode(&folder, "f"), 0o640);
}

#[test]
fn bytes_that_are_not_text_are_never_rewritten() {
    let folder = Folder::new();
    let appends = "OPEN \"f\" FOR APPEND AS #1: PRINT #1, 1";
    assert!(
        run(folder.write("f", b"caf\xe9\n"), appends, &[], &["f"])
            .stderr
            .contains("not UTF-8")
    );
    assert_eq!(fs::read(folder.path("f")).unwrap(), b"caf\xe9\n");
}

#[test]
fn appends_at_once_lose_no_line_whatever_else_is_locked() {
    let folder = Folder::new();
    let program = "OPTION EXTENDED\nLOCK \"own\" + ARG$(1)\n\
                   FOR i = 1 TO 25: OPEN \"log\" FOR APPEND AS #1: PRINT #1, i: CLOSE: NEXT";
    folder.write("game.bas", program);
    let children = ["1", "2"].map(|n| folder.command(&["game.bas", n]).spawn().unwrap());
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(folder.read(&format!("{HOME}/log")).lines().count(), 50);
}

#[test]
fn a_program_may_append_to_the_file_that_it_has_locked() {
    let folder = Folder::new();
    folder.write(&format!("{HOME}/log"), "old\n\x1a\x1a");
    let program = "LOCK \"log\": OPEN \"log\" FOR APPEND AS #1: PRINT #1, \"new\"";
    assert_eq!(run(&folder, program, &[], &[]).status, 0);
    assert_eq!(folder.read(&format!("{HOME}/log")), "old\nnew\n\x1a\x1a");
}

#[test]
fn appending_never_makes_a_file_too_large_to_open() {
    let folder = Folder::new();
    folder.write("log", vec![b'x'; (16 << 20) - 2]);
    let program = "OPEN \"log\" FOR APPEND AS #1: PRINT #1, \"more\"";
    let failed = run(&folder, program, &[], &["log"]);
    assert!(failed.status == 1 && failed.stderr.contains("limit of 16 MB"));
    assert_eq!(folder.read("log").len(), (16 << 20) - 2);
}

#[test]
fn no_lock_is_made_outside_an_allowed_folder() {
    let folder = Folder::new();
    folder.write("allow/file", "");
    for name in ["allow", "allow/.", "allow/../allow"] {
        let program = format!("LOCK \"{name}\"");
        run(&folder, &program, &["--allow-dir", "allow"], &[]);
        run(&folder, &program, &[], &[name]);
        assert!(!folder.path(".allow.lock").exists(), "{name}");
    }
}

#[test]
fn a_strangers_listing_cannot_change_a_bundled_games_files() {
    let folder = Folder::new();
    let stored = "data/retrobasic/robots/scores";
    let stranger = "OPTION EXTENDED\nOPEN \"scores\" FOR APPEND AS #1: PRINT #1, \"new\": CLOSE\n\
                    OPEN \"scores\" FOR INPUT AS #1\n\
                    WHILE NOT EOF(1): LINE INPUT #1, s$: PRINT s$: WEND";
    folder.write(stored, "old\n").write("robots.bas", stranger);
    // What it may have stored there itself is still within its reach, as a copy.
    assert_eq!(folder.run(&["robots.bas"], "").stdout, "old\nnew\n");
    assert_eq!(folder.run(&["robots.bas"], "").stdout, "old\nnew\nnew\n");
    let at_prompt = folder.run(&[], "LOAD robots.bas\nRUN\n");
    assert_eq!(at_prompt.stdout, "old\nnew\nnew\nnew\n");
    assert_eq!(folder.read(stored), "old\n");
}

#[test]
fn a_copy_of_a_bundled_game_shares_its_files() {
    let folder = Folder::new();
    folder.write("robots.bas", folder.run(&["games", "robots"], "").stdout);
    folder.run(&["--seed", "6", "robots.bas", "-a", "4"], "ttttttttwwwn");
    let folders = fs::read_dir(folder.path("data/retrobasic")).unwrap();
    let names: Vec<_> = folders.map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(names, ["robots"]);
}

#[test]
fn a_program_may_name_its_folder_and_keeps_what_it_had_stored() {
    let folder = Folder::new();
    run(&folder, &writes("f"), &[], &[]);
    let reader = "OPTION FOLDER \"cave\"\nOPEN \"f\" FOR INPUT AS #1: INPUT #1, s$: PRINT s$";
    assert_eq!(run(&folder, reader, &[], &[]).stdout, "new\n");
    fs::rename(folder.path("game.bas"), folder.path("renamed.bas")).unwrap();
    assert_eq!(folder.run(&["renamed.bas"], "").stdout, "new\n");

    for (name, status) in [("robots", 0), ("x/../robots", 1), ("", 1)] {
        let program = format!("OPTION FOLDER \"{name}\"\n{}", writes("f"));
        let ran = run(&folder, &program, &[], &[]);
        assert_eq!(ran.status.min(1), status, "{name}: {ran:?}");
        assert!(!folder.path("data/retrobasic/robots").exists());
    }
}

#[test]
fn files_are_renamed_and_deleted_only_in_reach_and_never_over_another() {
    let folder = Folder::new();
    folder.write("secret", "old");
    let program = "10 ON ERROR GOTO 90\n\
        20 OPEN \"O\",1,\"A\":PRINT #1,\"ONE\":CLOSE:OPEN \"O\",1,\"B\":CLOSE\n\
        30 NAME \"A\" AS \"B\"\n40 KILL \"B\":NAME \"A\" AS \"C\"\n50 KILL \"A\"\n\
        60 KILL \"../../../secret\"\n70 NAME \"C\" AS \"../C\"\n80 END\n\
        90 PRINT ERL;ERR:RESUME NEXT\n";
    let ran = folder
        .write("game.bas", program)
        .run(&["--dialect", "basic80", "game.bas"], "");
    assert_eq!(ran.stdout, " 30  58 \n 50  53 \n 60  70 \n 70  70 \n");
    assert_eq!(folder.read(&format!("{HOME}/C")).trim_end(), "ONE");
    assert_eq!(folder.read("secret"), "old");
}

#[cfg(unix)]
#[test]
fn a_new_data_folder_is_private() {
    let folder = Folder::new();
    run(&folder, &writes("f"), &[], &[]);
    assert_eq!(mode(&folder, HOME), 0o700);
}

/// Only root can be two users, so for anyone else the folder is merely read-only.
#[cfg(unix)]
#[test]
fn a_shared_file_is_saved_where_it_cannot_be_replaced() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    let folder = Folder::new();
    let program = format!("OPTION EXTENDED\nLOCK \"scores\": {}", writes("scores"));
    folder.write("game.bas", program).write("scores", "");
    assert_eq!(folder.run(&["game.bas", "scores"], "").status, 0);
    folder.write("scores", "a longer text");
    set_mode(&folder, "scores", 0o666);
    set_mode(&folder, "game.bas", 0o644);
    let mut command = Command::new(BINARY);
    if fs::metadata(folder.path("scores")).unwrap().uid() == 0 {
        // The other user may have no way to the build's folder.
        let copy = Command::new("cp").arg(BINARY).arg(folder.path("")).status();
        assert!(copy.unwrap().success());
        set_mode(&folder, "retrobasic", 0o755);
        set_mode(&folder, "", 0o1777);
        command = Command::new(folder.path("retrobasic"));
        command.uid(65534).gid(65534);
    } else {
        set_mode(&folder, "", 0o555);
    }
    command.args(["game.bas", "scores"]);
    let saved = finish(command.current_dir(folder.path("")), b"");
    set_mode(&folder, "", 0o700);
    assert_eq!((saved.status, &*saved.stderr), (0, ""));
    assert_eq!(folder.read("scores"), "new\n");
}

#[cfg(windows)]
#[test]
fn windows_names_lead_to_no_device_stream_or_other_folder() {
    let folder = Folder::new();
    folder.write("secret", "old").write("open/file", "old");
    let whole = folder.path("secret").display().to_string();
    let (drive, rooted) = whole.split_at(2);
    let odd = [
        "NUL",
        "con.txt",
        "COM1",
        "lpt1 .log",
        "CONOUT$",
        r"open\aux",
        "f:stream",
        "f.",
        "f ",
        r"\\.\NUL",
        rooted,
        &format!("{drive}secret"),
        &format!(r"\\?\{whole}"),
    ];
    let outside = [&whole, r"..\..\..\secret", r"open\..\..\..\..\secret"];
    let odd = odd.map(|name| (name, "not the name of an ordinary file"));
    for (name, cause) in odd.into_iter().chain(outside.map(|n| (n, "outside"))) {
        let refused = run(&folder, &writes(name), &["--allow-dir", "open"], &[]);
        assert!(refused.stderr.contains(cause), "{name}: {refused:?}");
    }
    assert_eq!(folder.read("secret"), "old");
    run(
        &folder,
        &writes(r"OPEN\File"),
        &["--allow-dir", "open"],
        &[],
    );
    assert_eq!(folder.read("open/file"), "new\n");
}
