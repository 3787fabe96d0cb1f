//! `retrobasic FILE`: runs a listing, and any that it chains to.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use language::diagnostic::{excerpt, printable};
use language::dialects::Dialect;
use language::resolve::Program;
use language::syntax::literal::whole_number;
use language::{include, limits};
use play::keys::script::{Script, ScriptPlayer};
use play::recording::{Kept, Recording, rows};
use play::run::Run;
use play::watch::Watch;
use play::{Log, World, drive, epilogue, games};
use rand::TryRng;
use rand::rngs::SysRng;
use vm::Settings;
use vm::event::Ending;
use vm::random::Seed;

use super::args::{Cli, RunOptions};
use super::console::Console;
use super::listing::{
    admit, bundled, parse, read_listing, read_recording, read_text, show_warnings,
};
use super::output::{Outcome, colours, say};
use super::sandbox::Sandbox;
use super::signals::SIGNALS;
use super::{beside, disk};

/// Where INCLUDE and CHAIN find listings.
enum Listings<'a> {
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
    let script = options.script.as_deref().map(read_script).transpose()?;

    let (program, listings, mut log);
    if let Some(file) = &options.replay {
        let recording = read_recording(file)?;
        (program, listings) = replayed(&recording, given, cli.dialect)?;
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
        listings = Listings::Beside(path);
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
        reports_statements: options.statements_per_second().is_some(),
        ..Watch::default()
    };
    let run = Run::new(Rc::new(program), settings, watch);
    let status = match script {
        Some(script) => {
            let mut player = ScriptPlayer::new(script, &mut console);
            let status = play(run, &listings, &mut player, |_, _| (), &mut log);
            console.files.read = player
                .files()
                .map(|files| files.read.clone())
                .unwrap_or_default();
            status
        }
        None => play(run, &listings, &mut console, Console::connect, &mut log),
    };
    console.report_unfinished_files();
    if let (Some(file), Log::Record(recording)) = (&options.record, log) {
        let saved = disk::replace_privately(file, recording.to_string().as_bytes());
        saved.map_err(|error| disk::cannot("write", file, &error))?;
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
) -> Result<(Program, Listings<'a>), String> {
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
        let listings = Listings::Recorded(recording.listings.clone());
        return Ok((recorded(kept, &recording.listings, dialect)?, listings));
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
    Ok((program, Listings::Beside(path)))
}

fn check_room_for_recording(file: &Path) -> Result<(), String> {
    if file.metadata().is_ok_and(|old| old.len() > 0) && read_recording(file).is_err() {
        return Err(format!(
            "{} exists and is not a recording, so it is left alone",
            file.display()
        ));
    }
    disk::check_writable(file).map_err(|error| disk::cannot("write", file, &error))
}

/// `connect` gets the world ready for each listing.
fn play<W: World>(
    mut run: Run,
    listings: &Listings,
    world: &mut W,
    connect: impl Fn(&mut W, &mut Run),
    log: &mut Log,
) -> u8 {
    let ending = loop {
        connect(world, &mut run);
        if let (Listings::Beside(path), Some(files)) = (listings, world.files()) {
            files.beside.extend(beside::data_files(run.program(), path));
        }
        let ending = drive(&mut run, world, log);
        let Ending::Chain(name) = &ending else {
            break ending;
        };
        match chained(name, listings, run.program().rules.dialect, log) {
            Ok(next) => run.chain(Rc::new(next)),
            Err(why) => break run.fail_to_chain(&why),
        }
    };
    if let Some(text) = epilogue(&ending, run.program(), colours(&io::stderr())) {
        say(&text);
    }
    // The process is about to end, and freeing a large program piece by piece takes a while.
    std::mem::forget(run);
    ending.status()
}

fn chained(
    name: &str,
    listings: &Listings,
    dialect: Dialect,
    log: &mut Log,
) -> Result<Program, String> {
    let wanted = include::file_name(name);
    let program = match listings {
        Listings::Beside(first) => {
            let (name, bytes) = beside::listing(first, &wanted)?;
            open(Path::new(&name), bytes, Some(dialect), log)?
        }
        Listings::Recorded(all) => recorded(find_kept(all, &wanted)?, all, Some(dialect))?,
    };
    show_warnings(&program);
    admit(&program).map(|()| program)
}

fn find_kept<'a>(all: &'a [Kept], wanted: &str) -> Result<&'a Kept, String> {
    let kept = all.iter().rfind(|kept| kept.is_called(wanted));
    kept.ok_or(format!(
        "there is no {} in the folder of this listing",
        excerpt(wanted)
    ))
}

/// A listing of a recording, with the files that it included then.
fn recorded(kept: &Kept, all: &[Kept], dialect: Option<Dialect>) -> Result<Program, String> {
    Ok(include::expand(kept.parse(dialect)?, &mut |wanted| {
        find_kept(all, wanted).map(|kept| (kept.name.clone(), kept.bytes.clone()))
    }))
}

fn read_script(path: &Path) -> Result<Script, String> {
    Script::parse(&read_text(path)?)
        .map_err(|(row, why)| format!("{}:{row}: {why}", path.display()))
}

pub fn settings(options: &RunOptions) -> Result<Settings, String> {
    let from_environment = std::env::var_os("RETROBASIC_RND").filter(|path| !path.is_empty());
    let scripted = options.rnd.clone().or(from_environment.map(PathBuf::from));
    let seed = match options.seed {
        Some(seed) => Seed::Given(seed),
        None => Seed::Fresh(
            SysRng
                .try_next_u64()
                .map_err(|error| format!("no random seed: {error}"))?,
        ),
    };
    let has_player = io::stdin().is_terminal() && io::stdout().is_terminal();
    Ok(Settings {
        has_player,
        keeps_pace: has_player && options.speed.is_none(),
        seed,
        scripted: scripted.map(|path| read_numbers(&path)).transpose()?,
        keep_case: options.keep_case,
        max_steps: options.max_steps,
        max_memory: options.max_memory.unwrap_or(limits::MEMORY_BYTES),
        ..Settings::default()
    })
}

fn read_numbers(path: &Path) -> Result<Vec<f64>, String> {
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
