//! What the editor asks about a listing.

use analysis::editor::{self, Entry, Highlight, Reference};
use language::detect;
use language::diagnostic::Cause;
use language::dialects::Dialect;
use language::dialects::rules::Unnumbered;
use language::include;
use language::resolve::Program;
use language::source::{Source, Span};
use play::files::named;
use play::games::GAMES;
use port::{Language, Options, Refusal};
use serde_json::{Value, json};

use super::json::{self, Reply, number, numbers, text};

/// Serves one request.
pub fn reply_to(request: &[u8]) -> String {
    json::serve(request, |name, request| match name {
        "catalogue" => Ok(catalogue()),
        "decode" => decode(request),
        "colour" => colour(request),
        "check" => check(request),
        "help" => help(request),
        "complete" => complete(request),
        "reference" => reference(request),
        "dependencies" => dependencies(request),
        "save" => save(request),
        "port" => translate(request),
        _ => Err(format!("there is no request `{name}`")),
    })
}

fn colour(request: &Value) -> Reply {
    let (program, places) = json::program_alone(request)?;
    let token = |(span, kind): (Span, Highlight)| {
        json!([
            places.offset(span.start),
            places.offset(span.end),
            class(kind)
        ])
    };
    let tokens: Value = editor::highlight(&program).into_iter().map(token).collect();
    Ok(json!({
        "dialect": program.rules.name,
        "isNumbered": program.listing.written.iter().all(|line| line.number.is_some()),
        "tokens": tokens,
    }))
}

fn class(kind: Highlight) -> String {
    format!("{kind:?}").to_lowercase()
}

fn entries(entries: &[Entry]) -> Value {
    let entry = |entry: &Entry| json!({ "form": entry.form, "meaning": entry.meaning });
    entries.iter().map(entry).collect()
}

fn help(request: &Value) -> Reply {
    let (program, places) = json::program(request)?;
    let found = editor::help_at(&program, places.byte(number(request, "at")? as u32));
    Ok(entries(&found.unwrap_or_default().1))
}

fn complete(request: &Value) -> Reply {
    let (program, places) = json::program(request)?;
    let found = editor::complete(&program, places.byte(number(request, "at")? as u32));
    Ok(found.map_or(Value::Null, |(span, found)| {
        let options = found.iter().map(|it| {
            json!({ "label": it.label, "kind": it.kind.map(class), "help": entries(&it.help) })
        });
        json!({ "from": places.offset(span.start), "options": options.collect::<Value>() })
    }))
}

/// The tables of one section are one topic.
fn reference(request: &Value) -> Reply {
    let dialect = json::dialect(request)?.unwrap_or(Dialect::Extended);
    let mut topics: Vec<editor::Topic> = Vec::new();
    for topic in Reference::new(&dialect.rules()).topics {
        match topics
            .iter_mut()
            .find(|earlier| earlier.title == topic.title)
        {
            Some(earlier) => earlier.entries.extend(topic.entries),
            None => topics.push(topic),
        }
    }
    let topics = topics.iter().map(
        |it| json!({ "title": it.title, "example": it.example, "entries": entries(&it.entries) }),
    );
    Ok(topics.collect())
}

fn dependencies(request: &Value) -> Reply {
    let (program, _) = json::program_alone(request)?;
    let included = include::directives(&program)
        .into_iter()
        .filter_map(|(_, name)| name);
    // Every page has the bundled libraries.
    let is_bundled = |name: &String| {
        let file = include::file_name(name);
        json::supplied(request, &file).is_none() && play::games::library(&file).is_ok()
    };
    let names = named::to_chain(&program).chain(included.map(Some));
    Ok(names
        .filter(|name| !name.as_ref().is_some_and(is_bundled))
        .collect())
}

fn save(request: &Value) -> Reply {
    let (program, _) = json::program(request)?;
    Ok(detect::with_declaration(text(request, "text")?, program.rules.dialect).into())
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
    let mut source = Source::decode("", &bytes)?;
    let mut warnings = Vec::new();
    // The page keeps only text, so a byte that it could not read would be lost for good.
    if !source.is_from_pc && source.warnings.iter().any(|it| it.code == Cause::NotUtf8) {
        let latin1: String = bytes.iter().map(|&byte| char::from(byte)).collect();
        source = Source::decode("", latin1.as_bytes())?;
        warnings.push("it is not UTF-8, so it was read as Latin-1");
    }
    let program = detect::parse(source, None);
    let source = &program.listing.source;
    warnings.extend(source.warnings.iter().map(|it| it.message.as_str()));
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
    // Its text alone may not tell the dialect that its tokens or its code page did.
    let as_text = detect::parse(Source::decode("", text.as_bytes())?, None);
    let is_told = as_text.rules.dialect == program.rules.dialect;
    let dialect = if is_told { "" } else { program.rules.name };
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
    let mut findings = analysis::check(&program);
    if request["isPorting"] == true {
        findings.extend(analysis::porting_notes(&program));
    }
    Ok(places.findings(&findings, &program))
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
        data_folder: play::files::folder::data_folder(&program),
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
        Some(
            program
                .listing
                .position(program.listing.in_own_text(span))
                .0,
        )
    };
    let lines = port.lines.iter();
    let lines = lines.map(|(code, statement)| json!([code, statement.and_then(row_of)]));
    Ok(json!({ "lines": lines.collect::<Value>(), "refusals": [] }))
}
