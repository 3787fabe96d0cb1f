//! The real world of a run: stdin, stdout, the clock, the user and files.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use language::dialects::rules::SCREEN_SIZE;
use language::resolve::Program;
use play::files::Files;
use play::pipe::VirtualClock;
use play::prompt::Typed;
use play::run::Run;
use play::{Halt, Steps, World};
use unicode_width::UnicodeWidthStr;
use vm::event::{Answer, Effect, Request};
use vm::screen::Screen;

use super::args::RunOptions;
use super::editor::Editor;
use super::keyboard::{Keyboard, deadline_in, sleep_until};
use super::output::{is_dumb, say, send};
use super::sandbox::Sandbox;
use super::signals::SIGNALS;
use super::terminal::{self, Terminal};
use super::{disk, system};

pub struct Console {
    pub files: Files<Sandbox>,
    keyboard: Keyboard,
    /// Only at the READY prompt, on a terminal that is not dumb.
    editor: Option<Editor>,
    /// Only when both stdin and stdout are a terminal.
    terminal: Option<Terminal>,
    /// How many cells have been printed since the last line end.
    column: usize,
    /// Messages wait while a program has the screen, so that they do not land on top of it.
    held_warnings: Vec<String>,
    clock: VirtualClock,
    has_virtual_clock: bool,
    started: Instant,
    characters: Option<Pace>,
    statements: Option<Pace>,
}

/// Holds something to a number of times a second.
struct Pace {
    interval: Duration,
    due: Instant,
}

impl Pace {
    fn new(per_second: f64) -> Self {
        Self {
            interval: Duration::from_secs_f64(1.0 / per_second),
            due: Instant::now(),
        }
    }

    fn wait(&mut self) {
        // It may make up for a late wake-up, but not for time spent waiting for a reply.
        const SLACK: Duration = Duration::from_millis(10);
        let now = Instant::now();
        self.due = self.due.max(now - SLACK) + self.interval;
        if self.due > now {
            sleep_until(Some(self.due));
        }
    }
}

impl Console {
    pub fn new(options: &RunOptions, sandbox: Sandbox) -> Self {
        // A teletype sent two stop bits, and faster lines one.
        let bits_in_character = |baud: u32| if baud <= 110 { 11.0 } else { 10.0 };
        Self {
            files: Files::new(sandbox),
            keyboard: Keyboard::new(),
            editor: None,
            terminal: None,
            column: 0,
            held_warnings: Vec::new(),
            clock: VirtualClock::default(),
            has_virtual_clock: false,
            started: Instant::now(),
            characters: options
                .baud
                .map(|baud| Pace::new(f64::from(baud) / bits_in_character(baud))),
            statements: options
                .statements_per_second()
                .map(|speed| Pace::new(speed.into())),
        }
    }

    /// Gets ready for a run of the program that is kept at `path`.
    pub fn open_files(&mut self, program: &Program, path: &Path) {
        self.report_unfinished_files();
        self.files = Files::new(self.files.store.for_program(program, path));
    }

    /// Call this when a run will go no further.
    pub fn report_unfinished_files(&mut self) {
        self.files.notes().iter().for_each(|note| say(note));
    }

    pub fn open_editor(&mut self) -> Result<(), String> {
        if io::stdin().is_terminal() && !is_dumb() {
            self.editor = Some(Editor::new()?);
        }
        Ok(())
    }

    pub fn can_edit(&self) -> bool {
        self.editor.is_some()
    }

    /// Call this each time before a run is driven.
    pub fn connect(&mut self, run: &mut Run) {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        self.terminal = is_terminal.then(|| Terminal::new(run.program().rules.display.size));
        self.has_virtual_clock = !is_terminal && run.machine().devices().needs.pacing;
        SIGNALS.forget_interrupt();
    }

    /// Makes TIMER count from now.
    pub fn restart_clock(&mut self) {
        (self.started, self.clock) = (Instant::now(), VirtualClock::default());
    }

    /// A line for the READY prompt.
    pub fn command(&mut self, question: &str, draft: &str) -> Result<Typed, String> {
        let Some(editor) = &mut self.editor else {
            return self.unedited_command(question, draft);
        };
        self.keyboard.hand_over();
        let typed = match self.keyboard.line_ahead() {
            Some(line) => {
                if !question.is_empty() {
                    say(&format!("{question}{line}"));
                }
                Typed::Line(format!("{draft}{line}"))
            }
            None => editor.read(&mut self.keyboard, question, draft)?,
        };
        if let Typed::Line(line) = &typed {
            editor.remember(line);
        }
        Ok(typed)
    }

    fn unedited_command(&mut self, question: &str, draft: &str) -> Result<Typed, String> {
        let is_typed = io::stdin().is_terminal();
        if is_typed {
            _ = write!(io::stderr(), "{question}{draft}");
        } else if !question.is_empty() {
            say(question);
        }
        match self.keyboard.line(None) {
            Ok(Some(line)) => Ok(Typed::Line(format!("{draft}{line}"))),
            Ok(None) => Ok(Typed::Ended),
            Err(error) => match input_failure(error) {
                Halt::Failed(why) => Err(why),
                _ if is_typed => Ok(Typed::Cancelled),
                _ => Ok(Typed::Ended),
            },
        }
    }

    fn reply(
        &mut self,
        request: &Request,
        limit: Option<f64>,
        screen: Option<&Screen>,
    ) -> Result<Answer, Halt> {
        let line_end = request.line_end();
        if screen.is_none()
            && let Some(reply) = self.keyboard.line_ahead()
        {
            self.write(&format!("{reply}{line_end}"))?;
            return Ok(Answer::Line(reply));
        }
        // Lines that were typed ahead of RUN's start are in the editor, where only it can get them.
        if let (Some(editor), Request::Line(None), None) = (&mut self.editor, request, screen)
            && !terminal::is_raw()
            && let Some(question) = editor.question(terminal::size().1)
        {
            let typed = editor.read(&mut self.keyboard, &question, "");
            return match typed.map_err(Halt::Failed)? {
                Typed::Line(reply) => {
                    editor.remember(&reply);
                    Ok(Answer::Line(reply))
                }
                Typed::Cancelled => Err(Halt::Interrupted),
                Typed::Ended => Err(Halt::InputEnded),
            };
        }
        if let Some(terminal) = &mut self.terminal
            && (terminal.edits_replies() || screen.is_some() || line_end.is_empty())
        {
            let column = std::mem::take(&mut self.column);
            return terminal.edit_line(&mut self.keyboard, limit, (column, line_end), screen);
        }
        let is_typed = io::stdin().is_terminal();
        let deadline = if is_typed {
            limit.and_then(deadline_in)
        } else {
            None
        };
        let reply = match self.keyboard.line(deadline) {
            Err(error) if error.kind() == io::ErrorKind::TimedOut => return Ok(Answer::Nothing),
            read => read.map_err(input_failure)?.ok_or(Halt::InputEnded)?,
        };
        if !is_typed && screen.is_none() {
            self.write(&format!("{reply}{line_end}"))?;
        } else if let Some(editor) = &mut self.editor {
            editor.note_output("\n");
        }
        Ok(Answer::Line(reply))
    }
}

fn input_failure(error: io::Error) -> Halt {
    match error.kind() {
        io::ErrorKind::WouldBlock => Halt::Interrupted,
        _ => Halt::Failed(format!("cannot read the input: {}", disk::reason(&error))),
    }
}

fn output_failure(error: io::Error) -> Halt {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Halt::OutputClosed,
        _ => Halt::Failed(format!("cannot write the output: {}", disk::reason(&error))),
    }
}

fn user() -> Answer {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let id = variable("RETROBASIC_UID").and_then(|id| id.parse().ok());
    let id = id.unwrap_or_else(system::user_id);
    let name = ["USER", "LOGNAME", "USERNAME"]
        .into_iter()
        .find_map(variable);
    Answer::User(name.unwrap_or(format!("user{id}")), id)
}

fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

impl World for Console {
    fn write(&mut self, text: &str) -> Result<(), Halt> {
        if text.is_empty() {
            return Ok(());
        }
        if let Some(editor) = &mut self.editor {
            editor.note_output(text);
        }
        if self.terminal.is_some() {
            let last_line = text.rsplit(['\r', '\n']).next().unwrap_or_default();
            let before = if last_line.len() < text.len() {
                0
            } else {
                self.column
            };
            self.column = before + last_line.width();
        }
        if self.characters.is_none() {
            return send(text).map_err(output_failure);
        }
        for character in text.chars() {
            send(character.to_string()).map_err(output_failure)?;
            self.characters.iter_mut().for_each(Pace::wait);
            self.poll(None)?;
        }
        Ok(())
    }

    fn warn(&mut self, line: &str) {
        const MOST_HELD: usize = 1_000;
        if !(terminal::is_on_screen() && io::stderr().is_terminal()) {
            say(line);
        } else if self.held_warnings.len() < MOST_HELD {
            self.held_warnings.push(line.into());
        }
    }

    fn answer(&mut self, request: &Request, screen: Option<&Screen>) -> Result<Answer, Halt> {
        Ok(match (request, &mut self.terminal) {
            (Request::Line(limit), _) => self.reply(request, *limit, screen)?,
            (Request::Phrase, _) => self.reply(request, None, screen)?,
            (Request::Key(limit), Some(terminal)) => {
                terminal.key(&mut self.keyboard, *limit, screen)?
            }
            (Request::Key(limit), None) => self
                .clock
                .key(*limit, || self.keyboard.piped_key().map_err(input_failure))?,
            (Request::KeyDown(key), Some(terminal)) => {
                terminal.key_down(&mut self.keyboard, key, screen)?
            }
            (Request::KeyDown(key), None) => self
                .clock
                .key_down(key, || self.keyboard.piped_key().map_err(input_failure))?,
            (Request::Size, Some(terminal)) => terminal.tell_size(),
            (Request::Size, None) => Answer::Size(SCREEN_SIZE.0, SCREEN_SIZE.1),
            (Request::Clock, _) if self.has_virtual_clock => Answer::Clock(self.clock.read()),
            (Request::Date | Request::LocalDate, _) if self.has_virtual_clock => {
                Answer::Date(self.clock.read())
            }
            (Request::Clock, _) => Answer::Clock(seconds(self.started.elapsed())),
            (Request::Date, _) => Answer::Date(seconds(
                SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            )),
            (Request::LocalDate, _) => {
                let now = chrono::Local::now().naive_local().and_utc();
                Answer::Date(now.timestamp_millis() as f64 / 1000.0)
            }
            (Request::User, _) => user(),
            (Request::File(action, name), _) => self.files.serve(action, name),
        })
    }

    fn files(&mut self) -> Option<&mut Files> {
        Some(&mut self.files)
    }

    fn perform(&mut self, effect: Effect, screen: Option<&Screen>) -> Result<(), Halt> {
        if let (Some(editor), Effect::Clear) = (&mut self.editor, effect) {
            editor.note_output("\n");
        }
        match (&mut self.terminal, effect) {
            (Some(terminal), _) => terminal.perform(&mut self.keyboard, effect, screen)?,
            (None, Effect::Sleep(seconds) | Effect::SleepUntilKey(seconds)) => {
                self.clock.sleep(seconds)
            }
            (None, Effect::Bell | Effect::Clear | Effect::Pen(_) | Effect::DiscardKeys) => {}
        }
        Ok(())
    }

    fn poll(&mut self, screen: Option<&Screen>) -> Result<(), Halt> {
        match &mut self.terminal {
            Some(terminal) => terminal.poll(&mut self.keyboard, screen),
            None if SIGNALS.should_stop() => Err(Halt::Interrupted),
            None => Ok(()),
        }
    }

    fn statement(&mut self, _: &Program, _: usize) -> Result<(), Halt> {
        self.statements.iter_mut().for_each(Pace::wait);
        Ok(())
    }

    fn finish(&mut self, screen: Option<&Screen>) -> Result<(), Halt> {
        if SIGNALS.should_stop() && self.editor.is_some() {
            // As a terminal does, Ctrl-C drops what was pasted after RUN.
            self.keyboard.discard();
        }
        let finished = match (&mut self.terminal, screen) {
            (Some(terminal), _) => terminal.finish(&mut self.keyboard, screen),
            (None, Some(screen)) => send(screen.text()).map_err(output_failure),
            (None, None) => Ok(()),
        };
        self.held_warnings.drain(..).for_each(|line| say(&line));
        finished
    }
}
