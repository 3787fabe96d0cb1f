//! What QBasic's programs need beyond the probes.

use crate::markdown::fenced;
use crate::support::basic;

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
