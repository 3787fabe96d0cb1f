//! Supplies the listing's random numbers to a port, with no edit to it.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const HOOKS: [(&str, &str); 3] = [
    ("sitecustomize.py", include_str!("sitecustomize.py")),
    ("RetrobasicHook.pm", include_str!("RetrobasicHook.pm")),
    ("hook.cjs", include_str!("hook.cjs")),
];

pub const C: &str = include_str!("hook.c");
const JAVA: &str = include_str!("RetrobasicHook.java");

/// Where each number was drawn. The hooks add a row to a file for each.
pub fn draws(folder: &Path) -> Vec<String> {
    let log = fs::read(folder.join("numbers.taken")).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    log.lines().map(String::from).collect()
}

/// Java's hook, which must be compiled. That is done once, and only for a command that names Java.
#[derive(Default)]
pub struct JavaAgent(Option<TempDir>);

impl JavaAgent {
    /// `None` without a JDK too. The report then says that the port has numbers of its own.
    pub fn jar_for(&mut self, command: &[OsString]) -> Option<PathBuf> {
        let words = command.iter().filter_map(|word| word.to_str());
        let mut words = words.flat_map(|it| [it].into_iter().chain(it.split(' ')).map(Path::new));
        let java = words.find(|it| it.file_stem() == Some("java".as_ref()) && !it.is_dir())?;
        if self.0.is_none() {
            let folder = self.0.insert(tempfile::tempdir().ok()?).path();
            let files = ["RetrobasicHook.java", "hook.jar"].map(|name| folder.join(name));
            fs::write(&files[0], JAVA).ok()?;
            let mut java = Command::new(java);
            _ = java.arg("-XX:TieredStopAtLevel=1").args(files).output();
        }
        Some(self.0.as_ref()?.path().join("hook.jar")).filter(|jar| jar.exists())
    }
}

/// Writes the numbers and the hooks in `folder`, and names them in the command's environment.
pub fn install(
    command: &mut Command,
    folder: &Path,
    numbers: &[f64],
    jar: Option<&Path>,
) -> io::Result<()> {
    for (name, source) in HOOKS {
        fs::write(folder.join(name), source)?;
    }
    let lines: String = numbers.iter().map(|number| format!("{number}\n")).collect();
    fs::write(folder.join("numbers"), lines)?;
    command.env("RETROBASIC_RND", folder.join("numbers"));

    for name in ["PYTHONPATH", "PERL5LIB"] {
        let mut paths = vec![PathBuf::from(folder)];
        paths.extend(env::var_os(name).iter().flat_map(env::split_paths));
        command.env(name, env::join_paths(paths).map_err(io::Error::other)?);
    }
    // Node reads a quoted option as JSON would write it.
    let node_hook = serde_json::json!(folder.join("hook.cjs").to_string_lossy());
    let mut all = vec![
        ("NODE_OPTIONS", format!("--require {node_hook} ")),
        ("PERL5OPT", "-MRetrobasicHook ".into()),
    ];
    let agent = jar.map(|jar| format!("\"-javaagent:{}\" ", jar.display()));
    all.extend(agent.map(|agent| ("JAVA_TOOL_OPTIONS", agent)));
    for (name, option) in all {
        let mut options = OsString::from(option);
        options.extend(env::var_os(name));
        command.env(name, options);
    }
    // What a port printed before it hung shows where it hung.
    command.env("PYTHONUNBUFFERED", "1");
    command.env("PYTHONIOENCODING", "utf-8");
    command.env("PYTHONDONTWRITEBYTECODE", "1");
    Ok(())
}
