//! `retrobasic verify`: plays a listing and its ports alike, and reports how they differ.

mod child;
mod guard;
mod hooks;
mod languages;
mod options;
mod progress;
mod scratch;
mod submissions;

use std::fs;
use std::path::{Path, PathBuf};

use language::diagnostic::printable;
use language::dialects::Dialect;
use play::recording::Recording;
use verify::case::Case;
use verify::play::Play;
use verify::report::results::Results;
use verify::report::{json, junit, text};
use verify::suite::{Plays, TestSuite};
use verify::verdict::Verdict;

use super::disk;
use super::listing::{admit, parse, read_listing, read_recording, show_warnings};
use super::output::{Outcome, print, say};
use child::Runner;
use hooks::JavaAgent;
pub use options::Verify;
use options::{FAILED, Format};
use progress::Progress;
use submissions::Submission;

pub fn verify(options: &Verify, dialect: Option<Dialect>) -> Outcome {
    if options.guard {
        let guarded = guard::guard(&options.file, &options.command);
        return guarded.map(|()| 0).map_err(|error| disk::reason(&error));
    }
    let recordings = options
        .given_plays()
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
    let ports = submissions::find(options)?;
    let labels = || {
        program
            .listing
            .lines
            .iter()
            .map(|line| program.listing.label(line))
    };
    if let Some(lines) = options
        .waive
        .iter()
        .find(|lines| !labels().any(|line| lines.contains(&line)))
    {
        return Err(format!(
            "--waive names {}, and the listing has no such line",
            lines.start()
        ));
    }

    let mut progress = Progress::default();
    let plays = if recordings.is_empty() {
        Plays::Made(options.seed, &mut |share| {
            progress.show("Making plays", share)
        })
    } else {
        Plays::Given(recordings.iter().cloned().map(Play::from).collect())
    };
    let suite = TestSuite::new(program, plays, options.ignore(), &options.waive)
        .map_err(|failure| text::dead_end(&options.file.to_string_lossy(), &failure))?;
    let mut verdicts = verify_all(&suite, &ports, options, &mut progress);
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
            recording.add_listing(suite.program(), bytes.to_vec())
        };
        if let Err(why) = save_plays(verdict, &named_after, &options.plays, complete) {
            say(&format!("retrobasic: {}", printable(&why)));
        }
    }
    let results = Results {
        suite: &suite,
        verdicts,
        min_coverage: options.min_coverage(suite.is_exhaustive()),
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

/// With no `ports`, the one port is the user's command.
fn verify_all(
    suite: &TestSuite,
    ports: &[PathBuf],
    options: &Verify,
    progress: &mut Progress,
) -> Vec<Verdict> {
    let (mut verdicts, mut java_agent) = (Vec::new(), JavaAgent::default());
    let (count, plays) = (ports.len().max(1), suite.cases.len());
    for index in 0..count {
        let name = match ports.get(index) {
            Some(port) => port.to_string_lossy().into(),
            None => {
                Vec::from_iter(options.command.iter().map(|word| word.to_string_lossy())).join(" ")
            }
        };
        let file = Path::new(&name).file_name().unwrap_or_default();
        let (stage, mut done) = (format!("Running {}", file.display()), 0);
        let mut count_one = || {
            // The runs that shrink a failing play come on top, and are not known beforehand.
            progress.show(
                &stage,
                (index * plays + plays.min(done)) as f64 / (count * plays) as f64,
            );
            done += 1;
        };
        count_one();
        let submission = match ports.get(index) {
            Some(port) => Submission::prepare(port, options, suite.program()),
            None if suite.file_names().is_some() => {
                Ok(Submission::of_command(scratch::anchored(&options.command)))
            }
            None => Ok(Submission::of_command(options.command.clone())),
        };
        let mut port = |cases: &[Case]| {
            let submission = submission.as_ref()?;
            let runner = Runner {
                submission,
                java_agent: java_agent.jar_for(&submission.command),
                file_names: suite.file_names(),
                seconds: options.time_limit,
                user: suite.user(),
            };
            runner
                .run_all(cases, &mut count_one)
                .map_err(|error| disk::reason(&error))
        };
        verdicts.push(Verdict {
            mark: submission
                .as_ref()
                .ok()
                .and_then(|submission| submission.mark),
            ..suite.verify(&name, &mut port)
        });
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
        fs::create_dir_all(folder).map_err(|error| disk::cannot("create", folder, &error))?;
        for number in 1.. {
            let path = folder.join(format!("{stem}{FAILED}{number}.play"));
            if path.symlink_metadata().is_err() {
                disk::replace(&path, &text)
                    .map_err(|error| disk::cannot("write", &path, &error))?;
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
