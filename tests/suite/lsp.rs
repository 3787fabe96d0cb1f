//! The language server, as an editor talks to it. The page's help comes from the same code.

use serde_json::{Value, json};

use crate::support::Folder;

const URI: &str = "file:///game.bas";

/// What the server says to a document and then to each request: its diagnostics, and each result.
fn converse(text: &str, requests: &[(&str, Value)]) -> (Value, Vec<Value>) {
    let mut messages = vec![
        json!({ "id": "first", "method": "initialize", "params": { "capabilities": {} } }),
        json!({ "method": "initialized", "params": {} }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": { "uri": URI, "text": "" } } }),
        json!({ "method": "textDocument/didChange",
            "params": { "textDocument": { "uri": URI }, "contentChanges": [{ "text": text }] } }),
    ];
    for (id, (method, params)) in requests.iter().enumerate() {
        let mut params = params.clone();
        params["textDocument"] = json!({ "uri": URI });
        messages.push(
            json!({ "id": id, "method": format!("textDocument/{method}"), "params": params }),
        );
    }
    messages.extend([
        json!({ "id": "last", "method": "shutdown" }),
        json!({ "method": "exit" }),
    ]);
    let framed = messages.iter().map(Value::to_string);
    let input: String = framed
        .map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len()))
        .collect();

    let run = Folder::new().run(&["lsp"], &input);
    assert_eq!((run.status, &*run.stderr), (0, ""));
    let bodies = run
        .stdout
        .split("Content-Length: ")
        .filter_map(|it| it.split_once("\r\n\r\n"));
    let replies: Vec<Value> = bodies
        .map(|(_, body)| serde_json::from_str(body).unwrap())
        .collect();
    let results = replies[3..replies.len() - 1]
        .iter()
        .map(|reply| reply["result"].clone());
    (
        replies[2]["params"]["diagnostics"].clone(),
        results.collect(),
    )
}

/// Asks about the place that `|` marks.
fn ask(method: &str, marked: &str) -> Value {
    let (before, _) = marked.split_once('|').unwrap();
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    let position = json!({ "line": before.matches('\n').count(), "character": column });
    let params = json!({ "position": position, "range": { "start": position, "end": position } });
    converse(&marked.replace('|', ""), &[(method, params)])
        .1
        .remove(0)
}

fn hover(marked: &str) -> String {
    ask("hover", marked)["contents"]["value"]
        .as_str()
        .unwrap_or_default()
        .into()
}

fn field(list: &Value, pointer: &str) -> Vec<String> {
    let values = list
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| it.pointer(pointer).unwrap());
    values
        .map(|it| it.as_str().map_or(it.to_string(), String::from))
        .collect()
}

#[test]
fn a_diagnostic_and_its_fix_count_in_utf16() {
    let (found, _) = converse("10 REM\r\n20 PRINT \"🦇\":PRNT 1", &[]);
    assert_eq!(field(&found, "/severity"), ["1"]);
    assert_eq!(found[0]["range"]["start"]["line"], 1);
    let fixes = ask("codeAction", "10 REM\r\n20 |PRINT \"🦇\":PRNT 1");
    let edit = &fixes[0]["edit"]["changes"][URI][0];
    assert_eq!(edit["newText"], "PRINT");
    assert_eq!(
        edit["range"]["start"],
        json!({ "line": 1, "character": 14 })
    );
}

#[test]
fn a_fix_changes_the_typo_and_not_the_name() {
    for text in ["score = 1\nPRINT scroe", "PRINT score; score\nscroe = 1"] {
        let whole = json!({ "range": { "start": { "line": 0 }, "end": { "line": 9 } } });
        let (_, fixes) = converse(
            &format!("OPTION EXTENDED\n{text}"),
            &[("codeAction", whole)],
        );
        assert_eq!(
            field(&fixes[0], "/title"),
            ["did you mean `score` instead of `scroe`?"]
        );
    }
}

#[test]
fn help_is_for_the_dialect_of_the_program() {
    for (marked, wanted, unwanted) in [
        ("OPTION EXTENDED\nk$ = INK|EY$", "The next key", "CHR$(0)"),
        (
            "OPTION EXTENDED\nPRINT R|ND(6)",
            "from 0 up to 1",
            "whole number",
        ),
        (
            "OPTION EXTENDED\nF|OR i = 1 TO 2: NEXT",
            "tests first",
            "runs once",
        ),
        ("10 F|OR I=1 TO 2:NEXT", "runs once", "does nothing"),
        (
            "5 REM DIALECT HP\n10 F|OR I=1 TO 2\n20 NEXT I",
            "does nothing",
            "runs once",
        ),
        (
            "5 REM DIALECT TRS80\n10 PRINT R|ND(6)",
            "whole number",
            "repeats",
        ),
        (
            "5 REM DIALECT BASIC80\n10 PRINT T|AB(6)",
            "first column is 1",
            "from 0",
        ),
        ("10 |? 1", "zone", "cell"),
        ("10 SL|EEP 1", "waits", "FRAME"),
        ("OPTION EXTENDED\nHO|ME", "`CLS`", "VTAB"),
    ] {
        let help = hover(marked);
        let first = help.split("---").next().unwrap();
        assert!(first.contains(wanted), "{marked}: {help}");
        assert!(!help.contains(unwanted), "{marked}: {help}");
    }
    assert_eq!(hover("OPTION EXTENDED\nhome = 1: PRINT ho|me"), "");
}

#[test]
fn the_word_of_another_basic_points_to_ours() {
    for (line, ours) in [
        ("HOME", "CLS"),
        ("GET k$", "INKEY$"),
        ("DELAY 5", "SLEEP"),
        ("PRINT AT 1, 2; 3", "CURSOR"),
    ] {
        let (found, _) = converse(&format!("OPTION EXTENDED\n{line}"), &[]);
        assert!(
            field(&found, "/message").concat().contains(ours),
            "{line}: {found}"
        );
    }
}

#[test]
fn completion_has_the_names_in_sight_and_the_words_of_the_dialect() {
    let labels = |marked: &str| field(&ask("completion", marked)["items"], "/label");
    let program = "OPTION EXTENDED\nLives = 1\nli|\nSUB lift(limit)\nEND SUB";
    assert_eq!(labels(program), ["lift", "Lives", "LINE", "LINE INPUT"]);
    assert_eq!(
        labels("OPTION EXTENDED\nSUB up(limit)\nPRINT lim|\nEND SUB"),
        ["limit"]
    );
    assert_eq!(labels("10 GOS|"), ["GOSUB"]);
    let record = "OPTION EXTENDED\nTYPE Ship\nhull\nname$\nEND TYPE\nDIM fleet(2) AS Ship\n";
    assert_eq!(labels(&format!("{record}PRINT fleet(1).h|")), ["hull"]);
    for nothing in [
        "10 SELE|",
        "10 PRINT \"PR|",
        "10 REM PR|",
        "10 GOSUB|",
        "10|",
    ] {
        assert_eq!(labels(nothing), [""; 0], "{nothing}");
    }
}

#[test]
fn definitions_and_references_know_a_local_from_a_global() {
    let rows = |method, marked: &str| field(&ask(method, marked), "/range/start/line").join(" ");
    let program = "OPTION EXTENDED\nn = 1\nup n\ntop: GOTO top\nSUB up(n)\nPRINT n\nEND SUB";
    for (word, marked, definition, references) in [
        ("up n", "up |n", "1", "1 2"),
        ("PRINT n", "PRINT n|", "4", "4 5"),
        ("up n", "u|p n", "4", "2 4"),
        ("GOTO top", "GOTO t|op", "3", "3 3"),
    ] {
        let marked = program.replace(word, marked);
        assert_eq!(rows("definition", &marked), definition, "{marked}");
        assert_eq!(rows("references", &marked), references, "{marked}");
    }
    assert_eq!(rows("definition", "10 GOSUB 3|0\n20 END\n30 RETURN"), "2");
    assert_eq!(
        field(&ask("documentSymbol", &format!("|{program}")), "/name"),
        ["top", "up"]
    );
    let outline = ask(
        "documentSymbol",
        "|10 GOSUB 30\n20 END\n30 REM DRAW\n40 RETURN",
    );
    assert_eq!(field(&outline, "/name"), ["30 REM DRAW"]);
}

#[test]
fn colours_are_counted_from_the_token_before() {
    let data = [
        0, 0, 2, 5, 0, 0, 3, 5, 0, 0, 0, 5, 4, 3, 0, 1, 0, 2, 5, 0, 0, 3, 3, 0, 0,
    ];
    assert_eq!(
        ask("semanticTokens/full", "|10 PRINT\"🦇\"\n20 END")["data"],
        json!(data)
    );
}

#[test]
fn no_place_in_a_damaged_text_upsets_it() {
    for text in [
        "",
        "\0\x01a\0b",
        "10 é\x1aé\n",
        "OPTION EXTENDED\nSUB é(\nFUNCTION f: DATA é _\n x.\nELSE",
    ] {
        let mut requests = vec![
            ("documentSymbol", json!({})),
            ("semanticTokens/full", json!({})),
            ("rename", json!({})),
        ];
        for (line, character) in
            (0..6).flat_map(|line| (0..20).step_by(3).map(move |at| (line, at)))
        {
            let params = json!({ "position": { "line": line, "character": character } });
            requests.extend(
                ["hover", "completion", "references"].map(|method| (method, params.clone())),
            );
        }
        assert_eq!(converse(text, &requests).1.len(), requests.len());
    }
}
