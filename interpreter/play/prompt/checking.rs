//! CHECK and RENUM, which need the tools.

use analysis::Numbering;
use language::diagnostic::{Diagnostic, Severity, counted};
use language::resolve::Program;

use super::arguments::numbering;
use super::state::{Done, Prompt};

impl Prompt<'_> {
    pub(super) fn renumber(&mut self, arguments: &str) -> Done {
        let ([start, step, from], program) = (numbering(arguments, [10, 10, 0])?, self.program()?);
        if program
            .listing
            .lines
            .iter()
            .all(|line| line.number.is_none())
        {
            return Err("this program has no line numbers".into());
        }
        let text =
            analysis::renumber(&program, Numbering { start, step, from }).map_err(|errors| {
                self.show_findings(&errors, &program);
                "nothing was renumbered"
            })?;
        let renumbered = self.parse(&text)?;
        self.replace_workspace(self.workspace.rewritten(&renumbered));
        Ok(())
    }

    pub(super) fn check(&mut self) -> Done {
        let program = self.program()?;
        let mut findings = analysis::check(&program);
        findings.retain(|finding| finding.severity != Severity::Note);
        self.show_findings(&findings, &program);
        let count = counted(findings.len(), "problem");
        self.host
            .say(&format!("{count} found, as {}", program.rules.name));
        Ok(())
    }

    fn show_findings(&mut self, findings: &[Diagnostic], program: &Program) {
        for finding in findings {
            let text = finding.render(&program.listing, self.host.has_colour());
            self.host.say(&(text + "\n"));
        }
    }
}
