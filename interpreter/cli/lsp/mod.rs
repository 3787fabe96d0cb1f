//! `retrobasic lsp`: a language server on stdin and stdout, for any editor.

mod document;
mod requests;

use std::collections::HashMap;
use std::error::Error;

use language::dialects::Dialect;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::output::Outcome;
use document::Document;

pub fn serve(dialect: Option<Dialect>) -> Outcome {
    let (connection, threads) = Connection::stdio();
    let mut server = Server {
        dialect,
        documents: HashMap::new(),
    };
    let status = server.converse(&connection);
    // The thread that reads may be waiting still, so it is not joined after a failure.
    let status = status.map_err(|error| format!("lsp: {error}"))?;
    drop(connection);
    threads.join().map_err(|error| format!("lsp: {error}"))?;
    Ok(status)
}

struct Server {
    dialect: Option<Dialect>,
    /// By URI.
    documents: HashMap<String, Document>,
}

impl Server {
    /// Gives the exit status, which the protocol makes 1 unless there was a shutdown.
    fn converse(&mut self, connection: &Connection) -> Result<u8, Box<dyn Error>> {
        connection.initialize(requests::capabilities())?;
        for message in &connection.receiver {
            match message {
                Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(0),
                Message::Request(request) => connection.sender.send(self.answer(request).into())?,
                Message::Notification(notification) => {
                    if let Some(diagnostics) = self.follow(notification) {
                        connection.sender.send(diagnostics.into())?;
                    }
                }
                Message::Response(_) => {}
            }
        }
        Ok(1)
    }

    /// Takes in a document's new text, and gives its diagnostics.
    fn follow(&mut self, Notification { method, params }: Notification) -> Option<Notification> {
        let uri = uri_in(&params);
        let text = match &*method {
            "textDocument/didOpen" => Some(&params["textDocument"]),
            "textDocument/didChange" => {
                params["contentChanges"].as_array().and_then(|it| it.last())
            }
            "textDocument/didClose" => None,
            _ => return None,
        };
        match text.and_then(|holder| holder["text"].as_str()) {
            Some(text) => self
                .documents
                .insert(uri.into(), Document::new(uri, text, self.dialect)),
            None => self.documents.remove(uri),
        };
        let found = self.documents.get(uri).map(Document::diagnostics);
        let params = json!({ "uri": uri, "diagnostics": found.unwrap_or_default() });
        Some(Notification::new(
            "textDocument/publishDiagnostics".into(),
            params,
        ))
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let Some(handler) = requests::handler(&method) else {
            let message = format!("there is no request `{method}`");
            return Response::new_err(id, ErrorCode::MethodNotFound as i32, message);
        };
        let document = self.documents.get(uri_in(&params));
        Response::new_ok(id, document.and_then(|document| handler(document, &params)))
    }
}

fn uri_in(params: &Value) -> &str {
    params["textDocument"]["uri"].as_str().unwrap_or_default()
}
