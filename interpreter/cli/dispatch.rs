//! From the arguments to the command that they name, and from its outcome to the exit status.

use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use clap::{CommandFactory, Parser};
use language::diagnostic::{Cause, printable};
use language::dialects::Dialect;
use play::games::{self, GAMES};

use super::args::{Cli, Command};
use super::listing::{admit, load, show_warnings};
use super::output::{Outcome, REFUSED, print, say};
use super::{check, lsp, port, renum, verify};
use super::{prompt, run};
use crate::dump::{Stage, dump};

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match &cli.command {
        None => match (cli.program.first(), cli.dump) {
            (Some(file), Some(stage)) => show_stage(Path::new(file), stage, cli.dialect),
            (None, _) if cli.run.replay.is_none() => prompt::start(&cli),
            _ => run::run(&cli),
        },
        Some(Command::Games { name }) => show_games(name.as_deref()),
        Some(Command::Check(options)) => check::check(options, cli.dialect),
        Some(Command::Xref(options)) => check::xref(options, cli.dialect),
        Some(Command::Renum(options)) => renum::renum(options, cli.dialect),
        Some(Command::Export(options)) => super::export::export(options, cli.dialect),
        Some(Command::Port(options)) => port::port(options, cli.dialect),
        Some(Command::Verify(options)) => verify::verify(options, cli.dialect),
        Some(Command::Lsp) => lsp::serve(cli.dialect),
        Some(Command::Man) => {
            let mut page = Vec::new();
            _ = clap_mangen::Man::new(Cli::command()).render(&mut page);
            print(&page)
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "retrobasic", &mut script);
            print(&script)
        }
    };
    ExitCode::from(outcome.unwrap_or_else(|message| {
        say(&format!("retrobasic: {}", printable(&message)));
        REFUSED
    }))
}

/// A faulty listing is shown too, as its faults are statements like any other. One that is over a
/// limit was not all read.
fn show_stage(file: &Path, stage: Stage, dialect: Option<Dialect>) -> Outcome {
    let program = load(file, dialect)?;
    show_warnings(&program);
    let mut problems = program.listing.problems.iter();
    if program.statements.is_empty() || problems.any(|problem| problem.code == Cause::Limit) {
        admit(&program)?;
    }
    print(dump(&Rc::new(program), stage).as_bytes())
}

/// Lists the bundled games, or prints one.
fn show_games(name: Option<&str>) -> Outcome {
    let Some(name) = name else {
        let rows = GAMES
            .iter()
            .map(|game| format!("{:13}{}\n", game.name, game.description));
        return print(rows.collect::<String>().as_bytes());
    };
    if let Ok((_, text)) = games::library(name) {
        return print(&text);
    }
    let names: Vec<&str> = GAMES.iter().map(|game| game.name).collect();
    let names = names.join(", ");
    let game = games::named(name).ok_or(format!("there is no game `{name}`; there are {names}"))?;
    print(game.source.as_bytes())
}
