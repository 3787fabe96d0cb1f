//! Invaders, played from the scripts in tests/scripts.

use insta::assert_snapshot;

use crate::support::{Folder, project};

fn screens(script: &str) -> String {
    let script = project(&format!("tests/scripts/invaders-{script}.txt"));
    let flags = [
        "--seed",
        "1",
        "--script",
        script.to_str().unwrap(),
        "invaders",
    ];
    let run = Folder::new().run(&flags, "");
    assert_eq!((run.status, &*run.stderr), (0, ""));
    run.stdout
}

#[test]
fn the_first_wave() {
    assert_snapshot!(screens("first-wave"));
}

#[test]
fn a_game_ends_and_another_begins() {
    assert_snapshot!(screens("to-the-end"));
}

#[test]
fn a_best_score_is_saved_and_replayed_and_a_worse_one_is_not() {
    let folder = Folder::new();
    let fires = " ".repeat(200) + "qAda\nq";
    let played = folder.run(&["--seed", "1", "--record", "play", "invaders"], &fires);
    let saved = folder.read("data/retrobasic/invaders/champion");
    assert!(
        saved.starts_with("\"Ada\",") && played.status == 0,
        "{saved} {played:?}"
    );
    assert_eq!(folder.run(&["--replay", "play"], "").stdout, played.stdout);
    assert!(folder.run(&["invaders"], " qq").stdout.contains(" Ada\n"));
    assert_eq!(folder.read("data/retrobasic/invaders/champion"), saved);
}

#[test]
fn check_finds_nothing() {
    let run = Folder::new().run(&["check", "invaders"], "");
    assert!(run.stdout.ends_with("0 errors, 0 warnings\n"), "{run:?}");
}
