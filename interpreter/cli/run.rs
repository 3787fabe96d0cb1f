//! `retrobasic FILE`: runs a listing, and any that it chains to.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use language::diagnostic::{excerpt, printable};
use language::dialects::Dialect;
use language::limits;
use language::resolve::Program;
use language::syntax::literal::whole_number;
use play::recording::{Kept, Recording, rows};
use play::run::Run;
use play::watch::Watch;
use play::{Log, drive, epilogue, games};
use rand::TryRng;
use rand::rngs::SysRng;
use vm::Settings;
use vm::event::Ending;
use vm::random::Seed;

use super::args::{Cli, RunOptions};
use super::console::Console;
use super::disk;
use super::listing::{admit, bundled, parse, read_listing, show_warnings};
use super::output::{Outcome, colours, say};
use super::sandbox::Sandbox;
use super::signals::SIGNALS;

/// Where CHAIN finds the next listing.
enum Shelf<'a> {
    /// In the folder of this one.
    Beside(&'a Path),
    Recorded(Vec<Kept>),
}

pub fn run(cli: &Cli) -> Outcome {
    let options = &cli.run;
    let given = cli.program.first().map(Path::new);
    let mut settings = settings(options)?;
    let words = cli.program.iter();
    settings.arguments = words.map(|word| word.to_string_lossy().into()).collect();
    let sandbox = Sandbox::new(
        settings.arguments.get(1..).unwrap_or_default(),
        &options.allow_dir,
    )?;
    let mut console = Console::new(options, sandbox);

    let (program, shelf, mut log);
    if let Some(file) = &options.replay {
        let recording = read_recording(file)?;
        (program, shelf) = replayed(&recording, given, cli.dialect)?;
        log = Log::Replay(recording.replay(&mut settings));
    } else {
        let path = given.ok_or("no listing was given")?;
        log = match &options.record {
            Some(file) => {
                check_room_for_recording(file)?;
                Log::Record(Recording::new(&settings, cli.dialect))
            }
            None => Log::Off,
        };
        program = open(path, read_listing(path)?, cli.dialect, &mut log)?;
        shelf = Shelf::Beside(path);
        console.open_files(&program, path);
    }
    show_warnings(&program);
    admit(&program)?;
    if program.statements.is_empty() {
        let name = printable(&program.listing.source.name);
        say(&format!("{name}: warning: the listing is empty"));
    }

    if options.record.is_some() {
        SIGNALS.hold_fatal();
    }
    let watch = Watch {
        trace: options.trace,
        reports_statements: options.speed.is_some(),
        ..Watch::default()
    };
    let run = Run::new(Rc::new(program), settings, watch);
    let status = play(run, &shelf, &mut console, &mut log);
    if let (Some(file), Log::Record(recording)) = (&options.record, log) {
        let saved = disk::replace_privately(file, recording.to_string().as_bytes());
        saved.map_err(|error| disk::complaint("write", file, &error))?;
        if !console.files.read.is_empty() {
            let (file, names) = (
                file.display(),
                Vec::from_iter(console.files.read).join(", "),
            );
            say(&printable(&format!(
                "note: {file} holds the whole of each file that was read: {names}"
            )));
        }
    }
    SIGNALS.obey_fatal();
    Ok(status)
}

/// Parses a listing, and keeps it in the recording if one is being made.
fn open(
    path: &Path,
    bytes: Vec<u8>,
    dialect: Option<Dialect>,
    log: &mut Log,
) -> Result<Program, String> {
    let program = parse(path, &bytes, dialect)?;
    if let Log::Record(recording) = log {
        recording.add_listing(&program, bytes)?;
    }
    Ok(program)
}

/// The listing to replay a recording with. A file that is given wins, so that a play can be tried
/// on a changed program, but a bundled game means the game as it was then.
fn replayed<'a>(
    recording: &Recording,
    given: Option<&'a Path>,
    dialect: Option<Dialect>,
) -> Result<(Program, Shelf<'a>), String> {
    let dialect = dialect.or(recording.dialect);
    let recorded_name = recording.arguments.first().map_or("", String::as_str);
    let game = match given {
        Some(path) => bundled(path),
        None => games::named(recorded_name),
    };
    let is_recorded_game = game.is_some_and(|game| game.name == recorded_name);
    if let Some(kept) = recording.listings.first()
        && (given.is_none() || is_recorded_game)
    {
        let shelf = Shelf::Recorded(recording.listings.clone());
        return Ok((kept.parse(dialect)?, shelf));
    }
    let (path, bytes) = match (given, game) {
        (Some(path), _) => (path, read_listing(path)?),
        (None, Some(game)) => (Path::new(game.name), game.source.into()),
        (None, None) => {
            return Err(format!(
                "this recording does not hold its listing, so name that too; it was `{}`",
                excerpt(recorded_name)
            ));
        }
    };
    if recording.listings.first().is_some_and(|k| k.bytes != bytes) {
        let name = printable(&path.to_string_lossy());
        say(&format!(
            "{name}: this is not the listing that was recorded; leave its name out to replay that"
        ));
    }
    let program = parse(path, recording.as_it_was(&bytes), dialect)?;
    Ok((program, Shelf::Beside(path)))
}

fn check_room_for_recording(file: &Path) -> Result<(), String> {
    if file.metadata().is_ok_and(|old| old.len() > 0) && read_recording(file).is_err() {
        return Err(format!(
            "{} exists and is not a recording, so it is left alone",
            file.display()
        ));
    }
    disk::check_writable(file).map_err(|error| disk::complaint("write", file, &error))
}

fn play(mut run: Run, shelf: &Shelf, console: &mut Console, log: &mut Log) -> u8 {
    let ending = loop {
        console.connect(&mut run);
        let ending = drive(&mut run, console, log);
        let Ending::Chain(name) = &ending else {
            break ending;
        };
        match chained(name, shelf, run.program().rules.dialect, log) {
            Ok(next) => run.chain(Rc::new(next)),
            Err(why) => break run.fail_to_chain(&why),
        }
    };
    if let Some(text) = epilogue(&ending, run.program(), colours(&io::stderr())) {
        say(&text);
    }
    console.report_unfinished_files();
    // The process is about to end, and freeing a large program piece by piece takes a while.
    std::mem::forget(run);
    ending.status()
}

/// The listing that CHAIN names: `NAME.bas` in either case.
fn chained(name: &str, shelf: &Shelf, dialect: Dialect, log: &mut Log) -> Result<Program, String> {
    let name = name.trim().to_lowercase();
    let wanted = format!("{}.bas", name.trim_end_matches(".bas"));
    let missing = format!(
        "there is no {} in the folder of this listing",
        excerpt(&wanted)
    );
    let program = match shelf {
        Shelf::Beside(first) => {
            let path = file_beside(first, &wanted)?.ok_or(missing)?;
            open(&path, read_listing(&path)?, Some(dialect), log)?
        }
        Shelf::Recorded(listings) => {
            let kept = listings.iter().rfind(|kept| kept.is_called(&wanted));
            kept.ok_or(missing)?.parse(Some(dialect))?
        }
    };
    show_warnings(&program);
    admit(&program).map(|()| program)
}

fn file_beside(first: &Path, wanted: &str) -> Result<Option<PathBuf>, String> {
    let folder = match first.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    };
    let entries = folder
        .read_dir()
        .map_err(|error| disk::complaint("read", folder, &error))?;
    // An entry's own type says if it is a link, which could lead out of the folder.
    let found = entries.flatten().find(|entry| {
        entry.file_name().eq_ignore_ascii_case(wanted)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
    });
    Ok(found.map(|entry| entry.path()))
}

pub fn settings(options: &RunOptions) -> Result<Settings, String> {
    let from_environment = std::env::var_os("RETROBASIC_RND").filter(|path| !path.is_empty());
    let tape = options.rnd.clone().or(from_environment.map(PathBuf::from));
    let seed = match options.seed {
        Some(seed) => Seed::Given(seed),
        None => Seed::Fresh(
            SysRng
                .try_next_u64()
                .map_err(|error| format!("no random seed: {error}"))?,
        ),
    };
    Ok(Settings {
        seed,
        tape: tape.map(|path| read_tape(&path)).transpose()?,
        keep_case: options.keep_case,
        max_steps: options.max_steps,
        max_memory: options.max_memory.unwrap_or(limits::MEMORY_BYTES),
        ..Settings::default()
    })
}

fn read_text(path: &Path) -> Result<String, String> {
    disk::read_text(path, limits::RECORDING_BYTES)
        .map_err(|error| disk::complaint("read", path, &error))
}

fn read_tape(path: &Path) -> Result<Vec<f64>, String> {
    let text = read_text(path)?;
    let lines = rows(&text)
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty());
    let numbers = lines.map(|(line, row)| {
        whole_number(line)
            .filter(|number| (0.0..1.0).contains(number))
            .ok_or_else(|| {
                format!(
                    "{}:{row}: `{}` is not a number from 0 up to 1",
                    path.display(),
                    excerpt(line)
                )
            })
    });
    numbers.collect()
}

pub fn read_recording(path: &Path) -> Result<Recording, String> {
    Recording::parse(&read_text(path)?).map_err(|why| format!("{}: {why}", path.display()))
}
