//! Runs the code in docs/writing-games.md and docs/action-games.md.

use crate::markdown::fenced;
use crate::support::{BINARY, Folder};

const TUTORIAL: &str = include_str!("../../docs/writing-games.md");
#[cfg(unix)]
const ACTION: &str = include_str!("../../docs/action-games.md");
const FINISHED: &str = include_str!("../../programs/snake.bas");

fn blocks(language: &str) -> Vec<&'static str> {
    fenced(TUTORIAL, language)
}

/// The program after the changes in a `diff` block. Each must fit in just one place.
fn changed(program: &str, diff: &str) -> String {
    let mut program = program.to_owned();
    for hunk in diff.split("...\n") {
        let side = |mark: char| -> String {
            let lines = hunk
                .lines()
                .filter_map(|line| line.strip_prefix([' ', mark]));
            lines.map(|line| format!("\n{line}")).collect::<String>() + "\n"
        };
        assert_eq!(program.matches(&side('-')).count(), 1, "{hunk}");
        program = program.replace(&side('-'), &side('+'));
    }
    program
}

/// The program as it stands after each numbered step.
fn steps() -> Vec<String> {
    steps_of(TUTORIAL)
}

fn steps_of(tutorial: &str) -> Vec<String> {
    let sections = tutorial.split("\n## ");
    let (mut steps, mut program) = (Vec::new(), String::new());
    for section in sections.filter(|section| section.starts_with(char::is_numeric)) {
        for diff in fenced(section, "diff") {
            program = changed(&program, diff);
        }
        for addition in fenced(section, "basic") {
            program = format!("{program}\n{addition}").trim_start().into();
        }
        steps.push(program.clone());
    }
    steps
}

/// Keys that steer onto the first food of seed 1, and quit three ticks later.
const EAT: &str = "..................j......h..q";

#[test]
fn each_step_runs() {
    let keys = [
        "",
        "lljq",
        "..hk.q",
        "..k",
        "...j.q",
        EAT,
        EAT,
        "q",
        "k..........ny",
    ];
    assert_eq!(steps().len(), keys.len());
    for (index, (step, keys)) in steps().iter().zip(keys).enumerate() {
        let run = Folder::new()
            .write("snake.bas", step)
            .run(&["--seed", "1", "snake.bas"], keys);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        insta::assert_snapshot!(format!("step_{}", index + 1), run.stdout);
    }
}

#[test]
fn the_last_step_is_the_bundled_game() {
    assert_eq!(steps().last().unwrap(), FINISHED);
}

/// Runs a tutorial's `sh` blocks, which must find that two plays are the same.
#[cfg(unix)]
fn run_shell_test(tutorial: &str, folder: &Folder) {
    use crate::support::finish;
    use std::{path::Path, process::Command};

    let bin = Path::new(BINARY).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell
        .current_dir(folder.path(""))
        .env_remove("RETROBASIC_RND");
    shell.env("PATH", format!("{bin}:{}", std::env::var("PATH").unwrap()));
    shell
        .env("HOME", folder.path(""))
        .env("TMPDIR", folder.path(""));
    let run = finish(shell.args(["-ec", &fenced(tutorial, "sh").concat()]), b"");
    assert_eq!(run.stdout, "same\n", "{run:?}");
}

#[cfg(unix)]
#[test]
fn the_shell_test_passes() {
    let folder = Folder::new();
    run_shell_test(TUTORIAL, folder.write("snake.bas", FINISHED));
    assert!(folder.read("eats.txt").contains("Score: 1 "));
}

#[cfg(unix)]
#[test]
fn each_step_of_bricks_plays_its_script() {
    let folder = Folder::new();
    for step in steps_of(ACTION) {
        run_shell_test(ACTION, folder.write("bricks.bas", step));
    }
    insta::assert_snapshot!(folder.read("return.out"));
}

#[test]
fn snake_keeps_its_best_score_and_dies_on_its_tail() {
    let folder = Folder::new();
    let play = |keys: &str| folder.run(&["--seed", "1", "snake"], keys).stdout;
    assert!(
        play(&format!(".{}n", EAT.replace('q', "klj"))).contains("Score: 1  Best: 1  Game over!")
    );
    assert!(play("").contains("Press any key to start"));
    assert!(play("k..........jy.q").contains("Score: 0  Best: 1  Bye!"));
}

#[test]
fn the_debugging_session_works() {
    let typed =
        blocks("session").concat() + "....CALLS\nPRINT length; board(10, 7)\nLIST add_head\n";
    let run = Folder::new().write("snake.bas", FINISHED).run(&[], &typed);
    for part in ["call of ADVANCE", " 2  2 \n", "SUB add_head"] {
        assert!(run.stdout.contains(part), "{part}: {run:?}");
    }
}

#[test]
fn the_insta_test_is_the_one_below() {
    assert!(include_str!("tutorial.rs").ends_with(blocks("rust")[0]));
}

const RETROBASIC: &str = BINARY;
const SNAKE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/programs/snake.bas");

/// The last screen of a game with these keys.
fn play(keys: &str) -> std::io::Result<String> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("keys"), keys)?;
    let output = std::process::Command::new(RETROBASIC)
        .args(["--seed", "1", SNAKE])
        .env("HOME", folder.path())
        .env("XDG_DATA_HOME", folder.path())
        .stdin(std::fs::File::open(folder.path().join("keys"))?)
        .output()?;
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

#[test]
fn the_wall_ends_the_game() {
    insta::assert_snapshot!(play("....k..........n").unwrap());
}
