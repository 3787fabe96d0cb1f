use std::process::Command;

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
            "test.bas",
        ];
        let run = self
            .folder
            .run(&[&flags, verify, &["--", PYTHON, "port.py"]].concat(), "");
        assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    }

    pub fn play(&self, command: &mut Command, input: &str) -> (String, i32) {
        let command = command
            .current_dir(self.folder.path(""))
            .env("RETROBASIC_RND", "numbers");
        let run = finish(command, input.as_bytes());
        assert!(!run.stderr.contains("Traceback"), "{}", run.stderr);
        (run.stdout, run.status)
    }

    pub fn assert_same(&self, port: &mut Command, input: &str) {
        let mut basic = self
            .folder
            .command(&["--dialect", self.dialect, "test.bas"]);
        let (got, wanted) = (self.play(port, input), self.play(&mut basic, input));
        assert_eq!(got, wanted, "{}", self.folder.read("test.bas"));
    }

    pub fn check_python(&self, input: &str) {
        let source = self.source("python");
        let needs_unix = source.contains("import curses") || source.contains("import termios");
        self.folder.write("port.py", source);
        if !has(PYTHON) || needs_unix && cfg!(windows) {
            return;
        }
        let mut python = Command::new(PYTHON);
        python.env("RETROBASIC_DATA", self.folder.path("ported"));
        python.env("USER", "ada").env("RETROBASIC_UID", "1000");
        self.assert_same(python.args(["-S", "port.py"]), input);
    }

    pub fn check_rust(&self, edition: &[&str], input: &str) {
        self.folder.write("port.rs", self.source("rust"));
        if !has("rustc") {
            return;
        }
        let mut rustc = Command::new("rustc");
        rustc
            .arg(self.folder.path("port.rs"))
            .arg("-o")
            .arg(self.folder.path("port"));
        let build = finish(rustc.args(edition), b"");
        let listing = self.folder.read("test.bas");
        assert!(
            build.status == 0 && build.stderr.is_empty(),
            "{}{listing}",
            build.stderr
        );
        self.assert_same(&mut Command::new(self.folder.path("port")), input);
    }

    pub fn check(&self, input: &str) {
        self.check_python(input);
        self.check_rust(&[], input);
    }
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
