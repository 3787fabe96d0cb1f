//! Habits of old listings that a draft must untangle, and still behave the same.

use super::support::*;

/// The idiomatic port, once both forms have been seen to agree with the listing.
fn proven_draft(listing: &str) -> String {
    let case = Case::new("ms", listing);
    case.verify(&[], &[]);
    case.verify(&["--idiomatic"], &["--loose"]);
    case.draft(&[])
}

#[test]
fn a_loop_body_that_other_code_borrows_is_a_function() {
    insta::assert_snapshot!(proven_draft(
        r#"10 DIM A(5)
20 INPUT "COMMAND";C:IF C=0 THEN END
30 IF C=1 THEN 60
40 INPUT "WHICH";I:IF I<1 OR I>5 THEN 40
50 H=1:GOTO 70
60 H=0:FOR I=1 TO 5
70 PRINT "SHIP";I;
80 IF RND(1)<.5 THEN PRINT "IS HIT":A(I)=A(I)+1:GOTO 100
90 PRINT "IS SAFE"
100 PRINT A(I);"HITS":IF H=1 THEN 20
110 NEXT I
120 GOTO 20
"#
    ));
}

#[test]
fn an_ending_that_offers_another_game_is_written_once() {
    insta::assert_snapshot!(proven_draft(
        r#"10 PRINT "WELCOME"
20 S=0:PRINT "A NEW GAME"
30 INPUT "MOVE";M:GOSUB 100:IF M=0 THEN 110
40 GOSUB 100:GOTO 30
100 S=S+M:IF S<10 THEN RETURN
110 PRINT "THE GAME IS OVER":PRINT "SCORE";S:PRINT "A":PRINT "B":PRINT "C"
120 INPUT "PLAY AGAIN";A$:IF A$="YES" THEN 20
130 END
"#
    ));
}

#[test]
fn a_grid_and_its_routines_are_named_by_what_is_done_with_them() {
    insta::assert_snapshot!(proven_draft(
        r#"10 DIM B(8,8):GOSUB 100
20 INPUT "ROW, COLUMN";I,J:GOSUB 200:IF L=0 THEN 20
30 B(I,J)=1:GOSUB 300:INPUT "TO";I,J:GOSUB 200:IF L=0 THEN GOSUB 100
40 GOSUB 300:GOTO 20
100 FOR I=1 TO 8:FOR J=1 TO 8:B(I,J)=0:NEXT J:NEXT I:RETURN
200 L=1:IF I<1 OR I>8 OR J<1 OR J>8 THEN L=0
210 RETURN
300 FOR P=1 TO 8:FOR Q=1 TO 8:PRINT B(P,Q);:NEXT Q:PRINT:NEXT P:RETURN
"#
    ));
}

#[test]
fn shared_values_start_where_they_are_declared() {
    let draft = proven_draft(
        r#"10 A=5:B=6:C=7:D=8:E=9:F=1:G=2:H=3
20 INPUT X:IF X=0 THEN END
30 ON X GOSUB 100,200:GOTO 20
100 A=A+1:B=B+A:C=C+B:D=D+C:E=E+D:F=F+1:G=G+F:H=H+G:GOSUB 200:RETURN
200 PRINT A;B;C;D;E;F;G;H:RETURN
"#,
    );
    assert!(
        draft.contains("    b: int = 6\n") && !draft.contains("state.b = 6"),
        "{draft}"
    );
    // Line 100 sets several variables, but it runs again and again.
    assert!(!draft.contains("set_up"), "{draft}");
}

#[test]
fn a_step_of_zero_repeats_as_in_the_listing() {
    let draft = proven_draft(
        r#"10 INPUT S:IF S<0 THEN 10
20 FOR T=1 TO 3 STEP S:PRINT T:N=N+1:IF N>5 THEN END
30 NEXT T
"#,
    );
    assert!(draft.contains("count_by(1, 3, "), "{draft}");
}

#[test]
fn a_loop_that_only_passes_time_is_left_out() {
    let draft = proven_draft(
        r#"10 PRINT "A":FOR I=1 TO 2000:NEXT I:PRINT "B"
20 FOR J=1 TO 9:NEXT J:PRINT J
"#,
    );
    assert!(
        !draft.contains("for ") && draft.contains("j = 10"),
        "{draft}"
    );
}

#[test]
fn a_loop_with_no_second_pass_is_no_loop() {
    let draft = proven_draft(
        r#"10 INPUT N:FOR I=1 TO N
20 IF I>0 THEN 50
30 NEXT I
40 PRINT "NEVER"
50 PRINT I
"#,
    );
    assert!(
        !draft.contains("for ") && !draft.contains("NEVER"),
        "{draft}"
    );
}

#[test]
fn a_loop_can_be_entered_again_after_its_last_pass() {
    let listing = r#"10 FOR I=1 TO 2
20 PRINT I
30 NEXT I
40 INPUT "AGAIN";A$:IF A$="Y" THEN 20
"#;
    proven_draft(listing);
    Case::new("ms", listing).check("Y\nY\nN\n");
}
