//! The arguments. Their doc comments are the text of `--help` and of the man page.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint, value_parser};
use language::dialects::Dialect;

use crate::dump::Stage;

const EXAMPLES: &str = "\
Examples:
  retrobasic wumpus                       Play a bundled game
  retrobasic lunar.bas                    Run a listing as you found it
  retrobasic robots -a 4                  Give a program its own arguments
  printf 'hjt' | retrobasic --seed 1 robots
                                          Play from a script, the same way each time
  retrobasic check lunar.bas              Find every fault without running
  retrobasic port --to python lunar.bas -o lunar.py
  retrobasic verify lunar.bas -- python3 lunar.py
  retrobasic                              The READY prompt

Exit status:
  0 the end or STOP, 1 an error, 2 bad usage or a refused program,
  3 the input ended, 130 Ctrl-C";

/// A small, fast interpreter for 1970s BASIC
#[derive(Parser)]
#[command(name = "retrobasic", version, after_help = EXAMPLES, disable_help_subcommand = true)]
#[command(
    override_usage = "retrobasic [OPTIONS] [FILE [ARGS]...]\n       retrobasic <COMMAND> ..."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// The dialect, whatever the listing declares or suggests
    #[arg(long, global = true, value_parser = super::choices::dialects())]
    pub dialect: Option<Dialect>,

    /// Show what a stage of the interpreter makes of the listing, and do not run it
    #[arg(long, value_name = "STAGE", requires = "program", conflicts_with_all = ["record", "replay"])]
    pub dump: Option<Stage>,

    #[command(flatten)]
    pub run: RunOptions,

    /// A listing or a bundled game, and then its arguments; with none, the READY prompt
    #[arg(value_name = "FILE", trailing_var_arg = true, value_hint = ValueHint::FilePath)]
    pub program: Vec<OsString>,
}

#[derive(Args)]
pub struct RunOptions {
    /// The same random numbers on every platform and in every release
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Take each new random number from the next line of FILE [env: RETROBASIC_RND]
    #[arg(long, value_name = "FILE")]
    pub rnd: Option<PathBuf>,

    /// Never fold replies to upper case
    #[arg(long)]
    pub keep_case: bool,

    /// Stop with an error after N statements
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,

    /// The memory for arrays and strings, such as 64K, 16M or 1G [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub max_memory: Option<usize>,

    /// Let the program read and write files in DIR (may be repeated)
    #[arg(long, value_name = "DIR")]
    pub allow_dir: Vec<PathBuf>,

    /// Save the whole play in FILE
    #[arg(
        long,
        value_name = "FILE",
        requires = "program",
        conflicts_with = "replay"
    )]
    pub record: Option<PathBuf>,

    /// Repeat the play saved in FILE, writing no files; the listing need not be named
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,

    /// Play the keys in the test script FILE and print its screens, leaving saved files alone
    #[arg(
        long,
        value_name = "FILE",
        requires = "program",
        conflicts_with = "replay"
    )]
    pub script: Option<PathBuf>,

    /// Show each line that runs, and each assignment, on stderr
    #[arg(long)]
    pub trace: bool,

    /// Print at N bits a second (110 is a teletype)
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub baud: Option<u32>,

    /// Run at most N statements a second, or with `max` never wait for an old listing's machine
    #[arg(long, value_name = "N", value_parser = speed)]
    pub speed: Option<u32>,
}

impl RunOptions {
    /// The limit that `--speed` sets, if it sets one.
    pub fn statements_per_second(&self) -> Option<u32> {
        self.speed.filter(|&speed| speed < u32::MAX)
    }
}

fn speed(text: &str) -> Result<u32, &'static str> {
    let number = text.parse().ok().filter(|&speed| speed > 0);
    let speed = number.or((text == "max").then_some(u32::MAX));
    speed.ok_or("give a number of statements from 1 up, or `max`")
}

#[derive(Subcommand)]
pub enum Command {
    /// List the bundled programs, or print the source of one
    Games {
        /// The program whose source to print
        name: Option<String>,
    },
    /// Find every fault in a listing, without running it
    Check(super::check::Check),
    /// List where each variable is used, and who calls each subroutine
    Xref(super::check::Xref),
    /// Renumber the lines of a listing, and every jump to them
    Renum(super::renum::Renum),
    /// Write a game and its files as one web page, which plays offline
    Export(super::export::Export),
    /// Translate a listing to Python or Rust
    Port(super::port::Options),
    /// Play a listing and a port of it alike, and show where they differ
    Verify(super::verify::Verify),
    /// Serve an editor: diagnostics, help, completion and more, over stdin and stdout
    Lsp,
    /// Print the man page
    Man,
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn size(text: &str) -> Result<usize, String> {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let scale = match unit
        .to_uppercase()
        .trim()
        .trim_end_matches('B')
        .trim_end_matches('I')
    {
        "" => Some(1),
        "K" => Some(1 << 10),
        "M" => Some(1 << 20),
        "G" => Some(1 << 30),
        _ => None,
    };
    let count = text[..text.len() - unit.len()].parse::<usize>().ok();
    let bytes = count
        .zip(scale)
        .and_then(|(count, scale)| count.checked_mul(scale));
    bytes.ok_or("expected a whole number of bytes, or of K, M or G".into())
}
