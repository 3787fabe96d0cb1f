//! Labels, values, the screen model and recordings, without a terminal.

use super::run::output;
use crate::support::{Folder, basic};

#[test]
fn blocks_and_labels() {
    let program = "WHILE n < 4\n n = n + 1\n IF n = 1 THEN ' first\n PRINT \"a\";\n ELSEIF n = 2 THEN\n\
                   IF 0 THEN PRINT \"no\" ELSE PRINT \"b\";\n ELSE\n ON n - 2 GOSUB c, d\n END IF\nWEND\n\
                   FOR i = 1 TO 0: PRINT \"no\": NEXT\nIF n THEN done\n\
                   c: PRINT \"c\";: RETURN\nd: PRINT \"d\";: RETURN\ndone: RESTORE more: READ x: PRINT x\n\
                   DATA 1\nmore: DATA 2 ' two";
    assert_eq!(output(program, ""), "abcd 2 \n");
}

#[test]
fn a_loop_that_was_left_does_not_disturb_the_next() {
    let program = "FOR i = 1 TO 3: GOTO out: NEXT\nout: FOR j = 1 TO 2: FOR i = 1 TO 2: n = n + 1: NEXT: NEXT\nPRINT n";
    assert_eq!(output(program, ""), " 4 \n");
}

#[test]
fn values() {
    let numbers = "score = 16777217: scorer = 1: color = 2: timer = 3\nPRINT score; scorer; color; timer; 1/3; -1 MOD 5; 65536 OR 1; K\nCONST J = 2, K = J * 2";
    assert_eq!(
        output(numbers, ""),
        " 16777217  1  2  3  .333333333333333  4  65537  4 \n"
    );
    let strings = "INPUT a$\nPRINT LEN(a$); INSTR(a$, \"é\"); INSTR(3, a$, \"ét\"); UCASE$(a$); LCASE$(\"Q\"\"\"); STRING$(2, \"ab\")";
    assert_eq!(output(strings, "été\n"), "? été\n 3  1  0 ÉTÉq\"abab\n");
}

#[test]
fn arguments_user_and_status() {
    let folder = Folder::new();
    folder.write("a.bas", "#!/usr/bin/env retrobasic\n' note\noption extended\nPRINT ARGC; ARG$(1); ARG$(3); ARG$(9); USER$; UID\nEND 7");
    let run = folder.run(&["a.bas", "--help", "--", "check"], "");
    assert_eq!((&*run.stdout, run.status), (" 3 --helpcheckada 1000 \n", 7));
}

#[test]
fn the_last_screen_is_printed() {
    let program = "PRINT \"before\"\nCLS: PRINT \"gone\": CLS\nCURSOR 2, 79: PRINT \"clipped\"\nCURSOR 0, 1: PRINT \"above\"\n\
                   CURSOR 25, 1: PRINT \"below\"\nLOCATE 1, -1: PRINT \"..left\"; CHR$(27); SCREENWIDTH; SCREENHEIGHT\n\
                   CURSOR 3, 2: INPUT \"name\"; n$: PRINT TAB(2); n$";
    assert_eq!(
        output(program, "Al\n"),
        format!("before\nleft 80  24\n{:78}cl\n name? Al\n  Al\n", "")
    );
}

#[test]
fn wide_characters_take_two_cells() {
    let program = "CURSOR 1, 1: PRINT \"日本語!\": CURSOR 1, 4: PRINT \"x\"";
    assert_eq!(output(program, ""), "日 x語!\n");
}

#[test]
fn what_would_be_misread_is_refused() {
    let crossed = "OPTION EXTENDED\nFOR i = 1 TO 2: FOR j = 1 TO 2: NEXT i: NEXT j";
    assert_eq!(basic(&[], crossed, "").status, 2);
    assert!(
        basic(&[], "10 PRINT ARGC", "")
            .stderr
            .contains("OPTION EXTENDED")
    );
}

#[test]
fn only_text_past_the_last_row_scrolls() {
    assert!(
        output(
            "CURSOR 1, 1: PRINT \"top\": CURSOR 24, 1: PRINT \"end\"",
            ""
        )
        .starts_with("top\n")
    );
    let scrolled = output("CURSOR 1, 1: FOR i = 1 TO 26: PRINT i: NEXT", "");
    assert!(scrolled.starts_with(" 3\n") && scrolled.ends_with(" 26\n"));
}

#[test]
fn keys_and_the_virtual_clock() {
    let program = "PRINT INKEY$(-1); INKEY$(-1); ASC(INKEY$(-1)); TIMER\nPRINT INKEY$(2); TIMER: SLEEP 1000\n\
                   PRINT \"[\"; INKEY$; \"]\"; TIMER\nWHILE TIMER < 1003: WEND";
    assert_eq!(
        output(program, "é\x1b[A\nx"),
        "éUP 13  0 \nx 2 \n[] 1002.01 \n"
    );
    for waiting in ["10 A$=INKEY$(-1)", "10 IF INKEY$=\"\" THEN 10"] {
        assert_eq!(basic(&[], waiting, "").status, 3);
    }
}

#[test]
fn screen_words_in_plain_listings() {
    assert_eq!(
        basic(&[], "10 PRINT \"A\":CLS:COLOR 2:BEEP:PRINT \"B\"", "").stdout,
        "A\nB\n"
    );
    assert_eq!(
        basic(&[], "10 CLS:LOCATE 2,3:IN$=INKEY$:PRINT IN$", "k").stdout,
        "\n  K\n"
    );
    let as_names = "10 CLS=1:BEEP(2)=2:TI=3:IN$=\"X\":SLEEP=4:PRINT CL;BE(2);TIMER;INKEY$;SL";
    assert_eq!(basic(&[], as_names, "k").stdout, " 1  2  3 X 4 \n");
}

const RECORDED: &str = "OPTION EXTENDED\nINPUT name$\nOPEN ARG$(1) FOR INPUT AS #1: LINE INPUT #1, old$: CLOSE\n\
    OPEN ARG$(1) FOR OUTPUT AS #1: PRINT #1, name$: CLOSE\n\
    PRINT name$; old$; RND; INKEY$(1); INKEY$; INKEY$; TIMER; USER$; SCREENWIDTH";

#[test]
fn a_replay_repeats_the_play_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("a.bas", RECORDED).write("note", "old\n");
    let first = folder.run(&["--record", "play", "a.bas", "note"], "Al \u{9b}\nk");
    assert_eq!((first.status, &*folder.read("note")), (0, "Al \u{9b}\n"));
    assert!(folder.read("play").contains("reply \"Al \\u009b\"\n"));
    std::fs::remove_file(folder.path("note")).unwrap();
    let again = folder.run(&["--replay", "play", "a.bas"], "ignored");
    assert_eq!((again.stdout, again.status), (first.stdout, 0));
    assert!(!folder.path("note").exists());
}

/// Users keep recordings, so this one must play in every later release.
#[test]
fn a_recording_of_version_1() {
    let recording = "retrobasic recording 1\r\narg \"a.bas\"\narg \"note\"\ndialect \"extended\"\nkeep-case\nreply \"Al\"\n\
                     file \"old\\n\"\ndone\ndone\nrnd 0.25\nkey \"UP\"\nnone 2\nclock 1.5\nuser [\"bo\",7]\nsize [30,100]\n";
    let folder = Folder::new();
    let replay = |text: &str| {
        folder
            .write("a.bas", RECORDED)
            .write("play", text)
            .run(&["--replay", "play", "a.bas"], "")
    };
    assert_eq!(replay(recording).stdout, "? Al\nAlold .25 UP 1.5 bo 100 \n");
    for (from, to, status, words) in [
        ("recording 1", "recording 3", 2, "later retrobasic"),
        ("rnd 0.25", "rnd 25", 2, "row 10"),
        ("key \"UP\"", "clock 1", 1, "does not match"),
        ("file \"old\\n\"", "failed [53,\"gone\"]", 1, "gone"),
        ("reply \"Al\"", "interrupt", 130, "line 2"),
    ] {
        let run = replay(&recording.replace(from, to));
        assert!(
            run.status == status && run.stderr.contains(words),
            "{run:?}"
        );
    }
}

#[test]
fn recording_never_replaces_another_kind_of_file() {
    let folder = Folder::new();
    assert_eq!(
        folder
            .write("a.bas", "10 END")
            .run(&["--record", "a.bas", "a.bas"], "")
            .status,
        2
    );
    assert_eq!(folder.read("a.bas"), "10 END");
}
