//! How the words that most dialects share behave in one of them, read from its rules.

use language::dialects::Rules;

/// What to add to the general meaning of a word.
pub fn difference(word: &str, rules: &Rules) -> Option<String> {
    let (resolving, running, printing) = (&rules.resolving, &rules.running, &rules.printing);
    Some(match word {
        "LET" if rules.syntax.chained_assignment => "`A=B=0` sets both.".into(),
        "PRINT" => format!("A zone has {} columns.", printing.zone_width),
        "TAB" => format!("The first column is {}.", printing.first_column),
        "DIM" => format!("Subscripts start at {}.", resolving.lowest_subscript),
        "FOR" if resolving.for_tests_first => "`FOR I=1 TO 0` does nothing.".into(),
        "FOR" => "The body always runs once.".into(),
        "RND" if running.rnd_zero_repeats => "`RND(0)` repeats the last.".into(),
        "NOT" => match running.logic_bits {
            Some(bits) => format!("They work on the bits of {bits}-bit integers."),
            None => format!("They give {} or 0.", resolving.truth),
        },
        _ => return None,
    })
}
