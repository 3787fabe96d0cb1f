//! The one choice of dialect: variants, `REM DIALECT`, and what is assumed of RND.

use language::detect::with_declaration;
use language::dialects::Dialect;

use crate::dialects::numbered;
use crate::support::{Folder, basic};

#[test]
fn the_flag_can_name_whatever_was_chosen() {
    for (lines, name, output) in [
        ("PRINT RND(0)=RND(0)", "ms-rnd", " 0 \n"),
        ("DEFINT I:PRINT RND(-1)=RND(-1)", "basic80-rnd", " 0 \n"),
        ("DEFINT I:INPUT A$:PRINT A$", "basic80-caps", "? y\nY\n"),
        ("FORI=1TO0:PRINTI:WHILE0:WEND:NEXT", "basic80-v4", " 1 \n"),
        (
            "KEY OFF:A=.6:PRINT A+.1;1/3;CHR$(205)",
            "gwbasic",
            " .7000001  .3333334 ═\n",
        ),
        ("P.1=1", "trs80-level1", " 1 \n"),
        ("DIM A$(2,9)\\A$(1)=\"X\"\\PRINT A$(1)", "dec-os8", "X\n"),
    ] {
        let chosen = basic(&["--seed", "1"], numbered(lines), "y\n");
        assert!(
            chosen.stderr.contains(&format!("running as {name}:")),
            "{chosen:?}"
        );
        assert_eq!(chosen.stdout, output);
        let named = basic(&["--seed", "1", "--dialect", name], numbered(lines), "y\n");
        assert_eq!((&*named.stdout, &*named.stderr), (output, ""));
    }
}

#[test]
fn a_family_leaves_the_variant_to_the_listing() {
    let run = |name| basic(&["--dialect", name], "10 P.1=1", "").stdout;
    assert_eq!([run("trs80"), run("trs80-level2")], [" 1 \n", "-1 \n"]);
}

#[test]
fn a_remark_declares_the_dialect() {
    let run =
        |flags: &[&str], remark: &str| basic(flags, format!("5 {remark}\n10 A=B=5:PRINT A"), "");
    for remark in [
        "REM DIALECT HP",
        "rem dialect: hp",
        "REMDIALECT HP (1976)",
        "C=1:REM DIALECT DEC-OS8",
    ] {
        let run = run(&[], remark);
        assert_eq!((run.stdout.trim(), &*run.stderr), ("5", ""), "{remark}");
    }
    assert_eq!(run(&["--dialect", "ms"], "REM DIALECT HP").stdout, " 0 \n");
    assert!(
        run(&[], "REM DIALECT HQ")
            .stderr
            .contains("no dialect `HQ`")
    );
    assert!(
        run(&[], "REM DIALECT MS\n6 REM DIALECT HP")
            .stderr
            .contains("an earlier remark says ms")
    );
    for prose in [
        "REM DIALECT OF THE SOUTH",
        "REM DIALECTS",
        "A$=\":REM DIALECT HP\"",
    ] {
        let run = run(&[], prose);
        assert_eq!((&*run.stdout, &*run.stderr), (" 0 \n", ""), "{prose}");
    }
}

#[test]
fn a_listing_is_written_out_with_the_remark_that_it_needs() {
    for (text, dialect, written) in [
        ("10 HOME\n", Dialect::Apple, "10 HOME\n"),
        (
            "TITLE\r\n10 GOTO 1\r\n",
            Dialect::Hp,
            "TITLE\r\n2 REM DIALECT HP\r\n10 GOTO 1\r\n",
        ),
        (
            "1 A=1\n2 END",
            Dialect::GwBasic,
            "1 A=1\n2 END\n3 REM DIALECT GWBASIC",
        ),
        ("5 REM dialect hp\n", Dialect::Dec, "5 REM dialect DEC\n"),
        (
            "#!x\nPRINT\n",
            Dialect::Extended,
            "#!x\nREM DIALECT EXTENDED\nPRINT\n",
        ),
    ] {
        assert_eq!(with_declaration(text, dialect), written);
        assert_eq!(with_declaration(written, dialect), written);
    }
}

#[test]
fn one_note_says_what_was_assumed_of_rnd() {
    for (lines, note) in [
        (
            "D=RND(6)",
            "RND(6) in line 10 gives a whole number from 1 up; for a fraction, use --dialect ms",
        ),
        (
            "D=RND(6)\nPRINT D*10",
            "RND(6) in line 10 gives a fraction; for a die, use --dialect trs80",
        ),
        (
            "A=RND(1)\nB=RND(0)",
            "RND(0) in line 20 gives the last number again; for a new one, use --dialect ms-rnd",
        ),
        ("HOME:A=RND(0)", "for a new one, write RND(1)"),
        (
            "PRINT@0,INT(6*RND(1))",
            "RND(1) in line 10 gives a whole number",
        ),
    ] {
        let said = basic(&[], numbered(lines), "").stderr;
        assert!(said.contains(note) && said.lines().count() == 1, "{said}");
        assert_eq!(basic(&["--dialect", "ms"], "10 D=RND(6)", "").stderr, "");
    }
    for fraction in [
        "A=INT(10*(RND(8)))",
        "P=.5:A=RND(8)<P",
        "R=RND(8):A=INT(R*6)",
        "A=RND(1)",
    ] {
        assert_eq!(basic(&[], numbered(fraction), "").stderr, "", "{fraction}");
    }
    let die = basic(&[], "10 PRINT@0,;:M=RND(4):P=M*10:PRINT P=INT(P)", "");
    assert_eq!(die.stdout, "-1\n");
}

#[test]
fn a_remark_or_dead_code_changes_no_meaning() {
    let listing = "10 TI=5:PRINT TIMER;123456789;1E-3:GOTO 90\n90 END\n";
    for added in [
        "",
        "20 ' A\n30 ' B",
        "20 CLS",
        "20 A#=1:B#=2",
        "100 DEFDBL Z",
        "20 D=RND(6)",
    ] {
        let run = basic(&[], format!("{listing}{added}"), "");
        assert_eq!(
            (&*run.stdout, &*run.stderr),
            (" 5  1.23457E+08  1E-03 \n", ""),
            "{added}"
        );
    }
    assert_eq!(
        basic(&[], "10 TI$=\"TITLE\":PRINT TI$", "").stdout,
        "TITLE\n"
    );
}

#[test]
fn a_line_in_lower_case_leaves_replies_in_capitals() {
    let folds = |lines: &str| {
        let listing = numbered(&format!("INPUT A$:PRINT A$\n{lines}"));
        basic(&[], listing, "yes\n").stdout.contains("\nYES\n")
    };
    for line in [
        "PRINT \"By Ada\"",
        "C$=\"Typed in by Ada\"",
        "IF B$=\"N\" OR B$=\"n\" THEN END",
    ] {
        assert!(folds(&format!("IF A$=\"YES\" THEN END\n{line}")), "{line}");
    }
    assert!(!folds("PRINT \"Hello\"\nPRINT \"BYE\""));
    assert!(!folds("IF A$=\"YES\" THEN END\nDATA cat,dog"));
    assert!(!folds(
        "IF A$=\"YES\" THEN END\nPRINT \"One\"\nPRINT \"Two\""
    ));
}

#[test]
fn save_keeps_the_dialect() {
    let folder = Folder::new();
    // Applesoft's `10 PRINT 1=1`.
    folder.write("a.bas", b"\x0A\x08\x0A\0\xBA1\xD01\0\0\0");
    folder.run(&[], "LOAD a\nSAVE b\n");
    assert_eq!(folder.read("b.bas"), "1 REM DIALECT APPLE\n10 PRINT 1=1\n");
    for name in ["a.bas", "b.bas"] {
        assert_eq!(folder.run(&[name], "").stdout, "1\n");
    }
    folder.run(&["--dialect", "hp"], "10 PRINT 1\nSAVE c\n");
    assert_eq!(folder.read("c.bas"), "1 REM DIALECT HP\n10 PRINT 1\n");
}

#[test]
fn a_machine_that_is_missing_is_named() {
    for (lines, machine) in [
        (
            "DIM A$(9):A$=\"ABC\":PRINT A$(1,2)\nGRAPHICS 0:PLOT 1,1",
            "Atari",
        ),
        ("MODE 7:PRINT TAB(1,2)\nREPEAT\nUNTIL A", "BBC"),
        ("LET A=2**3\nPRINT AT 10,5;A\nPLOT 1,1", "Sinclair"),
        ("CALL CLEAR\nPRINT \"A\"&\"B\"", "TI BASIC"),
        ("CLS 3:PRINT@32,\"A\"", "the Color Computer"),
        ("CALL -936\nIF A#1 THEN 10", "Apple's Integer"),
    ] {
        let said = basic(&["check"], numbered(lines), "");
        let said = said.stdout + &said.stderr;
        assert!(said.contains(&format!("is for {machine}")), "{said}");
        assert!(
            ["apple", "hp", "dec"]
                .iter()
                .all(|name| !said.contains(&format!("as {name}"))),
            "{said}"
        );
    }
    assert!(
        !basic(&[], "10 HOME:MODE1=2:PRINT \"GRAPHICS 0\"", "")
            .stderr
            .contains("is for")
    );
}
