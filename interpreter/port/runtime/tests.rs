//! Every row of both runtimes is written out under some settings, and must then satisfy the
//! language's own tools.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Command;
use std::rc::Rc;

use language::dialects::Dialect;
use language::resolve::Program as Basic;

use language::source::Source;

use crate::emit::{python, rust};
use crate::job::Backend;
use crate::runtime::{Runtime, Settings, preprocess};
use crate::settings::settings;
use crate::{Language, Options};

/// The switches that depend on the program, and not on its dialect.
const FEATURES: [&str; 10] = [
    "BLANKS_ARRAYS",
    "DATA_IS_NUMBERS",
    "FILES",
    "FOLDS_REPLIES",
    "HAS_MARGIN",
    "KEYS",
    "PACING",
    "RECORDS",
    "SCREEN",
    "TRACKS_COLUMN",
];

/// Each dialect in each form, with all the features, with none, and with all but files.
fn all_settings(backend: &Backend) -> Vec<Settings> {
    let mut all = Vec::new();
    for dialect in Dialect::ALL {
        let source = Source::decode("test.bas", b"10 END").unwrap();
        let basic = Basic::new(Rc::new(source), dialect.rules());
        for (idiomatic, plain_io) in [(false, false), (true, false), (true, true)] {
            if idiomatic && !backend.has_idiomatic_form {
                continue;
            }
            let options = Options {
                idiomatic,
                ..Options::new(Language::Python)
            };
            for (is_on, has_files) in [(true, true), (false, false), (true, false)] {
                let mut settings = settings(&basic, &options, plain_io);
                settings.switches.extend(FEATURES.map(|name| (name, is_on)));
                settings.switches.insert("FILES", has_files);
                all.push(settings);
            }
        }
    }
    all
}

/// Whole runtimes, each with the type of its DATA, that between them have every row.
fn variants(backend: &Backend) -> Vec<(Vec<String>, bool, bool)> {
    let rows = Vec::from_iter(backend.runtime.lines());
    let first = rows
        .iter()
        .position(|row| row.starts_with("%section"))
        .unwrap();
    let is_code = |at: usize| at > first && !rows[at].is_empty() && !rows[at].starts_with('%');
    let number = |at: usize| {
        if is_code(at) {
            at.to_string()
        } else {
            rows[at].into()
        }
    };
    let numbered = Vec::from_iter((0..rows.len()).map(number))
        .join("\n")
        .leak();
    let mut unseen = BTreeSet::from_iter((0..rows.len()).filter(|&at| is_code(at)));
    let mut variants = Vec::new();
    for settings in all_settings(backend) {
        let before = unseen.len();
        for row in preprocess(numbered, &settings)
            .iter()
            .flat_map(|section| &section.rows)
        {
            unseen.remove(&row.parse().unwrap_or(0));
        }
        if unseen.len() < before {
            let runtime = Runtime::new(backend.runtime, backend.comment_mark, settings);
            let sections = runtime
                .sections
                .iter()
                .filter(|section| !section.rows.is_empty());
            let texts = sections.map(|section| section.rows.join("\n") + "\n");
            variants.push((
                texts.collect(),
                runtime.is_on("DATA_IS_NUMBERS"),
                runtime.is_on("SINGLE"),
            ));
        }
    }
    let unseen = Vec::from_iter(unseen.iter().map(|at| at + 1));
    assert!(unseen.is_empty(), "no dialect uses rows {unseen:?}");
    variants
}

/// A missing tool fails only in CI.
fn assert_passes(command: &mut Command) {
    match command.output() {
        Ok(run) => assert!(
            run.status.success(),
            "{}{}",
            String::from_utf8_lossy(&run.stdout),
            String::from_utf8_lossy(&run.stderr)
        ),
        Err(error) => {
            assert!(std::env::var_os("CI").is_none(), "{command:?}: {error}");
            // Unlike `eprintln!`, this is not hidden when the test passes.
            _ = writeln!(
                std::io::stderr(),
                "skipped: there is no {:?}",
                command.get_program()
            );
        }
    }
}

#[test]
fn the_python_runtime_passes_ruff_and_mypy() {
    let folder = tempfile::tempdir().unwrap();
    for (number, (sections, has_numbers, _)) in variants(&python::BACKEND).into_iter().enumerate() {
        let is_import = |text: &String| text.starts_with("import ") || text.starts_with("from ");
        let (imports, helpers): (Vec<_>, Vec<_>) = sections.into_iter().partition(is_import);
        let text = format!(
            "from __future__ import annotations\n\n{}\nDATA: list[{}] = []\n\n\n{}",
            imports.concat(),
            if has_numbers { "float" } else { "str" },
            helpers.join("\n")
        );
        std::fs::write(folder.path().join(format!("runtime{number}.py")), text).unwrap();
    }
    // A port has only the imports that it needs, and joins those from one module.
    let ruff = [
        "check",
        "--isolated",
        "--no-cache",
        "--ignore",
        "F401,I001",
        ".",
    ];
    assert_passes(Command::new("ruff").args(ruff).current_dir(&folder));
    assert_passes(
        Command::new("mypy")
            .args(["--strict", "."])
            .current_dir(&folder),
    );
}

#[test]
fn the_rust_runtime_compiles_without_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    for (sections, has_numbers, is_single) in variants(&rust::BACKEND) {
        let item = match (has_numbers, is_single) {
            (false, _) => "&str",
            (true, true) => "f32",
            (true, false) => "f64",
        };
        let text = format!(
            "const DATA: &[{item}] = &[];\nfn main() {{}}\n{}",
            sections.join("\n")
        );
        std::fs::write(folder.path().join("runtime.rs"), text).unwrap();
        let flags = ["--emit=metadata", "-Dwarnings", "-Adead_code", "runtime.rs"];
        assert_passes(Command::new("rustc").args(flags).current_dir(&folder));
    }
}
