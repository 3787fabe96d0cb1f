//! The ports that docs/porting.md shows.

use std::fs;

use super::support::*;
use crate::support::project;

fn read(name: &str) -> String {
    fs::read_to_string(project("docs").join(name)).unwrap()
}

#[test]
fn the_stages_give_the_reports_that_the_lesson_quotes() {
    if !has(PYTHON) {
        return;
    }
    let (lesson, folder) = (
        read("porting.md"),
        folder_with(&read("ports/salvage/salvage.bas")),
    );
    for stage in ["stage1.py", "stage2.py", "stage3.py", "stage4.py"] {
        folder.write(
            &format!("class/{stage}"),
            read(&format!("ports/salvage/{stage}")),
        );
    }
    let flags = [
        "--ignore",
        "wording",
        "--min-coverage",
        "100",
        "--ports",
        "class",
    ];
    let report = verify(&folder, &flags, &[]).stdout.replace('\\', "/");
    assert!(report.contains("3 of 4 ports passed"), "{report}");
    let is_quoted = |row: &&str| {
        !row.contains("--replay")
            && !row.contains("step and")
            && !row.contains("====")
            && !row.contains(".play")
    };
    for row in report.lines().filter(is_quoted) {
        assert!(lesson.contains(row), "{row}\n{report}");
    }
}

#[test]
fn the_lesson_quotes_its_files_truly() {
    let names = [
        "salvage.bas",
        "stage1.py",
        "stage2.py",
        "stage3.py",
        "stage4.py",
    ];
    let files = names
        .map(|name| read(&format!("ports/salvage/{name}")))
        .concat();
    let lesson = read("porting.md");
    let blocks: Vec<_> = lesson.split("```").skip(1).step_by(2).collect();
    assert!(blocks.len() > 4);
    for row in blocks
        .iter()
        .flat_map(|block| block.lines().skip(1).filter(|_| !block.starts_with("sh")))
    {
        assert!(files.contains(row.trim()), "{row}");
    }
}

#[test]
fn the_wumpus_port_is_right() {
    if has(PYTHON) {
        let listing = fs::read_to_string(project("programs/wumpus.bas")).unwrap();
        let port = [("wumpus.py", &*read("ports/wumpus.py"))];
        let verdict = &class_of(&listing, &port, &["--min-coverage", "95"])[0];
        assert_eq!(verdict["result"], "pass", "{verdict:#}");
    }
}

#[test]
fn the_listing_has_no_traps_until_the_exercise_adds_them() {
    let listing = read("ports/salvage/salvage.bas");
    let traps = |listing: &str| {
        folder_with(listing)
            .run(&["check", "--porting", "game.bas"], "")
            .stdout
    };
    assert!(
        traps(&listing).ends_with("0 errors, 0 traps\n"),
        "{}",
        traps(&listing)
    );
    let changed = traps(
        &listing
            .replace("G/2", "G/2-3")
            .replace("THEN 20", "THEN 30"),
    );
    for part in ["[int-floors]", "`B` may carry", "`N` may carry", "3 traps"] {
        assert!(changed.contains(part), "{changed}");
    }
}
