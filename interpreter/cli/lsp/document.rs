//! An open file, and its places in the protocol's terms: rows from 0, and UTF-16 units in them.

use language::detect;
use language::diagnostic::{Cause, Diagnostic, Severity, printable};
use language::dialects::Dialect;
use language::include;
use language::resolve::Program;
use language::source::{Source, Span};
use serde_json::{Value, json};
use std::path::PathBuf;

use crate::beside;

pub struct Document {
    pub uri: String,
    pub program: Program,
    pub findings: Vec<Diagnostic>,
}

impl Document {
    pub fn new(uri: &str, text: &str, dialect: Option<Dialect>) -> Self {
        let source = Source::decode(uri, text.as_bytes());
        let refusal = source.as_ref().err().cloned();
        let source = source.or_else(|_| Source::decode(uri, b""));
        let program = detect::parse(source.expect("an empty file is text"), dialect);
        let program = include::expand(program, &mut |wanted| {
            beside::listing(&path_of(uri), wanted)
        });
        let findings = match refusal {
            Some(why) => vec![Diagnostic::error(
                Cause::Other("unreadable"),
                Span::default(),
                why,
            )],
            None => analysis::check(&program),
        };
        Self {
            uri: uri.into(),
            findings: findings
                .iter()
                .map(|it| it.in_own_text(&program.listing))
                .collect(),
            program,
        }
    }

    pub fn diagnostics(&self) -> Vec<Value> {
        self.findings.iter().map(|it| self.diagnostic(it)).collect()
    }

    pub fn diagnostic(&self, finding: &Diagnostic) -> Value {
        let lines = [&finding.message].into_iter().chain(&finding.notes);
        let lines: Vec<String> = lines.chain(&finding.help).map(|it| printable(it)).collect();
        json!({
            "range": self.range(finding.span),
            "severity": match finding.severity {
                Severity::Error => 1,
                Severity::Warning => 2,
                Severity::Note => 3,
            },
            "code": finding.code.name(),
            "source": "retrobasic",
            "message": lines.join("\n"),
        })
    }

    pub fn row_and_column(&self, offset: u32) -> (usize, usize) {
        let source = &self.program.listing.source;
        let row = source.row_of(Span::new(offset as usize, offset as usize));
        (row, source.row_up_to(row, offset).encode_utf16().count())
    }

    pub fn is_own(&self, span: Span) -> bool {
        self.program.listing.included_at(span).is_none()
    }

    pub fn range(&self, span: Span) -> Value {
        let span = self.program.listing.in_own_text(span);
        let [start, end] = [span.start, span.end].map(|offset| {
            let (line, character) = self.row_and_column(offset);
            json!({ "line": line, "character": character })
        });
        json!({ "start": start, "end": end })
    }

    /// A column past the end of its row means that end.
    pub fn offset(&self, position: &Value) -> Option<u32> {
        let source = &self.program.listing.source;
        let row = *source.rows.get(position["line"].as_u64()? as usize)?;
        let (column, mut units) = (position["character"].as_u64()? as usize, 0);
        let found = source.slice(row).char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > column
        });
        Some(found.map_or(row.end, |(at, _)| row.start + at as u32))
    }
}

/// The path in a `file:` URI, in which `%20` is a space.
fn path_of(uri: &str) -> PathBuf {
    let root = if cfg!(windows) { "file:///" } else { "file://" };
    let mut parts = uri.strip_prefix(root).unwrap_or_default().split('%');
    let mut bytes: Vec<u8> = parts.next().unwrap_or_default().into();
    for (code, rest) in parts.filter_map(|part| part.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(code, 16).into_iter().chain(rest.bytes()));
    }
    String::from_utf8_lossy(&bytes).into_owned().into()
}
