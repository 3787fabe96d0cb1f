//! `retrobasic export`: a game and its files as one web page.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use language::diagnostic::{counted, printable};
use language::dialects::Dialect;
use language::include::file_name;
use language::resolve::Program;
use play::files::folder::checksum;
use play::files::named;
use serde_json::json;
use vm::encoding::Encoding;

use super::listing::{load, parse, show_errors, show_warnings};
use super::output::{Outcome, say};
use super::{beside, disk};

/// The page's build makes this, with all but the game in it.
const TEMPLATE: &str = "game-template.html";
const SLOT: &str = "{{game}}";
const PAGE_BYTES: usize = 256 << 20;
/// The page reads all of a game's files whenever the game uses one.
const FILES_BYTES: usize = 4 << 20;

#[derive(Args)]
pub struct Export {
    /// The page to write [default: the listing's name, with .html]
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// A listing or a bundled game
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
}

pub fn export(options: &Export, dialect: Option<Dialect>) -> Outcome {
    let path = &options.file;
    let program = checked(load(path, dialect)?)?;
    let mut files = BTreeMap::new();
    gather(&program, path, &mut files)?;
    if files.values().map(Vec::len).sum::<usize>() > FILES_BYTES {
        let limit = FILES_BYTES >> 20;
        return Err(format!(
            "the game's files are over the limit of {limit} MB for a page"
        ));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let as_text = |(name, bytes): (&String, &Vec<u8>)| {
        json!([name, Encoding::Latin1.characters::<String>(bytes)])
    };
    let game = json!({
        // It names the game's saves in the browser, so it must be the same at each export.
        "id": checksum(&disk::real_path(path).unwrap_or(path.clone()).to_string_lossy()),
        "listing": {
            "name": name,
            "text": program.listing.own_text(),
            "dialect": program.rules.name,
            "arguments": "",
            "seed": "",
        },
        "files": files.iter().map(as_text).collect::<Vec<_>>(),
    });
    // With no `<`, nothing in the game can end the element that holds it.
    let page = template()?.replacen(SLOT, &game.to_string().replace('<', "\\u003c"), 1);
    let out = options
        .output
        .clone()
        .unwrap_or(format!("{name}.html").into());
    write(&out, &page)?;
    say(&printable(&format!(
        "{} holds {}",
        out.display(),
        path.display()
    )));
    for (name, bytes) in &files {
        say(&printable(&format!(
            "  and {name}, {}",
            counted(bytes.len(), "byte")
        )));
    }
    Ok(0)
}

fn checked(program: Program) -> Result<Program, String> {
    show_warnings(&program);
    let errors = program.refusals();
    if errors.is_empty() {
        return Ok(program);
    }
    show_errors(&errors, &program);
    let (name, count) = (&program.listing.source.name, counted(errors.len(), "error"));
    Err(format!("{name} has {count}, and was not exported"))
}

/// Adds what the program includes, reads and chains to.
fn gather(
    program: &Program,
    first: &Path,
    files: &mut BTreeMap<String, Vec<u8>>,
) -> Result<(), String> {
    for included in &program.listing.included {
        let text = program.listing.text_of(included);
        files.insert(included.file_name().into(), text.into());
    }
    files.extend(beside::data_files(program, first));
    for name in named::to_chain(program) {
        let Some(wanted) = name.as_deref().map(file_name) else {
            say("warning: a CHAIN computes its name, so the listing that it needs is left out");
            continue;
        };
        if let Entry::Vacant(entry) = files.entry(wanted) {
            let (name, bytes) = beside::listing(first, entry.key())?;
            let next = checked(parse(
                Path::new(&name),
                &bytes,
                Some(program.rules.dialect),
            )?)?;
            entry.insert(next.listing.own_text().into());
            gather(&next, first, files)?;
        }
    }
    Ok(())
}

/// In a release, it is beside the command or in `share`. In a checkout, it is in `target/web`.
fn template() -> Result<String, String> {
    let command = std::env::current_exe()
        .and_then(|path| path.canonicalize())
        .unwrap_or_default();
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/web");
    let near = [".", "../share/retrobasic", "../web"].map(|folder| command.with_file_name(folder));
    let mut paths = near
        .into_iter()
        .chain([checkout])
        .map(|folder| folder.join(TEMPLATE));
    let path = paths.find(|path| path.is_file()).ok_or(format!(
        "export needs {TEMPLATE}, which holds the player for the browser. Copy it from the release \
         archive to beside this command; or, in a checkout, run interpreter/web/build"
    ))?;
    match disk::read_text(&path, PAGE_BYTES) {
        Ok(text) if text.contains(SLOT) => Ok(text),
        Ok(_) => Err(format!("{} is damaged", path.display())),
        Err(error) => Err(disk::cannot("read", &path, &error)),
    }
}

/// It replaces an older export, and no other kind of file.
fn write(out: &Path, page: &str) -> Result<(), String> {
    let is_export = |old: String| old.is_empty() || old.contains("made with retrobasic</");
    if out.is_file() && !disk::read_text(out, PAGE_BYTES).is_ok_and(is_export) {
        return Err(format!(
            "{} exists and is not an exported game, so it is left alone",
            out.display()
        ));
    }
    disk::replace(out, page.as_bytes()).map_err(|error| disk::cannot("write", out, &error))
}
