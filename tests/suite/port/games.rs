//! The bundled games port to Python, and play the same.

use super::support::*;

const SCREEN_GAMES: [&str; 3] = ["robots", "snake", "blocks"];

#[test]
fn screen_games_play_the_same_in_a_pipe() {
    let keys = "hjkl\x1b[A\x1b[D  t.yubn".repeat(12) + "qy";
    for name in SCREEN_GAMES {
        Case::new("extended", &game(name)).check_python(&keys);
    }
}

#[test]
fn the_ports_of_the_games_satisfy_the_linters() {
    let [robots, snake, blocks] = SCREEN_GAMES.map(|name| Case::new("extended", &game(name)));
    lint(&[&robots, &snake, &blocks, &Case::new("ms", &game("wumpus"))]);
}

#[test]
fn the_idiomatic_wumpus_passes_verify() {
    Case::new("ms", &game("wumpus")).verify(&["--idiomatic"], &["--loose"]);
}

#[test]
fn rust_refuses_a_screen_by_name() {
    let run = Case::new("extended", &game("snake")).translate(&["--to", "rust"]);
    assert_eq!(run.status, 2);
    assert!(
        run.stderr
            .contains("a Rust port of extended BASIC has no screen")
    );
}
