//! What a port looks like.

use super::support::*;

#[test]
fn ports_read_well() {
    let case = Case::new("ms", GUESS);
    insta::assert_snapshot!("idiomatic", case.draft(&[]));
    let annotated = case.translate(&["--to", "rust", "--annotate"]).stdout;
    for line in GUESS.lines() {
        assert!(annotated.contains(&format!("// {line}\n")), "{line}");
    }
    let (_, program) = annotated
        .split("\n// The helpers")
        .next()
        .unwrap()
        .split_once('\n')
        .unwrap();
    insta::assert_snapshot!("annotated_rust", program);
}

#[test]
fn a_subroutine_gets_parameters_and_a_result() {
    let draft = Case::new("ms", &game("wumpus")).draft(&[]);
    assert!(
        draft.contains("def sub_7000(room_r: int, d: int) -> bool:"),
        "{draft}"
    );
    assert!(!draft.contains("global "));
}

#[test]
fn an_ending_is_a_call_and_needs_no_flag() {
    let listing = "10 INPUT \"HOW MANY ACRES\";Q:IF Q<0 THEN 60\n20 IF Q>9 THEN 10\n\
        30 INPUT \"HOW MANY BUSHELS\";Q:IF Q<0 THEN 60\n40 IF Q>9 THEN 30\n50 PRINT Q:GOTO 10\n\
        60 PRINT \"I RESIGN\":PRINT \"A\":PRINT \"B\":PRINT \"C\":PRINT \"D\"\n";
    let draft = Case::new("ms", listing).draft(&[]);
    assert_eq!(draft.matches("I RESIGN").count(), 1, "{draft}");
    assert!(
        draft.contains("if bushels < 0:\n                ending_60_i_resign()\n"),
        "{draft}"
    );
    assert!(!draft.contains("False"));
}

#[test]
fn a_programs_own_blocks_stay_what_they_are() {
    let listing = "CONST TOP = 3 ' how far to count\nFOR turn = 1 TO TOP\n  say_it turn ' aloud\nNEXT\n\
        SUB say_it(number)\n  SELECT CASE number\n    CASE 1, 2: PRINT \"few\"\n    CASE ELSE: PRINT half(number)\n  \
        END SELECT\nEND SUB\nFUNCTION half(number)\n  DO WHILE number > 1\n    number = number / 2\n  LOOP\n  \
        RETURN number\nEND FUNCTION\n";
    insta::assert_snapshot!("blocks", Case::new("extended", listing).draft(&[]));
}

#[test]
fn only_the_loops_that_need_it_are_on_a_stack() {
    let listing = "10 FOR K=1 TO 2:PRINT K:NEXT K\n20 FOR I=1 TO 2:IF RND(1)<.5 THEN FOR J=1 TO 2\n30 PRINT I;J:NEXT\n";
    let case = Case::new("ms", listing);
    let source = case.source("python");
    assert!(source.contains("for k in range(1, 3):") && source.contains("loops.open(\"J\""));
    case.check("");
}

#[test]
fn only_the_helpers_in_use_are_written() {
    let (bare, busy) = (Case::new("ms", "10 PRINT \"A\""), Case::new("ms", GUESS));
    for language in ["python", "rust"] {
        assert!(busy.source(language).contains("RETROBASIC_RND"));
        assert!(!bare.source(language).contains("RETROBASIC_RND"));
    }
    let draft = bare.translate(&["--to", "python", "--idiomatic"]).stdout;
    assert!(!draft.contains("# The helpers"), "{draft}");
}

#[test]
fn a_local_never_hides_a_global() {
    let listing = "10 N=2:GOSUB 30:INPUT \"HOW MANY COINS\";C:PRINT C+1:END\n\
        30 DIM A(N):A(N)=.5:PRINT A(N);\"COINS\":RETURN\n";
    Case::new("ms", listing).check("3\n");
}

#[test]
fn the_manual_quotes_the_translator_truly() {
    let manual = std::fs::read_to_string(crate::support::project("docs/port.md")).unwrap();
    let blocks = manual.split("```").skip(1).step_by(2);
    let blocks = Vec::from_iter(blocks.map(|block| block.split_once('\n').unwrap().1));
    let case = Case::new("ms", blocks[0]);
    let draft = case.draft(&[]) + "\n";
    assert!(draft.contains(blocks[1]), "{draft}");
    let names = case
        .translate(&["--to", "python", "--idiomatic", "--list-names"])
        .stdout;
    assert!(names.ends_with(blocks[2]), "{names}");
}

#[test]
fn a_roll_of_the_dice_never_falls_through_its_on() {
    let listing = "10 X=INT(RND(1)*2+1)\n20 ON X GOTO 40,50\n30 GOSUB 60\n\
        40 PRINT \"HEADS\":END\n50 PRINT \"TAILS\":END\n60 PRINT \"EDGE\":RETURN\n";
    let main = |listing: &str| {
        let draft = Case::new("ms", listing).draft(&[]);
        draft.split("\ndef ").nth(1).unwrap().to_owned()
    };
    let two_faces = main(listing);
    assert!(two_faces.contains("== 1:"), "{two_faces}");
    assert!(!two_faces.contains("edge"), "{two_faces}");
    assert!(main(&listing.replace("*2", "*3")).contains("edge"));
}

#[test]
fn a_remark_is_written_once_and_whole() {
    // A subroutine starts the game again, and the way in is too long to copy.
    let listing = format!(
        "10 REMARKABLE GAME\n20 {}GOSUB 30:END\n30 INPUT A\n40 IF A>0 THEN RETURN\n50 GOTO 10\n",
        "PRINT A:".repeat(120)
    );
    let draft = Case::new("ms", &listing).draft(&[]);
    assert_eq!(draft.matches("# REMARKABLE GAME").count(), 1, "{draft}");
}

#[test]
fn a_counter_is_a_parameter_only_if_its_old_value_is_read() {
    let search = "10 INPUT J:GOSUB 30:PRINT J:END\n\
        30 FOR J=1 TO 3:IF J*J>RND(1)*9 THEN RETURN\n40 NEXT J:RETURN\n";
    let fresh = Case::new("ms", search);
    assert!(
        fresh.draft(&[]).contains("def compute_j() -> int:"),
        "{}",
        fresh.draft(&[])
    );
    let reused = Case::new(
        "ms",
        &search.replace("30 FOR", "30 IF J>5 THEN RETURN\n35 FOR"),
    );
    check_all(&[(&fresh, "2\n"), (&reused, "2\n")]);
    lint(&[&fresh, &reused]);
}

#[test]
fn a_name_needs_plain_evidence() {
    for (line, wanted) in [
        (r#"PRINT "AIR";A;"COINS";B"#, "air coins"),
        (r#"PRINT "YOU HAVE";A;"COINS";B;"GEMS""#, "coins gems"),
        (
            r#"PRINT "THE DISTANCE TO THE SUN IS";A;"AT HOUR";B"#,
            "distance_to_sun hour",
        ),
        (r#"PRINT "PLAYER";A;"WINS":PRINT "I TAKE";B"#, "player b"),
        (r#"PRINT "THE BOMB IS AT THE COORDINATES:";A;B"#, "a b"),
        (r#"PRINT "SCORE:";A:PRINT "FUEL:";A:PRINT T(B)"#, "a b"),
        (
            r#"PRINT A;B:REM A IS THE LIMIT, B = COST OF ITEM"#,
            "limit cost_of_item",
        ),
        (
            r#"A=0:B=0:INPUT "HOW MANY ACRES DO YOU WISH TO BUY";A:INPUT "KILL WHAT";B:PRINT A;B"#,
            "acres_to_buy reply",
        ),
        (r#"A=0:B=0:INPUT "MO,YEAR";A,B:PRINT A;B"#, "a b"),
    ] {
        let case = Case::new("ms", &format!("10 A=RND(1)/2:B=RND(1)/2\n20 {line}\n"));
        let names = case.translate(&["--to", "python", "--list-names"]).stdout;
        let rows = names.lines().filter(|row| row.starts_with(['A', 'B']));
        let names = Vec::from_iter(rows.filter_map(|row| row.split_whitespace().nth(1)));
        assert_eq!(names.join(" "), wanted, "{line}");
    }
}

#[test]
fn a_name_says_no_more_than_the_code_shows() {
    for (lines, wanted) in [
        ("N=0|N=N+1:S=S+N:PRINT S:GOTO 2", "count s"),
        ("N=5|N=N+1:S=S-N:PRINT S:GOTO 2", "n s"),
        ("DIM T(3,3)|READ I,J:PRINT T(I,J):DATA 1,2", "row col grid"),
        (
            "DIM T(3,5)|READ I,J:PRINT T(I,J):DATA 1,2",
            "datum datum_j t",
        ),
        ("INPUT \"BET\";B|PRINT B:B=SQR(RND(1)):GOTO 2", "b"),
        (
            "GOSUB 2:PRINT T(1):END|FOR I=1 TO 3:T(I)=0:NEXT:RETURN",
            "t clear_t i",
        ),
        ("GOSUB 2:END|PRINT \"YOU SINK\":RETURN", "say_you_sink"),
        (
            "GOSUB 2:END|PRINT \"RED\":GOSUB 3:RETURN|PRINT \"TAN\":RETURN",
            "sub_2_red say_tan",
        ),
        ("N=0|N=N+1:PRINT T(N):GOTO 2", "n t"),
        ("W=SIN(1)|PRINT \"AT LEAST\";W", "w"),
        (
            "GOSUB 2:PRINT A:END|PRINT \"YOU SINK\":A=SIN(2):RETURN",
            "sub_2_you_sink",
        ),
        (
            "GOSUB 2:END|IF RND(1)<.5 THEN PRINT \"YOU SINK\"|RETURN",
            "sub_2",
        ),
    ] {
        let case = Case::new("ms", &numbered(lines.split('|').map(String::from)));
        let flags = ["--to", "python", "--idiomatic", "--list-names"];
        let names = case.translate(&flags).stdout;
        let rows = names.lines().filter(|row| !row.starts_with('#'));
        let names = Vec::from_iter(rows.filter_map(|row| row.split_whitespace().nth(1)));
        assert_eq!(names.join(" "), wanted, "{lines}");
    }
}

#[test]
fn a_draft_can_read_the_date_and_the_time() {
    let case = Case::new("basic80", "10 PRINT LEN(DATE$);MID$(TIME$,3,1)\n");
    case.verify(&["--idiomatic"], &["--loose"]);
}

#[test]
fn a_long_text_is_not_split_again_and_again() {
    let text = (0..60).map(|n| format!("PRINT \"LINE {n}\":PRINT"));
    let draft = Case::new("ms", &numbered(text)).draft(&[]);
    assert!(draft.matches("def ").count() <= 3, "{draft}");
}
