//! LOAD and SAVE.

use std::path::{Path, PathBuf};

use language::detect::with_declaration;
use language::diagnostic::{Cause, printable};

use super::state::{Done, Prompt};
use super::workspace::{OnDisk, Workspace};
use crate::messages;

impl Prompt<'_> {
    pub(super) fn load(&mut self, argument: &str) -> Done {
        let named = file_name(argument).ok_or("LOAD needs the name of a file")?;
        let path = self.completed(named);
        let is_file = self.host.is_file(&path);
        // A bundled game goes by its bare name.
        let found = if is_file { &path } else { named };
        let bytes = self.host.read_listing(found)?;
        let program = messages::parse(&found.to_string_lossy(), &bytes, self.dialect)?;
        let problems = &program.listing.problems;
        if problems.iter().any(|problem| problem.code == Cause::Limit) {
            self.admit(&program)?;
        }
        if !self.may_discard()? {
            return Ok(());
        }
        self.show_warnings(&program);
        let (mut workspace, listing) = (Workspace::of(&program), &program.listing);
        // Neither tokens nor a code page will be left in the text to show the dialect.
        if listing.source.is_tokenised || listing.source.is_from_pc {
            workspace.dialect = Some(program.rules.dialect);
        }
        workspace.on_disk = if !is_file {
            OnDisk::Nothing
        } else if program.listing.source.is_tokenised {
            OnDisk::Unlike("is tokenised, and would become text")
        } else if !program.listing.source.warnings.is_empty() {
            OnDisk::Unlike("has bytes that could not be loaded")
        } else if !workspace.is_unnumbered() && listing.written.len() > listing.lines.len() {
            OnDisk::Unlike("repeats a line number, and only the last such line would be kept")
        } else {
            OnDisk::Same(bytes)
        };
        workspace.path = Some(path);
        self.replace_workspace(workspace);
        Ok(())
    }

    pub(super) fn save(&mut self, argument: &str) -> Done {
        let named = file_name(argument).map(|name| self.completed(name));
        let path = named
            .or(self.workspace.path.clone())
            .ok_or("SAVE needs the name of a file")?;
        let name = printable(&path.to_string_lossy());
        if let Some(doubt) = self.doubt_about_replacing(&path)
            && !self.confirm(&format!("{name} {doubt}. Replace it?"))?
        {
            return Ok(());
        }
        let (text, mut added) = (self.workspace.text(), String::new());
        let written = match self.dialect.or(self.workspace.dialect) {
            Some(_) => with_declaration(&text, self.program()?.rules.dialect),
            None => text.clone(),
        };
        if written != text {
            added += ", with a REM DIALECT so that it runs as it does here";
        }
        let bytes = written.into_bytes();
        self.host.write_listing(&path, &bytes)?;
        self.host.say(&format!("saved {name}{added}"));
        self.workspace.path = Some(path);
        self.workspace.on_disk = OnDisk::Same(bytes);
        self.workspace.is_changed = false;
        Ok(())
    }

    /// Why saving at `path` could lose something that the user has not seen.
    fn doubt_about_replacing(&mut self, path: &Path) -> Option<&'static str> {
        if !self.host.is_file(path) {
            return None;
        }
        if self.workspace.path.as_deref() != Some(path) {
            return Some("exists");
        }
        match &self.workspace.on_disk {
            OnDisk::Nothing => Some("exists"),
            OnDisk::Unlike(how) => Some(how),
            OnDisk::Same(old) if self.host.read_listing(path).as_ref() == Ok(old) => None,
            OnDisk::Same(_) => Some("has changed on disk since it was loaded or saved"),
        }
    }

    /// Adds `.bas`, unless the name has an extension or is a file as it stands.
    fn completed(&self, name: &Path) -> PathBuf {
        if name.extension().is_some() || self.host.is_file(name) {
            name.into()
        } else {
            name.with_extension("bas")
        }
    }
}

fn file_name(argument: &str) -> Option<&Path> {
    let name = argument.trim_matches(['"', '“', '”']);
    (!name.is_empty()).then(|| Path::new(name))
}
