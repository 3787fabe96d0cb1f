//! The Apple II, the Commodores and the TRS-80: their screens, keys, files and pace.

use std::rc::Rc;

use language::detect;
use language::dialects::Dialect;
use language::source::Source;
use play::Steps;
use play::run::Run;
use vm::Settings;
use vm::event::{Answer, Effect, Event};
use vm::screen::Colour;

use crate::dialects::{exact, numbered, prints};
use crate::support::{Folder, basic};

/// Runs as a front end with a player would, with no key pressed. Gives the seconds slept too.
fn played(dialect: Dialect, lines: &str) -> (Run, f64) {
    let source = Source::decode("", numbered(lines).as_bytes()).unwrap();
    let settings = Settings {
        has_player: true,
        keeps_pace: true,
        ..Settings::default()
    };
    let mut run = Run::new(
        Rc::new(detect::parse(source, Some(dialect))),
        settings,
        Default::default(),
    );
    let mut slept = 0.0;
    loop {
        match run.advance(10_000) {
            Event::Effect(Effect::Sleep(seconds)) => slept += seconds,
            Event::Ask(_) => run.machine().devices().answer = Some(Answer::Nothing),
            Event::Ended(ending) => {
                assert_eq!(ending.status(), 0, "{ending:?}");
                return (run, slept);
            }
            _ => {}
        }
    }
}

#[test]
fn the_screens_are_those_of_the_roms() {
    let cases = include_str!("micros.txt").split("== ").skip(1);
    let mut failures = Vec::new();
    for case in cases {
        let (dialect, rest) = case.split_once(':').unwrap();
        let (wanted, listing): (Vec<&str>, Vec<&str>) = rest
            .trim()
            .lines()
            .skip(1)
            .partition(|row| row.starts_with('|'));
        let run = basic(&["--dialect", dialect], listing.join("\n"), "");
        // The record does not tell one of Commodore's graphics from another, nor the case of a letter.
        let shown = run
            .stdout
            .to_ascii_uppercase()
            .replace(|c: char| dialect == "pet" && !c.is_ascii(), "▒");
        let rows = shown.trim_end().lines().map(str::trim_end);
        if !rows.eq(wanted.iter().map(|row| &row[1..])) || !run.stderr.is_empty() {
            failures.push(format!("{case}{shown}{}", run.stderr));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn addresses_tell_which_commodore_it_is() {
    for (lines, name, screen) in [
        ("POKE 32768+41,81", "pet2001", "\n ●\n"),
        ("S=7680:POKE S+23,1:POKE 38400+23,2", "vic20", "\n A\n"),
        ("POKE 1024+41,2:POKE 55296+41,2", "pet", "\n B\n"),
    ] {
        let run = basic(&[], numbered(lines), "");
        assert!(
            run.stderr.contains(&format!("running as {name}:")),
            "{run:?}"
        );
        assert_eq!(run.stdout, screen);
        assert_eq!(exact("pet", lines, ""), screen);
    }
}

#[test]
fn petscii_has_its_shapes_in_both_sets() {
    prints(
        "pet",
        "print \"{CBM-A}{SHIFT-*}{cm s}QS~\";chr$(205);asc(\"♥\")",
        "┌─┐●♥π╲ 211",
    );
    prints("pet", "print \"{swlc}Hello\";chr$(186)", "Hello✓");
    prints("pet", "PRINT \"Hel\u{202e}lo\"", "HELLO");
}

#[test]
fn colour_gives_a_player_the_screen_and_leaves_a_pipe_its_transcript() {
    let (mut run, _) = played(Dialect::C64, "PRINT \"A{red}{rvon}B\":POKE 53281,1");
    let [plain, red] = [0, 1].map(|column| run.screen().unwrap().rows[0][column].pen);
    assert_eq!(plain.background, Some(Colour::Rgb(255, 255, 255)));
    assert!(red.reverse && red.text != plain.text && !plain.reverse);
    assert_eq!(
        exact("pet", "FOR I=1 TO 30:PRINT \"{red}A\":NEXT", "")
            .lines()
            .count(),
        30
    );
}

#[test]
fn keys_and_joysticks() {
    let first = |dialect, expression: &str, keys| {
        exact(dialect, &format!("PRINT {expression}"), keys)
            .trim()
            .to_string()
    };
    assert_eq!(first("c64", "PEEK(197)", ""), "64");
    assert_eq!(first("c64", "PEEK(197)", "a"), "10");
    assert_eq!(first("vic20", "PEEK(197)", "a"), "17");
    assert_eq!(first("pet2001", "PEEK(151)", "4"), "42");
    assert_eq!(first("c64", "PEEK(56320)", "\x1b[D"), "123");
    assert_eq!(first("trs80", "PEEK(14400)", "\x1b[C"), "64");
    assert_eq!(first("apple", "PDL(0)", "\x1b[C"), "255");
    assert_eq!(
        exact("pet", "POKE 198,0:WAIT 198,1:GET K$:PRINT K$", "z"),
        "Z\n"
    );
}

#[test]
fn the_apples_seed_differs_between_runs_unless_one_is_given() {
    let listing = "10 HOME:A=RND(-PEEK(78)-256*PEEK(79)-1):PRINT RND(1)";
    let run = |flags| basic(flags, listing, "").stdout;
    assert_ne!(run(&[]), run(&[]));
    assert_eq!(run(&["--seed", "1"]), run(&["--seed", "1"]));
}

#[test]
fn only_what_would_show_is_named_and_only_once() {
    assert_eq!(
        exact(
            "pet",
            "POKE 54296,15:POKE 53280,0:POKE 53269,0:POKE 49152,1:PRINT PEEK(49152)",
            ""
        ),
        " 1 \n"
    );
    let said = basic(&["--dialect", "pet"], "10 POKE 53269,1:POKE 53269,3", "").stderr;
    assert!(
        said.contains("sprites") && said.lines().count() == 1,
        "{said}"
    );
}

#[test]
fn commodores_files() {
    let status = "INPUT#15,E,M$:PRINT E;M$";
    let lines = format!(
        "OPEN 15,8,15:OPEN 1,8,2,\"HI,S,R\":{status}:CLOSE 1\n\
         OPEN 20,8,2,\"@0:HI,S,W\":PRINT#20,\"ADA\";CHR$(13);5:PRINT#20,\"Z\":CLOSE 20\n\
         PRINT#15,\"R:BEST=HI\":OPEN 1,8,2,\"BEST\":INPUT#1,N$,S:PRINT N$;S;ST\n\
         GET#1,A$,B$(2):PRINT A$;ASC(B$(2));ST:CLOSE 1\n\
         PRINT#15,\"S0:BEST\":{status}:{status}"
    );
    prints(
        "pet",
        &lines,
        "62 FILE NOT FOUND|ADA 5 0|Z 13 64|1 FILES SCRATCHED|0 OK",
    );
    let twice = "FOR I=1 TO 2:OPEN 1,8,2,\"A,S,W\":PRINT#1,I:CLOSE 1:NEXT:OPEN 1,8,2,\"A\":INPUT#1,A:PRINT A";
    let run = basic(&[], numbered(twice), "");
    assert!(
        run.stdout == " 1 \n" && run.stderr.contains("A exists"),
        "{run:?}"
    );
}

#[test]
fn apple_dos_files() {
    let folder = Folder::new();
    let lines = "D$=CHR$(4):ONERR GOTO 30\n\
                 PRINT D$;\"OPEN HI\":PRINT D$;\"READ HI\":INPUT N\n\
                 POKE 216,0:PRINT D$;\"OPEN HI\":PRINT D$;\"DELETE HI\":PRINT D$;\"OPEN HI\":PRINT D$;\"WRITE HI\"\n\
                 PRINT N+1:PRINT D$;\"CLOSE\":PRINT N";
    folder.write("a.bas", numbered(lines));
    assert_eq!(
        [0, 1].map(|_| folder.run(&["a.bas"], "").stdout),
        ["0\n", "1\n"]
    );
    let records = "D$=CHR$(4):PRINT D$\"OPEN R,L20\"\nFOR I=0 TO 2:PRINT D$\"WRITE R,R\";I:PRINT \"N\";I:PRINT I*I:NEXT\n\
                   PRINT D$\"READ R,R2\":GET A$:INPUT B$,C:PRINT D$\"CLOSE R\":PRINT A$;B$;C";
    prints("apple", records, "N24");
}

#[test]
fn a_player_gets_the_machines_pace_where_timing_rests_on_it() {
    // What the ROMs took, in seconds.
    for (dialect, lines, seconds) in [
        (Dialect::C64, "FOR I=1 TO 1000:NEXT", 1.0),
        (Dialect::Trs80, "FOR I=1 TO 1000:REM\nNEXT I", 2.95),
        (Dialect::Apple, "T=T+1:IF T<200 THEN 10", 1.5),
        (
            Dialect::C64,
            "FOR I=1 TO 200:K=PEEK(197):X=X*2/3+1:NEXT",
            2.7,
        ),
    ] {
        let slept = played(dialect, lines).1;
        assert!((0.7..1.4).contains(&(slept / seconds)), "{lines}: {slept}");
    }
    assert!(played(Dialect::Ms, "FOR I=1 TO 1000:NEXT").1 > 1.0);
    assert_eq!(played(Dialect::C64, "FOR I=1 TO 1000:X=X+I:NEXT").1, 0.0);
    assert_eq!(played(Dialect::Extended, "FOR I=1 TO 1000:NEXT").1, 0.0);
    assert!(played(Dialect::C64, "GET A$:FOR I=1 TO 20000:X=X+I:NEXT").1 < 2.5);
}

#[test]
fn onerr_passes_over_the_rest_of_its_line() {
    prints("apple", "ONERR GOTO 20:PRINT 1\nPRINT 2", "2");
}

#[test]
fn cls_with_an_idiom_of_the_trs80_is_no_pc() {
    for lines in [
        "CLS:DEFINT A:PRINT RND(0)",
        "CLEAR 500:CLS:PRINT STRING$(2,42)",
    ] {
        assert!(
            basic(&[], numbered(lines), "")
                .stderr
                .contains("running as trs80:"),
            "{lines}"
        );
    }
}
