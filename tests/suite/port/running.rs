//! Runs ports quickly: many in one Python process, and many from one run of rustc.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use crate::support::{Folder, PYTHON, Run, finish};

/// The interpreter itself, as what is on the path can be a slow script that looks for it.
pub static REAL_PYTHON: LazyLock<String> = LazyLock::new(|| {
    let ask = ["-c", "import sys; print(sys.executable)"];
    finish(Command::new(PYTHON).args(ask), b"")
        .stdout
        .trim()
        .into()
});

fn python() -> Command {
    let mut python = Command::new(&*REAL_PYTHON);
    python
        .env("RETROBASIC_RND", "numbers")
        .env("RETROBASIC_DATA", "ported");
    python
        .env("USER", "ada")
        .env("RETROBASIC_UID", "1000")
        .arg("-S");
    python
}

/// Runs the folder's `port.py`.
pub fn run_python(folder: &Folder, input: &str) -> Run {
    thread_local!(static RUNNER: RefCell<Option<Child>> = const { RefCell::new(None) });
    if cfg!(windows) {
        return finish(
            python().arg("port.py").current_dir(folder.path("")),
            input.as_bytes(),
        );
    }
    folder
        .write("stdin", input)
        .write("stdout", "")
        .write("stderr", "");
    let mut status = String::new();
    RUNNER.with_borrow_mut(|runner| {
        let runner = runner.get_or_insert_with(|| {
            let mut command = python();
            command.args(["-c", include_str!("runner.py")]);
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap()
        });
        writeln!(
            runner.stdin.as_ref().unwrap(),
            "{}",
            folder.path("").display()
        )
        .unwrap();
        BufReader::new(runner.stdout.as_mut().unwrap())
            .read_line(&mut status)
            .unwrap();
    });
    Run {
        stdout: folder.read("stdout"),
        stderr: folder.read("stderr"),
        status: status.trim().parse().unwrap(),
    }
}

/// Builds `port` in a new folder. It runs the port whose index is in the variable `PORT`.
pub fn build_rust(ports: &[String], flags: &[&str]) -> Folder {
    let (folder, mut text, mut starts) = (Folder::new(), String::new(), String::new());
    for (index, port) in ports.iter().enumerate() {
        // In a module, a macro must come before its uses.
        let mut parts = port.split("#[macro_export]\n");
        let mut module = parts.next().unwrap().to_owned();
        for (definition, rest) in parts.map(|part| part.split_once("\n}\n").unwrap()) {
            module = format!("{definition}\n}}\n{module}{rest}");
        }
        folder.write(
            &format!("port{index}.rs"),
            module + "pub fn start() { main() }\n",
        );
        text += &format!("mod port{index};\n");
        starts += &format!("port{index}::start,");
    }
    let index = r#"std::env::var("PORT").unwrap().parse::<usize>().unwrap()"#;
    let all = format!("{text}fn main() {{ [{starts}][{index}]() }}");
    folder.write("port.rs", if let [only] = ports { only } else { &all });
    let mut rustc = Command::new("rustc");
    rustc
        .args(["-Ccodegen-units=1", "-Cstrip=symbols"])
        .args(flags);
    rustc
        .arg(folder.path("port.rs"))
        .arg("-o")
        .arg(folder.path("port"));
    let build = finish(&mut rustc, b"");
    assert!(
        build.status == 0 && build.stderr.is_empty(),
        "{}",
        build.stderr
    );
    folder
}
