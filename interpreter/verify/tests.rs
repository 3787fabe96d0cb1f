//! Whatever a port prints, it passes or is told why not.

use language::detect;
use language::diagnostic::is_unprintable;
use language::source::Source;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::case::{Case, Exit, Run};
use super::compare::{Aspect, Ignore};
use super::exam::{Exam, Plays};
use super::play::{Play, Reply};
use super::report::results::Results;
use super::report::{json, junit, text};
use super::view::Echo;

const LISTINGS: [&str; 2] = [
    "10 PRINT \"THE CAFÉ, NO.5\"\n20 INPUT \"HOW MANY\";N\n30 PRINT N/4;\"CUPS...\",-N\n\
     40 INPUT A$:PRINT \"* \";A$;\" *\":IF N>0 THEN 20\n",
    "OPTION EXTENDED\nWHILE k$ <> \"0\"\nCLS: CURSOR 2, 3: PRINT \"Clé \"; k$; 1.5\nk$ = INKEY$(-1)\nWEND\n",
];
const PIECES: [&str; 14] = [
    "",
    "\n",
    " ",
    "?",
    ":",
    "-",
    ".",
    "7",
    "1e+",
    "é",
    "\u{2014}",
    "\x1b[2J",
    "HOW MANY? ",
    "CUPS\n",
];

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
        aspects in proptest::sample::subsequence(Aspect::ALL.to_vec(), 0..=5),
        view in any::<Index>(),
        edits in prop::collection::vec((any::<Index>(), select(&[0, 0, 1, 3, 30][..]), select(&PIECES[..])), 0..5),
    ) {
        let program = detect::parse(Source::decode("a.bas", listing.as_bytes()).unwrap(), None);
        let replies = ["2", "TEA", last, "É"].map(|reply| Reply::Line(reply.into()));
        let play = Play { replies: replies.into(), ..Play::default() };
        let ignore = aspects.into_iter().fold(Ignore::default(), Ignore::with);
        let exam = Exam::new(program, Plays::Given(vec![play]), ignore).unwrap();
        let echo = *view.get(&[Echo::Shown, Echo::Hidden, Echo::LineEnd]);
        let run = |case: &Case| Run {
            output: edited(&case.answers[0].view(echo).text, &edits),
            errors: "\x1b".into(),
            exit: Exit::Status(0),
            left_children: false,
            drawn: 0,
        };
        let verdict = exam.examine("port", &mut |cases| Ok(cases.iter().map(run).collect()));

        prop_assert_eq!(verdict.agrees(), verdict.findings.is_empty());
        if edits.is_empty() && (echo == Echo::Shown || ignore.has(Aspect::Echo)) {
            prop_assert!(verdict.agrees());
        }
        let results = Results { exam: &exam, verdicts: vec![verdict], min_coverage: 0 };
        for report in [text::class, json::report, junit::report] {
            prop_assert!(!report(&results).chars().any(|c| c != '\n' && is_unprintable(c)));
        }
    }
}
