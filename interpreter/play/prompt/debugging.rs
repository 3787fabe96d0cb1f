//! The commands that run the program, pause it and look into it.

use std::rc::Rc;

use language::diagnostic::printable;
use language::resolve::Program;
use vm::Variable;

use super::arguments::first_word;
use super::places::{Place, first_statement, line_named};
use super::state::{Done, Prompt};
use crate::messages::epilogue;
use crate::run::Run;
use crate::watch::{Stride, place};
use crate::world::Steps;

const NOT_PAUSED: &str = "there is nothing to continue; use RUN";

impl Prompt<'_> {
    pub(super) fn run(&mut self, from: &str) -> Done {
        let program = self.runnable_program()?;
        if let Ok(number) = from.parse() {
            first_statement(&program, &Place { file: None, number })?;
        }
        self.start(program)?;
        if from.is_empty() {
            return self.go();
        }
        self.execute(&format!("GOTO {from}"))
    }

    /// Runs a line of BASIC on the program's own variables.
    pub(super) fn execute(&mut self, command: &str) -> Done {
        if let Err(rejected) = self.current_run()?.execute(command) {
            self.host.say(&rejected.render(self.host.has_colour()));
            return Ok(());
        }
        self.go()
    }

    pub(super) fn resume(&mut self) -> Done {
        if !self.run.as_mut().is_some_and(Run::resume) {
            return Err(NOT_PAUSED.into());
        }
        self.go()
    }

    /// Runs one line, or pauses before the first if the program is not under way.
    pub(super) fn step(&mut self, how: &str) -> Done {
        let stride = match &*how.to_uppercase() {
            "" | "IN" | "INTO" => Stride::Into,
            "OVER" => Stride::Over,
            "OUT" => Stride::Out,
            _ => return Err("expected STEP, STEP OVER or STEP OUT".into()),
        };
        let paused = self.run.as_ref().filter(|run| run.is_paused());
        if stride == Stride::Out && paused.is_none_or(|run| run.depth() == 0) {
            return Err("there is no call to step out of".into());
        }
        if !self.run.as_mut().is_some_and(Run::resume) {
            let program = self.runnable_program()?;
            self.start(program)?;
        }
        self.current_run()?.pause_after(stride);
        self.go()
    }

    pub(super) fn set_breakpoint(&mut self, arguments: &str) -> Done {
        if arguments.eq_ignore_ascii_case("OFF") {
            self.breakpoints.clear();
        } else if !arguments.is_empty() {
            let (name, rest) = arguments.split_once(' ').unwrap_or((arguments, ""));
            let line = line_named(&self.program()?, name)?;
            match first_word(rest) {
                (word, "") if word.is_empty() => _ = self.breakpoints.insert(line, None),
                (word, "") if word == "OFF" => _ = self.breakpoints.remove(&line),
                (word, condition) if word == "IF" => {
                    if let Err(rejected) = self.current_run()?.check_condition(condition) {
                        self.host.say(&rejected.render(self.host.has_colour()));
                        return Ok(());
                    }
                    self.breakpoints.insert(line, Some(condition.into()));
                }
                _ => return Err(format!("expected IF or OFF after `{name}`")),
            }
        }
        let shown = |(line, condition): (&Place, &Option<String>)| match condition {
            Some(condition) => format!("{line} IF {condition}"),
            None => line.to_string(),
        };
        let mut all: Vec<String> = self.breakpoints.iter().map(shown).collect();
        if all.is_empty() {
            all.push("none".into());
        }
        self.host.say(&format!("breakpoints: {}", all.join(", ")));
        Ok(())
    }

    pub(super) fn show_variables(&mut self) -> Done {
        let run = self
            .run
            .as_mut()
            .ok_or("nothing has run, so there are no variables")?;
        let (variables, program) = (run.machine().variables(0), run.program());
        let is_local = |it: &Variable| program.symbol(it.symbol).scope.owner().is_some();
        let locals = variables.iter().filter(|it| is_local(it));
        let hidden: Vec<&String> = locals.map(|it| &it.name).collect();
        let rows = variables.iter().map(|it| {
            let is_hidden = !is_local(it) && hidden.contains(&&it.name);
            let whose = if is_hidden { " (main program)" } else { "" };
            printable(&format!("{}{whose} = {}", it.name, it.value)) + "\n"
        });
        let text: String = rows.collect();
        self.show(&text)
    }

    /// Where the program is, and the calls that led there.
    pub(super) fn show_calls(&mut self) -> Done {
        let run = self
            .run
            .as_mut()
            .ok_or("nothing has run, so there are no calls")?;
        let mut rows = run.machine().report("", "").notes;
        match run.statement() {
            Some(at) => rows.insert(0, format!("at line {}", place(run.program(), at))),
            None if rows.is_empty() => return Err("the program is not under way".into()),
            None => {}
        }
        self.show(&rows.join("\n"))
    }

    pub(super) fn show_screen(&mut self) -> Done {
        let screen = self.run.as_mut().and_then(Run::screen);
        self.host
            .show_screen(screen.ok_or("the program has not drawn a screen")?)
    }

    fn runnable_program(&mut self) -> Result<Program, String> {
        let program = self.program()?;
        self.show_warnings(&program);
        self.admit(&program)?;
        Ok(program)
    }

    fn start(&mut self, program: Program) -> Done {
        let path = self.workspace.path.clone().unwrap_or_default();
        let mut settings = self.host.prepare(&program, &path)?;
        settings.arguments = vec![self.workspace.name()];
        self.run = Some(Run::debugged(Rc::new(program), settings));
        Ok(())
    }

    /// The run that holds the variables. It is a new one if there is none.
    fn current_run(&mut self) -> Result<&mut Run, String> {
        if self.run.is_none() {
            self.start(self.program()?)?;
        }
        self.run.as_mut().ok_or(NOT_PAUSED.into())
    }

    fn go(&mut self) -> Done {
        let run = self.run.as_mut().ok_or(NOT_PAUSED)?;
        let program = Rc::clone(run.program());
        run.watch.trace = self.trace;
        run.watch.breakpoints.clear();
        for (line, condition) in &self.breakpoints {
            // Its line may have been deleted since.
            if let Ok(statement) = first_statement(&program, line) {
                run.watch.breakpoints.insert(statement, condition.clone());
            }
        }
        let ending = self.host.drive(run);
        if let Some(message) = epilogue(&ending, run.program(), self.host.has_colour()) {
            self.host.say(&message);
        }
        Ok(())
    }
}
