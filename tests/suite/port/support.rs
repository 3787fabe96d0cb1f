use std::io::Write;
use std::process::Command;

use super::running::{REAL_PYTHON, build_rust, run_python};
use crate::support::{Folder, Run, finish, project};
pub use crate::support::{PYTHON, has};

/// Multiples of 1/64, which floats of both widths hold exactly.
fn random_numbers() -> String {
    (0..2000)
        .map(|at| format!("{}\n", f64::from((at * at + 7 * at) / 2 % 64) / 64.0))
        .collect()
}

pub struct Case {
    pub folder: Folder,
    dialect: &'static str,
}

impl Case {
    pub fn new(dialect: &'static str, listing: &str) -> Self {
        let folder = Folder::new();
        folder
            .write("test.bas", listing)
            .write("numbers", random_numbers());
        Self { folder, dialect }
    }

    pub fn translate(&self, flags: &[&str]) -> Run {
        self.folder.run(
            &[&["port", "--dialect", self.dialect, "test.bas"], flags].concat(),
            "",
        )
    }

    pub fn source(&self, language: &str) -> String {
        let run = self.translate(&["--to", language]);
        assert_eq!(run.status, 0, "{}", run.stderr);
        run.stdout
    }

    /// The idiomatic Python, without its heading and helpers.
    pub fn draft(&self, flags: &[&str]) -> String {
        let run = self.translate(&[&["--to", "python", "--idiomatic"], flags].concat());
        assert_eq!(run.status, 0, "{}", run.stderr);
        let program = run.stdout.split("\n\n\n# The helpers").next().unwrap();
        program.split_once("\n\n").unwrap().1.into()
    }

    /// Whether `verify` passes the port that these flags make.
    pub fn verify(&self, port: &[&str], verify: &[&str]) {
        let made = self.translate(&[&["--to", "python", "-o", "port.py"], port].concat());
        assert_eq!(made.status, 0, "{}", made.stderr);
        if !has(PYTHON) {
            return;
        }
        let flags = [
            "verify",
            "--dialect",
            self.dialect,
            "--time-limit",
            "300",
            "--min-coverage",
            "0",
            "test.bas",
        ];
        let run = self.folder.run(
            &[&flags, verify, &["--", &REAL_PYTHON, "port.py"]].concat(),
            "",
        );
        assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    }

    /// What the interpreter does.
    pub fn run(&self, input: &str) -> Run {
        let mut basic = self
            .folder
            .command(&["--dialect", self.dialect, "test.bas"]);
        finish(basic.env("RETROBASIC_RND", "numbers"), input.as_bytes())
    }

    fn assert_same(&self, port: Run, input: &str) {
        let (basic, listing) = (
            self.run(input),
            std::fs::read(self.folder.path("test.bas")).unwrap(),
        );
        let listing = String::from_utf8_lossy(&listing);
        assert!(
            !port.stderr.contains("Traceback"),
            "{}{listing}",
            port.stderr
        );
        assert_eq!(
            (port.stdout, port.status),
            (basic.stdout, basic.status),
            "{listing}"
        );
    }

    /// Whether this text of a Python port does what the listing does.
    pub fn check_source(&self, source: &str, input: &str) {
        self.folder.write("port.py", source);
        let needs_unix = ["curses", "termios"].map(|name| format!("import {name}"));
        let is_unfit = cfg!(windows) && needs_unix.iter().any(|import| source.contains(import));
        if is_unfit {
            _ = writeln!(std::io::stderr(), "skipped: this port needs Unix");
        } else if has(PYTHON) {
            self.assert_same(run_python(&self.folder, input), input);
        }
    }

    /// Whether the draft prints the listing's last line, apart from spaces. Gives what `port` said.
    pub fn check_draft(&self, input: &str) -> String {
        let port = self.translate(&["--to", "python", "--idiomatic"]);
        assert_eq!(port.status, 0, "{}", port.stderr);
        self.folder.write("port.py", &port.stdout);
        if has(PYTHON) {
            let (draft, basic) = (run_python(&self.folder, input), self.run(input));
            let last = |run: &Run| {
                run.stdout
                    .lines()
                    .last()
                    .unwrap_or_default()
                    .replace(' ', "")
                    .to_uppercase()
            };
            assert!(
                draft.status == 0 && last(&draft).ends_with(&last(&basic)),
                "{draft:?}\n{basic:?}\n{}",
                port.stdout
            );
        }
        port.stderr
    }

    pub fn check_python(&self, input: &str) {
        self.check_source(&self.source("python"), input);
    }

    pub fn check(&self, input: &str) {
        check_all(&[(self, input)]);
    }
}

/// Each case has its replies.
pub fn check_rust(cases: &[(&Case, &str)], flags: &[&str]) {
    let ports = Vec::from_iter(cases.iter().map(|case| case.0.source("rust")));
    if ports.is_empty() || !has("rustc") {
        return;
    }
    let built = build_rust(&ports, flags);
    for (index, (case, input)) in cases.iter().enumerate() {
        let mut port = Command::new(built.path("port"));
        port.env("PORT", index.to_string())
            .env("RETROBASIC_RND", case.folder.path("numbers"));
        case.assert_same(finish(&mut port, input.as_bytes()), input);
    }
}

pub fn check_all(cases: &[(&Case, &str)]) {
    cases
        .iter()
        .for_each(|(case, input)| case.check_python(input));
    check_rust(cases, &[]);
}

/// Runs ruff and mypy on both Python ports of each case.
pub fn lint(cases: &[&Case]) {
    let folder = Folder::new();
    for (number, case) in cases.iter().enumerate() {
        let draft = case.translate(&["--to", "python", "--idiomatic"]);
        folder.write(&format!("exact{number}.py"), case.source("python"));
        folder.write(&format!("draft{number}.py"), draft.stdout);
    }
    let ruff = ("ruff", &["check", "--isolated", "--no-cache", "."][..]);
    for (tool, flags) in [ruff, ("mypy", &["--strict", "."])] {
        if has(tool) {
            let run = finish(
                Command::new(tool).args(flags).current_dir(folder.path("")),
                b"",
            );
            assert_eq!(run.status, 0, "{}", run.stdout);
        }
    }
}

pub fn game(name: &str) -> String {
    std::fs::read_to_string(project(&format!("programs/{name}.bas"))).unwrap()
}

pub const GUESS: &str = r#"10 REM GUESS A NUMBER
20 N=INT(RND(1)*9)+1
30 FOR T=1 TO 3
40 INPUT "GUESS";G
50 IF G<1 THEN 40
60 IF G=N THEN 120
70 GOSUB 200
80 NEXT T
90 PRINT "IT WAS";N
100 END
120 ON T GOTO 130,150,150
130 PRINT "LUCKY"
140 GOTO 160
150 PRINT "RIGHT"
160 PRINT "AGAIN"
170 GOTO 20
199 REM GIVE A HINT
200 D=G-N
210 IF D>0 THEN 240
220 PRINT "LOW"
230 RETURN
240 PRINT "HIGH"
250 RETURN
"#;

pub fn numbered(lines: impl Iterator<Item = String>) -> String {
    (1..)
        .zip(lines)
        .map(|(number, line): (usize, _)| format!("{number} {line}\n"))
        .collect()
}
