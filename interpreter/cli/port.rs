//! `retrobasic port`.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use language::diagnostic::{Severity, counted};
use language::dialects::Dialect;
use port::{Language, Names, Refusal};

use super::data_folder::DataFolder;
use super::disk;
use super::listing::{load, show_errors, show_warnings};
use super::output::{Outcome, print, say};

/// More than this many would only scroll the first ones away.
const MOST_ERRORS_SHOWN: usize = 20;
const NAMES_BYTES: usize = 8 << 20;
/// A larger file is not read to see whether it is a port.
const PORT_BYTES: usize = 64 << 20;

#[derive(Args)]
pub struct Options {
    /// The language to write
    #[arg(long, value_name = "LANGUAGE", value_parser = super::choices::languages())]
    to: Language,

    /// Write Python as a person would, giving up exact spacing and BASIC's run-time errors
    #[arg(long)]
    idiomatic: bool,

    /// Put each BASIC line beside the code that it became
    #[arg(long)]
    annotate: bool,

    /// Take names for variables and subroutines from NAMES
    #[arg(long, value_name = "NAMES", value_hint = ValueHint::FilePath)]
    names: Option<PathBuf>,

    /// Write a file for --names, with the evidence for each name, in place of the port
    #[arg(long, conflicts_with = "annotate")]
    list_names: bool,

    /// Write to OUT, and not to stdout. Unless OUT is an untouched port, it is kept as OUT.old
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// A listing or a bundled game
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
}

pub fn port(options: &Options, dialect: Option<Dialect>) -> Outcome {
    let program = load(&options.file, dialect)?;
    show_warnings(&program);
    let names_file = options.names.as_deref().unwrap_or(Path::new(""));
    let in_names = |why: String| format!("{}: {why}", names_file.display());
    let mut names = Names::default();
    if options.names.is_some() {
        let text = disk::read_text(names_file, NAMES_BYTES)
            .map_err(|error| disk::cannot("read", names_file, &error))?;
        names = Names::parse(&text).map_err(in_names)?;
    }
    let asked = port::Options {
        idiomatic: options.idiomatic,
        annotate: options.annotate,
        names,
        data_folder: DataFolder::of(&program, &options.file)
            .name()
            .map_err(|error| error.to_string())?,
        ..port::Options::new(options.to)
    };
    let port = port::translate(&program, &asked).map_err(|refusal| match refusal {
        Refusal::Listing(errors) => {
            show_errors(&errors[..errors.len().min(MOST_ERRORS_SHOWN)], &program);
            let (name, count) = (&program.listing.source.name, counted(errors.len(), "error"));
            format!("{name} has {count}, and was not translated")
        }
        Refusal::Names(why) => in_names(why),
        Refusal::Options(why) => why,
    })?;
    show_errors(
        &port.findings[..port.findings.len().min(MOST_ERRORS_SHOWN)],
        &program,
    );
    let errors = port
        .findings
        .iter()
        .filter(|found| found.severity == Severity::Error);
    if let count @ 1.. = errors.count() {
        let (name, count) = (&program.listing.source.name, counted(count, "error"));
        say(&format!("{name} has {count}, and so has its port"));
    }
    for warning in port.unused_names.iter().take(MOST_ERRORS_SHOWN) {
        say(&in_names(warning.clone()));
    }
    let text = if options.list_names {
        port.names
    } else {
        port.text()
    };
    let Some(path) = &options.output else {
        return print(text.as_bytes());
    };
    let listing = options.file.canonicalize().ok();
    if listing.is_some() && listing == path.canonicalize().ok() {
        return Err(format!(
            "{} is the listing itself; choose another name",
            path.display()
        ));
    }
    disk::check_writable(path).map_err(|error| disk::cannot("write", path, &error))?;
    if has_work(path, &text) {
        let copy = keep(path).map_err(|error| disk::cannot("keep a copy of", path, &error))?;
        say(&format!(
            "the old {} is kept as {}",
            path.display(),
            copy.display()
        ));
    }
    disk::replace(path, text.as_bytes()).map_err(|error| disk::cannot("write", path, &error))?;
    Ok(0)
}

/// Whether replacing a file with this text would lose something that cannot be made again.
fn has_work(path: &Path, new: &str) -> bool {
    let is_spare = |old: String| old.is_empty() || old == new || port::is_untouched(&old);
    path.is_file() && !disk::read_text(path, PORT_BYTES).is_ok_and(is_spare)
}

/// Copies a file to the first of `NAME.old`, `NAME.old2` and so on that is free.
fn keep(path: &Path) -> io::Result<PathBuf> {
    let mut old = File::open(path)?;
    let mut number = 1;
    loop {
        let mut name = path.as_os_str().to_owned();
        name.push(if number == 1 {
            ".old".into()
        } else {
            format!(".old{number}")
        });
        match File::create_new(&name) {
            Ok(mut copy) => {
                fs::set_permissions(&name, old.metadata()?.permissions())?;
                io::copy(&mut old, &mut copy)?;
                return copy.sync_all().map(|()| name.into());
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
        }
    }
}
