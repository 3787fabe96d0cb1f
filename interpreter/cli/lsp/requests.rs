//! The requests about a document. `analysis::editor` has the answers.

use analysis::editor::{self, Entry, Highlight, Mention};
use language::diagnostic::printable;
use serde_json::{Value, json};

use super::document::Document;

/// The protocol's nearest names, in the order of [`Highlight`].
const TOKEN_TYPES: [&str; 6] = ["keyword", "function", "number", "string", "comment", "type"];

/// The protocol's numbers for kinds of completion and of symbol.
mod kind {
    pub const FUNCTION_ITEM: u8 = 3;
    pub const VARIABLE_ITEM: u8 = 6;
    pub const KEYWORD_ITEM: u8 = 14;
    pub const FUNCTION_SYMBOL: u8 = 12;
    pub const KEY_SYMBOL: u8 = 20;
}

pub fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "hoverProvider": true,
        "completionProvider": {},
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "semanticTokensProvider": {
            "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": [] },
            "full": true,
        },
    })
}

pub fn handler(method: &str) -> Option<fn(&Document, &Value) -> Option<Value>> {
    Some(match method.strip_prefix("textDocument/")? {
        "codeAction" => fixes,
        "hover" => hover,
        "completion" => completion,
        "definition" => |document, params| locations(document, params, |it| it.is_definition),
        "references" => |document, params| {
            let with_definition = params["context"]["includeDeclaration"] != false;
            locations(document, params, |it| with_definition || !it.is_definition)
        },
        "documentSymbol" => outline,
        "semanticTokens/full" => colours,
        _ => return None,
    })
}

/// Those of the rows that the range touches, so that the cursor need not be on the very word.
fn fixes(document: &Document, params: &Value) -> Option<Value> {
    let range = &params["range"];
    let rows = range["start"]["line"].as_u64()?..=range["end"]["line"].as_u64()?;
    let actions = document.findings.iter().filter_map(|finding| {
        let (fix, (row, _)) = (
            finding.fix.as_ref()?,
            document.row_and_column(finding.span.start),
        );
        let edit = json!({ "range": document.range(fix.span), "newText": fix.replacement });
        rows.contains(&(row as u64)).then(|| {
            json!({
                "title": printable(finding.help.as_ref().unwrap_or(&finding.message)),
                "kind": "quickfix",
                "diagnostics": [document.diagnostic(finding)],
                "edit": { "changes": { &document.uri: [edit] } },
            })
        })
    });
    Some(actions.collect())
}

fn markdown(entries: &[Entry]) -> Value {
    let paragraphs = entries
        .iter()
        .map(|it| format!("{}\n\n{}", it.form, it.meaning));
    json!({ "kind": "markdown", "value": paragraphs.collect::<Vec<_>>().join("\n\n---\n\n") })
}

fn hover(document: &Document, params: &Value) -> Option<Value> {
    let offset = document.offset(&params["position"])?;
    let (span, entries) = editor::help_at(&document.program, offset)?;
    Some(json!({ "range": document.range(span), "contents": markdown(&entries) }))
}

fn completion(document: &Document, params: &Value) -> Option<Value> {
    let offset = document.offset(&params["position"])?;
    let (span, found) = editor::complete(&document.program, offset)?;
    let items = found.iter().enumerate().map(|(rank, item)| {
        json!({
            "label": item.label,
            "kind": match item.kind {
                None => kind::VARIABLE_ITEM,
                Some(Highlight::Keyword) => kind::KEYWORD_ITEM,
                Some(_) => kind::FUNCTION_ITEM,
            },
            "sortText": format!("{rank:04}"),
            // Some editors match the case, and BASIC does not.
            "filterText": document.program.text(span),
            "documentation": markdown(&item.help),
            "textEdit": { "range": document.range(span), "newText": item.label },
        })
    });
    Some(json!({ "isIncomplete": true, "items": items.collect::<Value>() }))
}

/// The mentions of whatever is at the cursor that pass a test.
fn locations(
    document: &Document,
    params: &Value,
    test: impl Fn(&Mention) -> bool,
) -> Option<Value> {
    let offset = document.offset(&params["position"])?;
    let mentions = editor::mentions(&document.program);
    let is_here = |it: &&Mention| (it.span.start..=it.span.end).contains(&offset);
    let subject = mentions.iter().rfind(is_here)?.subject;
    let found = mentions
        .iter()
        .filter(|it| it.subject == subject && test(it));
    let location = |it: &Mention| json!({ "uri": document.uri, "range": document.range(it.span) });
    Some(found.map(location).collect())
}

fn outline(document: &Document, _: &Value) -> Option<Value> {
    let sections = editor::outline(&document.program).into_iter();
    let sections = sections.filter(|section| document.is_own(section.head));
    let symbols = sections.map(|section| {
        json!({
            "name": printable(&section.name),
            "kind": if section.is_routine { kind::FUNCTION_SYMBOL } else { kind::KEY_SYMBOL },
            "range": document.range(section.whole),
            "selectionRange": document.range(section.head),
        })
    });
    Some(symbols.collect())
}

/// Five numbers for each token, with its place counted from that of the one before.
fn colours(document: &Document, _: &Value) -> Option<Value> {
    let (mut data, mut last) = (Vec::new(), (0, 0));
    let tokens = editor::highlight(&document.program).into_iter();
    for (span, kind) in tokens.filter(|&(span, _)| document.is_own(span)) {
        let (row, column) = document.row_and_column(span.start);
        let first_row = document.program.text(span).split(['\r', '\n']).next()?;
        let across = if row == last.0 {
            column - last.1
        } else {
            column
        };
        data.extend([
            row - last.0,
            across,
            first_row.encode_utf16().count(),
            kind as usize,
            0,
        ]);
        last = (row, column);
    }
    Some(json!({ "data": data }))
}
