//! What a program has written is in its files, however its run ends.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use super::{HOME, old, run, stored, writes};
use crate::support::Folder;

/// Starts game.bas, and waits until it has printed a line.
fn started(folder: &Folder) -> Child {
    let mut command = folder.command(&["--dialect", "basic80", "game.bas"]);
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(child.stdout.as_mut().unwrap());
    output.read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn records_and_lines_outlast_an_error_and_the_end_of_input() {
    let folder = Folder::new();
    let records = "10 OPEN \"R\",1,\"CUST\",10:FIELD 1,10 AS N$\n\
                   20 FOR I=1 TO 50:LSET N$=\"NAME\":PUT 1,I:NEXT:PRINT SQR(-1)";
    assert_eq!(old(&folder, records, "").status, 1);
    assert_eq!(stored(&folder, "CUST"), b"NAME      ".repeat(50));
    let diary = "10 OPEN \"A\",1,\"DIARY\"\n20 LINE INPUT A$:PRINT #1,A$:GOTO 20";
    assert_eq!(old(&folder, diary, "A\nB\n").status, 3);
    assert_eq!(stored(&folder, "DIARY"), b"A\nB\n");
}

#[cfg(unix)]
#[test]
fn no_signal_loses_what_was_written() {
    use crate::support::{is_ignored, signal};

    for name in ["INT", "TERM", "HUP", "KILL"] {
        if name != "KILL" && is_ignored(name) {
            continue;
        }
        let folder = Folder::new();
        let listing = "10 OPEN \"A\",1,\"LOG\":OPEN \"R\",2,\"DB\",1:OPEN \"O\",3,\"OUT\"\n\
                       20 FIELD 2,1 AS A$:LSET A$=\"R\":PUT 2,1:PRINT #1,\"L\":PRINT #3,\"NEW\"\n\
                       30 PRINT \"SAVED\"\n40 GOTO 40";
        folder.write("game.bas", listing);
        let child = started(folder.write(&format!("{HOME}/OUT"), "OLD\n"));
        signal(child.id(), name);
        let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        let files = ["LOG", "DB", "OUT", "OUT.unfinished"].map(|file| stored(&folder, file));
        assert_eq!(files.concat(), b"L\nROLD\nNEW\n", "{name}");
        assert_eq!(said.contains("OUT.unfinished"), name != "KILL", "{said}");
    }
}

#[test]
fn an_unfinished_output_is_kept_beside_the_older_file() {
    let folder = Folder::new();
    let fails = writes("f") + ": PRINT 1/0";
    assert!(!run(&folder, &fails, &[], &[]).stderr.contains("not closed"));
    assert_eq!(stored(&folder, "f"), b"new\n");
    folder.write(&format!("{HOME}/f"), "old");
    for draft in ["f.unfinished", "f.unfinished-2"] {
        let said = run(&folder, &fails, &[], &[]).stderr;
        assert!(
            said.contains("f was not closed") && said.trim_end().ends_with(draft),
            "{said}"
        );
        assert_eq!(
            [stored(&folder, "f"), stored(&folder, draft)].concat(),
            b"oldnew\n"
        );
    }
    run(
        &folder,
        &(writes("f") + ": SLEEP 1: PRINT #1, \"more\""),
        &[],
        &[],
    );
    assert_eq!(stored(&folder, "f"), b"new\nmore\n");
    assert_eq!(fs::read_dir(folder.path(HOME)).unwrap().count(), 3);
}

#[test]
fn leaving_the_prompt_loses_nothing() {
    let folder = Folder::new();
    folder.write("game.bas", "10 OPEN \"O\",1,\"A.DAT\":PRINT #1,\"X\":STOP");
    folder.run(&[], "LOAD game\nRUN\nBYE\n");
    assert_eq!(stored(&folder, "A.DAT"), b"X\n");
    let said = folder.run(&[], "LOAD game\nRUN\nBYE\n").stderr;
    assert!(said.contains("A.DAT.unfinished"), "{said}");
}

#[test]
fn two_runs_that_write_different_records_keep_both() {
    let folder = Folder::new();
    let listing = "10 OPEN \"R\",1,\"DB\",1:FIELD 1,1 AS A$:PRINT \"OPEN\":INPUT N\n\
                   20 LSET A$=CHR$(48+N):PUT 1,N:CLOSE";
    folder.write("game.bas", listing);
    for (mut child, record) in [started(&folder), started(&folder)]
        .into_iter()
        .zip(["2\n", "1\n"])
    {
        child
            .stdin
            .take()
            .unwrap()
            .write_all(record.as_bytes())
            .unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_to_end(&mut Vec::new())
            .unwrap();
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(stored(&folder, "DB"), b"12");
}

/// A file that had been written anew would no longer be the one that the link leads to.
#[test]
fn appending_does_not_write_the_file_again() {
    let folder = Folder::new();
    folder.write("log", "old\n");
    fs::hard_link(folder.path("log"), folder.path("link")).unwrap();
    let program = "FOR i = 1 TO 3: OPEN \"log\" FOR APPEND AS #1: WRITE #1, i: CLOSE: NEXT";
    run(&folder, program, &[], &["log"]);
    assert_eq!(folder.read("link"), "old\n1\n2\n3\n");
}

#[test]
fn a_file_that_could_not_be_read_is_not_taken_for_a_missing_one() {
    let folder = Folder::new();
    folder.write(&format!("{HOME}/f"), b"JOS\xc9,900");
    let program = format!(
        "ON ERROR GOTO none: OPEN \"f\" FOR INPUT AS #1\nnone: ON ERROR GOTO 0: {}",
        writes("f")
    );
    assert!(
        run(&folder, &program, &[], &[])
            .stderr
            .contains("could not be read")
    );
    assert_eq!(stored(&folder, "f"), b"JOS\xc9,900");
}

#[test]
fn save_asks_before_it_drops_a_repeated_line() {
    let folder = Folder::new();
    let listing = "10 PRINT 1\n10 PRINT 2\n";
    let said = folder
        .write("a.bas", listing)
        .run(&[], "LOAD a\nSAVE\nN\n")
        .stderr;
    assert!(said.contains("repeats a line number"), "{said}");
    assert_eq!(folder.read("a.bas"), listing);
}
