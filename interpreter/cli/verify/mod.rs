//! `retrobasic verify`: plays a listing and its ports alike, and reports how they differ.

mod child;
mod guard;
mod hooks;
mod options;
mod progress;
mod roster;

use std::fs;
use std::path::{Path, PathBuf};

use language::diagnostic::printable;
use language::dialects::Dialect;
use play::recording::Recording;
use verify::case::Case;
use verify::exam::{Exam, Plays};
use verify::play::Play;
use verify::report::results::Results;
use verify::report::{json, junit, text};
use verify::verdict::Verdict;

use super::disk;
use super::listing::{admit, parse, read_listing, show_warnings};
use super::output::{Outcome, print, say};
use super::run::read_recording;
use child::Runner;
use options::Format;
pub use options::Verify;
use progress::Progress;
use roster::{Entry, Roster};

pub fn verify(options: &Verify, dialect: Option<Dialect>) -> Outcome {
    if options.guard {
        let guarded = guard::guard(&options.file, &options.command);
        return guarded.map(|()| 0).map_err(|error| disk::reason(&error));
    }
    let given = options.replay.iter().chain(&options.recordings);
    let recordings = given
        .map(|path| read_recording(path))
        .collect::<Result<Vec<_>, _>>()?;
    let dialect = dialect.or(recordings.iter().find_map(|recording| recording.dialect));
    let bytes = read_listing(&options.file)?;
    let bytes = recordings
        .first()
        .map_or(&bytes[..], |first| first.as_it_was(&bytes));
    let program = parse(&options.file, bytes, dialect)?;
    show_warnings(&program);
    admit(&program)?;
    let entries = entries(options)?;

    let mut progress = Progress::default();
    let plays = if recordings.is_empty() {
        Plays::Made(options.seed, &mut |share| {
            progress.show("Making plays", share)
        })
    } else {
        Plays::Given(recordings.iter().cloned().map(Play::from).collect())
    };
    let exam = Exam::new(program, plays, options.ignore())
        .map_err(|failure| text::dead_end(&options.file.to_string_lossy(), &failure))?;
    let mut verdicts = examine(&exam, &entries, options, &mut progress);
    drop(progress);

    let is_class = !options.ports.is_empty();
    if !is_class && let Some(error) = verdicts[0].error.take() {
        return Err(error);
    }
    for verdict in &mut verdicts {
        let named_after = if is_class {
            PathBuf::from(&verdict.name)
        } else {
            options.file.clone()
        };
        let complete = |recording: &mut Recording| {
            recording.dialect = dialect;
            recording.add_listing(exam.program(), bytes.to_vec())
        };
        if let Err(why) = save_plays(verdict, &named_after, &options.plays, complete) {
            say(&format!("retrobasic: {}", printable(&why)));
        }
    }
    let results = Results {
        exam: &exam,
        verdicts,
        min_coverage: options.min_coverage.into(),
    };
    let report = match options.format {
        Format::Human if is_class => text::class(&results),
        Format::Human => text::single(&results),
        Format::Json => json::report(&results),
        Format::Junit => junit::report(&results),
    };
    print(report.as_bytes())?;
    Ok(u8::from(!results.all_pass()))
}

fn entries(options: &Verify) -> Result<Vec<Entry>, String> {
    if options.ports.is_empty() {
        let words: Vec<_> = options
            .command
            .iter()
            .map(|word| word.to_string_lossy())
            .collect();
        return Ok(vec![Entry {
            name: words.join(" "),
            command: Ok(options.command.clone()),
        }]);
    }
    let roster = Roster {
        listing: &options.file,
        template: &options.command,
        plays: &options.plays,
    };
    roster.entries(&options.ports)
}

fn examine(
    exam: &Exam,
    entries: &[Entry],
    options: &Verify,
    progress: &mut Progress,
) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for Entry { name, command } in entries {
        let file = Path::new(name).file_name().unwrap_or_default();
        let (stage, plays) = (format!("Running {}", file.display()), exam.cases.len());
        let (before, mut done) = (verdicts.len() * plays, 0);
        let mut count_one = || {
            // The runs that shrink a failing play come on top, and are not known beforehand.
            let share = (before + plays.min(done)) as f64 / (entries.len() * plays) as f64;
            progress.show(&stage, share);
            done += 1;
        };
        count_one();
        let mut port = |cases: &[Case]| {
            let runner = Runner {
                command: command.as_ref()?,
                seconds: options.time_limit,
                user: exam.user(),
            };
            runner
                .run_all(cases, &mut count_one)
                .map_err(|error| disk::reason(&error))
        };
        verdicts.push(exam.examine(name, &mut port));
    }
    verdicts
}

/// Saves the plays that show a port's differences, under names that replace nothing.
fn save_plays(
    verdict: &mut Verdict,
    named_after: &Path,
    folder: &Path,
    complete: impl Fn(&mut Recording) -> Result<(), String>,
) -> Result<(), String> {
    let stem = named_after
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    for finding in &mut verdict.findings {
        let Some(recording) = &mut finding.recording else {
            continue;
        };
        complete(recording)?;
        let text = recording.to_string().into_bytes();
        fs::create_dir_all(folder).map_err(|error| disk::complaint("create", folder, &error))?;
        for number in 1.. {
            let path = folder.join(format!("{stem}-failed-{number}.play"));
            if path.symlink_metadata().is_err() {
                disk::replace(&path, &text)
                    .map_err(|error| disk::complaint("write", &path, &error))?;
            } else if !path.is_file() || !disk::read(&path, text.len()).is_ok_and(|old| old == text)
            {
                continue;
            }
            finding.saved_as = Some(path.to_string_lossy().into());
            break;
        }
    }
    Ok(())
}
