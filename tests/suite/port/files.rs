//! A port leaves the same files as the listing, however it ends.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

use super::support::*;

/// Both start with a file `F` of these bytes, unless there are none.
fn check_files(dialect: &'static str, old: &[u8], listing: &str) {
    let case = Case::new(dialect, listing);
    let folders = ["ported/test", "data/retrobasic/test"];
    for folder in folders.iter().filter(|_| !old.is_empty()) {
        case.folder.write(&format!("{folder}/F"), old);
    }
    case.check_python("");
    let [got, wanted] = folders.map(|folder| {
        let files = fs::read_dir(case.folder.path(folder))
            .into_iter()
            .flatten()
            .flatten();
        let files = files.filter(|file| file.path().extension().is_none_or(|end| end != "lock"));
        BTreeMap::<OsString, _>::from_iter(
            files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())),
        )
    });
    assert!(
        !wanted.is_empty() && (got == wanted || !has(PYTHON)),
        "{listing}\n{got:?}\n{wanted:?}"
    );
}

#[test]
fn what_was_written_is_kept() {
    for mode in ["OUTPUT", "APPEND"] {
        for old in [&b""[..], b"OLD\n", b"OLD\r\n\x1a"] {
            for ending in ["PRINT 1 / 0", "INPUT a", "END"] {
                let listing = format!("OPEN \"F\" FOR {mode} AS #1\nPRINT #1, \"NEW\"\n{ending}\n");
                check_files("extended", old, &listing);
            }
        }
    }
}

#[test]
fn what_write_writes_reads_back() {
    let listing = "s$ = \"a\"\"é,\" + CHR$(10) + CHR$(26) + CHR$(160)\nOPEN \"F\" FOR OUTPUT AS #1\n\
        WRITE #1, s$, 1 / 3, 1E-9 / 7, \"\"\nCLOSE #1\nOPEN \"F\" FOR INPUT AS #1\n\
        INPUT #1, t$, a, b, e$\nPRINT s$ = t$; a = 1 / 3; b = 1E-9 / 7; LEN(e$); EOF(1)\n";
    check_files("extended", b"", listing);
}

#[test]
fn an_old_dialects_strings_are_bytes() {
    for text in [
        "\"A\"",
        "CHR$(200)",
        "CHR$(195)+CHR$(169)",
        "\"A\"+CHR$(10)+\"B\"",
    ] {
        let listing = format!(
            "10 OPEN \"O\",1,\"F\":PRINT #1,{text}:PRINT \"X\":PRINT #1,2:CLOSE\n\
             20 OPEN \"I\",1,\"F\":LINE INPUT #1,A$:INPUT #1,N:PRINT A$={text};N;EOF(1)\n"
        );
        check_files("basic80", b"", &listing);
    }
    let listing = "10 OPEN \"I\",1,\"F\":INPUT #1,A$,N:PRINT A$;N;EOF(1)\n";
    check_files("basic80", b"\"JOS\xc9\",900\r\n\x1a\xe5", listing);
}
