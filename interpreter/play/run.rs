//! A run that can be stepped from outside, paused, looked into and given commands.
//!
//! Each command is compiled as one more line after the program. The code before it comes out the
//! same each time, so the machine can keep its variables, its stack and its place.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use language::diagnostic::{Cause, Diagnostic, printable};
use language::resolve::Program;
use language::resolve::program::RoutineId;
use language::source::Source;
use vm::compile::code::Address;
use vm::compile::{Options, compile};
use vm::event::{Ending, Event};
use vm::screen::Screen;
use vm::{Machine, Settings};

use super::messages;
use super::watch::{Stride, Watch, starts_line, traced_call, traced_line};
use super::world::{Halt, Steps};

pub struct Run {
    /// It may be changed between any two steps.
    pub watch: Watch,
    /// Without the commands.
    program: Rc<Program>,
    machine: Box<dyn Machine>,
    options: Options,
    is_debugged: bool,
    /// Each with the routine whose variables it sees.
    commands: Vec<(String, Option<RoutineId>)>,
    /// Where the code for the condition of each breakpoint starts, once it has been needed.
    conditions: HashMap<(usize, String), Address>,
    /// Where the program goes on from, if it can.
    paused: Option<Pause>,
    /// The program's screen, while commands print plain lines.
    hidden_screen: Option<Screen>,
    /// [`Pause::seen`], from a resumption until the first statement.
    stopped_before: Option<usize>,
    /// A step ends at the next line that has no more calls open than this.
    step_depth: Option<usize>,
    /// The last statement that it has looked at.
    previous: usize,
    /// What is still to be told about that statement.
    queue: VecDeque<Event>,
}

#[derive(Clone, Copy)]
struct Pause {
    position: Address,
    /// The statement there, if it has been looked at and so must not pause the program again.
    seen: Option<usize>,
}

/// Why a command was not run.
pub enum Rejected {
    NotText(String),
    /// With the program that the fault's span is in.
    Faulty(Box<Diagnostic>, Rc<Program>),
}

impl Rejected {
    pub fn render(&self, colour: bool) -> String {
        match self {
            Self::NotText(why) => format!("error: {why}"),
            Self::Faulty(fault, program) => messages::render(fault, program, colour),
        }
    }
}

impl Run {
    /// A run at full speed, unless `watch` or a step limit needs to hear of each statement.
    pub fn new(program: Rc<Program>, settings: Settings, watch: Watch) -> Self {
        let instrumented =
            watch.is_active() || settings.max_steps.is_some() || settings.can_continue;
        let options = Options {
            instrumented,
            paced: settings.keeps_pace,
            wide: settings.can_continue,
            ..Options::default()
        };
        Self {
            watch,
            is_debugged: settings.can_continue,
            machine: vm::new(Rc::new(compile(&program, options)), settings),
            program,
            options,
            commands: Vec::new(),
            conditions: HashMap::new(),
            paused: None,
            hidden_screen: None,
            stopped_before: None,
            step_depth: None,
            previous: 0,
            queue: VecDeque::new(),
        }
    }

    /// A run that can pause and take commands. It has made the program's declarations, and its
    /// first step starts the program.
    pub fn debugged(program: Rc<Program>, mut settings: Settings) -> Self {
        settings.can_continue = true;
        let mut run = Self::new(program, settings, Watch::default());
        run.run_to_next_statement();
        run
    }

    /// The program that spans in events belong to, which includes the commands.
    pub fn program(&self) -> &Rc<Program> {
        &self.machine.code().program
    }

    /// What has been printed since this was last called.
    pub fn take_output(&mut self) -> String {
        let devices = self.machine.devices();
        std::mem::take(&mut devices.printer.text) + &std::mem::take(&mut devices.line_printer.text)
    }

    pub fn screen(&mut self) -> Option<&Screen> {
        let shown = self.machine.devices().screen.as_ref();
        self.hidden_screen.as_ref().or(shown)
    }

    /// Answers the last `Event::Ask`.
    pub fn answer(&mut self, answer: vm::event::Answer) {
        self.machine.devices().answer = Some(answer);
    }

    /// Goes on with another program, after `Ending::Chain`.
    pub fn chain(&mut self, program: Rc<Program>) {
        self.options.wide = self.machine.code().is_wide;
        self.machine.chain(compile(&program, self.options));
        self.program = program;
        self.watch.breakpoints.clear();
    }

    /// Ends the run with an error at the CHAIN that has just ended it.
    pub fn fail_to_chain(&mut self, why: &str) -> Ending {
        self.machine.set_position(self.machine.position() - 1);
        Ending::Failed(self.machine.report("chain", why))
    }

    pub fn is_paused(&self) -> bool {
        self.paused.is_some()
    }

    /// The statement that a paused run will go on with, or else the one that it has reached.
    pub fn statement(&self) -> Option<usize> {
        let position = self
            .paused
            .map_or(self.machine.position(), |pause| pause.position);
        let statement = self.statement_at(position);
        (statement < self.program.statements.len()).then_some(statement)
    }

    /// Makes the next steps go on from a pause. Returns whether there was one.
    pub fn resume(&mut self) -> bool {
        let Some(Pause { position, seen }) = self.paused.take() else {
            return false;
        };
        self.stopped_before = seen;
        self.machine.set_position(position);
        let devices = self.machine.devices();
        if let Some(screen) = self.hidden_screen.take() {
            devices.screen = Some(screen);
        }
        if let Some(screen) = &devices.screen {
            devices.printer.column = screen.cursor.1.max(0) as usize;
        }
        true
    }

    /// Makes it pause again after a step. A run that has not begun pauses before its first line.
    pub fn pause_after(&mut self, stride: Stride) {
        let depth = self.depth();
        self.step_depth = match stride {
            Stride::Into => Some(usize::MAX),
            Stride::Over => Some(depth),
            Stride::Out => depth.checked_sub(1),
        };
    }

    /// How many calls are open.
    pub fn depth(&self) -> usize {
        self.machine.calls().len()
    }

    /// The routine of the innermost call.
    fn scope(&self) -> Option<RoutineId> {
        self.machine.calls().iter().find_map(|call| call.routine)
    }

    /// Makes the next steps run a line of BASIC. A paused program stays paused.
    pub fn execute(&mut self, command: &str) -> Result<(), Rejected> {
        let position = self.add_command(command)?;
        self.machine.set_position(position);
        let screen = self.machine.devices().screen.take();
        if self.is_paused() && self.hidden_screen.is_none() {
            self.hidden_screen = screen;
        }
        Ok(())
    }

    /// Fails if `condition` could not be that of a breakpoint, wherever that is.
    pub fn check_condition(&self, condition: &str) -> Result<(), Rejected> {
        match self.with_command(&test_of(condition)) {
            // What its names mean is not known until the program is there.
            Err(Rejected::Faulty(fault, _)) if fault.code != Cause::Syntax => Ok(()),
            parsed => parsed.map(drop),
        }
    }

    /// Compiles a command, and gives the place where it starts.
    fn add_command(&mut self, command: &str) -> Result<Address, Rejected> {
        let program = self.with_command(command)?;
        self.commands.push((command.into(), self.scope()));
        let options = Options {
            commands: self.commands.len(),
            ..self.options
        };
        let code = compile(&program, options);
        let position = code.starts[program.line_starts[program.line_starts.len() - 1]];
        if !code.extends(self.machine.code()) {
            self.paused = None;
            self.conditions.clear();
        }
        self.machine.reload(code);
        Ok(position)
    }

    fn with_command(&self, command: &str) -> Result<Rc<Program>, Rejected> {
        let (source, rules) = (&self.program.listing.source, self.program.rules);
        let mut text = source.text[..source.rows[source.rows.len() - 1].end as usize].to_string();
        let mut scopes = Vec::new();
        for (command, scope) in self
            .commands
            .iter()
            .chain([&(command.into(), self.scope())])
        {
            scopes.push(*scope);
            text.extend(["\r\n", &command.replace(['\x1a', '\r', '\n'], " ")]);
        }
        let whole = Source::decode(&source.name, text.as_bytes()).map_err(Rejected::NotText)?;
        let mut listing = self.program.listing.clone();
        for &row in &whole.rows[source.rows.len()..] {
            listing.push_command(row);
        }
        let start = whole.rows[whole.rows.len() - 1].start;
        listing.source = Rc::new(whole);
        let program = Rc::new(Program::with_commands(listing, rules, &scopes));
        // ECMA-55 has no commands, so its rules for whole programs do not apply.
        let mut faults = program.faults().into_iter();
        match faults.find(|fault| fault.span.start >= start && fault.code != Cause::Nonstandard) {
            Some(fault) => Err(Rejected::Faulty(Box::new(fault), program)),
            None => Ok(program),
        }
    }

    /// Queues what there is to tell before a statement runs.
    fn before_statement(&mut self, statement: usize) {
        let previous = std::mem::replace(&mut self.previous, statement);
        if statement < self.program.statements.len() {
            let is_resuming = self.stopped_before.take() == Some(statement);
            if self.watch.trace && !is_resuming {
                let call = traced_call(&*self.machine, previous, statement);
                self.queue.extend(call.map(Event::Trace));
            }
            if !is_resuming && let Some(ending) = self.reason_to_stop(statement) {
                let ending = self.end(ending);
                return self.queue.push_back(Event::Ended(ending));
            }
            if self.watch.trace && starts_line(&self.program, statement) {
                let line = traced_line(&self.program, statement);
                self.queue.push_back(Event::Trace(line));
            }
        }
        if self.watch.reports_statements {
            self.queue.push_back(Event::Statement(statement));
        }
    }

    fn reason_to_stop(&mut self, statement: usize) -> Option<Ending> {
        let is_step = self
            .step_depth
            .is_some_and(|most| starts_line(&self.program, statement) && self.depth() <= most);
        let holds = match self.watch.breakpoints.get(&statement) {
            None => false,
            Some(None) => true,
            Some(Some(condition)) => {
                let (key, depth) = ((statement, condition.clone()), self.depth());
                let outcome = self.test(key);
                self.queue.extend(outcome.clone().err().map(Event::Trace));
                if self.depth() != depth {
                    let why = "the breakpoint's condition stopped inside a call";
                    return Some(Ending::Failed(self.machine.report("breakpoint", why)));
                }
                outcome.unwrap_or(true)
            }
        };
        (holds || is_step).then_some(Ending::Paused { statement, is_step })
    }

    /// Evaluates the condition of a breakpoint, or fails with a message.
    fn test(&mut self, key: (usize, String)) -> Result<bool, String> {
        /// Enough for a condition that calls a function.
        const BUDGET: i64 = 1_000_000;
        let (position, steps) = (self.machine.position(), self.machine.devices().steps);
        let start = match self.conditions.get(&key) {
            Some(&start) => start,
            None => self
                .add_command(&test_of(&key.1))
                .map_err(|rejected| rejected.render(false))?,
        };
        self.conditions.insert(key, start);
        self.machine.set_position(start);
        self.machine.devices().tracing = false;
        let event = self.machine.run(BUDGET);
        self.machine.set_position(position);
        self.machine.devices().steps = steps;
        match event {
            Event::Ended(Ending::Stopped(_)) => Ok(true),
            Event::Ended(Ending::Finished(_)) => Ok(false),
            Event::Ended(Ending::Failed(fault)) | Event::Warning(fault) => {
                Err(messages::render(&fault, self.program(), false))
            }
            _ => Err("the condition of this breakpoint waits, or takes too long".into()),
        }
    }

    /// Notes whether the program can go on after this ending, and from where.
    fn end(&mut self, ending: Ending) -> Ending {
        (self.step_depth, self.stopped_before) = (None, None);
        if !self.is_debugged {
            return ending;
        }
        let mut seen = None;
        let can_go_on = match &ending {
            Ending::Paused { statement, .. } => {
                let start = self.machine.code().starts[*statement];
                self.machine.set_position(start);
                seen = Some(*statement);
                true
            }
            Ending::Interrupted(_) => {
                seen = self.run_to_next_statement();
                true
            }
            Ending::Stopped(note) if self.program().listing.line_at(note.span).is_none() => {
                return ending;
            }
            Ending::Stopped(_) | Ending::InputEnded(_) => true,
            Ending::Finished(_) | Ending::Failed(_) | Ending::Chain(_) | Ending::OutputClosed => {
                false
            }
        };
        let position = self.machine.position();
        let first_command = self.machine.code().starts[self.program.statements.len()];
        if self.commands.is_empty() || position < first_command {
            self.paused = can_go_on.then_some(Pause { position, seen });
            self.hidden_screen = None;
        }
        ending
    }

    /// A command would overwrite the half-finished work of a statement, so none may be left.
    /// Gives the statement that will run next, if it has already been looked at.
    fn run_to_next_statement(&mut self) -> Option<usize> {
        let code = Rc::clone(self.machine.code());
        self.machine.devices().tracing = true;
        for _ in 0..1000 {
            let position = self.machine.position();
            let (restart, statement) = match self.machine.run(1000) {
                Event::Statement(next) => (code.starts[next], None),
                // A statement that waits for something starts again.
                Event::Ask(_) => {
                    let statement = self.statement_at(self.machine.position());
                    (code.starts[statement], Some(statement))
                }
                // Leave an error or the end for when the program goes on.
                Event::Ended(Ending::Failed(_)) => (self.machine.position(), None),
                Event::Ended(_) => (position, None),
                _ => continue,
            };
            self.machine.set_position(restart);
            return statement;
        }
        None
    }

    fn statement_at(&self, position: Address) -> usize {
        let starts = &self.machine.code().starts;
        starts
            .partition_point(|&start| start <= position)
            .saturating_sub(1)
    }

    /// While tracing, it also queues a line for each random number that is drawn.
    fn run_machine(&mut self, budget: i64) -> Event {
        if !self.watch.trace {
            return self.machine.run(budget);
        }
        let recorded = self.machine.devices().random.log.replace(Vec::new());
        let event = self.machine.run(budget);
        let log = &mut self.machine.devices().random.log;
        let drawn = log.take().unwrap_or_default();
        self.queue.extend(
            drawn
                .iter()
                .map(|&number| Event::Trace(format!("    RND drew {}", number as f32))),
        );
        *log = recorded.map(|old| [old, drawn].concat());
        event
    }
}

/// The command whose ending says whether a condition holds.
fn test_of(condition: &str) -> String {
    format!("IF {condition} THEN STOP")
}

impl Steps for Run {
    fn machine(&mut self) -> &mut dyn Machine {
        &mut *self.machine
    }

    fn advance(&mut self, budget: i64) -> Event {
        /// About what it costs to look at one statement, in jumps.
        const LOOK: i64 = 10;
        for _ in 0..=budget / LOOK {
            if let Some(event) = self.queue.pop_front() {
                return event;
            }
            self.machine.devices().tracing = self.watch.is_active()
                || self.step_depth.is_some()
                || self.stopped_before.is_some();
            match self.run_machine(budget) {
                Event::Statement(statement) => self.before_statement(statement),
                Event::Assigned(text) if self.watch.trace => {
                    self.queue
                        .push_back(Event::Trace(format!("    {}", printable(&text))));
                }
                Event::Assigned(_) => {}
                Event::Ended(ending) => {
                    let ending = self.end(ending);
                    self.queue.push_back(Event::Ended(ending));
                    break;
                }
                event => return event,
            }
            if !self.machine.devices().printer.text.is_empty() {
                break;
            }
        }
        self.queue.pop_front().unwrap_or(Event::Busy)
    }

    fn halt(&mut self, halt: Halt) -> Ending {
        if let Some(Event::Ended(ending)) = std::mem::take(&mut self.queue).pop_back() {
            return ending;
        }
        let ending = self.machine.halt(halt);
        self.end(ending)
    }
}
