//! What the player and the tools share: reading a request, and places and findings as JSON.

use language::diagnostic::{Diagnostic, excerpt, printable};
use language::dialects::Dialect;
use language::resolve::Program;
use language::source::{Source, Span};
use language::{detect, include};
use serde_json::{Value, json};

/// The error is a message for the user.
pub type Reply = Result<Value, String>;

/// Passes the request's name and fields to `handle`.
pub fn serve(request: &[u8], handle: impl FnOnce(&str, &Value) -> Reply) -> String {
    let reply = serde_json::from_slice::<Value>(request)
        .map_err(|error| error.to_string())
        .and_then(|request| handle(text(&request, "request")?, &request));
    match reply {
        Ok(value) => format!(r#"{{"value":{value}}}"#),
        Err(message) => json!({ "error": message }).to_string(),
    }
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

/// `None` leaves the choice to the listing.
pub fn dialect(request: &Value) -> Result<Option<Dialect>, String> {
    match text(request, "dialect")? {
        "" => Ok(None),
        name => match Dialect::named(name) {
            None => Err(format!("there is no dialect `{}`", excerpt(name))),
            found => Ok(found),
        },
    }
}

/// Parses the listing in a request, with those of the request's `programs` that it includes.
pub fn program(request: &Value) -> Result<(Program, Places), String> {
    let (program, places) = program_alone(request)?;
    let program = include::expand(program, &mut |wanted| match supplied(request, wanted) {
        Some(text) => Ok((wanted.into(), text.into())),
        None => play::games::library(wanted)
            .map_err(|_| format!("INCLUDE finds no program `{}`", excerpt(wanted))),
    });
    Ok((program, places))
}

/// The text of one of the request's `programs`, by the name of its file.
pub fn supplied<'a>(request: &'a Value, file: &str) -> Option<&'a str> {
    let is_wanted = |pair: &&Value| {
        pair[0]
            .as_str()
            .is_some_and(|it| include::file_name(it) == file)
    };
    request["programs"].as_array()?.iter().find(is_wanted)?[1].as_str()
}

pub fn program_alone(request: &Value) -> Result<(Program, Places), String> {
    let dialect = dialect(request)?;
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

    pub fn byte(&self, offset: u32) -> u32 {
        let byte = self.units.partition_point(|&unit| unit < offset);
        byte.min(self.units.len() - 1) as u32
    }

    pub fn span(&self, span: Span) -> Value {
        json!({ "from": self.offset(span.start), "to": self.offset(span.end) })
    }

    pub fn finding(&self, finding: &Diagnostic, program: &Program) -> Value {
        let finding = finding.in_own_text(&program.listing);
        let notes: Vec<String> = finding.notes.iter().map(|note| for_page(note)).collect();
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
            "message": for_page(&finding.message),
            "notes": notes,
            "help": finding.help.as_deref().map(for_page),
            "fix": fix,
        })
    }

    pub fn findings(&self, findings: &[Diagnostic], program: &Program) -> Value {
        let all = findings.iter();
        all.map(|finding| self.finding(finding, program)).collect()
    }
}

/// A message that names the page's controls in place of the command's flags.
fn for_page(message: &str) -> String {
    printable(message)
        .replace("--dialect overrides", "the Dialect menu overrides")
        .replace("--dialect ", "the Dialect menu's ")
        .replace("--max-memory", "the page")
}

pub fn line_label(span: Span, program: &Program) -> Option<u32> {
    let listing = &program.listing;
    listing.line_at(span).map(|line| listing.label(line))
}
