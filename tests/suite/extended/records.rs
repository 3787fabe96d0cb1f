//! Records, types, bounds and references.

use insta::assert_snapshot;

use super::run::{failures, output, prints, refusals, run};
use crate::support::Folder;

const SPOT: &str = "TYPE spot: x, y: END TYPE\n";

fn with_spots(program: &str, expected: &str) {
    prints(&format!("{SPOT}{program}"), expected);
}

#[test]
fn a_record_is_copied_and_swapped_whole() {
    with_spots(
        "TYPE ship
           at AS spot   ' a comment
           name$, color
           next AS INTEGER
         END TYPE
         DIM fleet(2) AS ship, spare AS ship
         fleet(1).at.x = 1: fleet(1).name$ = \"a\": fleet(1).next = 2: fleet(2).color = 7
         spare = fleet(1): spare.at.x = 5: PRINT fleet(1).at.x; spare.name$
         spare = fleet(spare.next): PRINT spare.color; spare.next
         SWAP fleet(1), fleet(2): PRINT fleet(1).color; fleet(2).name$
         fleet(0).at = fleet(2).at: PRINT fleet(0).at.x; LBOUND(fleet); UBOUND(fleet)",
        "1 a 7 0 7 a 1 0 2",
    );
}

#[test]
fn a_subscript_or_a_bound_is_evaluated_once() {
    with_spots(
        "DIM a(tick()) AS spot, p AS spot
         a(tick() - 1) = p: SWAP p, a(tick() - 2): move a(tick() - 3): PRINT tick(); a(1).y
         FUNCTION tick: STATIC n: n = n + 1: RETURN n: END FUNCTION
         SUB move(s AS spot): s.x = 1: s.y = 2: END SUB",
        "5 2",
    );
}

#[test]
fn a_local_record_is_fresh_in_each_call_and_can_be_passed_on() {
    with_spots(
        "DIM SHARED home AS spot
         DIM far AS spot
         walk home, 3: PRINT home.x; far.y
         SUB walk(from AS spot, steps)
           SHARED far
           DIM here AS spot, trail(1) AS spot
           IF steps = 0 THEN EXIT SUB
           walk here, steps - 1: walk trail(1), steps - 1
           from.x = here.x + trail(1).x + 1: far.y = far.y + 1
         END SUB",
        "7 7",
    );
}

#[test]
fn a_reference_is_another_name_for_its_argument() {
    prints(
        "DIM SHARED g, a(2, 2), s$(1)
         twice g, g: twice a(1, 2), a(1, 2): own: PRINT g; a(1, 2)
         grow s$(1): grow (s$(1)): CALL grow((s$(1))): grow s$(1) + \"\": PRINT s$(1)
         SUB twice(BYREF x, BYREF y): x = x + 1: y = y * 10: PRINT g + a(1, 2): END SUB
         SUB own: n = 1: twice n, n: PRINT n: END SUB
         SUB grow(BYREF t$): t$ = t$ + \"x\": END SUB",
        "10 20 20 20 10 10 xx",
    );
}

#[test]
fn a_reference_can_count_be_read_into_and_outlast_an_error() {
    prints(
        "n = 1: PRINT n + count(n); n
         ON ERROR GOTO failed: fetch n
         failed: PRINT n: DATA 9
         FUNCTION count(BYREF i)
           FOR i = 1 TO 5: i = i + 1: count = count + 1: NEXT
         END FUNCTION
         SUB fetch(BYREF v): READ v: OPEN \"none\" FOR INPUT AS #1: END SUB",
        "4 7 9",
    );
}

#[test]
fn references_hold_in_a_loop_that_is_hot() {
    with_spots(
        "DIM SHARED g, p(1 TO 3) AS spot, t(1, 1)
         FOR n = 1 TO 300: outer p(n MOD 3 + 1), g, s$: bump t(1, 1), 1: NEXT
         PRINT g; p(1).x; p(3).y; t(1, 1); LEN(s$)
         SUB outer(s AS spot, BYREF total, BYREF text$)
           own = 1: own$ = \"a\": both own$, own
           bump s.x, own: bump s.y, 3: bump total, LEN(own$): both text$, own + 0
         END SUB
         SUB both(BYREF a$, BYREF b): a$ = a$ + \"x\": bump b, 1: END SUB
         SUB bump(BYREF v, by): v = v + by: END SUB",
        "600 200 300 300 300",
    );
}

#[test]
fn a_declaration_gives_a_type() {
    prints(
        "CONST WIDE = 3
         DIM i AS INTEGER, l AS LONG, s AS SINGLE, t AS STRING, f AS STRING * WIDE
         i = 2.5: l = 1E9 + .6: s = 1 / 3: t = \"t\": f = \"abcdef\": n% = 3.5: b& = 70000
         PRINT i; i%; l; s; STR$(s); t$; f; n%; b& * b&; half(5); HEX$(-1); \"|\"; HEX$(255)
         f = \"a\": PRINT f; \"|\"; LEN(f)
         FUNCTION half(n AS INTEGER) AS INTEGER: half = n / 2: END FUNCTION",
        "2 2 1000000001 .3333333 .3333333tabc 4 4900000000 2 FFFFFFFF|FF a | 3",
    );
}

#[test]
fn an_array_has_the_bounds_that_it_is_given() {
    with_spots(
        "DIM a(-2 TO 2, 1 TO 3), b$(5 TO 6), p(1 TO 1) AS spot
         FOR n = 1 TO 50
           FOR i = -2 TO 2: a(i, 3) = a(i, 3) + i: NEXT: b$(5 + n MOD 2) = STR$(n)
           REDIM PRESERVE p(1 TO UBOUND(p) + 1): p(n).y = n
         NEXT
         PRINT a(-2, 3); a(2, 3); b$(5); LBOUND(a); LBOUND(a, 2); UBOUND(p); p(1).y; p(50).y
         REDIM PRESERVE a(2 TO 3, 3 TO 4): PRINT a(2, 3); a(3, 4)
         REDIM p(3): ERASE p: PRINT p(1).y; LBOUND(p)",
        "-100 100 50-2 1 51 1 50 100 0 0 0",
    );
}

#[test]
fn static_variables_and_constants_are_a_procedures_own() {
    prints(
        "CONST N = 1: total = 100: a: a: b: b: PRINT N; total
         SUB a: CONST N = 2: STATIC total, seen(N): total = total + N: seen(2) = seen(2) + 1: PRINT total; seen(2): END SUB
         SUB b STATIC: CONST M = N + 2: total = total + M: PRINT total: END SUB",
        "2 1 4 2 3 6 1 100",
    );
}

#[test]
fn a_run_warns_of_the_habits_of_qbasic() {
    let program = "hp = 5: hurt hp, 3: k$ = INKEY$
        IF k$ = CHR$(0) + \"H\" OR k$ = CHR$(0) + CHR$(77) THEN PRINT hp
        SUB hurt(hp, n)
          IF hp > n THEN hp = hp - n: EXIT SUB
          PRINT hp
        END SUB";
    assert_snapshot!(run(program, "").stderr);
    let counts_down = "down 2\nSUB down(n): DO WHILE n: n = n - 1: LOOP: END SUB";
    assert_eq!(output(counts_down, ""), "");
}

#[test]
fn what_is_wrong_with_a_record_or_a_type() {
    let programs = [
        "DIM p AS spot: PRINT p",
        "DIM p AS spot: p.z = 1",
        "DIM p AS spot: p = 1",
        "DIM p AS spot: p.x.y = 1",
        "DIM p(2) AS spot: p.x = 1",
        "DIM p(2) AS spot: p.x(1) = 1",
        "DIM a(2): a(1).x = 1",
        "DIM p AS spot: a\nSUB a: p.x = 1: END SUB",
        "DIM p AS place",
        "DIM n AS LONG, n AS STRING",
        "DIM n% AS LONG",
        "DIM s AS STRING * 0",
        "TYPE a\nx, x\nEND TYPE",
        "TYPE a\nx(3)\nEND TYPE",
        "TYPE a\nx AS a\nEND TYPE",
        "TYPE a\nx\nPRINT 1",
        "END TYPE",
        "a 1\nSUB a(p AS spot): END SUB",
        "DIM n%(1): a n%()\nSUB a(list()): END SUB",
        "n% = 1: a n%\nSUB a(BYREF n): END SUB",
        "STATIC n",
        "PRINT M\nSUB a: CONST M = 1: END SUB",
    ]
    .map(|program| format!("{SPOT}{program}"));
    assert_snapshot!(refusals(&programs.each_ref().map(String::as_str)));
}

#[test]
fn what_can_go_wrong_in_the_run() {
    assert_snapshot!(failures(&[
        "n% = 32768",
        "n& = 2 ^ 31",
        "DIM a(1 TO 3): a(0) = 1",
        "DIM a(3 TO 2)",
        "DIM a(1): REDIM PRESERVE a(1, 1)",
        "DIM SHARED a(5): cut a(5)\nSUB cut(BYREF n): REDIM a(1): n = 1: END SUB",
    ]));
}

#[test]
fn xref_and_the_debugger_show_records() {
    let folder = Folder::new();
    let program = "DIM at AS spot\nmove at\nSUB move(s AS spot)\ns.x = 3\nEND SUB\n";
    folder.write("a.bas", format!("OPTION EXTENDED\n{SPOT}{program}"));
    let xref = folder.run(&["xref", "a.bas"], "").stdout;
    assert!(
        xref.contains("SPOT\n    fields  X Y\n    records AT S"),
        "{xref}"
    );
    let paused = folder
        .run(&[], "LOAD a.bas\nBREAK 7\nRUN\ns.y = 4\nVARS\n")
        .stdout;
    assert_eq!(paused, "S.X = 3\nS.Y = 4\nAT.X = 3\nAT.Y = 4\n");
}
