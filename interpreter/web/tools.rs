//! What the editor asks about a listing.

use language::detect;
use language::dialects::Dialect;
use language::dialects::rules::Unnumbered;
use language::resolve::Program;
use language::source::{Source, Span};
use play::games::GAMES;
use play::help;
use port::{Language, Options, Refusal};
use serde_json::{Value, json};

use super::colours::colour;
use super::json::{self, Reply, numbers, text};

/// Serves one request.
pub fn reply_to(request: &[u8]) -> String {
    json::serve(request, |name, request| match name {
        "catalogue" => Ok(catalogue()),
        "decode" => decode(request),
        "colour" => colour(request),
        "check" => check(request),
        "help" => Ok(explain(text(request, "word")?)),
        "port" => translate(request),
        _ => Err(format!("there is no request `{name}`")),
    })
}

fn explain(word: &str) -> Value {
    let entries = help::about(word).into_iter();
    entries
        .map(|entry| json!({ "form": entry.form, "meaning": entry.meaning }))
        .collect()
}

fn catalogue() -> Value {
    let games = GAMES
        .iter()
        .map(|game| json!({ "name": game.name, "about": game.description, "text": game.source }));
    let games: Value = games.collect();
    let dialects = Dialect::ALL.map(|dialect| dialect.rules().name);
    json!({ "games": games, "dialects": dialects })
}

/// The text of a file, as the command would read it.
fn decode(request: &Value) -> Reply {
    let bytes: Vec<u8> = numbers(request, "bytes")?
        .iter()
        .map(|&byte| byte as u8)
        .collect();
    let program = detect::parse(Source::decode("", &bytes)?, None);
    let source = &program.listing.source;
    let mut warnings: Vec<&str> = source.warnings.iter().map(|w| w.message.as_str()).collect();
    let mut text = source.slice(source.rows[0]).to_string();
    let mut has_joined = false;
    for &row in &source.rows[1..] {
        let is_joined = follows_line_feed(row, &program);
        text.extend([if is_joined { " " } else { "\n" }, source.slice(row)]);
        has_joined |= is_joined;
    }
    if has_joined {
        warnings.push("each line feed inside a line has become a space");
    }
    // Its text alone may not tell the dialect that its tokens did.
    let dialect = if source.is_tokenised {
        program.rules.name
    } else {
        ""
    };
    Ok(json!({ "text": text, "warnings": warnings, "dialect": dialect }))
}

/// Whether a row is in its line only because a line feed is not a carriage return. The editor has
/// one kind of line end, and could not keep that.
fn follows_line_feed(row: Span, program: &Program) -> bool {
    let (rules, lines) = (&program.rules, &program.listing.written);
    let line = lines.get(lines.partition_point(|line| line.span.end < row.start));
    line.is_some_and(|line| line.span.start < row.start)
        && !rules.syntax.underscore_continues
        && rules.syntax.unnumbered_lines != Unnumbered::Continuation
}

fn check(request: &Value) -> Reply {
    let (program, places) = json::program(request)?;
    Ok(places.findings(&analysis::check(&program), &program))
}

fn translate(request: &Value) -> Reply {
    let (program, places) = json::program(request)?;
    let options = match text(request, "language")? {
        "rust" => Options::new(Language::Rust),
        python => Options {
            idiomatic: python == "idiomatic",
            ..Options::new(Language::Python)
        },
    };
    let options = Options {
        data_folder: play::games::data_folder(&program),
        ..options
    };
    let port = match port::translate(&program, &options) {
        Ok(port) => port,
        Err(Refusal::Listing(refusals)) => {
            return Ok(json!({ "lines": [], "refusals": places.findings(&refusals, &program) }));
        }
        Err(Refusal::Names(why) | Refusal::Options(why)) => return Err(why),
    };
    let row_of = |statement: usize| {
        let span = program.statements.get(statement)?.span;
        Some(program.listing.source.row_of(span) + 1)
    };
    let lines = port.lines.iter();
    let lines = lines.map(|(code, statement)| json!([code, statement.and_then(row_of)]));
    Ok(json!({ "lines": lines.collect::<Value>(), "refusals": [] }))
}
