//! What must hold for any bytes at all. `tests/fuzz` feeds these to a fuzzer, and the tests below
//! feed them seeded mutations of the same seeds.

use std::rc::Rc;

use language::detect;
use language::dialects::Dialect;
use language::dialects::rules::Pictures;
use language::resolve::Program;
use language::source::Source;
use play::recording::Recording;
use play::script::Scripted;
use play::{Log, drive, epilogue};
use vm::Settings;
use vm::compile::{Options, compile};
use vm::library::using::{self, Field};

/// Every target but the dialects, which go by their own names.
const TARGETS: [(&str, Target); 8] = [
    ("check", check),
    ("renum", renum),
    ("port", port),
    ("names", names),
    ("tokenised", tokenised),
    ("using", using),
    ("replies", replies),
    ("recording", recording),
];

type Target = fn(&[u8]);

/// Gives `bytes` to the target of that name.
pub fn fuzz(name: &str, bytes: &[u8]) {
    if let Some((_, target)) = TARGETS.iter().find(|(known, _)| *known == name) {
        return target(bytes);
    }
    let dialect = Dialect::ALL
        .into_iter()
        .find(|dialect| dialect.rules().name == name);
    run(bytes, Some(dialect.expect("there is no such target")));
}

fn parse(bytes: &[u8], dialect: Option<Dialect>) -> Option<Program> {
    Source::decode("fuzz", bytes)
        .ok()
        .map(|source| detect::parse(source, dialect))
}

fn settings() -> Settings {
    Settings {
        max_steps: Some(500),
        max_memory: 1 << 18,
        ..Settings::default()
    }
}

/// The output and the exit status.
fn play(program: Program, input: &[u8], settings: Settings, log: &mut Log) -> (String, u8) {
    let (program, mut world) = (Rc::new(program), Scripted::new(input));
    let code = compile(
        &program,
        Options {
            instrumented: true,
            ..Options::default()
        },
    );
    let ending = drive(&mut *vm::new(Rc::new(code), settings), &mut world, log);
    assert_is_text(&epilogue(&ending, &program, false).unwrap_or_default());
    (world.output, ending.status())
}

fn assert_is_text(message: &str) {
    assert!(
        !message.contains(|c: char| c.is_control() && c != '\n'),
        "{message:?}"
    );
}

/// Loads and runs a listing. One that would be refused runs too, which reaches more of the VM.
fn run(bytes: &[u8], dialect: Option<Dialect>) {
    let Some(program) = parse(bytes, dialect) else {
        return;
    };
    program
        .refusals()
        .iter()
        .take(3)
        .for_each(|error| assert_is_text(&error.render(&program.listing, false)));
    play(
        program,
        b"1\nY\n2,3\n\n\"A\",-1E9\n",
        settings(),
        &mut Log::Off,
    );
}

/// Every finding is text, and every fix is a change to a part of the listing.
fn check(bytes: &[u8]) {
    let Some(program) = parse(bytes, None) else {
        return;
    };
    for finding in analysis::check(&program) {
        assert_is_text(&finding.render(&program.listing, false));
        if let Some(fix) = finding.fix {
            assert_ne!(program.text(fix.span), fix.replacement);
        }
    }
    assert_is_text(&analysis::xref(&program).unwrap_or_default());
    assert_is_text(&analysis::dot(&program));
}

/// Renumbering twice is renumbering once.
fn renum(bytes: &[u8]) {
    const TENS: analysis::Numbering = analysis::Numbering {
        start: 10,
        step: 10,
        from: 0,
    };
    let Some(program) = parse(bytes, None) else {
        return;
    };
    let Ok(once) = analysis::renumber(&program, TENS) else {
        return;
    };
    let again = parse(once.as_bytes(), Some(program.rules.dialect))
        .map(|program| analysis::renumber(&program, TENS));
    if let Some(Ok(twice)) = again {
        assert_eq!(twice, once);
    }
}

fn port(bytes: &[u8]) {
    let Some(program) = parse(bytes, None) else {
        return;
    };
    for language in [port::Language::Python, port::Language::Rust] {
        for idiomatic in [false, true] {
            let options = port::Options {
                idiomatic,
                annotate: true,
                ..port::Options::new(language)
            };
            assert_is_text(
                &port::translate(&program, &options).map_or(String::new(), |port| port.text()),
            );
        }
    }
}

/// A file of names is refused in plain text, or gives a port.
fn names(bytes: &[u8]) {
    const LISTING: &[u8] =
        b"10 INPUT Q,A$:DIM B(3)\n20 GOSUB 40:Q=B(1):PRINT Q;A$:END\n40 B(1)=Q:RETURN";
    let program = parse(LISTING, None).expect("it is text");
    let names = match port::Names::parse(&String::from_utf8_lossy(bytes)) {
        Ok(names) => names,
        Err(why) => return assert_is_text(&why),
    };
    for language in [port::Language::Python, port::Language::Rust] {
        let options = port::Options {
            names: names.clone(),
            ..port::Options::new(language)
        };
        if let Ok(port) = port::translate(&program, &options) {
            assert_is_text(&port.text());
        }
    }
}

/// The bytes as the tokens of one of MBASIC's lines, which a fuzzer would be slow to frame.
fn tokenised(bytes: &[u8]) {
    run(bytes, None);
    run(&[b"\xff\x01\x60\x0a\x00", bytes, b"\0\0\0"].concat(), None);
}

/// The bytes as a format, in each language of formats.
fn using(bytes: &[u8]) {
    let picture = String::from_utf8_lossy(bytes);
    let text = [Field::Text(&['a', 'é']), Field::Text(&[])];
    let numbers = [
        Field::Single(-999.96),
        Field::Number(0.0),
        Field::Double(1e300),
        Field::Number(5e-324),
    ];
    for style in [
        Pictures::Microsoft,
        Pictures::Trs80,
        Pictures::Dec,
        Pictures::Image,
    ] {
        for values in [&numbers[..], &text, &[numbers[0], text[0]], &[]] {
            _ = using::format(&picture, values, style, true);
        }
    }
}

/// Any replies can be recorded, and the recording gives the same play.
fn replies(bytes: &[u8]) {
    const ASKER: &[u8] = b"10 INPUT A,B$,C(1)\n20 PRINT A;B$;C(1);RND\n30 LINE INPUT L$\n40 PRINT VAL(L$);INKEY$\n50 GOTO 10";
    for dialect in Dialect::ALL {
        let (Some(first), Some(second)) =
            (parse(ASKER, Some(dialect)), parse(ASKER, Some(dialect)))
        else {
            return;
        };
        let (mut log, mut replaying) = (Log::Record(Recording::default()), settings());
        let played = play(first, bytes, settings(), &mut log);
        let Log::Record(recording) = log else { return };
        let replay = Recording::parse(&recording.to_string())
            .expect("it was just written")
            .replay(&mut replaying);
        assert_eq!(
            play(second, b"", replaying, &mut Log::Replay(replay)),
            played
        );
    }
}

fn recording(bytes: &[u8]) {
    const ASKER: &[u8] = b"OPTION EXTENDED\nON ERROR GOTO again\nINPUT a$: CURSOR 2, 2\n\
        again: PRINT RND; INKEY$(1); TIMER; USER$; ERR$\nOPEN \"f\" FOR INPUT AS #1: INPUT #1, n: CLOSE: GOTO again";
    let (Ok(recording), Some(program)) = (
        Recording::parse(&String::from_utf8_lossy(bytes)),
        parse(ASKER, None),
    ) else {
        return;
    };
    assert_eq!(
        Recording::parse(&recording.to_string()).as_ref(),
        Ok(&recording)
    );
    let kept = recording
        .listings
        .first()
        .map(|kept| kept.parse(recording.dialect));
    let program = kept.and_then(Result::ok).unwrap_or(program);
    let mut settings = settings();
    let replay = recording.replay(&mut settings);
    play(program, b"", settings, &mut Log::Replay(replay));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::RngSeed;

    use super::*;

    fn seeds() -> Vec<Vec<u8>> {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzz/seeds"));
        let mut seeds: Vec<_> = folder
            .unwrap()
            .map(|file| std::fs::read(file.unwrap().path()).unwrap())
            .collect();
        seeds.sort();
        seeds
    }

    fn names() -> Vec<&'static str> {
        let dialects = Dialect::ALL.map(Dialect::name).into_iter();
        dialects.chain(TARGETS.map(|target| target.0)).collect()
    }

    /// Whatever the fuzzer finds is added to the seeds.
    #[test]
    fn the_seeds_hold() {
        for seed in seeds() {
            names().iter().for_each(|name| fuzz(name, &seed));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn mutations_hold(name in select(names()), mut bytes in select(seeds()), edits in prop::collection::vec(any::<[Index; 3]>(), 1..6)) {
            for [to, from, length] in edits {
                let piece: Vec<u8> = bytes.iter().skip(from.index(bytes.len() + 1)).take(length.index(12)).copied().collect();
                let at = to.index(bytes.len() + 1);
                bytes.splice(at..(at + 1).min(bytes.len()), piece);
            }
            fuzz(name, &bytes);
        }
    }
}
