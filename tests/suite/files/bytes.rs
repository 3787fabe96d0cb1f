//! A string goes to a file and back unchanged.

use super::{HOME, old, run, stored};
use crate::support::Folder;

#[test]
fn scores_from_the_old_machines_are_read_and_rewritten() {
    let listing = "10 ON ERROR GOTO 90:OPEN \"I\",1,\"HI\":INPUT #1,N$,B:CLOSE\n\
                   20 PRINT N$;B:OPEN \"O\",1,\"HI\":WRITE #1,N$,B+1:END\n90 RESUME 20";
    let cases: [(&[u8], &str, &[u8]); 2] = [
        (b"\"JOS\xc9\",900", "JOSÉ 900 \n", b"\"JOS\xc9\",901\r\n"),
        (b"\"ADA\",900\r\n\x1a\xe5", "ADA 900 \n", b"\"ADA\",901\n"),
    ];
    for (before, printed, after) in cases {
        let folder = Folder::new();
        folder.write(&format!("{HOME}/HI"), before);
        assert_eq!(old(&folder, listing, "").stdout, printed);
        assert_eq!(stored(&folder, "HI"), after);
    }
}

/// The pairs include UTF-8, byte-order marks, line ends and Ctrl-Z, each written whole or appended.
/// CR and LF alone are empty lines of text, which the file holds as LF.
#[test]
fn any_bytes_come_back_as_characters_and_as_records() {
    let listing = "10 DIM C(9):FOR I=0 TO 9:READ C(I):NEXT:DATA 0,10,13,26,34,65,169,195,254,255\n\
        20 FOR I=0 TO 9:FOR J=0 TO 9:A$=CHR$(C(I)):B$=CHR$(C(J)):P$=MID$(\"OA\",(I+J) MOD 2+1,1)\n\
        30 OPEN \"O\",1,\"F\":PRINT #1,A$;:IF P$=\"A\" THEN CLOSE:OPEN \"A\",1,\"F\"\n\
        40 PRINT #1,B$;A$;B$;:CLOSE:OPEN \"I\",1,\"F\":T$=INPUT$(4,1):E=EOF(1):CLOSE\n\
        50 OPEN \"R\",1,\"F\",4:FIELD 1,4 AS R$:GET 1,1:CLOSE\n\
        60 IF T$<>A$+B$+A$+B$ OR (R$<>T$ AND A$+B$<>CHR$(13)+CHR$(10)) OR NOT E THEN PRINT P$;C(I);C(J)\n\
        70 NEXT:NEXT:PRINT \"DONE\"";
    for dialect in ["basic80", "gwbasic"] {
        let folder = Folder::new();
        let ran = folder
            .write("a.bas", listing)
            .run(&["--dialect", dialect, "a.bas"], "");
        assert_eq!(ran.stdout, "DONE\n", "{dialect}: {}", ran.stderr);
    }
}

#[test]
fn a_character_that_has_no_byte_is_never_changed() {
    let folder = Folder::new();
    for statement in ["LSET A$=\"€\"", "PRINT #1,\"€\"", "PRINT CVI(\"€€\")"] {
        let listing = format!("10 OPEN \"R\",1,\"R\",8:FIELD 1,8 AS A$:{statement}");
        let ran = old(&folder, &listing, "");
        assert!(
            ran.status == 1 && ran.stderr.contains("'€' does not fit"),
            "{ran:?}"
        );
    }
    let listing = "10 OPEN \"O\",1,\"T\":PRINT #1,\"É\":CLOSE:OPEN \"A\",1,\"T\":PRINT #1,\"€\":CLOSE\n\
                   20 OPEN \"I\",1,\"T\":INPUT #1,A$,B$:PRINT A$;B$";
    assert_eq!(old(&folder, listing, "").stdout, "É€\n");
}

#[test]
fn in_extended_all_that_write_writes_reads_back() {
    let program = "FOR i = 1 TO 12: READ c: s$ = s$ + CHR$(c): NEXT\n\
        DATA 32, 34, 44, 13, 10, 26, 0, 160, 8217, 8221, 65279, 95\n\
        FOR pass = 1 TO 2\n\
          IF pass = 2 THEN OPEN \"f\" FOR INPUT AS #1\n\
          FOR i = 1 TO 12: FOR j = 1 TO 12\n\
            t$ = MID$(s$, i, 1) + MID$(s$, j, i MOD 3): x = (i / j) ^ (20 * j - 119)\n\
            IF pass = 1 THEN OPEN \"f\" FOR APPEND AS #1: WRITE #1, t$, x, t$: CLOSE\n\
            IF pass = 2 THEN INPUT #1, a$, y, b$: ASSERT a$ + b$ = t$ + t$: ASSERT x = y\n\
          NEXT: NEXT\n\
        NEXT: PRINT EOF(1)";
    let ran = run(&Folder::new(), program, &[], &[]);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("-1 \n", ""));
}

/// These bytes are what release 7d0aa66 wrote.
#[test]
fn files_of_the_last_release_read_the_same_and_can_be_added_to() {
    let folder = Folder::new();
    folder
        .write(
            &format!("{HOME}/T"),
            b"\"JOS\xc3\x89\",9\n\0\0@\xc2\x81\nMORE\n",
        )
        .write(&format!("{HOME}/R"), b"\0\0\0\0\0\0\xc8 \0\0 \x82");
    let listing = "10 OPEN \"A\",1,\"T\":PRINT #1,CHR$(200):CLOSE\n\
        20 OPEN \"I\",1,\"T\":INPUT #1,N$,S:LINE INPUT #1,M$:INPUT #1,L$,C$:PRINT N$;S;CVS(M$);L$;ASC(C$)\n\
        30 OPEN \"R\",2,\"R\",6:FIELD 2,2 AS A$,4 AS B$:GET 2,2:PRINT ASC(A$);CVS(B$)";
    assert_eq!(
        old(&folder, listing, "").stdout,
        "JOSÉ 9  1.5 MORE 200 \n 200  2.5 \n"
    );
}
