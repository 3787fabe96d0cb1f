//! What the player and the tools share: reading a request, and places and findings as JSON.

use language::detect;
use language::diagnostic::{Diagnostic, excerpt, printable};
use language::dialects::Dialect;
use language::resolve::Program;
use language::source::{Source, Span};
use serde_json::{Value, json};

/// The error is a message for the user.
pub type Reply = Result<Value, String>;

/// Passes the request's name and fields to `handle`.
pub fn serve(request: &[u8], handle: impl FnOnce(&str, &Value) -> Reply) -> String {
    let reply = serde_json::from_slice::<Value>(request)
        .map_err(|error| error.to_string())
        .and_then(|request| handle(text(&request, "request")?, &request));
    match reply {
        Ok(value) => json!({ "value": value }),
        Err(message) => json!({ "error": message }),
    }
    .to_string()
}

pub fn text<'a>(fields: &'a Value, name: &str) -> Result<&'a str, String> {
    fields[name].as_str().ok_or_else(|| missing(name))
}

pub fn number(fields: &Value, name: &str) -> Result<f64, String> {
    fields[name].as_f64().ok_or_else(|| missing(name))
}

pub fn numbers(fields: &Value, name: &str) -> Result<Vec<f64>, String> {
    let list = fields[name].as_array().ok_or_else(|| missing(name))?;
    let numbers: Option<_> = list.iter().map(Value::as_f64).collect();
    numbers.ok_or_else(|| missing(name))
}

fn missing(name: &str) -> String {
    format!("the request lacks `{name}`")
}

/// Parses the listing in a request.
pub fn program(request: &Value) -> Result<(Program, Places), String> {
    let dialect = match text(request, "dialect")? {
        "" => None,
        name => {
            let mut all = Dialect::ALL.into_iter();
            let found = all.find(|dialect| dialect.rules().name == name);
            Some(found.ok_or(format!("there is no dialect `{}`", excerpt(name)))?)
        }
    };
    let listing = text(request, "text")?;
    let source = Source::decode(text(request, "name")?, listing.as_bytes())?;
    let places = Places::new(listing, &source);
    Ok((detect::parse(source, dialect), places))
}

/// Turns the bytes that a [`Span`] counts into the UTF-16 units that JavaScript counts.
pub struct Places {
    /// The offset in units of each byte of the source, and of its end.
    units: Vec<u32>,
}

impl Places {
    fn new(listing: &str, source: &Source) -> Self {
        // The source has lost any byte-order mark.
        let mut offset = u32::from(listing.starts_with('\u{feff}'));
        let mut units = Vec::with_capacity(source.text.len() + 1);
        for character in source.text.chars() {
            units.resize(units.len() + character.len_utf8(), offset);
            offset += character.len_utf16() as u32;
        }
        units.push(offset);
        Self { units }
    }

    pub fn offset(&self, byte: u32) -> u32 {
        self.units[(byte as usize).min(self.units.len() - 1)]
    }

    pub fn span(&self, span: Span) -> Value {
        json!({ "from": self.offset(span.start), "to": self.offset(span.end) })
    }

    pub fn finding(&self, finding: &Diagnostic, program: &Program) -> Value {
        let notes: Vec<String> = finding.notes.iter().map(|note| printable(note)).collect();
        let fix = finding.fix.as_ref().map(|fix| {
            let mut change = self.span(fix.span);
            change["text"] = fix.replacement.as_str().into();
            change
        });
        json!({
            "from": self.offset(finding.span.start),
            "to": self.offset(finding.span.end),
            "severity": finding.severity.name(),
            "line": line_label(finding.span, program),
            "message": printable(&finding.message),
            "notes": notes,
            "help": finding.help.as_deref().map(printable),
            "fix": fix,
        })
    }

    pub fn findings(&self, findings: &[Diagnostic], program: &Program) -> Value {
        let all = findings.iter();
        all.map(|finding| self.finding(finding, program)).collect()
    }
}

pub fn line_label(span: Span, program: &Program) -> Option<u32> {
    let listing = &program.listing;
    listing.line_at(span).map(|line| listing.label(line))
}
