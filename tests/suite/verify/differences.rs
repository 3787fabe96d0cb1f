//! What a report says about a port that differs.

use insta::assert_snapshot;

use super::support::*;
use crate::support::BINARY;

const SHOP: &str = r#"10 PRINT "WELCOME TO THE SHOP":C=20
20 PRINT "YOU HAVE";C;"COINS"
30 INPUT "HOW MANY PIES";N
40 IF N<1 THEN 90
50 IF N*2>C THEN PRINT "YOU CANNOT PAY":GOTO 20
60 PRINT "THAT WEIGHS";N*3;"POUNDS"
70 PRINT "ENJOY THEM":C=C-N*2
80 GOTO 20
90 PRINT "COME BACK SOON"
"#;

#[test]
fn each_difference_is_listed_by_its_line_with_causes_first() {
    let port = SHOP
        .replace("SHOP\"", "SHOP.\"")
        .replace("ENJOY THEM", "EAT UP");
    let port = port.replace("N*3", "N*4").replace(">C", ">=C");
    let folder = folder_with(SHOP);
    let replies = ["2", "50", "1", "7", "0"].map(|reply| format!("reply \"{reply}\"\n"));
    folder.write(
        "a.play",
        format!("retrobasic recording 1\n{}", replies.concat()),
    );
    folder.write(
        "b.play",
        "retrobasic recording 1\nreply \"11\"\nreply \"10\"\n",
    );
    let run = verify(
        folder.write("port.bas", port),
        &["a.play", "b.play"],
        &[BINARY, "port.bas"],
    );
    assert_eq!(run.status, 1);
    assert_snapshot!(run.stdout.replace('\\', "/"));
}

#[test]
fn a_reworded_line_hides_no_fault_of_flow() {
    let listing = "10 INPUT D:PRINT \"YOU ROLLED\";D\n20 IF D>=5 THEN PRINT \"HIGH\"\n30 GOTO 10\n";
    let port = listing
        .replace("YOU ROLLED", "You threw")
        .replace(">=", ">");
    let verdict = &class_on(
        listing,
        &["1", "6", "5", "2"],
        &[("a.bas", &port)],
        &["--loose"],
    )[0];
    assert_eq!(differences(verdict), ["flow 20", "wording 10"]);
}

#[test]
fn rounding_that_changes_more_than_digits_is_a_difference_and_is_named() {
    let listing = "10 FOR X=0 TO 1 STEP .1:N=N+1\n20 NEXT\n30 IF N=11 THEN PRINT \"WIN\":END\n40 PRINT \"LOSE\"\n";
    let run = against_basic(listing, "10 PRINT \"WIN\"\n", &["--loose"]);
    assert!(
        run.status == 1 && run.stdout.contains("The cause is rounding at line 20"),
        "{}",
        run.stdout
    );
    assert_eq!(against_basic(listing, "10 PRINT \"LOSE\"\n", &[]).status, 0);
}

#[test]
fn what_is_written_to_files_is_compared() {
    let listing = "10 OPEN \"O\",1,\"OUT\":PRINT #1,\"REPORT\":CLOSE\n";
    let mut ports = vec![("same.bas", listing), ("none.bas", "10 END\n")];
    let other = listing.replace("REPORT", "RETORT");
    ports.push(("other.bas", &other));
    if has(PYTHON) {
        ports.extend([("class/ada/a.py", ""), ("class/ada/OUT", "REPORT\n")]);
    }
    let verdicts = class_of(listing, &ports, &[]);
    assert_eq!(verdicts[0]["result"], "pass");
    assert_eq!(verdicts[2]["differences"][0]["actual"], "RETORT");
    assert!(
        verdicts[1..]
            .iter()
            .all(|it| differences(it) == ["flow 10"])
    );
    if has(PYTHON) {
        let folder = folder_with(listing);
        folder.write("a.py", "print('REPORT', file=open('out', 'w'))");
        assert_eq!(verify(&folder, &[], &[PYTHON, "a.py"]).status, 0);
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_full_stop_is_blamed_on_the_line_that_it_ends() {
    let port = [("port.bas", "10 PRINT \"Room 16.\":PRINT \"Next\"\n")];
    let listing = "10 PRINT \"ROOM\";16\n20 PRINT \"NEXT\"\n";
    assert_eq!(
        differences(&class_of(listing, &port, &["--loose"])[0]),
        ["wording 10"]
    );
    let passed = class_of(listing, &port, &["--loose", "--ignore", "punctuation"]);
    assert_eq!(passed[0]["result"], "pass");
}

#[test]
fn loose_accepts_either_width_of_float() {
    let listing = "10 T=3100\n20 T=T+.2:T=T+.2\n30 PRINT INT(T*10)*.1\n";
    let status = |printed: &str, flags| {
        against_basic(listing, &format!("10 PRINT \" {printed} \"\n"), flags).status
    };
    assert_eq!(
        [
            status("3100.4", &["--loose"]),
            status("3100.3", &["--loose"])
        ],
        [0, 0]
    );
    assert_eq!(
        [status("3100.2", &["--loose"]), status("3100.3", &[])],
        [1, 1]
    );
}

#[test]
fn a_failing_play_is_shrunk_and_saved_and_can_be_rerun() {
    let folder = folder_with(GUESS);
    let replies = "reply \"7\"\n".repeat(40);
    let play =
        format!("retrobasic recording 1\nrnd 0.5\n{replies}reply \"500\"\nreply \"XYZZY\"\n");
    folder
        .write("long.play", play)
        .write("port.bas", GUESS.replace("1/2", "1/4"));
    folder.write("kept/game-failed-1.play", "mine");
    for _ in 0..2 {
        let run = verify(
            &folder,
            &["long.play", "--plays", "kept"],
            &[BINARY, "port.bas"],
        );
        assert!(
            run.stdout.contains("Replies so far: \"500\" \"XYZZY\"\n"),
            "{}",
            run.stdout
        );
    }
    assert_eq!(folder.read("kept/game-failed-1.play"), "mine");
    assert_eq!(folder.path("kept").read_dir().unwrap().count(), 2);

    let replay = ["--replay", "kept/game-failed-2.play"];
    assert_eq!(verify(&folder, &replay, &[BINARY, "game.bas"]).status, 0);
    assert!(!folder.path("failed-plays").exists());
    assert_eq!(verify(&folder, &replay, &[BINARY, "port.bas"]).status, 1);
    assert!(folder.path("failed-plays/game-failed-1.play").exists());
    assert!(folder.run(&replay, "").stdout.contains("A HALF IS .5"));
}

#[test]
fn a_port_that_does_not_use_the_numbers_is_told_so_first() {
    let listing = "10 FOR I=1 TO 20:PRINT INT(RND(1)*100):NEXT\n";
    let folder = folder_with(listing);
    folder.write("fixed.bas", "10 FOR I=1 TO 20:PRINT 4:NEXT\n");
    folder.write("wrong.bas", listing.replace("100", "99"));
    let first_line = |port| {
        let run = verify(&folder, &[], &[BINARY, port]);
        run.stdout.lines().next().unwrap().to_string()
    };
    assert_eq!(
        first_line("fixed.bas"),
        "The port never took a random number."
    );
    assert!(first_line("wrong.bas").starts_with("The port differs"));
}

#[test]
fn a_port_that_strays_before_its_first_number_is_not_said_to_ignore_them() {
    let listing = "10 INPUT A\n20 PRINT \"SO FAR SO GOOD\"\n30 INPUT B\n40 PRINT RND(1)\n";
    let port = "10 INPUT A\n20 PRINT \"THAT WILL NOT DO\"\n";
    let report = against_basic(listing, port, &[]).stdout;
    assert!(report.starts_with("The port differs"), "{report}");
}
