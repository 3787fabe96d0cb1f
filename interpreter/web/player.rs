//! The requests that start, advance and debug one listing.

use std::cell::RefCell;
use std::rc::Rc;

use language::diagnostic::{Severity, excerpt};
use play::run::Run;
use play::watch::Watch;
use serde_json::{Value, json};
use vm::Settings;
use vm::library::random::Seed;

use super::files::PageFiles;
use super::json::{self, Reply, number, numbers, text};
use super::session::Session;

/// Bytes in arrays and strings. A tab on a phone has less to spare than a process.
const MEMORY_BYTES: usize = 128 << 20;

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

/// Serves one request.
pub fn reply_to(request: &[u8]) -> String {
    json::serve(request, |name, request| {
        SESSION.with_borrow_mut(|session| match (name, &mut *session) {
            ("start", _) => start(request, session),
            (_, None) => Err("no program has been started".into()),
            ("advance", Some(session)) => session.advance(&request["answer"]),
            ("frame", Some(session)) => Ok(session.frame()),
            ("breakpoints", Some(session)) => Ok(session.break_at(&numbers(request, "rows")?)),
            ("pause", Some(session)) => Ok(session.pause()),
            ("resume", Some(session)) => session.resume(text(request, "how")?),
            ("execute", Some(session)) => session.execute(text(request, "command")?),
            ("inspect", Some(session)) => {
                let open = request["open"].as_array().map_or(&[][..], Vec::as_slice);
                Ok(session.inspect(number(request, "frame")? as usize, open))
            }
            _ => Err(format!("there is no request `{name}`")),
        })
    })
}

fn start(request: &Value, session: &mut Option<Session>) -> Reply {
    *session = None;
    let settings = settings(request)?;
    let (program, places) = json::program(request)?;
    let refusals = program.refusals();
    let mut warnings = program.listing.problems.clone();
    warnings.retain(|problem| problem.severity != Severity::Error);
    let reply = json!({
        "dialect": program.rules.name,
        "refusals": places.findings(&refusals, &program),
        "warnings": places.findings(&warnings, &program),
    });
    if refusals.is_empty() {
        let run = if request["canPause"] == true {
            Run::debugged(Rc::new(program), settings)
        } else {
            Run::new(Rc::new(program), settings, Watch::default())
        };
        let given = |name| number(request, name).unwrap_or(0.0) as usize;
        let files = PageFiles::new(given("givenFiles"), given("givenBytes"));
        *session = Some(Session::new(run, places, files));
    }
    Ok(reply)
}

fn settings(request: &Value) -> Result<Settings, String> {
    let seed = match text(request, "seed")?.trim() {
        "" => Seed::Fresh(number(request, "freshSeed")? as u64),
        given => Seed::Given(given.parse().map_err(|_| {
            let given = excerpt(given);
            format!("the seed is `{given}`, and must be a whole number from 0 up, or empty")
        })?),
    };
    let mut arguments = vec![text(request, "name")?.into()];
    arguments.extend(split_arguments(text(request, "arguments")?));
    Ok(Settings {
        has_player: true,
        keeps_pace: true,
        seed,
        scripted: numbers(request, "tape").ok(),
        max_memory: MEMORY_BYTES,
        arguments,
        ..Settings::default()
    })
}

/// Spaces separate arguments, except between double quotes.
fn split_arguments(text: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = text.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    let words = words.filter(|word| !word.is_empty());
    words.map(|word| word.replace('"', "")).collect()
}
