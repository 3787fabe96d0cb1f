//! The everyday functions and statements.

use insta::assert_snapshot;

use super::run::{failures, output, prints, refusals};

#[test]
fn numbers() {
    prints("PRINT TRUE; FALSE; NOT TRUE; PI", "-1 0 0 3.14159265358979");
    prints(
        "PRINT MIN(1, 2); MAX(1, 2); MIN(-1.5, -1); FIX(-2.7)",
        "1 2 -1.5 -2",
    );
    prints(
        "PRINT ROUND(2.5); ROUND(-2.5); ROUND(-.4); ROUND(.49999999999999994); ROUND(3.14159, 2); ROUND(1250, -2)",
        "3 -3 0 0 3.14 1300",
    );
    prints(
        "PRINT INT(ROUND(1E9, -9)); ROUND(1E5, -5) = 1E5",
        "1000000000 -1",
    );
    prints(
        "PRINT 7 \\ 2; -7 \\ 2; 7.6 \\ 1.6; 2 * 7 \\ 2 * 2; 9 MOD 8 \\ 2; 1E12 \\ 10",
        "3 -3 4 3 1 100000000000",
    );
    prints(
        "PRINT 6 XOR 3; TRUE XOR TRUE; 1 XOR 1 OR 1; 65536 XOR 1",
        "5 0 0 65537",
    );
}

#[test]
fn strings() {
    let program = "s$ = \"  a b  \": PRINT \"[\"; LTRIM$(s$); \"|\"; RTRIM$(s$); \"|\"; SPACE$(2); SPACE$(0); LTRIM$(\" \"); \"]\"";
    assert_eq!(output(program, ""), "[a b  |  a b|  ]\n");
}

#[test]
fn mid_overwrites_and_keeps_the_length() {
    prints(
        "DIM w$(1): s$ = \"abcde\": copy$ = s$: w$(1) = \"été\"
         MID$(s$, 2) = \"X\": PRINT s$
         MID$(s$, 3, 1) = \"YYY\": PRINT s$
         MID$(s$, 5) = \"ZZZ\": PRINT s$
         MID$(w$(1), 2) = \"ß\": PRINT w$(1); \" \"; copy$",
        "aXcde aXYde aXYdZ éßé abcde",
    );
}

#[test]
fn swap() {
    prints(
        "DIM a(2): a(1) = 2: i = 1: s$ = \"s\": t$ = \"t\"
         SWAP i, a(i): SWAP s$, t$: SWAP a(2), a(2)
         PRINT i; a(1); a(2); s$; t$",
        "2 1 0 ts",
    );
}

#[test]
fn arrays_can_be_measured_emptied_and_remade() {
    prints(
        "DIM a(2, 3), s$(1): a(1, 1) = 5: s$(1) = \"x\"
         PRINT UBOUND(a); UBOUND(a, 2); UBOUND(s$())
         ERASE a, s$: PRINT a(1, 1); a(2, 3); LEN(s$(1))
         DIM s$(20): PRINT UBOUND(s$)
         a(1, 1) = 5: REDIM a(4, 30): PRINT a(1, 1); UBOUND(a, 2)",
        "2 3 1 0 0 0 20 0 30",
    );
}

#[test]
fn print_using() {
    let program = "PRINT USING \"##.## \"; 1; -2.345; 100\nPRINT USING \"& has $$#,###\"; \"Al\"; 1234;\nPRINT \"!\"";
    assert_eq!(
        output(program, ""),
        " 1.00 -2.35 %100.00 \nAl has  $1,234!\n"
    );
}

#[test]
fn what_write_writes_input_reads() {
    let program = "WRITE 1, -2.5, \"a, b\"
        OPEN \"f\" FOR OUTPUT AS #1
        WRITE #1, \" a, \"\"b\"\" \", -1.5, \"\": PRINT #1, USING \"#.#\"; 2
        CLOSE: OPEN \"f\" FOR INPUT AS #1
        INPUT #1, s$, n, t$: LINE INPUT #1, u$
        PRINT \"[\"; s$; \"]\"; n; \"[\"; t$; \"]\"; u$; EOF(1)";
    assert_eq!(
        output(program, ""),
        "1,-2.5,\"a, b\"\n[ a, \"b\" ]-1.5 []2.0-1 \n"
    );
}

#[test]
fn the_date_and_the_time() {
    let printed = output("PRINT DATE$; \" \"; TIME$", "");
    assert_eq!(
        printed.replace(|c: char| c.is_ascii_digit(), "9"),
        "99-99-9999 99:99:99\n"
    );
}

#[test]
fn an_underscore_continues_a_line() {
    prints(
        "total_ = 1 + _\n  2 + _  \n3 ' not this one _\nPRINT \"a _\"\nPRINT total_\nIF total_ = 6 AND _\n1 THEN\nPRINT \"block\"\nEND IF",
        "a _ 6 block",
    );
}

#[test]
fn assert_shows_what_it_compared() {
    prints(
        "n = 1: ASSERT n: ASSERT (n + 1) = 2: ASSERT \"a\" < \"b\": PRINT n",
        "1",
    );
    assert_snapshot!(failures(&[
        "n = 2: ASSERT n + 1 = 4",
        "s$ = \"b \": ASSERT s$ <= \"a\"",
        "n = 2: ASSERT n > 1 AND n > 2",
        "ASSERT .1 + .2 = .3",
    ]));
}

#[test]
fn frames_do_not_drift() {
    prints(
        "FRAME 50: start = TIMER: FOR i = 1 TO 100: SLEEP .013: FRAME 50: NEXT: PRINT ROUND(TIMER - start, 2)",
        "2",
    );
}

#[test]
fn a_timeout_that_has_gone_negative_returns_at_once() {
    prints(
        "PRINT LEN(INKEY$(-.01)); LEN(INKEY$(-2)); TIMER < .1",
        "0 0 -1",
    );
}

#[test]
fn keys_in_a_pipe_are_not_discarded() {
    let program = "CLEAR KEYS: FOR i = 1 TO 4: PRINT INKEY$(-1); \" \";: NEXT: PRINT";
    assert_eq!(
        output(program, "a\x1b[H\x1b[6~\x1b[24~"),
        "a HOME PAGEDOWN F12 \n"
    );
}

#[test]
fn tab_and_pos_count_cells() {
    let program = "PRINT \"日本\"; POS(0); TAB(9); \"x\"";
    assert_eq!(output(program, ""), "日本 4   x\n");
    assert_eq!(
        output(&format!("CURSOR 1, 1: {program}"), ""),
        "日本 4   x\n"
    );
}

#[test]
fn words_that_are_misused() {
    assert_snapshot!(refusals(&[
        "PRINT MAX(1)",
        "PRINT MIN(1, 2, 3)",
        "PRINT MAX(\"a\", \"b\")",
        "PRINT LTRIM$(1)",
        "PRINT \"a\" \\ 2",
        "n = 1: s$ = \"a\": SWAP n, s$",
        "n = 1: SWAP n, 2",
        "MID$(\"abc\", 1) = \"x\"",
        "s$ = \"a\": LEFT$(s$, 1) = \"x\"",
        "PRINT UBOUND(3)",
        "PRINT USING 1; 2",
        "ASSERT \"a\"",
        "COLOR RGB(1, 2)",
        "FRAME",
        "PRINT 1 + _",
    ]));
}

#[test]
fn values_that_are_out_of_range() {
    assert_snapshot!(failures(&[
        "PRINT 1 \\ .4",
        "PRINT 1E10 XOR 1",
        "PRINT SPACE$(-1)",
        "s$ = \"a\": MID$(s$, 2) = \"x\"",
        "s$ = \"a\": MID$(s$, 0) = \"x\"",
        "DIM a(1): PRINT UBOUND(a, 2)",
        "REDIM a(-1)",
        "DIM a(1): DIM a(2)",
        "PRINT USING \"##\"; \"a\"",
        "PRINT USING \"no field\"; 1",
        "WRITE #1, 2",
        "COLOR RGB(256, 0, 0)",
        "FRAME 0",
    ]));
}

#[test]
fn what_qbasic_has_and_this_dialect_lacks() {
    assert_snapshot!(refusals(&[
        "DEFINT A-Z",
        "COMMON SHARED n",
        "SCREEN 13",
        "PRINT CVI(\"ab\")",
    ]));
}

#[test]
fn the_forms_of_other_languages_get_advice() {
    insta::assert_snapshot!(refusals(&[
        "DIM n = 1",
        "n = 1: n += 1",
        "IF 1 != 2 THEN END",
        "IF 1 == 2 THEN END",
        "PRINT \"a\" & \"b\"",
        "PRINT 7 % 2",
        "PRINT &HFF",
        "hero.x = 1",
        "DO: CONTINUE DO: LOOP",
        "DO: EXIT: LOOP",
        "SUB a(BYVAL n)\nEND SUB",
        "n = 1: IF n!=2 THEN END",
        "ON ERROR RESUME NEXT",
    ]));
}
