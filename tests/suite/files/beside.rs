//! INCLUDE, and the other files beside a listing.

use insta::assert_snapshot;

use crate::support::Folder;

const LIBRARY: &str =
    "OPTION EXTENDED\r\nINCLUDE \"consts\"\r\nSUB half(n)\r\n  PRINT TWO / n\r\nEND SUB\r\n";

fn game(main: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("g/game.bas", format!("OPTION EXTENDED\n{main}"))
        .write("g/Lib.bas", LIBRARY)
        .write("g/consts.bas", "CONST TWO = 2: PRINT \"consts\"");
    folder
}

#[test]
fn a_file_is_included_where_it_is_named_and_only_once() {
    let main = "PRINT 1\nINCLUDE \"lib.bas\" ' half\ninclude \"CONSTS.BAS\"\nhalf 4";
    let ran = game(main).run(&["g/game.bas"], "");
    assert_eq!((&*ran.stdout, &*ran.stderr), (" 1 \nconsts\n .5 \n", ""));
}

#[test]
fn what_a_library_declares_is_declared_and_need_not_be_used() {
    let folder = game("OPTION EXPLICIT\nINCLUDE \"lib\"\nPRINT TWO");
    let checked = folder.run(&["check", "g/game.bas"], "");
    assert!(
        checked.stdout.ends_with("0 errors, 0 warnings\n"),
        "{checked:?}"
    );
}

#[test]
fn errors_name_their_file() {
    let said = [
        ("INCLUDE \"lib.bas\"\nhalf 0", "g/unused.bas", ""),
        ("INCLUDE \"a\"", "g/a.bas", "\nPRINT 1 +"),
        ("INCLUDE \"a\"", "g/a.bas", "\nSTOP"),
        ("INCLUDE \"a\"", "g/a.bas", "INCLUDE \"game\""),
        (
            "INCLUDE \"none\"\nits_sub 1\nINCLUDE \"../a\"\nCLS: INCLUDE \"lib\"",
            "a.bas",
            "",
        ),
    ];
    let said =
        said.map(|(main, name, text)| game(main).write(name, text).run(&["g/game.bas"], "").stderr);
    assert_snapshot!(said.join("\n").replace('\\', "/"));
}

#[test]
fn breakpoints_name_their_file() {
    let typed = "LOAD g/game\nBREAK half\nBREAK consts.bas:1\nRUN\nCONT\nPRINT n * TWO\nCALLS\nCONT\nLIST\n";
    let ran = game("INCLUDE \"lib.bas\"\nhalf 4").run(&[], typed);
    assert_snapshot!(ran.stdout + &ran.stderr.replace("READY\n", ""));
}

#[test]
fn a_recording_holds_what_was_included_and_read() {
    let folder = game("INCLUDE \"lib.bas\"\nOPEN \"n\" FOR INPUT AS #1: INPUT #1, n: half n");
    let played = folder
        .write("g/n", "0")
        .run(&["--record", "play", "g/game.bas"], "");
    std::fs::remove_dir_all(folder.path("g")).unwrap();
    let replayed = folder.run(&["--replay", "play"], "");
    assert!(replayed.stderr.contains("Lib.bas:4:") && played.stderr.starts_with(&replayed.stderr));
}

#[test]
fn a_program_reads_a_file_beside_it_that_it_names_until_it_has_its_own() {
    let folder = game(
        "CONST M$ = \"MAP.TXT\": OPEN M$ FOR INPUT AS #1: WHILE NOT EOF(1): INPUT #1, s$: PRINT s$;: WEND: CLOSE\n\
         OPEN \"MAP.TXT\" FOR APPEND AS #1: PRINT #1, \"+\"",
    );
    folder.write("g/map.txt", "map\n");
    assert_eq!(
        [0, 1].map(|_| folder.run(&["g/game.bas"], "").stdout),
        ["map\n", "map+\n"]
    );
    assert_eq!(folder.read("g/map.txt"), "map\n");
}

#[test]
fn it_reads_no_other_file_beside_it() {
    for name in [
        "\"sec\" + \"ret\"",
        "\".hidden\"",
        "\"sub/secret\"",
        "\"link\"",
    ] {
        let folder = game(&format!("OPEN {name} FOR INPUT AS #1"));
        folder
            .write("g/secret", "")
            .write("g/.hidden", "")
            .write("g/sub/secret", "");
        #[cfg(unix)]
        std::os::unix::fs::symlink(folder.path("g/secret"), folder.path("g/link")).unwrap();
        assert!(
            folder
                .run(&["g/game.bas"], "")
                .stderr
                .contains("no such file"),
            "{name}"
        );
    }
}

/// The command runs from a folder that has a template, as it does in a release.
#[cfg(unix)]
#[test]
fn an_export_holds_and_lists_the_files_of_its_game() {
    use crate::support::{BINARY, finish};

    let folder = game("INCLUDE \"lib\"\nOPEN \"map\" FOR INPUT AS #1: PRINT \"</script>\"");
    folder
        .write("g/map", b"\xff")
        .write("g/private", "")
        .write("notes.html", "mine");
    folder.write("bin/game-template.html", "made with retrobasic</b>{{game}}");
    let binary = folder.path("bin/retrobasic");
    if std::fs::hard_link(BINARY, &binary).is_err() {
        let copied = std::process::Command::new("cp")
            .arg(BINARY)
            .arg(&binary)
            .status();
        assert!(copied.unwrap().success());
    }
    let export = |out: &str| {
        let mut command = std::process::Command::new(&binary);
        finish(
            command
                .args(["export", "g/game.bas", "-o", out])
                .current_dir(folder.path("")),
            b"",
        )
    };
    let listed = "a.html holds g/game.bas\n  and Lib.bas, 74 bytes\n  and consts.bas, 29 bytes\n  and map, 1 byte\n";
    assert_eq!([0, 1].map(|_| export("a.html").stderr), [listed; 2]);
    let page = folder.read("a.html");
    assert!(
        page.contains(r#"["map","ÿ"]"#) && page.contains(r"\u003c/script>"),
        "{page}"
    );
    assert_eq!(
        (export("notes.html").status, &*folder.read("notes.html")),
        (2, "mine")
    );
}

#[test]
fn xref_names_the_file_and_renum_leaves_it_alone() {
    let folder = game("INCLUDE \"lib\"\n5 half 1");
    assert!(
        folder
            .run(&["xref", "g/game.bas"], "")
            .stdout
            .contains("Lib.bas:3")
    );
    assert_eq!(folder.run(&["renum", "g/game.bas"], "").status, 2);
}
