//! One mistake gives one error, and its hint is about a whole word.

use crate::support::basic;

/// The errors that `check` finds, a line each.
fn errors(listing: &str) -> Vec<String> {
    let report = basic(&["check", "--format", "short"], listing, "").stdout;
    let errors = report.lines().filter(|line| line.contains(": error: "));
    errors.map(String::from).collect()
}

#[test]
fn no_error_merely_follows_from_another() {
    // The rows with a mistake in them end in a space.
    for program in [
        "S 1|FOR i = 1 TOO 2 |NEXT|SUB S (a) STEP |END SUB",
        "DO|IF 1 THEN |PRINT 1|LOOP",
        "FOR i=1 TO 3|NXT i ",
        "FRO i=1 TO 3 |NEXT i",
        "IF 1 THN |PRINT 1|ELSE|PRINT 2|END IF",
        "SELCT CASE 1 |CASE 1|CASE 2|END SELECT",
        "OPTION EXPLICIT|DIM a 5, b |a=1: b=2",
        "PRINT FNa(1)|DEF FNa(x)=x+ ",
        "a 1|SBU a(x) |EXIT SUB|END SUB",
        "FOR i=1 TO 2|FOR j=1 TO 2 |NEXT i",
        "FOR i=1 TO 2|DO |NEXT i",
        "WHILE 1|SELECT CASE 1 |CASE 1|WEND",
        "SELECT CASE 1|CASE 1|IF 1 THEN |CASE 2|END SELECT",
        "CONST a= |CONST b=a+1",
        "PRINT \"a: FOR i=1 TO 2 |NEXT",
        "SELECT CASE a$ + |CASE \"b\"|END SELECT",
        "PRINT f(1)|FUNCTION f(a b) |END FUNCTION",
        "PRINT 1+ |WEND |DO ",
    ] {
        let found = errors(&format!(
            "OPTION EXTENDED\n{}\n",
            program.replace('|', "\n")
        ));
        let rows = found
            .iter()
            .map(|error| error.split(':').nth(1).unwrap().parse::<usize>().unwrap());
        let faulty = program
            .split('|')
            .zip(2..)
            .filter(|(row, _)| row.ends_with(' '));
        assert!(rows.eq(faulty.map(|(_, row)| row)), "{program}: {found:#?}");
    }
}

#[test]
fn no_hint_is_about_part_of_a_word() {
    for listing in [
        "OPTION EXTENDED\na$ = INPUT$(1,2,3)",
        "10 A$=INPUT$(1,2,3)",
        "OPTION EXTENDED\nPRINTER 1",
    ] {
        let found = errors(listing);
        assert!(
            !found.is_empty() && !found[0].contains("did you mean"),
            "{found:?}"
        );
    }
    assert!(errors("10 PRNTX")[0].contains("`PRINTX` instead of `PRNTX`"));
    assert!(errors("10 GOTP10")[0].contains("`GOTO` instead of `GOTP`"));
}
