//! Runs a program to its end against a world that may block, recording or replaying it.

use std::rc::Rc;

use language::diagnostic::printable;
use language::limits;
use vm::event::{Answer, Effect, Ending, Event, Request};
use vm::library::devices::Devices;
use vm::screen::Screen;

use super::messages;
use super::recording::{Recording, Replay};
use super::world::{Halt, Steps, World};

/// Jumps between two looks at the world: about a tenth of a millisecond.
const BUDGET: i64 = 20_000;

/// What becomes of the answers in a run.
pub enum Log {
    Off,
    Record(Recording),
    /// They come from here, and the world only shows the output.
    Replay(Replay),
}

pub fn drive(run: &mut (impl Steps + ?Sized), world: &mut dyn World, log: &mut Log) -> Ending {
    if matches!(log, Log::Record(_)) {
        run.machine().devices().random.log.get_or_insert_default();
    }
    let ending = loop {
        match step(run, world, log) {
            Ok(None) => {}
            Ok(Some(ending)) => break ending,
            Err(halt) => {
                if let (Halt::Interrupted, Log::Record(recording)) = (&halt, &mut *log) {
                    recording.add_interrupt();
                }
                break run.halt(halt);
            }
        }
    };
    let devices = run.machine().devices();
    let kept = keep_files(devices, &Event::Ended(ending.clone()), world, log);
    let mut rest = std::mem::take(&mut devices.printer.text);
    if std::mem::take(&mut devices.printer.column) > 0 && devices.screen.is_none() {
        rest.push('\n');
    }
    let written = world.write(&rest);
    show_printout(&devices.take_printout(true), world);
    let screen = match ending {
        // A screen after every step would bury the lines that are being followed.
        Ending::Paused { is_step: true, .. } => None,
        _ => devices.screen.as_ref(),
    };
    let finished = world.finish(screen);
    if let Err(Halt::Failed(why)) = kept {
        world.warn(&printable(&format!("error: {why}")));
    }
    match (finished.and(written), ending) {
        (Err(halt @ Halt::Failed(_)), Ending::Finished(_)) => run.halt(halt),
        (_, ending) => ending,
    }
}

/// Runs to the next event and deals with it.
fn step(
    run: &mut (impl Steps + ?Sized),
    world: &mut dyn World,
    log: &mut Log,
) -> Result<Option<Ending>, Halt> {
    let event = run.advance(BUDGET);
    let code = Rc::clone(run.machine().code());
    let devices = run.machine().devices();
    // First, so that a program which prints "SAVED" has saved.
    keep_files(devices, &event, world, log)?;
    let written = world.write(&devices.printer.text);
    devices.printer.text.clear();
    show_printout(&devices.take_printout(false), world);
    if let (Log::Record(recording), Some(drawn)) = (&mut *log, &mut devices.random.log) {
        for number in drawn.drain(..) {
            recording.add_number(number);
        }
        if recording.is_full() {
            let limit = limits::RECORDING_BYTES >> 20;
            return Err(Halt::Failed(format!(
                "the recording has reached the limit of {limit} MB"
            )));
        }
    }
    written?;
    let screen = devices.screen.as_ref();
    match event {
        Event::Ended(ending) => return Ok(Some(ending)),
        Event::Busy | Event::Assigned(_) => {}
        Event::Ask(request) => devices.answer = Some(answer(&request, screen, world, log)?),
        Event::Effect(effect) => world.perform(effect, screen)?,
        Event::Warning(warning) => world.warn(&messages::one_line(&warning, &code.program)),
        Event::Statement(index) => world.statement(&code.program, index)?,
        Event::Trace(line) => world.warn(&line),
    }
    // An answer that has been given must be used before anything stops the program.
    if devices.answer.is_none() {
        world.poll(screen)?;
    }
    Ok(None)
}

/// A replay writes no files.
fn keep_files(
    devices: &mut Devices,
    event: &Event,
    world: &mut dyn World,
    log: &Log,
) -> Result<(), Halt> {
    let changes = devices.take_file_changes(event);
    match (world.files(), log) {
        (Some(files), Log::Off | Log::Record(_)) => files.keep_changes(changes, event),
        _ => Ok(()),
    }
}

/// What LPRINT prints goes with the messages, so that it is seen but is no part of the transcript.
fn show_printout(text: &str, world: &mut dyn World) {
    text.lines().for_each(|line| world.warn(&printable(line)));
}

fn answer(
    request: &Request,
    screen: Option<&Screen>,
    world: &mut dyn World,
    log: &mut Log,
) -> Result<Answer, Halt> {
    // A CLOSE that has been reached is finished, or it would look as if it had not been.
    if !matches!(request, Request::File(action, _) if action.closes()) {
        world.poll(screen)?;
    }
    let Log::Replay(replay) = log else {
        let answer = world.answer(request, screen)?;
        if let Log::Record(recording) = log {
            recording.add_answer(answer.clone());
        }
        return Ok(answer);
    };
    if let (&Request::Key(limit), Some(_)) = (request, screen) {
        const WATCHABLE_SECONDS: f64 = 0.15;
        let pause = limit.unwrap_or(f64::MAX).min(WATCHABLE_SECONDS);
        world.perform(Effect::Sleep(pause), screen)?;
    }
    let answer = replay.answer(request)?;
    if let (Answer::Line(reply), None) = (&answer, screen) {
        world.write(&format!("{reply}{}", request.line_end()))?;
    }
    Ok(answer)
}
