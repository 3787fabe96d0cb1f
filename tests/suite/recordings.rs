//! Recordings, in every released format.

use std::fs;

use crate::support::{Folder, project};

const GUESS: &str = "10 INPUT A$\n20 PRINT A$;INT(RND(1)*1000)\n";

fn released(name: &str) -> String {
    fs::read_to_string(project(&format!("tests/recordings/{name}"))).unwrap()
}

#[test]
fn format_1_replays_as_its_release_played_it() {
    for (name, game, status) in [
        ("robots-level-6", "robots", 0),
        ("snake", "snake", 0),
        ("wumpus", "wumpus", 3),
        ("wumpus-lite", "wumpus-lite", 3),
    ] {
        let folder = Folder::new();
        folder.write("old.play", released(&format!("{name}.play")));
        folder.write("copy.bas", folder.run(&["games", game], "").stdout);
        for listing in [&[game][..], &["copy.bas"], &[]] {
            let run = folder.run(&[&["--replay", "old.play"], listing].concat(), "");
            let expected = released(&format!("{name}.out"));
            assert_eq!((run.stdout, run.status), (expected, status), "{name}");
        }
        assert!(!folder.path("data").exists());
    }
}

#[test]
fn format_1_of_another_listing_needs_that_listing() {
    let folder = Folder::new();
    let play = "retrobasic recording 1\narg \"a.bas\"\nreply \"HI\"\nrnd 0.25\n";
    folder.write("a.bas", GUESS).write("play", play);
    let alone = folder.run(&["--replay", "play"], "");
    assert!(alone.status == 2 && alone.stderr.contains("it was `a.bas`"));
    let run = folder.run(&["--replay", "play", "a.bas"], "");
    assert_eq!(run.stdout, "? HI\nHI 250 \n");
}

#[test]
fn a_recording_outlives_its_listing() {
    let utf_16 = GUESS.encode_utf16().flat_map(u16::to_le_bytes);
    let utf_16 = [0xff, 0xfe].into_iter().chain(utf_16).collect();
    for listing in [GUESS.as_bytes().to_vec(), utf_16] {
        let folder = Folder::new();
        folder.write("a.bas", listing);
        let played = folder.run(&["--record", "play", "a.bas"], "hi\n");
        assert!(played.stdout.starts_with("? hi\nHI "), "{played:?}");
        fs::remove_file(folder.path("a.bas")).unwrap();
        assert_eq!(folder.run(&["--replay", "play"], ""), played);
    }
}

#[test]
fn a_recording_holds_the_listings_that_were_chained_to() {
    let folder = Folder::new();
    folder
        .write("game/a.bas", "10 INPUT A\n20 CHAIN \"B\"\n")
        .write("game/B.BAS", "10 PRINT \"IN B\"\n20 CHAIN \"A\"\n");
    let arguments = ["--dialect", "hp", "--record", "play", "game/a.bas"];
    let played = folder.run(&arguments, "1\n2\n");
    assert_eq!(played.stdout.matches("IN B").count(), 2, "{played:?}");
    assert_eq!(folder.read("play").matches("IN B").count(), 1);
    fs::remove_dir_all(folder.path("game")).unwrap();
    assert_eq!(folder.run(&["--replay", "play"], "").stdout, played.stdout);
}

#[test]
fn a_file_that_is_named_wins_but_a_bundled_game_does_not() {
    let folder = Folder::new();
    folder.write("a.bas", GUESS);
    folder.run(&["--record", "play", "a.bas"], "hi\n");
    folder.write("a.bas", GUESS.replace("PRINT", "PRINT \"NEW\";"));
    let changed = folder.run(&["--replay", "play", "a.bas"], "");
    assert!(changed.stdout.contains("NEWHI") && changed.stderr.contains("not the listing"));

    let older = "retrobasic recording 2\narg \"robots\"\n\
                 listing [\"robots\",\"ms\",\"10 PRINT \\\"AS IT WAS\\\"\"]\n";
    let run = folder
        .write("older", older)
        .run(&["--replay", "older", "robots"], "");
    assert_eq!(run.stdout, "AS IT WAS\n");
}

#[test]
fn a_replay_keeps_the_dialect_that_was_detected_then() {
    let play = "retrobasic recording 2\narg \"a\"\nlisting [\"a\",\"hp\",\"10 PRINT 2>1\"]\n";
    let folder = Folder::new();
    let run = folder.write("play", play).run(&["--replay", "play"], "");
    assert_eq!(run.stdout.trim(), "1");
}

#[test]
fn line_ends_and_marks_that_editors_add_change_nothing() {
    let folder = Folder::new();
    folder.write("a.bas", GUESS);
    let played = folder.run(&["--record", "play", "a.bas"], "hi\n");
    let play = folder.read("play");
    for saved in [
        play.replace('\n', "\r"),
        play.replace('\n', "\r\n"),
        play.replace('\n', " \n\n"),
        format!("\u{feff}{}", play.trim_end()),
    ] {
        folder.write("saved", &saved);
        assert_eq!(folder.run(&["--replay", "saved"], ""), played, "{saved:?}");
    }
}

#[test]
fn what_cannot_be_replayed_is_named() {
    for (text, cause) in [
        ("", "not a recording"),
        ("retrobasic recording one\n", "not a recording"),
        ("retrobasic recording 3\n", "a later retrobasic"),
        ("retrobasic recording 2\r\rlisting [\"a\"]\r", "row 3"),
        ("retrobasic recording 2\nbytes \"?\"\n", "row 2"),
    ] {
        let folder = Folder::new();
        let run = folder.write("play", text).run(&["--replay", "play"], "");
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_play_is_saved_when_a_signal_ends_it() {
    use std::io::{Read, Write};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Stdio;

    for (name, number) in [("HUP", 1), ("TERM", 15)] {
        if crate::support::is_ignored(name) {
            continue;
        }
        let folder = Folder::new();
        folder.write("a.bas", "10 INPUT A\n20 PRINT A*2\n30 GOTO 10\n");
        let mut command = folder.command(&["--record", "play", "a.bas"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        stdin.write_all(b"21\n").unwrap();
        stdout.read_exact(&mut [0; "? 21\n 42 \n? ".len()]).unwrap();
        crate::support::signal(child.id(), name);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        let replayed = folder.run(&["--replay", "play"], "");
        assert_eq!(replayed.stdout, "? 21\n 42 \n? \n");
    }
}

#[test]
fn a_recording_from_when_every_constant_was_global_replays() {
    let recording = r#"retrobasic recording 2
arg "k.bas"
listing ["k.bas","extended","OPTION EXTENDED\nSUB A\n IF 1 THEN CONST M = 5\nEND SUB\nCONST N = M * 2\nPRINT N\n"]
"#;
    let run = Folder::new()
        .write("k.play", recording)
        .run(&["--replay", "k.play"], "");
    assert_eq!((run.stdout.as_str(), run.status), (" 10 \n", 0));
}
