//! The options of `port`, its files and its refusals.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::support::*;

const TO_FILE: [&str; 4] = ["--to", "python", "-o", "port.py"];

#[test]
fn an_edited_port_is_kept_and_an_untouched_one_is_not() {
    let case = Case::new("ms", GUESS);
    case.translate(&TO_FILE);
    let untouched = case.folder.read("port.py").replace('\n', "\r\n");
    case.folder
        .write("port.py", untouched)
        .write("test.bas", "10 PRINT 1\n");
    assert_eq!(case.translate(&TO_FILE).stderr, "");
    assert!(!case.folder.path("port.py.old").exists());

    for copy in ["port.py.old", "port.py.old2"] {
        let edited = format!("{}# {copy}\n", case.folder.read("port.py"));
        case.folder.write("port.py", &edited);
        let run = case.translate(&TO_FILE);
        assert_eq!(run.status, 0);
        assert!(
            run.stderr.contains(&format!("kept as {copy}\n")),
            "{}",
            run.stderr
        );
        assert_eq!(case.folder.read(copy), edited);
        assert_eq!(case.folder.read("port.py"), case.source("python"));
    }
}

#[test]
fn the_listing_is_not_overwritten() {
    let case = Case::new("ms", GUESS);
    assert_eq!(
        case.translate(&["--to", "rust", "-o", "./test.bas"]).status,
        2
    );
    assert_eq!(case.folder.read("test.bas"), GUESS);
}

#[test]
fn a_names_file_starts_from_the_guesses_and_overrules_them() {
    let case = Case::new("ms", GUESS);
    let listed = case.draft(&[]);
    let names = case
        .translate(&["--to", "python", "--idiomatic", "--list-names"])
        .stdout;
    insta::assert_snapshot!("names", names);
    case.folder.write("names", &names);
    assert_eq!(case.draft(&["--names", "names"]), listed);

    case.folder.write(
        "names",
        "\u{feff}n secret\r\nT@30 = attempt  # ours\r@200 hint",
    );
    let draft = case.draft(&["--names", "names"]);
    assert!(draft.contains("for attempt in range(1, 4):"), "{draft}");
    assert!(
        draft.contains("def hint(secret: int, guess: float) -> None:"),
        "{draft}"
    );
}

#[test]
fn a_wrong_row_of_a_names_file_is_named() {
    let case = Case::new("ms", GUESS);
    for (row, why) in [
        ("N", "it needs a variable and a name"),
        ("N 2nd", "a name is a letter and then"),
        ("N@x a", "`@` needs a line number"),
        ("N@25 a", "the listing has no line 25"),
        ("Z a", "the listing has no variable Z"),
        ("N while", "a Python port needs the name `while` itself"),
    ] {
        case.folder.write("names", format!("# Mine\n{row}\n"));
        let run = case.translate(&["--to", "python", "--names", "names"]);
        assert_eq!(run.status, 2);
        assert!(
            run.stderr.contains(&format!("names: row 2: {why}")),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn any_names_file_is_refused_or_keeps_the_port_right() {
    let case = Case::new("ms", GUESS);
    let row =
        "(N|T|G|D|@200|G@40|D@200|N@20|@|é|\\PC{0,4})[ =\t](a|a|b|A|sub_200|roll|g|\\PC{0,3})\n";
    let (files, mut runner) = (
        proptest::collection::vec(row, 1..4),
        TestRunner::deterministic(),
    );
    let mut accepted = 0;
    for _ in 0..40 {
        case.folder.write(
            "names",
            files.new_tree(&mut runner).unwrap().current().concat(),
        );
        let run = case.translate(&["--to", "python", "--names", "names"]);
        assert!(matches!(run.status, 0 | 2), "{}", run.stderr);
        if run.status == 0 {
            accepted += 1;
            case.check_source(&run.stdout, "5\n2\n7\n");
        }
    }
    assert!(accepted > 5);
}

/// Which functions and helpers a port has can change from one version to the next.
#[test]
fn a_row_that_no_longer_fits_is_only_warned_of() {
    let case = Case::new("ms", GUESS);
    case.folder
        .write("names", "N@40 a\n@30 b\nG show\nT tries\n");
    let run = case.translate(&["--to", "python", "--names", "names"]);
    for warning in [
        "row 1: line 40 does not set N",
        "row 2: no function starts at line 30",
        "row 3: a Python port needs the name `show`",
    ] {
        assert!(run.stderr.contains(warning), "{}", run.stderr);
    }
    assert!(run.stdout.contains("for tries in") && run.stdout.contains("show_g = "));
}

#[test]
fn what_cannot_be_translated_is_refused_with_its_line() {
    let refusal = |dialect, listing: &str, language| {
        let case = Case::new(dialect, listing);
        let run = case.translate(&["--to", language, "-o", "out"]);
        assert_eq!(run.status, 2);
        assert!(!case.folder.path("out").exists());
        run.stderr
    };
    let said = refusal(
        "extended",
        "10 CURSOR 1, 1\n30 OPEN \"F\" FOR INPUT AS #1\n",
        "rust",
    );
    assert!(
        said.contains("line 10: cannot translate `CURSOR 1, 1`"),
        "{said}"
    );
    assert!(
        said.contains("a Rust port of extended BASIC has no OPEN"),
        "{said}"
    );
    assert!(refusal("trs80", "10 CLS:A$=INKEY$\n", "python").contains("has no screen"));
    assert!(refusal("apple", "10 D$=CHR$(4)\n", "python").contains("has no DOS commands"));
    assert!(refusal("basic80", "10 ON ERROR GOTO 10\n", "python").contains("has no way to trap"));
    assert!(
        refusal("ms", &format!("10 PRINT A{}", "+A".repeat(400)), "rust")
            .contains("chains over 90")
    );
    let long = numbered((0..1100).map(|_| ["A=1"; 100].join(":")));
    assert!(refusal("ms", &long, "python").contains("over the translator's limit"));
}
