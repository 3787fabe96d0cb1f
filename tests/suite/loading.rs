//! Listings as editors, systems and web pages leave them, and the rest of the command line.

use crate::support::{Folder, basic};

const CLEAN: &str = "10 READ A$,B$\n20 PRINT \"IT'S \";A$;B$;2-1\n30 DATA \"A, B\",C D\n";
const OUTPUT: &str = "IT'S A, BC D 1 \n";

#[test]
fn saved_in_other_ways() {
    let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{CLEAN}")
            .encode_utf16()
            .flat_map(order)
            .collect()
    };
    let curly = "10 READ A$,B$\n20 PRINT “IT’S ”;A$;B$;2–1\n30 DATA “A, B”,C D\n";
    let forms = [
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.trim_end().into(),
        CLEAN.replace("0 ", "0\t").into(),
        CLEAN.replace(' ', "\u{a0}").into(),
        format!("{CLEAN}\0\0\0").into(),
        curly.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for form in forms {
        let run = basic(&[], &form, "");
        assert_eq!(
            (&*run.stdout, &*run.stderr),
            (OUTPUT, ""),
            "{}",
            String::from_utf8_lossy(&form)
        );
    }
    let folder = Folder::new();
    assert_eq!(
        folder
            .write("mes jeux/été.bas", CLEAN)
            .run(&["mes jeux/été.bas"], "")
            .stdout,
        OUTPUT
    );
}

#[test]
fn nothing_is_dropped_in_silence() {
    let forms: [(Vec<u8>, &str); 6] = [
        (
            format!("MY GAME\nBY ME\n{CLEAN}").into(),
            "above the first numbered line: `MY GAME` and 1 more",
        ),
        (
            CLEAN.replace("\n30", "\nWRAPPED\n30").into(),
            "join it to line 20",
        ),
        (format!("{CLEAN}READY").into(), "`READY`"),
        (
            format!("20 STOP\n{CLEAN}").into(),
            "line 20: repeated line number",
        ),
        (
            [CLEAN.as_bytes(), b"40 REM CAF\xc9"].concat(),
            "line 40: the bytes here are not UTF-8",
        ),
        (format!("{CLEAN}\x1a40 END").into(), "Ctrl-Z"),
    ];
    for (form, warning) in forms {
        let run = basic(&[], form, "");
        assert_eq!(
            (&*run.stdout, run.status, run.stderr.lines().count()),
            (OUTPUT, 0, 1),
            "{}",
            run.stderr
        );
        assert!(run.stderr.contains(warning), "{}", run.stderr);
    }
}

#[test]
fn what_is_no_listing_is_refused_in_one_line() {
    let tokenised = basic(&[], b"\xfe\xca\x1a\x2b", "");
    assert!(tokenised.stderr.contains("protected"));
    let folder = Folder::new();
    for run in [
        tokenised,
        folder.run(&["none.bas"], ""),
        folder.run(&["."], ""),
        folder.run(&["games", "x"], ""),
    ] {
        assert_eq!(
            (run.status, run.stderr.lines().count()),
            (2, 1),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn seeds_are_for_ever() {
    let listing = "10 RANDOMIZE:PRINT RND(1);RND(1):RANDOMIZE TIMER:PRINT RND(1)";
    // From the published definitions of SplitMix64 and Xoshiro256++.
    assert_eq!(
        basic(&["--seed", "1"], listing, "").stdout,
        " .811612  .747105 \n .100151 \n"
    );
    assert_eq!(
        basic(&["--seed", "1"], "OPTION EXTENDED\nPRINT RND", "").stdout,
        " .811612158881885 \n"
    );
    assert_ne!(
        basic(&[], listing, "").stdout,
        basic(&[], listing, "").stdout
    );
}

#[test]
fn numbers_from_a_file() {
    let folder = Folder::new();
    folder.write(
        "a.bas",
        "10 RANDOMIZE 3:PRINT RND(-1);RND(1)<1\n20 PRINT RND(1)",
    );
    let run = folder
        .write("tape", "0.25\r\n\r\n.99999999999\r\n")
        .run(&["--rnd", "tape", "a.bas"], "");
    assert_eq!((&*run.stdout, run.status), (" .25 -1 \n", 1));
    assert!(run.stderr.contains("line 20: RND has used all of the 2"));
    let run = folder
        .write("tape", "0.5\n1.5\n")
        .run(&["--rnd", "tape", "a.bas"], "");
    assert!(run.status == 2 && run.stderr.contains("tape:2"));
}

#[test]
fn later_additions() {
    let listing = "10 DEF FNA$(A$,N)=LEFT$(A$,N)+\"!\":RESTORE 40:READ A:DIM X\n\
                   20 IF 0 THEN 10 ELSE IF 0 THEN 10 ELSE GO SUB 50\n\
                   30 LINE INPUT \"SAY \";L$:PRINT L$:END:DATA 1\n40 DATA 2\n50 PRINT FNA$(\"X\",0);A:RETURN";
    assert_eq!(
        basic(&[], listing, "a, b\n").stdout,
        "! 2 \nSAY a, b\nA, B\n"
    );
    assert_eq!(
        basic(&["--keep-case"], listing, "a, b\n").stdout,
        "! 2 \nSAY a, b\na, b\n"
    );
}

#[test]
fn tracing() {
    let run = basic(&["--trace"], "10 A(2)=5:B$=\"X\"\n20 FOR I=1 TO 2:NEXT", "");
    assert_eq!(
        run.stderr,
        "[10] A(2)=5:B$=\"X\"\n    A(2) = 5\n    B$ = \"X\"\n[20] FOR I=1 TO 2:NEXT\n    I = 1\n    I = 2\n"
    );
    assert_eq!(
        basic(&["--baud", "9600", "--speed", "1000"], CLEAN, "").stdout,
        OUTPUT
    );
}

#[test]
fn the_binary_documents_itself() {
    let folder = Folder::new();
    let stdout = |args: &[&str]| folder.run(args, "").stdout;
    assert!(stdout(&["--help"]).contains("Examples:"));
    assert!(stdout(&["man"]).contains(".TH retrobasic"));
    assert!(stdout(&["completions", "bash"]).contains("--max-steps"));
    assert!(stdout(&["games"]).contains("wumpus-lite"));
    assert_eq!(
        stdout(&["games", "wumpus"]),
        include_str!("../../programs/wumpus.bas")
    );
    // A file comes before the bundled game of its name.
    assert_eq!(
        folder
            .write("wumpus", "10 PRINT 1")
            .run(&["wumpus"], "")
            .stdout,
        " 1 \n"
    );
}

#[test]
fn a_mostly_unnumbered_program_never_runs_only_its_numbered_lines() {
    let listing = "INPUT n\nIF n = 7 THEN GOTO 10\nPRINT \"Wrong\"\nEND\n10 PRINT \"You win!\"";
    let run = basic(&["--dialect", "ms"], listing, "3\n");
    assert!(
        run.status == 2 && run.stderr.contains("numbers only some"),
        "{run:?}"
    );
    assert!(!basic(&[], listing, "3\n").stdout.contains("win"));
}

#[test]
fn a_row_that_wraps_before_a_digit_is_joined_or_named() {
    for listing in [
        "10 READ A,B,C:PRINT B+C\n20 DATA 1,\n400,5\n30 DATA 9",
        "10 IF 1 THEN\n400\n20 END\n400 PRINT 405",
        "10 IF1THEN\n400\n400 PRINT 405",
        "10 A=5+\n400:PRINT A\n20 END",
        "10 ON 2 GOTO 20,\n30\n20 END\n30 PRINT 405",
        "10 FOR I=405 TO\n405 STEP 1:PRINT I:NEXT",
    ] {
        let run = basic(&[], listing, "");
        assert_eq!((&*run.stdout, &*run.stderr), (" 405 \n", ""), "{listing}");
    }
    for listing in [
        "10 DATA 1,2\n0,30\n20 END",
        "10 PRINT \"YOU HAVE\n500 DOLLARS\"\n20 END",
        "10 DATA 1,\n15\n20 END",
        "10 PRINT 1\n500",
        "10 GOTO 1\n00\n100 END",
    ] {
        let said = basic(&[], listing, "").stderr;
        assert!(said.contains("row 2 of the file"), "{listing}: {said}");
    }
    assert_eq!(
        basic(&[], "10 PRINT 1;\n20\n30 :PRINT\n5 A=1", "").stderr,
        ""
    );
}

#[test]
fn a_title_may_start_with_a_number() {
    for title in [
        "101 BASIC GAMES",
        "23 Matches",
        "4 IN A ROW",
        "2001: A SPACE ODYSSEY",
        "3D MAZE",
        "4 LETTER WORDS",
    ] {
        let run = basic(&[], format!("{title}\n{CLEAN}"), "");
        assert_eq!((&*run.stdout, run.status), (OUTPUT, 0), "{title}");
        assert!(
            run.stderr
                .contains(&format!("above the first numbered line: `{title}`"))
        );
    }
    for line in ["5 PRNT SCORE", "5 HGR"] {
        assert_eq!(
            basic(&[], format!("{line}\n{CLEAN}"), "").status,
            1,
            "{line}"
        );
    }
}
