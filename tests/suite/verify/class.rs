//! Many ports in one run.

use insta::assert_snapshot;
use serde_json::Value;

use super::support::*;
use crate::support::{BINARY, Folder};

const DOUBLE: &str = "10 INPUT \"A <NUMBER> & MORE\";N\n20 PRINT N*2\n";

fn submissions() -> Folder {
    let folder = folder_with(DOUBLE);
    folder.write("a.play", "retrobasic recording 1\nreply \"4\"\n");
    folder
        .write("class/ada.bas", DOUBLE)
        .write("class/.hidden", "");
    folder.write("class/bob.bas", DOUBLE.replace("*2", "*3"));
    folder
        .write("class/cy.txt", "")
        .write("class/di/copy.bas", DOUBLE);
    folder
}

fn report(format: &str) -> String {
    let run = verify(
        &submissions(),
        &["a.play", "--ports", "class", "--format", format],
        &[],
    );
    assert_eq!(run.status, 1, "{}", run.stderr);
    run.stdout.replace("\\\\", "/").replace('\\', "/")
}

#[test]
fn a_table() {
    assert_snapshot!(report("human"));
}

#[test]
fn json() {
    assert_snapshot!(report("json"));
}

#[test]
fn junit() {
    assert_snapshot!(report("junit"));
}

#[test]
fn a_command_can_be_given_for_all() {
    let folder = submissions();
    let flags = ["a.play", "--ports", "class/di", "--format", "json"];
    for command in [&[BINARY, "--dialect", "ms"][..], &[BINARY, "{}", "extra"]] {
        let run = verify(&folder, &flags, command);
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!((run.status, &report["passed"]), (0, &Value::Bool(true)));
    }
}

#[test]
fn a_class_with_no_ports_is_an_error() {
    let folder = folder_with(DOUBLE);
    folder.write("class/.hidden", "");
    for path in ["class", "nowhere"] {
        let run = verify(&folder, &["--ports", path], &[]);
        assert!(
            run.status == 2 && run.stderr.contains(path),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_port_that_hangs_or_floods_does_not_stop_the_others() {
    let ports = [
        (
            "hangs.bas",
            "10 INPUT \"A <NUMBER> & MORE\";N\n20 GOTO 20\n",
        ),
        ("same.bas", DOUBLE),
    ];
    let hung = &class_of(DOUBLE, &ports[..1], &["--time-limit", "0.3"])[0];
    let summary = hung["differences"][0]["summary"].as_str().unwrap();
    assert!(summary.starts_with("The port hung"), "{summary}");
    assert_eq!(hung["plays_run"], 1);

    let ports = [
        (
            "floods.bas",
            "10 PRINT \"ON AND ON AND ON AND ON\":GOTO 10\n",
        ),
        ports[1],
    ];
    let verdicts = class_on(DOUBLE, &["4"], &ports, &[]);
    let summary = verdicts[0]["differences"].to_string();
    assert!(summary.contains("printed without end"), "{summary}");
    assert_eq!(verdicts[1]["result"], "pass");
}

#[test]
fn a_copy_and_an_untouched_draft_are_marked() {
    let folder = folder_with(DOUBLE);
    let copy = format!(
        "5 REM BY ADA\n{}",
        DOUBLE.replace("20 PRINT N", "30 print n")
    );
    let draft = folder
        .run(&["port", "--to", "python", "game.bas"], "")
        .stdout;
    let (signed, own) = (
        format!("# By Bo\n{draft}"),
        draft.replace("* 2", "* (1 + 1)"),
    );
    let ports = [("a.bas", &*copy), ("b.py", &signed), ("c.py", &own)];
    let verdicts = class_on(DOUBLE, &["4"], &ports, &[]);
    let marks: Vec<_> = verdicts.iter().map(|it| it["mark"].as_str()).collect();
    assert_eq!(marks, [Some("copy"), Some("draft"), None]);
}

#[cfg(unix)]
#[test]
fn a_submission_runs_in_a_copy_and_spoils_nothing() {
    let folder = folder_with("10 PRINT \"HI\"\n");
    let script = "cat hello; for file in game.bas hello ../game.bas; do echo lost >$file; done";
    folder
        .write("class/ada/run", script)
        .write("class/ada/hello", "HI\n");
    folder.write("grade.sh", "sh \"$1/run\"");
    let run = verify(&folder, &["--ports", "class"], &["sh", "grade.sh"]);
    assert_eq!(run.status, 0, "{}", run.stdout);
    assert_eq!(
        folder.read("game.bas") + &folder.read("class/ada/hello"),
        "10 PRINT \"HI\"\nHI\n"
    );
}
