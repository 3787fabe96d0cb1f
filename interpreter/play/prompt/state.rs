//! What the prompt remembers, and what all its commands share.

use std::collections::BTreeMap;

use language::diagnostic::printable;
use language::dialects::Dialect;
use language::include;
use language::resolve::Program;

use super::host::{Host, Typed};
use super::places::Place;
use super::workspace::Workspace;
use crate::messages;
use crate::run::Run;

/// A failure is a message for the user.
pub type Done = Result<(), String>;

pub struct Prompt<'a> {
    pub(super) host: &'a mut dyn Host,
    pub(super) dialect: Option<Dialect>,
    pub(super) workspace: Workspace,
    /// The variables, and the place to continue from. Any change to the program drops them.
    pub(super) run: Option<Run>,
    pub(super) trace: bool,
    /// Each with its condition if it has one.
    pub(super) breakpoints: BTreeMap<Place, Option<String>>,
    /// A line that was read for some other purpose, and turned out to be a command.
    pub(super) put_back: Option<String>,
    pub(super) is_leaving: bool,
}

impl<'a> Prompt<'a> {
    pub fn new(host: &'a mut dyn Host, dialect: Option<Dialect>, trace: bool) -> Self {
        Self {
            host,
            dialect,
            workspace: Workspace::default(),
            run: None,
            trace,
            breakpoints: BTreeMap::new(),
            put_back: None,
            is_leaving: false,
        }
    }

    /// Reads a text in the dialect of the program.
    pub(super) fn parse(&self, text: &str) -> Result<Program, String> {
        let dialect = self.dialect.or(self.workspace.dialect);
        messages::parse(&self.workspace.name(), text.as_bytes(), dialect)
    }

    pub(super) fn program(&self) -> Result<Program, String> {
        let path = self.workspace.path.clone().unwrap_or_default();
        let program = self.parse(&self.workspace.text())?;
        Ok(include::expand(program, &mut |wanted| {
            self.host.read_included(&path, wanted)
        }))
    }

    pub(super) fn replace_workspace(&mut self, workspace: Workspace) {
        (self.workspace, self.run) = (workspace, None);
        self.breakpoints.clear();
    }

    pub(super) fn show_warnings(&mut self, program: &Program) {
        for warning in messages::warnings(program) {
            self.host.say(&warning);
        }
    }

    pub(super) fn admit(&mut self, program: &Program) -> Done {
        messages::admit(program, self.host.has_colour(), |line| self.host.say(line))
    }

    /// Prints text from a listing, whose control characters must not reach the terminal.
    pub(super) fn show(&mut self, text: &str) -> Done {
        let cleaned = |row: &str| {
            let pieces: Vec<String> = row.split('\t').map(printable).collect();
            pieces.join("\t") + "\n"
        };
        let text = text.replace("\r\n", "\n").replace("\n\r", "\n");
        self.host
            .show(&text.lines().map(cleaned).collect::<String>())
    }

    /// Asks a question that needs a yes before work is lost.
    pub(super) fn confirm(&mut self, question: &str) -> Result<bool, String> {
        let question = format!("{} (Y/N) ", printable(question));
        Ok(match self.host.read(&question, "")? {
            Typed::Line(reply) => match &*reply.trim().to_uppercase() {
                "Y" | "YES" => true,
                "N" | "NO" | "" => false,
                _ => {
                    self.host.say("that is not a yes, so nothing was changed");
                    self.put_back = Some(reply);
                    false
                }
            },
            Typed::Cancelled => false,
            // A second Ctrl-D, or a terminal that has gone.
            Typed::Ended => {
                self.is_leaving = self.host.is_typed();
                false
            }
        })
    }

    pub(super) fn may_discard(&mut self) -> Result<bool, String> {
        Ok(!self.workspace.has_unsaved_work()
            || self.confirm("The program is not saved. Discard it?")?)
    }
}
