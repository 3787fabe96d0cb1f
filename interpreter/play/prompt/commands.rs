//! The prompt's loop, and its own commands. Anything else is BASIC, and runs at once.

use analysis::editor::{self, Entry, Reference};
use language::diagnostic::printable;
use language::dialects::Dialect;
use language::syntax::literal::is_space;

use super::arguments::{first_word, split_number};
use super::host::Typed;
use super::state::{Done, Prompt};
use super::workspace::Workspace;

const MANUAL: &str = include_str!("../../../docs/prompt.md");

impl Prompt<'_> {
    /// Takes lines until the user leaves.
    pub fn converse(&mut self) -> Done {
        self.host.say("READY");
        while !self.is_leaving {
            let typed = match self.put_back.take() {
                Some(line) => Typed::Line(line),
                None => self.host.read("", "")?,
            };
            match typed {
                Typed::Line(line) => self.enter(&line),
                Typed::Cancelled => {}
                Typed::Ended if self.host.is_typed() => self.enter("BYE"),
                Typed::Ended => {
                    if self.workspace.has_unsaved_work() {
                        self.host
                            .say("the input has ended, and the program was not saved");
                    }
                    break;
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, line: &str) {
        if line.chars().all(is_space) {
            return;
        }
        let is_numbered = split_number(line).is_some();
        let outcome = if is_numbered {
            self.store(line)
        } else {
            self.obey(line.trim_matches(is_space))
        };
        if let Err(message) = outcome {
            self.host.say(&format!("error: {}", printable(&message)));
        }
        if !is_numbered && !self.is_leaving {
            self.host.say("READY");
        }
    }

    fn obey(&mut self, line: &str) -> Done {
        let (word, rest) = first_word(line);
        match (&*word, rest) {
            // `LIST=5` is an assignment.
            _ if rest.starts_with(['=', '$', '%', '!', '#', '(', '_']) => self.execute(line)?,
            ("RUN", _) => self.run(rest)?,
            ("CONT", "") => self.resume()?,
            ("STEP", _) => self.step(rest)?,
            ("BREAK", _) => self.set_breakpoint(rest)?,
            ("VARS", "") => self.show_variables()?,
            ("CALLS" | "WHERE", "") => self.show_calls()?,
            ("SCREEN", "") => self.show_screen()?,
            ("TRON" | "TROFF", "") => self.trace = word == "TRON",
            ("LIST", _) => self.list(rest)?,
            ("DELETE" | "EDIT", "") => return Err(format!("{word} needs a line number")),
            ("DELETE", _) => self.delete(rest)?,
            ("EDIT", _) => self.edit(rest)?,
            ("AUTO", _) => self.auto(rest)?,
            ("RENUM", _) => self.renumber(rest)?,
            ("CHECK", "") => self.check()?,
            ("NEW", "") => {
                if self.may_discard()? {
                    self.replace_workspace(Workspace::default());
                }
            }
            ("LOAD", _) => self.load(rest)?,
            ("SAVE", _) => self.save(rest)?,
            ("HELP", _) => self.help(rest)?,
            ("BYE" | "QUIT" | "EXIT" | "SYSTEM", "") => self.is_leaving |= self.may_discard()?,
            ("OPTION", _) if rest.eq_ignore_ascii_case("EXTENDED") => {
                (self.dialect, self.run) = (Some(Dialect::Extended), None);
                self.host.say(
                    "extended from now on; a program to be saved needs OPTION EXTENDED as its \
                     first line",
                );
            }
            _ => self.execute(line)?,
        }
        Ok(())
    }

    fn help(&mut self, word: &str) -> Done {
        let mut entries = editor::entries(MANUAL);
        if word.is_empty() {
            self.show(
                "A line with a number is stored, a bare number deletes that line, and anything \
                 else runs at once.\n\n",
            )?;
        } else {
            entries.retain(|entry| entry.mentions(word));
            entries.extend(Reference::new(&self.program()?.rules).about(word));
        }
        for other in [Dialect::Extended].into_iter().chain(Dialect::ALL) {
            if entries.is_empty() {
                entries = Reference::new(&other.rules()).about(word);
                if !entries.is_empty() {
                    self.show(&format!("In {}:", other.name()))?;
                }
            }
        }
        if entries.is_empty() {
            return Err(format!("there is no help on `{}`", word.to_uppercase()));
        }
        self.show(&entries.iter().map(Entry::as_text).collect::<String>())
    }
}
