//! The ports that docs/porting.md shows.

use std::fs;

use serde_json::Value;

use super::support::*;
use crate::support::project;

fn read(name: &str) -> String {
    fs::read_to_string(project("docs").join(name)).unwrap()
}

fn stages(numbers: &[u8], flags: &[&str]) -> Vec<Value> {
    let names = numbers.iter().map(|number| format!("stage{number}.py"));
    let ports: Vec<_> = names
        .map(|name| (read(&format!("ports/salvage/{name}")), name))
        .collect();
    let ports: Vec<_> = ports
        .iter()
        .map(|(source, name)| (&**name, &**source))
        .collect();
    let flags = [flags, &["--loose", "--min-coverage", "100"]].concat();
    class_of(&read("ports/salvage/salvage.bas"), &ports, &flags)
}

#[test]
fn the_first_two_stages_are_right() {
    if has(PYTHON) {
        for verdict in stages(&[1, 2], &[]) {
            assert_eq!(verdict["result"], "pass", "{verdict:#}");
        }
    }
}

#[test]
fn the_fault_in_the_third_stage_shows_in_a_short_play() {
    if has(PYTHON) {
        let verdict = &stages(&[3], &[])[0];
        assert_eq!(differences(verdict)[0], "flow 400");
        let first = &verdict["differences"][0];
        assert_eq!(first["actual"], "OUT OF AIR! THE CREW HAULS YOU IN");
        assert!(
            first["replies"].as_array().unwrap().len() <= 10,
            "{first:#}"
        );
    }
}

#[test]
fn the_last_stage_is_right_but_for_punctuation() {
    if has(PYTHON) {
        let verdict = &stages(&[4], &["--ignore", "punctuation"])[0];
        assert_eq!(verdict["result"], "pass", "{verdict:#}");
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
    for row in blocks.iter().flat_map(|block| block.lines().skip(1)) {
        assert!(files.contains(row.trim()), "{row}");
    }
}

#[test]
fn the_lesson_quotes_its_reports_truly() {
    if !has(PYTHON) {
        return;
    }
    let (lesson, folder) = (
        read("porting.md"),
        folder_with(&read("ports/salvage/salvage.bas")),
    );
    for stage in ["stage1.py", "stage3.py"] {
        folder.write(stage, read(&format!("ports/salvage/{stage}")));
        let report = verify(&folder, &["--loose"], &[PYTHON, stage]).stdout;
        for row in report
            .lines()
            .take_while(|row| !row.starts_with("The play is in"))
        {
            assert!(lesson.contains(row), "{report}");
        }
    }
}

#[test]
fn the_wumpus_port_is_right() {
    if has(PYTHON) {
        let listing = fs::read_to_string(project("programs/wumpus.bas")).unwrap();
        let port = [("wumpus.py", &*read("ports/wumpus.py"))];
        let verdict = &class_of(&listing, &port, &["--min-coverage", "100"])[0];
        assert_eq!(verdict["result"], "pass", "{verdict:#}");
    }
}
