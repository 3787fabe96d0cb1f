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
use verify::report::{Results, json, junit, text};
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
    let recordings = options.given_plays().map(|path| read_recording(path));
    let recordings: Vec<Recording> = recordings.collect::<Result<_, _>>()?;
    let dialect = dialect.or(recordings.iter().find_map(|recording| recording.dialect));
    let bytes = &read_listing(&options.file)?[..];
    let bytes = recordings.first().map_or(bytes, |it| it.as_it_was(bytes));
    let program = parse(&options.file, bytes, dialect)?;
    show_warnings(&program);
    admit(&program)?;
    let (ports, listing) = (submissions::find(options)?, &program.listing);
    for lines in &options.waive {
        if !listing
            .lines
            .iter()
            .any(|it| lines.contains(&listing.label(it)))
        {
            let first = lines.start();
            return Err(format!(
                "--waive names {first}, and the listing has no such line"
            ));
        }
    }

    let mut progress = Progress::default();
    let plays = match recordings.is_empty() {
        true => Plays::Made(options.seed, &mut |it| progress.show("Making plays", it)),
        false => Plays::Given(recordings.iter().cloned().map(Play::from).collect()),
    };
    let suite = TestSuite::new(program, plays, options.ignore(), &options.waive)
        .map_err(|failure| text::dead_end(&options.file.to_string_lossy(), &failure))?;
    let mut verdicts = verify_all(&suite, &ports, options, &mut progress);
    drop(progress);

    let is_class = !options.ports.is_empty();
    if !is_class && let Some(error) = verdicts[0].error.take() {
        return Err(error);
    }
    let complete = |recording: &mut Recording| {
        recording.dialect = dialect;
        recording.add_listing(suite.program(), bytes.to_vec())
    };
    for (index, verdict) in verdicts.iter_mut().enumerate() {
        let named_after = ports.get(index).unwrap_or(&options.file);
        if let Err(why) = save_plays(verdict, named_after, &options.plays, complete) {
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
    let words = options.command.iter().map(|word| word.to_string_lossy());
    let command = PathBuf::from(Vec::from_iter(words).join(" "));
    for index in 0..count {
        let name = ports.get(index).unwrap_or(&command);
        let stage = format!("Running {}", name.file_name().unwrap_or_default().display());
        // The runs that shrink a failing play come on top, and are not known beforehand.
        let mut shares =
            (index * plays..=(index + 1) * plays).map(|it| it as f64 / (count * plays) as f64);
        let mut count_one = || {
            shares
                .next()
                .into_iter()
                .for_each(|it| progress.show(&stage, it))
        };
        count_one();
        let submission = match ports.get(index) {
            Some(port) => Submission::prepare(port, options, suite.program()),
            None => Ok(Submission::of_command(
                &options.command,
                suite.file_names().is_some(),
            )),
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
            let runs = runner.run_all(cases, &mut count_one);
            runs.map_err(|error| disk::reason(&error))
        };
        let mut verdict = Verdict::default();
        match suite.verify(&mut port) {
            Ok(found) => verdict = found,
            Err(error) => verdict.error = Some(error),
        }
        verdict.name = name.to_string_lossy().into();
        verdict.mark = submission.ok().and_then(|submission| submission.mark);
        verdicts.push(verdict);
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
    let stem = named_after.file_stem().unwrap_or_default().display();
    for finding in &mut verdict.findings {
        let Some(recording) = &mut finding.recording else {
            continue;
        };
        complete(recording)?;
        let text = recording.to_string().into_bytes();
        fs::create_dir_all(folder).map_err(|error| disk::cannot("create", folder, &error))?;
        let is_same =
            |path: &Path| path.is_file() && disk::read(path, text.len()).is_ok_and(|it| it == text);
        let mut paths = (1..).map(|number| folder.join(format!("{stem}{FAILED}{number}.play")));
        let path = paths
            .find(|it| it.symlink_metadata().is_err() || is_same(it))
            .unwrap_or_default();
        if !path.exists() {
            disk::replace(&path, &text).map_err(|error| disk::cannot("write", &path, &error))?;
        }
        finding.saved_as = Some(path.to_string_lossy().into());
    }
    Ok(())
}
