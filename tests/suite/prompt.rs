//! The READY prompt, through a pipe.

use crate::support::{Folder, Run, basic};

fn at_prompt(lines: &str) -> Run {
    Folder::new().run(&[], lines)
}

/// The lines that it paused before.
fn pauses(run: &Run) -> Vec<&str> {
    let lines = run.stderr.lines();
    lines
        .filter_map(|line| line.strip_prefix("paused before line "))
        .collect()
}

#[test]
fn lines_are_stored_listed_and_deleted() {
    let run = at_prompt(
        "20 print  \"b\"\n10 PRINT 1\n30 END\n40 END\n30\nLIST\nlist 20-\nDELETE -10\nLIST -20\nRUN\n",
    );
    assert_eq!(
        run.stdout,
        "10 PRINT 1\n20 print  \"b\"\n40 END\n20 print  \"b\"\n40 END\n20 print  \"b\"\nb\n"
    );
}

#[test]
fn commands_share_variables() {
    let run = at_prompt(
        "A=2:B$=\"X\":DIM C(20)\nDEF FNA(X)=X*A\nFOR I=1 TO 2:C(20)=C(20)+FNA(I):NEXT\nIF 0 THEN END\nLIST=4\nPRINT B$;C(20);LI\n",
    );
    assert_eq!(run.stdout, "X 6  4 \n");
}

#[test]
fn files_stay_open_between_commands() {
    let writing = "OPTION EXTENDED\nOPEN \"g\" FOR OUTPUT AS #1\nPRINT #1, 5\nCLOSE\n";
    assert_eq!(
        at_prompt(&format!(
            "{writing}OPEN \"g\" FOR INPUT AS #1\nINPUT #1, a\nPRINT a\n"
        ))
        .stdout,
        " 5 \n"
    );
}

#[test]
fn stop_change_and_continue() {
    let program =
        "10 FOR I=1 TO 2:GOSUB 30:NEXT\n20 END\n30 PRINT I;A$:IF I=1 THEN STOP\n40 RETURN\n";
    let run = at_prompt(&format!(
        "{program}RUN\nA$=\"NEW\"\nPRNT\nPRINT 1/0\nCONT\nCONT\n"
    ));
    assert_eq!(run.stdout, " 1 \n 2 NEW\n");
    assert!(run.stderr.contains("STOP at line 30") && run.stderr.contains("nothing to continue"));
}

#[test]
fn an_error_keeps_the_variables_but_cannot_be_continued() {
    let run = at_prompt("10 A=5:B=A/0:PRINT \"NO\"\nRUN\nPRINT A\nCONT\n20 END\nPRINT A\n");
    assert_eq!(run.stdout, " 5 \n 0 \n");
    assert!(run.stderr.contains("nothing to continue"));
}

#[test]
fn the_manuals_example() {
    let example = include_str!("../../docs/prompt.md")
        .split("```")
        .nth(1)
        .unwrap();
    let is_typed = |line: &&str| {
        !["text", " 1", " 9", "SKIPPING 2"].contains(line) && !line.starts_with("paused")
    };
    let run = at_prompt(
        &example
            .lines()
            .filter(is_typed)
            .collect::<Vec<_>>()
            .join("\n"),
    );
    assert_eq!(run.stdout, " 1 \nSKIPPING 2\n 9 \n");
    assert!(run.stderr.contains("paused before line 20"));
}

#[test]
fn stepping_and_tracing() {
    let run = at_prompt(
        "10 A=1\n20 A=2\n30 A=3\nSTEP\nPRINT A\nSTEP\nPRINT A\nSTEP\nTRON\nCONT\nTROFF\nRUN 20\nPRINT A\n",
    );
    assert_eq!(run.stdout, " 0 \n 1 \n 3 \n");
    assert_eq!(run.stderr.matches("[").count(), 1, "{}", run.stderr);
    assert!(run.stderr.contains("[30] A=3\n    A = 3\n"));
}

#[test]
fn auto_renum_check_and_help() {
    let run = at_prompt("AUTO 5,2\nGOTO 7\nPRINT X\n\nRENUM 100\nLIST\nCHECK\nHELP mid\nHELP\n");
    assert!(
        run.stdout
            .starts_with("100 GOTO 110\n110 PRINT X\nMID$(s$, start[, n])\n"),
        "{}",
        run.stdout
    );
    assert!(run.stdout.contains("RENUM [start][,step]") && run.stderr.contains("1 problem found"));
}

#[test]
fn unsaved_work_is_not_lost() {
    let folder = Folder::new();
    folder.write("other.bas", "10 PRINT \"OTHER\"\n");
    let run = folder.run(&[], "10 print 1\nNEW\nn\nLOAD other\nRUN\nSAVE other\nno\nBYE\n\nSAVE \"mine\"\nLOAD other\nRUN\nBYE\nRUN\n");
    assert_eq!(run.stdout, " 1 \nOTHER\n");
    assert_eq!(
        [folder.read("mine.bas"), folder.read("other.bas")],
        ["10 print 1\n", "10 PRINT \"OTHER\"\n"]
    );
    assert!(at_prompt("10 END\n").stderr.contains("not saved"));
}

#[test]
fn loading_and_saving_keeps_the_text() {
    let folder = Folder::new();
    let unnumbered = "OPTION EXTENDED\n20 PRINT 1\n\n  ' note\n10 PRINT 2\n";
    folder
        .write("a.bas", "TITLE\n\n 0010 rem “x”\nwrapped\n20 END\n")
        .write("b.bas", unnumbered);
    let run = folder.run(&[], "LOAD a.bas\n15 STOP\nSAVE\nLOAD b\nRUN\nSAVE\n");
    assert_eq!(
        folder.read("a.bas"),
        "TITLE\n\n 0010 rem “x”\nwrapped\n15 STOP\n20 END\n"
    );
    assert_eq!(
        (&*folder.read("b.bas"), &*run.stdout),
        (unnumbered, " 1 \n 2 \n")
    );
}

#[test]
fn a_program_reads_its_replies_from_the_same_pipe() {
    let run = at_prompt("10 INPUT A\n20 CURSOR 2,2:PRINT A\nRUN\n7\nPRINT A+1\n");
    assert_eq!(run.stdout, "? 7\n\n  7\n 8 \n");
}

#[test]
fn notes_stay_when_the_line_above_them_is_retyped_or_deleted() {
    let folder = Folder::new();
    folder.write(
        "a.bas",
        "10 PRINT 1\nabout 10\n20 PRINT 2\n\n30 END\nNOTES: typed in 1978\n",
    );
    folder.run(&[], "LOAD a\n30 STOP\n10\n40 END\nSAVE\n");
    assert_eq!(
        folder.read("a.bas"),
        "about 10\n20 PRINT 2\n\n30 STOP\n40 END\nNOTES: typed in 1978\n"
    );
}

#[test]
fn a_numbered_line_is_not_added_to_an_unnumbered_program() {
    let folder = Folder::new();
    folder.write("a.bas", "OPTION EXTENDED\nPRINT 1\n20 PRINT 2\nPRINT 3\n");
    let run = folder.run(&[], "LOAD a\n10 PRINT 9\n20 PRINT 5\nDELETE 2\nLIST 2-\n");
    assert_eq!(run.stdout, "20 PRINT 5\nPRINT 3\n");
    assert!(run.stderr.contains("line 10 has no place in it"));
}

#[test]
fn an_error_in_a_command_is_not_placed_in_the_file() {
    let folder = Folder::new();
    folder.write("a.bas", "OPTION EXTENDED\n\nPRINT 1/0\n");
    let errors = folder
        .run(&[], "LOAD a\nRUN\nx=1\nPRINT 2/0\nPRNT 3\n")
        .stderr;
    let places: Vec<&str> = errors.lines().filter(|l| l.contains("-->")).collect();
    let expected = [" --> a.bas:3:7", " --> command:1:7", " --> command:1:1"];
    assert_eq!(places, expected);
}

#[test]
fn a_breakpoint_may_have_a_condition() {
    let program = "10 FOR I=1 TO 5:PRINT \"X\";\n20 S=S+I\n30 NEXT\n40 PRINT S\n";
    let run = at_prompt(&format!(
        "{program}BREAK 20 IF I=3 OR I=5\nRUN\nPRINT I;S\nCONT\nPRINT I\nCONT\n"
    ));
    assert_eq!(run.stdout, "XXX\n 3  3 \nXX\n 5 \n 15 \n");

    let run = at_prompt(&format!("{program}BREAK 20 IF I=\nRUN\n"));
    assert!(run.stderr.contains("error[syntax]") && run.stdout.contains("15"));

    let run = at_prompt(&format!(
        "{program}BREAK 20 IF 1/(I-2)>9\nRUN\nPRINT I\nBREAK 20 OFF\nCONT\n"
    ));
    assert_eq!(run.stdout, "XX\n 2 \nXXX 15 \n");
    assert!(run.stderr.contains("division by zero") && run.stderr.contains("paused before"));
}

#[test]
fn a_step_goes_into_over_or_out_of_a_call() {
    let program = "10 GOSUB 50\n20 GOSUB 50\n30 END\n50 A=A+1\n60 A=A+1\n70 RETURN\n";
    let run = at_prompt(&format!(
        "{program}STEP\nSTEP OVER\nSTEP\nSTEP OVER\nSTEP OUT\nSTEP OUT\n"
    ));
    assert_eq!(pauses(&run), ["10", "20", "50", "60", "30"]);
    assert!(run.stderr.contains("no call to step out of"));
}

#[test]
fn steps_do_not_print_the_screen_again() {
    let program = "10 CURSOR 1,1:PRINT \"DRAWN\"\n20 A=1\n30 A=2\n40 A=3\n50 END\n";
    let steps = format!("{program}BREAK 20\nRUN\nSTEP\nPRINT A\nSTEP\n");
    assert_eq!(at_prompt(&steps).stdout, "DRAWN\n 1 \n");
    assert_eq!(
        at_prompt(&(steps + "SCREEN\n")).stdout,
        "DRAWN\n 1 \nDRAWN\n"
    );
}

const ROUTINES: &str = "OPTION EXTENDED
DIM SHARED total
n = 7
again:
total = fact(3)
PRINT total
done:
END
FUNCTION fact(n)
  half = n / 2
  IF n < 2 THEN RETURN 1
  RETURN n * fact(n - 1)
END FUNCTION
";

fn with_routines(lines: &str) -> Run {
    let folder = Folder::new();
    folder.write("a.bas", ROUTINES);
    folder.run(&[], &format!("LOAD a\n{lines}"))
}

#[test]
fn list_and_break_take_a_label_or_a_routine() {
    let run = with_routines("LIST again\nLIST Fact\nBREAK fact\nBREAK done\nBREAK gone\nRUN\n");
    let rows: Vec<&str> = ROUTINES.lines().collect();
    let listed: Vec<&str> = run.stdout.lines().collect();
    assert_eq!(listed, [&rows[3..6], &rows[8..]].concat());
    assert!(run.stderr.contains("breakpoints: 7, 10\n"));
    assert!(run.stderr.contains("no label or routine `gone`"));
    assert_eq!(pauses(&run), ["10 in FACT"]);
}

#[test]
fn a_paused_routine_shows_and_lends_its_own_variables() {
    let run = with_routines(
        "BREAK 11 IF n = 2\nRUN\nVARS\nCALLS\nPRINT n; fact(1); n\nn = 1\nCONT\nPRINT n\n",
    );
    let (variables, rest) = run.stdout.split_once("at line 11 in FACT\n").unwrap();
    assert!(variables.starts_with("FACT = 0\nHALF = 1\nN = 2\n"));
    assert!(variables.contains("TOTAL = 0\n"));
    assert_eq!(
        rest,
        "reached from the call of FACT at line 12\nreached from the call of FACT at line 5\n \
         2  1  2 \n 3 \n 7 \n"
    );
}

#[test]
fn steps_follow_routines() {
    let steps = "BREAK 5\nRUN\nSTEP\nSTEP\nSTEP OVER\nSTEP\nSTEP OUT\n";
    let inside = ["10", "11", "12", "10"].map(|line| format!("{line} in FACT"));
    let run = with_routines(steps);
    assert_eq!(pauses(&run)[1..5], inside);
    assert_eq!(pauses(&run)[5..], ["6"]);
    let over = with_routines("BREAK 5\nRUN\nSTEP OVER\n");
    assert_eq!(pauses(&over), ["5", "6"]);
}

#[test]
fn a_trace_shows_calls_with_their_arguments() {
    let listing = "OPTION EXTENDED\nSUB count(n, s$)\nDO\nn = n - 1\nLOOP UNTIL n = 0\nEND SUB\n\
                   count 2, \"x\"\n";
    let trace = basic(&["--trace"], listing, "").stderr;
    let call = "[7] count 2, \"x\"\n    COUNT(N = 2, S$ = \"x\")\n[3 in COUNT] DO\n";
    assert!(trace.contains(call) && !trace.contains("[2"), "{trace}");
    assert_eq!(trace.matches("COUNT(").count(), 1, "{trace}");
}

#[test]
fn a_tokenised_file_is_listed_and_is_not_replaced_unasked() {
    // 10 PRINT AB1
    let tokenised = b"\xff\x10\x60\x0a\x00\x91 AB1\x00\x00\x00";
    let folder = Folder::new();
    let run = folder
        .write("a.bas", tokenised)
        .run(&[], "LOAD a\nLIST\n5 AB1=1\nRUN\nSAVE\nn\nSAVE b\n");
    assert_eq!(run.stdout, "10 PRINT AB1\n 1 \n");
    assert!(run.stderr.contains("a.bas is tokenised"), "{}", run.stderr);
    assert_eq!(std::fs::read(folder.path("a.bas")).unwrap(), tokenised);
    assert_eq!(
        folder.read("b.bas"),
        "1 REM DIALECT BASIC80\n5 AB1=1\n10 PRINT AB1\n"
    );
}

#[test]
fn a_line_that_a_line_feed_continues_survives_load_and_save() {
    let listing = "10 PRINT 1:\n\r  PRINT 2\r\n20 END\r\n";
    let folder = Folder::new();
    let run = folder
        .write("a.bas", listing)
        .run(&[], "LOAD a\nLIST 10\nRUN\nSAVE\n");
    assert_eq!(run.stdout, "10 PRINT 1:\n  PRINT 2\n 1 \n 2 \n");
    assert_eq!(folder.read("a.bas"), listing);
}

#[test]
fn the_stages_are_dumped_and_nothing_runs() {
    for stage in ["tokens", "tree", "bytecode"] {
        let run = basic(&["--dump", stage], "10 PRINT 6*A+40+2\n20 GOTO 20\n", "");
        assert!(run.status == 0 && run.stdout.contains("20"), "{run:?}");
    }
}

#[test]
fn a_command_that_calls_the_program_leaves_the_pause_as_it_was() {
    let run = with_routines("BREAK 6\nRUN\nPRINT fact(4)\nCONT\n");
    assert_eq!((pauses(&run), &*run.stdout), (vec!["6"], " 24 \n 6 \n"));
}

#[test]
fn a_breakpoint_on_an_empty_last_branch_stops_only_there() {
    for [head, first, last, end] in [
        ["IF i = 1 THEN", "REM", "ELSE", "END IF"],
        ["SELECT CASE i", "CASE 1", "CASE ELSE", "END SELECT"],
    ] {
        let program =
            format!("10 FOR i = 1 TO 2\n20 {head}\n30 {first}\n40 {last}\n50 {end}\n60 NEXT\n");
        let typed = program + "BREAK 40\nRUN\nPRINT i\n";
        let run = Folder::new().run(&["--dialect", "extended"], &typed);
        assert_eq!(run.stdout.trim(), "2", "{run:?}");
    }
}
