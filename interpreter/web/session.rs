//! A [`Run`], with its events as JSON.

use std::rc::Rc;

use language::detect::hints;
use language::diagnostic::{Diagnostic, Severity, counted, excerpt, printable};
use language::dialects::rules::SCREEN_SIZE;
use language::resolve::program::Kind;
use language::source::Span;
use play::run::{Rejected, Run};
use play::watch::{Stride, statement_at_row};
use play::{Halt, Steps};
use serde_json::{Value, json};
use vm::event::{Answer, Effect, Ending, Event, Request};
use vm::screen::Cell;

use super::escapes::{Printed, Terminal};
use super::files::{PageFiles, Progress};
use super::json::{self, Places, Reply, line_label, text};
use super::{events, variables};

/// Jumps in one `advance`: well under a millisecond.
const BUDGET: i64 = 20_000;
/// Of a call stack, the innermost.
const MOST_FRAMES: usize = 100;

/// The cells, the cursor, and whether that shows.
type Frame = (Vec<Vec<Cell>>, (i64, i64), bool);

pub struct Session {
    run: Run,
    places: Places,
    files: PageFiles,
    /// What a program with no screen of its own prints on.
    terminal: Terminal,
    /// The next `advance` pauses.
    is_interrupted: bool,
    /// If the last `advance` printed a question, what ends the line of its reply.
    reply_end: Option<String>,
    last_frame: Option<Frame>,
}

impl Session {
    pub fn new(run: Run, places: Places, files: PageFiles) -> Self {
        Self {
            run,
            places,
            files,
            terminal: Terminal::new(SCREEN_SIZE),
            is_interrupted: false,
            reply_end: None,
            last_frame: None,
        }
    }

    /// Runs to the next event, after giving any answer to the last.
    pub fn advance(&mut self, answer: &Value) -> Reply {
        let progress = if self.files.is_waiting() {
            self.files.resume(answer, &mut self.run)?
        } else {
            let event = self.event_after(answer)?;
            self.files.begin(event, &mut self.run)
        };
        let event = match progress {
            Progress::Waiting(state) => return Ok(json!({ "state": state, "printed": [] })),
            Progress::Done(event) => event,
        };
        let text = self.run.take_output();
        let mut printed = self.print(&text);
        printed.extend(self.run.machine().devices().sound.take().map(
            |sound| json!({ "kind": "sound", "notes": sound.notes, "isQueued": sound.is_queued }),
        ));
        let state = match event {
            Event::Busy | Event::Statement(_) | Event::Assigned(_) | Event::Trace(_) => busy(),
            Event::Ask(request) => self.ask(request),
            Event::Effect(effect) => self.perform(effect, &mut printed),
            Event::Warning(warning) => {
                printed.push(json!({ "kind": "warning", "finding": self.finding(&warning) }));
                busy()
            }
            // A remark does nothing, so a step does not end at one.
            Event::Ended(Ending::Paused {
                statement,
                is_step: true,
            }) if matches!(self.run.program().statements[statement].kind, Kind::Remark) => {
                self.resume("into")?;
                busy()
            }
            Event::Ended(ending) => {
                if !matches!(ending, Ending::Paused { .. }) {
                    self.end_line(&mut printed);
                }
                self.ended(ending)
            }
        };
        self.reply_end = state["end"].as_str().map(String::from);
        Ok(json!({ "state": state, "printed": printed }))
    }

    fn event_after(&mut self, answer: &Value) -> Result<Event, String> {
        Ok(match answer["kind"].as_str() {
            None => self.next_event(),
            Some("listing") => match self.chain(answer) {
                Ok(()) => Event::Busy,
                Err(why) => Event::Ended(self.run.fail_to_chain(&why)),
            },
            Some(_) => {
                // The page has put the reply in the transcript itself.
                if let (Some(reply), Some(end)) = (answer["text"].as_str(), &self.reply_end) {
                    self.terminal.write(&format!("{}{end}", printable(reply)));
                }
                self.run.answer(events::answer(answer)?);
                self.next_event()
            }
        })
    }

    fn next_event(&mut self) -> Event {
        // An answer must be used before anything stops the program.
        if self.is_interrupted && self.run.machine().devices().answer.is_none() {
            let ending = self.run.halt(Halt::Interrupted);
            // To find where it has paused, the run has asked its question again.
            if self.reply_end.is_some() {
                self.run.take_output();
            }
            return Event::Ended(ending);
        }
        self.run.advance(BUDGET)
    }

    fn ask(&mut self, request: Request) -> Value {
        let line =
            |seconds| json!({ "kind": "line", "seconds": seconds, "end": request.line_end() });
        match &request {
            Request::Line(seconds) => return line(*seconds),
            Request::Phrase => return line(None),
            Request::Key(seconds) => return json!({ "kind": "key", "seconds": seconds }),
            Request::KeyDown(key) => return json!({ "kind": "keydown", "key": key }),
            Request::Clock => return json!({ "kind": "clock" }),
            Request::Date => return json!({ "kind": "date", "isLocal": false }),
            Request::LocalDate => return json!({ "kind": "date", "isLocal": true }),
            // These have been served before they get here.
            Request::File(..) => {}
            Request::Size => self.run.answer(Answer::Size(SCREEN_SIZE.0, SCREEN_SIZE.1)),
            Request::User => self.run.answer(Answer::User("player".into(), 0)),
        }
        busy()
    }

    fn print(&mut self, text: &str) -> Vec<Value> {
        let pieces = self.terminal.write(text).into_iter();
        pieces.map(events::printed).collect()
    }

    fn perform(&mut self, effect: Effect, printed: &mut Vec<Value>) -> Value {
        printed.push(match effect {
            Effect::SleepUntilKey(seconds) => {
                let seconds = (seconds > 0.0).then_some(seconds);
                return json!({ "kind": "sleep", "seconds": seconds, "wakesOnKey": true });
            }
            Effect::Sleep(seconds) => return json!({ "kind": "sleep", "seconds": seconds }),
            Effect::DiscardKeys => return json!({ "kind": "discard-keys" }),
            Effect::Bell => json!({ "kind": "bell" }),
            Effect::Clear => events::printed(self.terminal.clear()),
            Effect::Pen(pen) => {
                self.terminal.pen = pen;
                events::printed(Printed::Pen(pen))
            }
        });
        busy()
    }

    fn end_line(&mut self, printed: &mut Vec<Value>) {
        let devices = self.run.machine().devices();
        if devices.screen.is_none() && std::mem::take(&mut devices.printer.column) > 0 {
            printed.extend(self.print("\n"));
        }
    }

    fn ended(&mut self, ending: Ending) -> Value {
        self.is_interrupted = false;
        let status = ending.status();
        let finding = match ending {
            Ending::Chain(name) => return json!({ "kind": "chain", "name": name }),
            Ending::Failed(error) => self.finding(&hints::explained(&error, self.run.program())),
            Ending::Stopped(note) => self.finding(&Diagnostic {
                severity: Severity::Note,
                ..note
            }),
            Ending::Finished(_)
            | Ending::Paused { .. }
            | Ending::Interrupted(_)
            | Ending::InputEnded(_)
            | Ending::OutputClosed => Value::Null,
        };
        let kind = if self.run.is_paused() {
            "paused"
        } else {
            "ended"
        };
        json!({ "kind": kind, "status": status, "finding": finding })
    }

    /// Goes on with the listing that the page has found for CHAIN, in the same dialect.
    fn chain(&mut self, found: &Value) -> Result<(), String> {
        let name = excerpt(text(found, "name")?);
        if found["text"].is_null() {
            return Err(format!(
                "CHAIN finds no program `{name}` that this one may run"
            ));
        }
        let mut request = found.clone();
        request["dialect"] = self.run.program().rules.name.into();
        let (program, places) = json::program(&request)?;
        let errors = program.refusals().len();
        if errors > 0 {
            return Err(format!("`{name}` has {}", counted(errors, "error")));
        }
        self.places = places;
        self.run.chain(Rc::new(program));
        Ok(())
    }

    fn finding(&self, finding: &Diagnostic) -> Value {
        self.places.finding(finding, self.run.program())
    }

    /// Null if there is nothing new to show.
    pub fn frame(&mut self) -> Value {
        let Some(screen) = self.run.screen().or(self.terminal.grid()) else {
            return Value::Null;
        };
        let frame = Some((screen.rows.clone(), screen.cursor, screen.shows_cursor));
        if frame == self.last_frame {
            return Value::Null;
        }
        self.last_frame = frame;
        events::frame(screen)
    }

    pub fn break_at(&mut self, rows: &[f64]) -> Value {
        let program = self.run.program();
        let statements = rows
            .iter()
            .filter_map(|&row| statement_at_row(program, row as usize));
        self.run.watch.breakpoints = statements.map(|statement| (statement, None)).collect();
        Value::Null
    }

    pub fn pause(&mut self) -> Value {
        self.is_interrupted = true;
        Value::Null
    }

    pub fn resume(&mut self, how: &str) -> Reply {
        self.run.resume();
        match how {
            "continue" => {}
            "over" => self.run.pause_after(Stride::Over),
            "into" => self.run.pause_after(Stride::Into),
            "out" => self.run.pause_after(Stride::Out),
            // A STOP that can be continued has left the files open.
            "end" => return self.execute("END"),
            _ => return Err(format!("there is no step `{how}`")),
        }
        Ok(Value::Null)
    }

    /// Makes the next steps run a line of BASIC, or says why it cannot be run.
    pub fn execute(&mut self, command: &str) -> Reply {
        self.run.machine().devices().printer.column = 0;
        Ok(match self.run.execute(command) {
            Ok(()) => Value::Null,
            Err(Rejected::NotText(why)) => why.into(),
            Err(Rejected::Faulty(fault, _)) => fault.message.into(),
        })
    }

    pub fn inspect(&mut self, call: usize, open: &[Value]) -> Value {
        let program = Rc::clone(self.run.program());
        let statement = self.run.statement();
        let here = statement.map(|statement| program.statements[statement].span);
        let machine = self.run.machine();
        let scopes = variables::scopes(machine, call, open);

        // A routine has got as far as the call that is open inside it.
        let calls = machine.calls();
        let (mut frames, mut reached) = (Vec::new(), here);
        for depth in 0..(calls.len() + 1).min(MOST_FRAMES) {
            let call = calls.get(depth);
            let name = match call.map(|call| call.routine) {
                Some(Some(routine)) => &program.routine(routine).name,
                Some(None) => "subroutine",
                None => "main program",
            };
            frames.push(json!({ "name": name, "place": self.place(reached) }));
            reached = call.map(|call| call.span);
        }
        json!({
            "place": self.place(here),
            "scopes": scopes,
            "frames": frames,
            "moreFrames": calls.len() + 1 - frames.len(),
        })
    }

    /// Null if it is in no line of the program.
    fn place(&self, span: Option<Span>) -> Option<Value> {
        let listing = &self.run.program().listing;
        let mut place = self.places.span(listing.in_own_text(span?));
        place["line"] = line_label(span?, self.run.program())?.into();
        place["file"] = listing
            .included_at(span?)
            .map(|file| file.file_name())
            .into();
        Some(place)
    }
}

fn busy() -> Value {
    json!({ "kind": "busy" })
}
