//! Which folder is whose, and which of the user's files a run may change or give away.

use std::fs;

use super::{HOME, run, stored, writes};
use crate::support::Folder;

/// Prints the last save, and saves `word`.
fn saver(word: &str) -> String {
    format!(
        "OPTION EXTENDED\nON ERROR GOTO none: OPEN \"save\" FOR INPUT AS #1: INPUT #1, s$: CLOSE\n\
         none: PRINT s$: OPEN \"save\" FOR OUTPUT AS #1: PRINT #1, \"{word}\""
    )
}

#[test]
fn listings_of_one_name_keep_their_own_saves_when_edited_or_moved() {
    let folder = Folder::new();
    let found = |path: &str| folder.run(&[path], "").stdout.trim_end().to_string();
    folder
        .write("a/game.bas", saver("a"))
        .write("b/game.bas", saver("b"));
    assert_eq!(
        ["a/game.bas", "b/game.bas", "a/game.bas"].map(found),
        ["", "", "a"]
    );
    folder
        .write("b/game.bas", saver("edited"))
        .write("game-2.bas", saver("two"));
    assert_eq!(["game-2.bas", "a/../b/game.bas"].map(found), ["", "b"]);
    fs::rename(folder.path("b"), folder.path("moved")).unwrap();
    folder.write("c/game.bas", saver("c"));
    assert_eq!(["c/game.bas", "moved/game.bas"].map(found), ["", "edited"]);
}

#[test]
fn a_folder_that_listings_shared_stays_within_reach_of_each() {
    let folder = Folder::new();
    folder.write(&format!("{HOME}/save"), "shared");
    folder
        .write("a/game.bas", saver("a"))
        .write("b/game.bas", saver("b"));
    let runs =
        ["a", "b", "a", "b"].map(|name| folder.run(&[&format!("{name}/game.bas")], "").stdout);
    assert_eq!(runs.concat(), "shared\nshared\na\nb\n");
}

#[test]
fn an_allowed_folder_hides_no_save() {
    let folder = Folder::new();
    folder
        .write("game.bas", saver("first"))
        .run(&["game.bas"], "");
    folder.write("game.bas", saver("second"));
    assert_eq!(
        folder.run(&["--allow-dir", ".", "game.bas"], "").stdout,
        "first\n"
    );
    assert_eq!(stored(&folder, "save"), b"second\n");
}

#[test]
fn no_such_file_says_where_it_looked() {
    let folder = Folder::new();
    let program = "ON ERROR GOTO none: OPEN \"f\" FOR INPUT AS #1\nnone: PRINT ERR$";
    let said = run(&folder, program, &["--allow-dir", "."], &[])
        .stdout
        .replace('\\', "/");
    assert!(said.contains(&format!("{HOME}/f and ")), "{said}");
}

#[test]
fn a_listing_that_is_an_argument_can_only_be_read() {
    let folder = Folder::new();
    folder.write("other.BAS", "old");
    let reads = "OPEN ARG$(1) FOR INPUT AS #1: INPUT #1, s$: PRINT s$: CLOSE\n".to_string();
    let ran = run(
        &folder,
        &(reads + &writes("other.BAS")),
        &[],
        &["other.BAS"],
    );
    assert!(
        ran.stdout == "old\n" && ran.stderr.contains("can only be read"),
        "{ran:?}"
    );
    assert_eq!(folder.read("other.BAS"), "old");
}

#[test]
fn a_recording_is_private_and_the_run_names_the_files_in_it() {
    let folder = Folder::new();
    folder
        .write(&format!("{HOME}/PW"), "secret")
        .write("play", "");
    let said = run(
        &folder,
        "OPEN \"PW\" FOR INPUT AS #1",
        &["--record", "play"],
        &[],
    )
    .stderr;
    assert!(said.ends_with("each file that was read: PW\n"), "{said}");
    #[cfg(unix)]
    assert_eq!(super::mode(&folder, "play"), 0o600);
}

/// NFS gives a lock only to a file that is open for writing.
#[cfg(target_os = "linux")]
#[test]
fn a_lock_that_is_there_already_is_opened_for_writing() {
    use std::io::Read;
    use std::os::unix::fs::PermissionsExt;
    use std::process::Stdio;

    let folder = Folder::new();
    folder.write(
        "game.bas",
        "OPTION EXTENDED\nLOCK \"f\": UNLOCK: LOCK \"f\": INPUT a",
    );
    let mut command = folder.command(&["game.bas"]);
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let mut open = fs::read_dir(format!("/proc/{}/fd", child.id()))
        .unwrap()
        .flatten();
    let lock = open.find(|fd| {
        fd.path()
            .read_link()
            .is_ok_and(|to| to.ends_with(".f.lock"))
    });
    let mode = lock.unwrap().metadata().unwrap().permissions().mode();
    drop(child.stdin.take());
    child.wait().unwrap();
    assert_ne!(mode & 0o200, 0);
}

/// It was made by release 7d0aa66, in which CLEAR closed no file.
#[test]
fn a_recording_of_the_last_release_replays_its_files() {
    let recording = r#"retrobasic recording 2
arg "old.bas"
dialect "basic80"
listing ["old.bas","basic80","10 OPEN \"O\",1,\"T\":WRITE #1,\"JOS\"+CHR$(201),9:PRINT #1,MKS$(1.5):CLOSE\n20 OPEN \"A\",1,\"T\":PRINT #1,\"MORE\":CLOSE\n30 OPEN \"R\",1,\"R\",6:FIELD 1,2 AS A$,4 AS B$:LSET A$=CHR$(200):LSET B$=MKS$(2.5):PUT 1,2:CLOSE\n40 OPEN \"I\",1,\"T\":INPUT #1,N$,S:PRINT N$;S:OPEN \"O\",2,\"U\":CLEAR\n50 INPUT X:PRINT X\n"]
done
done
done
done
failed [53,"cannot read R: No such file or directory"]
done
file "\"JOSÉ\",9\n\u0000\u0000@\u0081\nMORE\n"
done
reply "4"
done
"#;
    let folder = Folder::new();
    let ran = folder
        .write("play", recording)
        .run(&["--replay", "play"], "");
    assert_eq!((&*ran.stdout, ran.status), ("JOSÉ 9 \n? 4\n 4 \n", 0));
    assert!(!folder.path("data").exists());
}
