//! A draft does as the listing does in ordinary play, or `port` says where it does not.

use super::support::*;

#[test]
fn the_errors_of_check_are_reported_and_the_draft_stays_idiomatic() {
    let case = Case::new("ms", "10 PRINT \"A\"\n20 IF (X THEN 30\n30 GOTO 999\n");
    let run = case.translate(&["--to", "python", "--idiomatic"]);
    for said in [
        "line 20: expected `)`",
        "there is no line 999",
        "test.bas has 2 errors",
    ] {
        assert!(run.stderr.contains(said), "{}", run.stderr);
    }
    assert!(run.status == 0 && run.stdout.contains("print(\"A\")"));
}

#[test]
fn replies_are_taken_as_the_listing_takes_them() {
    for (listing, input) in [
        ("10 INPUT \"PRESS RETURN\";Z:PRINT \"OFF WE GO\"", "\n"),
        ("10 S=5:N$=\"ADA\":INPUT S:INPUT N$:PRINT S;N$", "\n\n"),
        ("10 DIM A(9):A(3)=7:N=3:INPUT N:PRINT A(N)", "\n"),
        ("10 INPUT A,B,C:PRINT A;B;C", "1\n2,3,4\n"),
        ("10 INPUT A,B$:PRINT A;B$;\".\"", "\n"),
        (
            "10 INPUT \"HOW MANY HOURS\";H:IF H=1 THEN END\n20 PRINT H",
            "2.5\n",
        ),
    ] {
        assert_eq!(Case::new("ms", listing).check_draft(input), "");
    }
    let again = Case::new("ms", "10 INPUT A\n20 IF A<5 THEN 10\n30 INPUT A:PRINT A\n");
    let said = again.check_draft("7\n8\n");
    assert!(
        said.contains("line 10: a bare Enter") && said.contains("at 30"),
        "{said}"
    );
}

#[test]
fn calls_may_nest_deeply() {
    let deep =
        "PRINT d(5000)\nFUNCTION d(n)\nIF n = 0 THEN RETURN 0\nRETURN 1 + d(n - 1)\nEND FUNCTION\n";
    Case::new("extended", deep).check_draft("");
    let games = "10 N=N+1:PRINT \"A NEW GAME\"\n20 INPUT M:GOSUB 100:IF M=0 THEN 110\n30 GOTO 20\n100 IF M<10 THEN RETURN\n\
        110 PRINT \"OVER\":PRINT \"A\":PRINT \"B\":PRINT \"C\":PRINT N\n120 INPUT A$:IF A$=\"Y\" THEN 10\n130 PRINT N\n";
    Case::new("ms", games).check_draft(&("0\nY\n".repeat(1500) + "0\nN\n"));
}

#[test]
fn large_integers_lose_their_digits_as_in_the_listing() {
    for listing in [
        "s = 1\nFOR i = 1 TO 5: s = (s * 1103515245 + 12345) MOD 2147483648: NEXT: PRINT s",
        "f = 1\nFOR i = 1 TO 25: f = f * i: NEXT: PRINT f; f MOD 1000",
        "a = 1\nFOR i = 1 TO 100: c = a + b: a = b: b = c: NEXT: PRINT c MOD 1000",
        "FOR i = 60 TO 61: PRINT (3 ^ i + 1) MOD 7: NEXT",
    ] {
        Case::new("extended", listing).check_draft("");
    }
}

#[test]
fn where_32_bits_matter_the_line_is_named() {
    let listing = "10 FOR X=0 TO 1 STEP .1:PRINT X:NEXT\n20 FOR X=0 TO 9 STEP .5:S=S*1103+7:S=S-INT(S/65536)*65536:PRINT S:NEXT\n";
    let said = Case::new("ms", listing)
        .translate(&["--to", "python", "--idiomatic"])
        .stderr;
    assert!(
        said.contains("line 10: the draft adds up") && said.contains("line 20: the listing rounds"),
        "{said}"
    );
    assert_eq!(said.matches("warning[draft]").count(), 2, "{said}");
}

#[test]
fn the_clock_can_be_read() {
    let case = Case::new(
        "dec",
        "10 A=CLK(0):INPUT A$:B=CLK(0)\n20 IF B-A<1 THEN PRINT \"FAST\"\n",
    );
    case.check_draft("BANG\n");
    case.check_python("BANG\n");
}

#[test]
fn codes_and_truths_are_written_plainly() {
    let case = Case::new(
        "ms",
        "10 C=ASC(\"XY\"):INPUT B\n20 PRINT C-(B=2);2*(B=1)+(B>0)*-3;-(B=1);B-(B=1);INT(C/7)*(B=1)\n",
    );
    case.check_draft("1\n");
    let draft = case.draft(&[]);
    for plain in [
        "ord(\"X\")",
        "{code + int(reply == 2)",
        "{-2 * int(reply == 1) + int(reply > 0) * 3",
        "{int(reply == 1)",
    ] {
        assert!(draft.contains(plain), "{draft}");
    }
}

#[test]
fn annotations_show_the_traps() {
    let case = Case::new("ms", "10 INPUT N\n20 FOR I=1 TO N:PRINT INT(N/2):NEXT\n");
    let (draft, notes) = (
        case.draft(&["--annotate"]),
        case.folder.run(&["check", "--porting", "test.bas"], ""),
    );
    let traps = Vec::from_iter(
        draft
            .lines()
            .filter_map(|row| row.trim().strip_prefix("# Trap: ")),
    );
    let is_listed = |trap: &&str| notes.stdout.contains(trap.trim_end_matches('.'));
    assert!(
        traps.len() == 2 && traps.iter().all(is_listed),
        "{draft}{notes:?}"
    );
}
