//! Seeded random programs, run by the interpreter and by their ports.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::support::*;

/// One line, in which `@` stands for a line to jump to.
fn tangled_line() -> impl Strategy<Value = String> {
    const LINES: &str = "GOTO @|IF RND(1)<.5 THEN @|IF RND(1)<.3 THEN @|IF A>B THEN @|GOSUB @|\
        RETURN|IF RND(1)<.2 THEN RETURN|ON RND(1)*4 GOTO @,@,@|ON RND(1)*3 GOSUB @,@|\
        A=A+1|B=A|A=I|B=B-J|C=RND(1)|I=I+1|T(1)=T(1)+A|PRINT A;|PRINT B;C;|PRINT I;J;T(1)|\
        H=0|H=1|H=1:GOTO @|IF H=1 THEN @|FOR K=1 TO 2\nPRINT K;:IF H=1 THEN @\nNEXT K|\
        IF A<B THEN A=B|IF C>.5 THEN PRINT \"C\"|REM|FOR I=1 TO 3|FOR J=B TO A|NEXT I|NEXT J|\
        FOR I=1 TO 2:PRINT I;:IF RND(1)<.3 THEN @\nNEXT I|\
        FOR J=2 TO A STEP -1:FOR I=1 TO 2:IF RND(1)<.2 THEN @\nA=A+I:NEXT I:NEXT J";
    proptest::sample::select(Vec::from_iter(LINES.split('|'))).prop_map(String::from)
}

/// A backward jump and a NEXT each use up a random number, so every run comes to an end.
fn tangled_program() -> impl Strategy<Value = String> {
    let targets = proptest::collection::vec(any::<proptest::sample::Index>(), 200);
    (proptest::collection::vec(tangled_line(), 5..40), targets).prop_map(|(lines, mut targets)| {
        let text = lines.join("\n");
        let count = text.lines().count();
        numbered(text.lines().enumerate().map(|(at, line)| {
            let (mut line, mut repeats) = (line.to_owned(), line.starts_with("NEXT"));
            while let Some(target) = targets.pop_if(|_| line.contains('@')) {
                repeats |= target.index(count) <= at;
                line = line.replacen('@', &(target.index(count) + 1).to_string(), 1);
            }
            if repeats {
                format!("Z=RND(1):{line}")
            } else {
                line
            }
        }))
    })
}

/// A port to Rust is slow to build, so only some are.
fn compare(usual_cases: usize, mut make: impl FnMut(&mut TestRunner, usize) -> Case) {
    let cases = std::env::var("PROPTEST_CASES").map_or(usual_cases, |cases| cases.parse().unwrap());
    let mut runner = TestRunner::deterministic();
    let cases = Vec::from_iter((0..cases).map(|round| make(&mut runner, round)));
    cases.iter().for_each(|case| case.check_python(""));
    check_rust(
        &Vec::from_iter(cases.iter().step_by(8).map(|case| (case, ""))),
        &[],
    );
}

#[test]
fn tangled_gotos_behave_the_same() {
    compare(60, |runner, round| {
        let listing = tangled_program().new_tree(runner).unwrap().current();
        Case::new(["ms", "ms", "dec"][round % 3], &listing)
    });
}

/// Each rule is a letter and its choices. The first choice does not lead back to the rule.
type Grammar = &'static [(char, &'static str)];

/// Replaces each `{letter}` by one of its choices.
fn expand(text: &str, grammar: Grammar, depth: usize, runner: &mut TestRunner) -> String {
    let mut parts = text.split('{');
    let mut out = parts.next().unwrap().to_owned();
    for part in parts {
        let rule = grammar
            .iter()
            .find(|rule| part.starts_with(rule.0))
            .unwrap();
        let choices = Vec::from_iter(rule.1.split('|'));
        let last = if depth == 0 { 0 } else { choices.len() - 1 };
        let choice = choices[(0..=last).new_tree(runner).unwrap().current()];
        out += &expand(choice, grammar, depth.saturating_sub(1), runner);
        out += &part[2..];
    }
    out
}

/// `fuel` ends every loop and every recursion.
const STRUCTURED: &str = "DIM SHARED g, fuel, t(4)\nDIM u(4)\nfuel = 40\n{I}{B}{B}{B}\
    PRINT a; b; g; s$; t(1); u(2)\n\
    SUB act(a, s$, u())\nb = 1\nfuel = fuel - 1\nIF fuel < 0 THEN EXIT SUB\n{B}{B}END SUB\n\
    FUNCTION f(a, b)\nDIM u(4)\ns$ = \"f\"\nfuel = fuel - 1\nIF fuel < 0 THEN RETURN a\n{B}\
    IF {C} THEN RETURN {E}\nf = {E}\nEND FUNCTION\n\
    FUNCTION w$(s$)\ng = g + 1\nw$ = LEFT$(UCASE$(s$) + \"w\", 9)\nEND FUNCTION\n";
const STRUCTURED_RULES: Grammar = &[
    ('I', "a = 1\nb = 2\ns$ = \"a\"\ng = 0\n"),
    ('V', "a|b|g|t({X})|u({X})"),
    ('X', "1|2|INT({E}) MOD 5"),
    (
        'E',
        "a|b|g|{V}|{V}|2|-3|.5|{E} + {E}|{E} - {E}|({E}) * 2|({E}) / 4|({E}) MOD 3|({E}) MOD -2.5|\
        ({E}) \\ 2|INT({E})|ABS({E})|MIN({E}, {E})|ROUND({E})|f({E}, {E})|LEN({T})|({C})|INT(RND * 6)",
    ),
    ('T', "s$|\"b\"|w$({T})|MID$({T} + \"xy\", 2, 2)|STR$({E})"),
    (
        'C',
        "a < b|{E} = {E}|{E} > {E}|{C} AND {C}|{C} OR {C}|NOT ({C})|{T} < {T}|g",
    ),
    ('B', "PRINT a; b\n|{S}|{S}{S}|{S}{S}{S}"),
    (
        'S',
        "PRINT g\n|{V} = {E}\n|{V} = {E}\n|b = b + 1\n|s$ = {T}\n|PRINT {E}; {T}, {E}\n|SWAP a, {V}\n|\
        act {E}, {T}, u()\n|IF {C} THEN\n{B}ELSEIF {C} THEN\n{B}ELSE\n{B}END IF\n|\
        SELECT CASE {E}\nCASE 1, 2\n{B}CASE 0\n{B}END SELECT\n|\
        SELECT CASE {E}\nCASE IS < {E}\n{B}CASE 2 TO 5, {E}\n{B}CASE ELSE\n{B}END SELECT\n|\
        SELECT CASE {T}\nCASE \"a\", \"b\"\n{B}CASE ELSE\n{B}END SELECT\n|\
        DO\nfuel = fuel - 1\n{B}IF {C} THEN EXIT DO\n{B}LOOP UNTIL fuel < 0 OR {C}\n|\
        DO WHILE fuel > 0\nfuel = fuel - 1\nWHILE fuel > 0 AND ({C})\nfuel = fuel - 1\nIF {C} THEN EXIT DO\n{B}WEND\n{B}LOOP\n|\
        FOR b = 1 TO {E} MOD 4\nfuel = fuel - 1\nIF fuel < 0 OR {C} THEN EXIT FOR\n{V} = {E}\nNEXT\n|\
        FOR a = 3 TO 1 STEP -1\nPRINT a; {E}\nNEXT\n",
    ),
];

#[test]
fn procedures_and_blocks_behave_the_same() {
    compare(40, |runner, _| {
        let case = Case::new("extended", &expand(STRUCTURED, STRUCTURED_RULES, 6, runner));
        let run = case
            .folder
            .run(&["--seed", "1", "--dialect", "extended", "test.bas"], "");
        assert_eq!(run.status, 0, "{}", run.stderr);
        case
    });
}

const TYPED_RULES: Grammar = &[
    ('V', "A|A%|B%|B!|C#|D#|T%(1)|U#(2)"),
    (
        'E',
        "A%|{V}|{V}|{V}|3|-7|.1|2.5|1.1#|{E}+{E}|{E}-{E}|({E})*.3|({E})*2|({E})/3|({E})\\2|({E}) MOD 7|\
        (({E}) AND 12)|INT({E})|FIX({E})|CINT({E})|CSNG({E})|CDBL({E})|ABS({E})|SQR(ABS({E}))|({E}<{E})|FNA({E})",
    ),
    (
        'S',
        "PRINT A|{V}={E}|{V}={E}|{V}={E}|PRINT {E};{E}|IF {E}>{E} THEN {V}={E} ELSE PRINT {V}|\
        FOR I%=1 TO 3:{V}={E}+I%:NEXT|FOR X=0 TO 1 STEP .3:PRINT X+{E};:NEXT|PRINT STR$({E})|\
        PRINT USING \"###.##\";{E}|SWAP A%,B%",
    ),
];

#[test]
fn integers_singles_and_doubles_behave_the_same() {
    compare(40, |runner, _| {
        let first = "DEF FNA(X%)=X%/2+C#:A=1.5:A%=3:B%=-2:B!=.7:C#=1#/3".to_owned();
        let middle = (0..14).map(|_| expand("{S}", TYPED_RULES, 4, runner));
        let last = "PRINT A;A%;B%;B!;C#;D#;T%(1);U#(2)".to_owned();
        Case::new(
            "basic80",
            &numbered([first].into_iter().chain(middle).chain([last])),
        )
    });
}
