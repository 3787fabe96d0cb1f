//! What QBasic's programs need beyond the probes.

use crate::markdown::fenced;
use crate::support::{Folder, basic};

#[test]
fn the_example_in_the_manual_runs_with_no_flag() {
    let page = include_str!("../../docs/qbasic.md");
    let run = basic(&[], fenced(page, "basic")[0], "");
    assert_eq!(run.stdout.trim_end(), fenced(page, "text")[0].trim_end());
    assert!(run.stderr.contains("running as qbasic") && run.stderr.contains("OPTION EXTENDED"));
}

#[test]
fn a_few_line_numbers_are_labels() {
    let run = basic(
        &[],
        "n = 3\nIF n = 7 THEN 10\nPRINT \"Wrong\"\nEND\n10 PRINT \"You win!\"\n",
        "",
    );
    assert_eq!(run.stdout, "Wrong\n");
}

#[test]
fn rows_among_numbered_lines_are_run() {
    let program = "10 PRINT 1;\nPRINT 2;\n20 GOTO again\n30 PRINT 3;\nagain:\n40 PRINT 4\n";
    assert_eq!(basic(&[], program, "").stdout, " 1  2  4 \n");
}

#[test]
fn forms_from_microsofts_own_examples_load() {
    let program = "REM____\nDIM a(3): a(2) = 5: t$ = \"CDE\"\nshow a()\nPLAY \"X\" + VARPTR$(t$)\n\
                   SUB show(a(1)) STATIC\nPRINT a(2)\nEND SUB\n";
    let run = basic(&[], program, "");
    assert_eq!((run.stdout.as_str(), run.status), (" 5 \n", 0), "{run:?}");
}

#[test]
fn a_file_from_dos_is_in_its_code_page() {
    let run = basic(
        &[],
        b"PRINT \"caf\x82\"; ASC(\"\x01\"); ASC(\"\xe1\")\r\n",
        "",
    );
    assert_eq!(
        (&*run.stdout, run.stderr.lines().count()),
        ("café 1  225 \n", 1)
    );
}

#[test]
fn a_text_that_is_no_program_gets_one_error() {
    let run = basic(&[], "Dear Ada, how are you?\n".repeat(20), "");
    assert_eq!((run.status, run.stderr.matches("error[").count()), (2, 1));
}

#[test]
fn what_needs_the_pc_is_refused_by_name() {
    for (statement, name) in [
        ("SHELL \"dir\"", "SHELL is"),
        ("IF 1 THEN PALETTE", "PALETTE is"),
        ("PSET (1, 1), 2", "PSET is"),
        ("LINE (1, 1)-(2, 2)", "LINE is"),
        ("CIRCLE (9, 9), 2", "CIRCLE is"),
        ("PRINT POINT(1, 1)", "`POINT`"),
        ("CALL ABSOLUTE(0)", "machine code"),
        ("SCREEN 13", "SCREEN 13"),
    ] {
        let run = basic(&[], statement, "");
        assert!(
            run.status != 0 && run.stderr.contains(name),
            "{}",
            run.stderr
        );
    }
}

fn qbasic(program: &str, keys: &str) -> String {
    let run = basic(&["--dialect", "qbasic"], program, keys);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    run.stdout
}

/// Each row has some statements, and then what QBasic 1.1 gave for CSRLIN, POS and the first column.
#[test]
fn the_screen_scrolls_as_it_did() {
    const LETTERS: &str = "FOR i = 1 TO n: PRINT CHR$(64 + i): NEXT";
    const VIEW: &str = r#"PRINT "T": LOCATE 10, 1: PRINT "Z": VIEW PRINT 3 TO 5"#;
    #[rustfmt::skip]
    let cases = [
        (format!("n = 26: {LETTERS}"), "24  1 DEFGHIJKLMNOPQRSTUVWXYZ.."),
        (format!("VIEW PRINT: n = 26: {LETTERS}"), "25  1 CDEFGHIJKLMNOPQRSTUVWXYZ."),
        (r#"LOCATE 25, 1: PRINT "S"; : LOCATE 24, 1: PRINT "A""#.into(), "24  1 ......................A.S"),
        (r#"PRINT "T": PRINT "U": LOCATE 25, 1: PRINT "S""#.into(), "24  1 U.......................S"),
        (r#"PRINT STRING$(80, "A"): PRINT "B""#.into(), "3  1 AB......................."),
        (r#"LOCATE 1, 75: PRINT "ABCDEFGHIJ";"#.into(), "2  11 .A......................."),
        (r#"PRINT "X"; : PRINT STRING$(90, "A");"#.into(), "3  11 XAA......................"),
        (format!("{VIEW}: n = 5: {LETTERS}"), "5  1 T.DE.....Z..............."),
        (format!(r#"{VIEW}: PRINT "Q": CLS"#), "3  1 T........Z..............."),
        (format!(r#"{VIEW}: PRINT "Q": CLS 1"#), "4  1 T.Q......Z..............."),
        (format!(r#"{VIEW}: PRINT "Q": CLS 0"#), "3  1 ........................."),
        (r#"PRINT "T": WIDTH 80"#.into(), "2  1 T........................"),
        (r#"PRINT "T": WIDTH 80, 50"#.into(), "1  1 ........................."),
        ("LOCATE 3, 3: PRINT CHR$(30); CHR$(29);".into(), "2  2 ........................."),
    ];
    for (statements, expected) in cases {
        let program = format!(
            r#"{statements}
            r = CSRLIN: p = POS(0)
            FOR y = 1 TO 25: c = SCREEN(y, 1): s$ = s$ + CHR$(c - 14 * (c = 32)): NEXT
            VIEW PRINT: CLS: PRINT r; p; s$"#
        );
        assert_eq!(qbasic(&program, "").trim(), expected, "{statements}");
    }
}

#[test]
fn control_codes_show_faces_and_read_back() {
    let program = "COLOR 17, 9: PRINT CHR$(1); CHR$(3); CHR$(127); CHR$(219)
        PRINT SCREEN(1, 1); SCREEN(1, 2); SCREEN(1, 3); SCREEN(1, 4); SCREEN(1, 1, 1)";
    assert_eq!(qbasic(program, ""), "☺♥⌂█\n 1  3  127  219  145\n");
}

#[test]
fn a_position_or_a_size_that_the_screen_lacks_is_error_5() {
    let program = "ON ERROR GOTO count
        LOCATE 0, 1: LOCATE 26, 1: LOCATE 1, 81: WIDTH 60: WIDTH , 30: VIEW PRINT 5 TO 4
        PRINT total: END
        count: total = total + ERR: RESUME NEXT";
    assert_eq!(qbasic(program, ""), " 30\n");
}

#[test]
fn keys_with_no_character_give_their_scan_codes() {
    let program = "FOR i = 1 TO 4: k$ = INKEY$: PRINT ASC(k$); ASC(MID$(k$, 2)); : NEXT";
    let printed = qbasic(program, "\x1b[A\x1b[H\x1bOP\x1b[23~");
    assert_eq!(printed.trim(), "0  72  0  71  0  59  0  133");
}

#[test]
fn sleep_in_a_pipe_passes_time_and_takes_no_reply() {
    let program = "t = TIMER: SLEEP 2: SLEEP: INPUT a$: PRINT a$; CINT(TIMER - t)";
    assert_eq!(qbasic(program, "ada\n"), "? ada\nada 2 \n");
}

#[test]
fn extended_has_the_same_screen_words() {
    let program = r#"OPTION EXTENDED
        PRINT "top": VIEW PRINT 2 TO 3: PRINT "a": PRINT "b": VIEW PRINT
        COLOR 2: COLOR , 1: LOCATE 3: LOCATE , 4: PRINT "é";
        PRINT CSRLIN; SCREEN(3, 4); SCREEN(3, 4, 1)"#;
    assert_eq!(
        basic(&[], program, "").stdout,
        "top\n\nb\n   é 3  233  18\n"
    );
}

#[test]
fn a_case_may_leave_out_is_and_a_constant_its_suffix() {
    let program = "CONST s$ = \"hi\"\nSELECT CASE 2\nCASE = 1\nCASE = 2: PRINT s\nEND SELECT\n";
    assert_eq!(basic(&[], program, "").stdout, "hi\n");
}

#[test]
fn help_has_its_own_rows_and_not_those_that_they_replace() {
    let asked = "HELP TIMER\nHELP SLEEP\nHELP CLS\n";
    let help = Folder::new().run(&["--dialect", "qbasic"], asked).stdout;
    let forms = Vec::from_iter(help.lines().filter(|row| !row.starts_with(' ')));
    assert_eq!(
        forms,
        [
            "TIMER ON, TIMER OFF, TIMER STOP",
            "TIMER",
            "SLEEP [seconds]",
            "CLS [n]"
        ]
    );
    assert!(help.contains("since midnight"), "{help}");
}

#[test]
fn a_whole_statement_before_a_colon_is_no_label() {
    let run = basic(
        &[],
        "LPRINT : PRINT 1\nLPRINT : PRINT 2\nSYSTEM: PRINT 3\n",
        "",
    );
    assert_eq!(run.stdout, " 1 \n 2 \n");
}
