//! Ports that run in this process, so that many can be tried.

use std::ops::RangeInclusive;

use language::detect;
use language::diagnostic::is_unprintable;
use language::resolve::Program;
use language::source::Source;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::case::{Case, Exit, PortRun};
use crate::compare::{Aspect, Ignore};
use crate::play::{Play, Reply};
use crate::report::{Results, json, junit, text};
use crate::suite::{Plays, TestSuite};
use crate::transcript::{Echo, End, Transcript};
use crate::verdict::Verdict;

const LISTINGS: [&str; 2] = [
    "10 PRINT \"THE CAFÉ, NO.5\"\n20 INPUT \"HOW MANY\";N\n30 PRINT N/4;\"CUPS...\",-N\n\
     40 INPUT A$:PRINT \"* \";A$;\" *\":IF N>0 THEN 20\n",
    "OPTION EXTENDED\nWHILE k$ <> \"0\"\nCLS: CURSOR 2, 3: PRINT \"Clé \"; k$; 1.5\nk$ = INKEY$(-1)\nWEND\n",
];
/// With a `|` between them.
const PIECES: &str = "|\n| |?|:|-|.|7|1e+|é|\u{2014}|\x1b[2J|HOW MANY? |CUPS\n";

/// Replaces up to so many characters at a place with a piece.
type Edit = (Index, usize, &'static str);

fn edited(text: &str, edits: &[Edit]) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for (at, length, piece) in edits {
        let start = at.index(characters.len() + 1);
        let end = characters.len().min(start + length);
        characters.splice(start..end, piece.chars());
    }
    characters.into_iter().collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_port_passes_or_is_told_why_not(
        listing in select(&LISTINGS[..]),
        last in select(&["0", "3"][..]),
        aspects in proptest::sample::subsequence(Aspect::ALL.to_vec(), 0..=6),
        view in any::<Index>(),
        edits in prop::collection::vec((any::<Index>(), select(&[0, 0, 1, 3, 30][..]), select(Vec::from_iter(PIECES.split('|')))), 0..5),
    ) {
        let program = parse(listing);
        let play = play(["2", "TEA", last, "É"].into_iter(), &[]);
        let ignore = aspects.into_iter().fold(Ignore::default(), Ignore::with);
        let suite = TestSuite::new(program, Plays::Given(vec![play]), ignore, &[]).unwrap();
        let echo = *view.get(&[Echo::Shown, Echo::Hidden, Echo::LineEnd]);
        let run = |case: &Case| {
            let run = run_like(&case.transcript, echo);
            PortRun { output: edited(&run.output, &edits), exit: Exit::Status(0), ..run }
        };
        let verdict = suite.verify(&mut |cases| Ok(cases.iter().map(run).collect())).unwrap();

        prop_assert_eq!(verdict.agrees(), verdict.findings.is_empty());
        if edits.is_empty() && (echo == Echo::Shown || ignore.has(Aspect::Echo)) {
            prop_assert!(verdict.agrees());
        }
        let results = Results { suite: &suite, verdicts: vec![verdict], min_coverage: 0 };
        for report in [text::class, json::report, junit::report] {
            prop_assert!(!report(&results).chars().any(|c| c != '\n' && is_unprintable(c)));
        }
    }
}

fn parse(listing: &str) -> Program {
    detect::parse(Source::decode("a.bas", listing.as_bytes()).unwrap(), None)
}

fn play<'a>(replies: impl Iterator<Item = &'a str>, numbers: &[f64]) -> Play {
    Play {
        replies: replies.map(|reply| Reply::Line(reply.into())).collect(),
        numbers: numbers.into(),
        ..Play::default()
    }
}

fn run_like(transcript: &Transcript, echo: Echo) -> PortRun {
    let mut output = transcript.output.clone();
    for hidden in transcript.hidden(echo).into_iter().rev() {
        output.drain(hidden);
    }
    PortRun {
        output,
        errors: "\x1b".into(),
        exit: Exit::Status(i32::from(transcript.end != End::Exited(0))),
        left_children: false,
        draws: Vec::new(),
        files: Default::default(),
    }
}

fn suite(listing: &str, ignore: Ignore, waived: &[RangeInclusive<u32>]) -> TestSuite {
    let first = if waived.is_empty() { "" } else { "Y " };
    let plays = ["0", "1 4 9 5 1 0", "11 10 2", "3 3 4 -1", "5 2 2 2 1"];
    let plays = plays.map(|replies| play(format!("{first}{replies}").split(' '), &[]));
    TestSuite::new(parse(listing), Plays::Given(plays.into()), ignore, waived).unwrap()
}

/// The verdict on a port in BASIC that does not echo.
fn verdict(suite: &TestSuite, port: &str) -> Verdict {
    let plays = Plays::Given(vec![Play::default()]);
    let port = TestSuite::new(parse(port), plays, Ignore::default(), &[]).unwrap();
    let run = |case: &Case| {
        let play = play(case.input.lines(), &case.numbers);
        run_like(&Transcript::new(&port.codes.own, &play), Echo::Hidden)
    };
    let verdict = suite.verify(&mut |cases| Ok(cases.iter().map(run).collect()));
    verdict.unwrap()
}

/// Each edit of the port, with the first difference that it gives, or `pass`.
fn assert_verdicts(suite: &TestSuite, port: &str, edits: &[(&str, &str, &str)]) {
    for (old, new, expected) in edits {
        assert!(port.contains(old), "{old}");
        let verdict = verdict(suite, &port.replacen(old, new, 1));
        let first = verdict.findings.first();
        let found = first.map_or("pass".into(), |it| {
            format!("{} {}", it.category.name(), it.line)
        });
        assert_eq!(found, *expected, "{new}: {}", text::headline(&verdict));
        assert_eq!(verdict.score == 100, *expected == "pass");
    }
}

const SHOP: &str = r#"10 PRINT "WELCOME TO THE SHOP":C=20
20 PRINT "YOU HAVE";C;"COINS AND";P;"PIES"
30 INPUT "HOW MANY, UP TO 9";N
40 IF N<1 THEN 90
50 IF N*2>C THEN PRINT "YOU CANNOT PAY":GOTO 20
60 IF N>3 THEN PRINT "TOO HEAVY":GOTO 80
70 PRINT "TOO LIGHT"
80 C=C-N*2:P=P+N:GOTO 20
90 PRINT "COME BACK SOON"
"#;

const OWN_SHOP: &str = r#"10 C=20
20 PRINT "Purse:";C;"Basket:";P
30 INPUT "Buy at most 9";N
40 IF N<1 THEN 90
50 IF N*2>C THEN PRINT "No money!":GOTO 20
60 IF N>3 THEN PRINT "Oof, heavy.":GOTO 80
70 PRINT "That is light."
80 C=C-N*2:P=P+N:GOTO 20
90 END
"#;

fn wording() -> Ignore {
    Ignore::default().with(Aspect::Wording)
}

#[test]
fn differences_are_sorted_into_their_categories() {
    let edits = [
        ("COME BACK SOON", "GOODBYE", "wording 90"),
        ("YOU CANNOT PAY", "THAT IS TOO DEAR FOR YOU", "wording 50"),
        ("SHOP\"", "SHOP\":PRINT \"BY ADA\"", "wording 20"),
        (
            "SOON\"",
            "SOON\":PRINT \"THANKS FOR PLAYING\"",
            "wording 90",
        ),
        ("P=P+N", "P=P-N", "numbers 20"),
        ("PRINT \"TOO HEAVY\":", "", "flow 60"),
        ("N<1", "N<0", "flow 90"),
    ];
    assert_verdicts(&suite(SHOP, Ignore::LOOSE, &[]), SHOP, &edits);
}

#[test]
fn a_port_passes_in_its_own_words_unless_they_hide_a_fault() {
    let edits = [
        ("10 C", "10 PRINT \"Ada, class 7\":C", "pass"),
        ("90 END", "90 PRINT \"Thanks for playing!\"", "pass"),
        ("\"No money!\"", "N;\"is too many\"", "pass"),
        (
            "\"Purse:\";C;\"Basket:\";P",
            "P;\"pies,\";C;\"coins\"",
            "pass",
        ),
        (
            "\"Purse:\";C;\"Basket:\";P",
            "P;\"coins,\";C;\"pies\"",
            "numbers 20",
        ),
        (";\"Basket:\";P", "", "numbers 20"),
        (r#""Basket:";P"#, r#"P;LEFT$("pies",4+(P=1))"#, "pass"),
        ("most 9", "most 8", "numbers 30"),
        (">C", ">=C", "flow 60"),
        ("N>3", "N>4", "flow 60"),
        ("N>3", "N<=3", "flow 60"),
        ("That is light.", "Oof, heavy.", "flow 70"),
        ("heavy.\":GOTO 80", "heavy.\"", "flow 60"),
        ("PRINT \"No money!\":", "", "flow 50"),
    ];
    assert_verdicts(&suite(SHOP, wording(), &[]), OWN_SHOP, &edits);
}

#[test]
fn a_loop_that_runs_too_often_is_no_added_text() {
    let listing = "10 FOR I=1 TO 5:PRINT I*I:NEXT\n20 FOR I=1 TO 5:PRINT \"*\";:NEXT\n";
    let edits = [
        ("I*I", "\"Square:\";I*I", "pass"),
        ("5:PRINT I", "6:PRINT I", "flow 10"),
        ("5:PRINT \"", "6:PRINT \"", "flow 20"),
        ("5:PRINT \"", "4:PRINT \"", "flow 20"),
    ];
    assert_verdicts(&suite(listing, wording(), &[]), listing, &edits);
}

#[test]
fn a_loop_that_ends_too_soon_is_not_read_as_a_swap() {
    let listing =
        "10 FOR I=1 TO 9:IF I/2=INT(I/2) THEN PRINT \"TOCK\":GOTO 30\n20 PRINT \"TICK\"\n30 NEXT\n";
    assert_verdicts(
        &suite(listing, wording(), &[]),
        listing,
        &[("TO 9", "TO 8", "flow 20")],
    );
}

#[test]
fn an_omission_cannot_borrow_the_words_after_it() {
    let listing = r#"10 INPUT N:IF N>3 THEN PRINT "NO, ";:GOTO 30
20 PRINT "YES, ";
30 PRINT "GUESS AGAIN":GOTO 10
"#;
    let port = listing.replace("GUESS AGAIN", "do try once more");
    let edits = [("NO,", "Alas,", "pass"), ("NO, ", "", "flow 10")];
    assert_verdicts(&suite(listing, wording(), &[]), &port, &edits);
}

#[test]
fn punctuation_counts_where_it_draws_a_picture() {
    let listing = "10 INPUT N:PRINT \"AXIS.\"\n20 FOR I=0 TO N:PRINT \".\";:NEXT:PRINT:GOTO 10\n";
    let edits = [
        ("AXIS.", "The axis:", "pass"),
        ("\".\"", "\"_\"", "pass"),
        ("TO N", "TO N*2", "flow 10"),
    ];
    assert_verdicts(&suite(listing, wording(), &[]), listing, &edits);
}

#[test]
fn waived_lines_may_be_changed_or_left_out_with_their_question() {
    let rules = "5 INPUT \"RULES\";A$:IF A$=\"Y\" THEN PRINT \"BUY\";2*3;\"PIES\"\n";
    let listing = format!("{rules}{SHOP}");
    let edits = [
        (rules, "", "pass"),
        ("\"BUY\";2*3", "\"Just buy some\"", "pass"),
        ("TOO LIGHT", "LIGHT", "wording 70"),
    ];
    assert_verdicts(&suite(&listing, Ignore::LOOSE, &[5..=5]), &listing, &edits);
}

#[test]
fn a_mirrored_coin_gets_a_hint_and_an_unfair_one_does_not() {
    let listing =
        "10 INPUT A:PRINT INT(RND(1)*9)\n20 IF RND(1)<.5 THEN PRINT \"HEADS\"\n30 GOTO 10\n";
    let plays = (0..6).map(|n| play("1".lines(), &[0.3, 0.1 + 0.15 * f64::from(n)]));
    let plays = Plays::Given(plays.collect());
    let suite = TestSuite::new(parse(listing), plays, Ignore::LOOSE, &[]).unwrap();
    let hint = |test| verdict(&suite, &listing.replace("<.5", test)).mirrored;
    assert_eq!([hint(">.5"), hint(">.7")], [Some(20), None]);
}
