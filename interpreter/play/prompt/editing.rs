//! The commands that show and change the program.

use language::diagnostic::{excerpt, printable};
use language::syntax::literal::is_space;

use super::arguments::{line_number, numbering, range, split_number};
use super::host::Typed;
use super::places::lines_named;
use super::state::{Done, Prompt};

impl Prompt<'_> {
    /// Stores a line that begins with its number, or deletes the line if that is all there is.
    pub(super) fn store(&mut self, line: &str) -> Done {
        let (digits, body) = split_number(line).ok_or("that line has no number")?;
        let number = line_number(digits)?;
        if self.workspace.is_unnumbered() && self.workspace.numbered_row(number).is_none() {
            return Err(format!(
                "this program has unnumbered lines, so line {number} has no place in it and was \
                 not stored; EDIT changes a row, and NEW starts another program"
            ));
        }
        if body.chars().all(is_space) {
            return self.delete(digits);
        }
        if let Some((_, more)) = self
            .workspace
            .line(number)
            .and_then(|old| old.split_once('\n'))
        {
            let more = printable(&excerpt(more));
            self.host.say(&format!(
                "the old line {number} went on with `{more}`, and that is replaced too"
            ));
        }
        self.run = None;
        self.workspace.replace(number, line)
    }

    pub(super) fn list(&mut self, argument: &str) -> Done {
        // The rows are what BREAK and EDIT go by, but a pipe gets the text alone.
        let numbers_rows = self.host.is_typed();
        let lines = match argument {
            "" if !self.workspace.is_unnumbered() => return self.show(&self.workspace.text()),
            "" => 0..=u32::MAX,
            _ => lines_named(&self.program()?, argument)?,
        };
        self.show(&self.workspace.part(lines, numbers_rows))
    }

    pub(super) fn delete(&mut self, argument: &str) -> Done {
        self.workspace.delete(range(argument)?)?;
        self.run = None;
        if self.workspace.is_unnumbered() {
            // The rows have moved.
            self.breakpoints.clear();
        }
        Ok(())
    }

    pub(super) fn edit(&mut self, argument: &str) -> Done {
        let number = line_number(argument)?;
        let line = self.workspace.line(number);
        let line = line
            .ok_or(format!("there is no line {number}"))?
            .to_string();
        if !self.host.can_edit() || line.contains(|c: char| c.is_control() && c != '\t') {
            self.show(&line)?;
            return Err(match split_number(&line) {
                Some(_) => "this line cannot be edited here; type it again".into(),
                None => "this line cannot be edited here; change the file, and LOAD it".into(),
            });
        }
        match self.host.read("", &line)? {
            Typed::Line(edited) if edited == line => {}
            Typed::Line(edited) if self.workspace.is_unnumbered() => {
                self.workspace.replace(number, &edited)?;
                self.run = None;
            }
            // It may have another number now, or none.
            Typed::Line(edited) if split_number(&edited).is_some() => self.store(&edited)?,
            Typed::Line(command) => self.put_back = Some(command),
            Typed::Cancelled | Typed::Ended => {}
        }
        Ok(())
    }

    /// Offers line numbers until one is left empty.
    pub(super) fn auto(&mut self, arguments: &str) -> Done {
        if self.workspace.is_unnumbered() {
            return Err("this program has unnumbered lines, so AUTO cannot add to it".into());
        }
        let last = self.workspace.last_number().unwrap_or(0);
        let [start, step] = numbering(arguments, [last / 10 * 10 + 10, 10])?;
        for number in (start..=u32::MAX).step_by(step as usize) {
            if self.workspace.line(number).is_some() {
                return Err(format!(
                    "line {number} exists, so AUTO has stopped; EDIT or retype it"
                ));
            }
            let Typed::Line(line) = self.host.read("", &format!("{number} "))? else {
                break;
            };
            match split_number(&line) {
                Some((_, body)) if body.chars().all(is_space) => break,
                Some(_) => self.store(&line)?,
                None => {
                    self.put_back = Some(line);
                    break;
                }
            }
        }
        Ok(())
    }
}
