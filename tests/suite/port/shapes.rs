//! Idioms of old listings that a draft must untangle, and still behave the same.

use super::support::*;

/// The idiomatic port, once both forms have been seen to agree with the listing.
fn proven_draft(listing: &str) -> String {
    let case = Case::new("ms", listing);
    case.check_python("1\n2\n3\n9\nYES\n1,2\n3,4\n0\n");
    case.verify(&["--idiomatic"], &["--loose"]);
    case.draft(&[])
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
