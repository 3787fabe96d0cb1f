//! `retrobasic` with no file: the terminal and the files behind the READY prompt.

use std::io::{self, IsTerminal};
use std::path::Path;

use language::resolve::Program;
use play::prompt::{Host, Prompt, Typed};
use play::run::Run;
use play::{Log, drive};
use vm::Settings;
use vm::event::Ending;
use vm::screen::Screen;

use super::args::{Cli, RunOptions};
use super::console::Console;
use super::output::{Outcome, colours, print, say};
use super::sandbox::Sandbox;
use super::signals::SIGNALS;
use super::{beside, disk, listing, painter, run};

struct CommandLine<'a> {
    options: &'a RunOptions,
    console: Console,
}

pub fn start(cli: &Cli) -> Outcome {
    let options = &cli.run;
    let mut console = Console::new(options, Sandbox::new(&[], &options.allow_dir)?);
    console.open_editor()?;
    if io::stdin().is_terminal() {
        let version = env!("CARGO_PKG_VERSION");
        say(&format!(
            "retrobasic {version}. Type HELP for help, BYE to leave."
        ));
    }
    let mut host = CommandLine { options, console };
    let outcome = Prompt::new(&mut host, cli.dialect, options.trace).converse();
    host.console.report_unfinished_files();
    outcome.map(|()| 0)
}

impl CommandLine<'_> {
    fn obey_fatal(&mut self) {
        if SIGNALS.has_fatal() {
            self.console.report_unfinished_files();
            SIGNALS.obey_fatal();
        }
    }
}

impl Host for CommandLine<'_> {
    fn is_typed(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn can_edit(&self) -> bool {
        self.console.can_edit()
    }

    fn has_colour(&self) -> bool {
        colours(&io::stderr())
    }

    fn read(&mut self, question: &str, draft: &str) -> Result<Typed, String> {
        self.obey_fatal();
        SIGNALS.forget_interrupt();
        let typed = self.console.command(question, draft);
        self.obey_fatal();
        typed
    }

    fn say(&mut self, line: &str) {
        say(line);
    }

    fn show(&mut self, text: &str) -> Result<(), String> {
        print(text.as_bytes()).map(drop)
    }

    fn show_screen(&mut self, screen: &Screen) -> Result<(), String> {
        self.show(&painter::as_lines(screen))
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn read_listing(&mut self, path: &Path) -> Result<Vec<u8>, String> {
        listing::read_listing(path)
    }

    fn read_included(&self, path: &Path, wanted: &str) -> Result<(String, Vec<u8>), String> {
        beside::listing(path, wanted)
    }

    fn write_listing(&mut self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        disk::replace(path, bytes).map_err(|error| disk::cannot("write", path, &error))
    }

    fn prepare(&mut self, program: &Program, path: &Path) -> Result<Settings, String> {
        self.console.open_files(program, path);
        self.console.files.beside = beside::data_files(program, path);
        self.console.restart_clock();
        run::settings(self.options)
    }

    fn drive(&mut self, run: &mut Run) -> Ending {
        run.watch.reports_statements = self.options.statements_per_second().is_some();
        self.console.connect(run);
        drive(run, &mut self.console, &mut Log::Off)
    }
}
