//! How a port is built and run, from the ending of its name.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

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
    let ending = file.extension().unwrap_or_default();
    ending.to_string_lossy().to_lowercase()
}

/// A student's file could be called `-c`.
pub fn local(file: &Path) -> OsString {
    Path::new(".").join(file).into()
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
        let files = self.files.iter();
        files.filter(move |file| ending(file) == wanted && !is_test(file))
    }

    /// The only program in a student's folder, or the one that is called `main` or like the listing.
    /// The listing itself may be there too, and would always pass.
    pub fn main_file(&self, listing: &OsStr) -> Result<&Path, String> {
        let scripts = INTERPRETERS.iter().flat_map(|(ending, _)| self.all(ending));
        let mut files: Vec<_> = scripts.filter(|file| file.iter().count() == 1).collect();
        for (ending, start) in COMPILED {
            let is_call = |rest: &str| rest.trim_start().starts_with('(');
            let starts = |file: &&PathBuf| self.text(file).split(start).skip(1).any(is_call);
            files.extend(self.all(ending).filter(starts));
        }
        let is_main =
            |it: &OsStr| it.eq_ignore_ascii_case("main") || it.eq_ignore_ascii_case(listing);
        if files.len() > 1 {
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
    pub fn command(&self, main: &Path) -> io::Result<Vec<OsString>> {
        let program = self.output.join(format!("port{EXE_SUFFIX}"));
        match &*ending(main) {
            "bas" => return Ok(vec![env::current_exe()?.into(), local(main)]),
            "java" => return self.java(main),
            "rs" if self.files.contains(&"Cargo.toml".into()) => {
                self.build("cargo install --quiet --path . --root", self.output, [])?;
                let built = self.output.join("bin");
                let first = scratch::files_in(&built)?.into_iter().take(1);
                return Ok(first.map(|it| built.join(it).into()).collect());
            }
            "rs" => {
                let rustc = "rustc --edition 2021 -Copt-level=1 -Awarnings --crate-name port -o";
                self.build(rustc, &program, [local(main)])?;
            }
            "c" => {
                let hook = self.output.join("hook.c");
                fs::write(&hook, hooks::C)?;
                let files = self.all("c").map(|file| local(file));
                self.build(
                    "cc -w -O1 -o",
                    &program,
                    files.chain([hook.into(), "-lm".into()]),
                )?;
            }
            own => {
                let unknown = "Its name does not say how to run it. Give a command after `--`.";
                let known = INTERPRETERS.iter().find(|(ending, _)| *ending == own);
                let (_, interpreter) = known.ok_or(io::Error::other(unknown))?;
                return Ok(vec![interpreter.into(), local(main)]);
            }
        }
        Ok(vec![program.into()])
    }

    fn java(&self, main: &Path) -> io::Result<Vec<OsString>> {
        // javac wants a file to be called after its public class, and ada.java may hold a Game.
        let (text, mut named) = (self.text(main), main.to_path_buf());
        let mut heads = text.lines().filter_map(|row| row.strip_prefix("public "));
        if let Some((_, rest)) = heads.find_map(|head| head.split_once("class ")) {
            let class = rest
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next();
            named.set_file_name(format!("{}.java", class.unwrap_or_default()));
        }
        fs::rename(self.folder.join(main), self.folder.join(&named))?;
        let files = self
            .all("java")
            .map(|it| local(if it == main { &named } else { it }));
        let javac = "javac -J-XX:TieredStopAtLevel=1 -nowarn -proc:none -encoding UTF-8 -d";
        self.build(javac, self.output, files)?;

        // A class file has the name of each of its methods, after a tag and a length.
        let has_main = |bytes: Vec<u8>| bytes.windows(7).any(|w| w == b"\x01\x00\x04main");
        let mut classes = scratch::files_in(self.output)?;
        classes.retain(|class| fs::read(self.output.join(class)).is_ok_and(has_main));
        let class = classes
            .iter()
            .min_by_key(|it| it.file_stem() != named.file_stem());
        let class = class
            .ok_or(io::Error::other("It has no main method."))?
            .with_extension("");
        let class = class.to_string_lossy().replace(['/', '\\'], ".");
        let java = "java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dfile.encoding=UTF-8 -cp";
        let words = java.split(' ').map(OsString::from);
        Ok(words.chain([self.output.into(), class.into()]).collect())
    }

    /// Runs a compiler, whose `command` ends with the option that says where the `output` goes.
    fn build(
        &self,
        command: &str,
        output: &Path,
        rest: impl IntoIterator<Item = OsString>,
    ) -> io::Result<()> {
        let (name, options) = command.split_once(' ').unwrap_or_default();
        let mut compiler = Command::new(name);
        compiler.args(options.split(' ')).arg(output).args(rest);
        let done = compiler.current_dir(self.folder).output();
        let done = done.map_err(|it| io::Error::other(disk::cannot("run", name.as_ref(), &it)))?;
        let errors = String::from_utf8_lossy(&done.stderr);
        let errors = Vec::from_iter(errors.lines().take(12)).join("\n");
        match done.status.success() {
            true => Ok(()),
            false => Err(io::Error::other(format!("It does not compile.\n{errors}"))),
        }
    }
}
