//! Which words a program may use as its own names.

use super::run::{prints, run};
use crate::support::Folder;

const FREE_WORDS: &str = "andalso as byref cint hex integer kill lbound long preserve static string declare erase explicit false folder frame is keys max min orelse pi \
    redim rgb round swap true type ubound until write xor";

fn for_each_word(program: &str, expected: &str) {
    for word in FREE_WORDS.split(' ') {
        prints(&program.replace('@', word), expected);
    }
}

#[test]
fn as_variables() {
    for_each_word(
        "@ = 2: @$ = \"s\": LET @ = @ + 1
         IF @ = 3 THEN @ = @ * 2 ELSE @ = 0
         PRINT @; @$; -@
         PRINT @
         FOR @ = 1 TO 2: NEXT @
         WHILE @ < 5: @ = @ + 1: WEND
         PRINT 1; @ + 1
         READ @: PRINT @ - 1: DATA 8",
        "6 s-6 6 1 6 7",
    );
}

#[test]
fn as_arrays_constants_and_parameters() {
    for_each_word(
        "DIM @(2, 2): @(1, 2) = 4: @ (2, 2) = 5: PRINT @(1, 2); @(2, 2)",
        "4 5",
    );
    for_each_word("CONST @ = 4: DEF FNf(x) = x + @: PRINT FNf(1)", "5");
    for_each_word("DEF FNf(@) = @ * 2: PRINT FNf(3)", "6");
}

#[test]
fn as_labels() {
    for_each_word("@:\nn = n + 1: IF n < 3 THEN GOTO @\nPRINT n", "3");
    for_each_word("@: n = n + 1: IF n < 3 THEN @\nPRINT n", "3");
    for_each_word("GOSUB @: ON 1 GOSUB @: END\n@: PRINT 1: RETURN", "1 1");
    for_each_word("RESTORE @: READ n: PRINT n\nDATA 1\n@: DATA 2", "2");
    for_each_word("@:\nPRINT 1", "1");
}

#[test]
fn in_names_that_begin_like_a_newer_statement() {
    for_each_word(
        "@ = 1: exits = @ + 1: done = @: cases = @: PRINT exits; done; cases",
        "2 1 1",
    );
    prints("declaresub: PRINT 1", "1");
}

#[test]
fn a_program_keeps_its_own_truth() {
    prints(
        "CONST TRUE = 1, FALSE = 2: pi = 3: PRINT TRUE; FALSE; pi",
        "1 2 3",
    );
}

#[test]
fn a_word_is_a_variable_only_where_it_is_set() {
    prints(
        "PRINT INT(pi): a: b 7: c
         SUB a: pi = 4: timer = 5: PRINT pi; timer: END SUB
         SUB b(max): PRINT max; INT(pi): END SUB
         SUB c: PRINT MAX(1, 2); TIMER < 5: END SUB",
        "3 4 5 7 3 2 -1",
    );
    prints(
        "pi = 1: a: b
         SUB a: PRINT INT(pi): END SUB
         SUB b: SHARED pi: PRINT pi: END SUB",
        "3 1",
    );
    prints("DIM SHARED pi: pi = 1: a\nSUB a: PRINT pi: END SUB", "1");
}

#[test]
fn a_word_of_the_structure_must_be_renamed() {
    for word in "assert call case do exit function loop select shared sub using".split(' ') {
        let program = "@ = 1\nPRINT 2 * @\nDIM @(2)\nGOTO @\nFOR @ = 1 TO @ + 1\nINPUT @";
        let refused = run(&program.replace('@', word), "");
        let errors = refused.stderr.matches("error[reserved-word]").count();
        assert_eq!((refused.status, errors), (2, 6), "{}", refused.stderr);
        assert!(refused.stderr.contains("rename it"));
    }
    assert!(run("loop:\nPRINT 1", "").stderr.contains("rename it"));
}

#[test]
fn a_recording_with_such_names_still_replays() {
    let listing = r"OPTION EXTENDED\ncase = 2\nloop:\ndo = do + case\nIF do < 5 THEN GOTO loop\nDO: PRINT do: GOTO exit: LOOP\nexit: END\n";
    let recording =
        format!("retrobasic recording 2\nlisting [\"a.bas\",\"extended\",\"{listing}\"]\n");
    let replay = Folder::new()
        .write("old.play", recording)
        .run(&["--replay", "old.play"], "");
    assert_eq!((&*replay.stdout, &*replay.stderr), (" 6 \n", ""));
}
