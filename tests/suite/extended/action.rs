//! Pixels, held keys and test scripts.

use insta::assert_snapshot;

use super::run::{failures, output};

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
fn bad_pictures_and_keys() {
    assert_snapshot!(failures(&[
        "SPRITE 0, 0, \"##/###\"",
        "SPRITE 0, 99, \"#x\"",
        "PSET 0, 0, 16",
        "PRINT KEYDOWN(\"LFET\")",
    ]));
}

#[test]
fn each_key_in_a_pipe_is_down_for_a_frame() {
    let program = "FOR i = 1 TO 3: PRINT KEYDOWN(\"A\"); KEYDOWN(\"UP\"); INKEY$: FRAME 30: NEXT";
    assert_eq!(output(program, "a.\x1b[A"), "-1  0 a\n 0  0 .\n 0 -1 UP\n");
}
