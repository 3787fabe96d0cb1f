//! What listings for CP/M, the PC, the TRS-80, the Apple II and the PET need beyond the probes.

use crate::dialects::{exact, numbered, prints, words};
use crate::markdown::fenced;
use crate::support::{Folder, basic};

/// `10 GOTO 30`, `20 END` and `30 PRINT 1`, as MBASIC saves them.
const TOKENISED: &[u8] =
    b"\xFF\x80\x61\x0A\0\x89 \x0E\x1E\0\0\x86\x61\x14\0\x81\0\x8E\x61\x1E\0\x91 \x12\0\0\0\x1A";

#[test]
fn a_line_goes_on_however_its_line_feed_was_saved() {
    for gap in ["\n\r", "\n\r\0\t", "\n", "\n    ", "\\n\\t"] {
        let listing = format!("10 IF 1=1{gap}THEN PRINT 1:{gap}PRINT 2\n20 END\n");
        let run = basic(&[], &listing, "");
        assert_eq!((&*run.stdout, &*run.stderr), (" 1 \n 2 \n", ""), "{gap:?}");
    }
    let note = basic(&[], "10 REM SEE:\nPRINT 1\n20 END", "");
    assert!(note.stdout.is_empty() && note.stderr.contains("skipped"));
}

#[test]
fn basic80_takes_what_could_mean_nothing_else() {
    prints(
        "basic80",
        "REMARK A=1\nIF 1,THEN ON 1 GOTO 30,\nGOSUB50\nPRINTTAB(2)PRINTED:END\nPRINTED=5:RETURN",
        "5",
    );
    prints(
        "basic80",
        "KEY 1,\"RUN\":SCREEN 0,0:WIDTH LPRINT 80:WIDTH \"LPT1:\",255:GOTO 20\\REM\nPRINT 1",
        "1",
    );
}

#[test]
fn crunched_listings_have_files_and_while() {
    let listing = "OPEN\"R\",1,\"F\",4:FIELD1,4ASA$:LSETA$=\"AB\":PUT1,1:GET1,1\n\
                   WHILEI<2:I=I+1:PRINTA$;:WEND:PRINTINPUT$(1)";
    assert_eq!(basic(&[], numbered(listing), "X").stdout, "AB  AB  X\n");
}

#[test]
fn the_printer_has_its_own_column_on_stderr() {
    let listing = "PRINT \"AB\";:LPRINT \"C\";TAB(4);LPOS(0):PRINT POS(0)\n\
                   OPEN \"LPT1:\" FOR OUTPUT AS #1:PRINT #1,\"D\":LPRINT USING \"#.#\";2;";
    let run = basic(&["--dialect", "basic80"], numbered(listing), "");
    assert_eq!(
        (&*run.stdout, &*run.stderr),
        ("AB 3 \n", "C   4 \nD\n2.0\n")
    );
}

#[test]
fn replies_keep_their_case_only_with_the_flag() {
    let listing = "10 DEFINT I:INPUT A$:PRINT A$";
    assert_eq!(basic(&[], listing, "y").stdout, "? y\nY\n");
    assert_eq!(
        basic(&["--dialect", "basic80"], listing, "y").stdout,
        "? y\ny\n"
    );
}

#[test]
fn a_tab_is_printed_as_mbasic_did() {
    assert_eq!(exact("basic80", "PRINT \"AB\tC\"", ""), "AB      C\n");
}

#[test]
fn randomize_asks_again_in_silence() {
    let question = "Random number seed (-32768 to 32767)? ";
    assert_eq!(
        exact("basic80", "RANDOMIZE", "N\n5\n"),
        format!("{question}N\n{question}5\n")
    );
}

#[test]
fn a_drive_is_no_part_of_a_name() {
    let write = |name| {
        format!(
            "OPEN \"O\",1,\"{name}\":PRINT #1,7:CLOSE\nOPEN \"I\",1,\"A.DAT\":INPUT #1,A:PRINT A"
        )
    };
    prints("basic80", &write("B:A.DAT"), "7");
    prints("trs80", &write("A/DAT:1"), "7");
    let outside = basic(
        &["--dialect", "basic80"],
        numbered(&write("B:../A.DAT")),
        "",
    );
    assert!(outside.stderr.contains("outside"), "{}", outside.stderr);
}

#[test]
fn records_take_print_and_input() {
    let listing = "OPEN \"F\" AS #1 LEN=12:WRITE #1,2,\"B\":PUT 1,2:GET 1,1:GET 1,2\n\
                   INPUT #1,N,B$:PRINT N;B$\nON ERROR GOTO 40:PRINT #1,SPACE$(13)\nPRINT ERR:END";
    prints("basic80", listing, "2 B|50");
}

#[test]
fn run_and_save_take_a_name() {
    let folder = Folder::new();
    let first = "10 COMMON A:A=1:SAVE \"COPY\",A:RUN \"B:MENU\"\n";
    folder
        .write("a.bas", first)
        .write("MENU.BAS", "10 PRINT A:LOAD \"C\",R")
        .write("c.bas", "10 PRINT 2");
    assert_eq!(folder.run(&["a.bas"], "").stdout, " 0 \n 2 \n");
    assert_eq!(folder.read("data/retrobasic/a/COPY.BAS"), first);
}

#[test]
fn files_lists_the_data_folder() {
    let listing = "OPEN \"O\",1,\"AB.DAT\":OPEN \"O\",2,\"C\":CLOSE:FILES:PRINT:FILES \"?b*.D?T\":PRINT\n\
                   ON ERROR GOTO 30:FILES \"A.*\"\nPRINT ERR:END";
    assert_eq!(
        exact("basic80", listing, ""),
        "AB      .DAT  C       .     \nAB      .DAT  \n 53 \n"
    );
}

#[test]
fn keys_are_not_trapped() {
    let listing = "KEY(1) ON:ON KEY(1) GOSUB 20:KEY (1) OFF:A[1]=2:PRINT A(1):END\nPRINT 0";
    let run = basic(&[], numbered(listing), "");
    assert!(
        run.stdout == " 2 \n" && run.stderr.contains("ON KEY does nothing"),
        "{run:?}"
    );
    prints(
        "basic80",
        "DIM KEY(2),SCREEN(2,2):KEY(1+1)=3:PRINT KEY(2);SCREEN(1,1)",
        "3 0",
    );
}

#[test]
fn loops_need_not_pair_unless_the_flag_says_mbasic() {
    let listing = "DEFINT I:FOR I=1 TO 2:IF I=1 THEN NEXT I\nPRINT I:NEXT I";
    assert_eq!(basic(&[], numbered(listing), "").status, 0);
    assert_eq!(
        basic(&["--dialect", "basic80"], numbered(listing), "").status,
        1
    );
}

#[test]
fn ports_have_nothing_behind_them() {
    let run = basic(&["--dialect", "trs80"], "10 OUT 255,1:PRINT INP(0)", "");
    assert_eq!((&*run.stdout, run.stderr.lines().count()), (" 255 \n", 1));
}

#[test]
fn the_pc_draws_boxes() {
    let listing = b"10 A$=\"\xC9\xCD\xCD\xBB\":PRINT A$;ASC(A$);CHR$(201)=LEFT$(A$,1)\r\n";
    assert_eq!(basic(&[], listing, "").stdout, "╔══╗ 201 -1 \n");
    prints(
        "basic80",
        "LOCATE 1,2:PRINT CHR$(219);STRING$(1,205);:PRINT SCREEN(1,2)",
        "█═ 219",
    );

    let folder = Folder::new();
    folder
        .write("a.bas", listing)
        .run(&["renum", "--in-place", "--start", "20", "a.bas"], "");
    assert_eq!(
        std::fs::read(folder.path("a.bas")).unwrap()[1..],
        listing[1..]
    );
    assert_eq!(std::fs::read(folder.path("a.bas")).unwrap()[0], b'2');
}

#[test]
fn level_one() {
    let listing =
        "Y=1:N=0:IN.\"GO\";A:F.I=1TO21S.10:A(I)=I:N.I\nIF A=1 P.A(21);2>1\nIF A>0 B=5:P.B";
    assert_eq!(words(&exact("trs80", listing, "Y\n")), "GO? Y|21 1|5");
    prints("trs80", "S.(130,49):P.AT64,POINT(2,1)", "🬃|1");
    let level_two = basic(&["--dialect", "trs80"], "10 XX=128:SET(XX,0)", "");
    assert!(level_two.stderr.contains("0 to 127"));
}

#[test]
fn applesoft() {
    prints("apple", "PRINT -2^2;\" \";1-2^2", "4 -3");
    let trap =
        "ONERR GOTO 30\nA=1/0\nPRINT PEEK(222);\" \";PEEK(218)+256*PEEK(219):POKE 216,0:A=1/0";
    let run = basic(&[], numbered(trap), "");
    assert_eq!((&*run.stdout, run.status), ("133 20\n", 1));
    let keys = "PRINT PEEK(-16384):POKE -16368,0:PRINT PEEK(-16384)";
    assert_eq!(exact("apple", keys, "AB"), "193\n194\n");
    prints(
        "apple",
        "VTAB 2:PRINT \"GONE\":CALL -936:PRINT \"AB\";:PRINT PEEK(36)",
        "AB2",
    );
    assert_eq!(
        exact("apple", &format!("PR#3:PRINT \"{}\"", "X".repeat(50)), "")
            .lines()
            .count(),
        1
    );
}

#[test]
fn petcat_escapes_draw_on_the_screen() {
    let listing = "print \"gone{clr}{2 down}{red}b{home}a{space*2}x\"";
    assert_eq!(exact("pet", listing, ""), "A  X\n\nB\n");
}

#[test]
fn every_command_reads_a_tokenised_file_and_none_rewrites_it() {
    let folder = Folder::new();
    folder.write("a.bas", TOKENISED);
    let stdout = |args: &[&str]| folder.run(args, "").stdout;
    assert_eq!(stdout(&["a.bas"]), " 1 \n");
    assert!(stdout(&["check", "--format", "json", "a.bas"]).contains("basic80"));
    assert_eq!(folder.run(&["xref", "a.bas"], "").status, 0);
    assert!(
        stdout(&["renum", "--start", "100", "a.bas"])
            .starts_with("1 REM DIALECT BASIC80\r\n100 GOTO 120")
    );
    let refusal = folder.run(&["renum", "--in-place", "a.bas"], "");
    assert!(refusal.status == 2 && refusal.stderr.contains("tokenised"));
    let prompt = folder.run(&[], "LOAD a\nLIST\n20 STOP\nSAVE\nN\n");
    assert!(prompt.stdout.contains("30 PRINT 1"), "{prompt:?}");
    assert_eq!(std::fs::read(folder.path("a.bas")).unwrap(), TOKENISED);
}

#[test]
fn data_files_as_people_save_them() {
    let reader = "OPTION EXTENDED\nOPEN ARG$(1) FOR INPUT AS #1\n\
                  WHILE NOT EOF(1): INPUT #1, n$, s: PRINT n$; s: WEND";
    for data in [
        "Ada,120\nBob,35\n\n",
        "\"Ada\",\"120\"\r\n\"Bob\",\"35\"\r\n",
        "Ada,120\rBob,35\r",
        "\u{feff}Ada,120\r\nBob,35\r\n\x1aleft over",
        "Ada,120\nBob,35",
    ] {
        let folder = Folder::new();
        let run = folder
            .write("a.bas", reader)
            .write("d", data)
            .run(&["a.bas", "d"], "");
        assert_eq!(
            (&*run.stdout, &*run.stderr),
            ("Ada 120 \nBob 35 \n", ""),
            "{data:?}"
        );
    }
    let folder = Folder::new();
    folder
        .write("a.bas", reader)
        .write("d", "Ada,120\nBob,\nCy,1");
    assert!(
        folder
            .run(&["a.bas", "d"], "")
            .stderr
            .contains("an empty item in row 2 of d")
    );
}

/// If each item cost the length of its line, this would take hours.
#[test]
fn a_long_line_of_data_is_read_in_one_pass_and_counts_as_memory() {
    let folder = Folder::new();
    let reader = "OPTION EXTENDED\nOPEN ARG$(1) FOR INPUT AS #1\n\
                  WHILE NOT EOF(1): INPUT #1, a: n = n + a: WEND: PRINT n";
    folder
        .write("a.bas", reader)
        .write("d", "1, 1 ".repeat(100_000));
    assert_eq!(folder.run(&["a.bas", "d"], "").stdout, " 200000 \n");
    let writer = "OPTION EXTENDED\nOPEN ARG$(1) FOR OUTPUT AS #1\nDO: PRINT #1, SPACE$(999): LOOP";
    folder.write("b.bas", writer);
    for listing in ["a.bas", "b.bas"] {
        let run = folder.run(&["--max-memory", "64K", listing, "d"], "");
        assert!(run.stderr.contains("error[memory]"), "{}", run.stderr);
    }
    assert_eq!(folder.read("d").len(), 500_000);
}

#[test]
fn check_names_what_needs_the_machine() {
    let folder = Folder::new();
    folder.write("a.bas", "10 POKE 1,PEEK(2):POKE 3,USR(0)");
    let run = folder.run(&["check", "a.bas"], "");
    let said = run.stdout + &run.stderr;
    assert_eq!(
        (said.matches("warning[hardware]").count(), run.status),
        (3, 0),
        "{said}"
    );
}

#[test]
fn the_manuals_examples_print_what_follows_them() {
    for page in [
        include_str!("../../docs/language.md"),
        include_str!("../../docs/dialects.md"),
        include_str!("../../docs/microsoft.md"),
    ] {
        let (programs, results) = (fenced(page, "basic"), fenced(page, "text"));
        assert!(!programs.is_empty() && programs.len() == results.len());
        for (program, result) in programs.into_iter().zip(results) {
            let run = basic(&[], program, "");
            let printed = run.stdout.lines().map(str::trim_end);
            assert!(run.status == 0 && printed.eq(result.lines()), "{run:?}");
        }
    }
}

#[test]
fn a_default_type_that_depends_on_the_way_is_warned_of() {
    let folder = Folder::new();
    folder.write("a.bas", "10 INPUT A:IF A THEN DEFINT X\n20 X=1.5:PRINT X\n");
    let report = folder.run(&["check", "--dialect", "basic80", "a.bas"], "");
    assert!(
        report.stdout.contains("warning[default-type]"),
        "{report:?}"
    );
}
