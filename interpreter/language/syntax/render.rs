//! Shows a diagnostic beside the listing that it is about.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::listing::Listing;
use crate::diagnostic::{Diagnostic, Severity, printable};

impl Diagnostic {
    /// The message, after the BASIC line that it is about.
    pub fn headline(&self, listing: &Listing) -> String {
        match listing.line_at(self.span) {
            Some(line) => format!("line {}: {}", listing.label(line), printable(&self.message)),
            None => printable(&self.message),
        }
    }

    /// For an editor: one about an included file is moved to the INCLUDE, and names its line.
    pub fn in_own_text(&self, listing: &Listing) -> Self {
        let mut moved = self.clone();
        moved
            .fix
            .take_if(|fix| listing.included_at(fix.span).is_some());
        if let Some(file) = listing.included_at(self.span) {
            let (name, (row, _)) = (file.file_name(), listing.position(self.span));
            moved.message = format!("in {name}, line {row}: {}", self.message);
            (moved.span, moved.fix) = (file.origin, None);
        }
        moved
    }

    /// `file:row:column: severity: message`, without a line end.
    pub fn one_line(&self, listing: &Listing) -> String {
        let (row, column) = listing.position(self.span);
        let (file, severity) = (printable(listing.file_at(self.span)), self.severity.name());
        format!(
            "{file}:{row}:{column}: {severity}: {}",
            self.headline(listing)
        )
    }

    /// The message, the source with a caret, and the notes, without a final line end.
    pub fn render(&self, listing: &Listing, colour: bool) -> String {
        let source = &listing.source;
        let row = source.row_of(self.span);
        let whole = source.rows[row];
        let offset = |at: u32| printable(source.row_up_to(row, at)).len();
        let snippet = Snippet::source(printable(source.slice(whole)))
            .line_start(listing.position(self.span).0)
            .path(printable(listing.file_at(self.span)))
            .annotation(
                AnnotationKind::Primary.span(offset(self.span.start)..offset(self.span.end)),
            );
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let group = level
            .primary_title(self.headline(listing))
            .id(self.code.name())
            .element(snippet)
            .elements(
                self.notes
                    .iter()
                    .map(|note| Level::NOTE.message(printable(note))),
            )
            .elements(
                self.help
                    .iter()
                    .map(|help| Level::HELP.message(printable(help))),
            );
        if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        }
        .render(&[group])
    }
}
