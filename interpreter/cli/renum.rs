//! `retrobasic renum`: renumbers a file, and keeps all its other bytes.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use analysis::{Numbering, renumber};
use clap::{Args, value_parser};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use language::detect::with_declaration;
use language::diagnostic::{Cause, Diagnostic, printable};
use language::dialects::Dialect;
use language::resolve::Program;
use language::resolve::program::Kind;
use language::source::code_page;

use super::disk;
use super::listing::{read_listing, show_errors, show_warnings};
use super::output::{Outcome, print, say};

#[derive(Args)]
pub struct Renum {
    /// The number of the first line
    #[arg(long, value_name = "N", default_value_t = 10)]
    start: u32,

    /// The distance between lines
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    step: u32,

    /// Leave the lines before this one as they are
    #[arg(
        long,
        value_name = "LINE",
        default_value_t = 0,
        hide_default_value = true
    )]
    from: u32,

    /// Replace FILE instead of printing
    #[arg(long)]
    in_place: bool,

    /// The listing
    file: PathBuf,
}

pub fn renum(options: &Renum, dialect: Option<Dialect>) -> Outcome {
    let path = &options.file;
    if options.in_place {
        // The name of a bundled program is no file to replace.
        path.metadata()
            .map_err(|error| disk::cannot("read", path, &error))?;
    }
    let bytes = read_listing(path)?;
    let program = play::messages::parse(&path.to_string_lossy(), &bytes, dialect)?;
    let (name, source) = (path.display(), &program.listing.source);
    if source.is_tokenised && options.in_place {
        return Err(format!(
            "{name} is tokenised, and would become text; without --in-place, renum prints that text"
        ));
    }
    let encoded = |text: &str| match source {
        _ if source.is_tokenised => with_declaration(text, program.rules.dialect).into_bytes(),
        _ if source.is_from_pc => text.chars().map(|c| code_page::code(c) as u8).collect(),
        _ => encoded_like(&bytes, text),
    };
    if !source.is_tokenised && encoded(&source.text) != bytes {
        return Err(format!(
            "{name} is damaged UTF-16, and renumbering it would lose bytes"
        ));
    }
    let Renum {
        start, step, from, ..
    } = *options;
    let text = renumber(&program, Numbering { start, step, from }).map_err(|refusals| {
        show_errors(&refusals, &program);
        format!("{name} was not renumbered")
    })?;

    show_warnings(&program);
    doubts(&program).for_each(|doubt| say(&doubt.one_line(&program.listing)));
    if !options.in_place && io::stdout().is_terminal() {
        return print(for_terminal(&text).as_bytes());
    }
    let renumbered = encoded(&text);
    if !options.in_place {
        return print(&renumbered);
    }
    disk::replace(path, &renumbered).map_err(|error| disk::cannot("write", path, &error))?;
    Ok(0)
}

/// The text with nothing in it that a terminal would obey.
fn for_terminal(text: &str) -> String {
    let rows = text.lines().flat_map(|line| line.split('\r'));
    rows.map(|row| printable(row) + "\n").collect()
}

/// The jumps that have kept their numbers, and the statements that may hide one.
fn doubts(program: &Program) -> impl Iterator<Item = Diagnostic> {
    program.statements.iter().flat_map(|statement| {
        let missing = statement
            .kind
            .targets()
            .iter()
            .filter(|target| target.statement.is_none());
        let missing =
            missing.map(|target| (program.missing_target(target), ", so this jump stays"));
        let unread = match &statement.kind {
            Kind::Fault(fault) if fault.code == Cause::Syntax => Some((
                (**fault).clone(),
                "; see that any jump in this was renumbered",
            )),
            _ => None,
        };
        missing.chain(unread).map(|(fault, outcome)| {
            Diagnostic::warning(fault.code, fault.span, fault.message + outcome)
        })
    })
}

/// Undoes the decoding of `original`, for a text that differs from it only in its digits.
fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let mut bytes = original[..mark].to_vec();
    if encoding != UTF_8 {
        let order = if encoding == UTF_16LE {
            u16::to_le_bytes
        } else {
            u16::to_be_bytes
        };
        bytes.extend(text.encode_utf16().flat_map(order));
        return bytes;
    }
    // Each replacement character stands for itself or for some bytes that are not UTF-8.
    let mut replaced = original.utf8_chunks().flat_map(|chunk| {
        let genuine = chunk
            .valid()
            .matches(char::REPLACEMENT_CHARACTER)
            .map(str::as_bytes);
        genuine.chain(Some(chunk.invalid()).filter(|bytes| !bytes.is_empty()))
    });
    for piece in text.split(char::REPLACEMENT_CHARACTER) {
        bytes.extend(piece.as_bytes());
        bytes.extend(replaced.next().unwrap_or_default());
    }
    bytes
}
