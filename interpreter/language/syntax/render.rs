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
        moved.fix = moved
            .fix
            .filter(|fix| listing.included_at(fix.span).is_none());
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
        let headline = self.headline(listing);
        format!("{file}:{row}:{column}: {severity}: {headline}")
    }

    /// The message, the source with a caret, and the notes, without a final line end.
    pub fn render(&self, listing: &Listing, colour: bool) -> String {
        let source = &listing.source;
        let row = source.row_of(self.span);
        let whole = source.rows[row];
        let offset = |at: u32| printable(source.row_up_to(row, at)).len();
        let marked = offset(self.span.start)..offset(self.span.end);
        let snippet = Snippet::source(printable(source.slice(whole)))
            .line_start(listing.position(self.span).0)
            .path(printable(listing.file_at(self.span)))
            .annotation(AnnotationKind::Primary.span(marked));
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let notes = self.notes.iter().map(|note| (Level::NOTE, note));
        let footers = notes.chain(self.help.iter().map(|help| (Level::HELP, help)));
        let footers = footers.map(|(level, text)| level.message(printable(text)));
        let title = level
            .primary_title(self.headline(listing))
            .id(self.code.name());
        let renderer = match colour {
            true => Renderer::styled(),
            false => Renderer::plain(),
        };
        renderer.render(&[title.element(snippet).elements(footers)])
    }
}
