//! Pixels, held keys, sound and test scripts.

use insta::assert_snapshot;

use super::run::{failures, output};
use crate::support::{Folder, Run, basic};

#[test]
fn pixels_show_as_half_blocks_and_are_clipped() {
    let program = "PSET 0, 0, 12: PSET 1.9, 1, 9: PSET 2, 0, 1: PSET 2, 1, 2: PSET -.5, 2
        BOX 7, 2, 4, 0, 3: BOX 5, 1, 6, 1, 0
        LINE 9, 0, 16, 3: LINE 18, 3, 18, -1E12, 5
        COLOR 14: SPRITE 20, 0, \"#.#/.c./4 F/\": SPRITE -2, 4, \"123/456\"
        LOCATE 4, 1: PRINT \"text\";: PSET 1, 7";
    let expected = "▀▄█ █▀▀█ ▀▀▄▄     █ ▀▄▀\n    ▀▀▀▀     ▀▀▄▄ █ ▀ ▀\n█\nt▄xt\n";
    assert_eq!(output(program, ""), expected);
}

#[test]
fn point_gives_back_each_colour() {
    let program = "COLOR 7, 1: CLS: DIM c(3): c(1) = 1: c(2) = 15: c(3) = RGB(1, 2, 3)
        FOR i = 0 TO 3: FOR j = 0 TO 3
          PSET 79, 46, c(i): PSET 79, 47, c(j)
          ASSERT POINT(79, 46) = c(i): ASSERT POINT(79.5, 47) = c(j)
        NEXT: NEXT
        ASSERT POINT(0, 0) = 1: COLOR: CLS: PRINT POINT(0, 0); POINT(80, 0); POINT(0, 48); POINT(-1, 0)";
    assert_eq!(output(program, ""), " 0 -1 -1 -1\n");
}

#[test]
fn the_new_words_are_still_names() {
    let program = "line = 1: point = 2: box line, point\nSUB box(a, b): PRINT a + b: END SUB";
    assert_eq!(output(program, ""), " 3 \n");
}

#[test]
fn bad_pictures_keys_and_notes() {
    assert_snapshot!(failures(&[
        "SPRITE 0, 0, \"##/###\"",
        "SPRITE 0, 99, \"#x\"",
        "PSET 0, 0, 16",
        "PRINT KEYDOWN(\"LFET\")",
        "PLAY \"C D H\"",
        "PLAY \"O9 C\"",
        "SOUND 440, -1",
    ]));
}

#[test]
fn only_the_pc_waits_for_its_sounds() {
    let sounds = "SOUND 440, 9.1: PLAY \"C2\": PLAY \"MB C2\": SLEEP 1: PRINT INT(TIMER * 10 + .5)";
    assert_eq!(output(sounds, ""), " 10 \n");
    assert_eq!(
        basic(&["--dialect", "gwbasic"], format!("10 {sounds}"), "").stdout,
        " 25 \n"
    );
}

#[test]
fn each_key_in_a_pipe_is_down_for_a_frame() {
    let program = "FOR i = 1 TO 3: PRINT KEYDOWN(\"A\"); KEYDOWN(\"UP\"); INKEY$: FRAME 30: NEXT";
    assert_eq!(output(program, "a.\x1b[A"), "-1  0 a\n 0  0 .\n 0 -1 UP\n");
}

fn scripted(folder: &Folder, program: &str, script: &str) -> Run {
    folder.write("game.bas", format!("OPTION EXTENDED\n{program}"));
    folder
        .write("keys", script)
        .run(&["--script", "keys", "game.bas"], "")
}

#[test]
fn a_script_holds_keys_replies_and_prints_screens() {
    let program = "INPUT n$\nDO: x = x + KEYDOWN(\"LEFT\") - 10 * KEYDOWN(\" \"): k$ = k$ + INKEY$\n\
                   CLS: LOCATE 1, 1: PRINT n$; x; ROUND(TIMER, 1); k$: FRAME 10: LOOP UNTIL x > 20";
    let script = "# A comment\r\n2 reply Ada L\r\n3 down left\n4 screen\n5 PRESS space  # fire\n\
                  6 up LEFT\n6 press Q\n";
    let ran = scripted(&Folder::new(), program, script);
    let expected =
        "? Ada L\n--- frame 4 ---\nAda L-2  .2 LEFT\n--- frame 6 ---\nAda L 7  .4 LEFT Q\n";
    assert_eq!((&*ran.stdout, ran.status), (expected, 0));
    let ran = scripted(&Folder::new(), program, "1 reply B\n1 down SPACE\n99 end");
    assert!(
        ran.stdout.contains("--- the end, in frame 4 ---\nB 30 "),
        "{ran:?}"
    );
}

#[test]
fn a_script_reads_the_files_beside_a_game_and_none_of_its_saves() {
    let folder = Folder::new();
    folder
        .write("level", "beside")
        .write("data/retrobasic/game/level", "saved");
    let program = "OPEN \"level\" FOR INPUT AS #1: INPUT #1, s$: PRINT s$: CLOSE\n\
                   OPEN \"level\" FOR OUTPUT AS #1: PRINT #1, \"new\"";
    assert_eq!(scripted(&folder, program, "1 end").stdout, "beside\n");
    assert_eq!(
        folder.read("level") + &folder.read("data/retrobasic/game/level"),
        "besidesaved"
    );
}

#[test]
fn damaged_scripts() {
    let scripts = [
        "",
        "down LEFT",
        "0 screen",
        "5 screen\n4 screen",
        "1 hold LEFT",
        "1 down",
        "1 down LFET",
        "1 up LEFT",
        "1 screen 2",
        "1 end\n2 screen",
    ];
    let said = scripts.map(|script| {
        let ran = scripted(&Folder::new(), "PRINT 1", script);
        assert_eq!((ran.status, &*ran.stdout), (2, ""));
        ran.stderr
    });
    assert_snapshot!(said.concat());
}
