//! `retrobasic check`. The snapshots lock the wording; the other tests say what must be found.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{Folder, Run, basic, project};

fn check(listing: &str) -> Run {
    basic(&["check"], listing, "")
}

fn findings(listing: &str) -> Vec<Value> {
    let run = basic(&["check", "--format", "json"], listing, "");
    let reports: Value = serde_json::from_str(&run.stdout).unwrap();
    reports[0]["findings"].as_array().unwrap().clone()
}

fn codes(listing: &str) -> Vec<String> {
    findings(listing)
        .iter()
        .map(|finding| finding["code"].as_str().unwrap().into())
        .collect()
}

#[test]
fn errors() {
    let run = check(
        "10 DIM A(3,3):DEF FNA1(X)=X\n20 A(1)=2:PRINT A(1,1)\n30 N$=5\n40 PRINT FNB(2)\n\
         50 PRINT LEFT$(N$)\n60 IF A(1,1) THEN 75\n70 PRINT 2*/3\n80 END\n",
    );
    assert_eq!(run.status, 1);
    assert_snapshot!(run.stdout);
}

#[test]
fn warnings() {
    let run = check(
        "10 SPEED=1:Q=2\n20 PRINT SPACE;Z\n30 PRINT SCORE\n30 PRINT SCORE\n25 REMAIN=3\n\
         40 PRINT \"OPEN\n50 GOSUB 100\n60 IF SPEED THEN NEXT K\n100 PRINT 1\n110 RETURN\n\
         120 PRINT 2\n130 PRINT 3\n",
    );
    assert_eq!(run.status, 0);
    assert_snapshot!(run.stdout);
}

#[test]
fn formats() {
    let folder = Folder::new();
    folder
        .write("a.bas", "10 PRNT \"É\":GOTO 15\n20 END\n")
        .write("b.bas", "10 PRINT 1\n");
    let short = folder.run(&["check", "--format", "short", "a.bas", "b.bas"], "");
    let json = folder.run(&["check", "--format", "json", "a.bas", "b.bas"], "");
    assert_eq!((short.status, json.status), (1, 1));
    assert_snapshot!([short.stdout, short.stderr, json.stdout].join("\n"));
}

#[test]
fn each_slip_gives_one_finding_with_its_fix() {
    for (line, fix) in [
        ("PRINT FI", "`F1` instead of `FI`"),
        ("FI=2", "`F1` instead of `FI`"),
        ("FI=FI+1", "`F1` instead of `FI`"),
        ("PRINT TAB(l0)", "`10` instead of `l0`"),
        ("PRINT l", "`I` instead of `l`"),
        ("PRNT \"HI\"", "`PRINT` instead of `PRNT`"),
        ("PIRNT F1", "`PRINT` instead of `PIRNT`"),
        ("PR1NT F1", "`PRINT` instead of `PR1NT`"),
        ("PRINT S1N(I)", "`SIN` instead of `S1N`"),
        ("PRINT TBA(5)", "`TAB` instead of `TBA`"),
        ("GOSU8 100", "`GOSUB` instead of `GOSU8`"),
        ("GOSUB 1O0", "`100` instead of `1O0`"),
        ("IFI=1THENGOSUP100", "`GOSUB` instead of `GOSUP`"),
        ("1F I=1 THEN 30", "`IF` instead of `1F`"),
        ("IF I=1 THN 30", "`THEN` instead of `THN`"),
        ("F0R J=1 T0 2:NEXT J", "`TO` instead of `T0`"),
        ("FOR J=1 TO I 5TEP 2:NEXT J", "`STEP` instead of `5TEP`"),
        ("INPUT 8$", "`B$` instead of `8$`"),
        ("TOTAL=1", "`TOTAL` holds the keyword `TO`"),
        ("PRINT INT(I*2;I", "add `)`, perhaps after `2`"),
        ("PRINT INT(I))", "remove this `)`"),
        ("IF \"A\"=\"Y THEN 30", "add `\"` before `THEN 30`"),
    ] {
        let listing = format!(
            "10 F1=1:I=2:L=3:GOSUB 100\n20 {line}\n30 PRINT F1;I;L;F1\n40 END\n100 RETURN\n"
        );
        let found = findings(&listing);
        assert_eq!(found.len(), 1, "{line}: {found:#?}");
        assert_eq!(found[0]["line"], 20, "{line}");
        assert!(
            found[0]["help"].as_str().unwrap().contains(fix),
            "{line}: {found:#?}"
        );
    }
}

#[test]
fn slips_in_long_names_and_labels() {
    let found = findings("OPTION EXTENDED\nagain: score = 1\nPRINT scroe, score\nGOTO agian\n");
    let helps: Vec<_> = found.iter().map(|finding| &finding["help"]).collect();
    assert_eq!(
        helps,
        [
            "did you mean `score` instead of `scroe`?",
            "did you mean `again` instead of `agian`?"
        ]
    );
}

#[test]
fn a_slip_in_a_target_is_found_though_its_first_digit_is_a_line() {
    let found = findings("1 GOSUB 1O0\n2 END\n100 PRINT 1:RETURN\n");
    assert_eq!(found.len(), 1, "{found:#?}");
    assert_eq!(found[0]["help"], "did you mean `100` instead of `1O0`?");
}

/// The code, the message and the help of each finding.
fn in_extended(program: &str) -> String {
    let run = basic(
        &["check", "--format", "short"],
        format!("OPTION EXTENDED\n{program}"),
        "",
    );
    run.stdout
}

#[test]
fn a_call_that_sets_the_counter_of_its_loop() {
    let found =
        findings("10 FOR I=1 TO 3:GOSUB 100:NEXT:END\n100 GOSUB 200:RETURN\n200 I=5:RETURN\n");
    assert_eq!(
        found[0]["message"],
        "this GOSUB sets `I` in line 200, while the FOR in line 10 counts with it"
    );
    for program in [
        "FOR i = 1 TO 3: GOSUB inner: PRINT i: NEXT i\nEND\ninner: FOR i = 1 TO 5: NEXT i: RETURN",
        "FOR i = 1 TO 3: FOR j = 1 TO 2: ON j GOSUB a, b: NEXT: NEXT\nEND\na: RETURN\nb: INPUT i: RETURN",
        "DIM SHARED i\nFOR i = 1 TO 3: a: NEXT\nSUB a: FOR i = 1 TO 2: NEXT: END SUB",
        "FOR i = 1 TO 3: PRINT f(): NEXT\nFUNCTION f: SHARED i: i = 2: f = 1: END FUNCTION",
        "a\nSUB a\nFOR i = 1 TO 3: GOSUB b: NEXT: EXIT SUB\nb: i = 1: RETURN\nEND SUB",
    ] {
        assert_eq!(
            codes(&format!("OPTION EXTENDED\n{program}")),
            ["changed-counter"],
            "{program}"
        );
    }
}

#[test]
fn a_counter_that_comes_to_no_harm() {
    for listing in [
        // It is put back, in the subroutine or after it.
        "10 FOR I=1 TO 3:GOSUB 100:NEXT:END\n100 T=I:FOR I=1 TO 2:NEXT:I=T:RETURN\n",
        "10 FOR I=1 TO 3:T=I:GOSUB 100:I=T:NEXT:END\n100 FOR I=1 TO 2:NEXT:RETURN\n",
        // The loop is over, or the subroutine does not come back.
        "10 FOR I=1 TO 3:IF I=2 THEN GOSUB 100:GOTO 30\n20 NEXT\n30 GOSUB 100:END\n100 I=9:RETURN\n",
        "10 FOR I=1 TO 3:GOSUB 100:NEXT:END\n100 IF I<3 THEN RETURN\n110 FOR I=1 TO 2:NEXT:END\n",
        // It is another variable.
        "OPTION EXTENDED\nFOR i = 1 TO 3: a 2: NEXT\nSUB a(n)\nFOR i = 1 TO n: a n - 1: NEXT\nEND SUB",
    ] {
        assert_eq!(codes(listing), [""; 0], "{listing}");
    }
}

#[test]
fn calls_are_checked_against_their_routines() {
    let reports = [
        "draw 1, 2\nSUB draw(n): PRINT n: END SUB",
        "draw \"x\"\nSUB draw(n): PRINT n: END SUB",
        "drwa 1\nSUB draw(n): PRINT n: END SUB",
        "CALL drwa(1)\nSUB draw(n): PRINT n: END SUB",
        "DIM map(2, 2): show map()\nSUB show(list()): PRINT list(1): END SUB",
        "SUB spin: spin: END SUB",
        "PRINT twice(2)\nFUNCTION twice(n): PRINT 2 * n: END FUNCTION",
        "PRINT twice(2)\nFUNCTION twice(number): RETURN 2 * nubmer: END FUNCTION",
        "score = 1: show: PRINT score\nSUB show: PRINT score: END SUB",
        "reset_all\nSUB reset_all: lives = 3: END SUB",
        "OPTION EXPLICIT\nDIM score: score = 1: PRINT scroe; score",
    ];
    assert_snapshot!(reports.map(in_extended).concat());
}

#[test]
fn each_procedure_has_names_of_its_own() {
    for program in [
        "DIM a(2): fill a(), 1: PRINT a(1)\nSUB fill(list(), n): list(1) = n: END SUB",
        "row = 1: PRINT row; f(row)\nPRINT row\nFUNCTION f(Row): RETURN Row: END FUNCTION",
        "x1 = 1: PRINT x1\nxi = 2: PRINT xi\ni = 3: l = i: PRINT l",
        "X1 = 1: PRINT X1: A\nSUB A: B: END SUB\nSUB B\nY1 = 1: PRINT Y1: C\nEND SUB\nSUB C\nYI = 1: PRINT YI\nEND SUB",
    ] {
        assert_eq!(in_extended(program), "", "{program}");
    }
}

#[test]
fn a_line_of_nothing_but_faults_gets_a_finding_for_each() {
    let line = ["A"; 490].join(":");
    assert_eq!(codes(&format!("1 {line}\n")), ["syntax"; 490]);
}

#[test]
fn findings_stop_at_a_limit() {
    let listing: String = (1..=10_050)
        .map(|line| format!("{line} GOTO 0\n"))
        .collect();
    let run = basic(&["check", "--format", "short"], listing, "");
    assert_eq!((run.status, run.stdout.lines().count()), (1, 10_001));
    assert!(
        run.stdout
            .lines()
            .last()
            .unwrap()
            .contains("no more are shown")
    );
}

#[test]
fn common_habits_are_not_reported() {
    for listing in [
        "10 FOR I=1 TO 100:NEXT\n20 INPUT \"READY\";A$\n30 X=RND(-5)\n",
        "10 DEF FNR(X)=RND(1)\n20 PRINT FNR(Q)\n",
        "10 GOTO 10\n20 DATA 1\n30 REM NOTES\n40 END\n",
        "10 INPUTA,B\n20 IFAORBTHENPRINTA\n",
        "10 FOR I=1 TO 3\n20 IF I=2 THEN NEXT I:END\n30 NEXT I\n",
        "10 F=1:GOSUB 20:F=0\n20 PRINT F\n30 IF F=0 THEN 50\n40 RETURN\n50 END\n",
        "10 let l=1:print l\n",
    ] {
        assert_eq!(codes(listing), [""; 0], "{listing}");
    }
}

#[test]
fn a_faulty_jump_does_not_make_its_target_unreachable() {
    assert_eq!(
        codes("10 G0SUB 100\n20 END\n100 PRINT 1\n110 RETURN\n"),
        ["syntax"]
    );
    assert_eq!(
        codes("10 GOSUB 30\n20 G0TO 10\n30 PRINT 1\n40 RETURN\n"),
        ["syntax"]
    );
}

#[test]
fn it_names_the_dialect() {
    let listing = "10 DIM A$[5]\n20 A$=\"HELLO\"\n30 PRINT A$[1,2]\n";
    assert!(
        check(listing)
            .stdout
            .ends_with("test.bas: checked as hp: 0 errors, 0 warnings\n")
    );
    assert_eq!(basic(&["check", "--dialect", "ms"], listing, "").status, 1);
}

#[test]
fn an_unreadable_file_does_not_stop_the_others() {
    let run = Folder::new()
        .write("b.bas", "10 GOTO 5\n")
        .run(&["check", "a.bas", "b.bas"], "");
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("cannot read a.bas") && run.stdout.contains("no line 5"));
}

#[test]
fn text_from_the_listing_stays_text() {
    for format in ["human", "short", "json"] {
        let run = basic(
            &["check", "--format", format],
            "10 X=\"\x1b[2J\u{9b}\u{202e}\"\n",
            "",
        );
        assert_eq!(run.status, 1);
        assert!(
            !run.stdout.contains(['\x1b', '\u{9b}', '\u{202e}']),
            "{format}"
        );
    }
}

#[test]
fn the_bundled_programs_are_clean() {
    let mut checked = 0;
    for entry in project("programs").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "bas") {
            let run =
                Folder::new().run(&["check", "--format", "short", path.to_str().unwrap()], "");
            assert_eq!((run.status, run.stdout.as_str()), (0, ""));
            checked += 1;
        }
    }
    assert!(checked >= 4);
}
