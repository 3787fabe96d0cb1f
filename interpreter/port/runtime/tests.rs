//! Every row of both runtimes is written out under some settings, and must then satisfy the
//! language's own tools.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;

use language::dialects::Dialect;
use language::resolve::Program as Basic;
use language::source::Source;

use crate::emit::{python, rust};
use crate::job::Backend;
use crate::runtime::{OVERLOADS, Runtime, Settings, definition};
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
                let mut settings = settings(&basic, &options);
                settings.switches.insert("PLAIN_IO", plain_io);
                settings.switches.extend(FEATURES.map(|name| (name, is_on)));
                settings.switches.insert("FILES", has_files);
                all.push(settings);
            }
        }
    }
    all
}

/// Whole runtimes, with their settings, that between them have every row in every form.
fn variants(backend: &Backend) -> Vec<(Vec<String>, Settings)> {
    let (mut variants, mut forms) = (Vec::new(), HashSet::new());
    for settings in all_settings(backend) {
        let before = forms.len();
        let rows = settings.chosen(backend.runtime).into_iter();
        forms.extend(rows.map(|row| (row.as_ptr(), settings.choose(row))));
        if forms.len() > before {
            let runtime = Runtime::new(backend.runtime, backend.comment_mark, settings);
            let all = runtime
                .sections
                .iter()
                .map(|section| section.name)
                .collect();
            let definitions = runtime.select(&all, &[]).into_iter().skip(1);
            let texts = definitions.map(|rows| rows.join("\n") + "\n");
            variants.push((texts.collect(), runtime.settings));
        }
    }
    let seen = HashSet::<_>::from_iter(forms.iter().map(|form| form.0));
    for (number, row) in (1..).zip(backend.runtime.lines()) {
        let is_used = row.starts_with('%') || seen.contains(&row.as_ptr());
        assert!(is_used, "no dialect uses row {number}: {row}");
    }
    variants
}

/// The helpers that no runtime has, as the emitters write them in each language's own way.
const INLINE: &str = "abs min max floor ceil fix randint line";

/// A misspelt name in a pattern would never match, and nothing else would show it.
#[test]
fn the_passes_name_only_real_helpers() {
    let sources = [
        include_str!("../lines.rs"),
        include_str!("../value.rs"),
        include_str!("../variables/facts.rs"),
        include_str!("../variables/inline.rs"),
        include_str!("../variables/narrow.rs"),
        include_str!("../variables/replies.rs"),
        include_str!("../variables/truth.rs"),
        include_str!("../variables/types.rs"),
    ];
    let rows = python::BACKEND
        .runtime
        .lines()
        .chain(rust::BACKEND.runtime.lines());
    let mut known = HashSet::<_>::from_iter(rows.filter_map(|row| Some(definition(row)?.name)));
    // `bit_` starts the names of a family.
    known.extend(INLINE.split(' ').chain(["bit_"]));
    let code = sources
        .iter()
        .flat_map(|text| text.lines())
        .filter(|row| !row.contains("//"));
    let literals = code.flat_map(|row| row.split('"').skip(1).step_by(2));
    let is_name = |text: &&str| text.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    let names = literals
        .filter(is_name)
        .filter(|text| text.starts_with(char::is_lowercase));
    for name in names.chain(OVERLOADS.iter().flat_map(|row| row.1).copied()) {
        assert!(known.contains(name), "{name}");
    }
}

/// A missing tool fails only in CI.
fn assert_passes(tool: &str, flags: &str, folder: &Path) {
    let mut command = Command::new(tool);
    match command.args(flags.split(' ')).current_dir(folder).output() {
        Ok(run) => {
            let said = [run.stdout, run.stderr].concat();
            assert!(run.status.success(), "{}", String::from_utf8_lossy(&said));
        }
        Err(error) => {
            assert!(std::env::var_os("CI").is_none(), "{tool}: {error}");
            // Unlike `eprintln!`, this is not hidden when the test passes.
            _ = writeln!(std::io::stderr(), "skipped: there is no {tool}");
        }
    }
}

#[test]
fn the_python_runtime_passes_ruff_and_mypy() {
    let folder = tempfile::tempdir().unwrap();
    for (number, (sections, settings)) in variants(&python::BACKEND).into_iter().enumerate() {
        let is_import = |text: &String| text.starts_with("import ") || text.starts_with("from ");
        let (imports, helpers): (Vec<_>, Vec<_>) = sections.into_iter().partition(is_import);
        let text = format!(
            "from __future__ import annotations\n\n{}\nDATA: list[{}] = []\n\n\n{}",
            imports.concat(),
            settings.choose("«DATA_IS_NUMBERS|float|str»"),
            helpers.join("\n")
        );
        std::fs::write(folder.path().join(format!("runtime{number}.py")), text).unwrap();
    }
    // A port has only the imports that it needs, and joins those from one module.
    let ruff = "check --isolated --no-cache --ignore F401,I001 .";
    assert_passes("ruff", ruff, folder.path());
    assert_passes("mypy", "--strict .", folder.path());
}

#[test]
fn the_rust_runtime_compiles_without_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    for (sections, settings) in variants(&rust::BACKEND) {
        let item = match ["DATA_IS_NUMBERS", "SINGLE"].map(|it| settings.is_on(it)) {
            [false, _] => "&str",
            [true, true] => "f32",
            [true, false] => "f64",
        };
        let text = format!(
            "const DATA: &[{item}] = &[];\nfn main() {{}}\n{}",
            sections.join("\n")
        );
        std::fs::write(folder.path().join("runtime.rs"), text).unwrap();
        let flags = "--emit=metadata -Dwarnings -Adead_code runtime.rs";
        assert_passes("rustc", flags, folder.path());
    }
}
