//! `retrobasic check` and `retrobasic xref`: reports on a listing that is not run.

use std::io;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use language::diagnostic::{Cause, Diagnostic, Severity, counted, printable, printable_json};
use language::dialects::Dialect;
use language::resolve::Program;
use language::resolve::program::Kind;
use language::source::Span;
use serde_json::{Value, json};

use super::listing::{load, show_warnings};
use super::output::{Outcome, REFUSED, colours, print, say};

#[derive(Args)]
pub struct Check {
    /// How to show the findings
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,

    /// List the traps for someone who ports it, in place of the warnings
    #[arg(long)]
    porting: bool,

    /// The listings
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Each with its line, a caret and advice
    Human,
    /// One line each: file:row:column: message
    Short,
    /// For editors and scripts
    Json,
}

#[derive(Args)]
pub struct Xref {
    /// Print the flow graph for Graphviz instead
    #[arg(long)]
    dot: bool,

    /// The listing
    file: PathBuf,
}

pub fn check(options: &Check, dialect: Option<Dialect>) -> Outcome {
    let (mut status, mut reports) = (0, Vec::new());
    for path in &options.files {
        let program = match load(path, dialect) {
            Ok(program) => program,
            Err(why) => {
                say(&format!("retrobasic: {}", printable(&why)));
                status = REFUSED;
                continue;
            }
        };
        let mut findings = analysis::check(&program);
        if options.porting {
            findings.retain(|finding| finding.severity == Severity::Error);
            findings.extend(analysis::porting_notes(&program));
        }
        let summary = summary(&program, &findings, options.porting);
        status = status.max(u8::from(
            findings.iter().any(|f| f.severity == Severity::Error),
        ));
        match options.format {
            Format::Human => {
                let colour = colours(&io::stdout());
                let shown = findings
                    .iter()
                    .map(|f| f.render(&program.listing, colour) + "\n\n");
                print((shown.collect::<String>() + &summary + "\n").as_bytes())?;
            }
            Format::Short => {
                print(
                    findings
                        .iter()
                        .map(|f| short(f, &program))
                        .collect::<String>()
                        .as_bytes(),
                )?;
                say(&summary);
            }
            Format::Json => reports.push(json!({
                "file": program.listing.source.name,
                "dialect": program.rules.name,
                "findings": findings.iter().map(|f| as_json(f, &program)).collect::<Value>(),
            })),
        }
    }
    if options.format == Format::Json {
        print(printable_json(&format!("{:#}\n", Value::from(reports))).as_bytes())?;
    }
    Ok(status)
}

fn summary(program: &Program, findings: &[Diagnostic], is_porting: bool) -> String {
    let count = |severity| findings.iter().filter(|f| f.severity == severity).count();
    let errors = counted(count(Severity::Error), "error");
    let warnings = match is_porting {
        true => counted(count(Severity::Note), "trap"),
        false => counted(count(Severity::Warning), "warning"),
    };
    let (file, dialect) = (printable(&program.listing.source.name), program.rules.name);
    format!("{file}: checked as {dialect}: {errors}, {warnings}")
}

fn short(finding: &Diagnostic, program: &Program) -> String {
    let help = finding
        .help
        .as_ref()
        .map(|help| format!(" {}", printable(help)));
    format!(
        "{} [{}]{}\n",
        finding.one_line(&program.listing),
        finding.code.name(),
        help.unwrap_or_default()
    )
}

fn as_json(finding: &Diagnostic, program: &Program) -> Value {
    let (listing, span) = (&program.listing, finding.span);
    let (row, column) = listing.position(span);
    let (end_row, end_column) = listing.position(Span {
        start: span.end,
        ..span
    });
    json!({
        "severity": finding.severity.name(),
        "code": finding.code.name(),
        "message": finding.message,
        "help": finding.help,
        "notes": finding.notes,
        "line": listing.line_at(span).and_then(|line| line.number),
        "file": listing.file_at(span),
        "row": row,
        "column": column,
        "end_row": end_row,
        "end_column": end_column,
    })
}

pub fn xref(options: &Xref, dialect: Option<Dialect>) -> Outcome {
    let program = load(&options.file, dialect)?;
    if let Some(error) = program
        .listing
        .problems
        .iter()
        .find(|p| p.severity == Severity::Error && p.code != Cause::Nonstandard)
    {
        return Err(error.one_line(&program.listing));
    }
    show_warnings(&program);
    let faulty = program
        .statements
        .iter()
        .filter(|s| matches!(s.kind, Kind::Fault(_)))
        .count();
    if faulty > 0 {
        let (file, faulty) = (
            printable(&program.listing.source.name),
            counted(faulty, "faulty statement"),
        );
        say(&format!(
            "{file}: this leaves out {faulty}, which `retrobasic check` will show"
        ));
    }
    print(
        if options.dot {
            analysis::dot(&program)
        } else {
            analysis::xref(&program)?
        }
        .as_bytes(),
    )
}
