//! How a port is built and run, from the ending of its name.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{hooks, scratch};
use crate::disk;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const INTERPRETERS: [(&str, &str); 5] = [
    ("py", PYTHON),
    ("pl", "perl"),
    ("js", "node"),
    ("mjs", "node"),
    ("cjs", "node"),
];
/// The endings of compiled languages, each with what marks the file that has the program's start.
const COMPILED: [(&str, &str); 3] = [("java", "void main"), ("rs", "fn main"), ("c", "main")];

pub fn ending(file: &Path) -> String {
    file.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// The files of one port, in a copy that may be written to.
pub struct Sources<'a> {
    pub folder: &'a Path,
    pub files: &'a [PathBuf],
    /// Where what is built goes.
    pub output: &'a Path,
}

impl Sources<'_> {
    fn text(&self, file: &Path) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.join(file)).unwrap_or_default()).into()
    }

    /// The files with this ending, apart from tests.
    fn all(&self, wanted: &str) -> impl Iterator<Item = &PathBuf> {
        let is_test = |file: &Path| file.iter().any(|part| part == "test" || part == "tests");
        self.files
            .iter()
            .filter(move |file| ending(file) == wanted && !is_test(file))
    }

    /// The only program in a student's folder, or the one that is called `main` or like the listing.
    /// The listing itself may be there too, and would always pass.
    pub fn main_file(&self, listing: &OsStr) -> Result<&PathBuf, String> {
        let scripts = INTERPRETERS.iter().flat_map(|(ending, _)| self.all(ending));
        let mut files: Vec<_> = scripts.filter(|file| file.iter().count() == 1).collect();
        for (ending, start) in COMPILED {
            let starts = |text: String| {
                text.split(start)
                    .skip(1)
                    .any(|rest| rest.trim_start().starts_with('('))
            };
            files.extend(self.all(ending).filter(|file| starts(self.text(file))));
        }
        if files.len() > 1 {
            let is_main = |name: &OsStr| {
                name.eq_ignore_ascii_case("main") || name.eq_ignore_ascii_case(listing)
            };
            files.retain(|file| file.file_stem().is_some_and(is_main));
        }
        match files[..] {
            [file] => Ok(file),
            _ => Err(format!(
                "The folder should hold one program, or one called main or {}.",
                listing.display()
            )),
        }
    }

    /// Builds the port if it needs that, and gives the command that runs it from a copy of its folder.
    pub fn command(&self, main: &Path) -> Result<Vec<OsString>, String> {
        // A student's file could be called `-c`.
        let local = |file: &Path| Path::new(".").join(file);
        let program = self.output.join(format!("port{EXE_SUFFIX}"));
        match &*ending(main) {
            "bas" => Ok(vec![
                env::current_exe()
                    .map_err(|error| disk::reason(&error))?
                    .into(),
                local(main).into(),
            ]),
            "java" => self.java(main),
            "rs" if self.files.contains(&"Cargo.toml".into()) => {
                self.build(
                    Command::new("cargo")
                        .args(["install", "--quiet", "--path", ".", "--root"])
                        .arg(self.output),
                )?;
                let built = scratch::files_in(&self.output.join("bin")).unwrap_or_default();
                let first = built.first().ok_or("Cargo built no program.")?;
                Ok(vec![self.output.join("bin").join(first).into()])
            }
            "rs" => {
                let flags = [
                    "--edition",
                    "2021",
                    "-Copt-level=1",
                    "-Awarnings",
                    "--crate-name",
                    "port",
                    "-o",
                ];
                self.build(
                    Command::new("rustc")
                        .args(flags)
                        .arg(&program)
                        .arg(local(main)),
                )?;
                Ok(vec![program.into()])
            }
            "c" => {
                let hook = self.output.join("hook.c");
                fs::write(&hook, hooks::C).map_err(|error| disk::reason(&error))?;
                let files = self.all("c").map(|file| local(file));
                self.build(
                    Command::new("cc")
                        .args(["-w", "-O1", "-o"])
                        .arg(&program)
                        .args(files)
                        .arg(hook)
                        .arg("-lm"),
                )?;
                Ok(vec![program.into()])
            }
            own => match INTERPRETERS.iter().find(|(ending, _)| *ending == own) {
                Some((_, interpreter)) => Ok(vec![interpreter.into(), local(main).into()]),
                None => {
                    Err("Its name does not say how to run it. Give a command after `--`.".into())
                }
            },
        }
    }

    fn java(&self, main: &Path) -> Result<Vec<OsString>, String> {
        // javac wants a file to be called after its public class, and ada.java may hold a Game.
        let text = self.text(main);
        let mut heads = text
            .lines()
            .filter_map(|row| Some(row.strip_prefix("public ")?.split_once("class ")?.1));
        let public = heads.find_map(|rest| {
            rest.split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
        });
        let named = public.map_or(main.into(), |class| {
            main.with_file_name(format!("{class}.java"))
        });
        fs::rename(self.folder.join(main), self.folder.join(&named))
            .map_err(|error| disk::reason(&error))?;
        let files = self
            .all("java")
            .map(|file| Path::new(".").join(if file == main { &named } else { file }));
        let flags = [
            "-J-XX:TieredStopAtLevel=1",
            "-nowarn",
            "-proc:none",
            "-encoding",
            "UTF-8",
            "-d",
        ];
        self.build(
            Command::new("javac")
                .args(flags)
                .arg(self.output)
                .args(files),
        )?;

        // A class file has the name of each of its methods, after a tag and a length.
        let has_main = |class: &PathBuf| {
            fs::read(self.output.join(class))
                .is_ok_and(|bytes| bytes.windows(7).any(|w| w == b"\x01\x00\x04main"))
        };
        let classes = scratch::files_in(self.output).unwrap_or_default();
        let class = classes
            .into_iter()
            .filter(has_main)
            .min_by_key(|class| class.file_stem() != named.file_stem());
        let class = class.ok_or("It has no main method.")?.with_extension("");
        let flags = [
            "java",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dfile.encoding=UTF-8",
            "-cp",
        ];
        let class = class.to_string_lossy().replace(['/', '\\'], ".");
        Ok(flags
            .iter()
            .map(OsString::from)
            .chain([self.output.into(), class.into()])
            .collect())
    }

    fn build(&self, compiler: &mut Command) -> Result<(), String> {
        let output = compiler
            .current_dir(self.folder)
            .stdin(Stdio::null())
            .output();
        let output = output
            .map_err(|error| disk::cannot("run", Path::new(compiler.get_program()), &error))?;
        let errors = String::from_utf8_lossy(&output.stderr);
        let first: Vec<&str> = errors.lines().take(12).collect();
        match output.status.success() {
            true => Ok(()),
            false => Err(format!("It does not compile.\n{}", first.join("\n"))),
        }
    }
}
