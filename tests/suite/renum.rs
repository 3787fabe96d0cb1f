//! `retrobasic renum`.

use std::fs;

use crate::support::{Folder, basic};

fn renumbered(flags: &[&str], listing: &str) -> String {
    let run = basic(&[&["renum"], flags].concat(), listing, "");
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

#[test]
fn every_reference_changes_and_nothing_else() {
    assert_eq!(
        renumbered(
            &["--start", "100", "--step", "5"],
            "TITLE 1\n1 ifx=1then2else 3\n  2 ON X GOSUB 1, 2,3:REM GOTO 1\n\n\
             3 RESTORE 2:PRINT \"GOTO 1\";1:GO TO 1:DATA 1,2\n4 IF X=(1 THEN 2\n5 RUN 3"
        ),
        "TITLE 1\n100 ifx=1then105else 110\n  105 ON X GOSUB 100, 105,110:REM GOTO 1\n\n\
         110 RESTORE 105:PRINT \"GOTO 1\";1:GO TO 100:DATA 1,2\n115 IF X=(1 THEN 105\n120 RUN 110"
    );
}

#[test]
fn the_references_of_other_dialects() {
    assert_eq!(
        renumbered(
            &["--dialect", "hp"],
            "1 GOTO 2 OF 1,3\n2 PRINT USING 3;1,2\n3 IMAGE 2D\n4 CONVERT A$ TO N,1\n"
        ),
        "10 GOTO 2 OF 10,30\n20 PRINT USING 30;1,2\n30 IMAGE 2D\n40 CONVERT A$ TO N,10\n"
    );
    assert_eq!(
        renumbered(
            &[],
            "OPTION EXTENDED\n7 ON ERROR GOTO 0\n0 ON ERROR GOTO 7\nGOTO 0\n"
        ),
        "OPTION EXTENDED\n10 ON ERROR GOTO 0\n20 ON ERROR GOTO 10\nGOTO 20\n"
    );
}

#[test]
fn lines_before_a_given_one_stay() {
    let listing = "1 GOTO 3\n2 END\n3 GOTO 2\n4 GOTO 3\n";
    assert_eq!(
        renumbered(&["--from", "3", "--start", "100"], listing),
        "1 GOTO 100\n2 END\n100 GOTO 2\n110 GOTO 100\n"
    );
    for (flags, reason) in [
        (["--from", "3", "--start", "2"], "the start must be above 2"),
        (["--from", "5", "--start", "10"], "no line from 5 on"),
    ] {
        let run = basic(&[&["renum"], &flags[..]].concat(), listing, "");
        assert!(run.status == 2 && run.stderr.contains(reason), "{run:?}");
    }
    let typed = format!("{listing}RENUM 50,5,3\nLIST\n");
    assert_eq!(
        Folder::new().run(&[], &typed).stdout,
        "1 GOTO 50\n2 END\n50 GOTO 2\n55 GOTO 50\n"
    );
}

#[test]
fn a_line_that_is_compared_with_erl_changes_too() {
    assert_eq!(
        renumbered(
            &[],
            "1 ON ERROR GOTO 3\n2 ERROR 5\n3 IF ERL=2 OR 1<ERL OR ERL=0 OR ERR=2 THEN RESUME NEXT\n"
        ),
        "10 ON ERROR GOTO 30\n20 ERROR 5\n30 IF ERL=20 OR 10<ERL OR ERL=0 OR ERR=2 THEN RESUME NEXT\n"
    );
}

#[test]
fn a_tokenised_file_is_printed_as_text_and_never_replaced() {
    // BASIC-80's 1 END
    let file = b"\xff\x07\x60\x01\x00\x81\x00\x00\x00";
    assert_eq!(
        basic(&["renum"], file, "").stdout,
        "1 REM DIALECT BASIC80\r\n10 END\r\n"
    );
    let run = basic(&["renum", "--in-place"], file, "");
    assert!(
        run.status == 2 && run.stderr.contains("tokenised"),
        "{run:?}"
    );
}

#[test]
fn replaced_and_misordered_lines_keep_their_meaning() {
    assert_eq!(
        renumbered(&[], "3 END\n1 GOTO 1\n1 GOTO 3\n2 PRINT\n2\n"),
        "30 END\n10 GOTO 10\n10 GOTO 30\n20 PRINT\n20\n"
    );
}

#[test]
fn the_bytes_of_any_encoding_survive() {
    let text = |a: u32, b: u32| format!("\u{feff}{a} REM é\r\n{b} GOTO {a}\r\x1a\x1a\0");
    let encodings: [fn(String) -> Vec<u8>; 4] = [
        String::into_bytes,
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| {
            [
                b"\xe9\xef\xbf\xbd\xf0\x9f\n",
                &text.as_bytes()[3..],
                b"\xff",
            ]
            .concat()
        },
    ];
    for encode in encodings {
        let folder = Folder::new();
        let run = folder
            .write("a.bas", encode(text(1, 2)))
            .run(&["renum", "--in-place", "a.bas"], "");
        assert_eq!((run.status, run.stdout.as_str()), (0, ""), "{}", run.stderr);
        assert_eq!(
            fs::read(folder.path("a.bas")).unwrap(),
            encode(text(10, 20))
        );
    }
}

#[test]
fn a_missing_target_keeps_its_number() {
    let run = basic(&["renum"], "1 GOTO 25\n2 END\n", "");
    assert_eq!(run.stdout, "10 GOTO 25\n20 END\n");
    assert!(run.stderr.contains("no line 25"));
}

#[test]
fn a_refusal_leaves_the_file_alone() {
    for (listing, step, reason) in [
        (&b"1 GOTO 20\n2 END\n"[..], "10", "captured-target"),
        (b"1 END\n2 END\n", "4000000000", "over the limit"),
        (b"REM DIALECT MS\nPRINT 1\n", "10", "no-line-numbers"),
        (b"\xff\xfe1\0 \0R\0E\0M\0\0\xd8", "10", "damaged UTF-16"),
    ] {
        let folder = Folder::new();
        let run = folder
            .write("a.bas", listing)
            .run(&["renum", "--in-place", "--step", step, "a.bas"], "");
        assert_eq!(run.status, 2);
        assert!(run.stderr.contains(reason), "{}", run.stderr);
        assert_eq!(fs::read(folder.path("a.bas")).unwrap(), listing);
    }
}

#[test]
fn renumbered_wumpus_plays_the_same() {
    let folder = Folder::new();
    folder.write(
        "new.bas",
        folder.run(&["renum", "--step", "3", "wumpus"], "").stdout,
    );
    let replies = format!("Y\n{}", "S\n2\n1\n2\nM\n5\n".repeat(20));
    let [old, new] = ["wumpus", "new.bas"].map(|name| folder.run(&["--seed", "1", name], &replies));
    assert!(old.stdout.contains("MISSED"));
    assert_eq!(old.stdout, new.stdout);
}

#[test]
fn a_handler_still_knows_its_lines() {
    let handler = |test: &str| {
        let text = renumbered(
            &[],
            &format!("5 ON ERROR GOTO 99\n15 ERROR 5\n25 END\n99 {test}"),
        );
        text.lines().last().unwrap().to_string()
    };
    assert_eq!(
        handler("IF ERL>12 AND 18>ERL THEN END"),
        "40 IF ERL>10 AND 30>ERL THEN END"
    );
    assert_eq!(
        handler("IF ERL>=2 AND ERL<=200 THEN END"),
        "40 IF ERL>=10 AND ERL<=40 THEN END"
    );
    assert_eq!(
        handler("E=ERL:PRINT E;ERL:IF E=15 THEN E=0"),
        "40 E=ERL:PRINT E;ERL:IF E=20 THEN E=0"
    );
    assert_eq!(
        renumbered(
            &[],
            "1 ONERR GOTO 2\n2 IF PEEK(218) + PEEK(219) * 256 = 1 THEN END"
        ),
        "10 ONERR GOTO 20\n20 IF PEEK(218) + PEEK(219) * 256 = 10 THEN END"
    );
}

#[test]
fn an_error_line_that_cannot_be_followed_is_refused() {
    for handler in [
        "ON ERROR GOTO 2\n2 ON ERL GOTO 1",
        "ON ERROR GOTO 2\n2 IF ERL=L THEN END",
        "ON ERROR GOTO 2\n2 IF ERL=1+1 THEN END",
        "ON ERROR GOTO 2\n2 E=ERL:F=E",
        "ON ERROR GOTO 2\n2 E=ERL:E=1",
        "ON ERROR GOTO 2\n2 IF ERL=20 THEN END",
        "ONERR GOTO 2\n2 IF PEEK(218)=1 THEN END",
    ] {
        let run = basic(&["renum"], format!("1 {handler}"), "");
        assert!(
            run.status == 2 && run.stderr.contains("line 2:"),
            "{handler}: {run:?}"
        );
    }
}
