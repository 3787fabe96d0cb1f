//! What the plays reach, and so what a pass means.

use super::support::*;
use crate::support::{BINARY, Folder};

#[test]
fn it_finds_secret_numbers_and_passwords_and_says_what_it_missed() {
    let run = against_basic(GUESS, GUESS, &["--min-coverage", "81"]);
    assert_eq!(run.status, 0, "{}", run.stdout);
    let ending = "Coverage 81%: 13 of 16 statements, and 5 of 6 branches.\nNever reached: 100-110\nA branch was never taken: 90\n";
    assert!(run.stdout.ends_with(ending), "{}", run.stdout);
    let again = against_basic(GUESS, GUESS, &["--min-coverage", "82"]);
    assert!(
        again.status == 1 && again.stdout.starts_with(&run.stdout),
        "{}",
        again.stdout
    );
}

#[test]
fn a_pass_that_never_saw_the_win_is_unproven() {
    let listing = "10 INPUT N\n20 IF SIN(N)>1 THEN PRINT \"YOU WIN\"\n30 PRINT \"BYE\"\n";
    let port = [("a.bas", "10 INPUT N:PRINT \"BYE\"\n")];
    assert_eq!(class_of(listing, &port, &[])[0]["result"], "unproven");
}

#[test]
fn words_are_tried_cut_short_and_drawn_out() {
    let listing = r#"10 INPUT "AGAIN";A$
20 IF A$="YES" THEN 10
30 INPUT "SURE";A$
40 IF LEFT$(A$,1)="N" THEN 10
50 INPUT "REALLY";A$
60 IF A$="Y" THEN PRINT "BYE"
"#;
    assert_caught(
        listing,
        &[
            (r#"A$="YES""#, r#"A$="YES" OR A$="Y""#),
            (r#"A$="YES""#, r#"LEFT$(A$,3)="YES""#),
            (r#"LEFT$(A$,1)="N""#, r#"A$="N" OR A$="NO""#),
            (r#"A$="Y" THEN PRINT"#, r#"A$="Y" OR A$="YES" THEN PRINT"#),
        ],
    );
}

#[test]
fn computed_values_are_tried_at_the_edge() {
    let listing = r#"10 P=INT(RND(1)*50)+20:C=3*P*37+11
20 INPUT "HOW MANY";Q
30 IF Q*3+11>C THEN PRINT "TOO DEAR":GOTO 20
40 IF Q*7<=P*14 THEN PRINT "MEAN"
50 IF RND(1)<.3 THEN PRINT "RAIN"
"#;
    assert_caught(
        listing,
        &[
            (">C", ">=C"),
            (">C", ">C+3"),
            ("<=P", "<P"),
            ("<.3", "<.32"),
        ],
    );
}

#[test]
fn a_listing_that_no_play_gets_through_cannot_be_compared() {
    for (listing, complaint) in [
        (
            "10 PRINT \"HI\"\n20 READ A\n30 INPUT G\n",
            "line 20: READ is out of DATA",
        ),
        ("10 INPUT G\n20 IF G<0 THEN 10\n30 RETURN\n", "line 30: "),
        (
            "10 A$=\"A LONG WORD\"\n20 INPUT N\n30 B$=A$+A$:GOTO 30\n",
            "line 30: it runs on",
        ),
    ] {
        let run = against_basic(listing, listing, &[]);
        assert_eq!((run.status, &*run.stdout), (2, ""));
        assert!(run.stderr.contains(complaint), "{}", run.stderr);
    }
}

#[test]
fn a_failure_that_plays_can_avoid_is_reported_and_not_held_against_the_port() {
    let listing = "10 INPUT N\n20 PRINT 12/(N-3)\n30 IF N<>3 THEN 10\n";
    let port = "10 INPUT N\n20 IF N<>3 THEN PRINT 12/(N-3)\n30 GOTO 10\n";
    let run = against_basic(listing, port, &[]);
    assert_eq!(run.status, 0, "{}", run.stdout);
    assert!(run.stdout.contains("can fail at line 20"), "{}", run.stdout);
    assert!(
        run.stdout.contains("Replies so far: \"3\""),
        "{}",
        run.stdout
    );
}

#[cfg(unix)]
#[test]
fn a_listing_that_never_stops_is_compared_for_a_while() {
    let row = "ON AND ".repeat(9);
    let folder = folder_with(&format!(
        "10 PRINT \"{}\";:GOTO 10\n",
        format!("{row}\";CHR$(13);CHR$(10);\"").repeat(3)
    ));
    let run = verify(
        &folder,
        &one_play(&folder, &[]),
        &["yes", &format!("{row}\r")],
    );
    assert_eq!(run.status, 0, "{}", run.stdout);
}

#[test]
fn a_screen_program_is_verified_by_its_last_screens_and_keeps_no_files() {
    let listing = r#"OPTION EXTENDED
c = 5
WHILE k$ <> "q"
  CLS
  CURSOR 3, c: PRINT "@";
  CURSOR 1, 1: PRINT "Steps"; n;
  k$ = LCASE$(INKEY$(-1))
  IF k$ = "left" AND c > 1 THEN c = c - 1: n = n + 1
  IF k$ = "l" THEN c = c + 1: n = n + 1
WEND
OPEN "log" FOR APPEND AS #1: PRINT #1, USER$: CLOSE #1
OPEN "log" FOR INPUT AS #1
WHILE NOT EOF(1): LINE INPUT #1, a$: PRINT a$: WEND
"#;
    let ports = [
        ("same.bas", listing),
        ("far.bas", &listing.replace("c + 1", "c + 2")),
        ("count.bas", &listing.replace("c - 1: n = n + 1", "c - 1")),
    ];
    let verdicts = class_of(listing, &ports, &["--loose"]);
    assert_eq!(verdicts[0]["result"], "pass", "{:#}", verdicts[0]);
    assert_eq!(differences(&verdicts[1])[0], "flow 5");
    assert_eq!(
        verdicts[1]["differences"][0]["replies"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(differences(&verdicts[2]), ["numbers 6"]);
}

#[test]
fn a_recording_of_robots_is_verified() {
    let folder = Folder::new();
    folder.run(&["--record", "a.play", "--seed", "1", "robots"], "hjtttw");
    let against = |port| {
        let flags = [
            "verify",
            "--time-limit",
            "300",
            "robots",
            "a.play",
            "--min-coverage=0",
            "--",
            BINARY,
            port,
        ];
        folder.run(&flags, "")
    };
    assert_eq!(against("robots").status, 0);
    assert_eq!(against("snake").status, 1);
}

#[test]
fn a_port_that_cannot_be_run_is_an_error() {
    let run = verify(&folder_with("10 END\n"), &[], &["./no-such-port"]);
    assert_eq!(run.status, 2);
    assert!(
        run.stderr.contains("cannot run ./no-such-port"),
        "{}",
        run.stderr
    );
}

#[test]
fn arithmetic_is_tried_with_many_values_and_with_a_suggested_fraction() {
    let listing = r#"10 INPUT "RATE (TRY .5)";R
20 DIM A(3):A(R)=1
30 PRINT R*R;INT(R)
"#;
    assert_caught(listing, &[("R*R", "R+R"), ("INT(R)", "R")]);
}
