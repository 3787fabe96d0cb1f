//! The arguments of `retrobasic verify`.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use verify::compare::{Aspect, Ignore};

use crate::choices;

/// It is in the name of each play that is saved.
pub const FAILED: &str = "-failed-";

#[derive(Args)]
pub struct Verify {
    /// The same as --ignore case,spacing,echo,number-form
    #[arg(long)]
    loose: bool,

    /// Let a port differ in these ways, with commas between them
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = choices::aspects())]
    ignore: Vec<Aspect>,

    /// Verify this file, or each file and folder in this folder (may be repeated)
    #[arg(long, value_name = "PATH")]
    pub ports: Vec<PathBuf>,

    /// Let a port print anything or nothing for these lines, such as 100-190,300
    #[arg(long, value_name = "LINES", value_delimiter = ',', value_parser = lines)]
    pub waive: Vec<RangeInclusive<u32>>,

    /// A pass needs plays that cover N percent of the listing's statements and branches [default: 80]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=100))]
    min_coverage: Option<u8>,

    /// How to show the results
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub format: Format,

    /// Save the plays that show a difference in DIR
    #[arg(long, value_name = "DIR", default_value = "failed-plays")]
    pub plays: PathBuf,

    /// Use the play saved in FILE instead of making plays (may be repeated)
    #[arg(long, value_name = "FILE")]
    pub replay: Vec<PathBuf>,

    /// Make other plays
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// A port that takes longer over one play, from its first output, has hung
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, value_parser = seconds)]
    pub time_limit: f64,

    /// Be the guard of one run, whose folder is FILE
    #[arg(long, hide = true)]
    pub guard: bool,

    /// The listing
    pub file: PathBuf,

    /// More saved plays, as for --replay
    #[arg(value_name = "RECORDING")]
    pub recordings: Vec<PathBuf>,

    /// The port, and its arguments; with --ports, the command for each, with {} for its path
    #[arg(last = true, required_unless_present = "ports")]
    pub command: Vec<OsString>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// Each difference with its BASIC line, and a table for a class
    Human,
    /// One object, for programs
    Json,
    /// JUnit XML, with a test case for each port
    Junit,
}

impl Verify {
    pub fn given_plays(&self) -> impl Iterator<Item = &PathBuf> {
        self.replay.iter().chain(&self.recordings)
    }

    pub fn min_coverage(&self, is_exhaustive: bool) -> usize {
        // The plays that `verify` has saved ask only whether those differences are mended.
        let is_saved = |path: &PathBuf| {
            path.file_name()
                .is_some_and(|it| it.to_string_lossy().contains(FAILED))
        };
        let is_recheck = self.given_plays().next().is_some() && self.given_plays().all(is_saved);
        let usual = if is_recheck || is_exhaustive { 0 } else { 80 };
        self.min_coverage.unwrap_or(usual).into()
    }

    pub fn ignore(&self) -> Ignore {
        let loose = Ignore::LOOSE.aspects().filter(|_| self.loose);
        let aspects = loose.chain(self.ignore.iter().copied());
        aspects.fold(Ignore::default(), Ignore::with)
    }
}

fn lines(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a line, or a range such as 100-190"),
    }
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(seconds) if seconds > 0.0 => Ok(seconds),
        _ => Err("expected a number above 0"),
    }
}
